import json
import os
from types import SimpleNamespace

import pytest
from chromium import browser, visit  # noqa: F401 - fixtures
from hypothesis import HealthCheck, Phase, settings
from inapp import app, enter  # noqa: F401 - fixtures
from webdrivers import window  # noqa: F401 - a fixture

from airsim.cli import execute
from airsim.present.result import Result


def pytest_addoption(parser):
    parser.addoption(
        "--all", action="store_true", help="also the slow tests, and those in browsers"
    )
    parser.addoption("--no-browser", action="store_true", help="with --all, leave those out")


def pytest_configure(config):
    """Properties are seeded, so that a failure repeats. AIRSIM_EXAMPLES=5000 digs deeper."""
    settings.register_profile(
        "airsim",
        max_examples=int(os.environ.get("AIRSIM_EXAMPLES", 48 if config.getoption("all") else 24)),
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],  # Shrinking a game can take many minutes.
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("airsim")


def pytest_collection_modifyitems(config, items):
    """Every test that needs a browser counts as slow."""

    def is_wanted(item):
        if {"browser", "window"} & set(item.fixturenames):
            item.add_marker("slow")
            if config.getoption("no_browser"):
                return False
        return config.getoption("all") or not item.get_closest_marker("slow")

    config.hook.pytest_deselected(items=[one for one in items if not is_wanted(one)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AIRSIM_LANG", "en")


@pytest.fixture(autouse=True)
def _every_key_of_a_result_is_a_typed_field(monkeypatch):
    made, complete = [], Result.__post_init__
    monkeypatch.setattr(
        Result, "__post_init__", lambda one: complete(one) or made.append((type(one), [*one._data]))
    )
    yield
    assert {(kind, key) for kind, keys in made for key in keys if not hasattr(kind, key)} == set()


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        status = execute([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        data = json.loads(out) if "--json" in arguments else None
        return SimpleNamespace(status=status, out=out, err=err, json=data)

    return run
