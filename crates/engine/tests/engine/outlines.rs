//! Free outlines that meet other outlines.

use crate::support::*;
use propertime::{BodyKind, DVec2, Edge, Gravity, Object, State, Wall, World};
use proptest::prelude::*;

/// A free, open line through `corners`, turned by `angle`.
fn line(id: &str, corners: &[[f64; 2]], angle: f64) -> Object {
    let object = (0..).zip(corners).fold(Object::new(id), |object, (index, &corner)| {
        object.point(format!("p{index}"), DVec2::from_angle(angle).rotate(corner.into()))
    });
    let edge = |end: usize| Edge::new(format!("p{}", end - 1), format!("p{end}"));
    (1..corners.len()).map(edge).fold(object, Object::edge).body(BodyKind::Free).solid(true)
}

const ROD: &[[f64; 2]] = &[[-1.0, 0.0], [1.0, 0.0]];
const JOINTED: &[[f64; 2]] = &[[-1.0, 0.0], [-0.3, 0.0], [0.4, 0.0], [1.0, 0.0]];
const OFF_CENTRE: &[[f64; 2]] = &[[-1.0, 0.15], [1.0, 0.15]];
const BENT: [[f64; 2]; 3] = [[-0.3, 0.9], [-0.3, -0.3], [0.9, -0.3]];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn rods_that_meet_almost_flat_bounce_once_and_part(
        shape in prop::sample::select(vec![ROD, JOINTED, OFF_CENTRE]),
        (angle, tilt) in (0.0..6.3, prop_oneof![Just(0.0), -0.06..0.06]),
        (overhang, speed, slide) in (-1.6..1.6_f64, 0.2..3.0_f64, -0.5..0.5),
    ) {
        let turn = DVec2::from_angle(angle);
        let heading = turn.rotate(DVec2::new(slide, 1.0));
        let (start, velocity) = (turn * overhang + heading, heading * speed);
        let scene = builder()
            .object(line("a", shape, angle).velocity(velocity))
            .object(line("b", shape, angle + tilt).position(start).velocity(-velocity));
        let world = played(scene, [], 3.0 / speed);
        let [a, b] = ["a", "b"].map(|name| state(&world, name).position);
        prop_assert_eq!(world.collisions(), 1);
        prop_assert!(turn.perp_dot(b - a) > 2.0);
    }

    #[test]
    fn a_rod_that_clips_the_end_of_a_wall_bounces_once(
        (tilt, overhang, speed) in (-0.06..0.06, 0.0..0.95_f64, 0.2..6.0_f64),
    ) {
        let rod = line("rod", ROD, tilt).position([overhang * 0.5, 1.0]).velocity([0.0, -speed]);
        let ledge = Wall::new([[-3.0, 0.0], [-0.5 * overhang, 0.0]]);
        let world = played(builder().object(rod).wall(ledge), [], 3.0 / speed);
        prop_assert_eq!(world.collisions(), 1);
        prop_assert!(state(&world, "rod").position.y > 1.0);
    }
}

#[test]
fn a_rod_rattles_in_a_narrow_slot_and_stays_there() {
    for (width, velocity) in [(0.1, [0.0, 3.0]), (0.02, [0.3, 1.0]), (0.002, [1.0, 0.5])] {
        let walls = [[50.0, -width], [-50.0, -width], [-50.0, width], [50.0, width]];
        let scene = builder()
            .object(line("slot", &walls, 0.0).body(BodyKind::Scripted))
            .object(line("rod", ROD, 0.0).velocity(velocity));
        let world = played(scene, [], 3.0);
        assert!(world.collisions() > 20 && state(&world, "rod").position.y.abs() <= width);
    }
}

#[test]
fn a_plank_that_falls_on_a_plank_comes_to_rest_on_it() {
    let plank = |id, at| line(id, ROD, 0.0).position(at).restitution(0.3);
    let scene = (builder().gravity(Gravity::Uniform { g: 2.0 }))
        .object(plank("shelf", [0.0, 0.0]).body(BodyKind::Scripted))
        .object(plank("plank", [0.7, 1.0]));
    let plank = state(&played(scene, [], 8.0), "plank");
    assert_at(plank.position, [0.7, 0.0], 1e-3);
    assert!(plank.velocity.length() < 1e-6);
}

#[test]
fn a_plank_that_is_dropped_flat_on_a_floor_bounces_back_to_its_height() {
    let scene = (builder().gravity(Gravity::Uniform { g: 2.0 }))
        .wall(Wall::new([[-5.0, 0.0], [5.0, 0.0]]))
        .object(line("plank", ROD, 0.0).position([0.0, 1.0]));
    // It falls from 51 m to 50 m above the horizon.
    let fall = 5.0 * (51.0_f64 / 50.0).acosh();
    let world = played(scene, [], 8.0 * fall);
    assert_eq!(world.collisions(), 4);
    assert_at(state(&world, "plank").position, [0.0, 1.0], 1e-5);
}

#[test]
fn a_bent_body_cannot_pass_a_corner_that_has_its_centre_in_the_hollow() {
    let scene = builder()
        .object(line("inner", &BENT, 0.0).velocity([0.5, 0.0]))
        .object(line("outer", &BENT.map(|[x, y]| [1.1 * x, 1.1 * y]), -0.005).position([1.0, 0.2]));
    let world = played(scene, [], 6.0);
    assert_eq!(world.collisions(), 1);
    assert!(state(&world, "outer").velocity.x > 0.49);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_heap_of_outlines_stays_in_its_room_and_gains_no_energy(
        shape in 0..4,
        throws in prop::collection::vec((prop_oneof![Just(0.0), 0.0..6.3], velocity(4.0)), 5),
        is_dropped in any::<bool>(),
    ) {
        let scene = builder().gravity(Gravity::Uniform { g: 2.0 }).wall(room(4.0));
        let scene = (0..).zip(throws).fold(scene, |scene, (index, (angle, velocity))| {
            let id = format!("piece{index}");
            let piece = match shape {
                0 => line(&id, ROD, angle),
                1 => line(&id, JOINTED, angle),
                2 => line(&id, &BENT, angle),
                _ => ring(Object::new(id).body(BodyKind::Free), 20, 0.8),
            };
            let (column, row) = (f64::from(index % 2), f64::from(index / 2));
            let velocity = if is_dropped { DVec2::ZERO } else { velocity };
            let place = [2.3 * column + 0.7 * row - 2.0, 2.4 * row - 2.4];
            scene.object(piece.position(place).velocity(velocity).restitution(0.3))
        });
        let mut world = scene.build().unwrap();
        let states = |world: &World| -> Vec<State> {
            world.objects().map(|id| world.state(id).unwrap()).collect()
        };
        let energy = |world: &World| -> f64 {
            states(world).iter().map(|one| one.energy * (1.0 + 0.02 * one.position.y)).sum()
        };
        let before = energy(&world);
        // Between ticks a stepped body's velocity is up to half a tick behind its fall.
        let (weight, top_speed) = (5.0 * 2.0, (4.0_f64 * 4.0 + 2.0 * 2.0 * 8.0).sqrt());
        let step_error = weight * top_speed * 0.5 / 200.0;
        for step in 1..=80 {
            world.advance_to(0.1 * f64::from(step)).unwrap();
            prop_assert!(energy(&world) < before + step_error);
        }
        prop_assert!(states(&world).iter().all(|one| one.position.abs().max_element() < 4.0));
        let outlines = world.objects().flat_map(|id| world.outline(id).unwrap());
        prop_assert!(outlines.fold(0.0, |low, corner| corner.y.min(low)) > -4.1);
    }
}
