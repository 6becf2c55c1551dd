"""The folder of a game between two players: its start, its record, and where its files lie."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.files import Destination, Under
from airsim.base.language import tr
from airsim.features.umpire.record import RECORD, Data, Record, damaged, read_stored
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.formats.umpire import UmpireSpec, load_umpire
from airsim.version import stamp

_SETTINGS = "umpire.yaml"


def is_game(folder: Path) -> bool:
    return (folder / _SETTINGS).is_file() or (folder / RECORD / "00001.json").is_file()


class GameFolder:
    """`start` is the campaign of a game that has not been stored yet."""

    def __init__(self, path: Path, start: Mapping[str, Any] | None = None) -> None:
        self.path, self._unstored = path, start
        self.roster_file, self.settings_file = path / "roster.yaml", path / _SETTINGS
        self._campaigns: dict[str, Campaign] = {}

    @staticmethod
    def claim(out: Destination, campaign: Campaign, game: str) -> "GameFolder":
        if not isinstance(out, Under) and is_game(files.expand_home(out)):
            message = tr(
                "this folder holds a game; give it as the first argument, or name a new one"
            )
            raise InputError(Problem(message, str(out)))
        start = campaign.to_dict()
        path = files.claim(out, f"{files.slug(game)}-game", start, fresh=isinstance(out, Under))
        assert path is not None
        return GameFolder(path, start)

    def afresh(self) -> "GameFolder":
        """The same game for another thread, or as it is now. Its start is not read again."""
        other = GameFolder(self.path, self._start)
        other._campaigns = self._campaigns
        return other

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Calls that come at once take turns, and each finds what the one before has left.

        A thread that holds the lock may take it again.
        """
        with FileLock(files.allowed(self.path / ".lock").resolve(), is_singleton=True):
            vars(self).pop("record", None)
            yield

    def store_start(self) -> None:
        if is_game(self.path):  # It lies inside a folder that held something else.
            raise InputError(
                Problem(tr("this folder holds a game; name a new one"), str(self.path))
            )
        files.write_json(self.path / "campaign.json", stamp() | dict(self._start))

    @cached_property
    def record(self) -> Record:
        return Record(self.path / RECORD)

    @property
    def campaign(self) -> Campaign:
        return self.campaign_with(self.record.state.lasting if self.record.last else [])

    def settings(self) -> UmpireSpec:
        source = self.record.state.settings if self.record.last else self.settings_file
        return load_umpire(source, self.campaign.sides)

    def campaign_with(self, lasting: Sequence[Data]) -> Campaign:
        """With the organiser's lasting changes to sites, in each later phase that has that map."""
        if (key := files.fingerprint(lasting)) not in self._campaigns:
            start = copy.deepcopy(dict(self._start))
            try:
                scenarios = [phase["scenario"] for phase in start["phases"]]
                for change in lasting:
                    for scenario in scenarios[change["after"] :]:
                        _carry_into(scenario, change, scenarios[change["after"] - 1])
                for picture in _pictures_in(start):
                    if (own := self._own_picture(picture)).is_file():
                        picture["file"] = str(own.absolute())
                self._campaigns[key] = Campaign.from_dict(start)
            except (LookupError, TypeError):
                raise damaged(self.path / "campaign.json") from None
        return self._campaigns[key]

    def keep_pictures(self) -> None:
        """A copy of each board's picture travels with the game."""
        for picture in _pictures_in(self._start):
            source, own = Path(picture["file"]), self._own_picture(picture)
            if not own.exists() and files.is_allowed(source) and source.is_file():
                with files.replacing(own) as scratch:
                    scratch.write_bytes(source.read_bytes())

    def phase(self, number: int) -> Path:
        return self.path / f"phase-{number}"

    def orders_file(self, number: int, turn: int, side: str) -> Path:
        """A `turn` of 0 stands for a phase's first round, here and below."""
        return self.phase(number) / f"{self._name_of(side)}{_turn_mark(turn)}.orders.yaml"

    def handouts(self, number: int, turn: int = 0, side: str | None = None) -> Path:
        is_over = number > len(self._start["phases"])
        folder = (
            self.path / "handouts" / ("final" if is_over else f"phase-{number}{_turn_mark(turn)}")
        )
        return folder if side is None else folder / self._name_of(side)

    def last_handouts(self, side: str | None = None) -> Path:
        return self.handouts(len(self._start["phases"]) + 1, 0, side)

    @cached_property
    def _start(self) -> Mapping[str, Any]:
        return self._unstored or read_stored(self.path / "campaign.json")

    def _own_picture(self, picture: Data) -> Path:
        return self.path / f"picture-{files.fingerprint(picture['file'])[:8]}"

    def _name_of(self, side: str) -> str:
        sides = self.campaign.sides
        distinct = len(set(map(files.slug, sides))) == len(sides)
        return files.slug(side) + ("" if distinct else f"-{sides.index(side) + 1}")


def _turn_mark(turn: int) -> str:
    return f"-turn-{turn}" if turn else ""


def _pictures_in(start: Mapping[str, Any]) -> list[Data]:
    maps = [phase["scenario"]["map"] for phase in start["phases"]]
    return [one["picture"] for one in maps if "picture" in one]


def _carry_into(scenario: Data, change: Data, made_in: Data) -> None:
    id, entry = change["id"], change["entry"]
    holders = [
        one for key in ("airfields", "sites", "flights") if id in (one := scenario.get(key, {}))
    ]
    if "side" in entry and not holders and scenario["map"] == made_in["map"]:
        scenario.setdefault(change["section"], {})[id] = copy.deepcopy(entry)
    elif "side" not in entry and holders and id not in scenario.get("flights", {}):
        holders[0][id].pop("revealed", None)
        holders[0][id] |= entry
