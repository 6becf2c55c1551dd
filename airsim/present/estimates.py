"""Estimates and ties, in words and in table cells."""

from collections.abc import Sequence

from airsim.base.language import tr, tr_count
from airsim.present import words
from airsim.present.blocks import (
    Report,
    Table,
    Text,
    number,
    percent,
)
from airsim.runner.intervals import FEWEST_VARIED, Estimate
from airsim.runner.summary import Summary

_DOUBT = "? "
_MOST_NAMED = 6


def value(figure: float | None, *, rate: bool = False, signed: bool = False) -> str:
    if rate:
        return percent(figure, signed=signed)
    return number(figure, 3 if figure and abs(figure) < 0.095 else 2, signed=signed)


def interval(estimate: Estimate, *, rate: bool = False, signed: bool = False) -> str:
    if estimate.low is None:
        return "-"
    if not estimate.varied and estimate.low == estimate.high:
        return tr("in every run")  # The runs cannot say how far off a rare result would be.
    low, high = (value(bound, rate=rate, signed=signed) for bound in (estimate.low, estimate.high))
    return tr("{low} to {high}", low=low, high=high)


def cells(estimate: Estimate, *, rate: bool = False, signed: bool = False) -> list[str]:
    """The mean, and its interval with a mark if that is not to be trusted."""
    mark = _DOUBT if estimate.unreliable and estimate.varied else ""
    mean = value(estimate.mean, rate=rate, signed=signed)
    return [mean, mark + interval(estimate, rate=rate, signed=signed)]


def in_words(estimate: Estimate, *, rate: bool = False, signed: bool = False) -> str:
    return "{} ({})".format(*cells(estimate, rate=rate, signed=signed))


def verdict(difference: Estimate, comparisons: int) -> str:
    """Which way a difference goes, allowing for how many `comparisons` are made together."""
    if difference.always_zero:
        return tr("the same in every run")
    if not difference.among(comparisons).excludes_zero():
        return tr("cannot be told from luck")
    if not difference.is_sure(comparisons):
        return tr("too rare to judge")
    return tr("higher") if difference.mean > 0 else tr("lower")


def listed(names: Sequence[str]) -> str:
    """The first few names, joined by semicolons, since a name may hold commas."""
    shown = "; ".join(names[:_MOST_NAMED])
    more = len(names) - _MOST_NAMED
    return tr("{names}; and {count} more", names=shown, count=more) if more > 0 else shown


def tie(claim: str, names: Sequence[str]) -> str:
    """`claim` is what they are tied for, such as "the best plan"."""
    return tr(
        "Tied for {claim}, as these runs cannot tell them apart: {names}.",
        claim=claim,
        names=listed(names),
    )


def shows_as_zero(figure: float, *, rate: bool = False) -> bool:
    return not value(figure, rate=rate, signed=True).startswith(("+", "-"))


def picking_note() -> str:
    return tr(
        "An interval in a sentence is wider than in the table, since that figure was picked from "
        "many and may owe its place to luck."
    )


def headings() -> list[str]:
    return [tr("mean"), tr("95% interval")]


def explain_doubts(report: Report) -> Report:
    """Say what the mark on an interval means, if the report has one."""
    texts = [block.text for block in report.blocks if isinstance(block, Text)]
    tables = [block for block in report.blocks if isinstance(block, Table)]
    texts += [cell for table in tables for row in table.rows for cell in row]
    if any(text.startswith(_DOUBT) or f"({_DOUBT}" in text for text in texts):
        note = tr("? marks a rough interval: fewer than {count} runs differed from the rest.")
        report.note(note.format(count=FEWEST_VARIED))
    return report


def batch_title(name: str, runs: int, seed: int) -> str:
    return tr_count(
        "{name} ({count} run, seed {seed})",
        "{name} ({count} runs, seed {seed})",
        runs,
        name=name,
        seed=seed,
    )


def winners(sides: tuple[str, ...] | list[str], summary: Summary) -> str:
    def chance(metric: str) -> str:
        return in_words(summary.estimates[metric], rate=True)

    wins = [
        tr("{side} wins {chance}", side=words.side(side), chance=chance(f"side.{side}.win"))
        for side in sides
    ]
    return "; ".join([*wins, tr("a draw {chance}", chance=chance("draw"))]) + "."
