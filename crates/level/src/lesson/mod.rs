//! A lesson of the lab: steps with texts, panels, figures and questions.

mod panels;
mod prose;
mod reader;

pub use panels::{
    Axis, Curve, DiagramPanel, Hyperbola, Panel, PlotPanel, Signals, Simultaneity, Subject,
    ViewPanel,
};
pub use prose::Prose;
pub(crate) use reader::Reader;

use crate::Text;
use crate::formula::Formula;
use propertime::ObjectId;

/// One page of a lesson.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Its heading.
    pub title: Option<Text>,
    /// What it explains.
    pub text: Option<Prose>,
    /// The index of the named event at which it opens, stopped.
    pub at: Option<usize>,
    /// That of the one at which it is printed, if not the same.
    pub print_at: Option<usize>,
    /// Its pictures, in the order of the file.
    pub panels: Vec<Panel>,
    /// Its numbers.
    pub figures: Vec<Figure>,
    /// A question for the student.
    pub question: Option<Prose>,
    /// What stays hidden until it is asked for.
    pub answer: Option<Prose>,
}

impl Step {
    /// Whether anything in it is hidden until it is asked for.
    pub fn has_answer(&self) -> bool {
        self.answer.is_some() || self.figures.iter().any(|figure| figure.is_hidden)
    }
}

/// A number that is read from the run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// What it is called.
    pub label: Text,
    /// How it is worked out.
    pub value: Formula,
    /// The object in whose frame that is done; `None` for the world's.
    pub frame: Option<ObjectId>,
    /// The name of the unit to show it in.
    pub unit: Option<String>,
    /// How many significant digits are shown.
    pub digits: usize,
    /// Whether it is part of the answer.
    pub is_hidden: bool,
}

impl Figure {
    /// The digits of a figure that names none.
    pub const USUAL_DIGITS: usize = 4;
}
