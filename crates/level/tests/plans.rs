//! Plans, and the gauges that they are laid for.

use propertime::{DVec2, Fate, Obstacle, Who};
use propertime_level::plan::{Note, Part, Rehearsal, Step};
use propertime_level::play::Playthrough;
use propertime_level::{Language, Level};

fn level(text: &str) -> Level {
    Level::parse("test", &format!("format = 2\n{text}")).unwrap()
}

fn go(x: f64, y: f64, speed: f64) -> Step {
    Step::Go { place: DVec2::new(x, y), speed }
}

fn rehearsed(level: &Level, plans: &[&[Step]]) -> Rehearsal {
    let world = level.clone().into_builder().report_contacts(true).build().unwrap();
    let part = |(who, steps): (Who, &&[Step])| Part { who, from: 0.0, steps: steps.to_vec() };
    let mut rehearsal = Rehearsal::new(level, world, Who::ALL.into_iter().zip(plans).map(part));
    rehearsal.finish();
    rehearsal
}

fn is_on(rehearsal: &Rehearsal, name: &str) -> bool {
    rehearsal.world().is_on(rehearsal.world().id(name).unwrap())
}

const BALL: &str =
    "[[object]]\nid = 'ball'\nbody = 'free'\nradius = 0.5\nposition = [0, 1.5]\nclock = true\n";

#[test]
fn each_step_has_the_clocks_of_the_closed_form_though_corners_turn_the_axes() {
    let steps = [go(30.0, 0.0, 6.0), go(30.0, 40.0, 8.0), Step::Wait(2.0), go(0.0, 0.0, 8.0)];
    let rehearsal = rehearsed(&level("[player]"), &[&steps]);
    let expected = [
        ([30.0, 0.0], 5.0, 4.0),
        ([30.0, 40.0], 10.0, 7.0),
        ([30.0, 40.0], 12.0, 9.0),
        ([0.0, 0.0], 18.25, 12.75),
    ];
    assert_eq!(rehearsal.stops(Who::Player).count(), expected.len());
    for (stop, (place, time, tau)) in rehearsal.stops(Who::Player).zip(expected) {
        let miss = stop.event.position.distance(place.into())
            + (stop.event.time - time).abs()
            + (stop.tau - tau).abs();
        assert!(miss < 1e-6, "{stop:?}");
    }
}

#[test]
fn a_load_is_put_down_by_a_use_and_keeps_its_speed_after_a_throw() {
    for (release, speed) in [(Step::Use, 0.0), (Step::Throw, 8.0)] {
        let steps = [Step::Use, go(20.0, 0.0, 8.0), release, go(20.0, -9.0, 8.0)];
        let rehearsal = rehearsed(&level(&format!("[player]\n{BALL}")), &[&steps]);
        let ball = rehearsal.world().state(rehearsal.world().id("ball").unwrap()).unwrap();
        assert!(ball.velocity.distance(DVec2::X * speed) < 1e-9, "{ball:?}");
    }
}

#[test]
fn what_is_let_go_on_its_way_to_the_hands_has_the_pilots_speed() {
    let rehearsal = rehearsed(
        &level(&format!("[player]\n{BALL}")),
        &[&[Step::Throw, Step::Wait(0.1), Step::Throw]],
    );
    let ball = rehearsal.world().state(rehearsal.world().id("ball").unwrap()).unwrap();
    assert!(ball.velocity == DVec2::ZERO && (0.9..1.1).contains(&ball.position.y), "{ball:?}");
}

#[test]
fn the_preview_stops_at_a_wall_but_goes_on_after_a_knock() {
    let steps = [go(0.0, 20.0, 6.0), go(-10.0, -5.0, 6.0)];
    let rehearsal = rehearsed(&level("[player]\n[[wall]]\npath = [[-9, 10], [9, 10]]"), &[&steps]);
    assert_eq!(
        rehearsal.notes().iter().map(|note| note.1).collect::<Vec<_>>(),
        [Note::Blocked(Who::Player)]
    );
    // At 0.6c the player's half length is 0.4 m.
    let end = *rehearsal.paths().next().unwrap().1.last().unwrap();
    assert!(end.distance(DVec2::new(0.0, 9.6)) < 1e-9 && rehearsal.stops(Who::Player).count() == 0);

    let rehearsal = rehearsed(&level(&format!("[player]\n{BALL}")), &[&steps]);
    assert!(matches!(rehearsal.notes(), [(_, Note::Impact(..))]));
    assert!(
        rehearsal
            .stops(Who::Player)
            .last()
            .unwrap()
            .event
            .position
            .distance(DVec2::new(-10.0, -5.0))
            < 1e-6
    );
}

#[test]
fn a_jump_in_passing_clears_a_pit_that_the_preview_would_end_in() {
    let level = level(
        "[player]\n[[pit]]\npath = [[11, -3], [15, -3], [15, 3], [11, 3]]\n[[goal]]\nposition = [30, 0]",
    );
    for (action, fate) in [(Step::Throw, Fate::Fell), (Step::Jump, Fate::Won)] {
        let rehearsal = rehearsed(&level, &[&[go(10.0, 0.0, 6.0), action, go(30.0, 0.0, 6.0)]]);
        assert_eq!(rehearsal.world().outcome().unwrap().fate, fate);
        assert_eq!(
            Playthrough::new(&level, rehearsal.entries()).finish().win().is_some(),
            fate == Fate::Won
        );
    }
}

#[test]
fn a_lock_compares_its_key_with_what_must_be_there_too() {
    let level = level(
        "[player]\n[twin]\nposition = [0, -1.5]\n[[object]]\nid = 'lock'\ndevice = 'lock'\nwith = 'twin'\nzone = 3\nlag = { min = 1.9, max = 2.1 }",
    );
    let trip = |x, y| [go(x, y, 6.0), go(0.0, y, 6.0)];
    assert!(is_on(&rehearsed(&level, &[&trip(30.0, 0.0)]), "lock"));
    assert!(!is_on(&rehearsed(&level, &[&trip(30.0, 0.0), &trip(-30.0, -1.5)]), "lock"));
    assert!(!is_on(&rehearsed(&level, &[&trip(30.0, 0.0), &[go(0.0, -4.0, 0.5)]]), "lock"));
    let rehearsal = rehearsed(&level, &[&trip(15.0, 0.0)]);
    let dial = rehearsal.stops(Who::Player).last().unwrap().dials[0];
    let names = (rehearsal.world(), level.looks());
    assert_eq!(
        dial.describe(names, Language::English),
        "courier: 1 s younger than twin (needs 1.9 to 2.1)"
    );
}

#[test]
fn a_scale_weighs_energy_that_stays_but_not_the_pilot_or_its_load() {
    let scale = |rest: &str| {
        level(&format!(
            "[player]\nposition = [0, 3]\n[[object]]\nid = 'scale'\ndevice = 'scale'\nzone = 4\nlatch = true\nweight = {{ min = 1.249, max = 1.251 }}\n{BALL}{rest}"
        ))
    };
    let rattles = "velocity = [6, 0]\n[[wall]]\npath = [[-2, 0.5], [-2, 2.2]]\n[[wall]]\npath = [[2, 0.5], [2, 2.2]]";
    assert!(is_on(&rehearsed(&scale(rattles), &[]), "scale"));
    assert!(!is_on(&rehearsed(&scale("velocity = [6, 0]"), &[]), "scale"));
    assert!(is_on(&rehearsed(&scale("mass = 1.25"), &[]), "scale"));
    assert!(!is_on(&rehearsed(&scale("mass = 1.25"), &[&[Step::Use]]), "scale"));
}

#[test]
fn a_judge_dates_two_signals_in_its_own_frame_wherever_it_is() {
    let bells = "[[object]]\nid = 'a'\ndevice = 'clock'\nfrom = 1\n[[object]]\nid = 'b'\ndevice = 'clock'\nfrom = 2\nposition = [40, 0]\n";
    let judge = |keys: &str| {
        format!(
            "format = 2\n{bells}[[object]]\nid = 'judge'\ndevice = 'judge'\ngap = {{ max = 0 }}\n{keys}"
        )
    };
    // The gap is gamma (1 s - v 40 m / c^2).
    for (keys, gap) in
        [("position = [35, 9]", 1.0), ("velocity = [6, 0]", -1.75), ("velocity = [0, 6]", 1.25)]
    {
        let mut world =
            Level::parse("", &judge(&format!("input = ['a', 'b']\n{keys}"))).unwrap().world();
        world.advance_to(30.0).unwrap();
        let (id, view) = (world.id("judge").unwrap(), world.snapshot());
        assert!((view.object(id).unwrap().reading().unwrap() - gap).abs() < 1e-9);
        assert_eq!(world.is_on(id), gap < 0.0);
    }
    let error = Level::parse("", &judge("input = ['a', 'b', 'a']")).unwrap_err().to_string();
    assert!(error.contains("compares two inputs"), "{error}");
}

#[test]
fn newton_gets_the_same_moves_at_the_same_world_times() {
    let level = level("[player]");
    let rehearsal = rehearsed(
        &level,
        &[&[go(30.0, 0.0, 9.0), go(30.0, 40.0, 9.0), Step::Wait(1.0), go(0.0, 0.0, 5.0)]],
    );
    let mut world = level.newtonian().unwrap().world();
    level
        .newtonian_entries(rehearsal.entries())
        .iter()
        .for_each(|entry| entry.feed(&mut world).unwrap());
    world.advance_to(70.0 / 9.0 + 6.0).unwrap();
    assert!(
        world.state(world.player().unwrap()).unwrap().position.distance(DVec2::new(15.0, 20.0))
            < 1e-5
    );
}

#[test]
fn a_watching_sensor_sees_each_corner_that_turns_the_courier_violet() {
    let eye = "[[object]]\nid = 'eye'\ndevice = 'sensor'\nposition = [26, 0]\nwatch = 'player'\nband = { min = 1.73 }\nlatch = true";
    let level = level(&format!("[player]\nposition = [-27, 0]\n{eye}"));
    // Which side of a corner is seen as its light arrives is a matter of rounding, so it takes many.
    for corner in 1..=300 {
        let aside = 0.037 * f64::from(corner);
        let sidestep = go(-27.0 + 0.5 * aside, aside, 9.0);
        assert!(!is_on(&rehearsed(&level, &[&[sidestep]]), "eye"), "{corner}");
        assert!(is_on(&rehearsed(&level, &[&[sidestep, go(20.0, aside, 9.0)]]), "eye"), "{corner}");
    }
}

#[test]
fn a_load_that_is_snatched_in_passing_stays_on_its_side_of_a_wall() {
    let wall = "[[wall]]\npath = [[3, 0], [3, 40]]";
    let level = level(&format!("[player]\nposition = [-10, -1.2]\nradius = 0.8\n{BALL}{wall}"));
    let rehearsal = rehearsed(&level, &[&[go(0.0, -1.2, 9.0), Step::Throw, go(40.0, -1.2, 9.0)]]);
    let world = rehearsal.world();
    assert_eq!(rehearsal.stops(Who::Player).last().unwrap().load, None);
    let (_, path) = rehearsal.paths().find(|path| path.0 == world.id("ball").unwrap()).unwrap();
    assert!(
        path.iter().any(|place| place.x > 2.0) && path.iter().all(|place| place.x < 3.0),
        "{path:?}"
    );
}

#[test]
fn a_pole_that_is_snatched_in_passing_is_not_dragged_broadside_through_a_gap() {
    let pole = "[[object]]\nid = 'pole'\nbody = 'free'\nturns = false\nposition = [-13, 0]\npoints = { a = [0, -4], b = [0, 4] }\nedges = [{ from = 'a', to = 'b' }]\n";
    let walls = "[[wall]]\npath = [[0, 2], [0, 40]]\n[[wall]]\npath = [[0, -2], [0, -40]]";
    let level = level(&format!("[player]\nposition = [-11, 0]\nradius = 1\n{pole}{walls}"));
    let rehearsal = rehearsed(&level, &[&[go(-10.0, 0.0, 9.9), Step::Throw, go(60.0, 0.0, 9.9)]]);
    let (_, path) =
        rehearsal.paths().find(|path| path.0 == rehearsal.world().id("pole").unwrap()).unwrap();
    assert!(
        path.iter().any(|place| place.x > -3.0) && path.iter().all(|place| place.x < 1e-9),
        "{path:?}"
    );
}

#[test]
fn a_plan_goes_on_after_a_knock_though_a_wall_follows_at_once() {
    let wall = "[[wall]]\npath = [[-30, -1.05], [30, -1.05]]";
    let level = level(&format!(
        "range = 100\n[player]\nposition = [-10, 0]\nradius = 1\n{}{wall}",
        BALL.replace("1.5", "1.2")
    ));
    let rehearsal = rehearsed(&level, &[&[go(9.0, 0.0, 5.0), go(-20.0, 20.0, 5.0)]]);
    assert!(
        rehearsal
            .notes()
            .iter()
            .any(|note| matches!(note.1, Note::Impact(_, Obstacle::Wall(_), _)))
    );
    let end = rehearsal.stops(Who::Player).last().unwrap().event.position;
    assert!(end.distance(DVec2::new(-20.0, 20.0)) < 1e-6, "{end}");
}

#[test]
fn a_blow_gives_the_speed_that_it_leaves_and_the_weight_of_its_heat() {
    let level =
        level(&format!("[player]\nposition = [0, -20]\nradius = 0.5\nrestitution = 0\n{BALL}"));
    let rehearsal = rehearsed(&level, &[&[go(0.0, 9.0, 8.0)]]);
    let Note::Impact(_, _, speed) = rehearsal.notes()[0].1 else { panic!("no impact") };
    let mass = rehearsal.stops(Who::Player).last().unwrap().mass;
    assert!(
        (speed - 5.0).abs() < 1e-6 && (mass - (4.0_f64 / 3.0).sqrt()).abs() < 1e-6,
        "{speed} {mass}"
    );
}
