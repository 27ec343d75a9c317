//! UI tests of the lab.

use super::*;

#[test]
fn two_events_in_the_lab_are_compared_in_both_frames() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = start(folder.path());
    click(&mut game, "Lab");
    click(&mut game, "Stop");
    for x in [200.0, 400.0] {
        click_at(&mut game, pos2(x, 400.0));
    }
    game.get_by_label_contains("Spacelike");
    let intervals: Vec<_> =
        game.query_all_by_label_contains("m²").map(|node| node.value()).collect();
    assert!(intervals.len() == 2 && intervals[0] == intervals[1]);
}

#[test]
fn a_typed_value_is_taken_exactly_or_refused_with_a_word() {
    let (mut game, _folder) = fresh();
    click(&mut game, "Lab");
    click(&mut game, "Pole and barn");
    let value = |game: &Harness<App>, name| {
        game.get_by_role_and_label(Role::SpinButton, name).value().unwrap()
    };
    for (name, typed, key, taken) in [
        ("speed / c", "0.866", Key::Enter, "0.866"),
        ("length (m)", "20", Key::Enter, "20"),
        ("length (m)", "7", Key::Escape, "20"),
        ("speed / c", "1.5", Key::Enter, "0.866"),
    ] {
        type_number(&mut game, name, typed);
        press(&mut game, key);
        assert_eq!(value(&game, name), taken);
    }
    assert!(shows(&game, "speed / c can be from 0.01 to 0.999"));
}
