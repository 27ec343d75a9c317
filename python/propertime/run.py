"""A level that has been run up to some time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Amount, Progress, names, plain, reporting
from ._results import Event, Summary, Table, events_of, table_of
from .figures import Animation, Diagram, Figure
from .view import Sight, Style, View


class Run(Summary):
    """What `Level.run` gives. In a notebook it shows itself as an animation.

    It keeps its worldlines and its final state. Any other question runs the level again, which
    comes out the same to the last bit.
    """

    def __init__(
        self, play: _native.Play, until: float, step: Amount | None, progress: Progress
    ) -> None:
        self._play = play
        self.until = until
        """The world time at which it ends."""
        self._step = None if step is None else play.seconds(step)
        with reporting(progress) as report:
            self._arrays, world = play.run((until, self._step), (None, []), report)
        self._final = world.summary()

    def __repr__(self) -> str:
        objects = len(self._arrays[0])
        return f"<Run of {objects} objects for {self.until:g} s, with {self.collisions} impacts>"

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_recording"}

    def _summary(self) -> dict[str, Any]:
        return self._final

    @cached_property
    def _recording(self) -> _native.Recording:
        return self._play.record(self.until, False)

    def worldlines(
        self,
        objects: str | Iterable[str] | None = None,
        *,
        step: Amount | None = None,
        frame: str | None = None,
        columns: str | Iterable[str] = (),
        pandas: bool | None = None,
        progress: Progress = False,
    ) -> Table:
        """The columns `object`, `time`, `x`, `y`, `vx`, `vy` and `tau`, in SI.

        It is a pandas frame if pandas is installed, and otherwise a dict of NumPy arrays; `pandas`
        chooses. There is a row for each object that exists at each `step`. `columns` adds others,
        such as "energy", "gamma" or "doppler". With a `frame`, all is measured in the inertial
        frame which that object starts in, up to that frame's time `until`.
        """
        arrays, more = self._arrays, names(columns)
        if step is not None or frame is not None or more:
            times = (self.until, self._step if step is None else self._play.seconds(step))
            with reporting(progress) as report:
                arrays, _ = self._play.run(times, (frame, more), report)
        return table_of(arrays, None if objects is None else names(objects), pandas)

    def clock(self, name: str) -> float:
        """The reading of an object's clock at the end of the run, or of its life."""
        rows = self.worldlines(name, pandas=False)
        if rows["time"][-1:].tolist() == [self.until]:
            return float(rows["tau"][-1])
        return self._world_at(None, self.until).clock(name)

    def _world_at(self, clock: str | None, reading: float) -> _native.World:
        world = self._play.closed_world()
        world.advance(clock, reading, None)
        return world

    def view(
        self, observer: str | None = None, sight: Sight = "now", *, at: Amount | None = None
    ) -> View:
        """The view from an object when its clock reads `at`; by default at the end of the run.

        With no observer it is the world's frame, and `at` a world time.
        """
        if at is None:
            return View(self._world_at(None, self.until), observer, sight)
        if (reading := self._play.seconds(at)) < 0:
            raise ValueError("`at` cannot be negative")
        return View(self._world_at(observer, reading), observer, sight)

    def events(self, frame: str | None = None) -> dict[str, Event | None]:
        """The level's named events, each None if it has not happened.

        With a `frame`, they are in the inertial frame which that object starts in.
        """
        return events_of(self._play.chronicle(self.until, frame, False, None))

    def log(self, frame: str | None = None) -> list[dict[str, Any]]:
        """The impacts, decays, snaps, switchings, entries and exits, in the order of a frame.

        Each has a `kind`, a `time` and a `position`, and names the objects that took part.
        """
        return list(self._play.chronicle(self.until, frame, True, None)["log"])

    def interval(self, first: str, second: str, frame: str | None = None) -> dict[str, Any]:
        """How two named events lie to each other.

        It has their `kind`, the `time` and the `distance` between them, their `proper_time` or
        `proper_distance`, and whether the first `can_cause` the second.
        """
        return dict(self._play.chronicle(self.until, frame, False, (first, second))["interval"])

    def evaluate(
        self, formula: str, time: ArrayLike | str | None = None, frame: str | None = None
    ) -> Any:
        """A formula of a lesson in SI, such as "ship.clock at arrival" or "total.energy".

        `time` is a time of that frame or an array of them; by default the end of the run.
        """
        if time is None:
            return self._recording.evaluate(formula, frame, None)[0]
        times = np.asarray(self._play.seconds(time) if isinstance(time, str) else time, dtype=float)
        values = self._recording.evaluate(formula, frame, times.ravel().tolist())
        return np.reshape(values, times.shape)[()]

    def steps(self, language: str = "en") -> list[dict[str, Any]]:
        """A lesson's steps, each with its `title`, `text`, `figures`, `question` and `answer`."""
        return self._recording.steps(language)

    def diagram(
        self,
        frame: str | None = None,
        *,
        size: Sequence[float] = (520, 480),
        style: Style = "light",
        language: str = "en",
        **keys: Any,
    ) -> Diagram:
        """A Minkowski diagram, in the world's frame or in the one that an object starts in.

        `keys` are those of a lesson's diagram: `axes`, `grid`, `ticks`, `cones`, `signals`,
        `simultaneity`, `hyperbolas`, `objects`, `events`, `along`, `space`, `times` and `title`.
        """
        panel = plain({"frame": frame, **keys})
        return Diagram(
            _native.Chart(self._recording, None, "diagram", panel, style, language), size
        )

    def plot(
        self,
        *curves: str,
        newton: bool = False,
        size: Sequence[float] = (640, 400),
        style: Style = "light",
        language: str = "en",
        **keys: Any,
    ) -> Figure:
        """Formulas such as "ship.speed" against time, with Newton's curves if `newton` is set.

        `keys` are those of a lesson's plot: `frame`, `unit`, `against` and `title`.
        """
        newtonian = self._play.record(self.until, True) if newton else None
        panel = plain({"curves": curves, "newton": newton, **keys})
        chart = _native.Chart(self._recording, newtonian, "plot", panel, style, language)
        return Figure(lambda kind: chart.file(size, kind))

    def animation(
        self,
        observer: str | None = None,
        sight: Sight = "now",
        *,
        seconds: float = 4.0,
        fps: int = 15,
        range: Amount | None = None,
        size: Sequence[float] = (512, 288),
        style: Style = "lines",
        language: str = "en",
        progress: Progress = False,
    ) -> Animation:
        """A film of the whole run that takes `seconds` to watch, in the style "lines" or "town".

        It rides with the `observer`; by default with the player, or else stays at the origin.
        """
        timing, shooting = (self.until, seconds, fps), (sight, size, range, style, language)
        with reporting(progress) as report:
            return Animation(self._play.film(timing, observer, shooting, report))

    def _repr_html_(self) -> str:
        return self.animation()._repr_html_()
