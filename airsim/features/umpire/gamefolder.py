"""The files of a game between two players.

roster.yaml says which phase is next. It is written last, so a phase is either played or not.
"""

import itertools
import json
from functools import cached_property
from pathlib import Path

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.files import Destination, Under
from airsim.base.language import tr
from airsim.reading.commandline import flag
from airsim.reading.yamlfile import dump_yaml
from airsim.scenario.formats.campaign import Campaign, Roster, load_roster
from airsim.scenario.formats.orders import Orders
from airsim.scenario.formats.umpire import UmpireSpec, load_umpire
from airsim.version import FORMAT, stamp

_MARK = "umpire.yaml"


def is_game(folder: Path) -> bool:
    return (folder / _MARK).is_file()


class GameFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.roster_file = path / "roster.yaml"

    @staticmethod
    def begin(out: Destination, campaign: Campaign, settings: UmpireSpec) -> "GameFolder":
        if not isinstance(out, Under) and is_game(files.at_home(out)):
            message = tr(
                "this folder holds a game; give it as the first argument, or name a new one"
            )
            raise InputError(Problem(message, str(out)))
        label = f"{files.slug(settings.game)}-game"
        path = files.claim(out, label, campaign.to_dict(), fresh=isinstance(out, Under))
        assert path is not None
        if is_game(path):  # It lies inside a folder that held something else.
            raise InputError(Problem(tr("this folder holds a game; name a new one"), str(path)))
        folder = GameFolder(path)
        files.write_json(path / "campaign.json", stamp() | campaign.to_dict())
        folder.write_roster(campaign.fresh_roster())
        folder.write_settings(settings)
        return folder

    @cached_property
    def campaign(self) -> Campaign:
        path = self.path / "campaign.json"
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] == FORMAT:
                return Campaign.from_dict(stored)
            message = tr(
                "this airsim reads format {own}, not {found}", own=FORMAT, found=stored["format"]
            )
        except (OSError, ValueError, LookupError, TypeError):
            message = tr("this file is missing or damaged; restore it from a copy")
        raise InputError(Problem(message, str(path)))

    def settings(self) -> UmpireSpec:
        return load_umpire(self.path / _MARK, self.campaign.sides)

    def write_settings(self, settings: UmpireSpec) -> None:
        document = stamp() | {key: getattr(settings, key) for key in ("game", "seed", "languages")}
        if settings.computer:
            document["computer"] = list(settings.computer)
        if settings.budget is not None:
            document["budget"] = settings.budget
        comment = tr("Not for players: the seed gives away the dice.")
        files.write_text(self.path / _MARK, dump_yaml(document, comment))

    def roster(self) -> Roster:
        roster = load_roster(self.roster_file, self.campaign, may_be_over=True)
        number = roster.next_phase
        # A kill can leave the coming phase's roster behind, and then it is this very one.
        played = self.before(number).exists() and self._before(number) != roster
        if played or (number > 1 and not self.before(number - 1).exists()):
            message = tr(
                "next_phase does not match the phases played; "
                "put it back, and use {option} to take one back",
                option=flag("undo"),
            )
            raise InputError(Problem(message, str(self.roster_file)))
        return roster

    def write_roster(self, roster: Roster, path: Path | None = None) -> None:
        comment = tr("You may correct this roster between phases. It is not for players.")
        files.write_text(path or self.roster_file, dump_yaml(roster.to_dict(), comment))

    def commit(self, before: Roster, after: Roster) -> None:
        self.write_roster(before, self.before(before.next_phase))
        self.write_roster(after)

    def take_back(self) -> Path:
        """Returns where the last phase's files are now. Nothing is deleted."""
        number = self.roster().next_phase - 1
        if not number:
            raise InputError(Problem(tr("no phase has been played yet"), str(self.path)))
        before = self._before(number)
        shelves = (self.path / "taken-back" / f"phase-{number}-{n}" for n in itertools.count(1))
        shelf = next(path for path in shelves if not path.exists())
        shelf.mkdir(parents=True)
        (shelf / "roster-after.yaml").write_bytes(self.roster_file.read_bytes())
        later = {"handouts": self.handouts(number + 1), "next": self.phase(number + 1)}
        later["report.html"] = self.path / "report.html"
        for name, path in later.items():
            if path.exists():
                path.rename(shelf / name)
        self.write_roster(before)
        return self.phase(number).rename(shelf / "played")

    def phase(self, number: int) -> Path:
        return self.path / f"phase-{number}"

    def before(self, number: int) -> Path:
        return self.phase(number) / "roster-before.yaml"

    def _before(self, number: int) -> Roster:
        return load_roster(self.before(number), self.campaign)

    def orders_file(self, number: int, side: str) -> Path:
        return self.phase(number) / f"{self._name_of(side)}.orders.yaml"

    def write_orders(self, game: str, number: int, orders: Orders) -> None:
        by_flight = {id: node.plain() for id, node in orders.by_flight.items()}
        head = {"game": game, "phase": number, "side": orders.side}
        self.phase(number).mkdir(exist_ok=True)
        document = stamp() | head | {"orders": by_flight}
        files.write_text(self.orders_file(number, orders.side), dump_yaml(document))

    def handouts(self, number: int, side: str | None = None) -> Path:
        name = "final" if number > len(self.campaign.phases) else f"phase-{number}"
        folder = self.path / "handouts" / name
        return folder if side is None else folder / self._name_of(side)

    def _name_of(self, side: str) -> str:
        sides = self.campaign.sides
        distinct = len(set(map(files.slug, sides))) == len(sides)
        return files.slug(side) + ("" if distinct else f"-{sides.index(side) + 1}")
