//! Whatever a fine sampling of the player's worldline says is met, the engine meets too, and no later.

use crate::support::*;
use propertime::device::{Laser, Lock};
use propertime::spacetime::{FourVector, FourVelocity, Frame, Worldline};
use propertime::{
    DVec2, Edge, Event, Goal, Gravity, History, Input, Motion, Object, Player, State, Window,
    World, WorldBuilder,
};
use proptest::prelude::*;

const SECONDS: f64 = 3.0;
const SAMPLES: u32 = 3000;

/// A flight through empty space.
#[derive(Clone, Debug)]
struct Flight {
    gravity: Gravity,
    drag: f64,
    velocity: DVec2,
    thrusts: Vec<DVec2>,
}

fn flight() -> impl Strategy<Value = Flight> {
    let gravity = prop::sample::select(vec![
        Gravity::None,
        Gravity::None,
        Gravity::Uniform { g: 1.0 },
        Gravity::Star { gm: 150.0 },
    ]);
    (
        gravity,
        prop_oneof![3 => Just(0.0), 1 => 0.0..1.0],
        velocity(9.99),
        prop::collection::vec(vector(1.0), 3),
    )
        .prop_map(|(gravity, drag, velocity, thrusts)| Flight {
            gravity,
            drag,
            velocity,
            thrusts,
        })
}

impl Flight {
    fn world(&self, furnish: impl FnOnce(WorldBuilder) -> WorldBuilder) -> World {
        let player = Player::new()
            .object(|body| body.position([45.0, 0.0]).velocity(self.velocity).radius(0.05));
        let scene =
            builder().gravity(self.gravity).drag(self.drag).history(History::All).player(player);
        let inputs = (0..)
            .zip(&self.thrusts)
            .map(|(step, &thrust)| (0.3 * f64::from(step), Input::Thrust(thrust)));
        played(furnish(scene), inputs, 0.0)
    }

    /// The player's state at even steps of world time.
    fn samples(&self) -> Vec<State> {
        let mut world = self.world(|scene| scene);
        let sample = |step| {
            world.advance_to(SECONDS * f64::from(step) / f64::from(SAMPLES)).unwrap();
            state(&world, "player")
        };
        (0..=SAMPLES).map(sample).collect()
    }
}

/// A range that holds `value`, and is as narrow as 2e-9.
fn hugging(value: f64, narrowness: f64) -> Window {
    let half = 10_f64.powf(-narrowness);
    Window { min: Some((value - half).max(0.0)), max: Some(value + half) }
}

/// A ray's worldline up to the end of the flight.
fn ray(world: &World, origin: Event, direction: DVec2) -> Worldline {
    let start = Frame::new(origin, FourVelocity::from_proper(direction.normalize() * 1e9));
    let mut worldline = world.spacetime().worldline(start, false);
    while worldline.last().end_time() < SECONDS {
        let Ok(piece) = world.spacetime().carry_on(worldline.last()) else { break };
        worldline.extend(piece);
    }
    worldline
}

/// The first sample at which a place that `light` gives for its time is well inside the player.
fn first_lit(samples: &[State], light: impl Fn(f64) -> Option<DVec2>) -> Option<f64> {
    let is_lit = |at: &&State| {
        light(at.frame.origin.time)
            .is_some_and(|place| at.frame.velocity.stretch(place - at.position).length() < 0.03)
    };
    samples.iter().find(is_lit).map(|at| at.frame.origin.time)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_ring_is_met_however_brief_the_graze_and_narrow_its_ranges(
        flight in flight(),
        chosen in 1..SAMPLES as usize,
        (radius, side) in (0.01..3.0_f64, prop::sample::select(vec![-1.0, 1.0_f64])),
        narrowness in prop::collection::vec(0.0..9.0_f64, 4),
    ) {
        let at = flight.samples()[chosen];
        let aside = at.velocity.perp().normalize() * side * radius * (1.0 - 10_f64.powf(-narrowness[0]));
        let goal = Goal::new(at.position + aside)
            .radius(radius)
            .world_time(hugging(at.frame.origin.time, narrowness[1]))
            .own_time(hugging(at.tau, narrowness[2]))
            .speed(hugging(at.velocity.length(), narrowness[3]));
        let mut world = flight.world(|scene| scene.goal(goal));
        world.advance_to(at.frame.origin.time).unwrap();
        prop_assert!(world.outcome().is_some());
    }

    #[test]
    fn a_moving_lock_opens_however_narrow_its_ranges(
        flight in flight().prop_map(|flight| Flight { gravity: Gravity::None, ..flight }),
        chosen in 1..SAMPLES as usize,
        (zone, velocity, heading) in (0.01..3.0_f64, velocity(9.9), vector(1.0)),
        narrowness in prop::collection::vec(0.0..9.0_f64, 3),
    ) {
        let at = flight.samples()[chosen];
        let (time, moving) = (at.frame.origin.time, FourVelocity::from_beta(velocity / C).unwrap());
        let aside = moving.contract(heading.normalize()) * zone * (1.0 - 10_f64.powf(-narrowness[0]));
        let (lag, half) = (time / moving.gamma() - at.tau, 10_f64.powf(-narrowness[2]));
        let lock = Lock::for_pilots().zone(zone).age(hugging(at.tau, narrowness[1])).lag(Window { min: Some(lag - half), max: Some(lag + half) });
        let object = Object::new("lock").position(at.position + aside - velocity * time).velocity(velocity).device(lock);
        let mut world = flight.world(|scene| scene.object(object));
        world.advance_to(time).unwrap();
        prop_assert!(world.is_on(world.id("lock").unwrap()));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// One ray of the laser is aimed to meet the player at a sample.
    #[test]
    fn a_beam_from_a_moving_and_turning_laser_is_met(
        flight in flight(),
        (chosen, part) in (1500..SAMPLES as usize, 0.1..0.9_f64),
        (heading, velocity, thrust, spin) in (vector(1.0), velocity(8.0), vector(3.0), prop_oneof![Just(0.0_f64), -3.0..3.0]),
    ) {
        let (samples, empty) = (flight.samples(), flight.world(|scene| scene));
        let at = samples[chosen];
        // Light that leaves the player the other way finds a place from which the player can be hit.
        let (time, sent) = (at.frame.origin.time, part * at.frame.origin.time);
        let far = ray(&empty, Event::new(sent, at.position), heading).at_time(time, C).frame;
        let (velocity, thrust) = if flight.gravity == Gravity::None { (velocity, thrust) } else { (DVec2::ZERO, DVec2::ZERO) };
        let cart = |position| Object::new("laser").position(position).velocity(velocity).then(Motion::Thrust(thrust, 9.0)).spin(spin);
        let then = state(&played(builder().gravity(flight.gravity).object(cart(far.origin.position)), [], sent), "laser");
        let aim = then.frame.to_own(FourVector::new(1.0, -far.velocity.beta())).space;
        let laser = Laser::new(DVec2::from_angle(-then.angle).rotate(aim));
        let mut world = flight.world(|scene| scene.object(cart(2.0 * far.origin.position - then.position).device(laser)));

        let sampled = ray(&empty, Event::new(sent, far.origin.position), -far.velocity.beta());
        let lit = first_lit(&samples, |time| (time > sent).then(|| sampled.at_time(time, C).frame.origin.position));
        prop_assert!(lit.is_some());
        world.advance_to(lit.unwrap()).unwrap();
        prop_assert!(world.outcome().is_some());
    }

    #[test]
    fn a_beam_off_a_moving_mirror_is_met(
        flight in flight().prop_map(|flight| Flight { gravity: Gravity::None, ..flight }),
        chosen in 2500..SAMPLES as usize,
        (heading, tilt, velocity, spin) in (vector(1.0), -1.0..1.0_f64, velocity(5.0), prop_oneof![Just(0.0_f64), -1.0..1.0]),
    ) {
        let at = flight.samples()[chosen];
        // A ray is sent at 0.5 s, and meets the middle of the mirror at 1.5 s.
        let (time, leaving) = (at.frame.origin.time, heading.normalize());
        let middle = Event::new(1.5, at.position - leaving * C * (time - 1.5));
        let frame = Frame::new(middle, FourVelocity::from_beta(velocity / C).unwrap());
        let reflected = frame.to_own(FourVector::new(1.0, leaving));
        let normal = DVec2::from_angle(tilt).rotate(reflected.space.normalize());
        let incoming = frame.to_world(FourVector::new(reflected.ct, reflected.space - normal * (2.0 * normal.dot(reflected.space))));
        let end = DVec2::from_angle(-spin * 1.5 / frame.velocity.gamma()).rotate(normal.perp()) * 0.2;
        let mirror = Object::new("mirror").position(middle.position - velocity * 1.5).velocity(velocity).spin(spin);
        let mirror = mirror.point("p", end).point("q", -end).edge(Edge::new("p", "q")).solid(true).mirror(true);
        let laser = Object::new("laser").position(middle.position - incoming.space.normalize() * C).device(Laser::new(incoming.space));
        let mut world = flight.world(|scene| scene.object(mirror).object(laser));
        world.advance_to(time).unwrap();
        prop_assert!(world.outcome().is_some() || world.collisions() > 0);
    }
}
