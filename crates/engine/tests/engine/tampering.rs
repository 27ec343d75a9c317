//! Random edits of every kind, with stale handles among them.

use crate::support::*;
use propertime::device::{Clock, Laser, Plate};
use propertime::{
    BodyKind, DVec2, Decay, Gravity, Groups, Handle, Hinge, Input, Object, ObjectId, Paint, Player,
    Product, Pulse, Resolution, Rope, Sight, Swarm, Wall, World, WorldError,
};
use proptest::prelude::*;

/// A kind of edit, two choices among the objects so far, a place and a velocity.
type Step = (u8, usize, usize, DVec2, DVec2);

fn edit(
    world: &mut World,
    ids: &mut Vec<ObjectId>,
    (kind, one, other, place, velocity): Step,
) -> Result<(), WorldError> {
    let [one, other] = [one, other].map(|choice| ids[ids.len() - 1 - choice % ids.len()]);
    let placed = |object: Object| object.position(place).velocity(velocity);
    let made = match kind {
        0 => world.spawn(&placed(Object::free().radius(0.7)))?,
        1 => world.spawn(&placed(Object::free().rectangle(2.0, 1.0)).restitution(0.5))?,
        2 => world.spawn(&Object::free().radius(0.2).relative_to(one).velocity(velocity))?,
        3 => {
            world.spawn(&placed(Object::scripted().body(BodyKind::Elastic).rectangle(1.0, 1.0)))?
        }
        4 => world.spawn(&placed(Object::scripted().radius(3.0).sensor(true)))?,
        5 => world.spawn(&Object::scripted().position(place).device(Plate::new(1.5)))?,
        6 => world.spawn(
            &Object::scripted().position(place).device(Laser::new(velocity)).input("clock"),
        )?,
        7 => world.spawn(&Player::new().object(placed))?,
        8 => world.spawn(&Pulse::unnamed(place, velocity).energy(1.0))?,
        9 => world.spawn(&Wall::new([place, place + velocity]))?,
        10 => world.spawn(&Decay::new(
            one,
            1.0,
            velocity,
            [Product::unnamed(0.4).radius(0.2), Product::unnamed(0.4)],
        ))?[0],
        11 => world.spawn(&Swarm::new(format!("gas{}", ids.len()), 2, 1).origin(place * 0.5))?[0],
        12 => return world.spawn(&Rope::new(one, other).breaks_at(0.5)).map(drop),
        13 => {
            let pin = world.spawn(&Object::free().radius(0.2).relative_to(one))?;
            world.spawn(&Hinge::new(pin, one)).map(|_| pin)?
        }
        14 => return world.set_thrust(one, 0.2 * velocity),
        15 => return world.set_torque(one, 0.1 * velocity.x),
        16 => return world.set_velocity(one, velocity),
        17 | 18 => return world.teleport(one, place),
        19 => return world.set_groups(one, Groups::new(1, u32::from(place.x > 0.0))),
        20 => return world.set_ignored(one, other, place.x > 0.0),
        21 => return world.steer(world.player().unwrap_or(one), Input::Grapple(velocity)),
        22 => return world.steer(world.player().unwrap_or(one), Input::Use),
        23 => return world.remove(Handle::Wall(1)),
        24 => {
            return world.remove(
                world
                    .ropes()
                    .map(|rope| Handle::from(rope.0))
                    .chain(world.hinges().map(|hinge| hinge.0.into()))
                    .last()
                    .unwrap_or(one.into()),
            );
        }
        _ => return world.remove(one),
    };
    ids.push(made);
    Ok(())
}

fn play(steps: &[Step], g: f64, frames: u32, mut look: impl FnMut(&World)) -> World {
    let mut world = World::builder(C)
        .saveable(true)
        .gravity(Gravity::Uniform { g })
        .wall(room(12.0))
        .wall(Wall::new([[-4.0, -6.0], [4.0, -6.0]]))
        .player(Player::new())
        .object(at("clock", 11.0, 11.0).device(Clock::new(0.0).until(1.0).period(2.0)))
        .build()
        .unwrap();
    let mut ids = vec![world.player().unwrap()];
    for (count, &step) in (0..).zip(steps) {
        _ = edit(&mut world, &mut ids, step);
        for frame in 1..=frames {
            world
                .advance_to(0.25 * (f64::from(count) + f64::from(frame) / f64::from(frames)))
                .unwrap();
            look(&world);
        }
        // What has left the room would keep all else from being freed.
        let strays: Vec<_> = world
            .living()
            .filter(|&id| world.state(id).unwrap().position.length() > 18.0)
            .collect();
        strays.into_iter().for_each(|id| world.remove(id).unwrap());
    }
    world
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_edits_give_the_same_world_at_any_frame_rate_and_from_a_save(
        steps in prop::collection::vec((0..34_u8, 0..8_usize, 0..8_usize, vector(10.0), velocity(5.0)), 120),
        g in prop::sample::select(vec![0.0, 0.0, 0.5]),
    ) {
        let world = play(&steps, g, 1, |_| {});
        let watched = play(&steps, g, 2, |world| {
            let observer = world.player().filter(|&id| world.is_alive(id)).unwrap_or(world.id("clock").unwrap());
            let sight = if world.time() % 1.0 < 0.5 { Sight::Now } else { Sight::Seen };
            let mesh = world.view(observer, sight).unwrap().mesh(Resolution::new(0.1, 40.0), |_| Paint::default().fill([9; 4]));
            assert!(mesh.vertices.iter().all(|vertex| vertex.position.iter().all(|value| value.is_finite())));
        });
        prop_assert_eq!(watched.hash(), world.hash());
        prop_assert_eq!(World::restore(&world.save().unwrap()).unwrap().hash(), world.hash());
    }
}
