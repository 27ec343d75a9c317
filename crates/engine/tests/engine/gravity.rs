//! Orbits and light against the textbooks.

use crate::support::*;
use propertime::{
    BodyKind, Cause, DVec2, Fate, Gravity, History, Input, Motion, Object, Player, Pulse, Rope,
    Sight, Transition, Wall, Waypoint, World, WorldBuilder, WorldError,
};
use std::f64::consts::{PI, TAU};

const REAL_C: f64 = 299_792_458.0;
const SUN: f64 = 1.327_124_4e20;
const SUN_RADIUS: f64 = 6.957e8;
const AU: f64 = 1.495_978_707e11;

/// A world round a black hole whose gm/c^2 is 1 m.
pub fn hole() -> WorldBuilder {
    builder().gravity(Gravity::Star { gm: C * C })
}

fn sun() -> WorldBuilder {
    World::builder(REAL_C).gravity(Gravity::Star { gm: SUN })
}

pub fn moon(position: [f64; 2], velocity: [f64; 2]) -> Object {
    Object::new("moon").body(BodyKind::Free).position(position).velocity(velocity)
}

fn circling(radius: f64) -> f64 {
    C / (radius - 2.0).sqrt()
}

#[test]
fn mercurys_perihelion_advances_by_43_seconds_of_arc_in_a_century() {
    let (axis, eccentricity) = (5.790_905e10, 0.205_63);
    let (nearest, period) = (axis * (1.0 - eccentricity), TAU * (axis * axis * axis / SUN).sqrt());
    let speed = (SUN * (1.0 + eccentricity) / nearest).sqrt();
    let mut world = played(
        sun().object(moon([nearest, 0.0], [0.0, speed])).history(History::All),
        [],
        415.5 * period,
    );
    let worldline = world.worldline(world.id("moon").unwrap()).unwrap().clone();
    let (mut before, mut after) = (414.9 * period, 415.1 * period);
    for _ in 0..60 {
        let frame = worldline.at_time(before.midpoint(after), REAL_C).frame;
        *(if frame.origin.position.dot(frame.velocity.proper()) < 0.0 {
            &mut before
        } else {
            &mut after
        }) = before.midpoint(after);
    }
    let advance = worldline.at_time(before, REAL_C).frame.origin.position.to_angle();
    let formula =
        415.0 * 6.0 * PI * SUN / (REAL_C * REAL_C * axis * (1.0 - eccentricity * eccentricity));
    assert_near(advance / formula, 1.0, 1e-4);
    assert_near(advance.to_degrees() * 3600.0, 43.0, 0.1);
    assert!(world.advance_to(416.0 * period).is_ok());
}

#[test]
fn starlight_that_grazes_the_sun_is_bent_by_1_75_seconds_of_arc() {
    let world = played(
        sun().pulse(Pulse::new("ray", [-10.0 * AU, SUN_RADIUS], [1.0, 0.0])),
        [],
        20.0 * AU / REAL_C,
    );
    let bend = -state(&world, "ray").velocity.to_angle();
    assert_near(bend / (4.0 * SUN / (REAL_C * REAL_C * SUN_RADIUS)), 1.0, 1e-4);
}

#[test]
fn light_that_passes_the_sun_is_late_by_shapiros_delay() {
    let (ours, theirs, miss) = (AU, 0.72 * AU, 20.0 * SUN_RADIUS);
    let [eye, venus] = [[ours, miss], [-theirs, miss]].map(DVec2::from);
    let world = sun()
        .object(Object::new("eye").position(eye))
        .object(Object::new("venus").position(venus))
        .build()
        .unwrap();
    let delay =
        -centre(&world, "eye", Sight::Seen, "venus").unwrap().time - (ours + theirs) / REAL_C;
    // To first order, along a straight line in these coordinates.
    let (mass, [r1, r2], apart) =
        (SUN / (REAL_C * REAL_C), [eye, venus].map(DVec2::length), ours + theirs);
    let formula = (2.0 * mass * ((r1 + r2 + apart) / (r1 + r2 - apart)).ln()
        - mass * (ours / r1 + theirs / r2))
        / REAL_C;
    assert_near(delay / formula, 1.0, 1e-4);
}

#[test]
fn the_last_stable_orbit_is_at_6_gm_over_c_squared() {
    let survives = |radius: f64| {
        let world =
            played(hole().object(moon([radius, 0.0], [-1e-3, circling(radius)])), [], 3000.0);
        world.state(world.id("moon").unwrap()).is_ok()
    };
    assert_eq!([5.9, 6.1].map(survives), [false, true]);
}

#[test]
fn energy_and_angular_momentum_hold_over_1000_turns() {
    let mut world = hole().object(moon([30.0, 0.0], [0.3, 1.4])).build().unwrap();
    let constants = |world: &World| {
        let moon = state(world, "moon");
        (
            moon.gamma * world.spacetime().chart(moon.position).lapse,
            moon.position.perp_dot(moon.momentum),
        )
    };
    let (before, mut turned) = (constants(&world), 0.0);
    while turned < 1000.0 * TAU {
        let from = state(&world, "moon").position;
        world.advance_to(world.time() + 3.0).unwrap();
        turned += from.angle_to(state(&world, "moon").position);
    }
    let after = constants(&world);
    assert_near(after.0 / before.0, 1.0, 1e-10);
    assert_near(after.1 / before.1, 1.0, 1e-10);
}

#[test]
fn axes_carried_round_an_orbit_precess_as_de_sitter_says() {
    let world = played(
        hole().object(moon([12.0, 0.0], [0.0, circling(12.0)])),
        [],
        TAU * 12_f64.powf(1.5) / C,
    );
    assert_near(
        state(&world, "moon").frame.turn.to_angle(),
        TAU * (1.0 - (1.0 - 3.0 / 12.0_f64).sqrt()),
        1e-9,
    );
}

#[test]
fn with_gravity_near_zero_the_answers_are_flat_spaces() {
    let ship = Object::new("ship")
        .position([20.0, 9.0])
        .velocity([-3.0, 1.0])
        .spin(1.0)
        .rod(4.0)
        .then(Motion::Thrust([1.0, -2.0].into(), 2.0))
        .then(Motion::Kick([0.0, 4.0].into()));
    let scene = builder()
        .player(Player::new().object(|body| body.position([10.0, 2.0])))
        .object(ship)
        .object(ball("a", [12.0, 5.0], [7.0, 0.0]))
        .object(ball("b", [22.0, 5.4], [-5.0, 0.0]).restitution(0.5))
        .object(ball("tied", [33.0, -9.0], [0.0, 5.0]))
        .object(Object::new("peg").position([30.0, -9.0]))
        .rope(Rope::new("tied", "peg"))
        .wall(Wall::new([[25.0, -5.0], [24.0, 4.0]]));
    let answers = |gravity| {
        let world = played(
            scene.clone().gravity(gravity),
            [(0.5, thrust(1.0, -0.1)), (2.5, thrust(0.0, 0.0))],
            6.0,
        );
        let mut answers = vec![DVec2::splat(world.collisions() as f64)];
        for view in [
            world.snapshot(),
            world.view(world.player().unwrap(), Sight::Now).unwrap(),
            world.view(world.player().unwrap(), Sight::Seen).unwrap(),
        ] {
            for object in view.objects() {
                let centre = object.centre().unwrap();
                let doppler = if view.sight() == Sight::Seen { centre.doppler } else { 0.0 };
                answers.extend([centre.position, centre.velocity, DVec2::new(centre.tau, doppler)]);
                answers.extend(object.points().map(|point| point.1.unwrap().position));
            }
        }
        answers
    };
    let flat = answers(Gravity::None);
    assert_eq!(flat[0].x, 2.0);
    for gravity in [
        Gravity::Uniform { g: 1e-11 },
        Gravity::Star { gm: 1e-10 },
        Gravity::Cone { deficit: 1e-11 },
    ] {
        let curved = answers(gravity);
        assert_eq!(curved.len(), flat.len());
        curved.into_iter().zip(&flat).for_each(|(curved, &flat)| assert_at(curved, flat, 1e-6));
    }
}

#[test]
fn an_orbit_that_cannot_meet_its_error_bound_is_an_error() {
    let orbiting = moon([12.0, 0.0], [0.0, circling(12.0)]);
    let mut too_strict = hole().tolerance(1e-18).object(orbiting.clone()).build().unwrap();
    assert!(matches!(too_strict.advance_to(1.0), Err(WorldError::Inaccurate { .. })));
    // So late that the world's clock can no longer tell one step from the next.
    let mut too_late = played(hole(), [], 1e18);
    too_late.spawn(&orbiting).unwrap();
    assert!(matches!(too_late.advance_to(2e18), Err(WorldError::Inaccurate { .. })));
}

#[test]
fn what_reaches_a_horizon_or_the_tip_ends_cleanly() {
    for (gravity, velocity) in [
        (Gravity::Star { gm: 100.0 }, [0.0, 1.0]),
        (Gravity::Uniform { g: 9.8 }, [3.0, 0.0]),
        (Gravity::Cone { deficit: 1.0 }, [-4.0, 0.0]),
    ] {
        let player = Player::new().object(|body| body.position([10.0, 0.0]).velocity(velocity));
        let pair = [moon([14.0, 0.0], velocity), ball("tied", [16.0, 0.0], velocity)];
        let ray = Pulse::new(
            "ray",
            [9.0, 0.0],
            if velocity[0] > 0.0 { [0.0, -1.0] } else { [-1.0, 0.0] },
        );
        let scene = pair
            .into_iter()
            .fold(builder().gravity(gravity).player(player).pulse(ray), WorldBuilder::object);
        let has_horizon = !matches!(gravity, Gravity::Cone { .. });
        let world = played(
            if has_horizon { scene.rope(Rope::new("moon", "tied")) } else { scene },
            [],
            1e6,
        );
        assert_eq!(world.outcome().unwrap().fate, Fate::Swallowed);
        assert!(
            world.objects().all(|id| world.state(id).is_err() && world.clock(id).unwrap() < 20.0),
            "{gravity:?}"
        );
    }
}

#[test]
fn a_fall_from_rest_takes_the_textbook_time_on_the_fallers_clock_and_freezes_for_others() {
    let mut world = played(
        hole()
            .object(moon([10.0, 0.0], [0.0, 0.0]))
            .object(Object::new("eye").position([30.0, 0.0])),
        [],
        10.0,
    );
    let seen = centre(&world, "eye", Sight::Seen, "moon").unwrap();
    assert!(seen.doppler < 1e-2);
    world.advance_to(50.0).unwrap();
    let angle = (2.0 * 2.0 / 10.0 - 1.0_f64).acos();
    let formula = (1000.0_f64 / 8.0).sqrt() * (angle + angle.sin()) / C;
    assert_near(world.clock(world.id("moon").unwrap()).unwrap(), formula, 1e-8);
    assert_near(seen.tau, formula, 0.01);
}

#[test]
fn starting_behind_a_horizon_is_refused() {
    let uniform = || builder().gravity(Gravity::Uniform { g: 10.0 });
    for scene in [
        hole().object(Object::new("lamp").position([1.9, 0.0])),
        hole().object(Object::new("rod").position([4.0, 0.0]).rod(9.0)),
        hole().wall(Wall::new([[-9.0, 1.0], [9.0, 1.0]])),
        uniform().object(moon([0.0, -10.0], [0.0, 9.0])),
    ] {
        assert!(matches!(scene.build().unwrap_err().cause, Cause::BehindHorizon { .. }));
    }
}

#[test]
fn a_route_under_gravity_ends_at_rest_on_the_place_that_was_meant() {
    for gravity in
        [Gravity::Star { gm: 100.0 }, Gravity::Uniform { g: 2.0 }, Gravity::Cone { deficit: 1.0 }]
    {
        for transition in [Transition::Instant, Transition::Accelerate(15.0)] {
            let player = Player::new()
                .transition(transition)
                .object(|body| body.position([12.0, 0.0]).velocity([1.0, 3.0]));
            let mut world = builder().gravity(gravity).player(player).build().unwrap();
            let route = [[3.0, 9.0], [-8.0, 5.0]]
                .map(|place| Waypoint::new(world.departure_point(place.into()).unwrap()));
            let preview = world.preview_route(&route).unwrap();
            world.input(0.0, Input::Route(route.into())).unwrap();
            world.advance_to(preview.end.time + 1e-9).unwrap();
            assert_at(state(&world, "player").position, [-8.0, 5.0], 1e-8);
            assert_at(state(&world, "player").velocity, [0.0, 0.0], 1e-7);
        }
    }
}

#[test]
fn a_player_who_thrusts_against_the_pull_hovers_and_ages_slowly() {
    let (radius, lapse) = (8.0, 0.75_f64.sqrt());
    let player = Player::new()
        .thrust(C * C / (radius * radius * lapse))
        .object(|body| body.position([radius, 0.0]));
    let player = state(&played(hole().player(player), [(0.0, thrust(1.0, 0.0))], 10.0), "player");
    assert_at(player.position, [radius, 0.0], 1e-9);
    assert_near(player.tau, 10.0 * lapse, 1e-9);
}

#[test]
fn a_bounce_near_a_star_keeps_the_orbits_energy() {
    let scene = hole().wall(Wall::new([[-20.0, 6.0], [20.0, 7.0]])).object(ball(
        "moon",
        [-3.0, 12.0],
        [1.0, 0.0],
    ));
    let energy = |world: &World| {
        state(world, "moon").gamma * world.spacetime().chart(state(world, "moon").position).lapse
    };
    let (before, after) = (scene.build().unwrap(), played(scene, [], 60.0));
    assert!(after.collisions() > 5);
    assert_near(energy(&after), energy(&before), 1e-10);
}

#[test]
fn mirror_images_stay_so_through_a_collision() {
    let scene = hole().object(ball("a", [12.0, 0.0], [0.0, circling(12.0)])).object(ball(
        "b",
        [-12.0, 0.0],
        [0.0, circling(12.0)],
    ));
    let world = played(scene, [], 9.0);
    assert_eq!(world.collisions(), 1);
    assert_at(
        state(&world, "a").position * DVec2::new(-1.0, 1.0),
        state(&world, "b").position,
        1e-9,
    );
}
