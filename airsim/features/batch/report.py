"""The report of a batch."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from airsim.base.language import tr
from airsim.present import estimates, words
from airsim.present.blocks import Block, Command, Heading, Plot, Report, Table, Text, percent, short
from airsim.present.estimates import batch_title, winners
from airsim.present.terms import Terms, titles_of
from airsim.runner.intervals import rate_of
from airsim.runner.running import Played
from airsim.runner.spec import Variant
from airsim.runner.summary import Summary
from airsim.scenario.model import Scenario

_MOST_ORDERS_DRAWN = 48
_TURN_COLUMNS = 8


def orders_of(scenario: Scenario, summary: Summary) -> list[dict[str, Any]]:
    """For each order: how it ended and how often, and the chance that it is done by each turn."""
    results: dict[tuple[str, int, int], dict[tuple[str, str], int]] = defaultdict(dict)
    for (flight, number, leg, result, reason), runs in summary.tallies.results.items():
        results[flight, number, leg][result, reason] = runs
    entries = []
    for (flight, number, leg), tally in sorted(results.items()):
        by_turn, so_far = {}, 0
        for turn in range(scenario.first_turn, scenario.turns + 1):
            so_far += summary.tallies.completions[flight, number, leg, turn]
            by_turn[str(turn)] = so_far / summary.runs
        failures = [
            {"result": result, "reason": reason, "runs": runs, "share": runs / summary.runs}
            for (result, reason), runs in sorted(
                tally.items(), key=lambda item: (-item[1], item[0])
            )
            if result != "completed"
        ]
        completed = rate_of(so_far, summary.runs).to_dict()
        entries.append(
            {"flight": flight, "order": number, "leg": leg, "completed": completed}
            | {"completed_by_turn": by_turn, "failures": failures}
        )
    return entries


def examples_of(variant: Variant, summary: Summary, seed: int) -> dict[str, dict[str, Any]]:
    """Best and worst are as the first side in alphabetical order sees them."""
    scenario = variant.scenario

    def again(run: int) -> str:
        if variant.policies:
            return f"airsim.run(..., seed={seed}, run={run}, policies=...)"
        return scenario.origin.command("run", seed=seed, run=run)

    return {
        label: {"run": run, "side": scenario.sides[0], "margin": margin, "command": again(run)}
        for label, (run, margin) in summary.examples().items()
    }


def batch_report(played: Played) -> Report:
    spec, titles = played.spec, titles_of(played.spec.variants)
    report = Report(
        batch_title(
            ", ".join(titles.values()),
            max(s.runs for s in played.summaries),
            spec.seed,
        )
    )
    for number, (variant, summary) in enumerate(zip(spec.variants, played.summaries, strict=True)):
        if len(spec.variants) > 1:
            report.blocks.append(
                Heading(batch_title(titles[variant.name], summary.runs, spec.seed))
            )
        report.blocks.append(Text(winners(variant.scenario.sides, summary), "answer"))
        if spec.until:
            met = tr("It stopped at the precision asked for.")
            unmet = tr("It reached the most runs allowed before the precision asked for.")
            report.blocks.append(
                Text(met, "note") if played.is_precise(number) else Text(unmet, "warning")
            )
        report.blocks += _blocks(variant, summary, spec.seed)
    return estimates.explain_doubts(report)


def _labels(naming: words.Words, order: dict[str, Any]) -> list[str]:
    flight = order["flight"]
    return [naming.name(flight), naming.planned(flight, order["order"], order["leg"])]


def _blocks(variant: Variant, summary: Summary, seed: int) -> Iterator[Block]:
    scenario = variant.scenario
    naming, orders = words.Words(scenario), orders_of(scenario, summary)
    rows = []
    for order in orders:
        runs = round(order["completed"]["mean"] * summary.runs)
        share = estimates.cells(rate_of(runs, summary.runs), rate=True)
        rows.append([*_labels(naming, order), words.outcome("completed", None), *share])
        for failure in order["failures"]:
            share = estimates.cells(rate_of(failure["runs"], summary.runs), rate=True)
            rows.append(["", "", words.outcome(failure["result"], failure["reason"]), *share])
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
    yield from _metric_blocks(scenario, summary)

    captions = {
        "typical": tr("A typical run"),
        "best": tr("The best run for {side}", side=words.side(scenario.sides[0])),
        "worst": tr("The worst run for {side}", side=words.side(scenario.sides[0])),
    }
    for kind, example in examples_of(variant, summary, seed).items():
        margin = tr(
            "{side}'s margin: {margin}",
            side=words.side(example["side"]),
            margin=short(example["margin"]),
        )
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
        yield Text(
            tr("Always {value}: {metrics}", value=short(figure), metrics="; ".join(same)), "note"
        )
    if constant:
        bound = percent(rate_of(0, summary.runs).high).removeprefix("<")
        yield Text(
            tr("What no run showed may still have a chance of up to {chance}.", chance=bound),
            "note",
        )


def batch_plots(played: Played) -> Iterator[Plot]:
    from airsim.present.plots import batches

    spec, titles = played.spec, titles_of(played.spec.variants)
    for number, (variant, summary) in enumerate(
        zip(spec.variants, played.summaries, strict=True), 1
    ):
        scenario, naming = variant.scenario, words.Words(variant.scenario)
        title, tail = (
            batch_title(titles[variant.name], summary.runs, spec.seed),
            f"-{number}" * (len(spec.variants) > 1),
        )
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
            yield Plot(
                f"completion{tail}",
                caption,
                partial(
                    batches.completion,
                    scenario,
                    curves,
                    f"{titles[variant.name]}: {caption}" if tail else caption,
                ),
            )
