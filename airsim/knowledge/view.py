"""A side's view: a smaller scenario and fewer events. Logs, plots and pages are given no more."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from airsim import events
from airsim.dice.seeded import DiceRoll
from airsim.events import Event
from airsim.knowledge.telling import Teller
from airsim.phase import metrics
from airsim.scenario.known import known_to
from airsim.scenario.model import Scenario
from airsim.scenario.numbering import Numbering, numbering_for

_OWN_METRICS = ("side.score", "side.lost", "flight.", "site.", "zone.", "objective.")
_COMMON_METRICS = ("phase.fights", "phase.stages")


@dataclass(frozen=True)
class View:
    scenario: Scenario
    events: list[Event]
    numbering: Numbering = field(default_factory=dict)  # It is for the organiser alone.

    def sightings_by_true_id(self) -> dict[str, dict[str, Any]]:
        """What the side has seen, as a scenario that holds both sides keeps it."""
        seen = self.scenario.tree.get("sightings")
        return {
            id: seen.get(known).plain() | ({} if known == id else {"known_as": known})
            for id, known in self.numbering.items()
        }


def viewer(told: Sequence[Event]) -> str | None:
    """The side whose view these events are, if they are not the whole truth."""
    return told[0].get("side") if told else None


def view_of(
    scenario: Scenario, truth: Sequence[Event], side: str, *, phase: int | None = None
) -> View:
    """`phase` dates the sightings of a campaign. The events may break off at any point."""
    end = truth[-1]
    over = end["type"] == "phase_ended"
    stopped = over and end["reason"] == "stopped"
    last = max(end["turn"], scenario.turns) if over and not stopped else end["turn"]
    teller = _told(scenario, truth, side, last, over=over)
    told = [truth[0] | {"side": side}, *_without_late_waits(teller.told, scenario.first_turn)]
    if over:
        closing = sorted(teller.closing, key=lambda e: (e["type"], e.get("flight", "")))
        told += [event | {"turn": last} for event in closing]
        score = {side: end["score"][side]}
        ending = events.PhaseEnded("stopped" if stopped else "last_turn", score)
        told.append(events.record(last, {}, ending))
    sightings = {
        id: seen
        | ({"phase": phase} if phase else {})
        | ({"in_sight": True} if stopped and id in teller.in_sight else {})
        for id, seen in teller.sightings.items()
    }
    numbering = numbering_for(scenario, side, sightings)
    if any(id != known for id, known in numbering.items()):
        told = [events.with_ids(event, numbering) for event in told]
    return View(known_to(scenario, side, teller.revealed, sightings), told, numbering)


def _told(
    scenario: Scenario, truth: Sequence[Event], side: str, last: int, *, over: bool
) -> Teller:
    teller, by_turn = Teller(scenario, side, truth), defaultdict(list)
    for event in truth:
        by_turn[event["turn"]].append(event)
    for turn in range(truth[0]["turn"], last + 1):
        teller.tell_turn(turn, by_turn[turn], whole=over or turn < last)
    return teller


def _without_late_waits(told: list[Event], first_turn: int) -> list[Event]:
    """After a side's last sortie, a wait is an event only if the enemy keeps the game going."""
    aloft, last = set(), first_turn
    for event in told:
        kind, id = event["type"], event.get("flight")
        if kind == "take_off":
            aloft.add(id)
        elif id in aloft and (kind == "landed" or (kind == "loss" and not event["strength"])):
            aloft.remove(id)
            last = event["turn"]
    return [e for e in told if aloft or e["type"] != "waiting" or e["turn"] <= last]


def known_metrics(scenario: Scenario, values: Mapping[str, Any], view: View) -> dict[str, Any]:
    """Those of the side's own pieces, and of the enemy sites that it knows."""
    side, known = viewer(view.events), {}
    for column in metrics.columns(scenario):
        own = column.owner == side and column.key.startswith(_OWN_METRICS)
        charted = column.key.startswith("site.") and column.subject in view.scenario.sites
        if own or charted or column.key in _COMMON_METRICS:
            known[column.name] = values[column.name]
    return known


def both_views(scenario: Scenario, told: Sequence[Event]) -> dict[str, View]:
    """By side; none if the events or the scenario are already one side's."""
    whole = viewer(told) is None and scenario.view is None and len(scenario.sides) == 2
    return {side: view_of(scenario, told, side) for side in scenario.sides if whole}


def sees_roll(scenario: Scenario, truth: Sequence[Event], roll: DiceRoll, side: str) -> bool:
    """Would the side be told of this roll, which comes next?"""
    last = truth[-1]
    context: Event = {
        key: last[key] for key in ("at", "fight") if key in last and roll.kind != "bombs"
    }
    event: Event = {
        "turn": last["turn"],
        "type": "roll",
        "owner": roll.owner,
        "kind": roll.kind,
        **context,
    }
    teller = _told(scenario, [*truth, event], side, last["turn"], over=False)
    return any(told is event for told in teller.told)
