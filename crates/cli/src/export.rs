//! The commands that write a table, a link or a level, and the writing of all exports.

use crate::arguments::{LinkArgs, Settings, Worldlines};
use crate::failure::Failure;
use crate::input::Play;
use crate::progress::Progress;
use crate::terminal::{Stdout, print_stderr, say};
use propertime::{DVec2, Sight, World};
use propertime_level::record::Rows;
use propertime_level::{Link, Looks, STARTER, files};
use propertime_picture::{Camera, Export, Shot, Subject, mark_as_utf8};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

/// What a shell reports for a program that Ctrl+C has ended.
const INTERRUPTED_STATUS: i32 = 130;

/// Writes a file, and makes Ctrl+C wait until that is done, so that no temporary file is left behind.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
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
pub fn export(play: &Play, world: World, subject: Subject, shot: Shot) -> Result<Vec<u8>, Failure> {
    let failure = |error| play.export_failure(error);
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

pub fn worldlines(args: &Worldlines) -> Result<(), Failure> {
    args.output.as_deref().map(files::check_export).transpose()?;
    let (play, mut shot) =
        (args.files.open()?, Shot::new(Camera::new(DVec2::ONE, 1.0), Looks::default()));
    shot.frame = args.frame.as_ref().map_or(Ok(None), |name| play.frame(name))?;
    (shot.until, shot.columns) = (args.until, args.columns.clone());
    let history = Rows::history(shot.frame, &shot.columns);
    let mut csv = export(&play, play.world(history)?, Subject::Worldlines(args.step), shot)?;
    let Some(path) = &args.output else { return Ok(Stdout.write_all(&csv)?) };
    mark_as_utf8(&mut csv);
    write_file(path, &csv)
}

pub fn link(args: &LinkArgs) -> Result<(), Failure> {
    let mut link = args.files.open()?.to_link();
    (link.tau, link.sight) =
        (args.tau.unwrap_or(link.tau), args.view.map(Sight::from).or(link.sight));
    link.step = args.step.map_or(link.step, |number| usize::from(number) - 1);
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

pub fn new_level(path: &Path, from: Option<&Path>, settings: &Settings) -> Result<(), Failure> {
    if path.symlink_metadata().is_ok() {
        return Err(files::unwritable(path, "it exists already").into());
    }
    match from {
        Some(from) => {
            write_file(path, Play::open(from, None, settings)?.level.source().as_bytes())?
        }
        None => settings.expect_none().and_then(|()| write_file(path, STARTER.as_bytes()))?,
    }
    Ok(say(format_args!(
        "Wrote {0}. Open it with `propertime play {0}` or `propertime edit {0}`.",
        path.display()
    ))?)
}
