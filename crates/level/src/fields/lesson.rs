//! The keys of parameters, and of a lesson's steps.

use super::ValueType::*;
use super::{Field, RANGE, key, required};
use crate::units::Dimension::{Length, Time};

pub const PARAMETER: &[Field] = &[
    required("id", Name, "\"speed\"", "Its name in formulas"),
    key("label", Text, "\"speed\"", "What it is called on screen"),
    required("value", Amount, "\"0.6c\"", "A number, perhaps with a unit, or a formula"),
    key("min", Amount, "0.1", "The least that its slider gives"),
    key("max", Amount, "0.99", "The most that its slider gives"),
    key("step", Amount, "0.01", "The step of its slider"),
    key("logarithmic", Boolean, "true", "Gives its slider a logarithmic scale"),
];

pub const STEP: &[Field] = &[
    key("title", Text, "\"A step\"", "Its heading"),
    key("text", Text, "\"Watch the clocks.\"", "What it explains"),
    key("at", Reference, "\"\"", "The event at which it opens, stopped"),
    key("print_at", Reference, "\"\"", "The event at which it is printed"),
    key("question", Text, "\"Why?\"", "A question for the student"),
    key("answer", Text, "\"Because.\"", "Stays hidden until it is asked for"),
    key("view", List(&Table(&[PANEL, VIEW])), "[{}]", "Pictures of the world"),
    key("diagram", List(&Table(&[PANEL, DIAGRAM])), "[{}]", "Minkowski diagrams"),
    key("plot", List(&Table(&[PANEL, PLOT])), "[{ curves = [\"time\"] }]", "Plots against time"),
    key(
        "figure",
        List(&Table(&[FIGURE])),
        "[{ label = \"time\", value = \"time\" }]",
        "Numbers that are read from the run",
    ),
];

const FRAME: Field =
    key("frame", Reference, "\"\"", "The object whose frame is used, if not the world's");

pub const PANEL: &[Field] = &[key("title", Text, "\"A panel\"", "Its heading"), FRAME];

pub const VIEW: &[Field] = &[
    key("view", Keyword(&["now", "seen"]), "\"seen\"", "The view that it opens in"),
    key("range", Number, "15", "Metres from the middle of the screen to its nearer edge")
        .of(Length),
    key("centre", Vector, "[0, 0]", "The place that is in its middle").of(Length),
    key("objects", List(&Reference), "[]", "The objects that are drawn, if not all"),
    key("trails", Boolean, "true", "Draws the way that each object has come"),
];

pub const DIAGRAM: &[Field] = &[
    key("axes", Reference, "\"\"", "An object whose frame's tilted axes are drawn"),
    key("grid", Boolean, "true", "Adds the grid of those axes"),
    key("along", Keyword(&["x", "y"]), "\"y\"", "The direction in space that is drawn"),
    key("objects", List(&Reference), "[]", "The objects that are drawn, if not all"),
    key("events", List(&Reference), "[]", "The events that are drawn, if not all"),
    key("ticks", Number, "1", "The own time between the dots on worldlines; 0 for none").of(Time),
    key("cones", List(&Reference), "[]", "Events whose light cones are drawn"),
    key("signals", List(&Table(&[SIGNALS])), "[]", "Flashes that an object sends at a steady rate"),
    key("simultaneity", List(&Table(&[SIMULTANEITY])), "[]", "Lines of equal time"),
    key("hyperbolas", List(&Table(&[HYPERBOLA])), "[]", "Curves of equal interval"),
    key("space", RANGE, "{ min = -10, max = 10 }", "The places that must be in the picture")
        .of(Length),
    key("times", RANGE, "{ min = 0, max = 2 }", "The times that must be in the picture").of(Time),
];

const EVERY: Field = key("every", Number, "1", "The own time from one to the next").of(Time);

pub const SIGNALS: &[Field] = &[
    required("from", Reference, "\"\"", "The object that sends them"),
    required("to", Reference, "\"\"", "The object that they go to"),
    EVERY,
];

pub const SIMULTANEITY: &[Field] = &[
    required("frame", Reference, "\"\"", "The object whose now is drawn"),
    key("through", Reference, "\"\"", "The event that it goes through"),
    EVERY,
];

pub const HYPERBOLA: &[Field] = &[
    required("through", Reference, "\"\"", "The event that it goes through"),
    key("centre", Reference, "\"\"", "The event from which the interval counts, if not the origin"),
];

const VALUE: Field =
    required("value", Name, "\"time\"", "A formula, such as ship.clock at arrival");
const UNIT: Field = key("unit", Name, "\"s\"", "The unit to show it in");

pub const PLOT: &[Field] = &[
    required(
        "curves",
        List(&OneOf(&[
            (Name, "\"time\""),
            (Table(&[CURVE]), "{ value = \"time\", label = \"time\" }"),
        ])),
        "[\"time\"]",
        "Formulas, such as ship.speed",
    ),
    UNIT,
    key("against", Name, "\"time\"", "A formula that takes the place of time"),
    key("newton", Boolean, "true", "Adds the curves that Newton would get"),
];

pub const CURVE: &[Field] = &[VALUE, key("label", Text, "\"time\"", "What it is called on screen")];

pub const FIGURE: &[Field] = &[
    required("label", Text, "\"time\"", "What it is called on screen"),
    VALUE,
    FRAME,
    UNIT,
    key("digits", Integer, "4", "How many digits are shown"),
    key("hidden", Boolean, "true", "Stays hidden until it is asked for"),
];
