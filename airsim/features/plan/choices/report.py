"""The reports of `plan` for a study file: a search among one side's plans, or a game."""

from collections.abc import Iterator
from functools import partial

from airsim.base.language import tr, tr_count
from airsim.features.plan.candidates import Goal, PlanQuestion
from airsim.features.plan.choices.halving import Search, Trial
from airsim.features.plan.equilibrium import Equilibrium, Strategy
from airsim.present import estimates, words
from airsim.present.blocks import Plot, Report, Table, numbered, percent
from airsim.present.estimates import batch_title
from airsim.present.terms import Terms
from airsim.rules.board import Hex
from airsim.scenario.formats.study import Study

_MOST_LISTED = 12


def goal_in_words(goal: Goal, terms: Terms) -> str:
    metric = terms.metric(goal.metric)
    if goal.metric.startswith(f"side.{goal.side}."):
        text = tr("the highest {metric}") if goal.sign > 0 else tr("the lowest {metric}")
    elif goal.sign > 0:
        text = tr("the highest {metric} for {side}")
    else:
        text = tr("the lowest {metric} for {side}")
    return text.format(metric=metric, side=words.side(goal.side))


def terms_of(study: Study) -> Terms:
    russian = {k: v for own in study.spec.choices.values() for k, v in own.russian.items()}
    return Terms.of(study.scenario, plans=russian)


def _plan(terms: Terms, trial: Trial) -> str:
    return terms.plan(trial.variant.name, trial.variant.values)


def _plans(question: PlanQuestion, strategy: Strategy) -> list[str]:
    terms = terms_of(question.study)
    return [terms.plan(name, values) for name, values in question.options[strategy.side]]


def _finalists_title(runs: int) -> str:
    return tr_count(
        "The finalists on {count} fresh run", "The finalists on {count} fresh runs", runs
    )


def _search_answers(found: Search, terms: Terms) -> Iterator[str]:
    best, rate = found.finalists[0], found.is_rate
    assert best.gain is not None
    text = tr("The best plan is {plan}: {value}, which is {gain} against the scenario as written.")
    equals = [*found.tied, *found.alike]
    if equals and not found.ahead:
        names = [_plan(terms, one) for one in (best, *equals)]
        yield estimates.tie(tr("the best plan found"), names)
    if not found.is_proven:
        text = tr(
            "The search picked {plan}: {value}, which is {gain} against the scenario as written."
        )
    answer = text.format(
        plan=_plan(terms, best),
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
            plans=estimates.listed([_plan(terms, one) for one in found.ahead]),
        )


def _title(question: PlanQuestion, runs: int) -> str:
    goal = goal_in_words(question.goal, terms_of(question.study))
    return batch_title(f"{question.study.title}: {goal}", runs, question.seed)


def search_report(question: PlanQuestion, found: Search) -> Report:
    terms = terms_of(question.study)
    best, baseline, rate = found.finalists[0], found.baseline, found.is_rate
    rows = [
        [_plan(terms, trial), *estimates.cells(trial.estimate, rate=rate)]
        + (estimates.cells(trial.gain, rate=rate, signed=True) if trial.gain else ["", ""])
        for trial in (*found.finalists, baseline)
    ]
    rows[-1][0] = tr("as written")
    leaders = [
        [_plan(terms, trial), str(trial.runs), *estimates.cells(trial.estimate, rate=rate)]
        for trial in found.candidates[:_MOST_LISTED]
    ]
    note = tr_count(
        "There was {count} candidate.",
        "There were {count} candidates. These runs picked the leaders, so their means are "
        "flattered, and their intervals are widened to allow for that.",
        len(found.candidates),
    )
    report = Report(_title(question, found.runs_used))
    report.answer(*_search_answers(found, terms))
    headings = [tr("plan"), *estimates.headings(), tr("gain"), tr("95% interval")]
    report.add(Table(_finalists_title(best.runs), headings, rows))
    headings = [tr("plan"), tr("runs"), *estimates.headings()]
    report.add(Table(tr("The leaders in the search"), headings, leaders, note=note))
    return estimates.explain_doubts(report)


def search_plots(question: PlanQuestion, found: Search) -> Iterator[Plot]:
    from airsim.present.plots import batches, grids

    metric = (terms := terms_of(question.study)).metric(question.goal.metric)
    entries = [(_plan(terms, trial), trial.estimate) for trial in found.finalists]
    entries.append((tr("as written"), found.baseline.estimate))
    panels = [grids.Intervals(metric, entries, found.is_rate)]
    title = _finalists_title(found.baseline.runs)
    yield Plot.titled("candidates", title, grids.intervals_plot, panels)
    scenario, best = found.baseline.variant.scenario, found.candidates[0].variant
    hex_paths = [path for path in best.values if path.lower().endswith(".hex")]
    for count, path in enumerate(hex_paths, 1):
        # A candidate that was dropped early may have had lucky dice, so its own mean can beat the
        # winner's. Its gap to the winner on those same dice cannot.
        gaps: dict[Hex, float] = {}
        for trial in found.candidates:  # Each hex shows the candidate there that went furthest.
            if trial.gap and isinstance(place := trial.variant.values.get(path), str | int | list):
                gap = trial.gap.mean * (100 if found.is_rate else 1)
                gaps.setdefault(scenario.names.parse(place), gap)
        if len(gaps) > 1:
            caption = tr("Rough figures from the search, against the best: {setting}")
            caption = caption.format(setting=terms.setting(path))
            scale = tr("{metric} less the best", metric=metric) + (", %" if found.is_rate else "")
            draw = partial(batches.choice_map, scenario, gaps, next(iter(gaps)), scale, caption)
            yield Plot(numbered("map", count, count > 1), caption, draw)


def game_report(question: PlanQuestion, game: Equilibrium) -> Report:
    report, terms = Report(_title(question, game.runs)), terms_of(question.study)
    both, in_words = (game.first, game.second), partial(estimates.in_words, rate=game.is_rate)
    for strategy in both:
        shares = zip(_plans(question, strategy), strategy.mix, strict=True)
        mix = "; ".join(f"{plan} {percent(share)}" for plan, share in shares if share > 1e-9)
        report.answer(tr("{side} should play: {mix}.", side=words.side(strategy.side), mix=mix))
    for metric, sign in {one.metric: one.sign for one in both}.items():
        name, value = terms.metric(metric), in_words(game.value.times(sign))
        report.answer(tr("If both do, {metric} is {value}.", metric=name, value=value))
    payoffs = zip(_plans(question, game.first), game.payoffs, strict=True)
    rows = [[plan, *map(in_words, row)] for plan, row in payoffs]
    corner = f"{words.side(game.first.side)} \\ {words.side(game.second.side)}"
    title = tr("Payoffs in {metric}, with 95% intervals", metric=terms.metric(question.goal.metric))
    report.add(Table(title, [corner, *_plans(question, game.second)], rows))
    for strategy in both:
        report.say(*_about_strategy(question, strategy, game.is_rate))
    report.note(estimates.picking_note())
    return estimates.explain_doubts(report)


def _about_strategy(question: PlanQuestion, strategy: Strategy, rate: bool) -> Iterator[str]:
    plans, side = _plans(question, strategy), words.side(strategy.side)
    safest = [plans[plan] for plan in (strategy.safest, *strategy.as_safe)]
    if strategy.as_safe:
        opening = estimates.tie(tr("the safest plan for {side}", side=side), safest)
    else:
        opening = tr("The safest plan for {side} is {plan}.", side=side, plan=safest[0])
    worst = estimates.in_words(strategy.worst_case.times(strategy.sign), rate=rate)
    metric = terms_of(question.study).metric(strategy.metric)
    yield opening + " " + tr("At worst, {metric} is {value}.", metric=metric, value=worst)
    for same in strategy.alike:
        yield tr(
            "For {side}, these plans are tied in every run, so any can stand for the others: "
            "{plans}.",
            side=side,
            plans=estimates.listed([plans[plan] for plan in same]),
        )
    for plan, (rival, sure) in strategy.dominated.items():
        text = tr("{plan} is dominated: {rival} never does worse for {side}.")
        text = text.format(side=side, plan=plans[plan], rival=plans[rival])
        yield text if sure else text + " " + tr("That could be luck.")


def game_plots(question: PlanQuestion, game: Equilibrium) -> Iterator[Plot]:
    from airsim.present.plots.grids import heat_map

    def axis(strategy: Strategy) -> tuple[str, list[str]]:
        shares = zip(_plans(question, strategy), strategy.mix, strict=True)
        return words.side(strategy.side), [f"{plan} ({share:.0%})" for plan, share in shares]

    means = [[estimate.mean for estimate in row] for row in game.payoffs]
    texts = [[estimates.value(mean, rate=game.is_rate) for mean in row] for row in means]
    metric = terms_of(question.study).metric(question.goal.metric)
    title = tr("{metric}, and how often to play each plan", metric=metric)
    yield Plot.titled("payoffs", title, heat_map, means, texts, axis(game.first), axis(game.second))
