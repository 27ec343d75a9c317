//! Groups, and pairs that ignore each other.

use crate::support::*;
use propertime::{BodyKind, Gravity, Groups, Object, Swarm, Wall, World};

const RED: Groups = Groups::new(1, !1);

#[test]
fn two_things_collide_only_if_each_meets_the_other() {
    let shapes = [
        Object::free().radius(0.5),
        Object::free().rectangle(1.0, 1.0),
        Object::scripted().body(BodyKind::Elastic).rectangle(1.0, 1.0),
    ];
    for shape in &shapes {
        for (groups, collides) in [
            ([RED, RED], false),
            ([RED, Groups::ALL], true),
            ([Groups::new(2, 2), RED], false),
            ([Groups::new(2, 1), RED], true),
        ] {
            let (mut world, _) = watched();
            let ids = [(-1.0, groups[0]), (1.0, groups[1])].map(|(side, groups)| {
                world
                    .spawn(
                        &shape
                            .clone()
                            .position([2.0 * side, 0.1 * side])
                            .velocity([-side, 0.0])
                            .groups(groups),
                    )
                    .unwrap()
            });
            world.advance_to(5.0).unwrap();
            assert_eq!(world.state(ids[0]).unwrap().position.x < 2.9, collides, "{groups:?}");
        }
    }
}

#[test]
fn a_pair_ignores_each_other_until_that_is_taken_back() {
    let mut world = builder()
        .wall(room(3.5))
        .object(ball("a", [-2.0, 0.0], [1.0, 0.0]).ignore("b"))
        .object(ball("b", [0.0, 0.0], [0.0, 0.0]))
        .build()
        .unwrap();
    world.advance_to(4.0).unwrap();
    assert_eq!(world.collisions(), 0);
    world.set_ignored(world.id("a").unwrap(), world.id("b").unwrap(), false).unwrap();
    world.advance_to(8.0).unwrap();
    assert_at(state(&world, "b").velocity, [-1.0, 0.0], 1e-9);
}

#[test]
fn a_heap_falls_through_the_floor_that_it_does_not_meet_and_one_disc_follows_its_new_groups() {
    let floor = |y: f64| Wall::new([[-20.0, 20.0], [-20.0, y], [20.0, y], [20.0, 20.0]]);
    let mut world = World::builder(1000.0)
        .gravity(Gravity::Uniform { g: 10.0 })
        .wall(floor(0.0).groups(Groups::new(4, !0)))
        .wall(floor(-10.0).groups(Groups::new(2, !0)))
        .swarm(
            Swarm::new("sand", 20, 5)
                .origin([-11.0, 1.0])
                .pitch(1.1)
                .restitution(0.0)
                .groups(Groups::new(1, !4)),
        )
        .build()
        .unwrap();
    world.advance_to(6.0).unwrap();
    assert!(world.living().all(|id| (-10.0..-3.0).contains(&world.state(id).unwrap().position.y)));
    world.set_groups(world.id("sand.3").unwrap(), Groups::NONE).unwrap();
    world.advance_to(8.0).unwrap();
    assert_eq!(world.living().filter(|&id| world.state(id).unwrap().position.y < -10.0).count(), 1);
}
