"""The manual's examples run and print what it shows, and its references are complete."""

import io
import re
import subprocess
import sys

import pytest
import typer
from manual import PAGES, examples
from sandbox import ROOT, write

import airsim
from airsim import events, limits
from airsim.cli.options import app
from airsim.report.words import reasons


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_examples_and_links(path, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    for kind, subject, shown in examples(path):
        if kind == "file":
            write(subject, shown)
        elif kind == "python":
            subprocess.run([sys.executable, "-c", subject], check=True, capture_output=True)
        else:
            done = cli(*subject)
            assert (done.status == 0) != any(line.startswith("airsim: ") for line in shown), (
                done.err
            )
            printed = iter((done.out + done.err).replace("\\", "/").splitlines())
            lines = [line.replace("\\", "/") for line in shown if line != "..."]
            assert [line for line in lines if line not in printed] == [], subject
    for target in re.findall(r"\]\(([^)#]+)", path.read_text("utf-8")):
        assert (path.parent / target).exists()


def test_the_table_of_duels():
    rows = re.findall(r"^\| (\S+) vs (\S+) \| (.*) \|$", page("odds.md"), re.M)
    assert len(rows) == 4
    for one, other, cells in rows:
        computed = []
        for combat in ("pool", "d10"):
            odds = airsim.odds([one, "vs", other], overrides={"rules.combat": combat})
            computed += [f"{1 - odds.ends_in_turn[0]:.1%}", f"{odds.wiped_out:.2%}"]
        assert cells.split(" | ") == computed


def test_every_event_field_and_reason_is_listed():
    for kind in vars(events).values():
        if hasattr(kind, "_fields"):
            fields = ", ".join(f"`{field}`" for field in kind._fields)
            assert f"| `{events.type_name(kind)}` | {fields} |" in page("events.md")
    assert [code for code in reasons() if f"`{code}`" not in page("events.md")] == []


def test_every_scenario_key_is_listed():
    def keys(schema):
        if isinstance(schema, dict):
            yield from schema.get("properties", ())
        for inner in (
            schema.values()
            if isinstance(schema, dict)
            else schema
            if isinstance(schema, list)
            else ()
        ):
            yield from keys(inner)

    text = page("scenarios.md") + page("maps.md")
    assert {
        key for key in keys(airsim.schema()) if not re.search(rf"[`{{ .]{key}[`,:}}]", text)
    } == set()


def test_every_command_option_function_and_metric_is_listed():
    text = page("commands.md")
    for name, command in typer.main.get_command(app).commands.items():
        assert f"| `{name}" in text
        assert [
            p.opts[0]
            for p in command.params
            if p.opts[0].startswith("--") and f"`{p.opts[0]}" not in text
        ] == []
    assert [name for name in airsim.__all__ if name not in page("python.md")] == []
    assert [
        name for name in airsim.run("raid").metrics if f"{name.split('.')[-1]}`" not in text
    ] == []


def test_the_limits_are_stated():
    stated = {
        name: value for name, value in vars(limits).items() if name.isupper() and name != "SEED"
    }
    assert [
        name for name, value in stated.items() if f"| {value:,} |" not in page("files.md")
    ] == []
