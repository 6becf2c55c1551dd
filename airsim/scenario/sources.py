"""Finds a file, at a path or among those that ship with airsim, and opens it as a tree."""

import glob
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from airsim.base import files, spelling
from airsim.base.errors import InputError, Problem, suggestion
from airsim.base.language import phrase, tr
from airsim.orders import ORDERS
from airsim.reading import pasted
from airsim.reading.nodes import Node, from_python
from airsim.reading.normalize import Normalizer
from airsim.reading.shapes import Record
from airsim.reading.tables import SHEET_SUFFIXES, split_sheet_name
from airsim.reading.text import read_text
from airsim.reading.yamlfile import parse_mapping, read_yaml
from airsim.scenario import kinds, overrides
from airsim.scenario.sheets import ORDERS_HEAD, include_tables, orders_in_sheet, sheet_kinds
from airsim.scenario.spec import FileHeaderSpec

Source = str | os.PathLike[str] | Mapping[str, Any]
SUFFIXES = (".yaml", ".yml", ".json")
# The second suffix of a file that is not a scenario, as in hex-331.dice.yaml.
KINDS = (
    phrase("dice"),
    phrase("fight"),
    phrase("study"),
    phrase("campaign"),
    phrase("roster"),
    phrase("orders"),
    phrase("ground"),
)


def shipped_folder() -> Path:
    package = Path(__file__).parent.parent
    checkout = package.parent / "scenarios"
    return package / "shipped" if (package / "shipped").is_dir() else checkout


def kind_of(path: Path) -> str:
    kind = Path(path.stem).suffix.removeprefix(".").lower()
    return kind if kind in KINDS else phrase("scenario")


def stem(path: Path) -> str:
    """The file's name as text. An archive made on Windows can leave one that is not Unicode."""
    name = path.stem if kind_of(path) == "scenario" else Path(path.stem).stem
    return re.sub("[\ud800-\udfff]", "\ufffd", name)


def shipped(kind: str = "scenario") -> dict[str, Path]:
    paths = sorted(shipped_folder().glob("*.yaml"), key=stem)
    return {stem(path): path for path in paths if kind_of(path) == kind}


def locate(name: str | os.PathLike[str], kind: str = "scenario", folder: Path = Path()) -> Path:
    """The file of that name, with or without its suffix, or else the shipped one.

    A file of another kind comes last, so that whoever opens it can say what it is.
    """
    text = os.path.expanduser(name)
    files.allowed(folder / text)
    own = ("", *SUFFIXES) if kind == "scenario" else ("", f".{kind}.yaml")
    others = () if os.path.isdir(folder / text) else (*SUFFIXES, *(f".{k}.yaml" for k in KINDS))
    for tails, place in product((own, others), (folder, shipped_folder())):
        for path in (place / (text + tail) for tail in tails):
            if os.path.exists(file := split_sheet_name(path)[0]) and not os.path.isdir(file):
                return path
    if os.path.isdir(folder / text):
        message = tr("this is a folder; name a {kind} file in it", kind=tr(kind))
        raise InputError(Problem(message, text))
    advice = suggestion(text, shipped(kind))
    message = tr(
        "there is no such file, and no shipped {kind}; {advice}", kind=tr(kind), advice=advice
    )
    raise InputError(Problem(message, text))


def scenarios_in(name: str | os.PathLike[str]) -> list[str | os.PathLike[str]]:
    """The scenario files in a folder, or else just the name given."""
    if not os.path.exists(name):  # Windows leaves a pattern such as *.yaml to the program.
        # Brackets are common in names, so they are a pattern only where nothing is called so.
        literal = os.fspath(name).replace("[", "[[]")
        matches = sorted(glob.glob(literal) or glob.glob(os.fspath(name)))
        return [path for path in matches if _may_be_a_scenario(Path(path))] or [name]
    if not os.path.isdir(name):
        return [name]
    paths = [path for path in sorted(Path(name).iterdir()) if path.suffix.lower() in SUFFIXES]
    found: list[str | os.PathLike[str]] = [
        str(path) for path in paths if path.name != "summary.json" and _may_be_a_scenario(path)
    ]
    if not found:
        raise InputError(Problem(tr("this folder holds no scenario files"), os.fspath(name)))
    return found


def kind_of_file(path: Path) -> str | None:
    """By what it holds: "" if that is no kind of airsim's, and None if it cannot be read."""
    try:
        return kinds.kind_held(read_yaml(path, []), "scenario", kind_of(path)) or ""
    except InputError:
        return None


def _may_be_a_scenario(path: Path) -> bool:
    """One that cannot be read goes by its name, so that its fault is reported."""
    if _is_companion(path) or not path.is_file() or path.suffix.lower() in SHEET_SUFFIXES:
        return False
    kind = kind_of_file(path)
    if kind == "" and path.suffix.lower() == ".json":
        return False
    return (kind or kind_of(path)) == "scenario"


def _is_companion(path: Path) -> bool:
    """An editor's schema, or the ._ file that macOS leaves beside each one on a foreign disk."""
    return path.name.startswith("._") or path.name.endswith(".schema.json")


@dataclass
class Opened:
    """A file as read, before any of it is validated."""

    root: Node
    name: str
    folder: Path
    problems: list[Problem]
    kind: str | None = None  # as far as what it holds tells

    def normalized(self, shape: Record, changes: Mapping[str, Any] | None = None) -> Node:
        if changes:
            Normalizer(self.problems, final=False).normalize(self.root, shape)
            overrides.apply(self.root, shape, changes, self.problems)
        Normalizer(self.problems).normalize(self.root, shape)
        return self.root


def open_source(
    source: Source,
    kind: str,
    folder: Path = Path(),
    *,
    tables: bool = False,
    also: Collection[str] = (),
) -> Opened:
    """A file of that kind, or of one of the kinds in `also`. Any other is refused as what it is."""
    if isinstance(source, Mapping):
        opened = Opened(from_python(source), kind, folder, [])
        opened.kind = kinds.kind_held(opened.root, kind)
    elif isinstance(source, str | os.PathLike):
        opened = _open_file(locate(source, kind, folder), kind, also)
    else:
        message = tr(
            "expected a {kind} as a path, a name or a dict, not {source!r}",
            kind=tr(kind),
            source=source,
        )
        raise InputError(message)
    if opened.kind and opened.kind not in (kind, *also):
        raise InputError(opened.root.problem(kinds.mismatch(opened.kind, kind)))
    if tables:
        is_fight = (opened.kind or kind) == "fight"
        include_tables(opened.root, opened.folder, opened.problems, fight=is_fight)
    return opened


def _open_file(path: Path, kind: str, also: Collection[str]) -> Opened:
    problems: list[Problem] = []
    named_as_sheet = split_sheet_name(path)[0].suffix.lower() in SHEET_SUFFIXES
    try:
        root = _read_orders(path, problems) if kind == "orders" else read_yaml(path, problems)
    except InputError as not_yaml:
        try:
            held = sheet_kinds(path)
        except InputError as not_sheet:
            raise (not_sheet if named_as_sheet else not_yaml) from None
        if not held and not named_as_sheet:
            raise
        if kind == "orders":
            problems = []
            return Opened(orders_in_sheet(path, problems), stem(path), path.parent, problems, kind)
        # Where cards are wanted, the reader of sheets says best why there are none.
        found = "cards" if "cards" in also else held[0] if len(held) == 1 else "sheet"
        root = Node({"aircraft": Node(str(path))}, str(path))
        return Opened(root, stem(path), Path(), [], found)
    found_kind = kinds.kind_held(root, kind, kind_of(path))
    return Opened(root, stem(path), path.parent, problems, found_kind)


def _read_orders(path: Path, problems: list[Problem]) -> Node:
    """Read an orders file. If it is not valid as it stands, treat it as a pasted message."""
    text, file, found = read_text(path, problems), str(path), list[Problem]()
    head = (*ORDERS_HEAD, *FileHeaderSpec.model_fields)
    with suppress(InputError):
        root = parse_mapping(text, file, found)
        keys = {spelling.keyword(key) for key in root.entries() if not key.startswith(("x-", "$"))}
        is_other_kind = kinds.kind_held(root, "orders") not in ("orders", None)
        if is_other_kind or keys <= {*head, pasted.SECTION}:
            problems += found
            return root
    types = [word for name, order in ORDERS.items() for word in (name, *order.russian)]
    keys = {"type"} | {key for order in ORDERS.values() for key in order.model_fields}
    return parse_mapping(
        pasted.yaml_in_message(text, file, head, types, keys, problems), file, problems
    )
