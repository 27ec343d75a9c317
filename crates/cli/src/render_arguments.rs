//! The options of `propertime render`. The doc comments are the text of `--help`.

use crate::arguments::{Files, LanguageName, ViewName, parse_range, parse_step, parse_time};
use clap::{ArgGroup, Args, ValueEnum, value_parser};
use std::path::PathBuf;

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("figure").args(["diagram", "plot", "panel", "handout"])))]
pub struct Render {
    #[command(flatten)]
    pub files: Files,
    /// The file to write; its name ends in .png, .svg, .pdf or .gif, or for a plot in .csv
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,
    /// The id of the object that observes [default: the player, or else the first object]
    #[arg(long, value_name = "ID")]
    pub observer: Option<String>,
    /// The reading of its clock, in seconds or with a unit; a diagram or a GIF runs from 0 to it [default: 0, or for those the end of play]
    #[arg(long, value_parser = parse_time, allow_hyphen_values = true, conflicts_with_all = ["plot", "panel", "handout", "until"])]
    pub tau: Option<f64>,
    /// The world time at which a diagram, a plot or a GIF ends [default: the level's duration, or else the end of play]
    #[arg(long, value_name = "T", value_parser = parse_step)]
    pub until: Option<f64>,
    /// Draw a Minkowski diagram instead of the view: the level's first, if it has any
    #[arg(long)]
    pub diagram: bool,
    /// Plot a formula such as ship.speed against time; repeat this for more curves
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    pub plot: Vec<String>,
    /// Draw this panel of a lesson's step, counted from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub panel: Option<u8>,
    /// Lay a lesson's steps out on pages
    #[arg(long)]
    pub handout: bool,
    /// The step of a panel or a handout, counted from 1 [default: the first, or for a handout all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..), requires = "figure", conflicts_with_all = ["diagram", "plot"])]
    pub step: Option<u8>,
    /// Print a handout's answers
    #[arg(long, requires = "handout")]
    pub answers: bool,
    /// A handout's paper
    #[arg(long, ignore_case = true, default_value = "a4")]
    pub page: PageName,
    /// The id of the object in whose frame a diagram or a plot is drawn, or `world`
    #[arg(long, value_name = "ID", requires = "figure", conflicts_with = "handout")]
    pub frame: Option<String>,
    /// The id of an object whose tilted axes a diagram gets
    #[arg(long, value_name = "ID", requires = "figure", conflicts_with_all = ["handout", "plot"])]
    pub axes: Option<String>,
    /// Add the grid of those axes
    #[arg(long, requires = "figure", conflicts_with_all = ["handout", "plot"])]
    pub grid: bool,
    /// Add Newton's curves to a plot
    #[arg(long, requires = "figure", conflicts_with_all = ["handout", "diagram"])]
    pub newton: bool,
    /// The language of the texts
    #[arg(long, ignore_case = true, default_value = "en")]
    pub language: LanguageName,
    /// A GIF's frames for each second of play
    #[arg(long, default_value = "20", value_name = "N")]
    pub fps: u32,
    /// Which of the two views [default: the level's]
    #[arg(long, ignore_case = true)]
    pub view: Option<ViewName>,
    /// In pixels, or for a PDF in points [default: 1280x720; 640x360 for a GIF; 450x400 for a PDF]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    pub size: Option<[u32; 2]>,
    /// From the observer, in the middle of the picture, to its nearer edge [default: the level's, framed as in the game]
    #[arg(long, value_name = "METRES", value_parser = parse_range)]
    pub range: Option<String>,
    /// How it is drawn; only a view as a PNG or a GIF can be the town [default: town, or paper for a PDF or a handout]
    #[arg(long, ignore_case = true)]
    pub style: Option<StyleName>,
    /// In the town, also draw the reading of every clock, and the logic
    #[arg(long)]
    pub details: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum StyleName {
    /// Ground, scenery and light, as in the game
    Town,
    /// Glowing lines on a grid
    Lines,
    /// Coloured lines on white, for slides
    Light,
    /// Black and grey on white, for print
    Paper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum PageName {
    A4,
    Letter,
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|pixels| (16..=8192).contains(pixels));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or("expected a size such as 1280x720, from 16 to 8192 pixels a side")
}
