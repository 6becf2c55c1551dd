"""Builds a scenario from a normalized tree, and reports all of its faults together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.reading.fields import Entry, Scope, no_such
from airsim.reading.nodes import Node, from_python, notices_in, refuse
from airsim.reading.normalize import validate
from airsim.rules.board import Hex
from airsim.scenario import consistency
from airsim.scenario.aircraft import CardLibrary
from airsim.scenario.flights import FlightReader, name_copies
from airsim.scenario.houserules import name_copies_in_conditions, read_house_rules
from airsim.scenario.limits import read_limits
from airsim.scenario.map.section import add_site_names, main_region, read_map
from airsim.scenario.model import Origin, Scenario, Uncertain
from airsim.scenario.new_orders import read_new_orders
from airsim.scenario.objectives import read_objectives
from airsim.scenario.plans import FlightPlan, SitePlan
from airsim.scenario.spec import AirfieldSpec, GameSpec, HeadSpec, SiteSpec, ViewSpec
from airsim.scenario.unknown_enemies import (
    list_unknown_enemies,
    read_fired_on,
    read_sightings,
    unlocated_site,
)
from airsim.scenario.unused_modifiers import unused_modifiers
from airsim.version import FORMAT

_SECTIONS = {"airfields": "airfield", "sites": "site", "flights": "flight"}
_TAKEN = {
    "airfield": phrase("this id is already the airfield's; rename one"),
    "site": phrase("this id is already the site's; rename one"),
    "flight": phrase("this id is already the flight's; rename one"),
}
_SITE_STRENGTH = {"flak": 2, "target": 3}
_COMMON_KEYS = ("side", "hex", "damage", "scored", "hidden", "sight", "russian")
_COLUMN_KEYS = ("route", "speed", "start", "waypoints_passed")
# For each kind of site, the keys that go from the file into its plan as they are.
_COPIED_KEYS = {
    "airfield": (*_COMMON_KEYS, "turnaround", "capacity"),
    "target": (*_COMMON_KEYS, *_COLUMN_KEYS),
    "flak": (*_COMMON_KEYS, *_COLUMN_KEYS, "range", "firepower", "accuracy"),
}


def build(
    root: Node,
    default_name: str,
    origin: Origin,
    groups: dict[str, list[str]],
    problems: list[Problem],
) -> Scenario:
    problems += section_faults(root, ("aircraft", "objectives", "sightings", *_SECTIONS))
    view = validate(ViewSpec, root.get("view"), problems) if root.child("view") else None
    if not root.get("airfields").value and view is None:
        problems.append(root.get("airfields").problem(tr("a scenario needs at least one airfield")))
    scope = Scope(groups=groups)
    sides = _collect_ids(root, scope, problems)
    list_unknown_enemies(root, scope, sides, problems)
    head = validate(HeadSpec, root, problems) or HeadSpec.model_construct()
    if head.first_turn > head.turns + 1:
        message = tr("the game ends with turn {turns}", turns=head.turns)
        problems.append(root.get("first_turn").problem(message))
    first_strike = root.get("rules", "first_strike")
    problems += consistency.known_side(head.rules.first_strike, first_strike, sides)
    handicap = consistency.read_handicap(root.get("handicap"), head.handicap, sides, problems)
    the_map = read_map(root.get("map"), scope, problems)
    if scope.names is not None:
        add_site_names(root, scope.names)
        scope.reachable = main_region(root.get("airfields"), scope.names)
    library = CardLibrary(root.get("aircraft"), problems)
    sites = _read_sites(root, scope, problems)

    options = head.rules.options()

    def read_flight(
        id: str, node: Node, faults: list[Problem]
    ) -> tuple[FlightPlan | None, Uncertain | None]:
        return FlightReader(node, replace(scope, flight=id), library, options).read(faults)

    flights: dict[str, FlightPlan] = {}
    uncertain: dict[str, Uncertain] = {}
    for id, node in sorted(root.get("flights").entries().items()):
        plan, draws = read_flight(id, node, problems)
        if plan is not None and (new := node.get("state").child("new_orders")):
            plan = replace(plan, new_missions=read_new_orders(plan, new, read_flight, problems))
        if plan is not None and (old := root.get("given_up").child(id)):
            plan = replace(plan, given_up=read_new_orders(plan, old, read_flight, problems))
        if plan is not None:
            flights[id] = plan
        if draws is not None:
            uncertain[id] = draws
    plans = [*flights.values(), *(plan for draws in uncertain.values() for plan in draws.samples)]
    if head.first_turn <= head.turns:
        _take_back_survival_points(root)
    game = validate(GameSpec, root.get("game"), problems, scope) if root.child("game") else None

    sightings, unknown_enemies = read_sightings(root, scope, library, options, problems)
    fired_on = read_fired_on(root.get("fired_on"), scope, sides, problems)
    unlocated = () if view is None else view.unlocated
    for id, node in root.get("given_up").entries().items():
        if not root.get("flights").child(id):
            problems.append(node.problem(no_such(("flight",), id, flights)))
    for node in root.get("orders_from").items():
        problems += consistency.known_side(node.value, node, sides)

    # Flights that wait for one another are allowed in a saved game, where random draws may have
    # caused it, and with orders files, where an error would give one side's orders away to the
    # other. `check` warns in both cases.
    if not (game or root.get("orders_from").value):
        problems += _waiting_in_circles(flights)
    problems += _order_faults(plans, sites, unlocated, scope)
    if len(flights) == len(root.get("flights").entries()):
        for plan in [None, *plans[len(flights) :]]:
            variant = flights if plan is None else flights | {plan.id: plan}
            if plan is None or plan.state is not None:
                problems += consistency.GameInProgress(root, variant, game, sides).faults()
    objectives = read_objectives(root.get("objectives"), scope, problems)
    problems += consistency.objective_faults(root, objectives, sites, sides)
    house_rules = read_house_rules(root, scope, problems)
    order_limits = read_limits(root, library, problems)
    refuse(problems)
    assert the_map is not None
    assert scope.names is not None

    ground = _terrain_by_hex(the_map.terrain) if house_rules.modifiers else {}
    # The rest of a saved game may have no use for a modifier that its start had, and a side's view
    # lacks the enemy's flights, so neither gets these warnings.
    if house_rules.modifiers and not (game or view):
        legs = [leg for plan in plans for leg in plan.legs() or [plan.idle]]
        combatants = [(leg.combatant, leg.order.keyword) for leg in legs]
        turns = range(head.first_turn, head.turns + 1)
        problems += unused_modifiers(house_rules, combatants, ground, turns, options, on_map=True)
    name = head.name or default_name
    _write_defaults(root, head, name)
    if groups:
        root.update(groups=sorted({*groups, *(root.get("groups").plain() or ())}))
    name_copies(root.get("flights"), groups)
    name_copies_in_conditions(root, groups)
    return Scenario(
        name=name,
        russian=head.russian,
        description=head.description or "",
        turns=head.turns,
        first_turn=head.first_turn,
        sides=sides,
        rules=head.rules,
        options=options,
        board=scope.names.board,
        names=scope.names,
        terrain=dict(sorted(the_map.terrain.items())),
        picture=the_map.picture,
        cards=library.cards,
        sites=sites,
        flights=dict(sorted((flights | unknown_enemies).items())),
        groups=groups,
        uncertain=uncertain,
        zones=_covered_zones(plans, game),
        house_rules=house_rules,
        ground=ground,
        objectives=objectives,
        limits=order_limits,
        game=game,
        handicap=handicap,
        sightings=sightings,
        fired_on=fired_on,
        view=view,
        tree=root,
        origin=origin,
        notices=notices_in(problems),
        read_flight=read_flight,
    )


def _order_faults(
    plans: list[FlightPlan],
    sites: dict[str, SitePlan],
    unlocated: Sequence[str],
    scope: Scope,
) -> Iterator[Problem]:
    """Orders are checked against the map and the sites only if all of those could be read."""
    site_ids = {id for id, entry in scope.entries.items() if entry.kind != "flight"}
    if scope.names is not None and site_ids <= {*sites, *unlocated}:
        for plan in plans:
            stand_ins = {id: unlocated_site(id, sites[plan.airfield].hex) for id in unlocated}
            known = sites | stand_ins if stand_ins else sites
            yield from consistency.order_faults(plan, known, scope.names.board)


def _covered_zones(plans: list[FlightPlan], game: GameSpec | None) -> tuple[tuple[str, Hex], ...]:
    """The side and centre of each zone that an order covers, or has covered in a saved game."""
    zones = {(p.side, zone[0]) for p in plans for leg in p.legs() if (zone := leg.order.zone())}
    return tuple(sorted(zones | {(one.side, one.hex) for one in (game.covered if game else ())}))


def _terrain_by_hex(terrain: dict[str, tuple[Hex, ...]]) -> dict[Hex | None, set[str]]:
    kinds: dict[Hex | None, set[str]] = {}
    for kind, hexes in terrain.items():
        for hex in hexes:
            kinds.setdefault(hex, set()).add(spelling.terrain(kind))
    return kinds


def _waiting_in_circles(flights: dict[str, FlightPlan]) -> Iterator[Problem]:
    for node, circle in consistency.circles({id: [plan] for id, plan in flights.items()}):
        message = tr(
            "these flights wait for one another in a circle, so none takes off: {circle}. "
            "Let one of them go first",
            circle=circle,
        )
        yield node.problem(message)


def section_faults(root: Node, sections: tuple[str, ...]) -> list[Problem]:
    return [
        node.problem(tr("expected entries by name here, each as `name: {...}`"))
        for node in map(root.get, sections)
        if node.value and not isinstance(node.value, dict)
    ]


def _collect_ids(root: Node, scope: Scope, problems: list[Problem]) -> tuple[str, ...]:
    """Note each id with its kind and side, before anything that refers to one is read."""
    airfields, sites = root.get("airfields").entries(), root.get("sites").entries()
    installations = [*airfields.values(), *sites.values()]
    if len(installations) > maxima.SITES:
        message = tr("this is over the limit of {limit:,} sites and airfields", limit=maxima.SITES)
        raise InputError(root.get("sites").problem(message))
    named = [node.get("side") for node in [*installations, root.get("view")]]
    sides = consistency.two_sides([*named, root.get("view", "enemy")], problems)
    for section, kind in _SECTIONS.items():
        for id, node in root.get(section).entries().items():
            if id in scope.entries:
                taken = scope.entries[id].kind
                problems.append(node.problem(tr(_TAKEN[taken])))
                continue
            owner = node
            if kind == "flight":
                owner = root.get("airfields", _id_at(node.get("airfield")))
            side = owner.get("side").value
            scope.entries[id] = Entry(kind, side if side in sides else None)
    return sides


def _id_at(node: Node) -> str:
    return node.value if isinstance(node.value, str) else ""


def _read_sites(root: Node, scope: Scope, problems: list[Problem]) -> dict[str, SitePlan]:
    sites = {}
    for section, model in (("airfields", AirfieldSpec), ("sites", SiteSpec)):
        for id, node in root.get(section).entries().items():
            spec = validate(model, node, problems, scope)
            if not isinstance(spec, AirfieldSpec | SiteSpec):
                continue
            sites[id] = site = _site_plan(id, spec)
            board = scope.names and scope.names.board
            if site.route and board and not board.connected(site.hex, site.route[0]):
                message = tr("a column cannot leave this hex, which is blocked or cut off")
                problems.append(node.get("hex").problem(message))
            if site.damage > site.strength:
                message = tr(
                    "damage cannot be more than the strength, {strength}", strength=site.strength
                )
                problems.append(node.get("damage").problem(message))
    return dict(sorted(sites.items()))


def _site_plan(id: str, spec: AirfieldSpec | SiteSpec) -> SitePlan:
    kind = "airfield" if isinstance(spec, AirfieldSpec) else spec.kind
    return SitePlan(
        id=id,
        name=spec.name or id,
        kind=kind,
        strength=spec.strength or _SITE_STRENGTH[kind],
        known=spec.revealed or not spec.hidden,
        last_known=spec.last_known,
        points=0 if spec.scored else spec.points,
        scores_once=spec.scores == "once",
        **{key: getattr(spec, key) for key in _COPIED_KEYS[kind]},
    )


def _take_back_survival_points(root: Node) -> None:
    """Survival is judged after the last turn, so a game that goes on cannot have scored it.

    Release 0.2 saved those points if no flight was in the air when the game was stopped.
    """
    standings, score = root.get("game", "objectives"), root.get("game", "score")
    for id, standing in list(standings.entries().items()):
        objective, points = root.get("objectives", id), standing.get("points").value
        if objective.get("type").value == "survive":
            total = score.get(_id_at(objective.get("side")))
            if isinstance(points, int | float) and isinstance(total.value, int | float):
                total.value -= points
            del standings.value[id]


def _write_defaults(root: Node, head: HeadSpec, name: str) -> None:
    """Write the name, length and rule options into the tree, which results then store."""
    rules = {key: Node(value) for key, value in head.rules if value is not None}
    # It is no rule of a phase, and would change the fingerprint by which saves know their game.
    if not head.rules.relocate:
        del rules["relocate"]
    opening = {"format": Node(FORMAT), "name": from_python(name), "turns": Node(head.turns)}
    root.value = opening | {"rules": Node(rules)} | root.value
    root.value["rules"].value = rules | root.value["rules"].value
