import json
import os
from types import SimpleNamespace

import pytest
from chromium import browser, visit  # noqa: F401 - fixtures
from hypothesis import HealthCheck, settings
from inapp import app, enter  # noqa: F401 - fixtures
from webdrivers import window  # noqa: F401 - a fixture

from airsim.cli import execute

# Seeded, so that a failure repeats. AIRSIM_EXAMPLES=5000 digs deeper.
settings.register_profile(
    "airsim",
    max_examples=int(os.environ.get("AIRSIM_EXAMPLES", "120")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("airsim")


def pytest_addoption(parser):
    parser.addoption(
        "--all", action="store_true", help="also the slow tests, and those in browsers"
    )


def pytest_collection_modifyitems(config, items):
    """Every test that needs a browser counts as slow."""
    for item in items:
        if {"browser", "window"} & set(item.fixturenames):
            item.add_marker("slow")
    if not config.getoption("all"):
        config.hook.pytest_deselected(
            items=[one for one in items if one.get_closest_marker("slow")]
        )
        items[:] = [one for one in items if not one.get_closest_marker("slow")]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AIRSIM_LANG", "en")


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        status = execute([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        data = json.loads(out) if "--json" in arguments else None
        return SimpleNamespace(status=status, out=out, err=err, json=data)

    return run
