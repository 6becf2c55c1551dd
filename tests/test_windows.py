"""What Windows does differently, in few tests, since CI runs them under Wine too."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from inapp import serving
from sandbox import AIRSIM
from seated import seats_of

import airsim
from airsim.base import files
from airsim.features.umpire.gamefolder import GameFolder

pytestmark = pytest.mark.slow

TRY_THE_LOCK = """
import sys, filelock
try:
    filelock.FileLock(sys.argv[1], timeout=0).acquire()
except filelock.Timeout:
    sys.exit(3)
"""


def have_ended(processes):
    _, alive = psutil.wait_procs(processes, timeout=20)
    return all(one.status() == psutil.STATUS_ZOMBIE for one in alive)


def test_a_file_that_is_open_for_a_moment_is_replaced():
    path = files.write_text(Path("итоги дня.csv"), "old")
    threading.Timer(0.1, path.open().close).start()
    assert files.write_text(path, "new").read_text() == "new"


@pytest.mark.skipif(os.name != "nt", reason="other systems replace an open file")
def test_a_file_that_stays_open_is_named_and_kept():
    path = files.write_text(Path("итоги дня.csv"), "old")
    with path.open(), pytest.raises(OSError, match="open in another program"):
        files.write_text(path, "new")
    assert (os.listdir(), path.read_text()) == ([path.name], "old")


@pytest.mark.parametrize("code_page", ["cp866", "cp1251"])
def test_russian_is_printed_in_the_code_page_of_the_console(code_page, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", code_page)
    command = [*AIRSIM, "odds", "ЛаГГ-3", "против", "Ме-109", "--lang", "ru"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode(code_page)
    assert "Небо удерживает: a 33.7%, b 66.3%" in printed


def test_the_app_cancels_a_batch_and_leaves_no_process_when_it_is_killed(tmp_path):
    with serving(tmp_path / "наш клуб") as app:
        file = app.do("create", example="hex-331")["file"]
        job = app.do("start", kind="batch", title="", file=file, options={"runs": 5_000_000})
        while not app.do("jobs")["jobs"][job["id"]]["done"]:
            time.sleep(0.3)
        processes = psutil.Process(app.process.pid).children(recursive=True)
        app.do("jobs", cancel=job["id"])
        assert app.ended(job)["state"] == "cancelled"
        assert len(app.do("home")["unfinished"]) == 1
        app.process.kill()
        assert len(processes) > 2
        assert have_ended(processes)


def test_a_game_is_locked_against_other_processes_and_played_from_its_seats():
    folder = Path("наша игра")
    airsim.umpire("hex-331", seed=1, out=folder, plots=None)
    attempt = [sys.executable, "-c", TRY_THE_LOCK, folder / ".lock"]
    with GameFolder(folder).locked():
        assert subprocess.call(attempt) == 3
    assert subprocess.call(attempt) == 0
    with seats_of(folder) as seats:
        first = seats["soviet"].state()
        assert [one.send({})[0] for one in seats.values()] == [200, 200]
        seats["soviet"].after(first)
    assert (folder / "phase-1" / "events.jsonl").stat().st_size
