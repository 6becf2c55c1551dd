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
