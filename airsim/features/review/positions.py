"""What the positions of a played game are worth."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from airsim.engine.live import Sent
from airsim.engine.phase import metrics
from airsim.engine.phase.phase import Phase
from airsim.engine.tabletop.table import DefaultTable
from airsim.features.review.transcript import (
    Opening,
    RecordedChoice,
    RecordedNews,
    RecordedRoll,
    Transcript,
)
from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.seeded import DiceRoll, SeededDice
from airsim.runner.chunks import Chunk, Rows, Task
from airsim.runner.intervals import Estimate, mean_of, rate_of
from airsim.runner.spec import Variant, chunk_size, spans
from airsim.runner.workers import Workers, gather
from airsim.scenario import loading
from airsim.scenario.model import Forces, Scenario

# No game is played as this phase, so what follows a position is never the game's own dice.
_PHASE = -1
Answer = TypeVar("Answer")


class Positions:
    """The runs played on from each position. Position n is the game after n entries of its record.

    Higher numbers stand for the options that were not taken. Run i of every position has the same
    dice, so their differences have little noise.
    """

    def __init__(
        self, scenario: Scenario, record: Transcript, names: list[str], seed: int, workers: Workers
    ) -> None:
        """`names` are the metric, and the side's win."""
        self._seed, self._workers, self._chunk = seed, workers, chunk_size(len(scenario.flights))
        self._formulas = list(map(Variant(scenario.name, scenario).formula, names))
        entries, opening = record.entries, record.opening
        columns = [column.name for column in metrics.columns(scenario)]
        end = np.array([metrics.reader()(record.end)], np.float64)
        self.result: Rows = self._read(_in_columns(end, record.end.scenario, columns), 0)[0]
        self._same = [0]  # Following doctrine changes nothing, so such positions share their runs.
        self._branches: dict[tuple[int, str | int], int] = {}
        for number, entry in enumerate(entries):
            idle = not isinstance(entry, RecordedRoll) and not entry.departs
            self._same.append(self._same[-1] if idle else number + 1)
            for answer in entry.options.values() if isinstance(entry, RecordedChoice) else ():
                self._branches[number, answer] = len(entries) + 1 + len(self._branches)
        self._entries = entries
        self._rows: dict[int, Rows] = {}
        self._document = json.dumps({
            "scenario": opening.scenario.to_dict(), "columns": columns, "draws": record.draws,
            "forces": opening.forces and opening.forces.to_dict(),
            "news": [n for n, entry in enumerate(entries) if isinstance(entry, RecordedNews)],
            "answers": [entry.answer for entry in entries], "branches": list(self._branches),
        })  # fmt: skip

    def after(self, entries: int) -> int:
        return self._same[entries]

    def taking(self, number: int, option: str) -> int:
        """The position that follows if entry `number` is decided as `option`."""
        entry = self._entries[number]
        assert isinstance(entry, RecordedChoice)
        if option == entry.default:
            return self.after(number)
        if option == entry.chosen:
            return self.after(number + 1)
        return self._branches[number, entry.options[option]]

    def play(self, positions: Iterable[int], runs: int) -> None:
        """Bring each position up to so many runs."""
        wanted = sorted(set(positions))
        if (end := self._same[-1]) in wanted:  # Nothing is left to chance there.
            wanted.remove(end)
            self._rows[end] = np.tile(self.result, (max(runs, len(self._rows.get(end, ()))), 1))
        tasks = [
            Task(one, self._document, self._seed, start, stop, PositionPlayer)
            for one in wanted
            for start, stop in spans(len(self._rows.get(one, ())), runs, self._chunk)
        ]
        new = gather(self._workers, tasks, lambda task, rows: self._read(rows, task.start))
        for one, rows in new.items():
            self._rows[one] = np.concatenate([self._rows.get(one, rows[:0]), rows])

    def _read(self, rows: Rows, first_run: int) -> Rows:
        return np.column_stack([one.of(rows, first_run) for one in self._formulas])

    def values(self, position: int) -> Rows:
        return self._rows[position][:, 0]

    def chance(self, position: int) -> Estimate:
        wins = self._rows[position][:, 1]
        if position == self._same[-1]:
            return estimate(wins)
        return rate_of(int(wins.sum()), len(wins))

    def change(self, before: int, after: int) -> Rows:
        """One position's value less the other's, in each run that both have had."""
        one, other = self.values(before), self.values(after)
        return other[: len(one)] - one[: len(other)]


def estimate(values: Rows) -> Estimate:
    # Rounding keeps shares of points from passing for differences, and adding 0 turns -0.0 to 0.0.
    return mean_of(Counter((values.round(12) + 0.0).tolist()))


def percentile_of(result: float, outcomes: Rows) -> Estimate:
    """The outcomes in a hundred that lie below the result. A tie counts half."""
    beaten = 50 + 50 * np.sign((result - outcomes).round(9))
    return mean_of(Counter(beaten.tolist()), 0, 100, is_chance=True)


class PositionPlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        self._document = document
        forces = document["forces"] and Forces.from_dict(document["forces"])
        self._opening = Opening(loading.restore(document["scenario"]), forces)

    def play(self, task: Task) -> Chunk:
        answers, draws = self._document["answers"], self._document["draws"]
        if task.variant <= len(answers):
            answers = answers[: task.variant]
        else:
            number, answer = self._document["branches"][task.variant - len(answers) - 1]
            answers = [*answers[:number], answer]
        places = set(self._document["news"])
        news = [one for n, one in enumerate(answers) if n in places]
        answers = [one for n, one in enumerate(answers) if n not in places]
        fixed, answers = dict(zip(draws, answers, strict=False)), answers[len(draws) :]
        read, rows, start = metrics.reader(), [], None
        if len(fixed) == len(draws):
            start, answers = _after_news(self._opening, fixed, news, answers)
            start, answers = _after_whole_turns(start, answers)
        for run in range(task.start, task.stop):
            if start is None:  # Some draws are still open.
                phase = self._opening.begin(fixed, task.seed, run, _PHASE)
            else:
                phase = start.copy()
                phase.use_dice(SeededDice(task.seed, run, _PHASE))
            if answers:
                phase.seat(_Repeater(answers, leaves=phase))
                phase.step()
                phase.seat(None)
            phase.finish()
            rows.append(read(phase.sky))
        scenario = self._opening.scenario if start is None else start.sky.scenario
        return Chunk(_in_columns(np.array(rows, np.float64), scenario, self._document["columns"]))


def _in_columns(rows: Rows, scenario: Scenario, names: list[str]) -> Rows:
    """The metrics of a site that has yet to be added are 0."""
    places = {column.name: n for n, column in enumerate(metrics.columns(scenario))}
    padded = np.column_stack([rows, np.zeros(len(rows))])
    return padded[:, [places.get(name, -1) for name in names]]


def _after_news(
    opening: Opening, fixed: dict[str, Any], news: list[Sent], answers: list[Any]
) -> tuple[Phase, list[Any]]:
    """The phase once it has taken all this news, and the answers left over."""
    phase, table = opening.begin(fixed, takes_news=bool(news)), _Repeater(answers)
    phase.seat(table)
    for one in news:
        while phase.turn < one["turn"]:
            phase.step()
        opening.tell(phase, one)
    phase.sky.journal = None
    phase.seat(None)
    return phase, answers[table.asked :]


def _after_whole_turns(phase: Phase, answers: list[Any]) -> tuple[Phase, list[Any]]:
    """The phase after the turns that these answers settle in full, and the answers left over."""
    while not phase.over:
        trial, table = phase.copy(), _Repeater(answers)
        trial.seat(table)
        trial.step()
        if table.asked > len(answers):
            break
        phase, answers = trial, answers[table.asked :]
    return phase, answers


class _Repeater(DefaultTable):
    """Gives these answers in turn, and then leaves all to doctrine and the seeded dice."""

    def __init__(self, answers: list[Any], leaves: Phase | None = None) -> None:
        """With its last answer it `leaves` that phase, which goes faster with nobody to ask."""
        self._answers, self._leaves, self.asked = answers, leaves, 0

    def roll(self, roll: DiceRoll) -> int | None:
        return self._next(None)

    def command(self, fight: Fight, state: State, flight: int) -> str:
        return self._next(state.command[flight])

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        return self._next(default)

    def _next(self, default: Answer) -> Answer:
        self.asked = asked = self.asked + 1
        if asked == len(self._answers) and self._leaves is not None:
            self._leaves.seat(None)
        return default if asked > len(self._answers) else self._answers[asked - 1]
