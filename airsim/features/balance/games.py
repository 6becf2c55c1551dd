"""Whole games between two players, each of whom draws a plan from its side's best."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from airsim.engine.commanders import Deciders
from airsim.engine.tabletop.policies import Policy
from airsim.engine.views.view import View
from airsim.features.balance.openings import Opening
from airsim.features.campaign.playing import PhaseRange, PlayedPhase
from airsim.features.planner.computer import Computer
from airsim.features.planner.plans import Plan, plan_at, with_orders
from airsim.runner.chunks import Chunk, Rows, Task
from airsim.runner.spec import spans
from airsim.runner.workers import Workers, gather
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.formats.roster import fresh_roster

AIRCRAFT, SITE, OBJECTIVE, ORDERS, HANDICAP = "aircraft", "site", "objective", "orders", "handicap"
SO_FAR = "so_far"  # the score of a saved game
Source = tuple[str, str, str]  # the side that scores, the kind, and the site's or objective's id

_PHASES_IN_A_TASK = 5
_RECIPES_DRAWN_FROM = 20


def sources_in(campaign: Campaign) -> list[Source]:
    """Everything that could give a side points."""
    goals = {(id, one.side) for p in campaign.phases for id, one in p.scenario.objectives.items()}
    return [
        source
        for side in campaign.sides
        for source in (
            *((side, kind, "") for kind in (AIRCRAFT, ORDERS, HANDICAP, SO_FAR)),
            *((side, SITE, id) for id, site in campaign.sites.items() if site.side != side),
            *((side, OBJECTIVE, id) for id, owner in sorted(goals) if owner == side),
        )
    ]


def play(
    campaign: Campaign, openings: Sequence[Opening], games: int, seed: int, workers: Workers
) -> Rows:
    """A row for each game, with the points from each of `sources_in`."""
    text, size = json.dumps(campaign.to_dict()), max(1, _PHASES_IN_A_TASK // len(campaign.phases))
    chosen = [one for one in openings if one.share]
    tasks = (
        Task(0, text, seed, *span, GamePlayer, changes=chosen) for span in spans(0, games, size)
    )
    return gather(workers, tasks, lambda _, rows: rows)[0]


@dataclass(frozen=True)
class _Commander:
    """It leaves the plan with which the game opens as it is, and then goes by rules of thumb."""

    computer: Computer
    opens_with: tuple[int, int]  # the phases that are then to come, and the turn

    def __call__(self, view: View) -> dict[str, Any] | None:
        return None if (view.phases_to_come, view.turn) == self.opens_with else self.computer(view)


class GamePlayer:
    def __init__(self, document: dict[str, Any]) -> None:
        self._campaign = Campaign.from_dict(document)
        self._opened = cache(self._with_plans)

    def play(self, task: Task) -> Chunk:
        campaign, rows = self._campaign, []
        own = {side: [one for one in task.changes if one.side == side] for side in campaign.sides}
        deciders = Deciders(commanders={side: self._commander(own[side]) for side in own})
        for run in range(task.start, task.stop):
            rng, played = random.Random(f"{task.seed} {run}"), list[PlayedPhase]()
            mixes = ({one.plan: one.share for one in mix} for mix in own.values())
            opened = self._opened(*(plan_at(mix, rng.random()) for mix in mixes))
            phases = PhaseRange(opened, fresh_roster(opened), len(opened.phases), deciders)
            phases.play(task.seed, run, played)
            points = dict.fromkeys(sources_in(campaign), 0.0)
            for source, scored in _points_in(campaign, played):
                points[source] += scored
            rows.append(list(points.values()))
        return Chunk(np.array(rows, np.float64))

    def _commander(self, mix: Sequence[Opening]) -> Policy:
        """On later days it builds plans of the kinds that were found best for the first."""
        recipes = [
            one.recipe
            for one in mix
            if one.recipe is not None
            for _ in range(round(one.share * _RECIPES_DRAWN_FROM))
        ]
        phases = self._campaign.phases
        opens_with = len(phases) - 1, phases[0].scenario.first_turn
        return Policy("balance", "", _Commander(Computer(1, _recipes=recipes), opens_with))

    def _with_plans(self, *plans: Plan) -> Campaign:
        first, *later = self._campaign.phases
        scenario = first.scenario
        for side, plan in zip(self._campaign.sides, plans, strict=True):
            scenario = with_orders(scenario, side, plan.orders())
        return replace(self._campaign, phases=[replace(first, scenario=scenario), *later])


def _points_in(campaign: Campaign, played: Sequence[PlayedPhase]) -> Iterator[tuple[Source, float]]:
    enemy_of = dict(zip(campaign.sides, reversed(campaign.sides), strict=True))
    for side, points in campaign.handicap.items():
        yield (side, HANDICAP, ""), points
    saved = campaign.phases[0].scenario.game
    for side, points in saved.score.items() if saved else ():
        yield (side, SO_FAR, ""), points
    for event in (event for phase in played for event in phase.events if event.get("points")):
        match event["type"]:
            case "loss":
                source = enemy_of[campaign.flights[event["flight"]].side], AIRCRAFT, ""
            case "site_destroyed":
                source = enemy_of[campaign.sites[event["site"]].side], SITE, event["site"]
            case "scored":
                source = event["side"], OBJECTIVE, event["objective"]
            case "handicap":
                source = event["side"], HANDICAP, ""
            case _:
                source = campaign.flights[event["flight"]].side, ORDERS, ""
        yield source, event["points"]
