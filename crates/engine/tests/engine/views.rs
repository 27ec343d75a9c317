//! Views in flat spacetime.

use crate::support::*;
use propertime::{DVec2, Motion, Object, Player, Resolution, Sight, Sighting, Wall};
use proptest::prelude::*;

fn distance_to_runs(point: DVec2, runs: &[Vec<Sighting>]) -> f64 {
    let to_segment = |pair: &[Sighting]| {
        let (from, along) = (pair[0].position, pair[1].position - pair[0].position);
        point.distance(
            from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0),
        )
    };
    runs.iter().flat_map(|run| run.windows(2)).map(to_segment).fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn traced_edges_stay_within_the_tolerance(
        eye in velocity(9.9),
        start in velocity(9.0),
        at in vector(6.0),
        push in vector(5.0),
        spin in -2.0..2.0,
        seen: bool,
    ) {
        let rod = Object::new("rod")
            .position(at)
            .velocity(start)
            .spin(spin)
            .rod(8.0)
            .then(Motion::Thrust(push, 2.0));
        let world = played(builder().object(Object::new("eye").velocity(eye)).object(rod), [], 0.5);
        let view = world
            .view(world.id("eye").unwrap(), if seen { Sight::Seen } else { Sight::Now })
            .unwrap();
        let (rod, mut runs) = (view.object(world.id("rod").unwrap()).unwrap(), Vec::new());
        rod.trace_edges(Resolution::new(0.01, 1000.0), |_, run| runs.push(run.to_vec()));
        for step in -100..=100 {
            let spoke = |tau: f64| DVec2::from_angle(spin * tau) * (f64::from(step) / 25.0);
            let place = rod.along(|tau| propertime::spacetime::RestState {
                at: spoke(tau),
                rate: spoke(tau).perp() * spin,
            });
            let place = place.unwrap().position;
            prop_assert!(place.length() > 1000.0 || distance_to_runs(place, &runs) <= 0.01);
        }
    }
}

#[test]
fn a_torn_edge_is_not_drawn_across_the_gap() {
    let pole = Object::new("pole")
        .rod(10.0)
        .then(Motion::Coast(1.0))
        .then(Motion::Kick([8.0, 5.0].into()));
    let world = played(builder().object(pole), [], 0.7);
    let (view, mut runs) = (world.snapshot(), Vec::new());
    view.object(world.id("pole").unwrap())
        .unwrap()
        .trace_edges(Resolution::new(0.01, 100.0), |_, run| runs.push(run.to_vec()));
    assert_eq!(runs.len(), 2);
    for run in runs {
        assert!(run.iter().all(|point| point.velocity == run[0].velocity));
    }
}

#[test]
fn a_view_at_speed_1e_minus_12_is_the_view_at_rest() {
    for sight in [Sight::Now, Sight::Seen] {
        let [still, creeping] = [0.0, 1e-12].map(|speed| {
            let post = Object::new("post").position([3.0, 4.0]).velocity([1.0, 2.0]);
            centre(
                &played(
                    builder().object(Object::new("eye").velocity([speed, 0.0])).object(post),
                    [],
                    1.0,
                ),
                "eye",
                sight,
                "post",
            )
            .unwrap()
        });
        assert_at(still.position, creeping.position, 1e-10);
        assert_near(still.doppler, creeping.doppler, 1e-10);
    }
}

#[test]
fn the_two_sides_of_a_spinning_wheel_have_opposite_shifts() {
    let wheel = Object::new("wheel")
        .position([0.0, 1e6])
        .spin(3.0)
        .point("left", [-2.0, 0.0])
        .point("right", [2.0, 0.0]);
    let world = played(builder().object(Object::new("eye")).object(wheel), [], 1e5);
    let view = world.view(world.id("eye").unwrap(), Sight::Seen).unwrap();
    let shifts: Vec<_> = view
        .object(world.id("wheel").unwrap())
        .unwrap()
        .points()
        .map(|point| point.1.unwrap().doppler)
        .collect();
    assert_near(shifts[0], 2.0, 1e-4);
    assert_near(shifts[1], 0.5, 1e-4);
}

#[test]
fn a_clock_that_is_approached_quickens_by_the_factor_of_its_colour() {
    let mut world = played(
        builder()
            .object(Object::new("eye").velocity([8.0, 0.0]))
            .object(Object::new("lamp").position([900.0, 0.0])),
        [],
        0.0,
    );
    let before = centre(&world, "eye", Sight::Seen, "lamp").unwrap();
    world.advance_to_clock(world.id("eye").unwrap(), 1.0).unwrap();
    assert_near(
        centre(&world, "eye", Sight::Seen, "lamp").unwrap().tau - before.tau,
        before.doppler,
        1e-9,
    );
    assert_near(before.doppler, 3.0, 1e-12);
}

#[test]
fn what_is_destroyed_far_away_stays_in_sight_until_its_last_light_arrives() {
    let mut world = played(
        builder().object(Object::new("eye")).object(ball("far", [100.0, 0.0], [0.0, 0.0])),
        [],
        5.0,
    );
    world.remove(world.id("far").unwrap()).unwrap();
    world.advance_to(14.99).unwrap();
    assert!(
        centre(&world, "eye", Sight::Seen, "far").is_some()
            && centre(&world, "eye", Sight::Now, "far").is_none()
    );
    world.advance_to(15.01).unwrap();
    assert!(centre(&world, "eye", Sight::Seen, "far").is_none());
}

#[test]
fn light_that_left_minutes_ago_shows_the_state_of_then_and_older_history_is_dropped() {
    let scene = || {
        builder()
            .wall(room(1.0))
            .object(ball("ball", [0.0, 0.0], [7.0, 3.0]))
            .object(Object::new("eye").position([3000.0, 0.0]))
    };
    let world = played(scene(), [], 2000.0);
    let seen = centre(&world, "eye", Sight::Seen, "ball").unwrap();
    assert_near(seen.time, 1700.0, 0.2);
    assert_at(
        seen.position + DVec2::new(3000.0, 0.0),
        state(&played(scene(), [], seen.time), "ball").position,
        1e-8,
    );
    let kept = world.worldline(world.id("ball").unwrap()).unwrap().piece_count() as u64;
    assert!(kept < world.collisions() / 4, "{kept} of {}", world.collisions());
}

#[test]
fn the_back_of_a_passing_opaque_box_comes_into_view() {
    let faces = |speed: f64| {
        // Its light leaves while it is still short of the eye's line.
        let body = Object::new("box")
            .position([-3.0, 10.0])
            .velocity([speed, 0.0])
            .polygon(square(1.0))
            .opaque(true);
        let world =
            played(builder().object(Object::new("eye")).object(body), [], 109_f64.sqrt() / C);
        let (view, mut faces) =
            (world.view(world.id("eye").unwrap(), Sight::Seen).unwrap(), Vec::new());
        view.object(world.id("box").unwrap())
            .unwrap()
            .trace_edges(Resolution::new(0.01, 100.0), |edge, _| faces.push(edge));
        faces
    };
    let (near_side, front, back) = (0, 1, 3);
    assert_eq!(faces(0.0), [near_side, front]);
    assert_eq!(faces(9.0), [near_side, back]);
}

#[test]
fn another_objects_view_never_shows_the_players_unplayed_future() {
    let scene = builder()
        .player(Player::new())
        .object(Object::new("train").position([-50.0, 0.0]).velocity([8.0, 0.0]));
    let mut world = played(scene.wall(Wall::new([[5.0, 1.0], [5.0, 2.0]])), [], 1.0);
    assert!(centre(&world, "train", Sight::Now, "player").is_none());
    assert!(centre(&world, "train", Sight::Seen, "player").is_some());
    world.close_inputs();
    assert!(centre(&world, "train", Sight::Now, "player").unwrap().time > 1.0);
}

#[test]
fn home_and_the_player_itself_stay_in_place_however_long_thrust_is_held() {
    let home = at("home", 0.0, 0.0).point("gate", [0.0, 3.0]);
    let mut world = played(
        builder().player(propertime::Player::new()).object(home),
        [(0.0, thrust(1.0, 0.0))],
        0.0,
    );
    let player = world.player().unwrap();
    for tau in [20.0, 30.0, 40.0] {
        world.advance_to_clock(player, tau).unwrap();
        // The horizon is c^2/a behind, and light from there has left when it was half as far.
        let (now, seen) = (
            -20.0 * (1.0 - (0.5 * tau).cosh().recip()),
            -10.0 * (1.0 - (-0.5 * tau).exp()).powi(2),
        );
        for (sight, x) in [(Sight::Now, now), (Sight::Seen, seen)] {
            let view = world.view(player, sight).unwrap();
            assert_at(
                view.object(world.id("home").unwrap()).unwrap().centre().unwrap().position,
                [x, 0.0],
                1e-5,
            );
            assert_at(view.place(DVec2::ZERO).unwrap().position, [x, 0.0], 1e-5);
            assert_at(
                view.object(player).unwrap().at(DVec2::Y * 0.5).unwrap().position,
                [0.0, 0.5],
                0.01,
            );
        }
        let view = world.view(player, Sight::Now).unwrap();
        let gate = view.object(world.id("home").unwrap()).unwrap().points().next().unwrap().1;
        assert_at(gate.unwrap().position, [now, 3.0], 1e-5);
    }
}

#[test]
fn a_view_that_cannot_be_worked_out_says_why() {
    let moon = Object::disc("moon", 0.1).position([10.0, 0.0]).velocity([0.0, 3.5]);
    let scene = builder()
        .gravity(propertime::Gravity::Star { gm: 100.0 })
        .object(moon)
        .object(at("eye", 1e9, 0.0));
    let world = scene.build().unwrap();
    let failure = world.view(world.id("eye").unwrap(), Sight::Seen).err();
    assert_eq!(failure, Some(propertime::WorldError::TooFarBack("moon".into())));
}
