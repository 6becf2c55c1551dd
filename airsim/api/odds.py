"""The odds of one fight, and of every duel."""

import os
from collections.abc import Mapping, Sequence

from airsim import language, limits, spelling
from airsim.api import arguments
from airsim.api.arguments import Overrides
from airsim.commandline import flag
from airsim.errors import InputError, Problem, suggestion
from airsim.files import Destination
from airsim.language import tr
from airsim.output import csvfile
from airsim.output.odds import Matchups, all_matchups, fight_odds
from airsim.output.result import Result, image_format_of
from airsim.scenario.formats.fight import (
    load_cards,
    load_fight,
    short_form,
)
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source
from airsim.study.odds import MEASURES, Method


def odds(
    fight: Source | Sequence[str],
    *,
    stages: int | None = None,
    advise: str | None = None,
    method: str | None = None,
    runs: int | None = None,
    seed: int | None = None,
    budget: int | None = None,
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    lang: str | None = None,
) -> Result:
    """The odds of a fight file, a dict, or a short form such as "LaGG-3 I-16 vs Bf-109F2".

    `method` forces "exact" or "sampled". `runs` and `seed` serve only if it is sampled.
    """
    with language.speaking(lang):
        plan = load_fight(_fight_source(fight), plain_changes(overrides))
        how = Method(
            exact=None
            if method is None
            else spelling.one_of("method", method, ("exact", "sampled")) == "exact",
            stages=None if stages is None else arguments.whole("stages", stages, 0, limits.STAGES),
            runs=None if runs is None else arguments.runs_of(runs),
            seed=arguments.seed_of(seed),
            budget=None if budget is None else arguments.whole("budget", budget, 1, limits.RUNS),
        )
        flight = None if advise is None else spelling.identifier(advise)
        if flight is not None and flight not in plan.fight.ids:
            raise InputError(
                Problem(
                    tr(
                        "there is no flight {id!r}; {advice}",
                        id=flight,
                        advice=suggestion(flight, plan.fight.ids),
                    ),
                    flag("advise"),
                )
            )
        return fight_odds(plan, how, flight, out, image_format_of(plots))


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


def matchups(
    cards: Source | Scenario | None = None,
    *,
    measure: str = "win",
    overrides: Overrides = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
) -> Matchups:
    """Every type against every type, with the cards and rules of a scenario or fight file."""
    with language.speaking(lang), csvfile.writing(csv):
        source = cards.to_dict() if isinstance(cards, Scenario) else cards
        found = load_cards(source, plain_changes(overrides))
        name, image_format = (
            spelling.one_of("measure", measure, MEASURES),
            image_format_of(plots),
        )
        if found.options.first_strike not in (None, "a", "b"):
            raise InputError(
                tr("here rules.first_strike is a (the row) or b (the column); change it")
            )
        return all_matchups(found, name, out, image_format)
