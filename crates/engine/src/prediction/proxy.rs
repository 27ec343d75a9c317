//! The circle that holds a body while its prediction lasts, and its place in the grid.

use super::Predictor;
use super::grid::Cell;
use crate::body::{Bodies, BodyId, Collider, Role};
use crate::common::time_after;
use crate::{DVec2, Gravity};

/// A moving circle that bounds a body: all that the broad phase reads, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Proxy {
    pub position: DVec2,
    pub velocity: DVec2,
    /// The world time at which the centre is at `position`.
    pub time: f64,
    pub radius: f64,
    /// The Lorentz factor of a plain coasting disc, which the circle then describes exactly. It is -1 for a
    /// body in a heap, and otherwise 0.
    pub gamma: f64,
    /// The next body in its grid slot.
    pub next: BodyId,
    /// Counts the body's changes of course, so that stale predictions can be detected.
    pub generation: u32,
}

impl Proxy {
    #[inline]
    pub fn at(&self, time: f64) -> DVec2 {
        self.position + self.velocity * (time - self.time)
    }

    #[inline]
    pub fn is_plain(&self) -> bool {
        self.gamma > 0.0
    }

    #[inline]
    pub fn is_in_heap(&self) -> bool {
        self.gamma < 0.0
    }
}

/// Where the broad phase keeps a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Placement {
    /// The body is not solid.
    #[default]
    Nowhere,
    Cell(Cell),
    /// In the list that every body is tested against. All solid bodies are, if there is no grid.
    Oversized,
}

/// The earliest thing that a search has found.
#[derive(Clone, Copy, Debug, Default)]
pub struct NextEvent {
    pub time: f64,
    /// The collider that will be hit, and its proxy's generation. If `None`, `time` is only when to
    /// search again.
    pub hit: Option<(Collider, u32)>,
    /// Whether another hit comes at the same time, to within rounding.
    pub is_tied: bool,
}

/// What lies ahead for one body.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Prediction {
    pub expected: NextEvent,
    /// The world time at which the proxy stops bounding the body.
    pub until: f64,
    /// No solid point of the body moves faster than this relative to its proxy, in m/s.
    pub slip_speed: f64,
    pub placement: Placement,
    /// Whether its proxy has been refitted, and its next hit is still to be searched for.
    pub is_pending: bool,
}

impl Predictor {
    /// Fits a body's proxy to its present course, and moves it to its cell.
    #[inline]
    pub(super) fn refit(&mut self, bodies: &Bodies, id: BodyId) {
        let body = &bodies[id];
        let next_round = body.script().map_or(f64::INFINITY, |script| script.due());
        let due = if body.ended().is_some() {
            f64::INFINITY
        } else {
            next_round.min(body.worldline.last().end_time()).min(bodies.spin_due(id))
        };
        let fit = body.is_solid().then(|| self.fit(bodies, id));

        let (old, prediction) = (self.proxies[id as usize], &mut self.predictions[id as usize]);
        let (proxy, until, slip_speed) = fit.unwrap_or((Proxy::default(), f64::INFINITY, 0.0));
        (prediction.until, prediction.slip_speed, prediction.is_pending) =
            (until.min(due), slip_speed, true);
        self.proxies[id as usize] =
            Proxy { next: old.next, generation: old.generation.wrapping_add(1), ..proxy };
        let placement = match &self.grid {
            _ if fit.is_none() => Placement::Nowhere,
            Some(grid) if 2.0 * proxy.radius <= grid.width => {
                grid.cell_at(proxy.at(bodies.now())).map_or(Placement::Oversized, Placement::Cell)
            }
            _ => Placement::Oversized,
        };
        if let (Placement::Oversized, Some(grid)) = (placement, &self.grid) {
            // An oversized body searches all the cells that it sweeps over, so limit how far it sweeps.
            prediction.until = prediction.until.min(time_after(
                bodies.now(),
                proxy.radius.max(grid.width) / proxy.velocity.length(),
            ));
        }
        self.set_placement(id, placement);
    }

    /// A body's proxy, the world time until which that bounds the body, and the greatest speed of any
    /// solid point relative to it.
    #[inline]
    fn fit(&self, bodies: &Bodies, id: BodyId) -> (Proxy, f64, f64) {
        let (body, c, now) = (&bodies[id], bodies.c(), bodies.now());
        if let Role::Strut { ends } = body.role {
            return self.fit_strut(bodies, ends, body.radius);
        }
        let piece = body.worldline.piece_at_time(now);
        let (start, graph) = (piece.start(), body.solid_graph());
        let inner_speed = body.edge_speed();
        let root = &bodies[bodies.root(id)];
        let moves = start.velocity.proper() != DVec2::ZERO;
        // A shape that lags changes at the next tick too, so a search beyond that would be wasted.
        let next_kick =
            if (root.stepped && (moves || root.is_calm)) || (moves && bodies.is_lagging(id)) {
                bodies.next_tick_of(id)
            } else {
                f64::INFINITY
            };
        // Only a cone makes a body wider on the map than it is.
        let widening = if let Gravity::Cone { .. } = bodies.spacetime().gravity() {
            bodies.spacetime().chart(DVec2::X).distortion()
        } else {
            1.0
        };
        if let Some(velocity) = piece.steady_velocity(c).filter(|_| body.script().is_none()) {
            let is_disc = body.role == Role::Free && graph.is_none() && piece.is_coasting();
            let plain =
                is_disc && body.pressed == 0 && body.link_count == 0 && !bodies.is_in_the_air(id);
            let proxy = Proxy {
                position: start.origin.position,
                velocity,
                time: start.origin.time,
                radius: body.reach() * widening,
                gamma: if plain { start.velocity.gamma() } else { -f64::from(body.is_in_heap) },
                ..Proxy::default()
            };
            return (proxy, next_kick, inner_speed);
        }

        let position = piece.moment_at(now, c).frame.origin.position;
        let acceleration = piece.thrust().length() + bodies.spacetime().pull(position).length();
        let first = (body.reach() / acceleration)
            .sqrt()
            .min(4.0 * body.reach() / piece.top_speed(now, now, c));
        // Windows grow with the piece's age, so that a long burn takes few of them.
        let mut window = (first + 0.25 * (now - start.origin.time)).min(piece.end_time() - now);
        let (speed, reach) = match body.script() {
            // A scripted body's points lie in other slices than its centre, and a kick throws them
            // outward.
            Some(script) => {
                let (top, pace) = (
                    script.top_speed,
                    bodies.spacetime().chart(position).lapse.max(1.0) * widening,
                );
                let speed =
                    (c * pace * top / libm::hypot(1.0, top)).max(piece.top_speed(now, now, c));
                window = window.min(0.25 * (now - start.origin.time) + 4.0 * body.reach() / speed);
                (speed, body.radius.max(graph.map_or(0.0, |graph| graph.reach * (1.0 + 2.0 * top))))
            }
            // An accelerating body's contraction changes, which moves its points too.
            None => (
                piece.top_speed(now, now + window, c) + body.reach() * acceleration / c,
                body.reach(),
            ),
        };
        let reach = reach * widening;
        if let Some(room) = self.grid.as_ref().map(|grid| 0.499 * grid.width - reach)
            && room > 0.1 * reach
        {
            window = window.min(room / speed);
        }
        let proxy = Proxy {
            position,
            time: now,
            radius: reach + if speed > 0.0 { speed * window } else { 0.0 },
            ..Proxy::default()
        };
        (proxy, time_after(now, window).min(next_kick), speed + inner_speed)
    }

    /// Like `fit`, for the strut between the particles `ends`, whose own radius is `skin`.
    fn fit_strut(&self, bodies: &Bodies, ends: [BodyId; 2], skin: f64) -> (Proxy, f64, f64) {
        let [a, b] = ends.map(|end| bodies.moment(end).frame);
        let [a_velocity, b_velocity] = ends.map(|end| {
            bodies[end].worldline.last().steady_velocity(bodies.c()).unwrap_or_default()
        });
        let slip_speed = 0.5 * a_velocity.distance(b_velocity);
        let until = if slip_speed > 0.0 { bodies.next_tick_of(ends[0]) } else { f64::INFINITY };
        let spread = if slip_speed > 0.0 { slip_speed * (until - bodies.now()) } else { 0.0 };
        let proxy = Proxy {
            position: a.origin.position.midpoint(b.origin.position),
            velocity: a_velocity.midpoint(b_velocity),
            time: bodies.now(),
            radius: 0.5 * a.origin.position.distance(b.origin.position) + skin + spread,
            ..Proxy::default()
        };
        (proxy, until, slip_speed)
    }

    #[inline(always)]
    pub(super) fn set_placement(&mut self, id: BodyId, placement: Placement) {
        let old = std::mem::replace(&mut self.predictions[id as usize].placement, placement);
        if old == placement {
            return;
        }
        match (old, &mut self.grid) {
            (Placement::Cell(cell), Some(grid)) => grid.remove(&mut self.proxies, id, cell),
            (Placement::Oversized, _) => self.oversized.retain(|&other| other != id),
            _ => {}
        }
        match (placement, &mut self.grid) {
            (Placement::Cell(cell), Some(grid)) => grid.insert(&mut self.proxies, id, cell),
            (Placement::Oversized, _) => self.oversized.push(id),
            _ => {}
        }
    }

    /// When a proxy leaves its cell, and along which axis.
    #[inline]
    pub(super) fn cell_exit(&self, id: BodyId) -> (f64, usize) {
        let (Placement::Cell(cell), Some(grid)) =
            (self.predictions[id as usize].placement, &self.grid)
        else {
            return (f64::INFINITY, 0);
        };
        let proxy = &self.proxies[id as usize];
        let time = |axis: usize| {
            let border = f64::from(cell[axis] + i32::from(proxy.velocity[axis] > 0.0)) * grid.width;
            if proxy.velocity[axis] == 0.0 {
                f64::INFINITY
            } else {
                (border - proxy.position[axis]) / proxy.velocity[axis]
            }
        };
        let (x, y) = (time(0), time(1));
        (proxy.time + x.min(y), usize::from(y < x))
    }
}
