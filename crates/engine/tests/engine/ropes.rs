//! Ropes between objects.

use crate::support::*;
use propertime::spacetime::FourVelocity;
use propertime::{DVec2, History, Object, Rope, Sight};

#[test]
fn ten_minutes_on_an_undamped_rope_neither_lose_nor_gain_energy() {
    let rope = Rope::new("ball", "peg").length(4.0).damping(0.0);
    let scene = builder()
        .object(Object::new("peg"))
        .object(ball("ball", [4.0, 0.0], [0.0, 7.0]))
        .rope(rope);
    let mut world = scene.history(History::Present).build().unwrap();
    let start = state(&world, "ball");
    for minute in 1..=10 {
        world.advance_to(f64::from(minute) * 60.0).unwrap();
        let ball = state(&world, "ball");
        assert_near(
            ball.energy + 50.0 * (ball.position.length() - 4.0).max(0.0).powi(2),
            start.energy,
            2e-3,
        );
        assert_near(ball.position.perp_dot(ball.momentum), 4.0 * start.momentum.y, 1e-8);
    }
}

#[test]
fn a_chain_with_a_mass_ratio_of_1000_survives_a_hard_pull() {
    let links = ["peg", "l0", "l1", "l2", "weight"];
    let mut scene = builder()
        .object(Object::new("peg"))
        .object(ball("weight", [8.0, 0.0], [9.0, 3.0]).mass(10.0));
    for (index, pair) in (1..).zip(links.windows(2)) {
        scene = scene.rope(Rope::new(pair[0], pair[1]).stiffness(2000.0));
        if pair[1] != "weight" {
            scene =
                scene.object(ball(pair[1], [2.0 * f64::from(index), 0.0], [0.0, 0.0]).mass(0.01));
        }
    }
    let mut world = scene.history(History::Present).build().unwrap();
    let (energy, weight) = (four_momentum(&world).0, state(&world, "weight"));
    let kinetic = weight.energy / C - weight.mass * C;
    for step in 1..=10 {
        world.advance_to(f64::from(step) * 0.3).unwrap();
        assert!(
            four_momentum(&world).0 <= energy + 1e-6 * kinetic
                && state(&world, "weight").position.length() < 14.0
        );
    }
}

#[test]
fn a_roped_pair_at_speed_neither_gains_energy_nor_drives_itself() {
    let pair = builder().object(ball("a", [0.0, 2.0], [6.5, 0.0])).object(ball(
        "b",
        [0.0, -2.0],
        [5.5, 0.0],
    ));
    let mut world =
        pair.rope(Rope::new("a", "b").damping(0.0)).history(History::Present).build().unwrap();
    let before = four_momentum(&world);
    world.advance_to(300.0).unwrap();
    let after = four_momentum(&world);
    assert_at(after.1, before.1, 1e-9);
    assert_near(after.0, before.0, 1e-3);
}

#[test]
fn a_swing_round_a_moving_anchor_is_a_circle_in_the_anchors_frame() {
    let velocity = FourVelocity::from_beta(DVec2::new(0.0, 0.8))
        .unwrap()
        .compose(FourVelocity::from_beta(DVec2::new(0.0, 0.6)).unwrap());
    let scene = builder().object(Object::new("peg").velocity([0.0, 8.0])).object(ball(
        "ball",
        [5.0, 0.0],
        velocity.beta() * C,
    ));
    let mut world = scene.rope(Rope::new("ball", "peg").length(4.91)).build().unwrap();
    for step in 1..=10 {
        world.advance_to(f64::from(step) * 2.0).unwrap();
        let ball = centre(&world, "peg", Sight::Now, "ball").unwrap();
        assert_near(ball.position.length(), 5.0, 1e-3);
        assert_near(ball.velocity.length(), 6.0, 0.02);
    }
}
