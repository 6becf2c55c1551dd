"""Who leads, and by how much."""

from collections.abc import Mapping


def tidy_sum(points: float) -> float:
    """Shares of a landing's points can be thirds, and scores that are equal must compare so."""
    return points if points % 1 == 0 else round(points, 9)


def margin(score: Mapping[str, float], side: str) -> float:
    return tidy_sum(2 * score[side] - sum(score.values()))


def winner(score: Mapping[str, float]) -> str | None:
    for side in score:
        if margin(score, side) > 0:
            return side
    return None


def is_draw(score: Mapping[str, float]) -> bool:
    return not any([margin(score, side) for side in score])
