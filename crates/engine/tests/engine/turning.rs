//! Bodies that turn, and hinges. The conformance cases have the textbook problems.

use crate::support::*;
use propertime::{
    BodyKind, DVec2, Gravity, Happening, Hinge, History, Input, Object, Player, Rope, Sight, Wall,
    World,
};

fn rod(id: &str, length: f64) -> Object {
    Object::new(id).body(BodyKind::Free).rod(length)
}

#[test]
fn no_blow_brings_a_rim_to_c_and_four_momentum_stays() {
    for speed in [5.0, 9.9, 9.99999] {
        let scene = World::builder(C)
            .object(rod("rod", 2.0).mass(0.01))
            .object(ball("ball", [0.9, -3.0], [0.0, speed]).mass(100.0));
        let (before, world) = (four_momentum(&scene.build().unwrap()), played(scene, [], 2.0));
        let rod = state(&world, "rod");
        assert!((1.0..C).contains(&rod.spin.abs()) && rod.mass > 0.01, "{rod:?}");
        assert_near(four_momentum(&world).0 / before.0, 1.0, 1e-10);
        assert_at(four_momentum(&world).1 / before.0, before.1 / before.0, 1e-10);
    }
}

#[test]
fn a_rope_and_the_grapple_turn_what_they_pull_on() {
    let tied = World::builder(1e4)
        .object(rod("rod", 2.0).velocity([0.0, -1.0]))
        .object(at("peg", 1.0, 3.0));
    let world =
        played(tied.rope(Rope::new("rod.nose", "peg").stiffness(1e4).damping(0.0)), [], 0.1);
    // A lossless jerk at its end gives a rod the impulse m v / 2, and so the spin 3 v / L.
    assert_near(state(&world, "rod").spin, 1.5, 0.02);

    let scene =
        World::builder(100.0).player(Player::new()).object(rod("rod", 4.0).position([-1.5, 6.0]));
    let world = played(scene, [(0.0, Input::Grapple(DVec2::Y)), (0.2, Input::Reel(-1.0))], 0.4);
    assert!(state(&world, "rod").spin < -0.1);
}

#[test]
fn a_hinged_rod_swings_for_ten_minutes_with_the_energy_that_it_had() {
    let scene = World::builder(1e3)
        .gravity(Gravity::Uniform { g: 9.8 })
        .object(at("post", -1.0, 0.0))
        .object(rod("rod", 2.0));
    let mut world =
        scene.hinge(Hinge::new("rod.tail", "post")).history(History::Present).build().unwrap();
    for minute in 1..=10 {
        world.advance_to(60.0 * f64::from(minute)).unwrap();
        let rod = state(&world, "rod");
        // It can fall 1 m.
        let gain = (rod.energy * (1.0 + 9.8e-6 * rod.position.y) - 1e6) / 9.8;
        assert_near(gain, 0.0, 0.01);
        assert_at(world.outline(world.id("rod").unwrap()).unwrap()[1], [-1.0, 0.0], 1e-3);
    }
}

#[test]
fn a_wheel_keeps_its_spin_on_its_own_clock_near_a_star_and_both_views_show_it() {
    let wheel = Object::disc("wheel", 0.5).position([40.0, 0.0]).velocity([0.0, 2.5]).spin(6.0);
    let scene = World::builder(C)
        .gravity(Gravity::Star { gm: 200.0 })
        .object(wheel)
        .object(at("eye", 45.0, 0.0));
    let world = played(scene, [], 10.0);
    for sight in [Sight::Now, Sight::Seen] {
        let view = world.view(world.id("eye").unwrap(), sight).unwrap();
        let wheel = view.object(world.id("wheel").unwrap()).unwrap();
        assert_near(wheel.angle(), 6.0 * wheel.centre().unwrap().tau, 1e-9);
        assert_near(wheel.mass(), 0.5 + 0.5 / (1.0_f64 - 0.09).sqrt(), 1e-12);
    }
}

#[test]
fn a_stack_that_sleeps_costs_nothing_and_falls_when_its_foot_is_taken() {
    let scene = World::builder(100.0)
        .gravity(Gravity::Uniform { g: 9.8 })
        .friction(0.5)
        .wall(Wall::new([[-9.0, 0.0], [9.0, 0.0]]));
    let block = |level: u32| {
        Object::new(format!("box{level}"))
            .body(BodyKind::Free)
            .polygon(square(0.5))
            .restitution(0.0)
            .position([0.0, 0.5 + f64::from(level)])
    };
    let mut world =
        played((0..3).map(block).fold(scene, |scene, block| scene.object(block)), [], 3.0);
    let effort = world.effort();
    world.advance_to(1e6).unwrap();
    assert_eq!(world.effort(), effort);
    world.remove(world.id("box0").unwrap()).unwrap();
    world.advance_to(1e6 + 3.0).unwrap();
    assert_at(state(&world, "box2").position, [0.0, 1.5], 1e-2);
}

#[test]
fn a_hinge_breaks_where_its_script_would_drag_a_body_through_a_wall_or_off_a_post() {
    let bodies = [Object::new("cart").body(BodyKind::Free).radius(0.2), rod("cart", 0.4)];
    for (cart, speed) in bodies.iter().flat_map(|cart| [0.01, 1.0, 9.0].map(|v| (cart, v))) {
        let velocity = [speed, 0.1 * speed];
        let towed = builder()
            .object(at("tug", 0.0, 0.0).velocity(velocity))
            .object(cart.clone().velocity(velocity))
            .hinge(Hinge::new("cart", "tug"));
        let walled = towed.clone().wall(Wall::new([[1.0, -50.0], [1.0, 50.0]]));
        let posted = towed.clone().object(at("post", 0.0, 0.0)).hinge(Hinge::new("cart", "post"));
        let [free, walled, posted] = [towed, walled, posted].map(|scene| {
            let mut world = scene.build().unwrap();
            world.advance_to(3.0 / speed).unwrap();
            let happenings = world.take_happenings();
            let snaps = happenings.iter().filter(|own| matches!(own, Happening::Snapped(_)));
            (state(&world, "cart"), [world.hinges().count(), snaps.count()])
        });
        assert_eq!([free.1, walled.1, posted.1], [[1, 0], [0, 1], [1, 1]]);
        assert_at(free.0.position, [3.0, 0.3], 1e-6);
        assert!(walled.0.position.x < 1.0 && walled.0.velocity.length() < 1.01 * speed);
        assert_at(posted.0.position, [0.0, 0.0], 1e-6);
    }
}

#[test]
fn a_long_chain_that_a_script_jerks_along_the_floor_stays_whole() {
    let mut scene = builder()
        .gravity(Gravity::Uniform { g: 1.0 })
        .wall(Wall::new([[-60.0, -0.1], [60.0, -0.1]]).friction(0.5))
        .object(at("tug", 0.5, 0.0).velocity([2.0, 0.2]));
    let mut ahead = "tug".to_owned();
    for link in 0..30 {
        let name = format!("link{link}");
        let mass = if link == 29 { 100.0 } else { 1.0 };
        scene = scene
            .object(rod(&name, 1.0).mass(mass).position([-f64::from(link), 0.0]))
            .hinge(Hinge::new(format!("{name}.nose"), ahead));
        ahead = format!("{name}.tail");
    }
    let mut world = scene.build().unwrap();
    world.advance_to(4.0).unwrap();
    assert_eq!(world.hinges().count(), 30);
}
