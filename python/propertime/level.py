"""Levels: from files, links and keywords."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, NamedTuple

from . import _native
from ._arguments import Amount, Progress, plain, reporting
from .run import Run
from .world import World


class Solution(NamedTuple):
    """A play that wins a level."""

    inputs: list[dict[str, Any]]
    """What `Level.with_replay` takes."""
    replay: str
    """The same as the text of a replay file."""
    own_time: float
    """The player's clock at the win."""
    world_time: float
    """The world's time at the win."""


class Level:
    """The description of a world. Its keywords are the keys of a level file.

    `Level(c="c", gravity={"kind": "star", "gm": "1 Msun"})` takes the keys at the top of a file.
    Each method that adds a part changes the level and returns it. It is checked when it is used.
    """

    def __init__(self, **keys: Any) -> None:
        self._play = _native.Play("level", f"format = {_native.FORMAT}", None)
        # The keys, while they have changes that `_play` does not.
        self._edited: dict[str, Any] | None = {"format": _native.FORMAT, **plain(keys)}

    @classmethod
    def _of(cls, play: _native.Play) -> Level:
        level = super().__new__(cls)
        level._play, level._edited = play, None
        return level

    def _parsed(self) -> _native.Play:
        if self._edited is not None:
            self._play, self._edited = self._play.with_keys(self._edited), None
        return self._play

    def _keys(self) -> dict[str, Any]:
        if self._edited is None:
            self._edited = _native.table_of(self._play.source)
        return self._edited

    def __copy__(self) -> Level:
        level = self._of(self._play)
        level._edited = copy.deepcopy(self._edited)
        return level

    def __repr__(self) -> str:
        title = self._play.title("en") if self._edited is None else None
        return "<Level>" if title is None else f"<Level {title!r}>"

    def add(self, kind: str, /, **keys: Any) -> Level:
        """Adds an entry to any list of a level file, such as "pit", "scenery" or "step"."""
        entry = plain(keys)
        self._keys().setdefault(kind, []).append(entry)
        return self

    def object(self, id: str, **keys: Any) -> Level:
        """Adds an object: `position`, `velocity`, `mass`, `radius`, `body`, `motion` and so on."""
        return self.add("object", id=id, **keys)

    def swarm(self, id: str, **keys: Any) -> Level:
        """Adds a grid of free discs: `columns`, `rows`, `origin`, `pitch`, `speed` and so on."""
        return self.add("swarm", id=id, **keys)

    def wall(self, path: Any, **keys: Any) -> Level:
        """Adds solid lines through these corners: `closed`, `restitution`, `mirror` and so on."""
        return self.add("wall", path=path, **keys)

    def pulse(self, id: str, **keys: Any) -> Level:
        """Adds light from a `position` along a `direction`. With an `energy` it is a photon."""
        return self.add("pulse", id=id, **keys)

    def decay(self, object: str, **keys: Any) -> Level:
        """Has an object decay at `tau` `into` two products, the first along `direction`."""
        return self.add("decay", object=object, **keys)

    def rope(self, start: str, end: str, **keys: Any) -> Level:
        """Ties two objects, or points of them: `length`, `stiffness`, `damping`, `breaks_at`."""
        return self.add("rope", **{"from": start, "to": end}, **keys)

    def hinge(self, start: str, end: str) -> Level:
        """Pins two objects, or points of them, that start at one place."""
        return self.add("hinge", **{"from": start, "to": end})

    def event(self, id: str, **keys: Any) -> Level:
        """Names an event: by `time` and `position`, `object` and `tau`, `meet`, or `sees`."""
        return self.add("event", id=id, **keys)

    def goal(self, position: Any, **keys: Any) -> Level:
        """Adds a ring for the player to reach: `radius`, `own_time`, `world_time` and so on."""
        return self.add("goal", position=position, **keys)

    def parameter(self, id: str, value: Amount, **keys: Any) -> Level:
        """Adds a value for formulas such as "= 2 * speed", which `with_parameters` can change."""
        return self.add("parameter", id=id, value=value, **keys)

    def player(self, **keys: Any) -> Level:
        """Gives it a player: the keys of an object, and `thrust`, `speed` and so on."""
        self._keys()["player"] = plain(keys)
        return self

    def with_parameters(self, /, **values: Amount) -> Level:
        """A new level with these parameters. A bare number is in the unit that the level uses."""
        settings = [(name, str(plain(value, name))) for name, value in values.items()]
        return self._of(self._parsed().with_settings(settings))

    def with_replay(self, replay: str | PathLike[str] | Iterable[Mapping[str, Any]]) -> Level:
        """A new level that plays a replay file, or entries such as `{"tau": 1, "jump": True}`."""
        if isinstance(replay, str | PathLike):
            return self._of(self._parsed().with_replay(replay))
        return self._of(self._parsed().with_inputs(plain({"input": replay})))

    @property
    def source(self) -> str:
        """The text of its file, which the game and the program open."""
        return self._parsed().source

    @property
    def c(self) -> float:
        """Its speed of light, in m/s."""
        return self._parsed().c

    @property
    def parameters(self) -> dict[str, float]:
        """The values of its parameters, in SI."""
        return dict(self._parsed().parameters)

    def link(self, site: str) -> str:
        """An address that opens it, with its replay, on a site that hosts the game."""
        return self._parsed().link(site)

    def run(
        self, until: Amount | None = None, *, step: Amount | None = None, progress: Progress = False
    ) -> Run:
        """Runs it up to a world time; by default its `duration`, or until it is won or lost.

        `step` is the time between the rows of `Run.worldlines`, and changes no result. By default
        there are 200 steps, or fewer for a crowd. Ctrl+C stops a run, and other threads go on.
        """
        play = self._parsed()
        end = (play.duration or play.decided_at()) if until is None else play.seconds(until)
        if end is None:
            raise ValueError("give `until`: this level has no `duration`, and is not won or lost")
        return Run(play, end, step, progress)

    def world(self, *, log_impacts: bool = False) -> World:
        """The world at time 0, to step and steer."""
        return World(self, log_impacts=log_impacts)

    def solve(self, seconds: float = 60.0, *, progress: Progress = False) -> Solution | None:
        """Searches on all cores for a play that wins it, for at most about `seconds`."""
        with reporting(progress) as report:
            found = self._parsed().solve(seconds, report)
        return found and Solution(_native.table_of(found[0])["input"], *found)


def load(level: str | PathLike[str], /, **parameters: Amount) -> Level:
    """A level from a file, from a link with its replay, or by the id of a built-in one."""
    loaded = Level._of(_native.Play.open(level))
    return loaded.with_parameters(**parameters) if parameters else loaded


def loads(text: str) -> Level:
    """A level from the text of a file."""
    return Level._of(_native.Play("level", text, None))


def levels() -> list[str]:
    """The ids of the game's levels."""
    return _native.shipped(False)


def lessons() -> list[str]:
    """The ids of the lab's lessons."""
    return _native.shipped(True)
