"""What every public function's result can do, and how results are written."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from airsim import files, language, spelling
from airsim.errors import Notice
from airsim.output import csvfile
from airsim.report.blocks import Plot, Report, Text, as_markdown, warnings
from airsim.version import stamp


@dataclass(kw_only=True, repr=False)
class Result:
    """`to_dict()` is what `--json` prints, `str()` is the report, and `folder` holds the files."""

    _data: dict[str, Any]
    _report: Callable[[], Report] = field(compare=False)
    _notices: Sequence[Notice] = field(default=(), compare=False)
    _lang: str = field(default_factory=language.current, compare=False)
    folder: Path | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        self._notices = list(dict.fromkeys(self._notices))
        self._data = self._data | {"warnings": [asdict(notice) for notice in self._notices]}

    def to_dict(self) -> dict[str, Any]:
        return stamp() | self._data

    def __getattr__(self, name: str) -> Any:
        """Each key of the JSON is an attribute too."""
        if not name.startswith("_") and name in self._data:
            return self._data[name]
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._data]

    def __getstate__(self) -> dict[str, Any]:
        """So that a result can come back from a user's own worker process."""
        with language.speaking(self._lang):
            report = self._report()
        return vars(self) | {"_report": partial(copy.copy, report)}

    def __str__(self) -> str:
        return as_markdown(report_of(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {report_of(self).title}>"

    def _repr_markdown_(self) -> str:
        return str(self)


def report_of(result: Result) -> Report:
    """Warnings come after a report's opening answers, or else just before its closing one."""
    with language.speaking(result._lang):
        report = result._report()
        blocks, answers = (
            report.blocks,
            [isinstance(b, Text) and b.tone == "answer" for b in report.blocks],
        )
        place = [*answers, False].index(False) or len(blocks) - answers[-1:].count(True)
        return Report(report.title, [*blocks[:place], *warnings(result._notices), *blocks[place:]])


def write_plots(folder: Path, plots: Iterable[Plot], image_format: str) -> list[tuple[Plot, bytes]]:
    from airsim.report.plots.style import render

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
    repeat: Callable[..., str],
    links: Mapping[str, str] | None = None,
) -> None:
    """Write a study's summary.json, its plots and its report.html.

    `repeat` gives the command that makes it again, with any further arguments.
    """
    assert result.folder is not None
    files.write_json(result.folder / "summary.json", result.to_dict())
    again = repeat(csv=csvfile.unless_plain(), lang=language.unless_english())
    write_report(result, plots, image_format, rules, again, links)


def write_report(
    result: Result,
    plots: Callable[[], Iterable[Plot]],
    image_format: str | None,
    rules: Mapping[str, Iterable[tuple[str, Any]]],
    repeat: str | None = None,
    links: Mapping[str, str] | None = None,
) -> None:
    from airsim.report.pages import report_page

    assert result.folder is not None
    images = [] if image_format is None else write_plots(result.folder, plots(), image_format)
    page = report_page(report_of(result), images, image_format, rules, repeat, links or {})
    files.write_text(result.folder / "report.html", page)


def image_format_of(plots: str | bool | None) -> str | None:
    if plots is None or isinstance(plots, bool):
        return "png" if plots else None
    return spelling.one_of("plots", plots, ("png", "svg"))
