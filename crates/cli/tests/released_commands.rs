//! The commands, flags and fields that the manual of format 1 shows keep working. The files in
//! `format-1/manual` are that manual's, and are never edited.

use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output};

const TRIP: &str = "trip.toml --replay trip.replay.toml";

fn call(words: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_propertime"))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1/manual"))
        .args(words.split_whitespace())
        .output()
        .unwrap()
}

fn printed(words: &str) -> String {
    let output = call(words);
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn report(words: &str) -> Value {
    serde_json::from_str(&printed(&format!("{words} --json"))).unwrap()
}

/// Later versions may add fields, and may round differently.
fn has(got: &Value, wanted: &Value) -> bool {
    match (got, wanted) {
        (_, Value::Object(fields)) => {
            fields.iter().all(|(key, wanted)| got.get(key).is_some_and(|got| has(got, wanted)))
        }
        (Value::Array(got), Value::Array(wanted)) => {
            got.len() == wanted.len() && got.iter().zip(wanted).all(|pair| has(pair.0, pair.1))
        }
        (Value::Number(got), Value::Number(wanted)) => {
            (got.as_f64().unwrap() - wanted.as_f64().unwrap()).abs() < 1e-4
        }
        _ => got == wanted,
    }
}

#[test]
fn every_json_field_is_there_with_its_value() {
    let cases = [
        (
            format!("run {TRIP} --until 10"),
            json!({ "collisions": 0, "goals_reached": 2,
                "outcome": { "fate": "won", "time": 9.8125, "tau": 5.8875 },
                "objects": { "player": { "position": [0, 0], "velocity": [0, 0], "tau": 6, "mass": 1,
                    "points": {}, "height": 0 } } }),
        ),
        (
            format!("observe {TRIP} --observer player --tau 2 --view seen"),
            json!({ "objects": { "home": { "position": [-8.7890, 2], "velocity": [-8, 0],
                "tau": 0.6592, "doppler": 0.3371 } } }),
        ),
        (
            "run gate.toml --until -1".into(),
            json!({ "outcome": null, "objects": { "gate": { "on": false, "points": { "top": [20, 3] },
                "edges": [{ "from": "top", "to": "bottom", "strain": 0, "broken": false }] } } }),
        ),
        (
            "verify proof.toml --thorough".into(),
            json!({ "levels": [{ "id": "proof", "solved": true, "needs_relativity": true,
                "proof_holds": true, "fatal_slips": [], "shortcuts": [] }] }),
        ),
        (
            "verify trip.toml carry-the-fuse".into(),
            json!({ "levels": [{ "proof_holds": null }, { "id": "carry-the-fuse", "solved": true }] }),
        ),
    ];
    for (words, wanted) in cases {
        let got = report(&words);
        assert!(has(&got, &wanted), "{words}: {got}");
    }
    let hash = report("run star.toml --until 1")["hash"].as_str().unwrap().to_owned();
    assert!(hash.len() == 16 && u64::from_str_radix(&hash, 16).is_ok(), "{hash}");
}

#[test]
fn the_examples_print_what_they_did() {
    let examples = [
        (format!("run {TRIP} --until 10"), "won at world time 9.8125 s, own time 5.8875 s"),
        (format!("observe {TRIP} --observer player --tau 2 --view now"), "-16.0000"),
        (format!("worldlines {TRIP} --until 1 --step 0.5"), "object,time,x,y,vx,vy,tau"),
        (format!("link {TRIP} --tau 2 --view seen --site https://example.org/"), "org/#level="),
        ("check trip.toml shuttle.toml gate.toml star.toml".into(), "shuttle.toml: ok"),
        ("verify carry-the-fuse".into(), "solved; needs relativity; proof holds"),
        ("schema".into(), "\"$schema\""),
    ];
    for (words, shown) in examples {
        assert!(printed(&words).contains(shown), "{words}");
    }
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(printed(&format!("completions {shell}")).contains("worldlines"));
    }
    let refusal = call("check typo.toml");
    assert_eq!(refusal.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&refusal.stderr).contains("typo.toml:3:1: unknown key `thurst`")
    );
    assert_eq!(call("observe trip.toml --observer x --tau 0 --view now").status.code(), Some(2));
}

#[test]
fn render_makes_each_kind_of_file() {
    let folder = tempfile::TempDir::new().unwrap();
    let kinds = [
        ("--tau 2 --view seen --range 9 --observer home", "a.png", &b"\x89PNG"[..]),
        ("--diagram", "a.svg", b"<svg"),
        ("--fps 1", "a.gif", b"GIF89a"),
    ];
    for (flags, name, start) in kinds {
        let path = folder.path().join(name);
        printed(&format!("render {TRIP} {flags} --size 64x48 -o {}", path.display()));
        assert!(std::fs::read(path).unwrap().starts_with(start), "{name}");
    }
}

#[test]
fn every_command_has_its_flags() {
    let commands = [
        ("play", "--replay"),
        ("edit", "[LEVEL]"),
        ("new", "<FILE>"),
        ("worldlines", "--replay --until --step --output -o,"),
        ("join", "--name --password --mode --level"),
        ("bots", "--players --seconds --json --password --mode --level"),
        (
            "serve",
            "--listen --mode --level --interest --site --password PROPERTIME_PASSWORD --max-rooms \
             --max-connections --max-per-address",
        ),
    ];
    for (command, flags) in commands {
        let help = printed(&format!("{command} --help"));
        let words: Vec<_> =
            help.split([' ', '\n']).map(|word| word.trim_end_matches(']')).collect();
        for flag in flags.split(' ') {
            assert!(words.contains(&flag.trim_end_matches(']')), "{command} {flag}");
        }
    }
}
