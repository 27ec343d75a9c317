//! The whole game, driven by clicks and keys.

use crate::app::App;
use crate::profile::Profile;
use eframe::egui::{Key, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::path::Path;

const RATE: u32 = 50;

/// Starts the game in English on the save file in `folder`.
fn start(folder: &Path) -> Harness<'static, App> {
    let mut profile = Profile::load(Some(folder.join("save.toml")));
    if profile.save.language.is_empty() {
        profile.set_language("en");
    }
    let builder = Harness::builder()
        .with_size([1280.0, 800.0])
        .with_step_dt(1.0 / RATE as f32)
        .with_context_setup(crate::theme::apply);
    builder.build_ui_state(|ui, app: &mut App| app.show(ui), App::new(None, profile).unwrap())
}

fn click(game: &mut Harness<App>, label: &str) {
    game.get_by_label(label).click();
    game.run_steps(4);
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
fn a_damaged_save_is_set_aside_with_a_message() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("save.toml"), "format = 1\n[best").unwrap();
    start(folder.path()).get_by_label_contains("save.damaged-1.toml");
    assert_eq!(
        std::fs::read_to_string(folder.path().join("save.damaged-1.toml")).unwrap(),
        "format = 1\n[best"
    );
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
        game.hover_at(pos2(x, 400.0));
        game.drag_at(pos2(x, 400.0));
        game.drop_at(pos2(x, 400.0));
        game.run_steps(3);
    }
    game.get_by_label_contains("Spacelike");
    let intervals: Vec<_> =
        game.query_all_by_label_contains("m²").map(|node| node.value()).collect();
    assert!(intervals.len() == 2 && intervals[0] == intervals[1]);
}
