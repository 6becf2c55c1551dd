"""Whose flight, site or airfield a dotted path changes."""

import re
from typing import Any

from airsim.base import spelling
from airsim.scenario.loading import SHAPE
from airsim.scenario.model import Scenario
from airsim.scenario.objectives import ObjectiveSpec
from airsim.scenario.plans import FlightPlan, SitePlan

_ROSTERS = ("flights", "sites", "airfields")


def piece_at(scenario: Scenario, path: str) -> FlightPlan | SitePlan | ObjectiveSpec | None:
    """What a path leads into, however it is spelled. A group's first copy stands for them all."""
    section, written, *_ = [*str(path).split("."), ""]
    section, id = SHAPE.respell(section), spelling.identifier(written)
    if section == "objectives":
        return scenario.objectives.get(id)
    if section != "flights":
        return scenario.sites.get(id) if section in _ROSTERS else None
    # Not by `scenario.groups`: a stored scenario has none, and another change may add copies.
    group = re.sub("-[0-9]+$", "", id)
    names = (id, f"{id}-1", group, f"{group}-1")
    return next((scenario.flights[name] for name in names if name in scenario.flights), None)


def is_whole_roster(path: str) -> bool:
    """Does it replace a section that holds the pieces of both sides?"""
    return SHAPE.respell(path) in _ROSTERS


def entries_of(scenario: Scenario, side: str) -> dict[str, Any]:
    """A side's flights, sites and airfields by id, as the scenario gives them."""
    return {
        id: node.plain()
        for section in _ROSTERS
        for id, node in scenario.tree.get(section).entries().items()
        if (scenario.flights.get(id) or scenario.sites[id]).side == side
    }
