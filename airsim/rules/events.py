"""The records of what happened in an air phase.

Users get each as a JSON object: `turn`, `type` (the class's name in snake case), then its
fields. Those of the movement also have `at`, and those of a stage `fight` and `stage`.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

Event = dict[str, Any]
Place = list[int]  # column and row

# The fields, also of an order's terms and of a value that was drawn, that hold ids of flights.
_HOLDING_FLIGHTS = {
    "flight", "flights", "prey", "quarry", "owner", "target", "pursuers", "caught_by",
    "bonus_against", "value",
}  # fmt: skip
_KEYED_BY_FLIGHT = {"values", "rounds_left"}


class PhaseBegun(NamedTuple):
    """The first event of every run: the format of the events, and the airsim that wrote them."""

    format: int
    version: str


class Drawn(NamedTuple):
    """A random value, or whether a flight is present, was drawn for this run."""

    flight: str
    path: str
    value: Any


class Handicap(NamedTuple):
    """A side begins the phase with these points."""

    side: str
    points: float


class FlightArrived(NamedTuple):
    """This phase of a campaign adds a flight."""

    flight: str
    airfield: str
    strength: int


class SiteArrived(NamedTuple):
    """This phase of a campaign adds a site or an airfield."""

    site: str
    hex: Place


class Weather(NamedTuple):
    """Entry `number` of the weather was `drawn` or `missed` by its chance, `begins` or `ends`."""

    number: int
    kind: str
    state: str


class Modified(NamedTuple):
    """For each value of a flight that is changed from now on, the modifiers that change it."""

    flight: str
    values: dict[str, list[str]]


class TakeOff(NamedTuple):
    """A sortie began. With `resumed`, the flight was in the air when the scenario began."""

    flight: str
    airfield: str
    hex: Place
    strength: int
    last_turn: int
    resumed: bool


class OrdersGiven(NamedTuple):
    """A flight was given new orders, as a file has them, in place of those with these numbers."""

    flight: str
    orders: list[dict[str, Any]]
    replaces: list[int]


class SiteChanged(NamedTuple):
    """The organiser `added`, `changed` or `removed` a site, and may have made it `hidden` or not.

    The side from which it is hidden is told neither its hex nor its strength.
    """

    site: str
    how: str
    hex: Place | None
    strength: int | None
    hidden: bool | None


class StrengthChanged(NamedTuple):
    """The organiser gave a flight this strength."""

    flight: str
    strength: int


class OrderBegun(NamedTuple):
    """A flight took up an order: its number in the flight's list, and its leg of a chain."""

    flight: str
    order: int
    leg: int
    order_type: str
    terms: dict[str, Any]
    quarry: str | None


class Waiting(NamedTuple):
    """A flight is kept on the ground, for a new reason."""

    flight: str
    reason: str


class Search(NamedTuple):
    """The enemy `found` a flight for this turn, or not. A `modifier` made it `need` that or less.

    Both are null for a flight that the scenario begins with unfound. No side's view has it.
    """

    flight: str
    found: bool
    need: int | None
    modifier: str | None


class Move(NamedTuple):
    """Hexes flown through, from where the flight was, and the instant of each step."""

    flight: str
    path: list[Place]
    times: list[float]


class PulledBack(NamedTuple):
    """Under `contact: routes`, a flight went back to where its route was crossed."""

    flight: str
    hex: Place


class Contact(NamedTuple):
    """A fight would open here. Only the rehearsal of `airsim check` gives it."""

    flight: str
    prey: str
    hex: Place


class Flak(NamedTuple):
    """A site opened fire."""

    site: str
    flight: str
    hex: Place


class TurnedBack(NamedTuple):
    """Flak sent a flight home."""

    flight: str
    reason: str


class FightOpened(NamedTuple):
    """A flight attacked its prey. Both are null for a fight that the scenario began with."""

    fight: int
    hex: Place
    flight: str | None
    prey: str | None


class FightJoined(NamedTuple):
    """A flight entered a fight. The two that open one do so too."""

    fight: int
    flight: str
    hex: Place
    strength: int


class Stage(NamedTuple):
    """A stage or round began. `number` counts from the opening of the fight."""

    number: int


class Roll(NamedTuple):
    """One roll. `need` is the good faces of a pool, the fortitude, or a shot's chance in 100.

    `result` is the successes or the die; for fortitude it is 1 (pass) or 0, and `total` the sum.
    """

    owner: str
    kind: str
    dice: int
    need: int | None
    result: int
    total: int | None
    from_table: bool


class Initiative(NamedTuple):
    """The flights were ranked."""

    flights: list[str]


class Command(NamedTuple):
    """A player gave a flight an order that overrides its doctrine."""

    flight: str
    command: str


class Target(NamedTuple):
    """A flight took a target (`chose`, `turned_on`) or lost it (`shaken_off`, `caught`)."""

    flight: str
    target: str | None
    reason: str


class Pursuit(NamedTuple):
    """A flight tried to outrun its pursuers, with 1 more success against `bonus_against`."""

    flight: str
    pursuers: list[str]
    caught_by: list[str]
    escaped: bool
    bonus_against: str | None


class Pass(NamedTuple):
    """A pass ended as a `shot`, `level` or `shaken_off`. `reused` is a pursuit roll used for it."""

    flight: str
    target: str
    result: str
    reused: int | None


class Damage(NamedTuple):
    """The hits on a flight were counted. `protection` is null under d10 rules."""

    flight: str
    hits: int
    protection: int | None
    lost: int


class Loss(NamedTuple):
    """Aircraft were lost to a `fight`, to `flak` or to `bombs`. `points` go to the enemy."""

    flight: str
    hex: Place
    cause: str
    lost: int
    strength: int
    points: float


class Fortitude(NamedTuple):
    """A flight tested fortitude."""

    flight: str
    passed: bool


class HeldFire(NamedTuple):
    """A flight could not fire in a d10 round."""

    flight: str
    reason: str


class Ammunition(NamedTuple):
    """The d10 rounds that each flight has left."""

    rounds_left: dict[str, int]


class Withdrawal(NamedTuple):
    """A d10 contest to withdraw, with the initiative of the two flights that rolled."""

    flight: str
    values: dict[str, int]
    escaped: bool


class Attacker(NamedTuple):
    """The side that attacks in the next d10 round, and the values of any contest for it."""

    side: str
    reason: str
    values: dict[str, int]


class FightLeft(NamedTuple):
    """A flight left a fight with a fate, or with `recalled` if its endurance ran out."""

    flight: str
    fate: str
    reason: str


class FightEnded(NamedTuple):
    """A fight ended, after that many stages."""

    fight: int
    stages: int


class OnTask(NamedTuple):
    """A recon or patrol counted a turn."""

    flight: str
    hex: Place
    progress: int
    covers: Place | None


class Revealed(NamedTuple):
    """A recon revealed a hidden site, or under `flak_reveals` drew its fire."""

    flight: str
    site: str


class Delivered(NamedTuple):
    """Troops were landed."""

    flight: str
    hex: Place
    troops: int


class Bombed(NamedTuple):
    """Bombs fell on a site, or with `aim: aircraft` among the aircraft parked there."""

    flight: str
    site: str
    aim: str
    hits: int
    damage: int
    strength: int


class SiteDestroyed(NamedTuple):
    """A site or airfield was destroyed. `points` go to the enemy."""

    site: str
    points: float


class NewHome(NamedTuple):
    """A flight changed its airfield: by `rebase`, as its own was `destroyed`, or `relocated`."""

    flight: str
    airfield: str
    reason: str


class OrderEnded(NamedTuple):
    """An order was `completed`, `failed`, `recalled`, `not_flown`, or `unfinished` at the end."""

    flight: str
    order: int
    leg: int
    order_type: str
    terms: dict[str, Any]
    result: str
    reason: str | None
    points: float


class Homebound(NamedTuple):
    """A flight's order is over, and it makes for home."""

    flight: str
    airfield: str


class Landed(NamedTuple):
    """A flight is on its airfield, and may take off again in turn `ready`."""

    flight: str
    airfield: str
    hex: Place
    reason: str
    ready: int


class SiteMoved(NamedTuple):
    """A column went through these hexes, from where it was."""

    site: str
    path: list[Place]
    arrived: bool


class Scored(NamedTuple):
    """A side earned points for an objective."""

    objective: str
    side: str
    points: float


class Sighted(NamedTuple):
    """An enemy flight came into sight. Only a side's view has it."""

    flight: str
    aircraft: str
    hex: Place
    strength: int


class LostSight(NamedTuple):
    """An enemy flight was last seen over this hex. Only a side's view has it."""

    flight: str
    hex: Place


class UnseenLoss(NamedTuple):
    """A side scored in this turn for aircraft that it did not see. Only its view has it."""

    points: float


class PhaseEnded(NamedTuple):
    """The phase ended at its `last_turn`, with `nothing_left` to fly, or was `stopped`."""

    reason: str
    score: dict[str, float]


@cache
def type_name(kind: type) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", kind.__name__).lower()


def record(turn: int, context: Mapping[str, Any], event: NamedTuple) -> Event:
    fields = event._asdict()
    if "points" in fields:  # Compiled code makes a float of a whole number, so both builds do.
        fields["points"] = float(fields["points"])
    return {"turn": turn, "type": type_name(type(event)), **context, **fields}


def with_ids(value: Any, ids: Mapping[str, str], key: str = "") -> Any:
    """A copy of an event in which these flights have other ids."""
    if isinstance(value, dict):
        if key in _KEYED_BY_FLIGHT:
            return {ids.get(id, id): one for id, one in value.items()}
        return {inner: with_ids(one, ids, inner) for inner, one in value.items()}
    if isinstance(value, list):
        return [with_ids(one, ids, key) for one in value]
    return ids.get(value, value) if key in _HOLDING_FLIGHTS and isinstance(value, str) else value
