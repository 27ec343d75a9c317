//! Scenes that go wrong in engines with simpler contacts. The first line of each file says what must happen.

use propertime::{State, World, WorldError};
use propertime_level::{Level, Replay};

fn run(text: &str, until: f64) -> Result<World, WorldError> {
    let mut world = Level::parse("scene", text).unwrap().world();
    world.advance_to(until).map(|()| world)
}

fn state(world: &World, name: &str) -> State {
    world.state(world.id(name).unwrap()).unwrap()
}

#[test]
fn a_ball_bounces_off_a_crate_and_stays_outside() {
    let world = run(include_str!("faults/ball-trapped-in-crate.toml"), 10.0).unwrap();
    assert!(world.collisions() > 0);
    assert!(state(&world, "ball").position.y > state(&world, "crate").position.y + 10.0);
}

#[test]
fn a_route_into_a_jammed_crate_ends_at_it() {
    let level = Level::parse("scene", include_str!("faults/jammed-crate.toml")).unwrap();
    for tau in [0.1, 0.15, 0.2, 0.25, 0.3] {
        let inputs = format!(
            "format = 1\ninput = [{{ tau = 0, route = [[30, 10]], speed = 5 }}, \
             {{ tau = {tau}, brake = true }}, {{ tau = {tau}, route = [[10, 4]], speed = 5 }}]"
        );
        let mut world = level.world();
        Replay::parse("inputs", &inputs, level.c()).unwrap().feed(&mut world).unwrap();
        world.advance_to(1.0).unwrap();
        assert!(state(&world, "player").position.y < -1.95, "{tau}");
    }
}

#[test]
fn swapping_two_objects_changes_nothing() {
    let texts = [
        include_str!("faults/order-matters.toml"),
        include_str!("faults/order-matters-swapped.toml"),
    ];
    let [ours, theirs] = texts.map(|text| run(text, 5.0).unwrap());
    for name in ["b1", "b2"] {
        assert!(state(&ours, name).position.distance(state(&theirs, name).position) < 1e-6);
    }
}

#[test]
fn a_pile_takes_less_work_than_real_time_allows() {
    // A unit of effort is about three nanoseconds.
    assert!(run(include_str!("faults/slow-pile.toml"), 6.0).unwrap().effort() < 2_000_000_000);
}

#[test]
fn a_row_costs_in_proportion_to_its_length() {
    let text = include_str!("faults/slow-row.toml");
    let [short, long] = [text.replace("columns = 1000", "columns = 100"), text.into()]
        .map(|text| run(&text, 10.0).unwrap());
    assert!(long.effort() < 20 * short.effort());
    let momentum: f64 = long.objects().map(|id| long.state(id).unwrap().momentum.x).sum();
    assert!((momentum - 5.0 / 0.75_f64.sqrt()).abs() < 1e-9);
}

#[test]
fn a_crowd_in_one_place_is_refused() {
    assert!(matches!(
        run(include_str!("faults/slow-refusal.toml"), 1.0),
        Err(WorldError::TooBusy(_))
    ));
}
