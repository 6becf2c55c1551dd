"""Finishing a batch of campaigns from its folder."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.engine.commanders import KINDS, Deciders
from airsim.engine.tabletop.policies import Policy
from airsim.features.campaign import result
from airsim.features.campaign.playing import PhaseRange
from airsim.features.planner.flags import computers_among
from airsim.runner.store import SPEC_FILE
from airsim.runner.variants import Rivals
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.formats.roster import load_roster
from airsim.version import FORMAT


def holds_a_campaign(folder: Path) -> bool:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return bool(json.loads((folder / SPEC_FILE).read_bytes())["kind"] == "campaign")
    return False


def resume_campaign(folder: Path, settings: Settings, given: Rivals) -> result.CampaignResult:
    """Chunks of another version, or of a job that was edited, do not fit, and are played again."""
    path = folder / SPEC_FILE
    stored = json.loads(path.read_bytes())
    if stored.get("format") != FORMAT:
        message = tr("this airsim reads format {own}, not {found}")
        raise InputError(Problem(message.format(own=FORMAT, found=stored.get("format")), str(path)))
    try:
        campaign = Campaign.from_dict(stored["campaign"])
        call = result.CampaignCall(**stored["call"] | {"tables": tuple(stored["call"]["tables"])})
        seated = {
            (kind, side): Policy(**one)
            for kind in KINDS
            for side, one in stored.get(kind, {}).items()
        }
        phases = PhaseRange(campaign, load_roster(stored["roster"], campaign), stored["last"])
    except (LookupError, TypeError, AttributeError):
        message = tr("this file is missing or damaged; restore it from a copy")
        raise InputError(Problem(message, str(path))) from None
    known = [*computers_among([(kind, one) for (kind, _), one in seated.items()])]
    code = {one.mark: one for one in [*known, *(f for own in given.values() for f in own)] if one}
    if lacking := [one.name for one in seated.values() if one.mark not in code]:
        message = tr(
            "the functions of this batch ({names}) are not stored; "
            "give them to airsim.resume(folder, {arguments})",
            names=", ".join(lacking),
            arguments=", ".join(dict.fromkeys(f"{kind}=..." for kind, _ in seated)),
        )
        raise InputError(Problem(message, str(folder)))
    files.check_writable(folder / "summary.json")
    deciders = Deciders.of({seat: code[one.mark] for seat, one in seated.items()})
    return result.play(replace(phases, deciders=deciders), call, None, settings, folder)
