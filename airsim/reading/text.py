"""From a file's bytes to its text, whatever saved it."""

import codecs
import re
from pathlib import Path

from airsim import limits
from airsim.errors import InputError, Problem

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def read_text(path: Path, most_bytes: int = limits.FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        reason = "it is a folder" if _is_folder(path) else getattr(error, "strerror", error)
        raise InputError(Problem(f"cannot read the file: {reason}", str(path))) from None
    if len(data) > most_bytes:
        raise InputError(Problem(f"the file is over the limit of {most_bytes:,} bytes", str(path)))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        message = "this is an office document or an archive; save it as plain text, or as CSV"
        raise InputError(Problem(message, str(path)))
    return clean(_decode(data, path), str(path))


def clean(text: str, file: str | None) -> str:
    text = re.sub("\r\n?|\u2028|\u2029", "\n", text).rstrip("\x1a")
    text = re.sub(r"(?m)^```\w*$", "", text)  # copied from a forum or a chat
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", text))
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        message = f"the control character U+{ord(control[0]):04X} does not belong in a text file"
        raise InputError(Problem(message, file, line))
    return text


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _decode(data: bytes, path: Path) -> str:
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and data.count(0) > len(data) / 8:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1251"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        # Windows-1252 decodes as Windows-1251 too, with each accent as a lone Cyrillic letter.
        accents = re.search("[a-z][а-я]|[а-я][a-z]", text) and not re.search("[А-я]{2}", text)
        if encoding == "cp1251" and accents:
            return data.decode("cp1252", errors="replace")
        return text
    message = "the file is not UTF-8, UTF-16 or Windows-1251 text; save it as UTF-8"
    raise InputError(Problem(message, str(path)))
