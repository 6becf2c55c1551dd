"""A game in which people make the choices, and may roll the dice.

A SimPy process cannot be copied in mid-fight. So each new answer plays the turn again, from a copy
of the game at its start, as far as the next question. Undoing is the same with one answer fewer.
"""

import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from airsim.base.errors import Notice
from airsim.engine.phase.sky import Sky
from airsim.engine.tabletop.decisions import AskingTable, Decision
from airsim.engine.tabletop.scripted import DiceFileTable
from airsim.engine.tabletop.table import DefaultTable
from airsim.game.game import Game
from airsim.game.start import Start
from airsim.reading.nodes import Node
from airsim.rules.combat.chain import Beginning
from airsim.rules.combat.fight import NOBODY, Combatant, Fight, Setting, State, played
from airsim.rules.dice.base import Dice
from airsim.rules.dice.seeded import DiceRoll
from airsim.scenario.aircraft import doctrine_of
from airsim.scenario.formats.dice import Choice, Script

Answer = str | int | None  # none leaves it to doctrine or to the seeded dice
_PRIVATE_TRAITS = {"order", "pilots"}


@dataclass(frozen=True)
class DecisionPoint:
    """A decision, with all that it takes to work out the odds of each option."""

    decision: Decision
    fight: Fight  # with no witness and no players
    state: State  # at the start of the step
    step: int
    earlier: dict[tuple[str, str], str]  # what has been settled in this step already

    def as_known_to(self, side: str) -> "DecisionPoint":
        """With the usual doctrine for each enemy's role in place of its own, which is secret."""
        fight, setting = self.fight, self.fight.setting

        def guessed(one: Combatant) -> Combatant:
            doctrine = doctrine_of("attack" if one.fighter else "press_on", "fighters")
            plain = Combatant(one.id, one.side, one.card, "regular", doctrine, fight.options)
            return one if one.side == side else plain

        own = [owner == side for owner in fight.sides]
        flights = list(map(guessed, fight.flights if setting is None else setting.flights))
        if setting is not None:
            modifiers = [
                tuple(one for one in those if mine or not one.traits.keys() & _PRIVATE_TRAITS)
                for those, mine in zip(setting.modifiers, own, strict=True)
            ]
            setting = Setting(flights, modifiers, setting.turn)
        quarries = [one if mine else NOBODY for one, mine in zip(fight.quarries, own, strict=True)]
        return replace(self, fight=Fight(flights, quarries, fight.options, setting=setting))

    def beginning(self, option: str) -> Beginning:
        """Plays the rest of this stage with that option taken, and all else left to doctrine."""
        players = _Settled(self.earlier | {(self.decision.flight, self.decision.kind): option})
        fight = self.fight
        decided = fight.unwatched(players)
        first, *rest = fight.options.rule_set.steps[self.step :]

        def begin(dice: Dice) -> State:
            state = played(first, decided, self.state, dice)
            for step in rest:
                if state.present:
                    step(fight.at(state), state, dice)
            return state

        return begin


class _Settled(DefaultTable):
    def __init__(self, choices: dict[tuple[str, str], str]) -> None:
        self._choices = choices

    def command(self, fight: Fight, state: State, flight: int) -> str:
        return self._choices.get((fight.ids[flight], "command"), state.command[flight])

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        chosen = self._choices.get((fight.ids[flight], "target"))
        return next((one for one in candidates if fight.ids[one] == chosen), default)


class _UnansweredError(Exception):
    """Unwinds the simulation at the first question that has no answer yet."""


class _TurnStart(NamedTuple):
    game: Game
    table: "_Questioner"


class RefereeSession:
    """`start.script` is an earlier session, which is played through with no questions."""

    def __init__(
        self, start: Start, humans: Collection[str], table_dice: bool, side: str | None
    ) -> None:
        self.start, self.scenario = start, start.scenario
        self.humans, self.table_dice = humans, table_dice
        self.side = side  # If there is one, nothing at all may be given out that it does not know.
        self.answers: list[Answer] = []
        game = Game._from_start(replace(start, script=None))
        self._turn_starts = [_TurnStart(game, _Questioner(self))]

    @property
    def viewer(self) -> str | None:
        """The side whose view is shown: that of the one person who plays against doctrine."""
        alone = len(self.humans) == 1 < len(self.scenario.sides) and self.scenario.view is None
        return self.side or (next(iter(self.humans)) if alone else None)

    def misfits(self) -> Sequence[Notice]:
        """What the earlier session holds that this game never comes to."""
        game = Game._from_start(self.start)
        game._play_until(self.scenario.turns + 1)
        return game._played().notices

    def play(self) -> tuple[Game, DecisionPoint | DiceRoll | None, Script]:
        """The game as far as the answers take it, the next question if any, and its dice file."""
        while self._turn_starts[-1].table.answers_used > len(self.answers):
            self._turn_starts.pop()
        while True:
            game, table = self._turn_starts[-1]
            if game.over:
                return game, None, table.script
            if self.viewer is not None:
                game.view(self.viewer)  # Its copies then need not filter the earlier turns again.
            game, table = game.copy(), table.copy()
            game._phase.seat(table)
            try:
                game._step()
            except _UnansweredError:
                return game, table.question, table.script
            self._turn_starts.append(_TurnStart(game, table))


class _Questioner(AskingTable):
    def __init__(self, session: RefereeSession) -> None:
        self.script = Script(seed=session.start.seed, run=session.start.run or None)
        self.question: DecisionPoint | DiceRoll | None = None
        self.answers_used = 0
        self._session = session
        self._earlier = DiceFileTable(session.start.script or Script(), session.scenario)
        self._step: tuple[State, int] = State(()), 0
        self._settled: dict[tuple[str, str], str] = {}

    def copy(self) -> "_Questioner":
        other = copy.copy(self)
        rolls = {stream: list(own) for stream, own in self.script.rolls.items()}
        other.script = replace(self.script, rolls=rolls, choices=list(self.script.choices))
        other._earlier = self._earlier.copy()
        return other

    def begin_stage(self, sky: Sky, stage: int) -> None:
        super().begin_stage(sky, stage)
        self._earlier.begin_stage(sky, stage)

    def begin_step(self, fight: Fight, state: State, step: int) -> None:
        super().begin_step(fight, state, step)
        self._step, self._settled = (state.copy(), step), {}

    def roll(self, roll: DiceRoll) -> int | None:
        asked = self._session.table_dice and roll.kind != "pick" and roll.lowest < roll.highest
        answer: Answer = None
        if not self._earlier.is_used_up():
            answer = self._earlier.roll(roll)
        elif asked:
            answer = self._ask(roll)
        given = None if answer is None else int(answer)
        entry = roll.result if given is None else given, Node(None)
        self.script.rolls.setdefault((roll.owner, roll.kind), []).append(entry)
        return given

    def command(self, fight: Fight, state: State, flight: int) -> str:
        me = fight.flights[flight]
        if not self._earlier.is_used_up():
            told = self._settled[me.id, "command"] = self._earlier.command(fight, state, flight)
            if told != state.command[flight]:
                self._write_down(me.id, "command", told)
            return told
        if me.side not in self._session.humans:
            return state.command[flight]
        options, default = fight.options.rule_set.commands(fight, state, flight)
        chosen = self._decide(fight, flight, "command", options, default)
        if chosen != default:
            self._write_down(me.id, "command", chosen)
        self._settled[me.id, "command"] = state.command[flight] if chosen == default else chosen
        return self._settled[me.id, "command"]

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        id, chosen = fight.ids[flight], fight.ids[default]
        if not self._earlier.is_used_up():
            chosen = fight.ids[self._earlier.target(fight, flight, candidates, default)]
        elif fight.sides[flight] in self._session.humans:
            options = [fight.ids[one] for one in candidates]
            chosen = self._decide(fight, flight, "target", options, chosen)
        # Every target is written down, since a flight may pick twice in one stage.
        self._write_down(id, "target", chosen)
        self._settled[id, "target"] = chosen
        return fight.ids.index(chosen)

    def _decide(
        self, fight: Fight, flight: int, kind: str, options: list[str], default: str
    ) -> str:
        if len(options) == 1:
            return default
        decision = self.decision(fight, flight, kind, options, default)
        point = DecisionPoint(decision, fight.unwatched(), *self._step, dict(self._settled))
        return str(self._ask(point) or default)

    def _write_down(self, flight: str, kind: str, chosen: str) -> None:
        self.script.choices.append(Choice(flight, *self.now, kind, chosen))

    def _ask(self, question: DecisionPoint | DiceRoll) -> Answer:
        if self.answers_used == len(self._session.answers):
            self.question = question
            raise _UnansweredError
        self.answers_used += 1
        return self._session.answers[self.answers_used - 1]
