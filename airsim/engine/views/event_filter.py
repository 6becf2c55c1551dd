"""The events of a phase, filtered down to those that one side is told.

Neither what is told nor its order may depend on anything that the side did not see. So moves are
made anew from their steps, and the side looks round only at moments that it knows of.
"""

import copy
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from airsim.engine.views.visibility import Visibility
from airsim.orders import ORDERS
from airsim.rules import events
from airsim.rules.board import Hex
from airsim.rules.events import Event, Place
from airsim.scenario.known import remembered_fire
from airsim.scenario.model import Scenario

NO_QUARRY = "no_quarry"
# Why a flight stays down, whatever its quarry does.
_OWN_REASONS = {
    "absent", "after", "airfield_destroyed", "destroyed", "earlier_order", "grounded",
    "phase_ended", "sortie_ended", "withdraw_at",
}  # fmt: skip
# What can be seen of an enemy flight outside a fight.
_OUTWARD = ("flak", "damage", "loss", "bombed", "strength_changed")
BY_THE_ORGANISER = ("site_changed", "strength_changed")
_ENEMY_IN_FIGHTS = {"fight_left": {"reason": None}, "held_fire": {"reason": None}}


class EventFilter:
    def __init__(self, scenario: Scenario, side: str, truth: Sequence[Event]) -> None:
        self._scenario, self._side = scenario, side
        self._written = cache(scenario.names.written)  # It is asked at every step of a sighting.
        self._missed = {
            e["number"] for e in truth if e["type"] == "weather" and e["state"] == "missed"
        }
        added = {e["site"] for e in truth if e["type"] == "site_changed" and e["how"] == "added"}
        self._visibility = Visibility(scenario, side, self._missed, added)
        self.known_sites = {
            id for id, site in scenario.sites.items() if site.side == side or site.known
        } - added
        self._changed_unseen: set[str] = set()  # sites
        self._sent_to_hunt = frozenset[str]()  # its flights that were given an intercept in play
        self._begun: set[tuple[str, int, int]] = set()  # its own orders: flight, number and leg
        self.told: list[Event] = []
        self.closing: list[Event] = []  # their turn would tell when the last enemy landed
        self.revealed: dict[str, Hex] = {}
        self.sightings: dict[str, dict[str, Any]] = {}
        # Each hex over which hidden flak has fired at the side, with the site if that is on record.
        self.fired_on = remembered_fire(scenario, side)
        self._seen: dict[str, Hex] = {}
        self._setting_out: set[str] = set()
        self._trails: dict[str, tuple[list[Place], list[float]]] = {}
        self._turn, self._unseen_points, self._dice_are_seen = 0, 0.0, False

    def copy(self) -> "EventFilter":
        """Between two turns."""
        other = copy.copy(self)
        other._visibility = self._visibility.copy()
        other.told, other.closing = list(self.told), list(self.closing)
        other.revealed, other._seen = dict(self.revealed), dict(self._seen)
        other.sightings = {id: dict(seen) for id, seen in self.sightings.items()}
        other.known_sites, other._begun = set(self.known_sites), set(self._begun)
        other._changed_unseen = set(self._changed_unseen)
        other._setting_out, other._trails = set(self._setting_out), {}
        return other

    def tell_turn(
        self, turn: int, truth: Sequence[Event], *, is_begun: bool = True, is_whole: bool = True
    ) -> None:
        """A turn that is not whole has been broken off at a question.

        One that is not even begun has only the events that set the game up.
        """
        self._turn = turn
        changes = [n for n, e in enumerate(truth, 1) if e["type"] in BY_THE_ORGANISER]
        if changes and turn == self._scenario.first_turn and self._are_secret(truth[: changes[-1]]):
            changes = []  # Otherwise the order of the opening events would tell of them.
        if changes:  # The side was told of them before it gave its orders.
            known = len(self.told)
            for event in truth[: changes[-1]]:
                self._tell(event)
            if len(self.told) > known:
                self._look(0.0)  # Otherwise the date of a sighting would tell of a secret change.
            truth = truth[changes[-1] :]
            if not (truth or is_begun):
                return
        if self._scenario.house_rules.has_searches:
            truth = self._follow_searches(truth, is_begun)
        # Their place among the side's own would tell their wave, and so their orders.
        early = [
            e for e in truth if e["type"] == "take_off" and "at" not in e and self._is_enemy(e)
        ]
        for event in early:
            self._visibility.follow(event)
        if is_begun:
            self._tell_weather()
        self._look(0.0)
        hoisted = set(map(id, early))
        rest = [event for event in truth if id(event) not in hoisted]
        last_of_combat = next((event for event in reversed(rest) if "stage" in event), None)
        for moving, run in groupby(rest, lambda event: "at" in event):
            if moving:
                self._tell_movement(list(run))
                continue
            for event in run:
                self._tell(event)
                if event is last_of_combat and is_whole:
                    self._look(1.0)
        if is_whole:
            self._look(1.0)
            if self._unseen_points:
                self._add(events.UnseenLoss(round(self._unseen_points, 9)))
            self._unseen_points = 0

    @property
    def in_sight(self) -> Collection[str]:
        return self._seen.keys()

    @property
    def site_hexes(self) -> Mapping[str, Hex]:
        return self._visibility.sites

    def _are_secret(self, truth: Sequence[Event]) -> bool:
        """Is the side told of none of the organiser's changes among these?"""
        trial = self.copy()
        for event in truth:
            trial._tell(event)
        return not any(event["type"] in BY_THE_ORGANISER for event in trial.told)

    def _follow_searches(self, truth: Sequence[Event], is_begun: bool) -> list[Event]:
        """Each holds for its whole turn, and no side is told of it. Returns the other events."""
        if is_begun:
            self._visibility.unfound.clear()
        for event in truth:
            if event["type"] == "search" and not (is_begun and event["need"] is None):
                self._visibility.follow(event)
        return [e for e in truth if e["type"] != "search" and e.get("kind") != "find"]

    def _tell_weather(self) -> None:
        """A side learns whether a spell comes only when it is due."""
        scenario = self._scenario
        for number, state in scenario.house_rules.changes(self._turn, scenario.first_turn):
            kind = scenario.house_rules.weather[number].kind
            if number not in self._missed or state == "begins":
                self._add(
                    events.Weather(number, kind, "missed" if number in self._missed else state)
                )

    def _tell_movement(self, truth: Sequence[Event]) -> None:
        steps: dict[float, dict[str, Hex]] = defaultdict(dict)
        others: dict[float, list[Event]] = defaultdict(list)
        for event in truth:
            if event["type"] != "move":
                others[event["at"]].append(event)
                continue
            for instant, place in zip(event["times"], event["path"][1:], strict=True):
                steps[instant][event["flight"]] = self._scenario.board.at(*place)
        for instant in sorted(steps.keys() | others.keys()):
            self._step(steps[instant], instant)
            now = others[instant]
            for event, following in zip(now, [*now[1:], None], strict=False):
                if event["type"] == "flak" and following and following["type"] == "revealed":
                    self._chart(following)  # Its fire gives it away.
                self._tell(event)
            if now:
                self._look(instant)
        self._flush(sorted(self._trails, key=lambda id: (self._trails[id][1][-1], id)))

    def _step(self, steps: dict[str, Hex], instant: float) -> None:
        aloft = self._visibility.aloft
        before = {id: aloft[id] for id in steps}
        aloft.update(steps)
        in_sight = self._visibility.in_sight(self._turn)
        for id, hex in steps.items():
            if self._is_own(id) or (id in self._seen and id in in_sight):
                path, times = self._trails.setdefault(id, ([self._place(before[id])], []))
                path.append(self._place(hex))
                times.append(instant)
        self._look(instant, in_sight)

    def _flush(self, flights: Iterable[str | None]) -> None:
        for id in flights:
            if id in self._trails:
                path, times = self._trails.pop(id)
                self._add(events.Move(id, path, times), at=times[-1])

    def _look(self, instant: float, in_sight: set[str] | None = None) -> None:
        in_sight = self._visibility.in_sight(self._turn) if in_sight is None else in_sight
        for id in sorted(self._seen.keys() - in_sight):
            self._lose_sight(id, instant)
        self._sight(in_sight, instant)

    def _sight(self, flights: Iterable[str], instant: float) -> None:
        for id in sorted(flights):
            hex, plan = self._visibility.aloft[id], self._scenario.flights[id]
            strength = self._visibility.strength[id]
            if id not in self._seen:
                self._add(
                    events.Sighted(id, plan.card.name, self._place(hex), strength), at=instant
                )
            self._seen[id] = hex
            self.sightings[id] = {
                "side": plan.side, "aircraft": plan.card.name, "strength": strength,
                "hex": self._written(hex), "turn": self._turn,
            }  # fmt: skip

    def _lose_sight(self, id: str, instant: float) -> None:
        self._flush([id])
        self._add(events.LostSight(id, self._place(self._seen.pop(id))), at=instant)

    def _tell(self, event: Event) -> None:
        kind, id, instant = event["type"], event.get("flight") or "", event.get("at")
        self._visibility.follow(event)
        if kind == "take_off" or (kind == "orders_given" and self._is_own(id)):
            self._setting_out.add(id)
        if kind in ("fight_opened", "fight_joined") and id:
            pair: set[str] = {id, event.get("prey") or id}
            self._sight([one for one in pair if not self._is_own(one)], instant or 0.0)
        elif kind == "pulled_back" and id in self._seen:
            self._lose_sight(id, event["at"])
        if (known := self._as_known(event)) is not None:
            self._flush([known.get("flight"), known.get("prey")])
            (self.closing if _is_closing(known, self._scenario) else self.told).append(known)
        if kind == "revealed" and self._is_own(id) and event["site"] in self._changed_unseen:
            self._changed_unseen.remove(site := event["site"])
            place, strength = (
                self._place(self.site_hexes[site]),
                self._visibility.site_strength[site],
            )
            self._add(
                events.SiteChanged(site, "changed", place, strength, None), **_instant_of(event)
            )
        if kind in ("loss", "strength_changed") and id in self._seen:
            self.sightings[id]["strength"] = event["strength"]
            if not event["strength"]:
                del self._seen[id]
        elif kind == "loss" and self._is_enemy(event):
            self._unseen_points += event["points"]
        set_out = kind == "order_begun" or (kind == "take_off" and event["resumed"])
        if set_out and (instant is not None or self._is_own(id)):
            when = 0.0 if id in self._setting_out else 1.0  # or else it is a later leg's
            self._sight(self._visibility.in_sight(self._turn), when if instant is None else instant)
        if kind == "order_begun":
            self._setting_out.discard(id)

    def _as_known(self, event: Event) -> Event | None:
        """The event with all taken out that the side does not know; or nothing."""
        kind = event["type"]
        if kind in ("phase_begun", "phase_ended", "weather", "search"):
            return None
        if kind == "handicap":
            return event
        if "fight" in event:
            return self._of_fight(event)
        if kind == "roll":
            return event if self._sees_roll(event) else None
        if kind == "site_changed":
            return self._of_changed_site(event)
        if kind == "scored":
            return event if event["side"] == self._side else None
        if kind in ("site_moved", "site_destroyed", "site_arrived"):
            own = self._scenario.sites[event["site"]].side == self._side
            secret = {"arrived": False} if kind == "site_moved" and not own else {}
            still = len(event.get("path", "")) == 1 and not own
            return event | secret if self._knows(event["site"]) and not still else None
        return self._of_enemy(event) if self._is_enemy(event) else self._of_own(event)

    def _of_changed_site(self, event: Event) -> Event | None:
        id, was_known = event["site"], self._knows(event["site"])
        if self._scenario.sites[id].side == self._side or event["hidden"] is False:
            if not (was_known or self._scenario.sites[id].side == self._side):
                self.revealed.setdefault(id, self.site_hexes[id])
            self._find(id)
            self._changed_unseen.discard(id)
            # To a side that did not know of it, a site that is revealed is like a new one.
            return event if was_known else event | {"how": "added"}
        if was_known and not event["hidden"]:
            return event
        self.known_sites.discard(id)
        self._changed_unseen.add(id)
        return event | {"how": "changed", "hex": None, "strength": None} if was_known else None

    def _of_fight(self, event: Event) -> Event | None:
        kind = event["type"]
        if kind == "ammunition":
            own = {id: left for id, left in event["rounds_left"].items() if self._is_own(id)}
            return event | {"rounds_left": own} if own else None
        if not self._is_enemy(event):
            return event
        if kind == "modified":
            return None
        fate = {"fate": "withdrew"} if event.get("fate") == "recalled" else {}
        return event | _ENEMY_IN_FIGHTS.get(kind, {}) | fate

    def _sees_roll(self, roll: Event) -> bool:
        owner = roll["owner"]
        if owner in self._scenario.sites:
            return self._dice_are_seen
        return self._is_own(owner) or (roll["kind"] == "bombs" and owner in self._seen)

    def _of_enemy(self, event: Event) -> Event | None:
        seen = event["flight"] in self._seen
        if event["type"] == "flak":
            self._dice_are_seen = seen
        if event["type"] == "bombed" and not seen:
            return event | {"flight": None}
        return event if seen and event["type"] in _OUTWARD else None

    def _of_own(self, event: Event) -> Event | None:
        kind, plan = event["type"], self._scenario.flights[event["flight"]]
        if kind == "order_begun":
            self._begun.add((plan.id, event["order"], event["leg"]))
        elif kind == "orders_given":
            if any(ORDERS[one["type"]].has_quarry for one in event["orders"]):
                self._sent_to_hunt = self._sent_to_hunt | {plan.id}
            replaced = [(plan.id, number) for number in event["replaces"]]
            self.closing = [
                e for e in self.closing if (e.get("flight"), e.get("order")) not in replaced
            ]
        elif event.get("result") == "recalled":
            # An intercept that has not begun may have been dropped already, unknown to its side.
            has_begun = (plan.id, event["order"], event["leg"]) in self._begun
            return event if has_begun else None
        elif kind in ("revealed", "bombed"):
            self._chart(event)
        elif kind == "flak":
            self._dice_are_seen = self._knows(event["site"])
            if not self._dice_are_seen:
                self.fired_on |= {(self._scenario.board.at(*event["hex"]), event["site"])}
                return event | {"site": None}
        elif kind == "waiting" and event["reason"] not in _OWN_REASONS:
            plans = self._scenario.possible_plans(plan.id)
            written = any(mission.order.has_quarry for one in plans for mission in one.missions)
            if written or plan.id in self._sent_to_hunt:
                return None
        elif kind == "order_ended" and ORDERS[event["order_type"]].has_quarry:
            unseen = event["result"] == "not_flown" or str(event["reason"]).startswith(
                ("quarry_never", "quarry_not", "quarry_destroyed")
            )
            if unseen and event["reason"] not in _OWN_REASONS:
                return event | {"reason": NO_QUARRY}
        return event

    def _chart(self, event: Event) -> None:
        if self._is_own(event["flight"]) and not self._knows(event["site"]):
            self.revealed.setdefault(event["site"], self._visibility.sites[event["site"]])
            self._find(event["site"])

    def _find(self, site: str) -> None:
        self.known_sites.add(site)
        self.fired_on = frozenset(one for one in self.fired_on if one[1] != site)

    def _knows(self, site: str) -> bool:
        return site in self.known_sites

    def _is_own(self, flight: str) -> bool:
        return self._scenario.flights[flight].side == self._side

    def _is_enemy(self, event: Event) -> bool:
        return bool(event.get("flight")) and not self._is_own(event["flight"])

    def _place(self, hex: Hex) -> Place:
        return list(self._scenario.board.positions[hex])

    def _add(self, event: NamedTuple, **context: float) -> None:
        self.told.append(events.record(self._turn, context, event))


def _is_closing(event: Event, scenario: Scenario) -> bool:
    if event["type"] == "scored":
        return scenario.objectives[event["objective"]].type == "survive"
    unflown = event.get("result") == "not_flown" and event["reason"] != "sortie_ended"
    return unflown or event.get("result") == "unfinished"


def _instant_of(event: Event) -> dict[str, float]:
    return {"at": event["at"]} if "at" in event else {}
