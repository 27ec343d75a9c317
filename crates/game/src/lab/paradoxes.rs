//! Each paradox is an ordinary level, written out from the values of its sliders. Light is 10 m/s.

use std::ops::RangeInclusive;

pub struct Paradox {
    pub name: &'static str,
    /// The ids of the two whose frames are shown.
    pub observers: [&'static str; 2],
    /// Each with the message that names it, and its first value.
    pub sliders: &'static [(&'static str, RangeInclusive<f64>, f64)],
    /// The level's text, and the world time for which it runs.
    pub level: fn(&[f64]) -> (String, f64),
}

const SPEED: (&str, RangeInclusive<f64>, f64) = ("lab-speed", 0.1..=0.95, 0.8);

pub static PARADOXES: [Paradox; 6] = [
    Paradox {
        name: "twins",
        observers: ["home", "traveller"],
        sliders: &[SPEED, ("lab-distance", 5.0..=40.0, 20.0)],
        level: twins,
    },
    Paradox {
        name: "barn",
        observers: ["barn", "pole"],
        sliders: &[SPEED, ("lab-length", 4.0..=16.0, 10.0), ("lab-barn-length", 4.0..=16.0, 8.0)],
        level: barn,
    },
    Paradox {
        name: "train",
        observers: ["platform", "train"],
        sliders: &[SPEED, ("lab-length", 6.0..=24.0, 16.0)],
        level: train,
    },
    Paradox {
        name: "bell",
        observers: ["ground", "rear"],
        sliders: &[("lab-thrust", 1.0..=4.0, 2.5), ("lab-length", 3.0..=10.0, 6.0)],
        level: bell,
    },
    Paradox {
        name: "muon",
        observers: ["ground", "muon"],
        sliders: &[SPEED, ("lab-distance", 10.0..=50.0, 25.0)],
        level: muon,
    },
    Paradox {
        name: "wheel",
        observers: ["axle", "road"],
        sliders: &[SPEED, ("lab-length", 4.0..=12.0, 10.0)],
        level: wheel,
    },
];

fn object(id: &str, (x, y): (f64, f64), keys: &str) -> String {
    format!("[[object]]\nid = '{id}'\nposition = [{x:?}, {y:?}]\n{keys}\n")
}

fn moving(beta: f64) -> String {
    format!("velocity = ['{beta}c', 0]\ncolour = 'orange'\n")
}

fn rectangle(length: f64, height: f64) -> String {
    let (x, y) = (0.5 * length, 0.5 * height);
    format!(
        "points = {{ a = [-{x}, -{y}], b = [{x}, -{y}], c = [{x}, {y}], d = [-{x}, {y}] }}
        edges = [{{ from = 'a', to = 'b' }}, {{ from = 'b', to = 'c' }}, {{ from = 'c', to = 'd' }}, {{ from = 'd', to = 'a' }}]\n"
    )
}

fn level(range: f64, objects: impl IntoIterator<Item = String>) -> String {
    format!("format = 1\nrange = {range:?}\n{}", objects.into_iter().collect::<String>())
}

fn twins(values: &[f64]) -> (String, f64) {
    let (beta, distance) = (values[0], values[1]);
    let (leg, turn) =
        (distance / (10.0 * beta * beta.atanh().cosh()), 0.1 * 2.0 * beta.atanh() * 2.5);
    let motion = format!(
        "{}radius = 1\nmotion = [{{ coast = {leg:?} }}, {{ thrust = [-40, 0], for = {turn:?} }}, {{ coast = {leg:?} }}]",
        moving(beta)
    );
    let objects = [
        object("home", (0.0, 0.0), "radius = 1"),
        object("traveller", (0.0, -3.0), &motion),
        object("star", (distance, 0.0), "radius = 1\ncolour = 'yellow'"),
    ];
    (level(distance + 4.0, objects), 2.0 * distance / (10.0 * beta) + 0.5 * beta.atanh().sinh())
}

fn barn(values: &[f64]) -> (String, f64) {
    let (beta, pole, barn) = (values[0], values[1], values[2]);
    let inside = 14.0 / (10.0 * beta);
    let door = |id: &str, x: f64| {
        let timer = format!(
            "device = 'clock'\nclock = true\nfrom = {:?}\nuntil = {:?}",
            inside - 0.1,
            inside + 0.1
        );
        let leaf = format!(
            "device = 'door'\ninvert = true\ninput = '{id} clock'\ncolour = 'red'\n{}",
            rectangle(0.1, 5.0)
        );
        object(&format!("{id} clock"), (x, 0.0), &timer) + &object(id, (x, 0.0), &leaf)
    };
    let objects = [
        object(
            "barn",
            (0.0, 0.0),
            &format!("clock = false\ncolour = 'cyan'\n{}", rectangle(barn, 5.4)),
        ),
        object(
            "pole",
            (-14.0, -1.5),
            &format!("{}clock = false\nsolid = true\n{}", moving(beta), rectangle(pole, 0.2)),
        ),
        door("near", -0.5 * barn),
        door("far", 0.5 * barn),
    ];
    (level(13.0, objects), 2.0 * inside)
}

fn train(values: &[f64]) -> (String, f64) {
    let (beta, length) = (values[0], values[1]);
    let flash = 14.0 / (10.0 * beta);
    let lamp = |id, x: f64| {
        object(
            id,
            (x, 3.0),
            &format!("device = 'clock'\nradius = 0.9\ncolour = 'yellow'\nfrom = {flash:?}"),
        )
    };
    let half = 0.5 * length / beta.atanh().cosh();
    let objects = [
        object("platform", (0.0, 3.0), ""),
        object("train", (-14.0, -1.0), &(moving(beta) + &rectangle(length, 2.5))),
        lamp("back", -half),
        lamp("front", half),
    ];
    (level(15.0, objects), 2.0 * flash)
}

fn bell(values: &[f64]) -> (String, f64) {
    let (thrust, gap) = (values[0], values[1]);
    let ship = |id, x| {
        object(
            id,
            (x, 2.0),
            &format!(
                "colour = 'orange'\nmotion = [{{ thrust = [{thrust:?}, 0], for = 20 }}]\n{}",
                rectangle(2.0, 1.6)
            ),
        )
    };
    let thread = "[[rope]]\nfrom = 'rear'\nto = 'front'\nbreaks_at = 0.2\n".to_owned();
    (
        level(
            20.0,
            [
                object("ground", (0.0, -3.0), ""),
                ship("rear", -16.0),
                ship("front", gap - 16.0),
                thread,
            ],
        ),
        11.0 / thrust,
    )
}

fn muon(values: &[f64]) -> (String, f64) {
    let (beta, distance) = (values[0], values[1]);
    let objects = [
        object("ground", (0.0, 0.0), &rectangle(1.5, 14.0)),
        object(
            "muon",
            (-distance, 0.0),
            &moving(beta).replace("orange'", "orange'\nclock = false"),
        ),
        object(
            "life",
            (-distance, 0.0),
            &format!("{}device = 'fuse'\nlength = 2\nradius = 1", moving(beta)),
        ),
        object(
            "sky",
            (-distance, 0.0),
            &format!("colour = 'blue'\nclock = false\n{}", rectangle(0.1, 14.0)),
        ),
    ];
    (level(distance + 3.0, objects), 1.1 * distance / (10.0 * beta))
}

fn wheel(values: &[f64]) -> (String, f64) {
    let (beta, radius) = (values[0], 0.5 * values[1]);
    let mut shape = format!(
        "spin = {:?}\nradius = {radius:?}\ncolour = 'orange'\npoints.hub = [0, 0]\n",
        -10.0 * beta / radius
    );
    for spoke in 0..12 {
        let end =
            propertime::DVec2::from_angle(f64::from(spoke) * std::f64::consts::TAU / 12.0) * radius;
        shape += &format!("points.p{spoke} = [{:?}, {:?}]\n", end.x, end.y);
    }
    shape += &format!(
        "edges = [{}]",
        (0..12).map(|spoke| format!("{{ from = 'hub', to = 'p{spoke}' }},")).collect::<String>()
    );
    let road = format!("velocity = ['-{beta}c', 0]\n{}", rectangle(90.0, 0.2));
    (
        level(
            16.0,
            [object("axle", (0.0, 0.0), &shape), object("road", (12.0, -radius - 0.1), &road)],
        ),
        24.0 / (10.0 * beta),
    )
}
