"""The metrics of one air phase. `names` and `values` list them in the same order."""

from airsim.phase.sky import Sky, tidy_sum
from airsim.scenario.model import Scenario


def names(scenario: Scenario) -> list[str]:
    listed = ["fights", "stages", "draw"]
    for side in scenario.sides:
        listed += [f"side.{side}.{m}" for m in ("score", "margin", "win", "lost", "lost_on_ground")]
    for id in scenario.flights:
        own = ("lost", "destroyed", "sorties", "completed", "delivered")
        listed += [f"flight.{id}.{metric}" for metric in own]
    for id in scenario.sites:
        listed += [f"site.{id}.damage", f"site.{id}.destroyed"]
    label = scenario.names.label
    return listed + [f"zone.{side}.{label(hex)}.covered" for side, hex in scenario.zones]


def values(sky: Sky) -> list[float]:
    score = sky.final_score()
    leads = margins(score)
    row: list[float] = [sky.fights_opened, sky.stages, 0 if any(leads.values()) else 1]
    for side, margin in leads.items():
        lost = on_ground = 0
        for flight in sky.roster:
            if flight.side == side:
                lost += flight.lost
                on_ground += flight.lost_on_ground
        row += (score[side], margin, 1 if margin > 0 else 0, lost, on_ground)
    for flight in sky.roster:
        destroyed = 0 if flight.strength else 1
        row += (flight.lost, destroyed, flight.sorties, flight.completed, flight.delivered)
    for site in sky.sites.values():
        row += (site.plan.strength - site.strength, 0 if site.strength else 1)
    for zone in sky.scenario.zones:
        row.append(sky.covered.get(zone, 0))
    return row


def margins(score: dict[str, float]) -> dict[str, float]:
    total = sum(score.values())
    return {side: tidy_sum(2 * points - total) for side, points in score.items()}


def rates(scenario: Scenario) -> set[str]:
    """The metrics that can only be 0 or 1."""
    found = {name for name in names(scenario) if name.endswith((".win", ".destroyed"))} | {"draw"}
    for id, flight in scenario.flights.items():
        plans = scenario.possible_plans(id)
        if any(mission.order.repeat for plan in plans for mission in plan.missions):
            continue
        so_far = flight.record
        if not (so_far and so_far.sorties) and all(len(plan.missions) <= 1 for plan in plans):
            found.add(f"flight.{id}.sorties")
        if not (so_far and so_far.completed) and all(len(plan.legs()) <= 1 for plan in plans):
            found.add(f"flight.{id}.completed")
    return found
