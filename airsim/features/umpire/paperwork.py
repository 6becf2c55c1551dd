"""The files that follow from a game's record. Writing them can be broken off, and done again.

The organiser may edit the roster and the settings, so those are also read back here.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from airsim.base import files, language
from airsim.base.errors import Notice
from airsim.base.language import tr
from airsim.features.umpire.briefing import briefing_for
from airsim.features.umpire.ending import write_final_report
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.handouts import hand_out
from airsim.features.umpire.record import Data, Entry, State
from airsim.features.umpire.rounds import Round, scenario_of, whole_events
from airsim.game.files import PHASE_FILE, write_run
from airsim.reading.commandline import flag
from airsim.reading.nodes import from_python
from airsim.reading.yamlfile import dump_yaml, read_yaml
from airsim.scenario.formats.roster import load_roster
from airsim.scenario.formats.umpire import load_umpire
from airsim.version import stamp


class Paperwork:
    def __init__(self, folder: GameFolder, image_format: str | None) -> None:
        self._folder, self._image_format = folder, image_format
        self._note = folder.path / ".written"
        # The last `entry` whose files are whole, and a fingerprint of each scenario file written.
        self._written: Data = {"entry": 0, "broken_off": 0, "scenarios": {}}
        with suppress(OSError, ValueError, TypeError):
            self._written |= json.loads(self._note.read_bytes())
        # The seats write logs and handouts later than the rest, so those have their own entry.
        self._written.setdefault("results", self._written["entry"])

    @property
    def is_behind(self) -> bool:
        return bool(self._written["entry"] != self._folder.record.last)

    def edited_roster(self) -> Data | None:
        """The roster in the folder, if it is not one that the record has had it hold."""
        campaign = self._folder.campaign
        return self._edited(
            self._folder.roster_file,
            lambda state: state.roster,
            lambda path: load_roster(path, campaign, may_be_over=True).to_dict(),
        )

    def edited_settings(self) -> Data | None:
        sides = self._folder.campaign.sides
        return self._edited(
            self._folder.settings_file,
            lambda state: state.settings,
            lambda path: load_umpire(path, sides).to_dict(),
        )

    def edited_orders(self, now: Round) -> list[Path]:
        """Orders files for the coming round that somebody has put into the folder, or changed."""
        found = []
        for side in now.sides:
            path = self._folder.orders_file(now.number, now.state.turn, side)
            held = (
                {"orders": now.state.received[side] or "same"}
                if side in now.state.received
                else None
            )
            if path.exists():
                orders = {"orders": read_yaml(path, []).get("orders").plain() or "same"}
                found += [] if held and _comparable(held) == _comparable(orders) else [path]
        return found

    def is_repeat(self, call: str) -> bool:
        """Of the last call, if that was broken off and has not been repeated yet."""
        record = self._folder.record
        was_broken_off = self.is_behind or self._written["broken_off"] == record.last
        return was_broken_off and record[record.last].call == call

    def note_repeat(self, is_awaited: bool) -> None:
        self._written["broken_off"] = self._folder.record.last if is_awaited else 0

    def bring_up_to_date(self, now: Round) -> list[Notice]:
        """`now` is the round that the record has come to."""
        self._keep_what_can_be_edited(now)
        folder, record = self._folder, self._folder.record
        folder.keep_pictures()
        rounds = [phase["entry"] for phase in now.state.phases]
        for number, played in enumerate(
            [*rounds, *([now.state.last_round] if now.state.turn else [])], 1
        ):
            place, has_ended = folder.phase(number), played in rounds
            lacks_plots = self._image_format and has_ended and not any(place.glob("map.*"))
            if (
                played > self._written["results"]
                or lacks_plots
                or not (place / PHASE_FILE).exists()
            ):
                self._write_phase(number, record[played], now)
        notices = list[Notice]()
        if now.is_over:
            write_final_report(now)
        else:
            notices += self._write_scenario(now)
        for side in now.campaign.sides:
            with language.speaking(now.settings.languages.get(side)):
                briefing = briefing_for(now, side)
                if briefing.today or briefing.earlier or briefing.ending:
                    hand_out(now.handouts(side), briefing, with_map=self._image_format is not None)
        self.note_as_whole()
        return notices

    def write_what_can_be_edited(self, now: Round) -> None:
        """These cannot wait, or they would be taken for edits. The rest is left for later."""
        self._keep_what_can_be_edited(now)
        self._written["entry"] = self._folder.record.last
        files.write_json(self._note, self._written)

    def note_as_whole(self) -> None:
        """Note that the files are those of the record's last entry."""
        self._written["entry"] = self._written["results"] = self._folder.record.last
        files.write_json(self._note, self._written)

    def _keep_what_can_be_edited(self, now: Round) -> None:
        folder, record = self._folder, self._folder.record
        if self.is_behind and record[record.last].undoes:
            self._shelve(record[record.last])
        elif self.is_behind and record.last > 1 and record[record.last - 1].state.conceded:
            self._shelve_ending(now)
        if self.edited_settings() is None:
            comment = tr("Not for players: the seed gives away the dice.")
            self._keep(folder.settings_file, stamp() | now.state.settings, comment)
        if self.edited_roster() is None:
            comment = tr("You may correct this roster between phases. It is not for players.")
            self._keep(folder.roster_file, now.state.roster, comment)
        if not now.is_over:
            self._write_orders(now.state, folder.phase(now.number))

    def orders_taken_back(self, now: Round) -> dict[str, Path]:
        """By side, the file of the orders with which the coming round was last played."""
        record, undo = self._folder.record, self._folder.record.last
        while now.state.taken_back and undo and not record[undo].undoes:
            undo -= 1
        if not (now.state.taken_back and undo):
            return {}
        names = {
            side: self._folder.orders_file(now.number, now.state.turn, side).name
            for side in now.sides
        }
        return {side: self.shelf(undo) / "played" / name for side, name in names.items()}

    def shelf(self, undo: int) -> Path:
        """Where the files of the round lie that this entry has taken back."""
        before = self._folder.record[undo].state
        return (
            self._folder.path / "taken-back" / f"phase-{before.roster['next_phase']}-entry-{undo}"
        )

    def _edited(
        self, path: Path, part: Callable[[State], Data], read: Callable[[Path], Data]
    ) -> Data | None:
        record = self._folder.record
        if not path.exists():
            return None
        # After a call that was broken off, the file may still be that of the entry before.
        numbers = range(max(1, record.last - self.is_behind), record.last + 1)
        known = [_comparable(part(record[number].state)) for number in numbers]
        known += map(_comparable, record[record.last].edits if self.is_behind else ())
        if _comparable(read_yaml(path, []).plain()) in known:
            return None
        return None if _comparable(found := read(path)) in known else found

    def _keep(self, path: Path, document: Data, comment: str) -> None:
        if not path.exists() or _comparable(read_yaml(path, []).plain()) != _comparable(document):
            files.write_text(path, dump_yaml(document, comment))

    def _shelve(self, undo: Entry) -> None:
        """Nothing is deleted."""
        folder, record = self._folder, self._folder.record
        shelf, later = self.shelf(record.last), record[record.last - 1].state
        number, next_number = undo.state.roster["next_phase"], later.roster["next_phase"]
        rosters = [later.roster, *(one for one in undo.edits if "next_phase" in one)]
        shelf.mkdir(parents=True, exist_ok=True)
        files.write_text(shelf / "roster-after.yaml", dump_yaml(rosters[-1]))
        moving = {"handouts": folder.handouts(next_number, later.turn)}
        moving |= {"next": folder.phase(next_number)} if next_number > number else {}
        moving |= {"report.html": folder.path / "report.html", "played": folder.phase(number)}
        for name, path in moving.items():
            if path.exists() and not (shelf / name).exists():
                files.patiently(path.rename, shelf / name)
        played_from = record[undo.undoes].played_from
        assert played_from is not None
        self._write_orders(played_from, shelf / "played")

    def _shelve_ending(self, now: Round) -> None:
        """After a concession has been taken back."""
        folder = self._folder
        for path in () if now.is_over else (folder.last_handouts(), folder.path / "report.html"):
            if path.exists():
                self.shelf(folder.record.last).mkdir(parents=True, exist_ok=True)
                files.patiently(path.rename, self.shelf(folder.record.last) / path.name)

    def _write_phase(self, number: int, entry: Entry, now: Round) -> None:
        """As far as it has been played. Its last file says that it is whole."""
        folder, phase = self._folder.phase(number), now.campaign.phases[number - 1]
        result, before = entry.result, entry.played_from
        assert result is not None
        assert before is not None
        told, has_ended = whole_events(result), "position" not in result
        for state in now.earlier_rounds(entry):
            self._write_orders(state, folder)
        plots = self._image_format if has_ended else None
        write_run(folder, scenario_of(result), told, result["metrics"], phase.title, plots)
        names = {"name": phase.name} | ({"russian": phase.russian} if phase.russian else {})
        start = {"start": {key: result[key] for key in ("scenario", "forces")}}
        sent = {"sent": result["sent"]} if result.get("sent") else {}
        files.write_json(folder / PHASE_FILE, stamp() | names | start | sent)

    def _write_orders(self, state: State, place: Path) -> None:
        number = state.roster["next_phase"]
        place.mkdir(exist_ok=True)
        head = {"game": state.settings["game"], "phase": number}
        head |= {"turn": state.turn} if state.turn else {}
        for side in self._folder.campaign.sides:
            path = place / self._folder.orders_file(number, state.turn, side).name
            if side in state.received:
                orders = state.received[side] or "same"
                self._keep(path, stamp() | head | {"side": side, "orders": orders}, "")
            else:  # Orders that were dropped or set aside are still in the record.
                path.unlink(missing_ok=True)
        if state.dice is not None:
            mark = f"-turn-{state.turn}" if state.turn else ""
            self._keep(place / f"table{mark}.dice.yaml", state.dice, "")

    def _write_scenario(self, now: Round) -> Iterator[Notice]:
        path = self._folder.phase(now.number) / "scenario.yaml"
        text, written = dump_yaml(now.whole().to_dict()), self._written["scenarios"]
        was = written.get(str(now.number))
        if (
            was
            and path.exists()
            and _mark(found := path.read_bytes()) not in (was, _mark(text.encode()))
        ):
            kept = path.with_name(f"scenario-edited-{_mark(found)[:6]}.yaml")
            path.replace(kept)
            message = tr(
                "this file is only a copy of the position, so your edit is not played. It is kept "
                "as {name}; to change the position, use {option}",
                name=kept.name,
                option=flag("ground"),
            )
            yield Notice(message, str(path), code="edit_not_played")
        files.write_text(path, text)
        self._written["scenarios"] = {str(now.number): _mark(text.encode())}


def _comparable(document: Data) -> object:
    """As a file spells it, whichever airsim wrote it."""
    kept = {key: value for key, value in document.items() if key not in stamp()}
    return from_python(kept).plain()


def _mark(data: bytes) -> str:
    return files.fingerprint(data.decode("latin-1"))
