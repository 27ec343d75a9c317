//! What the program prints, and its exit statuses.

use super::*;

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
    assert_eq!(out.lines().count(), 4, "{out}");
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

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_no_error_and_a_full_disk_is_a_plain_one() {
    let folder = call("[player]", "check level.toml").folder;
    let calls = [
        "run level.toml --until 1",
        "check level.toml",
        "schema",
        "completions bash",
        "link level.toml --site example.org",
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

#[test]
fn a_failure_keeps_its_exit_status_when_the_pipe_has_closed() {
    let folder = folder_with_replay("[player]", "");
    for words in ["check level.toml absent.toml", "verify level.toml", "verify level.toml --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            program(&folder, words).stdout(writer).output().unwrap().status.code(),
            Some(1),
            "{words}"
        );
    }
}

#[test]
fn a_tiny_value_is_not_printed_as_zero() {
    let level = "[[object]]\nid = 'pion'\nmass = 3.17e-27\nposition = [1e-15, 0]";
    let out = call(level, "run level.toml --until 0").out;
    assert!(out.contains("3.170e-27") && out.contains("1.000e-15"), "{out}");
}

#[cfg(unix)]
#[test]
fn no_escape_code_reaches_the_terminal() {
    let id = r#"object = [{ id = "a\u001b[2J\u009b\u202e" }]"#;
    let proof = r#"proof = { why = "", less = "1 \u001b[2J {c}", than = "1" }"#;
    let calls = [
        (id, "worldlines level.toml --until 0"),
        (id, "run level.toml --until 0"),
        (id, "run level.toml --until 0 --json"),
        (proof, "check level.toml"),
        ("", "check \x1b[2J.toml level.toml"),
        ("", "new \x1b[2J.toml"),
        ("", "render level.toml -o \x1b[2J.bmp"),
        ("", "run level.toml --until \u{9b}2J"),
    ];
    for (level, words) in calls {
        let Outcome { out, err, .. } = call(level, words);
        let said = out + &err;
        assert!(said.contains("2J") && !said.contains(['\x1b', '\u{9b}', '\u{202e}']), "{said:?}");
    }
}
