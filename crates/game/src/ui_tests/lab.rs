//! UI tests of the lab.

use super::*;
use egui_kittest::kittest::NodeT;

const LESSON: &str = r#"format = 2
title = "Mine"
duration = 10
[[parameter]]
id = "speed"
value = "0.6c"
min = 0.1
max = 0.9
step = 0.1
[[object]]
id = "home"
[[object]]
id = "ship"
velocity = ["= speed", 0]
[[event]]
id = "flash"
time = 4
position = [-20, 0]
[[step]]
view = [{ frame = "home" }, { frame = "ship" }]
question = "How old?"
answer = "Just {= ship.clock at flash}."
figure = [{ label = "gamma", value = "ship.gamma" }, { label = "age", value = "ship.clock at flash", hidden = true }]
[[step]]
at = "flash"
diagram = [{}]
plot = [{ curves = ["ship.clock"] }]
figure = [{ label = "when", value = "flash.time" }, { label = "where", value = "flash.x" }]
"#;

fn in_lesson() -> (Harness<'static, App>, tempfile::TempDir) {
    let (mut game, folder) = fresh();
    open(&mut game, &folder.path().join("lesson.toml"), LESSON);
    settle(&mut game, "gamma: 1.250");
    (game, folder)
}

/// Runs until a label appears, since a run takes as many frames as the machine needs.
fn settle(game: &mut Harness<App>, text: &str) {
    for _ in 0..3000 {
        if shows(game, text) {
            return game.run_steps(2);
        }
        game.step();
    }
    panic!("{text} never appeared");
}

/// Presses Tab until the focus is on a widget of this role whose name has this text.
fn tab_to(game: &mut Harness<App>, role: Role, text: &str) {
    for _ in 0..80 {
        press(game, Key::Tab);
        let is_wanted =
            |node: egui_kittest::Node| node.is_focused() && node.accesskit_node().role() == role;
        if game.query_all_by_label_contains(text).any(is_wanted) {
            return;
        }
    }
    panic!("Tab never reaches {text}");
}

fn numbers_in(text: &str) -> Vec<f64> {
    text.split(' ').filter_map(|word| word.parse().ok()).collect()
}

fn announcement(game: &Harness<App>) -> String {
    game.get_by_role(Role::Status).accesskit_node().label().unwrap()
}

#[test]
fn two_events_are_compared_in_both_frames() {
    let (mut game, _folder) = in_lesson();
    click(&mut game, "Stop");
    for x in [450.0, 700.0] {
        click_at(&mut game, pos2(x, 400.0));
    }
    game.get_by_label_contains("Spacelike");
    let intervals: Vec<_> =
        game.query_all_by_label_contains("m²").map(|node| node.value()).collect();
    assert!(intervals.len() == 2 && intervals[0] == intervals[1]);
}

#[test]
fn a_typed_value_is_taken_exactly_or_refused_with_a_word() {
    let (mut game, _folder) = in_lesson();
    for (typed, key, taken) in [
        ("0.866", Key::Enter, "0.866"),
        ("8 m/s", Key::Enter, "0.8"),
        ("0.7", Key::Escape, "0.8"),
        ("1.5", Key::Enter, "0.8"),
    ] {
        type_number(&mut game, "speed", typed);
        press(&mut game, key);
        assert_eq!(game.get_by_role_and_label(Role::SpinButton, "speed").value().unwrap(), taken);
    }
    assert!(shows(&game, "speed can be from 0.1c to 0.9c"));
    settle(&mut game, "gamma: 1.667");
}

#[test]
fn an_answer_is_hidden_from_the_eye_and_the_screen_reader_until_it_is_asked_for() {
    let (mut game, _folder) = in_lesson();
    assert!(!shows(&game, "3.2") && announcement(&game) == "gamma: 1.250. age: ?. How old?");
    click(&mut game, "Show the answer");
    assert_eq!(announcement(&game), "gamma: 1.250. age: 3.200 s. Just 3.2 s.");
    press(&mut game, Key::PageDown);
    press(&mut game, Key::PageUp);
    assert!(!shows(&game, "3.2"));
}

#[test]
fn an_event_follows_a_drag_and_the_figures_follow_it() {
    let (mut game, _folder) = in_lesson();
    click(&mut game, "Next");
    let place = |game: &Harness<App>| game.get_by_label_contains("flash: t = ").rect().center();
    let (from, by) = (place(&game), eframe::egui::vec2(60.0, -60.0));
    game.hover_at(from);
    game.drag_at(from);
    for share in [0.3, 1.0] {
        game.hover_at(from + share * by);
        game.run_steps(60);
    }
    assert!(place(&game).distance(from + by) < 3.0);
    game.drop_at(from + by);
    game.run_steps(60);
    let said = announcement(&game);
    let numbers = numbers_in(&said);
    // It was dragged at 45 degrees, which is along a ray of light.
    assert!(
        numbers[0] > 4.5 && (10.0 * (numbers[0] - 4.0) - (numbers[1] + 20.0)).abs() < 1.0,
        "{said}"
    );
    click(&mut game, "Reset");
    settle(&mut game, "when: 4.000 s");
}

#[test]
fn the_keyboard_alone_opens_a_lesson_and_works_its_controls() {
    let (mut game, _folder) = fresh();
    for name in ["Lab", "The twins"] {
        tab_to(&mut game, Role::Button, name);
        press(&mut game, Key::Enter);
    }
    settle(&mut game, "home has aged");
    press(&mut game, Key::Escape);
    assert!(shows(&game, "Compton"));

    let (mut game, _folder) = in_lesson();
    tab_to(&mut game, Role::Slider, "speed");
    (0..2).for_each(|_| press(&mut game, Key::ArrowRight));
    settle(&mut game, "gamma: 1.667");
    press(&mut game, Key::PageDown);
    tab_to(&mut game, Role::Button, "flash: t = 4 s");
    press(&mut game, Key::ArrowUp);
    game.run_steps(60);
    let moved = numbers_in(&announcement(&game));
    assert!(moved[0] > 4.0 && moved[1] == -20.0, "{moved:?}");
    tab_to(&mut game, Role::Slider, "boost");
    press(&mut game, Key::ArrowRight);
    assert!(shows(&game, "boosted by +0.0"));
    tab_to(&mut game, Role::ComboBox, "plot: as given");
    press(&mut game, Key::Enter);
    tab_to(&mut game, Role::Button, "γ");
    press(&mut game, Key::Enter);
    settle(&mut game, "γ now: home 1.000, ship 1.667");
}

#[test]
fn every_control_of_the_menus_and_the_lab_has_a_name() {
    let assert_named = |game: &Harness<App>| {
        let roles = [
            Role::Button,
            Role::Slider,
            Role::SpinButton,
            Role::CheckBox,
            Role::ComboBox,
            Role::TextInput,
            Role::Image,
        ];
        for node in roles.into_iter().flat_map(|role| game.query_all_by_role(role)) {
            assert!(node.accesskit_node().label().is_some_and(|name| !name.is_empty()), "{node:?}");
        }
    };
    let (mut game, _folder) = in_lesson();
    for name in ["Next", "Share", "Close", "Back", "Back", "Settings", "Back", "Levels"] {
        assert_named(&game);
        click(&mut game, name);
    }
    assert_named(&game);
}

#[test]
fn a_play_opens_in_the_lab_with_its_own_moves() {
    let (mut game, _folder) = playing("[player]\n[[object]]\nid = 'home'\nposition = [0, 3]");
    thrust_right(&mut game, 2.0);
    press(&mut game, Key::Escape);
    click(&mut game, "Open in the lab");
    settle(&mut game, "clock now:");
    click(&mut game, "Stop");
    let slider = game.get_by_role_and_label(Role::Slider, "time").rect();
    click_at(&mut game, slider.right_center() - eframe::egui::vec2(2.0, 0.0));
    let clocks =
        numbers_in(&game.get_by_label_contains("clock now:").accesskit_node().label().unwrap());
    // Two seconds at 5 m/s² take 2 sinh(1) s of world time, and then it coasts. The key is held to within a frame or two.
    let expected = 2.0 * 1_f64.sinh() + (clocks[0] - 2.0) * 1_f64.cosh();
    assert!(clocks[0] > 2.0 && (clocks[1] - expected).abs() < 0.05, "{clocks:?}");
    click(&mut game, "Back");
    assert!(shows(&game, "Resume"));
}

#[test]
fn projector_mode_is_light_and_is_kept() {
    let (mut game, folder) = in_lesson();
    click(&mut game, "Projector");
    drop(game);
    let mut game = start(folder.path());
    game.run_steps(2);
    let visuals = game.ctx.global_style().visuals.clone();
    assert!(visuals.text_color().intensity() < 0.2 && visuals.window_fill.intensity() > 0.9);
}

#[test]
fn the_editor_makes_a_lesson_with_a_slider() {
    let (mut game, folder) = fresh();
    click(&mut game, "Editor");
    open(
        &mut game,
        &folder.path().join("mine.toml"),
        "format = 2\n[[object]]\nid = 'ship'\nvelocity = [1, 0]\n",
    );
    for name in ["Add a parameter", "Object: ship"] {
        click(&mut game, name);
        if name.starts_with("Object") {
            type_number(&mut game, "velocity", "= speed");
            press(&mut game, Key::Enter);
        }
        press(&mut game, Key::Escape);
    }
    for name in ["Add a step", "+ plot", "+ figure"] {
        click(&mut game, name);
    }
    game.get_by_label_contains("Try it").click();
    settle(&mut game, "time: ");
    tab_to(&mut game, Role::Slider, "speed");
    click(&mut game, "Back");
    click(&mut game, "Save");
    let level = Level::load(folder.path().join("mine.toml")).unwrap();
    let world = level.world();
    assert!((world.state(world.id("ship").unwrap()).unwrap().velocity.x - 6.0).abs() < 1e-12);
    assert_eq!((level.steps()[0].panels.len(), level.steps()[0].figures.len()), (3, 1));
}
