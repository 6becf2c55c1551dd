"""Dice files: what was rolled and chosen at the table."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from airsim.base import maxima
from airsim.base.errors import Notice, Problem, suggestion
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Node, notices_in, refuse
from airsim.reading.normalize import validate
from airsim.reading.shapes import Record
from airsim.reading.yamlfile import one_line
from airsim.rules.combat.fight import COMMANDS
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source, open_source
from airsim.scenario.spec import FileHeaderSpec, Seed
from airsim.version import FORMAT

Stream = tuple[str, str]  # owner, and kind of roll
FORTITUDE_RESULTS = ("fail", "pass")
Successes = tuple[Annotated[int, fields.whole(0, maxima.POOL * maxima.FLIGHT_SIZE)], ...]
Verdict = Annotated[str, fields.keywords(FORTITUDE_RESULTS, {"passed": "pass", "failed": "fail"})]


class RollsSpec(fields.Spec):
    initiative: Successes = ()
    speed: Successes = ()
    maneuver: Successes = ()
    fire: Successes = ()
    gunners: Successes = ()
    bombs: Successes = ()
    flak: Successes = ()
    fortitude: tuple[Verdict, ...] = ()
    find: tuple[Annotated[int, fields.whole(1, 6)], ...] = ()
    contest: tuple[Annotated[int, fields.whole(1, 10)], ...] = ()
    shot: tuple[Annotated[int, fields.whole(0, 99)], ...] = ()
    pick: tuple[Annotated[int, fields.whole(1, maxima.FLIGHTS)], ...] = ()


class ChoiceSpec(fields.Spec):
    turn: fields.Turn
    stage: Annotated[int, fields.whole(1, 12)] = 1
    target: fields.Id | None = None
    command: Annotated[str, fields.keywords(COMMANDS)] | None = None

    @model_validator(mode="after")
    def _chooses_something(self) -> Self:
        if self.target is None and self.command is None:
            raise ValueError(tr("a choice needs a target or a command"))
        return self


class DiceSpec(FileHeaderSpec):
    seed: Seed | None = None
    run: fields.Count | None = None
    rolls: dict[fields.Id, RollsSpec] = Field(default_factory=dict)
    choices: dict[fields.Id, tuple[ChoiceSpec, ...]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Choice:
    flight: str
    turn: int
    stage: int
    kind: str  # target or command
    value: str
    node: Node = field(default_factory=lambda: Node(None), compare=False)


@dataclass
class Script:
    """The contents of a dice file."""

    rolls: dict[Stream, list[tuple[int, Node]]] = field(default_factory=dict)
    choices: list[Choice] = field(default_factory=list)
    seed: int | None = None
    run: int | None = None
    notices: tuple[Notice, ...] = field(default=(), compare=False)  # from reading its file

    def to_dict(self) -> dict[str, Any]:
        """The script as a dice file holds it."""
        rolls: dict[str, dict[str, list[int | str]]] = {}
        for (owner, kind), entries in sorted(self.rolls.items()):
            rolls.setdefault(owner, {})[kind] = [
                FORTITUDE_RESULTS[value] if kind == "fortitude" else value for value, _ in entries
            ]
        choices: dict[str, list[dict[str, object]]] = {}
        for choice in self.choices:
            entry = {"turn": choice.turn, "stage": choice.stage, choice.kind: choice.value}
            choices.setdefault(choice.flight, []).append(entry)
        parts = {"seed": self.seed, "run": self.run, "rolls": rolls, "choices": choices or None}
        return {"format": FORMAT} | {key: part for key, part in parts.items() if part is not None}

    def as_yaml(self) -> str:
        """Written by hand because the referee saves after each answer, and `dump_yaml` is slow."""
        document = self.to_dict()
        lines = [f"{key}: {document[key]}" for key in ("format", "seed", "run") if key in document]
        for section in filter(document.get, ("rolls", "choices")):
            lines.append(f"{section}:")
            for id, own in document[section].items():
                lines.append(f"  {_as_scalar(id)}:")
                if section == "rolls":
                    lines += [f"    {kind}: [{', '.join(map(str, own[kind]))}]" for kind in own]
                else:
                    pairs = [[f"{k}: {_as_scalar(v)}" for k, v in one.items()] for one in own]
                    lines += [f"  - {{{', '.join(one)}}}" for one in pairs]
        return "\n".join(lines) + "\n"


_as_scalar = lru_cache(4096)(one_line)


def load_dice(source: Source, scenario: Scenario) -> Script:
    opened = open_source(source, "dice")
    root, problems = opened.normalized(Record(DiceSpec)), opened.problems
    spec = validate(DiceSpec, root, problems)
    flak = [id for id, site in scenario.sites.items() if site.kind == "flak"]
    for section, known in (("rolls", [*scenario.flights, *flak]), ("choices", scenario.flights)):
        for id, node in root.get(section).entries().items():
            if id not in known:
                problems.append(_unknown_id(id, node, list(known)))
            for entry in node.items():
                target = entry.get("target")
                if isinstance(target.value, str) and target.value not in scenario.flights:
                    problems.append(_unknown_id(target.value, target, list(scenario.flights)))
    refuse(problems)
    assert spec is not None
    script = Script(seed=spec.seed, run=spec.run, notices=notices_in(problems))
    for id, rolls in spec.rolls.items():
        for kind, values in rolls:
            if kind == "fortitude":
                values = [FORTITUDE_RESULTS.index(value) for value in values]
            if values:
                nodes = root.get("rolls", id, kind).items()
                script.rolls[id, kind] = list(zip(values, nodes, strict=True))
    for id, choices in spec.choices.items():
        for choice, node in zip(choices, root.get("choices", id).items(), strict=True):
            for kind, value in (("command", choice.command), ("target", choice.target)):
                if value is not None:
                    script.choices.append(Choice(id, choice.turn, choice.stage, kind, value, node))
    return script


def _unknown_id(id: str, node: Node, known: list[str]) -> Problem:
    advice = suggestion(id, known)
    message = tr("the scenario has no {id!r} that could do this; {advice}", id=id, advice=advice)
    return node.problem(message)
