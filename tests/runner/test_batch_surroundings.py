"""Batches in odd folders, on bare systems, and inside a program's own threads and processes."""

import gc
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from sandbox import AIRSIM, write

import airsim
from airsim.engine.phase.metrics import METRICS, Metric
from airsim.runner.gc_tuning import fewer_collections

pytestmark = pytest.mark.slow


def rows_of(seed=1, **options):
    return airsim.batch("hex-331", runs=30, seed=seed, plots=None, **options).to_arrow()


def test_a_parallel_batch_needs_no_other_program(tmp_path):
    done = subprocess.run(
        [*AIRSIM, "batch", "hex-331", "--runs", "30", "--jobs", "2", "--no-plots"],
        env=os.environ | {"PATH": str(tmp_path)},
        capture_output=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no colon in a name")
@pytest.mark.parametrize("out", ["run-16:07", "file:x", "100%20 #1?", "вылет: 2"])
def test_a_folder_name_is_never_taken_for_a_uri(out, cli):
    command = "batch", "--no-plots", "--json"
    assert cli(*command, "hex-331", "--runs", 30, "--seed", 1, "--out", out).status == 0
    [chunk] = Path(out, "chunks").iterdir()
    written = chunk.stat().st_mtime_ns
    Path(out, "runs.parquet").unlink()
    assert cli(*command, "--resume", out).status == 0
    assert chunk.stat().st_mtime_ns == written
    with Path(out, "runs.parquet").open("rb") as file:
        assert pq.read_table(file).equals(rows_of())


def test_a_batch_works_inside_a_pool_of_processes():
    script = """
import multiprocessing, airsim

def play(jobs):
    return airsim.batch("hex-331", runs=30, seed=1, jobs=jobs)

if __name__ == "__main__":
    with multiprocessing.Pool(1) as pool:
        batch = pool.apply(play, [2])
    print(batch.to_arrow().equals(play(1).to_arrow()))
"""
    done = subprocess.run(
        [sys.executable, write("script.py", script)], capture_output=True, text=True, timeout=120
    )
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_batches_in_several_threads_give_their_own_rows():
    seeds, jobs, before = [1, 2, 3, 3], [1, 2, 1, 1], gc.get_threshold()
    with ThreadPoolExecutor(4) as threads:
        rows = list(threads.map(lambda s, j: rows_of(s, jobs=j, out="b"), seeds, jobs))
    assert rows == [rows_of(seed) for seed in seeds]
    assert gc.get_threshold() == before


def test_what_a_program_registers_reaches_worker_processes(monkeypatch):
    monkeypatch.setitem(METRICS, "phase.answer", Metric("phase", "answer", lambda sky, _: 42))
    assert rows_of(jobs=2)["answer"].to_pylist() == [42] * 30


@pytest.fixture
def _threshold_restored():
    before = gc.get_threshold()
    yield
    gc.set_threshold(*before)


@pytest.mark.usefixtures("_threshold_restored")
def test_the_collector_is_left_as_it_was_though_threads_overlap():
    gc.set_threshold(123, 4, 5)
    entered, may_leave = threading.Event(), threading.Event()

    def outlast():
        with fewer_collections():
            entered.set()
            may_leave.wait()

    thread = threading.Thread(target=outlast)
    with fewer_collections():
        thread.start()
        entered.wait()
    meanwhile = gc.get_threshold()
    may_leave.set()
    thread.join()
    assert (meanwhile[0] > 123, gc.get_threshold()) == (True, (123, 4, 5))


@pytest.mark.usefixtures("_threshold_restored")
def test_a_program_that_sets_the_collector_has_its_way():
    for threshold in (0, 1_000_000):
        gc.set_threshold(threshold)
        with fewer_collections():
            assert gc.get_threshold()[0] == threshold
    gc.set_threshold(700)
    with fewer_collections():
        gc.set_threshold(900)
    assert gc.get_threshold()[0] == 900
