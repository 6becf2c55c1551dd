"""Orders that replace a flight's own: reading them, and the points that they keep."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from airsim.base.errors import Problem
from airsim.base.language import tr
from airsim.reading.fields import ORDER
from airsim.reading.nodes import Node, from_python
from airsim.reading.normalize import Normalizer
from airsim.reading.shapes import Listed
from airsim.scenario.plans import FlightPlan, Mission

FOR_THE_ORGANISER = ("points", "troops")  # the keys of an order that only a scenario may set

ReadsFlight = Callable[[str, Node, list[Problem]], tuple[FlightPlan | None, object]]


def read_new_orders(
    plan: FlightPlan, orders: Node, read_flight: ReadsFlight, problems: list[Problem]
) -> tuple[Mission, ...]:
    """Orders for a flight in mid-game. Their numbers go on from those of its own."""
    entry = plan.node.holding(plan.node.entries() | {"orders": orders})
    entry.update(state=None)
    read, draws = read_flight(plan.id, entry, problems)
    if draws is not None:
        problems.append(orders.problem(no_lots_in_play()))
    return renumbered(() if read is None else read.missions, len(plan.missions))


def read_plain_orders(
    plan: FlightPlan, orders: Any, read_flight: ReadsFlight, problems: list[Problem]
) -> tuple[Mission, ...]:
    """The same for orders that a program has built."""
    node = from_python(orders)
    Normalizer(problems).normalize(node, Listed(ORDER))
    return read_new_orders(plan, node, read_flight, problems)


def no_lots_in_play() -> str:
    return tr("random values are drawn only before the phase begins; write one value")


def renumbered(sorties: Iterable[Mission], first: int) -> tuple[Mission, ...]:
    return tuple(
        chained([replace(leg, number=number) for leg in sortie.legs()])
        for number, sortie in enumerate(sorties, first)
    )


def chained(legs: Sequence[Mission]) -> Mission:
    """The sortie that has these orders, one after another."""
    then = chained(legs[1:]) if legs[1:] else None
    node = legs[0].node.holding(dict(legs[0].node.entries()))
    node.update(then=None if then is None else then.node)
    return replace(legs[0], node=node, then=then)


def with_keys(mission: Mission, **keys: Any) -> Mission:
    """One that is false or 0 is left out of its entry, unless only an organiser may set it."""
    node = mission.node.holding(dict(mission.node.entries()))
    for key, value in keys.items():
        node.update(**{key: node.holding(value) if value or key in FOR_THE_ORGANISER else None})
    return replace(mission, order=mission.order.model_copy(update=keys), node=node)


def as_a_side_writes(orders: Any) -> Any:
    """Plain orders without the keys that only a scenario may set."""
    if isinstance(orders, dict):
        return {k: as_a_side_writes(v) for k, v in orders.items() if k not in FOR_THE_ORGANISER}
    return list(map(as_a_side_writes, orders)) if isinstance(orders, list) else orders


@dataclass(frozen=True)
class Reward:
    """The points or troops that a scenario has put on one of a flight's orders."""

    task: object  # its type, goal and turns
    values: dict[str, Any]
    repeats: bool  # It can be earned again in each sortie.
    mission: Mission = field(compare=False)

    def as_order(self) -> Node:
        return with_keys(chained([self.mission]), repeat=self.repeats).node


def task_of(mission: Mission) -> object:
    order = mission.order
    goal = {key: value for key, value in order.terms().items() if key not in ("radius", "until")}
    return order.keyword, goal, getattr(order, "turns", None)


def rewards_in(sorties: Iterable[Mission]) -> list[Reward]:
    return [
        Reward(task_of(leg), values, sortie.order.repeat, leg)
        for sortie in sorties
        for leg in sortie.legs()
        if (values := {k: getattr(leg.order, k) for k in FOR_THE_ORGANISER if leg.node.child(k)})
    ]


def with_rewards(
    sorties: Iterable[Mission], rewards: Sequence[Reward]
) -> tuple[list[Mission], list[Reward]]:
    """Each order takes the first reward that is left for its task. Also returns those left over.

    A sortie that repeats is first flown on its own for each reward that can be earned only once.
    """
    left, used, result = list(rewards), list[Reward](), list[Mission]()
    for sortie in sorties:
        while True:
            legs, on_offer, taken = [], list(left), list[Reward]()
            for leg in sortie.legs():
                reward = next((one for one in on_offer if one.task == task_of(leg)), None)
                legs.append(leg if reward is None else with_keys(leg, **reward.values))
                if reward is not None:
                    on_offer.remove(reward)
                    taken.append(reward)
            used += taken
            once_only = [one for one in taken if not one.repeats]
            left = without(left, once_only)
            if not (once_only and sortie.order.repeat):
                result.append(chained(legs))
                break
            result.append(chained([with_keys(legs[0], repeat=False), *legs[1:]]))
    return result, without(rewards, used)


def without(rewards: Iterable[Reward], others: Iterable[Reward]) -> list[Reward]:
    """Each of the `others` takes one that is equal to it away."""
    left = list(rewards)
    for one in others:
        if one in left:
            left.remove(one)
    return left
