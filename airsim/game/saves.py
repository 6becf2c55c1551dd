"""Files that the user names for saving: a position or a roster.

A save ends with a seal, which is a fingerprint of its game and of all the text above it. Only a
file whose seal holds is replaced, so neither another game nor an edit by hand can be lost.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from airsim.base import files
from airsim.base.language import tr
from airsim.reading.commandline import flag
from airsim.reading.text import read_bytes
from airsim.reading.yamlfile import dump_yaml

_SEAL = b"# seal: "
_DICE_IN_A_COMMENT = re.compile(
    rf"#.* airsim (?:run|campaign) .*{flag('seed')} (\d+)(?: {flag('run')} (\d+))?".encode()
)


@dataclass(frozen=True)
class Save:
    """It is guarded when it is named, and again when it is written."""

    path: Path
    game: object  # plain data that tells this game from every other
    inputs: tuple[object, ...] = ()

    def __post_init__(self) -> None:
        self._guard()

    def write(self, document: object, comment: str) -> None:
        self._guard()
        files.write_text(self.path, sealed(document, comment, self.game))

    def _guard(self) -> None:
        advice = tr("only an untouched save of this same game is replaced, so name a new file")
        files.guard(self.path, self._is_untouched, *self.inputs, advice=advice)

    def _is_untouched(self, path: Path) -> bool:
        data = read_bytes(path)
        text = data.rpartition(_SEAL)[0]
        return not data or data == text + _seal_of(text, self.game)


def sealed(document: object, comment: str, game: object) -> str:
    text = dump_yaml(document, comment).encode()
    return (text + _seal_of(text, game)).decode()


def _seal_of(text: bytes, game: object) -> bytes:
    return _SEAL + files.fingerprint([game, text.hex()]).encode() + b"\n"


def dice_in_comment(source: object) -> tuple[int, int] | None:
    """The seed and run of a save from before release 0.3, which only its first comment gives."""
    if not (isinstance(source, str | os.PathLike) and os.path.isfile(files.expand_home(source))):
        return None
    found = _DICE_IN_A_COMMENT.search(read_bytes(files.expand_home(source)).partition(b"\n")[0])
    return found and (int(found[1]), int(found[2] or 0))
