"""Pictures that show themselves in a notebook, and can be saved."""

from __future__ import annotations

import base64
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# matplotlib's type is smaller than a slide's, so a diagram is laid out larger and scaled down.
_SCALE = 0.75


class Figure:
    """A plot, a diagram or a picture of a view."""

    def __init__(self, draw: Callable[[str], bytes]) -> None:
        self._draw = draw

    def svg(self) -> str:
        """As SVG, with real text."""
        return self._draw("svg").decode()

    def png(self) -> bytes:
        """As PNG, with as many pixels as its size."""
        return self._draw("png")

    def pdf(self) -> bytes:
        """As a PDF of one page, with as many points as its size."""
        return self._draw("pdf")

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it to a file whose name ends in .svg, .png or .pdf."""
        Path(path).write_bytes(self._draw(Path(path).suffix.removeprefix(".")))

    def _repr_svg_(self) -> str:
        return self.svg()


class Diagram(Figure):
    """A Minkowski diagram."""

    def __init__(self, chart: _native.Chart, size: Sequence[float]) -> None:
        super().__init__(lambda kind: chart.file(size, kind))
        self._chart = chart

    def draw(self, ax: Axes | None = None) -> Axes:
        """Draws it on matplotlib axes, by default the current ones, and returns those.

        Their coordinates are place and time in the diagram's frame, in the units of their labels.
        """
        if ax is None:
            import matplotlib.pyplot as plt

            ax = plt.gca()
        room = np.array(ax.get_window_extent().size) * 72 / ax.figure.dpi / _SCALE
        # The first drawing tells how much of a sheet its own margins take.
        margins = room - self._chart.marks(room.tolist())["points"]
        drawing = self._chart.marks((room + margins).tolist())
        for order, mark in enumerate(drawing["marks"]):
            # All of it stays under what the user adds.
            _draw_mark(ax, mark, color=mark["colour"], zorder=order / len(drawing["marks"]))
        (left, top), (right, bottom) = drawing["corners"]
        (width, height), (across, up) = drawing["points"], drawing["labels"]
        ax.set(xlim=(left, right), ylim=(bottom, top), xlabel=across, ylabel=up)
        ax.set_facecolor(drawing["background"])
        # Light runs at 45 degrees, whatever the units and however the axes are zoomed.
        ax.set_aspect((height / (top - bottom)) / (width / (right - left)))
        return ax


def _draw_mark(ax: Axes, mark: dict[str, Any], **style: Any) -> None:
    if "line" in mark:
        dashes = [length / mark["width"] for length in mark["dashes"] or []]
        style |= {"linewidth": _SCALE * mark["width"], "linestyle": (0, dashes) if dashes else "-"}
        ax.plot(*zip(*mark["line"], strict=True), **style)
    elif "area" in mark:
        ax.fill(*zip(*mark["area"], strict=True), linewidth=0, **style)
    elif "dot" in mark:
        ax.plot(
            *mark["dot"], "o", markersize=2 * _SCALE * mark["radius"], markeredgewidth=0, **style
        )
    else:
        style |= {"ha": ("left", "center", "right")[round(2 * mark["anchor"])], "va": "center"}
        x, y = mark["at"]
        ax.text(x, y, mark["text"], size=0.92 * _SCALE * mark["size"], parse_math=False, **style)


class Animation:
    """A film of a run."""

    def __init__(self, gif: bytes) -> None:
        self.gif = gif
        """The bytes of a GIF."""

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it to a file whose name ends in .gif."""
        if Path(path).suffix.lower() != ".gif":
            raise ValueError(f"{path}: the name of an animation must end in .gif")
        Path(path).write_bytes(self.gif)

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.gif).decode()
        return f'<img alt="An animation of the run" src="data:image/gif;base64,{data}">'
