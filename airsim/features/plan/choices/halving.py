"""The best plan for one side, by successive halving."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.engine.phase.metrics import RATE
from airsim.features.plan.candidates import Aim, values_of
from airsim.runner.chunks import Rows
from airsim.runner.estimating import Gap, estimate_of
from airsim.runner.intervals import Estimate, pairs_among
from airsim.runner.spec import Variant, shared_column
from airsim.runner.workers import Workers

_FINALISTS = 4
_SHARE_FOR_FINAL = 0.2
_FEWEST_RUNS = 2


@dataclass(frozen=True)
class Trial:
    variant: Variant
    runs: int
    estimate: Estimate
    gain: Estimate | None = None  # over the scenario as written, on the same runs
    gap: Estimate | None = None  # less the winner, on the same runs


@dataclass(frozen=True)
class Search:
    candidates: list[Trial]  # as the search saw them, the best first
    finalists: list[Trial]  # on fresh dice, the search's winner first
    baseline: Trial
    runs_used: int
    is_rate: bool
    tied: list[Trial]  # the other finalists that fresh dice could not tell from the winner
    ahead: list[Trial]  # those that surely beat it there
    alike: list[Trial]  # dropped candidates that equalled it in every run that they played
    is_proven: bool  # that the winner is the best: every other candidate surely fell behind it


def schedule(candidates: int, budget: int) -> tuple[list[tuple[int, int]], int]:
    """For each round, how many candidates play and how many runs each; and the final's runs."""
    fields = [candidates]
    while fields[-1] > _FINALISTS:
        fields.append(max(_FINALISTS, math.ceil(fields[-1] / 2)))
    for_each_round = (1 - _SHARE_FOR_FINAL) / len(fields)
    for_each_finalist = _SHARE_FOR_FINAL / (fields[-1] + 1)
    needed = math.ceil(_FEWEST_RUNS * max(candidates / for_each_round, 1 / for_each_finalist)) + 1
    if budget < needed:
        raise InputError(
            tr(
                "{candidates} candidates need a budget of at least {needed:,} runs",
                candidates=candidates,
                needed=needed,
            )
        )
    rounds = [(field, int(budget * for_each_round / field)) for field in fields]
    return rounds, int(budget * for_each_finalist)


def search(
    baseline: Variant,
    candidates: Sequence[Variant],
    aim: Aim,
    budget: int,
    seed: int,
    workers: Workers,
) -> Search:
    rounds, final_runs = schedule(len(candidates), budget)
    values = {number: np.zeros(0) for number in range(len(candidates))}
    standing, played = list(values), 0
    for field, runs in rounds:
        # All play the same runs, so that luck shared by all drops out of the ranking.
        playing = {number: candidates[number] for number in standing[:field]}
        for number, new in values_of(
            playing, aim.metric, seed, range(played, played + runs), workers
        ).items():
            values[number] = np.concatenate([values[number], new])
        played += runs
        standing[:field] = sorted(
            playing, key=lambda n: (-aim.sign * round(values[n].mean(), 9), n)
        )

    # The winner is settled before the final, which therefore measures it without bias.
    finalists = {number: candidates[number] for number in standing[:_FINALISTS]}
    fresh = values_of(
        finalists | {-1: baseline}, aim.metric, seed, range(played, played + final_runs), workers
    )
    column, winner = shared_column(aim.metric, (baseline, *candidates)), standing[0]

    def gap(own: Rows, other: Rows) -> Estimate:
        return Gap(column).add(own, other[: len(own)]).estimate()

    searched = [
        Trial(
            candidates[n],
            len(values[n]),
            estimate_of(column, values[n]).among(len(candidates)),  # These runs ranked them.
            gap=gap(values[n], values[winner]),
        )
        for n in standing
    ]
    gaps = {n: gap(fresh[n], fresh[winner]) for n in finalists if n != winner}
    final = {
        n: Trial(
            variant,
            final_runs,
            estimate_of(column, fresh[n]),
            gap(fresh[n], fresh[-1]),
            gaps.get(n),
        )
        for n, variant in finalists.items()
    }
    tied = [n for n in gaps if not gaps[n].is_sure(len(gaps))]
    ahead = [n for n in gaps if n not in tied and aim.sign * gaps[n].mean > 0]
    dropped_surely = all(
        one.gap and aim.sign * one.gap.mean < 0 and one.gap.is_sure(pairs_among(len(candidates)))
        for one in searched[_FINALISTS:]
    )
    return Search(
        searched,
        list(final.values()),
        Trial(baseline, final_runs, estimate_of(column, fresh[-1])),
        sum(map(len, values.values())) + sum(map(len, fresh.values())),
        column.kind == RATE,
        [final[n] for n in tied],
        [final[n] for n in ahead],
        [trial for trial in searched[_FINALISTS:] if trial.gap and trial.gap.always_zero],
        dropped_surely and not tied and not ahead,
    )
