"""Whatever is refused raises an ordinary exception that names the cause."""

import math

import pytest

import propertime as pt


def run():
    return pt.Level().object("ship", velocity=[6, 0]).object("home").run(until=5)


def world():
    return pt.Level().object("post").world()


CASES = [
    (lambda: pt.load("no-such.toml"), pt.LevelError, "no-such.toml"),
    (lambda: pt.load("https://example.org/#level=eJ"), pt.LevelError, "cut off"),
    (lambda: pt.loads("format = 2\nc = -1"), pt.LevelError, "level:2:5"),
    (lambda: pt.load("twin-paradox", sped=1), pt.LevelError, "speed"),
    (
        lambda: pt.Level().object("a", velocty=[1, 0]).run(1),
        pt.LevelError,
        r'(?s)velocity.*id = "a"',
    ),
    (lambda: pt.Level().object("a", velocity=["2c", 0]).run(1), pt.LevelError, "speed of light"),
    (lambda: pt.Level().object("a", mass="3 m").run(1), pt.LevelError, "wrong kind"),
    (lambda: pt.Level().object("a", mass=math.nan).run(1), pt.LevelError, "mass"),
    (lambda: pt.Level().object("a", mass=10**40).run(1), pt.LevelError, "large"),
    (lambda: pt.Level().object("a", mass=1j), TypeError, "`mass`.*complex"),
    (lambda: pt.Level(**{"a b\n": 1}).run(1), pt.LevelError, "a b"),
    (lambda: pt.Level().with_replay([{"tau": 0, "jump": True}]), pt.LevelError, "player"),
    (lambda: pt.Level().run(), ValueError, "give `until`"),
    (lambda: pt.Level().run(-1), ValueError, "negative"),
    (lambda: pt.Level().run(math.inf), ValueError, "finite"),
    (lambda: pt.Level().run("3 kg"), ValueError, "wrong kind"),
    (lambda: pt.Level().run(1, step=1e-12), ValueError, "rows"),
    (lambda: pt.Level().solve(), pt.LevelError, "a player and a goal"),
    (lambda: pt.Level().link("ftp://example.org"), pt.LevelError, "address of a site"),
    (lambda: run().worldlines("shp"), ValueError, "ship"),
    (lambda: run().worldlines(columns="colour"), ValueError, "energy"),
    (lambda: run().view("shp"), pt.WorldError, "ship"),
    (lambda: run().view("ship", "then"), ValueError, "seen"),
    (lambda: run().view(sight="seen"), ValueError, "observer"),
    (lambda: run().view().picture(size=(0, 0)).png(), ValueError, "size"),
    (lambda: run().evaluate("ship.clock", 6), ValueError, "ends at 5"),
    (lambda: run().evaluate("ship.clock +"), ValueError, "."),
    (lambda: run().interval("a", "b"), ValueError, "no event"),
    (lambda: run().diagram(axes="shp"), pt.LevelError, "shp"),
    (lambda: run().plot("ship.speed", "ship.mass"), pt.LevelError, "curves"),
    (lambda: run().diagram().save("figure.bmp"), ValueError, "svg"),
    (lambda: run().animation(fps=0), pt.WorldError, "frames"),
    (lambda: world().push("post", [1, 0]), pt.WorldError, "not a free"),
    (lambda: world().steer(jump=True), pt.WorldError, "no player"),
    (lambda: world().spawn("post"), pt.WorldError, "already taken"),
    (lambda: pt.gamma([0.5, 1.0]), ValueError, "speed of light"),
    (lambda: pt.boost([1, 2], 0.5), ValueError, r"\(t, x, y\)"),
    (lambda: pt.quantity("1 m", "s"), ValueError, "."),
]


@pytest.mark.parametrize(("call", "kind", "cause"), CASES)
def test_the_cause_is_named(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()
