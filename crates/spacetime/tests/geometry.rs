//! Seeded properties of boosts, frames and worldlines.

use propertime_spacetime::{
    DVec2, Event, FourVector, FourVelocity, Frame, Locator, Piece, Sight, Surface, Worldline,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const C: f64 = 10.0;

fn vector(size: f64) -> impl Strategy<Value = DVec2> {
    (-size..size, -size..size).prop_map(|(x, y)| DVec2::new(x, y))
}

fn velocity() -> impl Strategy<Value = FourVelocity> {
    vector(2.5).prop_map(FourVelocity::from_rapidity)
}

fn frame() -> impl Strategy<Value = Frame> {
    (velocity(), velocity(), vector(30.0), -5.0..5.0)
        .prop_map(|(u, w, at, time)| Frame::new(Event::new(time, at), u).boosted_to(w))
}

fn four_vector() -> impl Strategy<Value = FourVector> {
    (-50.0..50.0, vector(50.0)).prop_map(|(ct, space)| FourVector::new(ct, space))
}

fn apart(a: FourVector, b: FourVector) -> f64 {
    (a.ct - b.ct).abs() + a.space.distance(b.space)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1905), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn intervals_survive_boosts(frame in frame(), x in four_vector()) {
        prop_assert!((frame.to_own(x).interval() - x.interval()).abs() < 1e-7);
        prop_assert!(apart(frame.to_world(frame.to_own(x)), x) < 1e-9);
    }

    #[test]
    fn a_boosted_frame_is_one_boost_after_the_other(
        a in frame(),
        w in velocity(),
        x in four_vector(),
    ) {
        prop_assert!(apart(a.boosted(w).to_world(x), a.to_world(w.boost(x))) < 1e-8);
    }

    #[test]
    fn relative_axes_lead_from_one_frame_to_the_other(
        a in frame(),
        b in frame(),
        x in four_vector(),
    ) {
        prop_assert!(apart(a.axes_of(&b).to_world(x), a.to_own(b.to_world(x))) < 1e-8);
    }

    #[test]
    fn clock_and_world_time_are_inverse(start in frame(), thrust in vector(8.0), tau in 0.0..6.0) {
        let piece = Piece::thrusting(start, 0.0, thrust);
        prop_assert!((piece.tau_at(piece.frame_at(tau, C).origin.time, C) - tau).abs() < 1e-11);
    }

    #[test]
    fn points_cross_on_the_surface_and_in_their_own_slice(
        start in frame(),
        eye in frame(),
        thrust in vector(4.0),
        at in vector(3.0),
        seen: bool,
    ) {
        let mut worldline = Worldline::new(Piece::coasting(start, 0.0));
        worldline.extend(Piece::thrusting(start, 0.0, thrust));
        worldline.extend(Piece::coasting(worldline.at_tau(3.0, C), 3.0));
        let surface = Surface::new(eye, if seen { Sight::Seen } else { Sight::Now }, C);
        let crossing = Locator::new(&surface, &worldline, at.length()).fixed(at).unwrap();
        let size = 1.0 + crossing.offset.space.length();
        let delay = if seen { crossing.offset.space.length() } else { 0.0 };
        prop_assert!((crossing.offset.ct + delay).abs() < 1e-8 * size);
        let event = worldline.at_tau(crossing.tau, C).event(FourVector::spatial(at), C);
        prop_assert!(apart(eye.coordinates(event, C), crossing.offset) < 1e-7 * size);
        // In one slice of a Born-rigid body, every point has the velocity of the centre.
        for crossing in [crossing, surface.cross(&worldline).unwrap()] {
            let velocity = eye.own_velocity(worldline.at_tau(crossing.tau, C).velocity);
            prop_assert!(apart(velocity.vector(), crossing.velocity.vector()) < 1e-7 * velocity.gamma());
        }
    }
}

#[test]
fn braking_from_a_gamma_of_a_million_keeps_its_digits() {
    let thrust = DVec2::new(C, 0.0);
    let fast = Piece::thrusting(Frame::at_rest(Event::default()), 0.0, thrust).frame_at(14.5, C);
    assert!(fast.velocity.gamma() > 9e5);
    let stopped = Piece::thrusting(fast, 14.5, -thrust).frame_at(29.0, C);
    assert!(stopped.velocity.proper().length() < 1e-13);
    assert!((stopped.origin.position.x / fast.origin.position.x - 2.0).abs() < 1e-13);
}

#[test]
fn everyday_speeds_keep_their_dilation() {
    let walk = FourVelocity::from_beta(DVec2::new(1e-8, 0.0)).unwrap();
    assert!((walk.gamma_minus_one() / 5e-17 - 1.0).abs() < 1e-12);
}
