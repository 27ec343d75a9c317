//! One object in a view: its centre, its points and what it shows of its state.

mod outline;

use super::View;
use crate::DVec2;
use crate::body::{Body, BodyId, Role, Spin};
use crate::common::ObjectId;
use crate::describe::BodyKind;
use crate::device::DeviceState;
use crate::eye::Sighting;
use crate::link::Elastic;
use crate::shape::{Graph, inverse_rotation, rotation};
use crate::spacetime::{Crossing, CurvedSurface, Frame, Locator, Piece, RestState, Worldline};
use crate::world::World;
use std::cell::OnceCell;

/// How many metres beyond the points of an object without a disc [`ObjectView::at`] is sure to find a
/// place.
const MARGIN: f64 = 0.6;

/// One object in a [`View`].
#[derive(Debug)]
pub struct ObjectView<'v> {
    view: &'v View<'v>,
    /// The world, or the copy of it, that has got far enough.
    source: &'v World,
    slot: BodyId,
    centre: Crossing,
    locator: OnceCell<Locator<'v>>,
    /// The angle of its spin at the centre's event, with the `(cos, sin)` of that.
    spin_angle: OnceCell<(f64, DVec2)>,
}

/// An edge of an object in a [`View`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EdgeState<'v> {
    /// The name of its first point.
    pub from: &'v str,
    /// The name of its second point.
    pub to: &'v str,
    /// Its proper length over its rest length, less 1. In a rigid body only a change of spin strains
    /// it.
    pub strain: f64,
    /// Whether it has snapped.
    pub broken: bool,
    /// Whether it is part of a closed loop.
    pub is_in_loop: bool,
}

impl<'v> ObjectView<'v> {
    #[inline(always)]
    pub(super) fn new(
        view: &'v View<'v>,
        source: &'v World,
        slot: BodyId,
        centre: Crossing,
    ) -> Option<Self> {
        let object = Self {
            view,
            source,
            slot,
            centre,
            locator: OnceCell::new(),
            spin_angle: OnceCell::new(),
        };
        // Its far side may outlast its centre in the view.
        let lingers = || {
            let margin = object.reach() / source.c();
            object.exists_at(centre.tau - margin) || object.exists_at(centre.tau + margin)
        };
        (object.exists_at(centre.tau) || lingers()).then_some(object)
    }

    /// An observer has all of itself at once, though it has only just been spawned or moved.
    #[inline]
    fn exists_at(&self, tau: f64) -> bool {
        self.body().exists_at(tau)
            || (self.view.observer == Some(self.slot)
                && tau < self.centre.tau
                && self.body().exists_at(self.centre.tau))
    }

    fn device(&self) -> Option<&'v DeviceState> {
        self.source.layers().devices.of(self.id().0)
    }

    #[inline]
    fn body(&self) -> &'v Body {
        &self.source.bodies()[self.slot]
    }

    #[inline]
    fn graph(&self) -> Option<&'v Graph> {
        self.body().graph.as_deref()
    }

    fn elastic(&self) -> Option<&'v Elastic> {
        self.source.layers().physics.links.elastic(self.body())
    }

    /// Which object it is.
    pub fn id(&self) -> ObjectId {
        self.view.handle(self.slot)
    }

    /// Your own number for it, as it is now; see [`Object::user_data`](crate::Object::user_data).
    pub fn user_data(&self) -> u128 {
        self.view.world.bodies()[self.id().0].user_data()
    }

    /// Whether this is the object as it was before it was [moved at once](World::teleport).
    pub fn is_past(&self) -> bool {
        self.body().past_of().is_some()
    }

    /// Whether it is a [sensor](crate::Object::sensor).
    pub fn is_sensor(&self) -> bool {
        self.body().is_sensor
    }

    /// Whether it is a wall that was spawned, or what is still in view of one that was removed.
    pub fn is_wall(&self) -> bool {
        self.body().is_wall()
    }

    /// What decides how it moves.
    pub fn kind(&self) -> BodyKind {
        match self.body().role {
            Role::Scripted => BodyKind::Scripted,
            Role::Elastic => BodyKind::Elastic,
            Role::Light => BodyKind::Light,
            _ => BodyKind::Free,
        }
    }

    /// Its centre of mass; `None` if that has ended, though some of its points are still in view.
    #[inline]
    pub fn centre(&self) -> Option<Sighting> {
        self.sighting(Some(self.centre))
    }

    /// Its rest mass at the centre's event.
    pub fn mass(&self) -> f64 {
        if self.body().role == Role::Light { 0.0 } else { self.body().mass_at(self.centre.tau) }
    }

    /// Its total energy at the centre's event, in the observer's frame. For a snapshot, an observer at rest beside it measures that.
    pub fn energy(&self) -> f64 {
        self.body().mass_at(self.centre.tau)
            * self.centre.velocity.gamma()
            * self.source.c().powi(2)
    }

    /// Its momentum there, along the observer's axes.
    pub fn momentum(&self) -> DVec2 {
        self.centre.velocity.proper() * (self.body().mass_at(self.centre.tau) * self.source.c())
    }

    /// The height of a pilot's jump at the centre's event; 0 for any other object.
    pub fn height(&self) -> f64 {
        self.source.bodies().height_at_tau(self.slot, self.centre.tau)
    }

    /// Its spin at the centre's event: anticlockwise, in radians per second of its own clock.
    pub fn spin(&self) -> f64 {
        self.body().spin_at(self.centre.tau).1
    }

    /// The angle through which it has spun by the centre's event.
    pub fn angle(&self) -> f64 {
        self.body().spin_at(self.centre.tau).0
    }

    /// Whether it has ever spun, so that a mark on it is worth drawing.
    pub fn has_spun(&self) -> bool {
        self.body().spin().is_some()
    }

    /// The place that is drawn at `at`, and spins with the object.
    pub fn spun(&self, at: DVec2) -> Option<Sighting> {
        if self.has_spun() { self.along(|tau| self.body().place(at, tau)) } else { self.at(at) }
    }

    /// The rest radius of its solid disc, if it has one.
    pub fn radius(&self) -> Option<f64> {
        Some(self.body().radius).filter(|&radius| radius > 0.0)
    }

    /// The rest radius of a circle about the centre that holds all of it.
    pub fn reach(&self) -> f64 {
        self.graph().map_or(0.0, |graph| graph.reach).max(self.body().radius)
    }

    /// Its points in rest coordinates, before its spin, at the centre's event.
    pub fn rest_points(&self) -> impl Iterator<Item = DVec2> + 'v {
        let tau = self.centre.tau;
        self.graph()
            .into_iter()
            .flat_map(move |graph| graph.points.iter().map(move |point| point.at(tau).0))
    }

    /// Its centre's event, velocity and axes, in the world's frame.
    pub fn frame(&self) -> Frame {
        self.body().worldline.at_tau(self.centre.tau, self.source.c())
    }

    /// Where its centre was, in the world's frame, at a world time before the centre's event.
    pub fn position_at(&self, time: f64) -> DVec2 {
        self.body().at(time, self.source.c()).frame.origin.position
    }

    /// Whether it has always been at rest, unturned, and has no part that moves.
    pub fn is_fixture(&self) -> bool {
        self.body().is_fixed() && self.body().is_still()
    }

    /// Whether its edges collide.
    pub fn is_solid(&self) -> bool {
        self.graph().is_some_and(|graph| graph.solid) && !self.is_sensor()
    }

    /// Whether it is fitted with a device.
    pub fn has_device(&self) -> bool {
        self.body().has_device
    }

    /// Whether it has a device whose output is on, at the centre's event.
    pub fn is_on(&self) -> bool {
        self.device().is_some_and(|device| device.was_on(self.centre.tau))
    }

    /// The seconds of its own time that are left of a fuse or a timed switch, and the whole length.
    pub fn countdown(&self) -> Option<(f64, f64)> {
        let (from, until) = self.device()?.countdown?;
        (from..until)
            .contains(&self.centre.tau.max(0.0))
            .then(|| (until - self.centre.tau.max(0.0), until - from))
    }

    /// The value on its device's dial, such as a scale's weight, once it has shown one.
    pub fn reading(&self) -> Option<f64> {
        let readings = &self.device()?.readings;
        let shown = readings.partition_point(|reading| reading.0 <= self.centre.tau.max(0.0));
        Some(readings.get(shown.checked_sub(1)?)?.1)
    }

    /// The rest radius of its device's zone.
    pub fn zone(&self) -> Option<f64> {
        self.device()?.needs.zone
    }

    /// The devices whose outputs it listens to.
    pub fn inputs(&self) -> impl Iterator<Item = ObjectId> + 'v {
        let source = self.source;
        self.device()
            .into_iter()
            .flat_map(|device| device.sources.iter().map(|&slot| source.bodies().handle(slot)))
    }

    /// Whether the faces that are turned away from the viewer are hidden.
    pub fn is_opaque(&self) -> bool {
        self.body().opaque
    }

    /// Whether it reflects beams.
    pub fn is_mirror(&self) -> bool {
        self.body().mirror
    }

    /// Whether a jump can clear it.
    pub fn is_low(&self) -> bool {
        self.body().height.is_finite()
    }

    #[inline]
    fn sighting(&self, crossing: Option<Crossing>) -> Option<Sighting> {
        crossing
            .filter(|crossing| self.exists_at(crossing.tau))
            .map(|crossing| self.view.eye.sighting(crossing))
    }

    #[inline]
    fn locator(&self) -> &Locator<'v> {
        self.locator.get_or_init(|| {
            let (body, eye) = (self.body(), &self.view.eye);
            let reach = (self.reach() + if body.radius > 0.0 { 0.0 } else { MARGIN })
                .max(self.zone().unwrap_or(0.0));
            if !self.view.is_held_at_speed(self.source, self.slot) {
                return Locator::new(&eye.surface, &body.worldline, reach);
            }
            // It is laid out in the observer's own frame instead.
            let (tau, piece) =
                (self.centre.tau, body.worldline.piece_at_time(eye.frame.origin.time));
            let turn =
                inverse_rotation(eye.frame.turn).rotate(piece.frame_at(tau, self.source.c()).turn);
            let worldline = Worldline::new(Piece::thrusting(
                Frame { turn, ..Frame::at_rest(crate::Event::default()) },
                tau,
                piece.thrust(),
            ));
            Locator::new(&eye.at_rest, &worldline, reach)
        })
    }

    /// The place with these rest coordinates, on or close to the object, without its spin. `None` if
    /// a kick has torn it from the view.
    #[inline]
    pub fn at(&self, rest: DVec2) -> Option<Sighting> {
        if self.view.eye.curved.is_some() {
            return self.along(|_| RestState { at: rest, rate: DVec2::ZERO });
        }
        self.sighting(self.locator().fixed(rest))
    }

    /// The place whose rest coordinates follow the object's clock, such as a clock's hand.
    #[inline]
    pub fn along(&self, rest: impl Fn(f64) -> RestState) -> Option<Sighting> {
        self.sighting(match &self.view.eye.curved {
            Some(curved) => self.cross_curved(curved, Some(self.reach() + MARGIN), rest),
            None => self.locator().moving(rest),
        })
    }

    fn cross_curved(
        &self,
        curved: &CurvedSurface,
        kept_within: Option<f64>,
        rest: impl Fn(f64) -> RestState,
    ) -> Option<Crossing> {
        curved.cross_point(
            &self.body().worldline,
            self.view.eye.time_of(&self.centre),
            kept_within,
            rest,
        )
    }

    #[inline]
    fn point(&self, graph: &Graph, point: usize) -> Option<Sighting> {
        let particle = self
            .elastic()
            .map(|elastic| self.view.centre_of(elastic.particles.start + point as u32));
        match particle {
            // Before its clock read 0, an elastic body kept its shape and its spin.
            Some(particle) if particle.is_none_or(|particle| particle.tau >= 0.0) => particle,
            _ if let Some(curved) = &self.view.eye.curved => {
                self.sighting(self.cross_curved(curved, None, |tau| {
                    self.body().spun(graph.drawn_point(point, tau), tau)
                }))
            }
            _ if self.body().is_still() => self.at(graph.points[point].first()),
            _ => {
                let spin_angle =
                    *self.spin_angle.get_or_init(|| (self.angle(), rotation(self.angle())));
                self.along(|tau| {
                    self.body().spun_near(graph.drawn_point(point, tau), tau, spin_angle)
                })
            }
        }
    }

    /// Its points by name. A point is `None` where a kick has torn it from the view. Under gravity
    /// each has its own quickest light, while a small object is traced whole along its centre's.
    #[inline]
    pub fn points(&self) -> impl Iterator<Item = (&'v str, Option<Sighting>)> + '_ {
        let graph = self.graph().into_iter();
        graph.flat_map(move |graph| {
            graph
                .names
                .iter()
                .enumerate()
                .map(move |(point, name)| (name.as_str(), self.point(graph, point)))
        })
    }

    /// Its point with this index.
    pub(super) fn numbered_point(&self, point: usize) -> Option<Sighting> {
        self.point(self.graph()?, point)
    }

    /// Its edges, in the order in which they were described.
    pub fn edges(&self) -> impl Iterator<Item = EdgeState<'v>> + '_ {
        self.graph()
            .into_iter()
            .flat_map(move |graph| (0..graph.edges.len()).map(move |edge| self.edge(graph, edge)))
    }

    fn edge(&self, graph: &'v Graph, edge: usize) -> EdgeState<'v> {
        let ends = [graph.edges[edge].from, graph.edges[edge].to];
        let (strain, broken) = match self.elastic() {
            Some(elastic) => {
                let link = elastic.springs[edge];
                let time = match ends.map(|point| self.point(graph, point)) {
                    [Some(from), Some(to)] => from.time.midpoint(to.time),
                    _ => self.view.eye.time_of(&self.centre),
                };
                self.view.link_at(link, time).unwrap_or((0.0, true))
            }
            None => {
                let first = match self.body().spin() {
                    Some(Spin::Scripted(rates)) => rates.first(),
                    _ => self.spin(),
                };
                (
                    graph.spin_strain(edge, self.centre.tau, [first, self.spin()], self.source.c()),
                    false,
                )
            }
        };
        EdgeState {
            from: &graph.names[ends[0]],
            to: &graph.names[ends[1]],
            strain,
            broken,
            is_in_loop: graph.edges[edge].outside != 0.0,
        }
    }
}
