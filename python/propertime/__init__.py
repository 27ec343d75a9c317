"""Exact relativistic physics in two dimensions of space and one of time.

Load or describe a `Level`, then `run` it, or step a `World` yourself. Numbers are in SI units,
and wherever one is taken, a text with a unit is too: "4.37 ly", "0.6c", "511 keV".

>>> import propertime as pt
>>> level = pt.Level(c=10).object("home").object("twin", velocity=["0.8c", 0])
>>> round(level.run(until=5).clock("twin"), 12)
3.0
"""

from ._native import VERSION, Error, LevelError, WorldError
from ._results import Event, Outcome, Totals
from .figures import Animation, Diagram, Figure
from .kinematics import (
    C,
    aberration,
    add_speeds,
    add_velocities,
    boost,
    doppler,
    gamma,
    interval,
    quantity,
    rapidity,
)
from .level import Level, Solution, lessons, levels, load, loads
from .run import Run
from .view import View
from .world import World

__version__ = VERSION
__all__ = [
    "Animation",
    "C",
    "Diagram",
    "Error",
    "Event",
    "Figure",
    "Level",
    "LevelError",
    "Outcome",
    "Run",
    "Solution",
    "Totals",
    "View",
    "World",
    "WorldError",
    "aberration",
    "add_speeds",
    "add_velocities",
    "boost",
    "doppler",
    "gamma",
    "interval",
    "lessons",
    "levels",
    "load",
    "loads",
    "quantity",
    "rapidity",
]
