//! The same gas in this engine and in rapier2d, each in a process of its own and on one thread.

use crate::Outcome;
use crate::timing::{measure_in_child, peak_megabytes, verdict};
use propertime::{History, World};
use propertime_level::Level;
use rapier2d::prelude::*;
use std::time::Instant;

const SCENES: [(&str, &str); 2] = [
    ("gas-10k", include_str!("../scenes/gas-10k.toml")),
    ("gas-100k", include_str!("../scenes/gas-100k.toml")),
];
const SECONDS: u32 = 10;
const STEPS_PER_SECOND: u32 = 60;
/// The target: how many times as fast as rapier2d this engine must be.
const MIN_SPEEDUP: f64 = 10.0;
/// One run of this engine is too short to even out a busy machine, so the median of this many counts.
const OWN_RUNS: usize = 5;

struct Figures {
    /// Simulated seconds for each real one.
    rate: f64,
    /// The process's peak resident memory; NaN where the system does not say.
    megabytes: f64,
    /// The fraction of the kinetic energy that was lost.
    loss: f64,
}

pub fn run() -> Outcome<bool> {
    let mut all_met = true;
    for (scene, _) in SCENES {
        let own_runs = (0..OWN_RUNS).map(|_| measure("propertime", scene));
        let mut own_runs = own_runs.collect::<Outcome<Vec<_>>>()?;
        own_runs.sort_by(|a, b| a.rate.total_cmp(&b.rate));
        let (ours, peer) = (&own_runs[OWN_RUNS / 2], measure("rapier2d", scene)?);
        let memory = measure("propertime-with-history", scene)?.megabytes;
        let met =
            ours.rate >= MIN_SPEEDUP * peer.rate && (memory <= peer.megabytes || memory.is_nan());
        println!(
            "{scene:<9} {:.1} times as fast as rapier2d  {}",
            ours.rate / peer.rate,
            verdict(met)
        );
        all_met &= met;
    }
    Ok(all_met)
}

fn measure(engine: &str, scene: &str) -> Outcome<Figures> {
    let [rate, megabytes, loss] = measure_in_child(&["--gas-run", engine, scene])?;
    let figures = Figures { rate, megabytes, loss };
    println!(
        "{scene:<9} {engine:<24} {rate:7.2} times real time, {megabytes:4.0} MB, energy lost {:.1e}",
        figures.loss
    );
    Ok(figures)
}

/// The child process: runs one engine on one scene, and prints the three [`Figures`].
pub fn run_child(engine: &str, scene: &str) -> Outcome<()> {
    let text = SCENES.iter().find(|known| known.0 == scene).ok_or("unknown scene")?.1;
    let history =
        if engine == "propertime-with-history" { History::Visible } else { History::Present };
    let world = Level::parse(scene, text)?.into_builder().history(history).build()?;
    let (seconds, loss) =
        if engine == "rapier2d" { run_rapier(world)? } else { run_propertime(world)? };
    println!("{} {} {loss}", f64::from(SECONDS) / seconds, peak_megabytes());
    Ok(())
}

/// Returns the real seconds that the run took, and the fraction of kinetic energy that was lost.
fn run_propertime(mut world: World) -> Outcome<(f64, f64)> {
    let kinetic = |world: &World| -> f64 {
        let states = world.objects().filter_map(|id| world.state(id).ok());
        states.map(|state| state.mass * state.frame.velocity.gamma_minus_one()).sum()
    };
    let (before, start) = (kinetic(&world), Instant::now());
    for step in 1..=SECONDS * STEPS_PER_SECOND {
        world.advance_to(f64::from(step) / f64::from(STEPS_PER_SECOND))?;
    }
    Ok((start.elapsed().as_secs_f64(), 1.0 - kinetic(&world) / before))
}

/// Like [`run_propertime`], for a copy of `scene` in rapier2d.
fn run_rapier(scene: World) -> Outcome<(f64, f64)> {
    let vector = |vector: propertime::DVec2| Vector::new(vector.x as f32, vector.y as f32);
    let walls: Vec<_> = scene.walls().iter().flat_map(|wall| wall.edges()).collect();
    let disc = |object: propertime::ObjectView| {
        Some((object.centre()?.position, object.centre()?.velocity, object.radius()?))
    };
    let discs: Vec<_> = scene.snapshot().objects().filter_map(disc).collect();
    // Our copy of the scene is smaller than what rapier builds, so it does not set the peak.
    drop(scene);

    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = 1.0 / STEPS_PER_SECOND as f32;
    for (from, to) in walls {
        world.colliders.insert(
            ColliderBuilder::segment(vector(from), vector(to)).restitution(1.0).friction(0.0),
        );
    }
    for (position, velocity, radius) in discs {
        let body = RigidBodyBuilder::dynamic()
            .translation(vector(position))
            .linvel(vector(velocity))
            .can_sleep(false);
        world.insert(body, ColliderBuilder::ball(radius as f32).restitution(1.0).friction(0.0));
    }
    let kinetic = |world: &PhysicsWorld| {
        world.bodies.iter().map(|(_, body)| f64::from(body.linvel().length_squared())).sum::<f64>()
    };
    let (before, start) = (kinetic(&world), Instant::now());
    for _ in 0..SECONDS * STEPS_PER_SECOND {
        world.step();
    }
    Ok((start.elapsed().as_secs_f64(), 1.0 - kinetic(&world) / before))
}
