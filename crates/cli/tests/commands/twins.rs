//! Levels and replays that have a twin.

use crate::{call, call_in, folder_with_replay};
use serde_json::{Value, json};

const LEVEL: &str = "[player]\n[twin]\nposition = [0, 5]\nspeed = '0.8c'\n
[[goal]]\nposition = [7.5, 0]\n[[goal]]\nwho = 'twin'\nposition = [41.5, 5]\n";

#[test]
fn a_replay_flies_both_twins_each_by_its_own_clock() {
    // The player's entry is earlier than the one above it, which is the twin's.
    let inputs = "{ who = 'twin', tau = 1, cruise = [1, 0] }, { tau = 0, cruise = [1, 0] }";
    let words = "run level.toml --replay level.replay.toml --until 7 --json";
    let run = call_in(folder_with_replay(LEVEL, inputs), words);
    let report: Value = serde_json::from_str(&run.out).expect(&run.err);
    let (outcome, twin) = (&report["outcome"], &report["objects"]["twin"]);
    assert_eq!([&outcome["fate"], &outcome["who"]], [&json!("won"), &json!("twin")]);
    let measured = [&outcome["time"], &outcome["tau"], &twin["tau"], &twin["height"]];
    for (value, expected) in measured.into_iter().zip([6.0, 4.8, 4.6, 0.0]) {
        assert!((value.as_f64().unwrap() - expected).abs() < 1e-9, "{value} for {expected}");
    }
}

#[test]
fn verify_waits_for_the_twin_however_late_it_sets_off() {
    let player = "{ tau = 0, cruise = [1, 0] }";
    let both = format!("{player}, {{ who = 'twin', tau = 1e6, cruise = [1, 0] }}");
    let verdicts = [player, &both]
        .map(|inputs| call_in(folder_with_replay(LEVEL, inputs), "verify level.toml --json").out);
    let wins = verdicts.map(|out| out.contains("\"solved\":true"));
    assert_eq!(wins, [false, true]);
}

#[test]
fn a_twin_that_is_missing_or_misnamed_is_an_error_at_its_line() {
    for (level, message) in [
        ("[twin]", "level.toml:2:1: `twin`: a twin needs a player"),
        ("[player]\n[twin]\nid = 'player'", "level.toml:4:6: `id`: this is always \"twin\""),
        (
            "[player]\n[[goal]]\nposition = [5, 0]\nwho = 'twin'",
            "level.toml:5:7: `who`: this world has no twin",
        ),
    ] {
        let refused = call(level, "run level.toml --until 1");
        assert!(refused.err.contains(message), "{}", refused.err);
    }
    let folder = folder_with_replay("[player]", "{ who = 'twin', tau = 0, brake = true }");
    let refused = call_in(folder, "run level.toml --replay level.replay.toml --until 1");
    assert!(refused.err.contains("the level has no [twin] to take it"), "{}", refused.err);
}
