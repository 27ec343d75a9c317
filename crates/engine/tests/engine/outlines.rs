//! Free outlines that meet other outlines.

use crate::support::*;
use propertime::{BodyKind, DVec2, Edge, Gravity, Object, Wall};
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
