"""The look that all plots share, and how they are saved."""

import gc
import io
import os
import threading
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation
from PIL import Image

from airsim.base.errors import hushed
from airsim.present import palette
from airsim.present.blocks import Plot
from airsim.present.plots.labels import wrapped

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
    with _DRAWING, hushed("Glyph .* missing"), mpl.rc_context(_all_settings()):
        image = _saved(plot.draw(), image_format)
    # A figure holds itself, and megabytes of pixels, in cycles that no count of objects notices.
    gc.collect(1)
    return image


def _saved(figure: Figure, image_format: str) -> bytes:
    """Left to lay out and crop a figure by itself, `savefig` would draw it twice."""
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
    """Plain text, which is several times quicker than a tick with a label."""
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
