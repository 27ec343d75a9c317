//! The output of `run` and `observe` for people.

use propertime::{DVec2, ObjectId, Sight, View};
use propertime_level::{play::fate_name, printable};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

const HEADINGS: [&str; 9] = ["object", "x", "y", "vx", "vy", "speed/c", "clock", "mass", "doppler"];

pub fn write(out: &mut impl Write, view: &View) -> io::Result<()> {
    let world = view.world();
    match view.observer() {
        None => writeln!(
            out,
            "world time {} s, {} collisions, hash {:016x}",
            view.tau(),
            world.collisions(),
            world.hash()
        )?,
        Some(observer) => {
            let sight = if view.sight() == Sight::Seen { "sees" } else { "has now" };
            writeln!(
                out,
                "what {} {sight}, with its clock at {} s",
                printable(&world.name(observer)),
                view.tau()
            )?;
        }
    }
    if let Some(outcome) = world.outcome().filter(|_| view.observer().is_none()) {
        let (fate, at) = (fate_name(outcome.fate), outcome.at);
        writeln!(
            out,
            "outcome: {fate} at world time {} s, own time {} s",
            format_number(at.time),
            format_number(at.tau)
        )?;
    }
    let ids: Vec<_> = world.objects().collect();
    let groups = ids
        .chunk_by(|&a, &b| world.swarm_of(a).is_some() && world.swarm_of(a) == world.swarm_of(b));
    let rows: Vec<_> = [HEADINGS.map(String::from)]
        .into_iter()
        .chain(groups.map(|group| row(view, group)))
        .collect();
    let columns = HEADINGS.len() - usize::from(view.sight() == Sight::Now);
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns).map(width).collect();
    for row in &rows {
        write!(out, "{}{}", row[0], " ".repeat(widths[0] - row[0].width()))?;
        (1..columns).try_for_each(|column| write!(out, "  {:>1$}", row[column], widths[column]))?;
        writeln!(out)?;
    }
    Ok(())
}

/// The table's row for `group`: one object, or a swarm, which gets its means and its total mass.
fn row(view: &View, group: &[ObjectId]) -> [String; 9] {
    let (world, mut sums, mut count) = (view.world(), [0.0; 8], 0.0);
    for (centre, mass) in group
        .iter()
        .filter_map(|&id| view.object(id))
        .filter_map(|object| Some((object.centre()?, object.mass())))
    {
        let [DVec2 { x, y }, velocity] = [centre.position, centre.velocity].map(without_noise);
        let values = [
            x,
            y,
            velocity.x,
            velocity.y,
            velocity.length() / world.c(),
            centre.tau,
            mass,
            centre.doppler,
        ];
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    std::array::from_fn(|column| match (HEADINGS[column], world.swarm_of(group[0])) {
        ("object", Some(swarm)) => format!("{} (mean of {count})", printable(swarm)),
        ("object", None) => printable(&world.name(group[0])),
        _ if count == 0.0 => "-".into(),
        ("mass", _) => format_number(sums[column - 1]),
        _ => format_number(sums[column - 1] / count),
    })
}

/// Zeroes a component that is so much smaller than the other that it is only rounding error.
fn without_noise(vector: DVec2) -> DVec2 {
    vector.map(|part| if part.abs() < 1e-14 * vector.length() { 0.0 } else { part })
}

fn format_number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-3..1e7 => format!("{value:.4}"),
        _ => format!("{value:.3e}"),
    }
}
