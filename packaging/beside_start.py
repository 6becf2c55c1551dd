"""Builds a compiled copy of airsim for start.py, until it is done or its standard input closes.

start.py holds the other end of that pipe, so the build ends with it, even if it is killed.

With SECONDS of 0 it builds at once, and goes on to the end.

python packaging/beside_start.py SECONDS    waits that long before it begins
"""

import os
import runpy
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import filelock
import psutil

ROOT = Path(__file__).resolve().parent.parent
_start = runpy.run_path(str(ROOT / "start.py"))
_GLANCE = 0.2  # seconds between looks at pip


def build(work: Path, is_unwanted: threading.Event) -> bool:
    """From a copy of the sources, so that an edit made meanwhile cannot pass for built."""
    source, built, temporary = work / "source", work / "built", work / "tmp"
    for path in _start["sources"](ROOT):
        (source / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, source / path)
    home = _start["COMPILED"] / _start["fingerprint"](source)
    temporary.mkdir()
    options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--target", str(built)]
    folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
    pip = psutil.Popen(
        [sys.executable, "-P", "-m", "pip", "install", *options, str(source)],
        stdin=subprocess.DEVNULL,
        env=os.environ | folders | {"AIRSIM_BUILD": "compiled"},
    )
    try:
        while pip.poll() is None and not is_unwanted.wait(_GLANCE):
            pass
    finally:
        if pip.poll() is None:
            end(pip)
    if pip.wait():
        return False
    built.rename(home)
    # The one before it stays, since an app that was started earlier may still run from it.
    copies = [path for path in home.parent.iterdir() if (path / "airsim").is_dir()]
    for old in sorted(copies, key=os.path.getmtime)[:-2]:
        shutil.rmtree(old, ignore_errors=True)
    return True


def end(process: psutil.Process) -> None:
    """Each is stopped before its children are listed, so that it can start no more."""
    with suppress(psutil.Error):
        process.suspend()
        for child in process.children():
            end(child)
        process.kill()


def main(wait: float) -> int:
    is_unwanted = threading.Event()

    def listen() -> None:
        os.read(0, 1)
        is_unwanted.set()

    if wait:
        threading.Thread(target=listen, daemon=True).start()
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    if is_unwanted.wait(wait):
        return 1
    work = _start["COMPILED"] / "work"
    with filelock.FileLock(f"{work}.lock", timeout=0 if wait else -1):
        if _start["compiled_copy"]() is not None:  # Another start has built it meanwhile.
            return 0
        shutil.rmtree(work, ignore_errors=True)
        try:
            return 0 if build(work, is_unwanted) else 1
        finally:
            shutil.rmtree(work, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
