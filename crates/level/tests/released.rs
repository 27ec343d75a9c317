//! What users have stored opens whole, however their editors have saved it. The files in `format-1`
//! are as that release wrote or shipped them, and are never edited.

use propertime::Sight;
use propertime_level::{Best, Language, Level, Link, Replay, Save, Shipped, files};
use std::path::{Path, PathBuf};

const LEVEL: &str = include_str!("format-1/level.toml");
const REPLAY: &str = include_str!("format-1/level.replay.toml");
const SAVE: &str = include_str!("format-1/save.toml");

type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;

fn hash(level: &str, replay: &str) -> u64 {
    let level = Level::parse("level", level).unwrap();
    let mut world = level.world();
    Replay::parse("replay", replay, level.c()).unwrap().feed(&mut world).unwrap();
    world.advance_to(3.0).unwrap();
    world.hash()
}

#[test]
fn a_level_and_a_replay_of_format_1_still_win() {
    let level = Level::parse("level", LEVEL).unwrap();
    assert_eq!(
        (
            level.title().unwrap().get(Language::Korean),
            level.sight(),
            level.world().objects().count()
        ),
        ("고정 예제", Sight::Seen, 38)
    );
    let replay = Replay::parse("replay", REPLAY, level.c()).unwrap();
    assert!(
        replay.entries().count() == 9 && level.is_won_by(&replay) && level.proof().unwrap().holds()
    );
}

fn levels_in(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1").join(folder);
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| !path.to_str().unwrap().ends_with(".replay.toml")).collect()
}

#[test]
fn the_campaign_of_format_1_is_still_won_and_its_best_times_still_have_their_levels() {
    let paths = levels_in("campaign");
    assert_eq!(paths.len(), 42);
    for path in paths {
        let (id, level) =
            (path.file_stem().unwrap().to_str().unwrap(), Level::load(&path).unwrap());
        let replay = Replay::load(path.with_extension("replay.toml"), level.c()).unwrap();
        assert!(level.is_won_by(&replay), "{id}");
        assert!(Shipped::named(id).is_some(), "{id}");
    }
}

#[test]
fn the_sandboxes_of_format_1_still_run() {
    let paths = levels_in("sandbox");
    assert_eq!(paths.len(), 12);
    for path in paths {
        assert_eq!(Level::load(&path).unwrap().world().advance_to(2.0), Ok(()), "{path:?}");
    }
}

#[test]
fn links_of_format_1_still_win() {
    for address in include_str!("format-1/campaign-links.txt").lines() {
        let link = Link::parse(address).unwrap();
        let level = Level::parse("link", &link.level).unwrap();
        assert!(level.is_won_by(&Replay::parse("link", &link.replay.unwrap(), level.c()).unwrap()));
    }
}

#[test]
fn a_save_of_format_1_loses_nothing() {
    let save = Save::parse("save", SAVE).unwrap();
    assert_eq!(
        (save.best["first-flight"], save.name.as_str()),
        (Best { own_time: 4.2, world_time: 5.1 }, "쌍둥이")
    );
    let written: toml::Table = save.to_text().parse().unwrap();
    assert!(SAVE.parse::<toml::Table>().unwrap().iter().all(|(key, value)| written[key] == *value));
}

#[test]
fn a_link_of_format_1_opens() {
    let link = Link::parse(include_str!("format-1/link.txt")).unwrap();
    assert_eq!(
        (link.tau, link.sight, hash(&link.level, &link.replay.unwrap())),
        (0.75, Some(Sight::Now), hash(LEVEL, REPLAY))
    );
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
    };
    let ways: [Saving; 5] = [
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
        &|text| {
            text.replace("c\"]", " C\"]")
                .replace("\"0.8c\"", "\"0.8 c\"")
                .replace("\"elastic\"", "\"Elastic\"")
                .into()
        },
    ];
    for way in ways {
        let [level, replay, save] =
            [LEVEL, REPLAY, SAVE].map(|text| files::decode("file", way(text)).unwrap());
        assert_eq!(hash(&level, &replay), hash(LEVEL, REPLAY));
        assert_eq!(Save::parse("save", &save).unwrap(), Save::parse("save", SAVE).unwrap());
    }
}

#[test]
fn a_korean_id_is_the_same_however_its_letters_are_composed() {
    let apart = "\u{1106}\u{116e}\u{11ab}";
    let level = format!(
        "format = 1\n[[object]]\nid = '문'\ndevice = 'switch'\n[[goal]]\nposition = [0, 0]\ninput = '{apart}'"
    );
    Level::parse("level", &level).unwrap();
}
