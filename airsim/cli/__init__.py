"""The command line: arguments in, one library call, text out.

Only the command that is named is imported, which keeps `airsim --help` quick.
"""

import gc
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from airsim.base import language
from airsim.base.errors import InputError, WorkError
from airsim.base.language import tr
from airsim.cli import console, wording
from airsim.commands import declaration
from airsim.version import VERSION

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> NoReturn:
    console.prepare_streams()
    # Most objects come from imports and last to the end, so looking among them for garbage, on
    # the way or at exit, only costs time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # NumPy would start a thread for each core, and these keep busy while they wait for work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = execute(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def execute(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit status."""
    try:
        lang = language.choose(wording.language_in(arguments))
    except InputError:  # The command will refuse the language, but --help must still work.
        return _execute(arguments)
    with language.speaking(lang):
        return _execute(arguments)


def _execute(arguments: Sequence[str]) -> int:
    as_json = "--json" in arguments
    try:
        try:
            command = parser([word for word in arguments if word in declaration.summaries()][:1])
            with command.make_context("airsim", list(arguments) or ["--help"]) as context:
                command.invoke(context)
        except typer.Exit as done:
            return done.exit_code
        except typer.TyperException as error:
            message = wording.usage_error(error.format_message())
            hint = tr("See airsim COMMAND --help.")
            stop = "" if message.endswith((".", "?", ")")) else "."
            return console.fail(InputError(f"{message}{stop} {hint}"), as_json, 2)
        except InputError as error:
            return console.fail(error, as_json, 2)
        except KeyboardInterrupt as error:
            return console.fail(error, as_json, 130)
        except (WorkError, OSError, MemoryError) as error:
            if console.is_closed_pipe(error):
                raise
            return console.fail(error, as_json, 1)
        finally:
            sys.stdout.flush()
    except OSError as error:
        return console.give_up_on_output(error)
    return 0


def parser(in_full: Collection[str]) -> Any:
    """Typer's group of all commands. Only those named have their flags; the rest are listed."""
    app = typer.Typer(
        help="Simulate the air phase of a Second World War hex wargame. Try: airsim run hex-331",
        cls=wording.TranslatedGroup,
        callback=_before_any_command,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for name, summary in declaration.summaries().items():
        add = app.command(name, cls=wording.TranslatedCommand, help=summary)
        if name in in_full and (command := declaration.find(name)):
            from airsim.cli.flags import typer_function

            add(typer_function(name, command))
        else:
            add(lambda: None)
    return typer.main.get_command(app)


def _show_version(asked: bool) -> None:
    if asked:
        engine = Path(__file__).parent.parent / "engine" / "phase"
        compiled = any(path.suffix in (".so", ".pyd") for path in engine.iterdir())
        print(f"airsim {VERSION} ({tr('compiled with mypyc') if compiled else tr('plain Python')})")
        raise typer.Exit


def _before_any_command(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and build."
        ),
    ] = False,
    lang: Annotated[
        str | None, typer.Option(metavar="en|ru", help="The default is AIRSIM_LANG, or en.")
    ] = None,
) -> None:
    if lang is not None:
        language.choose(lang)  # `execute` has set the language, so this only refuses a bad one.
