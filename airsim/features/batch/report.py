"""The report of a batch."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from airsim.base.language import tr
from airsim.features.planner.flags import as_flags
from airsim.present import estimates, words
from airsim.present.blocks import (
    Block,
    Command,
    Heading,
    Plot,
    Report,
    Table,
    Text,
    numbered,
    percent,
    short,
)
from airsim.present.estimates import batch_title, winners
from airsim.present.order_keys import order_entry, order_label
from airsim.present.terms import Terms, titles_of
from airsim.runner.chunks import IN_PLAY, OrderKey
from airsim.runner.intervals import rate_of
from airsim.runner.running import PlayedBatch
from airsim.runner.spec import Variant
from airsim.runner.summary import Summary
from airsim.scenario.model import Scenario

_MOST_ORDERS_DRAWN = 48
_TURN_COLUMNS = 8


def orders_of(scenario: Scenario, summary: Summary) -> list[dict[str, Any]]:
    """For each order: how it ended and how often, and the chance that it is done by each turn.

    The orders of one type that a flight was given in play count as one, with its best result.
    """
    results: dict[OrderKey, dict[tuple[str, str], int]] = defaultdict(dict)
    for (flight, number, leg, result, reason), runs in summary.tallies.results.items():
        results[flight, number, leg][result, reason] = runs
    entries = []
    for flight, number, leg in sorted(results, key=lambda key: (key[0], key[1] == IN_PLAY, key)):
        tally, by_turn, so_far = results[flight, number, leg], {}, 0
        for turn in range(scenario.first_turn, scenario.turns + 1):
            so_far += summary.tallies.completions[flight, number, leg, turn]
            by_turn[str(turn)] = so_far / summary.runs
        commonest_first = sorted(tally.items(), key=lambda item: (-item[1], item[0]))
        failures = [
            {"result": result, "reason": reason, "runs": runs, "share": runs / summary.runs}
            for (result, reason), runs in commonest_first
            if result != "completed"
        ]
        completed = rate_of(so_far, summary.runs).to_dict()
        entries.append(
            {"flight": flight}
            | order_entry(number, leg)
            | ({"given": sum(tally.values()) / summary.runs} if number == IN_PLAY else {})
            | {"completed": completed, "completed_by_turn": by_turn, "failures": failures}
        )
    return entries


def examples_of(variant: Variant, summary: Summary, seed: int) -> dict[str, dict[str, Any]]:
    """Best and worst are as the first side in alphabetical order sees them."""
    scenario = variant.scenario

    def again(run: int) -> str:
        if (seated := as_flags(variant.deciders)) is None:
            functions = ", ".join(f"{kind}=..." for kind in variant.deciders.names())
            return f"airsim.run(..., seed={seed}, run={run}, {functions})"
        return scenario.origin.command("run", seed=seed, run=run, **seated)

    return {
        label: {"run": run, "side": scenario.sides[0], "margin": margin, "command": again(run)}
        for label, (run, margin) in summary.examples().items()
    }


def batch_report(played: PlayedBatch) -> Report:
    spec, titles = played.spec, titles_of(played.spec.variants)
    most_runs = max(summary.runs for summary in played.summaries)
    report = Report(batch_title(", ".join(titles.values()), most_runs, spec.seed))
    for number, (variant, summary) in enumerate(played.by_variant):
        if len(titles) > 1:
            report.add(Heading(batch_title(titles[variant.name], summary.runs, spec.seed)))
        report.answer(winners(variant.scenario.sides, summary))
        if played.is_precise(number):
            report.note(tr("It stopped at the precision asked for."))
        elif spec.until:
            text = tr("It reached the most runs allowed before the precision asked for.")
            report.add(Text(text, "warning"))
        report.add(*_order_tables(variant.scenario, summary))
        report.add(*_metric_blocks(variant.scenario, summary))
        report.add(*_example_commands(variant, summary, spec.seed))
    return estimates.explain_doubts(report)


def _labels(naming: words.Words, order: dict[str, Any]) -> list[str]:
    flight = order["flight"]
    return [naming.name(flight), order_label(naming, flight, order)]


def _order_tables(scenario: Scenario, summary: Summary) -> Iterator[Table]:
    naming, orders = words.Words(scenario), orders_of(scenario, summary)
    rows = []
    for order in orders:
        runs = round(order["completed"]["mean"] * summary.runs)
        share = estimates.cells(rate_of(runs, summary.runs), rate=True)
        rows.append([*_labels(naming, order), words.outcome("completed", None), *share])
        for failure in order["failures"]:
            share = estimates.cells(rate_of(failure["runs"], summary.runs), rate=True)
            rows.append(["", "", words.outcome(failure["result"], failure["reason"]), *share])
        if without := round((1 - order.get("given", 1)) * summary.runs):
            share = estimates.cells(rate_of(without, summary.runs), rate=True)
            rows.append(["", "", tr("not given"), *share])
    headings = [tr("flight"), tr("order"), tr("outcome"), tr("runs"), tr("95% interval")]
    yield Table(tr("Orders"), headings, rows, words=3)

    turns = sorted({key[-1] for key in summary.tallies.completions})
    turns = turns[:: -max(1, -(-len(turns) // _TURN_COLUMNS))][::-1]
    rows = [
        _labels(naming, order) + [percent(order["completed_by_turn"][str(turn)]) for turn in turns]
        for order in orders
        if order["completed"]["mean"]
    ]
    yield Table(
        tr("Completed by turn"), [tr("flight"), tr("order"), *map(str, turns)], rows, words=2
    )


def _example_commands(variant: Variant, summary: Summary, seed: int) -> Iterator[Command]:
    side = words.side(variant.scenario.sides[0])
    captions = {
        "typical": tr("A typical run"),
        "best": tr("The best run for {side}", side=side),
        "worst": tr("The worst run for {side}", side=side),
    }
    for kind, example in examples_of(variant, summary, seed).items():
        margin = tr("{side}'s margin: {margin}", side=side, margin=short(example["margin"]))
        yield Command(f"{captions[kind]} ({margin})", example["command"])


def _metric_blocks(scenario: Scenario, summary: Summary) -> Iterator[Block]:
    found, terms = summary.estimates, Terms.of(scenario)
    varied = {name: estimate for name, estimate in found.items() if estimate.varied}
    rows = [
        [terms.metric(name), *estimates.cells(one, rate=name in summary.rates)]
        for name, one in varied.items()
    ]
    note = tr(
        "summary.csv has the name to type for each metric, such as `{name}`.",
        name=f"side.{scenario.sides[0]}.margin",
    )
    yield Table(tr("Metrics"), [tr("metric"), *estimates.headings()], rows, note=note)
    constant: dict[float, list[str]] = defaultdict(list)
    for name, estimate in found.items():
        if not estimate.varied:
            constant[estimate.mean].append(terms.metric(name))
    for figure, same in sorted(constant.items()):
        text = tr("Always {value}: {metrics}", value=short(figure), metrics="; ".join(same))
        yield Text(text, "note")
    if constant:
        bound = percent(rate_of(0, summary.runs).high).removeprefix("<")
        text = tr("What no run showed may still have a chance of up to {chance}.", chance=bound)
        yield Text(text, "note")


def batch_plots(played: PlayedBatch) -> Iterator[Plot]:
    from airsim.present.plots import batches

    titles = titles_of(played.spec.variants)
    for number, (variant, summary) in enumerate(played.by_variant, 1):
        scenario, naming = variant.scenario, words.Words(variant.scenario)
        title = batch_title(titles[variant.name], summary.runs, played.spec.seed)
        tail = numbered("", number, len(titles) > 1)
        for name, caption, draw in (
            ("scores", tr("Scores and losses"), batches.distributions),
            ("map", tr("Where fights and losses happen"), batches.hot_spots),
        ):
            yield Plot(
                name + tail, caption, partial(draw, scenario, summary, f"{caption}: {title}")
            )
        curves = {
            "\n".join(_labels(naming, order)): list(order["completed_by_turn"].values())
            for order in orders_of(scenario, summary)[:_MOST_ORDERS_DRAWN]
        }
        if curves:
            caption = tr("The chance that each order is completed by each turn")
            title = f"{titles[variant.name]}: {caption}" if tail else caption
            figure = partial(batches.completion, scenario, curves, title)
            yield Plot(f"completion{tail}", caption, figure)
