"""The command that judges a played game."""

from typing import Annotated

import typer

import airsim
from airsim.cli import console, options
from airsim.cli.options import app, destination, image_format, overrides


@app.command()
def review(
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
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Tell luck from choices in a played game."""
    with console.progress_bar() as progress:
        result = airsim.review(
            game,
            side=side,
            dice=dice,
            seed=seed,
            run=run,
            metric=metric,
            runs=runs,
            orders=tuple(orders or ()),
            overrides=overrides(settings),
            jobs=jobs,
            scheduler=scheduler,
            out=destination(out),
            plots=image_format(no_plots, svg),
            lang=lang,
            progress=progress,
        )
    console.show(result, as_json, lang, "report.html" if open_it else None)
