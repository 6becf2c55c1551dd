"""From a file's bytes to its text, whatever saved it."""

import locale
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

from airsim.base import files, maxima
from airsim.base.errors import InputError, Notice, Problem, reason_of
from airsim.base.language import phrase, tr

# Beautiful Soup logs a false complaint about an empty file, which Python would print.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

CODE_PAGE = "code_page"
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_LINE_END = re.compile("\r\n?|\u2028|\u2029")
# Every character that `clean` changes or refuses.
UNCLEAN = re.compile("|".join(p.pattern for p in (_ODD_SPACES, _INVISIBLE, _CONTROL, _LINE_END)))

ZIP = b"PK\x03\x04"
_NOT_TEXT = {
    ZIP: phrase("this is an office document or an archive; save it as plain text"),
    b"{\\rtf": phrase("this is an office document; save it as plain text"),
    b"\xd0\xcf\x11\xe0": phrase(
        "this is an old office document (.xls, .doc), or one with a password; "
        "save a sheet as .xlsx or CSV with no password, and anything else as plain text"
    ),
    b"\x00\x05\x16\x07": phrase(
        "this is what macOS notes about another file; name the one without ._"
    ),
    b"\x89PNG": phrase("this is a picture, and not text"),
    b"\xff\xd8\xff": phrase("this is a picture, and not text"),
    b"%PDF": phrase("this is a PDF document, and not text"),
}


@dataclass(frozen=True)
class FileText:
    """Every character of a file, line ends included, and how they were stored."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    def bytes_of(self, text: str) -> bytes:
        """Another text, stored in the same way. One that a code page cannot hold becomes UTF-8."""
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8-sig", "replace")

    def notices(self, file: str) -> list[Notice]:
        """Nothing in a file says which code page it has, so the user is shown what was read."""
        if self.encoding.startswith("utf"):
            return []
        lines = enumerate(_LINE_END.sub("\n", self.text).split("\n"), 1)
        number, line = next(((n, line) for n, line in lines if not line.isascii()), (1, ""))
        sample = next((word for word in re.split("[ \t,;]", line) if not word.isascii()), "")
        message = tr(
            "this file is not Unicode, so it was read as {code_page}, which gives {sample!r}; "
            "save it as UTF-8 (in Excel, as CSV UTF-8)",
            code_page=re.sub("^cp(?=125)", "Windows-", self.encoding),
            sample=sample[:40],
        )
        return [Notice(message, file, number, code=CODE_PAGE)]


def read_text(path: Path, problems: list[Problem]) -> str:
    return decode(read_bytes(path), path, problems)


def read_bytes(path: Path) -> bytes:
    files.allowed(path)
    try:
        with path.open("rb") as file:
            data = file.read(maxima.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = tr("it is a folder") if os.path.isdir(path) else reason_of(error)
        message = tr("cannot read the file: {reason}", reason=reason)
        raise InputError(Problem(message, str(path))) from None
    if len(data) > maxima.FILE_BYTES:
        message = tr("the file is over the limit of {limit:,} bytes", limit=maxima.FILE_BYTES)
        raise InputError(Problem(message, str(path)))
    return data


def file_text(data: bytes, path: Path) -> FileText:
    from bs4 import UnicodeDammit  # Worker processes read no files, and the import takes time.

    for opening, message in _NOT_TEXT.items():
        if data.startswith(opening):
            raise InputError(Problem(tr(message), str(path)))
    # Excel and Notepad write the system's own code page. Latin-1 fits any bytes, so the library
    # never gets as far as guessing.
    read = UnicodeDammit(data, user_encodings=["utf-8", locale.getencoding(), "cp1251", "latin-1"])
    bom = data[: len(data) - len(read.markup)]
    return FileText(read.unicode_markup or "", read.original_encoding or "utf-8", bom)


def decode(data: bytes, path: Path, problems: list[Problem]) -> str:
    """The cleaned text. A warning about its code page goes to `problems`."""
    read = file_text(data, path)
    problems += read.notices(str(path))
    return clean(read.text, str(path))


def clean(text: str, file: str | None) -> str:
    """Make line ends and spaces plain, drop invisible characters, and refuse control ones."""
    text = _LINE_END.sub("\n", text).rstrip("\x1a")
    text = re.sub(r"(?m)^```\w*$", "", text)  # copied from a forum or a chat
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", text))
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        message = tr(
            "the control character U+{code:04X} does not belong in a text file; "
            "remove it, or save the file as UTF-8",
            code=ord(control[0]),
        )
        raise InputError(Problem(message, file, line))
    return text
