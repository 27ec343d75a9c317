//! UI tests of plans, twins, hints, the look back after a win, and the map's districts.

use super::*;
use eframe::egui::{PointerButton, TouchDeviceId, TouchId, TouchPhase};

/// The courier stays in the middle of the window, where a metre is about 10 points. Waypoints snap to what is near.
fn planning(level: &str) -> (Harness<'static, App>, tempfile::TempDir) {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("save.toml"), "format = 1\noptions = ['steady-camera']")
        .unwrap();
    let mut game = start(folder.path());
    open(&mut game, &folder.path().join("level.toml"), &format!("format = 2\nrange = 40\n{level}"));
    (game, folder)
}

fn lay(game: &mut Harness<App>, pos: Pos2) {
    for pressed in [true, false] {
        game.event(Event::PointerButton {
            pos,
            button: PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    game.run_steps(4);
}

fn touch(game: &mut Harness<App>, phase: TouchPhase, pos: Pos2) {
    game.event(Event::Touch {
        device_id: TouchDeviceId(0),
        id: TouchId(0),
        phase,
        pos,
        force: None,
    });
    game.run_steps(4);
}

const TRIP: &str = "[player]\n[[goal]]\nposition = [30, 0]\nworld_time = { min = 6.5, max = 7.5 }\n[[object]]\nid = 'half way'\ndevice = 'plate'\nposition = [15, 0]";

#[test]
fn a_waypoint_is_laid_dragged_and_waited_at_and_the_forecast_comes_true() {
    let (mut game, _folder) = planning(TRIP);
    lay(&mut game, pos2(787.0, 400.0));
    assert!(shows(&game, "own time 2.00 s") && shows(&game, "world time 2.50 s"));
    game.drag_at(pos2(789.0, 401.0));
    game.run_steps(3);
    game.hover_at(pos2(936.0, 397.0));
    game.drop_at(pos2(936.0, 397.0));
    game.run_steps(4);
    assert!(shows(&game, "world time 5.00 s"));
    (0..2).for_each(|_| press(&mut game, Key::N));
    assert!(
        shows(&game, "wait 2.0 s")
            && shows(&game, "own time 6.00 s")
            && shows(&game, "Forecast: Solved")
    );
    press(&mut game, Key::Backspace);
    assert!(!shows(&game, "wait 2.0 s"));
    press(&mut game, Key::Enter);
    wait(&mut game, 5.6);
    assert!(shows(&game, "It took you 5.50 s, and the world 6.50 s."));
}

#[test]
fn a_finger_lays_a_waypoint_and_drags_it_without_thrusting() {
    let (mut game, _folder) = planning(TRIP);
    touch(&mut game, TouchPhase::Start, pos2(787.0, 400.0));
    wait(&mut game, 0.7);
    touch(&mut game, TouchPhase::End, pos2(787.0, 400.0));
    assert!(shows(&game, "world time 2.50 s"));
    for (phase, x) in
        [(TouchPhase::Start, 805.0), (TouchPhase::Move, 935.0), (TouchPhase::End, 935.0)]
    {
        touch(&mut game, phase, pos2(x, 400.0));
    }
    assert!(shows(&game, "world time 5.00 s"));
    assert_eq!(read_outs(&game, "speed"), ["0.00c"]);
}

#[test]
fn both_twins_are_planned_for_and_the_win_is_set_beside_newtons() {
    let (mut game, _folder) = planning(
        "[player]\n[twin]\nposition = [0, 5]\n[[goal]]\nposition = [30, 0]\nown_time = { max = 4 }\n[[goal]]\nwho = 'twin'\nposition = [-15, 5]",
    );
    lay(&mut game, pos2(935.0, 400.0));
    press(&mut game, Key::Tab);
    assert!(shows(&game, "Switch to the courier") && !shows(&game, "Forecast"));
    lay(&mut game, pos2(493.0, 400.0));
    assert!(shows(&game, "Forecast: Solved"));
    press(&mut game, Key::Enter);
    wait(&mut game, 8.0);
    click(&mut game, "Why it worked");
    assert!(shows(&game, "with Newton’s light: Not solved. Every clock would read 4.75 s"));
}

#[test]
fn the_last_hint_offers_the_solution_which_wins_nothing_for_the_player() {
    let (mut game, _folder) = fresh();
    click(&mut game, "Levels");
    click(&mut game, "The short way");
    for _ in 0..3 {
        assert!(!shows(&game, "Watch the solution"));
        press(&mut game, Key::H);
    }
    click(&mut game, "Still stuck? Watch the solution");
    wait(&mut game, 9.0);
    assert!(shows(&game, "It took you"));
    press(&mut game, Key::Escape);
    click(&mut game, "Levels");
    assert!(shows(&game, "0 of"));
}

#[test]
fn districts_open_as_levels_are_won_and_none_that_has_a_win_is_shut() {
    let folder = tempfile::TempDir::new().unwrap();
    let opened = |won: &[&str], options: &str| {
        let best: String =
            won.iter().map(|id| format!("[best.{id}]\nown_time = 1\nworld_time = 1\n")).collect();
        std::fs::write(
            folder.path().join("save.toml"),
            format!("format = 1\noptions = [{options}]\n{best}"),
        )
        .unwrap();
        let profile = Profile::load(Store(Some(folder.path().into())));
        ["javelin", "carry-the-fuse", "farewell", "dominoes"]
            .map(|id| profile.is_open(propertime_level::Shipped::named(id).unwrap()))
    };
    let green = ["first-flight", "the-short-way", "twins", "old-light"];
    assert_eq!(opened(&green[..3], ""), [false, false, false, true]);
    assert_eq!(opened(&green, ""), [true, false, false, true]);
    assert_eq!(opened(&["turn-blue"], ""), [true, true, false, true]);
    assert_eq!(opened(&[], "'open-all'"), [true; 4]);
}
