"""The arguments that several commands have, and what a call has given for them."""

import os
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, TypedDict

from airsim.base import maxima
from airsim.base.errors import InputError, Problem
from airsim.base.files import Destination
from airsim.base.language import metavar, phrase, tr
from airsim.commands import arguments
from airsim.commands.arguments import OrderFiles, Overrides, ScenarioSource, Sources
from airsim.commands.declaration import Option
from airsim.commands.policies import OnePerSide, PoliciesToCompare
from airsim.present.result import image_format_of
from airsim.reading.commandline import flag
from airsim.reading.settings import parse_settings
from airsim.runner.spec import Variant
from airsim.runner.variants import distinct_names
from airsim.runner.worker_options import Progress, WorkerOptions
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import plain_changes
from airsim.scenario.sources import Source, scenarios_in, stem


def pairs(
    texts: Sequence[str], separator: str, argument: str, form: str, *, at_last: bool = False
) -> dict[str, str]:
    """The values of a repeated flag, each typed as a name, the separator and a text.

    `at_last` is for names that may hold the separator, as formulas do.
    """
    named: dict[str, str] = {}
    for text in texts:
        parts = text.rpartition(separator) if at_last else text.partition(separator)
        name, found, rest = (part.strip() for part in parts)
        if not (name and found and rest) or ("=" in name and not at_last):
            message = tr(
                "expected {expected}, but found {found}", expected=metavar(form), found=repr(text)
            )
            raise arguments.argument_error(argument, message)
        if name in named:
            message = tr("{name!r} is given twice; keep one", name=name)
            raise arguments.argument_error(argument, message)
        named[name] = rest
    return named


def _parse_variants(texts: Sequence[str]) -> dict[str, dict[str, Any]]:
    named = pairs(texts, ":", "variants", "NAME:PATH=VALUE")
    return {name: parse_settings([text], flag("variants")) for name, text in named.items()}


OneScenario = Annotated[
    ScenarioSource,
    Option(
        "A scenario file, or the name of a shipped one.",
        in_python="A path, the name of a shipped scenario, a dict, or what `load` returned.",
    ),
]
Scenarios = Annotated[
    Sources,
    Option(
        "Scenario files, shipped names, or a folder.",
        typed=list[str],
        in_python="A scenario as `run` takes it, a list of them, or a folder.",
    ),
]
MoreScenarios = Annotated[ScenarioSource, Option("Further scenarios.", typed=None)]
Cards = Annotated[
    Source | Scenario | None, Option("A scenario, fight or CSV file with cards of your own.")
]
Seed = Annotated[
    int | None,
    Option("The same seed gives the same result.", typed=int, label=phrase("Seed of the dice")),
]
RunNumber = Annotated[int | None, Option("Play this run of the seed's batch, from 0.", typed=int)]
Runs = Annotated[
    int | None,
    Option("How many runs of each variant.  [default: 1000]", typed=int, label=phrase("runs")),
]
Metric = Annotated[
    str | None, Option("A metric, or arithmetic over metrics; by default a side's margin.")
]
Side = Annotated[str | None, Option("Give only what this side knows.", "SIDE")]
Dice = Annotated[Source | None, Option("Rolls and choices from the table.", "FILE")]
Variants = Annotated[
    Mapping[str, Mapping[str, Any]] | None,
    Option(
        "A variant of the first scenario.", "NAME:PATH=VALUE,...", list[str], _parse_variants,
        "Variants of the first scenario, as `{name: {path: value}}`.",
    ),
]  # fmt: skip
Tables = Annotated[
    Sequence[str] | None,
    Option("Write these for all runs: fights, losses, orders, events.", "A,B,..."),
]
Policies = Annotated[
    OnePerSide,
    Option("By side, a function that is given each `Decision` in a fight.", typed=None),
]
Commanders = Annotated[
    OnePerSide,
    Option(
        "By side, a function that is given the side's `View` before each turn, and returns orders.",
        typed=None,
    ),
]
ComputerSides = Annotated[
    str | Sequence[str] | None,
    Option("A side for the computer to command; repeat it for both.", "SIDE", list[str]),
]
Level = Annotated[
    int | None,
    Option("The computer's: 1 is quick, and 3 searches longest.  [default: 2]", "N", int),
]
Style = Annotated[
    str | None, Option("The computer's.  [default: balanced]", "cautious|balanced|bold")
]
ComparedPolicies = Annotated[
    PoliciesToCompare,
    Option(
        "By side, a function that is given each `Decision` in a fight. A list or a dict of them "
        "gives a variant for each, and None among them stands for doctrine.",
        typed=None,
    ),
]
ComparedCommanders = Annotated[
    PoliciesToCompare,
    Option(
        "By side, a function that is given the side's `View` before each turn, and returns orders. "
        "A list or a dict of them gives a variant for each, and None among them stands for the "
        "orders as written.",
        typed=None,
    ),
]
Orders = Annotated[
    OrderFiles, Option("A side's orders, laid over the scenario.", "FILE", list[str])
]
Changes = Annotated[
    Overrides,
    Option(
        "Change a value by its dotted path.", "PATH=VALUE", list[str],
        lambda texts: parse_settings(texts, flag("overrides")),
        "Changes to the scenario, as `{dotted path: value}`.",
    ),
]  # fmt: skip
Out = Annotated[
    Destination | None,
    Option(
        "Write here, not under output/.", "DIR",
        in_python="The folder for its files. Without one, nothing is written.",
    ),
]  # fmt: skip
Plots = Annotated[
    str | bool | None,
    Option(
        'The format of the plots: "png", "svg", or None for no plots.',
        switches={"no_plots": (None, "Draw nothing."), "svg": ("svg", "Draw SVG, not PNG.")},
        default="png",
    ),
]
Csv = Annotated[str | None, Option("excel-ru: semicolons, decimal commas.", "plain|excel-ru")]
Lang = Annotated[
    str | None,
    Option(
        "The default is AIRSIM_LANG, or en.", "en|ru",
        in_python='"en" or "ru", for errors and reports. The default is AIRSIM_LANG, or "en".',
    ),
]  # fmt: skip
Jobs = Annotated[int | None, Option("Worker processes; by default one for each core.", typed=int)]
Scheduler = Annotated[str | None, Option("Play on a Dask cluster.", "ADDRESS")]
ProgressListener = Annotated[
    Progress, Option("A function that is called with the runs done, and the total.", typed=None)
]


class FileOptions(TypedDict, total=False):
    """The options of a command that reads a file and can write a folder."""

    overrides: Changes
    out: Out
    plots: Plots
    lang: Lang


class WorkOptions(FileOptions, total=False):
    """The options of a command that plays many runs."""

    jobs: Jobs
    scheduler: Scheduler
    csv: Csv
    progress: ProgressListener


class StudyOptions(WorkOptions, total=False):
    """The options of a command that plays many runs of a scenario."""

    orders: Orders


class Settings:
    """The shared options of one call, checked and ready to use."""

    def __init__(self, shared: Mapping[str, Any]) -> None:
        self.orders: OrderFiles = shared.get("orders")
        self.changes = plain_changes(shared.get("overrides"))
        self.out: Destination | None = shared.get("out")
        self.image_format = image_format_of(shared.get("plots", "png"))
        jobs, scheduler = shared.get("jobs"), shared.get("scheduler")
        if jobs is not None and scheduler is not None:
            raise InputError(tr("give jobs or scheduler, not both: a cluster has its own workers"))
        jobs = None if jobs is None else arguments.whole("jobs", jobs, 1, maxima.JOBS)
        self.workers = WorkerOptions(jobs, scheduler, shared.get("progress"))

    def scenario(self, source: ScenarioSource) -> Scenario:
        """Load a scenario with the call's orders and overrides."""
        return arguments.scenario_of(source, self.changes, self.orders)

    def variants(self, *given: Sources) -> list[Variant]:
        """Load each scenario that is given, or is in a given folder, raising all faults at once."""
        loaded, faults = self.sound_variants(*given, check=None)
        if faults:
            raise InputError(*faults)
        return loaded

    def sound_variants(
        self, *given: Sources, check: Callable[[Scenario], object] | None
    ) -> tuple[list[Variant], list[Problem]]:
        """Those that load and pass the `check`, and the faults of the rest. One must be sound."""
        loaded, faults = [], list[Problem]()
        for source in chain(*map(arguments.listed, given)):
            named = scenarios_in(source) if isinstance(source, str | os.PathLike) else [source]
            for one in named:
                try:
                    scenario = self.scenario(one)
                    if check is not None:
                        check(scenario)
                    loaded.append(scenario)
                except InputError as error:
                    if check and isinstance(one, str | os.PathLike) and not names_one_file(*given):
                        faults += [_told_of(problem, os.fspath(one)) for problem in error.errors]
                    else:
                        faults += error.errors
        if not loaded:
            raise InputError(*faults or [Problem(tr("name at least one scenario"))])
        names = [stem(Path(one.origin.source)) if one.origin.source else one.name for one in loaded]
        return list(map(Variant, distinct_names(names), loaded)), faults


def names_one_file(*given: Sources) -> bool:
    """It is neither a list of several, nor a folder, nor a pattern."""
    sources = list(chain(*map(arguments.listed, given)))
    if len(sources) != 1 or not isinstance(alone := sources[0], str | os.PathLike):
        return len(sources) == 1
    return not os.path.isdir(alone) and scenarios_in(alone) == [alone]


def _told_of(problem: Problem, file: str) -> Problem:
    """Among several files, a fault in a flag or a sheet must say which of them it is about."""
    is_its_own = problem.file is not None and stem(Path(problem.file)) == stem(Path(file))
    return problem if is_its_own else Problem(str(problem), file)
