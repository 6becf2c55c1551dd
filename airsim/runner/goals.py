"""A metric as each side sees it."""

from collections.abc import Mapping

from airsim.engine.phase.metrics import Column


def wish(column: Column, side: str) -> int:
    """1 if the side wants more of it, and -1 if less."""
    return column.good * (1 if column.owner in (None, side) else -1)


def own_figure(columns: Mapping[str, Column], metric: str, side: str) -> tuple[str, int]:
    """The metric in which to tell a side of this one, and the sign that turns one into the other.

    Only a margin is the enemy's turned round: a side's wins do not follow from the enemy's.
    """
    column = columns.get(metric)  # A formula is not among them.
    if column is None or column.key != "side.margin" or column.owner == side:
        return metric, 1
    return next(n for n, c in columns.items() if (c.key, c.owner) == (column.key, side)), -1
