"""Warnings about plans that are valid but cannot work."""

from collections.abc import Iterator
from itertools import pairwise

from airsim.base.errors import Notice
from airsim.base.language import tr, tr_count
from airsim.engine.phase.forces import sky_at_start
from airsim.engine.phase.pieces import Flight
from airsim.orders.base import Caution, Order
from airsim.rules.board import Hex
from airsim.scenario.consistency import circles, unused_options
from airsim.scenario.model import Scenario
from airsim.scenario.plans import FlightPlan, Mission

_PERISHABLE = {"flight", "flights", "site", "airfield"}


class Inspector:
    """Reads every order, with every option of its random values, on the board before turn 1."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._sky = sky_at_start(scenario)
        self._plans = [plan for id in scenario.flights for plan in scenario.possible_plans(id)]
        self._orders: dict[str, list[Order]] = {id: [] for id in scenario.flights}
        self._patrols: dict[tuple[str, Hex, int], str] = {}
        self._escorted: set[str] = set()
        for plan in self._plans:
            for mission in [] if scenario.why_cannot_fly(plan.id) else plan.legs():
                self._orders[plan.id].append(mission.order)
                self._escorted.update(mission.order.charges())
                if (zone := mission.order.zone()) and _attacks(mission, plan):
                    self._patrols[plan.side, *zone] = plan.id

    def notices(self) -> list[Notice]:
        found, scenario = list(self._about_rules()), self._scenario
        for node, circle in circles({id: scenario.possible_plans(id) for id in scenario.flights}):
            message = tr(
                "these flights may wait for one another, so that none takes off: {circle}",
                circle=circle,
            )
            found.append(node.notice("never_takes_off", message))
        for plan in self._plans:
            if not plan.grounded and plan.strength:
                found += self._about_flight(plan)
                found += _behind_endless_order(plan)
            if plan.is_aloft and plan.new_missions:
                found += self._about_turning(plan, plan.new_missions[0])
                for sortie in plan.new_missions:
                    found += self._futile(self._sky.flights[plan.id], sortie)
        return list(dict.fromkeys(found))

    def _about_turning(self, plan: FlightPlan, sortie: Mission) -> Iterator[Notice]:
        """Of a new order for a flight in the air, which sets out from where it is."""
        assert plan.state is not None
        assert plan.state.hex is not None
        me, order, now = self._sky.flights[plan.id], sortie.order, self._scenario.first_turn
        way = order.way_out(me, self._sky, plan.state.hex, order.via)
        turns = self._sky.turns_to_fly(me, plan.state.hex, way, now)
        if order.arrive is not None and order.arrive < now + turns - 1:
            message = tr("it cannot arrive before turn {turn}", turn=now + turns - 1)
            yield notice_of(sortie, Caution("arrives_late", "arrive", message))
        sets_out_now = order.start <= now and (order.arrive or 0) < now + turns
        if sets_out_now and (arrival := plan.state.turns_flown + turns) > plan.card.endurance:
            message = tr(
                "it arrives in turn {arrival} of the sortie, but endurance is {endurance}",
                arrival=arrival,
                endurance=plan.card.endurance,
            )
            yield notice_of(sortie, Caution("beyond_endurance", "", message))

    def unserved(self) -> list[str]:
        """The objectives on a hex that no order of their side can score."""
        scenario = self._scenario
        return [
            id
            for id, objective in scenario.objectives.items()
            if objective.hex is not None
            and not any(
                order.serves(objective.type, objective.hex, scenario.board)
                for flight, orders in self._orders.items()
                if scenario.flights[flight].side == objective.side
                for order in orders
            )
        ]

    def _about_rules(self) -> Iterator[Notice]:
        rules, tree = self._scenario.rules, self._scenario.tree
        states = [flight.get("state") for flight in tree.get("flights").entries().values()]
        fights = tree.get("game", "open_fights").entries().values()
        yield from unused_options(rules, tree.get("rules"), [*states, *fights])
        yield from self._about_sites()
        columns = self._scenario.options.rule_set.card_columns
        for name, node in tree.get("aircraft").entries().items():
            card = self._scenario.cards[name]
            if card.gunners[-1] and not card.accuracy[-1] and "gunners" in columns:
                yield node.notice("blind_gunners", tr("its gunners never hit, with accuracy 0"))

    def _about_sites(self) -> Iterator[Notice]:
        scenario = self._scenario
        for id, site in scenario.sites.items():
            if site.scores_once and not (site.points or site.scored):
                node = scenario.tree.get(*scenario.entry_of(id), "scores")
                yield node.notice("nothing_to_score", tr("it has no points to give"))
        for id, objective in scenario.objectives.items():
            named = scenario.sites.get(objective.site or "")
            if named and named.side == objective.side and not (named.known or objective.secret):
                message = tr(
                    "this tells the enemy that {site} exists, though not where it is",
                    site=scenario.mention(named.id),
                )
                node = scenario.tree.get("objectives", id, "secret")
                yield node.notice("names_hidden_site", message)

    def _about_flight(self, plan: FlightPlan) -> Iterator[Notice]:
        me = Flight(plan, 0, self._sky.sites[plan.airfield])
        aloft = plan.state is not None and plan.state.hex is not None
        for first in plan.missions[1:] if aloft else plan.missions:
            yield from self._futile(me, first)
            me.take_up(first)
            for caution in self._never_cleared(me, first.order):
                yield notice_of(first, caution)
            if any(map(self._names_a_stranger, first.legs())):
                continue
            for caution in self._about_take_off(me, first):
                yield notice_of(first, caution)
            here, flown = me.home.hex, 0
            start = max(self._scenario.first_turn, first.order.earliest(me, self._sky))
            for mission in first.legs():
                me.take_up(mission)
                order = mission.order
                route = order.way_out(me, self._sky, here, order.via)
                arrival = flown + self._sky.turns_to_fly(me, here, route, start + flown)
                for caution in self._about_route(me, mission, [here, *route], arrival):
                    yield notice_of(mission, caution)
                for caution in order.cautions(me, self._sky, self._orders):
                    yield notice_of(mission, caution)
                here, flown = [here, *route][-1], arrival + order.turns_on_task() - 1
                me.home = self._sky.sites.get(order.new_home(), me.home)

    def _futile(self, me: Flight, first: Mission) -> Iterator[Notice]:
        """Orders that are void before the phase begins, such as a strike on a ruin."""
        sightings, last = self._scenario.sightings, self._scenario.turns
        if first.order.start > last:
            message = tr("the order starts after the last turn, {turns}", turns=last)
            yield notice_of(first, Caution("starts_after_end", "start", message))
        elif (first.order.arrive or 0) > last:
            message = tr("it would arrive after the last turn, {turns}", turns=last)
            yield notice_of(first, Caution("starts_after_end", "arrive", message))
        for mission in first.legs():
            order = mission.order
            awaited = [id for either in order.waits_for() for id in either]
            # A flight that was shot down in an earlier phase may have had replacements since.
            if any(id in sightings and sightings[id].phase for id in awaited):
                continue
            if reason := order.void(me, self._sky):
                why = tr(order.reasons.get(reason, reason))
                yield mission.node.notice("futile", tr("it is never flown: {reason}", reason=why))

    def _names_a_stranger(self, mission: Mission) -> bool:
        """Nothing can be said of an order that depends on what the scenario does not hold."""
        scenario, order = self._scenario, mission.order
        awaited = [scenario.flights[id] for either in order.waits_for() for id in either]
        unlocated = (
            scenario.view is not None and order.terms().get("site") in scenario.view.unlocated
        )
        return unlocated or any(plan.is_unknown_enemy for plan in awaited)

    def _about_take_off(self, me: Flight, mission: Mission) -> Iterator[Caution]:
        order, scenario = mission.order, self._scenario
        earliest = order.earliest(me, self._sky)
        if order.arrive is not None and earliest < scenario.first_turn:
            turn = scenario.first_turn + order.turns_out(me, self._sky) - 1
            yield Caution(
                "arrives_late", "arrive", tr("it cannot arrive before turn {turn}", turn=turn)
            )

    def _never_cleared(self, me: Flight, order: Order) -> Iterator[Caution]:
        scenario = self._scenario
        if not me.home.strength:
            message = tr(
                "it never takes off: its airfield, {airfield}, is destroyed",
                airfield=scenario.mention(me.home.id),
            )
            yield Caution("never_takes_off", "", message)
        if me.strength <= me.combatant.withdraw_at:
            message = tr("it never takes off: its strength is not above withdraw_at")
            yield Caution("never_takes_off", "", message)
        for either in order.waits_for():
            plans = [scenario.flights[id] for id in either]
            needs_it_aloft = either == order.charges()
            if not any(
                self._orders[plan.id]
                or plan.is_unknown_enemy
                or (plan.is_aloft if needs_it_aloft else plan.has_begun)
                for plan in plans
            ):
                message = tr(
                    "it waits for {flight}, which never flies",
                    flight=", ".join(map(scenario.mention, either)),
                )
                yield Caution("never_takes_off", "", message)

    def _about_route(
        self, me: Flight, mission: Mission, route: list[Hex], arrival: int
    ) -> Iterator[Caution]:
        order, endurance = mission.order, me.endurance
        destination = order.destination(self._sky)
        if arrival > endurance:
            message = tr(
                "it arrives in turn {arrival} of the sortie, but endurance is {endurance}",
                arrival=arrival,
                endurance=endurance,
            )
            yield Caution("beyond_endurance", "", message)
        elif arrival + order.turns_on_task() - 1 > endurance:
            message = tr_count(
                "endurance leaves only {count} turn for this",
                "endurance leaves only {count} turns for this",
                endurance - arrival + 1,
            )
            yield Caution("turns_exceed_endurance", "turns", message)
        if order.points and not mission.leg and destination == me.home.hex and len(route) == 1:
            message = tr("these points are earned without leaving the airfield")
            yield Caution("free_points", "points", message)
        if (
            destination is not None
            and me.id not in self._escorted
            and not _attacks(mission, me.plan)
        ):
            for (side, centre, radius), patrol in self._patrols.items():
                if side != me.side and any(
                    self._sky.board.distance(centre, h) <= radius for h in route
                ):
                    message = tr(
                        "the route crosses the zone of {patrol} unescorted",
                        patrol=self._scenario.mention(patrol),
                    )
                    yield Caution("unescorted", "", message)


def _behind_endless_order(plan: FlightPlan) -> Iterator[Notice]:
    """An order that repeats is dropped only when it lapses, or what it names is destroyed."""
    for before, mission in pairwise(plan.missions):
        order = before.order
        if order.repeat and not order.lapses() and not _PERISHABLE & order.terms().keys():
            message = tr("it is never flown: the order before it repeats for ever")
            yield mission.node.notice("never_takes_off", message)


def _attacks(mission: Mission, plan: FlightPlan) -> bool:
    return mission.combatant.stance == "attack" and mission.combatant.armed[plan.strength]


def notice_of(mission: Mission, caution: Caution) -> Notice:
    node = mission.node.get(caution.key) if caution.key else mission.node
    return node.notice(caution.code, caution.message)
