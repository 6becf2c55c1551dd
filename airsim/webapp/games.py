"""A game between two sides, as its screens show it and change it. The umpire does the judging."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import airsim
from airsim.base import files, language
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.features.umpire.briefing import briefing_for
from airsim.features.umpire.ending import ending_of
from airsim.features.umpire.gamefolder import GameFolder, is_game
from airsim.features.umpire.handouts import hand_out
from airsim.features.umpire.ordersheet import ByFlight, order_sheet, problems_in, sent_by
from airsim.features.umpire.report import secret_sides
from airsim.features.umpire.rounds import Round, scenario_of
from airsim.present import board_json, log, words
from airsim.present.editor_json import position_entry
from airsim.rules.events import Event
from airsim.scenario.model import Scenario
from airsim.webapp import library
from airsim.webapp.editor import Answer
from airsim.webapp.folder import Folder, bad_request
from airsim.webapp.problems import worded

_UNTOLD = ("move", "roll", "stage", "phase_ended")
_TOLD_OF_A_STAGE = ("loss", "fight_left")


class OpenGame:
    def __init__(self, folder: Folder, name: str) -> None:
        self._folder, self.path = folder, folder.inside(name)
        if not is_game(self.path):
            raise InputError(Problem(tr("this folder holds no game"), name))
        for inner in self.path.rglob("*"):
            files.allowed(inner)
        self._notices: list[Notice] = []

    def refuse_unless_at(self, round: str) -> None:
        if round != _round_mark(self._round()):
            raise InputError(tr("The game has moved on, so this is not done. Look at it again."))

    def take_files(self, names: Sequence[str]) -> Answer:
        """Each is taken or refused by itself. If none is taken, the request is refused."""
        fates, refusals = [], list[Problem]()
        for name in names:
            try:
                fates.append({"text": self._take_file(name), "isTaken": True})
            except InputError as error:
                refusals += error.errors
                causes = [worded(one, self._folder) for one in error.errors]
                text = "\n".join([tr("{file} is not taken.", file=name), *causes])
                fates.append({"text": text, "isTaken": False})
        if refusals and not any(fate["isTaken"] for fate in fates):
            raise InputError(*refusals)
        return {"fates": fates}

    def act(
        self,
        given: Mapping[str, ByFlight],
        ground: dict[str, Any] | None,
        move: str | None,
        languages: dict[str, str] | None,
        concede: str | None,
    ) -> Answer:
        """Says how the game then stands."""
        self._refuse_faulty(given)
        result = airsim.umpire(
            self.path,
            [{"side": side, "orders": orders or "same"} for side, orders in given.items()],
            ground=ground,
            wait=move != "play",
            undo=move == "undo",
            concede=concede,
            languages=languages,
            plots=None,
        )
        now, name_of = self._round(), self._folder.name_of
        game, state, is_open = now.folder, now.state, not secret_sides(now)
        replays = {
            number: name_of(game.phase(number) / "replay.html") if is_open else None
            for number in range(1, now.number + bool(state.turn))
        }
        by_turns = not now.is_over and (now.settings.every or state.turn)
        notices = dict.fromkeys([*self._notices, *result._notices])
        return result.to_dict() | {
            "title": library.game_title(game),
            "warnings": [worded(one, self._folder) for one in notices],
            "handouts": {
                side: {"folder": name_of(place)}
                | {
                    "pages": [
                        one.name for one in sorted((self._folder.path / place).glob("*.html"))
                    ]
                }
                for side, place in result.handouts.items()
            },
            "sides": board_json.side_entries(sorted(now.campaign.sides)),
            "languages": now.settings.languages,
            "phases": [
                {"name": phase.title}
                | {"replay": replays.get(n) if n < now.number or now.is_over else None}
                for n, phase in enumerate(now.campaign.phases, 1)
            ],
            "replay": replays.get(now.number),
            "lastTurn": now.coming.scenario.turns if by_turns else None,
            "playsUntil": now.turns[-1] if by_turns else None,
            "ending": ending_of(now).text if now.is_over else None,
            "canUndo": bool(state.last_round or state.conceded) or state.has_fresh_ground,
            "undoesGround": state.has_fresh_ground,
            "kept": {side: name_of(path) for side, path in result.kept.items()},
            "round": _round_mark(now),
            "ordersIn": {
                side: _orders_in(now, side) for side in now.sides if side in state.received
            },
            "commanded": {
                side: files.fingerprint([_round_mark(now), side, state.received.get(side)])
                for side in now.sides
                if side not in now.settings.computer
            },
        }

    def map_for(self, side: str | None) -> Answer:
        """What one side knows, or with no side the whole position."""
        now = self._round()
        if side is None and now.sides and not secret_sides(now):
            return self._whole_map(now)
        if side is None or side not in now.sides or side in now.settings.computer:
            raise bad_request()
        briefing = briefing_for(now, side)
        earlier, replay = briefing.earlier, now.handouts(side)
        return order_sheet(briefing) | {
            "side": side,
            "received": sent_by(now, side),
            "happened": [*_last_round(now, earlier.scenario, briefing.told)] if earlier else [],
            "replay": self._folder.name_of(replay / "replay.html") if earlier else None,
        }

    def problems_in(self, side: str, orders: ByFlight) -> list[Answer]:
        now = self._round()
        if side not in now.sides or side in now.settings.computer:
            raise bad_request()
        return problems_in(now, side, orders)

    def _refuse_faulty(self, given: Mapping[str, ByFlight]) -> None:
        """Orders from the map have no file and line, so a mistake is told by side and flight."""
        mistakes = []
        for side in [side for side, orders in given.items() if orders]:
            for one in self.problems_in(side, given[side]):
                if one["isMistake"]:
                    naming = words.Words(self._round().known_to(side))
                    flights = [naming.name(id) for id in one["keys"][1:2] if id in given[side]]
                    mistakes.append(f"{', '.join([words.side(side), *flights])}: {one['message']}")
        if mistakes:
            raise InputError(*mistakes)

    def _round(self) -> Round:
        game = GameFolder(self.path)
        if not game.record.last:  # The umpire brings a game of an earlier release up to date.
            airsim.umpire(self.path, wait=True, plots=None)
            game = GameFolder(self.path)
        return Round(game, game.record.state)

    def _take_file(self, name: str) -> str:
        path, before = self._folder.inside(name), self._round()
        self._notices += airsim.umpire(self.path, [path], wait=True, plots=None)._notices
        side = before.read(path).side
        if side in before.state.received:
            text = tr("The orders of {side} are taken, in place of those that it had sent.")
        else:
            text = tr("The orders of {side} are taken.")
        return f"{name}: {text.format(side=words.side(side))}"

    def _whole_map(self, now: Round) -> Answer:
        whole, state = now.whole(), now.state
        flights = {id: one for side in now.sides for id, one in now.view(side).flights.items()}
        orders = {id: list(one.orders) for id, one in flights.items()}
        happened, replay = [], None
        if state.last_round:
            result = now.folder.record.result(state.last_round)
            happened = [*_last_round(now, scenario_of(result), result["events"])]
            played = now.folder.phase(now.number if state.turn else now.number - 1)
            replay = self._folder.name_of(played / "replay.html")
        kinds = whole.tree.get("weather_kinds").entries()
        return position_entry(whole, None, orders, flights) | {
            "side": None,
            "sides": board_json.side_entries(whole.sides),
            "received": {id: own for side in now.sides for id, own in sent_by(now, side).items()},
            "happened": happened,
            "replay": replay,
            "ownWeather": [(kind, words.modifier(kind)) for kind in kinds],
        }


def draw_map_in(handouts: Path) -> None:
    """Handouts that leave the app get their picture. It takes too long to draw in each round."""
    if len(handouts.parents) > 2 and is_game((game := GameFolder(handouts.parents[2])).path):
        with game.locked():
            now = Round(game, game.record.state)
            for side in [side for side in now.sides if now.handouts(side) == handouts]:
                with language.speaking(now.settings.languages.get(side)):
                    hand_out(handouts, briefing_for(now, side), with_map=True)


def _round_mark(now: Round) -> str:
    return files.fingerprint([now.settings.seed, now.number, now.state.turn, now.state.taken_back])


def _orders_in(now: Round, side: str) -> Answer:
    """In words, with what the umpire warns of."""
    orders, naming = sent_by(now, side), words.Words(now.known_to(side))
    warnings = [
        ": ".join([*map(naming.name, one["keys"][1:2]), one["message"]])
        for one in problems_in(now, side, orders)
    ]
    lines = [
        f"{naming.name(id)}: {naming.as_written(id, own) or tr('none')}"
        for id, own in orders.items()
    ]
    return {"lines": lines, "warnings": warnings}


def _last_round(now: Round, scenario: Scenario, events: Sequence[Event]) -> Iterator[Answer]:
    """Its log, without the moves, and with only the losses and departures of a fight's stages."""
    last = now.state.last_round
    if not last or (before := now.folder.record[last].played_from) is None:
        return
    for line in log.narrate(scenario, events):
        is_told = line.kind in _TOLD_OF_A_STAGE if line.depth > 1 else line.kind not in _UNTOLD
        if is_told and events[line.event]["turn"] >= before.turn:
            yield {"kind": line.kind, "text": line.text}
