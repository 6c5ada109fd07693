"""The look that every chart shares, and saving one. No screen and no pyplot state is involved."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, check_writable, replacing
from dicewise._support.text import listing, printable, shorten

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK = COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000",
)  # fmt: skip
GREY = "#767676"
# Lightness rises steadily along it, so it reads in grey too.
COLOUR_MAP = "viridis"

# Dates are left out, so that the same chart is the same file.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_DPI = 130
_LOOK: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "font.size": 10,
    "grid.color": "#E4E4E4",
    "image.cmap": COLOUR_MAP,
    "legend.frameon": False,
    "svg.hashsalt": "dicewise",
}


class _Chart(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows the chart, whether or not pyplot was ever imported."""
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


@contextmanager
def drawing(width: float = 7, height: float = 4.5) -> Iterator[Figure]:
    """An empty figure, sized in inches. What is drawn inside the block gets the shared look."""
    with matplotlib.rc_context(_LOOK):
        yield _Chart(figsize=(width, height), layout="constrained")


def plain_text(text: str) -> str:
    """Never read as mathematics."""
    return text.replace("$", r"\$")


def plain_label(text: str) -> str:
    """A user's text as a label: never read as mathematics, nor dropped from a legend."""
    label = plain_text(shorten(printable(text), 40))
    return " " + label if label.startswith("_") else label


def check_figure_path(path: StrPath) -> str:
    """The format that the path's ending asks for. Call it before any long work."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        endings = listing(f".{ending}" for ending in _METADATA)
        raise InputError(f"Cannot write {path}: a picture's name must end in {endings}.")
    check_writable(path)
    return kind


def save_figure(figure: Figure, path: StrPath) -> None:
    """Write a PNG, SVG or PDF file, whole or not at all."""
    kind = check_figure_path(path)
    with matplotlib.rc_context(_LOOK), replacing(path) as file:
        figure.savefig(file, format=kind, dpi=_DPI, metadata=_METADATA[kind])
