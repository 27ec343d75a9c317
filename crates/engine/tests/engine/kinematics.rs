//! Scripted motion and rest coordinates.

use crate::support::*;
use propertime::{DVec2, Motion, Object, Repeat, Sight};
use proptest::prelude::*;

fn motion() -> impl Strategy<Value = Motion> {
    prop_oneof![
        (0.0..2.0).prop_map(Motion::Coast),
        (vector(6.0), 0.0..2.0).prop_map(|(thrust, duration)| Motion::Thrust(thrust, duration)),
        velocity(8.0).prop_map(Motion::Kick),
    ]
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_rigid_bodys_own_slice_equals_its_rest_coordinates(
        start in velocity(9.0),
        steps in prop::collection::vec(motion(), 0..6),
        at in vector(2.0),
        spin in prop_oneof![Just(0.0), -3.0..3.0],
        tau in 0.0..9.0,
    ) {
        let body = Object::new("body").velocity(start).spin(spin).point("p", at);
        let mut world =
            builder().object(steps.iter().copied().fold(body, Object::then)).build().unwrap();
        let id = world.id("body").unwrap();
        world.advance_to_clock(id, tau).unwrap();
        let view = world.view_at(id, tau, Sight::Now).unwrap();
        let point = view.object(id).unwrap().points().next().unwrap().1.unwrap();
        // Just before a kick, the point's later self may cross this slice too, and is reported.
        let is_later_self =
            point.tau > tau + 1e-9 && steps.iter().any(|step| matches!(step, Motion::Kick(_)));
        prop_assume!(!is_later_self);
        prop_assert!(point.position.distance(DVec2::from_angle(spin * tau).rotate(at)) < 1e-9);
    }
}

#[test]
fn a_motion_that_repeats_is_the_same_as_one_written_out() {
    let round = [
        Motion::Thrust([3.0, 1.0].into(), 1.0),
        Motion::Kick([0.0, -2.0].into()),
        Motion::Thrust([-3.0, 1.0].into(), 1.0),
    ];
    let ship = |name, rounds: usize| {
        round
            .iter()
            .copied()
            .cycle()
            .take(3 * rounds)
            .fold(Object::new(name).rod(2.0), Object::then)
    };
    let eye = Object::new("eye").position([-60.0, 0.0]).velocity([9.0, 0.0]);
    let world = played(
        builder()
            .object(eye)
            .object(ship("repeats", 1).repeat(Repeat::Motion))
            .object(ship("written", 40)),
        [],
        1.0,
    );
    let [repeats, written] =
        ["repeats", "written"].map(|name| centre(&world, "eye", Sight::Now, name).unwrap());
    assert!(repeats.tau > 4.0, "the slice reaches past the rounds that the world has laid");
    assert_at(repeats.position, written.position, 1e-9);
}

#[test]
fn rest_coordinates_repeat() {
    let stroke = [(0.0, [1.0, 0.0]), (1.0, [3.0, 0.0]), (2.0, [1.0, 0.0])];
    let world = played(
        builder().object(Object::new("piston").moving_point("tip", stroke).repeat(Repeat::Points)),
        [],
        1000.25,
    );
    assert_at(points(&world, "piston")[0], [1.5, 0.0], 1e-9);
}

#[test]
fn a_long_bullet_fired_sideways_from_a_moving_gun_is_turned_and_sheared() {
    let bullet =
        Object::new("bullet").velocity([8.0, 0.0]).rod(2.0).then(Motion::Kick([0.0, 6.0].into()));
    let ends = points(&played(builder().object(bullet), [], 5.0), "bullet");
    // Along the gun's x axis it keeps its length. The gun's contraction shortens that, and the tilt of
    // the gun's slice shows its nose earlier, by beta_gun L / c, while it climbs at 0.6c.
    assert_at(ends[1] - ends[0], [2.0 * 0.6, -0.8 * 2.0 * 0.6], 1e-9);
}
