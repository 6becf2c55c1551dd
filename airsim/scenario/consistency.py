"""Faults that lie between the entries of a scenario, and not in any one of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from airsim.base import spelling
from airsim.base.errors import Notice, Problem, suggestion
from airsim.base.language import tr
from airsim.reading.nodes import Node
from airsim.rules.board import Board
from airsim.rules.combat.rulesets import RULE_SETS, rule_set_name
from airsim.scenario.objectives import ObjectiveSpec
from airsim.scenario.plans import FlightPlan, SitePlan
from airsim.scenario.spec import CombatRulesSpec, FlightStateSpec, GameSpec, given

_ON_THE_GROUND = {"ready"}
_IN_A_FIGHT = ("target", "stages", "command", "cornered", "quarry_got_away")


def two_sides(nodes: Sequence[Node], problems: list[Problem]) -> tuple[str, ...]:
    """The sides that these nodes name. Any beyond the two commonest are reported."""
    named = [node for node in nodes if isinstance(node.value, str)]
    sides = sorted(side for side, _ in Counter(node.value for node in named).most_common(2))
    for node in named:
        if node.value not in sides:
            advice = suggestion(node.value, sides)
            message = tr("{side!r} would be a third side; {advice}", side=node.value, advice=advice)
            problems.append(node.problem(message))
    return tuple(sides)


def known_side(side: object, node: Node, sides: Sequence[str]) -> Iterator[Problem]:
    if isinstance(side, str) and sides and side not in sides:
        advice = suggestion(side, sides)
        yield node.problem(tr("there is no side {side!r}; {advice}", side=side, advice=advice))


def read_handicap(
    node: Node, points: Mapping[str, float], sides: Sequence[str], problems: list[Problem]
) -> dict[str, float]:
    """By each side's id, which the node then has too, whatever name the file gave it."""
    by_side: dict[str, Node] = {}
    handicap = {}
    for name, entry in node.entries().items():
        side = spelling.side_meant(name, sides)
        problems += known_side(side, entry, sides)
        if by_side.setdefault(side, entry) is not entry:
            problems.append(entry.problem(tr("{name!r} is given twice; keep one", name=side)))
        if points.get(name):
            handicap[side] = float(points[name])
    node.value = by_side or node.value
    return dict(sorted(handicap.items()))


def unused_options(rules: CombatRulesSpec, node: Node, states: Iterable[Node]) -> Iterator[Notice]:
    """Options, and keys of a fight in progress, that only other rule sets read."""
    own = RULE_SETS[rules.combat].keys
    keys = [key for other in RULE_SETS.values() for key in other.keys if key not in own]
    changed = [key for key, value in rules if value != type(rules).model_fields[key].default]
    unused = [node.get(key) for key in keys if key in changed]
    unused += [state.get(key) for state in states for key in keys if state.get(key).value]
    message = tr("this option has no effect under {rules} rules", rules=rule_set_name(rules.combat))
    return (one.notice("unused_option", message) for one in unused)


def circles(options: Mapping[str, Sequence[FlightPlan]]) -> Iterator[tuple[Node, str]]:
    """Each circle of flights whose first orders wait for one another, under any of their plans."""
    # An escort needs its charge in the air. Any other wait may be met by an earlier sortie.
    flown = {id for id, plans in options.items() if plans[0].has_begun}
    stuck = {
        id: [
            need
            for plan in plans
            for one in plan.missions[:1]
            for need in one.order.waits_for()
            if need == one.order.charges() or flown.isdisjoint(need)
        ]
        for id, plans in options.items()
        if not plans[0].is_aloft
    }
    while freed := [
        id for id, needs in stuck.items() if all(set(either) - stuck.keys() for either in needs)
    ]:
        for id in freed:
            del stuck[id]
    if not stuck:
        return
    import networkx as nx  # It is slow to import.

    waits: nx.DiGraph[str] = nx.DiGraph()
    for id, needs in stuck.items():
        for either in needs:
            if stuck.keys() >= set(either):
                waits.add_edges_from((id, other) for other in either)
    for knot in nx.strongly_connected_components(waits):
        if len(knot) > 1:
            circle = [id for id, _ in nx.find_cycle(waits.subgraph(knot), min(knot))]
            node = options[circle[0]][0].missions[0].node
            yield node, " -> ".join([*circle, circle[0]])


def order_faults(
    plan: FlightPlan, sites: Mapping[str, SitePlan], board: Board
) -> Iterator[Problem]:
    new = [leg for sortie in plan.new_missions or () for leg in sortie.legs()]
    for mission in [*plan.legs(), *new]:
        for key, message in mission.order.faults(plan.card, sites[plan.airfield], sites, board):
            yield mission.node.get(key).problem(message)


def objective_faults(
    root: Node,
    objectives: Mapping[str, ObjectiveSpec],
    sites: Mapping[str, SitePlan],
    sides: Sequence[str],
) -> Iterator[Problem]:
    for id, objective in objectives.items():
        node, site = root.get("objectives", id), sites.get(objective.site or "")
        yield from known_side(objective.side, node.get("side"), sides)
        # A side's view lacks the routes of the enemy's columns.
        is_whole = site is not None and root.get("view", "enemy").value != site.side
        if objective.type == "arrive" and site is not None and is_whole and not site.route:
            message = tr("{id!r} has no route to reach the end of; give it one", id=site.id)
            yield node.get("site").problem(message)
    for id, node in root.get("game", "objectives").entries().items():
        if not root.get("objectives").child(id):
            advice = suggestion(id, objectives)
            yield node.problem(tr("there is no objective {id!r}; {advice}", id=id, advice=advice))


@dataclass(frozen=True)
class GameInProgress:
    """Checks the states of the flights and the `game` section of a saved game."""

    root: Node
    flights: Mapping[str, FlightPlan]
    game: GameSpec | None
    sides: Sequence[str]

    def faults(self) -> Iterator[Problem]:
        members: dict[int, list[FlightPlan]] = defaultdict(list)
        for plan in self.flights.values():
            if plan.state is not None:
                for key, message in self._state_faults(plan, plan.state):
                    yield plan.node.get("state", key).problem(message)
                if plan.state.fight is not None:
                    members[plan.state.fight].append(plan)
        for number, plans in members.items():
            if len({plan.side for plan in plans}) < 2:
                message = tr(
                    "fight {number} has flights of one side only; put an enemy in it", number=number
                )
                yield plans[0].node.get("state", "fight").problem(message)
        if self.game is not None:
            yield from self._game_faults(self.game, members)

    def _state_faults(self, plan: FlightPlan, state: FlightStateSpec) -> Iterator[tuple[str, str]]:
        keys = {key for key, value in given(state).items() if value not in (False, ())}
        keys -= {"new_orders", "alarm", "alarm_for"}
        if state.hex is None:
            for key in sorted(keys - _ON_THE_GROUND):
                yield key, tr("this is for a flight in the air; give its hex too")
            return
        if keys & _ON_THE_GROUND:
            yield "ready", tr("a flight with a hex is in the air; remove one of the two")
        if plan.grounded or not plan.strength:
            yield "hex", tr("a flight that is grounded or destroyed cannot be in the air")
        if state.turns_flown >= plan.card.endurance:
            endurance = plan.card.endurance
            yield (
                "turns_flown",
                tr("endurance is {endurance}, so it would have landed by now", endurance=endurance),
            )
        if state.fight is None:
            for key in sorted(keys.intersection(_IN_A_FIGHT)):
                yield key, tr("this is for a flight in a fight; give the number of its fight too")
        elif plan.present < 1:
            yield "fight", tr("a flight in a fight is surely there; remove present")
        if state.target is not None and state.target in self.flights:
            theirs = self.flights[state.target].state
            if theirs is None or theirs.fight != state.fight:
                yield "target", tr("{target!r} is not in the same fight", target=state.target)
        yield from self._order_faults(plan, state)

    def _order_faults(self, plan: FlightPlan, state: FlightStateSpec) -> Iterator[tuple[str, str]]:
        legs = list((plan.missions[0] if plan.missions else plan.idle).legs())
        if state.leg >= len(legs):
            yield "leg", tr("the first order has {count} legs, counted from 0", count=len(legs))
            return
        order = legs[state.leg].order
        if state.waypoints_passed > len(order.via):
            message = tr("the order has only {count} waypoints", count=len(order.via))
            yield "waypoints_passed", message
        if state.quarry is not None and not order.has_quarry:
            yield "quarry", tr("this flight's order has no quarry; remove this")

    def _game_faults(
        self, game: GameSpec, members: Mapping[int, list[FlightPlan]]
    ) -> Iterator[Problem]:
        node = self.root.get("game")
        for key in ("score", "handicap"):
            for side, entry in node.get(key).entries().items():
                yield from known_side(side, entry, self.sides)
        for index, zone in enumerate(game.covered):
            yield from known_side(zone.side, node.get("covered", index, "side"), self.sides)
        for number, fight in game.open_fights.items():
            entry = node.get("open_fights", number)
            ids = [plan.id for plan in members.get(int(number), [])]
            yield from known_side(fight.attacking, entry.get("attacking"), self.sides)
            if not ids:
                yield entry.problem(
                    tr("no flight has `fight: {number}` in its state; remove this", number=number)
                )
            elif fight.initiative and sorted(fight.initiative) != ids:
                message = tr("list each flight in the fight once: {names}", names=", ".join(ids))
                yield entry.get("initiative").problem(message)
