"""Figures show themselves in a notebook, and a diagram can be annotated."""

import xml.etree.ElementTree as ET

import matplotlib.pyplot as plt
import numpy as np
import pytest

import propertime as pt


def texts(svg):
    return [element.text for element in ET.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_diagrams_plots_and_views_are_svg_in_which_a_users_text_stays_text(twins):
    run = twins.object("odd", label="<b>&$x^$", position=[-5, 0]).run(until=10)
    assert {"turn", "<b>&$x^$"} <= set(texts(run.diagram()._repr_svg_()))
    assert "<b>&$x^$" in texts(run.view("home")._repr_svg_())
    assert "Newton" in texts(run.plot("away.clock", newton=True)._repr_svg_())
    ax = run.diagram().draw(plt.figure().add_subplot())
    ax.figure.canvas.draw()
    assert "<b>&$x^$" in [text.get_text() for text in ax.texts]


def test_files_are_of_the_kind_that_their_names_say(twins, tmp_path):
    run = twins.run(until=10)
    for name, start in [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<svg")]:
        run.diagram(style="paper").save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert run.animation("away", "seen", seconds=0.5).gif.startswith(b"GIF89a")
    assert "data:image/gif;base64,R0lGOD" in run._repr_html_()


@pytest.mark.parametrize(("frame", "place"), [(None, (4, 5)), ("traveller", (0, 3))])
def test_on_matplotlibs_axes_an_event_is_at_its_coordinates(frame, place):
    level = pt.Level(c="c").object("home").object("traveller", velocity=["0.8c", 0])
    run = level.event("arrival", object="traveller", tau="3 yr").run(until="6 yr")
    ax = run.diagram(frame, ticks=0).draw(plt.figure().add_subplot())
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_aspect()) == (
        "x (ly)",
        "t (yr)",
        pytest.approx(1),
    )
    dots = [line.get_xydata()[0] for line in ax.lines if line.get_marker() == "o"]
    assert any(np.allclose(dot, place, atol=1e-9) for dot in dots)
