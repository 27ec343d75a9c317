use clap::{Args, Parser, Subcommand, ValueEnum};
use propertime::Sight;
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
    /// Play a level file in a window
    Play {
        /// The level file
        level: PathBuf,
    },
    /// Report the world frame at a world time
    Run {
        #[command(flatten)]
        files: Files,
        /// The world time, in seconds
        #[arg(long, value_name = "T", value_parser = finite, allow_hyphen_values = true)]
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
        /// The reading of its clock, in seconds
        #[arg(long, value_parser = finite, allow_hyphen_values = true)]
        tau: f64,
        /// Which of the two views
        #[arg(long, ignore_case = true)]
        view: ViewName,
        /// Print JSON in full precision instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Read level files and report what is wrong with them
    Check {
        /// The level files
        #[arg(required = true, value_name = "LEVEL")]
        levels: Vec<PathBuf>,
    },
    /// Play levels by their replays, and see whether they need relativity
    Verify {
        /// Level files, each with its NAME.replay.toml beside it, or ids [default: the campaign]
        #[arg(value_name = "LEVEL")]
        levels: Vec<PathBuf>,
        /// Also try small slips of timing and aim, and thoughtless shortcuts
        #[arg(long)]
        thorough: bool,
        /// Print JSON instead of a table
        #[arg(long)]
        json: bool,
    },
    /// Draw a view as PNG or SVG, without a display or a GPU
    Render(Render),
}

#[derive(Debug, Args)]
pub struct Files {
    /// The level file
    pub level: PathBuf,
    /// A file of inputs for the player
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Render {
    #[command(flatten)]
    pub files: Files,
    /// The file to write; its name ends in .png or .svg
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,
    /// The id of the object that observes [default: the player, or else the first object]
    #[arg(long, value_name = "ID")]
    pub observer: Option<String>,
    /// The reading of its clock, in seconds
    #[arg(long, default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    pub tau: f64,
    /// Which of the two views [default: the level's]
    #[arg(long, ignore_case = true)]
    pub view: Option<ViewName>,
    /// In pixels
    #[arg(long, default_value = "1280x720", value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub size: [u32; 2],
    /// From the middle of the picture to its nearer edge [default: the level's]
    #[arg(long, value_name = "METRES", value_parser = range)]
    pub range: Option<f64>,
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

fn finite(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e40);
    number.ok_or("expected a number such as 2.5, no larger than 1e40")
}

fn range(text: &str) -> Result<f64, &'static str> {
    finite(text)
        .ok()
        .filter(|range| (1e-6..=1e20).contains(range))
        .ok_or("expected a number from 1e-6 to 1e20")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|pixels| (16..=8192).contains(pixels));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or("expected a size such as 1280x720, from 16 to 8192 pixels a side")
}
