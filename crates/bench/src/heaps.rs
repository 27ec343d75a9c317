//! The same heaps in this engine and in Box2D 3.2, each on one thread.

use crate::Outcome;
use crate::timing::verdict;
use boxdd::{BodyBuilder, BodyType, Foundation, Position, ShapeDef, SurfaceMaterial, Vec2, shapes};
use propertime::{DVec2, Gravity, Object, Wall, World, WorldBuilder};
use propertime_level::Level;
use std::time::Instant;

const SECONDS: u32 = 5;
/// Box2D's defaults.
const STEPS_PER_SECOND: u32 = 60;
const SUBSTEPS: i32 = 4;
const G: f64 = 9.8;
/// The engines take turns this many times, and the median of each counts.
const RUNS: usize = 5;
/// The most by which the height of a heap may differ, as a part of that in Box2D.
const HEIGHT_TOLERANCE: f64 = 0.12;

struct Scene {
    name: &'static str,
    world: WorldBuilder,
    friction: f32,
    restitution: f32,
    /// The level from which its height is measured.
    floor: f64,
    /// The least part of Box2D's speed that this engine must reach.
    target: f64,
}

fn square(half: f64) -> [[f64; 2]; 4] {
    [[-half, -half], [half, -half], [half, half], [-half, half]]
}

fn with_boxes(
    world: WorldBuilder,
    half: f64,
    places: impl Iterator<Item = [f64; 2]>,
) -> WorldBuilder {
    let world = world.friction(0.6).gravity(Gravity::Uniform { g: G });
    places.enumerate().fold(world, |world, (index, place)| {
        let body = Object::new(format!("box{index}")).body(propertime::BodyKind::Free);
        world.object(body.polygon(square(half)).position(place).restitution(0.0))
    })
}

fn scenes() -> Outcome<[Scene; 3]> {
    let pile = Level::parse("pile", include_str!("../scenes/pile-1024.toml"))?.into_builder();
    let rows = (0..30).flat_map(|row| {
        (0..30 - row).map(move |column| {
            [f64::from(column) + 0.5 * f64::from(row) - 15.0, f64::from(row) + 0.5]
        })
    });
    let pyramid =
        with_boxes(World::builder(1000.0).wall(Wall::new([[-50.0, 0.0], [50.0, 0.0]])), 0.5, rows);
    let cage = Object::new("drum").polygon(square(10.0)).solid(true).spin(25_f64.to_radians());
    let grid = (0..1000)
        .map(|index| [0.4 * f64::from(index % 40) - 7.8, 0.4 * f64::from(index / 40) - 9.6]);
    let drum = with_boxes(World::builder(1000.0).object(cage), 0.125, grid);
    Ok([
        Scene {
            name: "pile of 1,024 discs",
            world: pile,
            friction: 0.5,
            restitution: 0.2,
            floor: 0.0,
            target: 0.5,
        },
        Scene {
            name: "pyramid of 465 boxes",
            world: pyramid,
            friction: 0.6,
            restitution: 0.0,
            floor: 0.0,
            target: 0.5,
        },
        Scene {
            name: "drum of 1,000 boxes",
            world: drum,
            friction: 0.6,
            restitution: 0.0,
            floor: -200_f64.sqrt(),
            target: 0.3,
        },
    ])
}

pub fn run() -> Outcome<bool> {
    let (foundation, mut all_met) = (Foundation::initialize_default()?, true);
    for scene in scenes()? {
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..RUNS {
            runs[0].push(run_propertime(&scene)?);
            runs[1].push(run_box2d(foundation, &scene)?);
        }
        let [ours, theirs] = runs.map(|mut runs| {
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (seconds, heights) = &runs[RUNS / 2];
            // Twice the mean, which is the height of a level heap and does not hang on one body.
            (*seconds, 2.0 * (heights.iter().sum::<f64>() / heights.len() as f64 - scene.floor))
        });
        let met = theirs.0 / ours.0 >= scene.target
            && (ours.1 / theirs.1 - 1.0).abs() <= HEIGHT_TOLERANCE;
        println!(
            "{:<21} {:4.0} ms against {:4.0} ms: {:.2} of Box2D's speed; height {:.2} m against {:.2} m  {}",
            scene.name,
            1e3 * ours.0,
            1e3 * theirs.0,
            theirs.0 / ours.0,
            ours.1,
            theirs.1,
            verdict(met)
        );
        all_met &= met;
    }
    Ok(all_met)
}

/// Returns the real seconds that the steps took, and the height at which each free body ends.
fn run_propertime(scene: &Scene) -> Outcome<(f64, Vec<f64>)> {
    let (mut world, start) = (scene.world.build()?, Instant::now());
    for step in 1..=SECONDS * STEPS_PER_SECOND {
        world.advance_to(f64::from(step) / f64::from(STEPS_PER_SECOND))?;
    }
    let seconds = start.elapsed().as_secs_f64();
    let free = world.objects().filter(|&id| world.name(id) != "drum");
    Ok((seconds, free.map(|id| Ok(world.state(id)?.position.y)).collect::<Outcome<_>>()?))
}

/// Like [`run_propertime`], for a copy of the scene in Box2D.
fn run_box2d(foundation: &'static Foundation, scene: &Scene) -> Outcome<(f64, Vec<f64>)> {
    let vector = |vector: DVec2| Vec2::new(vector.x as f32, vector.y as f32);
    let (original, gravity) = (scene.world.build()?, vector(DVec2::NEG_Y * G));
    let mut world = foundation.create_world(
        boxdd::WorldBuilder::from(foundation.world_def()).gravity(gravity).build()?,
    )?;
    let material = SurfaceMaterial::default()
        .with_friction(scene.friction)?
        .with_restitution(scene.restitution)?;
    let shape = ShapeDef::builder().density(1.0).material(material).build()?;
    let ground = world.create_body(BodyBuilder::from(foundation.body_def()).build()?)?;
    for (from, to) in original.walls().iter().flat_map(|wall| wall.edges()) {
        world.body(ground)?.create_segment(&shape, &shapes::segment(vector(from), vector(to))?)?;
    }
    let (snapshot, mut free) = (original.snapshot(), Vec::new());
    for id in original.objects() {
        let (state, is_drum) = (original.state(id)?, original.name(id) == "drum");
        let definition = BodyBuilder::from(foundation.body_def())
            .body_type(if is_drum { BodyType::Kinematic } else { BodyType::Dynamic })
            .position(Position::new(state.position.x as f32, state.position.y as f32))
            .linear_velocity(vector(state.velocity))
            .angular_velocity(state.spin as f32);
        let handle = world.create_body(definition.build()?)?;
        let (mut body, corners) = (world.body(handle)?, &original.outline(id)?[1..]);
        if let Some(radius) = snapshot.object(id).and_then(|object| object.radius()) {
            body.create_centered_circle(&shape, radius as f32)?;
        } else if is_drum {
            // Box2D's bodies would get through thin sides that move, so it has thick ones.
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                body.create_polygon(
                    &shape,
                    &shapes::polygon_from_points(
                        [from, to, 1.1 * to, 1.1 * from].map(vector),
                        0.0,
                    )?,
                )?;
            }
        } else {
            let corners = corners.iter().map(|&corner| vector(corner - state.position));
            body.create_polygon(&shape, &shapes::polygon_from_points(corners, 0.0)?)?;
        }
        free.extend((!is_drum).then_some(handle));
    }
    let start = Instant::now();
    for _ in 0..SECONDS * STEPS_PER_SECOND {
        let _ = world.step(1.0 / STEPS_PER_SECOND as f32, SUBSTEPS)?;
    }
    let seconds = start.elapsed().as_secs_f64();
    Ok((
        seconds,
        free.into_iter()
            .map(|id| Ok(f64::from(world.body(id)?.position()?.y)))
            .collect::<Outcome<_>>()?,
    ))
}
