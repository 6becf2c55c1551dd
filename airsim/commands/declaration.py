"""Declaring a command.

A command is a public function whose arguments are annotated with an `Option`. Its flags and help,
the arguments in its docstring, and its form in the app all follow from that one declaration.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar, get_args, get_type_hints

from airsim.base import files, language, registry

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# Help and the app list commands in the order of their folders. A folder that is not here is last.
_FOLDERS = (
    "webapp", "run", "check", "referee", "umpire", "odds", "batch", "interactions", "plan",
    "balance", "review", "sensitivity", "campaign", "library",
)  # fmt: skip


@dataclass(frozen=True)
class Option:
    """How one argument is explained, and how it is typed on the command line."""

    help: str
    metavar: str | None = None
    # What is typed: str, int, bool, or list[str] for several values. None has no flag.
    typed: Any = str
    parse: Callable[[Any], Any] | None = None  # from what is typed to what the function takes
    in_python: str = ""  # for the docstring, where `help` does not fit
    # Flags that take no value, in the place of its own. Each has the value it gives, and its help.
    switches: Mapping[str, tuple[object, str]] = field(default_factory=dict)
    default: object = None  # for a shared option, since a TypedDict cannot hold a default
    label: str = ""  # in the app's form


class AppJob(NamedTuple):
    """A command as the app offers it on its Play tab."""

    title: str
    about: str
    asks: Sequence[str] = ()  # the arguments that its form may set
    fixed: Mapping[str, object] = {}


@dataclass(frozen=True)
class Command:
    function: Callable[..., Any]
    page: str | None  # the file that `--open` and the app show
    writes: Sequence[str]
    job: AppJob | None
    is_resumable: bool
    writes_unasked: bool

    @property
    def summary(self) -> str:
        return _summary(self.function.__doc__)


_BUILT_IN: dict[str, Command] = {}
_ADDED: dict[str, Command] = registry.table("command", {})


def command(
    *,
    page: str | None = None,
    writes: Sequence[str] = (),
    job: AppJob | None = None,
    is_resumable: bool = False,
    writes_unasked: bool = True,
) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
    """Make a function a command. The first line of its docstring is its summary.

    `writes` holds the names of all the files that it may write, as `files.protecting` takes them,
    so that it never replaces a user's file. Unless it `writes_unasked`, the command line writes
    files only for `--plot` or `--out`.
    """

    def declare(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        made = public(function, writes)
        table = _BUILT_IN if function.__module__.startswith("airsim.") else _ADDED
        table[function.__name__] = Command(made, page, writes, job, is_resumable, writes_unasked)
        return made

    return declare


def public(
    function: Callable[Arguments, Returned], writes: Sequence[str] = ()
) -> Callable[Arguments, Returned]:
    """Spell the shared options out in its signature, explain each argument, and honour `lang`."""
    signature = _expanded_signature(function)

    @wraps(function)
    def call(*positional: Arguments.args, **named: Arguments.kwargs) -> Returned:
        from airsim.present import csvfile

        try:
            given = signature.bind(*positional, **named).arguments
        except TypeError as error:
            raise TypeError(f"{function.__name__}(): {error}") from None
        with (
            language.speaking(given.get("lang")),
            csvfile.writing(given.get("csv")),
            files.protecting(writes),
        ):
            return function(*positional, **named)

    vars(call)["__signature__"] = signature
    lines = [f"{name}: {one.in_python or one.help}" for name, one in options_of(call).items()]
    explained = [
        textwrap.fill(one, 92, initial_indent=" " * 4, subsequent_indent=" " * 8) for one in lines
    ]
    call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *explained])
    return call


def options_of(function: Callable[..., Any]) -> dict[str, Option]:
    """The `Option` of each argument, in the order of the signature."""
    found = {}
    for name, parameter in inspect.signature(function).parameters.items():
        for note in getattr(parameter.annotation, "__metadata__", ()):
            if isinstance(note, Option):
                found[name] = note  # A later one overrides that of a shared alias.
    return found


def _expanded_signature(function: Callable[..., Any]) -> inspect.Signature:
    """`**shared: Unpack[Options]` becomes an argument for each key of `Options`."""
    signature, parameters = inspect.signature(function), []
    for parameter in signature.parameters.values():
        if parameter.kind is not parameter.VAR_KEYWORD:
            parameters.append(parameter)
            continue
        (shared,) = get_args(parameter.annotation)
        for name, hint in get_type_hints(shared, include_extras=True).items():
            default = hint.__metadata__[-1].default
            parameters.append(
                inspect.Parameter(name, parameter.KEYWORD_ONLY, default=default, annotation=hint)
            )
    return signature.replace(parameters=parameters)


def summaries() -> dict[str, str]:
    """The summary of every command. No feature is imported, which keeps `--help` quick."""
    built_in = {name: summary for name, (_, summary) in _declared_in_source().items()}
    return built_in | {name: one.summary for name, one in _ADDED.items()}


def find(name: str) -> Command | None:
    if name not in _ADDED and name not in _BUILT_IN and name in _declared_in_source():
        import_module(_declared_in_source()[name][0])
    return _ADDED.get(name) or _BUILT_IN.get(name)


def every_command() -> dict[str, Command]:
    return {name: one for name in summaries() if (one := find(name))}


@cache
def _declared_in_source() -> dict[str, tuple[str, str]]:
    """The module and the summary of each function that a `command.py` declares as a command."""
    package, found = Path(__file__).parent.parent, {}
    paths = [package / "webapp" / "command.py", *sorted(package.glob("features/*/command.py"))]
    places = {folder: place for place, folder in enumerate(_FOLDERS)}
    for path in sorted(paths, key=lambda path: places.get(path.parent.name, len(places))):
        module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.FunctionDef) and any(
                ast.unparse(one).startswith("command(") for one in node.decorator_list
            ):
                found[node.name] = module, _summary(ast.get_docstring(node))
    return found


def _summary(docstring: str | None) -> str:
    return (docstring or "").strip().partition("\n")[0]
