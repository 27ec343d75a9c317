//! Times the CPU's share of a frame in every built-in level: simulation, view and the town's picture.

use crate::Outcome;
use propertime::{DVec2, Forecast, Sight};
use propertime_level::{Level, Shipped};
use propertime_picture::{Camera, Drawing, Framing, Scene, Style};
use std::time::Instant;

const TARGET_MS: f64 = 4.0;
const RATE: f64 = 60.0;
/// A level is played until it is won, or for this many seconds.
const LONGEST: f64 = 10.0;
/// Each frame counts with its least time in this many plays, which leaves out the machine's other work.
const PLAYS: usize = 3;

/// The milliseconds of each frame of a level's solution.
fn play(shipped: Shipped, level: &Level, sight: Sight) -> Outcome<Vec<f64>> {
    let mut world = level.world();
    shipped.solution(level.c())?.map(|replay| replay.feed(&mut world)).transpose()?;
    let observer = world.default_observer().ok_or("the level has no observer")?;
    let (mut forecast, mut framing, mut style) =
        (Forecast::default(), Framing::default(), Style::default());
    style.drawing = Drawing::Town;
    let (mut camera, mut times) =
        (Camera::new(DVec2::new(1440.0, 860.0), level.range()), Vec::new());
    camera.density = 2.0;
    while world.outcome().is_none() && (times.len() as f64) < LONGEST * RATE {
        let start = Instant::now();
        world.advance_to_clock(observer, times.len() as f64 / RATE)?;
        let view = forecast.view(&world, observer, sight, camera.range())?;
        framing.follow(&view, level.looks(), &camera, RATE.recip());
        framing.aim(&mut camera);
        std::hint::black_box(Scene::draw(&view, level.looks(), camera, style).into_picture());
        times.push(1000.0 * start.elapsed().as_secs_f64());
    }
    Ok(times)
}

pub fn run(only: Option<&str>) -> Outcome<bool> {
    let mut rows = Vec::new();
    let only =
        only.map(|id| Shipped::named(id).ok_or("no built-in level has that id")).transpose()?;
    for shipped in Shipped::all().filter(|&shipped| only.is_none_or(|only| only == shipped)) {
        let level = shipped.level()?;
        for sight in [Sight::Now, Sight::Seen] {
            let mut times = play(shipped, &level, sight)?;
            for _ in 1..PLAYS {
                times
                    .iter_mut()
                    .zip(play(shipped, &level, sight)?)
                    .for_each(|(least, time)| *least = time.min(*least));
            }
            times.sort_by(f64::total_cmp);
            rows.push((times[times.len() * 99 / 100], times[times.len() / 2], shipped.id(), sight));
        }
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let missed = rows.iter().filter(|row| row.0 >= TARGET_MS).count();
    for &(high, median, id, sight) in
        rows.iter().take(missed.max(8)).chain(rows.get(rows.len() / 2))
    {
        let verdict = crate::timing::verdict(high < TARGET_MS);
        println!(
            "{:<32} median {median:5.2} ms, 99th percentile {high:5.2} ms  {verdict}",
            format!("{id}, {sight:?}")
        );
    }
    println!("These are the slowest of {} levels and views, and then the middle one.", rows.len());
    Ok(missed == 0)
}
