//! What must hold in any scene of a few bodies in a room. `SCENES=10000` tries that many in place of a few.

mod properties;
mod scene;

use properties::Verdict;
use std::cell::Cell;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SCENES").map_or(usual, |count| count.parse().unwrap())
}

fn assert_holds(usual: u64, property: impl Fn(u64) -> Verdict) {
    let failures: Vec<_> = seeds(usual).filter_map(|seed| property(seed).err()).collect();
    let reasons: Vec<_> = failures.iter().filter_map(|level| level.lines().next()).collect();
    assert!(failures.is_empty(), "{reasons:#?}\nThe first is:\n{}", failures[0]);
}

#[test]
fn no_energy_is_made_and_nothing_leaves_the_room_or_enters_a_body() {
    assert_holds(100, properties::keeps_its_energy_and_its_bounds);
}

#[test]
fn a_rod_that_slides_flat_into_a_corner_stays_in_the_room() {
    for seed in [4014, 5156] {
        assert_eq!(properties::keeps_its_energy_and_its_bounds(seed), Ok(()));
    }
}

#[test]
fn stopping_a_fast_body_among_many_resting_contacts_makes_no_energy() {
    for seed in [2929, 6063, 8868] {
        assert_eq!(properties::keeps_its_energy_and_its_bounds(seed), Ok(()));
    }
}

#[test]
fn what_is_flattened_by_its_speed_stays_in_the_room() {
    for seed in [2208, 4188, 6433, 6748, 9089, 9994] {
        assert_eq!(properties::keeps_its_energy_and_its_bounds(seed), Ok(()));
    }
}

#[test]
fn touching_and_parting_under_gravity_makes_no_energy() {
    for seed in [4608, 8843] {
        assert_eq!(properties::keeps_its_energy_and_its_bounds(seed), Ok(()));
    }
}

#[test]
fn the_order_of_the_file_changes_nothing() {
    assert_holds(200, properties::does_not_depend_on_its_order);
}

#[test]
fn another_frame_agrees_within_the_price_of_a_rigid_body() {
    let alike = Cell::new(0);
    assert_holds(500, |seed| {
        properties::is_the_same_from_another_frame(seed)
            .map(|is_alike| alike.set(alike.get() + u64::from(is_alike)))
    });
    assert!(alike.get() > seeds(500).end / 20, "too few met at the same event to show anything");
}
