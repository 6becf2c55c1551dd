"""The command that says whether a scenario or a campaign is fair."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from airsim.base import files, maxima
from airsim.base.errors import InputError
from airsim.base.language import phrase, tr
from airsim.commands import arguments, options
from airsim.commands.arguments import OrderFiles, ScenarioSource
from airsim.commands.declaration import AppJob, Option, command
from airsim.commands.options import Settings, WorkOptions
from airsim.features.balance import measuring, report
from airsim.features.balance.measuring import Balance
from airsim.features.balance.openings import FOUND, Opening
from airsim.features.planner.plans import Plan
from airsim.present.estimate_rows import ESTIMATE_COLUMNS, estimate_cells, estimate_entries
from airsim.present.result import STUDY_FILES, Entry, JsonKey, Result, publish
from airsim.reading.commandline import command_line
from airsim.reading.yamlfile import dump_yaml
from airsim.runner.intervals import EstimateEntry
from airsim.scenario.formats.campaign import campaign_or_scenario
from airsim.scenario.formats.orders import Occasion, laid_over, read_all
from airsim.scenario.model import NO_FILE
from airsim.scenario.new_orders import as_a_side_writes
from airsim.version import stamp

_GAMES = 400


class BalanceResult(Result):
    """How a scenario or a campaign goes between two players who think."""

    seed = JsonKey[int]("Of the dice.")
    games = JsonKey[int]("Whole games, from which the margins, wins and sources come.")
    runs = JsonKey[int]("Of the first phase, in the search for plans and answers.")
    margin = JsonKey[dict[str, EstimateEntry]]("By side.")
    win = JsonKey[dict[str, EstimateEntry]]("By side: its chance of winning.")
    draw = JsonKey[EstimateEntry]("The chance of a draw.")
    handicap = JsonKey[dict[str, float]]("By side: the further points that would even the game.")
    sources = JsonKey[list[Entry]]("What gave a side points: its kind and id, with an estimate.")
    plans = JsonKey[list[Entry]]("Each plan's side, name, share and orders, and its best answer.")
    findings = JsonKey[list[str]]("The answer, in sentences.")


@command(
    page="report.html",
    writes=(*STUDY_FILES, "sources", "answers", "plans"),
    job=AppJob(
        phrase("Is it fair?"),
        phrase(
            "Both sides' best plans are found and played against each other. It takes some minutes."
        ),
        ("games",),
    ),
)
def balance(
    game: Annotated[ScenarioSource, Option("A scenario or a campaign, or a shipped name.", "FILE")],
    *,
    games: Annotated[
        int | None,
        Option(
            "How many to play. The search for plans grows with them.  [default: 400]",
            typed=int,
            label=phrase("games"),
        ),
    ] = None,
    orders: Annotated[
        OrderFiles, Option("A plan of your own for the first phase, to try too.", "FILE", list[str])
    ] = None,
    seed: options.Seed = None,
    **shared: Unpack[WorkOptions],
) -> BalanceResult:
    """Say whether a game is fair between players who think.

    It has the standard limits, unless its scenario says otherwise.
    """
    settings, seed = Settings(shared), arguments.seed_of(seed)
    count = arguments.whole("games", _GAMES if games is None else games, 1, maxima.GAMES)
    written = campaign_or_scenario(game, settings.changes, with_orders=True)
    campaign = written.with_default_limits()
    first = campaign.phases[0].scenario
    if len(first.sides) != 2 or first.view is not None:
        raise InputError(first.tree.problem(tr("a balance needs the forces of both sides")))
    given: dict[str, dict[str, Plan]] = {}
    own = read_all(arguments.order_files(orders), first, Occasion(phase=1))
    for file in own:
        plan = Plan.written(laid_over(first, [file]), file.side)
        given.setdefault(file.side, {})[file.file] = plan
    identity = ["balance", campaign.to_dict(), repr(given), count, seed]
    folder = files.claim(settings.out, f"{files.slug(campaign.name)}-balance-seed-{seed}", identity)
    found = measuring.measure(campaign, given, count, seed, settings.workers)
    result = BalanceResult(
        _data=_data(found),
        _report=partial(report.balance_report, found, has_files=folder is not None),
        _rows=partial(_rows, found),
        _notices=[*written.notices, *(notice for file in own for notice in file.notices)],
        folder=folder,
    )
    if folder is not None:
        _write_plans(found, folder / "plans")
    source = os.fspath(game) if isinstance(game, str | os.PathLike) else NO_FILE
    repeat = partial(
        command_line, "balance", source,
        orders=[file.file for file in own], overrides=settings.changes, games=count, seed=seed,
    )  # fmt: skip
    rules = {phase.title: phase.scenario.rules for phase in campaign.phases}
    publish(result, partial(report.balance_plots, found), settings.image_format, rules, repeat)
    return result


def _data(found: Balance) -> dict[str, Any]:
    def entry(one: Opening) -> dict[str, Any]:
        head = {"side": one.side, "name": report.title_of(one), "kind": one.kind}
        return head | {"share": one.share, "orders": one.plan.orders()}

    return {
        "seed": found.seed,
        "games": found.games,
        "runs": found.runs,
        "margin": estimate_entries(found.margin),
        "win": estimate_entries(found.win),
        "draw": found.draw.to_dict(),
        "handicap": dict(found.handicap),
        "sources": [
            {"side": side, "kind": kind, "id": id or None} | estimate.to_dict()
            for (side, kind, id), estimate in found.sources.items()
        ],
        "plans": [
            entry(one.opening)
            | {"answer": entry(one.answer), "margin": one.margin.to_dict()}
            | {"unanswered": found.has_no_answer(one)}
            for one in found.answered
        ],
        "findings": list(report.findings(found)),
    }


def _rows(found: Balance) -> list[list[Any]]:
    figures: Mapping[str, Any] = {
        **{f"side.{side}.margin": one for side, one in found.margin.items()},
        **{f"side.{side}.win": one for side, one in found.win.items()},
        "draw": found.draw,
        **{".".join(filter(None, ["points", *source])): e for source, e in found.sources.items()},
    }
    rows = [[name, *estimate_cells(one, found.games, found.seed)] for name, one in figures.items()]
    return [list(ESTIMATE_COLUMNS), *rows]


def _write_plans(found: Balance, folder: Path) -> None:
    """Those that the report calls by a number, as orders files."""
    for one in [one for one in found.openings if one.kind == FOUND]:
        folder.mkdir(exist_ok=True)
        document = stamp() | {"side": one.side, "orders": as_a_side_writes(one.plan.orders())}
        name = f"plan-{one.name}-{files.slug(one.side)}"
        files.write_text(folder / f"{name}.orders.yaml", dump_yaml(document))
