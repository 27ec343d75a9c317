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
    command.current_dir(&folder).args(words.split_whitespace());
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
