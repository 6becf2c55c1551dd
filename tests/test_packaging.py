"""The compiled engine comes by itself where it can, and is never in the way where it cannot."""

import os
import runpy
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest
from sandbox import ROOT, write

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name == "nt", reason="the compilers here are shell scripts"),
]

# A pip that takes as long as it is told to, and has a child, as the real one has its compiler.
PIP = """
import os, pathlib, shutil, subprocess, sys
*_, target, source = sys.argv
wait = "import os, time; time.sleep(int(os.environ['SECONDS_TO_BUILD']))"
child = subprocess.Popen([sys.executable, "-c", wait])
pathlib.Path("child.part").write_text(f"{os.getpid()} {child.pid}")
pathlib.Path("child.part").rename("child")
child.wait()
shutil.copytree(f"{source}/airsim", f"{target}/airsim")
"""
PROGRAM = """
import sys
print("compiled" if "compiled" in __file__ else "plain", VALUE, flush=True)
sys.stdin.read()
"""
# start.py as it is, but with the libraries of this Python, and no wait before it compiles.
START = """
import sys, start
start.PYTHON, start.SECONDS_BEFORE_COMPILING, start.install = sys.executable, 0.01, lambda _: None
sys.exit(start.main(sys.argv[1:]))
"""


@pytest.fixture
def club(tmp_path, monkeypatch):
    for folder in ("airsim", "stand-ins"):
        (tmp_path / folder).mkdir()
    shutil.copytree(ROOT / "packaging", tmp_path / "packaging")
    for name in ("start.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    write("stand-ins/pip.py", PIP)
    write("airsim/__init__.py", "")
    write("airsim/__main__.py", "VALUE = 1" + PROGRAM)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path / 'stand-ins'}{os.pathsep}{tmp_path}")
    monkeypatch.setenv("CC", "true")
    monkeypatch.setenv("SECONDS_TO_BUILD", "0")
    monkeypatch.delenv("AIRSIM_BUILD", raising=False)


def start(until=lambda: True, command="app"):
    """What the program said. It ends when `until` holds."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", START, command], **pipes) as process:
        wait_for(until)
        said = process.communicate(timeout=60)[0].strip()
    assert process.returncode == 0
    return said


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def copies():
    return len(list(Path(".venv/compiled").glob("*/airsim")))


def have_ended(pids):
    statuses = {one.pid: one.info["status"] for one in psutil.process_iter(["status"])}
    return all(statuses.get(int(pid), "zombie") == "zombie" for pid in pids)


def test_a_later_start_uses_the_build_until_a_file_is_edited(club):
    assert [start(lambda: copies() == 1), start()] == ["plain 1", "compiled 1"]
    write("airsim/__main__.py", "VALUE = 2" + PROGRAM)
    assert [start(lambda: copies() == 2), start()] == ["plain 2", "compiled 2"]
    write("airsim/__main__.py", "VALUE = 3" + PROGRAM)
    assert (start(command="compile"), copies()) == ("compiled 3", 2)


def test_an_edit_made_during_a_build_does_not_pass_for_built(club, monkeypatch):
    def edit_and_wait():
        if Path("child").exists():
            write("airsim/__main__.py", "VALUE = 2" + PROGRAM)
        return copies()

    monkeypatch.setenv("SECONDS_TO_BUILD", "1")
    start(edit_and_wait)
    assert start() == "plain 2"


def test_a_build_ends_with_the_command(club, monkeypatch):
    monkeypatch.setenv("SECONDS_TO_BUILD", "600")
    assert start(Path("child").exists) == "plain 1"
    assert have_ended(Path("child").read_text().split())
    assert (copies(), Path(".venv/compiled/work").exists()) == (0, False)


def test_a_build_ends_when_start_is_killed(club, monkeypatch):
    monkeypatch.setenv("SECONDS_TO_BUILD", "600")
    with subprocess.Popen([sys.executable, "-c", START, "app"], stdin=subprocess.PIPE) as process:
        wait_for(Path("child").exists)
        process.kill()
    wait_for(lambda: have_ended(Path("child").read_text().split()))
    assert copies() == 0


def test_the_command_ends_when_start_is_told_to(club):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", START, "app"], **pipes) as process:
        wait_for(copies)
        process.stdout.readline()
        children = [one.pid for one in psutil.Process(process.pid).children()]
        process.terminate()
        process.wait(60)
        assert children
        assert have_ended(children)


def test_without_a_compiler_nothing_is_tried(club, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    assert (start(), Path(".venv").exists()) == ("plain 1", False)
    with pytest.raises(SystemExit, match="No C compiler"):
        runpy.run_path("start.py")["compile_now"]()


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_a_wheel_is_plain_if_the_compiler_is_missing_or_fails(club, monkeypatch, compiler):
    shutil.copy(ROOT / "airsim" / "version.py", "airsim")
    Path("scenarios").mkdir()
    Path("airsim/rules").mkdir()
    write("airsim/rules/__init__.py", "")
    write("airsim/rules/board.py", "SIDES = 6")
    monkeypatch.setenv("CC", compiler)
    build = [sys.executable, "-c", "from hatchling.build import *; build_wheel('dist')"]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = Path("dist").glob("*-py3-none-any.whl")
    assert "airsim/rules/board.py" in zipfile.ZipFile(wheel).namelist()
    monkeypatch.setenv("AIRSIM_BUILD", "compiled")
    assert b"could not be compiled" in subprocess.run(build, capture_output=True).stderr
