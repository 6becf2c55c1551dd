"""The look that all plots share, and how they are saved."""

import gc
import io
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from airsim.report import palette
from airsim.report.blocks import Plot, clipped

_MOST_PIXELS = 9000
_FALLBACK_FONTS = ("Segoe UI Symbol", "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC")
_SETTINGS: Any = {
    "font.size": 9,
    "text.parse_math": False,  # A $ in a user's name stays a $.
    "text.usetex": False,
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


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]


def render(plot: Plot, image_format: str) -> bytes:
    with mpl.rc_context(_SETTINGS | {"font.family": _fonts()}), warnings.catch_warnings():
        # A character that no font has is drawn as a box, which says so better than a warning.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, image = plot.draw(), io.BytesIO()
        figure.savefig(
            image,
            format=image_format,
            dpi=min(130, _MOST_PIXELS / max(figure.get_size_inches())),
            bbox_inches="tight",
            pad_inches=0.15,
            metadata={"Date": None} if image_format == "svg" else None,
        )
    # A figure holds itself, and megabytes of pixels, in cycles that no count of objects notices.
    del figure
    gc.collect(1)
    return image.getvalue()


def new_figure(title: str, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    title = clipped(title, int(width * 11))
    figure.suptitle(title, x=0.01, ha="left", fontsize=12, fontweight="bold")
    return figure


def legend_below(figure: Figure, entries: Sequence[tuple[Artist, str]], columns: int = 0) -> None:
    # Matplotlib leaves out a label that begins with an underscore.
    labels = [" " + label for _, label in entries]
    if entries:
        widest = 0.6 + 0.075 * max(map(len, labels))
        fitting = max(1, int(figure.get_figwidth() / widest))
        handles = [handle for handle, _ in entries]
        figure.legend(handles, labels, loc="outside lower left", ncols=columns or fitting)
