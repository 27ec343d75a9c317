//! Runs the program on the conformance cases. A case is NAME.toml (the level), NAME.json (calls and
//! the part of the output that each expects) and sometimes NAME.replay.toml.

use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// Asserts that `got` has all that `want` has. Numbers match within `tolerance`, or a `{ min, max }`
/// range.
fn compare(got: &Value, want: &Value, tolerance: f64, place: &str) {
    let number = || got.as_f64().unwrap_or_else(|| panic!("{place} is {got}, expected {want}"));
    match want {
        Value::Object(range) if range.contains_key("min") => {
            let (min, max) = (range["min"].as_f64().unwrap(), range["max"].as_f64().unwrap());
            assert!((min..=max).contains(&number()), "{place} is {got}, expected {want}");
        }
        Value::Object(fields) => fields.iter().for_each(|(key, want)| {
            let got = got.get(key).unwrap_or_else(|| panic!("{place}.{key} is missing"));
            compare(got, want, tolerance, &format!("{place}.{key}"));
        }),
        Value::Array(items) => {
            assert_eq!(got.as_array().map(Vec::len), Some(items.len()), "{place} is {got}");
            items
                .iter()
                .enumerate()
                .for_each(|(index, want)| compare(&got[index], want, tolerance, place));
        }
        Value::Number(want) => {
            let want = want.as_f64().unwrap();
            assert!(
                (number() - want).abs() <= tolerance * want.abs().max(1.0),
                "{place} is {got}, expected {want}"
            );
        }
        _ => assert_eq!(got, want, "{place}"),
    }
}

fn run_group(group: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(group);
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = files.filter(|path| path.extension().unwrap() == "json").collect();
    assert!(!cases.is_empty());
    for case in cases {
        let checks: Vec<Value> = serde_json::from_slice(&std::fs::read(&case).unwrap()).unwrap();
        for check in checks {
            let mut command = Command::new(env!("CARGO_BIN_EXE_propertime"));
            command
                .args(check["call"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
            command.arg(case.with_extension("toml")).arg("--json");
            if case.with_extension("replay.toml").exists() {
                command.arg("--replay").arg(case.with_extension("replay.toml"));
            }
            let output = command.output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let place = format!("{} {}: ", case.display(), check["call"]);
            compare(
                &serde_json::from_slice(&output.stdout).unwrap(),
                &check["expect"],
                check["tolerance"].as_f64().unwrap(),
                &place,
            );
        }
    }
}

macro_rules! groups {
    ($($group:ident),*) => {$(
        #[test]
        fn $group() {
            run_group(stringify!($group));
        }
    )*};
}

groups!(
    kinematics, view, player, collision, rope, elastic, jump, gravity, turning, reported, scale,
    teaching
);
