//! The keys of objects and of the player.

use super::ValueType::{self, *};
use super::{Field, devices, key, required};
use crate::units::Dimension;

pub const POSITION: Field =
    key("position", Vector, "[0, 0]", "Where its centre is at world time 0, in metres")
        .of(Dimension::Length);
pub const COLOUR: Field =
    key("colour", Colour, "\"green\"", "A colour's name, or a frequency as a multiple of green's");
pub const LABEL: Field = key("label", Text, "\"Label\"", "Written beside it");
pub const NAME: Field =
    key("name", Text, "\"thing\"", "What the inspector and diagrams call it, if not its label");
pub const MASS: Field = key("mass", Number, "1", "Rest mass, in kilograms").of(Dimension::Mass);
pub const RESTITUTION: Field = key("restitution", Number, "1", "How well it bounces, from 0 to 1");
pub const FRICTION: Field =
    key("friction", Number, "0.5", "Its coefficient of friction; a pair uses the lower");
pub const TURNS: Field =
    key("turns", Boolean, "false", "Whether impacts, friction, ropes and hinges change its spin");
pub const HEIGHT: Field =
    key("height", Number, "0.5", "A player who jumps higher than this passes over it")
        .of(Dimension::Length);
pub const MIRROR: Field = key("mirror", Boolean, "true", "Whether it reflects beams");
pub const GROUP: Field =
    key("group", Name, "\"shots\"", "Puts it in a collision group of this name");
pub const PASSES_THROUGH: Field = key(
    "passes_through",
    List(&Name),
    "[]",
    "The groups and the objects that it does not collide with",
);
pub const CLOCK: Field = key("clock", Boolean, "false", "Whether its clock is drawn");
pub const STIFFNESS: Field =
    key("stiffness", Number, "100", "Newtons for each metre of stretch").of(Dimension::Stiffness);
pub const DAMPING: Field =
    key("damping", Number, "5", "Newtons for each m/s of stretching").of(Dimension::Damping);
pub const BREAKS_AT: Field = key("breaks_at", Number, "0.2", "The strain at which it snaps");
const TAU: Field =
    required("tau", Number, "0", "A reading of the object's clock").of(Dimension::Time);

pub const IDENTITY: &[Field] = &[
    required("id", Name, "\"thing\"", "Its name, which no other object has"),
    key("device", Keyword(&devices::NAMES), "\"switch\"", "Makes it a device with one output"),
];

const POINT_KEYFRAMES: ValueType = List(&Table(&[&[
    TAU,
    required("at", Vector, "[1, 0]", "Where the point is then").of(Dimension::Length),
]]));
const SPIN_KEYFRAMES: ValueType =
    List(&Table(&[&[TAU, required("rate", Number, "1", "Its spin then").of(Dimension::Spin)]]));
const REPEATABLE_PART: ValueType = Keyword(&["motion", "points", "spin"]);

pub const BODY: &[Field] = &[
    POSITION,
    key("velocity", Velocity, "[\"0.6c\", 0]", "At world time 0, in m/s or as a part of c"),
    key("energy", Number, "200", "Its total energy in joules, in place of a velocity")
        .of(Dimension::Energy),
    key("heading", Vector, "[1, 0]", "Which way it goes with that energy"),
    key(
        "body",
        Keyword(&["scripted", "free", "elastic"]),
        "\"free\"",
        "Scripted follows only its motion, free is moved by what hits it, and elastic is a net of springs",
    ),
    key("radius", Number, "0.5", "Gives it a solid disc").of(Dimension::Length),
    LABEL,
    NAME,
    COLOUR,
    MASS,
    key("solid", Boolean, "true", "Whether it collides"),
    GROUP,
    PASSES_THROUGH,
    key("sensor", Boolean, "true", "Makes it stop nothing, and log what enters and leaves it"),
    RESTITUTION,
    FRICTION,
    TURNS,
    key("inertia", Number, "0.125", "Its moment of inertia about its centre, in kg m²")
        .of(Dimension::Inertia),
    HEIGHT,
    key(
        "spin",
        OneOf(&[(Number, "1"), (SPIN_KEYFRAMES, "[{ tau = 0, rate = 0 }, { tau = 2, rate = 1 }]")]),
        "1",
        "Radians anticlockwise for each second of its clock",
    )
    .of(Dimension::Spin),
    key("opaque", Boolean, "true", "Hides the faces that point away from the viewer"),
    MIRROR,
    key("portable", Boolean, "false", "Whether the player can carry it"),
    CLOCK,
    key(
        "figure",
        Keyword(&[
            "courier", "person", "parcel", "carriage", "house", "cheese", "milk", "key", "bell",
            "weight",
        ]),
        "\"parcel\"",
        "What it is drawn as",
    ),
    key(
        "points",
        Map(&OneOf(&[
            (Vector, "[1, 0]"),
            (POINT_KEYFRAMES, "[{ tau = 0, at = [1, 0] }, { tau = 2, at = [2, 0] }]"),
        ])),
        "{ a = [-1, 0], b = [1, 0] }",
        "Named points, in rest coordinates from its centre",
    )
    .of(Dimension::Length),
    key("edges", List(&Table(&[EDGE])), "[]", "Lines and arcs between its points"),
    key(
        "repeat",
        OneOf(&[
            (Boolean, "true"),
            (REPEATABLE_PART, "\"motion\""),
            (List(&REPEATABLE_PART), "[\"motion\"]"),
        ]),
        "true",
        "What starts again when it ends",
    ),
];

pub const MOTION: &[Field] = &[key(
    "motion",
    List(&Table(&[STEP])),
    "[{ coast = 1 }]",
    "Steps that it takes in order, by its own clock; then it coasts",
)];

pub const STEP: &[Field] = &[
    key("coast", Number, "1", "Seconds without acceleration").of(Dimension::Time),
    key("thrust", Vector, "[3, 0]", "Proper acceleration along its own axes, in m/s²")
        .of(Dimension::Acceleration),
    key("for", Number, "2", "Seconds that the thrust lasts").of(Dimension::Time),
    key(
        "kick",
        Velocity,
        "[\"0.5c\", 0]",
        "An instant change to this velocity, measured in its own frame",
    ),
];

pub const EDGE: &[Field] = &[
    required("from", Reference, "\"a\"", "The point at which it starts"),
    required("to", Reference, "\"b\"", "The point at which it ends"),
    key("length", Number, "1", "Its rest length").of(Dimension::Length),
    key("radius", Number, "5", "Makes it an arc that bulges left, or right if negative")
        .of(Dimension::Length),
    STIFFNESS,
    DAMPING,
    BREAKS_AT,
];

const ABILITY: ValueType =
    Keyword(&["thrust", "brake", "route", "cruise", "jump", "grapple", "carry"]);

pub const PLAYER: &[Field] = &[
    key("thrust", Number, "5", "The proper acceleration of the movement keys, in m/s²")
        .of(Dimension::Acceleration),
    key("speed", Speed, "\"0.6c\"", "Of a cruise or a leg that names none"),
    key("max_speed", Speed, "\"0.9c\"", "The most that its own inputs reach"),
    key(
        "transition",
        OneOf(&[(Number, "30"), (Keyword(&["instant"]), "\"instant\"")]),
        "30",
        "The proper acceleration of cruise, route and brake",
    )
    .of(Dimension::Acceleration),
    key(
        "abilities",
        List(&ABILITY),
        "[\"thrust\", \"brake\", \"route\", \"cruise\"]",
        "What it may do; without this key, everything",
    ),
    key("jump", Table(&[JUMP]), "{ a = 1 }", "How it jumps"),
    key("grapple", Table(&[GRAPPLE]), "{ max_length = 20 }", "Its hook and rope"),
];

pub const PLAYER_ID: &[Field] =
    &[key("id", Keyword(&["player"]), "\"player\"", "Always \"player\"")];
pub const TWIN_ID: &[Field] = &[key("id", Keyword(&["twin"]), "\"twin\"", "Always \"twin\"")];

pub const JUMP: &[Field] = &[
    key("kind", Keyword(&["quadratic", "dynamic"]), "\"quadratic\"", "The curve of its height"),
    key("a", Number, "1", "Seconds in the air; a dynamic jump takes half as long again")
        .of(Dimension::Time),
    key("scale", Number, "4", "Multiplies the height"),
];

pub const GRAPPLE: &[Field] = &[
    STIFFNESS,
    DAMPING,
    key("min_length", Number, "2", "The shortest that it reels in to").of(Dimension::Length),
    key("max_length", Number, "20", "The longest that it reels out to, and the hook's range")
        .of(Dimension::Length),
    key("reel_speed", Number, "10", "Metres for each second of the player's clock")
        .of(Dimension::Speed),
    BREAKS_AT,
];
