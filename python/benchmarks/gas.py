"""Times the gas of 10,000 discs in Python and in the program. Exits with 1 if a target is missed.

Give it the path of a release build of the program.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import propertime as pt

SCENE = Path(__file__).parents[2] / "crates/bench/scenes/gas-10k.toml"
ROUNDS = 7
MOST_RATIO = 1.1


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(program: str, until: int) -> bool:
    """The two take turns, and each counts with its best time."""

    def in_python() -> None:
        pt.load(SCENE).run(until).worldlines(pandas=False)

    def in_program() -> None:
        subprocess.run(
            [program, "run", SCENE, "--until", str(until), "--json"],
            stdout=subprocess.DEVNULL,
            check=True,
        )

    rounds = [(seconds(in_python), seconds(in_program)) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    verdict = "ok" if ours <= MOST_RATIO * theirs else "TARGET MISSED"
    print(f"{until} s of the gas: Python {ours:.3f} s, the program {theirs:.3f} s  {verdict}")
    return verdict == "ok"


if __name__ == "__main__":
    results = [compare(sys.argv[1], until) for until in (10, 100)]
    sys.exit(not all(results))
