"""Ground files: what the organiser changes before a turn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from airsim.base import maxima, spelling
from airsim.base.errors import Notice, Problem, suggestion
from airsim.base.language import tr
from airsim.reading import fields
from airsim.reading.nodes import Node, from_python, notices_in, refuse
from airsim.reading.normalize import validate
from airsim.reading.shapes import Record
from airsim.rules.board import Hex
from airsim.scenario import loading
from airsim.scenario.aliases import names_in
from airsim.scenario.consistency import known_side
from airsim.scenario.formats.orders import Occasion, OccasionSpec, wrong_occasion
from airsim.scenario.houserules import WeatherSpec
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Opened, Source, open_source
from airsim.scenario.spec import AirfieldSpec, SiteSpec

_SECTIONS = ("airfields", "sites")
_CHANGEABLE = ("hex", "damage", "hidden")


class _StrengthSpec(fields.Spec):
    strength: Annotated[int, fields.whole(0, maxima.FLIGHT_SIZE)]


class GroundSpec(OccasionSpec):
    airfields: dict[fields.Id, AirfieldSpec] = Field(default_factory=dict)
    sites: dict[fields.Id, SiteSpec] = Field(default_factory=dict)
    flights: dict[fields.Id, _StrengthSpec] = Field(default_factory=dict)
    weather: tuple[WeatherSpec, ...] = ()


class SiteChange(NamedTuple):
    """None leaves a value as it is."""

    hex: Hex | None = None
    damage: int | None = None
    hidden: bool | None = None
    is_removed: bool = False


@dataclass(frozen=True)
class GroundChange:
    """A ground file that has been found sound."""

    added: Sequence[str]
    sites: Mapping[str, SiteChange]
    strengths: Mapping[str, int]
    document: dict[str, Any]  # with ids for names, and each hex as it is now
    notices: Sequence[Notice]


def read_ground(source: Source, now: Scenario, occasion: Occasion) -> GroundChange:
    """`now` is the whole position before the coming turn."""
    if isinstance(source, Mapping):
        opened = Opened(from_python(source, "GROUND.yaml"), "ground", now.origin.folder, [])
    else:
        opened = open_source(source, "ground")
    removed = [
        spelling.identifier(id)
        for key, section in opened.root.entries().items()
        for id, entry in section.entries().items()
        if spelling.keyword(key) in _SECTIONS and entry.value is None
    ]
    opened.problems += [
        entry.problem(tr("say what changes, as in {damage: 2}; or write null to remove it"))
        for key, section in opened.root.entries().items()
        for entry in section.entries().values()
        if spelling.keyword(key) in _SECTIONS
        and (entry.is_blank or isinstance(entry.value, str | list))
    ]
    refuse(opened.problems)
    root, problems = opened.normalized(Record(GroundSpec)), opened.problems
    problems += wrong_occasion(root, occasion)
    problems += [
        node.problem(tr("expected entries by name here, each as `name: {...}`"))
        for node in map(root.get, (*_SECTIONS, "flights"))
        if node.value and not isinstance(node.value, dict)
    ]
    tree, names = now.tree.clone(), names_in(now.tree)
    added: dict[str, str] = {}  # each with its section
    changed: dict[str, Node | None] = {}
    for section in _SECTIONS:
        for written, entry in root.get(section).entries().items():
            id = spelling.id_meant(written, {one: names[one] for one in now.sites})
            if id in changed or id in added:
                problems.append(entry.problem(tr("{name!r} is given twice; keep one", name=id)))
            elif id in now.sites and entry.child("side"):
                message = tr(
                    "this is on the map already; to change it, give only hex, damage or hidden"
                )
                problems.append(entry.problem(message))
            elif id in now.sites:
                changed[id] = None if written in removed else entry
                problems += _change_entry(tree.get(*now.entry_of(id)), entry)
            elif id in now.flights or id in now.groups:
                message = tr("this id is a flight's; its strength is changed under `flights`")
                problems.append(entry.problem(message))
            elif entry.child("side"):
                added[id] = section
                tree.value.setdefault(section, Node({})).value[id] = entry
            else:
                message = tr(
                    "there is no site {id!r} (a new one needs its side and hex); {advice}",
                    id=id,
                    advice=suggestion(id, now.sites),
                )
                problems.append(entry.problem(message))
    spells = root.get("weather").items()
    for spell in spells:
        problems += _begin_spell(spell, now.first_turn)
    tree.update(weather=Node([*tree.get("weather").items(), *spells]))
    strengths = dict(_strengths(root.get("flights"), now, problems))
    refuse(problems)
    after = loading.rebuild(tree)
    for id, section in added.items():  # A scenario with one side would take a second.
        refuse(known_side(after.sites[id].side, root.get(section, id, "side"), now.sides))

    sites: dict[str, SiteChange] = {}
    document: dict[str, Any] = {section: {} for section in _SECTIONS}
    for id, section in added.items():
        document[section][id] = after.tree.get(section, id).plain()
    for id, given in changed.items():
        keys = () if given is None else given.entries()
        sites[id] = SiteChange(
            **{key: getattr(after.sites[id], key) for key in keys}, is_removed=given is None
        )
        whole = after.tree.get(*after.entry_of(id))
        document["sites"][id] = given and {key: whole.get(key).plain() for key in keys}
    document["flights"] = {id: {"strength": strength} for id, strength in strengths.items()}
    document["weather"] = after.tree.get("weather").plain()[len(now.house_rules.weather) :]
    own = [one for one in after.notices if one.file == root.file]
    document = {key: value for key, value in document.items() if value}
    return GroundChange([*added], sites, strengths, document, notices_in([*problems, *own]))


def with_additions(scenario: Scenario, documents: Sequence[Mapping[str, Any]]) -> Scenario:
    """With the sites and the weather that these changes add, each site as it first appears."""
    tree, has_grown = scenario.tree.clone(), False
    for document in documents:
        for section in _SECTIONS:
            for id, entry in document.get(section, {}).items():
                if entry and "side" in entry:
                    tree.value.setdefault(section, Node({})).value[id] = from_python(entry)
                    has_grown = True
        if spells := from_python(document.get("weather", [])).items():
            tree.update(weather=Node([*tree.get("weather").items(), *spells]))
            has_grown = True
    if not has_grown:
        return scenario
    kept: dict[str, Any] = {key: getattr(scenario, key) for key in ("origin", "groups", "notices")}
    return replace(loading.rebuild(tree), **kept)


def _change_entry(entry: Node, change: Node) -> Iterator[Problem]:
    for key, value in change.entries().items():
        if key in _CHANGEABLE:
            entry.value[key] = value
        else:
            yield value.problem(tr("only hex, damage and hidden of a site can change in play"))


def _begin_spell(spell: Node, turn: int) -> Iterator[Problem]:
    """Unless it says otherwise, it begins with the coming turn."""
    if spell.child("chance"):
        yield spell.get("chance").problem(tr("weather that is added in play is sure; remove this"))
    first = spell.get("from").value
    if first is None and isinstance(spell.value, dict):
        spell.value["from"] = spell.holding(turn)
    elif isinstance(first, int) and first < turn:
        message = tr("this turn is over; the coming one is {turn}", turn=turn)
        yield spell.get("from").problem(message)


def _strengths(section: Node, now: Scenario, problems: list[Problem]) -> Iterator[tuple[str, int]]:
    names = names_in(now.tree)
    flights = {id: names[id] for id, plan in now.flights.items() if not plan.is_unknown_enemy}
    for written, entry in section.entries().items():
        id, spec = spelling.id_meant(written, flights), validate(_StrengthSpec, entry, problems)
        if id not in flights:
            problems.append(entry.problem(fields.no_such(("flight",), id, flights)))
        elif spec is not None and spec.strength > (size := now.flights[id].card.size):
            message = tr("this flight has at most {size} aircraft", size=size)
            problems.append(entry.get("strength").problem(message))
        elif spec is not None:
            yield id, spec.strength
