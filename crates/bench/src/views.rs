//! Times the now and seen views of many moving points.

use crate::Outcome;
use crate::timing::FrameTimes;
use propertime::{DVec2, Forecast, Motion, Object, Sight, World};

const POINTS: u32 = 10_000;

/// The `index`th of many bodies in a spiral: all move, every second one accelerates, and every third
/// one spins.
fn body(index: u32) -> Object {
    let direction = |turn: f64| DVec2::from_angle(turn * f64::from(index));
    let body = Object::new(format!("b{index}"))
        .position(direction(2.4) * (5.0 + f64::from(index).sqrt()))
        .velocity(direction(1.1) * 6.0);
    let body = if index.is_multiple_of(2) {
        body.then(Motion::Thrust(direction(0.7) * 0.5, 60.0))
    } else {
        body
    };
    body.spin(if index.is_multiple_of(3) { 2.0 } else { 0.0 })
}

pub fn run() -> Outcome<bool> {
    let mut all_met = true;
    for (name, points_each) in [("10,000 lone points", 0), ("1,000 bodies of 10 points", 10)] {
        let corners = (0..points_each).map(|corner| DVec2::from_angle(f64::from(corner) * 0.628));
        let eye = Object::new("eye").velocity([7.0, 3.0]);
        let bodies =
            (0..POINTS / points_each.max(1)).map(|index| body(index).polygon(corners.clone()));
        let world = bodies
            .fold(World::builder(10.0).object(eye), propertime::WorldBuilder::object)
            .build()?;
        for sight in [Sight::Now, Sight::Seen] {
            let frames = &mut time_views(world.clone(), sight, POINTS as usize)?;
            all_met &= frames.report(&format!("{sight:?} view of {name}"), 50, 2.0);
        }
    }
    Ok(all_met)
}

/// Times 300 views from the object `eye`, in each of which at least `expected` points are found.
pub fn time_views(mut world: World, sight: Sight, expected: usize) -> Outcome<FrameTimes> {
    let (eye, mut frames, mut forecast, mut found) =
        (world.id("eye")?, FrameTimes::default(), Forecast::default(), Vec::new());
    for frame in 0..300 {
        world.advance_to(10.0 + f64::from(frame) / 60.0)?;
        frames.time(|| {
            found.clear();
            let view = forecast.view(&world, eye, sight, 200.0)?;
            for view in [Some(&view), view.second_image().as_ref()].into_iter().flatten() {
                for object in view.objects() {
                    found.extend(object.centre());
                    found.extend(object.points().filter_map(|point| point.1));
                }
            }
            Ok(())
        })?;
        if std::hint::black_box(&found).len() < expected {
            return Err(format!("a view held only {} points", found.len()).into());
        }
    }
    Ok(frames)
}
