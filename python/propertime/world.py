"""A world that you step and steer yourself."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from ._arguments import Amount, Progress, names, plain, reporting
from ._results import Event, Summary, Table, events_of, table_of
from .view import Sight, View

if TYPE_CHECKING:
    from .level import Level


class World(Summary):
    """A level as it runs. It can be copied and pickled, and each copy goes on exactly alike.

    Impacts are in its `log` only with `log_impacts`, since a gas has millions.
    """

    def __init__(self, level: Level, *, log_impacts: bool = False) -> None:
        self._world = level._parsed().world(log_impacts)

    def __repr__(self) -> str:
        return f"<World at {self.time:g} s>"

    def copy(self) -> World:
        """A world of its own, in the same state."""
        copy = object.__new__(type(self))
        copy._world = self._world.copy()
        return copy

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> World:
        return self.copy()

    def _summary(self) -> dict[str, Any]:
        return self._world.summary()

    @property
    def time(self) -> float:
        """The present world time."""
        return self._world.time

    def clock(self, name: str) -> float:
        """The reading of an object's clock."""
        return self._world.clock(name)

    def advance(
        self, until: Amount, *, clock: str | None = None, progress: Progress = False
    ) -> World:
        """Advances to a world time, or to a reading of the clock of the object `clock`.

        Ctrl+C leaves it as far as it has got, ready to go on.
        """
        with reporting(progress) as report:
            self._world.advance(clock, self._world.seconds(until), report)
        return self

    def step(self, duration: Amount, *, clock: str | None = None) -> World:
        """Advances by a time. No result depends on how long the steps are."""
        start = self.time if clock is None else self.clock(clock)
        return self.advance(start + self._world.seconds(duration), clock=clock)

    def steer(
        self,
        *,
        tau: Amount | None = None,
        who: Literal["player", "twin"] | None = None,
        **action: Any,
    ) -> World:
        """Gives a pilot one input of a replay, such as `thrust=[1, 0]` or `brake=True`.

        It acts now, or when the pilot's clock reads `tau`.
        """
        keys = {"tau": 0 if tau is None else tau, "who": who, **action}
        self._world.steer(plain(keys), tau is not None)
        return self

    def spawn(self, id: str, *, relative_to: str | None = None, **keys: Any) -> World:
        """Adds an object now, with the keys of `Level.object`.

        With `relative_to`, its position and velocity are in that object's frame.
        """
        self._world.spawn(plain({"id": id, **keys}), relative_to)
        return self

    def remove(self, name: str) -> World:
        """Ends an object. It stays in sight until its last light has passed."""
        self._world.remove(name)
        return self

    def _change(self, name: str, what: str, vector: Sequence[Amount]) -> World:
        self._world.change(name, what, plain(vector, what))
        return self

    def push(self, name: str, impulse: Sequence[Amount]) -> World:
        """Adds to a free body's momentum, in the world's frame."""
        return self._change(name, "impulse", impulse)

    def set_velocity(self, name: str, velocity: Sequence[Amount]) -> World:
        """Changes a body's velocity at once, in the world's frame."""
        return self._change(name, "velocity", velocity)

    def set_thrust(self, name: str, acceleration: Sequence[Amount]) -> World:
        """Gives a free body a proper acceleration along its own axes, until it is changed."""
        return self._change(name, "thrust", acceleration)

    def set_torque(self, name: str, torque: Amount) -> World:
        """Gives a body that turns an anticlockwise torque, until it is changed."""
        self._world.set_torque(name, torque)
        return self

    def teleport(self, name: str, position: Sequence[Amount]) -> World:
        """Moves a body at once, with its velocity and its clock."""
        return self._change(name, "position", position)

    def states(
        self,
        objects: str | Iterable[str] | None = None,
        *,
        columns: str | Iterable[str] = (),
        pandas: bool | None = None,
    ) -> Table:
        """A row for each object at the present, with the columns of `Run.worldlines`."""
        chosen = None if objects is None else names(objects)
        return table_of(self._world.states(names(columns)), chosen, pandas)

    def view(self, observer: str | None = None, sight: Sight = "now") -> View:
        """The present view from an object, or in the world's frame."""
        return View(self._world.frozen(), observer, sight)

    def events(self) -> dict[str, Event | None]:
        """The level's named events, each None until it has happened."""
        return events_of(self._world.chronicle())

    def log(self) -> list[dict[str, Any]]:
        """What has happened so far; see `Run.log`."""
        return list(self._world.chronicle()["log"])

    def _repr_svg_(self) -> str:
        return self.view().picture().svg()
