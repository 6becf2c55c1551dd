"""The manual's examples run and print what it shows, and its references are complete."""

import io
import re
import subprocess
import sys

import pytest
from manual import PAGES, anchors, documented, examples, links
from sandbox import ROOT, write

import airsim
from airsim.base import maxima
from airsim.cli import parser
from airsim.commands.declaration import summaries
from airsim.engine.phase.metrics import METRICS
from airsim.present.words import reasons
from airsim.rules import events


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_examples(path, cli, monkeypatch):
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


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links_lead_to_a_file_and_its_heading(path):
    for target, anchor in links(path):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {target for target, _ in links(index)}
    assert {path.resolve() for path in index.parent.rglob("*.md") if path != index} <= listed


def test_the_table_of_duels():
    rows = re.findall(r"^\| (\S+) vs (\S+) \| (.*) \|$", page("reference/odds.md"), re.M)
    assert len(rows) == 4
    for one, other, cells in rows:
        computed = []
        for combat in ("pool", "d10"):
            odds = airsim.odds([one, "vs", other], overrides={"rules.combat": combat})
            computed += [f"{1 - odds.ends_in_turn[0]:.1%}", f"{odds.wiped_out:.2%}"]
        assert cells.split(" | ") == computed


def test_every_event_field_and_reason_has_its_row():
    rows = dict(re.findall(r"^\| `(\w+)` \| (`.*?`) \|", page("reference/events.md"), re.M))
    assert {name: re.findall(r"`(\w+)`", fields) for name, fields in rows.items()} == {
        events.type_name(kind): list(kind._fields)
        for kind in vars(events).values()
        if hasattr(kind, "_fields")
    }
    assert documented("reference/events.md", "Reasons") == reasons().keys()


def test_every_scenario_key_is_named_in_a_table():
    def keys(schema):
        if isinstance(schema, dict):
            yield from schema.get("properties", ())
            schema = list(schema.values())
        for inner in schema if isinstance(schema, list) else ():
            yield from keys(inner)

    rows = [
        line
        for name in (
            "reference/scenarios.md",
            "reference/maps.md",
            "reference/house-rules.md",
            "reference/secrets.md",
        )
        for line in page(name).splitlines()
        if line.startswith("|")
    ]
    spans = re.findall("`([^`]+)`", "".join(rows))
    named = {word for span in spans for word in re.findall(r"\w+", span)}
    assert set(keys(airsim.schema())) - named == set()


def test_every_command_has_a_row_with_each_option_that_is_not_shared():
    shared = {
        word.split()[0] for word in documented("reference/commands.md") if word.startswith("--")
    }
    rows = dict(
        re.findall(
            r"^\| `([a-z]+)[^`]*` \| [^|]+ \|([^|]*)\|$",
            page("reference/commands.md").split("\n## ")[0],
            re.M,
        )
    )
    commands = parser(summaries()).commands
    assert rows.keys() == commands.keys()
    for name, command in commands.items():
        options = {one.opts[0] for one in command.params if one.opts[0].startswith("--")}
        assert set(re.findall(r"`(--[\w-]+)`", rows[name])) - shared == options - shared, name


def test_every_public_name_metric_and_warning_has_its_row():
    assert documented("reference/python.md", "The public names") == set(airsim.__all__)
    patterns = {
        re.sub(r"[.][A-Z]", "", name) for name in documented("reference/commands.md", "Metrics")
    }
    assert patterns == {key.removeprefix("phase.") for key in METRICS}
    source = "".join(path.read_text("utf-8") for path in (ROOT / "airsim").rglob("*.py"))
    codes = set(re.findall(r'(?:notice\(|Caution\(|code=)\s*"(\w+)"', source))
    assert codes - documented("reference/commands.md", "Warnings") == set()


def test_every_limit_is_stated_and_no_other():
    stated = re.findall(r"\| ([\d,]+) \|$", page("reference/files.md").split("## Limits")[1], re.M)
    own = [value for name, value in vars(maxima).items() if name.isupper() and name != "SEED"]
    assert sorted(int(value.replace(",", "")) for value in stated) == sorted(own)


def test_the_process_that_the_architecture_page_shows_is_the_real_one():
    (shown,) = re.findall(r"```text\n(def .*?)```", page("background/architecture.md"), re.S)
    source = (ROOT / "airsim" / "engine" / "phase" / "processes.py").read_text("utf-8")
    assert set(shown.strip().split("\n\n")) <= set(source.split("\n\n\n"))
