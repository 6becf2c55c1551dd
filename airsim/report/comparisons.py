"""The report of `compare`."""

from collections.abc import Iterator
from functools import partial

from airsim.language import tr, tr_count
from airsim.report import estimates
from airsim.report.batches import batch_title
from airsim.report.blocks import Plot, Report, Table, Text
from airsim.study.batch.running import Played
from airsim.study.batch.spec import BatchSpec, default_metric, shared_column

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
    report = Report(
        batch_title(tr("Compared with {name}", name=baseline.name), spec.runs, spec.seed)
    )
    tables: list[Table | Text] = []
    # The headlines hold together, and so do all the other verdicts.
    in_tables = sum(not e.always_zero for one in played.differences for e in one.estimates.values())
    for variant, summary, differences in zip(
        others, played.summaries[1:], played.differences, strict=True
    ):
        headline = differences.estimates[metric]
        change = estimates.in_words(headline, rate=differences.is_rate(metric), signed=True)
        verdict = estimates.verdict(headline, len(others))
        report.blocks.append(Text(f"{variant.name}: {metric} {change}, {verdict}.", "answer"))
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
                    name,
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
            baseline.name,
            variant.name,
        ]
        tables.append(Table(variant.name, headings, rows, 2))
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
                        "Not compared, as only one has them: {metrics}", metrics=", ".join(unshared)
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


def compare_plots(played: Played) -> Iterator[Plot]:
    from airsim.report.plots.grids import intervals_plot

    spec, metric = played.spec, headline_metric(played.spec)
    others = list(zip(spec.variants[1:], played.differences, strict=True))
    if len(others) > 1:
        good = shared_column(metric, spec.variants).good
        gaps = [(variant.name, differences.estimates[metric]) for variant, differences in others]
        ranked = sorted(gaps, key=lambda gap: -good * gap[1].mean)[:_MOST_RANKED]
        title = tr("The variants, from the best to the worst")
        axis = tr(
            "{metric} less that of {baseline}, with 95% intervals",
            metric=metric,
            baseline=spec.variants[0].name,
        )
        yield Plot(
            "differences-ranked",
            title,
            partial(intervals_plot, title, [(axis, ranked)], against_zero=True),
        )
    for number, (variant, differences) in enumerate(others, 1):
        changed = [(name, e) for name, e in differences.estimates.items() if not e.always_zero]
        largest = sorted(
            changed, key=lambda item: (not item[0].startswith("side."), -abs(item[1].mean))
        )
        shown = [item for item in changed if item in largest[:_MOST_DIFFERENCES_DRAWN]]
        panels = [
            (name, entries)
            for name, rate in ((tr("Points and counts"), False), (tr("Chances"), True))
            if (entries := [item for item in shown if differences.is_rate(item[0]) == rate])
        ]
        title = tr(
            "{variant} less {baseline}, with 95% intervals",
            variant=variant.name,
            baseline=spec.variants[0].name,
        )
        if panels:
            name = "differences" + f"-{number}" * (len(spec.variants) > 2)
            yield Plot(name, title, partial(intervals_plot, title, panels, against_zero=True))
