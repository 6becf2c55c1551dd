"""A side's view: a smaller scenario and fewer events. Logs, plots and pages are given no more."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airsim import events
from airsim.dice.seeded import DiceRoll
from airsim.events import Event
from airsim.knowledge.telling import Teller
from airsim.phase import metrics
from airsim.phase.score import tidy_sum
from airsim.scenario.known import known_to
from airsim.scenario.model import Scenario

_OWN_METRICS = ("side.score", "side.lost", "flight.", "site.", "zone.", "objective.")
_COMMON_METRICS = ("phase.fights", "phase.stages")


@dataclass(frozen=True)
class View:
    scenario: Scenario
    events: list[Event]


def viewer(told: Sequence[Event]) -> str | None:
    """The side whose view these events are, if they are not the whole truth."""
    return told[0].get("side") if told else None


def view_of(
    scenario: Scenario,
    truth: Sequence[Event],
    side: str,
    *,
    stop_after: int | None = None,
    phase: int | None = None,
) -> View:
    """`phase` dates the sightings of a campaign. The events may break off at any point."""
    end = truth[-1]
    over = end["type"] == "phase_ended"
    stopped = over and (
        end["reason"] == "stopped" or (stop_after or scenario.turns) < scenario.turns
    )
    last = (
        end["turn"]
        if not over
        else max(end["turn"], (stop_after or 0) if stopped else scenario.turns)
    )
    teller = _told(scenario, truth, side, last, over=over)
    told = [truth[0] | {"side": side}, *_without_late_waits(teller.told, scenario.first_turn)]
    if over:
        closing = sorted(teller.closing, key=lambda e: (e["type"], e.get("flight", "")))
        withheld = sum(event["points"] for event in closing) if stopped else 0
        told += [] if stopped else [event | {"turn": last} for event in closing]
        score = {side: tidy_sum(end["score"][side] - withheld)}
        ending = events.PhaseEnded("stopped" if stopped else "last_turn", score)
        told.append(events.record(last, {}, ending))
    dated = {"phase": phase} if phase else {}
    sightings = {id: seen | dated for id, seen in teller.sightings.items()}
    return View(known_to(scenario, side, teller.revealed, sightings), told)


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
    if (
        view.events[-1]["reason"] == "stopped"
    ):  # The true game may be over, and have paid for these.
        score = view.events[-1]["score"][side]
        known[f"side.{side}.score"] = int(score) if score % 1 == 0 else score
        for id, objective in view.scenario.objectives.items():
            if objective.type == "survive":
                known[f"objective.{id}.points"] = 0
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
