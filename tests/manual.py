"""Reads the examples out of a page of the manual."""

import re
import shlex

from sandbox import ROOT

PAGES = sorted([*ROOT.glob("README*.md"), *(ROOT / "docs").rglob("*.md")])


def examples(page):
    """Yields ("file", name, text), ("python", code, None) and ("command", arguments, lines)."""
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        if named := re.match(r"# (\S+\.(yaml|csv))\n", text):
            yield "file", named[1], text
        elif language == "python":
            yield "python", text, None
        elif language == "console":
            for example in text.split("$ airsim ")[1:]:
                command, *shown = example.splitlines()
                yield "command", shlex.split(command), shown
