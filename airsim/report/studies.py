"""The reports of `interactions` and `plan`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from airsim.board import Hex
from airsim.combat.fight import FATES
from airsim.language import tr, tr_count
from airsim.report import estimates, words
from airsim.report.batches import batch_title
from airsim.report.blocks import Plot, Report, Table, Text, number, percent
from airsim.scenario.model import Scenario
from airsim.study.batch.spec import is_rate
from airsim.study.equilibrium import Equilibrium, Strategy
from airsim.study.interactions import Interactions
from airsim.study.intervals import Estimate
from airsim.study.planning import Aim
from airsim.study.search import Search

_MOST_LISTED = 12
_MOST_MEETINGS = 40


def meetings_of(found: Interactions) -> list[dict[str, Any]]:
    """For each order and each enemy order that it met: how often, and how it fared there."""
    counts: dict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
    for key, count in found.meetings.items():
        counts[key[:-1]][key[-1]] = count
    names = ("flight", "order", "leg", "enemy", "enemy_order", "enemy_leg")
    return [
        dict(zip(names, pair, strict=True))
        | {"fights": own["fights"] / found.runs, "lost": own.get("lost", 0) / own["fights"]}
        | {fate: own.get(fate, 0) / own["fights"] for fate in FATES}
        for pair, own in sorted(counts.items(), key=lambda item: (-item[1]["fights"], item[0]))
    ]


def sentences(scenario: Scenario, found: Interactions, metric: str) -> list[str]:
    name = words.Words(scenario).name
    lines = [
        tr(
            "{flight} is worth {with_other} with {other} flying, and {without_other} without.",
            flight=name(finding.flight),
            other=name(finding.other),
            with_other=number(finding.with_other, signed=True),
            without_other=number(finding.without_other, signed=True),
        )
        for finding in found.findings()[:5]
    ] or [tr("No interaction can be told from luck.")]
    sure = [id for id, effect in found.effects.items() if found.is_sure(effect)]
    if sure:
        strongest = max(sure, key=lambda id: abs(found.effects[id].mean))
        effect = estimates.in_words(found.effects[strongest], signed=True)
        lines.insert(
            0,
            tr(
                "{flight} matters most to {metric}: {effect}.",
                flight=name(strongest),
                metric=metric,
                effect=effect,
            ),
        )
    return lines


def interactions_report(scenario: Scenario, found: Interactions, metric: str, seed: int) -> Report:
    naming = words.Words(scenario)
    report = Report(batch_title(f"{scenario.name}: {metric}", found.runs, seed))
    report.blocks += [Text(line, "answer") for line in sentences(scenario, found, metric)]

    def row(label: str, estimate: Estimate) -> list[str]:
        return [
            label,
            tr("yes") if found.is_sure(estimate) else "",
            *estimates.cells(estimate, signed=True),
        ]

    def strongest(entries: dict[Any, Estimate]) -> list[tuple[Any, Estimate]]:
        return sorted(entries.items(), key=lambda item: -abs(item[1].mean))

    headings = [tr("sure"), *estimates.headings()]
    effects = [row(naming.name(id), effect) for id, effect in strongest(found.effects)]
    pairs = [
        row(naming.names(list(pair)), e)
        for pair, e in strongest(found.pairs)[:_MOST_LISTED]
        if e.varied or e.mean
    ]
    count = len(found.effects) + len(found.pairs)
    report.blocks += [
        Table(
            tr("Effects: all flying, less that flight grounded"),
            [tr("flight"), *headings],
            effects,
            2,
        ),
        Table(tr("The strongest interactions"), [tr("flights"), *headings], pairs, 2),
        Text(
            tr(
                "With all flying, {metric} is {value}. An interaction is one flight's effect "
                "with the other flying, less its effect with the other grounded. Sure findings "
                "hold at 95% for all {count} comparisons together.",
                metric=metric,
                value=estimates.in_words(found.baseline),
                count=count,
            ),
            "note",
        ),
        _meetings_table(naming, meetings_of(found)),
    ]
    return estimates.explain_doubts(report)


def _meetings_table(naming: words.Words, meetings: Sequence[dict[str, Any]]) -> Table:
    def label(flight: str, order: int, leg: int) -> str:
        return f"{naming.name(flight)} ({naming.planned(flight, order, leg) or tr('no order')})"

    fates = ("destroyed", "withdrew", "slipped", "held")
    rows = [
        [
            label(met["flight"], met["order"], met["leg"]),
            label(met["enemy"], met["enemy_order"], met["enemy_leg"]),
            number(met["fights"]),
            number(met["lost"]),
            *(percent(met[fate]) for fate in fates),
        ]
        for met in meetings[:_MOST_MEETINGS]
    ]
    headings = [
        tr("flight"),
        tr("met"),
        tr("fights a run"),
        tr("lost"),
        *(tr(words.FATES[f]) for f in fates),
    ]
    return Table(tr("Who met whom, and how the first fared"), headings, rows, 2)


def interactions_plots(scenario: Scenario, found: Interactions, metric: str) -> Iterator[Plot]:
    from airsim.report.plots.grids import heat_map

    ids = sorted(found.effects, key=lambda id: scenario.flights[id].side)
    both_ways = found.pairs | {(b, a): e for (a, b), e in found.pairs.items()}
    both_ways |= {(id, id): effect for id, effect in found.effects.items()}
    matrix = [[both_ways[row, column] for column in ids] for row in ids]
    texts = [
        [number(e.mean, signed=True) if found.is_sure(e) else f"({number(e.mean)})" for e in row]
        for row in matrix
    ]
    names = [words.Words(scenario).name(id) for id in ids]
    title = tr("Effects (on the diagonal) and interactions: {metric}", metric=metric)
    columns = tr("in brackets: cannot be told from luck"), names
    means = [[estimate.mean for estimate in row] for row in matrix]
    yield Plot("interactions", title, partial(heat_map, title, means, texts, ("", names), columns))


def _aim_in_words(aim: Aim) -> str:
    if aim.sign > 0:
        return tr("the highest {metric} for {side}", metric=aim.metric, side=aim.side)
    return tr("the lowest {metric} for {side}", metric=aim.metric, side=aim.side)


def _finalists_title(runs: int) -> str:
    return tr_count(
        "The finalists on {count} fresh run", "The finalists on {count} fresh runs", runs
    )


def search_report(name: str, found: Search, aim: Aim, seed: int) -> Report:
    best, baseline = found.finalists[0], found.baseline
    assert best.gain is not None
    rate = is_rate(aim.metric, [best.variant])
    answer = tr(
        "The best plan is {plan}: {value}, which is {gain} against the scenario as written.",
        plan=best.variant.name,
        value=estimates.in_words(best.estimate, rate=rate),
        gain=estimates.in_words(best.gain, rate=rate, signed=True),
    )
    if not best.gain.excludes_zero():
        answer += " " + tr("That gain cannot be told from luck.")
    rows = [
        [trial.variant.name, *estimates.cells(trial.estimate, rate=rate)]
        + (estimates.cells(trial.gain, rate=rate, signed=True) if trial.gain else ["", ""])
        for trial in (*found.finalists, baseline)
    ]
    rows[-1][0] = tr("as written")
    leaders = [
        [trial.variant.name, str(trial.runs), *estimates.cells(trial.estimate, rate=rate)]
        for trial in found.candidates[:_MOST_LISTED]
    ]
    note = tr_count(
        "There was {count} candidate.",
        "There were {count} candidates. These figures flatter the leaders, whom they picked.",
        len(found.candidates),
    )
    report = Report(
        batch_title(f"{name}: {_aim_in_words(aim)}", found.runs_used, seed),
        [
            Text(answer, "answer"),
            Table(
                _finalists_title(best.runs),
                [tr("plan"), *estimates.headings(), tr("gain"), tr("95% interval")],
                rows,
            ),
            Table(
                tr("The leaders in the search"),
                [tr("plan"), tr("runs"), *estimates.headings()],
                leaders,
                note=note,
            ),
        ],
    )
    return estimates.explain_doubts(report)


def search_plots(found: Search, aim: Aim) -> Iterator[Plot]:
    from airsim.report.plots import batches, grids

    entries = [(trial.variant.name, trial.estimate) for trial in found.finalists]
    panels = [(aim.metric, [*entries, (tr("as written"), found.baseline.estimate)])]
    title = _finalists_title(found.baseline.runs)
    yield Plot(
        "candidates", title, partial(grids.intervals_plot, title, panels, against_zero=False)
    )
    scenario, best = found.baseline.variant.scenario, found.candidates[0].variant
    for count, path in enumerate(
        [path for path in best.values if path.lower().endswith(".hex")], 1
    ):
        values: dict[Hex, float] = {}
        for trial in found.candidates:  # Each hex shows the candidate there that went furthest.
            if isinstance(place := trial.variant.values.get(path), str | int | list):
                values.setdefault(scenario.names.parse(place), trial.estimate.mean)
        if len(values) > 1:
            caption = tr("The best plan found for each {path}", path=path)
            draw = partial(
                batches.choice_map, scenario, values, next(iter(values)), aim.metric, caption
            )
            yield Plot("map" + f"-{count}" * (count > 1), caption, draw)


def game_report(name: str, game: Equilibrium, aim: Aim, seed: int) -> Report:
    report = Report(batch_title(f"{name}: {_aim_in_words(aim)}", game.runs, seed))
    for strategy in (game.first, game.second):
        mix = "; ".join(
            f"{plan} {percent(p)}"
            for plan, p in zip(strategy.plans, strategy.mix, strict=True)
            if p > 1e-9
        )
        report.blocks.append(
            Text(tr("{side} should play: {mix}.", side=strategy.side, mix=mix), "answer")
        )
    value = estimates.in_words(game.value)
    report.blocks.append(
        Text(tr("If both do, {metric} is {value}.", metric=aim.metric, value=value), "answer")
    )
    rows = [
        [plan, *map(estimates.in_words, row)]
        for plan, row in zip(game.first.plans, game.payoffs, strict=True)
    ]
    corner = f"{game.first.side} \\ {game.second.side}"
    report.blocks.append(
        Table(tr("Payoffs, with 95% intervals"), [corner, *game.second.plans], rows)
    )
    for strategy in (game.first, game.second):
        report.blocks += _about_strategy(strategy)
    return estimates.explain_doubts(report)


def _about_strategy(strategy: Strategy) -> Iterator[Text]:
    plans, side = strategy.plans, strategy.side
    worst = estimates.in_words(strategy.worst_case)
    yield Text(
        tr(
            "The safest plan for {side} is {plan}: at worst {value}.",
            side=side,
            plan=plans[strategy.safest],
            value=worst,
        )
    )
    for plan, (rival, sure) in strategy.dominated.items():
        text = tr(
            "{plan} is dominated: {rival} never does worse for {side}.",
            side=side,
            plan=plans[plan],
            rival=plans[rival],
        )
        yield Text(text if sure else f"{text} {tr('That could be luck.')}")


def game_plots(game: Equilibrium, aim: Aim) -> Iterator[Plot]:
    from airsim.report.plots.grids import heat_map

    rows, columns = (
        (one.side, [f"{plan} ({p:.0%})" for plan, p in zip(one.plans, one.mix, strict=True)])
        for one in (game.first, game.second)
    )
    means = [[estimate.mean for estimate in row] for row in game.payoffs]
    texts = [[number(mean) for mean in row] for row in means]
    title = tr("{metric}, and how often to play each plan", metric=aim.metric)
    yield Plot("payoffs", title, partial(heat_map, title, means, texts, rows, columns))
