"""The plan flown with no dice: the engine's own movement, with nobody firing."""

from collections import defaultdict
from dataclasses import dataclass

from airsim.engine.phase.phase import begin_rehearsal
from airsim.rules.board import Board
from airsim.rules.events import Event, Place
from airsim.scenario.model import Scenario


@dataclass(frozen=True)
class Approach:
    """How near an interceptor comes to its quarry."""

    flight: str
    order: int
    leg: int
    quarry: str
    distance: int
    turn: int
    hex: Place
    quarry_hex: Place
    contact: bool


def rehearse(scenario: Scenario, run: int | None = None) -> list[Event]:
    """Everybody is present and each random value takes its first option, or as drawn in a `run`."""
    phase = begin_rehearsal(scenario, run)
    phase.finish()
    return phase.events


def approaches(events: list[Event], board: Board) -> list[Approach]:
    """The closest approach of each intercept order, over all the sorties that fly it."""
    positions: dict[str, Place] = {}
    hunts: dict[str, Event] = {}
    closest: dict[tuple[str, int, int], Approach] = {}
    contacts = {(event["flight"], event["prey"]) for event in events if event["type"] == "contact"}

    def measure(turn: int) -> None:
        for flight, order in hunts.items():
            quarry, key = order["quarry"], (flight, order["order"], order["leg"])
            if flight in positions and quarry in positions:
                here, there = positions[flight], positions[quarry]
                distance = board.distance(board.at(*here), board.at(*there))
                if key not in closest or distance < closest[key].distance:
                    met = (flight, quarry) in contacts
                    closest[key] = Approach(*key, quarry, distance, turn, here, there, met)

    steps: dict[float, dict[str, Place]] = defaultdict(dict)
    for event, following in zip(events, [*events[1:], None], strict=True):
        kind = event["type"]
        if kind == "take_off":
            positions[event["flight"]] = event["hex"]
        elif kind == "order_begun" and event["quarry"]:
            hunts[event["flight"]] = event
            measure(event["turn"])
        elif kind == "order_ended":
            hunts.pop(event["flight"], None)
        elif kind == "landed":
            del positions[event["flight"]]
        elif kind == "move":
            for instant, hex in zip(event["times"], event["path"][1:], strict=True):
                steps[instant][event["flight"]] = hex
        if steps and (
            following is None or following["turn"] > event["turn"] or "at" not in following
        ):
            for instant in sorted(steps):
                positions.update(steps.pop(instant))
                measure(event["turn"])
    return list(closest.values())
