//! Plays the example game for an hour without a window, and loads it after ten minutes. It needs Linux's `/proc`.

#[path = "../../../examples/asteroids/src/game.rs"]
mod game;

use crate::Outcome;
use crate::timing::{measure_in_child, status_megabytes, verdict};
use game::{Controls, Game};
use propertime::{Sight, World};
use std::io::Write;
use std::time::Instant;

const FRAME_RATE: u32 = 60;
/// The part by which the last minute may cost more than the second.
const MAX_GROWTH: f64 = 0.2;
const MAX_LOAD_SECONDS: f64 = 1.0;

/// A pilot that never stops firing, and turns, thrusts and launches missiles in a rhythm that each minute repeats.
fn controls(frame: u32) -> Controls {
    let second = frame / FRAME_RATE;
    Controls {
        turn: [1.0, 0.0, -1.0, 0.0, 1.0][second as usize % 5],
        thrusts: second.is_multiple_of(3),
        fires: true,
        launches_missile: frame.is_multiple_of(2 * FRAME_RATE),
    }
}

pub fn run() -> Outcome<bool> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("asteroids.world");
    let figures: [f64; 4 * 60 + 2] =
        measure_in_child(&["--asteroids-run", &path.to_string_lossy()])?;
    let (minutes, [bytes, hash]) = figures.split_last_chunk().ok_or("the hour's play failed")?;
    let minutes = minutes.as_chunks::<4>().0;
    for minute in [2, 10, 30, 60] {
        let [step, picture, memory, living] = minutes[minute - 1];
        println!(
            "Asteroids, minute {minute:2}: step {step:.3} ms, view and mesh {picture:.3} ms, {memory:.2} MB, {living:.0} bodies alive"
        );
    }
    let [second, last] = [minutes[1], minutes[59]];
    let growths = [(last[0] + last[1]) / (second[0] + second[1]), last[2] / second[2]];
    let is_level = growths.iter().all(|&growth| growth <= 1.0 + MAX_GROWTH);
    println!(
        "  the last minute over the second: {:.2} in time, {:.2} in memory  {}",
        growths[0],
        growths[1],
        verdict(is_level)
    );

    let (saved, start) = (std::fs::read(path)?, Instant::now());
    let loaded = World::restore(&saved[..*bytes as usize])?;
    let seconds = start.elapsed().as_secs_f64();
    let loads = seconds < MAX_LOAD_SECONDS && f64::from(loaded.hash() as u32) == *hash;
    println!(
        "  its first ten minutes, {:.1} MB saved, load in {seconds:.2} s  {}",
        bytes / 1e6,
        verdict(loads)
    );
    Ok(is_level && loads)
}

/// The child process. For each minute it prints the mean milliseconds of a step and of a picture, the megabytes that
/// are not the program's own file, and the mean number of living bodies. Then come the size of the save and the low half of
/// the hash at ten minutes.
pub fn run_child(path: &std::path::Path) -> Outcome<()> {
    let (mut game, mut file, mut at_ten) = (Game::new()?, std::fs::File::create(path)?, (0, 0));
    let frames = 60 * FRAME_RATE;
    for minute in 1..=60 {
        let (mut step, mut picture, mut living) = (0.0, 0.0, 0);
        for frame in 1..=frames {
            let start = Instant::now();
            game.step(1.0 / f64::from(FRAME_RATE), controls(frame))?;
            if frame.is_multiple_of(2 * FRAME_RATE) {
                file.write_all(&game.world.save_increment()?)?;
            }
            let stepped = Instant::now();
            std::hint::black_box(
                game.picture(if frame <= frames / 2 { Sight::Now } else { Sight::Seen }, 0.094)?,
            );
            step += (stepped - start).as_secs_f64();
            picture += stepped.elapsed().as_secs_f64();
            living += game.world.living().count();
        }
        let [step, picture, living] =
            [1e3 * step, 1e3 * picture, living as f64].map(|sum| sum / f64::from(frames));
        println!("{step} {picture} {} {living}", status_megabytes("RssAnon:"));
        if minute == 10 {
            at_ten = (file.metadata()?.len(), game.world.hash() as u32);
        }
    }
    println!("{} {}", at_ten.0, at_ten.1);
    Ok(())
}
