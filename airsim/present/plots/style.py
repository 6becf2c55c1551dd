"""What all plots share: their look, labels that are cut to fit, and saving them."""

import gc
import io
import os
import re
import textwrap
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from os.path import commonprefix
from typing import Any, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation
from PIL import Image

from airsim.base.errors import ignoring_warnings
from airsim.base.language import tr
from airsim.present import palette
from airsim.present.blocks import Plot, clipped
from airsim.runner.intervals import Estimate

Key = TypeVar("Key")
_LEAST_ROOM = 6


_DPI = 130
_MOST_PIXELS = 9000
_MARGIN_INCHES = 0.15
_FALLBACK_FONTS = ("Segoe UI Symbol", "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC")
_SETTINGS: Any = {
    "font.size": 9,
    "text.parse_math": False,  # A $ in a user's name stays a $.
    "text.usetex": False,
    "text.hinting": "no_hinting",  # It takes most of a letter's time, and at this size adds little.
    "text.color": palette.INK,
    "axes.edgecolor": palette.MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": palette.FAINT,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "svg.hashsalt": "airsim",
}
# Matplotlib's settings and fonts are shared by all threads.
_DRAWING = threading.Lock()


@cache
def _all_settings() -> Any:
    """Every setting is given, so that none is left to the user's style or matplotlibrc."""
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
    return defaults | _SETTINGS | {"font.family": fonts}


def render(plot: Plot, image_format: str) -> bytes:
    # A character that no font has is drawn as a box, which says so better than a warning.
    with _DRAWING, ignoring_warnings("Glyph .* missing"), mpl.rc_context(_all_settings()):
        image = _saved(plot.draw(), image_format)
    # A figure holds itself, and megabytes of pixels, in cycles that no count of objects notices.
    gc.collect(1)
    return image


def _saved(figure: Figure, image_format: str) -> bytes:
    """The image file. Layout and cropping are done here, or `savefig` would draw it twice."""
    figure.set_dpi(min(_DPI, _MOST_PIXELS / max(figure.get_size_inches())))
    canvas = FigureCanvasAgg(figure)
    if layout := figure.get_layout_engine():
        layout.execute(figure)
        figure.set_layout_engine(None)
    frame = figure.get_tightbbox().padded(_MARGIN_INCHES)
    save = partial(figure.savefig, dpi=figure.dpi, bbox_inches=frame)
    file = io.BytesIO()
    if image_format == "svg":
        save(file, format="svg", metadata={"Date": None})
    else:
        save(os.devnull, format="rgba")  # The pixels stay on the canvas.
        pixels = Image.fromarray(np.asarray(canvas.renderer.buffer_rgba())).convert("RGB")
        pixels.save(file, "PNG", compress_level=1, dpi=(figure.dpi, figure.dpi))
    return file.getvalue()


def new_figure(title: str, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    title = wrapped(title, int(width * 11))
    figure.suptitle(title, x=0.01, ha="left", fontsize=12, fontweight="bold")
    return figure


def label_lanes(axes: Axes, labels: Sequence[str], colours: Sequence[str], size: float = 9) -> None:
    """Label the rows of a plot with plain text, which is several times quicker than ticks."""
    axes.yaxis.set_visible(False)
    beside = axes.get_yaxis_transform() + ScaledTranslation(-0.05, 0, axes.figure.dpi_scale_trans)
    for lane, (label, colour) in enumerate(zip(labels, colours, strict=True)):
        axes.text(
            0, lane, label, color=colour, size=size, ha="right", va="center", transform=beside
        )


def legend_below(figure: Figure, entries: Sequence[tuple[Artist, str]], columns: int = 0) -> None:
    # Matplotlib leaves out a label that begins with an underscore.
    labels = [" " + label for _, label in entries]
    if entries:
        widest = 0.6 + 0.075 * max(map(len, labels))
        fitting = max(1, int(figure.get_figwidth() / widest))
        handles = [handle for handle, _ in entries]
        figure.legend(handles, labels, loc="outside lower left", ncols=columns or fitting)


def shortened(labels: Iterable[str], most: int) -> list[str]:
    """Cut labels to `most` letters, or to more if that is needed to keep different ones apart."""
    texts = [" ".join(label.split()) for label in labels]
    while True:
        short = _cut(set(texts), most)
        if len(set(short.values())) == len(short):
            return [short[text] for text in texts]
        most += 1 + most // 4


def short_names(
    keys: Collection[Key], most: int, name: Callable[[Key], str] = str
) -> dict[Key, str]:
    return dict(zip(keys, shortened(map(name, keys), most), strict=True))


def wrapped(title: str, width: int) -> str:
    """The end of a title is often what tells it from the next plot's, so it is kept."""
    return textwrap.fill(" ".join(title.split()), width, max_lines=3, placeholder="…")


def with_flights_shown(title: str, shown: int, count: int) -> str:
    if shown == count:
        return title
    return title + " " + tr("(flights: {shown} of {count})", shown=shown, count=count)


def _cut(texts: Iterable[str], most: int) -> dict[str, str]:
    """Cut off each text's end. Those that then look alike lose the middle they share instead."""
    alike = defaultdict(list)
    for text in texts:
        alike[clipped(text, most)].append(text)
    short: dict[str, str] = {}
    for start, group in alike.items():
        if len(group) == 1 or most < _LEAST_ROOM:
            short |= dict.fromkeys(group, start)
            continue
        shared = commonprefix(group)  # noqa: RUF071  These are not paths.
        # The word or setting in which they part is kept whole, if there is room for it.
        word = re.search(r"(?<=\W)[\w=]*$", shared[-(most // 2) :])
        parting = len(shared) - (len(word[0]) if word else 0)
        ends = _cut([text[parting:] for text in group], most - most // 4 - 1)
        head = shared[: min(parting, most - 1 - max(map(len, ends.values())))].rstrip()
        short |= {text: f"{head}…{ends[text[parting:]]}" for text in group}
    return short


def percent_ticks(axis: Axis, decimals: int | None = None) -> None:
    axis.set_major_formatter(PercentFormatter(1, decimals=decimals))


def whole_ticks(axis: Axis, most: int = 10) -> None:
    axis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1))


def draw_band(axes: Axes, xs: Sequence[float], points: Sequence[Estimate], **style: Any) -> None:
    """Shade the intervals of a curve's points."""
    lows = [one.mean if one.low is None else one.low for one in points]
    highs = [one.mean if one.high is None else one.high for one in points]
    axes.fill_between(xs, lows, highs, linewidth=0, **style)


CENTRED: Any = {"ha": "center", "va": "center"}
