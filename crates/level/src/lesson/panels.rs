//! What a step's pictures show. Events are given by their index among the level's named events.

use crate::Text;
use crate::formula::Formula;
use propertime::{DVec2, ObjectId, Sight, Window};

/// One picture of a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Panel {
    /// Its heading.
    pub title: Option<Text>,
    /// The object whose frame it has; `None` for the world's. A view rides with the object. A diagram or a plot keeps the inertial
    /// frame that the object has when its clock reads 0.
    pub frame: Option<ObjectId>,
    /// What it shows.
    pub subject: Subject,
}

impl Panel {
    /// One with no heading.
    pub fn new(frame: Option<ObjectId>, subject: Subject) -> Self {
        Self { title: None, frame, subject }
    }

    /// Whether it needs a Newtonian run too.
    pub fn needs_newton(&self) -> bool {
        matches!(&self.subject, Subject::Plot(plot) if plot.has_newton)
    }
}

/// The kinds of panel.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// A picture of the world.
    View(ViewPanel),
    /// A Minkowski diagram.
    Diagram(DiagramPanel),
    /// Quantities against time.
    Plot(PlotPanel),
}

/// The camera of a view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewPanel {
    /// The objects that are drawn; `None` for all.
    pub objects: Option<Vec<ObjectId>>,
    /// Only an object has a seen view.
    pub sight: Sight,
    /// Metres from the middle to the nearer edge.
    pub range: f64,
    /// The position in the view that is in the middle.
    pub centre: DVec2,
    /// Whether the way that each object has come is drawn.
    pub has_trails: bool,
}

impl ViewPanel {
    /// The now view, centred on the observer.
    pub fn new(range: f64) -> Self {
        Self { objects: None, sight: Sight::Now, range, centre: DVec2::ZERO, has_trails: false }
    }
}

/// The direction in space that a diagram draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as in a level file")]
pub enum Axis {
    #[default]
    X,
    Y,
}

impl Axis {
    /// Its unit vector.
    pub fn direction(self) -> DVec2 {
        if self == Self::X { DVec2::X } else { DVec2::Y }
    }

    /// Its letter.
    pub fn name(self) -> &'static str {
        if self == Self::X { "x" } else { "y" }
    }
}

/// What a Minkowski diagram has.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DiagramPanel {
    /// The object whose frame's tilted axes are drawn.
    pub axes: Option<ObjectId>,
    /// Whether they have their grid.
    pub has_grid: bool,
    /// The direction in space that runs to the right.
    pub along: Axis,
    /// A further boost of the whole diagram along that direction.
    pub rapidity: f64,
    /// `None` for all.
    pub objects: Option<Vec<ObjectId>>,
    /// `None` for all.
    pub events: Option<Vec<usize>>,
    /// The own time between the dots on worldlines: 0 for no dots, and `None` to suit the picture.
    pub ticks: Option<f64>,
    /// The events whose light cones are drawn.
    pub cones: Vec<usize>,
    /// Flashes at a steady rate.
    pub signals: Vec<Signals>,
    /// Lines of equal time.
    pub simultaneity: Vec<Simultaneity>,
    /// Curves of equal interval.
    pub hyperbolas: Vec<Hyperbola>,
    /// The ends of the space axis, where they are not fitted.
    pub space: Window,
    /// Likewise for time.
    pub times: Window,
}

/// Flashes of light from one object to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signals {
    /// The sender.
    pub from: ObjectId,
    /// The receiver.
    pub to: ObjectId,
    /// The sender's own time between them; `None` for one at each tick.
    pub every: Option<f64>,
}

/// Lines of the events that an object calls simultaneous.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Simultaneity {
    /// The object.
    pub frame: ObjectId,
    /// With this there is one line, through that event. Without, the object's own now is drawn at steady readings of its clock.
    pub through: Option<usize>,
    /// The own time between those; `None` for one at each tick.
    pub every: Option<f64>,
}

/// The events that have one interval from a centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hyperbola {
    /// One of them.
    pub through: usize,
    /// `None` for the world's origin.
    pub centre: Option<usize>,
}

/// What a plot has.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlotPanel {
    /// They are all of one kind.
    pub curves: Vec<Curve>,
    /// The name of their unit; `None` to suit them.
    pub unit: Option<String>,
    /// What takes the place of time.
    pub against: Option<Formula>,
    /// Whether each has Newton's beside it.
    pub has_newton: bool,
}

/// One curve of a plot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// How it is worked out.
    pub value: Formula,
    /// What it is called, if not by its formula.
    pub label: Option<Text>,
}

impl From<Formula> for Curve {
    fn from(value: Formula) -> Self {
        Self { value, label: None }
    }
}
