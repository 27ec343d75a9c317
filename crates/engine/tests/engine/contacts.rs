//! Resting, sliding, pushing and crushing.

use crate::support::*;
use propertime::{DVec2, Edge, Motion, Object, Player, Sight, Swarm, Wall};

#[test]
fn a_disc_slides_over_the_seams_of_a_floor_without_a_bump() {
    let corner =
        |index: u32| DVec2::from_angle(0.3).rotate(DVec2::new(f64::from(index) - 2.0, -0.5));
    let one_wall = builder().wall(Wall::new((0..=50).map(corner)));
    let many_walls = (0..50)
        .fold(builder(), |scene, index| scene.wall(Wall::new([corner(index), corner(index + 1)])));
    for floor in [one_wall, many_walls] {
        let into_floor = DVec2::from_angle(0.3).rotate(DVec2::NEG_Y);
        let player = Player::new().object(|body| body.velocity(DVec2::from_angle(0.3) * 6.0));
        let mut world =
            played(floor.player(player), [(0.0, thrust(into_floor.x, into_floor.y))], 0.0);
        for step in 1..75 {
            world.advance_to(f64::from(step) * 0.1).unwrap();
            let player = state(&world, "player");
            assert_near(player.position.dot(into_floor), 0.0, 1e-4);
            assert_near(player.velocity.dot(into_floor), 0.0, 1e-6);
            assert_near(player.velocity.length(), 6.0, 1e-3);
        }
        assert_eq!(world.collisions(), 0);
    }
}

#[test]
fn the_player_slides_along_a_wall_by_the_part_of_its_thrust_that_is_free() {
    let scene = builder().player(Player::new()).wall(Wall::new([[-5.0, -0.5], [500.0, -0.5]]));
    let player = state(&played(scene, [(0.0, thrust(3.0, -4.0))], 5.0), "player");
    assert_near(player.momentum.x, 3.0 * 5.0, 0.02);
    assert_near(player.position.y, 0.0, 1e-4);
}

#[test]
fn a_lossy_bounce_under_thrust_ends_at_rest() {
    let scene = builder().player(Player::new()).wall(room(4.0).restitution(0.5));
    let mut world = played(scene, [(0.0, thrust(1.0, 0.7))], 20.0);
    let (resting, collisions) = (state(&world, "player"), world.collisions());
    assert_at(resting.position, [3.5, 3.5], 1e-3);
    world.advance_to(1e9).unwrap();
    assert_eq!(
        (state(&world, "player").position, world.collisions()),
        (resting.position, collisions)
    );
}

#[test]
fn the_player_pushes_a_row_of_discs_as_one_mass_and_pins_it_to_a_wall() {
    let row = Swarm::new("row", 3, 1).origin([1.0, 0.0]).pitch(1.0).restitution(0.0);
    let mut world = played(
        builder().player(Player::new()).swarm(row).wall(room(20.0)),
        [(0.0, thrust(1.0, 0.0))],
        2.0,
    );
    assert_near(four_momentum(&world).1.x, 10.0, 0.05);
    let length = state(&world, "row.2").position.x - state(&world, "player").position.x;
    assert_near(length, 3.0 / state(&world, "row.1").gamma, 2e-3);
    // The row contracts without rattling, so each disc is a little slower than the one behind it.
    let speeds = ["player", "row.0", "row.1", "row.2"].map(|id| state(&world, id).velocity.x);
    speeds.windows(2).for_each(|pair| assert_near(pair[0] - pair[1], 0.027, 0.003));
    world.advance_to(30.0).unwrap();
    assert_at(state(&world, "player").position, [16.5, 0.0], 2e-3);
    assert_eq!(state(&world, "row.1").velocity, DVec2::ZERO);
}

#[test]
fn a_disc_that_slides_round_a_ring_keeps_its_speed() {
    let halves = [Edge::new("p", "q").radius(5.0), Edge::new("q", "p").radius(5.0)];
    let ring = halves.into_iter().fold(
        Object::new("ring").solid(true).point("p", [-5.0, 0.0]).point("q", [5.0, 0.0]),
        Object::edge,
    );
    let disc = state(
        &played(builder().object(ring).object(ball("ball", [0.0, 4.5], [5.0, 0.0])), [], 30.0),
        "ball",
    );
    assert_near(disc.position.length(), 4.5, 1e-3);
    assert_near(disc.velocity.length(), 5.0, 0.01);
}

#[test]
fn a_disc_crushed_against_a_wall_stays_on_its_side_of_it() {
    for restitution in [0.0, 1.0] {
        let press = Object::new("press")
            .solid(true)
            .point("p", [0.0, -2.0])
            .point("q", [0.0, 2.0])
            .edge(Edge::new("p", "q"))
            .velocity([2.0, 0.0]);
        let world = played(
            builder()
                .object(press)
                .object(ball("ball", [2.0, 0.0], [0.0, 0.0]).restitution(restitution))
                .wall(room(5.0)),
            [],
            5.0,
        );
        assert!(state(&world, "ball").position.x < 5.0);
    }
}

#[test]
fn drag_takes_momentum_at_its_rate_and_ends_at_rest() {
    let mut world =
        played(builder().drag(0.5).object(ball("ball", [0.0, 0.0], [8.0, 0.0])), [], 2.0);
    assert_near(state(&world, "ball").momentum.x, 40.0 / 3.0 * (-1.0_f64).exp(), 1e-9);
    world.advance_to(1e9).unwrap();
    assert_eq!(state(&world, "ball").velocity, DVec2::ZERO);
}

#[test]
fn resting_bodies_stay_still_as_an_observer_accelerates_past_them() {
    let observer =
        Object::new("eye").position([-9.0, 3.0]).then(Motion::Thrust([8.0, 0.0].into(), 3.0));
    let mut world =
        played(builder().swarm(Swarm::new("stack", 3, 3).pitch(1.0)).object(observer), [], 0.0);
    for step in 0..30 {
        world.advance_to(f64::from(step) * 0.1).unwrap();
        assert!(centre(&world, "eye", Sight::Now, "stack.4").is_some());
    }
    assert_eq!((state(&world, "stack.4").position, world.collisions()), (DVec2::ONE, 0));
}
