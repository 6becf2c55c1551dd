"""The report of `interactions`. Each flight and pair is told from its own side's view."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from airsim.base.language import tr
from airsim.engine.phase.metrics import RATE
from airsim.features.interactions.measuring import Finding, Interactions
from airsim.present import estimates, words
from airsim.present.blocks import Plot, Report, Table, Text, number, percent
from airsim.present.estimates import batch_title
from airsim.present.terms import Terms
from airsim.rules.combat.fight import FATES
from airsim.runner.goals import own_figure, wish
from airsim.runner.intervals import Estimate
from airsim.runner.spec import Variant
from airsim.scenario.model import Scenario

_MOST_NAMED = 5
_MOST_LISTED = 12
_MOST_MEETINGS = 40


def meetings_of(found: Interactions) -> list[dict[str, Any]]:
    """For each order and each enemy order that it met: how often, and how it fared there."""
    counts: dict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
    for key, count in found.meetings.items():
        counts[key[:-1]][key[-1]] = count
    names = ("flight", "order", "leg", "enemy", "enemy_order", "enemy_leg")
    return [
        dict(zip(names, pair, strict=True))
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


def _views(scenario: Scenario, found: Interactions) -> Iterator[Text]:
    """What a plus means for each side."""
    if not found.column.owner:
        return
    columns, views = Variant(scenario.name, scenario).columns, []
    for side in sorted(set(found.sides.values())):
        metric, _ = own_figure(columns, found.column.name, side)
        more = wish(columns[metric], side) > 0
        text = tr("for {side}, a higher {metric}") if more else tr("for {side}, a lower {metric}")
        views.append(text.format(side=words.side(side), metric=Terms.of(scenario).metric(metric)))
    text = tr("Plus is good for the flight's own side: {views}.", views="; ".join(views))
    yield Text(text, "note")


def interactions_report(scenario: Scenario, found: Interactions, seed: int) -> Report:
    naming, metric, rate = (
        words.Words(scenario),
        _metric(scenario, found),
        found.column.kind == RATE,
    )
    report = Report(batch_title(f"{scenario.title}: {metric}", found.runs, seed))
    report.blocks += [Text(line, "answer") for line in sentences(scenario, found)]
    report.blocks += _views(scenario, found)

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
        row(found.told_of(pair), estimate)
        for pair, estimate in strongest(found.pairs)[:_MOST_LISTED]
        if not estimates.shows_as_zero(estimate.mean, rate=rate)
    ]
    report.blocks += [
        Table(
            tr("Effects: all flying, less that flight grounded"),
            [tr("flight"), *headings],
            effects,
            2,
        ),
        Table(
            tr("The strongest interactions"),
            [tr("flight"), tr("other flight"), *headings],
            pairs,
            3,
        ),
        Text(
            tr(
                "With all flying, {metric} is {value}. An interaction is one flight's effect "
                "with the other flying, less its effect with the other grounded. Sure findings "
                "hold at 95% for all {count} comparisons together.",
                metric=metric,
                value=estimates.in_words(found.baseline, rate=rate),
                count=found.comparisons,
            ),
            "note",
        ),
        estimates.picking_note(),
        _meetings_table(naming, meetings_of(found)),
    ]
    return estimates.explain_doubts(report)


def _meetings_table(naming: words.Words, meetings: Sequence[dict[str, Any]]) -> Table:
    def label(flight: str, order: int, leg: int) -> str:
        task = naming.planned(flight, order, leg) or tr("no order")
        return f"{naming.name(flight)} ({task})"

    fates = ("destroyed", "withdrew", "slipped", "held")
    rows = [
        [
            label(met["flight"], met["order"], met["leg"]),
            label(met["enemy"], met["enemy_order"], met["enemy_leg"]),
            number(met["fights"]),
            number(met["lost"]),
            *(percent(met[fate]) for fate in fates),
        ]
        for met in meetings[:_MOST_MEETINGS]
    ]
    headings = [
        tr("flight"),
        tr("in a fight with"),
        tr("fights a run"),
        tr("lost to anyone"),
        *(tr(words.FATES[f]) for f in fates),
    ]
    note = tr(
        "Losses and fates are the first flight's in each whole fight, whoever caused them. "
        "A fight with several enemies counts in the row of each."
    )
    return Table(tr("Who met whom, and how the first fared"), headings, rows, 2, note)


def interactions_plots(scenario: Scenario, found: Interactions) -> Iterator[Plot]:
    from airsim.present.plots.grids import heat_map

    ids = sorted(found.effects, key=lambda id: scenario.flights[id].side)
    both_ways = found.pairs | {(b, a): e for (a, b), e in found.pairs.items()}
    both_ways |= {(id, id): effect for id, effect in found.effects.items()}
    matrix = [[found.worth(row, both_ways[row, column]) for column in ids] for row in ids]

    def text(estimate: Estimate) -> str:
        figure = estimates.value(estimate.mean, rate=found.column.kind == RATE, signed=True)
        return figure if found.is_sure(estimate) else f"({figure})"

    texts = [list(map(text, row)) for row in matrix]
    names = list(map(words.Words(scenario).name, ids))
    title = tr(
        "Effects (on the diagonal) and interactions: {metric}", metric=_metric(scenario, found)
    )
    rows = tr("plus is good for this flight's side") if found.column.owner else "", names
    columns = tr("in brackets: cannot be told from luck"), names
    means = [[estimate.mean for estimate in row] for row in matrix]
    yield Plot("interactions", title, partial(heat_map, title, means, texts, rows, columns))
