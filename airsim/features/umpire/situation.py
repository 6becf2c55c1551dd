"""A briefing's tables of how things stand, and its template for an orders file."""

from collections.abc import Iterator
from contextlib import suppress

from airsim.base import spelling
from airsim.base.language import tr, tr_count
from airsim.engine.views.view import View
from airsim.features.umpire.briefing import Briefing
from airsim.game.report import flights_table
from airsim.present import labels, map_features, words
from airsim.present.blocks import Block, Heading, Table, Text, short
from airsim.present.editor_json import whereabouts
from airsim.present.labels import order_name
from airsim.reading.values import read_id
from airsim.reading.yamlfile import dump_yaml, one_line
from airsim.rules.modifiers import SURELY_FOUND
from airsim.scenario.aliases import names_in
from airsim.scenario.formats.orders import CANNOT_FLY
from airsim.scenario.limits import OrderLimits
from airsim.scenario.model import Scenario
from airsim.scenario.orderlimits import allowed_types
from airsim.scenario.plans import FlightPlan, SitePlan


def situation(briefing: Briefing) -> list[Block]:
    blocks = [] if briefing.today is None else list(_today(briefing, briefing.today))
    if (view := briefing.earlier) is not None:
        blocks += [
            Heading(tr("The last phase") if view.over else tr("The phase so far")),
            Text(tr("You scored {points}.", points=short(view.score))),
            _results(briefing, view),
        ]
        if view.over:
            earned = map_features.earnings(view.scenario, briefing.told)
            blocks.append(_objectives(view.scenario, briefing.side, earned))
    return blocks


def _today(briefing: Briefing, today: Scenario) -> Iterator[Block]:
    naming = words.Words(today)
    flights = [
        [_called(today, plan), _based(naming, plan), _strength(plan), _reach(today, plan)]
        for plan in briefing.own_flights
    ]
    headings = [
        tr("flight"),
        ", ".join([tr("aircraft"), tr("airfield")]),
        tr("strength"),
        tr("reach"),
    ]
    note = tr("Reach is in hexes: cruise times turns of endurance, in clear weather.")
    yield Table(tr("Your flights"), headings, flights, 2, note)
    aloft = [
        [_called(today, plan), whereabouts(naming, briefing.flights[plan.id])]
        for plan in briefing.own_flights
        if plan.is_aloft and plan.id in briefing.flights
    ]
    if briefing.now is not None:
        yield Table(tr("In the air"), [tr("flight"), tr("where and when")], aloft, 2)
    if rules := " ".join(limits_in_words(today.limits)):
        yield Text(tr("Limits on both sides' orders. {rules}", rules=rules))
    standings = {} if today.game is None else today.game.objectives
    yield _objectives(today, briefing.side, {id: one.points for id, one in standings.items()})
    yield _open_objectives(today, briefing.side)
    for points, is_once in (briefing.handicap, True), (today.handicap, False):
        if points:
            yield Text(words.handicap(points, is_once=is_once))
    forecast = [spell.caption for spell in map_features.spells(today)]
    yield Text(tr("Forecast: {weather}.", weather="; ".join(forecast) or tr("clear")))
    yield from map(Text, _searches_in_words(today))
    for title, own in (tr("Your sites and airfields"), True), (tr("Known enemy sites"), False):
        sites = [
            [
                _called(today, site),
                today.names.title(site.hex),
                f"{site.strength - site.damage}/{site.strength}",
                _points_of(site),
            ]
            for site in today.sites.values()
            if (site.side == briefing.side) == own
        ]
        yield Table(title, [tr("name"), tr("hex"), tr("strength"), tr("points")], sites)
    if hexes := [today.names.title(one.hex) for one in today.fired_on]:
        yield Text(tr("Hidden flak has fired at you over: {hexes}.", hexes=", ".join(hexes)))
    enemies = [
        [
            f"{_called(today, today.flights[id])}: "
            f"{'?' if seen.strength is None else seen.strength} × {naming.aircraft(id)}",
            naming.last_seen(id),
        ]
        for id, seen in today.sightings.items()
    ]
    yield Table(tr("Enemy flights sighted"), [tr("flight"), tr("where and when")], enemies, 2)


def _results(briefing: Briefing, view: View) -> Table:
    """The run's table of flights, cut down to the side's own and to a phone's width."""
    table, rows, side = flights_table(view.scenario, briefing.told), [], ""
    for name, owner, _, order, outcome, lost in table.rows:
        side = owner or side
        if side == words.side(briefing.side) and (order != "-" or lost[0] != "0"):
            rows.append(
                [
                    f"{name} (−{lost})" if name and lost[0] != "0" else name,
                    f"{order}: {outcome}",
                ]
            )
    return Table(tr("Your orders and losses"), [tr("flight"), tr("outcome")], rows, 2)


def template(briefing: Briefing, today: Scenario) -> str:
    """An orders file with every flight, and no orders yet."""
    naming, lines = words.Words(today), []
    for plan in briefing.own_flights:
        reach = _reach(today, plan)
        if not today.why_cannot_fly(plan.id):
            reach = tr("reach {hexes}", hexes=reach)
        about = ", ".join([_strength(plan), _based(naming, plan), reach])
        if (name := naming.name(plan.id)) != plan.id:
            about = f"{name}: {about}"
        if today.limits is not None and not today.why_cannot_fly(plan.id):
            about += "; " + ", ".join(map(order_name, allowed_types(today.limits, plan)))
        if plan.is_aloft and briefing.now is not None:
            about += "; " + whereabouts(naming, briefing.flights[plan.id])
        standing = [naming.planned(plan.id, leg.number, leg.leg) for leg in plan.legs()]
        if briefing.now is not None:
            ahead = briefing.orders_of(plan.id)
            standing = [naming.as_written(plan.id, ahead)] if ahead else []
        if standing:
            about += "; " + tr("unless you say otherwise: {orders}", orders=", ".join(standing))
        lines.append(f"  {one_line(plan.id)}:   # {' '.join(about.split())}\n")
    hex = one_line(today.names.written(next(iter(today.board.positions))))
    example = f"{{type: recon, hex: {hex}}}"
    advice = tr(
        "Write each flight's order after its colon, for example: {example}\n"
        "Several sorties go in a list: [{{...}}, {{...}}]. With [] a flight stays at home.",
        example=example,
    )
    if briefing.now is not None:
        advice += "\n" + tr("In the air, [] sends it home. To change nothing, write: orders: same")
    advice = "\n".join([advice, *limits_in_words(today.limits)])
    if briefing.has_nothing_to_fly:
        advice = tr("None of your flights can fly. Send this as it is, to say that you are ready.")
    return dump_yaml(briefing.head, advice) + "orders:\n" + "".join(lines)


def _called(today: Scenario, piece: FlightPlan | SitePlan) -> str:
    """By its name, and by its id too if orders could not use the name."""
    name = words.piece(piece)
    with suppress(ValueError):
        if spelling.id_meant(read_id(name), names_in(today.tree)) == piece.id:
            return name
    return f"{piece.id} ({name})"


def _based(naming: words.Words, plan: FlightPlan) -> str:
    return f"{naming.aircraft(plan.id)}, {naming.name(plan.airfield)}"


def _strength(plan: FlightPlan) -> str:
    return f"{plan.strength}/{plan.card.size}"


def _reach(today: Scenario, plan: FlightPlan) -> str:
    if code := today.why_cannot_fly(plan.id):
        return tr("cannot fly: {reason}", reason=tr(CANNOT_FLY[code]))
    return f"{plan.card.cruise * plan.card.endurance} ({plan.card.cruise}×{plan.card.endurance})"


def limits_in_words(limits: OrderLimits | None) -> Iterator[str]:
    """A sentence for each limit that binds both sides' orders."""
    if limits is None:
        return
    if radii := [f"{order_name(name)} {most}" for name, most in limits.radius.items()]:
        yield tr("The largest radius: {radii}.", radii=", ".join(radii))
    if limits.watch is not None:
        yield tr(
            "An intercept waits for the enemy at a hex within {most} of your sites and airfields.",
            most=limits.watch,
        )
    if limits.loads is not None:
        yield tr_count(
            "A sortie has at most {count} strike or landing.",
            "A sortie has at most {count} strikes or landings.",
            limits.loads,
        )
    if limits.is_standard:
        yield tr("An intercept of a flight that is not in sight needs a hex too.")


def _objectives(scenario: Scenario, side: str, earned: dict[str, float]) -> Table:
    naming = words.Words(scenario)
    rows = [
        [
            naming.objective(id)
            + _conditions(scenario, id)
            + ("" if one.secret else f" ({tr('the enemy knows of it')})"),
            map_features.standing(one, earned.get(id, 0)),
        ]
        for id, one in scenario.objectives.items()
        if one.side == side
    ]
    return Table(tr("Your objectives"), [tr("objective"), tr("points")], rows)


def _open_objectives(scenario: Scenario, side: str) -> Table:
    naming = words.Words(scenario)
    rows = [
        [naming.objective(id) + _conditions(scenario, id), map_features.standing(one, None)]
        for id, one in scenario.objectives.items()
        if one.side != side
    ]
    return Table(tr("The enemy's open objectives"), [tr("objective"), tr("points")], rows)


def _points_of(site: SitePlan) -> str:
    if site.scored:
        return tr("given already")
    return (
        tr("{points}, once", points=short(site.points)) if site.scores_once else short(site.points)
    )


def _searches_in_words(today: Scenario) -> Iterator[str]:
    needs = [(one.name, one.found_on) for one in today.house_rules.modifiers]
    for name, need in dict.fromkeys(one for one in needs if one[1] < SURELY_FOUND):
        text = tr("A flight that is under {modifier} cannot be found, seen or attacked.")
        if need:
            text = tr(
                "A flight that is under {modifier} is found in a turn only on a d6 of {need} or "
                "less. Otherwise it is neither seen nor attacked."
            )
        yield text.format(modifier=words.modifier(name), need=need)


def _conditions(scenario: Scenario, id: str) -> str:
    """Whatever else it asks."""
    entry = scenario.tree.get("objectives", id).plain()
    asked = {key: entry[key] for key in ("turns", "troops", "from", "until") if key in entry}
    return "".join(f", {labels.key(key)} {value}" for key, value in asked.items())
