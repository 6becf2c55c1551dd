"""From a file's bytes to its text, whatever saved it."""

import re
from pathlib import Path

import charset_normalizer

from airsim import files, limits
from airsim.errors import InputError, Problem, reason_of
from airsim.language import phrase, tr

# Each encoding, with how many oddities a reading in it is charged for being the less usual.
_ENCODINGS = {
    "utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1251": 20, "cp1252": 23,
    "utf_16_le": 30, "utf_16_be": 30,
}  # fmt: skip
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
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


def read_text(path: Path, most_bytes: int = limits.FILE_BYTES) -> str:
    return decode(read_bytes(path, most_bytes), path)


def read_bytes(path: Path, most_bytes: int = limits.FILE_BYTES) -> bytes:
    files.allowed(path)
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = tr("it is a folder") if _is_folder(path) else reason_of(error)
        raise InputError(
            Problem(tr("cannot read the file: {reason}", reason=reason), str(path))
        ) from None
    if len(data) > most_bytes:
        raise InputError(
            Problem(
                tr("the file is over the limit of {limit:,} bytes", limit=most_bytes), str(path)
            )
        )
    return data


def decode(data: bytes, path: Path) -> str:
    for opening, message in _NOT_TEXT.items():
        if data.startswith(opening):
            raise InputError(Problem(tr(message), str(path)))
    # It reads the whole file, since one name may be all that is not ASCII. Its guess at the
    # language is turned off, because that takes short Russian names for Western ones.
    readings = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=len(data),
        threshold=10,
        cp_isolation=[*_ENCODINGS],
        language_threshold=1.0,
    )
    text = min(
        readings, key=lambda one: one.chaos * len(data) + _ENCODINGS[one.encoding], default=None
    )
    if text is None:
        message = tr(
            "the file is not UTF-8, UTF-16, Windows-1251 or Windows-1252 text; save it as UTF-8"
        )
        raise InputError(Problem(message, str(path)))
    return clean(str(text), str(path))


def clean(text: str, file: str | None) -> str:
    text = _LINE_END.sub("\n", text).rstrip("\x1a")
    text = re.sub(r"(?m)^```\w*$", "", text)  # copied from a forum or a chat
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", text))
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        message = tr(
            "the control character U+{code:04X} does not belong in a text file",
            code=ord(control[0]),
        )
        raise InputError(Problem(message, file, line))
    return text


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False
