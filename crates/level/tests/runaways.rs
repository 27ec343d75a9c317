//! Random levels, found by `cargo xtask fuzz engine`, in which energy or work can grow without end.

use propertime_level::{Level, Replay};
use std::path::Path;

#[test]
fn no_body_runs_away() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runaways");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let levels: Vec<_> =
        paths.filter(|path| !path.to_string_lossy().ends_with(".replay.toml")).collect();
    assert!(!levels.is_empty());
    for path in levels {
        let level = Level::load(&path).unwrap();
        let (mut world, name) = (level.world(), path.display());
        let replay = Replay::load(path.with_extension("replay.toml"), level.c()).unwrap();
        replay.feed(&mut world).unwrap();
        // By the manual, a script gives a body at most 1e6 times its rest energy, in the script's frame.
        // These scripts' own gammas are below 1e6.
        let at_start: f64 =
            world.objects().filter_map(|id| Some(world.state(id).ok()?.energy)).sum();
        let most_energy = at_start * 1e12;
        for tenths in 1..=40 {
            assert_eq!(world.advance_to(0.1 * f64::from(tenths)), Ok(()), "{name}");
            for state in world.objects().filter_map(|id| world.state(id).ok()) {
                assert!(
                    state.position.is_finite() && state.energy < most_energy,
                    "{name}: {state:?}"
                );
            }
        }
    }
}
