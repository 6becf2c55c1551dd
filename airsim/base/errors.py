"""What airsim raises, and the wording that its messages share."""

import difflib
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from airsim.base.translation import phrase, tr

_WARNINGS_LOCK = threading.RLock()
# The operating system's commonest error texts, listed here so that they get translated.
_SYSTEM_REASONS = (
    phrase("No such file or directory"),
    phrase("Permission denied"),
    phrase("Operation not permitted"),
    phrase("Is a directory"),
    phrase("Not a directory"),
    phrase("File exists"),
    phrase("File name too long"),
    phrase("No space left on device"),
    phrase("Read-only file system"),
    phrase("Invalid argument"),
    phrase("embedded null byte"),
)


@dataclass(frozen=True)
class Problem:
    """One fault in the user's input, and where it is."""

    message: str
    file: str | None = None
    line: int | None = None
    path: str | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (place, self.path, self.message) if part)


@dataclass(frozen=True)
class Notice(Problem):
    """A warning: the input is valid, but is unlikely to be what was meant."""

    code: str = ""


class InputError(ValueError):
    """Bad input. `errors` holds every problem found, each with file, line, path and message."""

    def __init__(self, *errors: Problem | str) -> None:
        problems = (Problem(error) if isinstance(error, str) else error for error in errors)
        self.errors = tuple(dict.fromkeys(problems))
        super().__init__(*self.errors)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


class WorkError(RuntimeError):
    """The input was sound, but the work could not be finished."""


class TooBigError(Exception):
    """A fight cannot be solved exactly within its budget. It never reaches the user."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: a near miss, or else what is accepted."""
    spellings = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold()[:100], spellings, n=1, cutoff=0.65)
    if close:
        return tr("did you mean {word!r}?", word=spellings[close[0]])
    if not spellings:
        return tr("there are none to choose from")
    names = list(spellings.values())
    listed = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
    return tr("write one of: {words}", words=listed)


def reason_of(error: BaseException) -> str:
    """What the system or a library gave as the cause, translated if it is a common one."""
    return tr(str(getattr(error, "strerror", None) or error))


@contextmanager
def ignoring_warnings(message: str = "") -> Iterator[None]:
    """Drop a library's warnings. Python has one filter for all threads, so they take turns."""
    with _WARNINGS_LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", message)
        yield
