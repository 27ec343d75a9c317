//! The keys that each device adds to those of an object.

use super::ValueType::{self, *};
use super::{Field, RANGE, bounds, key, required};
use crate::Symbol;
use crate::units::Dimension;

pub const INPUT: &[Field] = &[key(
    "input",
    OneOf(&[(Reference, "\"\""), (List(&Reference), "[]")]),
    "[]",
    "The devices whose signals it receives, at the speed of light",
)];

const COLOURS: ValueType = OneOf(&[
    (Colour, "\"green\""),
    (Table(&[&bounds(Colour, "0.8", "1.25")]), "{ min = 0.8, max = 1.25 }"),
]);
const BAND: Field = key("band", COLOURS, "\"green\"", "The frequencies that it accepts");
const DEADLY: Field = key("deadly", Boolean, "true", "Whether it can end the player");
const HOLD: Field =
    key("hold", Number, "2", "Seconds after which it turns off again").of(Dimension::Time);
const LATCH: Field = key("latch", Boolean, "true", "Whether it stays on for good");
const ON: Field = key("on", Boolean, "true", "Whether it starts on");
const REACH: Field =
    key("range", Number, "40", "How far it reaches, in metres").of(Dimension::Length);
const SETTLE: Field =
    key("settle", Number, "1", "Seconds for which it must be satisfied without a break")
        .of(Dimension::Time);
const WHEN: Field = key(
    "when",
    Keyword(&["start", "touched", "used", "signalled"]),
    "\"touched\"",
    "What sets it off",
);
const ZONE: Field =
    key("zone", Number, "2", "The radius within which it acts").of(Dimension::Length);

const LASER: &[Field] = &[
    required("direction", Vector, "[1, 0]", "Of its beam, along its own axes"),
    DEADLY,
    REACH,
    key("beam_height", Number, "0.5", "Makes the beam low enough to jump").of(Dimension::Length),
];
const SENSOR: &[Field] = &[
    BAND,
    key("watch", Reference, "\"player\"", "Looks at this object instead of waiting for a beam"),
    SETTLE,
    LATCH,
];
const TURRET: &[Field] = &[
    key("period", Number, "1", "Seconds between shots").of(Dimension::Time),
    REACH,
    key("lead", Boolean, "true", "Whether it aims ahead"),
];
const PLATE: &[Field] =
    &[ZONE, key("by", Reference, "\"player\"", "The only object that counts"), HOLD, LATCH];
const DOOR: &[Field] = &[key("invert", Boolean, "true", "Open until an input shuts it"), DEADLY];
const CLOCK: &[Field] = &[
    key("from", Number, "3", "The reading at which it turns on").of(Dimension::Time),
    key("until", Number, "5", "The reading at which it turns off").of(Dimension::Time),
    key("period", Number, "10", "Seconds after which it does so again").of(Dimension::Time),
];
const FUSE: &[Field] = &[
    required("length", Number, "5", "Seconds for which it burns").of(Dimension::Time),
    WHEN,
    ZONE,
    DEADLY,
];
const LOCK: &[Field] = &[
    key("key", Reference, "\"player\"", "The object that opens it"),
    key(
        "with",
        Reference,
        "\"twin\"",
        "An object that must be there too, and that the key is compared with",
    ),
    ZONE,
    key("age", RANGE, "{ max = 10 }", "What the key's clock must read").of(Dimension::Time),
    key("lag", RANGE, "{ min = 1 }", "How far the key's clock must be behind the lock's")
        .of(Dimension::Time),
    key("angle", RANGE, "{ min = 0.1 }", "How far the key must be turned, in radians")
        .of(Dimension::Angle),
    BAND,
];
const SCALE: &[Field] = &[
    required("weight", RANGE, "{ min = 2 }", "The kilograms that it wants").of(Dimension::Mass),
    ZONE,
    SETTLE,
    LATCH,
];
const JUDGE: &[Field] = &[
    required(
        "gap",
        RANGE,
        "{ min = -0.5, max = 0.5 }",
        "How long after its first input the second must turn on, in its own frame",
    )
    .of(Dimension::Time),
    LATCH,
];
const DELAY: &[Field] =
    &[required("duration", Number, "1", "Seconds by which it is late").of(Dimension::Time)];
const SPEAKER: &[Field] = &[key("say", Text, "\"Hello.\"", "What it says"), WHEN, ZONE];

/// Each device's name in a level file, with its symbol and its own keys.
pub const KINDS: [(&str, (Symbol, &[Field])); 20] = [
    ("laser", (Symbol::Laser, LASER)),
    ("lamp", (Symbol::Lamp, &[ON])),
    ("sensor", (Symbol::Sensor, SENSOR)),
    ("turret", (Symbol::Turret, TURRET)),
    ("switch", (Symbol::Switch, &[ON, HOLD])),
    ("plate", (Symbol::Plate, PLATE)),
    ("door", (Symbol::Door, DOOR)),
    ("platform", (Symbol::Platform, &[])),
    ("clock", (Symbol::Clock, CLOCK)),
    ("fuse", (Symbol::Fuse, FUSE)),
    ("lock", (Symbol::Lock, LOCK)),
    ("scale", (Symbol::Scale, SCALE)),
    ("judge", (Symbol::Judge, JUDGE)),
    ("and", (Symbol::And, &[])),
    ("or", (Symbol::Or, &[])),
    ("not", (Symbol::Not, &[])),
    ("delay", (Symbol::Delay, DELAY)),
    ("latch", (Symbol::Latch, &[])),
    ("character", (Symbol::Character, SPEAKER)),
    ("trigger", (Symbol::Trigger, SPEAKER)),
];

/// The names in [`KINDS`].
pub const NAMES: [&str; KINDS.len()] = {
    let (mut names, mut index) = ([""; KINDS.len()], 0);
    while index < KINDS.len() {
        names[index] = KINDS[index].0;
        index += 1;
    }
    names
};
