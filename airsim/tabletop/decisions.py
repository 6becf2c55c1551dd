"""A choice in a fight, as it is put to a person or to a policy."""

from typing import NamedTuple

from airsim.combat.fight import NOBODY, Fight, State
from airsim.phase.sky import Sky


class Seen(NamedTuple):
    """What anybody in a fight knows of a flight in it."""

    id: str
    side: str
    aircraft: str
    role: str
    strength: int
    broken: bool  # It has failed fortitude.
    target: str | None


class FightView(NamedTuple):
    """What the deciding flight knows. It holds nothing of the enemy's orders or doctrine."""

    turn: int
    stage: int  # of the fight, from 1
    hex: str
    side: str
    score: float  # its side's, without this turn's stages of this fight
    aircraft: str
    strength: int
    order: str
    quarry: str | None
    turns_left: int  # of endurance, after this one
    rounds_fired: int
    friends: tuple[Seen, ...]  # with itself
    enemies: tuple[Seen, ...]

    @property
    def flights(self) -> dict[str, Seen]:
        return {one.id: one for one in (*self.friends, *self.enemies)}


class Decision(NamedTuple):
    """One of `options` is to be taken: a command, or an enemy's id. Doctrine takes `default`."""

    flight: str
    kind: str  # command or target
    options: list[str]
    default: str
    view: FightView


class Asker:
    """Keeps up with the fight in hand, and words its choices."""

    def __init__(self, sky: Sky) -> None:
        self.now = (0, 0)  # the turn, and the stage in it
        self._sky, self._state = sky, State(())
        self._seen_in: tuple[object, ...] = ()
        self._seen: dict[str, list[Seen]] = {}

    def begin_stage(self, turn: int, stage: int) -> None:
        self.now, self._seen_in = (turn, stage), ()

    def begin_step(self, fight: Fight, state: State, step: int) -> None:
        self._state = state

    def decision(
        self, fight: Fight, me: int, kind: str, options: list[str], default: str
    ) -> Decision:
        sky, state, (turn, stage) = self._sky, self._state, self.now
        flight, seen = sky.flights[fight.ids[me]], self._sides(fight)
        assert flight.fight is not None
        view = FightView(
            turn, flight.fight.stages + stage, sky.scenario.names.label(flight.fight.hex),
            flight.side, sky.score[flight.side], flight.plan.card.name, state.strength[me],
            flight.order.keyword, None if flight.quarry is None else flight.quarry.id,
            flight.last_turn_aloft(flight.took_off) - turn, state.rounds[me],
            tuple(seen.get(flight.side, ())),
            tuple(*(those for side, those in seen.items() if side != flight.side)),
        )  # fmt: skip
        return Decision(flight.id, kind, list(options), default, view)

    def _sides(self, fight: Fight) -> dict[str, list[Seen]]:
        """Kept while nothing changes, or a large fight would cost the square of its flights."""
        state, ids = self._state, fight.ids
        now = state.present, state.strength, state.broken, state.target
        if now != self._seen_in:
            self._seen_in, self._seen = now, {}
            for me in sorted(state.present):
                card, target, side = fight.flights[me].card, state.target[me], fight.sides[me]
                self._seen.setdefault(side, []).append(
                    Seen(
                        ids[me], side, card.name, card.role, state.strength[me], state.broken[me],
                        None if target == NOBODY else ids[target],
                    )
                )  # fmt: skip
        return self._seen
