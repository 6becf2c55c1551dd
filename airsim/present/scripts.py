"""The pages' scripts: ES modules, which a page that is one file holds joined."""

import ast
import re
from functools import cache
from pathlib import Path

from airsim.base.language import tr

WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import [^;]*"([./\w]+)";\n', re.MULTILINE)
# Prettier may put a message on a line of its own, and in single quotes if it holds double ones.
_MESSAGE = re.compile(r"""\btr\(\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")


@cache
def joined(entry: Path) -> str:
    """A script with all that it imports. No two of the modules may declare the same name."""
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
    return [ast.literal_eval(quoted) for quoted in _MESSAGE.findall(script)]


def translations(script: str) -> dict[str, str]:
    """The script's messages in the current language, for its own `tr`."""
    return {text: tr(text) for text in messages(script) if tr(text) != text}
