"""The folder that the app works in, and the names by which its page knows the files there."""

import io
import itertools
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from airsim.base import files
from airsim.base.errors import InputError, Problem
from airsim.base.language import tr
from airsim.present.blocks import numbered

OUTPUT = "output"
INBOX = "inbox"  # for players' orders
PLAYED_PLANS = f"{OUTPUT}/plans"  # for copies of plans that were played before they were saved
# Outside Windows a name may hold a colon, a backslash, or bytes that are not UTF-8.
_UNFIT_FOR_A_PAGE = re.compile(r"[:\\\udc80-\udcff]")
_ESCAPES = re.compile("%(3A|5C|[89A-F][0-9A-F])")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def inside(self, name: str) -> Path:
        """The path that a request names. Hidden files, such as the drafts, cannot be named."""
        parts = re.split(r"[/\\]", name)
        with files.confined_to(self.path):
            if any(not part or part.startswith(".") or ":" in part for part in parts):
                raise InputError(Problem(tr("this names no file in the app's folder"), name))
            path = self.path
            for part in parts:
                is_escaped = os.name != "nt" and not os.path.lexists(path / part)
                path /= _ESCAPES.sub(_unescaped, part) if is_escaped else part
            return files.allowed(path)

    def name_of(self, path: str | Path) -> str:
        """The name that `inside` turns back into this path."""
        name = Path(os.path.relpath(self.path / path, self.path)).as_posix()
        return _UNFIT_FOR_A_PAGE.sub(lambda odd: quote(odd[0], errors="surrogateescape"), name)

    def shortened(self, text: str) -> str:
        """A message, in which the files of this folder go by their names in it."""
        return text.replace(str(self.path / "_")[:-1], "")

    def numbered(self, stem: str, suffix: str, parent: str = "") -> Iterator[Path]:
        for number in itertools.count(1):
            yield self.inside(parent + numbered(stem, number, number > 1) + suffix)

    def unused(self, stem: str, suffix: str, parent: str = "") -> Path:
        return next(one for one in self.numbered(stem, suffix, parent) if not os.path.lexists(one))

    def zipped(self, name: str) -> bytes:
        """One side's handouts, as a zip file."""
        folder, packed = self.inside(name), io.BytesIO()
        if folder.parent.parent.name != "handouts":
            raise InputError(Problem(tr("this names no file in the app's folder"), name))
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(folder.iterdir()):
                if path.is_file() and not path.name.startswith("."):
                    archive.write(files.allowed(path), path.name)
        return packed.getvalue()


def _unescaped(escape: re.Match[str]) -> str:
    return unquote(escape[0], errors="surrogateescape")


def too_large(name: str, most: int) -> InputError:
    return InputError(Problem(tr("this is over the limit of {most:,} bytes", most=most), name))


def bad_request() -> InputError:
    return InputError(tr("the app cannot read this request"))
