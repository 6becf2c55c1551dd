"""Who is in a fight, the state that its steps pass along, and what a rule set consists of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, Protocol, TypeVar

from airsim.rules.cards import Card
from airsim.rules.dice.base import SUCCESS_FACES, Dice
from airsim.rules.modifiers import ALWAYS, Modifier, changed_card, credits, faces, total

Item = TypeVar("Item")

NOBODY: Final = -1
NEVER: Final = 1_000_000

DESTROYED: Final = "destroyed"
WITHDREW: Final = "withdrew"
SLIPPED: Final = "slipped"
HELD: Final = "held"
UNRESOLVED: Final = "unresolved"
FATES: Final = (DESTROYED, WITHDREW, SLIPPED, HELD, UNRESOLVED)

STANCES: Final = ("attack", "press_on", "flee")
PRIORITIES: Final = ("fighters", "bombers", "weakest", "quarry")
COMMANDS: Final = ("attack", "press_on", "withdraw")
PILOTS: Final = ("novice", "regular", "ace")
_FORTITUDE_BONUS: Final = {"novice": -1, "regular": 0, "ace": 1}
_FIGHTER_ROUNDS: Final = {"novice": 3, "regular": 5, "ace": 7}
_OTHERS_ROUNDS: Final = 11
_RELOADING_ROUND: Final = 6


@dataclass(frozen=True)
class CombatRules:
    """The options under `rules:` that bear on a fight."""

    rule_set: "RuleSet" = field(repr=False)
    combat: str  # its name
    gunners_hit: str
    pursuit_roll: str
    pooled_hits: bool
    fortitude_dice: int
    stages_per_turn: int
    first_strike: str | None
    overkill: int | None


@dataclass(frozen=True)
class Doctrine:
    stance: str
    targets: str
    withdraw_at: int = 0
    withdraw_after: int | None = None


class Combatant:
    """What a flight brings to a fight. No step changes it; modifiers make another one."""

    def __init__(
        self, id: str, side: str, card: Card, pilots: str, doctrine: Doctrine, options: CombatRules,
        modifiers: tuple[Modifier, ...] = (),
    ) -> None:  # fmt: skip
        self._arguments = id, side, card, pilots, doctrine, options, modifiers
        self.credits = credits(card, modifiers, SUCCESS_FACES) if modifiers else {}
        card = changed_card(card, modifiers) if modifiers else card
        self._options = options
        self._variants: dict[tuple[Modifier, ...], Combatant] = {}
        self.id = id
        self.side = side
        self.card = card
        self.pilots = pilots
        self.doctrine = doctrine
        self.stance = doctrine.stance
        self.attacks = doctrine.stance == "attack"
        self.flees = doctrine.stance == "flee"
        self.targets = doctrine.targets
        self.withdraw_at = doctrine.withdraw_at
        self.withdraw_after = NEVER if doctrine.withdraw_after is None else doctrine.withdraw_after
        self.fighter = card.role == "fighter"
        self.fortitude = card.fortitude + _FORTITUDE_BONUS[pilots]
        self.last_round = _FIGHTER_ROUNDS[pilots] if self.fighter else _OTHERS_ROUNDS
        self.reloading_round = NEVER if self.fighter else _RELOADING_ROUND
        # These are indexed by strength, and copied here because a stage reads them so often.
        self.speed = card.speed
        self.maneuver = card.maneuver
        self.firepower = card.firepower
        self.gunners = card.gunners
        self.protection = card.protection
        self.armed = tuple([options.rule_set.armed(card, left) for left in range(card.size + 1)])
        self.speed_faces = faces(modifiers, "speed", SUCCESS_FACES)
        self.maneuver_faces = faces(modifiers, "maneuver", SUCCESS_FACES)
        self.fire_faces = faces(modifiers, "fire", SUCCESS_FACES)
        self.bomb_faces = faces(modifiers, "bombs", SUCCESS_FACES)
        self.extra_flak: int = total(modifiers, "flak")

    def __reduce__(self) -> tuple[object, ...]:
        return Combatant, self._arguments

    def traits(self, order: str) -> dict[str, str]:
        """What a modifier's conditions can ask of it."""
        own = {"side": self.side, "flight": self.id, "pilots": self.pilots, "order": order}
        return own | {"aircraft": self.card.name, "role": self.card.role}

    def under(self, modifiers: tuple[Modifier, ...]) -> "Combatant":
        """This flight with those modifiers. It must not have any modifiers of its own yet."""
        if not modifiers:
            return self
        if modifiers not in self._variants:
            self._variants[modifiers] = Combatant(
                self.id, self.side, self.card, self.pilots, self.doctrine, self._options, modifiers
            )
        return self._variants[modifiers]


class State:
    """A fight between two steps. Flights are numbered by their place in `Fight.flights`.

    A step changes the state that it is given, so whoever needs the old one takes a copy.
    """

    def __init__(
        self,
        present: tuple[int, ...],
        strength: tuple[int, ...] = (),
        broken: tuple[bool, ...] = (),
        target: tuple[int, ...] = (),
        stages: tuple[int, ...] = (),
        rounds: tuple[int, ...] = (),
        command: tuple[str, ...] = (),
        fate: tuple[str, ...] = (),
        attacking: str = "",
        cornered: tuple[int, ...] = (),
        passes: tuple[tuple[int, int], ...] = (),
        departures: tuple[tuple[int, ...], ...] = (),
        elapsed: int = 0,
    ) -> None:
        self.present = present  # in initiative order under pool rules; empty once it is over
        self.strength = strength
        self.broken = broken
        self.target = target
        self.stages = stages  # spent in this fight, counted only as far as that matters
        self.rounds = rounds  # of ammunition used on this sortie
        self.command = command  # a player's order, which overrides doctrine
        self.fate = fate
        self.attacking = attacking  # d10: the attacking side
        self.cornered = cornered  # d10: those that have just failed to withdraw
        self.passes = passes  # pool: attacker and result, for the passes of this stage
        self.departures = departures  # those that left together, step by step
        self.elapsed = elapsed  # stages since the setting's turn began, as far as they matter

    def add(
        self,
        strength: int,
        broken: bool,
        target: int,
        stages: int,
        rounds: int,
        command: str,
        cornered: bool,
    ) -> None:
        """Set up the next flight."""
        if cornered:
            self.cornered += (len(self.strength),)
        self.strength += (strength,)
        self.broken += (broken,)
        self.target += (target,)
        self.stages += (stages,)
        self.rounds += (rounds,)
        self.command += (command,)
        self.fate += ("",)

    def copy(self) -> "State":
        return State(
            self.present, self.strength, self.broken, self.target, self.stages, self.rounds,
            self.command, self.fate, self.attacking, self.cornered, self.passes, self.departures,
            self.elapsed,
        )  # fmt: skip

    def key(self) -> tuple[object, ...]:
        """Everything that bears on what happens next, which `departures` does not."""
        return (
            self.present, self.strength, self.broken, self.target, self.stages, self.rounds,
            self.command, self.fate, self.attacking, self.cornered, self.passes, self.elapsed,
        )  # fmt: skip

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())


class FightObserver(Protocol):
    """Is told what each step decides, for the log. The dice report the rolls themselves."""

    def modified(self, flight: Combatant) -> None: ...
    def ranked(self, flights: list[str]) -> None: ...
    def commanded(self, flight: str, command: str) -> None: ...
    def targeted(self, flight: str, target: str | None, why: str) -> None: ...
    def pursued(self, flight: str, pursuers: list[str], caught: list[str], escaped: bool,
                bonus_against: str | None) -> None: ...  # fmt: skip
    def passed(self, attacker: str, target: str, result: int, reused: int | None) -> None: ...
    def damaged(self, flight: str, protection: int | None, lost: int, left: int) -> None: ...
    def tested(self, flight: str, passed: bool) -> None: ...
    def held_fire(self, flight: str, why: str) -> None: ...
    def spent(self, rounds_left: dict[str, int]) -> None: ...
    def tried_to_withdraw(self, flight: str, values: dict[str, int], escaped: bool) -> None: ...
    def attacks(self, side: str, why: str, values: dict[str, int]) -> None: ...
    def left(self, flight: str, fate: str, why: str) -> None: ...


class Players(Protocol):
    """Makes the choices that doctrine would otherwise make."""

    def begin_step(self, fight: "Fight", state: State, step: int) -> None: ...
    def command(self, fight: "Fight", state: State, flight: int) -> str: ...
    def target(self, fight: "Fight", flight: int, candidates: list[int], default: int) -> int: ...


class Setting:
    """The modifiers that may hold for each flight of a fight, as its stages and turns go by."""

    def __init__(
        self, flights: list[Combatant], modifiers: list[tuple[Modifier, ...]], turn: int
    ) -> None:
        self.flights = flights  # as they are with none
        self.modifiers = modifiers
        self.turn = turn
        changes = [turn]
        for own in modifiers:
            for one in own:
                changes += [one.first_turn, turn if one.last_turn == ALWAYS else one.last_turn + 1]
        self.changing_turns = max(changes) - turn


class Fight:
    """What stays fixed through a step of a fight, with its flights in id order."""

    def __init__(
        self,
        flights: list[Combatant],
        quarries: list[int],
        options: CombatRules,
        witness: FightObserver | None = None,
        players: Players | None = None,
        setting: Setting | None = None,
    ) -> None:
        self.flights = flights
        self.quarries = quarries
        self.options = options
        self.witness = witness
        self.players = players
        self.setting = setting
        self.ids: list[str] = []
        self.sides: list[str] = []
        self.timed: list[tuple[int, int]] = []  # a flight, and how far its stages must be counted
        self._variants: dict[tuple[tuple[Modifier, ...], ...], Fight] = {}
        for me, flight in enumerate(flights):
            self.ids.append(flight.id)
            self.sides.append(flight.side)
            most = 0 if flight.withdraw_after == NEVER else flight.withdraw_after
            for modifier in () if setting is None else setting.modifiers[me]:
                if modifier.first_stages:
                    most = max(most, modifier.first_stages + 1)
            if most:
                self.timed.append((me, most))

    def at(self, state: State, counted: int = 0) -> "Fight":
        """This fight with the modifiers that hold now. `counted` is 1 after `count_stage`."""
        setting = self.setting
        if setting is None:
            return self
        turn = setting.turn + max(0, state.elapsed - counted) // self.options.stages_per_turn
        holding = tuple([
            tuple([one for one in own if one.lasts(turn, state.stages[me] - counted)])
            for me, own in enumerate(setting.modifiers)
        ])  # fmt: skip
        if holding not in self._variants:
            flights = [flight.under(holding[me]) for me, flight in enumerate(setting.flights)]
            self._variants[holding] = Fight(
                flights, self.quarries, self.options, self.witness, self.players, setting
            )
        now = self._variants[holding]
        if self.witness is not None:
            for me in state.present:
                self.witness.modified(now.flights[me])
        return now

    def unwatched(self, players: Players | None = None) -> "Fight":
        return Fight(self.flights, self.quarries, self.options, None, players, self.setting)


Step = Callable[[Fight, State, Dice], None]
Battery = tuple[str, int, int]  # a flak site, its firepower and its accuracy
# From a flight's strength and whether it is broken, to the same after a battery has fired.
FlakRule = Callable[
    [Combatant, int, bool, Battery, CombatRules, Dice, FightObserver | None], tuple[int, bool]
]


@dataclass(frozen=True)
class RuleSet:
    """One way to fight. The air phase plays its steps, and the odds enumerate them."""

    opening: Step  # before the first stage, and before the first after flights have joined
    steps: tuple[Step, ...]
    flak: FlakRule
    armed: Callable[[Card, int], bool]  # at that strength
    commands: Callable[[Fight, State, int], tuple[list[str], str]]  # the legal ones; the default
    card_columns: tuple[str, ...]
    keys: tuple[str, ...]  # the options and keys of a saved fight that only this rule set reads
    stage_name: str  # in words, with a place for {stage}
    roll_key: str  # how to read its rolls in a log

    def play_stage(self, fight: Fight, state: State, dice: Dice) -> None:
        for step in self.steps:
            if fight.players is not None:
                fight.players.begin_step(fight, state, self.steps.index(step))
            step(fight if fight.setting is None else fight.at(state), state, dice)
            if not state.present:
                return


def played(step: Step, fight: Fight, state: State, dice: Dice) -> State:
    """Play a step on a copy of the state, and return the copy."""
    after = state.copy()
    step(fight.at(after), after, dice)
    return after


def put(values: tuple[Item, ...], index: int, value: Item) -> tuple[Item, ...]:
    """A copy of the tuple with one item replaced."""
    changed = list(values)
    changed[index] = value
    return tuple(changed)
