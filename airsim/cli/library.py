"""The commands for odds, and for what comes with airsim."""

from pathlib import Path
from typing import Annotated

import typer

import airsim
from airsim import language
from airsim.cli import console, options
from airsim.cli.options import app, destination, given, image_format, overrides
from airsim.errors import InputError, suggestion
from airsim.language import tr
from airsim.version import stamp

Cards = Annotated[
    str | None, typer.Argument(help="A scenario, fight or CSV file with cards of your own.")
]


@app.command()
def odds(
    fight: Annotated[list[str], typer.Argument(help="A fight file, or: LaGG-3 I-16 vs Bf-109F2")],
    stages: Annotated[
        int | None, typer.Option(help="Give the state after this many stages.")
    ] = None,
    advise: Annotated[
        str | None, typer.Option(metavar="FLIGHT", help="Compare this flight's choices.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Solve exactly, or fail.")] = False,
    sampled: Annotated[
        bool, typer.Option("--sampled", help="Sample, however small the fight.")
    ] = False,
    runs: Annotated[
        int | None, typer.Option(help="Fights to sample.  [default: up to 20000]")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(help="The most steps to spend on exact odds.")
    ] = None,
    seed: options.SeedOption = None,
    plot: options.PlotOption = False,
    settings: options.Settings = None,
    out: options.Out = None,
    svg: options.Svg = False,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Work out the exact odds of one fight."""
    if exact and sampled:
        raise InputError(tr("give --exact or --sampled, not both"))
    result = airsim.odds(
        fight,
        stages=stages,
        advise=advise,
        method="exact" if exact else "sampled" if sampled else None,
        budget=budget,
        seed=seed,
        overrides=overrides(settings),
        out=destination(out, plot or svg),
        plots=image_format(False, svg),
        lang=lang,
        **given(runs=runs),
    )
    console.show(result, as_json, lang)


@app.command()
def matchups(
    cards: Cards = None,
    measure: Annotated[
        str,
        typer.Option(
            help="win, holds, kills, lost, destroyed, wiped_out, stages or outlasts_turn."
        ),
    ] = "win",
    table_format: Annotated[
        str, typer.Option("--format", help="table, csv, markdown or bbcode.")
    ] = "table",
    plot: options.PlotOption = False,
    settings: options.Settings = None,
    out: options.Out = None,
    svg: options.Svg = False,
    csv: options.Csv = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Tabulate every aircraft type against every other."""
    formats = ("table", "csv", "markdown", "bbcode")
    if table_format.lower() not in formats:
        raise InputError(
            tr(
                "{name} cannot be {value!r}; {advice}",
                name="--format",
                value=table_format,
                advice=suggestion(table_format, formats),
            )
        )
    result = airsim.matchups(
        cards,
        measure=measure,
        csv=csv,
        overrides=overrides(settings),
        out=destination(out, plot or svg),
        plots=image_format(False, svg),
        lang=lang,
    )
    if as_json or table_format.lower() == "table":
        console.show(result, as_json, lang)
    else:
        print(getattr(result, f"to_{table_format.lower()}")(), end="")


@app.command()
def aircraft(
    cards: Cards = None,
    settings: options.Settings = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Show the aircraft cards, and which values are published."""
    console.show(airsim.aircraft(cards, overrides=overrides(settings), lang=lang), as_json, lang)


@app.command()
def scenarios(lang: options.Lang = None, as_json: options.Json = False) -> None:
    """List the scenarios and other files that ship with airsim."""
    console.show(airsim.scenarios(lang=lang), as_json, lang)


@app.command()
def new(
    name: Annotated[
        str, typer.Argument(help="One of those that airsim scenarios lists.")
    ] = "hex-331",
    file: Annotated[str | None, typer.Argument(help="The name of the copy.")] = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="The folder for the copy.")] = None,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Copy a shipped file, to edit it."""
    if file and not Path(file).suffix and not Path(file).is_dir():
        file += ".yaml"
    path = airsim.new(name, out=Path(out or ".") / (file or ""), lang=lang)
    console.print_json(stamp() | {"file": str(path)}) if as_json else print(path)


@app.command()
def schema(
    kind: Annotated[
        str, typer.Argument(help="scenario, fight, dice, study, campaign or roster.")
    ] = "scenario",
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Print the JSON Schema with which an editor checks files."""
    import json

    with language.speaking(lang):
        print(json.dumps(airsim.schema(kind), indent=None if as_json else 1))
