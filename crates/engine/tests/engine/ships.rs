//! The ships of a shared world are pilots like the player.

use crate::support::*;
use propertime::multiplayer::{Activity, Authority};
use propertime::spacetime::Moment;
use propertime::{DVec2, Gravity, Input, Player, World};
use proptest::prelude::*;

fn launched(world: World) -> (Authority, u32) {
    let mut authority = Authority::new(world).unwrap();
    let ship = authority.launch(authority.start());
    (authority, ship)
}

fn fly_to(authority: &mut Authority, ship: u32, time: f64) -> Moment {
    assert!(authority.advance_to(time, u64::MAX, drop).unwrap());
    authority.part(ship).unwrap().worldline.at_time(time, C)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_ship_does_with_any_input_what_the_player_does(
        inputs in prop::collection::vec((0.05..0.4_f64, crate::player::input()), 8),
        gravity in prop::sample::select(vec![Gravity::None, Gravity::Uniform { g: 1.0 }]),
    ) {
        let scene = builder()
            .gravity(gravity)
            .player(Player::new())
            .wall(room(6.0))
            .object(ball("ball", [1.5, 0.0], [0.0, 0.0]));
        let mut world = scene.build().unwrap();
        let (mut authority, ship) = launched(world.clone());
        for (wait, input) in inputs {
            world.input(state(&world, "player").tau, input.clone()).unwrap();
            authority.input(ship, input).unwrap();
            world.advance_to(world.time() + wait).unwrap();
            let flown = fly_to(&mut authority, ship, world.time()).frame.origin.position;
            // The player's input is timed by its clock and the ship's by the world's, which rounds
            // otherwise.
            assert_at(flown, state(&world, "player").position, 1e-6);
            assert_at(state(authority.world(), "ball").position, state(&world, "ball").position, 1e-6);
        }
    }
}

#[test]
fn at_its_speed_limit_a_ship_turns_in_one_piece_and_stays_within_the_limit() {
    let (mut authority, ship) =
        launched(builder().player(Player::new().max_speed(6.0)).build().unwrap());
    authority.input(ship, Input::Thrust(DVec2::X)).unwrap();
    assert_at(fly_to(&mut authority, ship, 5.0).frame.velocity.beta(), DVec2::X * 0.6, 1e-12);
    let pieces = |authority: &Authority| authority.part(ship).unwrap().worldline.piece_count();
    let before = pieces(&authority);
    authority.input(ship, Input::Thrust(DVec2::Y)).unwrap();
    assert_eq!(authority.activity(ship), Activity::Turning(DVec2::Y));
    for step in 1..=100 {
        let beta = fly_to(&mut authority, ship, 5.0 + 0.1 * f64::from(step)).frame.velocity.beta();
        assert!(beta.length() <= 0.6 + 1e-12);
    }
    // The turn, and the coast after it.
    assert_eq!(
        (pieces(&authority) - before, authority.activity(ship)),
        (2, Activity::Thrusting(DVec2::Y))
    );
}
