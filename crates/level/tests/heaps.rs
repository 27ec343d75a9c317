//! Random heaps of fast outlines, in which something could get out or gain energy.

use propertime::{State, World};
use propertime_level::Level;

/// The states at the start, and after ten seconds.
fn states_before_and_after(text: &str) -> [Vec<State>; 2] {
    let states = |world: &World| world.objects().map(|id| world.state(id).unwrap()).collect();
    let mut world = Level::parse("heap", text).unwrap().world();
    let before = states(&world);
    world.advance_to(10.0).unwrap();
    [before, states(&world)]
}

#[test]
fn bodies_that_jam_in_a_corner_stay_in_the_room() {
    let [_, after] = states_before_and_after(include_str!("heaps/bent-bodies-in-a-corner.toml"));
    for position in after.iter().map(|state| state.position) {
        assert!(position.x.abs() < 9.0 && (21.0..30.0).contains(&position.y), "{position}");
    }
}

#[test]
fn an_elastic_body_that_is_struck_hard_makes_no_energy() {
    let energy = |states: Vec<State>| -> f64 {
        states.iter().map(|state| state.energy * (1.0 + 0.02 * state.position.y)).sum()
    };
    let states = states_before_and_after(include_str!("heaps/elastic-body-among-heavy-ones.toml"));
    // The manual's error for an elastic body is V w / c^2 of its kinetic energy, and sound keeps w below c / 4.
    let elastic = states[0][4];
    let error =
        (elastic.velocity.length() / 10.0) * 0.25 * elastic.energy * (1.0 - 1.0 / elastic.gamma);
    let [before, after] = states.map(energy);
    assert!((after - before).abs() < error, "{before} became {after}");
}

#[test]
fn a_box_that_comes_to_lie_on_a_turning_side_stays_in_its_cage() {
    let [_, after] = states_before_and_after(include_str!("heaps/box-in-a-spinning-cage.toml"));
    assert!(after[0].position.distance(after[1].position) < 5.7);
}
