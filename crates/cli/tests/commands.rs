//! The program as it is called: exit statuses, messages, tables and pictures.

use std::process::Command;
use tempfile::TempDir;

struct Outcome {
    status: i32,
    out: String,
    err: String,
    folder: TempDir,
}

/// Runs the program, without a display, in a folder where `level.toml` holds `level`.
fn call(level: &str, words: &str) -> Outcome {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("level.toml"), format!("format = 1\n{level}")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_propertime"));
    command.env("XDG_DATA_HOME", folder.path()).current_dir(&folder).args(words.split_whitespace());
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
        folder,
    }
}

#[test]
fn a_refused_file_exits_1_with_file_line_and_cause() {
    for words in [
        "check level.toml",
        "run level.toml --until 1",
        "play level.toml",
        "render level.toml -o a.svg",
    ] {
        let outcome = call("[player]\nmass = -1", words);
        assert_eq!((outcome.status, outcome.out.as_str()), (1, ""));
        assert!(outcome.err.contains("level.toml:3:8: `mass`: must be above 0"), "{}", outcome.err);
    }
}

#[test]
fn check_goes_on_after_a_file_that_it_refuses() {
    let outcome = call("", "check absent.toml level.toml");
    assert_eq!((outcome.status, outcome.out.as_str()), (1, "level.toml: ok\n"));
    assert!(outcome.err.contains("absent.toml: cannot be read"));
}

#[test]
fn a_wrong_call_exits_2() {
    for words in [
        "run level.toml",
        "run level.toml --until nan",
        "observe level.toml --observer nobody --tau 0 --view now",
        "render level.toml --output picture.bmp",
        "render level.toml --output a.png --size 0x0",
    ] {
        assert_eq!(call("[player]", words).status, 2, "{words}");
    }
}

#[test]
fn the_table_sums_a_swarm_up_in_one_row() {
    let out =
        call("[[swarm]]\nid = 'gas'\ncolumns = 5\nrows = 4\nspeed = 3", "run level.toml --until 1")
            .out;
    assert_eq!(out.lines().count(), 3, "{out}");
    assert!(out.contains("gas (mean of 20)"));
}

#[test]
fn a_change_of_spin_reports_the_strain_of_each_edge() {
    let wheel = "[[object]]\nid = 'wheel'\nspin = [{ tau = 0, rate = 0 }, { tau = 1, rate = 3 }]
        points = { hub = [0, 0], a = [2, 0], b = [0, 2] }
        edges = [{ from = 'a', to = 'b', radius = -2 }, { from = 'hub', to = 'a' }]";
    let report: serde_json::Value =
        serde_json::from_str(&call(wheel, "run level.toml --until 2 --json").out).unwrap();
    let strain =
        |edge: usize| report["objects"]["wheel"]["edges"][edge]["strain"].as_f64().unwrap();
    assert!((strain(0) - 0.25).abs() < 1e-12, "the rim at 0.6c is stretched by gamma");
    assert!(strain(1).abs() < 1e-12, "a spoke is not");
}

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

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_names_the_commands_that_work() {
    let outcome = call("", "");
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.err.contains("no display") && outcome.err.contains("render"),
        "{}",
        outcome.err
    );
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

#[test]
fn a_link_holds_the_level_and_one_that_is_cut_off_is_named_as_such() {
    let address = call("[player]", "link level.toml --tau 2 --site https://example.org/").out;
    let link = propertime_level::Link::parse(&address).unwrap();
    assert_eq!((link.level.as_str(), link.tau), ("format = 1\n[player]", 2.0));
    let outcome = call("", &format!("play {}", &address[..60]));
    assert!(outcome.status == 1 && outcome.err.contains("cut off"), "{}", outcome.err);
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_no_error_and_a_full_disk_is_a_plain_one() {
    let folder = call("[player]", "check level.toml").folder;
    let calls = [
        "run level.toml --until 1",
        "check level.toml",
        "schema",
        "completions bash",
        "link level.toml --site x",
        "worldlines level.toml --until 1",
        "verify twins",
    ];
    for words in calls {
        let run = |out: std::process::Stdio| {
            Command::new(env!("CARGO_BIN_EXE_propertime"))
                .current_dir(&folder)
                .args(words.split(' '))
                .stdout(out)
                .output()
                .unwrap()
        };
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let closed = run(writer.into());
        assert_eq!((closed.status.code(), closed.stderr.len()), (Some(0), 0), "{words}");
        let full = run(std::fs::File::create("/dev/full").unwrap().into());
        assert!(
            full.status.code() == Some(1)
                && String::from_utf8_lossy(&full.stderr).contains("No space left"),
            "{words}"
        );
    }
}
