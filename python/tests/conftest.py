import json
import os
import subprocess
from pathlib import Path

import matplotlib
import pytest

import propertime as pt

matplotlib.use("agg")
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def program():
    """Calls the propertime program, and gives what it prints."""
    path = os.environ.get("PROPERTIME", ROOT / "target/debug/propertime")

    def call(*arguments):
        done = subprocess.run([path, *map(str, arguments)], capture_output=True, check=True)
        return json.loads(done.stdout) if "--json" in arguments else done.stdout.decode()

    return call


@pytest.fixture
def twins():
    there_and_back = [{"kick": [8, 0]}, {"coast": 3}, {"kick": [-8, 0]}, {"kick": [-8, 0]}]
    level = pt.Level(c=10).object("home").object("away", motion=there_and_back)
    return level.event("turn", object="away", tau=3).event("back", meet=["home", "away"], after=1)


@pytest.fixture
def gas():
    level = pt.Level().wall([(0, 0), (60, 0), (60, 60), (0, 60)], closed=True)
    return level.swarm("gas", columns=20, rows=20, origin=(1.5, 1.5), pitch=3, speed="0.5c")
