"""Times one orbit of Mercury beside einsteinpy, and exits with 1 below 100 times its speed.

Each gets its quickest setting that has the advance of the perihelion right to one part in 10,000.
Units have G = M = c = 1.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from einsteinpy.geodesic import Timelike

import propertime as pt

AXIS, E = 3.9217e7, 0.2056
NEAREST, PERIOD = AXIS * (1 - E), 2 * np.pi * AXIS**1.5
MOMENTUM = np.sqrt(AXIS * (1 - E**2))
ADVANCE = 6 * np.pi / MOMENTUM**2
ACCURACY, LEAST_RATIO = 1e-4, 100

State = tuple[float, float, float, float]


def error_of(state: State) -> float:
    """From the direction of the Laplace-Runge-Lenz vector after one period."""
    x, y, vx, vy = state
    spin, r = x * vy - y * vx, np.hypot(x, y)
    return float(abs(np.arctan2(-vx * spin - y / r, vy * spin - x / r) / ADVANCE - 1))


def in_propertime(tolerance: float) -> State:
    level = pt.Level(c=1, gravity={"kind": "star", "gm": 1, "tolerance": tolerance})
    level.object("mercury", body="free", position=[NEAREST, 0], velocity=[0, MOMENTUM / NEAREST])
    rows = level.run(until=PERIOD).worldlines(pandas=False)
    return rows["x"][-1], rows["y"][-1], rows["vx"][-1], rows["vy"][-1]


def in_einsteinpy(steps: int) -> State:
    """Of order 4, since on this orbit its orders 6 and 8 converge only as the step's square."""
    path = Timelike(
        metric="Schwarzschild",
        metric_params=(),
        position=[NEAREST, np.pi / 2, 0],
        momentum=[0, 0, MOMENTUM],
        steps=steps,
        delta=PERIOD / steps,
        order=4,
        omega=0.0,
        return_cartesian=False,
        suppress_warnings=True,
    )
    _, r, _, angle, _, outward, _, momentum = path.trajectory[1][-1]
    turn = np.exp(1j * angle)
    place, velocity = r * turn, (outward + 1j * momentum / r) * turn
    return place.real, place.imag, velocity.real, velocity.imag


def quickest(name: str, settings: Iterable[partial[State]]) -> float:
    """The best of three times of the first setting that is accurate enough."""

    def timed(work: Callable[[], State]) -> tuple[float, float]:
        start = time.perf_counter()
        state = work()
        return time.perf_counter() - start, error_of(state)

    for setting in settings:
        first = timed(setting)
        if first[1] <= ACCURACY:
            seconds, error = min(first, timed(setting), timed(setting))
            print(f"{name} {setting.args}: {1e3 * seconds:.3f} ms, error {error:.1e}")
            return seconds
    print(f"{name}: no setting is accurate enough")
    return np.inf


def main() -> bool:
    warnings.simplefilter("ignore")
    ours = quickest("propertime", (partial(in_propertime, 10.0**-n) for n in range(6, 15)))
    counts = [round(1024 * 2 ** (n / 2)) for n in range(6)]
    theirs = quickest("einsteinpy", (partial(in_einsteinpy, steps) for steps in counts))
    is_met = LEAST_RATIO <= theirs / ours < np.inf
    print(f"{theirs / ours:.0f} times as fast  {'ok' if is_met else 'TARGET MISSED'}")
    return is_met


if __name__ == "__main__":
    sys.exit(not main())
