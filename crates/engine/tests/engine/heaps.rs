//! Crowds of bodies under uniform gravity.

use crate::support::*;
use propertime::{
    BodyKind, DVec2, Gravity, Input, Object, Player, State, Swarm, Wall, World, WorldBuilder,
};

fn bin(half: f64) -> WorldBuilder {
    let walls = Wall::new([[-half, 0.0], [half, 0.0], [half, 40.0], [-half, 40.0]]).closed(true);
    World::builder(100.0).gravity(Gravity::Uniform { g: 9.8 }).friction(0.5).wall(walls)
}

fn discs(restitution: f64) -> Swarm {
    Swarm::new("disc", 10, 10).origin([-5.4, 0.6]).pitch(1.2).speed(1.0).restitution(restitution)
}

/// The boxes of a pyramid with twelve in its lowest row.
fn pyramid() -> impl DoubleEndedIterator<Item = Object> {
    (0..12).flat_map(|row| {
        (0..12 - row).map(move |column| {
            let place = [f64::from(column) + 0.5 * f64::from(row) - 5.5, 0.5 + f64::from(row)];
            Object::new(format!("box{row}-{column}"))
                .body(BodyKind::Free)
                .polygon(square(0.5))
                .position(place)
                .restitution(0.0)
        })
    })
}

fn states(world: &World) -> Vec<State> {
    world.objects().map(|id| world.state(id).unwrap()).collect()
}

/// Less the rest energy at the level of the floor.
fn energy(world: &World) -> f64 {
    states(world).iter().map(|one| one.energy * (1.0 + 9.8e-4 * one.position.y) - 1e4).sum()
}

#[test]
fn a_pile_settles_in_its_bin_without_gaining_energy_and_then_sleeps() {
    let mut world = bin(6.0).swarm(discs(0.2)).build().unwrap();
    let start = energy(&world);
    for step in 1..=200 {
        world.advance_to(0.1 * f64::from(step)).unwrap();
        assert!(energy(&world) < 1.01 * start);
    }
    let (effort, all) = (world.effort(), states(&world));
    for (index, disc) in all.iter().enumerate() {
        // The manual's limit on overlap in a heap of this depth is 2% of a disc.
        assert!(disc.position.x.abs() < 5.52 && disc.position.y > 0.48, "{disc:?}");
        assert!(all[..index].iter().all(|other| other.position.distance(disc.position) > 0.98));
    }
    world.advance_to(1000.0).unwrap();
    assert_eq!(world.effort(), effort);
}

#[test]
fn a_lively_gas_under_gravity_keeps_its_energy() {
    let mut world = bin(6.0).friction(0.0).swarm(discs(1.0)).build().unwrap();
    let start = energy(&world);
    world.advance_to(5.0).unwrap();
    assert_near(energy(&world) / start, 1.0, 0.01);
}

#[test]
fn a_pyramid_stands_until_a_shot_wakes_it_whatever_the_order_of_its_boxes() {
    let shot = || ball("shot", [-30.0, 3.2], [0.0, 0.0]).mass(5.0).restitution(0.0);
    let [ours, theirs] = [pyramid().collect::<Vec<_>>(), pyramid().rev().collect()].map(|boxes| {
        let mut world =
            played(boxes.into_iter().fold(bin(40.0), WorldBuilder::object).object(shot()), [], 4.0);
        let top = state(&world, "box11-0");
        assert_at(top.position, [0.0, 11.5], 0.02);
        assert_eq!(top.velocity, DVec2::ZERO);
        let before = states(&world);
        world.push(world.id("shot").unwrap(), [300.0, 30.0]).unwrap();
        world.advance_to(8.0).unwrap();
        assert!(
            states(&world).iter().all(|one| one.position.y > 0.45 && one.position.x.abs() < 40.0)
        );
        let has_moved = |(now, then): &(State, State)| now.position.distance(then.position) > 0.1;
        assert!(
            states(&world).into_iter().zip(before).filter(has_moved).count() > 12,
            "more than the lowest row"
        );
        top.position
    });
    assert_at(ours, theirs, 1e-9);
}

#[test]
fn the_player_can_stand_on_a_heap_and_jump_off_it() {
    let player = Player::new().object(|body| body.position([0.0, 12.6]).restitution(0.0));
    let mut world = played(
        pyramid().fold(bin(40.0), WorldBuilder::object).player(player),
        [(3.0, Input::Jump)],
        2.5,
    );
    assert_at(state(&world, "player").position, [0.0, 12.5], 0.03);
    world.advance_to(3.4).unwrap();
    assert!(state(&world, "player").position.y > 13.0);
}

#[test]
fn nothing_leaves_a_turning_drum() {
    let drum = Object::new("drum").polygon(square(3.0)).solid(true).spin(1.0);
    let grains =
        Swarm::new("grain", 15, 10).radius(0.1).origin([-1.7, -1.0]).pitch(0.24).restitution(0.1);
    let mut world = World::builder(100.0)
        .gravity(Gravity::Uniform { g: 9.8 })
        .friction(0.6)
        .object(drum)
        .swarm(grains)
        .build()
        .unwrap();
    for step in 1..=100 {
        world.advance_to(0.1 * f64::from(step)).unwrap();
        let back = DVec2::from_angle(-state(&world, "drum").angle);
        assert!(
            states(&world).iter().all(|one| back.rotate(one.position).abs().max_element() < 3.0)
        );
    }
}
