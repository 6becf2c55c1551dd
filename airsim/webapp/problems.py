"""Mistakes and warnings in the words of the app's screens, which have no flags or keys to type."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from airsim.base.errors import Notice, Problem
from airsim.base.language import phrase, tr
from airsim.present.form_problems import in_form_words, keys_at
from airsim.reading.commandline import flag
from airsim.scenario.editing import Document
from airsim.webapp.folder import PLAYED_PLANS, Folder

# The field or button that stands for each argument.
_CONTROLS = {
    flag("against"): phrase("The enemy"),
    flag("flights"): phrase("Flights"),
    flag("runs"): phrase("runs"),
    flag("seed"): phrase("Seed of the dice"),
    flag("side"): phrase("side"),
    flag("undo"): phrase("Take back"),
    flag("vary"): phrase("values"),
}
_GROUND_FROM_THE_MAP = "GROUND.yaml"  # what messages call a change that is in no file

_MOST_WORDED = 200


def entries(
    problems: Sequence[Problem], document: Document | None, plan: Path, folder: Folder
) -> list[dict[str, Any]]:
    """`line` is of the plan's text, unless `otherFile` names the sheet or map that it is in."""
    found, values = [], {} if document is None else document.values
    for number, problem in enumerate(dict.fromkeys(problems)):
        keys, file, line = keys_at(values, problem.path, missing=True), problem.file, problem.line
        message = folder.shortened(problem.message)
        if document is not None and line is None and keys:
            file, line = (node := document.tree.get(*keys)).file, node.line
            message = in_form_words(message, values, keys) if number < _MOST_WORDED else message
        found.append(
            {"message": message, "keys": keys, "line": line}
            | {"otherFile": None if file in (None, str(plan)) else folder.shortened(str(file))}
            | {"isMistake": not isinstance(problem, Notice), "code": getattr(problem, "code", "")}
        )
    return found


def worded(problem: Problem, folder: Folder) -> str:
    """A problem for a dialog. Its path is left out, as a file and a line are enough to find it."""
    file = folder.shortened(problem.file or "").replace("\\", "/")
    message = re.sub(r"--[a-z-]+", _quoted_control, folder.shortened(problem.message))
    if file in _CONTROLS:
        return f"{tr(_CONTROLS[file]).capitalize()}: {message}"
    if file in ("", _GROUND_FROM_THE_MAP) or file.startswith((PLAYED_PLANS, "--")):
        return message
    return str(Problem(message, file, problem.line))


def _quoted_control(option: re.Match[str]) -> str:
    words = _CONTROLS.get(option[0])
    return tr("“{words}”", words=tr(words).capitalize()) if words else option[0]
