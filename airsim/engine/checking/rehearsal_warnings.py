"""Warnings that only a rehearsal can give."""

from collections.abc import Iterator

from airsim.base.errors import Notice
from airsim.base.language import tr
from airsim.engine.checking.rehearsal import Approach
from airsim.engine.checking.static_warnings import Inspector, notice_of
from airsim.orders.base import NO_ALERT, Caution
from airsim.rules.events import Event
from airsim.scenario.model import Scenario
from airsim.scenario.plans import Mission


def warnings_of(scenario: Scenario, events: list[Event], closest: list[Approach]) -> list[Notice]:
    """All that `check` warns of."""
    inspector = Inspector(scenario)
    found = [
        *scenario.notices,
        *inspector.notices(),
        *_unmet_objectives(scenario, events, inspector.unserved()),
        *_from_rehearsal(scenario, events, closest),
    ]
    # A side's view has no enemy flights, so no intercept can succeed in it.
    blind = scenario.view is not None
    return [one for one in dict.fromkeys(found) if not (blind and one.code == "intercept_misses")]


def _from_rehearsal(
    scenario: Scenario, events: list[Event], closest: list[Approach]
) -> Iterator[Notice]:
    yield from _misses(scenario, closest)
    for event in events:
        if event["type"] == "order_ended" and event["result"] == "not_flown":
            mission = _mission(scenario, event)
            if caution := mission.order.warnings.get(event["reason"]):
                yield notice_of(mission, caution._replace(message=tr(caution.message)))
    yield from _led_into_flak(scenario, events)
    yield from _overflown(scenario, events)


def _mission(scenario: Scenario, event: Event) -> Mission:
    return scenario.flights[event["flight"]].mission_of(event["order"], event["leg"])


def _misses(scenario: Scenario, closest: list[Approach]) -> Iterator[Notice]:
    for approach in closest:
        if not approach.contact:
            message = tr(
                "it never attacks {quarry}. Closest approach: {distance}, turn {turn}, from {hex}",
                quarry=scenario.mention(approach.quarry),
                distance=approach.distance,
                turn=approach.turn,
                hex=scenario.names.title(scenario.board.at(*approach.hex)),
            )
            mission = scenario.flights[approach.flight].mission_of(approach.order, approach.leg)
            yield mission.node.notice("intercept_misses", message)


def _led_into_flak(scenario: Scenario, events: list[Event]) -> Iterator[Notice]:
    """A flight that follows another takes the shortest way, whatever it was told to avoid."""
    following: dict[str, Mission] = {}
    places, flak = {id: site.hex for id, site in scenario.sites.items()}, scenario.flak_covering
    for event in events:
        id = event.get("flight", "")
        if event["type"] == "order_begun":
            mission = _mission(scenario, event)
            if (
                mission.order.follows
                and scenario.flights[id].mission_of(event["order"], 0).order.avoid
            ):
                following[id] = mission
        elif event["type"] in ("homebound", "landed"):
            following.pop(id, None)
        elif event["type"] == "site_moved":
            places[event["site"]] = scenario.board.at(*event["path"][-1])
            flak = scenario.flak_covering_from(
                (scenario.sites[site], at) for site, at in places.items()
            )
        elif event["type"] == "move" and id in following:
            covering = flak[scenario.flights[id].side]
            guns = [
                scenario.sites[gun]
                for hex in event["path"][1:]
                for gun in covering[scenario.board.at(*hex)]
            ]
            for gun in [gun for gun in guns if gun.known and gun.damage < gun.strength][:1]:
                message = tr(
                    "it follows another flight by the shortest way, "
                    "through the fire of {site} in turn {turn}",
                    site=scenario.mention(gun.id),
                    turn=event["turn"],
                )
                yield notice_of(following.pop(id), Caution("follows_through_flak", "", message))


def _overflown(scenario: Scenario, events: list[Event]) -> Iterator[Notice]:
    """An alert is looked at only as a turn begins, and a fast enemy can be through by then."""
    board, alerts = scenario.board, dict[str, Mission]()
    ended = dict.fromkeys(scenario.flights, 0)  # how many of each flight's orders are behind it
    for event in events:
        id = event.get("flight", "")
        if event["type"] == "order_ended" and not _mission(scenario, event).order.repeat:
            ended[id] += not event["leg"]
        if event["type"] in ("waiting", "take_off"):
            alerts.pop(id, None)
        if event["type"] == "waiting":
            for mission in scenario.flights[id].missions[ended[id] :][:1]:
                if event["reason"] == NO_ALERT:
                    alerts[id] = mission
        elif event["type"] == "move":
            for watcher, mission in list(alerts.items()):
                zone = mission.order.alert_zone()
                if zone is None or scenario.flights[watcher].side == scenario.flights[id].side:
                    continue
                if mission.order.terms().get("flight", id) != id:
                    continue
                inside = [
                    board.distance(board.at(*hex), zone[0]) <= zone[1] for hex in event["path"]
                ]
                if any(inside) and not inside[0] and not inside[-1]:
                    message = tr(
                        "{flight} crosses its radius within turn {turn}, between two take-offs; "
                        "widen the radius, or set rules.scramble to instant",
                        flight=scenario.mention(id),
                        turn=event["turn"],
                    )
                    yield notice_of(alerts.pop(watcher), Caution("alert_overflown", "", message))


def _unmet_objectives(
    scenario: Scenario, events: list[Event], unserved: list[str]
) -> Iterator[Notice]:
    scored = {event["objective"] for event in events if event["type"] == "scored"}
    scored |= set(scenario.game.objectives if scenario.game else ())
    if scenario.view is not None:  # It holds the enemy's open objectives, but not its orders.
        scored |= {id for id, one in scenario.objectives.items() if one.side != scenario.view.side}
    for id in [id for id in scenario.objectives if id not in scored]:
        node = scenario.tree.get("objectives", id)
        if id in unserved:
            yield node.notice("objective_unserved", tr("no order serves this objective"))
        elif not scenario.uncertain:  # The rehearsal tries only the first option of each draw.
            message = tr("it is not met in this phase, even if nobody fires")
            yield node.notice("objective_unserved", message)
