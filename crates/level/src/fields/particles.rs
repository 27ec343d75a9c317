//! The keys of pulses, decays and named events.

use super::ValueType::*;
use super::objects::{CLOCK, COLOUR, LABEL, NAME, POSITION};
use super::{Field, key, required};
use crate::units::Dimension::{Energy, Length, Mass, Time};

pub const PULSE: &[Field] = &[
    required("id", Name, "\"ray\"", "Its name, which no other object has"),
    POSITION,
    required("direction", Vector, "[1, 0]", "Which way it goes"),
    key("energy", Number, "50", "Makes it a photon of this many joules, which hits things")
        .of(Energy),
    COLOUR,
    LABEL,
    NAME,
];

pub const DECAY: &[Field] = &[
    required("object", Reference, "\"thing\"", "The object that decays"),
    required("tau", Number, "1", "A reading of the object's clock").of(Time),
    required(
        "direction",
        Vector,
        "[1, 0]",
        "In which the first product leaves, along the parent's own axes",
    ),
    required("into", List(&Table(&[PRODUCT])), "[]", "Its two products"),
];

pub const PRODUCT: &[Field] = &[
    required("id", Name, "\"product\"", "Its name, which no other object has"),
    required("mass", Number, "0", "Its rest mass; 0 makes it a photon").of(Mass),
    key("radius", Number, "0.5", "Gives it a solid disc").of(Length),
    LABEL,
    NAME,
    COLOUR,
    CLOCK,
];

pub const EVENT: &[Field] = &[
    required("id", Name, "\"event\"", "Its name, which no other event has"),
    key("label", Text, "\"A\"", "What it is called on screen"),
    key("object", Reference, "\"player\"", "Whose clock reads tau, or who sees the other event"),
    key("tau", Number, "1", "A reading of the object's clock").of(Time),
    key("sees", Reference, "\"\"", "An earlier event, whose light reaches the object"),
    key(
        "meet",
        List(&Name),
        "[\"\", \"\"]",
        "Two objects, or points as ID.POINT, that coincide or pass closest",
    ),
    key("after", Number, "1", "The world time from which a meeting counts").of(Time),
    key("time", Number, "1", "Its time in the world's frame").of(Time),
    key("position", Vector, "[0, 0]", "Its place in the world's frame").of(Length),
];
