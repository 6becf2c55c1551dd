"""Campaigns of several phases."""

import os
from dataclasses import replace
from typing import Annotated, Unpack

from airsim.base import files
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.commands import arguments, options
from airsim.commands.declaration import Option, command
from airsim.commands.options import Settings, WorkOptions
from airsim.commands.policies import deciders_of
from airsim.features.campaign import result
from airsim.features.campaign.playing import PhaseRange
from airsim.features.campaign.result import CampaignResult
from airsim.features.planner.flags import with_computer
from airsim.game import saves
from airsim.present.result import STUDY_FILES, TABLE_NAMES
from airsim.scenario.formats.campaign import load_campaign
from airsim.scenario.formats.roster import fresh_roster, load_roster
from airsim.scenario.sources import Source


@command(
    page="report.html",
    writes=(*STUDY_FILES, *TABLE_NAMES, "campaign", "job", "chunks", "phase", "roster.yaml"),
    is_resumable=True,
)
def campaign(
    campaign: Annotated[Source, Option("A campaign file, or the name of a shipped one.", "FILE")],
    *,
    runs: Annotated[int | None, Option("Play it this many times, not once.", typed=int)] = None,
    seed: options.Seed = None,
    run: options.RunNumber = None,
    roster: Annotated[Source | None, Option("Go on from a saved roster.", "FILE")] = None,
    stop_after: Annotated[int | None, Option("Stop after this phase.", "PHASE", int)] = None,
    save_roster: Annotated[
        str | os.PathLike[str] | None, Option("Save the roster here.", "FILE")
    ] = None,
    tables: options.Tables = None,
    policies: options.Policies = None,
    commanders: options.Commanders = None,
    computer: options.ComputerSides = None,
    level: options.Level = None,
    style: options.Style = None,
    **shared: Unpack[WorkOptions],
) -> CampaignResult:
    """Play several phases over one roster."""
    settings = Settings(shared)
    loaded = load_campaign(campaign, settings.changes)
    start = fresh_roster(loaded) if roster is None else load_roster(roster, loaded)
    last = len(loaded.phases)
    if stop_after is not None:
        last = arguments.whole("stop_after", stop_after, start.next_phase, last)
    if runs is not None and (run is not None or save_roster is not None):
        raise InputError(tr("run and save_roster are for a campaign played once; leave out runs"))
    runs = None if runs is None else arguments.runs_of(runs)
    own = None if runs else start.dice or saves.dice_in_comment(roster)
    goes_on = runs is None and last < len(loaded.phases)
    seed, run = arguments.dice_of(seed, run, own, secret=goes_on)
    scenarios = [phase.scenario for phase in loaded.phases[start.next_phase - 1 : last]]
    commanders = with_computer(commanders, loaded.sides, computer, level, style)
    deciders = deciders_of(policies, commanders, scenarios)
    phases = PhaseRange(loaded, replace(start, dice=None), last, deciders)
    call = result.CampaignCall(
        campaign, settings.changes, seed, run, runs, roster, stop_after, arguments.tables_of(tables)
    )
    saved = None
    if save_roster is not None:
        game = result.game_of(phases, call)
        saved = saves.Save(files.expand_home(save_roster), game, (campaign,))
    return result.play(phases, call, saved, settings)
