"""Matplotlib figures. Importing any of these modules is slow, so reports do it only to draw."""

import os
import sys
from contextlib import suppress


def _import_matplotlib() -> None:
    """Its import fails if MPLBACKEND names a backend that is not installed.

    A notebook hands its own to every program that it starts, and these plots need none.
    """
    backend = os.environ.get("MPLBACKEND")
    if not backend or "matplotlib" in sys.modules:
        return
    del os.environ["MPLBACKEND"]
    try:
        import matplotlib as mpl
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):
        mpl.rcParams["backend"] = backend  # for the user's own plots


_import_matplotlib()
