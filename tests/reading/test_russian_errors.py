"""Errors and help in Russian."""

import ast
import re

import pytest
from catalogue import PACKAGE
from sandbox import errors_of, write
from test_refusals import FAULTS, GOOD

import airsim
from airsim.base import language
from airsim.cli import parser
from airsim.commands.declaration import summaries

ENGLISH = re.compile(r"[A-Za-z']{2,} [a-z']+ [a-z']{2,}")
CYRILLIC = re.compile("[а-я]")
COMMANDS = list(parser(summaries()).commands)
CARRIERS = {"InputError", "WorkError", "ValueError", "Problem", "problem", "notice", "add_note"}
# It is caught at once, and the chunk is played again.
NEVER_SHOWN = {"a later layout has lost its number", "the digest differs"}


def called(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))


def bare_texts(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif called(node) not in ("tr", "tr_count", "phrase"):
        for child in ast.iter_child_nodes(node):
            yield from bare_texts(child)


def makes_a_message(node):
    if isinstance(node, ast.Assign) and "JsonKey" not in ast.dump(node):
        return getattr(node.targets[0], "id", "") in ("message", "advice", "reason")
    return called(node) in {*CARRIERS, "scalar"} or isinstance(node, ast.Yield)


def test_no_error_is_worded_outside_the_catalogue():
    found = {
        text
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if makes_a_message(node)
        for text in bare_texts(node)
        if re.search("[a-z]+ [a-z]+", text)
    }
    assert found == NEVER_SHOWN


def test_nothing_is_translated_at_import():
    def at_import(node):
        if called(node) in ("tr", "tr_count"):
            yield ast.unparse(node)
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            for child in ast.iter_child_nodes(node):
                yield from at_import(child)

    trees = [ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")]
    assert [call for tree in trees for call in at_import(tree)] == []


@pytest.mark.parametrize(("old", "new"), [fault[:2] for fault in FAULTS])
def test_each_refusal_is_in_russian(old, new):
    (error,) = errors_of(airsim.load, write("s.yaml", GOOD.replace(old, new, 1)), lang="ru")
    assert CYRILLIC.search(error.message)
    assert not ENGLISH.search(error.message)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in ("load", "run", "check", "batch", "compare", "referee")),
        *((name, {}) for name in ("interactions", "plan", "campaign", "umpire", "odds")),
        *((name, {}) for name in ("matchups", "aircraft", "replay", "resume")),
        ("sweep", {"vary": {"turns": [1, 2]}}),
        ("new", {"out": "copy.yaml"}),
    ],
)
def test_the_language_holds_from_the_start_of_a_call(name, options):
    (error,) = errors_of(getattr(airsim, name), "absent", lang="ru", **options)
    assert CYRILLIC.search(error.message)
    assert not re.search("(?i)no such|there is", error.message)


def test_an_argument_beats_the_language_spoken_which_beats_the_environment(monkeypatch):
    def in_russian(**options):
        return bool(CYRILLIC.search(errors_of(airsim.load, "absent", **options)[0].message))

    with language.speaking("ru"):
        assert (in_russian(), in_russian(lang="en")) == (True, False)
    assert not in_russian()
    monkeypatch.setenv("AIRSIM_LANG", "ru")
    assert in_russian()


def test_a_picture_that_was_refused_in_one_language_is_refused_anew_in_the_other(monkeypatch):
    from PIL import Image

    Image.new("L", (9, 9)).save("board.png")
    monkeypatch.setattr("airsim.base.maxima.PICTURE_PIXELS", 4)
    for lang, word in (("en", "pixels"), ("ru", "пикселей")):
        errors = errors_of(airsim.load, "recon", overrides={"map.picture": "board.png"}, lang=lang)
        assert word in errors[0].message


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_of_each_command_is_in_russian_with_every_option(cli, command):
    russian, english = cli(command, "--help", "--lang=ru").out, cli(command, "--help").out
    assert not re.search("Usage|Options|OPTIONS|Arguments|required|default|FILE|<[a-z]", russian)
    assert not ENGLISH.search(russian)
    assert set(re.findall("--[a-z-]+", russian)) == set(re.findall("--[a-z-]+", english))


def test_help_takes_its_language_from_before_the_command_or_from_the_environment(cli, monkeypatch):
    assert "Команды:" in cli("--lang", "ru", "--help").out
    assert "Commands:" in cli("--help").out
    monkeypatch.setenv("AIRSIM_LANG", "ru")
    assert "Аргументы:" in cli("run", "-h").out


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("", "Не указана команда"),
        ("run", "Не хватает аргумента «сценарий»"),
        ("rn", "Нет команды 'rn'. Может быть, 'run'?"),
        ("run raid --sed 1", "Нет параметра --sed"),
        ("run raid --seed x", "'--seed': нужно целое число"),
        ("run raid --seed", "'--seed' нужно значение"),
        ("run raid raid", "Лишние аргументы: raid"),
    ],
)
def test_a_usage_error_is_in_russian(cli, arguments, says):
    done = cli("--lang", "ru", *arguments.split())
    assert (done.status, says in done.err) == (2, True)
