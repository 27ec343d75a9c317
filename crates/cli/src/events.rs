//! `propertime events`.

use crate::arguments::Events;
use crate::columns::{self, Column, given_time, quantity};
use crate::failure::Failure;
use crate::input::EVENTS_PER_UPDATE;
use crate::progress::Progress;
use crate::terminal::{Stdout, write_json};
use propertime::{Event, History, Obstacle, World};
use propertime_level::play::{
    Chronicle, ChronicleError, ChronicleReport, Incident, Interval, Target,
};
use propertime_level::printable;
use propertime_level::units::{Dimension, Units};
use std::io::{self, BufWriter, Write};

pub fn events(args: &Events) -> Result<(), Failure> {
    let play = args.files.open()?;
    let world = play.world_of(
        play.level.clone().into_builder().history(History::Present).report_contacts(true),
    )?;
    let observer = args.frame.as_ref().map(|name| play.observer(&world, name)).transpose()?;
    let failure = |error| match error {
        ChronicleError::World(error) => play.failure(error),
        error => Failure::Usage(format!("{}: {error}", play.name)),
    };
    let (mut chronicle, mut progress) =
        (Chronicle::new(world, observer).map_err(failure)?, Progress::new());
    while !chronicle.advance(args.until, EVENTS_PER_UPDATE).map_err(failure)? {
        progress.update(Target::time(args.until).progress(chronicle.world()))?;
    }
    drop(progress);
    let events = chronicle.events();
    let find = |name: &String| match events.iter().find(|event| event.0 == name) {
        Some((_, Some(event))) => Ok(*event),
        Some(_) => Err(Failure::Usage(format!(
            "{}: the event {name:?} has not happened by then",
            play.name
        ))),
        None => Err(Failure::Usage(format!("{}: there is no event named {name:?}", play.name))),
    };
    let interval = match &args.between[..] {
        [first, second] => Some(chronicle.interval(find(first)?, find(second)?)),
        _ => None,
    };
    let (mut out, units) = (BufWriter::new(Stdout), play.level.looks().units());
    if args.json {
        write_json(&mut out, &ChronicleReport::new(&chronicle, interval))?;
        return Ok(out.flush()?);
    }
    let frame = args.frame.as_deref().map_or("the world".into(), printable);
    writeln!(
        out,
        "events up to world time {}, in the frame of {frame}",
        given_time(args.until, units)
    )?;
    let c = chronicle.world().c();
    let named = events
        .iter()
        .map(|&(name, event)| (printable(name), event.map(|event| without_noise(event, c))));
    write_events(&mut out, "event", &named.collect::<Vec<_>>(), units)?;
    let log = chronicle.log().into_iter().map(|(event, incident)| {
        (describe(incident, chronicle.world()), Some(without_noise(event, c)))
    });
    write_events(&mut out, "log", &log.collect::<Vec<_>>(), units)?;
    if let (Some(interval), [first, second]) = (interval, &args.between[..]) {
        write_interval(&mut out, interval, [first, second].map(|name| printable(name)), units)?;
    }
    Ok(out.flush()?)
}

/// Zeroes a coordinate that is so much smaller than the others that it is only rounding error.
fn without_noise(Event { time, position }: Event, c: f64) -> Event {
    let noise = 1e-14 * (c * time.abs() + position.length());
    let cleaned = |metres: f64, value| if metres.abs() < noise { 0.0 } else { value };
    Event::new(cleaned(c * time, time), position.map(|part| cleaned(part, part)))
}

fn describe(incident: &Incident, world: &World) -> String {
    let name = |id| printable(&world.name(id));
    match *incident {
        Incident::Impact(id, Obstacle::Object(other)) => {
            format!("{} hits {}", name(id), name(other))
        }
        Incident::Impact(id, _) => format!("{} hits a wall", name(id)),
        Incident::Decay(id, [first, second]) => {
            format!("{} decays into {} and {}", name(id), name(first), name(second))
        }
        Incident::Switch(id, is_on) => {
            format!("{} turns {}", name(id), if is_on { "on" } else { "off" })
        }
        Incident::Entry(id, sensor) => format!("{} enters {}", name(id), name(sensor)),
        Incident::Exit(id, sensor) => format!("{} leaves {}", name(id), name(sensor)),
        Incident::Snap => "a rope or an edge snaps".into(),
    }
}

fn write_events(
    out: &mut impl Write,
    heading: &str,
    rows: &[(String, Option<Event>)],
    units: &Units,
) -> io::Result<()> {
    if rows.is_empty() {
        return writeln!(out, "{heading}: none");
    }
    let events = || rows.iter().map(|row| row.1);
    let mut table = vec![Column::text(heading, rows.iter().map(|row| row.0.clone()))];
    table.extend(Column::quantities(
        ["time"],
        (Dimension::Time, units),
        events().map(|event| Some([event?.time])),
    ));
    let places = events().map(|event| Some(event?.position.to_array()));
    table.extend(Column::quantities(["x", "y"], (Dimension::Length, units), places));
    columns::write(out, &table)
}

fn write_interval(
    out: &mut impl Write,
    interval: Interval,
    [first, second]: [String; 2],
    units: &Units,
) -> io::Result<()> {
    let figures = [
        ("time", Some(interval.time), Dimension::Time),
        ("distance", interval.distance, Dimension::Length),
        ("proper time", interval.proper_time, Dimension::Time),
        ("proper distance", interval.proper_distance, Dimension::Length),
    ];
    let figures = figures.map(|(name, value, dimension)| {
        Some(format!(", {name} {}", quantity(value?, dimension, units)))
    });
    writeln!(
        out,
        "from {first} to {second}: {}{}",
        interval.kind,
        figures.into_iter().flatten().collect::<String>()
    )?;
    match (interval.can_cause, interval.can_be_caused) {
        (true, true) => writeln!(out, "they are one event"),
        (true, _) => writeln!(out, "{first} can cause {second}"),
        (_, true) => writeln!(out, "{second} can cause {first}"),
        _ => writeln!(out, "neither can cause the other"),
    }
}
