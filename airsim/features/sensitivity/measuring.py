"""How much airsim's own default values, which are not published rules, decide a result."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from random import Random

from airsim.base.errors import InputError
from airsim.engine.phase.metrics import Column
from airsim.rules.cards import D10_COLUMNS
from airsim.runner.intervals import Estimate, rate_of
from airsim.runner.spec import Variant, chunk_size, shared_column, spans
from airsim.runner.summary import Gap, count_into, estimate_of
from airsim.runner.workers import Workers
from airsim.scenario import editing, loading
from airsim.scenario.model import Scenario

DOWN, UP = -1, 1
KeyPath = tuple[str, ...]  # its keys in a scenario file
# These are worked out from a card's dice by halving.
_HALF_STEPS = ("attack", "defense")


def own_values(scenario: Scenario) -> dict[KeyPath, float]:
    """The unpublished values that the scenario's flights and its rule set read."""
    rule_set, found = scenario.options.rule_set, dict[KeyPath, float]()
    keys = ["cruise", "endurance", "fortitude", "bombs"]
    if "fortitude_dice" not in rule_set.keys:
        keys.remove("fortitude")
    for card in {plan.card.name: plan.card for plan in scenario.flights.values()}.values():
        found |= {("aircraft", card.name, key): getattr(card, key) for key in keys}
        for key in filter(rule_set.card_columns.__contains__, D10_COLUMNS):
            found["aircraft", card.name, "d10", key] = float(getattr(card, key))
    guns = ["range", "firepower"] + (["accuracy"] if "accuracy" in rule_set.card_columns else [])
    for id, site in scenario.sites.items():
        if site.kind == "flak":
            found |= {("sites", id, key): getattr(site, key) for key in guns}
    found["rules", "contact_range"] = scenario.rules.contact_range
    return {place: int(value) if value % 1 == 0 else value for place, value in found.items()}


def step_of(place: KeyPath) -> float:
    return 0.5 if place[-1] in _HALF_STEPS else 1


def _moved(variant: Variant, steps: Mapping[KeyPath, int]) -> Variant:
    document = variant.scenario.to_dict()
    for place, value in own_values(variant.scenario).items():
        if place in steps:
            moved = round(value + steps[place] * step_of(place), 9)
            document = editing.with_value(document, place, moved)
    return Variant(variant.name, loading.restore(document))


def neighbours(variant: Variant) -> dict[tuple[KeyPath, int], Variant]:
    """The variant with each value a step down and a step up, where a file would allow that."""
    found = {}
    for place in own_values(variant.scenario):
        for step in (DOWN, UP):
            with suppress(InputError):
                found[place, step] = _moved(variant, {place: step})
    return found


def worlds(variants: Sequence[Variant], count: int, seed: int) -> Iterator[list[Variant]]:
    """Random sets of values. In each world every value goes a step down, stays, or goes up."""
    steps: dict[KeyPath, set[int]] = {}
    for variant in variants:
        legal = neighbours(variant)
        for place in own_values(variant.scenario):
            own = {0} | {step for step in (DOWN, UP) if (place, step) in legal}
            steps[place] = steps.get(place, own) & own
    chance = Random(seed)
    for _ in range(count):
        # Only random() is promised to give the same numbers in every Python.
        drawn = {p: sorted(own)[int(chance.random() * len(own))] for p, own in steps.items()}
        yield [_moved(variant, drawn) for variant in variants]


def paired(
    groups: Iterator[Sequence[Variant]], metric: str, runs: int, seed: int, workers: Workers
) -> Iterator[list[Estimate]]:
    """For each group: its first variant's metric, then what each other adds on the same dice.

    Each group has runs of its own, so that no two share their luck.
    """
    for number, group in enumerate(groups):
        column, formulas = shared_column(metric, group), [one.formula(metric) for one in group]
        own, gaps = Counter[float](), [Gap(column) for _ in group[1:]]
        size = chunk_size(len(group[0].scenario.flights))
        tasks = (
            variant.task(place, seed, start, stop)
            for start, stop in spans(number * runs, (number + 1) * runs, size)
            for place, variant in enumerate(group)
        )
        for task, chunk, _ in workers.stream(tasks):
            values = formulas[task.variant].of(chunk.rows, task.start)
            if not task.variant:
                count_into(own, baseline := values)
            else:
                gaps[task.variant - 1].add(values, baseline)
        yield [estimate_of(column, own), *(gap.estimate() for gap in gaps)]


@dataclass(frozen=True)
class Robustness:
    """A variant less the scenario: with our values, and in each world."""

    name: str
    difference: Estimate
    in_worlds: list[Estimate]
    good: int

    @property
    def better(self) -> Estimate:
        """The share of worlds in which it is better. Doubtful worlds widen the interval."""
        worlds, surely = len(self.in_worlds), self.surely(1)
        ahead = sum(self.good * one.mean > 0 for one in self.in_worlds)
        perhaps = worlds - self.surely(-1) - sum(one.always_zero for one in self.in_worlds)
        low, high = rate_of(surely, worlds).low, rate_of(perhaps, worlds).high
        return rate_of(ahead, worlds).between(low, high)

    def is_sure(self, world: Estimate) -> bool:
        return world.is_sure(len(self.in_worlds))

    def surely(self, sign: int) -> int:
        """The worlds in which it is better (1) or worse (-1) by more than luck."""
        return sum(sign * self.good * one.mean > 0 and self.is_sure(one) for one in self.in_worlds)


@dataclass(frozen=True)
class Sensitivity:
    column: Column
    runs: int
    baseline: Estimate
    values: dict[KeyPath, float]
    effects: dict[tuple[KeyPath, int], Estimate]
    variants: list[Robustness]

    def is_sure(self, effect: Estimate) -> bool:
        return effect.is_sure(len(self.effects))

    def both_ways(self, place: KeyPath) -> list[Estimate | None]:
        return [self.effects.get((place, step)) for step in (DOWN, UP)]

    def ranked(self) -> list[KeyPath]:
        """The values that changed any run, the largest effect first."""
        sizes: dict[KeyPath, float] = {}
        for (place, _), effect in self.effects.items():
            if not effect.always_zero:
                sizes[place] = max(sizes.get(place, 0), abs(effect.mean))
        return sorted(sizes, key=lambda place: -sizes[place])


def measure(
    variants: Sequence[Variant],
    moved: Mapping[tuple[KeyPath, int], Variant],
    metric: str,
    runs: int,
    count: int,
    seed: int,
    workers: Workers,
) -> Sensitivity:
    """`moved` are the first variant's neighbours, and `count` is the number of worlds."""
    base, *others = variants
    column = shared_column(metric, variants)
    groups = chain([[*variants, *moved.values()]], worlds(variants, count, seed) if others else [])
    (baseline, *gaps), *in_worlds = paired(groups, metric, runs, seed, workers)
    robustness = [
        Robustness(one.name, gaps[n], [world[n + 1] for world in in_worlds], column.good)
        for n, one in enumerate(others)
    ]
    effects = dict(zip(moved, gaps[len(others) :], strict=True))
    return Sensitivity(column, runs, baseline, own_values(base.scenario), effects, robustness)
