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
from airsim.engine.tabletop.policies import Policy
from airsim.reading.commandline import flag
from airsim.reading.nodes import from_python
from airsim.reading.ranges import range_values
from airsim.reading.yamlfile import cell_text
from airsim.runner.spec import BatchSpec, Variant
from airsim.scenario import loading
from airsim.scenario.model import Scenario
from airsim.scenario.overrides import ORIGIN, natural

SCENARIO = "scenario"  # the first variable of a sweep over several
DOCTRINE = "doctrine"  # stands for no policy
_MOST_ERRORS = 30
Made = TypeVar("Made")
Changes = Iterable[tuple[str, Mapping[str, Any]]]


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


def with_policies(
    variants: Sequence[Variant], rivals: Mapping[str, Sequence[Policy | None]], *, as_axes: bool
) -> list[Variant]:
    """Each variant with each choice among a side's policies. None is the side's doctrine."""
    cells, made = grid(rivals, "policies"), []
    check_count(len(variants) * len(cells), "policies")
    several = [side for side, own in rivals.items() if len(own) > 1]
    for variant, cell in itertools.product(variants, cells):
        names = {side: cell[side].name if cell[side] else DOCTRINE for side in several}
        label = ", ".join(names.values())
        alone = label and len(variants) == 1
        axes = {f"policy.{side}": name for side, name in names.items() if as_axes}
        made.append(
            replace(
                variant,
                name=label if alone else ", ".join(filter(None, [variant.name, label])),
                values={**variant.values, **axes},
                policies={side: one for side, one in cell.items() if one},
            )
        )
    return made


def with_code(spec: BatchSpec, policies: Sequence[Policy]) -> BatchSpec:
    """A stored batch with its policies' functions, of which it has kept only fingerprints."""
    stored = {one.mark: one.name for v in spec.variants for one in v.policies.values()}
    code = {one.mark: one.choose for one in policies}
    for one in policies:
        if one.mark not in stored:
            message = tr(
                "this batch was not begun with the policy {name} as it is now (it has: {names}); "
                "start a new one, so that the rows of two policies are not mixed",
                name=one.name,
                names=", ".join(stored.values()) or DOCTRINE,
            )
            raise InputError(Problem(message, "policies"))
    variants = list(map(copy.copy, spec.variants))
    for variant in variants:
        own = variant.policies.items()
        vars(variant)["policies"] = {s: replace(one, choose=code.get(one.mark)) for s, one in own}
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
