"""A game in which people make the choices, and may roll the dice.

The game is its seed and the answers so far. Each new answer replays it from the start up to
the next question, which takes milliseconds and makes undoing trivial.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

from airsim.combat.chain import Beginning
from airsim.combat.fight import NOBODY, Combatant, Fight, Setting, State, played
from airsim.dice.base import Dice
from airsim.dice.seeded import DiceRoll
from airsim.errors import Notice
from airsim.events import Event
from airsim.phase.play import Phase
from airsim.phase.sky import Sky
from airsim.reading.nodes import Node
from airsim.scenario.aircraft import doctrine_of
from airsim.scenario.formats.dice import Choice, Script
from airsim.scenario.model import Scenario
from airsim.tabletop.decisions import Asker, Decision
from airsim.tabletop.scripted import ScriptedTabletop

Answer = str | int | None  # none leaves it to doctrine or to the seeded dice
_PRIVATE_TRAITS = {"order", "pilots"}


@dataclass(frozen=True)
class Juncture:
    """A decision, with all that it takes to work out the odds of each option."""

    decision: Decision
    fight: Fight  # with no witness and no players
    state: State  # at the start of the step
    step: int
    earlier: dict[tuple[str, str], str]  # what has been settled in this step already

    def as_known_to(self, side: str) -> "Juncture":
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


class _Settled:
    def __init__(self, choices: dict[tuple[str, str], str]) -> None:
        self._choices = choices

    def begin_step(self, fight: Fight, state: State, step: int) -> None:
        """It serves a single step."""

    def command(self, fight: Fight, state: State, flight: int) -> str:
        return self._choices.get((fight.ids[flight], "command"), state.command[flight])

    def target(self, fight: Fight, flight: int, candidates: list[int], default: int) -> int:
        chosen = self._choices.get((fight.ids[flight], "target"))
        return next((one for one in candidates if fight.ids[one] == chosen), default)


class _UnansweredError(Exception):
    """Unwinds the simulation at the first question that has no answer yet."""


@dataclass
class Sitting:
    scenario: Scenario
    seed: int
    humans: Collection[str]  # sides
    table_dice: bool
    begun: Script  # an earlier sitting, which is played through with no questions
    side: str | None = None  # nothing at all may be given out that it does not know
    answers: list[Answer] = field(default_factory=list)

    @property
    def run(self) -> int:
        return self.begun.run or 0

    @property
    def viewer(self) -> str | None:
        """The side whose view is shown: that of the one person who plays against doctrine."""
        humans = [side for side in self.scenario.sides if side in self.humans]
        alone = len(humans) == 1 < len(self.scenario.sides) and self.scenario.view is None
        return self.side or (humans[0] if alone else None)

    def misfits(self) -> list[Notice]:
        """What the earlier sitting holds that this game never comes to."""
        table = ScriptedTabletop(self.begun, self.scenario)
        phase = Phase(self.scenario, self.seed, self.run)
        phase.keep_journal(table)
        phase.play()
        return table.leftovers()

    def replay(self) -> tuple[list[Event], Juncture | DiceRoll | None, Script]:
        """The events so far, the next question if there is one, and the game's dice file."""
        phase = Phase(self.scenario, self.seed, self.run)
        table = _Questioner(self, phase.sky)
        events = phase.keep_journal(table)
        with suppress(_UnansweredError):
            phase.play()
        return events, table.question, table.script


class _Questioner(Asker):
    def __init__(self, sitting: Sitting, sky: Sky) -> None:
        super().__init__(sky)
        self.script = Script(seed=sitting.seed, run=sitting.begun.run)
        self.question: Juncture | DiceRoll | None = None
        self._sitting = sitting
        self._earlier = ScriptedTabletop(sitting.begun, sitting.scenario)
        self._answers = list(reversed(sitting.answers))
        self._step: tuple[State, int] = State(()), 0
        self._settled: dict[tuple[str, str], str] = {}

    def begin_stage(self, turn: int, stage: int) -> None:
        super().begin_stage(turn, stage)
        self._earlier.begin_stage(turn, stage)

    def begin_step(self, fight: Fight, state: State, step: int) -> None:
        super().begin_step(fight, state, step)
        self._step, self._settled = (state.copy(), step), {}

    def roll(self, roll: DiceRoll) -> int | None:
        asked = self._sitting.table_dice and roll.kind != "pick" and roll.lowest < roll.highest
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
        if me.side not in self._sitting.humans:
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
        elif fight.sides[flight] in self._sitting.humans:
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
        juncture = Juncture(decision, fight.unwatched(), *self._step, dict(self._settled))
        return str(self._ask(juncture) or default)

    def _write_down(self, flight: str, kind: str, chosen: str) -> None:
        self.script.choices.append(Choice(flight, *self.now, kind, chosen))

    def _ask(self, question: Juncture | DiceRoll) -> Answer:
        if not self._answers:
            self.question = question
            raise _UnansweredError
        return self._answers.pop()
