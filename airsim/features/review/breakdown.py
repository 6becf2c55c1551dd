"""A played game broken down as expected + luck + choices = result, with each choice weighed.

New orders and changes to the ground are further parts of that sum.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.engine.phase.metrics import Column
from airsim.features.review.moments import Cuts, Moment
from airsim.features.review.positions import Positions, estimate, percentile_of
from airsim.features.review.transcript import RecordedChoice, RecordedNews, RecordedRoll, Transcript
from airsim.rules.events import Event
from airsim.runner.chunks import Rows
from airsim.runner.intervals import Estimate
from airsim.runner.spec import preferred_sign
from airsim.runner.worker_options import WorkerOptions
from airsim.runner.workers import start_workers
from airsim.scenario.model import Scenario

MOST_WEIGHED = 200
_FINALISTS = 8
_TRIAL_SHARE = 8
_FEWEST_TRIAL_RUNS = 40


MOST_RUNS = 100_000
MOST_ROLLS = 10_000
_USUAL_RUNS = 1000
_FEWEST_USUAL_RUNS = 100
# The events in all the runs of a long game's curve, which take about a minute of one core.
_EVENTS_IN_ALL = 20_000_000


@dataclass(frozen=True)
class WeighedChoice:
    choice: RecordedChoice
    options: dict[str, Estimate]  # what each would have changed, had it been taken instead
    best: str
    against_doctrine: Estimate
    sure: bool  # that this is more than its own noise
    against_best: Estimate
    missed: bool  # Is the best option better by more than noise?


@dataclass(frozen=True)
class Breakdown:
    side: str
    metric: Column
    runs: int
    result: float
    expected: Estimate
    chance: Estimate  # to win, at the start
    luck: Estimate
    choices: Estimate
    own_choices: Estimate
    enemy_choices: Estimate
    percentile: Estimate
    outcomes: Rows  # the metric in each run from the start
    moments: list[Moment]
    weighed: list[WeighedChoice]
    unweighed: int
    # `orders`, `own_orders`, `enemy_orders` and `ground`. It is empty if the game had no news.
    news: dict[str, Estimate]

    @property
    def good(self) -> int:
        return preferred_sign(self.metric, self.side)


class GameReview:
    """A review that is ready to be played."""

    def __init__(
        self, scenario: Scenario, events: Sequence[Event], record: Transcript, side: str,
        metric: Column, runs: int | None,
    ) -> None:  # fmt: skip
        _check_size(record)
        self._scenario, self._record, self._side, self._metric = scenario, record, side, metric
        self._cuts = Cuts(record, events)
        self._weigher = ChoiceWeigher(scenario, record, events, side)
        affordable = _EVENTS_IN_ALL // (len(events) * self._cuts.count) // 100 * 100
        self.runs = runs or max(_FEWEST_USUAL_RUNS, min(_USUAL_RUNS, affordable))

    def measure(self, seed: int, worker_options: WorkerOptions) -> Breakdown:
        scenario, side, runs = self._scenario, self._side, self.runs
        good, names = preferred_sign(self._metric, side), [self._metric.name, f"side.{side}.win"]
        most = (self._cuts.count - 1) * runs + self._weigher.most_runs(runs)
        with start_workers(worker_options, most, len(scenario.flights)) as workers:
            positions = Positions(scenario, self._record, names, seed, workers)
            moments = self._cuts.moments(positions, runs)
            weighed = self._weigher.weigh(positions, runs, good)
        if worker_options.progress is not None and most:
            worker_options.progress(most, most)  # Plainly worse options left runs unspent.

        own, enemy = np.zeros(runs), np.zeros(runs)
        for number, entry in enumerate(self._record.entries):
            if isinstance(entry, RecordedChoice) and entry.departs:
                whose = own if scenario.flights[entry.flight].side == side else enemy
                whose += positions.change(positions.after(number), number + 1)
        news = self._news(positions)
        outcomes, result = positions.values(0), float(positions.result[0])
        luck = result - outcomes - own - enemy - news.get("orders", 0) - news.get("ground", 0)
        return Breakdown(
            side, self._metric, runs, result, estimate(outcomes), positions.chance(0),
            estimate(luck), estimate(own + enemy),
            estimate(own), estimate(enemy), percentile_of(good * result, good * outcomes),
            outcomes, moments, weighed, self._weigher.left_out,
            {name: estimate(change) for name, change in news.items()},
        )  # fmt: skip

    def _news(self, positions: Positions) -> dict[str, Rows]:
        sums = {name: np.zeros(self.runs) for name in ("own_orders", "enemy_orders", "ground")}
        names, has_news = {self._side: "own_orders", None: "ground"}, False
        for number, entry in enumerate(self._record.entries):
            if isinstance(entry, RecordedNews) and entry.departs:
                change = positions.change(positions.after(number), number + 1)
                sums[names.get(entry.side, "enemy_orders")] += change
                has_news = True
        return {"orders": sums["own_orders"] + sums["enemy_orders"], **sums} if has_news else {}


def _check_size(record: Transcript) -> None:
    choices = [one for one in record.entries if isinstance(one, RecordedChoice)]
    rolls = sum(isinstance(one, RecordedRoll) for one in record.entries)
    departures = sum(one.departs for one in choices)
    if rolls > MOST_ROLLS or departures > MOST_WEIGHED:
        message = tr(
            "this game is too long to review: it has {rolls:,} rolls and {choices:,} choices "
            "against doctrine, and the limits are {most_rolls:,} and {most_choices:,}"
        )
        limits = {"most_rolls": MOST_ROLLS, "most_choices": MOST_WEIGHED}
        raise InputError(message.format(rolls=rolls, choices=departures, **limits))


class ChoiceWeigher:
    """Every option gets a short trial, and the most promising get all the runs."""

    def __init__(
        self, scenario: Scenario, record: Transcript, events: Sequence[Event], side: str
    ) -> None:
        own = {
            number: entry
            for number, entry in enumerate(record.entries)
            if isinstance(entry, RecordedChoice)
            and scenario.flights[entry.flight].side == side
            and (entry.departs or len(entry.options) > 1)
        }
        # Most is at stake early in a fight, which is early in its turn too.
        first = sorted(own, key=lambda n: (not own[n].departs, events[own[n].event]["stage"]))
        self._choices = {number: own[number] for number in sorted(first[:MOST_WEIGHED])}
        self.left_out = len(own) - len(self._choices)

    def most_runs(self, runs: int) -> int:
        options = sum(len(choice.options) for choice in self._choices.values())
        return options * _trial(runs) + min(options, 2 * _FINALISTS) * (runs - _trial(runs))

    def weigh(self, positions: Positions, runs: int, good: int) -> list[WeighedChoice]:
        """`good` is 1 if the side wants more of the metric, and -1 if less."""
        swaps = {
            (number, option): (positions.after(number + 1), positions.taking(number, option))
            for number, choice in self._choices.items()
            for option in choice.options
        }
        rivals = [pair for pair in swaps.values() if pair[0] != pair[1]]
        positions.play([one for pair in swaps.values() for one in pair], _trial(runs))
        gains = {pair: estimate(good * positions.change(*pair)) for pair in rivals}
        hopeful = [
            pair
            for pair, gain in gains.items()
            if gain.runs < runs and gain.mean + gain.half_width > 0
        ]
        hopeful.sort(key=lambda pair: -gains[pair].mean - gains[pair].half_width / 2)
        positions.play([one for pair in hopeful[:_FINALISTS] for one in pair], runs)

        weighed = []
        for number, choice in self._choices.items():
            changes = {
                one: estimate(positions.change(*swaps[number, one])) for one in choice.options
            }
            best = max(changes, key=lambda one: (good * changes[one].mean, one == choice.default))
            if good * changes[best].mean > 0:
                loss = changes[best].times(-1).among(len(rivals))  # These runs picked it.
            else:
                taken = positions.after(number + 1)
                best, loss = choice.chosen, estimate(positions.change(taken, taken))
            gain = changes[choice.default].times(-1).among(len(rivals))
            sure, missed = gain.is_sure(len(rivals)), loss.is_sure(len(rivals))
            weighed.append(WeighedChoice(choice, changes, best, gain, sure, loss, missed))
        return weighed


def _trial(runs: int) -> int:
    return min(runs, max(_FEWEST_TRIAL_RUNS, runs // _TRIAL_SHARE))
