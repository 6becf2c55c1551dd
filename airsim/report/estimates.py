"""Estimates in words and in table cells."""

from airsim.language import tr
from airsim.report.blocks import number, percent
from airsim.study.intervals import FEWEST_VARIED, Estimate


def value(figure: float | None, *, rate: bool = False, signed: bool = False) -> str:
    if rate:
        return percent(figure, signed=signed)
    return number(figure, 3 if figure and abs(figure) < 0.095 else 2, signed=signed)


def interval(estimate: Estimate, *, rate: bool = False, signed: bool = False) -> str:
    if estimate.low is None:
        return "-"
    low, high = (value(bound, rate=rate, signed=signed) for bound in (estimate.low, estimate.high))
    return tr("{low} to {high}", low=low, high=high)


def cells(estimate: Estimate, *, rate: bool = False, signed: bool = False) -> list[str]:
    """The mean, and its interval with a mark if that is not to be trusted."""
    mark = "? " if estimate.unreliable and estimate.varied else ""
    return [
        value(estimate.mean, rate=rate, signed=signed),
        mark + interval(estimate, rate=rate, signed=signed),
    ]


def in_words(estimate: Estimate, *, rate: bool = False, signed: bool = False) -> str:
    return "{} ({})".format(*cells(estimate, rate=rate, signed=signed))


def headings() -> list[str]:
    return [tr("mean"), tr("95% interval")]


def doubt_note(estimates: list[Estimate]) -> str:
    if not any(estimate.unreliable and estimate.varied for estimate in estimates):
        return ""
    return tr("? varied in fewer than {count} runs, too few to trust.", count=FEWEST_VARIED)
