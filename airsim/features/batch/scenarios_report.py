"""The report of `batch --metric`: one row for each scenario."""

from collections.abc import Iterator
from typing import Any

from airsim.base.language import tr
from airsim.present import estimates
from airsim.present.blocks import Plot, Report, Table, Text
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells
from airsim.present.terms import Terms, titles_of
from airsim.runner.intervals import Estimate
from airsim.runner.running import PlayedBatch

_MOST_DRAWN = 80


def _ranked(played: PlayedBatch) -> list[tuple[str, Estimate]]:
    titles, metric = titles_of(played.spec.variants), played.spec.metric or ""
    found = [(titles[one.name], summary.estimates[metric]) for one, summary in played.by_variant]
    return sorted(found, key=lambda one: -one[1].mean)


def _measure(played: PlayedBatch) -> tuple[str, bool]:
    """The metric in words, and whether it is a chance."""
    metric = played.spec.metric or ""
    is_rate = all(metric in summary.rates for summary in played.summaries)
    return Terms.of_variants(played.spec.variants).metric(metric), is_rate


def scenarios_report(played: PlayedBatch) -> Report:
    (measure, rate), runs = _measure(played), max(one.runs for one in played.summaries)
    report = Report(estimates.batch_title(measure, runs, played.spec.seed))
    rows = [[title, *estimates.cells(one, rate=rate)] for title, one in _ranked(played)]
    report.add(Table(tr("The highest first"), [tr("scenario"), *estimates.headings()], rows))
    titles = list(titles_of(played.spec.variants).values())
    if short := [
        title for n, title in enumerate(titles) if played.spec.until and not played.is_precise(n)
    ]:
        text = tr("It reached the most runs allowed before the precision asked for.")
        report.add(Text(f"{estimates.listed(short)}: {text}", "warning"))
    report.note(tr("Each interval holds on its own. To test a difference, use `airsim compare`."))
    return estimates.explain_doubts(report)


def scenarios_plots(played: PlayedBatch) -> Iterator[Plot]:
    from airsim.present.plots.grids import Intervals, intervals_plot

    measure, rate = _measure(played)
    panel = Intervals(tr("mean, with its 95% interval"), _ranked(played)[:_MOST_DRAWN], rate)
    yield Plot.titled("scenarios", measure, intervals_plot, [panel])


def scenario_rows(played: PlayedBatch) -> Iterator[list[Any]]:
    metric = played.spec.metric or ""
    yield ["scenario", *ESTIMATE_COLUMNS]
    for variant, summary in played.by_variant:
        cells = estimate_cells(summary.estimates[metric], summary.runs, played.spec.seed)
        yield [variant.name, metric, *cells]
