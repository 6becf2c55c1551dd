"""Printing for a person or for a program, on whatever the output happens to be."""

import codecs
import errno
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airsim.base.errors import InputError, Problem, reason_of
from airsim.base.language import tr
from airsim.version import stamp

if TYPE_CHECKING:
    from rich.console import Console

    from airsim.present.blocks import Block, Line, Table

_MOST_ERRORS_PRINTED = 50
_TONES = {"answer": "bold", "note": "dim", "warning": "yellow"}
_LINES = {
    "turn": "bold",
    "stage": "cyan",
    "fight_opened": "bold cyan",
    "loss": "red",
    "move": "dim",
}
_ONE_FOR_ONE = zip("абвгдеёзийклмнопрстуфхцъыьэ", "abvgdeezijklmnoprstufhc'y'e", strict=True)
_LATIN = dict(_ONE_FOR_ONE) | {
    "ж": "zh", "ч": "ch", "ш": "sh", "щ": "shch", "ю": "yu", "я": "ya",
    "±": "+/-", "…": "...", "—": "-", "–": "-", "«": '"', "»": '"', "№": "No",
}  # fmt: skip


def _transliterate(error: UnicodeError) -> tuple[str, int]:
    """On a console that lacks a letter, spell it in Latin."""
    assert isinstance(error, UnicodeEncodeError)
    text = ""
    for letter in error.object[error.start : error.end]:
        latin = _LATIN.get(letter.lower(), "?")
        text += latin.capitalize() if letter.isupper() else latin
    return text, error.end


def prepare_streams() -> None:
    codecs.register_error("airsim", _transliterate)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="airsim")


def is_closed_pipe(error: BaseException) -> bool:
    if isinstance(error, OSError) and sys.platform == "win32" and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)


def give_up_on_output(error: OSError) -> int:
    """The exit status after a failed write. A closed pipe, as from `head`, is no failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit.
    if is_closed_pipe(error):
        return 0
    message = tr("cannot write the output: {reason}", reason=reason_of(error))
    print(f"airsim: {message}", file=sys.stderr)
    return 1


def print_json(data: Mapping[str, Any]) -> None:
    unicode = codecs.lookup(sys.stdout.encoding or "ascii").name == "utf-8"
    print(json.dumps(data, ensure_ascii=not unicode, allow_nan=False))


def fail(error: BaseException, as_json: bool, status: int) -> int:
    if isinstance(error, InputError):
        problems = list(error.errors)
    elif isinstance(error, OSError):
        problems = [Problem(reason_of(error), error.filename and str(error.filename))]
    else:
        message = tr("interrupted") if status == 130 else str(error) or tr("out of memory")
        problems = [Problem(message)]
    notes = getattr(error, "__notes__", [])
    if as_json:
        print_json(stamp() | {"errors": [vars(problem) for problem in problems]})
    else:
        for problem in problems[:_MOST_ERRORS_PRINTED]:
            print(f"airsim: {_printable(str(problem))}", file=sys.stderr)
        if (unprinted := len(problems) - _MOST_ERRORS_PRINTED) > 0:
            notes = [tr("...and {count} more; --json lists them all", count=unprinted)]
    for note in notes:
        print(note, file=sys.stderr)
    return status


def _printable(text: str) -> str:
    """Control characters in users' text must not reach the terminal as commands."""
    return "".join(character if character.isprintable() else " " for character in text)


def terminal(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    class _Console(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    on_screen = (sys.stderr if stderr else sys.stdout).isatty()
    return _Console(
        stderr=stderr, markup=False, highlight=False, emoji=False, width=None if on_screen else 1000
    )


def show(result: object, as_json: bool, page: str | None = None) -> None:
    """Print what a command has returned, and open its `page` in a browser."""
    from airsim.present.result import Result, report_of

    if isinstance(result, Path):
        if page is not None:
            open_page(result)
        print_json(stamp() | {"file": str(result)}) if as_json else print(result)
    if not isinstance(result, Result):
        return
    if page is not None and result.folder is not None:
        open_page(result.folder / page)
    if as_json:
        print_json(result.to_dict() | ({"folder": str(result.folder)} if result.folder else {}))
        return
    report, console = report_of(result), terminal()
    console.print(_printable(report.title), style="bold", soft_wrap=True)
    print_blocks(console, report.blocks)
    if result.folder is not None:
        console.print("\n" + tr("Files are in {folder}", folder=result.folder), soft_wrap=True)


def print_blocks(console: "Console", blocks: Iterable["Block"]) -> None:
    from airsim.present.blocks import Command, Heading, Log, Table

    gap = True
    for block in blocks:
        if isinstance(block, Table) and not block.rows:
            continue
        if gap or isinstance(block, Table | Heading):
            console.print()
        gap = isinstance(block, Table | Log)
        if isinstance(block, Table):
            _print_table(console, block)
        elif isinstance(block, Log):
            print_lines(console, block.lines)
        elif isinstance(block, Command):
            caption, command = _printable(block.caption), _printable(block.command)
            console.print(f"{caption}:\n  {command}", soft_wrap=True)
        else:
            style = "bold underline" if isinstance(block, Heading) else _TONES.get(block.tone)
            console.print(_printable(block.text), style=style, soft_wrap=not console.is_terminal)


def print_lines(console: "Console", lines: Iterable["Line"]) -> None:
    from rich.text import Text

    text = Text()
    for line in lines:
        lead = "\n" if line.kind == "turn" else "  " * line.depth
        text.append(f"{lead}{_printable(line.text)}\n", _LINES.get(line.kind))
    console.print(text, soft_wrap=True, end="")


def _print_table(console: "Console", table: "Table") -> None:
    from rich.table import Table as Grid
    from rich.text import Text

    from airsim.cli.tables import GAP, WIDEST, panels

    if table.title:
        console.print(_printable(table.title), style="bold", soft_wrap=True)
    rows = [list(map(_printable, row)) for row in (table.headings, *table.rows)]
    for number, columns in enumerate(panels(rows, table.words, min(console.width, WIDEST))):
        if number:
            console.print()
        grid = Grid(box=None, pad_edge=False, header_style="dim")
        for column in columns:
            justify: Any = "right" if column.numeric else "left"
            grid.add_column(column.heading, justify=justify, width=column.width, overflow="fold")
        for row in zip(*(column.cells for column in columns), strict=True):
            grid.add_row(*row)
        options = console.options.update_width(sum(column.width + GAP for column in columns))
        for segments in console.render_lines(grid, options, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()
            console.print(line, soft_wrap=True)
    if table.note:
        console.print(table.note, style="dim", soft_wrap=not console.is_terminal)


def open_page(path: Path) -> None:
    import webbrowser

    if not webbrowser.open(path.resolve().as_uri()):
        print(tr("airsim: found no browser; open {path} yourself", path=path), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A bar on the terminal, if there is one."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, console=terminal(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
