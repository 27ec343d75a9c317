//! A beam is an unbroken thin line.

use crate::support::*;
use propertime::device::{Clock, Door, Laser, Sensor};
use propertime::{
    DVec2, Gravity, Happening, Motion, Object, Sight, Wall, Window, World, WorldBuilder,
};

/// A laser that shines along x from this place.
fn laser(x: f64, y: f64) -> Object {
    at("laser", x, y).device(Laser::new([1.0, 0.0]))
}

fn sensor(x: f64, y: f64, radius: f64) -> Object {
    at("sensor", x, y).radius(radius).device(Sensor::new(Window::default()))
}

/// The world times at which the sensor changes, up to `until`, each to 1e-12 of that.
fn switchings(scene: WorldBuilder, until: f64) -> Vec<f64> {
    let mut world = scene.build().unwrap();
    let (id, mut times) = (world.id("sensor").unwrap(), Vec::new());
    let count_by = |world: &World, time: f64| {
        let mut copy = world.clone();
        copy.advance_to(time).unwrap();
        copy.take_happenings()
            .iter()
            .filter(|happening| matches!(happening, Happening::Switched(who, _, _) if *who == id))
            .count()
    };
    while count_by(&world, until) > 0 && times.len() < 9 {
        let (mut low, mut high) = (world.time(), until);
        while high - low > 1e-12 * until {
            *(if count_by(&world, low.midpoint(high)) > 0 { &mut high } else { &mut low }) =
                low.midpoint(high);
        }
        times.extend(vec![high; count_by(&world, high)]);
        world.advance_to(high).unwrap();
        world.take_happenings();
    }
    times
}

#[track_caller]
fn assert_times(got: Vec<f64>, want: &[f64], tolerance: f64) {
    assert!(
        got.len() == want.len() && got.iter().zip(want).all(|(a, b)| (a - b).abs() <= tolerance),
        "{got:?}"
    );
}

#[test]
fn a_fast_needle_cuts_a_gap_that_travels_on_at_c() {
    let gamma = 1.0 / (1.0 - 0.99_f64 * 0.99).sqrt();
    let needle = at("needle", 10.0, -29.7)
        .velocity([0.0, 9.9])
        .point("p", [0.0, -0.01])
        .point("q", [0.0, 0.01]);
    let scene = builder().object(laser(0.0, 0.0)).object(sensor(20.5, 0.0, 0.5));
    let half = 0.01 / gamma / 9.9;
    assert_times(
        switchings(scene.object(needle.edge(propertime::Edge::new("p", "q")).solid(true)), 9.0),
        &[2.0, 4.0 - half, 4.0 + half],
        1e-7,
    );
}

#[test]
fn a_rod_that_crosses_side_on_takes_its_length_out() {
    let rod = at("rod", 10.0, -3.0).velocity([0.0, 1.0]).rod(4.0).solid(true);
    let scene = builder().object(laser(0.0, 0.0)).object(sensor(20.5, 0.0, 0.5)).object(rod);
    assert_times(switchings(scene, 9.0), &[2.0, 3.8, 4.2], 1e-6);
}

#[test]
fn a_sensor_stays_lit_without_a_flicker_whatever_the_laser_does() {
    let thrusting = laser(0.0, 0.0).then(Motion::Thrust(DVec2::new(0.0, 0.02), 9.0));
    for (gravity, drag, laser) in [
        (Gravity::None, 0.0, laser(0.0, 0.0)),
        (Gravity::None, 0.0, laser(0.0, 0.0).spin(0.01)),
        (Gravity::None, 0.0, thrusting),
        (Gravity::None, 0.5, laser(0.0, 0.0).body(propertime::BodyKind::Free).velocity([0.3, 0.4])),
        (Gravity::Uniform { g: 0.5 }, 0.0, laser(0.0, 0.0)),
    ] {
        let scene =
            builder().gravity(gravity).drag(drag).object(laser).object(sensor(25.0, 0.0, 5.0));
        assert_times(switchings(scene, 9.0), &[2.0], 0.05);
    }
}

#[test]
fn a_beam_gets_past_a_wall_a_micrometre_aside_and_through_no_seam() {
    let scene = builder().object(laser(0.0, 0.0)).object(sensor(20.5, 0.0, 0.5));
    let through =
        |path: &[[f64; 2]]| switchings(scene.clone().wall(Wall::new(path.iter().copied())), 5.0);
    assert_times(through(&[[5.0, 1e-6], [5.0, 2.0]]), &[2.0], 1e-7);
    for path in [
        [[4.0, -1.0], [5.0, 0.0], [4.0, 1.0]],
        [[6.0, -1.0], [5.0, 0.0], [6.0, 1.0]],
        [[3.0, 0.0], [5.0, 0.0], [7.0, 0.0]],
    ] {
        assert_times(through(&path), &[], 0.0);
    }
}

#[test]
fn a_beam_between_two_mirrors_goes_as_far_as_its_range() {
    let mirror = |y: f64| Wall::new([[-1.0, y], [99.0, y]]).mirror(true);
    let lit = |x: f64| {
        let laser = at("laser", 0.0, 0.0).device(Laser::new([1.0, 1.0]));
        switchings(
            builder()
                .wall(mirror(-1.0))
                .wall(mirror(1.0))
                .object(laser)
                .object(sensor(x, 0.0, 0.5)),
            30.0,
        )
    };
    assert_times(lit(56.0), &[(56.0 * 2_f64.sqrt() - 0.5) / C], 1e-6);
    assert_times(lit(58.0), &[], 0.0);
}

#[test]
fn a_steady_beam_costs_next_to_nothing_at_the_real_speed_of_light() {
    let shutter = at("shutter", 10.0, -1000.5).velocity([0.0, 1.0]).radius(0.5);
    let scene = World::builder(299_792_458.0)
        .object(laser(0.0, 0.0))
        .object(sensor(20.5, 0.0, 0.5))
        .object(shutter);
    assert_times(switchings(scene.clone(), 3600.0), &[0.0, 1000.0, 1001.0], 1e-6);
    assert!(played(scene, [], 3600.0).effort() < 1_000_000);
}

#[test]
fn a_sensor_turns_on_at_the_instant_that_the_colour_enters_its_band() {
    // From a laser that starts at rest with the proper acceleration a, light leaves with the frequency f e^(a tau / c).
    let laser = laser(0.0, 0.0).then(Motion::Thrust(DVec2::X, 9.0));
    let band = Window { min: Some(0.5 * 0.3_f64.exp()), max: Some(0.5 * 0.301_f64.exp()) };
    let scene = builder()
        .object(laser)
        .object(at("sensor", 40.5, 0.0).radius(0.5).device(Sensor::new(band)));
    let arrival = |rapidity: f64| 4.0 + C * (1.0 - (-rapidity).exp());
    assert_times(switchings(scene, 9.0), &[arrival(0.3), arrival(0.301)], 1e-3);
}

#[test]
fn a_view_shows_a_beam_from_its_laser_to_what_stops_it() {
    let scene = builder()
        .object(at("eye", 7.0, 9.0))
        .object(laser(0.0, 0.0))
        .object(sensor(20.5, 0.0, 0.5));
    let world = played(scene, [], 30.0);
    for sight in [Sight::Now, Sight::Seen] {
        let flashes = world.view(world.id("eye").unwrap(), sight).unwrap().flashes();
        assert_at(flashes[0].at.position, [13.0, -9.0], 1e-6);
        assert_at(flashes[flashes.len() - 1].at.position, [-7.0, -9.0], 1e-6);
        assert!(
            flashes[1..]
                .iter()
                .all(|flash| flash.is_joined && (flash.frequency - 0.5).abs() < 1e-9)
        );
    }
}

#[test]
fn a_beam_goes_on_from_a_door_at_the_instant_at_which_that_opens() {
    let world = builder()
        .object(at("laser", 0.0, 2.0).device(Laser::new([1.0, 0.0])))
        .object(at("clock", 10.0, 0.0).device(Clock::new(2.5)))
        .object(
            at("door", 10.0, 0.0)
                .rectangle(0.0001, 9.0)
                .solid(true)
                .device(Door::default())
                .input("clock"),
        )
        .object(at("sensor", 20.5, 2.0).radius(0.5).device(Sensor::new(Window::default())));
    assert_eq!(changes(world.build().unwrap(), "sensor", 12), [3.5]);
}

#[test]
fn a_beam_that_falls_until_its_light_is_slow_ends_at_its_range() {
    for direction in (0..4).map(|step| [0.1 * f64::from(step), -1.0]) {
        let mut world = builder()
            .gravity(Gravity::Uniform { g: 1.5 })
            .object(at("clock", 0.0, 1.0).device(Clock::new(0.0).until(1.0).period(2.0)))
            .object(at("laser", 0.0, -10.0).device(Laser::new(direction)).input("clock"))
            .build()
            .unwrap();
        assert_eq!(world.advance_to(30.0), Ok(()));
    }
}
