//! The verdicts of `verify` on plays that end late or never.

use super::*;

fn verdict(level: &str, inputs: &str) -> String {
    let out = call_in(folder_with_replay(level, inputs), "verify level.toml").out;
    out.strip_prefix("level").unwrap().trim().into()
}

#[test]
fn a_play_is_followed_to_its_end_however_late_that_is() {
    for metres in [600.0, 900.0, 1e9] {
        let level = format!("[player]\nspeed = 8\n[[goal]]\nposition = [{metres:?}, 0]");
        for action in [format!("route = [[{metres:?}, 0]]"), "cruise = [1, 0]".into()] {
            assert_eq!(verdict(&level, &format!("{{ tau = 0, {action} }}")), "solved", "{action}");
        }
    }
    let level = "[player]\n[[goal]]\nposition = [0, 0]\nworld_time = { min = 300 }";
    assert_eq!(verdict(level, ""), "solved");
}

#[test]
fn a_play_that_is_given_up_on_says_so() {
    let level = "[player]\n[[goal]]\nposition = [9, 9]\n";
    assert_eq!(verdict(level, ""), "NOT SOLVED");
    let busy = format!("{level}[[object]]\nid = 'a'\ndevice = 'clock'\nuntil = 1\nperiod = 2");
    assert!(verdict(&busy, "").starts_with("NOT SOLVED; still going on after"));
}
