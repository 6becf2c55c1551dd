"""What `pip install` runs: it adds the compiled engine to the wheel, if that can be built.

AIRSIM_BUILD=plain leaves it out, and AIRSIM_BUILD=compiled makes a failure to build it an error.
"""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SCRIPT = Path(__file__).with_name("compiling.py")
_compiling = runpy.run_path(str(_SCRIPT))


def _choice() -> str:
    choice = os.environ.get("AIRSIM_BUILD", "")
    if choice not in ("", "plain", "compiled"):
        sys.exit(f"AIRSIM_BUILD must be plain or compiled, not {choice!r}")
    return choice


def _is_worth_trying() -> bool:
    return _choice() == "compiled" or (not _choice() and _compiling["has_compiler"]())


class CompiledEngine(BuildHookInterface):  # type: ignore[type-arg]  # They vary by its version.
    def dependencies(self) -> list[str]:
        return list(_compiling["TOOLS"]) if _is_worth_trying() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The work is done in a copy, and an editable install is left plain, since a compiled
        # module beside its source would hide every later edit.
        if version == "editable" or not _is_worth_trying():
            return
        # It is removed when the hook is, after the wheel is written or the build has failed.
        self._folder = tempfile.TemporaryDirectory(prefix="airsim-", ignore_cleanup_errors=True)
        copy = Path(self._folder.name)
        shutil.copytree(Path(self.root, "airsim"), copy / "airsim")
        if subprocess.call([sys.executable, _SCRIPT, copy]):
            if _choice() == "compiled":
                sys.exit("The engine could not be compiled; the reason is above.")
            print("The engine could not be compiled, so airsim will run as plain Python.")
            return
        for path in (copy / "airsim").rglob(f"*{EXTENSION_SUFFIXES[0]}"):
            build_data["force_include"][str(path)] = path.relative_to(copy).as_posix()
        build_data.update(pure_python=False, infer_tag=True)
