//! The Minkowski diagram of a recording, in any inertial frame, with light at 45 degrees.

use super::graph::{Graph, Scale};
use super::labels::Label;
use super::legend::Sample;
use super::worldlines::{light_stroke, steady_frames};
use super::{Canvas, Projection, TYPE};
use crate::sheet::{Sheet, Stroke, Theme};
use propertime::spacetime::{FourVelocity, Frame};
use propertime::{DVec2, Event, ObjectId, Occasion};
use propertime_level::lesson::DiagramPanel;
use propertime_level::record::Recording;
use propertime_level::units::{Dimension, Quantity};

/// The points that are left free for labels round what is drawn.
const PADDING: DVec2 = DVec2::new(30.0, 22.0);

/// A diagram to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Minkowski<'a> {
    pub(super) recording: &'a Recording,
    frame: Option<ObjectId>,
    pub(super) panel: &'a DiagramPanel,
    /// An earlier drawing whose extent is kept, as while an event is dragged.
    pub held: Option<Projection>,
    /// Whether each name has the last reading of its object's clock.
    pub shows_ages: bool,
}

fn simultaneity_stroke(theme: Theme) -> Stroke {
    Stroke::solid(theme.second_frame(), 1.4).dashed(1.8, 2.4)
}

fn hyperbola_stroke(theme: Theme) -> Stroke {
    Stroke::solid(theme.muted().faded(0.75), 1.0)
}

impl<'a> Minkowski<'a> {
    /// In the [frame](Recording::frame) of an object, or of the world.
    pub fn new(recording: &'a Recording, frame: Option<ObjectId>, panel: &'a DiagramPanel) -> Self {
        Self { recording, frame, panel, held: None, shows_ages: false }
    }

    /// The named events that are drawn, by their index.
    pub fn events(&self) -> impl Iterator<Item = (usize, Event)> {
        let all = 0..self.recording.looks().events().len();
        let drawn = all
            .filter(|index| self.panel.events.as_ref().is_none_or(|events| events.contains(index)));
        drawn.filter_map(|index| Some((index, self.recording.event(index)?)))
    }

    /// The light from each event that is seen, to the event of its seeing.
    fn sightings(&self) -> impl Iterator<Item = [Event; 2]> {
        let named = self.recording.looks().events();
        self.events().filter_map(|(index, seen)| {
            let Occasion::Sight { sees, .. } = &named[index].occasion else { return None };
            Some([self.recording.event(named.iter().position(|event| event.id == *sees)?)?, seen])
        })
    }

    /// The projection, before it is placed on a sheet.
    fn fit(&self) -> Projection {
        let (c, along) = (self.recording.world().c(), self.panel.along);
        let frame = self.recording.frame(self.frame).unwrap_or(Frame::at_rest(Event::default()));
        let frame =
            frame.boosted(FourVelocity::from_rapidity(self.panel.rapidity * along.direction()));
        let mut projection = Projection {
            frame,
            along,
            c,
            origin: DVec2::ZERO,
            scale: 1.0,
            area: [DVec2::ZERO; 2],
            bounds: [DVec2::INFINITY, DVec2::NEG_INFINITY],
        };
        let (space, times) = (self.panel.space, self.panel.times);
        let on_tracks = self
            .tracks()
            .flat_map(|(_, track)| track.path().chain(track.edges(along).into_iter().flatten()));
        let places = on_tracks
            .chain(self.events().map(|event| event.1))
            .map(|event| projection.coordinates(event));
        let [low, high] = places
            .filter(|place| {
                place.is_finite() && space.contains(place.x) && times.contains(place.y / c)
            })
            .fold(projection.bounds, |[low, high], place| [low.min(place), high.max(place)]);
        let [low, high] = if low.is_finite() { [low, high] } else { [DVec2::ZERO; 2] };
        let low = DVec2::new(space.min.unwrap_or(low.x), times.min.map_or(low.y, |time| c * time));
        let high =
            DVec2::new(space.max.unwrap_or(high.x), times.max.map_or(high.y, |time| c * time))
                .max(low);
        let spread = if low == high { 0.5 * c * self.recording.looks().time_scale() } else { 0.0 };
        projection.bounds = self.held.map_or([low - spread, high + spread], |held| held.bounds);
        projection
    }

    fn legend(&self, canvas: Canvas) -> Vec<(Sample, String)> {
        let (panel, theme, words) = (self.panel, canvas.theme, canvas.language.words());
        let period = self
            .recording
            .looks()
            .units()
            .write_briefly(Quantity::new(self.tick_period(), Dimension::Time));
        let has_light = !(panel.cones.is_empty() && panel.signals.is_empty())
            || self.sightings().next().is_some()
            || self.tracks().any(|track| self.is_light(track.0));
        let mut judges: Vec<_> = panel
            .simultaneity
            .iter()
            .map(|lines| canvas.name(self.recording, lines.frame))
            .collect();
        judges.dedup();
        let axes = panel.axes.map(|id| {
            words.with(
                "picture-axes-of",
                &[("axis", &panel.along.name()), ("name", &canvas.name(self.recording, id))],
            )
        });
        let entries = [
            (
                Sample::Dot(theme.muted()),
                self.clocks().next().map(|_| words.with("picture-ticks", &[("time", &period)])),
            ),
            (Sample::Line(light_stroke(theme)), has_light.then(|| words.get("picture-light"))),
            (Sample::Line(Stroke::solid(theme.second_frame(), 1.1)), axes),
            (
                Sample::Line(simultaneity_stroke(theme)),
                judges
                    .first()
                    .map(|_| words.with("picture-same-time", &[("name", &judges.join(", "))])),
            ),
            (
                Sample::Line(hyperbola_stroke(theme)),
                panel.hyperbolas.first().map(|_| words.get("picture-same-interval")),
            ),
        ];
        entries.into_iter().filter_map(|(sample, text)| Some((sample, text?))).collect()
    }

    /// Returns the diagram, and where events are on it.
    pub fn draw(&self, canvas: Canvas, heading: &str) -> (Sheet, Projection) {
        let (mut projection, units, theme) =
            (self.fit(), self.recording.looks().units(), canvas.theme);
        let (c, [low, high]) = (projection.c, projection.bounds);
        let scale_in =
            |size: DVec2| ((size - 2.0 * PADDING).max(0.5 * size) / (high - low)).min_element();
        let scales = |size: DVec2| {
            let [low, high] =
                [-0.5, 0.5].map(|side| low.midpoint(high) + side * size / scale_in(size));
            let scale = |name: &str, dimension, span: [f64; 2]| Scale {
                name: name.into(),
                unit: units.choose(dimension, span[0].abs().max(span[1].abs())),
                span,
            };
            [
                scale(self.panel.along.name(), Dimension::Length, [low.x, high.x]),
                scale("t", Dimension::Time, [low.y / c, high.y / c]),
            ]
        };
        let mut graph = Graph::new(canvas, heading, self.legend(canvas), scales);
        (projection.origin, projection.scale) =
            (graph.point(DVec2::ZERO), scale_in(graph.area[1] - graph.area[0]));
        projection.area = graph.area;
        for (direction, name) in [(DVec2::X, self.panel.along.name()), (-DVec2::Y, "t")] {
            graph.axis(
                projection.origin,
                direction,
                self.panel.axes.map(|_| name.into()),
                Stroke::solid(theme.muted().faded(0.7), 0.7),
            );
        }
        self.draw_world_sheets(&mut graph, &projection);
        self.draw_walls(&mut graph, &projection);
        self.draw_guides(&mut graph, &projection);
        self.draw_worldlines(&mut graph, &projection);
        for (index, event) in self.events() {
            let (point, text) = (
                projection.point(event),
                self.recording.looks().events()[index].name(canvas.language).into(),
            );
            graph.ring(point, 4.8, theme.text());
            graph.label(Label {
                text,
                points: vec![point],
                side: DVec2::new(0.9, -0.4),
                size: TYPE,
                ink: theme.text(),
                is_optional: false,
            });
        }
        let corner = DVec2::new(graph.area[1].x, graph.area[0].y - TYPE);
        let (mut sheet, unlabelled) = graph.finish();
        let counts = [
            ("picture-objects-not-drawn", self.recording.tracks().left_out()),
            ("picture-labels-not-drawn", unlabelled),
        ];
        let notes = counts
            .iter()
            .filter(|count| count.1 > 0)
            .map(|(key, count)| format!("{}: {count}", canvas.language.words().get(key)));
        if let Some(note) = notes.reduce(|first, second| format!("{first}, {second}")) {
            sheet.text(&note, (corner, 1.0), TYPE - 2.0, theme.muted());
        }
        (sheet, projection)
    }

    /// Draws all that is neither an object nor an event.
    fn draw_guides(&self, graph: &mut Graph, projection: &Projection) {
        let (panel, recording, theme) = (self.panel, self.recording, graph.canvas.theme);
        panel
            .cones
            .iter()
            .filter_map(|&event| recording.event(event))
            .for_each(|tip| self.draw_cone(graph, projection, tip));
        if let Some(frame) = panel.axes.and_then(|id| recording.frame(Some(id))) {
            graph.tilted_axes(projection, &frame, panel.has_grid);
        }
        for lines in &panel.simultaneity {
            let frames = match (lines.through, recording.tracks().get(lines.frame)) {
                (Some(event), Some(track)) => Vec::from_iter(
                    recording.event(event).map(|origin| Frame { origin, ..track.samples[0].frame }),
                ),
                (None, Some(track)) => {
                    steady_frames(track, lines.every.unwrap_or(self.tick_period()))
                }
                (_, None) => Vec::new(),
            };
            for frame in frames {
                graph.line(
                    graph.ends(projection.point(frame.origin), projection.basis(&frame)[0]),
                    simultaneity_stroke(theme),
                );
            }
        }
        for hyperbola in &panel.hyperbolas {
            let centre =
                hyperbola.centre.map_or(Some(Event::default()), |centre| recording.event(centre));
            if let Some((centre, through)) = centre.zip(recording.event(hyperbola.through)) {
                graph.hyperbola(
                    projection.point(centre),
                    projection.point(through),
                    hyperbola_stroke(theme),
                );
            }
        }
        panel.signals.iter().for_each(|signals| self.draw_signals(graph, projection, signals));
        self.sightings().for_each(|ends| {
            _ = graph.line(ends.map(|event| projection.point(event)), light_stroke(theme))
        });
    }

    /// The ends of the diagram's now through the event that the frame's object has at a world time, if that is in the picture.
    pub fn present(&self, projection: &Projection, time: f64) -> Option<[DVec2; 2]> {
        let (world, [low, high]) = (self.recording.world(), projection.area);
        let line = self.frame.and_then(|id| world.worldline(id).ok());
        let height = projection
            .point(line.map_or(Event::new(time, DVec2::ZERO), |line| {
                line.at_time(time, world.c()).frame.origin
            }))
            .y;
        (low.y..=high.y).contains(&height).then(|| [low.x, high.x].map(|x| DVec2::new(x, height)))
    }
}
