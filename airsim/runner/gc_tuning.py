"""Fewer garbage collections while runs are played.

A large run keeps enough objects alive to set off sweeps of the whole heap, which find nothing.
"""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_lock = threading.Lock()
_users = 0
_callers_threshold: int | None = None  # the threshold to restore, while ours is in force


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Raise the collector's threshold. The first thread in raises it, and the last restores it.

    A program that has set a higher one, has turned collection off, or sets its own meanwhile, keeps
    its setting.
    """
    global _users, _callers_threshold
    try:
        with _lock:
            _users += 1
            threshold = gc.get_threshold()[0]
            if _users == 1 and 0 < threshold < _OBJECTS_BETWEEN_COLLECTIONS:
                _callers_threshold = threshold
                gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0 and _callers_threshold is not None:
                if gc.get_threshold()[0] == _OBJECTS_BETWEEN_COLLECTIONS:
                    gc.set_threshold(_callers_threshold)
                _callers_threshold = None
