"""A declared command as Typer takes it: a flag for each option, and one call of its function."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import airsim
from airsim.base.errors import InputError
from airsim.base.files import Under
from airsim.base.language import tr
from airsim.cli import console, wrappers
from airsim.commands.declaration import Command, Option, options_of
from airsim.reading.commandline import flag

Typed = dict[str, Any]  # by argument or switch, what was typed; None or False for the rest

_JSON = Option("Print one JSON object and nothing else.", typed=bool)
_OPEN = Option("Open the page in a browser.", typed=bool)
_PLOT = Option("Draw it too.", typed=bool)
_RESUME = Option("Finish the batch stored there.", "FOLDER")


def typer_function(name: str, command: Command) -> Callable[..., None]:
    """Typer reads a command's flags off the signature of this function."""
    wrapper = wrappers.BY_COMMAND.get(name)

    def call(**typed: Any) -> None:
        _run(command, wrapper, typed)

    parameters = list(_parameters(command.function, command))
    if wrapper is not None:
        parameters += _parameters(wrapper, command)
    extras = {
        "plot": _PLOT if not command.writes_unasked else None,
        "resume": _RESUME if command.is_resumable else None,
        "open": _OPEN if command.page else None,
        "json": _JSON,
    }
    parameters += [_flag(key, option) for key, option in extras.items() if option]
    vars(call)["__signature__"] = inspect.Signature(parameters)
    call.__annotations__ = {one.name: one.annotation for one in parameters}
    call.__doc__ = command.summary
    return call


def _parameters(function: Callable[..., Any], command: Command) -> Iterator[inspect.Parameter]:
    declared = inspect.signature(function).parameters
    for name, option in options_of(function).items():
        is_needed = declared[name].default is inspect.Parameter.empty and not command.is_resumable
        if option.switches:
            for switch, (value, help) in option.switches.items():
                if command.writes_unasked or value is not None:
                    yield _flag(switch, Option(help, typed=bool))
        elif option.typed is not None:
            is_positional = declared[name].kind is not inspect.Parameter.KEYWORD_ONLY
            yield _flag(name, option, is_needed=is_needed, is_positional=is_positional)


def _flag(
    name: str, option: Option, *, is_needed: bool = False, is_positional: bool = False
) -> inspect.Parameter:
    if is_positional:
        info = typer.Argument(help=option.help, metavar=option.metavar)
    else:
        info = typer.Option(flag(name), help=option.help, metavar=option.metavar)
    kind, default = option.typed, inspect.Parameter.empty if is_needed else None
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else default,
        annotation=Annotated[kind if is_needed or kind is bool else kind | None, info],
    )


def _run(command: Command, wrapper: Callable[..., Any] | None, typed: Typed) -> None:
    function, arguments = command.function, _arguments(command.function, typed)
    declared = inspect.signature(function).parameters
    if typed.get("resume") is not None:
        function = partial(airsim.resume, typed["resume"])
        if arguments.keys() - inspect.signature(airsim.resume).parameters.keys():
            message = tr("--resume takes the scenarios, seed and runs from its folder; give none")
            raise InputError(message)
    else:
        if command.is_resumable and next(iter(declared)) not in arguments:
            message = tr("name a scenario: a file, or one of those that airsim scenarios lists")
            raise InputError(message)
        # Typer let required flags be left out, for --resume. The function gives the best error.
        for name, one in declared.items():
            if one.default is one.empty and one.kind is one.KEYWORD_ONLY:
                arguments.setdefault(name, None)
        is_wanted = command.writes_unasked or typed["plot"] or typed["svg"]
        if command.writes and is_wanted:
            arguments.setdefault("out", Under(Path("output")))
    with ExitStack() as stack:
        if "progress" in declared:
            arguments["progress"] = stack.enter_context(console.progress_bar())
        call = partial(function, **arguments)
        if wrapper is None:
            result = call()
        else:
            result = wrapper(call, typed["json"], **_arguments(wrapper, typed))
    console.show(result, typed["json"], command.page if typed.get("open") else None)
    if getattr(result, "_faults", None):
        raise typer.Exit(2)


def _arguments(function: Callable[..., Any], typed: Typed) -> dict[str, Any]:
    """Only what was typed, so that the function's own defaults hold for the rest."""
    arguments = {}
    for name, option in options_of(function).items():
        given = typed.get(name)
        if switches := [switch for switch in option.switches if typed.get(switch)]:
            values = [option.switches[switch][0] for switch in switches]
            if len(values) > 1 and None not in values:
                first, second = map(flag, switches[:2])
                message = tr("give {first} or {second}, not both", first=first, second=second)
                raise InputError(message)
            arguments[name] = values[0]
        elif given is not None and given is not False and given != []:
            arguments[name] = given if option.parse is None else option.parse(given)
    return arguments
