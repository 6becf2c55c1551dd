"""One side's orders in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from airsim.base.language import tr
from airsim.features.plan.writing.evaluator import own_flights
from airsim.orders.base import Order
from airsim.present import labels, words
from airsim.reading.tidy import RANDOM, is_random
from airsim.scenario.model import Scenario
from airsim.scenario.spec import given

_IN_THE_TASK = ("type", "hex", "radius", "site", "flight", "airfield", "aim", "then")


class WordedOrders:
    def __init__(self, scenario: Scenario, side: str) -> None:
        self._scenario, self.naming = scenario, words.Words(scenario)
        self._own = own_flights(scenario, side)

    def task(self, id: str, number: int) -> str:
        legs = self._own[id].missions[number].legs()
        return " → ".join(self.naming.planned(id, number, leg.leg) for leg in legs)

    def in_full(self, id: str, number: int) -> str:
        """The task, followed by the keys that its own wording leaves out."""
        plan, details = self._own[id], []
        for key, node in plan.node.get("orders", number).entries().items():
            if key not in _IN_THE_TASK:
                if key == RANDOM or is_random(node):
                    details.append(tr("drawn at random") if key == RANDOM else _detail(key, "?"))
                else:
                    details += self._details(key, plan.missions[number].order)
        return ", ".join([self.task(id, number), *details])

    def sentences(self, kept: Sequence[str] = ()) -> Iterator[str]:
        """One for each package: the flights with the same orders, and their escorts.

        The flights in `kept` are only named, unless they have a part in a package that is new.
        """
        flying = {id: plan.missions for id, plan in self._own.items() if plan.missions}
        leads = {id for id, missions in flying.items() if not missions[0].order.charges()}
        guards, packages = defaultdict(list), defaultdict(list)
        for id, missions in flying.items():
            charges = [one for one in missions[0].order.charges() if one in leads]
            if charges and len(missions) == 1:
                guards[charges[0]].append(id)
            else:
                sorties = (self.in_full(id, n) for n in range(len(missions)))
                packages[f"; {tr('then')} ".join(sorties)].append(id)
        unchanged = []
        for task, ids in packages.items():
            escorts = [guard for id in ids for guard in guards[id]]
            text = f"{self.naming.names(ids)}: {task}"
            if escorts:
                text += "; " + tr("escorted by {flights}", flights=self.naming.names(escorts))
            if {*ids, *escorts} <= set(kept):
                unchanged += ids + escorts
            else:
                yield text + "."
        if unchanged:
            yield tr("As written: {flights}.", flights=self.naming.names(unchanged))
        if idle := [id for id in self._own if id not in flying]:
            yield tr("Staying at home: {flights}.", flights=self.naming.names(idle))

    def _details(self, key: str, order: Order) -> list[str]:
        value = getattr(order, key, None)
        if not value:
            return []
        if key == "doctrine":
            return [
                tr(labels.DOCTRINE.get(one, "")) or _detail(name, one)
                for name, one in given(order.doctrine).items()
                if one is not None
            ]
        if key == "via":
            value = ", ".join(map(self._scenario.names.title, value))
        elif key in ("after", "relieves"):
            value = self.naming.name(getattr(value, "flight", value))
        return [_detail(key, value)]


def _detail(key: str, value: object) -> str:
    """A key with no wording, as of a registered order, is shown as the file has it."""
    if key in labels.ORDER_DETAILS:
        return tr(labels.ORDER_DETAILS[key], value=value)
    return f"{labels.key(key) or key} {value}"
