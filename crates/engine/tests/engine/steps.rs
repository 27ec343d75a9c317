//! Each island takes its steps from its own forces.

use crate::support::*;
use propertime::device::Laser;
use propertime::{BodyKind, Gravity, Object, Rope, Wall, World};

#[test]
fn a_far_laser_and_a_far_stiff_spring_change_nothing() {
    for gravity in [Gravity::None, Gravity::Uniform { g: 2.0 }] {
        let crate_ =
            at("crate", 1.0, 3.0).body(BodyKind::Free).polygon(square(0.5)).velocity([-2.0, -1.0]);
        let scene = World::builder(C)
            .gravity(gravity)
            .drag(0.2)
            .friction(0.4)
            .wall(room(5.0).restitution(0.5))
            .object(at("peg", 0.0, 4.0))
            .object(ball("bob", [3.0, 2.0], [1.0, -3.0]))
            .object(crate_)
            .rope(Rope::new("peg", "bob"));
        let busy = (scene.clone())
            .object(at("laser", 500.0, 0.0).device(Laser::new([1.0, 0.0])).spin(1.0))
            .object(at("hook", 900.0, 0.0))
            .object(ball("weight", [902.0, 0.0], [1.0, 1.0]))
            .rope(Rope::new("hook", "weight").stiffness(1e5));
        let [alone, beside] = [scene, busy].map(|scene| played(scene, [], 8.0));
        assert!(alone.collisions() > 0);
        for name in ["bob", "crate"] {
            assert_eq!(state(&alone, name), state(&beside, name));
        }
    }
}

#[test]
fn a_slow_pendulum_costs_no_more_for_each_swing_than_a_quick_one() {
    let effort_of_ten_swings = |slowness: f64| {
        let scene = World::builder(1e4)
            .gravity(Gravity::Uniform { g: 9.8 / (slowness * slowness) })
            .object(at("peg", 0.0, 0.0))
            .object(ball("bob", [1.0, -2.0], [0.0, 0.0]))
            .rope(Rope::new("peg", "bob").stiffness(1e3 / (slowness * slowness)).damping(0.0));
        played(scene, [], 30.0 * slowness).effort()
    };
    assert!(effort_of_ten_swings(1e6) < 2 * effort_of_ten_swings(1.0));
}

#[test]
fn steps_lengthen_again_after_a_hard_blow() {
    let sledge = Object::new("sledge")
        .body(BodyKind::Free)
        .polygon(square(0.5))
        .position([0.0, 0.5])
        .mass(1e4)
        .restitution(0.0);
    let scene = World::builder(1e6)
        .gravity(Gravity::Uniform { g: 9.8 })
        .wall(Wall::new([[-9.0, 0.0], [999.0, 0.0]]))
        .object(sledge)
        .object(Object::disc("bullet", 0.5).position([-5.0, 0.5]).velocity([1e4, 0.0]));
    let mut world = played(scene, [], 1.0);
    let before = world.effort();
    world.advance_to(2.0).unwrap();
    assert_near(state(&world, "sledge").velocity.x, 1.0, 1e-3);
    // Steps that stayed as short as at the blow would cost a thousand times this.
    assert!(world.effort() - before < 2_000_000, "{}", world.effort() - before);
}
