"""Set airsim up in a virtual environment of its own, and run it.

python start.py                 the app, on the folder games beside this file
python start.py run hex-331     any airsim command
python start.py compile         compile the engine now; otherwise that goes on beside a command
python start.py test            the tests; further arguments go to pytest
"""

from __future__ import annotations  # so that an older Python gets as far as its message

import hashlib
import os
import runpy
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMPILED = ENVIRONMENT / "compiled"  # holds a compiled copy, named for its sources
BUILDER = ROOT / "packaging" / "beside_start.py"
SECONDS_BEFORE_COMPILING = 10  # A shorter command would not gain, and is not slowed.
# airsim runs from this folder, which is searched last, so that a user's own statistics.py hides
# nothing. The path is not spelled out: Python on Windows would misread a Cyrillic one.
FIND_AIRSIM = "import os, sys; sys.path.append(os.path.dirname(sys.prefix))\n"
ADVICE = """
pip could not install the libraries; its message is above. If it could not connect, check the
Internet connection. Otherwise they are not ready-made for this Python: install the 64-bit
Python 3.13 from python.org, and start this file with that. On Windows choose "Windows installer
(64-bit)", even on an ARM computer. A Mac needs macOS 12 or newer.

Не удалось установить библиотеки. Проверьте подключение к Интернету. Если оно есть, установите
64-разрядный Python 3.13 с сайта python.org и запустите этот файл с его помощью. В Windows выберите
«Windows installer (64-bit)», даже на компьютере с ARM. На Mac нужна macOS 12 или новее."""


def requirements(testing: bool) -> list[str]:
    import tomllib  # An older Python lacks it.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [*project["dependencies"], *project["optional-dependencies"]["test"] * testing]


def is_sound() -> bool:
    """The environment stops working when the Python that made it is removed or replaced."""
    try:
        return not subprocess.call([PYTHON, "-I", "-c", "import pip"], stderr=subprocess.DEVNULL)
    except OSError:
        return False


def install(wanted: list[str]) -> None:
    """Install the libraries that airsim needs, unless that has been done."""
    record = ENVIRONMENT / "installed.txt"
    done = record.read_text("utf-8").splitlines() if record.exists() and is_sound() else []
    if set(wanted) <= set(done):
        return
    print("Installing libraries into .venv; this takes a minute or two, once.", file=sys.stderr)
    print("Идёт установка библиотек; это займёт минуту-две, один раз.", file=sys.stderr)
    if not done:  # After a failure too, since the user may have changed to another Python.
        try:
            venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"cannot make {ENVIRONMENT}: {error}")
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    if subprocess.call(
        [PYTHON, "-P", "-m", "pip", "install", *options, *wanted], stdout=sys.stderr
    ):
        sys.exit(ADVICE)
    packages = next(ENVIRONMENT.glob("lib/*/site-packages"), ENVIRONMENT / "Lib/site-packages")
    (packages / "airsim-folder.pth").write_text(FIND_AIRSIM, "ascii")
    record.write_text("\n".join(wanted), "utf-8")


def sources(root: Path) -> list[Path]:
    """All that goes into a build."""
    found = [root / name for name in ("pyproject.toml", "README.md", "LICENSE")]
    for folder in ("airsim", "packaging", "scenarios"):
        found += sorted((root / folder).rglob("[!.]*"))
    kept = [path for path in found if path.is_file() and "__pycache__" not in path.parts]
    return [path.relative_to(root) for path in kept]


def fingerprint(root: Path) -> str:
    digest = hashlib.sha256()
    for path in sources(root):
        digest.update(os.fsencode(path) + hashlib.sha256((root / path).read_bytes()).digest())
    return digest.hexdigest()[:16]


def compiled_copy() -> Path | None:
    """Only one that was built from the files as they are now."""
    copy = COMPILED / fingerprint(ROOT) if COMPILED.exists() else None
    return copy if copy is not None and copy.exists() else None


def can_compile() -> bool:
    return bool(runpy.run_path(str(BUILDER.with_name("compiling.py")))["has_compiler"]())


def compile_now() -> int:
    if not can_compile():
        sys.exit("No C compiler was found, so airsim runs as plain Python.")
    print("Compiling the engine; this takes a minute or two.", file=sys.stderr)
    return subprocess.call([PYTHON, "-P", BUILDER, "0"]) or main(["--version"])


def compile_beside() -> subprocess.Popen[bytes]:
    """The next start uses what this builds. Closing its input ends it."""
    command = [str(PYTHON), "-P", str(BUILDER), str(SECONDS_BEFORE_COMPILING)]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)


def wait_for(process: subprocess.Popen[bytes]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # The command has heard it too, and says how to resume.


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything checks it
        sys.exit("airsim needs Python 3.11 or newer")
    testing = arguments[:1] == ["test"]
    install(requirements(testing))
    if arguments == ["compile"]:
        return compile_now()
    if testing:
        command = ["pytest", "-n", "auto", "--dist", "worksteal", *arguments[1:]]
        settings = {"PYTHONIOENCODING": "utf-8"}  # pytest-xdist sends its workers paths in UTF-8.
    else:
        command = ["airsim", *arguments]
        settings = {"PYTHONSAFEPATH": "1"}  # It is -P, for the worker processes as well.
    is_plain = testing or os.environ.get("AIRSIM_BUILD") == "plain"
    copy = None if is_plain else compiled_copy()
    if copy is not None:
        paths = [str(copy), os.environ.get("PYTHONPATH")]
        settings["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    process = subprocess.Popen(
        [PYTHON, "-P", "-m", *command], cwd=ROOT if testing else None, env=os.environ | settings
    )
    if is_plain or copy is not None or not can_compile():
        return wait_for(process)
    with compile_beside():
        return wait_for(process)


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
