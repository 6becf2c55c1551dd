"""Codes, ids and hexes in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from airsim.base.language import localized, phrase, tr
from airsim.base.spelling import RUSSIAN_SIDES, RUSSIAN_TERRAIN
from airsim.orders import ORDERS
from airsim.orders.base import Order
from airsim.rules.cards import Card
from airsim.rules.events import Place
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import read_plain_orders
from airsim.scenario.plans import FlightPlan, Mission, SitePlan

REASONS = {
    "absent": phrase("not present in this run"),
    "after": phrase("waiting for another flight"),
    "airfield_destroyed": phrase("airfield destroyed"),
    "capacity": phrase("no take-off left at the airfield"),
    "cornered": phrase("has just failed to withdraw"),
    "destroyed": phrase("destroyed"),
    "earlier_order": phrase("an earlier order was still standing"),
    "endurance": phrase("endurance"),
    "failed_fortitude": phrase("failed fortitude"),
    "flak": phrase("turned back by flak"),
    "flee": phrase("ordered to flee from fights"),
    "grounded": phrase("grounded"),
    "no_ammunition": phrase("out of ammunition"),
    "no_flying": phrase("the weather or a house rule forbids take-off"),
    "no_quarry": phrase("it found no quarry"),
    "no_guns": phrase("no guns for this round"),
    "ordered": phrase("ordered to withdraw"),
    "phase_ended": phrase("the phase ended"),
    "quarry_got_away": phrase("quarry got away"),
    "quarry_slipped": phrase("quarry slipped away"),
    "reloading": phrase("reloading"),
    "returned": phrase("order over"),
    "sortie_ended": phrase("the sortie ended first"),
    "start": phrase("its turn to take off has not come"),
    "turnaround": phrase("turning around"),
    "withdraw_after": phrase("fought as many stages as ordered"),
    "withdraw_at": phrase("down to the strength at which it leaves"),
}
RESULTS = {
    "completed": phrase("completed"),
    "failed": phrase("failed"),
    "not_flown": phrase("not flown"),
    "recalled": phrase("recalled"),
    "unfinished": phrase("unfinished"),
}
FATES = {
    "destroyed": phrase("destroyed"),
    "withdrew": phrase("withdrew"),
    "slipped": phrase("slipped away"),
    "held": phrase("remained"),
    "unresolved": phrase("unresolved"),
    "recalled": phrase("endurance"),
}
ROLLS = {
    "initiative": phrase("initiative"),
    "speed": phrase("speed"),
    "maneuver": phrase("maneuver"),
    "fire": phrase("fire"),
    "gunners": phrase("gunners"),
    "bombs": phrase("bombs"),
    "flak": phrase("flak"),
    "fortitude": phrase("fortitude"),
    "find": phrase("search"),
    "contest": phrase("contest"),
    "shot": phrase("shot"),
    "pick": phrase("pick"),
}
COMMANDS = {
    "attack": phrase("attack"),
    "press_on": phrase("press on"),
    "withdraw": phrase("withdraw"),
}
_WEATHER = (
    phrase("cloud"),
    phrase("rain"),
    phrase("storm"),
    phrase("fog"),
    phrase("night"),
    phrase("darkness"),
)
_OBJECTIVES = {
    "recon": phrase("recon over {hex}"),
    "landing": phrase("landing at {hex}"),
    "cover": phrase("cover of {hex}"),
    "arrive": phrase("arrival of {site}"),
    "survive": phrase("survival of {site}"),
}


def modifier(name: str) -> str:
    """A modifier or a kind of weather. Only the built-in kinds have translations."""
    return tr(name) if name in _WEATHER else " ".join(name.split())


def terrain(name: str) -> str:
    return localized(name, RUSSIAN_TERRAIN.get(name.casefold()))


def reasons() -> dict[str, str]:
    return {code: text for kind in ORDERS.values() for code, text in kind.reasons.items()} | REASONS


def reason(code: str) -> str:
    return tr(REASONS.get(code) or reasons().get(code, code))


def roll(kind: str) -> str:
    return tr(ROLLS.get(kind, kind))


def outcome(result: str, why: str | None) -> str:
    return f"{tr(RESULTS[result])}: {reason(why)}" if why else tr(RESULTS[result])


def aircraft(card: Card) -> str:
    return localized(card.name, card.russian)


def side(id: str) -> str:
    return localized(id, RUSSIAN_SIDES.get(id.casefold()))


def handicap(points: Mapping[str, float], *, is_once: bool) -> str:
    """A campaign's is added once, and a scenario's in each phase."""
    text = (
        tr("Handicap for the whole game: {points}.")
        if is_once
        else tr("Handicap in this phase: {points}.")
    )
    return text.format(points=points_by_side(points))


def points_by_side(points: Mapping[str, float]) -> str:
    return ", ".join(f"{side(id)} {n:+g}" for id, n in points.items())


def piece(plan: FlightPlan | SitePlan) -> str:
    return " ".join(localized(plan.name, plan.russian).split())


def objective_name(scenario: Scenario, id: str) -> str:
    spec = scenario.objectives[id]
    return " ".join(localized(spec.name or id, spec.russian).split())


class Words:
    """The names that one scenario gives to things."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario

    def name(self, id: str) -> str:
        flights = self._scenario.flights
        if id in self._scenario.groups:
            return piece(flights[f"{id}-1"]).removesuffix("1").rstrip("-№ ")
        owner = flights.get(id) or self._scenario.sites.get(id)
        return " ".join(id.split()) if owner is None else piece(owner)

    def names(self, ids: list[str]) -> str:
        return ", ".join(map(self.name, ids))

    def aircraft(self, flight: str) -> str:
        return aircraft(self._scenario.flights[flight].card)

    def hex(self, place: Place) -> str:
        return self._scenario.names.title(self._scenario.board.at(*place))

    def weather(self, number: int) -> str:
        """A spell's kind and turns."""
        spell, turns = self._scenario.house_rules.weather[number], self._scenario.turns
        first, last = spell.first_turn, min(spell.last_turn, max(turns, spell.first_turn))
        when = tr("turns {first}–{last}", first=first, last=last)
        if first == last:
            when = tr("turn {turn}", turn=first)
        return f"{modifier(spell.kind)} ({when})"

    def last_seen(self, flight: str) -> str:
        seen = self._scenario.sightings[flight]
        if seen.hex is None or seen.turn is None:
            return tr("not sighted") if seen.aircraft is None else tr("sighted earlier")
        values = {"hex": self._scenario.names.title(seen.hex), "turn": seen.turn}
        if seen.strength == 0:
            text = tr("shot down over {hex} in turn {turn}", **values)
        else:
            text = tr("last seen over {hex} in turn {turn}", **values)
        return text + (f" ({tr('phase')} {seen.phase})" if seen.phase else "")

    def objective(self, id: str) -> str:
        """An objective's name, and what it asks for."""
        spec = self._scenario.objectives[id]
        hex = "" if spec.hex is None else self._scenario.names.title(spec.hex)
        task = tr(_OBJECTIVES[spec.type], hex=hex, site=spec.site and self.name(spec.site))
        return f"{objective_name(self._scenario, id)} ({task})"

    def order(self, order_type: str, terms: Mapping[str, Any]) -> str:
        spelled = dict(terms)
        for key, value in terms.items():
            if key == "hex":
                spelled[key] = self.hex(value)
            elif key == "flights":
                spelled[key] = self.names(value)
            elif key in ("flight", "site", "airfield"):
                spelled[key] = self.name(value)
        return ORDERS[order_type].describe(spelled)

    def as_written(self, flight: str, orders: Sequence[Mapping[str, Any]]) -> str:
        """A list of orders that a flight was given in play."""
        sorties = self._sorties(flight, orders)
        chains = [" → ".join(self._of_order(leg.order) for leg in one.legs()) for one in sorties]
        starts = [one.order.start for one in sorties]
        return "; ".join(
            tr("{order}, from turn {turn}", order=chain, turn=start) if start > 1 else chain
            for chain, start in zip(chains, starts, strict=True)
        )

    def legs_of(self, flight: str, orders: Sequence[Mapping[str, Any]]) -> list[tuple[str, bool]]:
        """Each order in such a list, and whether its sortie repeats."""
        return [
            (self._of_order(leg.order), sortie.order.repeat)
            for sortie in self._sorties(flight, orders)
            for leg in sortie.legs()
        ]

    def _sorties(self, flight: str, orders: Sequence[Mapping[str, Any]]) -> Sequence[Mission]:
        scenario = self._scenario
        return read_plain_orders(scenario.flights[flight], orders, scenario.read_flight, [])

    def _of_order(self, order: Order) -> str:
        terms = order.terms()
        if "hex" in terms:
            terms["hex"] = list(self._scenario.board.positions[terms["hex"]])
        return self.order(order.keyword, terms)

    def planned(self, flight: str, number: int, leg: int) -> str:
        """An order as the file gives it, with `?` for whatever is drawn at random."""
        scenario = self._scenario
        orders = [
            mission.order
            for plan in scenario.possible_plans(flight)
            for mission in plan.legs()
            if (mission.number, mission.leg) == (number, leg)
        ]
        options = list(dict.fromkeys(map(self._of_order, orders)))
        return " / ".join(options[:2]) + (" / ..." if len(options) > 2 else "")
