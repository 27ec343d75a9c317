//! Sensors report entry and exit at their events.

use crate::support::*;
use propertime::{Groups, Happening, Motion, Object, World};

/// Whether each is an entry, with its world time.
fn visits(world: &mut World, until: f64) -> Vec<(bool, f64)> {
    world.advance_to(until).unwrap();
    let visit = |happening| match happening {
        Happening::Entered(visit) => (true, visit.event.time),
        Happening::Left(visit) => (false, visit.event.time),
        other => panic!("{other:?}"),
    };
    world.take_happenings().into_iter().map(visit).collect()
}

#[track_caller]
fn assert_passes(visits: &[(bool, f64)], [entry, exit]: [f64; 2]) {
    let [(true, entered), (false, left)] = visits[..] else { panic!("{visits:?}") };
    assert_near(entered, entry, 1e-9);
    assert_near(left, exit, 1e-9);
}

#[test]
fn a_contracted_body_enters_and_leaves_when_the_borders_touch_whatever_moves_it() {
    let sensors = [Object::scripted().radius(2.0), Object::scripted().rectangle(4.0, 6.0)];
    let visitors = [
        Object::free().radius(1.0),
        Object::scripted().radius(1.0),
        Object::scripted().rod(2.0).solid(true),
        Object::free().rectangle(2.0, 1.0),
    ];
    for (sensor, visitor) in
        sensors.iter().flat_map(|sensor| visitors.iter().map(move |visitor| (sensor, visitor)))
    {
        let (mut world, eye) = watched();
        world.remove(eye).unwrap();
        let sensor = world.spawn(&sensor.clone().sensor(true)).unwrap();
        let visitor =
            world.spawn(&visitor.clone().position([-10.0, 0.0]).velocity([8.0, 0.0])).unwrap();
        let mut found = visits(&mut world, 1.25);
        assert_eq!(world.visitors(sensor).collect::<Vec<_>>(), [visitor]);
        found.extend(visits(&mut world, 9.0));
        assert_passes(&found, [7.4 / 8.0, 12.6 / 8.0]);
    }
}

#[test]
fn a_moving_sensor_is_contracted_and_finds_a_point_that_accelerates() {
    let mut world = builder()
        .object(
            Object::new("net").radius(1.0).sensor(true).position([-10.0, 0.0]).velocity([8.0, 0.0]),
        )
        .object(at("point", 0.0, 0.0))
        .build()
        .unwrap();
    assert_passes(&visits(&mut world, 9.0), [9.4 / 8.0, 10.6 / 8.0]);

    let rocket = at("rocket", 0.0, 0.0).then(Motion::Thrust([5.0, 0.0].into(), 100.0));
    let mut world = builder()
        .object(at("gate", 30.0, 0.0).radius(1.0).sensor(true))
        .object(rocket)
        .build()
        .unwrap();
    assert_passes(
        &visits(&mut world, 90.0),
        [29.0, 31.0].map(|x: f64| (x * x / (C * C) + 2.0 * x / 5.0).sqrt()),
    );
}

#[test]
fn a_start_an_end_a_move_and_a_change_of_groups_count_at_once() {
    let mut world =
        builder().object(at("zone", 0.0, 0.0).rectangle(9.0, 9.0).sensor(true)).build().unwrap();
    world.advance_to(1.0).unwrap();
    let ball = world.spawn(&disc([0.0, 0.0], [0.0, 0.0])).unwrap();
    assert_eq!(visits(&mut world, 2.0), [(true, 1.0)]);
    world.teleport(ball, [20.0, 0.0]).unwrap();
    assert_eq!(visits(&mut world, 3.0), [(false, 2.0)]);
    world.teleport(ball, [1.0, 0.0]).unwrap();
    world.set_groups(ball, Groups::NONE).unwrap();
    world.set_groups(ball, Groups::ALL).unwrap();
    assert_eq!(visits(&mut world, 4.0), [(true, 3.0), (false, 3.0), (true, 3.0)]);
    world.remove(ball).unwrap();
    assert_eq!(visits(&mut world, 9.0), [(false, 4.0)]);
}

#[test]
fn two_sensors_each_report_the_other() {
    let mut world = builder()
        .object(at("zone", 0.0, 0.0).radius(1.0).sensor(true))
        .object(at("coin", -9.6, 0.0).velocity([8.0, 0.0]).radius(1.0).sensor(true))
        .build()
        .unwrap();
    let found = visits(&mut world, 9.0);
    assert_passes(&[found[0], found[2]], [1.0, 1.4]);
    assert_passes(&[found[1], found[3]], [1.0, 1.4]);
}
