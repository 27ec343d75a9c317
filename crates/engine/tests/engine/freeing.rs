//! What is removed is freed once no one can see it, and its handle never means anything else.

use crate::support::*;
use propertime::device::{Clock, Lamp};
use propertime::{
    BodyKind, Decay, History, Input, Object, Player, Product, Pulse, Rope, Sight, Swarm, World,
    WorldError,
};

#[test]
fn a_removed_body_stays_in_sight_until_its_last_light_has_passed_and_is_then_freed() {
    let (mut world, eye) = watched();
    let far = world.spawn(&disc([50.0, 0.0], [0.0, 0.0])).unwrap();
    world.advance_to(10.0).unwrap();
    world.remove(far).unwrap();
    assert_eq!(world.living().collect::<Vec<_>>(), [eye]);
    world.advance_to(14.99).unwrap();
    assert!(world.view(eye, Sight::Seen).unwrap().object(far).unwrap().centre().is_some());
    assert_eq!(world.clock(far), Ok(10.0));
    world.advance_to(16.0).unwrap();
    assert_eq!((world.clock(far), world.objects().count()), (Err(WorldError::UnknownId), 1));

    let next = world.spawn(&disc([1.0, 0.0], [0.0, 0.0]).user_data(7)).unwrap();
    assert!(
        next != far
            && !world.is_alive(far)
            && world.view(eye, Sight::Now).unwrap().object(far).is_none()
    );
    assert_eq!((world.remove(far), world.user_data(next)), (Err(WorldError::UnknownId), Ok(7)));
}

#[test]
fn a_world_that_keeps_all_history_frees_nothing() {
    let mut world = builder()
        .history(History::All)
        .object(at("eye", 0.0, 0.0))
        .object(at("gone", 1.0, 0.0))
        .build()
        .unwrap();
    let gone = world.id("gone").unwrap();
    world.remove(gone).unwrap();
    world.advance_to(100.0).unwrap();
    assert_eq!(world.clock(gone), Ok(0.0));
}

#[test]
fn the_name_of_what_has_ended_can_be_taken_again() {
    let (mut world, _) = watched();
    let first = world.spawn(&at("rock", 30.0, 0.0)).unwrap();
    assert_refused(world.spawn(&at("rock", 5.0, 0.0)), "already taken");
    world.remove(first).unwrap();
    let second = world.spawn(&at("rock", 5.0, 0.0)).unwrap();
    world.advance_to(20.0).unwrap();
    assert_eq!(
        (world.id("rock"), world.name(second).as_ref(), world.name(first).as_ref()),
        (Ok(second), "rock", "")
    );
}

#[test]
fn a_world_in_which_every_kind_of_part_comes_and_goes_does_not_grow() {
    let mut world = builder()
        .player(Player::new())
        .object(at("clock", 3.0, 3.0).device(Clock::new(0.0).until(0.5).period(1.0)))
        .build()
        .unwrap();
    // All that it holds is in what it prints.
    let mut sizes = Vec::new();
    for round in 0..300 {
        let rock = world.spawn(&disc([5.0, 0.0], [0.0, 1.0])).unwrap();
        let jelly = world
            .spawn(
                &Object::scripted()
                    .body(BodyKind::Elastic)
                    .rectangle(1.0, 1.0)
                    .position([-5.0, 0.0]),
            )
            .unwrap();
        let lamp = world
            .spawn(&Object::scripted().position([0.0, 5.0]).device(Lamp::new(1.0)).input("clock"))
            .unwrap();
        let sensor =
            world.spawn(&Object::scripted().radius(3.0).position([5.0, 0.0]).sensor(true)).unwrap();
        let photon = world.spawn(&Pulse::unnamed([0.0, -5.0], [1.0, 0.0]).energy(1.0)).unwrap();
        let pilot = world.spawn(&Player::new().object(|body| body.position([0.0, -3.0]))).unwrap();
        let gas = world.spawn(&Swarm::new(format!("gas{round}"), 2, 2).origin([8.0, 8.0])).unwrap();
        world.spawn(&Rope::new(rock, lamp)).unwrap();
        world
            .spawn(&Decay::new(
                rock,
                100.0,
                [1.0, 0.0],
                [Product::unnamed(0.1), Product::unnamed(0.1)],
            ))
            .unwrap();
        world.steer(pilot, Input::Grapple([-1.0, 0.0].into())).unwrap();
        world.advance_to(f64::from(round) + 0.5).unwrap();
        world.teleport(rock, [6.0, 0.0]).unwrap();
        world.advance_to(f64::from(round) + 1.0).unwrap();
        [rock, jelly, lamp, sensor, photon, pilot]
            .into_iter()
            .chain(gas)
            .for_each(|id| world.remove(id).unwrap());
        world.take_happenings();
        sizes.extend(
            (round % 10 == 0).then(|| (world.objects().count(), format!("{world:?}").len())),
        );
    }
    let most = |sizes: &[(usize, usize)]| {
        sizes.iter().fold((0, 0), |most, size| (size.0.max(most.0), size.1.max(most.1)))
    };
    let (early, late) = (most(&sizes[..15]), most(&sizes[15..]));
    assert!(late.0 <= early.0 + 12 && late.1 < early.1 * 6 / 5, "{sizes:?}");
}

#[test]
fn a_device_that_another_listens_to_is_freed_only_after_that_one() {
    let mut world = World::builder(C).object(at("eye", 0.0, 0.0)).build().unwrap();
    let clock = world.spawn(&at("clock", 1.0, 0.0).device(Clock::new(0.0))).unwrap();
    let lamp = world.spawn(&at("lamp", 2.0, 0.0).device(Lamp::new(1.0)).input("clock")).unwrap();
    world.remove(clock).unwrap();
    world.advance_to(50.0).unwrap();
    assert!(world.clock(clock).is_ok() && world.is_on(lamp));
    world.remove(lamp).unwrap();
    world.advance_to(60.0).unwrap();
    assert_eq!(world.objects().count(), 1);
}
