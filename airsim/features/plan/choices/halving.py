"""The best plan for one side, by successive halving."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.engine.phase.metrics import RATE
from airsim.features.plan.candidates import Goal, values_of
from airsim.runner.intervals import Estimate, pairs_among
from airsim.runner.spec import Variant, shared_column
from airsim.runner.summary import estimate_of, gap_of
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
    sizes = [candidates]
    while sizes[-1] > _FINALISTS:
        sizes.append(max(_FINALISTS, math.ceil(sizes[-1] / 2)))
    for_each_round = (1 - _SHARE_FOR_FINAL) / len(sizes)
    for_each_finalist = _SHARE_FOR_FINAL / (sizes[-1] + 1)
    needed = math.ceil(_FEWEST_RUNS * max(candidates / for_each_round, 1 / for_each_finalist)) + 1
    if budget < needed:
        message = tr("{candidates} candidates need a budget of at least {needed:,} runs")
        raise InputError(message.format(candidates=candidates, needed=needed))
    rounds = [(size, int(budget * for_each_round / size)) for size in sizes]
    return rounds, int(budget * for_each_finalist)


def search(
    baseline: Variant,
    candidates: Sequence[Variant],
    goal: Goal,
    budget: int,
    seed: int,
    workers: Workers,
) -> Search:
    rounds, final_runs = schedule(len(candidates), budget)
    values = {number: np.zeros(0) for number in range(len(candidates))}
    ranking, played = list(values), 0
    for size, runs in rounds:
        # All play the same runs, so that luck shared by all drops out of the ranking.
        playing = {number: candidates[number] for number in ranking[:size]}
        dice = range(played, played + runs)
        for number, new in values_of(playing, goal.metric, seed, dice, workers).items():
            values[number] = np.concatenate([values[number], new])
        played += runs
        ranking[:size] = sorted(playing, key=lambda n: (-goal.sign * round(values[n].mean(), 9), n))

    # The winner is settled before the final, which therefore measures it without bias.
    finalists = {number: candidates[number] for number in ranking[:_FINALISTS]}
    dice = range(played, played + final_runs)
    fresh = values_of(finalists | {-1: baseline}, goal.metric, seed, dice, workers)
    column, winner = shared_column(goal.metric, (baseline, *candidates)), ranking[0]

    searched = []
    for n in ranking:
        own = values[n]
        estimate = estimate_of(column, own).among(len(candidates))  # These runs ranked them.
        behind = gap_of(column, own, values[winner][: len(own)])
        searched.append(Trial(candidates[n], len(own), estimate, gap=behind))
    gaps = {n: gap_of(column, fresh[n], fresh[winner]) for n in finalists if n != winner}
    final = {}
    for n, variant in finalists.items():
        gain = gap_of(column, fresh[n], fresh[-1])
        final[n] = Trial(variant, final_runs, estimate_of(column, fresh[n]), gain, gaps.get(n))
    tied = [n for n in gaps if not gaps[n].is_sure(len(gaps))]
    ahead = [n for n in gaps if n not in tied and goal.sign * gaps[n].mean > 0]
    dropped_surely = all(
        one.gap and goal.sign * one.gap.mean < 0 and one.gap.is_sure(pairs_among(len(candidates)))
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
