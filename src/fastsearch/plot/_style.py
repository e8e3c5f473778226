"""What the pictures share: colours, new axes, text and the key."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

# Blue against orange is clear with every common kind of colour blindness.
INK = "#1f2937"
FAINT = "#9ca3af"
PLAIN = "#e5e7eb"
LINE = "#d9480f"
ON_PATH = "#fdba74"
EXPANDED = "#93c5fd"
WAITING = "#fef08a"


def as_bytes(colour: str) -> list[int]:
    """Red, green, blue and opacity."""
    return [*bytes.fromhex(colour[1:]), 255]


def blank_axes(ax: Axes | None, width: float, height: float) -> Axes:
    """A new figure has this size in inches."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
    ax.set_axis_off()
    return ax


def points_per_unit(ax: Axes, width: float, height: float) -> float:
    """How large text must be drawn to fill one unit, once that many units fill the axes."""
    return float(min(ax.bbox.width / width, ax.bbox.height / height) * 72 / ax.figure.dpi)


def write(ax: Axes, x: float, y: float, text: str, size: float, **style: Any) -> None:
    """Centred, and never read as mathematics or TeX."""
    look: Any = {"ha": "center", "va": "center_baseline", "color": INK, "zorder": 5} | style
    ax.text(x, y, text, fontsize=size, parse_math=False, usetex=False, **look)


def add_key(ax: Axes, colours: Mapping[str, str]) -> None:
    patches = [
        Patch(facecolor=colour, edgecolor=FAINT, label=name) for name, colour in colours.items()
    ]
    if patches:
        place: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": len(patches)}
        ax.legend(handles=patches, frameon=False, handlelength=1, columnspacing=1.2, **place)
