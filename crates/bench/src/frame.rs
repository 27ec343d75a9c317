//! Times whole frames, from simulation to picture, while the player pushes a body at 0.9c.

use crate::Outcome;
use crate::timing::FrameTimes;
use propertime::{DVec2, Forecast, Input, Object, Player, Sight, Swarm, Wall, World};
use propertime_level::Looks;
use propertime_picture::{Camera, Scene, Style};

/// The player pushes a disc down a lane between two gases, which spill into it. Both are heavy, so
/// that the gas does not knock them apart and the push never lets up.
pub fn run() -> Outcome<bool> {
    let player = Player::new()
        .thrust(0.5)
        .object(|body| body.velocity([9.0, 0.0]).mass(4e6).restitution(0.0));
    let pushed = Object::disc("pushed", 0.5)
        .position([0.19_f64.sqrt(), 0.0])
        .velocity([9.0, 0.0])
        .mass(4e7)
        .restitution(0.0);
    let gas = |id, y: f64| {
        Swarm::new(id, 100, 5).origin([-20.0, y]).pitch(2.8).speed(5.0).seed(y.to_bits())
    };
    let room =
        Wall::new([[-22.0, -16.0], [262.0, -16.0], [262.0, 16.0], [-22.0, 16.0]]).closed(true);
    let mut world = World::builder(10.0)
        .player(player)
        .object(pushed)
        .swarm(gas("north", 3.0))
        .swarm(gas("south", -14.2))
        .wall(room)
        .build()?;
    let (player, pushed) = (world.id("player")?, world.id("pushed")?);
    world.input(0.0, Input::Thrust(DVec2::X))?;

    let (camera, looks) = (Camera::new(DVec2::new(1920.0, 1080.0), 15.0), Looks::default());
    let (mut frames, mut forecast) = (FrameTimes::default(), Forecast::default());
    let (mut pushing, mut complete, count) = (0, 0, 600);
    for frame in 1..=count {
        let is_complete = frames.time(|| {
            world.advance_to_clock(player, f64::from(frame) / 60.0)?;
            let view = forecast.view(&world, player, Sight::Now, camera.range())?;
            std::hint::black_box(
                Scene::draw(&view, &looks, camera, Style::default()).into_picture(),
            );
            Ok(view.known_until()
                >= world.time()
                    + view.frame().velocity.proper().length() * camera.range() / world.c())
        })?;
        let (ours, theirs) = (world.state(player)?, world.state(pushed)?);
        pushing +=
            u32::from(ours.frame.velocity.stretch(theirs.position - ours.position).length() < 1.02);
        complete += u32::from(is_complete);
    }
    let speed = world.state(player)?.velocity.length() / world.c();
    let met = frames.report("Simulation, now view and picture, pushing", 99, 8.0);
    println!(
        "  of {count} frames, {pushing} had the player on the pushed disc and {complete} the whole screen decided; last speed {speed:.3}c"
    );
    Ok(met && pushing * 10 >= count * 9)
}
