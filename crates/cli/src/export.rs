//! The commands that write a file or a link: `render`, `worldlines`, `link` and `new`.

use crate::arguments::{Files, LinkArgs, Render, StyleName};
use crate::failure::Failure;
use crate::input::Play;
use crate::progress::Progress;
use crate::terminal::{Stdout, print_stderr, say};
use propertime::{DVec2, History, ObjectId, Sight, World};
use propertime_level::play::{Ending, Target};
use propertime_level::{Link, Looks, STARTER, files};
use propertime_picture::{
    Camera, Drawing, Export, ExportError, Shot, Still, Subject, mark_as_utf8,
};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

/// Seconds past its last input at which an export stops, if the play is neither won nor lost.
const SECONDS_AFTER_LAST_INPUT: f64 = 10.0;
/// What a shell reports for a program that Ctrl+C has ended.
const INTERRUPTED_STATUS: i32 = 130;

/// Writes a file, and makes Ctrl+C wait until that is done, so that no temporary file is left behind.
fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    static WRITING: Mutex<()> = Mutex::new(());
    let _writing = WRITING.lock();
    // Without a handler the file is still written whole or not at all.
    let _ = ctrlc::set_handler(|| {
        let _written = WRITING.lock();
        std::process::exit(INTERRUPTED_STATUS)
    });
    Ok(files::write(path, bytes)?)
}

/// Runs an export to its end with a progress bar, and returns the file's bytes.
fn export(play: &Play, world: World, subject: Subject, shot: Shot) -> Result<Vec<u8>, Failure> {
    let failure = |error| match error {
        ExportError::World(error) => play.failure(error),
        ExportError::Limit(limit) => Failure::Usage(limit.to_string()),
        error => Failure::Picture(error),
    };
    let mut export = Export::new(world, subject, shot).map_err(failure)?;
    let mut progress = Progress::new();
    let bytes = loop {
        match export.step().map_err(failure)? {
            Some(bytes) => break bytes,
            None => progress.update(export.progress())?,
        }
    };
    drop(progress);
    if export.left_out() > 0 {
        print_stderr(format_args!(
            "note: the diagram is full; {} objects are not drawn",
            export.left_out()
        ));
    }
    Ok(bytes)
}

pub fn render(args: &Render) -> Result<(), Failure> {
    let wrong = |cause| Err(Failure::Usage(format!("{}: {cause}", args.output.display())));
    let still = |still| if args.diagram { Subject::Diagram(still) } else { Subject::View(still) };
    let subject = match args.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => still(Still::Png),
        Some("svg") => still(Still::Svg),
        Some("gif") if args.diagram => return wrong("a diagram is a .png or a .svg"),
        Some("gif") => Subject::Film(args.fps),
        _ => return wrong("the output's name must end in .png, .svg or .gif"),
    };
    files::check_export(&args.output)?;
    let is_film = matches!(subject, Subject::Film(_));
    let size = args.size.unwrap_or(if is_film { [640, 360] } else { [1280, 720] });
    let play = args.files.open()?;
    let (level, link) = (&play.level, play.link.as_ref());
    let range =
        args.range.as_deref().map(|range| crate::arguments::range_in_metres(range, level.c()));
    let camera = Camera::new(
        DVec2::from(size.map(f64::from)),
        range.unwrap_or(Ok(level.range())).map_err(Failure::Usage)?,
    );
    let mut shot = Shot::new(camera, level.looks().clone());
    let sight = args.view.map(Sight::from).or(link.and_then(|link| link.sight));
    shot.sight = sight.unwrap_or(level.sight());
    let world = play.world(History::Visible)?;
    let named = args.observer.as_ref().map(|name| play.observer(&world, name)).transpose()?;
    shot.is_framed = args.range.is_none();
    if args.style == StyleName::Lines {
        shot.style.drawing = Drawing::Lines;
    }
    (shot.style.shows_numbers, shot.style.shows_logic) = (args.details, args.details);
    (shot.observer, shot.is_upright) = (named.or(world.default_observer()), world.is_side_view());
    shot.until = match (args.tau, subject) {
        (Some(tau), _) => tau,
        (None, Subject::View(_)) => link.map_or(0.0, |link| link.tau),
        (None, _) => end_of_play(&play, shot.observer)?,
    };
    write_file(&args.output, &export(&play, world, subject, shot)?)
}

/// The reading of the observer's clock when the level is won or lost, or else
/// [`SECONDS_AFTER_LAST_INPUT`] past the last input.
fn end_of_play(play: &Play, observer: Option<ObjectId>) -> Result<f64, Failure> {
    let mut world = play.world(History::Present)?;
    match (play.level.ending(play.replay.as_ref()), observer) {
        (Ending::Decided(outcome), _) if observer == world.player() => Ok(outcome.at.tau),
        (Ending::Decided(outcome), Some(observer)) => {
            play.advance(&mut world, Target::time(outcome.at.time))?;
            world.clock(observer).map_err(|error| play.failure(error))
        }
        _ => {
            let entries = play.replay.iter().flat_map(|replay| replay.entries());
            let until = entries.map(|entry| entry.tau).fold(0.0, f64::max)
                + SECONDS_AFTER_LAST_INPUT * play.level.time_scale();
            if play.replay.is_some() {
                print_stderr(format_args!(
                    "note: the replay neither wins nor loses, so this ends at {until} s; --tau sets another end"
                ));
            }
            Ok(until)
        }
    }
}

pub fn worldlines(
    files: &Files,
    until: f64,
    step: f64,
    output: Option<&Path>,
) -> Result<(), Failure> {
    output.map(files::check_export).transpose()?;
    let (play, mut shot) =
        (files.open()?, Shot::new(Camera::new(DVec2::ONE, 1.0), Looks::default()));
    shot.until = until;
    let mut csv = export(&play, play.world(History::Present)?, Subject::Worldlines(step), shot)?;
    let Some(path) = output else { return Ok(Stdout.write_all(&csv)?) };
    mark_as_utf8(&mut csv);
    write_file(path, &csv)
}

pub fn link(args: &LinkArgs) -> Result<(), Failure> {
    let mut link = args.files.open()?.to_link();
    (link.tau, link.sight) =
        (args.tau.unwrap_or(link.tau), args.view.map(Sight::from).or(link.sight));
    let site = match args.site.clone() {
        Some(site) => site,
        None => propertime_game::site()?.ok_or(Failure::Usage(
            "which site should the link open? Name one that hosts the game with --site URL, or in the game's settings".into(),
        ))?,
    };
    let address = link.to_address(&site.to_string())?;
    if site.is_local() {
        print_stderr(format_args!("warning: {site} opens on this computer only"));
    }
    if address.len() >= Link::LONG {
        print_stderr(format_args!(
            "warning: this link has {} characters, and some mail and chat programs cut such links short; the files are safer",
            address.len()
        ));
    }
    Ok(say(address)?)
}

pub fn new_level(path: &Path) -> Result<(), Failure> {
    if path.symlink_metadata().is_ok() {
        return Err(files::unwritable(path, "it exists already").into());
    }
    write_file(path, STARTER.as_bytes())?;
    Ok(say(format_args!(
        "Wrote {0}. Open it with `propertime play {0}` or `propertime edit {0}`.",
        path.display()
    ))?)
}
