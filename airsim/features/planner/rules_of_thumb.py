"""A whole plan from a recipe, with no search: errands, raids, escorts and defence."""

from collections import Counter
from collections.abc import Iterator, Sequence

from airsim.engine.order_options import radius_within_limits, search_radius
from airsim.features.planner.order_options import OrderOptions, edited, has_scenario_only_keys
from airsim.features.planner.plans import Plan
from airsim.features.planner.raids import Raids, ranked
from airsim.features.planner.recipes import ALERT, BARRIER, BLOCKADE, HUNT, SWEEP, Recipe
from airsim.features.planner.routes import Routes
from airsim.orders import ORDERS
from airsim.orders.base import Order
from airsim.orders.escort import Escort
from airsim.orders.intercept import Intercept
from airsim.orders.patrol import Patrol
from airsim.orders.planning_context import Keys, Objective
from airsim.orders.strike import Strike
from airsim.rules.board import Hex
from airsim.scenario.orderlimits import allowed_types

Orders = dict[str, list[Keys]]  # by flight

_ALERT_RADIUS = 5
_LOOKS_IN_A_SORTIE = 3
_ROLES_FOR_ERRANDS = ("scout", "transport", "fighter", "attack", "bomber")  # as they can be spared


class RulesOfThumb:
    """It is given a side's options alone, so its plans owe nothing to the enemy's secrets."""

    def __init__(self, options: OrderOptions, *, has_days_to_come: bool = False) -> None:
        self._options, self._view, self._sky = options, options.view, options.sky
        self._routes = Routes(options.view, options.sky)
        self._raids = Raids(options, self._routes, has_days_to_come=has_days_to_come)
        self._written = Plan.written(options.view, options.side).orders()
        sites = [one for one in options.view.sites.values() if one.damage < one.strength]
        fields = [one for one in sites if one.kind == "airfield" and one.side != options.side]
        own = [one for one in sites if one.side == options.side]
        # The enemy is not likely to come for what it has yet to find.
        likeliest = ranked(options.view, own, [one.hex for one in fields])
        self._posts = [one.hex for one in sorted(likeliest, key=lambda one: one.hidden)]
        self._enemy_fields = [one.hex for one in fields]
        in_sight = (one.hex for one in options.view.sightings.values() if one.in_sight)
        self._crowds = [hex for hex, _ in Counter(in_sight).most_common() if hex is not None]

    def orders(self, flights: Sequence[str], recipe: Recipe, rest: Plan) -> Orders:
        """For each of these flights. The side's other flights have theirs in `rest`."""
        priced = [id for id in flights if has_scenario_only_keys(self._written[id])]
        orders = {id: self._written[id] for id in priced if recipe.keeps_priced}
        kept = set(orders)
        others = {
            id: own
            for id, own in rest.orders().items()
            if id not in flights and not self._view.why_cannot_fly(id)
        }
        orders |= self._errands([id for id in flights if id not in orders], recipe, others)
        left = [id for id in flights if id not in orders]
        fighters = [id for id in left if self._is_fighter(id)]
        bombers = [id for id in left if id not in fighters and self._may(id, Strike.keyword)]
        escorts = self._nearest_last(fighters, recipe)[: round(recipe.escorts * len(fighters))]
        if not (bombers or self._charges(others | orders)):
            bombers = [id for id in escorts if self._may(id, Strike.keyword)]
        orders |= self._raids.orders(bombers, recipe)
        charges = self._charges(others | orders)
        for n, id in enumerate(id for id in escorts if id not in orders and charges):
            first = n % len(charges)
            orders[id] = [{"type": Escort.keyword, "flight": charges[first:] + charges[:first]}]
            orders[id][0]["repeat"] = True
        defenders = [id for id in fighters if id not in orders]
        orders |= self._defence(defenders, recipe, orders | others)
        return {
            id: orders[id] if id in kept else self._sound(id, orders.get(id, []), recipe)
            for id in flights
        }

    def _is_fighter(self, id: str) -> bool:
        me = self._sky.flights[id]
        return me.plan.card.role == "fighter" and me.combatant.armed[me.strength]

    def _may(self, id: str, order_type: str) -> bool:
        plan = self._view.flights[id]
        is_suited = ORDERS[order_type].suits(plan.idle.combatant)
        return is_suited and order_type in allowed_types(self._view.limits, plan)

    def _sound(self, id: str, orders: list[Keys], recipe: Recipe) -> list[Keys]:
        """Without whatever the umpire would refuse."""
        if recipe.withdraws and self._view.flights[id].card.size > 1:
            orders = [keys | {"doctrine": {"withdraw_at": 1}} for keys in orders]
        if not orders or self._options.read_all(id, orders) is not None:
            return orders
        plain = ([keys, edited(keys, {"then": None})] for keys in orders)
        allowed = ([one for one in forms if self._options.read(id, one)] for forms in plain)
        return [forms[0] for forms in allowed if forms]

    # Objectives and scouting

    def _errands(self, flights: Sequence[str], recipe: Recipe, others: Orders) -> Orders:
        """Each objective goes to the flight that is easiest to spare. Scouts then look about."""
        orders: Orders = {}
        roles = {id: self._view.flights[id].card.role for id in flights}
        for objective in self._open_objectives():
            if any(self._is_on_its_way(id, own, objective) for id, own in others.items()):
                continue
            spared = sorted(flights, key=lambda id: self._reluctance(id, objective.hex, orders))
            for id in spared:
                if (keys := next(self._serving(id, objective), None)) is not None:
                    orders.setdefault(id, []).append(keys)
                    break
        zones, radius = list(self._options.to_scout), search_radius(self._view)
        for id in [id for id in flights if roles[id] == "scout" and self._may(id, "recon")]:
            own = orders.setdefault(id, [])
            looks = [keys | {"radius": radius} for keys in own if keys["type"] == "recon"]
            while zones and len(looks) < _LOOKS_IN_A_SORTIE:
                hex = self._view.names.written(zones.pop(0))
                looks.append({"type": "recon", "hex": hex, "radius": radius})
            if looks:
                own[:] = [
                    self._scouting(id, looks, recipe),
                    *(k for k in own if k["type"] != "recon"),
                ]
        return {id: own for id, own in orders.items() if own}

    def _open_objectives(self) -> list[Objective]:
        view, earned = self._view, self._sky.earned
        own = [
            one
            for id, one in view.objectives.items()
            if one.side == self._options.side and one.points > 0
            if (one.until or view.turns) >= view.first_turn
            if one.type == "cover" or earned.get(id, 0) < one.points
        ]
        own.sort(key=lambda one: -one.points)
        return [Objective(o.type, o.hex, o.turns, o.first) for o in own if o.hex is not None]

    def _is_on_its_way(self, id: str, orders: list[Keys], objective: Objective) -> bool:
        plan, board = self._options.read_all(id, orders), self._view.board
        legs = (leg for one in (plan.missions if plan else ()) for leg in one.legs())
        return any(leg.order.serves(objective.type, objective.hex, board) for leg in legs)

    def _reluctance(self, id: str, hex: Hex, orders: Orders) -> tuple[int, int, int]:
        me = self._sky.flights[id]
        role = _ROLES_FOR_ERRANDS.index(me.plan.card.role)
        return len(orders.get(id, ())) * role, role, self._view.board.distance(me.hex, hex)

    def _serving(self, id: str, objective: Objective) -> Iterator[Keys]:
        """Orders of any kind, registered ones too, with which the flight would score it."""
        hex = self._view.names.written(objective.hex)
        for kind, proposed in self._options.proposed(id).items():
            for keys in reversed(proposed) if ORDERS[kind].serves is not Order.serves else ():
                new = self._options.flyable(id, keys) if keys.get("hex") == hex else None
                if new and new.order.serves(objective.type, objective.hex, self._view.board):
                    yield keys

    def _scouting(self, id: str, looks: list[Keys], recipe: Recipe) -> Keys:
        """One sortie, which waits only as long as leaves it time for its first hex."""
        me, turns = self._sky.flights[id], self._options.turns
        first = self._options.read(id, looks[0])
        needed = 1 if first is None else first.turns_out(me, self._sky) + first.turns_on_task()
        start = min(1 + int(recipe.scouts_wait * turns[-1]), turns[-1] - needed - len(looks) + 2)
        sortie = looks[-1]
        for keys in reversed(looks[:-1]):
            sortie = keys | {"then": sortie}
        sortie = sortie | {"avoid": ["flak"]}  # That holds for the guns that it finds, too.
        return sortie | ({"start": start} if start > turns.start and not me.in_air else {})

    # Fighters

    def _charges(self, orders: Orders) -> list[str]:
        """The flights that carry bombs or troops, those that are worth the most first."""
        loaded = [
            id
            for id, own in orders.items()
            if own and (kind := ORDERS.get(str(own[0].get("type")))) and kind.uses_load
            if self._sky.flights[id].strength and not self._is_fighter(id)
        ]
        return sorted(loaded, key=lambda id: -self._view.flights[id].card.points)

    def _nearest_last(self, fighters: Sequence[str], recipe: Recipe) -> list[str]:
        """Those that are based nearest to the post are the best to defend it."""
        post = self._post(recipe.post)
        distances = {
            id: self._view.board.distance(self._sky.flights[id].hex, post) for id in fighters
        }
        return sorted(fighters, key=lambda id: -distances[id])

    def _post(self, number: int) -> Hex:
        posts = self._posts or [next(iter(self._view.sites.values())).hex]
        return posts[number % len(posts)]

    def _defence(self, fighters: Sequence[str], recipe: Recipe, others: Orders) -> Orders:
        view, orders = self._view, Orders()
        for n, id in enumerate(reversed(self._nearest_last(fighters, recipe))):
            duty = ALERT if n < recipe.alerts else recipe.duty
            hex = self._station(duty, recipe.post + n * recipe.is_spread, others)
            kind, radius = (
                (Intercept.keyword, _ALERT_RADIUS)
                if duty == ALERT
                else (Patrol.keyword, recipe.radius)
            )
            keys: Keys = {"type": kind, "hex": view.names.written(hex)}
            keys |= {"radius": radius_within_limits(view, kind, radius), "repeat": True}
            me = self._sky.flights[id]
            if duty != ALERT and view.board.connected(me.hex, hex):
                route = self._routes.to(hex, me, view.first_turn)
                start = view.first_turn + recipe.delay * (recipe.patrols_wait and not me.in_air)
                keys = edited(
                    keys,
                    {
                        "start": start if view.first_turn < start <= view.turns else None,
                        "via": [view.names.written(one) for one in route.via] or None,
                        "avoid": ["flak"] if route.avoids_flak else None,
                    },
                )
            orders[id] = [keys]
        return orders

    def _station(self, duty: str, number: int, others: Orders) -> Hex:
        board, post = self._view.board, self._post(number)
        fields = sorted(self._enemy_fields, key=lambda hex: board.distance(hex, self._post(0)))
        if duty == SWEEP:
            for site in (own[0].get("site") for own in others.values() if own):
                if isinstance(site, str) and site in self._view.sites:
                    return self._view.sites[site].hex
        if duty == HUNT and self._crowds:
            return self._crowds[number % len(self._crowds)]
        if duty == BLOCKADE and fields:
            return fields[number % len(fields)]
        if duty == BARRIER and fields and board.connected(post, fields[0]):
            way = board.route(post, fields[0]) or [post]
            return way[(len(way) - 1) // 2]
        return post
