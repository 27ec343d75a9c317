"""The problem sheet's tools, against the formulas."""

import numpy as np
from numpy.testing import assert_allclose

import propertime as pt

DICE = np.random.default_rng(1905)
SPEEDS = np.linspace(-0.99, 0.99, 23)


def test_functions_of_a_speed():
    assert_allclose(pt.gamma(10 * SPEEDS, c=10), (1 - SPEEDS**2) ** -0.5)
    assert_allclose(pt.rapidity(SPEEDS), np.arctanh(SPEEDS), atol=1e-15)
    angles = np.linspace(0, np.pi, 5)[:, np.newaxis]
    assert_allclose(pt.doppler(SPEEDS, angles), pt.gamma(SPEEDS) * (1 - SPEEDS * np.cos(angles)))
    cosines = (np.cos(angles) - SPEEDS) / (1 - SPEEDS * np.cos(angles))
    assert_allclose(np.cos(pt.aberration(SPEEDS, angles)), cosines, atol=1e-14)
    assert isinstance(pt.gamma(0.6), float)


def test_speeds_add_as_rapidities_and_light_stays_light():
    assert_allclose(pt.add_speeds(SPEEDS, 0.5), np.tanh(np.arctanh(SPEEDS) + np.arctanh(0.5)))
    assert_allclose(pt.add_speeds(SPEEDS * pt.C, -pt.C, c=pt.C), -pt.C)
    assert_allclose(pt.add_velocities([0.6, 0], [0, 0.9]), [0.6, 0.72])


def test_a_boost_broadcasts_keeps_intervals_and_is_undone_by_its_opposite():
    first, second = DICE.normal(size=(2, 7, 1, 3))
    frames = DICE.uniform(-2, 2, size=(5, 2))
    boosted = [pt.boost(events, frames, c=3) for events in (first, second)]
    assert boosted[0].shape == (7, 5, 3)
    squares = ((second - first) ** 2 * [-9, 1, 1]).sum(axis=-1)
    assert_allclose(pt.interval(*boosted, c=3), squares.repeat(5, axis=1))
    assert_allclose(pt.boost(boosted[0], -frames, c=3), first.repeat(5, axis=1))
    assert pt.gamma([]).shape == (0,)
