//! Uniform gravity: bouncing, resting, stacking, walking, jumping and swinging.

use crate::support::*;
use propertime::{
    BodyKind, DVec2, Edge, GrappleState, Gravity, Input, Motion, Object, Player, Rope, Wall, World,
    WorldBuilder,
};

fn on_a_floor(c: f64, g: f64) -> WorldBuilder {
    World::builder(c)
        .turns(false)
        .gravity(Gravity::Uniform { g })
        .wall(Wall::new([[-500.0, -0.5], [500.0, -0.5]]))
}

#[test]
fn a_lossless_ball_returns_to_its_height_after_1000_bounces() {
    let mut world =
        on_a_floor(C, 5.0).object(ball("ball", [0.0, 4.0], [0.0, 0.0])).build().unwrap();
    while world.collisions() < 1000 {
        world.advance_to(world.time() + 1.0).unwrap();
    }
    let ball = state(&world, "ball");
    assert_near(ball.gamma * (20.0 + ball.position.y) - 20.0, 4.0, 1e-9);
}

#[test]
fn a_ball_with_restitution_one_half_comes_to_rest() {
    for c in [C, 3e8] {
        let mut world = played(
            on_a_floor(c, 5.0).object(ball("ball", [0.0, 4.0], [0.0, 0.0]).restitution(0.5)),
            [],
            10.0,
        );
        let collisions = world.collisions();
        world.advance_to(1e7).unwrap();
        assert_at(state(&world, "ball").position, [0.0, 0.0], 1e-4);
        assert_eq!((state(&world, "ball").velocity, world.collisions()), (DVec2::ZERO, collisions));
    }
}

#[test]
fn a_slow_jump_is_a_parabola_and_there_is_none_in_mid_air() {
    let mut world = played(
        on_a_floor(3e8, 9.8).player(Player::new().object(|body| body.velocity([2.0, 0.0]))),
        [(1.0, Input::Jump), (1.3, Input::Jump)],
        1.0,
    );
    for step in 1..9 {
        let since = 0.1 * f64::from(step);
        world.advance_to(1.0 + since).unwrap();
        assert_at(
            state(&world, "player").position,
            [2.0 + 2.0 * since, 19.6_f64.sqrt() * since - 4.9 * since * since],
            1e-6,
        );
    }
}

#[test]
fn a_stack_of_boxes_stands_still_even_with_a_heavy_one_on_top() {
    let crate_at =
        |index: u32| {
            let body = Object::new(format!("box{index}"))
                .body(BodyKind::Free)
                .solid(true)
                .polygon(square(0.5))
                .restitution(0.2);
            body.position([0.1 * f64::from(index % 2), 1.05 * f64::from(index)])
                .mass(if index == 4 { 20.0 } else { 1.0 })
        };
    let mut world =
        played((0..5).map(crate_at).fold(on_a_floor(30.0, 9.8), WorldBuilder::object), [], 8.0);
    let top = state(&world, "box4").position;
    assert_at(top, [0.0, 4.0], 0.01);
    world.advance_to(1e6).unwrap();
    assert_eq!(state(&world, "box4").position, top);
}

#[test]
fn a_disc_slides_down_a_slope_unless_friction_holds_it() {
    let slid = |friction: f64| {
        let slope = Wall::new([[-30.0, 15.0], [30.0, -15.0]]);
        let start = DVec2::new(1.0, 2.0).normalize() * 0.5;
        let scene = World::builder(3e8)
            .turns(false)
            .gravity(Gravity::Uniform { g: 10.0 })
            .friction(friction)
            .wall(slope)
            .object(ball("ball", start, [0.0, 0.0]));
        state(&played(scene, [], 2.0), "ball").position.distance(start)
    };
    let (sine, cosine) = (0.2_f64.sqrt(), 0.8_f64.sqrt());
    assert_near(slid(0.0), 20.0 * sine, 0.05);
    assert_near(slid(0.25), 20.0 * (sine - 0.25 * cosine), 0.05);
    assert_near(slid(0.6), 0.0, 1e-4);
}

#[test]
fn the_player_walks_stops_and_rides_a_lift() {
    let lift = Object::new("lift")
        .position([0.0, -0.5])
        .rod(40.0)
        .solid(true)
        .then(Motion::Coast(5.0))
        .then(Motion::Thrust([0.2, -1.0].into(), 1.0));
    let scene = World::builder(30.0)
        .turns(false)
        .gravity(Gravity::Uniform { g: 9.8 })
        .friction(0.5)
        .object(lift)
        .player(Player::new().thrust(9.0));
    let mut world = played(scene, [(0.0, thrust(1.0, 0.0)), (1.0, thrust(0.0, 0.0))], 4.0);
    assert_at(state(&world, "player").position, [0.5 * 4.1 + 0.5 * 4.1 * 4.1 / 4.9, 0.0], 0.06);
    assert_eq!(state(&world, "player").velocity, DVec2::ZERO);
    world.advance_to(10.0).unwrap();
    assert_near(state(&world, "player").position.y - state(&world, "lift").position.y, 0.5, 0.02);
    assert_at(state(&world, "player").velocity, state(&world, "lift").velocity, 0.02);
}

#[test]
fn an_undamped_pendulum_keeps_its_energy_for_ten_minutes() {
    let scene = builder()
        .gravity(Gravity::Uniform { g: 2.0 })
        .object(Object::new("peg"))
        .object(ball("bob", [5.0, 0.0], [0.0, 0.0]));
    let world = played(scene.rope(Rope::new("bob", "peg").damping(0.0)), [], 600.0);
    let bob = state(&world, "bob");
    let lapse = |y: f64| 1.0 + 0.02 * y;
    let spring = 50.0 * (bob.position.length() - 5.0).max(0.0).powi(2);
    // It is let go at rest where the lapse is 1, and can fall the rope's length.
    let (gain, swing_energy) = (
        bob.energy * lapse(bob.position.y) + spring * lapse(0.5 * bob.position.y) - C * C,
        2.0 * 5.0,
    );
    // Leapfrog holds an oscillator's energy to (omega dt)^2 / 4, and the rope rings at 10 rad/s.
    assert_near(gain / swing_energy, 0.0, (10.0_f64 / 200.0).powi(2) / 4.0);
}

#[test]
fn the_grapple_is_a_pendulum() {
    let peg = Object::new("peg").position([5.0, 6.0]).radius(0.3);
    let mut world = World::builder(100.0)
        .turns(false)
        .gravity(Gravity::Uniform { g: 5.0 })
        .player(Player::new())
        .object(peg)
        .build()
        .unwrap();
    world
        .input(0.0, Input::Grapple(world.aim_grapple([5.0, 6.0].into()).unwrap().direction))
        .unwrap();
    let mut farthest = DVec2::ZERO;
    for step in 1..50 {
        world.advance_to(0.1 * f64::from(step)).unwrap();
        farthest = [farthest, state(&world, "player").position]
            .into_iter()
            .max_by(|a, b| a.x.total_cmp(&b.x))
            .unwrap();
    }
    assert_eq!(world.grapple_state(), GrappleState::Swinging);
    assert_at(farthest, [10.0, 0.0], 0.2);
}

#[test]
fn an_elastic_body_lands_sags_and_stays_on_the_floor() {
    let brace = |body: Object, (from, to)| body.edge(Edge::new(from, to));
    let jelly = [("p0", "p2"), ("p1", "p3")]
        .into_iter()
        .fold(Object::new("jelly").body(BodyKind::Elastic).solid(true).polygon(square(1.0)), brace);
    let world = played(
        on_a_floor(100.0, 9.8).object(jelly.position([0.0, 2.0]).restitution(0.0)),
        [],
        20.0,
    );
    let corners = points(&world, "jelly");
    assert_near(corners[0].y, -0.5, 0.01);
    assert!((1.4..1.495).contains(&corners[2].y), "{corners:?}");
}

#[test]
fn a_load_is_carried_through_a_jump() {
    let scene = on_a_floor(30.0, 9.8)
        .player(Player::new())
        .object(Object::disc("stone", 0.3).position([1.5, -0.2]));
    let world = played(scene, [(0.5, Input::Use), (1.0, Input::Jump)], 1.4);
    assert!(state(&world, "player").position.y > 0.9);
    assert_at(state(&world, "stone").position, state(&world, "player").position, 1e-9);
}

#[test]
fn a_damped_rope_hangs_at_the_length_that_its_stiffness_gives() {
    let scene = World::builder(3e8)
        .turns(false)
        .gravity(Gravity::Uniform { g: 9.8 })
        .object(Object::new("peg"))
        .object(ball("bob", [0.0, -5.0], [0.0, 0.0]));
    assert_near(
        state(&played(scene.rope(Rope::new("bob", "peg").damping(20.0)), [], 30.0), "bob")
            .position
            .y,
        -5.098,
        1e-7,
    );
}

#[test]
fn a_second_press_adds_nothing_to_a_jump_on_a_steep_slope() {
    let rise = |presses: &[f64]| {
        let normal = DVec2::from_angle(0.98).perp();
        let slope =
            Wall::new([normal.perp() * 30.0, normal.perp() * -30.0]).friction(3.0).restitution(0.0);
        let player = Player::new().object(|body| body.position(normal * 0.5).friction(3.0));
        let scene =
            World::builder(100.0).gravity(Gravity::Uniform { g: 9.8 }).wall(slope).player(player);
        state(&played(scene, presses.iter().map(|&tau| (tau, Input::Jump)), 0.6), "player")
            .position
            .y
    };
    assert!(rise(&[0.3]) > rise(&[]) + 0.5);
    for again in [0.301, 0.31, 0.32] {
        assert_eq!(rise(&[0.3, again]), rise(&[0.3]));
    }
}

#[test]
fn a_rope_feels_its_anchor_move_only_once_light_has_come_along_it() {
    let height = |kick: f64, time: f64| {
        let anchor =
            at("anchor", 0.0, 20.0).then(Motion::Coast(1.0)).then(Motion::Kick(DVec2::Y * kick));
        let scene = builder().gravity(Gravity::Uniform { g: 0.1 }).object(anchor).object(ball(
            "bob",
            [0.0, 0.0],
            [0.0, 0.0],
        ));
        state(&played(scene.rope(Rope::new("anchor", "bob")), [], time), "bob").position.y
    };
    assert_near(height(2.0, 2.9), height(0.0, 2.9), 1e-9);
    assert!(height(2.0, 3.3) > height(0.0, 3.3) + 0.1);
}
