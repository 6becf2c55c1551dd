"""The application, and the options that its commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from airsim import language
from airsim.cli.wording import SpokenGroup, metavar
from airsim.errors import InputError, Problem
from airsim.files import Destination, Under
from airsim.language import tr
from airsim.version import VERSION

app = typer.Typer(
    help="Simulate the air phase of a Second World War hex wargame. Try: airsim run hex-331",
    cls=SpokenGroup,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)

ScenarioArgument = Annotated[
    str, typer.Argument(help="A scenario file, or the name of a shipped one.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="PATH=VALUE", help="Change a value by its dotted path."),
]
OrdersOption = Annotated[
    list[str] | None,
    typer.Option("--orders", metavar="FILE", help="A side's orders, laid over the scenario."),
]
SideOption = Annotated[
    str | None, typer.Option("--side", metavar="SIDE", help="Give only what this side knows.")
]
SeedOption = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]
RunNumber = Annotated[
    int | None, typer.Option("--run", help="Play this run of the seed's batch, from 0.")
]
Lang = Annotated[
    str | None, typer.Option(metavar="en|ru", help="The default is AIRSIM_LANG, or en.")
]
Out = Annotated[str | None, typer.Option(metavar="DIR", help="Write here, not under output/.")]
NoPlots = Annotated[bool, typer.Option("--no-plots", help="Draw nothing.")]
PlotOption = Annotated[bool, typer.Option("--plot", help="Draw it too.")]
Svg = Annotated[bool, typer.Option("--svg", help="Draw SVG, not PNG.")]
Open = Annotated[bool, typer.Option("--open", help="Open the page in a browser.")]
Runs = Annotated[int | None, typer.Option(help="How many runs of each variant.  [default: 1000]")]
MetricOption = Annotated[
    str | None,
    typer.Option(help="A metric, or arithmetic over metrics; by default a side's margin."),
]
Jobs = Annotated[int | None, typer.Option(help="Worker processes; by default one for each core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster.")]
RowsOption = Annotated[
    str | None, typer.Option(metavar="parquet|csv", help="The file with a row for each run.")
]
TablesOption = Annotated[
    str | None,
    typer.Option(
        metavar="A,B,...", help="Write these for all runs: fights, losses, orders, events."
    ),
]
Csv = Annotated[
    str | None, typer.Option(metavar="plain|excel-ru", help="excel-ru: semicolons, decimal commas.")
]
Resume = Annotated[
    str | None, typer.Option(metavar="FOLDER", help="Finish the batch stored there.")
]


def _show_version(asked: bool) -> None:
    if asked:
        compiled = any(
            path.suffix in (".so", ".pyd")
            for path in (Path(__file__).parent.parent / "phase").iterdir()
        )
        print(f"airsim {VERSION} ({tr('compiled with mypyc') if compiled else tr('plain Python')})")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and build."
        ),
    ] = False,
    lang: Lang = None,
) -> None:
    if lang is not None:
        language.choose(lang)  # `execute` speaks it already, unless it is to be refused.


def overrides(settings: list[str] | None) -> dict[str, Any]:
    from airsim.reading.settings import parse_settings

    return parse_settings(settings or [], "--set")


def destination(out: str | None, wanted: bool = True) -> Destination | None:
    return Path(out) if out is not None else Under(Path("output")) if wanted else None


def image_format(no_plots: bool, svg: bool) -> str | None:
    return None if no_plots else "svg" if svg else "png"


def given(**options: Any) -> dict[str, Any]:
    """The options that were typed, so that the library's defaults hold for the rest."""
    return {name: value for name, value in options.items() if value is not None}


def pairs(texts: list[str] | None, separator: str, option: str, form: str) -> dict[str, str]:
    named: dict[str, str] = {}
    for text in texts or []:
        name, found, rest = (part.strip() for part in text.partition(separator))
        if not (name and found and rest) or "=" in name:
            raise InputError(
                Problem(
                    tr(
                        "expected {expected}, but found {found}",
                        expected=metavar(form),
                        found=repr(text),
                    ),
                    option,
                )
            )
        if name in named:
            raise InputError(Problem(tr("{name!r} is given twice; keep one", name=name), option))
        named[name] = rest
    return named
