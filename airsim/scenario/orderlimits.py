"""Holding the orders that a side gives to the scenario's `limits`.

Everything here works on the side's own view, so a refusal tells it nothing new.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from airsim.base.errors import Problem
from airsim.base.language import tr, tr_count
from airsim.orders import ORDERS
from airsim.orders.base import HexOrder, Order
from airsim.orders.planning_context import Keys
from airsim.reading.yamlfile import one_line
from airsim.rules.board import Hex
from airsim.scenario.limits import OrderLimits
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan, Mission

# A sortie that differs from the scenario's only in these keys is still the scenario's own.
_NOT_THE_TASK = {"doctrine", "points", "troops", "then"}


class _Breach(NamedTuple):
    key: str
    limit: str  # in words
    remedy: Keys  # changes to the order; None removes a key


def allowed_types(limits: OrderLimits | None, plan: FlightPlan) -> list[str]:
    """The types of order that a side may give to this flight."""
    if limits is None:
        return list(ORDERS)
    if (listed := limits.listed_for(plan.card)) is not None:
        return [name for name in ORDERS if name in listed]
    flight = plan.idle.combatant
    return [name for name, kind in ORDERS.items() if not limits.is_standard or kind.suits(flight)]


def watch_posts(view: Scenario, side: str) -> list[Hex]:
    """The hexes near which the side's intercepts may wait: those of its sites and airfields."""
    return [site.hex for site in view.sites.values() if site.side == side]


def breaches(view: Scenario, plan: FlightPlan) -> Iterator[Problem]:
    """`plan` has a flight's new orders, and `view` still has those that they replace."""
    if view.limits is None:
        return
    standing = {
        (sortie.number, repr(task := _task(sortie))): task
        for earlier in view.possible_plans(plan.id)
        for sortie in earlier.missions
    }
    own = view.flights[plan.id]
    exempt = [*standing.values(), *map(_task, own.given_up)]
    if own.state is not None and own.state.leg:  # The rest of the sortie that it is flying.
        exempt.append(_task(own.missions[0])[own.state.leg :])
    for sortie in plan.missions:
        if _task(sortie) in exempt:
            exempt.remove(_task(sortie))
        else:
            yield from _SortieCheck(view, view.limits, plan).problems(sortie)


def _task(sortie: Mission) -> list[Any]:
    return [
        (leg.order.keyword, {key: value for key, value in leg.order if key not in _NOT_THE_TASK})
        for leg in sortie.legs()
    ]


class _SortieCheck(NamedTuple):
    view: Scenario
    limits: OrderLimits
    plan: FlightPlan

    def problems(self, sortie: Mission) -> list[Problem]:
        """Each names its limit, and the same sortie with all of its breaches mended."""
        found: list[tuple[Mission, _Breach]] = []
        mended: list[list[Keys]] = [[]]
        loads, most_loads = 0, self.limits.loads
        for leg in sortie.legs():
            if leg.order.keyword not in allowed_types(self.limits, self.plan):
                found.append((leg, _Breach("type", self._types_in_words(), {})))
                # It takes a sortie of its own, since not every order can stand in a chain.
                mended += [self._substitute(leg.order), []]
                loads = 0
                continue
            loads += leg.order.uses_load
            if most_loads is not None and loads > most_loads:
                limit = tr_count(
                    "limits.loads allows {count} strike or landing in a sortie",
                    "limits.loads allows {count} strikes or landings in a sortie",
                    most_loads,
                )
                found.append((leg, _Breach("", limit, {})))
                mended.append([])
                loads = 1
            keys = leg.node.plain() | {"then": None}
            for breach in self._breaches_of(leg.order):
                found.append((leg, breach))
                keys |= breach.remedy
            mended[-1].append({key: value for key, value in keys.items() if value is not None})
        if not found:
            return []
        sorties = [one_line(_chained(legs)) for legs in mended if legs]
        nearest = sorties[0] if len(sorties) == 1 else f"[{', '.join(sorties)}]"
        text = tr("{limit}; the nearest order that is allowed is {order}")
        return [
            (leg.node.get(breach.key) if breach.key else leg.node).problem(
                text.format(limit=breach.limit, order=nearest)
            )
            for leg, breach in found
        ]

    def _breaches_of(self, order: Order) -> Iterator[_Breach]:
        most = self.limits.radius.get(order.keyword)
        radius, zone = getattr(order, "radius", None), order.alert_zone()
        is_too_wide = most is not None and radius is not None and radius > most
        if order.has_quarry and zone is None:  # Its radius is not in use.
            yield from self._trailing(order.terms().get("flight"), most)
        elif is_too_wide:
            limit = tr("limits.radius allows at most {most} for this type of order", most=most)
            yield _Breach("radius", limit, {"radius": most})
        if zone is not None and self.limits.watch is not None:
            post = self._nearest_post(zone[0])
            if self.view.board.distance(post, zone[0]) > self.limits.watch:
                area = self.view.board.area(post, self.limits.watch)
                nearest = min(area, key=lambda hex: self.view.board.distance(hex, zone[0]))
                limit = tr(
                    "limits.watch allows only a hex within {most} of your sites and airfields",
                    most=self.limits.watch,
                )
                yield _Breach("hex", limit, {"hex": self.view.names.written(nearest)})
        awaited = None if order.after is None else self.view.flights[order.after.flight]
        if self.limits.is_standard and awaited is not None and awaited.side != self.plan.side:
            limit = tr("the limits let a flight wait only for the orders of its own side")
            yield _Breach("after", limit, {"after": None})

    def _trailing(self, quarry: str | None, most_radius: int | None) -> Iterator[_Breach]:
        """With no hex, an intercept would follow its quarry from an unseen take-off."""
        seen = self.view.sightings.get(quarry or "")
        if self.limits.is_standard and seen is not None and not seen.in_sight:
            home = self.view.sites[self.plan.airfield].hex
            post = self._nearest_post(home if seen.hex is None else seen.hex)
            limit = tr("the limits ask for a hex too, since that flight is not in sight now")
            remedy = {"hex": self.view.names.written(post), "radius": most_radius}
            yield _Breach("flight", limit, remedy)

    def _nearest_post(self, hex: Hex) -> Hex:
        posts = watch_posts(self.view, self.plan.side)
        return min(posts, key=lambda post: self.view.board.distance(post, hex))

    def _types_in_words(self) -> str:
        types = ", ".join(allowed_types(self.limits, self.plan)) or "[]"
        return tr("limits.orders allows this aircraft only: {types}", types=types)

    def _substitute(self, order: Order) -> list[Keys]:
        """The first allowed type of order that can go to the same hex, if there is one."""
        terms = order.terms()
        site = self.view.sites.get(terms.get("site") or terms.get("airfield") or "")
        hex = terms.get("hex") if site is None else site.hex
        home = self.view.sites[self.plan.airfield].hex
        if hex is None or not self.view.board.connected(home, hex):
            return []
        for name in allowed_types(self.limits, self.plan):
            kind = ORDERS[name]
            needed = [key for key, field in kind.model_fields.items() if field.is_required()]
            if issubclass(kind, HexOrder) and needed == ["hex"]:
                keys = {"type": name, "hex": self.view.names.written(hex)}
                for breach in self._breaches_of(kind.model_construct(hex=hex)):
                    keys |= breach.remedy
                return [keys]
        return []


def _chained(legs: list[Keys]) -> Keys:
    return legs[0] | {"then": _chained(legs[1:])} if legs[1:] else legs[0]
