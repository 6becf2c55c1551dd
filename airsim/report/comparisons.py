"""The reports of `compare` and `sweep`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from airsim.language import tr, tr_count
from airsim.reading.yamlfile import cell_text
from airsim.report import estimates
from airsim.report.batches import batch_title
from airsim.report.blocks import Plot, Report, Table, Text
from airsim.study.batch.running import Played
from airsim.study.batch.spec import BatchSpec, default_metric
from airsim.study.extremes import extreme_cells
from airsim.study.intervals import FEWEST_VARIED
from airsim.study.variants import short_path

_MOST_DIFFERENCES_DRAWN = 30
_MOST_CELLS_LISTED = 200
_MOST_HEAT_MAPS = 12


def headline_metric(spec: BatchSpec) -> str:
    paths = [path for variant in spec.variants for path in variant.values]
    metric = spec.metric or default_metric(spec.variants[0].scenario, paths)
    return metric if all(metric in variant.columns for variant in spec.variants) else "fights"


def compare_report(played: Played) -> Report:
    spec, metric = played.spec, headline_metric(played.spec)
    baseline, *others = spec.variants
    report = Report(
        batch_title(tr("Compared with {name}", name=baseline.name), spec.runs, spec.seed)
    )
    tables: list[Table | Text] = []
    for variant, summary, differences in zip(
        others, played.summaries[1:], played.differences, strict=True
    ):
        headline = differences.estimates[metric]
        change = estimates.in_words(headline, rate=differences.is_rate(metric), signed=True)
        report.blocks.append(
            Text(f"{variant.name}: {metric} {change}, {estimates.verdict(headline)}.", "answer")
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
                    name,
                    estimates.verdict(difference),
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
    return estimates.explain_doubts(report)


def compare_plots(played: Played) -> Iterator[Plot]:
    from airsim.report.plots.grids import intervals_plot

    spec = played.spec
    for number, (variant, differences) in enumerate(
        zip(spec.variants[1:], played.differences, strict=True), 1
    ):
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


def sweep_axes(spec: BatchSpec) -> dict[str, list[Any]]:
    return {
        path: list({repr(one.values[path]): one.values[path] for one in spec.variants}.values())
        for path in spec.variants[0].values
    }


def _sweep_answers(played: Played, metric: str, rate: bool) -> Iterator[str]:
    found = [summary.estimates[metric] for summary in played.summaries]
    if len({round(estimate.mean, 9) for estimate in found}) == 1:
        value = estimates.in_words(found[0], rate=rate)
        yield tr("{metric} is the same in every cell: {value}.", metric=metric, value=value)
        if len(found) > 1:
            yield tr("All the cells are tied.")
        return
    if played.spec.runs < FEWEST_VARIED:
        yield tr("It takes at least {count} runs to rank the cells.", count=FEWEST_VARIED)
        return
    highest, lowest = extreme_cells(played, metric)
    if len(highest) == len(lowest) == len(found):
        yield tr(
            "All the cells are tied: these runs cannot tell them apart in {metric}.", metric=metric
        )
        return
    for cells, alone, claim in (
        (highest, tr("{metric} is highest with {cell}: {value}."), tr("the highest {metric}")),
        (lowest, tr("{metric} is lowest with {cell}: {value}."), tr("the lowest {metric}")),
    ):
        names = [played.spec.variants[n].name for n in cells]
        if len(cells) == 1:
            value = estimates.in_words(found[cells[0]], rate=rate)
            yield alone.format(metric=metric, cell=names[0], value=value)
        else:
            means = [estimates.value(found[n].mean, rate=rate) for n in cells]
            yield estimates.tie(
                claim.format(metric=metric), list(map("{} ({})".format, names, means))
            )


def sweep_report(played: Played) -> Report:
    spec, metric = played.spec, headline_metric(played.spec)
    cells = list(zip(spec.variants, played.summaries, strict=True))
    rate = all(metric in summary.rates for summary in played.summaries)
    report = Report(batch_title(spec.variants[0].scenario.title, spec.runs, spec.seed))
    report.blocks += [Text(line, "answer") for line in _sweep_answers(played, metric, rate)]
    paths = list(spec.variants[0].values)
    rows = [
        [
            *map(cell_text, variant.values.values()),
            *estimates.cells(summary.estimates[metric], rate=rate),
        ]
        for variant, summary in cells[:_MOST_CELLS_LISTED]
    ]
    headings = [*(short_path(path, paths) for path in paths), *estimates.headings()]
    report.blocks.append(Table(metric, headings, rows, len(paths)))
    report.blocks.append(Text(tr("summary.csv has every metric of every cell."), "note"))
    return estimates.explain_doubts(report)


def sweep_plots(played: Played) -> Iterator[Plot]:
    from airsim.report.plots import batches, grids

    spec, metric = played.spec, headline_metric(played.spec)
    axes = sweep_axes(spec)
    title = batch_title(f"{spec.variants[0].scenario.title}: {metric}", spec.runs, spec.seed)
    found = [summary.estimates[metric] for summary in played.summaries]
    rate = all(metric in summary.rates for summary in played.summaries)
    *outer, last = axes
    if not outer:
        values = [
            value if type(value) in (int, float) else cell_text(value) for value in axes[last]
        ]
        panels = {tr("mean, with its 95% interval"): {"": found}}
        yield Plot("sweep", metric, partial(batches.curve_panels, title, (last, values), panels))
        return
    # With more than two variables, each setting of the others gets a heat map of the last two.
    rows, columns = (
        (path, [cell_text(value) for value in axes[path]]) for path in (outer[-1], last)
    )
    width, size = len(columns[1]), len(rows[1]) * len(columns[1])
    for number, start in enumerate(range(0, len(found), size)[:_MOST_HEAT_MAPS], 1):
        means = [[e.mean for e in found[n : n + width]] for n in range(start, start + size, width)]
        fixed = [
            f"{short_path(p, axes)}={cell_text(spec.variants[start].values[p])}" for p in outer[:-1]
        ]
        texts = [[estimates.value(mean, rate=rate) for mean in row] for row in means]
        heading = ", ".join([metric, *fixed]) if fixed else title
        yield Plot(
            "sweep" + f"-{number}" * bool(fixed),
            heading,
            partial(grids.heat_map, heading, means, texts, rows, columns),
        )
