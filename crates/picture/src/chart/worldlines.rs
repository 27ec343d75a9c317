//! The objects of a Minkowski diagram, and the light between them.

use super::graph::Graph;
use super::labels::Label;
use super::{Minkowski, Projection, TYPE};
use crate::round_step;
use crate::sheet::{Stroke, Theme};
use propertime::spacetime::Frame;
use propertime::{DVec2, Event, ObjectId};
use propertime_level::lesson::Signals;
use propertime_level::record::Track;
use propertime_level::units::Dimension;

pub const TICK_RADIUS: f64 = 2.7;
/// An object gets no ticks, signals or lines of simultaneity if it would get more than this many.
const MOST_TICKS: f64 = 240.0;

/// A name keeps clear of this many worldlines.
const MOST_COMPARED: usize = 24;

pub fn light_stroke(theme: Theme) -> Stroke {
    Stroke::solid(theme.light(), 1.2).dashed(6.0, 3.0)
}

fn age(track: &Track) -> f64 {
    track.samples[track.samples.len() - 1].tau
}

/// An object's frames at steady readings of its clock.
pub fn steady_frames(track: &Track, period: f64) -> Vec<Frame> {
    if age(track) <= MOST_TICKS * period && period > 0.0 {
        track.ticks(period).collect()
    } else {
        Vec::new()
    }
}

/// Carries a straight edge on until it ends as high as the other, or as low if `upward` is -1.
fn level_ends(edges: &mut [Vec<DVec2>; 2], upward: f64) {
    let furthest = edges
        .iter()
        .filter_map(|edge| edge.last())
        .map(|end| -upward * end.y)
        .fold(f64::MIN, f64::max);
    for edge in edges {
        let [.., a, b, end] = edge[..] else { continue };
        let way = (end - b).normalize_or_zero();
        if way.y != 0.0 && way.perp_dot((b - a).normalize_or_zero()).abs() < 1e-6 {
            edge.push(end + way * ((-upward * furthest - end.y) / way.y));
        }
    }
}

impl Minkowski<'_> {
    /// The objects that are drawn.
    pub(super) fn tracks(&self) -> impl Iterator<Item = (ObjectId, &Track)> {
        let is_drawn =
            |id: &ObjectId| self.panel.objects.as_ref().is_none_or(|objects| objects.contains(id));
        self.recording.tracks().iter().filter(move |track| is_drawn(&track.0))
    }

    pub(super) fn is_light(&self, id: ObjectId) -> bool {
        self.recording.looks().object(self.recording.world(), id).is_light
    }

    fn is_in_swarm(&self, id: ObjectId) -> bool {
        self.recording.world().swarm_of(id).is_some()
    }

    /// The objects whose worldlines get ticks.
    pub(super) fn clocks(&self) -> impl Iterator<Item = (ObjectId, &Track)> {
        let has_clock =
            |id| self.recording.looks().object(self.recording.world(), id).clock != Some(false);
        self.tracks().filter(move |&(id, _)| {
            !self.is_light(id)
                && !self.is_in_swarm(id)
                && has_clock(id)
                && self.panel.ticks != Some(0.0)
        })
    }

    /// The own time between ticks. Unless it is given, the slowest clock gets a few, if that does not crowd the fastest.
    pub(super) fn tick_period(&self) -> f64 {
        let longest = self.recording.duration();
        let shortest = self.clocks().map(|clock| age(clock.1)).fold(longest, f64::min);
        let least = (longest / 14.0).min(shortest / 4.0).max(longest / 40.0);
        let unit = self.recording.looks().units().choose(Dimension::Time, longest).size;
        self.panel.ticks.filter(|&period| period > 0.0).unwrap_or(unit * round_step(least / unit))
    }

    pub(super) fn draw_world_sheets(&self, graph: &mut Graph, projection: &Projection) {
        for (index, (id, track)) in self.tracks().enumerate() {
            let mut edges = track.edges(self.panel.along).map(|edge| {
                edge.into_iter().map(|event| projection.point(event)).collect::<Vec<_>>()
            });
            // The run's first and last moments are slanted in a moving frame, but the body has no end there.
            let [first, last] =
                [0, track.samples.len() - 1].map(|end| track.samples[end].frame.origin.time);
            for (is_open, upward) in
                [(last >= self.recording.duration(), 1.0), (first <= 0.0, -1.0)]
            {
                if is_open {
                    level_ends(&mut edges, upward);
                }
                edges.iter_mut().for_each(|edge| edge.reverse());
            }
            let [left, right] = edges;
            let ink = graph.canvas.ink(self.recording, id, index);
            let outline: Vec<_> = left.iter().chain(right.iter().rev()).copied().collect();
            // On paper, neighbours differ in their grey.
            graph.fill(
                &outline,
                ink.faded(if graph.canvas.theme == Theme::Paper {
                    [0.09, 0.2][index % 2]
                } else {
                    0.17
                }),
            );
            [left, right]
                .into_iter()
                .for_each(|edge| _ = graph.line(edge, Stroke::solid(ink, 1.4)));
        }
    }

    pub(super) fn draw_worldlines(&self, graph: &mut Graph, projection: &Projection) {
        let (theme, period) = (graph.canvas.theme, self.tick_period());
        let named = self.tracks().filter(|track| !self.is_in_swarm(track.0)).take(MOST_COMPARED);
        let paths: Vec<(_, Vec<_>)> = named
            .map(|(id, track)| (id, track.path().map(|event| projection.point(event)).collect()))
            .collect();
        let clocks: Vec<_> = self.clocks().map(|clock| clock.0).collect();
        for (index, (id, track)) in self.tracks().enumerate() {
            let ink = if self.is_light(id) {
                theme.light()
            } else {
                graph.canvas.ink(self.recording, id, index)
            };
            let stroke = match () {
                _ if self.is_light(id) => light_stroke(theme),
                _ if self.is_in_swarm(id) => Stroke::solid(theme.muted().faded(0.6), 0.7),
                _ if track.is_long() => Stroke::solid(ink.faded(0.5), 0.7),
                _ => Stroke::solid(ink, 2.1),
            };
            let end = graph.line(track.path().map(|event| projection.point(event)), stroke);
            for tick in steady_frames(track, period).iter().filter(|_| clocks.contains(&id)) {
                graph.dot(projection.point(tick.origin), TICK_RADIUS, ink);
            }
            if let Some(end) = end.filter(|_| !self.is_in_swarm(id)) {
                let along = [80, 65, 50, 35, 20, 8].map(|percent| {
                    projection
                        .point(track.samples[track.samples.len() * percent / 100].frame.origin)
                });
                let mut points: Vec<_> = [end]
                    .into_iter()
                    .chain(along.into_iter().filter(|_| !self.shows_ages))
                    .collect();
                // Where worldlines run together, a name could be either's.
                let is_shared = |point: &DVec2| {
                    paths.iter().any(|(other, path)| {
                        *other != id && path.iter().any(|near| near.distance(*point) < 9.0)
                    })
                };
                if !points.iter().all(is_shared) {
                    points.retain(|point| !is_shared(point));
                }
                let mut text = graph.canvas.name(self.recording, id);
                if self.shows_ages && !self.is_light(id) {
                    text =
                        format!("{text} {}", self.recording.looks().units().duration(age(track)));
                }
                graph.label(Label {
                    text,
                    points,
                    side: -DVec2::Y,
                    size: TYPE,
                    ink,
                    is_optional: false,
                });
            }
        }
    }

    /// Draws the worldlines of the points at which walls cross the line that the first object starts on.
    pub(super) fn draw_walls(&self, graph: &mut Graph, projection: &Projection) {
        let Some((_, first)) = self.tracks().next().filter(|_| self.panel.objects.is_none()) else {
            return;
        };
        let (start, along) = (first.samples[0].frame.origin.position, self.panel.along.direction());
        for (from, to) in self.recording.world().walls().iter().flat_map(|wall| wall.edges()) {
            let [near, far] = [from, to].map(|end| along.perp_dot(end - start));
            if (near < 0.0) != (far < 0.0) {
                let ends = [0.0, self.recording.duration()].map(|time| {
                    projection.point(Event::new(time, from.lerp(to, near / (near - far))))
                });
                graph.line(ends, Stroke::solid(graph.canvas.theme.muted().faded(0.6), 1.4));
            }
        }
    }

    pub(super) fn draw_signals(
        &self,
        graph: &mut Graph,
        projection: &Projection,
        signals: &Signals,
    ) {
        let (tracks, spacetime) = (self.recording.tracks(), self.recording.world().spacetime());
        let Some((sender, receiver)) = tracks.get(signals.from).zip(tracks.get(signals.to)) else {
            return;
        };
        for Frame { origin: sent, .. } in
            steady_frames(sender, signals.every.unwrap_or(self.tick_period())).into_iter().skip(1)
        {
            let lateness = |event: Event| {
                event.time - sent.time - spacetime.light_time(sent.position, event.position)
            };
            let after =
                receiver.samples.partition_point(|sample| lateness(sample.frame.origin) < 0.0);
            let [early, late] = [after.saturating_sub(1), after.min(receiver.samples.len() - 1)]
                .map(|index| receiver.samples[index].frame.origin);
            let end = if early == late {
                // It has not caught up by the end, and perhaps never will.
                let way = (late.position - sent.position).normalize_or_zero();
                Event::new(
                    self.recording.duration(),
                    sent.position + way * projection.c * (self.recording.duration() - sent.time),
                )
            } else {
                let share = lateness(early) / (lateness(early) - lateness(late));
                Event::new(
                    early.time + share * (late.time - early.time),
                    early.position.lerp(late.position, share),
                )
            };
            graph.line(
                [sent, end].map(|event| projection.point(event)),
                Stroke { width: 0.9, ..light_stroke(graph.canvas.theme) },
            );
        }
    }

    pub(super) fn draw_cone(&self, graph: &mut Graph, projection: &Projection, tip: Event) {
        let (theme, spacetime, apex) =
            (graph.canvas.theme, self.recording.world().spacetime(), projection.point(tip));
        let reach = apex.distance(graph.area[0]) + graph.area[0].distance(graph.area[1]);
        for future in [-1.0, 1.0] {
            let side = |right: f64| -> Vec<DVec2> {
                if spacetime.is_flat() {
                    return vec![apex, apex + reach * DVec2::new(right, -future)];
                }
                let places = (0..=64).map(|step| {
                    tip.position
                        + self.panel.along.direction()
                            * (right * reach / projection.scale * f64::from(step) / 64.0)
                });
                let on_cone = |place| {
                    projection.point(Event::new(
                        tip.time + future * spacetime.light_time(tip.position, place),
                        place,
                    ))
                };
                places.take_while(|&place| !spacetime.is_beyond_reach(place)).map(on_cone).collect()
            };
            let [left, right] = [-1.0, 1.0].map(side);
            graph.fill(
                &left.iter().rev().chain(&right).copied().collect::<Vec<_>>(),
                theme.light().faded(0.06),
            );
            [left, right].into_iter().for_each(|side| _ = graph.line(side, light_stroke(theme)));
        }
    }
}
