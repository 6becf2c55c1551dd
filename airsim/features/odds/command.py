"""The odds of one fight, and of every duel."""

import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Unpack

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, suggestion
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import FileOptions, Settings
from airsim.features.odds.result import Matchups, OddsResult, all_matchups, fight_odds
from airsim.features.odds.solving import MEASURES, Method
from airsim.present.result import STUDY_FILES
from airsim.scenario.formats.fight import (
    load_cards,
    load_fight,
    short_form,
)
from airsim.scenario.model import Scenario
from airsim.scenario.sources import Source


@command(
    writes=(*STUDY_FILES, "odds"),
    writes_unasked=False,
    job=AppJob(
        phrase("The odds of a fight"),
        phrase("Tick flights of both sides. They meet fresh, in clear weather."),
    ),
)
def odds(
    fight: Annotated[
        Source | Sequence[str], Option("A fight file, or: LaGG-3 I-16 vs Bf-109F2", typed=list[str])
    ],
    *,
    stages: Annotated[
        int | None, Option("Give the state after this many stages.", typed=int)
    ] = None,
    advise: Annotated[str | None, Option("Compare this flight's choices.", "FLIGHT")] = None,
    method: Annotated[
        str | None,
        Option(
            '"exact" or "sampled". By default it samples only a fight that is too big to solve.',
            switches={
                "exact": ("exact", "Solve exactly, or fail."),
                "sampled": ("sampled", "Sample, however small the fight."),
            },
        ),
    ] = None,
    runs: Annotated[
        int | None, Option("Fights to sample.  [default: up to 20000]", typed=int)
    ] = None,
    seed: options.Seed = None,
    budget: Annotated[
        int | None, Option("The most steps to spend on exact odds.", typed=int)
    ] = None,
    **shared: Unpack[FileOptions],
) -> OddsResult:
    """Work out the exact odds of one fight."""
    settings = Settings(shared)
    plan = load_fight(_fight_source(fight), settings.changes)
    method = None if method is None else spelling.one_of("method", method, ("exact", "sampled"))
    how = Method(
        exact=None if method is None else method == "exact",
        stages=None if stages is None else arguments.whole("stages", stages, 0, maxima.STAGES),
        runs=None if runs is None else arguments.runs_of(runs),
        seed=arguments.seed_of(seed),
        budget=None if budget is None else arguments.whole("budget", budget, 1, maxima.RUNS),
    )
    flight = None if advise is None else spelling.identifier(advise)
    if flight is not None and flight not in plan.fight.ids:
        advice = suggestion(flight, plan.fight.ids)
        message = tr("there is no flight {id!r}; {advice}", id=flight, advice=advice)
        raise arguments.argument_error("advise", message)
    return fight_odds(plan, how, flight, settings)


def _fight_source(fight: Source | Sequence[str]) -> Source:
    if isinstance(fight, str):
        return fight if os.path.isfile(fight) else short_form(fight.split()) or fight
    if isinstance(fight, Mapping) or not isinstance(fight, Sequence):
        return fight
    if len(fight) == 1:
        return _fight_source(fight[0])
    short = short_form(fight)
    if short is None:
        raise InputError(
            tr("name one fight file, or aircraft on both sides of vs: LaGG-3 vs Bf-109F2")
        )
    return short


@command(writes=("summary", "matchups"), writes_unasked=False)
def matchups(
    cards: options.Cards = None,
    *,
    measure: Annotated[
        str,
        Option("win, holds, kills, lost, destroyed, wiped_out, stages or outlasts_turn."),
    ] = "win",
    csv: options.Csv = None,
    **shared: Unpack[FileOptions],
) -> Matchups:
    """Tabulate every aircraft type against every other."""
    settings = Settings(shared)
    found = load_cards(cards.to_dict() if isinstance(cards, Scenario) else cards, settings.changes)
    measure = spelling.one_of("measure", measure, MEASURES)
    if found.options.first_strike not in (None, "a", "b"):
        raise InputError(tr("here rules.first_strike is a (the row) or b (the column); change it"))
    return all_matchups(found, measure, settings)
