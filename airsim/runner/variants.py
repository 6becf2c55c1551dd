"""Making the variants of a comparison or a sweep, every one validated before any is played."""

import copy
import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from airsim.base import maxima, spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import tr
from airsim.engine.commanders import COMMANDERS, POLICIES, Deciders
from airsim.engine.tabletop.policies import Policy
from airsim.reading.commandline import flag
from airsim.reading.nodes import from_python
from airsim.reading.ranges import range_values
from airsim.reading.yamlfile import cell_text
from airsim.runner.spec import VARIANT as VARIANT
from airsim.runner.spec import BatchSpec, Variant
from airsim.scenario import loading
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import ORIGIN, natural

SCENARIO = "scenario"  # the first variable of a sweep over several
NO_FUNCTION = {POLICIES: "doctrine", COMMANDERS: "written"}  # what None is called in a list
_AXES = {POLICIES: "policy", COMMANDERS: "commander"}
_MOST_ERRORS = 30
Made = TypeVar("Made")
Key = TypeVar("Key")
Changes = Iterable[tuple[str, Mapping[str, Any]]]
Rivals = Mapping[tuple[str, str], Sequence[Policy | None]]  # by kind of function, and side


def listed_values(path: str, values: Any, origin: str) -> list[Any]:
    """The values of one variable, with each range such as 1..6 spelled out."""
    is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    found: list[Any] = []
    try:
        for item in values if is_list else [values]:
            spelled = range_values(item, maxima.VARIANTS) or [from_python(item).plain()]
            found += [natural(value, path) for value in spelled]
            check_count(len(found), origin)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(Problem(str(error), origin, None, path)) from None
    if not found or len(set(map(repr, found))) < len(found):
        message = tr("give one or more values, none of them twice")
        raise InputError(Problem(message, origin, None, path))
    return found


def check_count(count: int, origin: str | None) -> None:
    if count > maxima.VARIANTS:
        message = tr("this is over the limit of {limit:,} variants", limit=maxima.VARIANTS)
        raise InputError(Problem(message, origin))


def flights_named(
    scenario: Scenario, names: Iterable[object], able: Sequence[str], refusal: str
) -> list[str]:
    """The ids of flights and of groups' members. `refusal` is for any that is not among `able`."""
    normalized = (spelling.identifier(str(name)) for name in names)
    ids = sorted({id for name in normalized for id in scenario.groups.get(name, [name])})
    if faults := [tr(refusal, id=id, advice=suggestion(id, able)) for id in ids if id not in able]:
        raise InputError(*(Problem(message, flag("flights")) for message in faults))
    return ids


def grid(vary: Mapping[Key, Sequence[Any]], origin: str | None) -> list[dict[Key, Any]]:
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
    bases: Sequence[Variant], cells: Sequence[Mapping[str, Any]], origin: str, axis: str = SCENARIO
) -> list[Variant]:
    """Several bases are told apart by a first variable, which is called `axis`."""
    check_count(len(bases) * len(cells), origin)
    changes, made = [(describe(cell), cell) for cell in cells], list[Variant]()
    if len(bases) == 1:
        return make_variants(bases[0].scenario, changes, Problem("", origin))
    for base in bases:
        for one in make_variants(base.scenario, changes, Problem("", f"{origin} ({base.name})")):
            values = {axis: base.name, **one.values}
            made.append(replace(one, name=f"{base.name}: {one.name}", values=values))
    return made


def with_rivals(variants: Sequence[Variant], rivals: Rivals, *, as_axes: bool) -> list[Variant]:
    """Each variant with each choice among the sides' policies and commanders."""
    several = [seat for seat, own in rivals.items() if len(own) > 1]
    origin = several[-1][0] if several else None
    cells, made = grid(rivals, origin), []
    check_count(len(variants) * len(cells), origin)
    for variant, cell in itertools.product(variants, cells):
        names = {seat: cell[seat].name if cell[seat] else NO_FUNCTION[seat[0]] for seat in several}
        label = ", ".join(names.values())
        alone = label and len(variants) == 1
        axes = {f"{_AXES[kind]}.{side}": name for (kind, side), name in names.items() if as_axes}
        made.append(
            replace(
                variant,
                name=label if alone else ", ".join(filter(None, [variant.name, label])),
                values={**variant.values, **axes},
                deciders=Deciders.of(cell),
            )
        )
    return made


def with_code(spec: BatchSpec, given: Rivals) -> BatchSpec:
    """A stored batch with the user's functions, of which it has kept only fingerprints."""
    code = {(kind, one.mark): one for (kind, _), own in given.items() for one in own if one}
    for (kind, mark), function in code.items():
        stored = {one.mark: one.name for its_kind, one in spec.functions if its_kind == kind}
        if mark not in stored:
            message = tr(
                "this batch was not begun with the function {name} as it is now (it has: {names}); "
                "start a new one, so that the rows of two functions are not mixed",
                name=function.name,
                names=", ".join(stored.values()) or NO_FUNCTION[kind],
            )
            raise InputError(Problem(message, kind))
    variants = list(map(copy.copy, spec.variants))
    for variant in variants:
        seated = {
            (kind, side): replace(one, choose=code.get((kind, one.mark), one).choose)
            for (kind, side), one in variant.deciders.seated().items()
        }
        vars(variant)["deciders"] = Deciders.of(seated)
    return replace(spec, variants=variants)


def each_made(
    make: Callable[[str, Mapping[str, Any]], Made], changes: Changes, origin: Problem
) -> list[Made]:
    """Call `make` with each named set of changes, and raise the faults of all of them together.

    `origin` is where the changes were written, which is where their faults are reported.
    """
    variants, problems = [], dict[Problem, None]()
    for name, values in changes:
        try:
            variants.append(make(name, values))
        except InputError as error:
            for problem in error.errors:
                if problem.file == ORIGIN:
                    problem = Problem(problem.message, origin.file, origin.line, problem.path)
                elif not any(known.path == problem.path for known in problems):
                    message = tr("{message} (with {name})", message=problem.message, name=name)
                    problem = Problem(message, problem.file, problem.line, problem.path)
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
