//! The manual's files are read, and its commands are run and must print what it shows.

use propertime_level::{Level, Replay, Save};
use std::path::Path;
use std::process::Command;

/// The fenced blocks of one language in the README and the manual.
fn blocks(language: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path());
    let pages = pages
        .chain([root.join("README.md")])
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    let texts: Vec<_> =
        pages.map(|page| std::fs::read_to_string(page).unwrap().replace('\r', "")).collect();
    let fenced = texts.iter().flat_map(|text| text.split("```").skip(1).step_by(2));
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
        .collect()
}

fn block_with(text: &str) -> String {
    blocks("toml").into_iter().find(|block| block.contains(text)).unwrap()
}

#[test]
fn every_file_in_the_manual_is_sound() {
    let trip = block_with("There and back").replace("[player]", "[player]\nmax_speed = \"0.8c\"");
    for block in blocks("toml").into_iter().filter(|block| !block.starts_with("[dependencies]")) {
        match () {
            _ if block.contains("[best.") => drop(Save::parse("save", &block).unwrap()),
            _ if block.contains("input = [\n") => {
                drop(Replay::parse("replay", &block, 10.0).unwrap())
            }
            _ if block.starts_with("[proof]") => assert!(
                Level::parse("trip", &(trip.clone() + &block)).unwrap().proof().unwrap().holds()
            ),
            _ if block.starts_with("format") || block.starts_with("# ") => {
                drop(Level::parse("level", &block).unwrap())
            }
            _ => drop(Level::parse("part", &format!("format = 1\n{block}")).unwrap()),
        }
    }
}

#[test]
fn every_command_in_the_manual_prints_what_is_shown() {
    let (folder, mut count) = (tempfile::TempDir::with_prefix("내 레벨 ").unwrap(), 0);
    let files = [
        ("trip.toml", block_with("There and back")),
        ("trip.replay.toml", block_with("route = [[40")),
        ("typo.toml", "format = 1\n[player]\nthurst = 1".into()),
    ];
    files
        .into_iter()
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    for block in blocks("toml") {
        if let Some(name) = block.lines().next().and_then(|line| line.strip_prefix("# ")) {
            std::fs::write(folder.path().join(name), &block).unwrap();
        }
    }
    for (call, shown) in blocks("console")
        .iter()
        .flat_map(|block| block.split("$ propertime ").skip(1))
        .filter_map(|example| example.split_once('\n'))
    {
        let output = Command::new(env!("CARGO_BIN_EXE_propertime"))
            .current_dir(&folder)
            .args(call.split(' '))
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            shown,
            "{call}"
        );
        count += 1;
    }
    assert!(count >= 5);
}
