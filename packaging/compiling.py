"""Compiling the engine with mypyc, from the same source that plain Python runs.

python packaging/compiling.py FOLDER            compiles the copy of airsim in that folder
python packaging/compiling.py FOLDER PYTHON     with mingw-w64, for the Windows Python in PYTHON
"""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

# mypyc checks the types of what it compiles, and so reads the libraries that the engine imports.
TOOLS = ["mypy>=1.19", "setuptools>=70", "pydantic", "simpy"]
# Calls within the engine then go straight to their functions, and can be inlined.
GCC_OPTIONS = ["-O2", "-g0", "-fvisibility=hidden", "-fno-plt", "-w"]
MINGW = "x86_64-w64-mingw32-gcc"

_MODULES = [
    "rules/board.py",
    "rules/dice/*.py",
    "rules/combat/*.py",
    "orders/conduct.py",
    "scenario/plans.py",
    "engine/phase/*.py",
]
# These are seldom on the path of a batch, and would only make the build longer.
_LEFT_PLAIN = {"__init__", "saving", "new_orders", "ground_changes", "forces", "journal", "odds"}


def has_compiler() -> bool:
    """One that was made for this Python. On Windows that is Microsoft's."""
    if sys.platform == "win32":
        studio = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio")
        wanted = "-products", "*", "-requires", "Microsoft.VisualStudio.Component.VC.Tools.x86.x64"
        return _answers(
            studio / "Installer" / "vswhere.exe", *wanted, "-property", "installationPath"
        )
    # Without its tools, a Mac has a stand-in for the compiler, which offers to install them.
    if sys.platform == "darwin" and not _answers("xcode-select", "--print-path"):
        return False
    command = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    headers = Path(sysconfig.get_path("include"), "Python.h")
    return shutil.which(command[0]) is not None and headers.exists()


def _answers(*command: str | Path) -> bool:
    try:
        return bool(subprocess.run(command, capture_output=True).stdout.strip())
    except OSError:
        return False


def extensions() -> list[Any]:
    """Write the C for the package in the current folder, and say how it is to be compiled."""
    from mypyc.build import mypycify

    found = (path for pattern in _MODULES for path in sorted(Path("airsim").glob(pattern)))
    sources = [path.as_posix() for path in found if path.stem not in _LEFT_PLAIN]
    settings = f"--config-file={Path(__file__).with_name('mypyc.ini')}"
    return mypycify([settings, *sources], group_name="airsim.engine.compiled")


def for_this_python() -> None:
    from setuptools import setup

    modules = extensions()
    for module in modules if sys.platform != "win32" else ():
        module.extra_compile_args = [*module.extra_compile_args, *GCC_OPTIONS]
    setup(ext_modules=modules, packages=[], script_args=["--quiet", "build_ext", "--inplace"])
    for path in Path("airsim").resolve().rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
        ctypes.CDLL(str(path))  # One that cannot be loaded must not be installed.


def for_windows(python: Path) -> None:
    """That Python must be of the same version as this one, for which mypyc writes its C."""
    library = python / "python{}{}.dll".format(*sys.version_info)
    for module in extensions():
        headers = [f"-I{folder}" for folder in (python / "include", *module.include_dirs)]
        options = [*module.extra_compile_args, *GCC_OPTIONS, "-DMS_WIN64", "-DNDEBUG", "-fwrapv"]
        output = module.name.replace(".", "/") + ".pyd"
        linking = ["-shared", "-static-libgcc", "-s", str(library), "-o", output]
        subprocess.run([MINGW, *options, *headers, *module.sources, *linking], check=True)


if __name__ == "__main__":
    folder, *target = (Path(argument).resolve() for argument in sys.argv[1:])
    os.chdir(folder)
    if target:
        for_windows(*target)
    else:
        for_this_python()
