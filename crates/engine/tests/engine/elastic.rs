//! Elastic bodies.

use crate::support::*;
use propertime::{
    BodyKind, Cause, DVec2, Edge, Happening, History, Motion, Object, Rope, Wall, World,
};

/// A chain of `count` points, `gap` apart and of 1 kg each.
fn chain(count: u32, gap: f64, edge: impl Fn(Edge) -> Edge) -> Object {
    let body = Object::new("rod").body(BodyKind::Elastic).mass(count.into());
    let body = (0..count).fold(body, |body, index| {
        body.point(
            format!("p{index}"),
            [gap * (f64::from(index) - f64::from(count - 1) / 2.0), 0.0],
        )
    });
    (1..count).fold(body, |body, index| {
        body.edge(edge(Edge::new(format!("p{}", index - 1), format!("p{index}"))))
    })
}

fn strains(world: &World) -> Vec<f64> {
    world
        .snapshot()
        .object(world.id("rod").unwrap())
        .unwrap()
        .edges()
        .map(|edge| edge.strain)
        .collect()
}

#[test]
fn a_compression_wave_runs_down_a_struck_rod_at_a_quarter_of_c() {
    let rod = chain(31, 1.0, |edge| edge.damping(0.0)).solid(true);
    let mut world =
        played(builder().object(rod).object(ball("ball", [-15.6, 0.0], [0.5, 0.0])), [], 0.0);
    for (time, edge) in [(4.2, 10.0), (8.2, 20.0)] {
        world.advance_to(time).unwrap();
        let strains = strains(&world);
        let tightest =
            (0..strains.len()).min_by(|&a, &b| strains[a].total_cmp(&strains[b])).unwrap();
        assert_near(tightest as f64, edge - 1.0, 1.0);
        assert!(strains[tightest] < -0.02 && strains[29].abs() < 1e-4);
    }
}

#[test]
fn left_alone_a_ringing_body_neither_gains_energy_nor_drives_itself() {
    for (speed, damping) in [(0.0, 0.0), (6.0, 0.0), (6.0, 0.5)] {
        let rod = chain(5, 1.0, |edge| edge.length(1.2).damping(damping))
            .velocity([speed, 0.0])
            .spin(0.3);
        let mut world = builder().object(rod).history(History::Present).build().unwrap();
        assert!(state(&world, "rod").mass > 5.004, "the springs' energy is mass");
        // Measured from the points, since the centre of a body that is left alone coasts by rule.
        let mut measure = |from: f64| {
            let (mut energy, mut offset) = (0.0, DVec2::ZERO);
            for step in 0..2000 {
                world.advance_to(from + f64::from(step) * 0.05).unwrap();
                let view = world.snapshot();
                let gamma = |speed: f64| (1.0 - (speed / C).powi(2)).sqrt().recip();
                let kinetic = view
                    .object(world.id("rod").unwrap())
                    .unwrap()
                    .points()
                    .map(|point| (gamma(point.1.unwrap().velocity.length()) - gamma(speed)) * C * C)
                    .sum::<f64>();
                let springs = strains(&world)
                    .iter()
                    .map(|strain| 0.5 * (0.25 * C * strain).powi(2))
                    .sum::<f64>();
                energy += (kinetic + springs / gamma(speed)) / 2000.0;
                offset += (points(&world, "rod").iter().sum::<DVec2>() / 5.0
                    - DVec2::X * speed * world.time())
                    / 2000.0;
            }
            (energy, offset)
        };
        let (early, late) = (measure(0.0), measure(400.0));
        if damping == 0.0 {
            assert_near(late.0 / early.0, 1.0, 0.01);
        } else {
            assert!(late.0 < early.0);
        }
        assert_at(late.1, early.1, 0.02);
    }
}

#[test]
fn a_spinning_elastic_body_has_spun_for_ever_before() {
    let world = builder().object(chain(2, 2.0, |edge| edge).spin(0.5)).build().unwrap();
    let view = world.snapshot_at(-20.0).unwrap();
    let end = view.object(world.id("rod").unwrap()).unwrap().points().last().unwrap().1.unwrap();
    assert_at(end.position, DVec2::from_angle(-10.0), 1e-9);
}

#[test]
fn an_undisturbed_moving_body_keeps_its_contracted_shape_at_no_cost() {
    let ends = points(
        &played(builder().object(chain(2, 2.0, |edge| edge).velocity([6.0, 0.0])), [], 1e6),
        "rod",
    );
    assert_at(ends[1] - ends[0], [1.6, 0.0], 1e-8);
}

#[test]
fn a_glancing_blow_gives_spin_and_conserves_four_momentum() {
    let scene = builder().object(chain(2, 2.0, |edge| edge).solid(true)).object(ball(
        "ball",
        [0.5, -2.0],
        [0.0, 3.0],
    ));
    let (before, world) = (four_momentum(&scene.build().unwrap()), played(scene, [], 1.0));
    let ends = points(&world, "rod");
    assert!(world.collisions() > 0 && (ends[1] - ends[0]).to_angle() > 0.1);
    assert_at(four_momentum(&world).1, before.1, 1e-9);
    assert_near(four_momentum(&world).0, before.0, 1e-5);
}

#[test]
fn an_elastic_body_bounces_off_a_wall() {
    let body = Object::new("rod")
        .body(BodyKind::Elastic)
        .solid(true)
        .polygon(square(1.0))
        .edge(Edge::new("p0", "p2"))
        .edge(Edge::new("p1", "p3"));
    let world = played(builder().wall(room(4.0)).object(body.velocity([1.5, 0.4])), [], 30.0);
    assert!(
        world.collisions() > 4
            && points(&world, "rod").iter().all(|point| point.abs().max_element() < 4.0)
    );
}

#[test]
fn bells_thread_stretches_and_snaps() {
    let ship =
        |id, x: f64| Object::new(id).position([x, 0.0]).then(Motion::Thrust(DVec2::X * 0.2, 100.0));
    let thread = chain(5, 1.0, |edge| edge.breaks_at(0.3).damping(1.0));
    let knot = |ship, point| Rope::new(ship, point).length(0.0);
    let scene = builder()
        .object(ship("rear", -2.0))
        .object(ship("front", 2.0))
        .object(thread)
        .rope(knot("rear", "rod.p0"))
        .rope(knot("front", "rod.p4"));
    let mut world = played(scene, [], 25.0);
    // The ships keep their gap on the ground, so its proper length grows by gamma.
    let gamma = state(&world, "rear").gamma;
    assert_near(strains(&world).iter().sum::<f64>() / 4.0, gamma - 1.0, 0.01);
    assert!(world.take_happenings().is_empty());
    world.advance_to(50.0).unwrap();
    assert!(matches!(world.take_happenings()[..], [Happening::Snapped(_), ..]));
}

#[test]
fn a_solid_ring_of_thousands_of_points_stays_within_the_limit_on_work() {
    let body = Object::new("ring").body(BodyKind::Elastic).mass(3000.0).velocity([3.0, 0.0]);
    let world = played(builder().object(ring(body, 3000, 480.0)), [], 0.1);
    assert_at(state(&world, "ring").position, [0.3, 0.0], 1e-9);
}

/// The most by which the far end of a rod of `count` points strays from the continuous rod's, as that hits
/// a wall at 0.02c, in parts of the greatest shortening.
///
/// The far end goes on until the wave from the wall reaches it, and then goes back as fast as it came. The
/// wave goes through the rod's rest length at the speed of sound.
fn error_against_a_wall(count: u32) -> f64 {
    let (length, speed, sound) = (10.0, 0.2, 0.25 * C);
    let gap = length / f64::from(count - 1);
    let rod = chain(count, gap, |edge| edge.stiffness((sound / gap).powi(2)).damping(0.0));
    let rod = rod.solid(true).position([0.5 * length + 0.1, 0.0]).velocity([-speed, 0.0]);
    let mut world =
        builder().wall(Wall::new([[0.0, -1.0], [0.0, 1.0]])).object(rod).build().unwrap();
    let ends = |world: &World| [0, count as usize - 1].map(|end| points(world, "rod")[end].x);
    let ([near, far], crossing) = (ends(&world), length / sound);
    let turns_back = near / speed + crossing;
    let error = |step: u32| {
        let time = (turns_back + crossing) * f64::from(step) / 200.0;
        world.advance_to(time).unwrap();
        (ends(&world)[1] - (far - speed * (turns_back - (time - turns_back).abs()))).abs()
    };
    (1..=200).map(error).fold(0.0, f64::max) / (speed * crossing)
}

#[test]
fn a_rod_that_hits_a_wall_comes_nearer_to_the_closed_form_with_finer_points() {
    let counts = [11, 41, 161];
    let errors = counts.map(error_against_a_wall);
    // A front on a chain of n points spreads over n^(1/3) of them.
    assert!(
        counts.iter().zip(errors).all(|(&count, error)| error < f64::from(count).powf(-2.0 / 3.0)),
        "{errors:?}"
    );
    assert!(errors.is_sorted_by(|coarse, fine| fine < coarse), "{errors:?}");
}

#[test]
fn two_bodies_that_crash_keep_their_four_momentum_at_any_speed() {
    for drift in [0.0_f64, 6.0, 9.9] {
        let jelly = |id, side: f64| {
            let body = Object::new(id).body(BodyKind::Elastic).solid(true).polygon(square(0.5));
            let across = 0.4 * (C * C - drift * drift).sqrt();
            body.edge(Edge::new("p0", "p2"))
                .position([0.02 * side, 2.0 * side])
                .velocity([drift, -across * side])
        };
        let scene = builder().object(jelly("a", 1.0)).object(jelly("b", -1.0));
        let (before, world) = (four_momentum(&scene.build().unwrap()), played(scene, [], 20.0));
        assert!(state(&world, "a").mass > 1.001);
        assert_near(four_momentum(&world).0 / before.0, 1.0, 1e-9);
        assert_at(four_momentum(&world).1 / before.0, before.1 / before.0, 1e-9);
    }
}

#[test]
fn a_spring_above_its_cap_is_refused_with_the_largest_value_allowed() {
    let scene = builder().object(chain(2, 0.5, |edge| edge.stiffness(30.0)));
    assert_eq!(scene.build().unwrap_err().cause, Cause::AboveCap { value: 30.0, cap: 25.0 });
    assert!(scene.lowers_to_caps(true).build().is_ok());
}
