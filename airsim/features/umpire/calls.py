"""One call on a stored game: under its lock, with what the organiser has edited by hand."""

from collections.abc import Callable
from dataclasses import replace

from airsim.base.language import tr
from airsim.features.umpire.gamefolder import GameFolder
from airsim.features.umpire.migration import migrate
from airsim.features.umpire.paperwork import Paperwork
from airsim.features.umpire.record import Entry
from airsim.features.umpire.report import UmpireResult, result_of, what_was_played
from airsim.features.umpire.rounds import Round
from airsim.features.umpire.umpire import Umpire
from airsim.reading.commandline import command_line
from airsim.runner.worker_options import WorkerOptions
from airsim.scenario.formats.umpire import load_umpire

Decide = Callable[[Umpire], Entry]


def go_on(
    folder: GameFolder,
    call: str,
    decide: Decide,
    workers: WorkerOptions,
    image_format: str | None,
    *,
    is_undo: bool,
) -> UmpireResult:
    with folder.locked():
        if not folder.record.last:
            migrate(folder)
            del folder.record
            Paperwork(folder, None).note_as_whole()
        record, paperwork = folder.record, Paperwork(folder, image_format)
        acting = Umpire(folder, record.state, workers)
        last = record[record.last]
        if paperwork.is_repeat(call):
            paperwork.note_repeat(is_awaited=False)
            acting.said.append(tr("This was done already; only its files were left to write."))
            return conclude(folder, paperwork, acting, last)
        if paperwork.is_behind and last.result is not None:
            acting.said.append(what_was_played(last, acting.round))
        entry = commit(acting, paperwork, decide, is_undo=is_undo)
        return conclude(folder, paperwork, acting, entry)


def commit(
    acting: Umpire, paperwork: Paperwork, decide: Decide, *, is_undo: bool = False
) -> Entry | None:
    """Add the call's entry to the record, unless it changes nothing. The game must be locked."""
    folder = acting.folder
    if paperwork.is_behind:
        paperwork.note_repeat(is_awaited=True)
        acting.notices += paperwork.bring_up_to_date(acting.round)
    settings, roster = paperwork.edited_settings(), paperwork.edited_roster()
    placed = [] if is_undo else paperwork.edited_orders(acting.round)
    if settings is not None:
        acting.change_settings(load_umpire(settings, folder.campaign.sides))
    if roster is not None and not is_undo:
        acting.correct_roster(roster)
    acting.take_orders(placed)
    entry = replace(decide(acting), edits=[one for one in (settings, roster) if one])
    return entry if store(acting, entry) else None


def store(acting: Umpire, entry: Entry) -> bool:
    """Returns whether it changes anything."""
    if is_news := entry.state != acting.folder.record.state:
        acting.folder.record.append(entry, acting.round.check)
    return is_news


def conclude(
    folder: GameFolder, paperwork: Paperwork, acting: Umpire, entry: Entry | None
) -> UmpireResult:
    now = acting.round if acting.folder is folder else Round(folder, folder.record.state)
    try:
        acting.notices += paperwork.bring_up_to_date(now)
    except BaseException as error:
        error.add_note(
            tr(
                "The game has taken this call. To finish writing its files: {command}",
                command=command_line("umpire", folder.path, wait=True),
            )
        )
        raise
    if entry is not None and entry.result is not None:
        acting.said.append(what_was_played(entry, now))
    if entry is not None and entry.undoes:
        text = tr(
            "Phase {number} is taken back to turn {turn}. The orders and results are in {folder}"
        )
        acting.said.append(
            text.format(
                number=now.number,
                turn=now.turns.start,
                folder=paperwork.shelf(folder.record.last) / "played",
            )
        )
    notices = [*now.campaign.notices, *acting.notices]
    return result_of(now, acting.said, notices, paperwork.orders_taken_back(now))
