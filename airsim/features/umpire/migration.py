"""A record for a game that release 0.2 stored, which kept its state in its files alone."""

import shutil
from dataclasses import replace
from pathlib import Path

from airsim.base import files
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.record import RECORD, Data, Entry, Record, State, damaged, read_stored
from airsim.game.files import PHASE_FILE, read_run
from airsim.reading.yamlfile import read_yaml
from airsim.scenario.formats.roster import load_roster
from airsim.scenario.formats.umpire import load_umpire


def migrate(folder: GameFolder) -> None:
    """None of its files changes, and the record appears whole or not at all."""
    campaign = folder.campaign_with([])
    settings = load_umpire(folder.settings_file, campaign.sides).to_dict()
    roster = load_roster(folder.roster_file, campaign, may_be_over=True)
    scratch = folder.path / f".{RECORD}.part"
    shutil.rmtree(scratch, ignore_errors=True)
    record, state = Record(scratch), State(settings, roster.to_dict())

    def waiting(number: int, state: State) -> State:
        paths = {side: folder.orders_file(number, 0, side) for side in campaign.sides}
        received = {
            side: _plain(path).get("orders") or {} for side, path in paths.items() if path.exists()
        }
        dice = folder.phase(number) / "table.dice.yaml"
        return replace(state, received=received, dice=_plain(dice) if dice.exists() else None)

    for number in range(1, roster.next_phase):
        phase = folder.phase(number)
        if not (phase / "roster-before.yaml").is_file():
            raise damaged(phase / "roster-before.yaml")
        before = load_roster(phase / "roster-before.yaml", campaign).to_dict()
        played_from, events = waiting(number, replace(state, roster=before)), read_run(phase)[1]
        ended = {"entry": record.last + 1, "score": events[-1]["score"]}
        state = replace(state, phases=[*state.phases, ended], last_round=record.last + 1)
        result = {"events": events, "metrics": {}, **read_stored(phase / PHASE_FILE)["start"]}
        record.append(Entry("", state, played_from, result))
    record.append(Entry("", waiting(roster.next_phase, state)))
    files.patiently(scratch.rename, folder.path / RECORD)


def _plain(path: Path) -> Data:
    plain: Data = read_yaml(path, []).plain()
    return plain
