"""Levels from files, links and keywords give what the program gives."""

import copy
import csv
import io
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

import propertime as pt


def test_every_built_in_level_has_the_programs_hash(program):
    assert len(pt.levels()) > 100
    for name in pt.levels():
        assert (
            pt.load(name).run(until=0.5).hash
            == program("run", name, "--until", 0.5, "--json")["hash"]
        )


def test_a_level_from_keywords_is_a_file_that_the_program_runs_alike(gas, program, tmp_path):
    (tmp_path / "gas.toml").write_text(gas.source)
    run, report = gas.run(until=5), program("run", tmp_path / "gas.toml", "--until", 5, "--json")
    assert (run.hash, run.collisions) == (report["hash"], report["collisions"])
    assert run.collisions > 1000
    assert run.totals.energy == report["totals"]["energy"]
    assert pt.load(tmp_path / "gas.toml").run(until=5, step=0.7).hash == run.hash


@pytest.mark.parametrize("frame", [None, "away"])
def test_worldlines_are_the_programs(twins, program, tmp_path, frame):
    (tmp_path / "twins.toml").write_text(twins.source)
    options = ["--until", 10, "--step", 0.75, "--columns", "energy,gamma"] + (
        ["--frame", frame] if frame else []
    )
    text = program("worldlines", tmp_path / "twins.toml", *options)
    rows = csv.DictReader(io.StringIO(text))
    theirs = pd.DataFrame(rows).apply(
        lambda cells: cells if cells.name == "object" else cells.map(float)
    )
    ours = twins.run(until=10).worldlines(step=0.75, frame=frame, columns=["energy", "gamma"])
    pd.testing.assert_frame_equal(ours.astype({"object": str}), theirs, check_exact=True)


def test_worldlines_are_arrays_where_there_is_no_pandas(twins, monkeypatch):
    monkeypatch.setattr("propertime._results.find_spec", lambda name: None)
    run = twins.run(until=10)
    rows = run.worldlines("away")
    assert isinstance(rows, dict)
    assert set(rows["object"]) == {"away"}
    np.testing.assert_allclose(rows["tau"], 0.6 * rows["time"], atol=1e-12)
    rows["tau"][:] = 0
    assert run.clock("away") == pytest.approx(6)


def test_keywords_take_units_numpy_values_and_formulas():
    level = pt.Level(c="c").parameter("speed", "0.6c")
    level.object(
        "ship", position=np.zeros(2), mass=np.float32(2), radius=None, velocity=("= speed", 0)
    )
    for speed, years in [("0.6c", 4), (np.float64(0.8), 3)]:
        run = level.with_parameters(speed=speed).run(until="5 yr")
        assert run.clock("ship") == pytest.approx(pt.quantity(f"{years} yr"))
    assert level.parameters == {"speed": pytest.approx(0.6 * pt.C)}


def test_a_loaded_level_can_be_added_to_and_its_copy_stays_as_it_was():
    level = pt.loads("format = 1\n[[object]]\nid = 'a'")
    twin = copy.copy(level.object("b"))
    assert list(level.object('c "\n').run(0).view()) == ["a", "b", 'c "\n']
    assert list(pickle.loads(pickle.dumps(twin)).run(0).view()) == ["a", "b"]


def test_events_the_log_and_intervals_come_in_any_frame(twins):
    run = twins.object("ruler", velocity=[8, 0]).run(until=11)
    assert run.events()["turn"] == pytest.approx((5, 40, 0))
    assert run.events("ruler")["turn"] == pytest.approx((3, 0, 0), abs=1e-12)
    assert run.interval("turn", "back")["proper_time"] == pytest.approx(3)
    assert twins.run(until=1).events()["turn"] is None

    level = (
        pt.Level()
        .object("ball", body="free", radius=1, velocity=[6, 0])
        .wall([(6.8, -1), (6.8, 1)])
    )
    [impact] = level.run(until=2).log()
    assert (impact["kind"], impact["object"], impact["time"]) == (
        "impact",
        "ball",
        pytest.approx(1),
    )


def test_a_lesson_takes_parameters_and_gives_the_programs_figures(program):
    assert "twin-paradox" in pt.lessons()
    run = pt.load("twin-paradox", speed="0.6c").run()
    assert (
        run.steps("ko")
        == program("lesson", "twin-paradox", "--set", "speed=0.6c", "--language", "ko", "--json")[
            "steps"
        ]
    )
    years = pt.quantity("1 yr") * np.arange(3)
    np.testing.assert_allclose(run.evaluate("traveller.clock", years), 0.8 * years)


def test_a_view_is_the_programs(twins, program, tmp_path):
    (tmp_path / "twins.toml").write_text(twins.source)
    theirs = program(
        "observe",
        tmp_path / "twins.toml",
        "--observer",
        "away",
        "--tau",
        2,
        "--view",
        "seen",
        "--json",
    )
    view = twins.run(until=10).view("away", "seen", at=2)
    assert view["home"]["doppler"] == pytest.approx(1 / 3)
    assert view["home"]["position"] == pytest.approx(
        theirs["objects"]["home"]["position"], rel=1e-14
    )


def test_a_link_carries_the_level_and_its_replay(program):
    replay = next(ROOT.glob("levels/03-*/*.replay.toml"))
    level = pt.load(str(replay).replace(".replay", "")).with_replay(replay)
    link = level.link("example.org/game/")
    run = pt.load(link).run()
    assert run.outcome.fate == "won"
    assert run.hash == program("run", link, "--until", repr(run.until), "--json")["hash"]


def test_the_solver_finds_inputs_that_win():
    level = pt.Level().player().goal([30, 0], own_time={"max": 2})
    solution = level.solve(seconds=60)
    assert level.with_replay(solution.inputs).run().outcome == (
        "won",
        solution.world_time,
        solution.own_time,
    )


def test_a_run_survives_pickling(twins):
    run = twins.run(until=10)
    run.diagram()
    loaded = pickle.loads(pickle.dumps(run))
    assert (loaded.hash, loaded.events()) == (run.hash, run.events())
    assert loaded.worldlines().equals(run.worldlines())
