"""The flights, sites and airfields that a campaign's phases `add` to their scenarios."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pydantic import Field

from airsim.base.errors import Problem
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Node
from airsim.reading.normalize import Normalizer
from airsim.scenario import loading
from airsim.scenario.build import section_faults
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Opened
from airsim.scenario.spec import AirfieldSpec, FlightSpec, SiteSpec


class ArrivalsSpec(fields.Spec):
    airfields: dict[fields.Id, AirfieldSpec] = Field(default_factory=dict)
    sites: dict[fields.Id, SiteSpec] = Field(default_factory=dict)
    flights: dict[fields.Id, FlightSpec] = Field(default_factory=dict)


_SECTIONS = tuple(ArrivalsSpec.model_fields)


class Arrivals:
    def __init__(self, phases: Sequence[Node], problems: list[Problem]) -> None:
        """It takes each `add` out of its phase, since only a scenario can tell if that is sound."""
        self._pieces: dict[str, tuple[int, str, Node]] = {}  # by id: phase, section and entry
        for number, phase in enumerate(phases, 1):
            if not phase.get("add").entries():
                continue
            added = phase.value.pop("add")
            problems += section_faults(added, _SECTIONS)
            for section in _SECTIONS:
                for id, entry in added.get(section).entries().items():
                    first, _, other = self._pieces.setdefault(id, (number, section, entry))
                    if other is not entry:
                        message = tr(
                            "phase {number} adds {id!r} already, and it stays; "
                            "remove this, or give it a new id",
                            number=first,
                            id=id,
                        )
                        problems.append(entry.problem(message))

    def bring_into(self, number: int, scenario: Opened) -> None:
        """A later scenario that has one of them keeps its own entry."""
        due = {id: piece for id, piece in self._pieces.items() if piece[0] <= number}
        if not due:
            return
        root = scenario.root
        Normalizer(scenario.problems, final=False).normalize(root, loading.SHAPE)
        for id, (since, section, entry) in due.items():
            if not any(root.get(one).child(id) for one in _SECTIONS):
                holder = root.value.setdefault(section, root.holding({}))
                if isinstance(holder.value, dict):  # Any other is reported with the scenario.
                    holder.value[id] = entry.clone()
            elif since == number:
                message = tr("the scenario has {id!r} already; give this one a new id", id=id)
                scenario.problems.append(entry.problem(message))

    def ids_in(self, number: int, scenario: Scenario) -> list[str]:
        """Of those that this phase brings in. A flight with a count has an id for each copy."""
        own = [id for id, (since, _, _) in self._pieces.items() if since == number]
        return sorted(copy for id in own for copy in scenario.groups.get(id, [id]))

    def explained(
        self, number: int, faults: Iterable[Problem], known: Sequence[Problem]
    ) -> Iterator[Problem]:
        """The new faults of a phase. One in what an earlier phase added says why it is one."""
        carried = [entry.path for since, _, entry in self._pieces.values() if since < number]
        for fault in faults:
            if fault in known:
                continue
            if any(f"{fault.path}.".startswith(f"{path}.") for path in carried):
                message = tr(
                    "what is added stays for the later phases, but in phase {number}: {fault}",
                    number=number,
                    fault=fault.message,
                )
                yield replace(fault, message=message)
            else:
                yield fault
