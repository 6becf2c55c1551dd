"""The events of a run, sorted by sortie and by fight for drawing.

Time is in turns from the start of the game: turn 3 lasts from 2.0 to 3.0.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from airsim.engine.views.event_filter import BY_THE_ORGANISER
from airsim.orders import ORDERS
from airsim.rules.events import Event, Place

# However late in a turn a flight arrives or is attacked, that much of the turn is left to show it.
_LEAST_SHOWN = 0.25
_DEEDS = {"move", "on_task", "order_begun", "order_ended", "fight_left"}


def is_wiped_out(event: Event) -> bool:
    """Does this event leave its flight with no aircraft?"""
    return event["type"] in ("loss", "strength_changed") and not event["strength"]


@dataclass
class Sortie:
    flight: str
    take_off: Event  # or, of an enemy in a side's view, its sighting
    track: list[tuple[float, Place]]
    activities: list[tuple[float, str]]  # each lasts until the next
    orders: list[Event] = field(default_factory=list)
    new_orders: list[tuple[int, Place]] = field(default_factory=list)  # the turn, and where it was
    end: float = 0
    ending: Event | None = None  # its landing, loss, removal or last sight; none if it flies on

    def turn_ends(self) -> list[tuple[list[int], Place]]:
        """Where the flight was at the end of each turn, with turns in one place together."""
        marks: list[tuple[list[int], Place]] = []
        for turn in range(self.take_off["turn"], int(self.end + 0.999) + 1):
            place = [hex for time, hex in self.track if time <= turn][-1]
            if marks and marks[-1][1] == place:
                marks[-1][0].append(turn)
            else:
                marks.append(([turn], place))
        return marks


@dataclass
class FightStory:
    opening: Event
    flights: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)


class Story:
    def __init__(self, events: Iterable[Event]) -> None:
        self.events = list(events)
        self.sorties: list[Sortie] = []
        self.fights: dict[int, FightStory] = {}
        self._flying: dict[str, Sortie] = {}
        self._duty: dict[str, str] = {}
        self._fighting: set[str] = set()
        # Flights that have had new orders, each with the last turn in which it did anything since.
        self._redirected: dict[str, int] = {}
        last_changes = {
            event["turn"]: index
            for index, event in enumerate(self.events)
            if event["type"] in BY_THE_ORGANISER and "at" not in event
        }
        for index, event in enumerate(self.events):
            self._note_fight(event)
            if event["type"] in ("take_off", "sighted"):
                self._begin(event)
            elif (sortie := self._flying.get(event.get("flight") or "")) is not None:
                self._note(sortie, event, index <= last_changes.get(event["turn"], -1))
        self.last_turn: int = self.events[-1]["turn"]
        for sortie in self._flying.values():
            sortie.end = self.last_turn

    def of_type(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event["type"] in kinds]

    def _note_fight(self, event: Event) -> None:
        if event["type"] == "fight_opened":
            self.fights[event["fight"]] = FightStory(event)
        elif "fight" in event:
            fight = self.fights[event["fight"]]
            fight.events.append(event)
            if event["type"] == "fight_joined" and event["flight"] not in fight.flights:
                fight.flights.append(event["flight"])
        elif event["type"] == "strength_changed":
            for fight in self.fights.values():
                if event["flight"] in fight.flights and fight.events[-1]["type"] != "fight_ended":
                    fight.events.append(event)

    def _begin(self, event: Event) -> None:
        start = event["turn"] - 1 + min(event.get("at", 0), 1 - _LEAST_SHOWN)
        duty = "in_sight" if event["type"] == "sighted" else "outbound"
        sortie = Sortie(event["flight"], event, [(start, event["hex"])], [(start, duty)])
        self.sorties.append(sortie)
        self._flying[sortie.flight] = sortie
        self._duty[sortie.flight] = duty

    def _note(self, sortie: Sortie, event: Event, is_before_turn: bool) -> None:
        kind, start, id = event["type"], event["turn"] - 1, sortie.flight
        latest = start + 1 - _LEAST_SHOWN
        # What a flight does next is settled as a turn ends, but new orders are taken as one begins.
        is_turning = self._redirected.get(id, event["turn"]) < event["turn"]
        settled = start if is_before_turn or is_turning else start + 1
        is_recalled = event.get("result") == "recalled"
        if id in self._redirected and not is_recalled and kind in _DEEDS:
            self._redirected[id] = event["turn"]
        if kind == "orders_given":
            self._redirected[id] = 0
            sortie.new_orders.append((event["turn"], sortie.track[-1][1]))
        elif is_recalled and sortie.take_off["turn"] == event["turn"]:
            # It began the game in the air, and flies none of the order that it had.
            sortie.orders = [one for one in sortie.orders if one["order"] != event["order"]]
        elif kind == "move":
            sortie.track += zip([start + t for t in event["times"]], event["path"][1:], strict=True)
        elif kind == "pulled_back":
            while sortie.track[-1][1] != event["hex"]:
                sortie.track.pop()
        elif kind == "order_begun":
            if is_turning and sortie.take_off["turn"] == event["turn"]:
                sortie.orders.clear()  # It began the game on its way home from that one.
            time = settled if sortie.orders else sortie.track[0][0]
            sortie.orders.append(event)
            at_once = ORDERS[event["order_type"]].on_task_from_take_off
            self._take_up(sortie, time, "on_task" if at_once else "outbound")
        elif kind in ("on_task", "delivered", "bombed") and self._duty[id] != "on_task":
            self._take_up(sortie, min(max(sortie.track[-1][0], start), latest), "on_task")
        elif kind == "homebound":
            resumed = sortie.take_off["resumed"] and sortie.take_off["turn"] == event["turn"]
            is_at_once = resumed and len(sortie.track) == 1
            self._take_up(sortie, start if is_at_once else settled, "homebound")
        elif kind == "fight_joined":
            self._fighting.add(id)
            sortie.activities.append((min(start + event.get("at", 0), latest), "fighting"))
        elif kind == "fight_left":
            self._fighting.discard(id)
            sortie.activities.append((start if is_before_turn else start + 1, self._duty[id]))
        elif kind == "turned_back":
            self._take_up(sortie, min(start + event["at"], latest), "homebound")
        elif kind in ("landed", "lost_sight") or is_wiped_out(event):
            sortie.end, sortie.ending = start + max(event.get("at", 1), _LEAST_SHOWN), event
            sortie.end = start if is_before_turn else sortie.end
            sortie.end = max(sortie.end, sortie.track[0][0] + _LEAST_SHOWN / 2)
            self._fighting.discard(id)
            self._redirected.pop(id, None)
            del self._flying[id]

    def _take_up(self, sortie: Sortie, time: float, duty: str) -> None:
        self._duty[sortie.flight] = duty
        if sortie.flight not in self._fighting and duty != sortie.activities[-1][1]:
            sortie.activities.append((max(time, sortie.activities[-1][0]), duty))
