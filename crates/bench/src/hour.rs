//! An hour of play, by a player who thrusts about near its start. It needs Linux, for `/proc`.

use crate::Outcome;
use crate::server::usage;
use crate::timing::verdict;
use propertime::{DVec2, Forecast, Input, Sight};
use propertime_level::Level;
use propertime_picture::{Camera, Scene, Style};
use std::process::Command;

const SCENE: &str = include_str!("../scenes/busy-room.toml");
const RATE: u32 = 60;
/// Megabytes by which memory may grow between the tenth minute and the last.
const FLAT: f64 = 1.0;

/// Each play has a process of its own, so that it cannot grow into what another benchmark has freed.
/// glibc keeps freed pages, so by default it shows the busiest moment so far, and not what is in use.
pub fn run() -> Outcome<bool> {
    let play = |settings: &[&str]| -> Outcome<Vec<f64>> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("--hour-run").envs(settings.iter().map(|name| (name, "4096")));
        let said = String::from_utf8(command.output()?.stdout)?;
        Ok(said.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
    };
    let (held, kept) = (play(&["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"])?, play(&[])?);
    let [first, .., last] = held[..] else { return Err("the hour's play failed".into()) };
    let is_met = last - first < FLAT;
    println!("An hour of play, every ten minutes: {held:.1?} MB in use  {}", verdict(is_met));
    println!("  with the pages that the allocator keeps: {kept:.1?} MB");
    Ok(is_met)
}

/// Prints the resident megabytes after every ten minutes.
pub fn run_alone() -> Outcome<()> {
    let level = Level::parse("busy-room", SCENE)?;
    let (mut world, mut forecast) = (level.world(), Forecast::default());
    let (player, camera) =
        (world.id("player")?, Camera::new(DVec2::new(1280.0, 720.0), level.range()));
    for frame in 0..3600 * RATE {
        let tau = f64::from(frame) / f64::from(RATE);
        world.advance_to_clock(player, tau)?;
        world.take_happenings();
        if frame.is_multiple_of(RATE / 2) {
            let input = [
                Input::Thrust(DVec2::from_angle(tau)),
                Input::Jump,
                Input::Use,
                Input::Grapple(DVec2::from_angle(tau)),
                Input::Release,
                Input::Brake,
            ];
            world.input(tau, input[(frame / 30) as usize % input.len()].clone())?;
            let view = forecast.view(&world, player, Sight::Seen, camera.range())?;
            std::hint::black_box(
                Scene::draw(&view, level.looks(), camera, Style::default()).into_picture(),
            );
        }
        if (frame + 1).is_multiple_of(600 * RATE) {
            println!("{}", usage(std::process::id())?.0);
        }
    }
    Ok(())
}
