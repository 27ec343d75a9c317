//! Measures memory over an hour of play, in which the player stays near its start. It needs Linux's
//! `/proc`.

use crate::Outcome;
use crate::server::usage;
use crate::timing::verdict;
use propertime::{DVec2, Forecast, Input, Sight};
use propertime_level::Level;
use propertime_picture::{Camera, Scene, Style};
use std::process::Command;

const SCENE: &str = include_str!("../scenes/busy-room.toml");
const FRAME_RATE: u32 = 60;
/// Megabytes by which memory may grow between the tenth minute and the last.
const MAX_GROWTH: f64 = 1.0;

/// Plays the hour twice, each time in a new process, so that it cannot reuse memory that another
/// benchmark has freed. glibc keeps freed pages, which hides what is in use, so one run tells it to
/// return them.
pub fn run() -> Outcome<bool> {
    let play = |settings: &[&str]| -> Outcome<Vec<f64>> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("--hour-run").envs(settings.iter().map(|name| (name, "4096")));
        let said = String::from_utf8(command.output()?.stdout)?;
        Ok(said.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
    };
    let (held, kept) = (play(&["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"])?, play(&[])?);
    let [first, .., last] = held[..] else { return Err("the hour's play failed".into()) };
    let is_met = last - first < MAX_GROWTH;
    println!("An hour of play, every ten minutes: {held:.1?} MB in use  {}", verdict(is_met));
    println!("  with the pages that the allocator keeps: {kept:.1?} MB");
    Ok(is_met)
}

/// The child process: plays the hour, and prints the resident megabytes after every ten minutes.
pub fn run_child() -> Outcome<()> {
    let level = Level::parse("busy-room", SCENE)?;
    let (mut world, mut forecast) = (level.world(), Forecast::default());
    let (player, camera) =
        (world.id("player")?, Camera::new(DVec2::new(1280.0, 720.0), level.range()));
    for frame in 0..3600 * FRAME_RATE {
        let tau = f64::from(frame) / f64::from(FRAME_RATE);
        world.advance_to_clock(player, tau)?;
        world.take_happenings();
        if frame.is_multiple_of(FRAME_RATE / 2) {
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
        if (frame + 1).is_multiple_of(600 * FRAME_RATE) {
            println!("{}", usage(std::process::id())?.0);
        }
    }
    Ok(())
}
