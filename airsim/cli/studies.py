"""The commands that play many runs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import airsim
from airsim.cli import console, options
from airsim.cli.options import app, destination, given, image_format, overrides
from airsim.errors import InputError
from airsim.language import tr

if TYPE_CHECKING:
    from airsim.output.result import Result

Scenarios = Annotated[
    list[str] | None, typer.Argument(help="Scenario files, shipped names, or a folder.")
]
Variants = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME:PATH=VALUE,...", help="A variant of the first scenario."),
]
# These say where and how to work and what to show, and do not change the rows.
_FREE_ON_RESUME = {
    "resume",
    "jobs",
    "scheduler",
    "no_plots",
    "svg",
    "open_it",
    "csv",
    "lang",
    "as_json",
}


def _study(
    context: typer.Context, function: Callable[..., "Result"], subject: Any, **own: Any
) -> None:
    """Call a study with the options that all of them have, or resume the one stored."""
    typed = context.params
    shared = {name: typed[name] for name in ("jobs", "scheduler", "csv", "lang")}
    shared["plots"] = image_format(typed["no_plots"], typed["svg"])
    with console.progress_bar() as progress:
        if typed.get("resume") is not None:
            if any(
                value not in (None, (), [])
                for name, value in typed.items()
                if name not in _FREE_ON_RESUME
            ):
                raise InputError(
                    tr("--resume takes the scenarios, seed and runs from its folder; give none")
                )
            result: Result = airsim.resume(typed["resume"], progress=progress, **shared)
        elif not subject:
            raise InputError(
                tr("name a scenario: a file, or one of those that airsim scenarios lists")
            )
        else:
            shared |= {"overrides": overrides(typed["settings"]), "out": destination(typed["out"])}
            shared |= given(orders=typed.get("orders") or None, tables=typed.get("tables"))
            result = function(
                subject, seed=typed["seed"], progress=progress, **shared, **given(**own)
            )
    console.show(
        result, typed["as_json"], typed["lang"], "report.html" if typed["open_it"] else None
    )


def _variants(texts: list[str] | None) -> dict[str, dict[str, Any]]:
    from airsim.reading.settings import parse_settings

    named = options.pairs(texts, ":", "--variant", "NAME:PATH=VALUE")
    return {name: parse_settings([text], "--variant") for name, text in named.items()}


@app.command()
def batch(
    context: typer.Context,
    scenarios: Scenarios = None,
    runs: options.Runs = None,
    until: Annotated[
        list[str] | None,
        typer.Option(metavar="METRIC=HALFWIDTH", help="Play until this 95% interval is so narrow."),
    ] = None,
    max_runs: Annotated[
        int | None, typer.Option(help="The most runs for --until.  [default: 1000000]")
    ] = None,
    seed: options.SeedOption = None,
    rows: options.RowsOption = None,
    tables: options.TablesOption = None,
    resume: options.Resume = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play many air phases: chances, with intervals."""
    targets = options.pairs(until, "=", "--until", "METRIC=HALFWIDTH") or None
    _study(context, airsim.batch, scenarios, runs=runs, until=targets, max_runs=max_runs, rows=rows)


@app.command()
def compare(
    context: typer.Context,
    scenarios: Scenarios = None,
    variant: Variants = None,
    runs: options.Runs = None,
    metric: options.MetricOption = None,
    seed: options.SeedOption = None,
    rows: options.RowsOption = None,
    tables: options.TablesOption = None,
    resume: options.Resume = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Compare variants on the same dice."""
    variants = _variants(variant)
    _study(
        context, airsim.compare, scenarios, variants=variants, runs=runs, metric=metric, rows=rows
    )


@app.command()
def sweep(
    context: typer.Context,
    scenarios: Annotated[
        list[str] | None,
        typer.Argument(help="Scenario files, shipped names, a folder, or a fight."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=V1,V2,...", help="Values to try; 1..6 is a range."),
    ] = None,
    runs: options.Runs = None,
    metric: options.MetricOption = None,
    seed: options.SeedOption = None,
    rows: options.RowsOption = None,
    tables: options.TablesOption = None,
    resume: options.Resume = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play a grid of variants."""
    from airsim.reading.settings import parse_value, split_commas

    values = {
        path: [parse_value(part, "--vary") for part in split_commas(text)]
        for path, text in options.pairs(vary, "=", "--vary", "PATH=V1,V2").items()
    }
    _study(context, airsim.sweep, scenarios, vary=values, runs=runs, metric=metric, rows=rows)


@app.command()
def interactions(
    context: typer.Context,
    scenarios: Scenarios = None,
    metric: options.MetricOption = None,
    flights: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Ground only these flights.")
    ] = None,
    runs: options.Runs = None,
    seed: options.SeedOption = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Find what each order is worth, and which need each other."""
    _study(context, airsim.interactions, scenarios, metric=metric, flights=flights, runs=runs)


@app.command()
def sensitivity(
    context: typer.Context,
    scenario: options.ScenarioArgument,
    metric: options.MetricOption = None,
    variant: Variants = None,
    worlds: Annotated[
        int | None, typer.Option(help="Random worlds to test a variant in.  [default: 40]")
    ] = None,
    runs: options.Runs = None,
    seed: options.SeedOption = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Find how much airsim's own default values matter."""
    own = {"metric": metric, "variants": _variants(variant), "worlds": worlds, "runs": runs}
    _study(context, airsim.sensitivity, scenario, **own)


@app.command()
def plan(
    context: typer.Context,
    study: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A scenario or a study file, or a shipped name."),
    ],
    side: Annotated[
        str | None,
        typer.Option("--side", metavar="SIDE", help="Write this side's orders in the scenario."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="written|reply", help="The enemy's orders as they stand, or its best replies."
        ),
    ] = None,
    flights: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Give new orders only to these flights.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(help="Runs to spend in all; by default 48000, or the study's.")
    ] = None,
    metric: options.MetricOption = None,
    seed: options.SeedOption = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Write a side's orders, or find the best of a study's plans."""
    _study(
        context,
        airsim.plan,
        study,
        side=side,
        against=against,
        flights=flights,
        budget=budget,
        metric=metric,
    )


@app.command()
def review(
    context: typer.Context,
    game: Annotated[
        str, typer.Argument(help="A scenario, or the folder of a run, a game or a played phase.")
    ],
    side: Annotated[str, typer.Option("--side", metavar="SIDE", help="Whose result to explain.")],
    dice: Annotated[
        str | None, typer.Option(metavar="FILE", help="Rolls and choices from the table.")
    ] = None,
    seed: options.SeedOption = None,
    run: options.RunNumber = None,
    metric: options.MetricOption = None,
    runs: Annotated[
        int | None, typer.Option(help="Runs from each position: 1000, or fewer in a long game.")
    ] = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Tell luck from choices in a played game."""
    own = {"side": side, "dice": dice, "run": run, "metric": metric, "runs": runs}
    _study(context, airsim.review, game, **own)


@app.command()
def campaign(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="A campaign file, or the name of a shipped one.")],
    runs: Annotated[int | None, typer.Option(help="Play it this many times, not once.")] = None,
    roster: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on from a saved roster.")
    ] = None,
    stop_after: Annotated[
        int | None, typer.Option(metavar="PHASE", help="Stop after this phase.")
    ] = None,
    save_roster: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the roster here.")
    ] = None,
    seed: options.SeedOption = None,
    run: options.RunNumber = None,
    tables: options.TablesOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play several phases over one roster."""
    _study(
        context,
        airsim.campaign,
        file,
        runs=runs,
        run=run,
        roster=roster,
        stop_after=stop_after,
        save_roster=save_roster,
    )
