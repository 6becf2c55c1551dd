"""A command is declared once, and every public name explains itself."""

import inspect
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from inapp import serving
from sandbox import ROOT

import airsim

STUDY = str(ROOT / "tests" / "helpers" / "outside_study.py")


def typed(*arguments):
    done = subprocess.run([sys.executable, STUDY, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_study_from_outside_gets_its_command_its_json_and_its_report():
    assert "Find in which turn a phase ends." in typed("--help")
    assert "How many games to play." in typed("length", "--help")
    printed = json.loads(typed("length", "recon", "--games", "2", "--set", "turns=3", "--json"))
    assert printed["turns"] == [3, 3]
    assert "3 games end by turn 2." in typed("length", "recon", "--set", "turns=2", "--out", "d")
    assert "3 games end by turn 2." in Path("d/report.html").read_text("utf-8")
    assert json.loads(Path("d/summary.json").read_text("utf-8"))["turns"] == [2, 2, 2]


def test_and_its_job_in_the_app(tmp_path):
    with serving(tmp_path / "club", (STUDY, "app", "--no-browser", "--json")) as app:
        assert b"How long it lasts" in app.request("GET", "/?token=~")[1]
        job = app.carry_out("length", app.do("create", example="recon")["file"], games="2")
        assert b"2 games end by turn" in app.request("GET", f"/~/file/{quote(job['page'])}")[1]


def public_names():
    """Each with the text that explains it. A method may leave a shared argument to its class."""
    for name in airsim.__all__:
        yield name, (thing := getattr(airsim, name)), ""
        for key in vars(thing) if inspect.isclass(thing) else ():
            if not key.startswith(("_", "model_")) and inspect.isroutine(
                member := getattr(thing, key, None)
            ):
                shared = airsim.Order.__doc__ if issubclass(thing, airsim.Order) else ""
                yield f"{name}.{key}", getattr(member, "func", member), shared


def test_every_public_name_has_a_docstring_that_names_each_argument():
    unexplained = []
    for name, thing, shared in public_names():
        is_built = not (inspect.isclass(thing) and issubclass(thing, airsim.Order | Exception))
        arguments = inspect.signature(thing).parameters if is_built else {}
        words = {"self", *re.findall(r"\w+", f"{inspect.getdoc(thing)} {shared}")}
        unexplained += [name] * (not inspect.getdoc(thing))
        unexplained += [f"{name}({key})" for key in arguments.keys() - words if key[0] != "_"]
    assert unexplained == []
