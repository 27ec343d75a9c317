//! The output of `run` and `observe` for people.

use crate::columns::{self, Column, given_time, quantity};
use propertime::{DVec2, ObjectId, Sight, View};
use propertime_level::play::{Totals, fate_name};
use propertime_level::printable;
use propertime_level::units::Dimension::{Energy, Length, Mass, Momentum, Speed, Time};
use propertime_level::units::Units;
use std::io::{self, Write};

/// One object, or a swarm, which has its means, and the sums of what adds up.
#[derive(Clone, Copy, Default)]
struct Row {
    count: f64,
    position: DVec2,
    velocity: DVec2,
    speed: f64,
    tau: f64,
    doppler: f64,
    mass: f64,
    energy: f64,
    momentum: DVec2,
}

impl Row {
    /// `None` if nothing of `group` is in the view.
    fn of(view: &View, group: &[ObjectId]) -> Option<Self> {
        let mut sum = Self::default();
        let objects = group.iter().filter_map(|&id| view.object(id));
        for (centre, object) in objects.filter_map(|object| Some((object.centre()?, object))) {
            sum = Self {
                count: sum.count + 1.0,
                position: sum.position + centre.position,
                velocity: sum.velocity + centre.velocity,
                speed: sum.speed + centre.velocity.length() / view.world().c(),
                // Light has no clock.
                tau: sum.tau + if object.mass() > 0.0 { centre.tau } else { 0.0 },
                doppler: sum.doppler + centre.doppler,
                mass: sum.mass + object.mass(),
                energy: sum.energy + object.energy(),
                momentum: sum.momentum + object.momentum(),
            };
        }
        let Self { count, position, velocity, speed, tau, doppler, .. } = sum;
        (count > 0.0).then(|| Self {
            position: position / count,
            velocity: velocity / count,
            speed: speed / count,
            tau: tau / count,
            doppler: doppler / count,
            ..sum
        })
    }
}

fn write_heading(out: &mut impl Write, view: &View, units: &Units) -> io::Result<()> {
    let (world, time) = (view.world(), given_time(view.tau(), units));
    if let Some(observer) = view.observer() {
        let sight = if view.sight() == Sight::Seen { "sees" } else { "has now" };
        return writeln!(
            out,
            "what {} {sight}, with its clock at {time}",
            printable(&world.name(observer))
        );
    }
    writeln!(
        out,
        "world time {time}, {} collisions, hash {:016x}",
        world.collisions(),
        world.hash()
    )?;
    world.outcome().into_iter().try_for_each(|outcome| {
        let [time, tau] = [outcome.at.time, outcome.at.tau].map(|time| quantity(time, Time, units));
        writeln!(out, "outcome: {} at world time {time}, own time {tau}", fate_name(outcome.fate))
    })
}

fn write_totals(
    out: &mut impl Write,
    totals: Totals,
    view: &View,
    units: &Units,
) -> io::Result<()> {
    let energy = quantity(totals.energy, Energy, units);
    let Some((momentum, mass)) = totals.momentum.zip(totals.mass) else {
        return writeln!(out, "total: energy {energy}, with the potential");
    };
    // Momenta that cancel leave their rounding errors.
    let noise = 1e-14 * view.objects().map(|object| object.momentum().length()).sum::<f64>();
    let [x, y] =
        momentum.map(|part| quantity(if part.abs() < noise { 0.0 } else { part }, Momentum, units));
    writeln!(out, "total: energy {energy}, px {x}, py {y}, mass {}", quantity(mass, Mass, units))
}

pub fn write(out: &mut impl Write, view: &View, units: &Units) -> io::Result<()> {
    write_heading(out, view, units)?;
    let (world, ids) = (view.world(), view.world().objects().collect::<Vec<_>>());
    let groups = || {
        ids.chunk_by(|&a, &b| world.swarm_of(a).is_some() && world.swarm_of(a) == world.swarm_of(b))
    };
    let rows: Vec<_> = groups().map(|group| Row::of(view, group)).collect();
    let name = |(group, row): (&[ObjectId], &Option<Row>)| match world.swarm_of(group[0]) {
        Some(swarm) => {
            format!("{} (mean of {})", printable(swarm), row.map_or(0.0, |row| row.count))
        }
        None => printable(&world.name(group[0])),
    };
    let one = |figure: fn(Row) -> f64| rows.iter().map(move |row| row.map(|row| [figure(row)]));
    let two = |vector: fn(Row) -> DVec2| {
        rows.iter().map(move |row| row.map(|row| without_noise(vector(row))))
    };
    let mut table = vec![Column::text("object", groups().zip(&rows).map(name))];
    table.extend(Column::quantities(["x", "y"], (Length, units), two(|row| row.position)));
    table.extend(Column::quantities(["vx", "vy"], (Speed, units), two(|row| row.velocity)));
    table.push(Column::numbers("speed/c", rows.iter().map(|row| row.map(|row| row.speed))));
    table.extend(Column::quantities(["clock"], (Time, units), one(|row| row.tau)));
    table.extend(Column::quantities(["mass"], (Mass, units), one(|row| row.mass)));
    if view.sight() == Sight::Seen {
        table.push(Column::numbers("doppler", rows.iter().map(|row| row.map(|row| row.doppler))));
    }
    table.extend(Column::quantities(["energy"], (Energy, units), one(|row| row.energy)));
    table.extend(Column::quantities(["px", "py"], (Momentum, units), two(|row| row.momentum)));
    columns::write(out, &table)?;
    Totals::of(view).into_iter().try_for_each(|totals| write_totals(out, totals, view, units))
}

/// Zeroes a component that is so much smaller than the other that it is only rounding error.
fn without_noise(vector: DVec2) -> [f64; 2] {
    vector.to_array().map(|part| if part.abs() < 1e-14 * vector.length() { 0.0 } else { part })
}
