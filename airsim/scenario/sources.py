"""Where a file is: at a path, or among those that ship with airsim."""

import glob
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from airsim.errors import InputError, Problem, suggestion
from airsim.reading.nodes import Node, from_python
from airsim.reading.shapes import Record
from airsim.reading.tidy import Tidier
from airsim.reading.yamlfile import read_yaml
from airsim.scenario import overrides
from airsim.scenario.sheets import include_tables

Source = str | os.PathLike[str] | Mapping[str, Any]
SUFFIXES = (".yaml", ".yml", ".json")
# The second suffix of a file that is not a scenario, as in hex-331.dice.yaml.
KINDS = ("dice", "fight", "study", "campaign", "roster")


def shipped_folder() -> Path:
    package = Path(__file__).parent.parent
    checkout = package.parent / "scenarios"
    return package / "shipped" if (package / "shipped").is_dir() else checkout


def kind_of(path: Path) -> str:
    kind = Path(path.stem).suffix.removeprefix(".").lower()
    return kind if kind in KINDS else "scenario"


def stem(path: Path) -> str:
    return path.stem if kind_of(path) == "scenario" else Path(path.stem).stem


def shipped(kind: str = "scenario") -> dict[str, Path]:
    paths = sorted(shipped_folder().glob("*.yaml"), key=stem)
    return {stem(path): path for path in paths if kind_of(path) == kind}


def locate(name: str | os.PathLike[str], kind: str = "scenario", folder: Path = Path()) -> Path:
    """The file of that name, with or without its suffix, or else the shipped one."""
    text = os.fspath(name)
    tails = ("", *SUFFIXES) if kind == "scenario" else ("", f".{kind}.yaml")
    for path in (place / (text + tail) for place in (folder, shipped_folder()) for tail in tails):
        if os.path.exists(path) and not os.path.isdir(path):
            return path
    if os.path.isdir(folder / text):
        raise InputError(Problem(f"this is a folder; name a {kind} file in it", text))
    advice = suggestion(text, shipped(kind))
    raise InputError(Problem(f"there is no such file, and no shipped {kind}; {advice}", text))


def scenarios_in(name: str | os.PathLike[str]) -> list[str | os.PathLike[str]]:
    """The scenario files in a folder, or else just the name given."""
    if not os.path.exists(name):  # Windows leaves a pattern such as *.yaml to the program.
        return [*sorted(glob.glob(os.fspath(name)))] or [name]
    if not os.path.isdir(name):
        return [name]
    paths = [path for path in sorted(Path(name).iterdir()) if path.suffix.lower() in SUFFIXES]
    found: list[str | os.PathLike[str]] = [
        str(path)
        for path in paths
        if kind_of(path) == "scenario" and not path.name.endswith(".schema.json")
    ]
    if not found:
        raise InputError(Problem("this folder holds no scenario files", os.fspath(name)))
    return found


@dataclass
class Opened:
    """A file as read, before any of it is validated."""

    root: Node
    name: str
    folder: Path
    problems: list[Problem]

    def tidied(self, shape: Record, changes: Mapping[str, Any] | None = None) -> Node:
        if changes:
            Tidier(self.problems, final=False).tidy(self.root, shape)
            overrides.apply(self.root, shape, changes, self.problems)
        Tidier(self.problems).tidy(self.root, shape)
        return self.root


def open_source(
    source: Source, kind: str, folder: Path = Path(), *, tables: bool = False
) -> Opened:
    problems: list[Problem] = []
    if isinstance(source, Mapping):
        opened = Opened(from_python(source), kind, folder, problems)
    elif isinstance(source, str | os.PathLike):
        path = locate(source, kind, folder)
        opened = Opened(read_yaml(path, problems), stem(path), path.parent, problems)
    else:
        raise InputError(f"expected a {kind} as a path, a name or a dict, not {source!r}")
    if tables:
        include_tables(opened.root, opened.folder, problems)
    return opened
