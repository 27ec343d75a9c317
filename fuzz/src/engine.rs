//! Plays a world, and checks that it stays physical.

use crate::levels::Generator;
use libfuzzer_sys::arbitrary::Unstructured;
use propertime::{Forecast, Sight, Who, World};
use propertime_level::{Entry, Level, Replay};

/// The most events in one step. A busier world is abandoned, so a timeout means a hang within one
/// event.
const MAX_EVENTS: u64 = 3000;

/// Asserts that the first 100 objects have finite states and are slower than light.
fn assert_physical(world: &World) {
    for (id, state) in world.objects().take(100).filter_map(|id| Some((id, world.state(id).ok()?)))
    {
        let is_finite = state.position.is_finite()
            && state.tau.is_finite()
            && state.gamma.is_finite()
            && state.mass.is_finite();
        // Above this gamma a speed rounds to c, though the proper velocity is still exact.
        assert!(
            is_finite && (state.velocity.length() < world.c() || state.gamma > 1e7),
            "{}: {state:?}",
            world.name(id)
        );
    }
}

/// Advances `world` by up to a second, and checks its objects.
pub fn run_briefly(mut world: World) {
    let _ = world.advance_to_within(1.0, MAX_EVENTS / 10);
    assert_physical(&world);
}

/// Generates a level and inputs from `bytes`, and plays them. With `FUZZ_SHOW` set, it prints both.
pub fn play(bytes: &[u8]) {
    let mut generator = Generator(Unstructured::new(bytes));
    let (text, count) = (generator.level(), generator.below(8));
    let entry = |step| Entry { who: Who::Player, tau: 0.5 * step as f64, input: generator.input() };
    let entries: Vec<_> = (0..count).map(entry).collect();
    let is_shown = std::env::var_os("FUZZ_SHOW").is_some();
    if is_shown {
        println!("{text}");
    }
    let Ok(level) = Level::parse("fuzz", &text) else { return };
    let (mut world, mut forecast) = (level.world(), Forecast::with_work(MAX_EVENTS / 10));
    if is_shown {
        println!("{}", Replay::write(&entries, &world));
    }
    let Some(player) = world.player() else { return };
    entries.iter().for_each(|entry| _ = entry.feed(&mut world));
    for step in 1..=8 {
        let has_arrived =
            world.advance_to_clock_within(player, 0.5 * f64::from(step), MAX_EVENTS) == Ok(true);
        assert_physical(&world);
        // Overflow ends in a clear error, but it has a cause that is worth finding.
        for state in world.objects().filter_map(|id| world.state(id).ok()) {
            assert!(state.energy < 1e40, "a body has run away: {state:?}");
        }
        if !has_arrived {
            break;
        }
        let Ok(view) =
            forecast.view(&world, player, [Sight::Now, Sight::Seen][step as usize % 2], 20.0)
        else {
            break;
        };
        for seen in view.objects().flat_map(|object| {
            object.points().filter_map(|point| point.1).chain(object.centre()).collect::<Vec<_>>()
        }) {
            assert!(!seen.position.is_nan() && !seen.doppler.is_nan(), "{seen:?}");
        }
    }
}
