"""The report of `interactions` over several scenarios."""

from collections.abc import Iterator, Sequence
from functools import partial

from airsim.base.language import phrase, tr
from airsim.engine.phase.metrics import RATE
from airsim.features.interactions import report as interactions
from airsim.features.interactions.by_type import ENEMY, FRIEND, NAMED, TypeFinding
from airsim.features.interactions.measuring import Interactions, Subject
from airsim.present import estimates
from airsim.present.blocks import Heading, Plot, Report, Table, Text
from airsim.present.estimates import batch_title
from airsim.present.labels import order_name
from airsim.present.terms import Terms, titles_of

_MOST_NAMED, _MOST_SHOWN = 4, 25
_LABELS = {
    NAMED: phrase("{order}, with the {other} that it names"),
    FRIEND: phrase("{order}, with a friendly {other}"),
    ENEMY: phrase("{order}, against an enemy {other}"),
}
Each = Sequence[tuple[Subject, Interactions]]


def _label(finding: TypeFinding) -> str:
    order, other, relation = finding.pairing
    if not relation:
        return order_name(order)
    return tr(_LABELS[relation], order=order_name(order), other=order_name(other))


def _pairs(by_type: Sequence[TypeFinding], rate: bool) -> list[TypeFinding]:
    return [
        one
        for one in by_type
        if one.pairing.other and not estimates.shows_as_zero(one.worth.mean, rate=rate)
    ]


def _parts(by_type: Sequence[TypeFinding], rate: bool) -> dict[str, list[TypeFinding]]:
    pairs = _pairs(by_type, rate)
    return {
        tr("What an order of each type is worth"): [
            one for one in by_type if not one.pairing.other
        ],
        tr("How much of that it owes to another"): pairs[:_MOST_SHOWN],
    }


def _is_rate(each: Each) -> bool:
    return all(found.column.kind == RATE for _, found in each)


def sentences(each: Each, by_type: Sequence[TypeFinding]) -> list[str]:
    rate, lines = _is_rate(each), []
    for one in [one for one in _pairs(by_type, rate) if one.sure][:_MOST_NAMED]:
        text, sign = tr("{pairing}: worth {worth} more than without it. Pairs: {count}."), 1
        if one.worth.mean < 0:
            text, sign = tr("{pairing}: worth {worth} less than without it. Pairs: {count}."), -1
        worth = estimates.in_words(one.worth.times(sign).among(len(by_type)), rate=rate)
        lines.append(text.format(pairing=_label(one), worth=worth, count=one.cases))
    return lines or [tr("No interaction can be told from luck.")]


def by_type_report(each: Each, by_type: Sequence[TypeFinding], seed: int) -> Report:
    report = Report(batch_title(tr("Orders by type"), each[0][1].runs, seed))
    report.blocks += [Text(line, "answer") for line in sentences(each, by_type)]
    for title, findings in _parts(by_type, _is_rate(each)).items():
        rows = [
            [
                _label(one),
                tr("yes") * one.sure,
                str(one.cases),
                *estimates.cells(one.worth, rate=_is_rate(each), signed=True),
            ]
            for one in findings
        ]
        headings = [tr("order"), tr("sure"), tr("cases"), *estimates.headings()]
        report.blocks.append(Table(title, headings, rows, 2))
    note = tr(
        "Each figure is a mean over the flights or pairs of these scenarios, and says nothing of "
        "others. A flight has the type of its first order."
    )
    report.blocks += [Text(note, "note"), estimates.picking_note()]
    if all(found.column.owner for _, found in each):
        report.blocks.append(
            Text(tr("Plus is good for the side that flies the first order."), "note")
        )
    titles = titles_of([subject.whole for subject, _ in each])
    for subject, found in each:
        scenario = subject.whole.scenario
        metric = Terms.of(scenario).metric(subject.metric)
        report.blocks.append(Heading(f"{titles[subject.whole.name]}: {metric}"))
        report.blocks += map(Text, interactions.sentences(scenario, found))
    return estimates.explain_doubts(report)


def by_type_plots(each: Each, by_type: Sequence[TypeFinding]) -> Iterator[Plot]:
    from airsim.present.plots.grids import Intervals, intervals_plot

    title = tr("Orders by type")
    panels = [
        Intervals(
            name,
            [(_label(one), one.worth) for one in findings],
            _is_rate(each),
            [_label(one) for one in findings if one.sure],
        )
        for name, findings in _parts(by_type, _is_rate(each)).items()
        if findings
    ]
    yield Plot("interactions-types", title, partial(intervals_plot, title, panels))
    for number, (subject, found) in enumerate(each, 1):
        for plot in interactions.interactions_plots(subject.whole.scenario, found):
            yield Plot(f"{plot.name}-{number}", f"{subject.whole.name}. {plot.caption}", plot.draw)
