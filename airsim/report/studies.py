"""The reports of `plan`."""

from collections.abc import Iterator
from functools import partial

from airsim.board import Hex
from airsim.language import tr, tr_count
from airsim.report import estimates, words
from airsim.report.batches import batch_title
from airsim.report.blocks import Plot, Report, Table, Text, percent
from airsim.study.equilibrium import Equilibrium, Strategy
from airsim.study.planning import Aim
from airsim.study.search import Search

_MOST_LISTED = 12


def aim_in_words(aim: Aim) -> str:
    if aim.sign > 0:
        return tr("the highest {metric} for {side}", metric=aim.metric, side=words.side(aim.side))
    return tr("the lowest {metric} for {side}", metric=aim.metric, side=words.side(aim.side))


def _finalists_title(runs: int) -> str:
    return tr_count(
        "The finalists on {count} fresh run", "The finalists on {count} fresh runs", runs
    )


def _search_answers(found: Search) -> Iterator[str]:
    best, rate = found.finalists[0], found.is_rate
    assert best.gain is not None
    text = tr("The best plan is {plan}: {value}, which is {gain} against the scenario as written.")
    equals = [*found.tied, *found.alike]
    if equals and not found.ahead:
        names = [one.variant.name for one in (best, *equals)]
        yield estimates.tie(tr("the best plan found"), names)
    if not found.is_proven:
        text = tr(
            "The search picked {plan}: {value}, which is {gain} against the scenario as written."
        )
    answer = text.format(
        plan=best.variant.name,
        value=estimates.in_words(best.estimate, rate=rate),
        gain=estimates.in_words(best.gain, rate=rate, signed=True),
    )
    if not best.gain.excludes_zero():
        answer += " " + tr("That gain cannot be told from luck.")
    elif not best.gain.is_sure():
        answer += " " + tr("Too few runs showed that gain to be sure of it.")
    yield answer
    if found.ahead:
        yield tr(
            "On fresh dice it was beaten by {plans}. Search again with a larger budget.",
            plans=estimates.listed([one.variant.name for one in found.ahead]),
        )


def search_report(name: str, found: Search, aim: Aim, seed: int) -> Report:
    best, baseline, rate = found.finalists[0], found.baseline, found.is_rate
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
        "There were {count} candidates. These runs picked the leaders, so their means are "
        "flattered, and their intervals are widened to allow for that.",
        len(found.candidates),
    )
    report = Report(
        batch_title(f"{name}: {aim_in_words(aim)}", found.runs_used, seed),
        [
            *(Text(answer, "answer") for answer in _search_answers(found)),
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
        # A candidate that was dropped early may have had lucky dice, so its own mean can beat the
        # winner's. Its gap to the winner on those same dice cannot.
        gaps: dict[Hex, float] = {}
        for trial in found.candidates:  # Each hex shows the candidate there that went furthest.
            if trial.gap and isinstance(place := trial.variant.values.get(path), str | int | list):
                gap = trial.gap.mean * (100 if found.is_rate else 1)
                gaps.setdefault(scenario.names.parse(place), gap)
        if len(gaps) > 1:
            caption = tr("Rough figures from the search: each {path} against the best", path=path)
            scale = tr("{metric} less the best", metric=aim.metric)
            scale += ", %" * found.is_rate
            draw = partial(batches.choice_map, scenario, gaps, next(iter(gaps)), scale, caption)
            yield Plot("map" + f"-{count}" * (count > 1), caption, draw)


def game_report(name: str, game: Equilibrium, aim: Aim, seed: int) -> Report:
    report = Report(batch_title(f"{name}: {aim_in_words(aim)}", game.runs, seed))
    for strategy in (game.first, game.second):
        mix = "; ".join(
            f"{plan} {percent(p)}"
            for plan, p in zip(strategy.plans, strategy.mix, strict=True)
            if p > 1e-9
        )
        report.blocks.append(
            Text(
                tr("{side} should play: {mix}.", side=words.side(strategy.side), mix=mix), "answer"
            )
        )
    in_words = partial(estimates.in_words, rate=game.is_rate)
    values = {one.metric: in_words(game.value.times(one.sign)) for one in (game.first, game.second)}
    report.blocks += [
        Text(tr("If both do, {metric} is {value}.", metric=metric, value=value), "answer")
        for metric, value in values.items()
    ]
    rows = [
        [plan, *map(in_words, row)]
        for plan, row in zip(game.first.plans, game.payoffs, strict=True)
    ]
    corner = f"{words.side(game.first.side)} \\ {words.side(game.second.side)}"
    title = tr("Payoffs in {metric}, with 95% intervals", metric=aim.metric)
    report.blocks.append(Table(title, [corner, *game.second.plans], rows))
    for strategy in (game.first, game.second):
        report.blocks += _about_strategy(strategy, game.is_rate)
    report.blocks.append(estimates.picking_note())
    return estimates.explain_doubts(report)


def _about_strategy(strategy: Strategy, rate: bool) -> Iterator[Text]:
    plans, side = strategy.plans, words.side(strategy.side)
    safest = [plans[plan] for plan in (strategy.safest, *strategy.as_safe)]
    if strategy.as_safe:
        opening = estimates.tie(tr("the safest plan for {side}", side=side), safest)
    else:
        opening = tr("The safest plan for {side} is {plan}.", side=side, plan=safest[0])
    worst = estimates.in_words(strategy.worst_case.times(strategy.sign), rate=rate)
    at_worst = tr("At worst, {metric} is {value}.", metric=strategy.metric, value=worst)
    yield Text(f"{opening} {at_worst}")
    for same in strategy.alike:
        yield Text(
            tr(
                "For {side}, these plans are tied in every run, so any can stand for the others: "
                "{plans}.",
                side=side,
                plans=estimates.listed([plans[plan] for plan in same]),
            )
        )
    for plan, (rival, sure) in strategy.dominated.items():
        text = tr(
            "{plan} is dominated: {rival} never does worse for {side}.",
            side=side,
            plan=plans[plan],
            rival=plans[rival],
        )
        yield Text(text if sure else text + " " + tr("That could be luck."))


def game_plots(game: Equilibrium, aim: Aim) -> Iterator[Plot]:
    from airsim.report.plots.grids import heat_map

    rows, columns = (
        (
            words.side(one.side),
            [f"{plan} ({p:.0%})" for plan, p in zip(one.plans, one.mix, strict=True)],
        )
        for one in (game.first, game.second)
    )
    means = [[estimate.mean for estimate in row] for row in game.payoffs]
    texts = [[estimates.value(mean, rate=game.is_rate) for mean in row] for row in means]
    title = tr("{metric}, and how often to play each plan", metric=aim.metric)
    yield Plot("payoffs", title, partial(heat_map, title, means, texts, rows, columns))
