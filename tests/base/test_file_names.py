"""A file can have any name, and a printed command gives its arguments back."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sandbox import red, world, write

import airsim
from airsim.reading import commandline

SCENARIO = json.dumps(world({"a": red("Fighter")}))
NAMES = ["Club [1943]", "Як №1 (2)", "-x", "a#b 100%", "$x$ it's", "a.b, c=d"]


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_a_folder_and_its_files_can_have_any_name(name, cli):
    Path(name).mkdir()
    paths = [write(f"./{name}/{name}{end}.yaml", SCENARIO) for end in ("", " 2")]
    assert len(airsim.batch(f"./{name}/*.yaml", runs=2, plots=None, out="b").results) == 2
    assert cli("run", paths[0], "--no-plots", "--out", f"./{name}/out").status == 0
    assert list(airsim.load(f"{name}/out/summary.json").flights) == ["a"]


def test_a_file_is_not_printed_as_an_option():
    assert commandline.command_line("run", "-x.yaml") == "airsim run ./-x.yaml"


def through_cmd(line):
    """As cmd.exe hands a line on, and Microsoft's C library then splits it."""
    assert not re.search(r"%\w+%", line), "cmd would take this for a variable"
    pieces = line.split('"')
    assert not re.search("[&|<>()]", "".join(pieces[::2])), "cmd would act on this"
    pieces[::2] = [re.sub(r"\^(.)", r"\1", piece) for piece in pieces[::2]]
    words, quoted = [""], False
    tokens = re.findall(r'\\+(?=")|.', '"'.join(pieces))
    while tokens:
        token = tokens.pop(0)
        if token[0] == "\\" and tokens[:1] == ['"']:
            words[-1] += "\\" * (len(token) // 2) + (tokens.pop(0) if len(token) % 2 else "")
        elif token == '"' and quoted and tokens[:1] == ['"']:
            words[-1] += tokens.pop(0)
        elif token == '"':
            quoted = not quoted
        elif token == " " and not quoted:
            words.append("")
        else:
            words[-1] += token
    return words


@pytest.mark.parametrize(("platform", "split"), [("win32", through_cmd), ("linux", shlex.split)])
@given(st.lists(st.text("\"'\\%$!&^<|( aя=", max_size=6), min_size=1, max_size=3))
def test_a_printed_command_runs_in_the_systems_own_shell(platform, split, arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        line = commandline.command_line("run", *arguments)
    assert split(line) == ["airsim", "run", *arguments]
