"""One side's orders in words."""

from collections import defaultdict
from collections.abc import Iterator

from airsim.language import phrase, tr
from airsim.report import words
from airsim.scenario.model import Scenario
from airsim.scenario.plans import Mission
from airsim.scenario.spec import given

_STANCES = {
    "attack": phrase("attacking"),
    "press_on": phrase("pressing on"),
    "flee": phrase("fleeing from fights"),
}
_TARGETS = {
    "fighters": phrase("fighters first"),
    "bombers": phrase("bombers first"),
    "weakest": phrase("the weakest first"),
    "quarry": phrase("its quarry first"),
}


class WordedOrders:
    def __init__(self, scenario: Scenario, side: str) -> None:
        self._scenario, self.naming = scenario, words.Words(scenario)
        self._own = {
            id: plan
            for id, plan in scenario.flights.items()
            if plan.side == side and not plan.is_stranger
        }

    def task(self, id: str, number: int) -> str:
        legs = self._own[id].missions[number].legs()
        return " → ".join(self.naming.planned(id, number, leg.leg) for leg in legs)

    def in_full(self, id: str, number: int) -> str:
        mission = self._own[id].missions[number]
        return ", ".join([self.task(id, number), *self._details(mission)])

    def sentences(self, *, in_full: bool = False) -> Iterator[str]:
        """One for each package: the flights that share a first task, with their escorts."""
        guards, packages = defaultdict(list), defaultdict(list)
        flying = {id: plan.missions[0] for id, plan in self._own.items() if plan.missions}
        leads = {id for id, mission in flying.items() if not mission.order.charges()}
        for id, mission in flying.items():
            if charges := [one for one in mission.order.charges() if one in leads]:
                guards[charges[0]].append(id)
            else:
                packages[self.in_full(id, 0) if in_full else self.task(id, 0)].append(id)
        for task, ids in packages.items():
            text = f"{self.naming.names(ids)}: {task}"
            if escorts := [guard for id in ids for guard in guards[id]]:
                text += ", " + tr("escorted by {flights}", flights=self.naming.names(escorts))
            yield text + "."
        if idle := [id for id in self._own if id not in flying]:
            yield tr("Staying at home: {flights}.", flights=self.naming.names(idle))

    def _details(self, mission: Mission) -> Iterator[str]:
        """Whatever the task's own words leave out."""
        order, node = mission.order, mission.node
        if order.arrive is not None:
            yield tr("arriving in turn {turn}", turn=order.arrive)
        elif order.start > 1:
            yield tr("from turn {turn}", turn=order.start)
        if order.after is not None:
            yield tr("after {flight}", flight=self.naming.name(order.after.flight))
        if order.via:
            yield tr("via {hexes}", hexes=", ".join(map(self._scenario.names.title, order.via)))
        if order.avoid:
            yield tr("round the flak")
        if order.repeat:
            yield tr("again and again")
        doctrine = given(order.doctrine)
        for key, wordings in ("stance", _STANCES), ("targets", _TARGETS):
            if key in doctrine:
                yield tr(wordings[doctrine[key]])
        yield from (f"{key} {doctrine[key]}" for key in doctrine if key.startswith("withdraw"))
        said = {"type", "hex", "radius", "site", "flight", "airfield", "aim", "doctrine", "then"}
        said |= {"start", "arrive", "after", "via", "avoid", "repeat"}
        for key, value in node.entries().items():
            if key not in said and not value.children():
                yield f"{key} {value.plain()}"
