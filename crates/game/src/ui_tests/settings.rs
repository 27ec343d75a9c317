//! UI tests of the settings and the save file.

use super::*;

#[test]
fn the_language_and_the_keys_are_kept() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = start(folder.path());
    click(&mut game, "Settings");
    click(&mut game, "X");
    game.key_press(Key::B);
    game.run_steps(2);
    click(&mut game, "한국어");
    drop(game);

    let mut game = start(folder.path());
    click(&mut game, "시작");
    game.get_by_label("B 제동");
}

#[test]
fn a_damaged_save_is_set_aside_with_a_message_and_a_newer_one_is_left_alone() {
    let folder = tempfile::TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (number, bytes) in (1..).zip([&b"format = 1\n[best"[..], b"\xc3\x28"]) {
        let kept_at = format!("save.damaged-{number}.toml");
        std::fs::write(path("save.toml"), bytes).unwrap();
        start(folder.path()).get_by_label_contains(&kept_at);
        assert_eq!(std::fs::read(path(&kept_at)).unwrap(), bytes);
    }
    std::fs::write(path("save.toml"), "format = 2").unwrap();
    start(folder.path()).get_by_label_contains("newer version");
    assert_eq!(std::fs::read(path("save.toml")).unwrap(), b"format = 2");
}

#[test]
fn the_settings_and_the_draft_of_format_1_open_whole() {
    let folder = tempfile::TempDir::new().unwrap();
    let stored = [
        ("save.toml", include_str!("../../tests/format-1/save.toml")),
        ("draft.toml", include_str!("../../tests/format-1/draft.toml")),
    ];
    for (name, text) in stored {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let profile = Profile::load(Store(Some(folder.path().into())));
    use crate::profile::Toggle::{Calm, Contacts, FixedFacing, SpellColours, Upright};
    assert!(
        [FixedFacing, Upright, Calm, SpellColours, Contacts]
            .into_iter()
            .all(|choice| profile.has(choice))
    );
    let keys = stored[0].1.parse::<toml::Table>().unwrap()["keys"].as_table().unwrap().clone();
    let bound = profile.bindings.names();
    assert_eq!(keys.len(), 24);
    assert!(keys.iter().all(|(action, key)| bound[action] == key.as_str().unwrap()));
    let site = crate::profile::site_of(&profile.save).unwrap().unwrap();
    assert_eq!((profile.volume(), site.to_string()), (0.25, "https://example.org/game/".into()));

    let mut game = start(folder.path());
    click(&mut game, "Editor");
    ["It wins", "(not saved)"].into_iter().for_each(|text| _ = game.get_by_label_contains(text));
}

#[test]
fn a_key_that_is_taken_swaps_with_a_word_and_ctrl_is_refused() {
    let (mut game, _folder) = fresh();
    click(&mut game, "Settings");
    click(&mut game, "X");
    press(&mut game, Key::ControlLeft);
    assert!(shows(&game, "are for shortcuts"));
    press(&mut game, Key::Num9);
    assert!(shows(&game, "“choose 0.9c” had this key, and now has X."));
}

#[test]
fn a_field_keeps_its_typing_and_its_escape_from_the_page() {
    let (mut game, _folder) = fresh();
    click(&mut game, "Settings");
    click(&mut game, "X");
    let field = game.get_by_role(Role::TextInput).rect().center();
    click_at(&mut game, field);
    press(&mut game, Key::J);
    press(&mut game, Key::Escape);
    assert!(game.query_by_label("J").is_none() && game.query_by_label("X").is_some());
    press(&mut game, Key::Escape);
    game.get_by_label("Levels");
}

#[test]
fn a_win_in_a_second_window_keeps_the_settings_of_the_first() {
    let (mut first, folder) = fresh();
    let mut second = start(folder.path());
    click(&mut first, "Settings");
    click(&mut first, "Keep the world upright");
    click(&mut first, "X");
    press(&mut first, Key::N);
    click(&mut first, "한국어");
    click(&mut second, "Levels");
    click(&mut second, "The short way");
    thrust_right(&mut second, 8.0);
    let save = Profile::load(Store(Some(folder.path().into()))).save;
    assert!(save.best.contains_key("the-short-way"));
    assert_eq!(
        (&*save.language, &*save.keys["brake"], save.options),
        ("ko", "N", vec!["upright".into()])
    );
}
