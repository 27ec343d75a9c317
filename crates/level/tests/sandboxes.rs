//! The sandboxes of bodies that turn do what their texts say.

use propertime::{DVec2, Input, State, Waypoint, World};
use propertime_level::Shipped;

fn sandbox(id: &str) -> World {
    Shipped::all().find(|shipped| shipped.id() == id).unwrap().level().unwrap().world()
}

/// A sandbox in which the player holds the right key for some seconds.
fn walked(id: &str, seconds: f64) -> World {
    let mut world = sandbox(id);
    world.input(0.0, Input::Thrust(DVec2::X)).unwrap();
    world.input(seconds, Input::Thrust(DVec2::ZERO)).unwrap();
    world
}

/// The states of an object at each twentieth of a second.
fn states(world: &mut World, name: &str, until: u32) -> Vec<State> {
    let state = |step| {
        world.advance_to(0.05 * f64::from(step)).unwrap();
        world.state(world.id(name).unwrap()).unwrap()
    };
    (1..=20 * until).map(state).collect()
}

#[test]
fn walking_into_the_first_domino_topples_the_last() {
    let last = states(&mut walked("dominoes", 1.5), "domino11", 15).pop().unwrap();
    assert!(last.angle < -1.0, "{last:?}");
}

#[test]
fn stepping_onto_the_see_saw_throws_the_ball() {
    let flight = states(&mut walked("see-saw", 1.0), "ball", 5);
    assert!(flight.iter().any(|ball| ball.position.y > 6.0));
}

#[test]
fn the_cradle_passes_its_blow_to_the_last_ball() {
    let heights = |name| {
        states(&mut sandbox("cradle"), name, 3)
            .iter()
            .map(|ball| ball.position.y)
            .fold(0.0, f64::max)
    };
    // The first ball starts 2 m above the others, which hang at 3 m.
    assert!(heights("ball5") > 4.9 && heights("ball3") < 3.01);
}

#[test]
fn the_spinning_ball_leaves_a_straight_hit_sideways() {
    let mut world = sandbox("billiards");
    world.input(0.0, Input::Cruise(Waypoint::at_speed([1.0, 0.0], 5.0))).unwrap();
    let white = states(&mut world, "white", 2).pop().unwrap();
    assert!(white.velocity.y > 0.5 && white.spin < 8.0, "{white:?}");
}

#[test]
fn the_cart_rolls_on_near_c() {
    let wheel = states(&mut sandbox("cart"), "rear", 20).pop().unwrap();
    assert!(
        (wheel.velocity.x - 4.0).abs() < 0.1 && (wheel.spin * 1.5 + wheel.velocity.x).abs() < 0.1,
        "{wheel:?}"
    );
}

#[test]
fn the_spinning_flywheel_tips_the_scale() {
    let swing = states(&mut sandbox("flywheel"), "beam", 20);
    assert!(
        swing.iter().all(|beam| beam.angle < 0.01) && swing.iter().any(|beam| beam.angle < -0.2)
    );
}
