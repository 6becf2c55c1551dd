"""Orders files: one side's orders for one phase, laid over a scenario."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Notice, Problem, suggestion
from airsim.base.files import fingerprint
from airsim.base.language import phrase, tr
from airsim.reading import fields
from airsim.reading.nodes import Node, from_python, notices_in, refuse
from airsim.reading.normalize import leaves, validate
from airsim.reading.records import IN_DOUBT
from airsim.reading.shapes import Listed, Record
from airsim.scenario import consistency, loading
from airsim.scenario.aliases import names_in, write_ids
from airsim.scenario.flights import name_copies
from airsim.scenario.known import known_to
from airsim.scenario.model import Scenario
from airsim.scenario.new_orders import FOR_THE_ORGANISER as FOR_THE_ORGANISER
from airsim.scenario.new_orders import Reward, chained, rewards_in, with_rewards
from airsim.scenario.numbering import numbering_for, rename, true_ids
from airsim.scenario.orderlimits import breaches
from airsim.scenario.plans import FlightPlan
from airsim.scenario.sources import Opened, Source, open_source
from airsim.scenario.spec import FileHeaderSpec

_GO_HOME = {"home", "домой"}
_NO_CHANGE = {"same", "unchanged", "no_change", "прежние", "без_изменений"}
CANNOT_FLY = {
    "destroyed": phrase("it has no aircraft"),
    "grounded": phrase("it is grounded"),
    "absent": phrase("it is not present"),
    "airfield_destroyed": phrase("its airfield is destroyed"),
}


class OccasionSpec(FileHeaderSpec):
    """What a file that is sent to the umpire says that it is for."""

    game: fields.Text | None = None
    phase: Annotated[int, fields.whole(1, maxima.PHASES)] | None = None
    turn: fields.Turn | None = None


class OrdersSpec(OccasionSpec):
    side: fields.Id | None = None
    orders: dict[fields.Id, tuple[fields.AnOrder, ...]] = Field(default_factory=dict)


@dataclass(frozen=True)
class Orders:
    """An orders file that has been found sound against what its side knows."""

    file: str
    side: str
    by_flight: dict[str, Node]
    known: Scenario  # the side's view, with these orders
    notices: Sequence[Notice]

    # By flight: its orders with each hex as the side saw it, and those that keep points with them.
    settled: dict[str, Node]
    rewarded: dict[str, Node]
    given_up: dict[str, Node]  # the scenario's orders whose points it no longer goes for

    def plain(self) -> dict[str, Any]:
        return {id: node.plain() for id, node in self.by_flight.items()}


@dataclass(frozen=True)
class Occasion:
    """The game, phase and turn that are being played. One that is empty or 0 stands for any."""

    game: str = ""
    phase: int = 0
    russian: str | None = None  # the game's other name
    turn: int = 0


ReadsOrders = Callable[[Scenario], Sequence[Orders]]


def load_with_orders(
    source: Source | Scenario,
    read: ReadsOrders | None,
    changes: Mapping[str, Any],
    extend: Callable[[Opened], None] | None = None,
) -> Scenario:
    """A change to a flight's orders is made to those that the files give."""
    if read is None:
        return loading.load(source, changes, extend)
    late = {path: changes[path] for path in changes if loading.changes_orders(path)}
    early = {path: changes[path] for path in changes if path not in late}
    scenario = loading.load(source, early, extend)
    return laid_over(scenario, read(scenario), late)


def read_all(
    sources: Sequence[Source],
    scenario: Scenario,
    occasion: Occasion | None = None,
    folder: Path = Path(),
    view_of: Callable[[str], Scenario] | None = None,
) -> list[Orders]:
    """Each is checked against its side's view: by default, what it knows as the scenario begins."""
    if view_of is None:
        view_of = partial(known_to, scenario) if scenario.view is None else lambda _: scenario
    occasion = replace(
        occasion or Occasion(), turn=(occasion and occasion.turn) or scenario.first_turn
    )
    found, problems = [], list[Problem]()
    for source in sources:
        try:
            found.append(_read(source, scenario, occasion, folder, view_of))
        except InputError as error:
            problems += error.errors
    refuse(problems)
    return found


def laid_over(
    scenario: Scenario, files: Sequence[Orders], changes: Mapping[str, Any] | None = None
) -> Scenario:
    origin, problems = scenario.origin, []
    given: dict[str, Node] = {}
    for orders in files:
        for id, node in orders.by_flight.items():
            for copy in copies_of(id, scenario, orders.side):
                if (first := given.setdefault(copy, node)) is not node:
                    message = tr(
                        "{id!r} has orders at {file}:{line} too; keep one",
                        id=copy,
                        file=first.file,
                        line=first.line,
                    )
                    problems.append(node.problem(message))
    refuse(problems)
    paths: dict[str, Node] = {}
    for orders in files:
        for id, node in (orders.by_flight | orders.rewarded).items():
            copies = copies_of(id, scenario, orders.side)
            is_aloft = any(scenario.flights[copy].is_aloft for copy in copies)
            # A change to a whole group must find the orders there, before the copies are made.
            is_whole = origin.written and id in scenario.groups and not is_aloft
            for flight in [id] if is_whole else copies:
                keys = ("orders",) if is_whole else _place_of_orders(scenario.flights[flight])
                path = ".".join(["flights", flight, *keys])
                paths[path] = _with_true_ids(node, scenario, orders.side)
        for id, node in orders.given_up.items():
            earlier = scenario.tree.get("given_up", id).items()
            lost = _with_true_ids(node, scenario, orders.side)
            paths[f"given_up.{id}"] = lost.holding([*earlier, *lost.items()])
    sides = {*(scenario.tree.get("orders_from").plain() or ()), *(one.side for one in files)}
    origin = replace(
        origin,
        orders={**origin.orders, **paths, "orders_from": from_python(sorted(sides))},
        order_files={**origin.order_files, **{orders.file: orders.side for orders in files}},
        notices=(*origin.notices, *(notice for orders in files for notice in orders.notices)),
    )
    return loading.variant(replace(scenario, origin=origin), changes or {})


def _place_of_orders(plan: FlightPlan) -> tuple[str, ...]:
    """A flight in the air keeps its own until it has taken the new ones."""
    return ("state", "new_orders") if plan.is_aloft else ("orders",)


def _with_true_ids(orders: Node, scenario: Scenario, side: str) -> Node:
    """A side names enemy flights as it has numbered them."""
    renamed = orders.clone()
    if scenario.sightings:
        rename(renamed, Listed(fields.ORDER), true_ids(numbering_for(scenario, side)))
    return renamed


def _read(
    source: Source,
    scenario: Scenario,
    occasion: Occasion,
    folder: Path,
    view_of: Callable[[str], Scenario],
) -> Orders:
    opened = _open(source, folder)
    section = next((n for k, n in opened.root.entries().items() if k.lower() == "orders"), None)
    says_same = section is not None and spelling.keyword(str(section.value)) in _NO_CHANGE
    if section is not None and says_same:
        section.value = {}
    for node in (section or Node(None)).entries().values():
        if isinstance(node.value, str) and spelling.keyword(node.value) in _GO_HOME:
            node.value = []
    # A flight with nothing after it is as the template has it, and keeps the orders that it has.
    blank = [
        id for id, node in (section or Node(None)).entries().items() if node.value in (None, "")
    ]
    root, problems = opened.normalized(Record(OrdersSpec)), opened.problems
    spec = validate(OrdersSpec, root, problems)
    problems += wrong_occasion(root, occasion)
    if spec is None or any(not isinstance(one, Notice) for one in problems):
        refuse(problems)
    assert spec is not None
    entries = root.get("orders").entries()
    side = spelling.side_meant(spec.side or _side_of(entries, scenario, root), scenario.sides)
    if scenario.view is not None and side in scenario.sides and side != scenario.view.side:
        message = tr("these orders are for {side!r}, which is the other side", side=side)
        raise InputError(root.get("side").problem(message))
    refuse(consistency.known_side(side, root.get("side"), scenario.sides))

    view = view_of(side)
    by_flight = _by_id(entries, blank, view, side, problems)
    has_orders = any(view.flights[id].missions for id in _own_flights(view, side))
    if not (by_flight or says_same or has_orders or has_nothing_to_fly(view, side)):
        problems.append(root.notice("nobody_flies", tr("it gives no orders, so nobody flies")))
    nodes = {copy: node for id, node in by_flight.items() for copy in copies_of(id, view, side)}
    ordered = _with_orders(view, nodes, problems)
    settled, rewarded, given_up = {}, {}, {}
    for id, node in nodes.items():
        old, new = view.flights[id], ordered.flights[id]
        settled[id] = ordered.tree.get("flights", id, *_place_of_orders(old))
        plans = (
            (replace(new, missions=new.new_missions or ()),)
            if old.is_aloft
            else ordered.possible_plans(id)
        )
        problems += [problem for plan in plans for problem in breaches(view, plan)]
        rewards = _rewards_ahead(view, id)
        kept, lost = with_rewards(() if id in ordered.uncertain else plans[0].missions, rewards)
        # A flight in the air settles its points itself, as it takes the orders.
        if len(lost) < len(rewards) and not old.is_aloft:
            rewarded[id] = node.holding([sortie.node for sortie in kept])
        if lost and not old.is_aloft:
            given_up[id] = node.holding([one.as_order() for one in lost])
        if any(one.values.get("points", 0) > 0 for one in lost):
            message = tr(
                "{flight} gives up an order for which the scenario offers points",
                flight=view.mention(id),
            )
            problems.append(node.notice("points_given_up", message))
    refuse(problems)
    notices = notices_in(problems)
    return Orders(root.file or "", side, by_flight, ordered, notices, settled, rewarded, given_up)


def _by_id(
    entries: Mapping[str, Node],
    blank: Sequence[str],
    view: Scenario,
    side: str,
    problems: list[Problem],
) -> dict[str, Node]:
    """The orders of each flight or group, with ids in the place of other names."""
    own, groups, names = _own_flights(view, side), _groups(view, side), names_in(view.tree)
    by_flight: dict[str, Node] = {}
    for written, node in entries.items():
        id = spelling.id_meant(written, {one: names[one] for one in [*own, *groups]})
        if id in by_flight:
            message = tr(
                "line {line} calls this flight otherwise; write its name in the same way each time",
                line=by_flight[id].line,
            )
            problems.append(node.problem(message))
        elif len(namesakes := [one for one in own if id in names[one]]) > 1 and id not in own:
            advice = suggestion(id, namesakes)
            problems.append(
                node.problem(tr("several flights have this name; {advice}", advice=advice))
            )
        elif id not in own and id not in groups:
            message = tr(
                "your side has no flight {id!r}; {advice}", id=id, advice=suggestion(id, own)
            )
            problems.append(node.problem(message))
        elif written not in map(spelling.identifier, blank):
            problems += _overreach(node)
            _write_as_known(node, view)
            name_copies(node, groups)
            by_flight[id] = node
    return by_flight


def _with_orders(view: Scenario, nodes: Mapping[str, Node], problems: list[Problem]) -> Scenario:
    tree = view.tree.clone()
    for id, node in nodes.items():
        *holder, key = _place_of_orders(view.flights[id])
        tree.get("flights", id, *holder).value[key] = node.clone()
        if node.value and (why := cannot_fly_in_words(view, id)):
            problems.append(node.notice("cannot_fly", why))
    try:
        return loading.rebuild(tree)
    except InputError as error:
        refuse([*problems, *error.errors])
        raise


def _rewards_ahead(view: Scenario, id: str) -> list[Reward]:
    """Those that the flight's own orders would earn, however their random values fall."""
    first, *others = [rewards_in(plan.missions) for plan in view.possible_plans(id)]
    state = view.flights[id].state
    if state is not None and state.hex is not None and first:
        legs = list(view.flights[id].missions[0].legs())
        behind = legs if state.homebound else legs[: state.leg + bool(state.result)]
        first = first[len(rewards_in([chained([leg]) for leg in behind])) :]
    return [one for one in first if all(one in rewards for rewards in others)]


def _write_as_known(orders: Node, view: Scenario) -> None:
    """A name must mean what it does to the side, whatever hidden thing has the same one."""
    shape = Listed(fields.ORDER)
    write_ids(orders, shape, names_in(view.tree))
    for leaf, kind in leaves(orders, shape):
        if fields.names_hex(kind) and isinstance(leaf.value, str):
            leaf.value = view.names.as_known(spelling.identifier(leaf.value))


def _open(source: Source, folder: Path) -> Opened:
    if isinstance(source, Mapping):
        # Warnings are kept apart by their file, so two sides' dicts need two names.
        name = f"ORDERS-{source.get('side') or fingerprint(repr(source))[:6]}.yaml"
        return Opened(from_python(source, name), "orders", folder, [])
    if not isinstance(source, str | os.PathLike):
        raise InputError(tr("expected orders as a path or a dict, not {source!r}", source=source))
    opened = open_source(source, "orders", folder)
    return replace(opened, problems=list(map(_refusing_the_unread, opened.problems)))


def _refusing_the_unread(problem: Problem) -> Problem:
    """A scenario's sheet may keep columns of its own, but orders are flown only whole."""
    if not (isinstance(problem, Notice) and problem.code in IN_DOUBT):
        return problem
    message = tr("{doubt}. Orders are not taken until all of them are read", doubt=problem.message)
    return Problem(message, problem.file, problem.line, problem.path)


def wrong_occasion(root: Node, occasion: Occasion) -> Iterator[Problem]:
    for key in ("game", "phase", "turn"):
        said, now = root.get(key).value, getattr(occasion, key)
        right = [spelling.identifier(str(one)) for one in (now, key == "game" and occasion.russian)]
        if now and said is not None and spelling.identifier(str(said)) not in right:
            message = tr(
                "this file is for {key} {said!r}, and the {key} to play is {now!r}; "
                "send the right file",
                key=key,
                said=said,
                now=now,
            )
            yield root.get(key).problem(message)


def _side_of(entries: Mapping[str, Node], scenario: Scenario, root: Node) -> str:
    """That of most of the flights named."""
    owners = {id: plan.side for id, plan in scenario.flights.items()}
    owners |= {group: side for side in scenario.sides for group in _groups(scenario, side)}
    names = names_in(scenario.tree)
    ids = [spelling.id_meant(id, {one: names[one] for one in owners}) for id in entries]
    for side, _ in Counter(owners[id] for id in ids if id in owners).most_common(1):
        return side
    raise InputError(root.problem(tr("say whose orders these are; add the side")))


def _own_flights(scenario: Scenario, side: str) -> list[str]:
    return [
        id for id, one in scenario.flights.items() if one.side == side and not one.is_unknown_enemy
    ]


def _groups(scenario: Scenario, side: str) -> dict[str, list[str]]:
    """By the ids that a `count` gives, since a stored scenario has only the copies."""
    own, found = _own_flights(scenario, side), dict[str, list[str]]()
    for name in [id[:-2] for id in own if re.fullmatch(".+-1", id) and id[:-2] not in own]:
        found[name] = []
        while (copy := f"{name}-{len(found[name]) + 1}") in own:
            found[name].append(copy)
    return {name: copies for name, copies in found.items() if len(copies) > 1}


def copies_of(id: str, scenario: Scenario, side: str) -> list[str]:
    return [id] if id in scenario.flights else _groups(scenario, side).get(id, [])


def _overreach(node: Node) -> Iterator[Problem]:
    for key, child in node.children():
        if key in FOR_THE_ORGANISER:
            yield child.problem(tr("an orders file cannot set {key}; remove this", key=key))
        yield from _overreach(child)


def cannot_fly_in_words(view: Scenario, id: str) -> str | None:
    if wording := CANNOT_FLY.get(view.why_cannot_fly(id)):
        return tr("{flight} cannot fly: {reason}", flight=view.mention(id), reason=tr(wording))
    return None


def has_nothing_to_fly(view: Scenario, side: str) -> bool:
    return all(map(view.why_cannot_fly, _own_flights(view, side)))
