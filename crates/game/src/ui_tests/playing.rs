//! UI tests of playing a level.

use super::*;
use eframe::egui::{TouchDeviceId, TouchId, TouchPhase};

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
fn after_the_machine_has_slept_the_game_is_paused_and_has_not_jumped() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut game = start(folder.path());
    click(&mut game, "Play");
    click(&mut game, "Numbers");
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

const OPEN_SPACE: &str = "[player]\n[[goal]]\nposition = [900, 0]";

fn speed(game: &Harness<App>) -> String {
    read_outs(game, "speed").remove(0)
}

#[test]
fn two_quick_clicks_with_the_ruler_measure_and_do_not_cruise() {
    let (mut game, _folder) = playing(OPEN_SPACE);
    press(&mut game, Key::M);
    (0..2).for_each(|_| click_at(&mut game, pos2(700.0, 400.0)));
    assert!(shows(&game, "One and the same event") && !shows(&game, "Lightlike"));
    assert_eq!(speed(&game), "0.00c");
    press(&mut game, Key::M);
    (0..2).for_each(|_| click_at(&mut game, pos2(700.0, 400.0)));
    assert_eq!(speed(&game), "0.60c");
}

#[test]
fn thrust_ends_a_pause_unless_it_was_held_already() {
    let (mut game, _folder) = playing(OPEN_SPACE);
    game.key_down(Key::W);
    wait(&mut game, 0.2);
    press(&mut game, Key::P);
    assert!(shows(&game, "Paused"));
    game.key_up(Key::W);
    game.run_steps(2);
    game.key_down(Key::W);
    game.run_steps(3);
    assert!(!shows(&game, "Paused"));
}

#[test]
fn losing_the_focus_pauses_a_play_by_mouse_and_leaves_no_key_stuck() {
    for holds_a_key in [false, true] {
        let (mut game, _folder) = playing(OPEN_SPACE);
        (0..2).for_each(|_| click_at(&mut game, pos2(700.0, 400.0)));
        if holds_a_key {
            game.key_down(Key::W);
        }
        game.run_steps(2);
        game.event(Event::WindowFocused(false));
        game.run_steps(2);
        assert!(shows(&game, "Paused"));
        let before = speed(&game);
        press(&mut game, Key::P);
        wait(&mut game, 1.0);
        assert_eq!(speed(&game), before);
    }
}

#[test]
fn the_stopwatch_is_put_away_by_a_restart_and_by_a_rewind_past_its_start() {
    for key in [Key::R, Key::Z] {
        let (mut game, _folder) = playing(OPEN_SPACE);
        thrust_right(&mut game, 1.0);
        press(&mut game, Key::K);
        assert_eq!(read_outs(&game, "own time").len(), 2);
        game.key_down(key);
        wait(&mut game, 0.4);
        assert_eq!(read_outs(&game, "own time").len(), 1);
    }
}

#[test]
fn a_win_stops_both_clocks_at_the_times_that_its_panel_gives() {
    let (mut game, _folder) =
        playing("[player]\nvelocity = ['0.9999c', 0]\n[[goal]]\nposition = [101.5, 0]");
    press(&mut game, Key::P);
    wait(&mut game, 0.5);
    assert!(shows(&game, "It took you 0.14 s, and the world 10.00 s."));
    assert_eq!(
        [read_outs(&game, "own time"), read_outs(&game, "world time")],
        [["0.14 s"], ["10.00 s"]]
    );
}

#[test]
fn touch_buttons_stay_in_place_when_something_can_be_used() {
    let level = "[player]\nabilities = ['brake']\nvelocity = [5, 0]\n[[object]]\nid = 'a'\ndevice = 'switch'\nposition = [6, 1]";
    let (mut game, _folder) = playing(level);
    for phase in [TouchPhase::Start, TouchPhase::End] {
        let (device_id, id, pos) = (TouchDeviceId(0), TouchId(0), pos2(400.0, 400.0));
        game.event(Event::Touch { device_id, id, phase, pos, force: None });
    }
    game.run_steps(4);
    let places = |game: &Harness<App>| {
        ["use or carry", "restart"].map(|name| game.get_by_label(name).rect())
    };
    let before = places(&game);
    wait(&mut game, 0.9);
    assert_eq!(places(&game), before);
}

#[test]
fn the_inspector_names_things_in_korean() {
    let (mut game, folder) = fresh();
    click(&mut game, "Settings");
    click(&mut game, "한국어");
    let level = "format = 1\n[player]\n[[object]]\nid = 'car8'\nposition = [3, 0]\nradius = 1\nmass = 3.17e-27\nname = { en = 'car', ko = '객차' }";
    open(&mut game, &folder.path().join("a.toml"), level);
    click_at(&mut game, pos2(640.0, 400.0));
    game.get_by_label("플레이어");
    click_at(&mut game, pos2(720.0, 400.0));
    assert!(shows(&game, "객차") && shows(&game, "3.17e-27 kg"));
}

#[test]
fn a_time_scale_lets_years_or_microseconds_pass_in_seconds() {
    for (scale, shown) in [("1 yr", " yr"), ("2 us", " µs")] {
        let (mut game, folder) = fresh();
        let level =
            format!("format = 2\nc = 'c'\ntime_scale = '{scale}'\n[[object]]\nid = 'clock'");
        open(&mut game, &folder.path().join("level.toml"), &level);
        wait(&mut game, 2.0);
        assert!(shows(&game, shown), "{scale}");
    }
}
