"""The record of a game between two players: its start, and an entry for each call that changed it.

Adding an entry is the only commit, so a game is always as it was before a call or as it is after.
Every other file in the game's folder follows from the record, and can be made again.
"""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.engine.live import Sent
from airsim.version import FORMAT, stamp

RECORD = "record"
Data = dict[str, Any]


@dataclass(frozen=True)
class State:
    """Where a game stands. A round is the turns that are played on one exchange of orders."""

    settings: Data
    roster: Data  # as the coming or the running phase begins
    # For each phase that has ended: the number of the entry that holds it, and its score.
    phases: list[Data] = field(default_factory=list)
    # Sites that the organiser has added, hidden or revealed, each for all phases `after` one.
    lasting: list[Data] = field(default_factory=list)
    last_round: int = 0  # the entry that played it
    conceded: str | None = None  # the side that has given up, which ends the game

    # The running phase
    turn: int = 0  # the next to play, once a round has been played
    opening: dict[str, Data] = field(default_factory=dict)  # by side: orders laid over its scenario
    opening_dice: Data | None = None
    sent: list[Sent] = field(default_factory=list)  # all that came after those
    planned: list[str] = field(default_factory=list)  # sides for which the computer has planned it

    # The coming round
    received: dict[str, Data] = field(default_factory=dict)  # by side: its orders by flight
    dice: Data | None = None
    taken_back: int = 0  # how often it has been played already

    @property
    def has_fresh_ground(self) -> bool:
        """Has the ground been changed since the last round was played?"""
        return any("ground" in one and one["turn"] >= self.turn for one in self.sent[-1:])

    def position(self) -> "State":
        """Without the coming round's orders and dice, which change nothing until it is played."""
        return replace(self, received={}, dice=None)


@dataclass(frozen=True)
class Entry:
    """`call` is a fingerprint of what the call was given, and `state` is the game after it."""

    call: str
    state: State
    played_from: State | None = None  # if it played a round: the game with both sides' orders in
    # That round's `events` from the start of its phase, its `scenario` and `forces` at that start,
    # its `metrics`, and the `position` unless the phase has ended.
    result: Data | None = None
    undoes: int = 0  # the entry whose round it takes back
    edits: list[Data] = field(default_factory=list)  # the roster and settings, as edited by hand


class Record:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[int, Entry] = {}
        names = os.listdir(folder) if folder.is_dir() else ()
        stems = [name.removesuffix(".json") for name in names]
        self.last = max((int(stem) for stem in stems if stem.isdecimal()), default=0)

    @property
    def state(self) -> State:
        return self[self.last].state

    def __getitem__(self, number: int) -> Entry:
        if number not in self._read:
            path = self._file(number)
            stored = read_stored(path)
            try:
                before = stored["played_from"]
                self._read[number] = Entry(
                    stored["call"],
                    State(**stored["state"]),
                    before and State(**before),
                    stored["result"],
                    stored["undoes"],
                    stored["edits"],
                )
            except (LookupError, TypeError):
                raise damaged(path) from None
        return self._read[number]

    def result(self, number: int) -> Data:
        if (result := self[number].result) is None:
            raise damaged(self._file(number))
        return result

    def append(self, entry: Entry, check: Callable[[], object] = dict) -> None:
        """`check` can read the entry already, and may refuse it."""
        self._read[self.last + 1] = entry
        try:
            check()
        finally:
            del self._read[self.last + 1]
        self.folder.mkdir(exist_ok=True)
        text = json.dumps(stamp() | asdict(entry), ensure_ascii=False, allow_nan=False)
        files.write_text(self._file(self.last + 1), text + "\n")
        self.last += 1

    def _file(self, number: int) -> Path:
        return self.folder / f"{number:05}.json"


def read_stored(path: Path) -> Mapping[str, Any]:
    try:
        stored: Mapping[str, Any] = json.loads(files.allowed(path).read_bytes())
        found = stored["format"]
    except (OSError, ValueError, LookupError, TypeError):
        raise damaged(path) from None
    if found != FORMAT:
        message = tr("this airsim reads format {own}, not {found}", own=FORMAT, found=found)
        raise InputError(Problem(message, str(path)))
    return stored


def damaged(path: Path) -> InputError:
    message = tr("this file is missing or damaged; restore it from a copy")
    return InputError(Problem(message, str(path)))
