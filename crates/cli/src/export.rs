//! The commands that write a file or a link: `render`, `worldlines`, `link` and `new`.

use crate::arguments::{Files, LinkCall, Render};
use crate::failure::Failure;
use crate::progress::Progress;
use propertime::{DVec2, History, Sight, World};
use propertime_level::{Level, Link, Looks, Replay, STARTER, files};
use propertime_picture::{Camera, Export, ExportError, Shot, Still, Subject};
use std::io::{self, Write};
use std::path::Path;

fn export(
    files: &Files,
    world: World,
    subject: Subject,
    shot: Shot,
    output: Option<&Path>,
) -> Result<(), Failure> {
    let failure = |error| match error {
        ExportError::World(error) => files.failure(error),
        ExportError::Limit(limit) => Failure::WrongCall(limit),
        error => Failure::Picture(error),
    };
    let mut export = Export::new(world, subject, shot).map_err(failure)?;
    let mut progress = Progress::new();
    let bytes = loop {
        match export.step().map_err(failure)? {
            Some(bytes) => break bytes,
            None => progress.note(export.progress())?,
        }
    };
    drop(progress);
    match output {
        Some(path) => files::write(path, &bytes)
            .map_err(|source| Failure::Write { path: path.into(), source }),
        None => Ok(io::stdout().write_all(&bytes)?),
    }
}

pub fn render(call: &Render) -> Result<(), Failure> {
    let wrong = |cause| Err(Failure::WrongCall(format!("{}: {cause}", call.output.display())));
    let still = |still| if call.diagram { Subject::Diagram(still) } else { Subject::View(still) };
    let subject = match call.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => still(Still::Png),
        Some("svg") => still(Still::Svg),
        Some("gif") if call.diagram => return wrong("a diagram is a .png or a .svg"),
        Some("gif") => Subject::Film(call.fps),
        _ => return wrong("the output's name must end in .png, .svg or .gif"),
    };
    let is_film = matches!(subject, Subject::Film(_));
    let size = call.size.unwrap_or(if is_film { [640, 360] } else { [1280, 720] });
    let level = Level::load(&call.files.level)?;
    let camera = Camera::new(DVec2::from(size.map(f64::from)), call.range.unwrap_or(level.range()));
    let mut shot = Shot::new(camera, level.looks().clone());
    shot.sight = call.view.map_or(level.sight(), Sight::from);
    let world = call.files.world(level, History::Visible)?;
    let named = call.observer.as_ref().map(|name| call.files.observer(&world, name)).transpose()?;
    (shot.observer, shot.is_upright) = (named.or(world.default_observer()), world.is_side_view());
    shot.until = match (call.tau, subject) {
        (Some(tau), _) => tau,
        (None, Subject::View(_)) => 0.0,
        (None, _) => end_of_play(world.clone(), &shot),
    };
    export(&call.files, world, subject, shot, Some(&call.output))
}

/// The observer's clock when the level is won or lost, if that is within two minutes; or else 10 s.
fn end_of_play(mut world: World, shot: &Shot) -> f64 {
    let Some(observer) = shot.observer.filter(|_| world.player().is_some()) else { return 10.0 };
    for tau in (1..=1200).map(|tenths| 0.1 * f64::from(tenths)) {
        let has_arrived = world.advance_to_clock_within(observer, tau, 2_000) == Ok(true);
        match world.outcome() {
            Some(outcome) if shot.observer == world.player() => return outcome.at.tau,
            Some(_) => return tau,
            None if has_arrived => {}
            None => break,
        }
    }
    10.0
}

pub fn worldlines(
    files: &Files,
    until: f64,
    step: f64,
    output: Option<&Path>,
) -> Result<(), Failure> {
    let mut shot = Shot::new(Camera::new(DVec2::ONE, 1.0), Looks::default());
    shot.until = until;
    export(
        files,
        files.world(Level::load(&files.level)?, History::Present)?,
        Subject::Worldlines(step),
        shot,
        output,
    )
}

pub fn link(call: &LinkCall) -> Result<(), Failure> {
    let level = Level::load(&call.files.level)?;
    let mut link = Link::new(level.source());
    if let Some(path) = &call.files.replay {
        let replay = Replay::load(path, level.c())?;
        replay.feed(&mut level.world())?;
        link.replay = Some(replay.source().into());
    }
    (link.tau, link.sight) = (call.tau, call.view.map(Sight::from));
    let site = call.site.clone().map_or_else(propertime_game::site, Ok)?;
    Ok(writeln!(io::stdout(), "{}", link.to_address(&site)?)?)
}

pub fn new(path: &Path) -> Result<(), Failure> {
    std::fs::File::create_new(path)
        .and_then(|mut file| file.write_all(STARTER.as_bytes()))
        .map_err(|source| Failure::Write { path: path.into(), source })?;
    Ok(writeln!(
        io::stdout(),
        "Wrote {0}. Open it with `propertime play {0}` or `propertime edit {0}`.",
        path.display()
    )?)
}
