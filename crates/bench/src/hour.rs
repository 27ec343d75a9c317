//! An hour of play, by a player who thrusts about near its start. It needs Linux, for `/proc`.

use crate::Outcome;
use crate::server::usage;
use crate::timing::verdict;
use propertime::{DVec2, Forecast, Input, Sight};
use propertime_level::Level;
use propertime_picture::{Camera, Scene, Style};

const SCENE: &str = include_str!("../scenes/busy-room.toml");
const RATE: u32 = 60;
/// Megabytes by which memory may grow between the tenth minute and the last.
const FLAT: f64 = 1.0;

pub fn run() -> Outcome<bool> {
    let level = Level::parse("busy-room", SCENE)?;
    let (mut world, mut forecast, mut memory) = (level.world(), Forecast::default(), Vec::new());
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
            memory.push(usage(std::process::id())?.0);
        }
    }
    let is_met = memory[5] - memory[0] < FLAT;
    println!(
        "An hour of play, {} collisions: every ten minutes {memory:.1?} MB  {}",
        world.collisions(),
        verdict(is_met)
    );
    Ok(is_met)
}
