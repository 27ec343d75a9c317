//! A saved world goes on as the original does, and bytes that are none are refused with the cause.

use crate::support::*;
use propertime::device::*;
use propertime::{
    BodyKind, Decay, Edge, Goal, Gravity, Groups, Hinge, Input, Motion, Object, Occasion, Pit,
    Player, Product, Pulse, Rope, SaveError, Sight, Swarm, Wall, Waypoint, Who, Window, World,
};

/// Has every kind of part, device, input and edit.
fn busy() -> World {
    let (any, fitted) = (Window::default(), |index: u32| {
        Object::new(format!("d{index}")).position([f64::from(index) * 2.0 - 17.0, 17.0])
    });
    let mut world = World::builder(C)
        .saveable(true)
        .report_contacts(true)
        .gravity(Gravity::None)
        .wall(room(20.0))
        .wall(Wall::new([[-9.0, -15.0], [9.0, -15.0]]))
        .player(Player::new())
        .twin(Player::new().object(|body| body.position([0.0, -9.0])))
        .event("start", Occasion::Clock { object: "twin".into(), tau: 1.0 })
        .object(fitted(0).device(Clock::new(0.5).until(1.0).period(2.0)))
        .object(fitted(1).device(Delay::new(0.7)).input("d0"))
        .object(fitted(2).device(Door::default()).rod(1.0).solid(true).input("d1"))
        .object(fitted(3).device(Fuse::new(3.0)))
        .object(fitted(4).device(Gate::And).input("d0").input("d3"))
        .object(fitted(5).device(Judge::new(any)).input("d0").input("d1"))
        .object(fitted(6).device(Lamp::new(1.0)).input("d0"))
        .object(fitted(7).device(Laser::new([0.0, 1.0])))
        .object(fitted(8).device(Latch).input("d3"))
        .object(fitted(9).device(Lock::new("player")))
        .object(fitted(10).device(Plate::new(1.5)))
        .object(fitted(11).device(Platform).input("d3").then(Motion::Kick([0.0, 0.01].into())))
        .object(fitted(12).device(Scale::new(any)))
        .object(fitted(13).device(Sensor::new(any).watch("d6".into())))
        .object(fitted(14).device(Switch::default()))
        .object(fitted(15).device(Trigger::new(When::Start, 2.0)))
        .object(fitted(16).device(Turret::default()).input("d16"))
        .build()
        .unwrap();
    let player = world.player().unwrap();
    let gas = world.spawn(&Swarm::new("gas", 4, 3).origin([5.0, 5.0]).speed(4.0).seed(3)).unwrap();
    let route = Input::Route(vec![Waypoint::new([1.0, 0.0])]);
    let inputs = [
        route,
        Input::Jump,
        Input::Grapple([0.0, -1.0].into()),
        Input::Reel(-1.0),
        Input::Release,
        Input::Use,
        Input::Cruise(Waypoint::new([1.0, 1.0])),
        Input::Brake,
    ];
    (0..).zip(inputs).for_each(|(step, input)| {
        world.input_for(Who::Twin, 0.5 * f64::from(step), input).unwrap()
    });
    world.close_inputs_for(Who::Twin);
    world.advance_to(0.7).unwrap();
    let plank =
        world.spawn(&Object::free().rod(3.0).position([-8.0, 0.0]).user_data(u128::MAX)).unwrap();
    let pin = world
        .spawn(&Object::scripted().relative_to(plank).position([1.5, 0.0]).radius(0.4).sensor(true))
        .unwrap();
    world
        .spawn(
            &Object::scripted()
                .body(BodyKind::Elastic)
                .position([-9.0, 9.0])
                .point("a", [0.0, 0.0])
                .point("b", [1.0, 0.0])
                .edge(Edge::new("a", "b")),
        )
        .unwrap();
    world.spawn(&Hinge::new(pin, plank.at([1.5, 0.0]))).unwrap();
    let rope = world.spawn(&Rope::new("gas.0", gas[1])).unwrap();
    world.spawn(&Pulse::unnamed([0.0, 3.0], [1.0, 2.0]).energy(2.0)).unwrap();
    world
        .spawn(&Decay::new(
            gas[2],
            2.0,
            [1.0, 0.0],
            [Product::new("half", 0.5).radius(0.2), Product::unnamed(0.0)],
        ))
        .unwrap();
    world.spawn(&Wall::new([[12.0, -12.0], [15.0, -9.0]])).unwrap();
    world.spawn(&Player::new().object(|body| body.position([9.0, -5.0]))).unwrap();
    world.spawn(&Goal::new([30.0, 0.0])).unwrap();
    let pit = world.spawn(&Pit::new(square(30.0).map(|[x, y]| [x + 99.0, y]))).unwrap();
    [Input::Throttle(0.3), thrust(1.0, 0.2)]
        .into_iter()
        .for_each(|input| world.steer(player, input).unwrap());
    world.set_torque(plank, 0.5).unwrap();
    world.set_thrust(gas[3], [0.0, 1.0]).unwrap();
    world.set_spin(gas[4], 2.0).unwrap();
    world.set_velocity(gas[5], [1.0, 0.0]).unwrap();
    world.advance_to_clock(player, 2.0).unwrap();
    world.take_happenings();
    world.push(gas[6], [2.0, 0.0]).unwrap();
    world.teleport(gas[7], [-15.0, -5.0]).unwrap();
    world.set_groups(gas[8], Groups::new(1, 1)).unwrap();
    world.set_ignored(gas[9], gas[10], true).unwrap();
    world.set_user_data(gas[10], 5).unwrap();
    [rope.into(), pit.into(), gas[11].into(), propertime::Handle::Wall(1)]
        .into_iter()
        .for_each(|handle| world.remove(handle).unwrap());
    world.advance_to(4.0).unwrap();
    world
}

fn assert_goes_on_alike(mut original: World, mut loaded: World) {
    for time in [4.0, 5.0, 12.0] {
        let [ours, theirs] = [&mut original, &mut loaded].map(|world| {
            world.advance_to(time).unwrap();
            let happenings = world.take_happenings();
            let view = world.view(world.player().unwrap(), Sight::Seen).unwrap();
            let seen: Vec<_> = view
                .objects()
                .map(|object| (object.id(), object.user_data(), object.is_on(), object.centre()))
                .collect();
            (world.hash(), happenings, seen, view.flashes())
        });
        assert!(!ours.1.is_empty() && ours == theirs, "at {time}");
    }
}

#[test]
fn a_loaded_world_has_the_same_ids_clocks_light_and_happenings_and_can_be_saved_again() {
    let loaded = World::restore(&busy().save().unwrap()).unwrap();
    assert_goes_on_alike(busy(), World::restore(&loaded.save().unwrap()).unwrap());
}

#[test]
fn a_world_saved_in_format_1_still_opens() {
    assert_goes_on_alike(busy(), World::restore(include_bytes!("format-1.world")).unwrap());
}

#[test]
fn instalments_add_up_to_a_save() {
    let mut world = busy();
    let mut file = world.save_increment().unwrap();
    for step in 1..4 {
        world.spawn(&disc([0.0, 12.0], [1.0, 0.0])).unwrap();
        world.advance_to(4.0 + f64::from(step)).unwrap();
        file.extend(world.save_increment().unwrap());
        let loaded = World::restore(&file).unwrap();
        assert_eq!((loaded.time(), loaded.hash()), (world.time(), world.hash()));
    }
    assert_eq!(world.save(), Err(SaveError::HandedOver));
    assert_eq!(watched().0.save(), Err(SaveError::NotSaveable));
}

#[test]
fn a_save_that_is_cut_short_damaged_or_newer_is_refused() {
    let (world, start) = (busy(), "Proper Time world\n".len());
    let bytes = world.save().unwrap();
    for length in 0..bytes.len() {
        let cause = if length < start { SaveError::NotASave } else { SaveError::CutShort };
        assert_eq!(World::restore(&bytes[..length]).err(), Some(cause), "{length}");
    }
    let contents = |bytes: &[u8]| {
        let mut contents = Vec::new();
        std::io::copy(&mut flate2::read::MultiGzDecoder::new(&bytes[start + 2..]), &mut contents)
            .unwrap();
        contents
    };
    for place in (0..bytes.len()).step_by(7) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x10;
        // A few bits of a gzip member do not bear on what it holds.
        let is_whole =
            |loaded: World| loaded.hash() == world.hash() && contents(&damaged) == contents(&bytes);
        assert!(World::restore(&damaged).ok().is_none_or(is_whole), "{place}");
    }
    let mut newer = bytes.clone();
    newer[start] = 2;
    assert_refused(World::restore(&newer), "saved by a newer release, in format 2");
}

#[test]
fn instalments_that_do_not_belong_together_are_refused() {
    let mut world = busy();
    let first = world.save_increment().unwrap();
    let [_, third] = [5.0, 6.0].map(|time| {
        world.push(world.player().unwrap(), [1.0, 0.0]).unwrap();
        world.advance_to(time).unwrap();
        world.save_increment().unwrap()
    });
    assert_eq!(World::restore(&[first, third].concat()).err(), Some(SaveError::Diverged(6.0)));
}

#[derive(Clone, Debug)]
struct Constant(Option<u8>);

impl Device for Constant {
    fn react(&mut self, _: Stimulus, host: &mut Host) {
        host.set(self.0 == Some(1));
    }

    fn stored(&self) -> Option<Stored> {
        Some(Stored { kind: "constant".into(), settings: vec![self.0?] })
    }
}

#[test]
fn a_device_of_ones_own_is_saved_by_its_settings() {
    let mut world = builder().saveable(true).build().unwrap();
    assert_refused(
        world.spawn(&Object::scripted().device(Constant(None))),
        "needs `Device::stored`",
    );
    let id = world.spawn(&Object::scripted().device(Constant(Some(1)))).unwrap();
    let bytes = world.save().unwrap();
    assert_eq!(World::restore(&bytes).err(), Some(SaveError::UnknownDevice("constant".into())));
    assert!(
        World::restore_with(&bytes, |stored| Some(Box::new(Constant(Some(stored.settings[0])))))
            .unwrap()
            .is_on(id)
    );
}
