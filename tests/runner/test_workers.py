"""The same rows on any workers, and after any interruption."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pyarrow.parquet as pq
import pytest
from sandbox import AIRSIM, blue, errors_of, red, world, write

import airsim
from airsim.runner import chunkfile, running, spec

pytestmark = pytest.mark.slow

RUNS = 12_000
posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


@pytest.fixture(scope="module")
def expected():
    return airsim.batch("hex-331", runs=RUNS, seed=7, jobs=1)


def same_rows(folder, expected):
    return pq.read_table(Path(folder, "runs.parquet")).equals(expected.to_arrow())


def small_batch(out, seed=7):
    return airsim.batch("hex-331", runs=3000, seed=seed, jobs=1, out=out, plots=None)


def test_a_run_is_the_same_alone_in_any_batch_and_on_any_workers(expected):
    rows = airsim.batch("hex-331", runs=2345, seed=7, jobs=3).to_arrow()
    assert rows.equals(expected.to_arrow()[:2345])
    assert airsim.run("hex-331", seed=7, run=2344).metrics.items() <= rows.to_pylist()[-1].items()


def test_a_worker_that_dies_loses_no_rows(expected):
    killed = []

    def kill_a_worker(done, _total):
        if done == 2000:
            workers = [
                one
                for one in psutil.Process().children()
                if "popen_loky" in " ".join(one.cmdline())
            ]
            killed.append(workers[0].kill())

    batch = airsim.batch("hex-331", runs=RUNS, seed=7, jobs=2, progress=kill_a_worker)
    assert killed
    assert batch.to_arrow().equals(expected.to_arrow())
    assert batch.results == expected.results


def heed_ctrl_c():
    """A shell that runs the tests in the background tells them to ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("name", [pytest.param("SIGINT", marks=posix_only), "kill"])
def test_an_interrupted_batch_resumes_to_the_same_rows(name, expected, cli):
    airsim.new("hex-331", out=".")
    command = [
        *AIRSIM,
        "batch",
        "hex-331.yaml",
        "--runs",
        str(RUNS),
        "--seed",
        "7",
        "--jobs",
        "2",
        "--out",
        "b",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=heed_ctrl_c if name == "SIGINT" else None,
    ) as process:
        while not list(Path("b/chunks").glob("*.parquet")):
            assert process.poll() is None
            time.sleep(0.01)
        workers = psutil.Process(process.pid).children()
        # Ctrl-C reaches the whole process group, and a kill only the parent.
        if name == "SIGINT":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        _, printed = process.communicate(timeout=60)
    if name == "SIGINT":
        assert process.returncode == 130
        assert (
            printed
            == "airsim: interrupted\nWhat was done is kept. To finish: airsim batch --resume b\n"
        )
    _, alive = psutil.wait_procs(workers, timeout=2)
    assert all(one.status() == psutil.STATUS_ZOMBIE for one in alive)
    assert not Path("b/runs.parquet").exists()
    Path("hex-331.yaml").unlink()
    assert (
        cli("batch", "--resume", "b", "--no-plots", "--json").json["results"][0]["metrics"]
        == expected.metrics
    )
    assert same_rows("b", expected)


def test_a_full_disk_leaves_no_half_written_chunk(cli, monkeypatch):
    write_table = pq.ParquetWriter.write_table

    def fill_up(writer, table):
        write_table(writer, table)
        if len(list(Path("b/chunks").glob("*.parquet"))) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(pq.ParquetWriter, "write_table", fill_up)
        done = cli("batch", "hex-331", "--runs", 3000, "--seed", 7, "--jobs", 1, "--out", "b")
    assert (done.status, "No space left" in done.err, "--resume b" in done.err) == (1, True, True)
    kept = {path: path.stat().st_mtime_ns for path in Path("b/chunks").iterdir()}
    assert len(kept) == 2
    airsim.resume("b", plots=None)
    assert same_rows("b", small_batch(None))
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_chunks_that_are_damaged_or_from_another_seed_are_played_again():
    original = small_batch("b").to_arrow()
    small_batch("other", seed=8)
    first, second, _ = sorted(Path("b/chunks").iterdir())
    shutil.copy(Path("other/chunks", first.name), first)
    second.write_bytes(second.read_bytes()[:-500])
    assert airsim.resume("b", plots=None).to_arrow().equals(original)


def test_damage_anywhere_in_a_chunk_changes_nothing_or_is_noticed():
    airsim.batch("hex-331", runs=3, seed=7, out="b", plots=None)
    [path] = Path("b/chunks").iterdir()
    sound, original = path.read_bytes(), chunkfile.read(path)
    assert pq.read_metadata(path).metadata[b"layout"] == b"2"
    for place in [*range(0, len(sound), 13), sound.index(b"layout")]:
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        if read := chunkfile.read(path):
            assert (read.identity, read.metrics) == (original.identity, original.metrics)
            assert read.chunk.tallies == original.chunk.tallies
            assert read.chunk.rows.tolist() == original.chunk.rows.tolist()


def test_a_chunk_of_many_metrics_is_smaller_than_its_numbers_and_their_names():
    flights = {f"f{n}": red("Fighter") for n in range(100)} | {"enemy": blue("Fighter")}
    batch = airsim.batch(world(flights), runs=10, seed=1, out="b", plots=None)
    [path] = Path("b/chunks").iterdir()
    assert path.stat().st_size < sum(10 * 8 + len(name) for name in batch.metrics)


def test_rows_and_draws_do_not_depend_on_how_chunks_are_grouped(monkeypatch):
    monkeypatch.setattr(spec, "_FLIGHTS_IN_A_CHUNK", 40)
    options = {"overrides": {"flights.i16.present": 0.5}, "vary": {"turns": [2, 9]}, "seed": 1}
    batch = airsim.sweep("hex-331", runs=55, **options)
    whole = batch.to_arrow()
    monkeypatch.setattr(running, "VALUES_IN_A_TABLE", 15 * whole.num_columns)
    assert batch.to_arrow()["run"].num_chunks == 6
    assert batch.to_arrow().equals(whole)
    assert whole["run"].to_pylist() == [*range(55)] * 2
    flown = [sorties > 0 for sorties in whole["flight.i16.sorties"].to_pylist()]
    assert whole["flights.i16.present"].to_pylist() == flown


def test_another_batch_never_joins_a_folder(cli, monkeypatch):
    small_batch("b")
    assert small_batch("b", seed=8).folder == Path("b/hex-331-batch-seed-8")
    assert cli("batch", "raid", "--resume", "b").status == 2
    job = json.loads(Path("b/job.json").read_text("utf-8"))
    write("b/job.json", json.dumps(job | {"seed": 9}))
    assert "changed or damaged" in errors_of(airsim.resume, "b")[0].message


@pytest.mark.parametrize("guard", ["if True:", "if __name__ == '__main__':"])
def test_a_script_needs_no_main_guard_even_where_processes_are_spawned(guard):
    script = f"""
import multiprocessing, airsim
multiprocessing.set_start_method("spawn", force=True)
{guard}
    print(airsim.batch("hex-331", runs=20, seed=1, jobs=2).results[0]["runs"])
    print(len(airsim.compare("hex-331", "raid", runs=5, seed=1, jobs=2).differences))
    print(len(airsim.sweep("hex-331", vary={{"turns": [2, 3]}}, runs=5, seed=1, jobs=2).cells))
"""
    done = subprocess.run(
        [sys.executable, write("script.py", script)], capture_output=True, text=True, timeout=120
    )
    assert (done.stdout.split(), done.stderr) == (["20", "1", "2"], "")


def test_a_dask_cluster_gives_the_same_rows_though_a_worker_is_killed(expected):
    from distributed import Client, LocalCluster

    airsim.new("hex-331", out="mine.yaml")
    scenario = airsim.load("mine.yaml")
    Path("mine.yaml").unlink()  # The workers have nothing but what they are sent.
    options = {
        "n_workers": 2,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster) as client:
        workers = list(client.run(os.getpid).values())

        def kill_a_worker(done, _total):
            if done == 2000:
                psutil.Process(workers.pop()).kill()

        batch = airsim.batch(
            scenario, runs=RUNS, seed=7, scheduler=cluster.scheduler_address, progress=kill_a_worker
        )
    assert len(workers) == 1
    assert (
        batch.to_arrow()
        .drop_columns("scenario")
        .equals(expected.to_arrow().drop_columns("scenario"))
    )
