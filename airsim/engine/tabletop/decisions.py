"""A choice in a fight, as it is put to a person or to a policy."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from airsim.engine.phase.sky import Sky
from airsim.engine.tabletop.table import DefaultTable
from airsim.rules.combat.fight import NOBODY, Fight, State


class Seen(NamedTuple):
    """What anybody in a fight knows of a flight in it."""

    id: str
    side: str
    aircraft: str
    role: str
    strength: int
    broken: bool  # It has failed fortitude.
    target: str | None


class Lineup(NamedTuple):
    """The flights of a fight, by their numbers. Few decisions look at them, so they stay packed."""

    names: tuple[tuple[str, str, str, str], ...]  # id, side, aircraft and role
    present: tuple[int, ...]
    strength: tuple[int, ...]
    broken: tuple[bool, ...]
    target: tuple[int, ...]

    def unpacked(self) -> Iterator[Seen]:
        for me in sorted(self.present):
            target = None if self.target[me] == NOBODY else self.names[self.target[me]][0]
            yield Seen(*self.names[me], self.strength[me], self.broken[me], target)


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
    lineup: Lineup

    @property
    def flights(self) -> dict[str, Seen]:
        return {one.id: one for one in self.lineup.unpacked()}

    @property
    def friends(self) -> tuple[Seen, ...]:
        """With itself."""
        return tuple(one for one in self.lineup.unpacked() if one.side == self.side)

    @property
    def enemies(self) -> tuple[Seen, ...]:
        return tuple(one for one in self.lineup.unpacked() if one.side != self.side)


class Decision(NamedTuple):
    """A choice that a flight has in a fight.

    Attributes:
        flight: Its id.
        kind: "command" or "target".
        options: The commands, or the ids of the enemies, of which one is to be taken.
        default: The one that its doctrine would take.
        view: What it knows.
    """

    flight: str
    kind: str
    options: list[str]
    default: str
    view: FightView

    def with_ids(self, ids: Mapping[str, str]) -> "Decision":
        """The same decision, with other ids for some of the enemy's flights."""
        lineup, quarry = self.view.lineup, self.view.quarry
        names = tuple((ids.get(one[0], one[0]), *one[1:]) for one in lineup.names)
        view = self.view._replace(
            quarry=quarry and ids.get(quarry, quarry), lineup=lineup._replace(names=names)
        )
        options = [ids.get(option, option) for option in self.options]
        return self._replace(
            options=options, default=ids.get(self.default, self.default), view=view
        )


class AskingTable(DefaultTable):
    """Keeps up with the fight in hand, so that it can put a choice into words."""

    _sky: Sky
    _state = State(())
    _ids: Sequence[str] = ()  # of the fight that the next two were worked out for
    _hex = ""
    _names: tuple[tuple[str, str, str, str], ...] = ()

    def begin_stage(self, sky: Sky, stage: int) -> None:
        super().begin_stage(sky, stage)
        self._sky = sky

    def begin_step(self, fight: Fight, state: State, step: int) -> None:
        self._state = state

    def decision(
        self, fight: Fight, me: int, kind: str, options: list[str], default: str
    ) -> Decision:
        sky, state, (turn, stage) = self._sky, self._state, self.now
        flight = sky.flights[fight.ids[me]]
        assert flight.fight is not None
        if fight.ids is not self._ids:
            self._ids, self._hex = fight.ids, sky.scenario.names.label(flight.fight.hex)
            self._names = tuple((f.id, f.side, f.card.name, f.card.role) for f in fight.flights)
        view = FightView(
            turn, flight.fight.stages + stage, self._hex,
            flight.side, sky.score[flight.side], flight.plan.card.name, state.strength[me],
            flight.order.keyword, None if flight.quarry is None else flight.quarry.id,
            flight.last_turn_aloft(flight.took_off) - turn, state.rounds[me],
            Lineup(self._names, state.present, state.strength, state.broken, state.target),
        )  # fmt: skip
        return Decision(flight.id, kind, list(options), default, view)
