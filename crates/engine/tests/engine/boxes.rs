//! Free boxes and poles, against walls, discs and each other.

use crate::support::*;
use propertime::{BodyKind, Motion, Object, World};
use proptest::prelude::*;

#[test]
fn equal_free_boxes_and_poles_exchange_their_velocities() {
    for shape in [|body: Object| body.polygon(square(1.0)), |body: Object| body.rod(3.0)] {
        let body = |id| shape(Object::new(id).body(BodyKind::Free).solid(true));
        let world = played(
            builder().object(body("a").velocity([7.0, 0.0])).object(body("b").position([9.0, 0.0])),
            [],
            3.0,
        );
        assert_eq!(world.collisions(), 1);
        assert_at(state(&world, "a").velocity, [0.0, 0.0], 1e-9);
        assert_at(state(&world, "b").velocity, [7.0, 0.0], 1e-9);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn free_graphs_stay_in_their_room(
        a in velocity(9.9),
        b in velocity(9.9),
        restitution in prop_oneof![Just(1.0), 0.0..1.0],
    ) {
        let body = |id, velocity| {
            Object::new(id)
                .body(BodyKind::Free)
                .solid(true)
                .velocity(velocity)
                .restitution(restitution)
        };
        let scene = builder()
            .wall(room(6.0))
            .object(body("box", a).position([-3.0, 0.0]).polygon(square(1.0)))
            .object(body("pole", b).position([3.0, 1.0]).rod(3.0));
        let world = played(scene, [], 20.0);
        for name in ["box", "pole"] {
            prop_assert!(state(&world, name).position.abs().max_element() < 6.0, "{name}");
        }
    }
}

fn free_box(velocity: [f64; 2]) -> Object {
    Object::new("box").body(BodyKind::Free).solid(true).polygon(square(1.0)).velocity(velocity)
}

#[test]
fn a_box_leaves_the_middle_of_a_wall_and_an_exact_corner_as_a_ray_would() {
    for (velocity, until, leaving, bounces) in
        [([-5.3, -0.3], 2.5, [5.3, -0.3], 1), ([5.0, 5.0], 2.5, [-5.0, -5.0], 2)]
    {
        let world = played(
            World::builder(100.0).turns(false).wall(room(10.0)).object(free_box(velocity)),
            [],
            until,
        );
        assert_eq!(world.collisions(), bounces);
        assert_at(state(&world, "box").velocity, leaving, 1e-9);
    }
}

#[test]
fn a_box_that_a_wall_stops_dead_does_not_stay_grown_through_it() {
    let world =
        played(builder().wall(room(10.0)).object(free_box([8.0, 0.0]).restitution(0.0)), [], 20.0);
    assert_at(state(&world, "box").position, [9.0, 0.0], 1e-3);
}

#[test]
fn lossy_bodies_stay_in_a_box_that_spins_or_accelerates() {
    let drum = || Object::new("drum").polygon(square(10.0)).solid(true);
    for drum in [drum().spin(0.3), drum().then(Motion::Thrust([-0.15, -0.1].into(), 40.0))] {
        let scene = builder()
            .object(drum)
            .object(free_box([3.0, 0.0]).restitution(0.0))
            .object(ball("ball", [-5.0, 0.0], [2.0, 1.0]).restitution(0.0));
        let world = played(scene, [], 30.0);
        for name in ["box", "ball"] {
            assert!(
                state(&world, name).position.distance(state(&world, "drum").position) < 14.0,
                "{name}"
            );
        }
    }
}

#[test]
fn a_heavy_disc_hits_a_light_box_once_as_it_would_a_disc() {
    let [boxed, round] = [free_box([0.0, 0.0]), Object::disc("box", 1.0)].map(|target| {
        let world = played(
            builder()
                .object(ball("ball", [-9.0, 0.0], [8.0, 0.0]).mass(20.0))
                .object(target.mass(0.1)),
            [],
            2.0,
        );
        assert_eq!(world.collisions(), 1);
        state(&world, "box").velocity
    });
    assert_at(boxed, round, 1e-9);
}

#[test]
fn outlines_of_thousands_of_sides_meet_when_discs_would() {
    let body = |name, x: f64| {
        let free = Object::new(name).body(propertime::BodyKind::Free);
        ring(free.position([6.0 * x, 0.0]).velocity([-6.0 * x, 0.0]), 2000, 5.0)
    };
    // Each is contracted to a half length of 4 m.
    let scene = builder().object(body("left", -1.0)).object(body("right", 1.0));
    assert_eq!(played(scene.clone(), [], 1.0 / 3.0 - 1e-3).collisions(), 0);
    let world = played(scene, [], 1.0);
    assert_at(state(&world, "right").position, [8.0, 0.0], 0.05);
}
