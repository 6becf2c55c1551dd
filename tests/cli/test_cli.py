"""What every command promises: exit status, JSON, and where files go."""

import json
import os
import pkgutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML
from sandbox import AIRSIM, ROOT, errors_of, write

import airsim
from airsim.reading.yamlfile import read_yaml
from airsim.scenario.sources import kind_of

QUICK = ("--seed", 1, "--no-plots")
SHIPPED = sorted((ROOT / "scenarios").glob("*.yaml"))


@pytest.mark.parametrize(
    "command",
    [
        ("run", "hex-331", *QUICK),
        ("check", "raid"),
        ("aircraft",),
        ("scenarios",),
        ("new", "raid"),
        ("odds", "I-16", "vs", "bf 109"),
        ("matchups",),
        ("batch", "hex-331", "--runs", 1, *QUICK),
        ("compare", "hex-331", "raid", "--runs", 1, *QUICK),
        ("interactions", "escort", "--runs", 1, *QUICK),
        ("sweep", "patrol", "--vary", "turns=2", "--runs", 1, *QUICK),
        ("plan", "drop-zone", "--budget", 12, *QUICK),
        ("campaign", "three-days", *QUICK),
    ],
    ids=lambda command: command[0],
)
def test_each_command_prints_one_stamped_object_and_speaks_russian(cli, command):
    done = cli(*command, "--json")
    assert (done.status, done.err, done.json["format"], done.json["version"]) == (
        0,
        "",
        1,
        airsim.__version__,
    )
    if command[0] != "new":
        assert any("а" <= letter <= "я" for letter in cli(*command, "--lang", "ru").out)
        assert cli(*command, "--lang", "ru", "--json").json.keys() == done.json.keys()


@pytest.mark.parametrize(
    "command",
    [
        ("run",),
        ("fly",),
        ("run", "hex331"),
        ("run", "."),
        ("run", "hex-331", "--seed", "x"),
        ("run", "hex-331", "--seed", 2**128),
        ("run", "hex-331", "--run", -1),
        ("run", "hex-331", "--lang", "de"),
        ("run", "hex-331", "--dice", "missing.yaml"),
        ("batch", "hex-331", "--runs", 0),
        ("batch", "--resume", "."),
        ("batch", "hex-331", "--until", "luck=0.1"),
        ("compare", "hex-331"),
        ("compare", "hex-331", "--variant", "turns=3"),
        ("sweep", "hex-331"),
        ("matchups", "--measure", "fun"),
        ("replay", "."),
        ("new", "nothing"),
        ("interactions", "hex-331", "--flights", "zero"),
        ("odds", "I-16", "Bf-109"),
        ("plan", "best-patrol", "--budget", 50),
    ],
    ids=lambda command: " ".join(map(str, command)),
)
def test_bad_input_has_status_2_and_writes_nothing(cli, command, tmp_path):
    done = cli(*command, "--json")
    assert done.status == 2
    assert {"file", "line", "path", "message"} <= done.json["errors"][0].keys()
    assert not list(tmp_path.iterdir())


def test_a_seed_is_drawn_and_shown_and_the_summary_repeats_the_run(cli):
    first = cli(
        "run", "hex-331", "--run", 3, "--set", "rules.combat=d10", "--no-plots", "--json"
    ).json
    folder = Path(first["folder"])
    assert folder == Path(f"output/hex-331-seed-{first['seed']}-run-3")
    assert (
        cli("run", folder / "summary.json", "--no-plots", "--json").json["events"]
        == first["events"]
    )
    stored = [
        json.loads(line) for line in (folder / "events.jsonl").read_text("utf-8").splitlines()
    ]
    assert stored == first["events"]
    assert (stored[0]["format"], stored[0]["version"]) == (1, airsim.__version__)


def test_a_run_never_overwrites_another(cli):
    def folder(*more):
        return cli("run", "hex-331", *QUICK, *more, "--json").json["folder"]

    assert folder() == folder() != folder("--set", "turns=3")
    assert [Path(folder("--out", "o", "--run", run)).parts for run in (0, 1, 0)] == [
        ("o",),
        ("o", "hex-331-seed-1-run-1"),
        ("o",),
    ]
    write("map.png", "the user's own")
    assert folder("--out", ".") == "hex-331-seed-1"


@pytest.mark.parametrize("name", ["../../evil", "/etc/passwd", "C:\\x", "con", "...", "Звено/1"])
def test_a_name_cannot_lead_out_of_the_output_folder(cli, name):
    write("summary.yaml", json.dumps(airsim.load("recon", overrides={"name": name}).to_dict()))
    assert (
        Path(cli("run", "summary.yaml", *QUICK, "--json").json["folder"]).resolve().parent
        == Path("output").resolve()
    )


def test_a_folder_that_cannot_be_written_is_refused_before_the_work(monkeypatch):
    def read_only(*_, **__):
        raise PermissionError(13, "Permission denied")

    heard = []
    write("file", "")
    assert (
        "cannot write"
        in errors_of(airsim.batch, "hex-331", out="file/o", progress=lambda *n: heard.append(n))[
            0
        ].message
    )
    monkeypatch.setattr(Path, "mkdir", read_only)
    assert (
        "Permission denied"
        in errors_of(airsim.batch, "hex-331", out="o", progress=lambda *n: heard.append(n))[
            0
        ].message
    )
    assert not heard


@pytest.mark.parametrize(
    ("encoding", "turn"), [("ascii", "Hod 1"), ("cp1251", "Ход 1"), ("cp866", "Ход 1")]
)
def test_a_console_that_is_not_utf_8(encoding, turn):
    def printed(*more):
        command = [*AIRSIM, "run", "hex-331", "--no-plots", "--set", "name=Гроза ✈", *more]
        environment = os.environ | {"PYTHONIOENCODING": encoding, "AIRSIM_LANG": "ru"}
        return subprocess.run(
            command, env=environment, capture_output=True, check=True
        ).stdout.decode(encoding)

    assert turn in printed()
    assert json.loads(printed("--json", "--out", "Гроза"))["folder"] == "Гроза"


@pytest.mark.parametrize("more", [[], ["--json"]])
def test_a_closed_pipe(more):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*AIRSIM, "run", "raid", "--no-plots", "--out", "o", *more],
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert Path("o/summary.json").exists()


def test_names_reach_the_terminal_as_text(cli):
    out = cli("run", "hex-331", *QUICK, "--set", 'flights.i16.name="[bold]:cat:\\e[2J"').out
    assert "[bold]:cat: [2J" in out
    assert "\x1b" not in out


def test_help_and_version_import_nothing_heavy():
    probe = "import sys, airsim.cli as c; c.execute(['-h']); c.execute(['--version']); "
    probe += "print(*sys.modules)"
    printed = subprocess.run(
        [sys.executable, "-c", probe], capture_output=True, text=True, check=True
    ).stdout
    assert f"airsim {airsim.__version__} (" in printed
    assert not {"numpy", "networkx", "pydantic", "matplotlib", "simpy"} & set(printed.split())


def test_every_public_name_exists_and_none_is_a_submodule():
    assert all(callable(getattr(airsim, name)) for name in airsim.__all__)
    assert not set(airsim.__all__) & {
        module.name for module in pkgutil.iter_modules(airsim.__path__)
    }


def test_new_copies_but_never_overwrites(cli):
    assert cli("new", "raid", "mine").out.strip() == "mine.yaml"
    assert cli("new", "recon", "mine").status == 2
    assert airsim.load("mine").name == "Raid on the depot"
    assert json.loads(Path("airsim.schema.json").read_text("utf-8")) == airsim.schema()


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_files_pass_their_schema_and_scenarios_run_by_name(path):
    jsonschema.validate(
        json.loads(json.dumps(YAML(typ="safe").load(path))), airsim.schema(kind_of(path))
    )
    assert read_yaml(path, []).get("description").value
    if kind_of(path) == "scenario":
        assert path.read_text("utf-8").startswith(
            "# yaml-language-server: $schema=airsim.schema.json\n"
        )
        assert airsim.run(path.stem, seed=1).events[-1]["type"] == "phase_ended"


def test_the_shipped_schema_is_current_and_catches_mistakes():
    schema = airsim.schema()
    assert json.loads((ROOT / "scenarios/airsim.schema.json").read_text("utf-8")) == schema
    document = airsim.run("june-22", seed=1, stop_after=3).state
    jsonschema.validate(json.loads(json.dumps(document)), schema)
    document["flights"]["cover"]["order"]["troops"] = 1
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(json.dumps(document)), schema)


@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 1)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(platform, status):
    script = f"""
import errno, sys, types
from airsim.cli import console, main
def closed(*_):
    raise OSError(errno.EINVAL, "Invalid argument")
console.show = closed
console.sys = types.SimpleNamespace(**vars(sys) | {{"platform": "{platform}"}})
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "check", "recon"], capture_output=True)
    assert (done.returncode, bool(done.stderr)) == (status, bool(status))


def test_a_file_that_another_program_holds_open_is_named(cli, monkeypatch):
    command = ["batch", "recon", "--runs", 5, "--seed", 1, "--no-plots", "--out", "b", "--json"]
    cli(*command)
    replace = Path.replace

    def as_with_excel(scratch, path):
        if path.name == "summary.csv":
            raise PermissionError(13, "Access is denied", str(scratch))
        replace(scratch, path)

    monkeypatch.setattr(Path, "replace", as_with_excel)
    (error,) = cli(*command).json["errors"]
    assert Path(error["file"]) == Path("b/summary.csv")
    assert "open in another program" in error["message"]
