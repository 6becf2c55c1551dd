"""Set airsim up in a virtual environment of its own, and run it.

python start.py run hex-331     any airsim command
python start.py test            the tests; further arguments go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Does nothing if pyproject.toml is as it was at the last install."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    done = ENVIRONMENT / f"installed-{extra or 'airsim'}"
    if PYTHON.exists() and done.exists() and done.read_bytes() == wanted:
        return
    print("Installing airsim into .venv; this takes a minute or two, once.", file=sys.stderr)
    if not done.parent.joinpath("pyvenv.cfg").exists() or not any(PYTHON.parent.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, clear=True)
    target = f"{ROOT}[{extra}]" if extra else str(ROOT)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], stdout=sys.stderr):
        sys.exit("pip could not install airsim; its message is above")
    done.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything checks it
        sys.exit("airsim needs Python 3.11 or newer")
    testing = arguments[:1] == ["test"]
    install("test" if testing else "")
    command = ["pytest", "-n", "auto", *arguments[1:]] if testing else ["airsim", *arguments]
    process = subprocess.Popen([str(PYTHON), "-m", *command], cwd=ROOT if testing else None)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The command has heard it too, and says how to resume.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
