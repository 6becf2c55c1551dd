"""The odds of one fight, and of every duel."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from airsim import files, language, limits, spelling
from airsim.api import arguments
from airsim.api.arguments import Overrides
from airsim.errors import InputError, Problem, suggestion
from airsim.files import Destination
from airsim.output.result import Result, notice_entries, report_of, write_plots
from airsim.reading.overrides import plain_changes
from airsim.report import blocks
from airsim.report import odds as fights
from airsim.scenario.formats import fight as fightfile
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source
from airsim.study.odds import MEASURES, Method, odds_of
from airsim.study.odds import advise as advice_for


def odds(
    fight: Source | Sequence[str],
    *,
    stages: int | None = None,
    advise: str | None = None,
    method: str | None = None,
    runs: int = 20_000,
    seed: int | None = None,
    budget: int | None = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Result:
    """The odds of a fight file, a dict, or a short form such as "LaGG-3 I-16 vs Bf-109F2".

    `method` forces "exact" or "sampled". `runs` and `seed` serve only if it is sampled.
    """
    with language.speaking(lang):
        plan = fightfile.load_fight(_fight_source(fight), plain_changes(overrides))
        how = Method(
            exact=None
            if method is None
            else arguments.one_of("method", method, ("exact", "sampled")) == "exact",
            stages=None if stages is None else arguments.whole("stages", stages, 0, limits.STAGES),
            runs=arguments.runs_of(runs),
            seed=arguments.seed_of(seed),
            budget=None if budget is None else arguments.whole("budget", budget, 1, limits.RUNS),
        )
        flight = None if advise is None else spelling.identifier(advise)
        if flight is not None and flight not in plan.fight.ids:
            raise InputError(
                Problem(
                    f"there is no flight {flight!r}; {suggestion(flight, plan.fight.ids)}",
                    "--advise",
                )
            )
        image_format = arguments.plots_of(plots)
        identity = ["odds", plan.document, how.stages, flight, how.exact is False and how.seed]
        folder = (
            None if out is None else files.claim(out, f"odds-{files.slug(plan.name)}", identity)
        )

        found = odds_of(plan, how)
        advice = [] if flight is None else list(advice_for(plan, flight, how))
        data = found.to_dict() | {"warnings": notice_entries(plan.notices)}
        if any(one.runs for one in (found, *(choice.odds for choice in advice))):
            data["seed"] = how.seed
        if flight is not None:
            data["advice"] = [
                {
                    "flight": flight,
                    "choice": one.choice,
                    "value": one.value,
                    "doctrine": one.doctrine,
                }
                | one.odds.to_dict()
                for one in advice
            ]
        result = Result(
            _data=data,
            _report=lambda: fights.odds_report(plan, found, how, flight, advice),
            folder=folder,
        )
        if folder is not None:
            files.write_json(folder / "summary.json", result.to_dict() | {"fight": plan.document})
            if image_format is not None:
                write_plots(
                    folder, [fights.odds_plot(plan, found, report_of(result).title)], image_format
                )
        return result


def _fight_source(fight: Source | Sequence[str]) -> Source:
    if isinstance(fight, str):
        return fight if os.path.isfile(fight) else fightfile.short_form(fight.split()) or fight
    if isinstance(fight, Mapping) or not isinstance(fight, Sequence):
        return fight
    if len(fight) == 1:
        return _fight_source(fight[0])
    short = fightfile.short_form(fight)
    if short is None:
        raise InputError("name one fight file, or aircraft on both sides of vs: LaGG-3 vs Bf-109F2")
    return short


@dataclass(kw_only=True, repr=False)
class Matchups(Result):
    """Has `measure`, `aircraft`, and `table[row][column]`."""

    _table: blocks.Table = field(compare=False)

    def to_csv(self) -> str:
        return blocks.csv_text(self._rows())

    def to_markdown(self) -> str:
        return blocks.markdown(self._table)

    def to_bbcode(self) -> str:
        return blocks.bbcode(self._table)

    def _rows(self) -> list[list[object]]:
        names = self._table.headings
        rows = zip(names[1:], self._data["table"].values(), strict=True)
        return [list(names), *([name, *row.values()] for name, row in rows)]


def matchups(
    cards: Source | Scenario | None = None,
    *,
    measure: str = "win",
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Matchups:
    """Every type against every type, with the cards and rules of a scenario or fight file."""
    with language.speaking(lang):
        source = cards.to_dict() if isinstance(cards, Scenario) else cards
        found = fightfile.load_cards(source, plain_changes(overrides))
        name, image_format = (
            arguments.one_of("measure", measure, MEASURES),
            arguments.plots_of(plots),
        )
        options = found.options
        if options.first_strike not in (None, "a", "b"):
            raise InputError(
                "here rules.first_strike is a (the row) or b (the column); change it with --set"
            )
        identity = ["matchups", name, repr(found.cards), repr(options)]
        folder = (
            None if out is None else files.claim(out, f"matchups-{options.combat}-{name}", identity)
        )
        values = [
            [
                MEASURES[name].read(odds_of(fightfile.duel(row, column, options), Method()))
                for column in found.cards.values()
            ]
            for row in found.cards.values()
        ]
        table = fights.matchups_table(found.cards, values, MEASURES[name])
        report = fights.matchups_report(table, options.combat)
        nested = {
            row: dict(zip(found.cards, own, strict=True))
            for row, own in zip(found.cards, values, strict=True)
        }
        data = {
            "measure": name,
            "combat": options.combat,
            "aircraft": list(found.cards),
            "table": nested,
        }
        result = Matchups(_data=data, _report=lambda: report, _table=table, folder=folder)
        if folder is not None:
            files.write_json(folder / "summary.json", result.to_dict())
            blocks.write_csv(folder / "matchups.csv", result._rows())
            files.write_text(folder / "matchups.md", result.to_markdown())
            files.write_text(folder / "matchups-bbcode.txt", result.to_bbcode())
            if image_format is not None:
                write_plots(
                    folder, [fights.matchups_plot(table, values, report.title)], image_format
                )
        return result
