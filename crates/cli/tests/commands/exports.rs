//! The commands that write files: `render`, `worldlines` and `new`.

use super::*;

#[test]
fn render_writes_pictures_in_which_text_stays_text() {
    let level = "[player]\nlabel = '<script>&'";
    let svg = std::fs::read_to_string(
        call(level, "render level.toml -o a.svg").folder.path().join("a.svg"),
    )
    .unwrap();
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script"));
    let png = std::fs::read(
        call(level, "render level.toml -o a.PNG --size 200x100").folder.path().join("a.PNG"),
    )
    .unwrap();
    assert_eq!((&png[1..4], png[19], png[23]), (&b"PNG"[..], 200, 100));
}

#[test]
fn worldlines_are_csv_in_which_a_name_stays_text() {
    let level = "[[object]]\nid = '=SUM(1,\"a\")'\nvelocity = [6, 0]";
    let out = call(level, "worldlines level.toml --until 2.5 --step 1").out;
    let rows: Vec<_> = out.lines().collect();
    assert_eq!((rows.len(), rows[0]), (5, "object,time,x,y,vx,vy,tau"));
    let numbers = rows[4].strip_prefix(r#""'=SUM(1,""a"")","#).unwrap().split(',');
    for (number, expected) in numbers.zip([2.5, 15.0, 0.0, 6.0, 0.0, 2.0]) {
        assert!((number.parse::<f64>().unwrap() - expected).abs() < 1e-12, "{out}");
    }
    assert_eq!(call(level, "worldlines level.toml --until 1e9").status, 2);
}

#[test]
fn a_gif_runs_to_the_end_of_play_at_the_rate_of_the_players_clock() {
    let level = "[player]\nvelocity = [6, 0]\n[[goal]]\nposition = [9, 0]";
    let outcome = call(level, "render level.toml -o a.gif --size 96x64 --fps 6");
    let file = std::fs::File::open(outcome.folder.path().join("a.gif")).unwrap();
    let frames: Vec<_> = gif::Decoder::new(file).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames[..6].iter().map(|frame| frame.delay).sum::<u16>()), (7, 100));
    assert!(frames[0].buffer != frames[6].buffer);
}

#[test]
fn a_diagram_names_each_worldline_with_its_age() {
    let level = "[player]\nvelocity = [8, 0]\n[[object]]\nid = '<home>'";
    let outcome = call(level, "render level.toml --diagram --tau 3 -o a.svg");
    let svg = std::fs::read_to_string(outcome.folder.path().join("a.svg")).unwrap();
    assert!(svg.contains(">player 3.0 s<") && svg.contains(">&lt;home&gt; 5.0 s<"));
}

#[test]
fn new_writes_a_sound_level_and_never_over_a_file() {
    let outcome = call("", "new mine.toml");
    propertime_level::Level::load(outcome.folder.path().join("mine.toml")).unwrap();
    let outcome = call("c = 3", "new level.toml");
    let kept = std::fs::read_to_string(outcome.folder.path().join("level.toml")).unwrap();
    assert_eq!((outcome.status, kept.as_str()), (1, "format = 1\nc = 3"));
}

fn frames(outcome: &Outcome) -> usize {
    let file = std::fs::File::open(outcome.folder.path().join("a.gif")).unwrap();
    gif::Decoder::new(file).unwrap().into_iter().count()
}

#[test]
fn no_export_replaces_a_level_a_replay_or_a_read_only_file() {
    let mut folder = folder_with_replay("[player]", "");
    let path = |folder: &TempDir, name| folder.path().join(name);
    std::fs::copy(path(&folder, "level.toml"), path(&folder, "copy.svg")).unwrap();
    std::fs::write(path(&folder, "kept.csv"), "kept").unwrap();
    let mut permissions = path(&folder, "kept.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path(&folder, "kept.csv"), permissions).unwrap();
    let table = "worldlines level.toml --until 1";
    for (command, name) in [
        (table, "level.toml"),
        (table, "level.replay.toml"),
        (table, "kept.csv"),
        ("render level.toml", "copy.svg"),
    ] {
        let before = std::fs::read_to_string(path(&folder, name)).unwrap();
        let outcome = call_in(folder, &format!("{command} -o {name}"));
        assert_eq!((outcome.status, outcome.file(name)), (1, before));
        folder = outcome.folder;
    }
}

#[test]
fn a_missing_folder_is_noticed_before_any_work() {
    // The work itself would be refused, with another message.
    let outcome = call("[player]", "worldlines level.toml --until 1e9 -o absent/a.csv");
    assert!(
        outcome.status == 1 && outcome.err.contains("its folder does not exist"),
        "{}",
        outcome.err
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_or_is_interrupted_leaves_no_part_of_a_file() {
    let names = |folder: &TempDir| {
        let entries = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        entries.filter(|name| name != "level.toml").collect::<Vec<_>>()
    };
    let folder = folder_with("[[swarm]]\nid = 'gas'\ncolumns = 100");
    let full_disk =
        format!("trap '' XFSZ; ulimit -f 0; exec {} new a.toml", env!("CARGO_BIN_EXE_propertime"));
    let output = Command::new("sh").args(["-c", &full_disk]).current_dir(&folder).output().unwrap();
    assert_eq!((output.status.code(), names(&folder).len()), (Some(1), 0));

    let mut export =
        program(&folder, "worldlines level.toml --until 400 -o a.csv").spawn().unwrap();
    let mut interrupter = Command::new("sh");
    let interrupter = interrupter.args(["-c", &format!("read _; kill -INT {}", export.id())]);
    let mut interrupter = interrupter.stdin(Stdio::piped()).spawn().unwrap();
    while names(&folder).is_empty() {
        std::thread::yield_now();
    }
    interrupter.wait().unwrap();
    export.wait().unwrap();
    assert_eq!(names(&folder), ["a.csv"]);
}

#[test]
fn a_saved_table_with_korean_is_marked_for_excel_and_standard_output_is_not() {
    let level = "[[object]]\nid = '집'";
    let printed = call(level, "worldlines level.toml --until 0").out;
    assert!(printed.starts_with("object"));
    assert_eq!(
        call(level, "worldlines level.toml --until 0 -o a.csv").file("a.csv"),
        format!("\u{feff}{printed}")
    );
}

#[test]
fn a_gif_runs_to_a_late_win() {
    // 1,125 m at 0.6c take the player 150 s.
    let level = "[player]\nvelocity = [6, 0]\n[[goal]]\nposition = [1126.4, 0]";
    assert_eq!(frames(&call(level, "render level.toml -o a.gif --size 16x16 --fps 1")), 151);
}

#[test]
fn a_diagram_draws_every_object_or_says_how_many_it_does_not() {
    let object = |index| format!("[[object]]\nid = 'o{index}'\nposition = [{}, 0]\n", 10 * index);
    let words = "render level.toml --diagram --tau 1 --size 8000x200 -o a.svg";
    let outcome = call(&(0..60).map(object).collect::<String>(), words);
    assert!(outcome.file("a.svg").contains(">o59 1.0 s<") && outcome.err.is_empty());
    let outcome = call("[[swarm]]\nid = 'gas'\ncolumns = 1003", words);
    assert!(
        outcome.file("a.svg").contains("objects not drawn: 3") && outcome.err.contains("3 objects")
    );
}

#[test]
fn a_short_life_is_drawn_to_its_end() {
    let level = "[[object]]\nid = 'muon'\ndevice = 'fuse'\nlength = 2\nvelocity = [8, 0]\n[[object]]\nid = 'lab'";
    let svg = call(level, "render level.toml --diagram -o a.svg").file("a.svg");
    assert!(svg.contains(">muon 2.0 s<") && svg.contains(">lab 3.3 s<"));
    let svg =
        call(level, "render level.toml --diagram --observer lab --tau 1000 -o a.svg").file("a.svg");
    assert!(svg.contains(">muon 2.0 s<"));
    assert_eq!(frames(&call(level, "render level.toml -o a.gif --size 16x16 --fps 2")), 5);
}
