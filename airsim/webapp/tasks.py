"""What the app's workers do. A job gives the page that it has written, and any orders to offer."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import airsim
from airsim.base.files import Under
from airsim.base.language import tr
from airsim.commands import declaration
from airsim.commands.arguments import Progress
from airsim.present import words
from airsim.present.result import Result
from airsim.runner.intervals import Estimate, EstimateEntry
from airsim.scenario.sources import Source
from airsim.scenario.spec import AircrewSpec, CombatRulesSpec
from airsim.webapp import form_values
from airsim.webapp.folder import OUTPUT, bad_request

Done = dict[str, Any]

_OUT = Under(Path(OUTPUT))
_SEED = 1  # so that one plan always shows the same chances
_FLIGHTS_IN_FIRST_PASS = 1500
_LAST_PASS = 4


def chances(source: Source, pinned: Source | None, look: int, progress: Progress) -> dict[str, Any]:
    """A preview of a plan. `look` numbers its passes, each with about three times the runs."""
    scenario = airsim.load(source)
    first = max(10, min(150, _FLIGHTS_IN_FIRST_PASS // max(1, len(scenario.flights))))
    options: dict[str, Any] = {"runs": first * 10 ** (look // 2) * 3 ** (look % 2), "seed": _SEED}
    options |= {"jobs": 1, "progress": progress}
    if pinned is None:
        batch, gains, moved = airsim.batch(scenario, **options), dict[str, EstimateEntry](), set()
    else:
        batch = airsim.compare(pinned, scenario, **options)
        (gains,) = batch.differences.values()
        moved = surely_moved(batch._played.differences[0].estimates)
    result, sides = batch.results[-1], scenario.sides

    def change(side: str, figure: str) -> dict[str, Any]:
        name = f"side.{side}.{figure}"
        return {**gains[name], "sure": name in moved}

    return {
        "runs": result["runs"],
        "isLast": look >= _LAST_PASS,
        "wins": [(side, result["metrics"][f"side.{side}.win"]) for side in sides],
        "draw": result["metrics"]["draw"],
        "orders": [
            {key: order[key] for key in ("flight", "order", "leg", "completed")}
            for order in result["orders"]
        ],
        "gains": None
        if pinned is None
        else [
            {"side": side, "margin": change(side, "margin"), "win": change(side, "win")}
            for side in sides
            if f"side.{side}.win" in gains
        ],
    }


def surely_moved(gains: Mapping[str, Estimate]) -> set[str]:
    """The sides' chances and margins that differ from the pinned plan's by more than luck.

    Each pass makes three comparisons: either side's chance, and the margin, which for one side is
    the negative of the other's.
    """
    return {
        name
        for name, gain in gains.items()
        if re.fullmatch(r"side[.][^.]+[.](win|margin)", name) and gain.is_sure((_LAST_PASS + 1) * 3)
    }


def _page(result: Result, name: str | None = None) -> Done:
    assert result.folder is not None
    return {"page": (result.folder / (name or "report.html")).as_posix()}


def job(kind: str, source: Source, progress: Progress, **options: Any) -> Done:
    """A declared command, with those of its arguments that its form may set."""
    if kind in _ADAPTED:
        return dict(_ADAPTED[kind](source, progress, **options))
    command = declaration.find(kind)
    if command is None or command.job is None or options.keys() - {*command.job.asks}:
        raise bad_request()
    arguments = {name: value for name, value in options.items() if value not in (None, "", [])}
    if "progress" in declaration.options_of(command.function):
        arguments["progress"] = progress
    return _page(command.function(source, out=_OUT, **command.job.fixed, **arguments), command.page)


def odds(source: Source, progress: Progress, flights: list[str]) -> Done:
    """A fight of these flights as they take off, under the scenario's cards and house rules."""
    scenario = airsim.load(source)
    whole, fighters = scenario.to_dict(), {}
    for id in filter(scenario.flights.__contains__, flights):
        entry = whole["flights"][id]
        fighters[id] = {key: entry[key] for key in AircrewSpec.model_fields if key in entry}
        fighters[id]["side"] = scenario.flights[id].side
    fight: dict[str, Any] = {key: whole[key] for key in ("aircraft", "modifiers") if key in whole}
    fight["rules"] = {key: whole["rules"].get(key) for key in CombatRulesSpec.model_fields}
    name = ", ".join(words.piece(scenario.flights[id]) for id in fighters)
    return _page(airsim.odds(fight | {"name": name, "flights": fighters}, out=_OUT))


def sweep(
    source: Source,
    progress: Progress,
    path: str,
    values: str,
    runs: int = 1000,
    seed: int | None = None,
    without: str = "",
) -> Done:
    """`without` is a flight that stays at home in a variant."""
    scenario, variants = airsim.load(source), {}
    if without in scenario.flights:
        name = tr("without {flight}", flight=words.piece(scenario.flights[without]))
        variants[name] = {f"flights.{without}.grounded": True}
    vary = {path: form_values.values(scenario, path, values)}
    options: dict[str, Any] = {"runs": runs, "seed": seed, "out": _OUT, "progress": progress}
    return _page(airsim.sweep(scenario, vary=vary, variants=variants, **options))


def plan(
    source: Source, progress: Progress, side: str, against: str, flights: list[str] | None = None
) -> Done:
    """It offers each plan of the mix, with orders for every flight that any of them changes."""
    options: dict[str, Any] = {"side": side, "against": against, "flights": flights or None}
    scenario = airsim.load(source)
    found = airsim.plan(scenario, out=_OUT, progress=progress, **options)
    mix, searched = found.to_dict().get("mix") or [found.best], scenario.to_dict()
    changed = [
        id
        for id, flight in searched["flights"].items()
        if any(id in one["orders"] and one["orders"][id] != flight.get("orders", []) for one in mix)
    ]
    offers = [
        {"share": one.get("share", 1), "orders": {id: one["orders"][id] for id in changed}}
        for one in mix
        if changed
    ]
    return _page(found) | {"offers": offers, "searched": searched}


def campaign(
    source: Source, progress: Progress, runs: int | None = None, seed: int | None = None
) -> Done:
    return _page(airsim.campaign(source, runs=runs, seed=seed, out=_OUT, progress=progress))


def plans(source: Source, progress: Progress, metric: str, seed: int) -> Done:
    """`source` is the app's folder."""
    return _page(airsim.batch(source, metric=metric, seed=seed, out=_OUT, progress=progress))


def resume(source: str, progress: Progress) -> Done:
    return _page(airsim.resume(source, progress=progress))


# The jobs that take no plan, or whose forms hold something else than their command's arguments.
_ADAPTED: dict[str, Any] = {
    one.__name__: one for one in (odds, sweep, plan, campaign, plans, resume)
}
declaration.every_command()  # Import every feature now, so that the first job need not wait.
