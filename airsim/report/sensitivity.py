"""The report of `sensitivity`."""

from collections.abc import Iterator
from functools import partial

from airsim.language import phrase, tr, tr_count
from airsim.phase.metrics import RATE
from airsim.report import estimates, words
from airsim.report.batches import batch_title
from airsim.report.blocks import Plot, Report, Table, Text, short
from airsim.report.listings import HEADINGS
from airsim.scenario.model import Scenario
from airsim.study.intervals import Estimate
from airsim.study.sensitivity import Place, Sensitivity, step_of

_MOST_NAMED, _MOST_DRAWN, _MOST_LISTED = 3, 20, 40
_KEYS = HEADINGS | {"range": phrase("range"), "contact_range": phrase("contact range")}


def _label(scenario: Scenario, place: Place) -> str:
    section, owner, key = place[0], place[1], tr(_KEYS[place[-1]])
    if section == "rules":
        return key
    if section == "aircraft":
        return f"{words.aircraft(scenario.cards[owner])}, {key}"
    return f"{words.Words(scenario).name(owner)}, {key}"


def sentences(scenario: Scenario, found: Sensitivity) -> list[str]:
    rate, largest = found.column.kind == RATE, dict[Place, str]()
    for (place, step), effect in sorted(found.effects.items(), key=lambda one: -abs(one[1].mean)):
        if found.is_sure(effect) and place not in largest:
            largest[place] = tr(
                "{value}: {moved} in place of {own} moves {metric} by {effect}.",
                value=_label(scenario, place),
                moved=short(found.values[place] + step * step_of(place)),
                own=short(found.values[place]),
                metric=found.column.name,
                effect=estimates.in_words(effect.among(len(found.effects)), rate=rate, signed=True),
            )
    nothing = tr("No step of any value moves {metric} by more than luck.", metric=found.column.name)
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
    metric, rate, ranked = found.column.name, found.column.kind == RATE, found.ranked()
    report = Report(batch_title(f"{scenario.title}: {metric}", found.runs, seed))
    report.blocks += [Text(line, "answer") for line in sentences(scenario, found)]

    def cell(effect: Estimate | None) -> str:
        if effect is None or effect.always_zero:
            return "-" if effect is None else "0"
        return "* " * found.is_sure(effect) + estimates.in_words(effect, rate=rate, signed=True)

    rows = [
        [_label(scenario, place), short(found.values[place]), *map(cell, found.both_ways(place))]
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
    report.blocks += [Table(tr("What one step changes"), headings, rows), Text(note, "note")]
    report.blocks.append(estimates.picking_note())
    if found.variants:
        better = (
            tr("Better means a higher {metric}.")
            if found.column.good > 0
            else tr("Better means a lower {metric}.")
        )
        text = tr("In each world, every value is a step down, ours or a step up, at random.")
        report.blocks.append(Text(f"{text} {better.format(metric=metric)}", "note"))
    return estimates.explain_doubts(report)


def sensitivity_plots(scenario: Scenario, found: Sensitivity) -> Iterator[Plot]:
    from airsim.report.plots.tornado import tornado, worlds_plot

    lanes = [
        (
            f"{_label(scenario, place)} ({short(found.values[place])})",
            [None if one is None else (one, found.is_sure(one)) for one in found.both_ways(place)],
        )
        for place in found.ranked()[:_MOST_DRAWN]
    ]
    title = tr("{name}: the values of ours that matter most", name=scenario.title)
    axis = tr("change in {metric}, with its 95% interval", metric=found.column.name)
    if lanes:
        yield Plot(
            "sensitivity",
            title,
            partial(tornado, title, axis, lanes, rate=found.column.kind == RATE),
        )
    for number, variant in enumerate(found.variants, 1):
        title = tr("{name} in each world, with 95% intervals", name=variant.name)
        worlds = sorted(variant.in_worlds, key=lambda one: one.mean)
        worlds = [one.among(len(worlds)) for one in worlds]  # as the sentence counts them
        draw = partial(worlds_plot, title, axis, worlds, variant.difference.mean)
        yield Plot(f"sensitivity-worlds-{number}", title, draw)
