"""The end of a game: who has won, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from airsim.base import files
from airsim.base.language import phrase, tr
from airsim.engine.phase.score import margin
from airsim.features.umpire.record import Data
from airsim.features.umpire.rounds import Round, game_title, scenario_of, whole_events
from airsim.game.report import verdict
from airsim.present import words
from airsim.present.blocks import Block, Report, Table, Text, short

_SOURCES = {
    "loss": phrase("aircraft destroyed"),
    "site_destroyed": phrase("sites destroyed"),
    "scored": phrase("objectives"),
    "order_ended": phrase("orders completed"),
    "handicap": phrase("handicap"),
}


@dataclass(frozen=True)
class Ending:
    """What both sides are told once the game is over."""

    text: str
    winner: str | None
    sources: Table
    phases: Sequence[tuple[str, Data]]  # a caption, and the result with the whole truth


def ending_in_words(now: Round) -> str:
    """Both scores, and who has won."""
    if (loser := now.state.conceded) is None:
        return f"{tr('The game is over.')} {verdict(now.scores, final=True)}"
    sentences = [
        tr("The game is over: {side} has conceded.", side=words.side(loser)),
        verdict(now.scores, final=False),
        tr("The winner is {side}.", side=words.side(now.winner or "")),
    ]
    return " ".join(sentences)


def ending_of(now: Round) -> Ending:
    sides, points = now.campaign.sides, _points_by_source(now)
    rows = [[tr(source), *(short(own[side]) for side in sides)] for source, own in points.items()]
    rows.append([tr("in all"), *(short(now.score(side)) for side in sides)])
    text, winner = ending_in_words(now), now.winner
    if winner is not None and now.state.conceded is None:
        source = max(points, key=lambda one: margin(points[one], winner))
        own = points[source][winner]
        text += " " + tr(
            "It gained the most by {source}: {own} against {other}.",
            source=tr(source), own=short(own), other=short(sum(points[source].values()) - own),
        )  # fmt: skip
    table = Table(tr("Where the points came from"), [tr("for"), *map(words.side, sides)], rows)
    return Ending(text, winner, table, [*zip(_titles(now), _results(now), strict=False)])


def write_final_report(now: Round) -> None:
    from airsim.present.pages import report_page

    campaign, ending, rows, links = now.campaign, ending_of(now), [], {}
    if campaign.handicap:
        points = [short(campaign.handicap.get(side, 0)) for side in campaign.sides]
        rows.append([tr("handicap"), *points])
    for number, (phase, result) in enumerate(zip(campaign.phases, _results(now), strict=False), 1):
        score = whole_events(result)[-1]["score"]
        rows.append([f"{number}. {phase.title}", *(short(score.get(s, 0)) for s in campaign.sides)])
        links[ending.phases[number - 1][0]] = f"{now.folder.phase(number).name}/replay.html"
    table = Table(tr("score").capitalize(), [tr("phase"), *map(words.side, campaign.sides)], rows)
    blocks: list[Block] = [Text(ending.text, "answer"), table, ending.sources]
    rules = {phase.title: phase.scenario.rules for phase in campaign.phases}
    report = Report(game_title(now.settings, campaign), blocks)
    files.write_text(
        now.folder.path / "report.html", report_page(report, [], None, rules, None, links)
    )


def _titles(now: Round) -> list[str]:
    return [
        tr("Replay phase {number}: {name}", number=number, name=phase.title)
        for number, phase in enumerate(now.campaign.phases, 1)
    ]


def _results(now: Round) -> list[Data]:
    """Of each phase that was played, and of the one in which a side has conceded."""
    entries = [ended["entry"] for ended in now.state.phases]
    entries += [now.state.last_round] if now.state.turn else []
    return list(map(now.folder.record.result, entries))


def _points_by_source(now: Round) -> dict[str, dict[str, float]]:
    """Only those that brought any."""
    sides = now.campaign.sides
    enemy = dict(zip(sides, sides[::-1], strict=True))
    points = {source: dict.fromkeys(sides, 0.0) for source in _SOURCES.values()}
    points[_SOURCES["handicap"]] |= now.campaign.handicap
    for result in _results(now):
        scenario = scenario_of(result)
        for event in [e for e in result["events"] if e["type"] in _SOURCES]:
            piece = scenario.flights.get(event.get("flight", "")) or scenario.sites.get(
                event.get("site", "")
            )
            owner = event["side"] if piece is None else piece.side
            side = enemy[owner] if event["type"] in ("loss", "site_destroyed") else owner
            points[_SOURCES[event["type"]]][side] += event["points"]
    # A game may begin with a score, and the organiser may correct one.
    points[phrase("the rest")] = {
        side: round(now.score(side) - sum(own[side] for own in points.values()), 6)
        for side in sides
    }
    return {source: own for source, own in points.items() if any(own.values())}
