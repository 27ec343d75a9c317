//! The whole game, driven by clicks and keys.

use crate::app::App;
use crate::platform::Store;
use crate::profile::Profile;
use eframe::egui::{Event, Key, Modifiers, Pos2, accesskit::Role, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use propertime_level::{Level, Link, Replay, STARTER};
use std::path::Path;

const RATE: u32 = 50;

/// Starts the game in English on the save file in `folder`.
fn start(folder: &Path) -> Harness<'static, App> {
    let mut profile = Profile::load(Store(Some(folder.into())));
    if profile.save.language.is_empty() {
        profile.set_language("en");
    }
    let builder = Harness::builder()
        .with_size([1280.0, 800.0])
        .with_step_dt(1.0 / RATE as f32)
        .with_context_setup(crate::theme::apply);
    builder.build_ui_state(|ui, app: &mut App| app.show(ui), App::new(profile))
}

fn click(game: &mut Harness<App>, label: &str) {
    game.get_by_label(label).click();
    game.run_steps(4);
}

fn click_at(game: &mut Harness<App>, at: Pos2) {
    game.hover_at(at);
    game.drag_at(at);
    game.drop_at(at);
    game.run_steps(3);
}

fn wait(game: &mut Harness<App>, seconds: f64) {
    game.run_steps((seconds * f64::from(RATE)) as usize);
}

/// Points well to the right of the player and holds W.
fn thrust_right(game: &mut Harness<App>, seconds: f64) {
    game.hover_at(pos2(1000.0, 400.0));
    game.key_down(Key::W);
    wait(game, seconds);
    game.key_up(Key::W);
    game.run_steps(3);
}

#[test]
fn a_level_is_won_from_the_title_screen_and_the_progress_is_there_after_a_restart() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = start(folder.path());
    click(&mut game, "Levels");
    game.get_by_label_contains("0 of");
    click(&mut game, "The short way");
    thrust_right(&mut game, 8.0);
    game.get_by_label("Solved");
    drop(game);

    let mut game = start(folder.path());
    game.get_by_label("Continue");
    click(&mut game, "Levels");
    game.get_by_label_contains("1 of");
    game.get_by_label_contains("The short way\n★ 6.");
}

#[test]
fn a_level_that_is_lost_can_be_rewound_and_won() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = start(folder.path());
    click(&mut game, "Levels");
    click(&mut game, "The short way");
    game.key_press(Key::P);
    wait(&mut game, 9.5);
    game.get_by_label("Too late");
    game.key_down(Key::Z);
    wait(&mut game, 4.5);
    game.key_up(Key::Z);
    game.run_steps(2);
    thrust_right(&mut game, 8.0);
    game.get_by_label("Solved");
}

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
fn a_file_that_changes_on_disk_is_loaded_again_and_a_fault_in_it_loses_nothing() {
    let folder = tempfile::TempDir::new().unwrap();
    let (mut game, path) = (start(folder.path()), folder.path().join("mine.toml"));
    let versions = [
        ("title = 'First'", "First"),
        ("titel = 'Second'", "did you mean `title`"),
        ("title = 'The third'", "The third"),
    ];
    game.state_mut().courier.watch(Some(path.clone()));
    for (line, shown) in versions {
        std::fs::write(&path, format!("format = 1\n{line}\n[player]")).unwrap();
        game.run_steps(4);
        game.get_by_label_contains(shown);
    }
    assert!(game.query_by_label_contains("did you mean").is_none());
}

#[test]
fn a_level_is_drawn_tried_and_saved_with_its_solution_even_across_a_crash() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = start(folder.path());
    click(&mut game, "Editor");
    click(&mut game, "Goal");
    click_at(&mut game, pos2(700.0, 396.0));
    click(&mut game, "▶ Try it");
    thrust_right(&mut game, 3.0);
    game.get_by_label_contains("Recorded as");
    drop(game);

    let (mut game, path) = (start(folder.path()), folder.path().join("mine.toml"));
    click(&mut game, "Editor");
    game.get_by_label_contains("It wins");
    click(&mut game, "New");
    click(&mut game, "Keep editing it");
    click(&mut game, "Save");
    game.key_press_modifiers(Modifiers::COMMAND, Key::A);
    game.get_by_role_and_label(Role::TextInput, "Save a file").type_text(path.to_str().unwrap());
    game.run_steps(2);
    click(&mut game, "OK");
    let level = Level::load(&path).unwrap();
    assert!(level.is_won_by(&Replay::load(path.with_extension("replay.toml"), level.c()).unwrap()));
}

#[test]
fn a_link_opens_paused_at_its_moment_and_plays_on_to_the_win() {
    let folder = tempfile::TempDir::new().unwrap();
    let (mut game, mut link) = (start(folder.path()), Link::new(STARTER));
    link.replay = Some("format = 1\ninput = [{ tau = 0, cruise = [1, 0], speed = 8 }]".into());
    link.tau = 1.5;
    game.event(Event::Paste(link.to_address("").unwrap()));
    wait(&mut game, 0.5);
    ["1.50 s", "2.50 s", "A replay."]
        .into_iter()
        .for_each(|text| _ = game.get_by_label_contains(text));
    game.key_press(Key::P);
    wait(&mut game, 2.0);
    game.get_by_label("Solved");
}

#[test]
fn after_the_machine_has_slept_the_game_is_paused_and_has_not_jumped() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = start(folder.path());
    click(&mut game, "Play");
    game.key_press(Key::P);
    wait(&mut game, 1.0);
    game.input_mut().time = Some(100.0);
    game.run_steps(3);
    game.get_by_label_contains("Paused");
    assert!(
        game.query_all_by_label_contains("1.0").count()
            + game.query_all_by_label_contains("0.9").count()
            >= 3
    );
}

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
fn the_settings_and_the_draft_of_format_1_open_whole() {
    let folder = tempfile::TempDir::new().unwrap();
    let stored = [
        ("save.toml", include_str!("../tests/format-1/save.toml")),
        ("draft.toml", include_str!("../tests/format-1/draft.toml")),
    ];
    for (name, text) in stored {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let profile = Profile::load(Store(Some(folder.path().into())));
    assert!(crate::profile::Choice::ALL.iter().all(|choice| profile.has(choice.0)));
    let keys = stored[0].1.parse::<toml::Table>().unwrap()["keys"].as_table().unwrap().clone();
    let bound = profile.bindings.names();
    assert_eq!(keys.len(), 24);
    assert!(keys.iter().all(|(action, key)| bound[action] == key.as_str().unwrap()));
    assert_eq!((profile.volume(), profile.site()), (0.25, "https://example.org/game/".into()));

    let mut game = start(folder.path());
    click(&mut game, "Editor");
    ["It wins", "(not saved)"].into_iter().for_each(|text| _ = game.get_by_label_contains(text));
}
