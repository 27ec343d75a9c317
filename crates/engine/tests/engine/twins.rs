//! Worlds with a player and a twin.

use crate::support::*;
use propertime::device::{Door, Fuse, Laser, Lock, Switch, Turret};
use propertime::{
    BodyKind, DVec2, Fate, Goal, GrappleState, Gravity, Input, Object, Pit, Player, Sight, Wall,
    Waypoint, Who, Window, World, WorldBuilder, WorldError,
};
use proptest::prelude::*;

fn at(position: [f64; 2]) -> Player {
    Player::new().object(|object| object.position(position))
}

/// A scene with `who` at the origin, and the other pilot 100 m away.
fn with_at_origin(who: Who) -> WorldBuilder {
    let [player, twin] = Who::ALL.map(|pilot| at([0.0, if pilot == who { 0.0 } else { 100.0 }]));
    builder().player(player).twin(twin)
}

fn flown(
    scene: WorldBuilder,
    inputs: impl IntoIterator<Item = (Who, f64, Input)>,
    until: f64,
) -> World {
    let mut world = scene.build().unwrap();
    inputs.into_iter().for_each(|(who, tau, input)| world.input_for(who, tau, input).unwrap());
    world.advance_to(until).unwrap();
    world
}

fn cruise(x: f64, speed: f64) -> Input {
    Input::Cruise(Waypoint::at_speed([x, 0.0], speed))
}

fn timed_inputs() -> impl Strategy<Value = Vec<(f64, Input)>> {
    prop::collection::vec((0.0..3.0_f64, crate::player::input()), 8).prop_map(|mut inputs| {
        inputs.sort_by(|a, b| a.0.total_cmp(&b.0));
        inputs
    })
}

/// Flies both pilots in one world, each in a room of its own with a ball, and checks that each ends as
/// it does in a world that has only its room.
fn assert_each_flies_as_alone(inputs: &[Vec<(f64, Input)>; 2], gravity: Gravity) {
    let rooms = [("ball", DVec2::ZERO), ("other ball", DVec2::X * 20.0)];
    let pilot = |home: DVec2| at(home.into()).max_speed(9.0);
    let furnished = |scene: WorldBuilder, (name, home): (&str, DVec2)| {
        scene
            .wall(Wall::new(square(6.0).map(|corner| home + DVec2::from(corner))).closed(true))
            .object(ball(name, home + DVec2::X * 1.5, [0.0, 0.0]))
    };
    let both = builder().gravity(gravity).player(pilot(rooms[0].1)).twin(pilot(rooms[1].1));
    let all = Who::ALL.into_iter().zip(inputs).flat_map(|(who, inputs)| {
        inputs.iter().map(move |(tau, input)| (who, *tau, input.clone()))
    });
    let together = flown(rooms.into_iter().fold(both, furnished), all, 4.0);
    for ((who, room), inputs) in Who::ALL.into_iter().zip(rooms).zip(inputs) {
        let scene = furnished(builder().gravity(gravity).player(pilot(room.1)), room);
        let alone = state(&played(scene, inputs.clone(), 4.0), "player");
        let beside = state(&together, who.name());
        let gaps = [
            alone.position.distance(beside.position),
            alone.velocity.distance(beside.velocity),
            (alone.tau - beside.tau).abs(),
        ];
        assert!(gaps.iter().all(|&gap| gap < 1e-9), "{who:?} is off by {gaps:?}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn twins_who_never_meet_each_fly_as_they_would_alone(
        inputs in [timed_inputs(), timed_inputs()],
        gravity in prop::sample::select(vec![Gravity::None, Gravity::Uniform { g: 1.0 }]),
    ) {
        assert_each_flies_as_alone(&inputs, gravity);
    }
}

#[test]
fn each_takes_its_inputs_by_its_own_clock() {
    let inputs = [
        (Who::Twin, 0.0, cruise(1.0, 8.0)),
        (Who::Twin, 3.0, Input::Brake),
        (Who::Player, 1.0, cruise(1.0, 6.0)),
    ];
    let world = flown(with_at_origin(Who::Twin), inputs, 6.0);
    let (player, twin) = (state(&world, "player"), state(&world, "twin"));
    // At 0.8c, three seconds of its own are five of the world's.
    assert!((twin.position.x - 40.0).abs() < 1e-9 && (twin.tau - 4.0).abs() < 1e-9);
    assert!((player.position.x - 30.0).abs() < 1e-9 && (player.tau - 5.0).abs() < 1e-9);
}

#[test]
fn equal_twins_trade_velocities_head_on() {
    let scene = builder().player(at([0.0, 0.0])).twin(at([10.0, 0.0]));
    let world = flown(scene, [(Who::Twin, 0.0, cruise(-1.0, 6.0))], 3.0);
    assert!(state(&world, "twin").velocity.length() < 1e-9);
    assert!((state(&world, "player").velocity.x + 6.0).abs() < 1e-9);
}

#[test]
fn a_load_is_held_by_one_at_a_time() {
    let scene = builder()
        .player(at([0.0, 0.0]))
        .twin(at([2.0, 0.8]))
        .object(Object::disc("key", 0.2).position([1.5, 0.0]));
    let mut world =
        flown(scene, [(Who::Player, 0.0, Input::Use), (Who::Twin, 0.5, Input::Use)], 1.0);
    let key = world.id("key").ok();
    let loads = |world: &World| world.pilots().map(|pilot| pilot.load()).collect::<Vec<_>>();
    assert_eq!(loads(&world), [key, None]);
    world.input(1.5, Input::Use).unwrap();
    world.input_for(Who::Twin, 2.0, Input::Use).unwrap();
    world.advance_to(3.0).unwrap();
    assert_eq!(loads(&world), [None, key]);
    assert!(state(&world, "key").position.distance(state(&world, "twin").position) < 1e-9);
}

#[test]
fn both_can_rope_one_crate_and_one_lets_go() {
    let scene = builder().player(at([-8.0, 0.0])).twin(at([8.0, 0.0])).object(ball(
        "crate",
        [0.0, 0.0],
        [0.0, 0.0],
    ));
    let throws = [
        (Who::Player, 0.0, Input::Grapple(DVec2::X)),
        (Who::Twin, 0.0, Input::Grapple(DVec2::NEG_X)),
    ];
    let pulls = [(Who::Player, 1.0, thrust(-1.0, 0.0)), (Who::Twin, 1.0, thrust(1.0, 0.0))];
    let mut world = flown(scene, throws.into_iter().chain(pulls), 4.0);
    let tensions: Vec<_> = world.pilots().map(|pilot| pilot.swing().unwrap().tension).collect();
    assert!(tensions[0] > 0.0 && (tensions[0] / tensions[1] - 1.0).abs() < 1e-6, "{tensions:?}");
    assert!(state(&world, "crate").position.length() < 1e-6);
    world.input(4.0, Input::Release).unwrap();
    world.advance_to(6.0).unwrap();
    assert_eq!(world.grapple_state(), GrappleState::Idle);
    assert!(world.pilot(Who::Twin).unwrap().swing().is_some());
    assert!(state(&world, "crate").position.x > 1.0);
}

#[test]
fn whatever_ends_the_player_ends_the_twin_and_loses_the_level() {
    let device = |position: [f64; 2]| Object::new("danger").position(position);
    let dangers: [(Fate, &dyn Fn(WorldBuilder) -> WorldBuilder); 5] = [
        (Fate::Fell, &|scene| scene.pit(Pit::new(square(1.0)))),
        (Fate::Hit, &|scene| {
            scene.object(device([-5.0, 0.0]).device(Laser::new(DVec2::X).deadly(true)))
        }),
        (Fate::Hit, &|scene| scene.object(device([-5.0, 0.0]).device(Turret::default()))),
        (Fate::Hit, &|scene| scene.object(device([-1.0, 0.0]).device(Fuse::new(1.0).deadly(true)))),
        (Fate::Crushed, &|scene| {
            let door = device([0.0, 0.0])
                .rod(4.0)
                .solid(true)
                .device(Door::default().invert(true).deadly(true));
            scene
                .object(Object::new("timer").position([0.0, -9.0]).device(Fuse::new(1.0)))
                .object(door.input("timer"))
        }),
    ];
    for (fate, add) in dangers {
        let [player, twin] = Who::ALL.map(|who| {
            let world = flown(add(with_at_origin(who)), [], 5.0);
            let outcome = world.outcome().unwrap_or_else(|| panic!("{fate:?} spares {who:?}"));
            assert_eq!((outcome.fate, outcome.who), (fate, who));
            assert_eq!(world.pilots().filter(|pilot| world.state(pilot.id()).is_ok()).count(), 1);
            outcome.at
        });
        assert_eq!(player, twin);
    }
}

#[test]
fn either_jumps_a_pit_uses_a_switch_and_opens_a_lock() {
    for who in Who::ALL {
        let scene = with_at_origin(who)
            .pit(Pit::new(square(1.0).map(|[x, y]| [x + 3.0, y])))
            .object(Object::new("switch").position([0.0, 1.5]).device(Switch::default()))
            .object(Object::new("lock").position([10.0, 0.0]).device(Lock::for_pilots()))
            .object(Object::new("players lock").position([10.0, 0.0]).device(Lock::new("player")));
        let world = flown(
            scene,
            [Input::Use, cruise(1.0, 6.0), Input::Jump].map(|input| (who, 0.0, input)),
            3.0,
        );
        assert_eq!(world.outcome(), None);
        let is_on = |name| world.is_on(world.id(name).unwrap());
        assert_eq!(
            [is_on("switch"), is_on("lock"), is_on("players lock")],
            [true, true, who == Who::Player]
        );
    }
}

#[test]
fn each_takes_its_own_goals_in_order_and_all_of_them_win() {
    let scene = with_at_origin(Who::Twin)
        .goal(Goal::new([41.5, 0.0]).who(Who::Twin).own_time(Window { min: None, max: Some(3.1) }))
        .goal(Goal::new([7.5, 100.0]))
        .goal(Goal::new([20.0, 0.0]).who(Who::Twin));
    let out = [(Who::Twin, 0.0, cruise(1.0, 8.0)), (Who::Player, 0.0, cruise(1.0, 6.0))];
    let mut world = flown(scene, out, 5.5);
    // The twin passed through its second goal on the way out, before that one's turn.
    let left: Vec<_> =
        world.pilots().flat_map(|pilot| pilot.goals_left()).map(|goal| goal.0).collect();
    assert_eq!((left, world.outcome()), (vec![2], None));
    world.input_for(Who::Twin, 3.6, Input::Brake).unwrap();
    world.input_for(Who::Twin, 3.6, cruise(-1.0, 5.0)).unwrap();
    world.advance_to(20.0).unwrap();
    let outcome = world.outcome().unwrap();
    assert_eq!((outcome.fate, outcome.who), (Fate::Won, Who::Twin));
    let time = 6.0 + (48.0 - 21.5) / 5.0;
    assert!((outcome.at.time - time).abs() < 1e-9 && (outcome.at.tau - 0.8 * time).abs() < 1e-9);
}

#[test]
fn a_twin_whose_inputs_are_given_is_foreseen_like_any_body() {
    let scene = builder()
        .player(Player::new().object(|object| object.velocity([6.0, 0.0])))
        .twin(at([30.0, 5.0]));
    let mut world =
        flown(scene, [(Who::Twin, 1.0, Input::Cruise(Waypoint::at_speed([0.0, 1.0], 5.0)))], 0.0);
    assert!(centre(&world, "player", Sight::Now, "twin").is_none());
    world.close_inputs_for(Who::Twin);
    // The player's slice meets x = 30 at t = 1.8, when the twin has been under way for 0.8 s.
    let seen = centre(&world, "player", Sight::Now, "twin").unwrap();
    assert!(seen.position.distance(DVec2::new(24.0, 9.0)) < 1e-9, "{seen:?}");
    assert!(world.input(0.0, Input::Brake).is_ok());
    assert_eq!(world.input_for(Who::Twin, 2.0, Input::Brake), Err(WorldError::InputsClosed));
}

#[test]
fn what_needs_a_twin_is_refused_without_one() {
    let alone = builder().player(Player::new());
    let refusal = |scene: WorldBuilder| scene.build().unwrap_err().to_string();
    assert!(refusal(builder().twin(Player::new())).contains("a twin needs a player"));
    assert!(refusal(alone.clone().goal(Goal::new([5.0, 0.0]).who(Who::Twin))).contains("no twin"));
    let named_twin = Object::disc("twin", 1.0).position([9.0, 0.0]).body(BodyKind::Free);
    assert!(refusal(with_at_origin(Who::Player).object(named_twin.clone())).contains("twin"));
    let mut world = alone.object(named_twin).build().unwrap();
    assert_eq!(world.input_for(Who::Twin, 0.0, Input::Brake), Err(WorldError::NoTwin));
}
