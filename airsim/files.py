"""Output folders and files: safe names, no overwriting of other results, no half-written files."""

import hashlib
import itertools
import json
import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from airsim.errors import InputError, Problem

_STAMP = ".airsim"
# Names that a folder which airsim did not make may not already hold.
_RESULT_NAMES = re.compile(
    r"(summary|report|replay|events|log|map|timeline|plan|odds|matchups|job|runs|chunks|orders"
    r"|scores|completion|differences|sweep|interactions|candidates|payoffs|campaign|fight-\d+)"
    r"(-.*)?([.](json|jsonl|csv|html|txt|png|svg|parquet|md))?|(best-plan|roster)[.]yaml",
    re.IGNORECASE,
)
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


@dataclass(frozen=True)
class Under:
    """Write to a folder of its own below this one."""

    parent: Path


Destination = str | os.PathLike[str] | Under


def slug(text: str) -> str:
    """A file name from users' text, which cannot lead anywhere else on any system."""
    name = re.sub(r"[\W_]+", "-", text.lower())[:50].strip("-") or "scenario"
    return f"{name}-x" if _WINDOWS_DEVICES.fullmatch(name) else name


def fingerprint(value: object) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=12).hexdigest()


def claim(out: Destination | None, label: str, identity: object) -> Path | None:
    """A writable folder for one result. Where another result lies, it is a new one inside."""
    if out is None:
        return None
    mark = fingerprint(identity)
    parent = out.parent if isinstance(out, Under) else Path(out)
    numbered = (parent / (f"{label}-{n}" if n > 1 else label) for n in itertools.count(1))
    try:
        for folder in numbered if isinstance(out, Under) else itertools.chain([parent], numbered):
            folder.mkdir(parents=True, exist_ok=True)
            if _take(folder, mark):
                return folder
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        message = f"cannot write to this folder: {reason}. Choose another"
        raise InputError(Problem(message, str(parent))) from None
    raise AssertionError("the numbered folders never run out")


def _take(folder: Path, mark: str) -> bool:
    stamp = folder / _STAMP
    if stamp.exists():
        if stamp.read_bytes() != mark.encode():
            return False
        write_text(stamp, mark)  # Shows that the folder can still be written.
        return True
    if any(_RESULT_NAMES.fullmatch(path.name) for path in folder.iterdir()):
        return False
    try:
        with stamp.open("x") as file:
            file.write(mark)
    except FileExistsError:  # Another airsim got there first.
        return False
    return True


def check_writable(path: Path, *inputs: str | os.PathLike[str] | None) -> None:
    """Refuse, before any work is done, a file that cannot be written or that is an input."""
    try:
        if path.is_dir():
            raise InputError(Problem("this is a folder; name a file", str(path)))
        if path.exists() and any(os.path.exists(i) and path.samefile(i) for i in inputs if i):
            raise InputError(Problem("this would overwrite the input; name a new file", str(path)))
        path.parent.mkdir(parents=True, exist_ok=True)
        _scratch(path).touch()
        _scratch(path).unlink()
    except OSError as error:
        raise InputError(Problem(f"cannot write this file: {error.strerror}", str(path))) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the path's place only once it is whole."""
    scratch = _scratch(path)
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        if error.filename is not None and os.fspath(error.filename) != str(scratch):
            raise
        # Windows refuses to replace a file that is open, as a CSV file often is in Excel.
        held = isinstance(error, PermissionError) and path.exists()
        advice = "; close it if it is open in another program" * held
        reason = f"cannot write this file: {error.strerror or error}"
        raise OSError(error.errno, reason.rstrip(".") + advice, str(path)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _scratch(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{threading.get_native_id()}.part")


def write_text(path: Path, text: str, encoding: str = "utf-8") -> Path:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode(encoding, "replace"))
    return path


def write_json(path: Path, value: object) -> Path:
    return write_text(path, json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


def write_json_lines(path: Path, values: Iterable[object]) -> Path:
    return write_text(path, "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in values))
