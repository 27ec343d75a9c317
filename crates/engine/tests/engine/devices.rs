//! Devices, their signals and their beams.

use crate::support::*;
use propertime::device::{
    Clock, Delay, Door, Fuse, Gate, Lamp, Laser, Latch, Lock, Platform, Sensor, Switch, Turret,
};
use propertime::{
    BodyKind, DVec2, Edge, Fate, Goal, Input, Motion, Object, Sight, Wall, Waypoint, Window,
    WorldBuilder,
};

fn upright(object: Object, half: f64) -> Object {
    object.point("p", [0.0, -half]).point("q", [0.0, half]).edge(Edge::new("p", "q")).solid(true)
}

fn around(middle: f64) -> Window {
    Window { min: Some(0.98 * middle), max: Some(1.02 * middle) }
}

fn fate(
    scene: WorldBuilder,
    inputs: impl IntoIterator<Item = (f64, Input)>,
) -> Option<(Fate, f64)> {
    played(scene, inputs, 30.0).outcome().map(|outcome| (outcome.fate, outcome.at.time))
}

#[test]
fn signals_travel_at_c_through_logic() {
    let scene = builder()
        .object(at("early", 0.0, 0.0).device(Clock::new(1.0).until(5.0)))
        .object(at("late", 10.0, 0.0).device(Clock::new(3.0).until(8.0)))
        .object(at("and", 30.0, 0.0).device(Gate::And).input("early").input("late"))
        .object(at("or", 30.0, 0.0).device(Gate::Or).input("early").input("late"))
        .object(at("not", 40.0, 0.0).device(Gate::Not).input("and"))
        .object(at("delay", 40.0, 0.0).device(Delay::new(1.5)).input("and"))
        .object(at("latch", 40.0, 0.0).device(Latch).input("and"))
        .object(at("runner", 10.0, 0.0).velocity([5.0, 0.0]).device(Gate::Or).input("early"));
    for (name, times) in [
        ("and", &[5.0, 8.0][..]),
        ("or", &[4.0, 10.0]),
        ("not", &[6.0, 9.0]),
        ("delay", &[7.5, 10.5]),
        ("latch", &[6.0]),
        ("runner", &[4.0, 12.0]),
    ] {
        assert_eq!(changes(scene.build().unwrap(), name, 13), times, "{name}");
    }
}

#[test]
fn a_signal_that_is_wired_in_a_loop_does_not_hang() {
    assert_eq!(
        played(builder().object(at("not", 0.0, 0.0).device(Gate::Not).input("not")), [], 5.0)
            .time(),
        5.0
    );
}

#[test]
fn a_beam_kills_when_its_front_arrives_unless_it_is_blocked() {
    let scene =
        || flying([0.0, 0.0]).object(at("laser", 30.5, 0.0).device(Laser::new([-1.0, 0.0])));
    let (how, when) = fate(scene(), []).unwrap();
    assert_eq!(how, Fate::Hit);
    assert_near(when, 3.0, 1e-8);
    assert_eq!(fate(scene().wall(Wall::new([[9.0, -1.0], [9.0, 1.0]])), []), None);
}

#[test]
fn nothing_slips_across_a_beam_however_fast() {
    for step in 0..20 {
        let scene = flying([9.99, 0.0]).object(
            at("laser", 20.0 + 0.02 * f64::from(step), 5.0).device(Laser::new([0.0, -1.0])),
        );
        assert_eq!(fate(scene, []).unwrap().0, Fate::Hit);
    }
}

#[test]
fn an_approaching_mirror_shifts_a_beam_twice() {
    let scene = builder()
        .object(at("laser", 0.0, 0.0).device(Laser::new([1.0, 0.0]).range(200.0)))
        .object(upright(at("mirror", 60.0, 0.0), 2.0).velocity([-6.0, 0.0]).mirror(true))
        .object(
            at("sensor", -5.0, 0.0).radius(0.5).device(Sensor::new(around(4.0 * 0.5)).latch(true)),
        );
    // Out for 3.75 s and back for 4.2 s.
    let times = changes(scene.build().unwrap(), "sensor", 9);
    assert!(matches!(times[..], [7.949_999..7.950_001]), "{times:?}");
}

#[test]
fn a_sensor_acts_only_on_light_that_has_reached_it() {
    let scene = flying([0.0, 0.0])
        .object(at("sensor", 40.0, 0.0).device(Sensor::new(around(2.0)).watch("player".into())));
    let times =
        changes(played(scene, [(1.0, Input::Cruise(Waypoint::new([1.0, 0.0])))], 0.0), "sensor", 6);
    assert!(matches!(times[..], [5.0..5.04]), "{times:?}");
}

#[test]
fn a_lamp_that_is_switched_off_goes_dark_for_a_sensor_when_that_light_arrives() {
    let scene = flying([0.0, 0.0])
        .object(at("lamp", 1.0, 0.0).device(Lamp::new(0.5)))
        .object(at("sensor", 21.0, 0.0).device(Sensor::new(around(0.5)).watch("lamp".into())));
    let times = changes(played(scene, [(1.0, Input::Use)], 0.0), "sensor", 6);
    assert!(matches!(times[..], [3.0..3.04]), "{times:?}");
}

#[test]
fn a_turret_acts_only_on_light_that_has_reached_it() {
    // It shoots at time 4, by light that left the player at about time 1.
    let scene = |lead| {
        flying([0.0, 0.0])
            .object(at("turret", 30.0, 0.0).device(Turret::default().period(4.0).lead(lead)))
    };
    let is_first_shot_fatal = |lead, sets_off| {
        fate(scene(lead), [(sets_off, Input::Cruise(Waypoint::at_speed([0.0, 1.0], 1.0)))])
            .is_some_and(|fate| fate.1 < 8.0)
    };
    assert_eq!(
        [(true, 0.5), (true, 1.5), (false, 0.5)]
            .map(|(lead, sets_off)| is_first_shot_fatal(lead, sets_off)),
        [true, false, false]
    );
}

#[test]
fn a_switch_opens_a_door_and_a_goal_and_starts_a_platform() {
    let scene = flying([0.0, 0.0])
        .object(at("switch", 0.0, 1.0).device(Switch::default()))
        .object(upright(at("door", 6.0, 0.0), 3.0).device(Door::default()).input("switch"))
        .object(
            at("lift", 0.0, 11.0)
                .then(Motion::Kick([0.0, 2.0].into()))
                .device(Platform)
                .input("switch"),
        )
        .goal(Goal::new([12.0, 0.0]).input("switch".into()));
    let go = (3.0, Input::Cruise(Waypoint::new([1.0, 0.0])));
    assert_eq!(fate(scene.clone(), [go.clone()]), None);
    let world = played(scene, [(1.0, Input::Use), go], 7.0);
    assert_eq!(world.outcome().unwrap().fate, Fate::Won);
    assert_at(state(&world, "lift").position, [0.0, 21.0], 1e-9);
}

#[test]
fn a_fast_pole_fits_between_doors_that_a_slow_one_does_not() {
    let crushed = |speed: f64| {
        let door = |id, x| {
            upright(at(id, x, 0.0), 2.0)
                .device(Door::default().invert(true).deadly(true))
                .input("timer")
        };
        let shuts = 1.0 + 30.0 / speed - 0.4;
        let scene = flying([0.0, 0.0])
            .object(
                Object::new("pole").body(BodyKind::Free).rod(10.0).solid(true).position([0.0, 1.0]),
            )
            .object(at("timer", 30.0, 0.0).device(Clock::new(shuts).until(shuts + 0.05)))
            .object(door("near", 26.0))
            .object(door("far", 34.0));
        fate(
            scene,
            [(0.0, Input::Use), (1.0, Input::Cruise(Waypoint::at_speed([1.0, 0.0], speed)))],
        )
        .is_some()
    };
    assert_eq!([3.0, 8.0].map(crushed), [true, false]);
}

#[test]
fn a_fuse_burns_by_its_own_time_and_a_lock_reads_its_keys_age() {
    let fuse = ball("fuse", [0.0, 0.0], [8.0, 0.0]).device(Fuse::new(3.0));
    let lock = |id, x| {
        at(id, x, 0.0).device(Lock::new("fuse").zone(1.0).lag(Window { min: Some(1.0), max: None }))
    };
    let scene = builder()
        .object(fuse)
        .object(lock("near", 10.0))
        .object(lock("far", 30.0))
        .object(lock("too far", 45.0));
    assert_eq!(changes(scene.build().unwrap(), "fuse", 9), [5.0]);
    let world = played(scene, [], 9.0);
    assert_eq!(
        ["near", "far", "too far"].map(|name| world.is_on(world.id(name).unwrap())),
        [false, true, false]
    );
}

#[test]
fn riding_along_shows_nothing_that_the_player_could_still_change() {
    let train = at("train", -50.0, 0.0).velocity([8.0, 0.0]);
    let scene = flying([0.0, 0.0])
        .object(train)
        .object(ball("near", [3.0, 0.0], [0.0, 0.0]))
        .object(ball("far", [0.0, 90.0], [0.0, 0.0]));
    let world = played(scene.object(at("switch", 0.0, 1.0).device(Switch::default())), [], 1.0);
    let shown = ["player", "near", "switch", "far"]
        .map(|name| centre(&world, "train", Sight::Now, name).is_some());
    assert_eq!(shown, [false, false, false, true]);
}

#[test]
fn a_beam_has_a_front_and_a_tail() {
    let scene = builder()
        .object(at("timer", 0.0, 0.0).device(Clock::new(0.0).until(1.0)))
        .object(at("laser", 0.0, 0.0).device(Laser::new(DVec2::X)).input("timer"));
    let world = played(scene, [], 3.0);
    let flashes = world.snapshot().flashes();
    assert_near(flashes[0].at.position.x, 30.0, 1e-6);
    assert_near(flashes[flashes.len() - 1].at.position.x, 20.0, 1e-6);
    assert!(flashes[1..].iter().all(|flash| flash.is_joined));
}

#[test]
fn a_fast_player_crosses_a_harmless_beam_and_a_beam_passes_over_a_low_wall() {
    for speed in [6.0, 8.0, 9.0] {
        let scene = flying([speed, 0.0])
            .object(at("laser", 17.0, 5.0).device(Laser::new([0.0, -1.0]).deadly(false)))
            .wall(Wall::new([[10.0, 3.0], [30.0, 3.0]]).height(1.0))
            .object(at("sensor", 17.0, -5.0).radius(0.5).device(Sensor::new(Window::default())));
        let world = played(scene, [], 9.0);
        assert!(world.outcome().is_none() && world.is_on(world.id("sensor").unwrap()));
    }
}

#[test]
fn a_disc_that_grazes_a_flash_does_not_hold_up_the_world() {
    let velocity = DVec2::new(0.284_788, 6.334_750);
    for nudge in -20..20 {
        let mut world =
            builder().object(at("laser", 0.0, 0.0).device(Laser::new([1.0, 0.0]))).build().unwrap();
        world.advance_to(0.99).unwrap();
        let grazes_at = DVec2::new(10.417_432, 0.429_629 + 1e-5 * f64::from(nudge));
        world.spawn(&ball("disc", grazes_at - 0.01 * velocity, velocity)).unwrap();
        assert_eq!(world.advance_to_within(1.01, 20), Ok(true), "{nudge}");
    }
}

#[test]
fn thousands_of_busy_devices_stay_within_the_limit_on_work() {
    let pairs = (0..2500).fold(builder(), |scene, pair| {
        let (x, start) = (3.0 * f64::from(pair), 0.01 + 1e-6 * f64::from(pair));
        let clock = Clock::new(start).until(start + 0.01).period(0.02);
        scene.object(at(&format!("clock{pair}"), x, 0.0).device(clock)).object(
            at(&format!("not{pair}"), x, 1.0).device(Gate::Not).input(format!("clock{pair}")),
        )
    });
    let world = played(pairs, [], 0.515);
    let is_on = |name| world.is_on(world.id(name).unwrap());
    assert!(is_on("clock2499") && !is_on("not2499"));
}

#[test]
fn nothing_is_used_through_a_wall_but_what_is_mounted_on_it() {
    let is_used = |behind: f64| {
        let scene = flying([0.0, 0.0]).wall(Wall::new([[1.0, -9.0], [1.0, 9.0]]));
        let world = played(
            scene.object(at("switch", 1.0 + behind, 0.3).device(Switch::default())),
            [(0.1, Input::Use)],
            1.0,
        );
        world.is_on(world.id("switch").unwrap())
    };
    assert_eq!([-0.1, 0.0, 1e-6, 1.0].map(is_used), [true, true, false, false]);
}

#[test]
fn a_long_chain_of_gates_has_settled_at_the_start() {
    let gate = |index: u32| at(&format!("gate{index}"), f64::from(index), 0.0).device(Gate::Not);
    let chain = (0..300).fold(builder(), |scene, index| {
        scene.object(gate(index).input(format!("gate{}", index + 1)))
    });
    let mut world = played(chain.object(gate(300)), [], 60.0);
    assert!(world.take_happenings().is_empty());
    assert!(
        (0..=300).all(
            |index| world.is_on(world.id(&format!("gate{index}")).unwrap()) == (index % 2 == 0)
        )
    );
}
