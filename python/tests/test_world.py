"""A world is stepped, steered, copied and pickled."""

import copy
import math
import pickle
import signal
import threading
import time

import pytest

import propertime as pt


def test_steps_of_any_length_give_the_hash_of_one_run(gas):
    world = gas.world()
    for _ in range(20):
        world.step(0.125)
    assert (world.time, world.hash) == (2.5, gas.run(until=2.5).hash)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))]
)
def test_a_duplicate_goes_on_alike_and_apart(gas, duplicate):
    world = gas.player(position=[30, 30]).world(log_impacts=True).advance(1).steer(thrust=[1, 0])
    world.spawn(
        "shot", relative_to="player", body="free", radius=0.1, velocity=["0.9c", 0], label="Bang"
    )
    other = duplicate(world.remove("gas.3").step(0.5))
    world.advance(3)
    assert other.time == 1.5
    assert (other.advance(3).hash, other.log()) == (world.hash, world.log())
    assert len(other.log()) > 100
    assert "Bang" in other.view("shot").picture().svg()


def test_thrust_takes_units_and_is_exact():
    world = pt.Level(c="c").object("rocket", body="free").world().set_thrust("rocket", ["1 g", 0])
    world.advance("1 yr", clock="rocket")
    rapidity = 9.80665 * pt.quantity("1 yr") / pt.C
    assert world.states("rocket", columns="gamma")["gamma"].item() == pytest.approx(
        math.cosh(rapidity)
    )


def test_inputs_act_now_or_at_their_time_and_changes_at_once():
    world = pt.Level().player().object("ball", body="free", radius=1, position=[0, 9]).world()
    world.steer(cruise=[1, 0], speed="0.6c").steer(tau=4, brake=True).set_torque("ball", 0.1)
    world.teleport("ball", [0, 20]).set_velocity("ball", [0, 6]).push("ball", [0, -7.5]).advance(9)
    assert world.view()["player"]["position"] == pytest.approx([30, 0])
    assert world.view()["ball"]["position"] == pytest.approx([0, 20], abs=1e-9)
    assert world.view()["ball"]["spin"] > 1


def test_ctrl_c_stops_a_run_while_other_threads_go_on_and_leaves_the_world_whole(gas):
    world, parts = gas.world(), []
    has_started = threading.Event()

    def interrupt():
        has_started.wait()
        # This thread gets here only if the run has let go of the interpreter.
        while "borrowed" not in probe():
            time.sleep(0.001)
        signal.raise_signal(signal.SIGINT)

    def probe():
        try:
            return str(world.time)
        except RuntimeError as error:
            return str(error).lower()

    def note(part):
        parts.append(part)
        has_started.set()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        world.advance(1e9, progress=note)
    assert 0 < parts[0] < 1
    end = world.time + 1
    assert world.advance(end).hash == gas.run(until=end).hash


def test_progress_is_shown_on_request(gas, capsys):
    gas.run(until=1)
    assert capsys.readouterr().err == ""
    gas.run(until=1, progress=True)
    assert capsys.readouterr().err.endswith("100%\n")
