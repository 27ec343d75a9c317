//! The whole game, driven by clicks and keys.

mod editing;
mod lab;
mod opening;
mod planning;
mod playing;
mod settings;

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

/// A game with a folder of its own.
fn fresh() -> (Harness<'static, App>, tempfile::TempDir) {
    let folder = tempfile::TempDir::new().unwrap();
    (start(folder.path()), folder)
}

/// Writes a file, and opens it as if it had been dropped on the window.
fn open(game: &mut Harness<App>, path: &Path, text: &str) {
    std::fs::write(path, text).unwrap();
    game.state_mut().file_exchange.load(path.into());
    game.run_steps(4);
}

/// A game on a level with these keys.
fn playing(level: &str) -> (Harness<'static, App>, tempfile::TempDir) {
    let (mut game, folder) = fresh();
    open(&mut game, &folder.path().join("level.toml"), &format!("format = 1\n{level}"));
    (game, folder)
}

fn press(game: &mut Harness<App>, key: Key) {
    game.key_press(key);
    game.run_steps(3);
}

/// One key in each frame, as a person types.
fn type_slowly(game: &mut Harness<App>, text: &str) {
    for letter in text.chars() {
        game.event(Event::Text(letter.into()));
        game.run_steps(2);
    }
}

/// Clicks the number field of this name, and types in it without leaving it.
fn type_number(game: &mut Harness<App>, name: &str, text: &str) {
    let at = game.get_all_by_role_and_label(Role::SpinButton, name).next().unwrap().rect().center();
    click_at(game, at);
    type_slowly(game, text);
}

fn shows(game: &Harness<App>, text: &str) -> bool {
    game.query_all_by_label_contains(text).next().is_some()
}

/// The values to the right of a name, from the top of the screen down.
fn read_outs(game: &Harness<App>, name: &str) -> Vec<String> {
    let beside = |name: egui_kittest::Node| {
        let is_beside = |value: &egui_kittest::Node| {
            (value.rect().center().y - name.rect().center().y).abs() < 5.0
                && value.rect().min.x > name.rect().max.x
        };
        game.get_all_by_role(Role::Label).find(is_beside)?.value()
    };
    game.query_all_by_label(name).filter_map(beside).collect()
}

const LEVEL: &str = "format = 1\ntitle = 'Mine'\n[player]\n[[goal]]\nposition = [20, 0]\n";
const SOLUTION: &str =
    "# By hand.\nformat = 1\ninput = [{ tau = 0, cruise = [1, 0], speed = 8 }]\n";
