"""The report of `compare`."""

from collections.abc import Iterator

from airsim.base.language import tr, tr_count
from airsim.engine.phase.metrics import RATE
from airsim.present import estimates
from airsim.present.blocks import Plot, Report, Table, numbered
from airsim.present.estimates import batch_title
from airsim.present.terms import Terms, titles_of
from airsim.runner.running import PlayedBatch
from airsim.runner.spec import VARIANT, BatchSpec, default_metric, shared_column

_MOST_DIFFERENCES_DRAWN = 30
_MOST_RANKED = 60


def headline_metric(spec: BatchSpec) -> str:
    paths = [path for variant in spec.variants for path in variant.values if path != VARIANT]
    first = spec.variants[0]
    usual = first.deciders.seated()
    sides = {
        side
        for own in (one.deciders.seated() for one in spec.variants)
        for kind, side in {*own, *usual}
        if own.get((kind, side)) != usual.get((kind, side))
    }
    metric = spec.metric or default_metric(first.scenario, paths)
    if spec.metric is None and len(sides) == 1:
        metric = f"side.{sides.pop()}.margin"
    return metric if all(metric in variant.columns for variant in spec.variants) else "fights"


def compare_report(played: PlayedBatch) -> Report:
    spec, metric = played.spec, headline_metric(played.spec)
    terms, titles = Terms.of_variants(spec.variants), titles_of(spec.variants)
    (baseline, base_summary), *others = played.by_variant
    title = tr("Compared with {name}", name=titles[baseline.name])
    report, details = Report(batch_title(title, spec.runs, spec.seed)), Report("")
    headings = [tr("metric"), tr("verdict"), tr("difference"), tr("95% interval")]
    in_tables = _verdicts_in_tables(played)
    for (variant, summary), differences in zip(others, played.differences, strict=True):
        headline, title = differences.estimates[metric], titles[variant.name]
        change = estimates.in_words(headline, rate=differences.is_rate(metric), signed=True)
        verdict = estimates.verdict(headline, len(others))
        report.answer(f"{title}: {terms.metric(metric)} {change}, {verdict}.")
        rows = []
        for name, difference in differences.changed.items():
            rate, means = differences.is_rate(name), (base_summary, summary)
            own_verdict = verdict if name == metric else estimates.verdict(difference, in_tables)
            cells = estimates.cells(difference, rate=rate, signed=True)
            cells += [estimates.value(one.estimates[name].mean, rate=rate) for one in means]
            rows.append([terms.metric(name), own_verdict, *cells])
        details.add(Table(title, [*headings, titles[baseline.name], title], rows, 2))
        same = tr_count(
            "{count} metric was the same in every run.",
            "{count} metrics were the same in every run.",
            len(differences.estimates) - len(rows),
        )
        details.note(same)
        if unshared := sorted(set(baseline.columns) ^ set(variant.columns)):
            metrics = "; ".join(map(terms.metric, unshared))
            details.note(tr("Not compared, as only one has them: {metrics}", metrics=metrics))
    report.add(*details.blocks)
    if in_tables > 1:
        note = tr(
            "Each interval holds on its own. A verdict also allows for how many are given, so it "
            "can need more than an interval that leaves out 0."
        )
        report.note(note)
    return estimates.explain_doubts(report)


def _verdicts_in_tables(played: PlayedBatch) -> int:
    """The headlines are corrected as one family of comparisons, and these verdicts as another."""
    return sum(len(one.changed) for one in played.differences)


def compare_plots(played: PlayedBatch) -> Iterator[Plot]:
    from airsim.present.plots.grids import Intervals, intervals_plot

    spec, metric = played.spec, headline_metric(played.spec)
    terms, in_tables = Terms.of_variants(spec.variants), _verdicts_in_tables(played)
    baseline, *titles = titles_of(spec.variants).values()
    others = list(zip(titles, played.differences, strict=True))
    if len(others) > 1:
        column = shared_column(metric, spec.variants)
        gaps = [(title, differences.estimates[metric]) for title, differences in others]
        ranked = sorted(gaps, key=lambda gap: -column.good * gap[1].mean)[:_MOST_RANKED]
        title = tr("The variants, from the best to the worst")
        axis = tr("{metric} less that of {baseline}, with 95% intervals")
        axis = axis.format(metric=terms.metric(metric), baseline=baseline)
        sure = [name for name, gap in gaps if gap.is_sure(len(others))]
        panel = Intervals(axis, ranked, column.kind == RATE, sure)
        yield Plot.titled("differences-ranked", title, intervals_plot, [panel])
    for number, (variant, differences) in enumerate(others, 1):
        changed = differences.changed
        largest = sorted(changed, key=lambda n: (not n.startswith("side."), -abs(changed[n].mean)))
        shown = [item for item in changed.items() if item[0] in largest[:_MOST_DIFFERENCES_DRAWN]]
        sure = [
            terms.metric(name)
            for name, gap in shown
            if gap.is_sure(len(others) if name == metric else in_tables)
        ]
        panels = []
        for heading, rate in ((tr("Points and counts"), False), (tr("Chances"), True)):
            if entries := [
                (terms.metric(n), e) for n, e in shown if differences.is_rate(n) == rate
            ]:
                panels.append(Intervals(heading, entries, rate, sure))
        title = tr(
            "{variant} less {baseline}, with 95% intervals", variant=variant, baseline=baseline
        )
        if panels:
            name = numbered("differences", number, len(others) > 1)
            yield Plot.titled(name, title, intervals_plot, panels)
