"""Making the variants of a comparison or a sweep, every one validated before any is played."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from airsim import limits
from airsim.errors import InputError, Problem
from airsim.language import tr
from airsim.reading.nodes import from_python
from airsim.reading.ranges import range_values
from airsim.reading.yamlfile import cell_text
from airsim.scenario import loading
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import ORIGIN, natural
from airsim.study.batch.spec import Variant

SCENARIO = "scenario"  # the first variable of a sweep over several
_MOST_ERRORS = 30
Made = TypeVar("Made")
Changes = Iterable[tuple[str, Mapping[str, Any]]]


def listed_values(path: str, values: Any, origin: str) -> list[Any]:
    """The values of one variable, with each range such as 1..6 spelled out."""
    items = (
        values
        if isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        else [values]
    )
    found: list[Any] = []
    try:
        for item in items:
            spelled = range_values(item, limits.VARIANTS) or [from_python(item).plain()]
            found += [natural(value, path) for value in spelled]
            check_count(len(found), origin)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(Problem(str(error), origin, None, path)) from None
    if not found or len(set(map(repr, found))) < len(found):
        raise InputError(
            Problem(tr("give one or more values, none of them twice"), origin, None, path)
        )
    return found


def check_count(count: int, origin: str | None) -> None:
    if count > limits.VARIANTS:
        raise InputError(
            Problem(
                tr("this is over the limit of {limit:,} variants", limit=limits.VARIANTS), origin
            )
        )


def grid(vary: Mapping[str, Sequence[Any]], origin: str | None) -> list[dict[str, Any]]:
    check_count(math.prod(map(len, vary.values())), origin)
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]


def describe(values: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{short_path(path, values)}={cell_text(value)}" for path, value in values.items()
    )


def short_path(path: str, among: Iterable[str]) -> str:
    """A path without the parts that go without saying, unless that makes two alike."""

    def shorten(full: str) -> str:
        return re.sub(r"^(flights|rules)[.]|(?<=[.])(order|doctrine)[.]", "", full)

    return shorten(path) if sum(shorten(other) == shorten(path) for other in among) == 1 else path


def make_variants(base: Scenario, changes: Changes, origin: Problem) -> list[Variant]:
    return each_made(
        lambda name, values: Variant(name, loading.load(base, values), values), changes, origin
    )


def sweep_cells(
    bases: Sequence[Variant], cells: Sequence[Mapping[str, Any]], origin: str
) -> list[Variant]:
    check_count(len(bases) * len(cells), origin)
    changes, made = [(describe(cell), cell) for cell in cells], list[Variant]()
    if len(bases) == 1:
        return make_variants(bases[0].scenario, changes, Problem("", origin))
    for base in bases:
        for one in make_variants(base.scenario, changes, Problem("", f"{origin} ({base.name})")):
            values = {SCENARIO: base.name, **one.values}
            made.append(replace(one, name=f"{base.name}: {one.name}", values=values))
    return made


def each_made(
    make: Callable[[str, Mapping[str, Any]], Made], changes: Changes, origin: Problem
) -> list[Made]:
    """`origin` is where the changes were written, which is where their faults are reported."""
    variants, problems = [], dict[Problem, None]()
    for name, values in changes:
        try:
            variants.append(make(name, values))
        except InputError as error:
            for problem in error.errors:
                if problem.file == ORIGIN:
                    problem = Problem(problem.message, origin.file, origin.line, problem.path)
                elif not any(known.path == problem.path for known in problems):
                    problem = Problem(
                        tr("{message} (with {name})", message=problem.message, name=name),
                        problem.file,
                        problem.line,
                        problem.path,
                    )
                else:
                    continue
                problems[problem] = None
            if len(problems) >= _MOST_ERRORS:
                break
    if problems:
        raise InputError(*problems)
    return variants


def distinct_names(names: Sequence[str]) -> list[str]:
    return [
        name if name not in names[:n] else f"{name} ({names[:n].count(name) + 1})"
        for n, name in enumerate(names)
    ]
