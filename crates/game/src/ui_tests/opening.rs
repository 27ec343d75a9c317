//! UI tests of opening files and links.

use super::*;

#[test]
fn a_file_that_changes_on_disk_is_loaded_again_and_a_fault_in_it_loses_nothing() {
    let folder = tempfile::TempDir::new().unwrap();
    let (mut game, path) = (start(folder.path()), folder.path().join("mine.toml"));
    let versions = [
        ("title = 'First'", "First"),
        ("titel = 'Second'", "did you mean `title`"),
        ("title = 'The third'", "The third"),
    ];
    game.state_mut().file_exchange.watch(Some(path.clone()));
    for (line, shown) in versions {
        std::fs::write(&path, format!("format = 1\n{line}\n[player]")).unwrap();
        game.run_steps(4);
        game.get_by_label_contains(shown);
    }
    assert!(game.query_by_label_contains("did you mean").is_none());
}

#[test]
fn a_link_opens_paused_at_its_moment_and_plays_on_to_the_win() {
    let folder = tempfile::TempDir::new().unwrap();
    let (mut game, mut link) = (start(folder.path()), Link::new(STARTER));
    link.replay = Some("format = 1\ninput = [{ tau = 0, cruise = [1, 0], speed = 8 }]".into());
    link.tau = 1.5;
    game.event(Event::Paste(link.to_address("").unwrap()));
    wait(&mut game, 0.5);
    click(&mut game, "Numbers");
    ["1.50 s", "2.50 s", "A replay."]
        .into_iter()
        .for_each(|text| _ = game.get_by_label_contains(text));
    game.key_press(Key::P);
    wait(&mut game, 2.0);
    game.get_by_label("Solved");
}

#[test]
fn a_level_and_its_replay_can_be_opened_in_either_order() {
    for (screen, shown) in [("Levels", "Solved"), ("Play", "Solved"), ("Editor", "It wins")] {
        for is_replay_first in [false, true] {
            let ((mut game, folder), elsewhere) = (fresh(), tempfile::TempDir::new().unwrap());
            click(&mut game, screen);
            let mut files = [
                (folder.path().join("a.toml"), LEVEL),
                (elsewhere.path().join("a.replay.toml"), SOLUTION),
            ];
            files.rotate_left(is_replay_first.into());
            files.iter().for_each(|(path, text)| open(&mut game, path, text));
            wait(&mut game, 2.0);
            assert!(shows(&game, shown) && !shows(&game, "is kept"), "{screen}, {is_replay_first}");
        }
    }
}

#[test]
fn a_links_solution_goes_with_it_into_the_editor() {
    let ((mut game, _folder), mut link) = (fresh(), Link::new(LEVEL));
    link.replay = Some(SOLUTION.into());
    game.event(Event::Paste(link.to_address("").unwrap().replace('#', "%23")));
    game.run_steps(4);
    press(&mut game, Key::Escape);
    click(&mut game, "Edit this level");
    assert!(shows(&game, "It wins"));
}

#[test]
fn broken_files_replace_nothing_and_every_open_and_forget_can_be_undone() {
    let (mut game, folder) = fresh();
    let path = |name| folder.path().join(name);
    std::fs::write(path("a.replay.toml"), SOLUTION).unwrap();
    click(&mut game, "Editor");
    open(&mut game, &path("a.toml"), LEVEL);
    for replay in ["format = 1\ninput = [", "format = 1\ninput = [{ tau = 0, cruise = [-1, 0] }]"] {
        open(&mut game, &path("b.replay.toml"), replay);
        click(&mut game, "OK");
        assert!(shows(&game, "It wins"));
    }
    open(&mut game, &path("c.toml"), "format = 1\n[player");
    click(&mut game, "Keep editing it");
    press(&mut game, Key::Escape);
    for steps in [&["Forget"][..], &["New"], &["Forget", "New", "Discard them", "Undo"]] {
        steps.iter().for_each(|step| click(&mut game, step));
        assert!(!shows(&game, "It wins"));
        click(&mut game, "Undo");
        assert!(shows(&game, "It wins") && shows(&game, "a.toml") && !shows(&game, "not saved"));
    }
}

#[test]
fn a_link_is_made_only_once_a_site_is_named() {
    let (mut game, _folder) = playing("[player]");
    click(&mut game, "Share");
    assert!(shows(&game, "Which site") && !shows(&game, "Copy the link"));
    let field = game.get_by_role(Role::TextInput).rect().center();
    click_at(&mut game, field);
    type_slowly(&mut game, "example.org/");
    press(&mut game, Key::Escape);
    assert!(shows(&game, "https://example.org/#level=") && shows(&game, "Copy the link"));
}
