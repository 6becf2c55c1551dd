"""Reads the examples out of a page of the manual."""

import re
import shlex

from sandbox import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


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


def links(page):
    """Yields the file and the anchor of each link within the project."""
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        yield (page.parent / name if name else page).resolve(), anchor


def anchors(page):
    """Those that GitHub makes of its headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", prose.lower(), re.M)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def first_cells(name, heading=""):
    """The first cell of each table row on a page, or in its section with that heading."""
    text = (ROOT / "docs" / name).read_text("utf-8")
    section = text.split(f"## {heading}\n")[1].split("\n## ")[0] if heading else text
    return re.findall(r"^\| ([^|]*) \|", section, re.M)


def documented(name, heading=""):
    """The names that have a row of their own there."""
    return {word for cell in first_cells(name, heading) for word in re.findall("`([^`]+)`", cell)}
