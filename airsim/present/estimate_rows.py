"""Estimates as JSON and CSV hold them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

from airsim.reading.yamlfile import cell_text
from airsim.runner.intervals import Estimate, EstimateEntry
from airsim.version import FORMAT, VERSION

ESTIMATE_COLUMNS = ["metric", *EstimateEntry.__annotations__, "runs", "seed", "format", "version"]


def estimate_cells(estimate: Estimate, runs: int | None, seed: int | None) -> list[Any]:
    return [*estimate.to_dict().values(), runs, seed, FORMAT, VERSION]


def estimate_entries(estimates: Mapping[str, Estimate]) -> dict[str, EstimateEntry]:
    return {name: cast(EstimateEntry, one.to_dict()) for name, one in estimates.items()}


def cell_rows(
    cells: Sequence[Mapping[str, Any]],
    estimates: Iterable[Mapping[str, Estimate]],
    runs: Iterable[int | None],
    seed: int | None,
) -> Iterator[list[Any]]:
    """A header, and a row for each metric of each cell, beginning with the cell's values."""
    yield [*cells[0], *ESTIMATE_COLUMNS]
    for cell, own, count in zip(cells, estimates, runs, strict=True):
        values = [cell_text(v) if isinstance(v, list | dict) else v for v in cell.values()]
        for name, estimate in own.items():
            yield [*values, name, *estimate_cells(estimate, count, seed)]
