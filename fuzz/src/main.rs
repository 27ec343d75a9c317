//! One fuzzer for each reader, and one for the engine. `FUZZ_TARGET` chooses.

#![no_main]

mod engine;
mod levels;
mod network;

use propertime_level::{Level, Link, Replay, STARTER, Save, files, without_comments};
use std::sync::LazyLock;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());
static LEVEL: LazyLock<Level> =
    LazyLock::new(|| Level::parse("starter", STARTER).expect("it is sound"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = || files::decode("fuzz", bytes.to_vec()).unwrap_or_default();
    match TARGET.as_str() {
        "level" => Level::parse("fuzz", &text())
            .into_iter()
            .for_each(|level| engine::run_briefly(level.world())),
        "replay" => {
            let mut world = LEVEL.world();
            if Replay::parse("fuzz", &text(), LEVEL.c())
                .and_then(|replay| replay.feed(&mut world))
                .is_ok()
            {
                engine::run_briefly(world);
            }
        }
        "link" => {
            // The checksum stops nearly every change, so whatever comes is also packed and read back.
            let _ = Link::parse(&text());
            let packed = Link::new(text()).to_address("").and_then(|address| Link::parse(&address));
            assert_eq!(packed, Ok(Link::new(without_comments(&text()))));
        }
        "save" => Save::parse("fuzz", &text()).into_iter().for_each(|save| {
            let written = save.to_text();
            assert_eq!(
                Save::parse("again", &written).map(|again| again.to_text()).ok(),
                Some(written)
            );
        }),
        "network" => network::run(bytes),
        "engine" => engine::play(bytes),
        _ => panic!("run this with `cargo xtask fuzz NAME`"),
    }
});
