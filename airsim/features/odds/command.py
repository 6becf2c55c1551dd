"""The commands for the odds of one fight and of every duel, with their results and files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Unpack

from airsim.base import files, maxima, spelling
from airsim.base.errors import InputError, suggestion
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import FileOptions, Settings
from airsim.features.odds.report import (
    matchups_plot,
    matchups_report,
    matchups_table,
    odds_plots,
    odds_report,
)
from airsim.features.odds.solving import MEASURES, Method, advise, odds_of
from airsim.present import blocks, csvfile
from airsim.present.result import (
    STUDY_FILES,
    Entry,
    JsonKey,
    Result,
    report_of,
    rows_of,
    write_plots,
    write_report,
)
from airsim.rules.cards import Card
from airsim.scenario.formats.fight import (
    CardSet,
    FightPlan,
    duel,
    load_cards,
    load_fight,
    short_form,
)
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source
from airsim.scenario.spec import CombatRulesSpec


class OddsResult(Result):
    """The odds of one fight. Each chance is from 0 to 1."""

    method = JsonKey[str]("exact or sampled.")
    stages = JsonKey[float | None]("Its mean length in stages, if it is sure to end.")
    turns = JsonKey[float | None]("The same in turns.")
    holds = JsonKey[dict[str, float]]("By side, the chance that it alone is left in the sky.")
    wiped_out = JsonKey[float]("The chance that every flight is destroyed.")
    stand_off = JsonKey[float]("The chance that both sides remain, and neither can attack.")
    unresolved = JsonKey[float]("The chance that it goes on after the stages asked for.")
    ends_in_stage = JsonKey[list[float]]("The chance that it ends in each stage.")
    ends_in_turn = JsonKey[list[float]]("The chance that it ends in each turn.")
    flights = JsonKey[dict[str, Entry]]("By id: its losses, and the chance of each fate.")
    runs = JsonKey[int]("If it is sampled: how many fights were played.")
    seed = JsonKey[int]("If it is sampled: of the dice.")
    intervals = JsonKey[Entry]("If it is sampled: the 95% intervals of the figures above.")
    advice = JsonKey[list[Entry]]("If it was asked for: the odds after each of a flight's choices.")


@dataclass(kw_only=True, repr=False)
class Matchups(Result):
    """Every type of aircraft against every other."""

    measure = JsonKey[str]("What the table holds.")
    combat = JsonKey[str]("The rule set.")
    aircraft = JsonKey[list[str]]("The names of the rows and columns.")
    table = JsonKey[dict[str, dict[str, float]]]("By row, and then by column.")

    _table: blocks.Table = field(compare=False)
    _dialect: str | None = field(default_factory=csvfile.unless_plain, compare=False)

    def to_csv(self) -> str:
        """The table as CSV."""
        with csvfile.writing(self._dialect):
            return csvfile.csv_text(self._rows())

    def to_markdown(self) -> str:
        """The table in Markdown."""
        return blocks.markdown(self._table)

    def to_bbcode(self) -> str:
        """The table in the BBCode of forums."""
        return blocks.bbcode(self._table)


@command(
    writes=(*STUDY_FILES, "odds"),
    writes_unasked=False,
    job=AppJob(
        phrase("The odds of a fight"),
        phrase("Tick flights of both sides. They meet fresh, in clear weather."),
    ),
)
def odds(
    fight: Annotated[
        Source | Sequence[str], Option("A fight file, or: LaGG-3 I-16 vs Bf-109F2", typed=list[str])
    ],
    *,
    stages: Annotated[
        int | None, Option("Give the state after this many stages.", typed=int)
    ] = None,
    advise: Annotated[str | None, Option("Compare this flight's choices.", "FLIGHT")] = None,
    method: Annotated[
        str | None,
        Option(
            '"exact" or "sampled". By default it samples only a fight that is too big to solve.',
            switches={
                "exact": ("exact", "Solve exactly, or fail."),
                "sampled": ("sampled", "Sample, however small the fight."),
            },
        ),
    ] = None,
    runs: Annotated[
        int | None, Option("Fights to sample.  [default: up to 20000]", typed=int)
    ] = None,
    seed: options.Seed = None,
    budget: Annotated[
        int | None, Option("The most steps to spend on exact odds.", typed=int)
    ] = None,
    **shared: Unpack[FileOptions],
) -> OddsResult:
    """Work out the exact odds of one fight."""
    settings = Settings(shared)
    plan = load_fight(_fight_source(fight), settings.changes)
    method = None if method is None else spelling.one_of("method", method, ("exact", "sampled"))
    how = Method(
        exact=None if method is None else method == "exact",
        stages=None if stages is None else arguments.whole("stages", stages, 0, maxima.STAGES),
        runs=None if runs is None else arguments.runs_of(runs),
        seed=arguments.seed_of(seed),
        budget=None if budget is None else arguments.whole("budget", budget, 1, maxima.RUNS),
    )
    flight = None if advise is None else spelling.identifier(advise)
    if flight is not None and flight not in plan.fight.ids:
        advice = suggestion(flight, plan.fight.ids)
        message = tr("there is no flight {id!r}; {advice}", id=flight, advice=advice)
        raise arguments.argument_error("advise", message)
    return fight_odds(plan, how, flight, settings)


def _fight_source(fight: Source | Sequence[str]) -> Source:
    if isinstance(fight, str):
        return fight if os.path.isfile(fight) else short_form(fight.split()) or fight
    if isinstance(fight, Mapping) or not isinstance(fight, Sequence):
        return fight
    if len(fight) == 1:
        return _fight_source(fight[0])
    short = short_form(fight)
    if short is None:
        raise InputError(
            tr("name one fight file, or aircraft on both sides of vs: LaGG-3 vs Bf-109F2")
        )
    return short


@command(writes=("summary", "matchups"), writes_unasked=False)
def matchups(
    cards: options.Cards = None,
    *,
    measure: Annotated[
        str,
        Option("win, holds, kills, lost, destroyed, wiped_out, stages or outlasts_turn."),
    ] = "win",
    csv: options.Csv = None,
    **shared: Unpack[FileOptions],
) -> Matchups:
    """Tabulate every aircraft type against every other."""
    settings = Settings(shared)
    found = load_cards(cards.to_dict() if isinstance(cards, Scenario) else cards, settings.changes)
    measure = spelling.one_of("measure", measure, MEASURES)
    if found.options.first_strike not in (None, "a", "b"):
        raise InputError(tr("here rules.first_strike is a (the row) or b (the column); change it"))
    return all_matchups(found, measure, settings)


def fight_odds(
    plan: FightPlan, method: Method, flight: str | None, settings: Settings
) -> OddsResult:
    """The odds, with those after each choice of `flight` if one is named."""
    found = odds_of(plan, method)
    advice = [] if flight is None else list(advise(plan, flight, method))
    data = found.to_dict()
    if any(one.runs for one in (found, *(choice.odds for choice in advice))):
        data["seed"] = method.seed
    if flight is not None:
        data["advice"] = [
            {"flight": flight, "choice": one.choice, "value": one.value, "doctrine": one.doctrine}
            | one.odds.to_dict()
            for one in advice
        ]
    # The seed and the runs matter only if the fight was sampled, so the odds identify the folder.
    identity = ["odds", plan.document, data]
    result = OddsResult(
        _data=data,
        _report=lambda: odds_report(plan, found, method, flight, advice),
        _rows=partial(rows_of, [{"flight": id} | one for id, one in data["flights"].items()]),
        _notices=plan.notices,
        folder=files.claim(settings.out, f"odds-{files.slug(plan.name)}", identity),
    )
    if result.folder is not None:
        files.write_json(
            result.folder / "summary.json", result.to_dict() | {"fight": plan.document}
        )
        plots = partial(odds_plots, plan, found, report_of(result).title)
        write_report(result, plots, settings.image_format, {plan.name: options_of(plan)})
    return result


def options_of(plan: FightPlan) -> list[tuple[str, object]]:
    return [(key, getattr(plan.fight.options, key)) for key in CombatRulesSpec.model_fields]


def all_matchups(found: CardSet, measure: str, settings: Settings) -> Matchups:
    def figure(row: Card, column: Card) -> float | None:
        plan = duel(row, column, found.options, found.conditions)
        return MEASURES[measure].read(odds_of(plan, Method()))

    cards, combat = found.cards, found.options.combat
    nested = {row: {name: figure(cards[row], cards[name]) for name in cards} for row in cards}
    values = [list(row.values()) for row in nested.values()]
    table = matchups_table(cards, values, MEASURES[measure])
    report = matchups_report(table, combat)
    data = {"measure": measure, "combat": combat, "aircraft": list(cards), "table": nested}
    folder = files.claim(settings.out, f"matchups-{combat}-{measure}", ["matchups", data])
    rows = [[name, *own] for name, own in zip(table.headings[1:], values, strict=True)]
    result = Matchups(
        _data=data,
        _report=lambda: report,
        _rows=partial(list, [list(table.headings), *rows]),
        _notices=found.notices,
        _table=table,
        folder=folder,
    )
    if folder is not None:
        files.write_json(folder / "summary.json", result.to_dict())
        csvfile.write_csv(folder / "matchups.csv", result._rows())
        files.write_text(folder / "matchups.md", result.to_markdown())
        files.write_text(folder / "matchups-bbcode.txt", result.to_bbcode())
        if (image_format := settings.image_format) is not None:
            write_plots(folder, [matchups_plot(table, values, report.title)], image_format)
    return result
