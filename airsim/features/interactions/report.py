"""The reports of `interactions`, for one scenario and for several.

Each flight and pair is reported from its own side's view.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from airsim.base.language import phrase, tr
from airsim.engine.phase.metrics import RATE
from airsim.features.interactions.measuring import (
    ENEMY,
    FRIEND,
    NAMED,
    Finding,
    Interactions,
    Subject,
    TypeFinding,
)
from airsim.features.interactions.neighbours import MOST_PAIRED_ALIKE
from airsim.present import estimates, words
from airsim.present.blocks import Heading, Plot, Report, Table, number, percent
from airsim.present.estimates import batch_title
from airsim.present.labels import order_name
from airsim.present.order_keys import order_entry, order_label
from airsim.present.terms import Terms, titles_of
from airsim.rules.combat.fight import FATES
from airsim.runner.intervals import Estimate
from airsim.runner.spec import Variant, own_metric, preferred_sign
from airsim.scenario.model import Scenario

_MOST_TYPES_NAMED, _MOST_SHOWN = 4, 25
_LABELS = {
    NAMED: phrase("{order}, with the {other} that it names"),
    FRIEND: phrase("{order}, with a friendly {other}"),
    ENEMY: phrase("{order}, against an enemy {other}"),
}
PerScenario = Sequence[tuple[Subject, Interactions]]


_MOST_NAMED = 5
_MOST_LISTED = 12
_MOST_MEETINGS = 40


def meetings_of(found: Interactions) -> list[dict[str, Any]]:
    """For each order and each enemy order that it met: how often, and how it fared there."""
    counts: dict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
    for key, count in found.meetings.items():
        counts[key[:-1]][key[-1]] = count
    return [
        {"flight": pair[0], **order_entry(*pair[1:3])}
        | {"enemy": pair[3], **order_entry(pair[4], pair[5], "enemy_")}
        | {"fights": own["fights"] / found.runs, "lost": own.get("lost", 0) / own["fights"]}
        | {fate: own.get(fate, 0) / own["fights"] for fate in FATES}
        for pair, own in sorted(counts.items(), key=lambda item: (-item[1]["fights"], item[0]))
    ]


def _metric(scenario: Scenario, found: Interactions) -> str:
    return Terms.of(scenario).metric(found.column.name)


def _finding_in_words(naming: words.Words, finding: Finding, rate: bool) -> str:
    text = tr("{flight} is worth {with_other} with {other} flying, and {without_other} without.")
    if estimates.shows_as_zero(finding.without_other, rate=rate):
        text = tr("{flight} matters only with {other} flying, and is then worth {with_other}.")
    elif estimates.shows_as_zero(finding.with_other, rate=rate):
        text = tr("{flight} matters only with {other} grounded, and is then worth {without_other}.")
    return text.format(
        flight=naming.name(finding.flight),
        other=naming.name(finding.other),
        with_other=estimates.value(finding.with_other, rate=rate, signed=True),
        without_other=estimates.value(finding.without_other, rate=rate, signed=True),
    )


def sentences(scenario: Scenario, found: Interactions) -> list[str]:
    naming, rate = words.Words(scenario), found.column.kind == RATE
    name = naming.name
    lines = [
        _finding_in_words(naming, one, rate)
        for one in found.findings()
        if not estimates.shows_as_zero(one.with_other - one.without_other, rate=rate)
    ][:_MOST_NAMED] or [tr("No interaction can be told from luck.")]
    strongest = {id: found.worth(id, found.effects[id]) for id in found.strongest()}
    if len(strongest) > 1:
        names = [
            f"{name(id)} ({estimates.value(worth.mean, rate=rate, signed=True)})"
            for id, worth in strongest.items()
        ]
        return [estimates.tie(tr("the largest effect"), names), *lines]
    for id, worth in strongest.items():
        text = tr("{flight} matters most to {metric}: {effect}.")
        if found.column.owner:
            text = tr("{flight} matters most: it is worth {effect} to {side}.")
        effect = estimates.in_words(worth.among(len(found.effects)), rate=rate, signed=True)
        own = {"flight": name(id), "side": words.side(found.sides[id])}
        lines.insert(0, text.format(metric=_metric(scenario, found), effect=effect, **own))
    return lines


def _meaning_of_plus(scenario: Scenario, found: Interactions) -> str:
    columns, views = Variant(scenario.name, scenario).columns, []
    for side in sorted(set(found.sides.values())):
        metric, _ = own_metric(columns, found.column.name, side)
        more = preferred_sign(columns[metric], side) > 0
        text = tr("for {side}, a higher {metric}") if more else tr("for {side}, a lower {metric}")
        views.append(text.format(side=words.side(side), metric=Terms.of(scenario).metric(metric)))
    return tr("Plus is good for the flight's own side: {views}.", views="; ".join(views))


def interactions_report(scenario: Scenario, found: Interactions, seed: int) -> Report:
    naming, metric = words.Words(scenario), _metric(scenario, found)
    rate = found.column.kind == RATE
    report = Report(batch_title(f"{scenario.title}: {metric}", found.runs, seed))
    report.answer(*sentences(scenario, found))
    if found.column.owner:
        report.note(_meaning_of_plus(scenario, found))

    def row(flights: Sequence[str], estimate: Estimate) -> list[str]:
        return [
            *(f"{naming.name(id)} ({words.side(found.sides[id])})" for id in flights),
            tr("yes") if found.is_sure(estimate) else "",
            *estimates.cells(found.worth(flights[0], estimate), rate=rate, signed=True),
        ]

    def strongest(entries: dict[Any, Estimate]) -> list[tuple[Any, Estimate]]:
        return sorted(entries.items(), key=lambda item: -abs(item[1].mean))

    headings = [tr("sure"), *estimates.headings()]
    effects = [row([id], effect) for id, effect in strongest(found.effects)]
    pairs = [
        row(found.most_affected_first(pair), estimate)
        for pair, estimate in strongest(found.pairs)[:_MOST_LISTED]
        if not estimates.shows_as_zero(estimate.mean, rate=rate)
    ]
    title = tr("Effects: all flying, less that flight grounded")
    report.add(Table(title, [tr("flight"), *headings], effects, 2))
    title = tr("The strongest interactions")
    report.add(Table(title, [tr("flight"), tr("other flight"), *headings], pairs, 3))
    note = tr(
        "With all flying, {metric} is {value}. An interaction is one flight's effect "
        "with the other flying, less its effect with the other grounded. Sure findings "
        "hold at 95% for all {count} comparisons together.",
        metric=metric,
        value=estimates.in_words(found.baseline, rate=rate),
        count=found.comparisons,
    )
    report.note(note, estimates.picking_note())
    if len(found.effects) > MOST_PAIRED_ALIKE:
        text = tr("Only the {count:,} pairs of flights that can meet were played.")
        report.note(text.format(count=len(found.pairs)))
    report.add(_meetings_table(naming, meetings_of(found)))
    return estimates.explain_doubts(report)


def _meetings_table(naming: words.Words, meetings: Sequence[dict[str, Any]]) -> Table:
    def label(flight: str, met: dict[str, Any], prefix: str = "") -> str:
        task = order_label(naming, flight, met, prefix) or tr("no order")
        return f"{naming.name(flight)} ({task})"

    fates = ("destroyed", "withdrew", "slipped", "held")
    rows = [
        [
            label(met["flight"], met),
            label(met["enemy"], met, "enemy_"),
            number(met["fights"]),
            number(met["lost"]),
            *(percent(met[fate]) for fate in fates),
        ]
        for met in meetings[:_MOST_MEETINGS]
    ]
    headings = [tr("flight"), tr("in a fight with"), tr("fights a run"), tr("lost to anyone")]
    headings += [tr(words.FATES[fate]) for fate in fates]
    note = tr(
        "Losses and fates are the first flight's in each whole fight, whoever caused them. "
        "A fight with several enemies counts in the row of each."
    )
    return Table(tr("Who met whom, and how the first fared"), headings, rows, 2, note)


def interactions_plots(scenario: Scenario, found: Interactions) -> Iterator[Plot]:
    from airsim.present.plots.grids import heat_map

    largest = sorted(found.effects, key=lambda id: -abs(found.effects[id].mean))[:MOST_PAIRED_ALIKE]
    ids = sorted((id for id in found.effects if id in largest), key=lambda id: found.sides[id])
    both_ways = found.pairs | {(b, a): e for (a, b), e in found.pairs.items()}
    both_ways |= {(id, id): effect for id, effect in found.effects.items()}
    worths = {pair: found.worth(pair[0], estimate) for pair, estimate in both_ways.items()}
    matrix = [[worths.get((row, column)) for column in ids] for row in ids]

    def text(estimate: Estimate | None) -> str:
        if estimate is None:
            return ""
        figure = estimates.value(estimate.mean, rate=found.column.kind == RATE, signed=True)
        return figure if found.is_sure(estimate) else f"({figure})"

    texts = [list(map(text, row)) for row in matrix]
    names = list(map(words.Words(scenario).name, ids))
    title = tr(
        "Effects (on the diagonal) and interactions: {metric}", metric=_metric(scenario, found)
    )
    rows = tr("plus is good for this flight's side") if found.column.owner else "", names
    columns = tr("in brackets: cannot be told from luck"), names
    means = [[None if one is None else one.mean for one in row] for row in matrix]
    yield Plot.titled("interactions", title, heat_map, means, texts, rows, columns)


def _label(finding: TypeFinding) -> str:
    order, other, relation = finding.pairing
    if not relation:
        return order_name(order)
    return tr(_LABELS[relation], order=order_name(order), other=order_name(other))


def _pairs(by_type: Sequence[TypeFinding], rate: bool) -> list[TypeFinding]:
    pairs = (one for one in by_type if one.pairing.other)
    return [one for one in pairs if not estimates.shows_as_zero(one.worth.mean, rate=rate)]


def _parts(by_type: Sequence[TypeFinding], rate: bool) -> dict[str, list[TypeFinding]]:
    alone = [one for one in by_type if not one.pairing.other]
    return {
        tr("What an order of each type is worth"): alone,
        tr("How much of that it owes to another"): _pairs(by_type, rate)[:_MOST_SHOWN],
    }


def _is_rate(each: PerScenario) -> bool:
    return all(found.column.kind == RATE for _, found in each)


def by_type_sentences(each: PerScenario, by_type: Sequence[TypeFinding]) -> list[str]:
    rate, lines = _is_rate(each), []
    for one in [one for one in _pairs(by_type, rate) if one.sure][:_MOST_TYPES_NAMED]:
        text, sign = tr("{pairing}: worth {worth} more than without it. Pairs: {count}."), 1
        if one.worth.mean < 0:
            text, sign = tr("{pairing}: worth {worth} less than without it. Pairs: {count}."), -1
        worth = estimates.in_words(one.worth.times(sign).among(len(by_type)), rate=rate)
        lines.append(text.format(pairing=_label(one), worth=worth, count=one.cases))
    return lines or [tr("No interaction can be told from luck.")]


def by_type_report(each: PerScenario, by_type: Sequence[TypeFinding], seed: int) -> Report:
    report, rate = Report(batch_title(tr("Orders by type"), each[0][1].runs, seed)), _is_rate(each)
    report.answer(*by_type_sentences(each, by_type))
    headings = [tr("order"), tr("sure"), tr("cases"), *estimates.headings()]
    for title, findings in _parts(by_type, rate).items():
        rows = []
        for one in findings:
            worth = estimates.cells(one.worth, rate=rate, signed=True)
            rows.append([_label(one), tr("yes") if one.sure else "", str(one.cases), *worth])
        report.add(Table(title, headings, rows, 2))
    note = tr(
        "Each figure is a mean over the flights or pairs of these scenarios, and says nothing of "
        "others. A flight has the type of its first order."
    )
    report.note(note, estimates.picking_note())
    if all(found.column.owner for _, found in each):
        report.note(tr("Plus is good for the side that flies the first order."))
    titles = titles_of([subject.whole for subject, _ in each])
    for subject, found in each:
        scenario = subject.whole.scenario
        report.add(Heading(f"{titles[subject.whole.name]}: {_metric(scenario, found)}"))
        report.say(*sentences(scenario, found))
    return estimates.explain_doubts(report)


def by_type_plots(each: PerScenario, by_type: Sequence[TypeFinding]) -> Iterator[Plot]:
    from airsim.present.plots.grids import Intervals, intervals_plot

    panels, rate = [], _is_rate(each)
    for name, findings in _parts(by_type, rate).items():
        if entries := [(_label(one), one.worth) for one in findings]:
            sure = [_label(one) for one in findings if one.sure]
            panels.append(Intervals(name, entries, rate, sure))
    yield Plot.titled("interactions-types", tr("Orders by type"), intervals_plot, panels)
    for n, (subject, found) in enumerate(each, 1):
        for plot in interactions_plots(subject.whole.scenario, found):
            yield Plot(f"{plot.name}-{n}", f"{subject.whole.name}. {plot.caption}", plot.draw)
