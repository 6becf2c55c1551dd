"""The figures of a balance: who leads between players who think, by how much, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from airsim.engine.phase.forces import as_fielded
from airsim.engine.phase.metrics import NUMBER, RATE, Column
from airsim.features.balance import games
from airsim.features.balance.games import Source
from airsim.features.balance.openings import Answered, Opening, OpeningSearch
from airsim.features.campaign.playing import PhaseRange
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.plans import Plan
from airsim.runner.chunks import Rows
from airsim.runner.intervals import Estimate
from airsim.runner.summary import estimate_of
from airsim.runner.worker_options import WorkerOptions
from airsim.runner.workers import start_workers
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.formats.roster import fresh_roster
from airsim.scenario.model import Scenario

_RUNS_FOR_A_GAME, _FEWEST_RUNS = 200, 6000  # in the search for plans
_FLIGHTS_AT_FULL_BUDGET = 4, 24  # Fewer need fewer runs, and more would take too long.
_COST_OF_A_COMMANDED_PHASE = 40  # in plain runs, for the progress bar
_POINTS, _CHANCE = Column("points", NUMBER), Column("chance", RATE, low=0, high=1)
_SHARE = Column("share", NUMBER, low=0, high=1)


@dataclass(frozen=True)
class Balance:
    campaign: Campaign
    first: Scenario  # the first phase, as it begins
    seed: int
    games: int
    runs: int  # that the search for plans has played
    margin: Mapping[str, Estimate]
    win: Mapping[str, Estimate]
    draw: Estimate
    success: Mapping[str, Estimate]  # the share of wins, with a draw as half of one
    handicap: Mapping[str, float]  # to be added to any that there is
    sources: Mapping[Source, Estimate]  # those that gave any points
    openings: Sequence[Opening]
    answered: Sequence[Answered]

    def has_no_answer(self, one: Answered) -> bool:
        """It surely leads even an enemy who knows it, allowing for how many plans were judged."""
        margin = one.margin
        is_sure = margin.is_sure(len(self.answered)) or not margin.varied
        return margin.mean > 0 and is_sure


def first_phase(campaign: Campaign) -> Scenario:
    roster = fresh_roster(campaign)
    PhaseRange(campaign, roster, 1).muster(roster)
    return as_fielded(campaign.phases[0].scenario, roster.forces)


def measure(
    campaign: Campaign,
    given: Mapping[str, Mapping[str, Plan]],
    count: int,
    seed: int,
    options: WorkerOptions,
) -> Balance:
    """`given` has the user's plans, by side and name."""
    first, (few, many) = first_phase(campaign), _FLIGHTS_AT_FULL_BUDGET
    size = min(1, len(first.flights) / few / 2, many / len(first.flights))
    budget = max(_FEWEST_RUNS, int(count * _RUNS_FOR_A_GAME * size))
    cost = _COST_OF_A_COMMANDED_PHASE * len(campaign.phases)
    searched: int | None = None

    def progress(done: int, _: int) -> None:
        if options.progress is not None:
            so_far = min(done, budget) if searched is None else budget + (done - searched) * cost
            options.progress(so_far, budget + count * cost)

    with start_workers(replace(options, progress=progress), budget, len(first.flights)) as workers:
        # The games are played with the seed itself, on dice that the search has not met.
        evaluator = Evaluator(first, seed, workers)
        evaluator.fresh(count)
        search = OpeningSearch(evaluator, given, len(campaign.phases) - 1)
        answered, searched = search.run(budget), evaluator.used
        rows = games.play(campaign, search.openings, count, seed, workers)
    sources = games.sources_in(campaign)
    signs = [1 if side == campaign.sides[0] else -1 for side, *_ in sources]
    lead = (rows * signs).sum(axis=1).round(9)
    leads = dict(zip(campaign.sides, (lead, 0 - lead), strict=True))
    return Balance(
        campaign, first, seed, count, searched,
        {side: estimate_of(_POINTS, own) for side, own in leads.items()},
        {side: estimate_of(_CHANCE, 1.0 * (own > 0)) for side, own in leads.items()},
        estimate_of(_CHANCE, 1.0 * (lead == 0)),
        {side: _success(own) for side, own in leads.items()},
        {side: max(0.0, evening_handicap(own)) for side, own in leads.items()},
        {s: estimate_of(_POINTS, own) for s, own in zip(sources, rows.T, strict=True) if own.any()},
        search.openings, answered,
    )  # fmt: skip


def _success(margins: Rows) -> Estimate:
    """With no draws it is a plain chance, whose interval holds even if one side won every game."""
    return estimate_of(_CHANCE if margins.all() else _SHARE, (1 + np.sign(margins)) / 2)


def evening_handicap(margins: Rows) -> float:
    """The fewest points, in halves, that bring a side nearest to as many wins as losses."""
    halves = {0, *(round(-2 * one) + step for one in margins for step in (-1, 0, 1))}
    return min(sorted(halves, key=abs), key=lambda n: abs(np.sign(margins + n / 2).sum())) / 2
