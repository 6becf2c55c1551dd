"""What every public function's result can do, and how results are written."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, Self, TypedDict, TypeVar, overload

from airsim.base import files, language, spelling
from airsim.base.errors import InputError, Notice, Problem
from airsim.base.language import tr
from airsim.present import csvfile
from airsim.present.blocks import Plot, Report, Text, as_markdown, is_answer, warnings
from airsim.version import stamp

TABLE_NAMES = ("fights", "losses", "orders", "events")
STUDY_FILES = ("summary", "report")  # what `publish` writes besides the plots
RUNS = "runs"  # the name of the table that has a row for each run


Value = TypeVar("Value")
Repeat = Callable[..., str]  # It gives the command line that repeats a result, with more flags.


class JsonKey(Generic[Value]):
    """An attribute of a result that gives the key of that name in its JSON."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: "Result", owner: type) -> Value: ...
    def __get__(self, result: "Result | None", owner: type) -> Any:
        if result is not None and self._name not in result._data:
            raise AttributeError(self._name)
        return self if result is None else result._data[self._name]


class WarningEntry(TypedDict):
    code: str
    message: str
    file: str | None
    line: int | None
    path: str | None


Entry = dict[str, Any]  # an object in the JSON, whose keys the manual lists


@dataclass(kw_only=True, repr=False)
class Result:
    """What a command returns. `str()` gives its report, and `folder` holds its files, if any.

    Each key of its JSON is an attribute. One that this result lacks raises `AttributeError`.
    """

    warnings = JsonKey[list[WarningEntry]]("What is valid, but may not be what was meant.")

    _data: dict[str, Any]
    _report: Callable[[], Report] = field(compare=False)
    _rows: Callable[[], Iterable[Sequence[Any]]] = field(compare=False)  # a header comes first
    # By name, a function that gives each table in consecutive Arrow parts.
    _tables: Mapping[str, Callable[[], Iterable[Any]]] = field(default_factory=dict, compare=False)
    _notices: Sequence[Notice] = field(default=(), compare=False)
    _faults: Sequence[Problem] = field(default=(), compare=False)  # of files that were left out
    _lang: str = field(default_factory=language.current, compare=False)
    folder: Path | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        self._notices = list(dict.fromkeys(self._notices))
        self._data = self._data | {"warnings": [asdict(notice) for notice in self._notices]}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return stamp() | self._data

    def to_arrow(self, *, table: str | None = None, summary: bool = False) -> Any:
        """Its figures, or the `table` of fights, losses, orders or events.

        A batch gives a row for each run, or with `summary` one for each estimate.
        """
        import pyarrow as pa

        from airsim.runner.tables import table_of

        with language.speaking(self._lang):
            if table is None:
                by_run = None if summary else self._tables.get(RUNS)
                return table_of(self._rows()) if by_run is None else pa.concat_tables(by_run())
            if summary or table not in list(self._tables):
                raise InputError(self._why_table_is_refused(table))
            return pa.concat_tables(self._tables[table]())

    def to_pandas(self, *, table: str | None = None, summary: bool = False) -> Any:
        """What `to_arrow` gives for that `table` or `summary`, as a pandas data frame."""
        self._import_or_refuse("pandas")
        return self.to_arrow(table=table, summary=summary).to_pandas()

    def to_polars(self, *, table: str | None = None, summary: bool = False) -> Any:
        """What `to_arrow` gives for that `table` or `summary`, as a polars data frame."""
        return self._import_or_refuse("polars").from_arrow(
            self.to_arrow(table=table, summary=summary)
        )

    def _import_or_refuse(self, library: str) -> Any:
        try:
            return import_module(library)
        except ImportError:
            with language.speaking(self._lang):
                raise InputError(
                    tr("to_{name} needs {name}: pip install {name}", name=library)
                ) from None

    def _why_table_is_refused(self, table: str) -> str:
        if table in list(self._tables):
            return tr("give table or summary, not both")
        return tr(
            "this result has no table {name!r}; batch, compare, sweep and campaign keep those of "
            "fights, losses, orders and events that are named in tables=[...]",
            name=table,
        )

    def __getstate__(self) -> dict[str, Any]:
        """Replace the closures, so that a result can be pickled in a user's own worker process."""
        with language.speaking(self._lang):
            report, rows = self._report(), list(self._rows())
        return vars(self) | {"_report": partial(copy.copy, report), "_rows": partial(list, rows)}

    def __str__(self) -> str:
        return as_markdown(report_of(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {report_of(self).title}>"

    def _repr_markdown_(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from airsim.present.pages import notebook_cell

        with language.speaking(self._lang):
            return notebook_cell(report_of(self), self._rows())


def rows_of(records: Iterable[Mapping[str, Any]]) -> list[list[Any]]:
    """A header and rows. The keys of a nested mapping become columns such as `swing.mean`."""

    def flat(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
        for key, value in record.items():
            nested = isinstance(value, Mapping)
            yield from flat(value, f"{prefix}{key}.") if nested else [(f"{prefix}{key}", value)]

    rows = [dict(flat(record)) for record in records]
    names = list(dict.fromkeys(name for row in rows for name in row))
    return [names, *([row.get(name) for name in names] for row in rows)]


def report_of(result: Result) -> Report:
    """Warnings come after a report's opening answers, or else just before its closing one."""
    with language.speaking(result._lang):
        report = result._report()
        blocks = report.blocks
        place = report.opening_answers or len(blocks) - any(map(is_answer, blocks[-1:]))
        left_out = [Text(tr("Left out: {fault}", fault=one), "warning") for one in result._faults]
        told = [*blocks[:place], *warnings(result._notices), *blocks[place:], *left_out]
        return Report(report.title, told)


def write_plots(folder: Path, plots: Iterable[Plot], image_format: str) -> list[tuple[Plot, bytes]]:
    from airsim.present.plots.style import render

    images = [(plot, render(plot, image_format)) for plot in plots]
    for plot, image in images:
        with files.replacing(folder / f"{plot.name}.{image_format}") as scratch:
            scratch.write_bytes(image)
    return images


def publish(
    result: Result,
    plots: Callable[[], Iterable[Plot]],
    image_format: str | None,
    rules: Mapping[str, Iterable[tuple[str, Any]]],
    repeat: Repeat | None,
    links: Mapping[str, str] | None = None,
) -> None:
    """Write a study's summary.json, summary.csv, plots and report.html, if it has a folder."""
    if result.folder is None:
        return
    files.write_json(result.folder / "summary.json", result.to_dict())
    csvfile.write_csv(result.folder / "summary.csv", result._rows())
    again = repeat(csv=csvfile.unless_plain(), lang=language.unless_english()) if repeat else None
    write_report(result, plots, image_format, rules, again, links)


def write_report(
    result: Result,
    plots: Callable[[], Iterable[Plot]],
    image_format: str | None,
    rules: Mapping[str, Iterable[tuple[str, Any]]],
    repeat: str | None = None,
    links: Mapping[str, str] | None = None,
) -> None:
    from airsim.present.pages import report_page

    assert result.folder is not None
    images = [] if image_format is None else write_plots(result.folder, plots(), image_format)
    page = report_page(report_of(result), images, image_format, rules, repeat, links or {})
    files.write_text(result.folder / "report.html", page)


def image_format_of(plots: str | bool | None) -> str | None:
    if plots is None or isinstance(plots, bool):
        return "png" if plots else None
    return spelling.one_of("plots", plots, ("png", "svg"))
