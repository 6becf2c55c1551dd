"""Rules of thumb for bombers: which targets, in which order, by which way, and when."""

from collections.abc import Sequence
from typing import NamedTuple

from airsim.engine.phase.pieces import Flight
from airsim.features.planner.order_options import OrderOptions
from airsim.features.planner.recipes import AIRFIELDS, PARKED, POINTS, Recipe
from airsim.features.planner.routes import Route, Routes
from airsim.orders.planning_context import Keys
from airsim.orders.strike import Strike
from airsim.scenario.model import Scenario
from airsim.scenario.plans import SitePlan

_MOST_TARGETS = 3  # in one flight's orders
_FAIR_WEATHER = 0.6  # of the hits that the best turn would give
_SURE_KILL = 1.25  # hits that are expected, for each point of a target's strength
_LUCKY = 1.3  # times the expected hits


class Sortie(NamedTuple):
    route: Route
    turns: int  # to the target, the turn of the take-off included


def worth_of(view: Scenario, site: SitePlan) -> float:
    """The points that hang on a site, as far as the view tells."""
    goals = [one.points for one in view.objectives.values() if one.site == site.id]
    return (0 if site.scored else site.points) + sum(goals)


def ranked(view: Scenario, sites: Sequence[SitePlan], bases: Sequence[int]) -> list[SitePlan]:
    """Those that give the most for the fewest bombs and the shortest flight come first."""

    def appeal(site: SitePlan) -> float:
        way = min((view.board.distance(site.hex, base) for base in bases), default=0)
        return worth_of(view, site) / (site.strength - site.damage + 4) / (way + 8)

    return sorted(sites, key=appeal, reverse=True)


class Raids:
    def __init__(self, options: OrderOptions, routes: Routes, *, has_days_to_come: bool) -> None:
        self._view, self._sky, self._turns = options.view, options.sky, options.turns
        self._routes, self._has_days_to_come = routes, has_days_to_come
        self._enemies = [
            one
            for one in options.view.sites.values()
            if one.side != options.side and one.damage < one.strength
        ]

    def orders(self, ids: Sequence[str], recipe: Recipe) -> dict[str, list[Keys]]:
        """For those of these flights that have something to bomb."""
        free = [self._sky.flights[id] for id in ids]
        targets, orders = self._targets(free, recipe), dict[str, list[Keys]]()
        for target in targets:
            aim = "aircraft" if recipe.aim == PARKED and target is targets[0] else None
            package = self._package(free, target, recipe)
            arrival = self._arrival(package, target, recipe)
            for me, sortie in package.items():
                first = self._strike(target, sortie, aim)
                if arrival > self._earliest(me, sortie):
                    first["arrive"] = arrival
                others = [one for one in targets if one is not target]
                ends = max(arrival, self._earliest(me, sortie))
                orders[me.id] = self._with_later(me, first, sortie, ends, others)
                free.remove(me)
        return orders

    def _targets(self, bombers: Sequence[Flight], recipe: Recipe) -> list[SitePlan]:
        bases = [me.hex for me in bombers]
        paying = [
            one
            for one in ranked(self._view, self._enemies, bases)
            if worth_of(self._view, one) > 0 and self._is_worth_beginning(one, bombers)
        ]
        fields = [one for one in self._enemies if one.kind == "airfield"]
        fields.sort(key=lambda one: sum(self._view.board.distance(one.hex, at) for at in bases))
        leading = fields if recipe.aim != POINTS and fields else paying
        if not leading:
            return []
        first = leading[recipe.first % len(leading)]
        rest = [*(fields if recipe.aim == AIRFIELDS else ()), *paying]
        return list({one.id: one for one in (first, *rest)}.values())

    def _is_worth_beginning(self, site: SitePlan, bombers: Sequence[Flight]) -> bool:
        """Damage alone scores nothing, though it carries over to the next day."""
        hits = 0.0
        for me in bombers:
            if sortie := self._sortie(me, site, 0):
                spare = self._turns[-1] - self._earliest(me, sortie)
                hits += (
                    (1 + spare // self._cycle(me, sortie)) * me.plan.card.bombs * me.strength / 2
                )
        return hits > 0 and (self._has_days_to_come or _LUCKY * hits >= site.strength - site.damage)

    def _package(
        self, free: Sequence[Flight], target: SitePlan, recipe: Recipe
    ) -> dict[Flight, Sortie]:
        able = {me: sortie for me in free if (sortie := self._sortie(me, target, recipe.detour))}
        if recipe.is_massed:
            return able
        package, needed = {}, _SURE_KILL * (target.strength - target.damage)
        for me in sorted(able, key=lambda me: self._earliest(me, able[me])):
            if needed > 0:
                package[me] = able[me]
                needed -= me.plan.card.bombs * me.strength / 2
        return package

    def _sortie(self, me: Flight, target: SitePlan, detour: int) -> Sortie | None:
        """None if the flight cannot get there in time. A detour that is too long is left out."""
        board, turn = self._view.board, max(me.ready, self._turns.start)
        if not board.connected(me.hex, target.hex):
            return None
        route = self._routes.to(target.hex, me, turn, detour)
        way = self._sky.route(me.side, me.hex, [*route.via, target.hex], route.avoids_flak)
        turns = self._sky.turns_to_fly(me, me.hex, way, turn)
        last = min(me.last_turn_aloft(me.took_off if me.in_air else turn), self._turns[-1])
        if turn + turns - 1 <= last:
            return Sortie(route, turns)
        return self._sortie(me, target, 0) if detour else None

    def _earliest(self, me: Flight, sortie: Sortie) -> int:
        return max(me.ready, self._turns.start) + sortie.turns - 1

    def _cycle(self, me: Flight, sortie: Sortie) -> int:
        """The turns from one strike to the next."""
        return min(2 * sortie.turns, me.plan.card.endurance) + me.home.plan.turnaround

    def _arrival(self, package: dict[Flight, Sortie], target: SitePlan, recipe: Recipe) -> int:
        """The turn before which none of them is to be over the target."""
        on_the_ground = {me: one for me, one in package.items() if not me.in_air}
        if len(on_the_ground) < len(package) or not package:
            return 0  # A flight in the air would turn for home to wait.
        earliest = [self._earliest(me, sortie) for me, sortie in package.items()]
        last = self._turns[-1]
        if not recipe.is_timed:
            return min(min(earliest) + recipe.delay, last)
        # A straggler that is far behind is not waited for.
        together = max(one for one in earliest if one <= min(earliest) + 2)
        turns = range(min(together + recipe.delay, last), last + 1)
        hits = {turn: sum(self._hits(me, target, turn) for me in package) for turn in turns}
        return next(turn for turn in turns if hits[turn] >= _FAIR_WEATHER * max(hits.values()))

    def _hits(self, me: Flight, target: SitePlan, turn: int) -> float:
        there = me.combatant.under(self._sky.holding(me, target.hex, turn))
        return there.card.bombs * me.strength * there.bomb_faces / 6

    def _strike(self, target: SitePlan, sortie: Sortie, aim: str | None = None) -> Keys:
        route, written = sortie.route, self._view.names.written
        keys: Keys = {"type": Strike.keyword, "site": target.id} | ({"aim": aim} if aim else {})
        if route.via:
            keys["via"] = [written(hex) for hex in route.via]
        if route.avoids_flak:
            keys["avoid"] = ["flak"]
        if route.is_return_under_fire and route.via:  # Only an order can steer the way home.
            *back, last = map(written, reversed(route.via))
            keys["then"] = {"type": "recon", "hex": last} | ({"via": back} if back else {})
        return keys

    def _with_later(
        self, me: Flight, first: Keys, sortie: Sortie, ends: int, others: Sequence[SitePlan]
    ) -> list[Keys]:
        """An order that repeats is dropped when its site is destroyed, and the next one begins."""
        if ends + self._cycle(me, sortie) - sortie.turns + 1 > self._turns[-1]:
            return [first]
        later = [self._strike(one, way) for one in others if (way := self._sortie(me, one, 0))]
        orders = [first, *later][:_MOST_TARGETS]
        return [keys if "aim" in keys else keys | {"repeat": True} for keys in orders]
