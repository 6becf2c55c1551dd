"""From a tidied tree to a scenario, with every fault found on the way."""

from dataclasses import replace

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Problem
from airsim.base.language import phrase, tr
from airsim.reading.fields import Entry, Surroundings
from airsim.reading.nodes import Node, from_python, notices_in, refuse
from airsim.reading.tidy import validate
from airsim.rules.board import Hex
from airsim.scenario import consistency
from airsim.scenario.aircraft import Hangar
from airsim.scenario.flights import FlightReader, name_copies
from airsim.scenario.houserules import name_copies_in_conditions, read_house_rules
from airsim.scenario.limitsection import read_limits
from airsim.scenario.map.section import main_region, name_sites, read_map
from airsim.scenario.model import Origin, Scenario, Uncertain
from airsim.scenario.new_orders import read_new_orders
from airsim.scenario.objectives import read_objectives
from airsim.scenario.plans import FlightPlan, SitePlan
from airsim.scenario.spec import AirfieldSpec, GameSpec, HeadSpec, SiteSpec, ViewSpec
from airsim.scenario.unknown_enemies import list_unknown_enemies, read_sightings, unlocated_site
from airsim.scenario.unused_modifiers import unused_modifiers
from airsim.version import FORMAT

_SECTIONS = {"airfields": "airfield", "sites": "site", "flights": "flight"}
_TAKEN = {
    "airfield": phrase("this id is already the airfield's; rename one"),
    "site": phrase("this id is already the site's; rename one"),
    "flight": phrase("this id is already the flight's; rename one"),
}
_SITE_STRENGTH = {"flak": 2, "target": 3}


def build(
    root: Node,
    default_name: str,
    origin: Origin,
    groups: dict[str, list[str]],
    problems: list[Problem],
) -> Scenario:
    problems += sections_hold_entries(root, ("aircraft", "objectives", "sightings", *_SECTIONS))
    view = validate(ViewSpec, root.get("view"), problems) if root.child("view") else None
    if not root.get("airfields").value and view is None:
        problems.append(root.get("airfields").problem(tr("a scenario needs at least one airfield")))
    around = Surroundings(groups=groups)
    sides = _list_entries(root, around, problems)
    list_unknown_enemies(root, around, sides, problems)
    head = validate(HeadSpec, root, problems) or HeadSpec.model_construct()
    if head.first_turn > head.turns + 1:
        problems.append(
            root.get("first_turn").problem(tr("the game ends with turn {turns}", turns=head.turns))
        )
    first_strike = root.get("rules", "first_strike")
    problems += consistency.known_side(head.rules.first_strike, first_strike, sides)
    the_map = read_map(root.get("map"), around, problems)
    if around.names is not None:
        name_sites(root, around.names)
        around.reachable = main_region(root.get("airfields"), around.names)
    hangar = Hangar(root.get("aircraft"), problems)
    sites = _read_sites(root, around, problems)

    options = head.rules.options()

    def read_flight(
        id: str, node: Node, faults: list[Problem]
    ) -> tuple[FlightPlan | None, Uncertain | None]:
        return FlightReader(node, replace(around, flight=id), hangar, options).read(faults)

    flights: dict[str, FlightPlan] = {}
    uncertain: dict[str, Uncertain] = {}
    for id, node in sorted(root.get("flights").entries().items()):
        plan, draws = read_flight(id, node, problems)
        if plan is not None and (new := node.get("state").child("new_orders")):
            plan = replace(plan, new_missions=read_new_orders(plan, new, read_flight, problems))
        if plan is not None:
            flights[id] = plan
        if draws is not None:
            uncertain[id] = draws
    plans = [*flights.values(), *(plan for draws in uncertain.values() for plan in draws.samples)]
    if head.first_turn <= head.turns:
        _reopen_survival(root)
    game = validate(GameSpec, root.get("game"), problems, around) if root.child("game") else None

    sightings, unknown_enemies = read_sightings(root, around, hangar, options, problems)
    unlocated = () if view is None else view.unlocated
    for node in root.get("orders_from").items():
        problems += consistency.known_side(node.value, node, sides)

    # A saved game has fixed its draws, and they may have fallen so. Orders files are secret, and
    # a refusal would tell each side of the other's. `check` warns of both.
    excused = game or root.get("orders_from").value
    for node, circle in (
        () if excused else consistency.circles({id: [p] for id, p in flights.items()})
    ):
        message = tr(
            "these flights wait for one another in a circle, so none takes off: {circle}. "
            "Let one of them go first",
            circle=circle,
        )
        problems.append(node.problem(message))
    every_site_read = all(
        id in sites or id in unlocated for id, at in around.entries.items() if at.kind != "flight"
    )
    if around.names is not None and every_site_read:
        for plan in plans:
            stand_ins = {id: unlocated_site(id, sites[plan.airfield].hex) for id in unlocated}
            known = sites | stand_ins if stand_ins else sites
            problems += consistency.order_faults(plan, known, around.names.board)
    if len(flights) == len(root.get("flights").entries()):
        for plan in [None, *plans[len(flights) :]]:
            variant = flights if plan is None else flights | {plan.id: plan}
            if plan is None or plan.state is not None:
                problems += consistency.MidGame(root, variant, game, sides).faults()
    objectives = read_objectives(root.get("objectives"), around, problems)
    problems += consistency.objective_faults(root, objectives, sites, sides)
    house_rules = read_house_rules(root, around, problems)
    order_limits = read_limits(root, hangar, problems)
    refuse(problems)
    assert the_map is not None
    assert around.names is not None

    zones = {(zone.side, zone.hex) for zone in (game.covered if game else ())}
    zones |= {
        (plan.side, zone[0]) for plan in plans for leg in plan.legs() if (zone := leg.order.zone())
    }
    ground: dict[Hex | None, set[str]] = {}
    for kind, hexes in the_map.terrain.items() if house_rules.modifiers else ():
        for hex in hexes:
            ground.setdefault(hex, set()).add(spelling.terrain(kind))
    if house_rules.modifiers:
        cast = [
            (leg.combatant, leg.order.keyword)
            for plan in plans
            for leg in plan.legs() or [plan.idle]
        ]
        turns = range(head.first_turn, head.turns + 1)
        # What is left of a saved game may have no use for a modifier that its start had.
        # A side's view lacks the enemy's flights, to which it may apply.
        problems += (
            ()
            if game or view
            else unused_modifiers(house_rules, cast, ground, turns, options, on_map=True)
        )
    name = head.name or default_name
    _spell_out(root, head, name)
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
        board=around.names.board,
        names=around.names,
        terrain=dict(sorted(the_map.terrain.items())),
        picture=the_map.picture,
        cards=hangar.cards,
        sites=sites,
        flights=dict(sorted((flights | unknown_enemies).items())),
        groups=groups,
        uncertain=uncertain,
        zones=tuple(sorted(zones)),
        house_rules=house_rules,
        ground=ground,
        objectives=objectives,
        limits=order_limits,
        game=game,
        sightings=sightings,
        view=view,
        tree=root,
        origin=origin,
        notices=notices_in(problems),
        read_flight=read_flight,
    )


def sections_hold_entries(root: Node, sections: tuple[str, ...]) -> list[Problem]:
    return [
        node.problem(tr("expected entries by name here, each as `name: {...}`"))
        for node in map(root.get, sections)
        if node.value and not isinstance(node.value, dict)
    ]


def _list_entries(root: Node, around: Surroundings, problems: list[Problem]) -> tuple[str, ...]:
    """Note each id with its kind and side, before anything that refers to one is read."""
    installations = [
        *root.get("airfields").entries().values(),
        *root.get("sites").entries().values(),
    ]
    if len(installations) > maxima.SITES:
        message = tr("this is over the limit of {limit:,} sites and airfields", limit=maxima.SITES)
        raise InputError(root.get("sites").problem(message))
    named = [node.get("side") for node in installations]
    sides = consistency.two_sides(
        [*named, root.get("view", "side"), root.get("view", "enemy")], problems
    )
    for section, kind in _SECTIONS.items():
        for id, node in root.get(section).entries().items():
            if id in around.entries:
                taken = around.entries[id].kind
                problems.append(node.problem(tr(_TAKEN[taken])))
                continue
            owner = node
            if kind == "flight":
                owner = root.get("airfields", _id_at(node.get("airfield")))
            side = owner.get("side").value
            around.entries[id] = Entry(kind, side if side in sides else None)
    return sides


def _id_at(node: Node) -> str:
    return node.value if isinstance(node.value, str) else ""


def _read_sites(root: Node, around: Surroundings, problems: list[Problem]) -> dict[str, SitePlan]:
    sites = {}
    for section, model in (("airfields", AirfieldSpec), ("sites", SiteSpec)):
        for id, node in root.get(section).entries().items():
            spec = validate(model, node, problems, around)
            if isinstance(spec, AirfieldSpec | SiteSpec):
                sites[id] = site = _site_plan(id, spec)
                if (
                    site.route
                    and around.names
                    and not around.names.board.connected(site.hex, site.route[0])
                ):
                    message = tr("a column cannot leave this hex, which is blocked or cut off")
                    problems.append(node.get("hex").problem(message))
                if site.damage > site.strength:
                    message = tr(
                        "damage cannot be more than the strength, {strength}",
                        strength=site.strength,
                    )
                    problems.append(node.get("damage").problem(message))
    return dict(sorted(sites.items()))


def _site_plan(id: str, spec: AirfieldSpec | SiteSpec) -> SitePlan:
    kind = "airfield" if isinstance(spec, AirfieldSpec) else spec.kind
    plan = SitePlan(
        id=id,
        name=spec.name or id,
        side=spec.side,
        kind=kind,
        hex=spec.hex,
        strength=spec.strength or _SITE_STRENGTH[kind],
        damage=spec.damage,
        points=spec.points,
        hidden=spec.hidden,
        known=spec.revealed or not spec.hidden,
        sight=spec.sight,
        last_known=spec.last_known,
        russian=spec.russian,
    )
    if isinstance(spec, AirfieldSpec):
        return replace(plan, turnaround=spec.turnaround, capacity=spec.capacity)
    plan = replace(
        plan,
        route=spec.route,
        speed=spec.speed,
        start=spec.start,
        waypoints_passed=spec.waypoints_passed,
    )
    if kind == "flak":
        return replace(plan, range=spec.range, firepower=spec.firepower, accuracy=spec.accuracy)
    return plan


def _reopen_survival(root: Node) -> None:
    """Survival is judged when the last turn is over, so a game that goes on cannot have scored it.

    Release 0.2 saved those points if the sky was empty at the stop.
    """
    standings, score = root.get("game", "objectives"), root.get("game", "score")
    for id, standing in list(standings.entries().items()):
        objective, points = root.get("objectives", id), standing.get("points").value
        if objective.get("type").value == "survive":
            total = score.get(_id_at(objective.get("side")))
            if isinstance(points, int | float) and isinstance(total.value, int | float):
                total.value -= points
            del standings.value[id]


def _spell_out(root: Node, head: HeadSpec, name: str) -> None:
    """Write the name, length and rule options into the tree, which results then store."""
    rules = {key: Node(value) for key, value in head.rules if value is not None}
    opening = {"format": Node(FORMAT), "name": from_python(name), "turns": Node(head.turns)}
    root.value = opening | {"rules": Node(rules)} | root.value
    root.value["rules"].value = rules | root.value["rules"].value
