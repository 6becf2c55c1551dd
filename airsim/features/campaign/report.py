"""The report of a campaign, played once or many times."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from airsim.base.language import phrase, tr
from airsim.features.campaign.playing import PhaseRange
from airsim.game.report import run_title, verdict
from airsim.present import estimates, words
from airsim.present.blocks import Plot, Report, Table, Text, short
from airsim.present.estimates import batch_title, winners
from airsim.runner.intervals import Estimate
from airsim.runner.summary import Summary

_COLUMNS = {
    "replacements": phrase("replacements"),
    "lost": phrase("lost"),
    "strength": phrase("strength"),
    "score": phrase("score"),
    "total_score": phrase("total score"),
}


def campaign_report(phases: PhaseRange, summary: Summary, seed: int, run: int) -> Report:
    campaign, once = phases.campaign, summary.runs == 1
    if once:
        score = {side: summary.estimates[f"side.{side}.score"].mean for side in campaign.sides}
        answer = verdict(score, final=phases.last == len(campaign.phases))
    else:
        answer = winners(campaign.sides, summary)

    def cell(metric: str) -> str:
        estimate = summary.estimates.get(metric)
        if estimate is None:
            return "-"
        return estimates.in_words(estimate) if estimate.varied else short(estimate.mean)

    title = (
        run_title(campaign.title, seed, run)
        if once
        else batch_title(campaign.title, summary.runs, seed)
    )
    report = Report(title, [Text(answer, "answer")])
    if campaign.handicap:
        report.say(words.handicap(campaign.handicap, is_once=True))
    own = {number: phase.scenario.handicap for number, phase in phases.numbered()}
    for points in dict.fromkeys(map(words.points_by_side, filter(None, own.values()))):
        numbers = [str(n) for n, one in own.items() if words.points_by_side(one) == points]
        text = tr("Handicap in each of the phases {numbers}: {points}.")
        report.say(text.format(numbers=", ".join(numbers), points=points))
    for side in campaign.sides:
        rows = [
            [
                f"{number}. {phase.title}",
                *(cell(f"phase.{number}.side.{side}.{key}") for key in _COLUMNS),
            ]
            for number, phase in phases.numbered()
        ]
        heading = tr(
            "{side}, starting with strength {strength}",
            side=words.side(side),
            strength=phases.first_strength(side),
        )
        report.blocks.append(Table(heading, [tr("phase"), *map(tr, _COLUMNS.values())], rows))
    rows = [
        [words.piece(plan), words.side(plan.side)]
        + [cell(f"phase.{number}.flight.{id}.lost") for number, _ in phases.numbered()]
        for id, plan in sorted(campaign.flights.items(), key=lambda item: item[1].side)
    ]
    headings = [tr("flight"), tr("side"), *(str(number) for number, _ in phases.numbered())]
    report.blocks.append(Table(tr("Aircraft lost in each phase"), headings, rows, 2))
    return estimates.explain_doubts(report)


def campaign_plots(phases: PhaseRange, summary: Summary, title: str) -> Iterator[Plot]:
    from airsim.present.plots.batches import curve_panels

    def curve(side: str, key: str, start: float) -> list[Estimate]:
        names = [f"phase.{number}.side.{side}.{key}" for number, _ in phases.numbered()]
        return [Estimate(start, None, None, 0), *(_spread(summary, name) for name in names)]

    sides, start = phases.campaign.sides, phases.start
    panels = {
        tr("strength"): {
            words.side(side): curve(side, "strength", phases.first_strength(side)) for side in sides
        },
        tr("total score"): {
            words.side(side): curve(side, "total_score", start.score[side]) for side in sides
        },
    }
    axis = tr("bands hold the middle 80% of runs") if summary.runs > 1 else ""
    labels = [tr("start"), *(f"{number}. {phase.title}" for number, phase in phases.numbered())]
    yield Plot(
        "campaign",
        tr("Strength and score, phase by phase"),
        partial(curve_panels, title, (axis, labels), panels),
    )


def _spread(summary: Summary, name: str) -> Estimate:
    """The mean, between the 10th and 90th percentiles: what a planner should be ready for."""
    values, counts = zip(*sorted(summary.histograms[name].items()), strict=True)
    passed = list(accumulate(counts))
    low, high = (
        next(
            value
            for value, runs in zip(values, passed, strict=True)
            if runs >= share * summary.runs
        )
        for share in (0.1, 0.9)
    )
    return Estimate(summary.estimates[name].mean, low, high, 0)
