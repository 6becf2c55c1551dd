"""The results of `odds` and `matchups`, and the files that they leave."""

from dataclasses import dataclass, field
from functools import partial

from airsim.base import files
from airsim.commands.options import Settings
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
    Entry,
    JsonKey,
    Result,
    report_of,
    rows_of,
    write_plots,
    write_report,
)
from airsim.rules.cards import Card
from airsim.scenario.formats.fight import CardSet, FightPlan, duel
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


def all_matchups(found: CardSet, measure: str, settings: Settings) -> Matchups:
    def figure(row: Card, column: Card) -> float | None:
        plan = duel(row, column, found.options, found.battleground)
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
