//! The figures of a lesson: Minkowski diagrams, plots and views, and the handouts that hold them.

mod axes;
mod frames;
mod graph;
mod handout;
mod labels;
mod legend;
mod minkowski;
mod pagination;
mod plot;
mod view;
mod worldlines;

pub use frames::Projection;
pub use handout::{Handout, PageSize};
pub use minkowski::Minkowski;
pub use plot::Plot;
pub use view::PanelView;

use crate::{ExportError, Ink, Light, Sheet, Theme};
use propertime::{DVec2, ObjectId};
use propertime_level::Language;
use propertime_level::lesson::{Panel, Subject};
use propertime_level::record::Recording;

/// The height of a figure's text, and of its heading, in points.
const TYPE: f64 = 13.0;
const HEADING: f64 = 15.0;

/// What a figure is drawn on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Canvas {
    /// In points. Type is about 13 points high.
    pub size: DVec2,
    /// Its colours.
    pub theme: Theme,
    /// The language of its labels.
    pub language: Language,
}

impl Canvas {
    /// A canvas in English.
    pub fn new(size: DVec2, theme: Theme) -> Self {
        Self { size, theme, language: Language::default() }
    }

    /// Draws any panel, and a view at this world time. `newtonian` is for a plot that asks for Newton's curves.
    pub fn draw(
        self,
        panel: &Panel,
        recording: &Recording,
        newtonian: Option<&Recording>,
        time: f64,
    ) -> Result<Sheet, ExportError> {
        let heading = self.heading(panel, recording);
        Ok(match &panel.subject {
            Subject::View(view) => {
                PanelView::new(recording, panel.frame, view, time)?.draw(self, &heading)
            }
            Subject::Diagram(diagram) => {
                Minkowski::new(recording, panel.frame, diagram).draw(self, &heading).0
            }
            Subject::Plot(plot) => Plot::new(recording, newtonian, panel.frame, plot)
                .draw(recording, self, &heading, None),
        })
    }

    /// A panel's title, with the frame that it is drawn in.
    pub fn heading(self, panel: &Panel, recording: &Recording) -> String {
        let (words, name) = (self.language.words(), panel.frame.map(|id| self.name(recording, id)));
        let frame = match (&panel.subject, name) {
            (Subject::View(view), Some(name)) if view.sight == propertime::Sight::Seen => {
                words.with("picture-seen-by", &[("name", &name)])
            }
            (_, Some(name)) => words.with("picture-frame-of", &[("name", &name)]),
            (_, None) => words.get("picture-world-frame"),
        };
        match &panel.subject {
            Subject::Diagram(diagram) if diagram.rapidity != 0.0 => words.with(
                "picture-boosted",
                &[
                    ("frame", &frame),
                    ("speed", &format!("{:+.3}", diagram.rapidity.tanh()).replace('-', "−")),
                ],
            ),
            _ => panel.title.as_ref().map_or(frame, |title| title.get(self.language).into()),
        }
    }

    /// An object's own colour, or else that of the series with this index.
    fn ink(self, recording: &Recording, id: ObjectId, index: usize) -> Ink {
        let own = recording.looks().object(recording.world(), id).colour;
        own.map_or(self.theme.series(index), |colour| {
            self.theme.ink_for(Light::received(colour, 1.0))
        })
    }

    fn name(self, recording: &Recording, id: ObjectId) -> String {
        recording.looks().name(recording.world(), id, self.language)
    }
}
