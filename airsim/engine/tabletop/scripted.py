"""A dice file standing in for the people round the table."""

import copy
from collections import Counter

from airsim.base.errors import InputError, Notice
from airsim.base.language import phrase, tr, tr_count
from airsim.engine.tabletop.table import DefaultTable
from airsim.rules.combat.fight import Fight, State
from airsim.rules.dice.seeded import DiceRoll
from airsim.scenario.formats.dice import Choice, Script, Stream
from airsim.scenario.model import Scenario


class DiceFileTable(DefaultTable):
    def __init__(self, script: Script, scenario: Scenario) -> None:
        self._script = script
        self._choices = [choice for choice in script.choices if choice.turn >= scenario.first_turn]
        self._used: Counter[Stream] = Counter()
        earlier = {} if scenario.game is None else scenario.game.table_rolls
        self._history = {
            (id, kind): list(rolls)
            for id, kinds in earlier.items()
            for kind, rolls in kinds.items()
        }
        # A saved game goes on with its whole dice file, or with one of just the rolls to come.
        if all(self._values(stream)[: len(old)] == old for stream, old in self._history.items()):
            self._used.update({stream: len(old) for stream, old in self._history.items()})
        self.skipped = self._used.total()

    def copy(self) -> "DiceFileTable":
        other = copy.copy(self)
        other._choices, other._used = list(self._choices), self._used.copy()
        other._history = {stream: list(rolls) for stream, rolls in self._history.items()}
        return other

    def roll(self, roll: DiceRoll) -> int | None:
        stream = roll.owner, roll.kind
        entries = self._script.rolls.get(stream, [])
        if self._used[stream] == len(entries):
            return None
        value, node = entries[self._used[stream]]
        if not roll.lowest <= value <= roll.highest:
            raise InputError(node.problem(impossible(roll, value)))
        self._used[stream] += 1
        self._history.setdefault(stream, []).append(value)
        return value

    def command(self, fight: Fight, state: State, flight: int) -> str:
        choice = self._take(fight.ids[flight], "command")
        return state.command[flight] if choice is None else choice.value

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        choice = self._take(fight.ids[flight], "target")
        if choice is None:
            return default
        open_to_it = [fight.ids[candidate] for candidate in candidates]
        if choice.value not in open_to_it:
            message = tr(
                "{value!r} cannot be picked then; write one of: {names}",
                value=choice.value,
                names=", ".join(open_to_it),
            )
            raise InputError(choice.node.get("target").problem(message))
        return fight.ids.index(choice.value)

    def history(self) -> dict[str, dict[str, list[int]]]:
        """Every roll that the game has taken from a table."""
        rolls: dict[str, dict[str, list[int]]] = {}
        for (id, kind), values in sorted(self._history.items()):
            rolls.setdefault(id, {})[kind] = values
        return rolls

    def is_used_up(self) -> bool:
        rolls = self._script.rolls
        return not self._choices and all(self._used[key] == len(rolls[key]) for key in rolls)

    def leftovers(self) -> list[Notice]:
        notices = []
        for stream, entries in self._script.rolls.items():
            if left := entries[self._used[stream] :]:
                message = tr_count(
                    "{count} roll is left over", "{count} rolls are left over", len(left)
                )
                notices.append(left[0][1].notice("rolls_left_over", message))
        for choice in self._choices:
            message = tr("the flight never had this choice to make")
            notices.append(choice.node.notice("choice_left_over", message))
        return notices

    def _values(self, stream: Stream) -> list[int]:
        return [value for value, _ in self._script.rolls.get(stream, [])]

    def _take(self, flight: str, kind: str) -> Choice | None:
        for index, choice in enumerate(self._choices):
            if (choice.flight, choice.kind, (choice.turn, choice.stage)) == (
                flight,
                kind,
                self.now,
            ):
                return self._choices.pop(index)
        return None


def impossible(roll: DiceRoll, value: int) -> str:
    if roll.kind == "fortitude":
        wording = (
            phrase("{dice}d6 against fortitude {need} cannot pass")
            if value
            else phrase("{dice}d6 against fortitude {need} cannot fail")
        )
        return tr(wording, dice=roll.dice, need=roll.need)
    return tr(
        "{owner}'s {kind} roll has {dice} dice here and gives {lowest} to {highest}, not {value}",
        owner=roll.owner,
        kind=roll.kind,
        dice=roll.dice,
        lowest=roll.lowest,
        highest=roll.highest,
        value=value,
    )
