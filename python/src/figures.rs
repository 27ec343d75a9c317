//! Diagrams, plots, pictures of views and films.

use crate::error::{Outcome, bad_value, choose};
use crate::tables::{self, Amount, quoting};
use crate::work::{detached, in_steps};
use propertime::{DVec2, ObjectId, World};
use propertime_level::formula::Formula;
use propertime_level::lesson::{self, Panel};
use propertime_level::record::{self, find_frame, kind_of};
use propertime_level::units::Dimension;
use propertime_level::{Language, Level, Looks};
use propertime_picture::{
    Camera, Canvas, Drawing, Export, Ink, Mark, Minkowski, Sheet, Shot, Still, Subject, Theme,
};
use pyo3::prelude::*;
use serde_json::json;
use std::ops::ControlFlow;
use std::sync::Arc;

pub fn language(code: &str) -> Outcome<Language> {
    choose("language", code, &Language::ALL.map(|language| (language.code(), language)))
}

pub fn still(kind: &str) -> Outcome<Still> {
    choose("format", kind, &[("svg", Still::Svg), ("png", Still::Png), ("pdf", Still::Pdf)])
}

fn style(name: &str) -> Outcome<(Theme, Drawing)> {
    let lines = |theme| (theme, Drawing::Lines);
    choose(
        "style",
        name,
        &[
            ("light", lines(Theme::Light)),
            ("paper", lines(Theme::Paper)),
            ("lines", lines(Theme::Dark)),
            ("town", (Theme::Dark, Drawing::Town)),
        ],
    )
}

fn size(sides: [f64; 2]) -> Outcome<DVec2> {
    let fits = sides.iter().all(|side| (16.0..=8192.0).contains(side));
    fits.then_some(sides.into()).ok_or_else(|| bad_value("`size` is from 16 to 8192 a side"))
}

/// How a view is pictured: its sight, size, range, style and language.
#[derive(FromPyObject)]
pub struct Shooting(String, [f64; 2], Option<Amount>, String, String);

impl Shooting {
    pub fn shot(
        &self,
        level: &Level,
        looks: &Looks,
        world: &World,
        observer: Option<ObjectId>,
    ) -> Outcome<Shot> {
        let Self(sight, sides, range, style_name, code) = self;
        let metres = range
            .as_ref()
            .map_or(Ok(level.range()), |range| range.of(Dimension::Length, level.c()))?;
        if !(1e-6..=1e20).contains(&metres) {
            return Err(bad_value("`range` must be from 1e-6 to 1e20"));
        }
        let mut shot = Shot::new(Camera::new(size(*sides)?, metres), looks.clone());
        (shot.observer, shot.sight, shot.style.language) =
            (observer, crate::world::sight(sight)?, language(code)?);
        ((shot.theme, shot.style.drawing), shot.is_framed, shot.is_upright) =
            (style(style_name)?, range.is_none(), world.is_side_view());
        Ok(shot)
    }
}

pub fn export(
    py: Python,
    world: World,
    subject: Subject,
    shot: Shot,
    progress: Option<&Bound<PyAny>>,
) -> Outcome<Vec<u8>> {
    let mut export = Export::new(world, subject, shot)?;
    in_steps(py, progress, || {
        Ok(export.step()?.map_or(ControlFlow::Continue(export.progress()), ControlFlow::Break))
    })
}

/// A run with all its past.
#[pyclass(frozen, module = "propertime._native")]
pub struct Recording {
    pub level: Arc<Level>,
    pub recording: record::Recording,
}

#[pymethods]
impl Recording {
    /// A lesson's steps, as `propertime lesson --json` gives them.
    fn steps<'py>(&self, py: Python<'py>, code: &str) -> Outcome<Bound<'py, PyAny>> {
        let language = language(code)?;
        let steps: Vec<_> = detached(py, || {
            Ok(self
                .level
                .steps()
                .iter()
                .map(|step| self.recording.report(step, language))
                .collect())
        })?;
        Ok(pythonize::pythonize(py, &steps)?)
    }

    /// A formula's value in SI at each of these times of a frame; by default where the run ends.
    fn evaluate(
        &self,
        py: Python,
        text: &str,
        frame: Option<&str>,
        times: Option<Vec<f64>>,
    ) -> Outcome<Vec<f64>> {
        let (level, recording) = (&self.level, &self.recording);
        let formula = Formula::parse(text, level.parameters())?;
        kind_of(&formula, recording.world(), level.looks(), level.parameters())?;
        let frame =
            frame.map(|name| find_frame(recording.world(), level.looks(), name)).transpose()?;
        let end = recording.frame_time(frame, recording.duration());
        let times = times.unwrap_or_else(|| vec![end]);
        if let Some(late) =
            times.iter().find(|&&time| time.is_nan() || time > end + 1e-12 * end.abs())
        {
            return Err(bad_value(format!("the run ends at {end} s, and does not reach {late} s")));
        }
        detached(py, || {
            Ok(times.iter().map(|&time| recording.evaluate(&formula, frame, time).value).collect())
        })
    }
}

/// A diagram or a plot of a recording.
#[pyclass(frozen, module = "propertime._native")]
pub struct Chart {
    recording: Py<Recording>,
    newtonian: Option<Py<Recording>>,
    panel: Panel,
    theme: Theme,
    language: Language,
}

impl Chart {
    fn canvas(&self, size: DVec2) -> Canvas {
        let mut canvas = Canvas::new(size, self.theme);
        canvas.language = self.language;
        canvas
    }
}

#[pymethods]
impl Chart {
    #[new]
    fn new(
        recording: Py<Recording>,
        newtonian: Option<Py<Recording>>,
        kind: &str,
        keys: &Bound<PyAny>,
        style_name: &str,
        code: &str,
    ) -> Outcome<Self> {
        let panel =
            recording.get().level.read_panel(kind, &tables::inline(keys)?).map_err(quoting(""))?;
        Ok(Self {
            recording,
            newtonian,
            panel,
            theme: style(style_name)?.0,
            language: language(code)?,
        })
    }

    fn file(&self, py: Python, sides: [f64; 2], kind: &str) -> Outcome<Vec<u8>> {
        let (recording, newtonian) = (
            &self.recording.get().recording,
            self.newtonian.as_ref().map(|run| &run.get().recording),
        );
        let (size, kind) = (size(sides)?, still(kind)?);
        detached(py, || {
            Ok(self
                .canvas(Sheet::drawing_size(size))
                .draw(&self.panel, recording, newtonian, recording.duration())?
                .resized(size)
                .to_file(kind)?)
        })
    }

    /// What a diagram of this many points has within its axes, in their units.
    fn marks<'py>(&self, py: Python<'py>, sides: [f64; 2]) -> Outcome<Bound<'py, PyAny>> {
        let lesson::Subject::Diagram(diagram) = &self.panel.subject else {
            return Err(bad_value("only a diagram has marks"));
        };
        let (recording, canvas) = (&self.recording.get().recording, self.canvas(size(sides)?));
        let (sheet, projection) = detached(py, || {
            Ok(Minkowski::new(recording, self.panel.frame, diagram).draw(canvas, ""))
        })?;
        let (origin, [low, high], c) =
            (projection.point(projection.frame().origin), projection.area(), recording.world().c());
        let in_si =
            |point: DVec2| (point - origin) * DVec2::new(1.0, -1.0 / c) * projection.resolution();
        let extent = in_si(low).abs().max(in_si(high).abs());
        let units = [(Dimension::Length, extent.x), (Dimension::Time, extent.y)]
            .map(|(kind, most)| recording.looks().units().choose(kind, most));
        let place =
            |point: &DVec2| (in_si(*point) / DVec2::new(units[0].size, units[1].size)).to_array();
        let places = |points: &[DVec2]| points.iter().map(place).collect::<Vec<_>>();
        let colour = |ink: &Ink| {
            [ink.rgb[0], ink.rgb[1], ink.rgb[2]]
                .map(|part| f64::from(part) / 255.0)
                .into_iter()
                .chain([ink.opacity.into()])
                .collect::<Vec<_>>()
        };
        let is_inside = |point: &DVec2| point.cmpgt(low).all() && point.cmplt(high).all();
        let crosses = |points: &[DVec2]| {
            points.windows(2).any(|pair| is_inside(&pair[0].midpoint(pair[1])))
                || points.iter().any(is_inside)
        };
        let marks = sheet.marks().iter().filter_map(|mark| match mark {
            Mark::Line(points, stroke) => crosses(points).then(|| json!({ "line": places(points), "colour": colour(&stroke.ink), "width": stroke.width, "dashes": stroke.dashes })),
            Mark::Area(corners, ink) => Some(json!({ "area": places(corners), "colour": colour(ink) })),
            Mark::Dot(at, radius, ink) => is_inside(at).then(|| json!({ "dot": place(at), "colour": colour(ink), "radius": radius })),
            Mark::Text(words) => is_inside(&words.at).then(|| json!({ "text": words.text, "at": place(&words.at), "colour": colour(&words.ink), "size": words.size, "anchor": words.anchor })),
        });
        let drawing = json!({
            "marks": marks.collect::<Vec<_>>(),
            "corners": places(&[low, high]),
            "points": (high - low).to_array(),
            "labels": [format!("{} ({})", diagram.along.name(), units[0].name), format!("t ({})", units[1].name)],
            "background": colour(&sheet.background()),
        });
        Ok(pythonize::pythonize(py, &drawing)?)
    }
}
