//! The command line. The doc comments on clap's types are the text of `--help`.

use crate::failure::Failure;
use crate::online::{Bots, Join, Serve};
use crate::render_arguments::Render;
use clap::{Args, Parser, Subcommand, ValueEnum};
use propertime::Sight;
use propertime_level::record::Observable;
use propertime_level::units::{Dimension, LIGHT_SPEED};
use propertime_level::{Language, Site};
use std::path::PathBuf;

/// A puzzle game and teaching lab with slow light. With no command, it opens the game.
#[derive(Debug, Parser)]
#[command(name = "propertime", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play a level file or a link in a window; a file is loaded again whenever it changes
    Play(Files),
    /// Open the level editor
    Edit {
        /// The level file, or a link [default: the work that was last left in the editor]
        level: Option<PathBuf>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Write a small level with comments, to start from
    New {
        /// The file to write; it must not exist yet
        file: PathBuf,
        /// Copy this level instead: a file, a link, or the id of a built-in level or lesson
        #[arg(long, value_name = "LEVEL")]
        from: Option<PathBuf>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Report the world frame at a world time
    Run {
        #[command(flatten)]
        files: Files,
        /// The world time, in seconds or with a unit
        #[arg(long, value_name = "T", value_parser = parse_time, allow_hyphen_values = true)]
        until: f64,
        /// Print JSON in full precision instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Report what one object has when its clock shows some reading
    Observe {
        #[command(flatten)]
        files: Files,
        /// The id of the object that observes
        #[arg(long, value_name = "ID")]
        observer: String,
        /// The reading of its clock, in seconds or with a unit
        #[arg(long, value_parser = parse_time, allow_hyphen_values = true)]
        tau: f64,
        /// Which of the two views
        #[arg(long, ignore_case = true)]
        view: ViewName,
        /// Print JSON in full precision instead of a table
        #[arg(long)]
        json: bool,
    },
    /// List the named events and the log of impacts, decays, snaps and switchings, in any object's frame
    Events(Events),
    /// Read level files and report what is wrong with them
    Check {
        /// The level files, or links
        #[arg(required = true, value_name = "LEVEL")]
        levels: Vec<PathBuf>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Play levels by their replays, and see whether they need relativity
    Verify {
        /// Level files, each with its NAME.replay.toml beside it, links or ids [default: the campaign]
        #[arg(value_name = "LEVEL")]
        levels: Vec<PathBuf>,
        #[command(flatten)]
        settings: Settings,
        /// Also try small slips, blind play and a search without relativity, and name the pieces that a puzzle does not need
        #[arg(long)]
        thorough: bool,
        /// Print JSON instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Search for a replay that wins a level, from the level alone
    Solve(Solve),
    /// Print a lesson's texts, figures and answers, or list the built-in lessons
    Lesson(LessonArgs),
    /// Draw a view, a Minkowski diagram, a plot or a handout as PNG, SVG or PDF, or a replay as GIF, without a display
    Render(Render),
    /// Write every object's worldline as CSV
    Worldlines(Worldlines),
    /// Print a link that holds a level, and perhaps a replay and a moment
    Link(LinkArgs),
    /// Print a JSON Schema of level files, for text editors
    Schema,
    /// Host rooms for many players, and the web build if there is one
    Serve(Serve),
    /// Join a room in a window
    Join(Join),
    /// Put a load on a server, with clients that fly, turn and shoot
    Bots(Bots),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct Worldlines {
    #[command(flatten)]
    pub files: Files,
    /// The last time, in seconds or with a unit
    #[arg(long, value_name = "T", value_parser = parse_time)]
    pub until: f64,
    /// The time between rows, in seconds or with a unit
    #[arg(long, default_value = "0.1", value_name = "SECONDS", value_parser = parse_step)]
    pub step: f64,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The id of the object whose frame, when its clock reads 0, is used [default: the world's]
    #[arg(long, value_name = "ID")]
    pub frame: Option<String>,
    /// More columns, such as energy,doppler,strain
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = parse_column)]
    pub columns: Vec<Observable>,
}

#[derive(Debug, Args)]
pub struct LessonArgs {
    /// The level file, a link, or the id of a built-in lesson
    pub level: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
    /// The language of the texts
    #[arg(long, ignore_case = true, default_value = "en")]
    pub language: LanguageName,
    /// Print JSON, with the figures in SI and in full precision
    #[arg(long, requires = "level")]
    pub json: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LanguageName {
    /// English
    En,
    /// Korean
    Ko,
}

impl From<LanguageName> for Language {
    fn from(name: LanguageName) -> Self {
        match name {
            LanguageName::En => Self::English,
            LanguageName::Ko => Self::Korean,
        }
    }
}

#[derive(Debug, Args)]
pub struct Settings {
    /// Give one of the level's parameters a value, such as speed=0.6c; repeat this for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, String)>,
}

impl Settings {
    /// Refuses any setting, for a call that names no level.
    pub fn expect_none(&self) -> Result<(), Failure> {
        if self.set.is_empty() {
            Ok(())
        } else {
            Err(Failure::Usage("--set needs a level to apply to".into()))
        }
    }
}

#[derive(Debug, Args)]
pub struct Files {
    /// The level file, a link, or the id of a built-in level or lesson
    pub level: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
    /// A file of inputs for the player and its twin [default: a link's own]
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Events {
    #[command(flatten)]
    pub files: Files,
    /// The last world time, in seconds or with a unit
    #[arg(long, value_name = "T", value_parser = parse_time)]
    pub until: f64,
    /// The id of the object whose frame, when its clock reads 0, is used [default: the world's]
    #[arg(long, value_name = "ID")]
    pub frame: Option<String>,
    /// Also give the interval between two named events, and whether one can cause the other
    #[arg(long, num_args = 2, value_names = ["FIRST", "SECOND"], action = clap::ArgAction::Set)]
    pub between: Vec<String>,
    /// Print JSON in full precision instead of tables
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct Solve {
    /// The level file, a link, or the id of a built-in level
    pub level: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
    /// The replay file to write; one that is there is backed up first [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The longest that the search may take
    #[arg(long, default_value = "60", value_name = "S", value_parser = parse_step)]
    pub seconds: f64,
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct LinkArgs {
    #[command(flatten)]
    pub files: Files,
    /// The reading of the player's clock at which it opens, in seconds or with a unit [default: 0]
    #[arg(long, value_parser = parse_time)]
    pub tau: Option<f64>,
    /// The view that it opens in [default: the level's]
    #[arg(long, ignore_case = true)]
    pub view: Option<ViewName>,
    /// The step at which a lesson opens, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    pub step: Option<u8>,
    /// The address of the site that hosts the game [default: the one in the game's settings]
    #[arg(long, value_name = "URL")]
    pub site: Option<Site>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ViewName {
    /// Its plane of simultaneity
    Now,
    /// Its past light cone
    Seen,
}

impl From<ViewName> for Sight {
    fn from(name: ViewName) -> Self {
        match name {
            ViewName::Now => Self::Now,
            ViewName::Seen => Self::Seen,
        }
    }
}

/// A number in SI, or one with a unit.
fn parse_quantity(text: &str, dimension: Dimension, c: f64) -> Result<f64, String> {
    text.trim().parse().or_else(|_| dimension.parse(text, c)).map_err(|cause| cause.to_string())
}

pub fn parse_time(text: &str) -> Result<f64, String> {
    let time =
        Some(parse_quantity(text, Dimension::Time, LIGHT_SPEED)?).filter(|time| time.abs() <= 1e40);
    time.ok_or("expected a number such as 2.5, no larger than 1e40".into())
}

pub fn parse_step(text: &str) -> Result<f64, String> {
    Some(parse_time(text)?)
        .filter(|step| (1e-20..=1e20).contains(step))
        .ok_or("expected a number from 1e-20 to 1e20".into())
}

/// Only checks the text, since a light year goes by the level's speed of light.
pub fn parse_range(text: &str) -> Result<String, String> {
    range_in_metres(text, LIGHT_SPEED).map(|_| text.into())
}

pub fn range_in_metres(text: &str, c: f64) -> Result<f64, String> {
    let range = Some(parse_quantity(text, Dimension::Length, c)?)
        .filter(|range| (1e-6..=1e20).contains(range));
    range.ok_or("expected a number from 1e-6 to 1e20".into())
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as speed=0.6c")?;
    Ok((name.trim().into(), value.into()))
}

fn parse_column(name: &str) -> Result<Observable, String> {
    Observable::named(name.trim()).map_err(|cause| cause.to_string())
}
