//! The levels that come with the game.

use propertime::{Fate, Sight};
use propertime_level::{Level, Replay};
use std::path::{Path, PathBuf};

fn levels(shelf: &str) -> Vec<(PathBuf, Level)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../levels").join(shelf);
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let levels: Vec<_> = paths
        .filter(|path| !path.to_string_lossy().ends_with(".replay.toml"))
        .map(|path| (path.clone(), Level::load(path).unwrap()))
        .collect();
    assert!(levels.len() >= 5);
    levels
}

#[test]
fn each_campaign_level_is_won_by_its_replay_and_not_by_waiting() {
    for (path, level) in levels("campaign") {
        assert!(level.title().is_some() && level.text().is_some());
        let (mut played, mut idle) = (level.world(), level.world());
        Replay::load(path.with_extension("replay.toml"), level.c())
            .unwrap()
            .feed(&mut played)
            .unwrap();
        played.advance_to(100.0).unwrap();
        idle.advance_to(100.0).unwrap();
        assert_eq!(
            played.outcome().map(|outcome| outcome.fate),
            Some(Fate::Won),
            "{}",
            path.display()
        );
        assert_eq!(idle.outcome(), None, "{}", path.display());
    }
}

#[test]
fn each_sandbox_runs_and_can_be_seen() {
    for (path, level) in levels("sandbox") {
        let mut world = level.world();
        world.advance_to(8.0).unwrap();
        for sight in [Sight::Now, Sight::Seen] {
            let view = world.view(world.player().unwrap(), sight).unwrap();
            let centres: Vec<_> = view.objects().filter_map(|object| object.centre()).collect();
            assert!(
                centres.len() > 1 && centres.iter().all(|centre| centre.position.is_finite()),
                "{}",
                path.display()
            );
        }
    }
}
