//! A rope or a spring between two ends.

use crate::body::{BodyId, Role};
use crate::spacetime::{
    Crossing, FourVector, FourVelocity, Frame, Locator, RestState, Sight, Surface,
};
use crate::{DVec2, Event, Happening, World};

/// What a rope or a spring is tied to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// A place on a body, as drawn.
    On(BodyId, DVec2),
    /// A place at rest.
    Fixed(DVec2),
}

impl End {
    pub fn centre(id: BodyId) -> Self {
        Self::On(id, DVec2::ZERO)
    }

    pub fn body(self) -> Option<BodyId> {
        match self {
            Self::On(id, _) => Some(id),
            Self::Fixed(_) => None,
        }
    }
}

/// A rope, or an edge of an elastic body.
#[derive(Clone, Debug)]
pub struct Link {
    pub ends: [End; 2],
    pub length: f64,
    pub stiffness: f64,
    pub damping: f64,
    /// Whether it is a spring, and resists being shortened too.
    pub pushes: bool,
    pub breaks_at: Option<f64>,
    pub strut: Option<BodyId>,
    /// World times.
    pub made: f64,
    pub broken: f64,
    /// As of the last tick.
    pub tension: f64,
    pub stretched_length: f64,
}

impl Link {
    pub fn rope(ends: [End; 2], length: f64, stiffness: f64, damping: f64) -> Self {
        Self {
            ends,
            length,
            stiffness,
            damping,
            pushes: false,
            breaks_at: None,
            strut: None,
            made: f64::NEG_INFINITY,
            broken: f64::INFINITY,
            tension: 0.0,
            stretched_length: length,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.broken == f64::INFINITY
    }

    pub fn strain_at(&self, length: f64) -> f64 {
        if self.length > 0.0 { length / self.length - 1.0 } else { 0.0 }
    }

    /// The energy that it holds, in its own frame.
    pub fn energy(&self) -> f64 {
        let extension = self.stretched_length - self.length;
        if self.is_whole() && (self.pushes || extension > 0.0) {
            0.5 * self.stiffness * extension * extension
        } else {
            0.0
        }
    }
}

impl World {
    /// The body that a pull on `end` moves, if any.
    pub(crate) fn yielding_body(&self, end: End) -> Option<BodyId> {
        end.body()
            .filter(|&id| !matches!(self.body(id).role, Role::Scripted | Role::Lifted))
            .map(|id| self.root(id))
    }

    pub(crate) fn tie(&mut self, link: Link) -> usize {
        for id in link.ends.into_iter().filter_map(End::body) {
            self.body_mut(id).ties += 1;
        }
        self.forces.links.push(link);
        self.forces.groups_are_stale = true;
        self.choose_tick();
        self.forces.links.len() - 1
    }

    /// The ends go back to closed-form motion at the next tick.
    pub(crate) fn untie(&mut self, index: usize) {
        let link = &mut self.forces.links[index];
        if !link.is_whole() {
            return;
        }
        (link.broken, link.tension) = (self.now, 0.0);
        let (ends, strut) = (link.ends, link.strut);
        for id in ends.into_iter().filter_map(End::body) {
            let body = self.body_mut(id);
            (body.ties, body.pull) = (body.ties - 1, 0.0);
        }
        if let Some(strut) = strut {
            self.end(strut);
        }
        self.forces.groups_are_stale = true;
        self.forces.wake(self.now);
    }

    pub(crate) fn snap(&mut self, index: usize) {
        let [from, to] = self.forces.links[index].ends.map(|end| self.present(end).0);
        self.happenings.push(Happening::Snapped(Event::new(self.now, from.midpoint(to))));
        self.untie(index);
    }

    pub(crate) fn untie_all(&mut self, id: BodyId) {
        for index in 0..self.forces.links.len() {
            if self.body(id).ties == 0 {
                break;
            } else if self.forces.links[index].ends.iter().any(|end| end.body() == Some(id)) {
                self.untie(index);
            }
        }
    }

    /// An end's rest coordinates on its body.
    pub(crate) fn rest_state(&self, id: BodyId, at: DVec2, tau: f64) -> RestState {
        let drawn = RestState { at, rate: DVec2::ZERO };
        self.body(id).graph.as_ref().map_or(drawn, |graph| graph.spun(drawn, tau))
    }

    /// An end's position and its body's velocity, at the present world time.
    pub(crate) fn present(&self, end: End) -> (DVec2, FourVelocity) {
        self.end_at(end, self.now)
    }

    pub(crate) fn end_at(&self, end: End, time: f64) -> (DVec2, FourVelocity) {
        match end {
            End::Fixed(position) => (position, FourVelocity::REST),
            End::On(id, at) => {
                let moment = self.body(id).at(time, self.c());
                let Frame { origin, velocity, turn } = moment.frame;
                let offset = velocity.contract(turn.rotate(self.rest_state(id, at, moment.tau).at));
                (origin.position + self.spacetime.chart(origin.position).to_map(offset), velocity)
            }
        }
    }

    /// `None` under gravity, where a rope goes by its ends' present places.
    fn cross(&self, surface: Surface, end: End) -> Option<Crossing> {
        match end {
            _ if !self.spacetime.is_flat() => None,
            End::Fixed(position) => Some(surface.place(position)),
            End::On(id, DVec2::ZERO) => surface.cross(&self.body(id).worldline),
            End::On(id, at) => Locator::new(&surface, &self.body(id).worldline, at.length())
                .moving(|tau| self.rest_state(id, at, tau)),
        }
    }

    /// From an anchor to `position`, in the anchor's frame, and that frame. The anchor is taken to
    /// be where its light says that it should be by now.
    pub(super) fn beyond_anchor(&self, anchor: End, position: DVec2) -> (DVec2, FourVelocity) {
        let cone =
            Surface::new(Frame::at_rest(Event::new(self.now, position)), Sight::Seen, self.c());
        let (offset, velocity) = match self.cross(cone, anchor) {
            Some(crossing) => (-crossing.offset, crossing.velocity),
            None => {
                let (at, velocity) = self.present(anchor);
                (
                    FourVector::spatial(
                        self.spacetime.chart(position.midpoint(at)).to_local(position - at),
                    ),
                    velocity,
                )
            }
        };
        (velocity.unboost(offset).space, velocity)
    }

    /// The distance between two ends as a rope would measure it.
    pub(crate) fn rest_distance(&self, ends: [End; 2]) -> f64 {
        let [(from, ours), (to, theirs)] = ends.map(|end| self.present(end));
        let apart = self.spacetime.chart(from.midpoint(to)).to_local(to - from);
        let in_mean_frame =
            FourVelocity::along(ours.vector() + theirs.vector()).stretch(apart).length();
        match ends.map(|end| self.yielding_body(end).is_some()) {
            [true, true] => in_mean_frame,
            [true, false] => self.beyond_anchor(ends[1], from).0.length(),
            [false, true] => self.beyond_anchor(ends[0], to).0.length(),
            [false, false] => {
                let slice = Surface::new(
                    Frame::new(Event::new(self.now, from), ours),
                    Sight::Now,
                    self.c(),
                );
                self.cross(slice, ends[1])
                    .map_or(in_mean_frame, |crossing| crossing.offset.space.length())
            }
        }
    }
}
