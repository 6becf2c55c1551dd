"""The report of `compare`."""

from collections.abc import Iterator
from functools import partial

from airsim.base.language import tr, tr_count
from airsim.engine.phase.metrics import RATE
from airsim.present import estimates
from airsim.present.blocks import Plot, Report, Table, Text
from airsim.present.estimates import batch_title
from airsim.present.terms import Terms, titles_of
from airsim.runner.running import Played
from airsim.runner.spec import BatchSpec, default_metric, shared_column

_MOST_DIFFERENCES_DRAWN = 30
_MOST_RANKED = 60


def headline_metric(spec: BatchSpec) -> str:
    paths = [path for variant in spec.variants for path in variant.values]
    first = spec.variants[0]
    sides = {
        side
        for one in spec.variants
        for side in {*one.policies, *first.policies}
        if one.policies.get(side) != first.policies.get(side)
    }
    metric = spec.metric or default_metric(first.scenario, paths)
    if spec.metric is None and len(sides) == 1:
        metric = f"side.{sides.pop()}.margin"
    return metric if all(metric in variant.columns for variant in spec.variants) else "fights"


def compare_report(played: Played) -> Report:
    spec, metric = played.spec, headline_metric(played.spec)
    baseline, *others = spec.variants
    terms, titles = Terms.of_variants(spec.variants), titles_of(spec.variants)
    report = Report(
        batch_title(tr("Compared with {name}", name=titles[baseline.name]), spec.runs, spec.seed)
    )
    tables: list[Table | Text] = []
    in_tables = _verdicts_in_tables(played)
    for variant, summary, differences in zip(
        others, played.summaries[1:], played.differences, strict=True
    ):
        headline = differences.estimates[metric]
        change = estimates.in_words(headline, rate=differences.is_rate(metric), signed=True)
        verdict = estimates.verdict(headline, len(others))
        title = titles[variant.name]
        report.blocks.append(
            Text(f"{title}: {terms.metric(metric)} {change}, {verdict}.", "answer")
        )
        changed = {name: e for name, e in differences.estimates.items() if not e.always_zero}
        rows = []
        for name, difference in changed.items():
            rate = differences.is_rate(name)
            means = [
                estimates.value(one.estimates[name].mean, rate=rate)
                for one in (played.summaries[0], summary)
            ]
            rows.append(
                [
                    terms.metric(name),
                    verdict if name == metric else estimates.verdict(difference, in_tables),
                    *estimates.cells(difference, rate=rate, signed=True),
                    *means,
                ]
            )
        headings = [
            tr("metric"),
            tr("verdict"),
            tr("difference"),
            tr("95% interval"),
            titles[baseline.name],
            title,
        ]
        tables.append(Table(title, headings, rows, 2))
        same = len(differences.estimates) - len(changed)
        tables.append(
            Text(
                tr_count(
                    "{count} metric was the same in every run.",
                    "{count} metrics were the same in every run.",
                    same,
                ),
                "note",
            )
        )
        if unshared := sorted(set(baseline.columns) ^ set(variant.columns)):
            tables.append(
                Text(
                    tr(
                        "Not compared, as only one has them: {metrics}",
                        metrics="; ".join(map(terms.metric, unshared)),
                    ),
                    "note",
                )
            )
    report.blocks += tables
    if in_tables > 1:
        note = tr(
            "Each interval holds on its own. A verdict also allows for how many are given, so it "
            "can need more than an interval that leaves out 0."
        )
        report.blocks.append(Text(note, "note"))
    return estimates.explain_doubts(report)


def _verdicts_in_tables(played: Played) -> int:
    """The headlines hold together, and so do all the other verdicts."""
    return sum(not e.always_zero for one in played.differences for e in one.estimates.values())


def compare_plots(played: Played) -> Iterator[Plot]:
    from airsim.present.plots.grids import Intervals, intervals_plot

    spec, metric = played.spec, headline_metric(played.spec)
    terms = Terms.of_variants(spec.variants)
    baseline, *titles = titles_of(spec.variants).values()
    others, in_tables = (
        list(zip(titles, played.differences, strict=True)),
        _verdicts_in_tables(played),
    )
    if len(others) > 1:
        column = shared_column(metric, spec.variants)
        gaps = [(title, differences.estimates[metric]) for title, differences in others]
        ranked = sorted(gaps, key=lambda gap: -column.good * gap[1].mean)[:_MOST_RANKED]
        title = tr("The variants, from the best to the worst")
        axis = tr(
            "{metric} less that of {baseline}, with 95% intervals",
            metric=terms.metric(metric),
            baseline=baseline,
        )
        sure = [name for name, gap in gaps if gap.is_sure(len(others))]
        panel = Intervals(axis, ranked, column.kind == RATE, sure)
        yield Plot("differences-ranked", title, partial(intervals_plot, title, [panel]))
    for number, (variant, differences) in enumerate(others, 1):
        changed = [(name, e) for name, e in differences.estimates.items() if not e.always_zero]
        largest = sorted(
            changed, key=lambda item: (not item[0].startswith("side."), -abs(item[1].mean))
        )
        shown = [item for item in changed if item in largest[:_MOST_DIFFERENCES_DRAWN]]
        sure = [
            terms.metric(name)
            for name, gap in shown
            if gap.is_sure(len(others) if name == metric else in_tables)
        ]
        panels = [
            Intervals(heading, entries, rate, sure)
            for heading, rate in ((tr("Points and counts"), False), (tr("Chances"), True))
            if (
                entries := [
                    (terms.metric(n), e) for n, e in shown if differences.is_rate(n) == rate
                ]
            )
        ]
        title = tr(
            "{variant} less {baseline}, with 95% intervals", variant=variant, baseline=baseline
        )
        if panels:
            name = "differences" + f"-{number}" * (len(spec.variants) > 2)
            yield Plot(name, title, partial(intervals_plot, title, panels))
