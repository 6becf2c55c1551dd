"""The command that plays a stored batch again."""

from collections.abc import Mapping
from typing import Any

from airsim.features.batch.factorial import flights_of
from airsim.features.batch.sweep_report import axes_of
from airsim.reading.commandline import command_line, named_changes, varied
from airsim.runner.spec import BatchSpec, Variant
from airsim.runner.variants import SCENARIO, VARIANT
from airsim.scenario.model import NO_FILE


def command_for(spec: BatchSpec, **more: Any) -> str:
    first, name = spec.variants[0], spec.kind
    named = [one for one in spec.variants if not one.values] or [first]
    own: dict[str, Any] = {}
    if spec.kind == "factorial":
        name, own = "interactions", {"factorial": True, "flights": ",".join(flights_of(spec))}
    elif spec.kind == "sweep":
        axes = axes_of(one.values for one in spec.variants)
        if scenarios := axes.pop(SCENARIO, None):
            named = list(spec.variants[:: len(spec.variants) // len(scenarios)])
        others = spec.variants[spec.baselines :: spec.baselines] if axes.pop(VARIANT, None) else []
        variants = {one.values[VARIANT]: _beyond(one, _changes(first)) for one in others}
        own = {"vary": varied(axes), "variants": named_changes(variants)}
    else:
        own = {"variants": named_changes({v.name: v.values for v in spec.variants[len(named) :]})}
    return command_line(
        name,
        *spec.subjects or (one.scenario.origin.source or NO_FILE for one in named),
        orders=list(first.scenario.origin.order_files),
        overrides=_changes(first),
        **own,
        until=spec.until,
        **{"max_runs" if spec.until else "runs": spec.runs},
        seed=spec.seed,
        metric=spec.metric,
        tables=",".join(spec.tables) or None,
        **more,
    )


def _changes(variant: Variant) -> dict[str, Any]:
    """Those that its own values do not account for."""
    changes = variant.scenario.origin.overrides
    return {path: value for path, value in changes.items() if path not in variant.values}


def _beyond(variant: Variant, shared: Mapping[str, Any]) -> dict[str, Any]:
    return {
        path: value
        for path, value in _changes(variant).items()
        if (path, value) not in shared.items()
    }
