"""Estimates as JSON and CSV hold them."""

from collections.abc import Mapping
from typing import Any

from airsim.study.intervals import Estimate
from airsim.version import FORMAT, VERSION

ESTIMATE_COLUMNS = [
    "metric",
    "mean",
    "low",
    "high",
    "unreliable",
    "runs",
    "seed",
    "format",
    "version",
]


def estimate_cells(estimate: Estimate, runs: int, seed: int) -> list[Any]:
    return [*estimate.to_dict().values(), runs, seed, FORMAT, VERSION]


def estimate_entries(estimates: Mapping[str, Estimate]) -> dict[str, dict[str, Any]]:
    return {name: estimate.to_dict() for name, estimate in estimates.items()}
