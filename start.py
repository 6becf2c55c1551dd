"""Set airsim up in a virtual environment of its own, and run it.

python start.py                 the app, on the folder games beside this file
python start.py run hex-331     any airsim command
python start.py test            the tests; further arguments go to pytest
"""

from __future__ import annotations  # so that an older Python gets as far as its message

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def requirements(testing: bool) -> list[str]:
    import tomllib  # An older Python lacks it.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [*project["dependencies"], *project["optional-dependencies"]["test"] * testing]


def install(wanted: list[str]) -> None:
    """Install the libraries that airsim needs, unless that has been done.

    airsim itself runs from this folder. An editable install would write the folder's path in
    UTF-8, which Python on Windows reads as ANSI, and then cannot start under a Cyrillic name.
    """
    record = ENVIRONMENT / "installed.txt"
    done = record.read_text("utf-8").splitlines() if record.exists() and PYTHON.exists() else []
    if set(wanted) <= set(done):
        return
    print("Installing libraries into .venv; this takes a minute or two, once.", file=sys.stderr)
    print("Идёт установка библиотек; это займёт минуту-две, один раз.", file=sys.stderr)
    if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
        try:
            venv.create(ENVIRONMENT, with_pip=True, clear=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"cannot make {ENVIRONMENT}: {error}")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, *wanted], stdout=sys.stderr):
        sys.exit("pip could not install the libraries; its message is above")
    record.write_text("\n".join(wanted), "utf-8")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything checks it
        sys.exit("airsim needs Python 3.11 or newer")
    testing = arguments[:1] == ["test"]
    install(requirements(testing))
    command = (
        ["pytest", "-n", "auto", "--dist", "worksteal", *arguments[1:]]
        if testing
        else ["airsim", *arguments]
    )
    settings = {"PYTHONPATH": str(ROOT)}
    if testing:
        settings["PYTHONIOENCODING"] = "utf-8"  # pytest-xdist sends its workers paths in UTF-8.
    process = subprocess.Popen(
        [str(PYTHON), "-m", *command], cwd=ROOT if testing else None, env=os.environ | settings
    )
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The command has heard it too, and says how to resume.


def on_double_click() -> int:
    """The window would close with the program, before a message could be read."""
    try:
        status = main(["app", str(ROOT / "games")])
    except SystemExit as stop:
        print(stop.code, file=sys.stderr)
        status = 1
    if status and sys.stdin is not None and sys.stdin.isatty():
        input("Enter closes this window. Enter закроет это окно.")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else on_double_click())
