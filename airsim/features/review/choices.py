"""A side's choices, each against doctrine and against the best option."""

from collections.abc import Sequence
from dataclasses import dataclass

from airsim.features.review.positions import Positions, estimate
from airsim.features.review.transcript import RecordedChoice, Transcript
from airsim.rules.events import Event
from airsim.runner.intervals import Estimate
from airsim.scenario.model import Scenario

MOST_WEIGHED = 200
_FINALISTS = 8
_TRIAL_SHARE = 8
_FEWEST_TRIAL_RUNS = 40


@dataclass(frozen=True)
class WeighedChoice:
    choice: RecordedChoice
    options: dict[str, Estimate]  # what each would have changed, had it been taken instead
    best: str
    against_doctrine: Estimate
    sure: bool  # that this is more than its own noise
    against_best: Estimate
    missed: bool  # Is the best option better by more than noise?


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
