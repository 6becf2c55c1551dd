"""Study files, which give `airsim plan` a scenario and the choices of each side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import localized, tr
from airsim.reading import fields
from airsim.reading.fields import Name
from airsim.reading.nodes import Node, notices_in, refuse
from airsim.reading.normalize import Normalizer, validate
from airsim.reading.shapes import Record
from airsim.scenario import consistency
from airsim.scenario.formats.orders import ReadsOrders, load_with_orders, read_all
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import ORIGIN
from airsim.scenario.ownership import piece_at
from airsim.scenario.sources import Opened, Source, locate, open_source
from airsim.scenario.spec import FileHeaderSpec

Changes = dict[Name, fields.Anything]
_GOALS = fields.keywords(
    ("maximize", "minimize"),
    {"max": "maximize", "maximise": "maximize", "min": "minimize", "minimise": "minimize"},
)


class AreaSpec(fields.Spec):
    around: fields.AnyHex
    radius: fields.Distance


class ChoicesSpec(fields.Spec):
    plans: dict[Name, Changes] = Field(default_factory=dict)
    russian: dict[Name, Name] = Field(default_factory=dict)  # the plans' names in Russian
    vary: Changes = Field(default_factory=dict)


class StudySpec(FileHeaderSpec):
    scenario: fields.Text
    set: Changes = Field(default_factory=dict)
    side: fields.Id | None = None
    metric: fields.Text | None = None
    goal: Annotated[str, _GOALS] | None = None
    budget: Annotated[int, fields.whole(1, maxima.BUDGET)] = 40_000
    choices: dict[fields.Id, ChoicesSpec]


@dataclass(frozen=True)
class Choices:
    plans: Mapping[str, Mapping[str, Any]]
    vary: Mapping[str, Any]  # each area has been replaced by its hexes
    node: Node


@dataclass(frozen=True)
class Study:
    name: str
    scenario: Scenario
    spec: StudySpec
    choices: Mapping[str, Choices]
    root: Node

    @property
    def title(self) -> str:
        """Its name in the current language."""
        return localized(self.name, self.spec.russian)

    def locate(self, problem: Problem) -> Problem:
        """Move a fault in a changed value to the line of this file that gives the value."""
        for side in self.root.get("choices").entries().values():
            for changes in [side.get("vary"), *side.get("plans").entries().values()]:
                for path, node in changes.entries().items():
                    if problem.file == node.file and f"{problem.path}.".startswith(f"{path}."):
                        return node.problem(problem.message)
        return problem


def scenario_at(
    node: Node,
    folder: Path,
    changes: Mapping[str, Any],
    written: Node,
    read_orders: ReadsOrders | None,
    extend: Callable[[Opened], None] | None = None,
) -> Scenario:
    """Load the scenario that another file names. `written` is that file's node for `changes`."""
    try:
        return load_with_orders(
            locate(node.value.replace("\\", "/"), folder=folder), read_orders, changes, extend
        )
    except InputError as error:
        raise InputError(*(_relocated(one, node, written) for one in error.errors)) from None


def _relocated(problem: Problem, name: Node, changes: Node) -> Problem:
    if problem.file == ORIGIN:
        paths = [path for path in changes.entries() if f"{problem.path}.".startswith(f"{path}.")]
        return changes.get(paths[0]).problem(problem.message) if paths else problem
    is_placed = problem.line or problem.file == name.file
    return problem if is_placed else name.problem(f"{problem.file}: {problem.message}")


def load_study(
    source: Source, overrides: Mapping[str, Any] | None = None, orders: Sequence[Source] = ()
) -> Study:
    """`overrides` change the study's scenario."""
    opened = open_source(source, "study")
    root, problems = opened.normalized(Record(StudySpec)), opened.problems
    spec = validate(StudySpec, root, problems)
    refuse(problems)
    assert spec is not None
    scenario = scenario_at(
        root.get("scenario"),
        opened.folder,
        spec.set | dict(overrides or {}),
        root.get("set"),
        partial(read_all, orders) if orders else None,
    )
    problems += consistency.known_side(spec.side, root.get("side"), scenario.sides)
    if not spec.choices:
        problems.append(root.get("choices").problem(tr("give the choices of one side, or of both")))
    choices = {}
    for side, own in sorted(spec.choices.items()):
        node = root.get("choices", side)
        problems += consistency.known_side(side, node, scenario.sides)
        for name in own.russian.keys() - own.plans.keys():
            advice = suggestion(name, own.plans)
            message = tr("there is no plan {name!r}; {advice}", name=name, advice=advice)
            problems.append(node.get("russian", name).problem(message))
        if not own.plans and not own.vary:
            problems.append(node.problem(tr("give this side plans, or paths to vary, or both")))
        for changes in [node.get("vary"), *node.get("plans").entries().values()]:
            for path, value in changes.entries().items():
                problems += _changes_to_enemy(path, value, side, scenario)
        vary = {
            path: _values(entry, scenario, problems)
            for path, entry in node.get("vary").entries().items()
        }
        choices[side] = Choices(own.plans, vary, node)
    refuse(problems)
    scenario = scenario.with_notices(notices_in(problems))
    return Study(spec.name or opened.name, scenario, spec, choices, root)


def _changes_to_enemy(path: str, node: Node, side: str, scenario: Scenario) -> list[Problem]:
    piece = piece_at(scenario, path)
    if piece is None or side not in scenario.sides or piece.side == side:
        return []
    return [node.problem(not_its_own(path.split(".")[1], piece.side))]


def not_its_own(id: str, owner: str) -> str:
    return tr("{id!r} belongs to {owner!r}; move this to that side's choices", id=id, owner=owner)


def _values(node: Node, scenario: Scenario, problems: list[Problem]) -> Any:
    if "around" not in map(spelling.keyword, node.entries()):
        return node.plain()
    Normalizer(problems).normalize(node, Record(AreaSpec))
    area = validate(AreaSpec, node, problems, fields.Scope(scenario.names))
    if area is None:
        return []
    board = scenario.board
    airfield = next(site.hex for site in scenario.sites.values() if site.kind == "airfield")
    hexes = [hex for hex in board.area(area.around, area.radius) if board.connected(airfield, hex)]
    return [scenario.names.written(hex) for hex in sorted(hexes, key=board.positions.__getitem__)]
