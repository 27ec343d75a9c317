//! The player's inputs, goals, jumps and loads.

use crate::support::*;
use propertime::{
    Ability, BodyKind, DVec2, Fate, Goal, Input, Object, Pit, Player, Sight, Swarm, Transition,
    Wall, Waypoint, Window, WorldError,
};
use proptest::prelude::*;

pub fn input() -> impl Strategy<Value = Input> {
    let waypoint = || (vector(9.0), 1.0..9.5).prop_map(|(at, speed)| Waypoint::at_speed(at, speed));
    prop_oneof![
        4 => vector(1.0).prop_map(Input::Thrust),
        1 => prop::sample::select(vec![Input::Brake, Input::Jump, Input::Use, Input::Release, Input::Reel(-1.0)]),
        1 => waypoint().prop_map(Input::Cruise),
        1 => prop::collection::vec(waypoint(), 1..4).prop_map(Input::Route),
        1 => vector(1.0).prop_map(Input::Grapple),
    ]
}

fn transition() -> impl Strategy<Value = Transition> {
    prop_oneof![Just(Transition::Instant), (5.0..60.0).prop_map(Transition::Accelerate)]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_replay_gives_the_same_hash_at_30_60_and_144_frames_a_second(
        inputs in prop::collection::vec(input(), 12),
        transition in transition(),
        restitution in 0.0..1.0,
    ) {
        let scene = builder()
            .player(Player::new().transition(transition).max_speed(9.5))
            .wall(room(9.0).restitution(restitution))
            .swarm(Swarm::new("gas", 7, 5).origin([-7.0, 1.5]).pitch(1.6).speed(4.0))
            .object(Object::new("paddle").position([0.0, -5.0]).rod(5.0).solid(true).spin(1.0))
            .goal(Goal::new([3.0, 0.0]));
        // Half seconds end a frame at each rate, so each input can also be given live.
        let timed = || (0..).map(|half| f64::from(half) / 2.0).zip(inputs.iter().cloned());
        let mut whole = played(scene.clone(), timed(), 0.0);
        let player = whole.player().unwrap();
        whole.advance_to_clock(player, 6.0).unwrap();
        for rate in [30, 60, 144] {
            let (mut live, mut waiting) = (scene.build().unwrap(), timed().peekable());
            for frame in 0..=6 * rate {
                let tau = f64::from(frame) / f64::from(rate);
                live.advance_to_clock(player, tau).unwrap();
                if let Some((tau, input)) = waiting.next_if(|input| input.0 == tau) {
                    live.input(tau, input).unwrap();
                }
            }
            prop_assert_eq!((live.hash(), live.outcome()), (whole.hash(), whole.outcome()));
        }
        prop_assert!(state(&whole, "player").position.abs().max_element() < 9.0);
    }

    #[test]
    fn a_route_ends_on_its_last_point_at_rest_in_the_departure_frame(
        start in velocity(9.0),
        transition in transition(),
        legs in prop::collection::vec((prop_oneof![vector(30.0), vector(0.3)], 0.5..9.9), 1..7),
    ) {
        let waypoints: Vec<_> =
            legs.iter().map(|&(at, speed)| Waypoint::at_speed(at, speed)).collect();
        let player = Player::new().transition(transition).object(|body| body.velocity(start));
        let mut world = played(
            builder().player(player).object(Object::new("left").velocity(start)),
            [(0.0, Input::Route(waypoints))],
            5000.0,
        );
        world.close_inputs();
        let arrived = centre(&world, "left", Sight::Now, "player").unwrap();
        prop_assert!(
            arrived.position.distance(legs[legs.len() - 1].0) < 1e-8
                && arrived.velocity.length() < 1e-9
        );
    }

    #[test]
    fn no_input_takes_the_player_past_max_speed(
        inputs in prop::collection::vec(input(), 12),
        transition in transition(),
    ) {
        let scene =
            builder().player(Player::new().thrust(20.0).max_speed(7.0).transition(transition));
        let mut world = played(scene, (0..).map(f64::from).zip(inputs), 0.0);
        for step in 0..400 {
            world.advance_to(f64::from(step) * 0.043).unwrap();
            prop_assert!(state(&world, "player").velocity.length() <= 7.0 + 1e-9);
        }
    }
}

#[test]
fn at_max_speed_the_keys_still_turn_the_player() {
    let world = played(
        builder().player(Player::new().max_speed(6.0)),
        [(0.0, thrust(1.0, 0.0)), (3.0, thrust(0.0, 1.0))],
        40.0,
    );
    let player = state(&world, "player");
    assert_near(player.velocity.length(), 6.0, 1e-5);
    assert_at(player.velocity / 6.0, player.frame.turn.perp(), 1e-4);
}

#[test]
fn a_collision_ends_a_route() {
    let scene = builder().player(Player::new()).wall(Wall::new([[5.0, -5.0], [5.0, 5.0]]));
    let world = played(scene, [(0.0, Input::Route(vec![Waypoint::new([12.0, 0.0])]))], 10.0);
    assert_at(state(&world, "player").velocity, [-6.0, 0.0], 1e-12);
}

#[test]
fn an_ability_that_is_switched_off_does_nothing_and_a_late_input_is_refused() {
    let mut world = played(
        builder().player(Player::new().without(Ability::Thrust)),
        [(0.0, thrust(1.0, 0.0))],
        2.0,
    );
    assert_eq!(state(&world, "player").position, DVec2::ZERO);
    assert!(matches!(world.input(1.0, Input::Brake), Err(WorldError::InputTooLate { .. })));
}

#[test]
fn two_goals_crossed_within_one_frame_both_count_the_nearer_first() {
    let player = Player::new().object(|body| body.velocity([9.0, 0.0]));
    let scene = builder()
        .player(player)
        .goal(Goal::new([1.0, 0.0]).radius(0.01))
        .goal(Goal::new([1.05, 0.0]).radius(0.01));
    let world = played(scene, [], 1.0);
    let times: Vec<_> = world.goals_reached().iter().map(|stamp| stamp.time).collect();
    assert_near(times[0], 0.99 / 9.0, 1e-12);
    assert_near(times[1], 1.04 / 9.0, 1e-12);
}

#[test]
fn a_goal_waits_for_its_conditions() {
    let from = |min| Window { min: Some(min), max: None };
    let won_at = |goal| {
        played(builder().player(Player::new()).goal(goal), [], 50.0)
            .outcome()
            .map(|outcome| outcome.at.time)
    };
    assert_eq!(won_at(Goal::new([0.0, 0.0]).world_time(from(7.0))), Some(7.0));
    assert_eq!(won_at(Goal::new([0.0, 0.0]).speed(from(1.0))), None);
}

#[test]
fn a_fast_jump_clears_a_pit_that_light_could_not_cross_in_its_time() {
    let pit = || Pit::new([[1.0, -5.0], [13.0, -5.0], [13.0, 5.0], [1.0, 5.0]]);
    let fate = |speed: f64| {
        let scene =
            builder().player(Player::new().object(|body| body.velocity([speed, 0.0]))).pit(pit());
        played(scene, [(0.0, Input::Jump)], 10.0).outcome().map(|outcome| outcome.fate)
    };
    assert_eq!((fate(7.0), fate(8.5)), (Some(Fate::Fell), None));
}

#[test]
fn a_jump_clears_a_low_wall_only_while_it_is_high_enough() {
    let passes = |wall_at: f64| {
        let scene = builder().player(Player::new().object(|body| body.velocity([6.0, 0.0])));
        let wall = Wall::new([[wall_at, -5.0], [wall_at, 5.0]]).height(0.6);
        state(&played(scene.wall(wall), [(0.0, Input::Jump)], 3.0), "player").position.x > wall_at
    };
    assert_eq!([1.0, 3.7, 7.2].map(passes), [false, true, false]);
}

fn with_pole() -> propertime::WorldBuilder {
    builder()
        .player(Player::new().speed(8.0))
        .object(Object::new("pole").body(BodyKind::Free).position([0.0, 1.0]).rod(10.0).solid(true))
}

fn fetch_and_go() -> [(f64, Input); 2] {
    [(0.0, Input::Use), (1.0, Input::Cruise(Waypoint::new([1.0, 0.0])))]
}

#[test]
fn a_carried_pole_is_contracted_and_keeps_its_velocity_when_dropped() {
    let mut world = played(with_pole(), fetch_and_go(), 3.0);
    let ends = points(&world, "pole");
    assert_at(ends[1] - ends[0], [6.0, 0.0], 1e-9);
    assert_at(ends[0].midpoint(ends[1]), state(&world, "player").position, 1e-9);
    world.input(3.0, Input::Use).unwrap();
    world.input(3.1, Input::Brake).unwrap();
    world.advance_to(9.0).unwrap();
    assert_at(state(&world, "pole").velocity, [8.0, 0.0], 1e-9);
    assert_eq!(state(&world, "player").velocity, DVec2::ZERO);
}

#[test]
fn a_carried_pole_hits_things_with_its_contracted_tip() {
    let world =
        played(with_pole().wall(Wall::new([[27.0, -5.0], [27.0, 5.0]])), fetch_and_go(), 5.0);
    assert_eq!(world.collisions(), 1);
    assert_at(state(&world, "player").position, [24.0 - 8.0, 0.0], 1e-8);
}

#[test]
fn a_pole_that_grows_through_a_wall_is_pushed_clear() {
    let inputs = fetch_and_go().into_iter().chain([(2.5, Input::Brake)]);
    let world = played(with_pole().wall(Wall::new([[24.0, -5.0], [24.0, 5.0]])), inputs, 9.0);
    assert!(world.load().is_some());
    assert_near(points(&world, "pole")[1].x, 24.0, 0.01);
    assert_at(state(&world, "player").velocity, [0.0, 0.0], 1e-9);
}

#[test]
fn a_push_is_shared_with_the_load() {
    let mut world = played(with_pole(), [(0.0, Input::Use)], 1.0);
    world.push(world.player().unwrap(), [3.0, 0.0]).unwrap();
    assert_at(state(&world, "player").momentum + state(&world, "pole").momentum, [3.0, 0.0], 1e-12);
}
