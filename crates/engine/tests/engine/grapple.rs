//! The grapple's hook and rope.

use crate::support::*;
use propertime::{DVec2, GrappleState, Input, Object, Player, Wall, World, WorldBuilder};

fn passing_a_peg() -> WorldBuilder {
    builder()
        .player(Player::new().object(|body| body.velocity([5.0, 0.0])))
        .object(Object::new("peg").position([4.0, 6.0]).radius(0.4))
}

/// Throws a little beside the peg, and lets the aiming aid do the rest.
fn hooked(scene: WorldBuilder) -> World {
    let mut world = scene.build().unwrap();
    let aim = world.aim_grapple(DVec2::new(4.7, 5.8)).unwrap();
    assert_at(aim.catch.unwrap(), [4.0, 6.0], 0.41);
    assert_eq!(world.grapple_state(), GrappleState::Idle);
    world.input(0.0, Input::Grapple(aim.direction)).unwrap();
    world.advance_to(0.6).unwrap();
    assert_eq!(world.grapple_state(), GrappleState::Aiming, "the hook is slower than light");
    world.advance_to(1.0).unwrap();
    assert_eq!(world.grapple_state(), GrappleState::Swinging);
    world
}

fn act(world: &mut World, input: Input, seconds: f64) {
    world.input(world.clock(world.player().unwrap()).unwrap(), input).unwrap();
    world.advance_to(world.time() + seconds).unwrap();
}

#[test]
fn a_swing_keeps_its_speed_and_letting_go_throws_the_player() {
    let mut world = hooked(passing_a_peg());
    world.advance_to(60.0).unwrap();
    let (swinging, swing) = (state(&world, "player"), world.swing().unwrap());
    assert_near(swinging.velocity.length(), 5.0, 0.05);
    assert_near(swing.tension, swinging.gamma * swing.centripetal, 0.01);
    act(&mut world, Input::Release, 10.0);
    assert_eq!(world.grapple_state(), GrappleState::Idle);
    assert_at(state(&world, "player").velocity, swinging.velocity, 1e-9);
}

#[test]
fn reeling_in_keeps_the_angular_momentum_and_stops_at_the_shortest_length() {
    let mut world = hooked(passing_a_peg());
    let spin = |world: &World| {
        (state(world, "player").position - DVec2::new(4.0, 6.0))
            .perp_dot(state(world, "player").momentum)
    };
    let before = spin(&world);
    act(&mut world, Input::Reel(-1.0), 8.0);
    assert_eq!(world.grapple_state(), GrappleState::Grappling);
    assert_near(spin(&world), before, 1e-6);
    let swing = world.swing().unwrap();
    assert_near(swing.length - swing.tension / 100.0, 2.0, 0.01);
}

#[test]
fn the_rope_breaks_when_something_solid_comes_between_its_ends() {
    let mut world = hooked(passing_a_peg().wall(Wall::new([[6.0, 6.0], [7.0, 6.0]])));
    world.advance_to(4.0).unwrap();
    assert_eq!(world.grapple_state(), GrappleState::Idle);
}

#[test]
fn a_lost_anchor_or_a_miss_leads_to_idle() {
    let mut world = hooked(passing_a_peg());
    world.remove(world.id("peg").unwrap()).unwrap();
    assert_eq!(world.grapple_state(), GrappleState::Idle);
    act(&mut world, Input::Grapple(DVec2::Y), 1.0);
    assert_eq!(world.grapple_state(), GrappleState::Aiming);
    world.advance_to(10.0).unwrap();
    assert_eq!(world.grapple_state(), GrappleState::Idle);
}

#[test]
fn a_hook_whose_body_is_used_again_still_catches() {
    let mut world = builder().player(propertime::Player::new()).wall(room(8.0)).build().unwrap();
    for throw in 0..30 {
        let tau = 5.0 * f64::from(throw);
        world.input(tau, Input::Grapple(DVec2::from_angle(tau))).unwrap();
        world.advance_to(tau + 2.0).unwrap();
        assert!(world.swing().is_some(), "{throw}");
    }
}

#[test]
fn the_aim_is_drawn_only_to_a_disc_that_can_be_caught() {
    let disc = Object::disc("disc", 0.5).position([10.0, 1.0]);
    let mut world = builder().player(Player::new()).object(disc).build().unwrap();
    let aim = |world: &propertime::World| world.aim_grapple([10.0, 0.0].into()).unwrap().direction;
    assert_at(aim(&world), DVec2::new(10.0, 1.0).normalize(), 1e-12);
    world.remove(world.id("disc").unwrap()).unwrap();
    assert_at(aim(&world), DVec2::X, 1e-12);
}
