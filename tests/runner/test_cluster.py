"""Dask clusters that are set up wrongly, or that grow. All of them are on loopback."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import airsim
from airsim.engine.phase.metrics import METRICS, Metric
from airsim.runner import spec, workers

pytestmark = pytest.mark.slow

LOOPBACK = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"
OTHER_VERSION = "__version__ = '0.0.7'"
NO_AIRSIM = "raise ModuleNotFoundError(\"No module named 'airsim'\")"


@pytest.fixture
def cluster(monkeypatch):
    """Its scheduler and workers are in this process. It starts with no workers."""
    monkeypatch.setattr(spec, "_FLIGHTS_IN_A_CHUNK", 40)
    monkeypatch.setattr(workers, "_SECONDS_BETWEEN_COUNTS", 0)
    with LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    ) as started:
        yield started


@contextmanager
def machine(its_airsim, program, *arguments):
    """A Dask process that finds this text when it imports airsim, or with None the real one."""
    Path("machine").mkdir()
    if its_airsim is not None:
        Path("machine/airsim.py").write_text(its_airsim)
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
    with subprocess.Popen(command, cwd="machine", stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def test_a_worker_without_airsim_is_named_whenever_it_joined(cluster, cli):
    address = cluster.scheduler_address
    with machine(NO_AIRSIM, "worker", address, "--no-nanny", "--nthreads", "1"):
        for _when in ("during the batch", "before it"):
            done = cli("batch", "hex-331", "--runs", 20, "--scheduler", address, "--out", "b")
            assert done.status == 1
            assert "the Dask worker tcp://127.0.0.1:" in done.err
            assert "cannot import airsim (No module named 'airsim'); install airsim" in done.err
            assert "--resume b" in done.err


def test_a_scheduler_with_another_version_is_named():
    announced = Path("machine/scheduler.json")
    with machine(OTHER_VERSION, "scheduler", "--port", "0", "--scheduler-file", announced.name):
        for _ in range(1200):
            if announced.exists() and announced.read_text().endswith("}"):
                break
            time.sleep(0.05)
        address = json.loads(announced.read_text())["address"]
        with pytest.raises(airsim.WorkError, match=r"Dask scheduler has airsim 0\.0\.7; install"):
            airsim.batch("hex-331", runs=20, scheduler=address)


def test_workers_that_join_late_get_their_share(cluster):
    """More of them than there were tasks in flight before they came."""
    cluster.scale(1)
    in_flight = []

    def grow(done, _total):
        if done == 10:
            cluster.scale(8)
            with Client(cluster, set_as_default=False) as client:
                client.wait_for_workers(8)
        in_flight.append(len(cluster.scheduler.tasks))

    batch = airsim.batch(
        "hex-331", runs=600, seed=1, scheduler=cluster.scheduler_address, progress=grow
    )
    assert max(in_flight) >= 16
    assert all(worker.state.executed_count for worker in cluster.workers.values())
    assert batch.to_arrow().equals(airsim.batch("hex-331", runs=600, seed=1).to_arrow())


def test_what_a_program_registers_reaches_a_worker(cluster, monkeypatch):
    monkeypatch.setitem(METRICS, "phase.answer", Metric("phase", "answer", lambda sky, _: 42))
    address = cluster.scheduler_address
    with machine(None, "worker", address, "--no-nanny", "--nthreads", "1"):
        batch = airsim.batch("hex-331", runs=20, scheduler=address)
    assert batch.to_arrow()["answer"].to_pylist() == [42] * 20


def test_a_closure_is_a_policy_on_a_cluster(cluster):
    cluster.scale(1)
    wanted = "withdraw"
    policies = {"soviet": lambda one: wanted if wanted in one.options else one.default}
    options = {"runs": 30, "seed": 1, "policies": policies, "tables": ["losses"]}
    here = airsim.batch("hex-331", **options)
    there = airsim.batch("hex-331", scheduler=cluster.scheduler_address, **options)
    assert there.to_arrow(table="losses") == here.to_arrow(table="losses")
    assert there.metrics == here.metrics != airsim.batch("hex-331", runs=30, seed=1).metrics


def test_a_closure_is_a_commander_on_a_cluster(cluster):
    cluster.scale(1)
    turn = 2
    recalling = {"soviet": lambda view: {"po2": []} if view.turn == turn else None}
    failing = {"soviet": lambda view: 1 / (view.turn - turn) and None}
    options = {"runs": 4, "seed": 1, "scheduler": cluster.scheduler_address}
    there = airsim.batch("recon", commanders=recalling, **options)
    assert there.results == airsim.batch("recon", runs=4, seed=1, commanders=recalling).results
    assert there.results[0]["orders"][0]["failures"][0]["result"] == "recalled"
    with pytest.raises(airsim.InputError, match=r"ZeroDivisionError.*run 0 of seed 1, turn 2"):
        airsim.batch("recon", commanders=failing, **options)
