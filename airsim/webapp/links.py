"""The files that one file names: a plan's sheets, map and picture, a map's tilesets, and so on.

A browser hands files over without their folders, and the app may have to store one under another
name. So whatever names such a file is made to name it as it was stored.
"""

import html
import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from airsim.base import files, spelling
from airsim.base.errors import InputError
from airsim.reading.nodes import Node, dotted
from airsim.reading.rewriting import Rewriter
from airsim.reading.tables import split_sheet_name
from airsim.reading.text import read_text
from airsim.reading.yamlfile import parse_mapping
from airsim.scenario import sources

TILED_MAPS = (".tmx", ".tmj")
_KEYS_OF_LINKS = re.compile(
    r"(aircraft|flights)(\.from)?|map\.(from|picture(\.file)?)|scenario"
    r"|phases\.\d+(\.scenario|\.orders(\.\d+)?)?"
)
_TILESET_IN_XML = re.compile(r'(<tileset\s[^>]*?\bsource=")([^"]*)')
_TILESET_IN_JSON = re.compile(r'("source"\s*:\s*)("(?:[^"\\]|\\.)*")')


def file_name(link: str) -> str:
    """The file that a link names, without its folders or the name of a workbook's sheet."""
    return _parts(link)[0]


def comparable(name: str) -> str:
    """Windows and macOS ignore case, and macOS stores й as two characters."""
    return unicodedata.normalize("NFC", name).casefold()


def target(link: str, path: Path) -> Path:
    """The file that a link in `path` names."""
    return (path.parent / link.strip().replace("\\", "/")).with_name(file_name(link) or "_")


def is_there(path: Path) -> bool:
    return files.is_allowed(path) and os.path.isfile(path)


def links_in(text: str, path: Path) -> list[str]:
    found = []

    def note(link: str) -> str:
        found.append(link)
        return link

    _changed(text, path, note)
    return list(dict.fromkeys(found))


def all_links(text: str, path: Path) -> Iterator[tuple[str, Path]]:
    """The links of a plan and of its Tiled map, each with the file that it names."""
    for link in links_in(text, path):
        yield link, (file := target(link, path))
        if file.suffix.lower() in TILED_MAPS and is_there(file):
            yield from ((inner, target(inner, file)) for inner in links_in(map_text(file), file))


def map_text(path: Path) -> str:
    """A map that cannot be read names nothing. The plan's own mistakes say why."""
    try:
        return read_text(path, [])
    except InputError:
        return ""


def relinked(text: str, path: Path, stored: Mapping[str, Path]) -> str:
    """`stored` has files by a link as it is written, or by their `comparable` names.

    Where two links differ only in their folders, a name does not tell which of them is meant.
    """
    written = {(link, target(link, path)) for link in links_in(text, path)}
    rivals = Counter(comparable(file.name) for file in {file for _, file in written})

    def new_link(link: str) -> str:
        name, sheet = _parts(link)
        by_name = stored.get(comparable(name)) if rivals[comparable(name)] == 1 else None
        file = stored.get(link, by_name)
        if file is None or file == target(link, path):
            return link
        return Path(os.path.relpath(file, path.parent)).as_posix() + (f"#{sheet}" if sheet else "")

    return _changed(text, path, new_link)


def _parts(link: str) -> tuple[str, str]:
    file, sheet = split_sheet_name(Path(re.split(r"[/\\]", link.strip())[-1]))
    return file.name, sheet


def _changed(text: str, path: Path, change: Callable[[str], str]) -> str:
    """A file that is too faulty to have links stays as it is, and is mended later."""
    try:
        if path.suffix.lower() in TILED_MAPS:
            return _changed_map(text, change)
        if path.suffix.lower() not in sources.SUFFIXES:
            return text
        root = parse_mapping(text, str(path), [])
    except ValueError:
        return text
    wanted = root.clone()
    for node in _link_nodes(wanted, ""):
        node.value = change(node.value)
    if wanted.plain() == root.plain():
        return text
    return Rewriter(text, root, as_json=path.suffix.lower() == ".json").rewritten(wanted.plain())


def _changed_map(text: str, change: Callable[[str], str]) -> str:
    if text.lstrip().startswith("<"):
        return _TILESET_IN_XML.sub(lambda m: m[1] + html.escape(change(html.unescape(m[2]))), text)

    def changed(match: re.Match[str]) -> str:
        new = change(old := json.loads(match[2]))
        return match[0] if new == old else match[1] + json.dumps(new, ensure_ascii=False)

    return _TILESET_IN_JSON.sub(changed, text)


def _link_nodes(node: Node, keys: str) -> Iterator[Node]:
    if isinstance(node.value, str) and node.value and _KEYS_OF_LINKS.fullmatch(keys):
        yield node
    for key, child in node.children():
        yield from _link_nodes(child, dotted(keys, spelling.keyword(str(key))))
