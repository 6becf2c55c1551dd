"""The report of `sensitivity`."""

from collections.abc import Iterator
from functools import partial

from airsim.base.language import tr, tr_count
from airsim.engine.phase.metrics import RATE
from airsim.features.sensitivity.measuring import KeyPath, Sensitivity, step_of
from airsim.present import estimates, labels
from airsim.present.blocks import Plot, Report, Table, short
from airsim.present.estimates import batch_title
from airsim.present.terms import Terms
from airsim.runner.intervals import Estimate
from airsim.scenario.model import Scenario

_MOST_NAMED, _MOST_DRAWN, _MOST_LISTED = 3, 20, 40


def _label(terms: Terms, place: KeyPath) -> str:
    section, *keys = place
    owner = terms.name(section, keys[0]) + ", " if section != "rules" else ""
    return owner + labels.key(place[-1], "heading")


def sentences(scenario: Scenario, found: Sensitivity) -> list[str]:
    rate, largest = found.column.kind == RATE, dict[KeyPath, str]()
    metric = (terms := Terms.of(scenario)).metric(found.column.name)
    for (place, step), effect in sorted(found.effects.items(), key=lambda one: -abs(one[1].mean)):
        if found.is_sure(effect) and place not in largest:
            largest[place] = tr(
                "{value}: {moved} in place of {own} moves {metric} by {effect}.",
                value=_label(terms, place),
                moved=short(found.values[place] + step * step_of(place)),
                own=short(found.values[place]),
                metric=metric,
                effect=estimates.in_words(effect.among(len(found.effects)), rate=rate, signed=True),
            )
    nothing = tr("No step of any value moves {metric} by more than luck.", metric=metric)
    lines = list(largest.values())[:_MOST_NAMED] or [nothing]
    for variant in found.variants:
        text = tr_count(
            "{name}: {difference} with our values. It is better in {share} of {count} world: "
            "surely better in {better}, and surely worse in {worse}.",
            "{name}: {difference} with our values. It is better in {share} of {count} worlds: "
            "surely better in {better}, and surely worse in {worse}.",
            len(variant.in_worlds),
            name=variant.name,
            difference=estimates.in_words(variant.difference, rate=rate, signed=True),
            share=estimates.in_words(variant.better, rate=True),
            better=variant.surely(1),
            worse=variant.surely(-1),
        )
        lines.append(text)
    return lines


def sensitivity_report(scenario: Scenario, found: Sensitivity, seed: int) -> Report:
    terms = Terms.of(scenario)
    metric, rate, ranked = (
        terms.metric(found.column.name),
        found.column.kind == RATE,
        found.ranked(),
    )
    report = Report(batch_title(f"{scenario.title}: {metric}", found.runs, seed))
    report.answer(*sentences(scenario, found))

    def cell(effect: Estimate | None) -> str:
        if effect is None or effect.always_zero:
            return "-" if effect is None else "0"
        mark = "* " if found.is_sure(effect) else ""
        return mark + estimates.in_words(effect, rate=rate, signed=True)

    rows = [
        [_label(terms, place), short(found.values[place]), *map(cell, found.both_ways(place))]
        for place in ranked[:_MOST_LISTED]
    ]
    note = tr(
        "With our values, {metric} is {value}. * is sure at 95% for all {count} steps together, "
        "and - is a step that the rules do not allow. Values that changed no run: {idle} of {all}.",
        metric=metric,
        value=estimates.in_words(found.baseline, rate=rate),
        count=len(found.effects),
        idle=len(found.values) - len(ranked),
        all=len(found.values),
    )
    headings = [tr("value"), tr("ours"), tr("one step down"), tr("one step up")]
    report.add(Table(tr("What one step changes"), headings, rows))
    report.note(note, estimates.picking_note())
    if found.variants:
        better = tr("Better means a higher {metric}.", metric=metric)
        if found.column.good <= 0:
            better = tr("Better means a lower {metric}.", metric=metric)
        text = tr("In each world, every value is a step down, ours or a step up, at random.")
        report.note(f"{text} {better}")
    return estimates.explain_doubts(report)


def sensitivity_plots(scenario: Scenario, found: Sensitivity) -> Iterator[Plot]:
    from airsim.features.sensitivity.plots import tornado, worlds_plot

    terms, rate = Terms.of(scenario), found.column.kind == RATE
    metric = terms.metric(found.column.name)
    lanes = [
        (
            f"{_label(terms, place)} ({short(found.values[place])})",
            [None if one is None else (one, found.is_sure(one)) for one in found.both_ways(place)],
        )
        for place in found.ranked()[:_MOST_DRAWN]
    ]
    title = tr("{name}: the values of ours that matter most", name=scenario.title)
    axis = tr("change in {metric}, with its 95% interval", metric=metric)
    if lanes:
        yield Plot.titled("sensitivity", title, tornado, axis, lanes, rate=rate)
    for number, variant in enumerate(found.variants, 1):
        title = tr("{name} in each world, with 95% intervals", name=variant.name)
        worlds = sorted(variant.in_worlds, key=lambda one: one.mean)
        worlds = [one.among(len(worlds)) for one in worlds]  # as the sentence counts them
        draw = partial(worlds_plot, title, axis, worlds, variant.difference.mean, rate=rate)
        yield Plot(f"sensitivity-worlds-{number}", title, draw)
