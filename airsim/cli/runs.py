"""The commands for one air phase."""

from typing import Annotated

import typer

import airsim
from airsim.cli import console, options
from airsim.cli.options import app, destination, image_format, overrides
from airsim.version import stamp


@app.command()
def run(
    scenario: options.ScenarioArgument,
    seed: options.SeedOption = None,
    run: options.RunNumber = None,
    dice: Annotated[
        str | None, typer.Option(metavar="FILE", help="Rolls and choices from the table.")
    ] = None,
    stop_after: Annotated[
        int | None, typer.Option(metavar="TURN", help="Stop after this turn.")
    ] = None,
    save_state: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the position as a scenario.")
    ] = None,
    side: options.SideOption = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    svg: options.Svg = False,
    open_it: options.Open = False,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play one air phase: a log, plots and a replay."""
    result = airsim.run(
        scenario,
        seed=seed,
        run=run,
        dice=dice,
        stop_after=stop_after,
        save_state=save_state,
        side=side,
        orders=tuple(orders or ()),
        overrides=overrides(settings),
        out=destination(out),
        plots=image_format(no_plots, svg),
        lang=lang,
    )
    console.show(result, as_json, lang, "replay.html" if open_it else None)


@app.command()
def check(
    scenario: options.ScenarioArgument,
    plot: options.PlotOption = False,
    side: options.SideOption = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    out: options.Out = None,
    svg: options.Svg = False,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Validate a scenario, and warn of plans that cannot work."""
    result = airsim.check(
        scenario,
        side=side,
        orders=tuple(orders or ()),
        overrides=overrides(settings),
        out=destination(out, plot or svg),
        plots=image_format(False, svg),
        lang=lang,
    )
    console.show(result, as_json, lang)


@app.command()
def referee(
    scenario: options.ScenarioArgument,
    human: Annotated[
        list[str] | None,
        typer.Option(metavar="SIDE", help="A side that a person plays, or none. By default both."),
    ] = None,
    table_dice: Annotated[bool, typer.Option("--table-dice", help="Ask for each roll.")] = False,
    dice: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on from where this dice file ends.")
    ] = None,
    save: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the dice file here too.")
    ] = None,
    seed: options.SeedOption = None,
    side: options.SideOption = None,
    orders: options.OrdersOption = None,
    settings: options.Settings = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Play at the terminal, making the choices yourself."""
    from airsim.cli.referee import play_at_table

    game = airsim.referee(
        scenario,
        humans=human,
        table_dice=table_dice,
        seed=seed,
        dice=dice,
        save=save,
        side=side,
        orders=tuple(orders or ()),
        overrides=overrides(settings),
        out=destination(out),
        lang=lang,
    )
    play_at_table(game, console.terminal(stderr=as_json), lang)
    console.show(game.finish(plots=image_format(no_plots, False)), as_json, lang)


@app.command()
def umpire(
    game: Annotated[str, typer.Argument(help="A campaign to begin, or the folder of a game.")],
    orders: Annotated[list[str] | None, typer.Argument(help="Orders files.")] = None,
    also: options.OrdersOption = None,
    dice: Annotated[
        str | None, typer.Option(metavar="FILE", help="Rolls and choices from the table.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Take orders, but do not play yet.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last phase.")] = False,
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="SIDE=en|ru", help="The language of a side's handouts."),
    ] = None,
    computer: Annotated[
        list[str] | None,
        typer.Option(metavar="SIDE", help="A side for the computer to play from now on, or none."),
    ] = None,
    budget: Annotated[
        int | None, typer.Option(help="The computer's runs for each phase; by default 20000.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="What orders files call this game; by default the campaign.")
    ] = None,
    seed: options.SeedOption = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    out: options.Out = None,
    no_plots: options.NoPlots = False,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Run a campaign between two players, with secret orders."""
    with console.progress_bar() as progress:
        result = airsim.umpire(
            game,
            (*(orders or ()), *(also or ())),
            dice=dice,
            wait=wait,
            undo=undo,
            languages=options.pairs(language, "=", "--language", "SIDE=en|ru"),
            computer=computer or None,
            budget=budget,
            jobs=jobs,
            progress=progress,
            name=name,
            seed=seed,
            overrides=overrides(settings),
            out=destination(out),
            plots=image_format(no_plots, False),
            lang=lang,
        )
    console.show(result, as_json, lang)


@app.command()
def replay(
    folder: Annotated[str, typer.Argument(help="The folder of a run, or of a campaign's phase.")],
    side: options.SideOption = None,
    open_it: options.Open = False,
    lang: options.Lang = None,
    as_json: options.Json = False,
) -> None:
    """Rebuild replay.html from a stored run."""
    page = airsim.replay(folder, side=side, lang=lang)
    if open_it:
        console.open_page(page)
    console.print_json(stamp() | {"file": str(page)}) if as_json else print(page)
