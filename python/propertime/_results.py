"""The forms in which results come back."""

from importlib.util import find_spec
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Arrays: TypeAlias = tuple[list[str], NDArray[np.int32], list[tuple[str, NDArray[np.float64]]]]
"""The objects' names, each row's index among them, and the columns."""

Table: TypeAlias = Any
"""A pandas.DataFrame, or a dict of NumPy arrays."""


class Event(NamedTuple):
    """A time and a place. `boost` and `interval` take it."""

    time: float
    x: float
    y: float


class Totals(NamedTuple):
    """What collisions and decays conserve. Under gravity that is the energy alone."""

    energy: float
    momentum: tuple[float, float] | None
    mass: float | None


class Outcome(NamedTuple):
    """How a play ended ("won", "fell", "hit", "crushed" or "swallowed"), and when."""

    fate: str
    time: float
    tau: float


class Summary:
    """What a run and a world both say of themselves."""

    def _summary(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def hash(self) -> str:
        """A digest of the state. `propertime run` gives the same, on every platform."""
        return str(self._summary()["hash"])

    @property
    def collisions(self) -> int:
        """The number of impacts so far."""
        return int(self._summary()["collisions"])

    @property
    def outcome(self) -> Outcome | None:
        """How the level was won or lost, if it has been."""
        outcome = self._summary()["outcome"]
        return None if outcome is None else Outcome(**outcome)

    @property
    def totals(self) -> Totals:
        """The energy, the momentum and the rest mass of all together, in the world's frame."""
        return totals_of(self._summary()["totals"])


def totals_of(report: dict[str, Any]) -> Totals:
    """The totals in a report."""
    momentum = report["momentum"]
    return Totals(report["energy"], momentum and tuple(momentum), report["mass"])


def events_of(chronicle: dict[str, Any]) -> dict[str, Event | None]:
    """The named events in a chronicle."""
    found = chronicle["events"].items()
    return {name: at and Event(at["time"], *at["position"]) for name, at in found}


def table_of(arrays: Arrays, objects: list[str] | None, pandas: bool | None) -> Table:
    """The rows of these objects, or of all. It shares no memory with `arrays`."""
    names, codes, columns = arrays
    rows: Any = slice(None)
    if objects is not None:
        indices = {name: index for index, name in enumerate(names)}
        if unknown := [name for name in objects if name not in indices]:
            raise ValueError(f"there is no object named {unknown[0]!r}; there are {names[:8]}")
        rows = np.isin(codes, [indices[name] for name in objects])
    numbers = {name: column[rows].copy() for name, column in columns}
    if pandas or (pandas is None and find_spec("pandas")):
        import pandas as pd

        labels = pd.Categorical.from_codes(codes[rows], pd.Index(names))
        labels = labels if objects is None else labels.remove_unused_categories()
        return pd.DataFrame({"object": labels, **numbers}, copy=False)
    return {"object": np.array(names, dtype=object)[codes[rows]], **numbers}
