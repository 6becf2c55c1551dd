"""What the organiser changes between two turns. Nobody scores for any of it."""

from airsim.engine.phase import touchdown
from airsim.engine.phase.engagement import Engagement
from airsim.engine.phase.journal import Journal
from airsim.engine.phase.pieces import Flight, Site
from airsim.engine.phase.sky import Sky
from airsim.rules import events
from airsim.rules.combat.fight import DESTROYED
from airsim.scenario.formats.ground import GroundChange, SiteChange


def make(sky: Sky, journal: Journal, change: GroundChange) -> None:
    """The sky has what the change adds already, and its processes have stopped."""
    for id in change.added:
        site = sky.sites[id]
        journal.add(
            events.SiteChanged(id, "added", journal.place(site.hex), site.strength, not site.known)
        )
    for id, new in change.sites.items():
        site = sky.sites[id]
        _change_site(sky, site, new)
        how = "removed" if new.is_removed else "changed"
        journal.add(events.SiteChanged(id, how, journal.place(site.hex), site.strength, new.hidden))
    sky.hidden_sites = [id for id, site in sky.sites.items() if not site.known]
    sky.flak_covering = sky.scenario.flak_covering_from([(one.plan, one.hex) for one in sky.flak])
    for id, strength in change.strengths.items():
        _change_strength(sky, sky.flights[id], strength)
        journal.add(events.StrengthChanged(id, strength))


def _change_site(sky: Sky, site: Site, new: SiteChange) -> None:
    if new.hidden is not None:
        if new.hidden and site.known:
            site.last_known = site.hex
        site.hidden, site.known = new.hidden, not new.hidden
    if new.hex is not None:
        site.hex = new.hex
        for flight in sky.roster:
            if flight.home is site and not flight.away:
                flight.hex = site.hex
    if new.is_removed:
        site.strength = 0
    elif new.damage is not None:
        site.strength = site.plan.strength - new.damage


def _change_strength(sky: Sky, flight: Flight, strength: int) -> None:
    fight = flight.fight
    if flight.in_air and not strength:
        sky.leave_air(flight, DESTROYED)
        if fight is not None:
            Engagement(sky, fight).recall()
    for seat in () if fight is None else fight.everybody:
        if seat.flight is flight:  # The change is no loss in that fight.
            seat.came_with += strength - flight.strength
            seat.left_with = strength
    flight.reinforced += strength - flight.strength
    flight.strength = strength
    for one in sky.roster:
        if one.away and not one.in_air:
            touchdown.land(sky, one)
