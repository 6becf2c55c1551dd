"""Writing files: safe names, nothing of the user's overwritten, and nothing half-written."""

import hashlib
import itertools
import json
import os
import re
import shutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from airsim.base.errors import InputError, Problem, reason_of
from airsim.base.language import tr

# A result's folder holds this file: the result's fingerprint, then one for each file written.
_MANIFEST = ".airsim"
_SUFFIXES = r"([.](json|jsonl|csv|html|txt|png|svg|parquet|md))?"
_PROTECTED: ContextVar[Sequence[str]] = ContextVar("names", default=())
SECRETS = "-secrets"
_CHUNKS = "chunks"  # A batch checks the files in this folder itself, so no manifest lists them.
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_PAUSES = 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8  # seconds
_ALLOWED: ContextVar[tuple[Path, ...]] = ContextVar("folders", default=())


@contextmanager
def confined_to(*folders: Path) -> Iterator[None]:
    """Nothing outside these folders is read or written, by any path or link."""
    token = _ALLOWED.set(tuple(folder.resolve() for folder in folders))
    try:
        yield
    finally:
        _ALLOWED.reset(token)


@contextmanager
def protecting(names: Sequence[str]) -> Iterator[None]:
    """Say what may be written, so that `claim` avoids a folder with a user's file of that name.

    `map` stands for `map.png`, `map-2.svg` and the like, and `plan.yaml` for `plan-2.yaml` too.
    """
    token = _PROTECTED.set(names)
    try:
        yield
    finally:
        _PROTECTED.reset(token)


def is_among(file_name: str, names: Sequence[str]) -> bool:
    """Is it one of the files that these names stand for in `protecting`?"""
    patterns = [
        re.escape(stem) + "(-.*)?" + (re.escape(suffix) or _SUFFIXES)
        for stem, suffix in map(os.path.splitext, names)
    ]
    return any(re.fullmatch(pattern, file_name, re.IGNORECASE) for pattern in patterns)


def is_allowed(path: Path) -> bool:
    if not (folders := _ALLOWED.get()):
        return True
    # Merely resolving a network path would make Windows call that machine.
    if Path(os.path.abspath(path)).drive.casefold() not in {f.drive.casefold() for f in folders}:
        return False
    try:
        return any(map(Path(os.path.realpath(path)).is_relative_to, folders))
    except (OSError, ValueError):
        return False


def allowed(path: Path) -> Path:
    if not is_allowed(path):
        message = tr("this is outside the folder that the app works in; copy it into that folder")
        raise InputError(Problem(message, str(path)))
    return path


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


def expand_home(path: str | os.PathLike[str]) -> Path:
    """Expand a leading ~ as a shell would."""
    return Path(os.path.expanduser(path))


def claim(
    out: Destination | None, label: str, identity: object, *, fresh: bool = False
) -> Path | None:
    """Return a writable folder for one result: `out`, or a subfolder if `out` holds another.

    With `fresh`, a folder is not reused even for a result with the same `identity`.
    """
    if out is None:
        return None
    mark = fingerprint(identity)
    parent = out.parent if isinstance(out, Under) else expand_home(out)
    numbered = (parent / (f"{label}-{n}" if n > 1 else label) for n in itertools.count(1))
    try:
        for folder in numbered if isinstance(out, Under) else itertools.chain([parent], numbered):
            allowed(folder).mkdir(parents=True, exist_ok=True)
            if not (fresh and any(_at_risk(folder))) and _try_to_claim(folder, mark):
                return folder
    except InputError:
        raise
    except (OSError, ValueError) as error:
        message = tr(
            "cannot write to this folder: {reason}. Choose another", reason=reason_of(error)
        )
        raise InputError(Problem(message, str(parent))) from None
    raise AssertionError("the numbered folders never run out")


def claim_secrets(folder: Path, identity: object, *, fresh: bool = False) -> Path:
    """Claim a second folder beside one side's own, for the files that the side must not see."""
    if folder.name in ("", ".."):
        folder = Path(os.path.abspath(folder))
    secrets = claim(Under(folder.parent), folder.name + SECRETS, identity, fresh=fresh)
    assert secrets is not None
    return secrets


def _try_to_claim(folder: Path, mark: str) -> bool:
    """Take the folder, unless that could overwrite a file that this result did not write."""
    manifest = folder / _MANIFEST
    owner, *written = (
        manifest.read_text("ascii", "replace").split("\n") if manifest.exists() else [None]
    )
    if owner is not None and owner != mark:
        return False
    # Release 0.1 listed no files, so there the manifest must speak for them all.
    if (written or owner is None) and any(
        _checksum(path) not in written for path in _at_risk(folder)
    ):
        return False
    try:
        with manifest.open(
            "a" if owner else "x"
        ) as file:  # Shows that it can still be written, too.
            file.write("" if owner else mark + "\n")
    except FileExistsError:  # Another airsim got there first.
        return False
    return True


def _at_risk(folder: Path) -> Iterator[Path]:
    """The existing files that a result written to this folder could overwrite."""
    has_manifest = (folder / _MANIFEST).exists()
    for path in folder.iterdir():
        if is_among(path.name, _PROTECTED.get()) and not (has_manifest and path.name == _CHUNKS):
            if not (has_manifest and path.is_dir()):
                yield path
            elif not (path / _MANIFEST).exists():  # or else it is another result's own folder
                yield from (inner for inner in path.iterdir() if not inner.name.startswith("."))


def _checksum(path: Path) -> str:
    if not path.is_file():
        return "?"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def _add_to_manifest(path: Path, content: Path) -> None:
    for manifest in (path.parent / _MANIFEST, path.parent.parent / _MANIFEST):
        if path.parent.name != _CHUNKS and manifest.is_file():
            with manifest.open("r+") as file:
                written, entry = file.read().split("\n")[1:], _checksum(content)
                if written and entry not in written:
                    file.write(entry + "\n")
            return


def guard(
    path: Path, is_earlier: Callable[[Path], bool], *inputs: object, advice: str = ""
) -> None:
    """Check, before any work is done, that a file which the user has named can be written.

    An existing file may be replaced only if `is_earlier` says that it is an older save of the
    same thing.
    """
    named = [one for one in inputs if isinstance(one, str | os.PathLike) and os.path.exists(one)]
    try:
        if path.is_dir():
            message = tr("this is a folder; name a file")
        elif path.exists() and any(map(path.samefile, named)):
            message = tr("this would overwrite the input; name a new file")
        elif path.exists() and not is_earlier(path):
            message = tr(
                "this file already exists, and airsim would lose what it holds; {advice}",
                advice=advice or tr("name a new file"),
            )
        else:
            return check_writable(path)
    except OSError as error:
        message = _unwritable(error)
    raise InputError(Problem(message, str(path)))


def check_writable(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _scratch(path).touch()
        _scratch(path).unlink()
    except OSError as error:
        raise InputError(Problem(_unwritable(error), str(path))) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the path's place only once it is whole."""
    scratch = _scratch(allowed(path))
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # The file may be new, or on a disk that keeps no permissions.
            shutil.copymode(path, scratch)
        _add_to_manifest(path, scratch)
        patiently(scratch.replace, path)
    except OSError as error:
        if error.filename is not None and os.fspath(error.filename) != str(scratch):
            raise
        reason = _unwritable(error).rstrip(".")
        # Windows refuses to replace a file that is open, as a CSV file often is in Excel.
        if isinstance(error, PermissionError) and path.exists():
            reason += "; " + tr("close it if it is open in another program")
        raise OSError(error.errno, reason, str(path)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def patiently(move: Callable[[Path], object], target: Path) -> None:
    """Windows moves no file that is open, as it is for a moment in a virus scanner or a thread."""
    for pause in _PAUSES if os.name == "nt" else ():
        with suppress(PermissionError):
            move(target)
            return
        time.sleep(pause)
    move(target)


def _unwritable(error: OSError) -> str:
    return tr("cannot write this file: {reason}", reason=reason_of(error))


def _scratch(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{threading.get_native_id()}.part")


def write_text(path: Path, text: str) -> Path:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8", "replace"))
    return path


def write_json(path: Path, value: object) -> Path:
    return write_text(path, json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


def write_json_lines(path: Path, values: Iterable[object]) -> Path:
    return write_text(path, "".join(json.dumps(one, ensure_ascii=False) + "\n" for one in values))
