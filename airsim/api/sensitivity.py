"""How much airsim's own default values matter."""

from collections.abc import Mapping
from typing import Any

from airsim import language, limits
from airsim.api import arguments
from airsim.api.arguments import OrderFiles, Overrides, Progress, ScenarioSource
from airsim.commandline import flag
from airsim.errors import InputError, Problem
from airsim.files import Destination
from airsim.language import tr
from airsim.output import csvfile
from airsim.output import sensitivity as output
from airsim.output.result import Result, image_format_of
from airsim.study.batch.spec import Variant, check_metric, default_metric

_WORLDS = 40


def sensitivity(
    scenario: ScenarioSource,
    *,
    metric: str | None = None,
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    worlds: int | None = None,
    runs: int = 1000,
    seed: int | None = None,
    orders: OrderFiles = None,
    overrides: Overrides = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Destination | None = None,
    plots: str | bool | None = "png",
    csv: str | None = None,
    lang: str | None = None,
    progress: Progress = None,
) -> Result:
    """Move each value that is not published one step down and up, on the same dice.

    Each of `variants={name: {path: value}}` is also measured in `worlds` where all move at random.
    """
    with language.speaking(lang), csvfile.writing(csv):
        loaded = arguments.scenario_of(scenario, overrides, orders)
        others = arguments.named_variants(loaded, variants)
        if worlds is not None and not others:
            raise InputError(
                Problem(tr("worlds serve only to test a variant; give one"), flag("worlds"))
            )
        count = arguments.whole("worlds", _WORLDS if worlds is None else worlds, 1, limits.VARIANTS)
        every = [Variant(loaded.name, loaded), *others]
        paths = [path for variant in others for path in variant.values]
        return output.sensitivity(
            every,
            check_metric(metric or default_metric(loaded, paths), every),
            arguments.runs_of(runs),
            count if others else 0,
            arguments.seed_of(seed),
            arguments.crew_of(jobs, scheduler, progress),
            out,
            image_format_of(plots),
        )
