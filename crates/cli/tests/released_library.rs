//! Programs that follow the manual of format 1 still compile and give their results. Those in
//! `format-1/programs` are that manual's and its examples, and are never edited.

#[path = "format-1/programs/bells_spaceships.rs"]
mod bells_spaceships;
#[path = "format-1/programs/counter.rs"]
mod counter;
#[path = "format-1/programs/game_loop.rs"]
mod game_loop;
#[path = "format-1/programs/library.rs"]
mod library;
#[path = "format-1/programs/pole_and_barn.rs"]
mod pole_and_barn;
#[path = "format-1/programs/readme.rs"]
mod readme;
#[path = "format-1/programs/twins.rs"]
mod twins;

use propertime::device::{Clock, Device, Host, Stimulus};
use propertime::{
    BuildError, DVec2, Forecast, Goal, History, Input, Object, Pit, Player, Rope, Sight, Swarm,
    Wall, Waypoint, World,
};
use propertime_level::{Level, Link, Replay, Shipped};
use propertime_picture::{Camera, Picture, Scene, Style};
#[expect(unused_imports, reason = "the manual shows only these names")]
use {
    propertime::spacetime,
    propertime_level::Save,
    propertime_net::{Client, Room},
    propertime_picture::Export,
    propertime_server::Server,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn the_examples_check_out() -> Outcome {
    readme::main()?;
    library::main()?;
    twins::main()?;
    pole_and_barn::main()?;
    bells_spaceships::main()?;
    game_loop::main()
}

/// Follows its input half a second late.
#[derive(Clone, Debug)]
struct Echo;

impl Device for Echo {
    fn react(&mut self, stimulus: Stimulus, host: &mut Host) {
        let _ = (Host::see, Host::fire, Self::needs);
        match stimulus {
            Stimulus::Signal => host.alarm_after(0.5),
            Stimulus::Alarm => host.set(host.inputs()[0]),
            Stimulus::Start | Stimulus::Entered(_) | Stimulus::Left(_) | Stimulus::Used => {}
            Stimulus::Light { .. } => {}
            _ => {}
        }
    }
}

#[test]
fn devices_of_ones_own_are_fitted() -> Outcome {
    let mut world = World::builder(10.0)
        .object(Object::new("blinker").device(Clock::new(1.0).until(2.0).period(2.0)))
        .object(Object::new("counter").device(counter::Counter(0)).input("blinker"))
        .object(Object::new("echo").device(Echo).input("counter"))
        .build()?;
    let (counter, echo) = (world.id("counter")?, world.id("echo")?);
    world.advance_to(3.25)?;
    assert!(world.is_on(counter) && !world.is_on(echo));
    world.advance_to(3.75)?;
    assert!(world.is_heard_on(echo, world.state(echo)?.frame.origin));
    Ok(())
}

#[test]
fn the_world_has_every_method_that_is_shown() -> Outcome {
    let _ = [History::Visible, History::Present];
    let mut world = World::builder(10.0)
        .history(History::All)
        .report_contacts(true)
        .player(Player::new().speed(8.0))
        .object(Object::disc("peg", 1.0).position([0.0, 9.0]))
        .object(Object::new("post").position([0.0, 12.0]))
        .rope(Rope::new("peg", "post"))
        .swarm(Swarm::new("gas", 2, 2).origin([-20.0, 0.0]))
        .wall(Wall::new([[-9.0, -9.0], [9.0, -9.0]]))
        .pit(Pit::new([[0.0, -5.0], [1.0, -5.0], [1.0, -6.0]]))
        .goal(Goal::new([40.0, 0.0]))
        .build()?;
    let (player, peg) = (world.id("player")?, world.id("peg")?);
    let route = vec![Waypoint::new([40.0, 0.0])];
    assert!((world.preview_route(&route)?.tau - 3.0).abs() < 1e-9);
    assert!(world.aim_grapple(DVec2::new(0.0, 9.0)).is_some() && world.usable().is_none());
    world.input(0.0, Input::Route(route))?;
    world.close_inputs();
    let start = world.clone();
    assert!(world.advance_to_clock_within(player, 3.0, 1_000_000)?);
    assert!(world.hash() != start.hash() && !world.take_happenings().is_empty());
    assert!(world.worldline(player).is_ok() && world.snapshot().object(peg).is_some());
    assert!(world.view_at(player, 1.0, Sight::Now)?.object(peg).is_some());
    let mut forecast = Forecast::default();
    assert!(forecast.view(&world, player, Sight::Seen, 50.0)?.object(peg).is_some());
    forecast.clear();
    world.remove(peg)?;
    let refusal: BuildError = World::builder(-1.0).build().err().ok_or("c must be positive")?;
    assert!(refusal.path.len() == 1 && refusal.cause.to_string().contains("-1"));
    Ok(())
}

#[test]
fn files_are_read_judged_linked_and_drawn() -> Outcome {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1/manual");
    let level = Level::load(format!("{folder}/proof.toml"))?;
    let replay = Replay::load(format!("{folder}/trip.replay.toml"), level.c())?;
    assert!(level.is_won_by(&replay) && level.needs_relativity(&replay) && level.proof().is_some());
    assert!(level.fatal_slips(&replay).is_empty() && level.shortcuts().is_empty());
    assert!(Shipped::all().any(|shipped| shipped.id() == "twins"));
    let address = Link::new(level.source()).to_address("https://example.org/")?;
    assert_eq!(Link::parse(&address)?.level, level.source());

    let mut world = level.world();
    replay.feed(&mut world)?;
    let (view, camera) =
        (world.view(world.id("player")?, Sight::Now)?, Camera::new(DVec2::splat(64.0), 9.0));
    let picture: Picture =
        Scene::draw(&view, level.looks(), camera, Style::default()).into_picture();
    assert!(picture.to_svg().contains("<svg") && picture.to_png()?.starts_with(b"\x89PNG"));
    Ok(())
}
