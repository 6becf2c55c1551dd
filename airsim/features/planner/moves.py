"""Plans that are worth a trial: whole ones, and changes to one flight or to a package."""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from airsim.features.planner.order_options import (
    OrderOptions,
    Proposal,
    edited,
    has_scenario_only_keys,
)
from airsim.features.planner.plans import Plan
from airsim.features.planner.recipes import WELL_KNOWN, Recipe, any_recipe, varied
from airsim.features.planner.rules_of_thumb import RulesOfThumb
from airsim.orders.base import Order
from airsim.orders.planning_context import Keys
from airsim.reading.normalize import RANDOM

Change = dict[str, list[Keys]]  # new orders, by flight
Move = Callable[[Change], Change | None]  # draws a change to those orders, if it finds one

_DRAWS_FOR_A_CANDIDATE = 6
_DRAWS_FOR_A_PLAN = 3
_TIMING = ("start", "arrive", "delay")
_MOST_SORTIES = 3
_LARGEST_PACKAGE = 5


class Moves:
    """Draws changes to a plan with a seeded generator, since there are too many to try them all."""

    def __init__(
        self,
        options: OrderOptions,
        flights: Sequence[str],
        rng: random.Random,
        *,
        is_own_master: bool = False,
        has_days_to_come: bool = False,
    ) -> None:
        """If it `is_own_master`, it ignores the written orders except those that earn points."""
        self.options, self.flights, self._rng = options, list(flights), rng
        self._thumb = RulesOfThumb(options, has_days_to_come=has_days_to_come)
        self._is_own_master = is_own_master
        self._written = Plan.written(options.view, options.side).orders()
        for id in flights if is_own_master else ():
            if not has_scenario_only_keys(self._written[id]):
                self._written[id] = []
        self.written = Plan.of(self._written)
        self.recipes: dict[Plan, Recipe] = {}  # from which each plan was built, or has descended

    def built(self, recipe: Recipe) -> Plan:
        plan = self.written.changed(self._thumb.orders(self.flights, recipe, self.written))
        self.recipes.setdefault(plan, recipe)
        return plan

    def whole_plans(self, count: int) -> list[Plan]:
        """The well-known ones first."""
        drawn = (any_recipe(self._rng) for _ in range(_DRAWS_FOR_A_PLAN * count))
        return self._distinct(chain((one.recipe for one in WELL_KNOWN), drawn), count)

    def akin_to(self, plans: Sequence[Plan], count: int) -> list[Plan]:
        """Whole plans from recipes like theirs."""
        known = [self.recipes[one] for one in plans if one in self.recipes] or [Recipe()]
        draws = range(_DRAWS_FOR_A_PLAN * count)
        return self._distinct((varied(self._rng.choice(known), self._rng) for _ in draws), count)

    def rebuilt(self, plan: Plan, flights: Sequence[str], recipes: Sequence[Recipe]) -> list[Plan]:
        """One plan with these flights at home, and one with their orders from each recipe."""
        changes: list[Change] = [{id: [] for id in flights}]
        changes += [self._thumb.orders(flights, recipe, plan) for recipe in recipes]
        return list(dict.fromkeys(map(plan.changed, changes)))

    def single_edits(self, plan: Plan) -> tuple[list[Plan], list[Plan]]:
        """The plan with one change of timing; and with another key changed or an order left out."""
        timed, others = dict[Plan, None](), dict[Plan, None]()
        for id, own in plan.orders().items():
            for n, keys in enumerate(own if id in self.flights else ()):
                others[plan.changed({id: _without(own, n)})] = None
                for key, changed in self.options.adjusted(id, keys):
                    if changed != keys and self._is_sound(edit := {id: _with(own, n, changed)}):
                        (timed if key in _TIMING else others)[plan.changed(edit)] = None
        return self._rng.sample([*timed], len(timed)), self._rng.sample([*others], len(others))

    def _distinct(self, recipes: Iterable[Recipe], count: int) -> list[Plan]:
        found: dict[Plan, None] = {}
        for recipe in recipes:
            if len(found) == count:
                break
            found[self.built(recipe)] = None
        return list(found)

    def shuffled(self) -> list[str]:
        """The flights in random order, so that a short search does not favour the first ones."""
        return self._rng.sample(self.flights, len(self.flights))

    def of_flight(self, plan: Plan, id: str, count: int) -> list[Plan]:
        moves = [self._replace, self._adjust] * 4 + [self._add_sortie] * 3 + [self._take_away]
        retimed = self._retimed(plan, id)[: count // 4]
        drawn = self._draw(plan, [partial(move, id) for move in moves], count - len(retimed) - 1)
        # Of changes that do equally well the first is taken, so no flight goes up for nothing.
        at_home = [plan.changed({id: []})] if plan.orders()[id] else []
        return list(dict.fromkeys(at_home + retimed + drawn))

    def of_packages(self, plan: Plan, count: int) -> list[Plan]:
        moves = [self._mass] * 3 + [self._escorted] * 2
        return self._draw(plan, [*moves, self._redirect, self._shift, self._swap], count)

    def without_each(self, plan: Plan) -> dict[tuple[str, int], Plan]:
        """By flight and number of the order that is left out."""
        orders = plan.orders()
        return {
            (id, n): plan.changed({id: _without(orders[id], n)})
            for id in self.flights
            for n in range(len(orders[id]))
        }

    def plainer(self, plan: Plan, id: str) -> list[Plan]:
        """Plans that give the flight fewer keys, or its written orders, the simplest first."""
        now = plan.orders()[id]
        if now == self._written[id]:
            return []
        lists = [self._written[id], *(_without(now, n) for n in range(len(now)))]
        for n, keys in enumerate(now):
            for key, value in keys.items():
                if (
                    key in Order.model_fields
                    and key != "then"
                    and not has_scenario_only_keys({key: value})
                ):
                    inner = value if key == "doctrine" else ()
                    cuts: list[Keys] = [{key: None}, *({key: {one: None}} for one in inner)]
                    lists += [_with(now, n, edited(keys, cut)) for cut in cuts]
        sound = (plan.changed({id: own}) for own in lists if self._is_sound({id: own}))
        return [one for one in dict.fromkeys(sound) if one != plan]

    def _draw(self, plan: Plan, moves: Sequence[Move], count: int) -> list[Plan]:
        orders, found = plan.orders(), {plan: None}
        for _ in range(_DRAWS_FOR_A_CANDIDATE * count):
            change = self._rng.choice(moves)(orders)
            if change and self._is_sound(change):
                found[plan.changed(change)] = None
            if len(found) > count:
                break
        return list(found)[1:]

    def _is_sound(self, change: Change) -> bool:
        """Are all the orders that differ from the written ones allowed?"""
        new = {id: own for id, own in change.items() if own != self._written[id]}
        if self._is_own_master and f'"{RANDOM}":' in json.dumps(new):  # No lots are drawn in play.
            return False
        return all(self.options.read_all(id, own) is not None for id, own in new.items())

    # One flight

    def _replace(self, id: str, orders: Change) -> Change | None:
        new = self._new_order(id, orders)
        return new and {id: [self._timed(new)]}

    def _add_sortie(self, id: str, orders: Change) -> Change | None:
        new = self._new_order(id, orders) if 0 < len(orders[id]) < _MOST_SORTIES else None
        if new is None:
            return None
        return {id: self._rng.choice([[*orders[id], new.keys], [new.keys, *orders[id]]])}

    def _take_away(self, id: str, orders: Change) -> Change | None:
        fewer = [_without(orders[id], n) for n in range(len(orders[id]))]
        return {id: self._rng.choice([[], self._written[id], *fewer])}

    def _adjust(self, id: str, orders: Change) -> Change | None:
        if not orders[id]:
            return None
        n = self._rng.randrange(len(orders[id]))
        keys = orders[id][n]
        # Two changes at once can cross a dip that neither crosses alone.
        for _ in range(self._rng.choice((1, 1, 2))):
            by_key = defaultdict(list)
            for key, changed in self.options.adjusted(id, keys):
                by_key[key].append(changed)
            if by_key:
                keys = self._rng.choice(self._rng.choice(list(by_key.values())))
        return {id: _with(orders[id], n, keys)}

    def _retimed(self, plan: Plan, id: str) -> list[Plan]:
        """Every change of timing. Timing decides who meets whom, so it is not left to the draw."""
        own = plan.orders()[id]
        changes = [
            {id: _with(own, 0, keys)}
            for first in own[:1]
            for key, keys in self.options.adjusted(id, first)
            if key in _TIMING
        ]
        plans = dict.fromkeys(plan.changed(one) for one in changes if self._is_sound(one))
        others = [one for one in plans if one != plan]
        return self._rng.sample(others, len(others))

    def _new_order(self, id: str, orders: Change) -> Proposal | None:
        """A kind is drawn first, so that one with few proposals is not crowded out."""
        kinds = [own for own in self.options.proposed(id).values() if own]
        # A kind with a single proposal would otherwise be drawn again and again.
        weights = [min(len(own), 8) ** 0.5 for own in kinds]
        for own in self._rng.choices(kinds, weights, k=3) if kinds else ():
            new = self.options.flyable(id, self._rng.choice(own))
            if new and all(
                any(orders.get(other, True) for other in either) for either in new.order.waits_for()
            ):
                return new
        return None

    def _timed(self, new: Proposal) -> Keys:
        """The order, which two times in five gets a later start unless it has a time already."""
        if new.keys.keys() & {"start", "arrive"} or self._rng.random() < 0.6:
            return new.keys
        turns = self.options.turns
        start = self._rng.choice(turns[: len(turns) * 2 // 3 + 1])
        return new.keys if start == turns.start else new.keys | {"start": start}

    # Packages

    def _escorted(self, orders: Change) -> Change | None:
        lead = self._rng.choice(self.flights)
        change = self._replace(lead, orders)
        return change and self._with_escorts(change, self._rng.randint(1, 2))

    def _mass(self, orders: Change) -> Change | None:
        """Several flights on one task, for what one alone cannot destroy or stop."""
        lead = self._rng.choice(self.flights)
        new = self._new_order(lead, orders)
        if new is None:
            return None
        cards = {id: self.options.view.flights[id].card for id in self.flights}
        others = [id for id in self.flights if id != lead and self._may_share(id, new.keys)]
        # Bombers go with bombers, and fighters with fighters, before any are mixed.
        self._rng.shuffle(others)
        others.sort(key=lambda id: (cards[id].bombs > 1) != (cards[lead].bombs > 1))
        group = [lead, *others[: self._rng.randrange(1, _LARGEST_PACKAGE)]]
        return self._with_escorts(self._together(group, new), self._rng.choice((0, 0, 1, 2)))

    def _redirect(self, orders: Change) -> Change | None:
        """Send the flights of one task to another, or keep them at home."""
        group = self._group(orders)
        new = self._new_order(group[0], orders) if group else None
        if new is None or not all(self._may_share(id, new.keys) for id in group):
            return {id: [] for id in group}
        return self._together(group, new)

    def _shift(self, orders: Change) -> Change | None:
        """Make the flights of one task, or else all flights, go earlier or later."""
        group = self._rng.choice([self._group(orders), [id for id in self.flights if orders[id]]])
        shift, turns, change = self._rng.choice((-2, -1, 1, 2, 3)), self.options.turns, {}
        for id in group:
            keys, order = orders[id][0], self.options.read(id, orders[id][0])
            if order is not None and not order.charges():
                key = "start" if order.arrive is None else "arrive"
                turn = max(order.arrive or order.start, turns.start) + shift
                timing = {key: turn if turn > turns.start else None}
                change[id] = _with(orders[id], 0, edited(keys, timing))
        return change

    def _swap(self, orders: Change) -> Change | None:
        one, other = self._rng.choice(self.flights), self._rng.choice(self.flights)
        change = {one: orders[other], other: orders[one]}
        fits = all(self._may_share(id, keys) for id, own in change.items() for keys in own)
        return change if fits else None

    def _group(self, orders: Change) -> list[str]:
        """Flights whose first orders are the same task."""
        tasks = defaultdict(list)
        for id in self.flights:
            if orders[id] and (order := self.options.read(id, orders[id][0])) is not None:
                tasks[order.keyword, repr(order.terms())].append(id)
        return self._rng.choice(list(tasks.values())) if tasks else []

    def _may_share(self, id: str, keys: Keys) -> bool:
        """Could that flight have come to another's order by itself?"""
        own = self.options.proposed(id).get(str(keys.get("type")))
        named = [keys[key] for key in keys if keys[key] in self.options.unlocated]
        return bool(own) and not named and self.options.flyable(id, keys) is not None

    def _together(self, group: Sequence[str], new: Proposal) -> Change:
        """Give the group one order, either each flying at once or all arriving in one turn."""
        keys, sky = new.keys, self.options.sky
        if not new.order.follows and self._rng.random() < 0.7:
            slowest = max(new.order.turns_out(sky.flights[id], sky) for id in group)
            turn = self.options.turns.start + slowest - 1 + self._rng.choice((0, 0, 1, 2, 4))
            keys = edited(keys, {"start": None, "arrive": min(turn, self.options.turns[-1])})
        if self._rng.random() < 0.25:
            keys = keys | {"repeat": True}
        return {id: [keys] for id in group}

    def _with_escorts(self, change: Change, count: int) -> Change:
        guards = list(self._guards(list(change)))
        self._rng.shuffle(guards)
        return change | dict(list(dict(guards).items())[:count])

    def _guards(self, charges: Sequence[str]) -> Iterator[tuple[str, list[Keys]]]:
        for id in self.flights:
            for new in () if id in charges else self.options.protecting(id):
                if set(new.order.charges()) & set(charges):
                    yield id, [new.keys]


def _with(orders: list[Keys], place: int, keys: Keys) -> list[Keys]:
    return [*orders[:place], keys, *orders[place + 1 :]]


def _without(orders: list[Keys], place: int) -> list[Keys]:
    return [*orders[:place], *orders[place + 1 :]]
