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
from airsim.cli import console, conversations
from airsim.commands.declaration import Command, Option, options_of
from airsim.reading.commandline import flag

Typed = dict[str, Any]  # by argument or switch, what was typed; None or False for the rest

_JSON = Option("Print one JSON object and nothing else.", typed=bool)
_OPEN = Option("Open the page in a browser.", typed=bool)
_PLOT = Option("Draw it too.", typed=bool)
_RESUME = Option("Finish the batch stored there.", "FOLDER")


def typer_function(name: str, command: Command) -> Callable[..., None]:
    """Typer reads a command's flags off the signature of this function."""
    conversation = conversations.BY_COMMAND.get(name)

    def call(**typed: Any) -> None:
        _carry_out(command, conversation, typed)

    parameters = list(_parameters(command.function, command))
    if conversation is not None:
        parameters += _parameters(conversation, command)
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
        told = typer.Argument(help=option.help, metavar=option.metavar)
    else:
        told = typer.Option(flag(name), help=option.help, metavar=option.metavar)
    kind, default = option.typed, inspect.Parameter.empty if is_needed else None
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else default,
        annotation=Annotated[kind if is_needed or kind is bool else kind | None, told],
    )


def _carry_out(command: Command, conversation: Callable[..., Any] | None, typed: Typed) -> None:
    function, arguments = command.function, _arguments(command.function, typed)
    declared = inspect.signature(function).parameters
    if typed.get("resume") is not None:
        function = partial(airsim.resume, typed["resume"])
        if arguments.keys() - inspect.signature(airsim.resume).parameters.keys():
            raise InputError(
                tr("--resume takes the scenarios, seed and runs from its folder; give none")
            )
    else:
        if command.is_resumable and next(iter(declared)) not in arguments:
            raise InputError(
                tr("name a scenario: a file, or one of those that airsim scenarios lists")
            )
        # With --resume nothing was needed. The function says best what is wrong with nothing.
        needed = [name for name, one in declared.items() if one.default is one.empty]
        arguments = {
            name: None for name in needed if declared[name].kind is inspect.Parameter.KEYWORD_ONLY
        } | arguments
        is_wanted = command.writes_unasked or typed["plot"] or typed["svg"]
        if command.writes and is_wanted:
            arguments.setdefault("out", Under(Path("output")))
    with ExitStack() as stack:
        if "progress" in declared:
            arguments["progress"] = stack.enter_context(console.progress_bar())
        call = partial(function, **arguments)
        if conversation is None:
            result = call()
        else:
            result = conversation(call, typed["json"], **_arguments(conversation, typed))
    console.show(result, typed["json"], command.page if typed.get("open") else None)


def _arguments(function: Callable[..., Any], typed: Typed) -> dict[str, Any]:
    """Only what was typed, so that the function's own defaults hold for the rest."""
    arguments = {}
    for name, option in options_of(function).items():
        given = typed.get(name)
        if switches := [switch for switch in option.switches if typed.get(switch)]:
            values = [option.switches[switch][0] for switch in switches]
            if len(values) > 1 and None not in values:
                first, second = map(flag, switches[:2])
                raise InputError(
                    tr("give {first} or {second}, not both", first=first, second=second)
                )
            arguments[name] = values[0]
        elif given is not None and given is not False and given != []:
            arguments[name] = given if option.parse is None else option.parse(given)
    return arguments
