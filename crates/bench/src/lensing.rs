//! Times the seen view of points in orbit around a black hole.

use crate::Outcome;
use crate::views::time_views;
use propertime::{BodyKind, DVec2, Gravity, Object, Sight, World, WorldBuilder};

const POINTS: u32 = 2000;

/// Every point orbits, the eye's distance changes in every frame, and both images are found.
pub fn run() -> Outcome<bool> {
    let moon = |index: u32| {
        let (direction, radius) =
            (DVec2::from_angle(2.4 * f64::from(index)), 6.5 + 0.02 * f64::from(index));
        let speed = 10.0 / (radius - 2.0).sqrt();
        Object::new(format!("m{index}"))
            .body(BodyKind::Free)
            .position(direction * radius)
            .velocity(direction.perp() * speed)
    };
    let eye = Object::new("eye").body(BodyKind::Free).position([25.0, 0.0]).velocity([0.4, 1.9]);
    let empty = World::builder(10.0).gravity(Gravity::Star { gm: 100.0 }).object(eye);
    let world = (0..POINTS).map(moon).fold(empty, WorldBuilder::object).build()?;
    Ok(time_views(world, Sight::Seen, 2 * POINTS as usize)?.report(
        "Both lensed images of 2,000 orbiting points",
        50,
        4.0,
    ))
}
