//! All that can be built can be spawned into a running world, and removed from it.

use crate::support::*;
use propertime::device::{Clock, Lamp, Laser, Plate, Sensor};
use propertime::{
    DVec2, Decay, Fate, Goal, Handle, Happening, Hinge, Input, Object, Obstacle, Pit, Player,
    Product, Pulse, Rope, Sight, Wall, Window, World,
};

#[test]
fn a_shot_from_the_centre_of_a_ship_under_thrust_leaves_it_untouched() {
    let hulls = [
        Object::free().radius(1.0),
        Object::free().polygon([[1.5, 0.0], [-1.0, 1.0], [-1.0, -1.0]]),
    ];
    for (hull, muzzle) in hulls
        .iter()
        .flat_map(|hull| [[9.0, 0.0], [0.0, -9.0], [-0.5, 0.0]].map(|muzzle| (hull, muzzle)))
    {
        let (mut world, _) = watched();
        let ship = world.spawn(hull).unwrap();
        world.set_thrust(ship, [3.0, 0.0]).unwrap();
        world.advance_to(1.0).unwrap();
        let mut alone = world.clone();
        let shot =
            world.spawn(&Object::free().radius(0.1).relative_to(ship).velocity(muzzle)).unwrap();
        let start = world.state(shot).unwrap().velocity;
        [&mut world, &mut alone].into_iter().for_each(|world| world.advance_to(2.5).unwrap());
        assert_eq!(
            (world.collisions(), world.state(ship), world.state(shot).unwrap().velocity),
            (0, alone.state(ship), start)
        );
    }
}

#[test]
fn bodies_that_start_in_each_other_at_rest_part_without_gaining_speed() {
    for shape in [Object::free().radius(1.0), Object::free().rectangle(2.0, 2.0)] {
        for apart in [0.0, 0.3, 1.7] {
            let (mut world, _) = watched();
            let ids = [0.0, apart].map(|x| world.spawn(&shape.clone().position([x, 0.0])).unwrap());
            world.advance_to(5.0).unwrap();
            let [one, other] = ids.map(|id| world.state(id).unwrap());
            let distance = one.position.distance(other.position);
            assert!(
                (1.99..2.2).contains(&distance)
                    && one.velocity.length() + other.velocity.length() < 1e-6,
                "{apart}: {one:?} {other:?}"
            );
        }
    }
}

#[test]
fn a_body_can_start_in_the_frame_of_another() {
    let (mut world, _) = watched();
    let ship = world.spawn(&Object::free().velocity([6.0, 0.0])).unwrap();
    world.advance_to(2.0).unwrap();
    let ahead = world
        .spawn(&Object::free().relative_to(ship).position([5.0, 1.0]).velocity([9.0, 0.0]))
        .unwrap();
    let aside = world.spawn(&Object::free().relative_to(ship).velocity([0.0, 9.0])).unwrap();
    assert_at(world.state(ahead).unwrap().position, [12.0 + 4.0, 1.0], 1e-12);
    assert_at(world.state(ahead).unwrap().velocity, [15.0 / 1.54, 0.0], 1e-12);
    assert_at(world.state(aside).unwrap().velocity, [6.0, 7.2], 1e-12);
    world.remove(ship).unwrap();
    assert_refused(
        world.spawn(&Object::free().relative_to(ship)),
        "object.relative_to: this object is not in the world",
    );
}

#[test]
fn a_spawned_wall_stops_things_until_it_is_removed() {
    let (mut world, _) = watched();
    let ball = world.spawn(&disc([0.0, 0.0], [2.0, 0.0])).unwrap();
    world.advance_to(1.0).unwrap();
    let walls = [4.5, -4.5].map(|x| world.spawn(&Wall::new([[x, -3.0], [x, 3.0]])).unwrap());
    world.advance_to(3.0).unwrap();
    let turning_point = 4.5 - 0.5 * 0.96_f64.sqrt();
    assert_at(world.state(ball).unwrap().position, [2.0 * turning_point - 6.0, 0.0], 1e-6);
    world.remove(walls[1]).unwrap();
    world.advance_to(8.0).unwrap();
    assert_at(world.state(ball).unwrap().position, [2.0 * turning_point - 16.0, 0.0], 1e-6);
}

#[test]
fn a_built_wall_that_is_removed_lets_bodies_and_light_through_and_fades_from_sight() {
    let mut world = builder()
        .object(at("eye", -20.0, 9.0))
        .object(ball("ball", [0.0, 0.0], [2.0, 0.0]))
        .object(at("laser", 0.0, 2.0).device(Laser::new([1.0, 0.0])))
        .object(at("sensor", 20.0, 2.0).radius(0.3).device(Sensor::new(Window::default())))
        .pulse(Pulse::new("photon", [-20.0, -2.0], [1.0, 0.0]).energy(1.0))
        .wall(Wall::new([[10.0, -9.0], [10.0, 9.0]]))
        .build()
        .unwrap();
    let (eye, sensor) = (world.id("eye").unwrap(), world.id("sensor").unwrap());
    world.advance_to(2.5).unwrap();
    world.remove(Obstacle::Wall(0)).unwrap();
    assert_refused(world.remove(Handle::Wall(0)), "removed");
    assert!(world.raycast([0.0, 5.0], [15.0, 5.0], None).is_none() && !world.is_on(sensor));
    let seen_corners = |world: &World| {
        let view = world.view(eye, Sight::Seen).unwrap();
        view.objects()
            .filter(|object| object.is_wall())
            .map(|wall| wall.points().filter(|point| point.1.is_some()).count())
            .sum::<usize>()
    };
    for (time, corners) in [(5.4, 2), (5.6, 1), (6.1, 0)] {
        world.advance_to(time).unwrap();
        assert_eq!(seen_corners(&world), corners, "at {time}");
    }
    assert_at(state(&world, "ball").position, [12.2, 0.0], 1e-9);
    assert!(world.is_on(sensor) && state(&world, "photon").position.x > 40.0);
}

#[test]
fn a_spawned_rope_holds_until_it_is_removed() {
    let (mut world, eye) = watched();
    let ball = world.spawn(&disc([3.0, 0.0], [0.0, 1.0])).unwrap();
    world.advance_to(4.0).unwrap();
    let rope = world.spawn(&Rope::new(eye, ball).stiffness(1000.0)).unwrap();
    world.advance_to(20.0).unwrap();
    assert!(world.state(ball).unwrap().position.length() < 5.05);
    assert_eq!(world.ropes().collect::<Vec<_>>(), [(rope, [Some(eye), Some(ball)])]);
    world.remove(rope).unwrap();
    world.advance_to(60.0).unwrap();
    assert!(world.state(ball).unwrap().position.length() > 15.0 && world.ropes().count() == 0);
    assert_refused(world.remove(rope), "removed");
}

#[test]
fn a_spawned_hinge_holds_until_it_is_removed() {
    let (mut world, eye) = watched();
    world.advance_to(1.0).unwrap();
    let plank = world
        .spawn(&Object::free().rectangle(4.0, 0.2).position([2.0, 0.0]).velocity([0.0, 0.5]))
        .unwrap();
    assert_refused(world.spawn(&Hinge::new(eye, plank)), "at one place");
    let hinge = world.spawn(&Hinge::new(eye, plank.at([-2.0, 0.0]))).unwrap();
    world.advance_to(10.0).unwrap();
    let swung = world.state(plank).unwrap();
    assert!((swung.position.length() - 2.0).abs() < 0.02 && swung.angle > 1.0, "{swung:?}");
    world.remove(hinge).unwrap();
    world.advance_to(30.0).unwrap();
    assert_at(world.state(plank).unwrap().velocity, swung.velocity, 0.01);
    assert_eq!(world.hinges().count(), 0);
}

#[test]
fn a_spawned_device_hears_what_has_arrived_and_what_is_still_under_way() {
    let mut world =
        builder().object(at("clock", 0.0, 0.0).device(Clock::new(1.0).until(4.0))).build().unwrap();
    world.advance_to(5.0).unwrap();
    let lamp = world.spawn(&at("lamp", 30.0, 0.0).device(Lamp::new(1.0)).input("clock")).unwrap();
    assert!(world.is_on(lamp));
    assert_eq!(changes(world.clone(), "lamp", 9), [7.0]);
    world.spawn(&at("plate", 0.0, 20.0).device(Plate::new(1.5))).unwrap();
    world.spawn(&disc([0.0, 20.0], [0.0, 0.0])).unwrap();
    world.advance_to(5.1).unwrap();
    assert!(world.is_on(world.id("plate").unwrap()));
}

#[test]
fn pilots_pits_and_goals_come_and_go() {
    let (mut world, _) = watched();
    let player = world.spawn(&Player::new()).unwrap();
    let other = world.spawn(&Player::new().object(|body| body.position([0.0, 5.0]))).unwrap();
    assert_eq!((world.player(), world.id("player")), (Some(player), Ok(player)));
    let pits = [0.0, 5.0].map(|y| {
        world
            .spawn(&Pit::new([[3.0, y - 1.0], [5.0, y - 1.0], [5.0, y + 1.0], [3.0, y + 1.0]]))
            .unwrap()
    });
    let goals = [[0.0, -50.0], [10.0, 0.0]].map(|place| world.spawn(&Goal::new(place)).unwrap());
    [player, other].into_iter().for_each(|pilot| world.steer(pilot, thrust(1.0, 0.0)).unwrap());
    world.remove(pits[0]).unwrap();
    world.remove(goals[0]).unwrap();
    world.advance_to(5.0).unwrap();
    assert_eq!(
        world.take_happenings()[..2],
        [Happening::Lost(other, Fate::Fell), Happening::GoalReached(1)]
    );
    assert_eq!(world.outcome().unwrap().fate, Fate::Won);

    world.remove(player).unwrap();
    let next = world.spawn(&Player::new()).unwrap();
    world.input(0.5, thrust(0.0, 1.0)).unwrap();
    world.advance_to(40.0).unwrap();
    assert!(world.player() == Some(next) && world.state(next).unwrap().velocity.y > 9.0);
    assert_refused(world.steer(world.id("eye").unwrap(), Input::Jump), "no pilot");
}

#[test]
fn a_spawned_decay_and_a_spawned_pulse_start_from_the_present() {
    let (mut world, _) = watched();
    world.advance_to(3.0).unwrap();
    let bomb = world.spawn(&disc([0.0, 9.0], [0.0, 0.0])).unwrap();
    let pulse = world.spawn(&Pulse::unnamed([0.0, 0.0], [1.0, 0.0])).unwrap();
    let halves = world
        .spawn(&Decay::new(bomb, 1.0, [1.0, 0.0], [Product::unnamed(0.4), Product::unnamed(0.4)]))
        .unwrap();
    assert!(!world.is_alive(halves[0]));
    world.advance_to(5.0).unwrap();
    assert_at(world.state(pulse).unwrap().position, [20.0, 0.0], 1e-9);
    assert_at(world.state(halves[1]).unwrap().position, DVec2::new(-6.0, 9.0), 1e-9);
}

#[test]
fn a_part_that_is_refused_changes_nothing() {
    let (mut world, eye) = watched();
    let ball = world.spawn(&disc([3.0, 0.0], [1.0, 0.0])).unwrap();
    world.advance_to(1.0).unwrap();
    let before = format!("{world:?}");
    assert_refused(
        world.spawn(&at("lamp", 0.0, 0.0).device(Lamp::new(1.0)).input("nobody")),
        "no object named",
    );
    assert_refused(world.spawn(&Player::new().max_speed(20.0)), "player.max_speed");
    assert_refused(
        world.spawn(&Decay::new(
            ball,
            1.0,
            [1.0, 0.0],
            [Product::new("a", 0.6), Product::new("b", 0.6)],
        )),
        "rest mass",
    );
    assert_refused(
        world.spawn(&Decay::new(
            ball,
            1.0,
            [1.0, 0.0],
            [Product::new("a", 0.1), Product::new("a", 0.1)],
        )),
        "already taken",
    );
    assert_refused(world.spawn(&Rope::new(eye, ball.at([2.0, 0.0]))), "beyond the reach");
    assert_refused(world.spawn(&Wall::new([[1.0, 1.0]])), "two different corners");
    assert_refused(world.spawn(&Object::free().sensor(true)), "has a disc or edges");
    assert_eq!(format!("{world:?}"), before);
}
