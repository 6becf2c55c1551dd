"""The result of `plan` for a scenario, and the files that it leaves."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.features.plan.result import PlanResult, head_of
from airsim.features.plan.writing import report
from airsim.features.plan.writing.findings import (
    Findings,
    Performance,
    PlanInMix,
    measure,
    plans_in_mix,
)
from airsim.features.plan.writing.request import REPLY, Request, planner_for
from airsim.features.planner.evaluator import Evaluator
from airsim.features.planner.plans import Plan
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells, estimate_entries
from airsim.present.result import Repeat, publish
from airsim.reading.yamlfile import dump_yaml
from airsim.runner.spec import chunk_size
from airsim.runner.workers import Workers, start_workers
from airsim.scenario.known import keeps_secrets_from, known_to, own_notices
from airsim.version import stamp

_SHARE_FOR_MEASURING = 0.2
_PLAN_FILE = re.compile(r"best-(plan|orders)(-\d+)?[.]yaml")


def answer(request: Request, settings: Settings, repeat: Repeat) -> PlanResult:
    """Search for the side's orders, and write the result.

    If the search is stopped, the best plan so far is written before the exception is raised again.
    With no folder to keep that plan in, Ctrl-C returns it instead.
    """
    scenario, budget, seed = request.scenario, request.budget, request.seed
    asked = [vars(request.goal), request.against, request.flights, budget, seed]
    label = f"{files.slug(scenario.name)}-{files.slug(request.goal.side)}-plan-seed-{seed}"
    identity = ["plan", scenario.to_dict(), *asked]
    secret_folder = folder = files.claim(settings.out, label, identity)
    if folder is not None and keeps_secrets_from(scenario, request.goal.side):
        secret_folder = files.claim_secrets(folder, identity)
    size, for_measuring = len(request.played_scenario.flights), int(budget * _SHARE_FOR_MEASURING)
    evaluator = Evaluator(request.played_scenario, seed, Workers())
    planner = planner_for(request, evaluator)
    try:
        with start_workers(settings.workers, budget, size) as evaluator.workers:
            planner.solve(budget - for_measuring, test=True)
            found = measure(request, planner, evaluator, for_measuring)
    except BaseException as error:
        if folder is None and not isinstance(error, KeyboardInterrupt):
            raise
        if folder is not None:
            error.add_note(tr("The best plan so far is in {folder}", folder=folder))
            if _is_finished(folder):
                raise
            # These come first, in case a second Ctrl-C follows.
            mix = plans_in_mix(scenario, request.goal.side, planner.mix)
            _write_plans(folder, mix if secret_folder == folder else list(map(_as_known, mix)))
        evaluator.workers = Workers()
        found = measure(request, planner, evaluator, chunk_size(size), interrupted=True)
        result = _result(found, folder, secret_folder, None, repeat)
        if folder is not None:
            raise
        return result
    return _result(found, folder, secret_folder, settings.image_format, repeat)


def _is_finished(folder: Path) -> bool:
    """The same search may have run to its end before, and half of it must not replace that."""
    summary = folder / "summary.json"
    return summary.is_file() and not json.loads(summary.read_bytes())["interrupted"]


def _result(
    found: Findings,
    folder: Path | None,
    secret_folder: Path | None,
    image_format: str | None,
    repeat: Repeat,
) -> PlanResult:
    """If the whole result goes to a separate `secret_folder`, `folder` gets what the side knows."""
    result = _published(found, secret_folder, image_format, repeat)
    if folder == secret_folder:
        return result
    scenario, side = found.request.scenario, found.request.goal.side
    view = replace(known_to(scenario, side), notices=tuple(own_notices(scenario, side)))
    request, mix = replace(found.request, scenario=view), list(map(_as_known, found.mix))
    known = replace(found, request=request, mix=mix, enemy_mix=[])
    _published(known, folder, image_format, None)
    text = tr("The plan with the other side's secrets is in {folder}", folder=secret_folder)
    with_note = result._report()
    with_note.note(text)
    return replace(result, folder=folder, _report=lambda: with_note)


def _as_known(choice: PlanInMix) -> PlanInMix:
    view = known_to(choice.scenario, choice.side)
    return replace(choice, plan=Plan.written(view, choice.side), scenario=view)


def _published(
    found: Findings, folder: Path | None, image_format: str | None, repeat: Repeat | None
) -> PlanResult:
    request = found.request
    result = PlanResult(
        _data=_data(found),
        _report=partial(report.orders_report, found),
        _rows=partial(_rows, found),
        _notices=request.scenario.notices,
        folder=folder,
    )
    if folder is not None:
        _write_plans(folder, found.mix)
        rules = {request.scenario.title: request.scenario.rules}
        publish(result, partial(report.orders_plots, found), image_format, rules, repeat)
    return result


def _rows(found: Findings) -> Iterator[list[Any]]:
    request, figures = (
        found.request,
        {"best": found.performances[0].estimate, "baseline": found.baseline.estimate},
    )
    figures |= {f"worth.{one.flight}.{one.order}": one.estimate for one in found.worths}
    yield ["figure", *ESTIMATE_COLUMNS]
    for name, estimate in figures.items():
        yield [name, request.goal.metric, *estimate_cells(estimate, found.runs, request.seed)]


def _write_plans(folder: Path, mix: list[PlanInMix]) -> None:
    numbered = {f"-{n}": one for n, one in enumerate(mix, 1)} if len(mix) > 1 else {}
    # An interrupted attempt at the same search may have left plans that are in no mix any more.
    is_retry = (folder / "best-plan.yaml").exists() and not _is_finished(folder)
    stale = {path for path in folder.iterdir() if is_retry and _PLAN_FILE.fullmatch(path.name)}
    for tail, choice in ({"": mix[0]} | numbered).items():
        comment = report.caption(choice)
        documents = {"plan": choice.scenario.to_dict()}
        if choice.fits_orders_file:
            orders = _as_known(choice).plan.orders()
            documents["orders"] = stamp() | {"side": choice.side, "orders": orders}
        for kind, document in documents.items():
            path = folder / f"best-{kind}{tail}.yaml"
            stale.discard(files.write_text(path, dump_yaml(document, comment)))
    for path in stale:
        path.unlink()


def _data(found: Findings) -> dict[str, Any]:
    request, best = found.request, found.mix[0]

    def figures(performance: Performance) -> dict[str, Any]:
        return performance.estimate.to_dict() | {"runs": found.runs, "figures": performance.figures}

    def entry(choice: PlanInMix, performance: Performance) -> dict[str, Any]:
        return figures(performance) | {
            "gain": performance.gain.to_dict(),
            "orders": choice.plan.orders(),
        }

    data = head_of(request.goal, "generated", request.seed, request.budget) | {
        "against": request.against,
        "fair": request.is_fair,
        "flights": list(request.flights[request.goal.side]),
        "runs": found.runs_used,
        "tried": found.tried,
        "interrupted": found.interrupted,
        "best": entry(best, found.performances[0]) | {"scenario": best.scenario.to_dict()},
        "baseline": figures(found.baseline),
        "explanation": list(report.explanation(found)),
        "worth": [
            {"flight": one.flight, "order": one.order} | one.estimate.to_dict()
            for one in found.worths
        ],
    }
    if request.against == REPLY:
        pairs = zip(found.mix, found.performances, strict=True)
        data |= {
            "mix": [{"share": one.share} | entry(one, performance) for one, performance in pairs],
            "enemy_mix": [
                {"share": one.share, "orders": one.plan.orders()} for one in found.enemy_mix
            ],
            "value": figures(found.whole) | {"gain": found.whole.gain.to_dict()},
            "reply_gain": estimate_entries(found.reply_gains),
        }
    if request.guess is not None:
        flights = request.played_scenario.tree.get("flights")
        data["guess"] = {
            kind: {id: flights.get(id).plain() for id in getattr(request.guess, kind)}
            for kind in ("sighted", "supposed")
        }
    return data
