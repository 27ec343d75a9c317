//! UI tests of the level editor.

use super::*;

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

/// The editor on a file that holds `text`.
fn editing(text: &str) -> (Harness<'static, App>, tempfile::TempDir) {
    let (mut game, folder) = fresh();
    click(&mut game, "Editor");
    open(&mut game, &folder.path().join("a.toml"), text);
    (game, folder)
}

fn saved(game: &mut Harness<App>, folder: &Path) -> String {
    game.key_press_modifiers(Modifiers::COMMAND, Key::S);
    game.run_steps(3);
    std::fs::read_to_string(folder.join("a.toml")).unwrap()
}

fn name_file(game: &mut Harness<App>, path: &Path) {
    while !shows(game, "Save a file") {
        game.step();
    }
    game.run_steps(3);
    game.key_press_modifiers(Modifiers::COMMAND, Key::A);
    game.get_by_role_and_label(Role::TextInput, "Save a file").type_text(path.to_str().unwrap());
    game.run_steps(2);
    click(game, "OK");
}

fn exported(game: &mut Harness<App>, button: &str, path: &Path) -> String {
    click(game, button);
    name_file(game, path);
    std::fs::read_to_string(path).unwrap()
}

const BALL: &str = "format = 1\n[[object]]\nid = 'ball'\nvelocity = [2, 0]\nmass = 1\n";

#[test]
fn a_unit_is_typed_after_a_number_and_stays_and_a_wrong_one_is_refused() {
    let (mut game, folder) = editing(BALL);
    click(&mut game, "Object: ball");
    for (typed, written) in
        [("3 t", "mass = \"3 t\""), ("2.5", "mass = \"2.5 t\""), ("4 ly", "mass = \"2.5 t\"")]
    {
        type_number(&mut game, "mass", typed);
        press(&mut game, Key::Enter);
        assert_eq!(shows(&game, "is of the wrong kind"), typed == "4 ly");
        assert!(saved(&mut game, folder.path()).contains(written), "{typed}");
    }
}

#[test]
fn an_object_is_given_an_event_and_a_decay_which_go_with_it() {
    let (mut game, folder) = editing(BALL);
    for button in ["Name an event", "Let it decay"] {
        click(&mut game, "Object: ball");
        click(&mut game, button);
        click_at(&mut game, pos2(300.0, 600.0));
    }
    let mut world = Level::parse("", &saved(&mut game, folder.path())).unwrap().world();
    world.advance_to(2.0).unwrap();
    assert!(
        world.named_events()[0].1.is_some() && world.state(world.id("ball-a").unwrap()).is_ok()
    );
    click(&mut game, "Object: ball");
    press(&mut game, Key::Delete);
    assert_eq!(saved(&mut game, folder.path()).trim(), "format = 1");
}

#[test]
fn a_number_is_taken_whole_when_its_field_is_left() {
    let (mut game, folder) = editing(BALL);
    click(&mut game, "Object: ball");
    for typed in ["0.25", "12", "3.17e-27"] {
        type_number(&mut game, "mass", typed);
        let text = saved(&mut game, folder.path());
        assert_eq!(
            text.parse::<toml::Table>().unwrap()["object"][0]["mass"].clone().try_into(),
            Ok(typed.parse::<f64>().unwrap())
        );
    }
    type_number(&mut game, "mass", "0");
    press(&mut game, Key::Backspace);
    type_slowly(&mut game, "2,5");
    press(&mut game, Key::Enter);
    assert!(shows(&game, "“2,5” is not a number") && shows(&game, "Object: ball"));
    type_number(&mut game, "mass", "7");
    click_at(&mut game, pos2(200.0, 100.0));
    assert!(saved(&mut game, folder.path()).contains("mass = 7\n"));
}

#[test]
fn a_speed_is_in_the_unit_that_is_shown() {
    let (mut game, folder) = editing(BALL);
    click(&mut game, "Object: ball");
    for (typed, written) in [("0.5", "[0.5, 0]"), ("0", "[0, 0]"), ("3", "[3, 0]")] {
        type_number(&mut game, "velocity", typed);
        assert!(saved(&mut game, folder.path()).contains(written), "{typed}");
    }
    click(&mut game, "c");
    assert!(saved(&mut game, folder.path()).contains(r#"["0.3c", "0c"]"#));
    type_number(&mut game, "velocity", "0.866");
    assert!(saved(&mut game, folder.path()).contains(r#"["0.866c", "0c"]"#));
}

#[test]
fn a_win_that_is_saved_keeps_the_replay_that_was_written_by_hand() {
    let (mut game, folder) = fresh();
    std::fs::write(folder.path().join("a.replay.toml"), SOLUTION).unwrap();
    click(&mut game, "Editor");
    open(&mut game, &folder.path().join("a.toml"), LEVEL);
    click(&mut game, "▶ Try it");
    thrust_right(&mut game, 3.0);
    press(&mut game, Key::Escape);
    saved(&mut game, folder.path());
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("a.replay.toml").contains("thrust") && read("a.replay.toml.1.bak") == SOLUTION);
}

#[test]
fn two_editors_each_keep_their_work() {
    let (first, folder) = fresh();
    let mut editors = [first, start(folder.path())];
    editors.iter_mut().for_each(|game| click(game, "Editor"));
    for (game, tool) in editors.iter_mut().zip(["Ball", "Goal"]) {
        click(game, tool);
        click_at(game, pos2(700.0, 396.0));
    }
    drop(editors);
    let mut game = start(folder.path());
    click(&mut game, "Editor");
    assert!(shows(&game, "Goal 1") && shows(&game, "Unsaved work from other windows"));
    game.get_by_role_and_label(Role::Button, "My level").click();
    game.run_steps(4);
    click(&mut game, "Discard them");
    assert!(shows(&game, "Object: ball"));
}

#[test]
fn the_editors_exports_show_what_it_shows_and_replace_no_level() {
    let level =
        format!("{}[[object]]\nid = '집'\nposition = [9, 5]\n", LEVEL.replace("20, 0", "201.5, 0"));
    let (mut game, folder) = editing(&level);
    let path = |name| folder.path().join(name);
    click(&mut game, "Share");
    let unsolved = exported(&mut game, "View as SVG", &path("unsolved.svg"));
    click(&mut game, "Close");
    open(&mut game, &path("b.replay.toml"), SOLUTION);
    click(&mut game, "Share");
    assert!(exported(&mut game, "View as SVG", &path("solved.svg")) == unsolved);
    assert!(exported(&mut game, "Diagram as SVG", &path("a.svg")).contains(">player 15.0 s<"));
    assert!(exported(&mut game, "Worldlines as CSV", &path("a.csv")).starts_with('\u{feff}'));
    assert_eq!(exported(&mut game, "Worldlines as CSV", &path("a.toml")), level);
    assert!(shows(&game, "never replaces a level"));
}

#[test]
fn the_editor_finds_a_solution_and_a_shortcut_and_keeps_one_when_asked() {
    let (mut game, folder) = editing("format = 2\n[player]\n[[goal]]\nposition = [20, 0]\n");
    for (button, finding) in [
        ("Find a shortcut", "Random moves win"),
        ("Find a solution", "Found a solution. Inputs: 1"),
    ] {
        click(&mut game, button);
        assert!((0..500).any(|_| {
            game.step();
            game.query_by_label_contains(finding).is_some()
        }));
    }
    click(&mut game, "Make it the solution");
    saved(&mut game, folder.path());
    let level = Level::load(folder.path().join("a.toml")).unwrap();
    assert!(
        level.is_won_by(&Replay::load(folder.path().join("a.replay.toml"), level.c()).unwrap())
    );
}
