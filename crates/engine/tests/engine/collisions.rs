//! Impacts between discs, edges and walls.

use crate::support::*;
use propertime::spacetime::{FourVelocity, Frame};
use propertime::{
    DVec2, Edge, Event, Happening, History, Motion, Object, Obstacle, Swarm, Wall, World,
};
use proptest::prelude::*;

#[test]
fn four_momentum_is_conserved_over_a_million_collisions() {
    // Two clouds fly through each other, with no wall to take momentum.
    let mut collisions = 0;
    for seed in 0.. {
        let restitution = [1.0, 0.9, 1.0, 0.5][seed as usize % 4];
        let cloud = |id, origin: [f64; 2]| {
            Swarm::new(id, 50, 50)
                .origin(origin)
                .pitch(1.5)
                .speed(8.0)
                .seed(seed)
                .restitution(restitution)
        };
        let scene = builder()
            .swarm(cloud("light", [0.0, 0.0]).radius(0.45))
            .swarm(cloud("heavy", [0.75, 0.75]).radius(0.5).mass(7.0));
        let mut world = scene.history(History::Present).build().unwrap();
        let before = four_momentum(&world);
        world.advance_to(if restitution == 1.0 { 4.0 } else { 0.3 }).unwrap();
        let after = four_momentum(&world);
        assert_near(after.0 / before.0, 1.0, 1e-12);
        assert_at(after.1 / before.0, before.1 / before.0, 1e-12);
        collisions += world.collisions();
        if collisions > 1_000_000 && seed >= 3 {
            break;
        }
    }
}

/// The same free or scripted body, written in the frame that moves with `frame`.
fn seen_from(frame: FourVelocity, body: Object, position: DVec2, velocity: DVec2) -> Object {
    let frame = Frame::new(Event::default(), frame);
    let (event, velocity) = (
        frame.coordinates(Event::new(0.0, position), C),
        frame.own_velocity(FourVelocity::from_beta(velocity / C).unwrap()).beta(),
    );
    body.position(event.space - velocity * event.ct).velocity(velocity * C)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_pairs_outcome_is_the_same_from_any_frame(
        a in velocity(9.5),
        b in velocity(9.5),
        miss in vector(1.2),
        frame in velocity(9.5),
        mass in 0.01..100.0,
        radius in 0.1..1.5,
        restitution in 0.0..1.0_f64,
        is_edge: bool,
    ) {
        // The edge's axes are the first frame's only if it is at rest there.
        let b = if is_edge { DVec2::ZERO } else { b };
        prop_assume!(a.distance(b) > 1.0);
        let [first, second] = [DVec2::ZERO, frame].map(|frame| {
            let frame = FourVelocity::from_beta(frame / C).unwrap();
            let arc = Object::new("b")
                .solid(true)
                .point("p", [-0.5, 0.2])
                .point("q", [0.6, -0.3])
                .edge(Edge::new("p", "q").radius(radius + 0.6));
            let other = if is_edge { arc } else { Object::disc("b", radius).mass(mass) };
            let disc = Object::disc("a", 0.5).restitution(restitution);
            let scene = builder()
                .object(seen_from(frame, disc, miss - 40.0 * a, a))
                .object(seen_from(frame, other, -40.0 * b, b));
            let mut world = scene.report_contacts(true).build().unwrap();
            let before = state(&world, "a");
            world.advance_to(1000.0).unwrap();
            // Only the first impact: the paths then differ by about R, so a second need not be alike.
            let impulse =
                world.take_happenings().into_iter().find_map(|happening| match happening {
                    Happening::Contact(contact) => Some(
                        contact.impulse
                            * if world.name(contact.object) == "a" { 1.0 } else { -1.0 },
                    ),
                    _ => None,
                });
            let mass = state(&world, "a").mass;
            let after = FourVelocity::from_proper(
                (before.momentum + impulse.unwrap_or_default()) / (mass * C),
            );
            (impulse.is_some(), frame.compose(after).beta(), mass)
        });
        prop_assert_eq!(first.0, second.0);
        prop_assert!(
            first.1.distance(second.1) < 1e-7 && (first.2 - second.2).abs() < 1e-7,
            "{first:?} {second:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn nothing_leaves_a_densely_packed_box(
        nines in 0.3..6.0_f64,
        mass_ratio in prop::sample::select(vec![1.0, 30.0, 1000.0]),
        restitution in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0],
        seed: u64,
        is_graph: bool,
    ) {
        let speed = C * (1.0 - 10_f64.powf(-nines));
        let rows = |id, y: f64| {
            Swarm::new(id, 7, 1)
                .origin([-3.3, y])
                .pitch(1.1)
                .speed(speed)
                .restitution(restitution)
                .seed(seed.wrapping_add(y.to_bits()))
        };
        let scene = (0..7).fold(builder(), |scene, row| {
            scene.swarm(
                rows(format!("row{row}"), -3.3 + 1.1 * f64::from(row)).mass(if row % 2 == 0 {
                    mass_ratio
                } else {
                    1.0
                }),
            )
        });
        let scene = if is_graph {
            scene.object(Object::new("box").polygon(square(3.9)).solid(true))
        } else {
            scene.wall(room(3.9))
        };
        let mut world = scene.history(History::Present).build().unwrap();
        for step in 1..=20 {
            world.advance_to(f64::from(step) * 0.1).unwrap();
            for id in world.objects() {
                let disc = world.state(id).unwrap();
                prop_assert!(
                    disc.position.abs().max_element() < 3.9 && disc.gamma.is_finite(),
                    "{} is at {}",
                    world.name(id),
                    disc.position
                );
            }
        }
    }
}

#[test]
fn the_grid_finds_the_same_collisions_as_trying_every_pair() {
    // With 31 bodies there is no grid. A 32nd, far away, brings one in and changes nothing else.
    let gas = || {
        builder()
            .wall(room(6.0))
            .swarm(Swarm::new("gas", 6, 5).origin([-5.0, -5.0]).pitch(1.5).speed(6.0))
            .object(Object::disc("big", 1.9).position([0.0, 3.9]))
    };
    let (all_pairs, gridded) = (
        played(gas(), [], 3.0),
        played(gas().object(ball("far", [1e3, 0.0], [0.0, 0.0])), [], 3.0),
    );
    assert!(all_pairs.collisions() > 200);
    assert_eq!(all_pairs.collisions(), gridded.collisions());
    assert_at(state(&all_pairs, "big").position, state(&gridded, "big").position, 1e-6);
}

#[test]
fn an_accelerating_edge_strikes_at_its_exact_time() {
    let paddle = Object::new("paddle")
        .solid(true)
        .point("p", [1.0, -3.0])
        .point("q", [1.0, 3.0])
        .edge(Edge::new("p", "q"));
    let scene = builder().object(paddle.then(Motion::Thrust([5.0, 0.0].into(), 9.0))).object(ball(
        "ball",
        [9.5, 0.0],
        [0.0, 0.0],
    ));
    // The edge rides the hyperbola of radius 21 about x = -20, and meets the rim at x = 9.
    let (time, beta) = (2.0, 20.0 / 29.0);
    let mut world = played(scene.report_contacts(true), [], 2.1);
    let Happening::Contact(contact) = world.take_happenings().remove(0) else {
        panic!("expected a contact")
    };
    assert_near(contact.event.time, time, 1e-10);
    assert_at(contact.event.position, [9.0, 0.0], 1e-9);
    assert_at(contact.normal, [1.0, 0.0], 1e-12);
    assert_at(contact.impulse, state(&world, "ball").momentum, 1e-9);
    assert_near(state(&world, "ball").velocity.x, C * 2.0 * beta / (1.0 + beta * beta), 1e-9);
}

#[test]
fn a_spinning_edge_strikes_with_the_speed_of_the_touched_place() {
    let scene = builder().object(Object::new("bat").rod(10.0).solid(true).spin(1.5)).object(ball(
        "ball",
        [0.0, 4.0],
        [0.0, 0.0],
    ));
    let beta = 1.5 * (16.0_f64 - 0.25).sqrt() / C;
    assert_near(
        state(&played(scene, [], 1.1), "ball").velocity.length(),
        C * 2.0 * beta / (1.0 + beta * beta),
        1e-9,
    );
}

#[test]
fn an_arc_reflects_about_its_normal() {
    let dome = Object::new("dome")
        .solid(true)
        .point("p", [-2.0, 0.0])
        .point("q", [2.0, 0.0])
        .edge(Edge::new("p", "q").radius(2.0));
    let world = played(
        World::builder(1e9).object(dome).object(ball("ball", [1.5, 9.0], [0.0, -1.0])),
        [],
        20.0,
    );
    assert_at(state(&world, "ball").velocity, [0.96, 0.28], 1e-9);
}

#[test]
fn a_running_world_takes_spawns_pushes_and_raycasts() {
    let mut world = played(builder().wall(Wall::new([[20.0, -1.0], [20.0, 1.0]])), [], 5.0);
    let id = world.spawn(&ball("new", [4.0, 0.0], [0.0, 0.0])).unwrap();
    assert!(world.spawn(&Object::new("new")).is_err());
    world.push(id, [40.0 / 3.0, 0.0]).unwrap();
    world.advance_to(6.0).unwrap();
    let hit = world.raycast([0.0, 0.0], [30.0, 0.0], None).unwrap();
    assert_eq!(hit.obstacle, Obstacle::Object(id));
    assert_at(hit.normal, DVec2::NEG_X, 1e-15);
    assert_near(hit.distance, 12.0 - 0.3, 1e-12);
    world.remove(id).unwrap();
    assert_eq!(world.raycast([0.0, 0.0], [30.0, 0.0], None).unwrap().obstacle, Obstacle::Wall(0));
}

#[test]
fn two_large_swarms_far_apart_stay_within_the_limit_on_work() {
    let swarm = |name, at: f64| propertime::Swarm::new(name, 200, 200).origin([at, at]).speed(5.0);
    let world = played(builder().swarm(swarm("near", 0.0)).swarm(swarm("far", 1e6)), [], 0.5);
    assert!(world.collisions() > 10_000, "{}", world.collisions());
}
