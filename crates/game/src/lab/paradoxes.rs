//! Each paradox is an ordinary level, written out from the values of its settings. Light is 10 m/s.

use std::ops::RangeInclusive;

pub struct Paradox {
    pub name: &'static str,
    /// The ids of the two objects whose rest frames are shown.
    pub observers: [&'static str; 2],
    pub settings: &'static [Setting],
    /// Turns the settings' values into the level's text and the world time for which it runs.
    pub level: fn(&[f64]) -> (String, f64),
}

pub struct Setting {
    /// The id of the message that names the setting.
    pub name: &'static str,
    /// The range of the slider.
    pub slider_range: RangeInclusive<f64>,
    /// The range of values that can be typed.
    pub limits: RangeInclusive<f64>,
    pub start: f64,
}

const SPEED: Setting =
    Setting { name: "lab-speed", slider_range: 0.1..=0.95, limits: 0.01..=0.999, start: 0.8 };

const fn length(name: &'static str, slider_range: RangeInclusive<f64>, start: f64) -> Setting {
    Setting { name, slider_range, limits: 1.0..=1000.0, start }
}

pub static PARADOXES: [Paradox; 6] = [
    Paradox {
        name: "twins",
        observers: ["home", "traveller"],
        settings: &[SPEED, length("lab-distance", 5.0..=40.0, 20.0)],
        level: twins,
    },
    Paradox {
        name: "barn",
        observers: ["barn", "pole"],
        settings: &[
            SPEED,
            length("lab-length", 4.0..=16.0, 10.0),
            length("lab-barn-length", 4.0..=16.0, 8.0),
        ],
        level: barn,
    },
    Paradox {
        name: "train",
        observers: ["platform", "train"],
        settings: &[SPEED, length("lab-length", 6.0..=24.0, 16.0)],
        level: train,
    },
    Paradox {
        name: "bell",
        observers: ["ground", "rear"],
        settings: &[
            Setting { name: "lab-thrust", slider_range: 1.0..=4.0, limits: 0.1..=10.0, start: 2.5 },
            length("lab-length", 3.0..=10.0, 6.0),
        ],
        level: bell,
    },
    Paradox {
        name: "muon",
        observers: ["ground", "muon"],
        settings: &[SPEED, length("lab-distance", 10.0..=50.0, 25.0)],
        level: muon,
    },
    Paradox {
        name: "wheel",
        observers: ["axle", "road"],
        settings: &[SPEED, length("lab-length", 4.0..=12.0, 10.0)],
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
    format!("format = 2\nrange = {range:?}\n{}", objects.into_iter().collect::<String>())
}

fn twins(values: &[f64]) -> (String, f64) {
    let (beta, distance) = (values[0], values[1]);
    let leg = distance / (10.0 * beta * beta.atanh().cosh());
    // The traveller turns round at once, as in the textbook: to the same speed homeward, in its own frame.
    let turn = 2.0 * beta / (1.0 + beta * beta);
    let motion = format!(
        "{}radius = 1\nmotion = [{{ coast = {leg:?} }}, {{ kick = ['-{turn}c', 0] }}]",
        moving(beta)
    );
    let objects = [
        object("home", (0.0, 0.0), "radius = 1"),
        object("traveller", (0.0, -3.0), &motion),
        object("star", (distance, 0.0), "radius = 1\ncolour = 'yellow'"),
    ];
    (level(distance + 4.0, objects), 2.0 * distance / (10.0 * beta))
}

/// Seconds by which the far door's clock switches early, to allow for the delay of its signal.
const DOOR_DELAY: f64 = 0.002;

fn barn(values: &[f64]) -> (String, f64) {
    let (beta, pole, barn) = (values[0], values[1], values[2]);
    let (speed, contracted) = (10.0 * beta, pole / beta.atanh().cosh());
    let start = (0.5 * (barn + contracted) + 5.0).max(14.0);
    // The near door shuts behind the tail and the far one opens before the nose, so neither ever meets the
    // pole, and both are shut for as long as it is inside.
    let passes = |x: f64| (start + x) / speed;
    let door = |id: &str, side: f64, times: String| {
        let place = (side * (0.5 * barn + 0.05), 0.0);
        let leaf = format!(
            "device = 'door'\ninvert = true\ninput = '{id} clock'\ncolour = 'red'\n{}",
            rectangle(0.1, 5.0)
        );
        let timer = format!("device = 'clock'\nclock = true\n{times}");
        object(&format!("{id} clock"), place, &timer) + &object(id, place, &leaf)
    };
    let objects = [
        object(
            "barn",
            (0.0, 0.0),
            &format!("clock = false\ncolour = 'cyan'\n{}", rectangle(barn, 5.4)),
        ),
        object(
            "pole",
            (-start, -1.5),
            &format!("{}clock = false\nsolid = true\n{}", moving(beta), rectangle(pole, 0.2)),
        ),
        door("near", -1.0, format!("from = {:?}", passes(0.5 * (contracted - barn)))),
        door("far", 1.0, format!("until = {:?}", passes(0.5 * (barn - contracted)) - DOOR_DELAY)),
    ];
    (level(start.max(0.5 * pole + 2.0) - 1.0, objects), 2.0 * passes(0.0))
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
    (level((0.5 * length + 3.0).max(15.0), objects), 2.0 * flash)
}

fn bell(values: &[f64]) -> (String, f64) {
    let (thrust, gap) = (values[0], values[1]);
    let ship = |id, x| {
        object(
            id,
            (x, 2.0),
            &format!(
                "colour = 'orange'\nmotion = [{{ thrust = [{thrust:?}, 0], for = {:?} }}]\n{}",
                50.0 / thrust,
                rectangle(2.0, 1.6)
            ),
        )
    };
    let thread = "[[rope]]\nfrom = 'rear'\nto = 'front'\nbreaks_at = 0.2\n".to_owned();
    (
        level(
            (gap + 10.0).max(20.0),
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
            (2.0 * radius + 4.0).max(16.0),
            [object("axle", (0.0, 0.0), &shape), object("road", (12.0, -radius - 0.1), &road)],
        ),
        24.0 / (10.0 * beta),
    )
}
