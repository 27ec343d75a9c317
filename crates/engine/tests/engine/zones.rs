//! The zones of devices.

use crate::support::*;
use propertime::device::{Plate, Trigger, When};
use propertime::{DVec2, Happening, Object, World};

#[test]
fn two_triggers_crossed_within_one_frame_both_fire_the_nearer_first() {
    let trigger = |id, x| at(id, x, 0.0).device(Trigger::new(When::Touched, 0.02));
    let mut world = played(
        flying([9.0, 0.0])
            .object(trigger("far", 1.1))
            .object(trigger("near", 1.0))
            .object(at("plate", 1.0, 0.0).device(Plate::new(0.1))),
        [],
        1.0,
    );
    let spoke = |happening| if let Happening::Spoke(id) = happening { Some(id) } else { None };
    assert_eq!(
        world.take_happenings().into_iter().filter_map(spoke).collect::<Vec<_>>(),
        ["near", "far"].map(|name| world.id(name).unwrap())
    );
    assert!(!world.is_on(world.id("plate").unwrap()));
}

#[test]
fn a_zone_notices_an_object_that_is_spawned() {
    let mut world =
        played(builder().object(at("plate", 0.0, 0.0).device(Plate::new(1.5))), [], 1.0);
    world.spawn(&ball("crate", [-5.0, 0.0], [5.0, 0.0])).unwrap();
    let [on, off] = changes(world, "plate", 4)[..] else { panic!("it should switch twice") };
    assert_near(on, 1.7, 0.011);
    assert_near(off, 2.3, 0.011);
}

#[test]
fn a_zone_notices_what_is_suddenly_made_fast_where_light_is_fast_too() {
    for start in [0.1, 0.4, 0.7, 1.0] {
        let mut world = World::builder(3e8)
            .object(ball("shot", [0.0, 0.0], [0.0, 0.0]))
            .object(at("plate", 50.0, 0.0).device(Plate::new(1.0).latch(true)))
            .build()
            .unwrap();
        world.advance_to(start).unwrap();
        world.push(world.id("shot").unwrap(), [1e4, 0.0]).unwrap();
        world.advance_to(start + 0.00495).unwrap();
        assert!(world.is_on(world.id("plate").unwrap()), "pushed at {start}");
    }
}

#[test]
fn hundreds_of_plates_each_know_which_of_a_crowd_are_on_them() {
    for (c, speed) in [(10.0, 6.0), (1000.0, 300.0)] {
        let place = |index: u32| DVec2::new(f64::from(index % 30), f64::from(index / 30)) * 4.0;
        let scene = (0..900).fold(World::builder(c).wall(room(125.0)), |scene, index| {
            let velocity = DVec2::from_angle(f64::from(index)) * speed * f64::from(index % 2);
            let plate = Object::new(format!("plate{index}")).device(Plate::new(1.0));
            (scene.object(ball(&format!("ball{index}"), place(index), velocity)))
                .object(plate.position(place(index) + 2.0))
        });
        let (mut world, mut pressed) = (scene.build().unwrap(), 0);
        for step in 1..=12 {
            world.advance_to(f64::from(step) / speed).unwrap();
            let balls: Vec<_> =
                (0..900).map(|index| state(&world, &format!("ball{index}")).position).collect();
            for index in 0..900 {
                let distances = balls.iter().map(|ball| ball.distance(place(index) + 2.0));
                let nearest = distances.fold(f64::INFINITY, f64::min);
                let is_on = world.is_on(world.id(&format!("plate{index}")).unwrap());
                assert!(is_on == (nearest < 1.0) || (nearest - 1.0).abs() < 0.011, "{nearest}");
                pressed += u32::from(is_on);
            }
        }
        assert!(pressed > 500, "{pressed}");
    }
}
