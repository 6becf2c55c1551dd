"""Campaigns of several phases."""

import os
from collections.abc import Sequence
from dataclasses import replace

from airsim import files, language
from airsim.api import arguments
from airsim.api.arguments import Overrides, Progress
from airsim.errors import InputError
from airsim.files import Destination
from airsim.language import tr
from airsim.output import campaigns, csvfile, saves
from airsim.output.result import Result, image_format_of
from airsim.scenario.formats.campaign import load_campaign, load_roster
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source
from airsim.study.campaigns import Stretch


def campaign(
    campaign: Source,
    *,
    runs: int | None = None,
    seed: int | None = None,
    run: int | None = None,
    roster: Source | None = None,
    stop_after: int | None = None,
    save_roster: str | os.PathLike[str] | None = None,
    tables: Sequence[str] | None = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Play a campaign once, or `runs` times. It can stop after a phase, and go on from a roster."""
    with language.speaking(lang), csvfile.writing(csv):
        changes, image_format = plain_changes(overrides), image_format_of(plots)
        loaded, crew = (
            load_campaign(campaign, changes),
            arguments.crew_of(jobs, scheduler, progress),
        )
        start = loaded.fresh_roster() if roster is None else load_roster(roster, loaded)
        last = len(loaded.phases)
        if stop_after is not None:
            last = arguments.whole("stop_after", stop_after, start.next_phase, last)
        if runs is not None and (run is not None or save_roster is not None):
            raise InputError(
                tr("run and save_roster are for a campaign played once; leave out runs")
            )
        runs = None if runs is None else arguments.runs_of(runs)
        own = None if runs else start.dice or saves.dice_in_comment(roster)
        goes_on = runs is None and last < len(loaded.phases)
        seed, run = arguments.dice_of(seed, run, own, secret=goes_on)
        stretch = Stretch(loaded, replace(start, dice=None), last)
        call = campaigns.Call(
            campaign, changes, seed, run, runs, roster, stop_after, arguments.tables_of(tables)
        )
        saved = None
        if save_roster is not None:
            game = campaigns.game_of(stretch, call)
            saved = saves.Save(files.at_home(save_roster), game, (campaign,))
        return campaigns.play(stretch, call, crew, saved, out, image_format)
