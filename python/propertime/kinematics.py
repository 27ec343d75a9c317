"""The small tools of a problem sheet. They broadcast as NumPy's functions do.

A velocity is `(vx, vy)` and an event `(t, x, y)`, along the last axis. Speeds are in units of `c`
unless you give another, such as `c=propertime.C`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

C = 299_792_458.0
"""The real speed of light, in m/s."""

_Floats = NDArray[np.float64]


def _vectors(values: ArrayLike, width: int, what: str) -> _Floats:
    array = np.asarray(values, dtype=np.float64)
    if array.shape[-1:] != (width,):
        raise ValueError(f"{what} along its last axis, but has the shape {array.shape}")
    return array


def _velocities(values: ArrayLike) -> _Floats:
    return _vectors(values, 2, "a velocity needs (vx, vy)")


def _events(values: ArrayLike) -> _Floats:
    return _vectors(values, 3, "an event needs (t, x, y)")


def _column(values: ArrayLike) -> _Floats:
    return np.asarray(values, dtype=np.float64)[..., np.newaxis]


def _along_x(speeds: ArrayLike) -> _Floats:
    return np.concatenate(np.broadcast_arrays(_column(speeds), 0.0), axis=-1)


def _apply(
    native: Callable[[_Floats, float], _Floats], width: int, c: float, *parts: _Floats
) -> Any:
    shape = np.broadcast_shapes(*(part.shape[:-1] for part in parts))
    rows = np.concatenate([np.broadcast_to(part, shape + part.shape[-1:]) for part in parts], -1)
    return native(rows.ravel(), c).reshape((*shape, width))


def _of_speed(index: int, speed: ArrayLike, angle: ArrayLike, c: float) -> Any:
    return _apply(_native.speeds, 4, c, _column(speed), _column(angle))[..., index][()]


def gamma(speed: ArrayLike, *, c: float = 1.0) -> Any:
    """The Lorentz factor.

    >>> gamma([0.0, 0.6]).tolist()
    [1.0, 1.25]
    """
    return _of_speed(0, speed, 0.0, c)


def rapidity(speed: ArrayLike, *, c: float = 1.0) -> Any:
    """`atanh(speed / c)`, which adds along a line as speeds do not."""
    return _of_speed(1, speed, 0.0, c)


def doppler(speed: ArrayLike, angle: ArrayLike = 0.0, *, c: float = 1.0) -> Any:
    """Received over sent frequency, for an observer who moves along x past a source at rest.

    `angle` is the direction in which the light travels in the source's frame, in radians from x.
    So at 0 the observer recedes, and at π it approaches.
    """
    return _of_speed(2, speed, angle, c)


def aberration(speed: ArrayLike, angle: ArrayLike, *, c: float = 1.0) -> Any:
    """The direction in which that light travels for the same observer; see `doppler`."""
    return _of_speed(3, speed, angle, c)


def boost(events: ArrayLike, velocity: ArrayLike, *, c: float = 1.0) -> Any:
    """The events in the frame that moves with `velocity`. A lone number is a speed along x.

    With `c=1` it boosts `(E, px, py)` too.

    >>> boost([5, 3, 0], 0.6).round(12).tolist()
    [4.0, 0.0, 0.0]
    """
    frames = _along_x(velocity) if np.ndim(velocity) == 0 else _velocities(velocity)
    return _apply(_native.boost, 3, c, _events(events), frames)


def add_velocities(frame: ArrayLike, velocity: ArrayLike, *, c: float = 1.0) -> Any:
    """The velocity of what has `velocity` in a frame that itself moves with `frame`."""
    return _apply(_native.add_velocities, 2, c, _velocities(frame), _velocities(velocity))


def add_speeds(frame: ArrayLike, speed: ArrayLike, *, c: float = 1.0) -> Any:
    """The same along one line, where a sign gives the direction.

    >>> float(add_speeds(0.5, 0.5).round(12))
    0.8
    """
    return add_velocities(_along_x(frame), _along_x(speed), c=c)[..., 0][()]


def interval(first: ArrayLike, second: ArrayLike, *, c: float = 1.0) -> Any:
    """`Δx² + Δy² − (cΔt)²`, which is below 0 if a clock can go from one event to the other."""
    return _apply(_native.interval, 1, c, _events(first), _events(second))[..., 0][()]


def quantity(text: str, unit: str | None = None, *, c: float = C) -> float:
    """A number with a unit in SI, or in another `unit`. Light years go by `c`.

    >>> quantity("2 d", "h")
    48.0
    """
    return _native.quantity(text, unit, c)
