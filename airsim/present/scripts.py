"""The pages' scripts: ES modules, which a page that is one file holds joined."""

import json
import re
from functools import cache
from pathlib import Path

from airsim.base.language import tr

WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import [^;]*"([./\w]+)";\n', re.MULTILINE)
_MESSAGE = re.compile(r'\btr\(\s*("(?:[^"\\]|\\.)*")')


@cache
def joined(entry: Path) -> str:
    """A module with all that it imports, as one script. No two may declare the same name."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text("utf-8")
        for name in _IMPORT.findall(source):
            if (imported := (path.parent / name).resolve()) not in sources:
                add(imported)
        sources[path] = re.sub("(?m)^export ", "", _IMPORT.sub("", source))

    add(entry)
    return "\n".join(sources.values())


def messages(script: str) -> list[str]:
    return [json.loads(quoted) for quoted in _MESSAGE.findall(script)]


def translations(script: str) -> dict[str, str]:
    """The translated messages that a script's own `tr` needs."""
    return {text: tr(text) for text in messages(script) if tr(text) != text}
