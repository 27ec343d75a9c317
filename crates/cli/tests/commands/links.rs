//! Making links, and giving them to other commands in place of files.

use super::*;

#[test]
fn a_link_holds_the_level_and_one_that_is_cut_off_is_named_as_such() {
    let address = call("[player]", "link level.toml --tau 2 --site https://example.org/").out;
    let link = propertime_level::Link::parse(&address).unwrap();
    assert_eq!((link.level.as_str(), link.tau), ("format = 1\n[player]", 2.0));
    let outcome = call("", &format!("play {}", &address[..60]));
    assert!(outcome.status == 1 && outcome.err.contains("cut off"), "{}", outcome.err);
}

const LEVEL: &str = "[player]\n[[goal]]\nposition = [20, 0]";

fn solved() -> TempDir {
    folder_with_replay(LEVEL, "{ tau = 0, cruise = [1, 0] }")
}

fn address() -> String {
    call_in(solved(), "link level.toml --replay level.replay.toml --site example.org")
        .out
        .trim()
        .into()
}

#[test]
fn every_command_takes_a_link_even_as_mail_encodes_it() {
    let encoded = address().replace('#', "%23").replace('=', "%3D");
    for command in [
        "run --until 2",
        "observe --observer player --tau 1 --view seen",
        "worldlines --until 1",
        "link --site a.org",
    ] {
        let from_files =
            call_in(solved(), &format!("{command} level.toml --replay level.replay.toml"));
        let from_link = call("", &format!("{command} {encoded}"));
        assert_eq!((from_link.status, from_link.out), (0, from_files.out), "{command}");
    }
    for (command, said) in [
        ("check", "link: ok"),
        ("verify", "solved"),
        ("render -o a.svg", ""),
        ("serve --listen nowhere --level", "cannot listen"),
        #[cfg(target_os = "linux")]
        ("play", "no display"),
        #[cfg(target_os = "linux")]
        ("edit", "no display"),
    ] {
        let Outcome { out, err, .. } = call("", &format!("{command} {encoded}"));
        assert!(
            out.contains(said) && err.is_empty() || !said.is_empty() && err.contains(said),
            "{command}: {err}"
        );
    }
}

#[test]
fn a_link_that_is_cut_or_broken_across_lines_is_named_as_such() {
    let address = address();
    for broken in [
        address[..22].to_owned(),
        address[..70].to_owned(),
        format!("{} {}", &address[..70], &address[70..]),
    ] {
        let outcome = call("", &format!("run {broken} --until 1"));
        assert!(outcome.status == 1 && outcome.err.contains("cut off"), "{}", outcome.err);
    }
}

#[test]
fn a_link_needs_a_site_and_a_long_one_gets_a_warning() {
    if option_env!("PROPERTIME_SITE").is_none() {
        let outcome = call(LEVEL, "link level.toml");
        assert!(outcome.status == 2 && outcome.out.is_empty() && outcome.err.contains("--site"));
    }
    assert_eq!(call(LEVEL, "link level.toml --site example.org").err, "");
    let corners: Vec<_> = (0..200).map(|index| [f64::from(index).sqrt(); 2]).collect();
    let outcome =
        call(&format!("[[wall]]\npath = {corners:?}"), "link level.toml --site example.org");
    assert!(
        (2000..4000).contains(&outcome.out.len()) && outcome.err.contains("characters"),
        "{}",
        outcome.out.len()
    );
}
