"""The report of `balance`."""

from collections.abc import Iterator
from pathlib import Path

from airsim.base.language import localized, phrase, tr, tr_count
from airsim.features.balance.games import (
    AIRCRAFT,
    HANDICAP,
    OBJECTIVE,
    ORDERS,
    SITE,
    SO_FAR,
    Source,
)
from airsim.features.balance.measuring import Balance
from airsim.features.balance.openings import FOUND, GIVEN, KNOWN, WRITTEN, Answered, Opening
from airsim.features.plan.writing.report import WordedOrders
from airsim.features.planner.plans import with_orders
from airsim.present import estimates, words
from airsim.present.blocks import Plot, Report, Table, percent, short

_MOST_WINS_IF_FAIR = 0.6
_KINDS = {
    AIRCRAFT: phrase("enemy aircraft"),
    ORDERS: phrase("orders with points of their own"),
    HANDICAP: phrase("handicap"),
    SO_FAR: phrase("the score with which it begins"),
}


def title_of(opening: Opening) -> str:
    if opening.kind == WRITTEN:
        return tr("the written orders")
    if opening.kind == KNOWN:
        return tr(opening.name)
    return Path(opening.name).name if opening.kind == GIVEN else tr("plan {n}", n=opening.name)


def source_in_words(found: Balance, source: Source) -> str:
    _, kind, id = source
    if kind == SITE:
        return tr("destroying {site}", site=words.piece(found.campaign.sites[id]))
    if kind == OBJECTIVE:
        goals = (phase.scenario.objectives.get(id) for phase in found.campaign.phases)
        goal = next(one for one in goals if one is not None)
        return localized(goal.name or id, goal.russian)
    return tr(_KINDS[kind])


def balance_report(found: Balance, *, has_files: bool) -> Report:
    title = tr_count(
        "Is {name} fair? ({count} game, seed {seed})",
        "Is {name} fair? ({count} games, seed {seed})",
        found.games, name=found.campaign.title, seed=found.seed,
    )  # fmt: skip
    report = Report(title)
    report.answer(*findings(found))
    rows = [
        [words.side(source[0]), source_in_words(found, source), *estimates.cells(estimate)]
        for source, estimate in sorted(found.sources.items(), key=lambda s: (s[0][0], -s[1].mean))
    ]
    headings = [tr("side"), tr("for"), *estimates.headings()]
    report.add(Table(tr("Where the points come from"), headings, rows, 2))
    for side in found.campaign.sides:
        report.add(_answers_table(found, side))
    report.add(*(_plans_table(found, side) for side in found.campaign.sides))
    report.note(
        tr(
            "Each player draws one of its side's best plans by lot, and then reacts as the "
            "computer does at level 1. The plans were found with both sides' forces known."
        )
    )
    if has_files and any(one.kind == FOUND for one in found.openings):
        report.note(tr("The numbered plans are orders files, in the folder `plans`."))
    if len(found.campaign.phases) > 1:
        report.note(
            tr(
                "The tables of plans are about the first phase. For the later ones, the players "
                "build plans of the same kinds, with no search."
            )
        )
    report.note(tr("The intervals allow for the dice. Another seed may find other plans."))
    return estimates.explain_doubts(report)


def findings(found: Balance) -> Iterator[str]:
    leader = max(found.success, key=lambda side: found.success[side].mean)
    most, margin = found.success[leader], estimates.in_words(found.margin[leader], signed=True)
    if most.low is not None and most.low > _MOST_WINS_IF_FAIR:
        verdict = tr("It is not fair: it favours {side}.")
    elif most.high is not None and most.high <= _MOST_WINS_IF_FAIR:
        verdict = tr("It is fair: neither side wins over 60% of the games.")
    else:
        verdict = tr("It would take more games to tell whether {side} wins over 60% of them.")
    text = f"{verdict} {tr('Between players who think, the margin of {side} is {margin}.')}"
    yield text.format(side=words.side(leader), margin=margin)
    chances = [
        tr("{side} wins {chance}", side=words.side(side), chance=estimates.in_words(one, rate=True))
        for side, one in found.win.items()
    ]
    draw = tr("a draw {chance}", chance=estimates.in_words(found.draw, rate=True))
    yield "; ".join([*chances, draw]) + "."
    for side, points in found.handicap.items():
        if points:
            text = tr(
                "A handicap of {points} more for {side} comes nearest to evening these games."
            )
            if len(found.campaign.phases) > 1:
                text += " " + tr("Write it at the top of the campaign, where it counts once.")
            yield text.format(points=short(points), side=words.side(side))
    unanswered = [one for one in _in_order(found) if found.has_no_answer(one)]
    for side in found.campaign.sides:
        if own := [title_of(one.opening) for one in unanswered if one.opening.side == side]:
            yield tr(
                "These plans of {side} lead even against the best answer that was found: {plans}.",
                side=words.side(side), plans=estimates.listed(own),
            )  # fmt: skip
    if not unanswered:
        yield tr("No plan surely wins against an enemy who expects it.")


def _in_order(found: Balance, side: str | None = None) -> list[Answered]:
    own = [one for one in found.answered if side in (None, one.opening.side)]
    return sorted(own, key=lambda one: -one.margin.mean)


def _answers_table(found: Balance, side: str) -> Table:
    rows = [
        [
            title_of(one.opening),
            title_of(one.answer),
            percent(one.opening.share) if one.opening.share else "",
            *estimates.cells(one.margin, signed=True),
        ]
        for one in _in_order(found, side)
    ]
    title = tr("{side}: each plan against the enemy's best answer to it", side=words.side(side))
    headings = [tr("plan"), tr("answer"), tr("share"), tr("margin"), tr("95% interval")]
    note = tr(
        "A share is how often a good player would choose the plan. The enemy cannot know which is "
        "coming, so a plan that is easy to answer may still be worth choosing."
    )
    return Table(title, headings, rows, 2, note if side == found.campaign.sides[0] else "")


def _plans_table(found: Balance, side: str) -> Table:
    rows = []
    for one in [one for one in found.openings if one.side == side and one.share]:
        worded = WordedOrders(with_orders(found.first, side, one.plan.orders()), side)
        for line, text in enumerate(worded.sentences()):
            rows.append(["" if line else title_of(one), text])
    title = tr("{side}: the plans that a player who thinks would choose", side=words.side(side))
    return Table(title, [tr("plan"), tr("orders")], rows, 2)


def balance_plots(found: Balance) -> Iterator[Plot]:
    from airsim.present.plots import grids

    # Both sides share one panel, and so one scale.
    sources = sorted(found.sources.items(), key=lambda one: (one[0][0], -one[1].mean))
    entries = [(f"{words.side(s[0])}: {source_in_words(found, s)}", one) for s, one in sources]
    if entries:
        panel = grids.Intervals(tr("mean points in a game"), entries, sure=dict(entries))
        yield Plot.titled(
            "sources", tr("Where the points come from"), grids.intervals_plot, [panel]
        )
    plans = [one for side in found.campaign.sides for one in _in_order(found, side)]
    entries = [
        (f"{words.side(one.opening.side)}: {title_of(one.opening)}", one.margin) for one in plans
    ]
    chosen = [label for (label, _), one in zip(entries, plans, strict=True) if one.opening.share]
    panel = grids.Intervals(
        tr("Those that a good player would choose are filled in."), entries, sure=chosen
    )
    title = tr("Each plan's margin against the best answer to it")
    yield Plot.titled("answers", title, grids.intervals_plot, [panel])
