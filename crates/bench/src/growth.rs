//! What ten times the size costs, for each thing that a level or a replay can have many of.

use crate::Outcome;
use crate::timing::{measure_in_child, peak_megabytes, verdict};
use propertime::{DVec2, Sight};
use propertime_level::{Level, Replay};
use std::f64::consts::TAU;
use std::time::Instant;

/// The most that ten times the size may multiply time or memory by. It is above ten to allow for
/// sorting, and for data that outgrows the caches.
const MAX_RATIO: f64 = 20.0;
const RUNS: usize = 3;
const SECONDS: f64 = 3.0;

/// A scene's name, the smaller of its two sizes, and the function that writes its level at a given
/// size.
type Scene = (&'static str, u32, fn(u32) -> String);

const SCENES: [Scene; 19] = [
    ("discs in a swarm", 20_000, swarm),
    ("objects, and as many walls", 5000, objects_and_walls),
    ("wired devices", 500, devices),
    ("plates, and as many objects", 500, plates_and_objects),
    ("ropes", 200, ropes),
    ("discs in a pile", 1000, pile),
    ("discs in a row", 1000, row),
    ("edges of two that collide", 1000, outlines),
    ("points, and as many spin keys", 1000, spin_keys),
    ("inputs in a replay", 30_000, |_| "[player]".into()),
    ("slanting walls, with discs", 200, |count| {
        gaps(count, "body = 'free'\nradius = 0.3\nvelocity = [3, 2]")
    }),
    ("slanting walls, with lasers", 200, |count| {
        gaps(count, "device = 'laser'\ndirection = [1, 1]")
    }),
    ("far pits, and as many inputs", 500, |count| {
        far(count, |_, [x, y]| {
            format!("[[pit]]\npath = [[{x}, {y}], [{}, {y}], [{x}, {}]]\n", x + 1.0, y + 1.0)
        })
    }),
    ("far walls, and as many inputs", 500, |count| {
        far(count, |_, [x, y]| format!("[[wall]]\npath = [[{x}, {y}], [{}, {y}]]\n", x + 1.0))
    }),
    ("far switches, and as many uses", 500, |count| {
        far(count, |index, place| object(format!("switch{index}"), place, "device = 'switch'"))
    }),
    ("clocks wired into one and", 499, fan_in),
    ("nots in a chain, verified", 499, chain),
    ("turrets behind as many corners", 500, turrets),
    ("points of an elastic chain", 100, elastic_chain),
];

fn concat_each(count: u32, item: impl Fn(u32) -> String) -> String {
    (0..count).map(item).collect()
}

/// The place of one of `count` things on a square grid, plus `offset`.
fn grid_position(index: u32, count: u32, offset: f64) -> [f64; 2] {
    [index % count.isqrt(), index / count.isqrt()].map(|cell| 6.0 * f64::from(cell) + offset)
}

fn on_circle(index: u32, count: u32, radius: f64) -> [f64; 2] {
    (DVec2::from_angle(TAU * f64::from(index) / f64::from(count)) * radius).to_array()
}

fn object(id: String, position: [f64; 2], keys: &str) -> String {
    format!("[[object]]\nid = '{id}'\nposition = {position:?}\n{keys}\n")
}

fn balls(count: u32) -> String {
    concat_each(count, |index| {
        let keys =
            format!("body = 'free'\nradius = 0.5\nvelocity = {:?}", on_circle(index, 17, 3.0));
        object(format!("ball{index}"), grid_position(index, count, 3.0), &keys)
    })
}

fn swarm(count: u32) -> String {
    format!("[[swarm]]\nid = 'gas'\nspeed = 5\ncolumns = 200\nrows = {}", count / 200)
}

/// Twenty rows of discs that settle in a box.
fn pile(count: u32) -> String {
    let (columns, width) = (count / 20, 1.2 * f64::from(count / 20));
    format!(
        "c = 100\nturns = true\nfriction = 0.5\ngravity = {{ kind = 'uniform', g = 9.8 }}\n\
        [[wall]]\npath = [[0, 30], [0, 0], [{width}, 0], [{width}, 30]]\n\
        [[swarm]]\nid = 'pile'\norigin = [0.6, 0.6]\npitch = 1.2\nspeed = 1\nrestitution = 0.2\nrows = 20\ncolumns = {columns}"
    )
}

/// Lossy discs that touch, and one that is shot into their end.
fn row(count: u32) -> String {
    let cue = object("cue".into(), [-3.0, 0.0], "body = 'free'\nradius = 0.5\nvelocity = [5, 0]");
    format!("{cue}[[swarm]]\nid = 'row'\npitch = 1\nrestitution = 0.5\ncolumns = {count}")
}

fn objects_and_walls(count: u32) -> String {
    let wall = |index| [0.0, 1.0].map(|end| grid_position(index, count, end));
    balls(count) + &concat_each(count, |index| format!("[[wall]]\npath = {:?}\n", wall(index)))
}

fn devices(count: u32) -> String {
    concat_each(count, |index| {
        let keys = match index % 2 {
            0 => format!(
                "device = 'clock'\nuntil = {}\nperiod = 0.1",
                0.05 + 1e-6 * f64::from(index)
            ),
            _ => format!("device = 'not'\ninput = 'device{}'", index - 1),
        };
        object(format!("device{index}"), grid_position(index, count, 0.0), &keys)
    })
}

fn plates_and_objects(count: u32) -> String {
    let plate = |index| {
        object(format!("plate{index}"), grid_position(index, count, 0.0), "device = 'plate'")
    };
    balls(count) + &concat_each(count, plate)
}

fn ropes(count: u32) -> String {
    let rope = |index| {
        let peg = object(format!("peg{index}"), grid_position(index, count, 2.0), "");
        format!("{peg}[[rope]]\nfrom = 'peg{index}'\nto = 'ball{index}'\n")
    };
    balls(count) + &concat_each(count, rope)
}

fn points(count: u32) -> String {
    concat_each(count, |index| format!("points.p{index} = {:?}\n", on_circle(index, count, 5.0)))
}

fn outlines(count: u32) -> String {
    let edges = concat_each(count, |index| {
        format!("{{ from = 'p{index}', to = 'p{}' }},", (index + 1) % count)
    });
    let ring = |side: f64| {
        let keys = format!("body = 'free'\nsolid = true\nvelocity = [{}, 0]\n", -2.0 * side);
        let shape = format!("{}edges = [{edges}]", points(count));
        object(format!("ring{side}"), [6.0 * side, 0.3 * side], &(keys + &shape))
    };
    ring(1.0) + &ring(-1.0)
}

fn spin_keys(count: u32) -> String {
    let keys = concat_each(count, |index| format!("{{ tau = {index}, rate = {} }},", index % 2));
    object("wheel".into(), [0.0; 2], &format!("{}spin = [{keys}]", points(count)))
}

/// Long parallel walls, with one thing that has these `keys` in each gap.
fn gaps(count: u32, keys: &str) -> String {
    let length = 3.0 * f64::from(count);
    concat_each(count, |index| {
        let x = 3.0 * f64::from(index);
        format!("[[wall]]\npath = [[{x}, 0], [{}, {length}]]\n", x + length)
            + &object(format!("thing{index}"), [x + 6.5, 5.0], keys)
    })
}

/// A player, and things on a grid that it never gets near.
fn far(count: u32, thing: fn(u32, [f64; 2]) -> String) -> String {
    "[player]\n".to_owned()
        + &concat_each(count, |index| thing(index, grid_position(index, count, 100.0)))
}

fn fan_in(count: u32) -> String {
    let clock = |index| {
        let keys =
            format!("device = 'clock'\nuntil = {}\nperiod = 0.1", 0.05 + 1e-6 * f64::from(index));
        object(format!("clock{index}"), on_circle(index, count, 5.0), &keys)
    };
    let inputs = concat_each(count, |index| format!("'clock{index}',"));
    concat_each(count, clock)
        + &object("and".into(), [0.0; 2], &format!("device = 'and'\ninput = [{inputs}]"))
}

/// A switch whose signal opens the ring once it has passed every gate.
fn chain(count: u32) -> String {
    let gate = |index| {
        let keys = format!("device = 'not'\ninput = 'gate{index}'");
        object(format!("gate{}", index + 1), on_circle(index, count, 1.0), &keys)
    };
    let (switch, last) = (object("gate0".into(), [0.0, 1.0], "device = 'switch'"), count / 2 * 2);
    format!(
        "[player]\n[[goal]]\nposition = [0, 0]\ninput = 'gate{last}'\n{switch}{}",
        concat_each(count, gate)
    )
}

fn turrets(count: u32) -> String {
    let turret = |index| {
        object(
            format!("turret{index}"),
            on_circle(index, count, 30.0),
            "device = 'turret'\nradius = 0.01",
        )
    };
    let corners = concat_each(count, |index| format!("{:?},", on_circle(index, count, 10.0)));
    format!("[player]\n[[wall]]\nclosed = true\npath = [{corners}]\n{}", concat_each(count, turret))
}

fn elastic_chain(count: u32) -> String {
    let points = concat_each(count, |index| {
        format!("points.p{index} = [{}, 0]\n", f64::from(index) - 0.5 * f64::from(count - 1))
    });
    let edges = concat_each(count - 1, |index| {
        format!("{{ from = 'p{index}', to = 'p{}', length = 0.99 }},", index + 1)
    });
    let keys = format!("body = 'elastic'\nmass = {count}\n{points}edges = [{edges}]");
    object("eye".into(), [0.0, 5.0], "") + &object("chain".into(), [0.0; 2], &keys)
}

/// A replay for the scene with this name.
fn inputs(name: &str, count: u32) -> String {
    let count = if name.contains("inputs") || name.contains("uses") { count } else { 1 };
    let input = |index| {
        let tau = SECONDS * f64::from(index) / f64::from(count);
        match name.contains("inputs") {
            true => format!("{{ tau = {tau:?}, thrust = {:?} }},", on_circle(index, 7, 1.0)),
            false => format!("{{ tau = {tau:?}, use = true }},"),
        }
    };
    format!("format = 1\ninput = [{}]", concat_each(count, input))
}

pub fn run() -> Outcome<bool> {
    let mut all_met = true;
    for (name, size, _) in SCENES {
        let quickest = |size: u32| -> Outcome<[f64; 2]> {
            let runs =
                (0..RUNS).map(|_| measure_in_child(&["--growth-run", name, &size.to_string()]));
            let runs = runs.collect::<Outcome<Vec<[f64; 2]>>>()?;
            Ok(runs.into_iter().min_by(|a, b| a[0].total_cmp(&b[0])).unwrap_or_default())
        };
        let ([seconds, megabytes], [longer, more]) = (quickest(size)?, quickest(10 * size)?);
        let ratios = [longer / seconds, more / megabytes];
        let met = !ratios.iter().any(|&ratio| ratio > MAX_RATIO);
        print!("{:>6} {name:<30} {longer:5.2} s, {more:4.0} MB: ", 10 * size);
        println!("{:4.1} and {:4.1} times a tenth's  {}", ratios[0], ratios[1], verdict(met));
        all_met &= met;
    }
    Ok(all_met)
}

/// The child process: reads the scene, plays it, takes a view, and prints the seconds and the
/// megabytes.
pub fn run_child(name: &str, size: u32) -> Outcome<()> {
    let write = SCENES.iter().find(|scene| scene.0 == name).ok_or("unknown scene")?.2;
    let text = format!("format = 1\n{}", write(size));
    let (replay, start) = (text.contains("[player]").then(|| inputs(name, size)), Instant::now());
    let level = Level::parse(name, &text)?;
    let mut world = level.world();
    if let Some(replay) = replay {
        let replay = Replay::parse(name, &replay, world.c())?;
        replay.feed(&mut world)?;
        if name.ends_with("verified") {
            std::hint::black_box(level.needs_relativity(&replay));
        }
    }
    world.advance_to(SECONDS)?;
    let view = world.view(world.default_observer().ok_or("no objects")?, Sight::Seen)?;
    std::hint::black_box(
        view.objects()
            .map(|object| object.points().filter_map(|point| point.1).count())
            .sum::<usize>(),
    );
    println!("{} {}", start.elapsed().as_secs_f64(), peak_megabytes());
    Ok(())
}
