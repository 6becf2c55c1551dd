"""The command line: arguments in, one library call, text out.

Nothing here imports the library until a command runs, which keeps --help quick.
"""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from airsim import language
from airsim.cli import console, library, runs, serving, studies, wording
from airsim.cli.options import app
from airsim.errors import InputError, WorkError
from airsim.language import tr

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
# Importing a module registers its commands, and --help lists them in this order.
_MODULES = [module.__name__ for module in (serving, runs, studies, library)]
app.registered_commands.sort(key=lambda command: _MODULES.index(command.callback.__module__))
for _registered in app.registered_commands:
    _registered.cls = wording.SpokenCommand


def main() -> NoReturn:
    console.prepare_streams()
    # Most objects come from imports and last to the end, so looking among them for garbage, on
    # the way or at exit, only costs time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = execute(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def execute(arguments: Sequence[str]) -> int:
    """Run a command, and return its exit status."""
    try:
        lang = language.choose(wording.language_in(arguments))
    except InputError:  # The command refuses it, and --help works all the same.
        return _execute(arguments)
    with language.speaking(lang):
        return _execute(arguments)


def _execute(arguments: Sequence[str]) -> int:
    as_json = "--json" in arguments
    try:
        try:
            command = typer.main.get_command(app)
            with command.make_context("airsim", list(arguments) or ["--help"]) as context:
                command.invoke(context)
        except typer.Exit as done:
            return done.exit_code
        except typer.TyperException as error:
            message, hint = (
                wording.usage_error(error.format_message()),
                tr("See airsim COMMAND --help."),
            )
            return console.fail(InputError(f"{message} {hint}"), as_json, 2)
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
