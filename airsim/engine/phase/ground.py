"""What goes on below: columns move, and objectives are scored."""

from airsim.engine.phase.pieces import Flight, Site
from airsim.engine.phase.sky import Sky
from airsim.orders.effect import Effect
from airsim.rules import events


def march(sky: Sky) -> bool:
    """Move the columns at the end of a turn. Returns whether any has still to move."""
    columns = [sky.sites[id] for id in sky.scenario.columns]
    for site in columns:
        if site.strength and site.waypoints and sky.turn >= site.plan.start:
            _advance(sky, site)
    return any(
        [
            site.strength and site.waypoints and site.plan.start <= sky.scenario.turns
            for site in columns
        ]
    )


def _advance(sky: Sky, site: Site) -> None:
    path = [site.hex]
    while site.waypoints:
        if site.waypoints[0] == path[-1]:
            site.waypoints = site.waypoints[1:]
        elif len(path) > site.plan.speed:
            break
        else:
            path.append(sky.board.step(path[-1], site.waypoints[0]))
    sky.move_site(site, path[-1])
    site.has_moved = site.has_moved or len(path) > 1
    if sky.journal is not None:
        places = [sky.journal.place(hex) for hex in path]
        sky.journal.add(events.SiteMoved(site.id, places, not site.waypoints))
    for id, objective in sky.scenario.objectives.items():
        if objective.type == "arrive" and objective.site == site.id and not site.waypoints:
            _progress(sky, id, 1, 1)


def score_effects(sky: Sky, effects: list[tuple[Flight, Effect]]) -> None:
    """A turn counts once for an objective, however many flights counted it."""
    for id, objective in sky.scenario.objectives.items():
        hex = objective.hex
        if hex is None:
            continue
        serving = [
            effect
            for flight, effect in effects
            if flight.side == objective.side and flight.order.serves(objective.type, hex, sky.board)
        ]
        counted = any([effect.counts_turn for effect in serving])
        if objective.type == "landing":
            _progress(
                sky, id, sum([effect.troops for effect in serving]), objective.troops, shared=True
            )
        elif objective.type == "recon":
            _progress(sky, id, int(counted), objective.turns)
        elif counted and objective.first <= sky.turn <= (objective.until or sky.turn):
            sky.progress[id] = sky.progress.get(id, 0) + 1
            _earn(sky, id, objective.points)


def score_survivors(sky: Sky) -> None:
    for id, objective in sky.scenario.objectives.items():
        if objective.type == "survive" and sky.sites[objective.site or ""].strength:
            _progress(sky, id, 1, 1)


def _progress(sky: Sky, id: str, step: int, needed: int, shared: bool = False) -> None:
    """The points come with the last step that is needed, or are `shared` out among the steps."""
    before = sky.progress.get(id, 0)
    after = min(needed, before + step)
    if after > before:
        sky.progress[id], points = after, sky.scenario.objectives[id].points
        if shared:
            _earn(sky, id, points * (after - before) / needed)
        elif after == needed:
            _earn(sky, id, points)


def _earn(sky: Sky, id: str, points: float) -> None:
    side = sky.scenario.objectives[id].side
    sky.earned[id] = sky.earned.get(id, 0.0) + points
    sky.score[side] += points
    if sky.journal is not None:
        sky.journal.add(events.Scored(id, side, points))
