"""Finds every message that the code or the shipped files offer for translation."""

import ast
import re
from pathlib import Path

import airsim

PACKAGE = Path(airsim.__file__).parent


def messages():
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            marked = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "phrase")
            if marked and isinstance(node.args[0], ast.Constant):
                found[node.args[0].value] = None
    for path in sorted(PACKAGE.rglob("*.html")):
        found |= dict.fromkeys(re.findall(r"""\btr\(["'](.*?)["']\)""", path.read_text("utf-8")))
    listing = airsim.scenarios(lang="en")
    return [*found, *(entry["description"] for entry in listing.scenarios + listing.others)]
