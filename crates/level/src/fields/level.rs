//! The keys at the top of a level, and those of its scenery.

use super::ValueType::*;
use super::lesson::{PARAMETER, STEP};
use super::objects::{
    self, BREAKS_AT, CLOCK, COLOUR, DAMPING, FRICTION, GROUP, HEIGHT, MASS, MIRROR, NAME,
    PASSES_THROUGH, RESTITUTION, STIFFNESS, TURNS,
};
use super::particles::{DECAY, EVENT, PULSE};
use super::{Field, RANGE, bounds, key, required};
use crate::place::{DISTRICT_NAMES, KIND_NAMES};
use crate::units::Dimension;

pub const LEVEL: &[Field] = &[
    required("format", Integer, "2", "The version of the file format"),
    key("kind", Keyword(&["lesson", "puzzle", "sandbox"]), "\"lesson\"", "What it is for"),
    key("title", Text, "\"My level\"", "Its name on screen"),
    key("text", Text, "\"Reach the ring.\"", "The line at the bottom of the screen"),
    key("c", Number, "10", "The speed of light, in m/s").of(Dimension::Speed),
    key("view", Keyword(&["now", "seen"]), "\"seen\"", "The view that it opens in"),
    key("range", Number, "15", "Metres from the middle of the screen to its nearer edge")
        .of(Dimension::Length),
    key("time_scale", Number, "1", "The own time that passes in each second of play")
        .of(Dimension::Time),
    key("duration", Number, "10", "The world time that its diagrams, plots and steps cover")
        .of(Dimension::Time),
    key("units", Table(&[UNITS]), "{}", "The units in which figures are shown"),
    key(
        "district",
        Keyword(&DISTRICT_NAMES),
        "\"canal\"",
        "The part of the town, which sets its colours",
    ),
    key("dressing", Boolean, "false", "Whether houses, trees and lamps are added round it"),
    key("gravity", Table(&[GRAVITY]), "{ kind = \"uniform\", g = 2 }", "Curves spacetime"),
    key("hints", List(&Text), "[\"A first nudge.\"]", "Shown one by one on request"),
    key("drag", Number, "0.1", "The rate at which free bodies lose momentum").of(Dimension::Rate),
    key("friction", Number, "0.3", "The coefficient of friction, for whatever has none of its own"),
    key("turns", Boolean, "false", "Whether free rigid bodies turn when they are hit or pulled"),
    key(
        "proof",
        Table(&[PROOF]),
        "{ why = \"Light is too slow.\", less = \"{c}\", than = \"100\" }",
        "Why no Newtonian play could win",
    ),
    key(
        "player",
        Table(&[objects::BODY, objects::PLAYER, objects::PLAYER_ID]),
        "{}",
        "The free disc that the keys move",
    ),
    key(
        "twin",
        Table(&[objects::BODY, objects::PLAYER, objects::TWIN_ID]),
        "{ position = [0, 3] }",
        "A second player, with inputs and goals of its own",
    ),
    key("object", List(&Object), "[]", "Bodies and devices"),
    key("swarm", List(&Table(&[SWARM])), "[]", "Grids of free discs"),
    key("wall", List(&Table(&[WALL])), "[]", "Solid lines that are fixed in the level"),
    key("rope", List(&Table(&[ROPE])), "[]", "Ropes between objects"),
    key("hinge", List(&Table(&[HINGE])), "[]", "Hinges between objects"),
    key("pit", List(&Table(&[PIT])), "[]", "Areas that the player must jump"),
    key("goal", List(&Table(&[GOAL])), "[]", "Rings to reach in order; taking all wins"),
    key(
        "scenery",
        List(&Table(&[SCENERY])),
        "[]",
        "Ground, houses, trees and lamps, which are only looked at",
    ),
    key("pulse", List(&Table(&[PULSE])), "[]", "Points of light that are sent at world time 0"),
    key("decay", List(&Table(&[DECAY])), "[]", "Objects that are replaced by two"),
    key("event", List(&Table(&[EVENT])), "[]", "Events that have a name"),
    key(
        "parameter",
        List(&Table(&[PARAMETER])),
        "[]",
        "Values that formulas use, and that sliders change",
    ),
    key("step", List(&Table(&[STEP])), "[]", "The pages of a lesson in the lab"),
];

pub const UNITS: &[Field] = &[
    key("length", Name, "\"ly\"", "The unit to show it in").of(Dimension::Length),
    key("time", Name, "\"yr\"", "The unit to show it in").of(Dimension::Time),
    key("speed", Name, "\"km/s\"", "The unit to show it in").of(Dimension::Speed),
    key("mass", Name, "\"MeV\"", "The unit to show it in").of(Dimension::Mass),
    key("energy", Name, "\"MeV\"", "The unit to show it in").of(Dimension::Energy),
    key("momentum", Name, "\"MeV/c\"", "The unit to show it in").of(Dimension::Momentum),
];

pub const GRAVITY: &[Field] = &[
    required(
        "kind",
        Keyword(&["uniform", "star", "cone"]),
        "\"uniform\"",
        "Uniform takes g, star takes gm, and cone takes deficit",
    ),
    key("g", Number, "2", "The pull downward, in m/s²").of(Dimension::Acceleration),
    key("gm", Number, "50", "G times the mass of the star at the origin, in m³/s²")
        .of(Dimension::Pull),
    key("deficit", Number, "1", "The angle that is missing round the origin, in radians")
        .of(Dimension::Angle),
    key("tolerance", Number, "1e-13", "The error bound for each step of a path"),
];

pub const PROOF: &[Field] = &[
    required("why", Text, "\"\"", "The argument, shown after a win"),
    required(
        "less",
        Name,
        "\"{c}\"",
        "A formula that must be the smaller, such as {goal.0.own_time.max}",
    ),
    required("than", Name, "\"100\"", "A formula that must be the greater"),
];

pub const SWARM: &[Field] = &[
    required("id", Name, "\"gas\"", "Its discs are named ID.0, ID.1 and so on"),
    key("origin", Vector, "[0, 0]", "Where the first disc is").of(Dimension::Length),
    key("columns", Integer, "4", "Discs in each row"),
    key("rows", Integer, "4", "Discs in each column"),
    key("pitch", Number, "2", "Metres between their centres").of(Dimension::Length),
    key("radius", Number, "0.5", "Of each disc").of(Dimension::Length),
    key("speed", Speed, "\"0.3c\"", "Of each disc"),
    key("seed", Integer, "1", "Picks their directions"),
    MASS,
    RESTITUTION,
    FRICTION,
    TURNS,
    GROUP,
    PASSES_THROUGH,
    COLOUR,
    CLOCK,
    NAME,
];

const PATH: Field =
    required("path", List(&Vector), "[[0, 0], [4, 0], [4, 4]]", "Its corners, in order")
        .of(Dimension::Length);

pub const WALL: &[Field] = &[
    PATH,
    key("closed", Boolean, "true", "Joins the last corner to the first"),
    RESTITUTION,
    FRICTION,
    HEIGHT,
    MIRROR,
    GROUP,
    PASSES_THROUGH,
    COLOUR,
];

pub const PIT: &[Field] = &[PATH];

pub const SCENERY: &[Field] = &[
    required("kind", Keyword(&KIND_NAMES), "\"tree\"", "What it is"),
    key("position", Vector, "[0, 0]", "Its centre").of(Dimension::Length),
    key("radius", Number, "2", "Of a round area, a tree, or a lamp's pool of light")
        .of(Dimension::Length),
    Field { is_required: false, ..PATH },
    key("width", Number, "3", "Of a track, or of an area that follows its path")
        .of(Dimension::Length),
    key("size", Vector, "[8, 6]", "A house's length and depth").of(Dimension::Length),
    key("angle", Number, "0.5", "By which a house is turned, in radians").of(Dimension::Angle),
    COLOUR,
    key("lit", RANGE, "{ min = 1, max = 4 }", "The world times between which a lamp burns")
        .of(Dimension::Time),
    key("period", Number, "6", "The world time after which a lamp is lit again")
        .of(Dimension::Time),
];

const FROM: Field =
    required("from", Reference, "\"player\"", "ID for an object's centre, or ID.POINT");
const TO: Field = required("to", Reference, "\"player\"", "ID for an object's centre, or ID.POINT");

pub const HINGE: &[Field] = &[FROM, TO];

pub const ROPE: &[Field] = &[
    FROM,
    TO,
    key("length", Number, "5", "Its rest length; without this key, the starting distance")
        .of(Dimension::Length),
    STIFFNESS,
    DAMPING,
    BREAKS_AT,
];

pub const GOAL: &[Field] = &[
    required("position", Vector, "[0, 0]", "Its centre").of(Dimension::Length),
    key("who", Keyword(&["player", "twin"]), "\"player\"", "Who must reach it"),
    key("radius", Number, "1.5", "The player's centre must come this near").of(Dimension::Length),
    key("own_time", RANGE, "{ max = 10 }", "What the player's clock must read").of(Dimension::Time),
    key("world_time", RANGE, "{ max = 10 }", "What the world's clock must read")
        .of(Dimension::Time),
    key(
        "speed",
        Table(&[&bounds(Speed, "\"0.5c\"", "\"0.1c\"")]),
        "{ min = \"0.5c\" }",
        "How fast the player must be",
    )
    .of(Dimension::Speed),
    key("input", Reference, "\"\"", "A device that must be seen to be on"),
];
