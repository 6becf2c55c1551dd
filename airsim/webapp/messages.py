"""Problems in the words of the app's screens, which have no flags, keys or paths to type."""

import re

from airsim.base.errors import Problem
from airsim.base.language import phrase, tr
from airsim.reading.commandline import flag
from airsim.webapp.folder import PLAYED_PLANS, Folder

# The field or button that stands for each argument.
_CONTROLS = {
    flag("against"): phrase("The enemy"),
    flag("flights"): phrase("Flights"),
    flag("runs"): phrase("runs"),
    flag("seed"): phrase("Seed of the dice"),
    flag("side"): phrase("side"),
    flag("undo"): phrase("Take back the last phase"),
    flag("vary"): phrase("values"),
}


def worded(problem: Problem, folder: Folder) -> str:
    """A file and a line are enough to find a fault."""
    file = folder.shortened(problem.file or "").replace("\\", "/")
    message = re.sub(r"--[a-z-]+", _quoted_control, folder.shortened(problem.message))
    if file in _CONTROLS:
        return f"{tr(_CONTROLS[file]).capitalize()}: {message}"
    if not file or file.startswith((PLAYED_PLANS, "--")):
        return message
    return str(Problem(message, file, problem.line))


def _quoted_control(option: re.Match[str]) -> str:
    words = _CONTROLS.get(option[0])
    return tr("“{words}”", words=tr(words).capitalize()) if words else option[0]
