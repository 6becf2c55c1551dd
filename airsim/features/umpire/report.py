"""What a call of the umpire says: what was played, and what is next."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from airsim.base.errors import Notice
from airsim.base.language import tr
from airsim.features.umpire.ending import ending_in_words
from airsim.features.umpire.record import Entry
from airsim.features.umpire.rounds import Round, game_title
from airsim.game.report import verdict
from airsim.present import labels, words
from airsim.present.blocks import Block, Command, Report, Table, Text, short
from airsim.present.result import JsonKey, Result, rows_of
from airsim.reading.commandline import command_line


class UmpireResult(Result):
    """Where a game between two players stands after a call."""

    game = JsonKey[str]("What orders files call it.")
    phase = JsonKey[int | None]("The one that is coming or running, or None at the end.")
    turn = JsonKey[int | None]("The next to play, or None at the end.")
    waiting = JsonKey[list[str]]("The sides whose orders are awaited.")
    handouts = JsonKey[dict[str, str]]("The folder to send to each side.")
    scenario = JsonKey[str | None]("The file of the position before the next turn.")
    score = JsonKey[dict[str, float]]("By side.")
    winner = JsonKey[str | None]("The side that has won; None in a draw, and until the end.")
    conceded = JsonKey[str | None]("The side that has given up, if any.")
    computer = JsonKey[list[str]]("The sides that the computer plays.")
    seats = JsonKey[dict[str, str]]("By side: the link that this call has replaced, if any.")
    kept = JsonKey[dict[str, str]]("By side: the file of orders that were taken back, if any.")


def secret_sides(now: Round) -> Sequence[str]:
    """Against the computer, whoever reads the output is a player and not an organiser."""
    computer = now.settings.computer
    return computer if len(computer) == 1 and not now.is_over else ()


def what_was_played(entry: Entry, now: Round) -> str:
    assert entry.played_from is not None
    assert entry.result is not None
    number = entry.played_from.roster["next_phase"]
    if entry.state.turn:
        text = tr("Played to the end of turn {turn}.", turn=entry.state.turn - 1)
        score = entry.result["position"]["game"]["score"]
    else:
        name = now.campaign.phases[number - 1].title
        text = tr("Phase {number} is played: {name}.", number=number, name=name)
        score = entry.result["events"][-1]["score"]
    if not (secret := secret_sides(now)):
        text += f" {verdict(score, final=False)}"
        if number > 1:
            text += " " + tr("That is for this phase alone.")
        return text
    points = sum(points for side, points in score.items() if side not in secret)
    own = tr(
        "Your score in this phase is {points}. See replay.html and log.txt.", points=short(points)
    )
    return f"{text} {own}"


def result_of(
    now: Round, said: Sequence[str], notices: Sequence[Notice], kept: dict[str, Path]
) -> UmpireResult:
    folder, sides, computer = now.folder, now.campaign.sides, now.settings.computer
    handouts = {side: str(now.handouts(side)) for side in sides}
    waiting, secret = now.awaited, secret_sides(now)
    score = {side: now.score(side) for side in sides if side not in secret}
    rows = [
        [
            words.side(side),
            "-" if now.is_over else tr("awaited") if side in waiting else tr("received"),
            handouts[side],
            short(points),
        ]
        for side, points in score.items()
    ]
    whither = tr("your folder") if secret else tr("send it this folder")
    table = Table("", [tr("side"), tr("orders"), whither, tr("score")], rows, 3)
    blocks = [*map(Text, said), table, *_what_is_next(now, waiting)]
    report = Report(game_title(now.settings, now.campaign), blocks)
    data = {
        "game": now.settings.game,
        "phase": None if now.is_over else now.number,
        "turn": None if now.is_over else now.turns.start,
        "waiting": waiting,
        "handouts": handouts,
        "scenario": None if now.is_over else str(folder.phase(now.number) / "scenario.yaml"),
        "score": score,
        "winner": now.winner,
        "conceded": now.state.conceded,
        "computer": list(computer),
        "seats": {},
        "kept": {side: str(path) for side, path in kept.items() if side not in computer},
    }
    standing = [
        {"side": side, "score": score.get(side), "waiting": side in waiting} for side in sides
    ]
    return UmpireResult(
        _data=data,
        _report=lambda: report,
        _rows=partial(rows_of, standing),
        _notices=notices,
        folder=folder.path,
    )


def _what_is_next(now: Round, waiting: Sequence[str]) -> Iterator[Block]:
    folder, computer = now.folder.path, now.settings.computer
    if now.is_over:
        text = tr("Both sides may now be given the whole folder. They begin at {page}")
        yield Text(text.format(page=folder / "report.html"))
        yield Text(ending_in_words(now), "answer")
        return
    if computer:
        text = tr(
            "The computer plays {sides}, and knows only what its side knows.",
            sides=", ".join(map(words.side, computer)),
        )
        level, style = now.settings.level, tr(labels.STYLES[now.settings.style])
        how = tr("Its level is {level}, and its style is {style}.", level=level, style=style)
        yield Text(f"{text} {how}", "note")
    if secret_sides(now):
        yield Text(tr("Open only your own folder: the rest tells its secrets."), "note")
    by_turns = now.settings.every or now.state.turn
    if not waiting:
        caption = tr("To play on") if by_turns else tr("To play the phase")
        yield Command(caption, command_line("umpire", folder))
        ready = tr("No more orders are awaited.") if computer else tr("Both sides' orders are in.")
        yield Text(ready, "answer")
        return
    yield Command(tr("When orders arrive"), command_line("umpire", folder, "ORDERS.yaml"))
    if now.state.turn:
        yield Command(
            tr("If a side changes nothing"), command_line("umpire", folder, same=waiting[0])
        )
    if by_turns:
        text = tr("Turn {turn} of {turns} in {name} waits for the orders of: {sides}.")
    else:
        text = tr("Phase {number} of {count}, {name}, waits for the orders of: {sides}.")
    yield Text(
        text.format(
            number=now.number, count=len(now.campaign.phases), name=now.coming.title,
            turn=now.turns.start, turns=now.coming.scenario.turns,
            sides=", ".join(map(words.side, waiting)),
        ),
        "answer",
    )  # fmt: skip
