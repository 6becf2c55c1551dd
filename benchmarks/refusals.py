"""How quickly and cheaply input past a limit is refused. Run: python benchmarks/refusals.py"""

import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import psutil
from timing import report

HEAD = "map: {columns: 20, rows: 20}\nairfields: {a: {side: x, hex: A1}}\n"
FLIGHT = "{aircraft: I-16, airfield: a, order: {type: patrol, hex: B2, radius: 2}}"
FILES = {
    "file size": "#" * 50_000_000,
    "nesting": "turns: " + "[" * 1_000_000,
    "values": "turns: [" + "1," * 900_000 + "]",
    "values with colons": "turns: [" + "1:1," * 450_000 + "]",
    "aliases": "a0: &a0 [x]\n"
    + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 20)),
    "map size": HEAD.replace("20", "999"),
    "flights": HEAD + "flights:\n" + "".join(f"  f{n}: {FLIGHT}\n" for n in range(9000)),
    "count": HEAD + "flights: {f: {aircraft: I-16, airfield: a, count: 1000000000}}",
    "turns": HEAD + "turns: 1000000000",
    "pool": HEAD + "aircraft: {I-16: {speed: 1000000000}}",
}
WORKBOOKS = {
    "unpacked size": b" " * 40_000_000,
    "cells": b"<row><c><v>1</v></c></row>" * 1_000_000,
}


def write_workbook(path, rows):
    openpyxl.Workbook().save(path)
    with zipfile.ZipFile(path) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for name, part in parts.items():
            book.writestr(name, part.replace(b"<sheetData>", b"<sheetData>" + rows))


def refusal(name, *arguments):
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "airsim", *arguments]
    # From elsewhere, so that it is the installed airsim that runs, and not a checkout.
    process = psutil.Popen(command, cwd=tempfile.gettempdir(), stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 2, name
    report(name, f"{time.perf_counter() - start:.2f} s {peak / 1e6:4.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.yaml")
        for name, text in FILES.items():
            path.write_text(text)
            refusal(name, "check", str(path))
        for name, rows in WORKBOOKS.items():
            write_workbook(path := Path(folder, "cards.xlsx"), rows)
            refusal(name, "aircraft", str(path))
    refusal(
        "sweep cells", "sweep", "hex-331", "--vary", "turns=1..1000", "--vary", "first_turn=1..1000"
    )


if __name__ == "__main__":
    main()
