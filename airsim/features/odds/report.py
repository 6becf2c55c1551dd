"""The reports of `odds` and `matchups`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from airsim.base.language import phrase, tr, tr_count
from airsim.features.odds.solving import Advice, FightOdds, Measure, Method
from airsim.present import estimates, labels, words
from airsim.present.blocks import Plot, Report, Table, Text, number, percent
from airsim.rules.cards import Card
from airsim.rules.combat.fight import FATES
from airsim.rules.combat.rulesets import rule_set_name
from airsim.runner.intervals import Estimate
from airsim.scenario.formats.fight import FightPlan

_CHOICES = {
    "stay": phrase("stay and attack"),
    "press_on": phrase("slip away if it can, else fight"),
    "flee": phrase("flee"),
    "withdraw_at": phrase("quit at strength {value}"),
    "targets": phrase("attack, {value} first"),
}
_TURNS_LISTED = 5


def _chance(odds: FightOdds, chance: float) -> str:
    estimate = odds.rate(chance)
    return percent(chance) if estimate is None else estimates.in_words(estimate, rate=True)


def _mean(value: float | None, estimate: Estimate | None) -> str:
    return number(value) if estimate is None else estimates.in_words(estimate)


def _side_lost(odds: FightOdds, side: str) -> str:
    return _mean(odds.side_lost(side), odds.mean_side_lost(side))


def _lost(odds: FightOdds, flight: str) -> str:
    return _mean(odds.lost(flight), odds.mean_lost(flight))


def odds_report(
    plan: FightPlan, odds: FightOdds, method: Method, advised: str | None, advice: Sequence[Advice]
) -> Report:
    fight = plan.fight
    names = _labels(plan)
    title = tr("{name}, {rules} rules", name=plan.title, rules=rule_set_name(fight.options.combat))
    if method.stages is not None:
        title += ", " + tr("after stage {stage}", stage=method.stages)
    fates = [fate for fate in FATES if fate != "unresolved" or odds.unresolved > 1e-12]
    sides = dict(zip(fight.ids, fight.sides, strict=True))
    fate_rows = [
        [label, words.side(sides[id]), *(_chance(odds, odds.fates[id][f]) for f in fates)]
        for id, label in names.items()
    ]
    most = max(map(len, odds.losses.values()))
    loss_rows = []
    for id, label in names.items():
        chances = [_chance(odds, chance) for chance in odds.losses[id]]
        loss_rows.append([label, _lost(odds, id), *chances, *[""] * (most - len(chances))])
    report = Report(title)
    headings = [tr("flight"), tr("side"), *(tr(words.FATES[fate]) for fate in fates)]
    report.add(Table(tr("Fates"), headings, fate_rows, 2))
    headings = [tr("flight"), tr("mean"), *map(str, range(most))]
    report.add(Table(tr("Aircraft lost"), headings, loss_rows))
    _add_winner(report, odds)
    report.say(_length_in_words(odds))
    if advised is not None:
        report.add(_advice_table(plan, advised, advice))
    sampled = [one.runs for one in (odds, *(choice.odds for choice in advice)) if one.runs]
    if not sampled:
        note = tr("These odds are exact.")
    else:
        note = tr_count(
            "Sampled from {count} fight with seed {seed}; brackets hold 95% intervals.",
            "Sampled from {count} fights with seed {seed}; brackets hold 95% intervals.",
            min(sampled),
            seed=method.seed,
        )
        if method.exact is None:
            note = tr("This fight is too big to solve exactly within the budget.") + " " + note
    report.note(note)
    return estimates.explain_doubts(report)


def odds_plots(plan: FightPlan, odds: FightOdds, title: str) -> Iterator[Plot]:
    from airsim.features.odds.plots import odds_plot

    yield Plot("odds", title, partial(odds_plot, odds, _labels(plan), title))


def _labels(plan: FightPlan) -> dict[str, str]:
    flights = sorted(plan.fight.flights, key=lambda one: one.side)
    return {one.id: f"{plan.name_of(one.id)} ({words.aircraft(one.card)})" for one in flights}


def _advice_table(plan: FightPlan, flight: str, advice: Sequence[Advice]) -> Table:
    rows = []
    for one in advice:
        value = labels.keyword("targets", one.value) if isinstance(one.value, str) else one.value
        destroyed, *for_the_side = _prospects(one.odds, flight).values()
        choice = tr(_CHOICES[one.choice], value=value)
        rows.append([choice, destroyed, _lost(one.odds, flight), *for_the_side])
    headings = [tr("choice"), tr("destroyed"), tr("it loses")]
    headings += [tr("side loses"), tr("enemy loses"), tr("side holds")]
    return Table(tr("The choices of {flight}", flight=plan.name_of(flight)), headings, rows)


def _prospects(odds: FightOdds, flight: str) -> dict[str, str]:
    """The figures by which a player judges one of a flight's options."""
    side = odds.fight.sides[odds.fight.ids.index(flight)]
    enemy = next(other for other in odds.holds if other != side)
    return {
        "destroyed": _chance(odds, odds.fates[flight]["destroyed"]),
        "own": _side_lost(odds, side),
        "enemy": _side_lost(odds, enemy),
        "holds": _chance(odds, odds.holds[side]),
    }


def _add_winner(report: Report, odds: FightOdds) -> None:
    holds = ", ".join(f"{words.side(side)} {_chance(odds, p)}" for side, p in odds.holds.items())
    text = tr("Holds the sky: {sides}. Both sides wiped out: {both}.")
    report.answer(text.format(sides=holds, both=_chance(odds, odds.wiped_out)))
    if odds.stand_off > 1e-12:
        text = tr("Both sides remain, so that neither holds the sky: {chance}.")
        report.answer(text.format(chance=_chance(odds, odds.stand_off)))


def _length_in_words(odds: FightOdds) -> str:
    if odds.stages is None:
        never = _chance(odds, odds.unresolved)
        if odds.runs is not None:
            return tr("It seems never to end in {chance} of the fights.", chance=never)
        return tr(
            "It never ends, with a chance of {chance}: nobody can hurt anybody.", chance=never
        )
    stages, mean = _mean(odds.stages, odds.mean_stages()), number(odds.turns())
    text = tr("Mean length in stages: {stages}; in turns: {turns}.", stages=stages, turns=mean)
    if turns := odds.lengths_in_turns()[:_TURNS_LISTED]:
        ends = ", ".join(f"{turn}: {_chance(odds, chance)}" for turn, chance in enumerate(turns, 1))
        text += " " + tr("It ends in turn {turns}.", turns=ends)
    return text


def brief_odds(odds: FightOdds, flight: str) -> str:
    """One line about an option, for a player at the table."""
    text = tr("destroyed {destroyed}, side loses {own}, enemy loses {enemy}, holds the sky {holds}")
    return text.format(**_prospects(odds, flight))


def matchups_table(
    cards: Mapping[str, Card], values: Sequence[Sequence[float | None]], measure: Measure
) -> Table:
    names = [words.aircraft(card) for card in cards.values()]
    show = percent if measure.is_chance else number
    rows = [[name, *map(show, row)] for name, row in zip(names, values, strict=True)]
    return Table(tr(measure.title), [tr("aircraft"), *names], rows)


def matchups_report(table: Table, combat: str) -> Report:
    note = tr(
        "Exact odds of one full flight against one. Fighters attack, and the others press on."
    )
    title = tr("{name}, {rules} rules", name=table.title, rules=rule_set_name(combat))
    return Report(title, [Table("", table.headings, table.rows), Text(note, "note")])


def matchups_plot(table: Table, values: Sequence[Sequence[float | None]], title: str) -> Plot:
    from airsim.present.plots.grids import heat_map

    names, texts = table.headings[1:], [row[1:] for row in table.rows]
    axes = ("", names), (tr("against"), names)
    return Plot.titled("matchups", title, heat_map, values, texts, *axes)
