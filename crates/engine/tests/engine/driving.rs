//! Thrust, torque, the throttle, and changes of place and velocity from outside.

use crate::support::*;
use propertime::{DVec2, Gravity, Input, Object, Player, Sight, Wall, World};

#[test]
fn a_held_thrust_is_one_hyperbola_however_often_it_is_set() {
    let (mut world, _) = watched();
    let missile = world.spawn(&disc([0.0, 0.0], [0.0, 0.0])).unwrap();
    for frame in 1..=600 {
        world.set_thrust(missile, [5.0, 0.0]).unwrap();
        world.advance_to(f64::from(frame) / 60.0).unwrap();
    }
    let state = world.state(missile).unwrap();
    assert_near(state.position.x, 20.0 * (26.0_f64.sqrt() - 1.0), 1e-11);
    assert_near(state.tau, 2.0 * 5.0_f64.asinh(), 1e-12);
    assert!(world.worldline(missile).unwrap().piece_count() <= 2);
}

#[test]
fn thrust_holds_through_a_bounce_and_lifts_a_body_off_the_floor() {
    let mut world = World::builder(1000.0)
        .gravity(Gravity::Uniform { g: 2.0 })
        .wall(Wall::new([[-9.0, 0.0], [9.0, 0.0]]).restitution(0.0))
        .build()
        .unwrap();
    let lander = world.spawn(&Object::free().rectangle(2.0, 1.0).position([0.0, 3.0])).unwrap();
    world.set_thrust(lander, [0.0, 1.0]).unwrap();
    world.advance_to(20.0).unwrap();
    assert_at(world.state(lander).unwrap().position, [0.0, 0.5], 0.01);
    world.set_thrust(lander, [0.0, 3.0]).unwrap();
    world.advance_to(24.0).unwrap();
    assert_at(world.state(lander).unwrap().position, [0.0, 8.5], 0.1);
}

#[test]
fn a_torque_spins_a_hoop_up_toward_the_speed_of_light_in_closed_form() {
    let (mut world, eye) = watched();
    let wheel = world.spawn(&Object::free().radius(2.0).mass(2.0)).unwrap();
    world.set_torque(wheel, 4.0).unwrap();
    for time in [0.1, 5.0, 300.0] {
        world.advance_to(time).unwrap();
        // The hoop has 1 kg, and its s = S / (R c) grows by 0.2 kg each second.
        let (state, energy) = (world.state(wheel).unwrap(), (0.2 * time).hypot(1.0));
        assert_near(state.spin, 5.0 * 0.2 * time / energy, 1e-12);
        assert_near(state.angle, 25.0 * (energy - 1.0), 1e-9);
        assert_near(state.mass, 1.0 + energy, 1e-11);
    }
    world.set_torque(wheel, 0.0).unwrap();
    world.set_spin(wheel, -1.0).unwrap();
    world.advance_to(400.0).unwrap();
    assert_near(world.state(wheel).unwrap().spin, -1.0, 1e-12);
    assert_refused(world.set_spin(wheel, 5.0), "speed of light");
    assert_refused(world.set_torque(eye, 1.0), "does not turn");
}

#[test]
fn a_bar_that_a_torque_starts_hits_what_is_in_its_way() {
    let (mut world, _) = watched();
    let bar = world.spawn(&Object::free().rectangle(4.0, 0.2).mass(50.0)).unwrap();
    let ball = world.spawn(&disc([0.0, 1.5], [0.0, 0.0])).unwrap();
    world.set_torque(bar, 20.0).unwrap();
    world.advance_to(4.0).unwrap();
    assert!(world.state(ball).unwrap().velocity.x < -1.0);
}

#[test]
fn the_throttle_scales_the_thrust_that_is_held_and_does_not_restart_one_that_has_ended() {
    let inputs =
        [(0.0, Input::Throttle(0.5)), (0.0, thrust(9.0, 0.0)), (1.0, Input::Throttle(0.2))];
    let mut world = played(builder().player(Player::new().thrust(4.0)), inputs, 0.5);
    assert_eq!(state(&world, "player").thrust, DVec2::new(2.0, 0.0));
    world.advance_to(2.0).unwrap();
    assert_eq!(state(&world, "player").thrust, DVec2::new(0.8, 0.0));
    [Input::Brake, Input::Throttle(1.0)]
        .into_iter()
        .for_each(|input| world.steer(world.player().unwrap(), input).unwrap());
    assert_eq!(state(&world, "player").thrust, DVec2::ZERO);
    assert_refused(world.input(9.0, Input::Throttle(1.5)), "from 0 to 1");
}

#[test]
fn a_scripted_paddle_keeps_the_velocity_that_it_is_given_and_bats_a_ball() {
    let (mut world, _) = watched();
    let paddle = world
        .spawn(&Object::scripted().rectangle(0.5, 3.0).solid(true).position([-3.0, 0.0]))
        .unwrap();
    let ball = world.spawn(&disc([0.0, 0.0], [0.0, 0.0])).unwrap();
    world.advance_to(1.0).unwrap();
    world.set_velocity(paddle, [5.0, 0.0]).unwrap();
    world.advance_to(2.0).unwrap();
    assert_at(world.state(paddle).unwrap().position, [2.0, 0.0], 1e-12);
    assert_at(world.state(ball).unwrap().velocity, [8.0, 0.0], 1e-9);
}

#[test]
fn a_ball_whose_centre_is_exactly_on_a_blocks_outline_is_eased_out() {
    let places = [-2.0, 0.0, 2.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| [x, y]));
    for place in places.filter(|&place| place != [0.0, 0.0]) {
        for winding in [1.0, -1.0] {
            let (mut world, _) = watched();
            let corners = [[-2.0, -1.0], [2.0, -1.0], [2.0, 1.0], [-2.0, 1.0]];
            let block = Object::scripted().polygon(corners.map(|[x, y]| [x, winding * y]));
            world.spawn(&block.filled(true)).unwrap();
            let ball = world.spawn(&Object::free().radius(0.35).position(place)).unwrap();
            world.advance_to(5.0).unwrap();
            let state = world.state(ball).unwrap();
            let beyond = (state.position.abs() - DVec2::new(2.0, 1.0)).max(DVec2::ZERO);
            assert!((beyond.length() - 0.35).abs() < 1e-3, "from {place:?} to {}", state.position);
            assert_eq!(state.velocity, DVec2::ZERO);
        }
    }
}

#[test]
fn a_body_that_is_moved_keeps_its_clock_and_is_seen_in_both_places_or_in_neither() {
    let (mut world, eye) = watched();
    let rock = world.spawn(&disc([50.0, 0.0], [0.0, 0.0])).unwrap();
    let images = |world: &mut World, time| {
        world.advance_to(time).unwrap();
        let view = world.view(eye, Sight::Seen).unwrap();
        let images = view.objects().filter(|object| object.id() == rock);
        images
            .filter_map(|image| Some((image.centre()?.position.x.round(), image.is_past())))
            .collect::<Vec<_>>()
    };
    assert_eq!(images(&mut world, 10.0), [(50.0, false)]);
    world.teleport(rock, [-20.0, 0.0]).unwrap();
    assert_eq!(images(&mut world, 11.0), [(50.0, true)]);
    assert_eq!(images(&mut world, 13.0), [(-20.0, false), (50.0, true)]);
    assert_eq!(images(&mut world, 20.0), [(-20.0, false)]);
    world.teleport(rock, [50.0, 0.0]).unwrap();
    assert_eq!(images(&mut world, 23.0), []);
    assert_eq!((images(&mut world, 26.0), world.clock(rock)), (vec![(50.0, false)], Ok(26.0)));
}

#[test]
fn a_pilot_that_is_moved_takes_its_load_and_its_thrust_along() {
    let mut world = played(
        builder().player(Player::new()).object(ball("load", [1.5, 0.0], [0.0, 0.0])),
        [(0.0, Input::Use), (1.0, thrust(1.0, 0.0))],
        2.0,
    );
    let (player, before) = (world.player().unwrap(), state(&world, "player"));
    assert_refused(world.teleport(world.id("load").unwrap(), [0.0, 0.0]), "being carried");
    world.teleport(player, [0.0, 40.0]).unwrap();
    assert!(
        world
            .view(player, Sight::Seen)
            .unwrap()
            .object(player)
            .unwrap()
            .at([0.5, 0.0].into())
            .is_some()
    );
    world.advance_to(3.0).unwrap();
    let after = state(&world, "player");
    assert!(after.velocity.x > before.velocity.x + 2.0 && after.position.y == 40.0);
    assert_at(state(&world, "load").position, after.position, 1e-9);
}

#[test]
fn a_block_that_stops_or_is_spawned_over_a_ball_does_not_keep_it() {
    let paddle = Object::scripted().rectangle(8.0, 1.0);
    for velocity in [[0.0, 0.0], [0.0, 0.3], [1.0, 1.7], [7.9, 0.0]] {
        for shape in [Object::free().radius(0.2), Object::free().rectangle(0.4, 0.4)] {
            let (mut stopped, _) = watched();
            let ball = stopped.spawn(&shape.position([2.7, 0.0]).velocity(velocity)).unwrap();
            let mut covered = stopped.clone();
            covered.spawn(&paddle).unwrap();
            let moving = stopped.spawn(&paddle.clone().velocity([8.0, 0.0])).unwrap();
            stopped.advance_to(0.001).unwrap();
            stopped.set_velocity(moving, [0.0, 0.0]).unwrap();
            for mut world in [stopped, covered] {
                world.advance_to(10.0).unwrap();
                let state = world.state(ball).unwrap();
                assert!(
                    state.position.abs().cmpgt(DVec2::new(4.19, 0.69)).any(),
                    "{velocity:?}: {state:?}"
                );
                assert!(
                    state.velocity.length() <= DVec2::from(velocity).length() + 1e-6,
                    "{velocity:?}: {state:?}"
                );
            }
        }
    }
}
