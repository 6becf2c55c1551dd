"""The result of `plan` for a scenario, and the files that it leaves."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.language import tr
from airsim.commands.options import Settings
from airsim.features.plan.result import PlanResult, head_of
from airsim.features.plan.writing import report as bestorders
from airsim.features.plan.writing.evaluator import Evaluator, Plan
from airsim.features.plan.writing.findings import Findings, Pick, Showing, choices_of, measure
from airsim.features.plan.writing.planner import REPLY, Planner, Request
from airsim.present.blocks import Text
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells, estimate_entries
from airsim.present.result import publish
from airsim.reading.yamlfile import dump_yaml
from airsim.runner.spec import chunk_size
from airsim.runner.workers import Workers, start_workers
from airsim.scenario.known import keeps_secrets_from, known_to, own_notices
from airsim.version import stamp

_SHARE_FOR_MEASURING = 0.2
_PLAN_FILE = re.compile(r"best-(plan|orders)(-\d+)?[.]yaml")


def answer(
    request: Request,
    settings: Settings,
    repeat: Callable[..., str],
) -> PlanResult:
    """If it is stopped, the best so far is written before the exception goes on its way.

    With no folder to keep it in, Ctrl-C returns it instead.
    """
    scenario, budget, seed = request.scenario, request.budget, request.seed
    asked = [vars(request.aim), request.against, request.flights, budget, seed]
    label = f"{files.slug(scenario.name)}-{files.slug(request.aim.side)}-plan-seed-{seed}"
    identity = ["plan", scenario.to_dict(), *asked]
    whole = folder = files.claim(settings.out, label, identity)
    if folder is not None and keeps_secrets_from(scenario, request.aim.side):
        whole = files.claim_secrets(folder, identity)
    size, for_measuring = len(request.theatre.flights), int(budget * _SHARE_FOR_MEASURING)
    evaluator = Evaluator(request.theatre, seed, Workers())
    planner = Planner(request, evaluator)
    try:
        with start_workers(settings.workers, budget, size) as evaluator.workers:
            planner.think(budget - for_measuring)
            found = measure(request, planner, evaluator, for_measuring)
    except BaseException as error:
        if folder is None and not isinstance(error, KeyboardInterrupt):
            raise
        if folder is not None:
            error.add_note(tr("The best plan so far is in {folder}", folder=folder))
            if _is_finished(folder):
                raise
            # These come first, in case a second Ctrl-C follows.
            mix = choices_of(scenario, request.aim.side, planner.mix)
            _write_plans(folder, mix if whole == folder else list(map(_as_known, mix)))
        evaluator.workers = Workers()
        found = measure(request, planner, evaluator, chunk_size(size), interrupted=True)
        result = _result(found, folder, whole, None, repeat)
        if folder is not None:
            raise
        return result
    return _result(found, folder, whole, settings.image_format, repeat)


def _is_finished(folder: Path) -> bool:
    """The same search may have run to its end before, and half of it must not replace that."""
    summary = folder / "summary.json"
    return summary.is_file() and not json.loads(summary.read_bytes())["interrupted"]


def _result(
    found: Findings,
    folder: Path | None,
    whole: Path | None,
    image_format: str | None,
    repeat: Callable[..., str],
) -> PlanResult:
    """Where the `whole` result has a folder of its own, `folder` gets only what the side knows."""
    result = _published(found, whole, image_format, repeat)
    if folder == whole:
        return result
    scenario, side = found.request.scenario, found.request.aim.side
    view = replace(known_to(scenario, side), notices=tuple(own_notices(scenario, side)))
    known = replace(
        found,
        request=replace(found.request, scenario=view),
        mix=list(map(_as_known, found.mix)),
        enemy_mix=[],
    )
    _published(known, folder, image_format, None)
    text = tr("The plan with the other side's secrets is in {folder}", folder=whole)
    report = result._report()
    report.blocks.append(Text(text, "note"))
    return replace(result, folder=folder, _report=lambda: report)


def _as_known(choice: Pick) -> Pick:
    view = known_to(choice.scenario, choice.side)
    return replace(choice, plan=Plan.written(view, choice.side), scenario=view)


def _published(
    found: Findings,
    folder: Path | None,
    image_format: str | None,
    repeat: Callable[..., str] | None,
) -> PlanResult:
    request = found.request
    result = PlanResult(
        _data=_data(found),
        _report=partial(bestorders.report, found),
        _rows=partial(_rows, found),
        _notices=request.scenario.notices,
        folder=folder,
    )
    if folder is not None:
        _write_plans(folder, found.mix)
        rules = {request.scenario.title: request.scenario.rules}
        publish(result, partial(bestorders.plots, found), image_format, rules, repeat)
    return result


def _rows(found: Findings) -> Iterator[list[Any]]:
    figures = {"best": found.showings[0].estimate, "baseline": found.baseline.estimate}
    figures |= {f"worth.{one.flight}.{one.order}": one.estimate for one in found.worths}
    yield ["figure", *ESTIMATE_COLUMNS]
    for name, estimate in figures.items():
        yield [
            name,
            found.request.aim.metric,
            *estimate_cells(estimate, found.runs, found.request.seed),
        ]


def _write_plans(folder: Path, mix: list[Pick]) -> None:
    numbered = {f"-{n}": one for n, one in enumerate(mix, 1)} if len(mix) > 1 else {}
    # An interrupted attempt at the same search may have left plans that are in no mix any more.
    is_retry = (folder / "best-plan.yaml").exists() and not _is_finished(folder)
    stale = {path for path in folder.iterdir() if is_retry and _PLAN_FILE.fullmatch(path.name)}
    for tail, choice in ({"": mix[0]} | numbered).items():
        comment = bestorders.caption(choice)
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

    def figures(showing: Showing) -> dict[str, Any]:
        return showing.estimate.to_dict() | {"runs": found.runs, "figures": showing.figures}

    def entry(choice: Pick, showing: Showing) -> dict[str, Any]:
        return figures(showing) | {"gain": showing.gain.to_dict(), "orders": choice.plan.orders()}

    data = head_of(request.aim, "generated", request.seed, request.budget) | {
        "against": request.against,
        "flights": list(request.flights[request.aim.side]),
        "runs": found.runs_used,
        "tried": found.tried,
        "interrupted": found.interrupted,
        "best": entry(best, found.showings[0]) | {"scenario": best.scenario.to_dict()},
        "baseline": figures(found.baseline),
        "explanation": list(bestorders.explanation(found)),
        "worth": [
            {"flight": one.flight, "order": one.order} | one.estimate.to_dict()
            for one in found.worths
        ],
    }
    if request.against == REPLY:
        pairs = zip(found.mix, found.showings, strict=True)
        data |= {
            "mix": [{"share": one.share} | entry(one, showing) for one, showing in pairs],
            "enemy_mix": [
                {"share": one.share, "orders": one.plan.orders()} for one in found.enemy_mix
            ],
            "value": figures(found.whole) | {"gain": found.whole.gain.to_dict()},
            "reply_gain": estimate_entries(found.reply_gains),
        }
    if request.guess is not None:
        flights = request.theatre.tree.get("flights")
        data["guess"] = {
            kind: {id: flights.get(id).plain() for id in ids}
            for kind, ids in (
                ("sighted", request.guess.sighted),
                ("supposed", request.guess.supposed),
            )
        }
    return data
