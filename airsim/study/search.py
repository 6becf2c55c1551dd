"""The best plan for one side, by successive halving."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from airsim.errors import InputError
from airsim.study.batch.spec import Variant, is_rate
from airsim.study.batch.workers import Workers
from airsim.study.intervals import Estimate
from airsim.study.planning import Aim, estimate_of, values_of

_FINALISTS = 4
_SHARE_FOR_FINAL = 0.2
_FEWEST_RUNS = 2


@dataclass(frozen=True)
class Trial:
    variant: Variant
    runs: int
    estimate: Estimate
    gain: Estimate | None = None  # over the scenario as written, on the same runs


@dataclass(frozen=True)
class Search:
    candidates: list[Trial]  # as the search saw them, the best first
    finalists: list[Trial]  # on fresh dice, the search's winner first
    baseline: Trial
    runs_used: int


def schedule(candidates: int, budget: int) -> tuple[list[tuple[int, int]], int]:
    """For each round, how many candidates play and how many runs each; and the final's runs."""
    fields = [candidates]
    while fields[-1] > _FINALISTS:
        fields.append(max(_FINALISTS, math.ceil(fields[-1] / 2)))
    for_each_round = (1 - _SHARE_FOR_FINAL) / len(fields)
    for_each_finalist = _SHARE_FOR_FINAL / (fields[-1] + 1)
    needed = math.ceil(_FEWEST_RUNS * max(candidates / for_each_round, 1 / for_each_finalist)) + 1
    if budget < needed:
        raise InputError(f"{candidates} candidates need a budget of at least {needed:,} runs")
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
    rate = is_rate(aim.metric, (baseline, *candidates))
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
    return Search(
        [Trial(candidates[n], len(values[n]), estimate_of(values[n], rate=rate)) for n in standing],
        [
            Trial(
                variant,
                final_runs,
                estimate_of(fresh[n], rate=rate),
                estimate_of(fresh[n] - fresh[-1]),
            )
            for n, variant in finalists.items()
        ],
        Trial(baseline, final_runs, estimate_of(fresh[-1], rate=rate)),
        sum(map(len, values.values())) + sum(map(len, fresh.values())),
    )
