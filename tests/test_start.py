"""start.py, with a real environment and a small stand-in for airsim and its libraries."""

import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from sandbox import ROOT, write

pytestmark = pytest.mark.slow

PROGRAM = """
import statistics, subprocess, sys
print(statistics.mean([1, 3]), flush=True)
subprocess.run([sys.executable, "-c", "import airsim, statistics"], check=True)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "Клуб"
    (folder / "airsim").mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("AIRSIM_BUILD", "plain")
    shutil.copy(ROOT / "start.py", folder)
    write("pyproject.toml", '[project]\ndependencies = ["pip"]\noptional-dependencies.test = []')
    write("airsim/__init__.py", "")
    write("airsim/__main__.py", PROGRAM)
    return folder


def start():
    done = subprocess.run([sys.executable, "start.py", "batch"], capture_output=True)
    return done.returncode, done.stdout.strip(), b"Installing" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="the broken Python is a shell script")
def test_it_installs_once_and_again_when_its_python_is_gone(folder):
    write("statistics.py", "raise ImportError")
    assert [start(), start()] == [(0, b"2", True), (0, b"2", False)]
    assert all(path.read_bytes().isascii() for path in folder.glob(".venv/**/*.pth"))
    python = Path(".venv/bin/python")
    assert python.is_symlink()  # A copy of uv's Python cannot start on macOS.
    python.unlink()
    python.write_text("#!/bin/sh\necho Fatal Python error >&2; exit 1")
    python.chmod(0o755)
    assert start() == (0, b"2", True)


def test_a_failed_install_says_which_python_to_use_and_starts_afresh(folder, monkeypatch):
    made, calls = [], []
    monkeypatch.setattr(venv, "create", lambda *_, clear, **__: made.append(clear))
    monkeypatch.setattr(subprocess, "call", lambda command, **_: calls.append(command) or 1)
    for _ in range(2):
        with pytest.raises(SystemExit, match="64-bit"):
            runpy.run_path("start.py")["main"](["batch"])
    assert (made, "--prefer-binary" in calls[0]) == ([True, True], True)


def test_reading_yaml_needs_no_library_that_must_be_compiled():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert not any("clib" in one for one in needed)
    program = (
        "import sys; sys.modules['yaml._yaml'] = sys.modules['ruamel'] = None\n"
        "import airsim, yaml; assert not yaml.__with_libyaml__; airsim.load('raid')"
    )
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
