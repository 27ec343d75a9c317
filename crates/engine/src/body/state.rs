//! One body's state: its worldline, mass and shape, and the role that says what moves it.

use super::BodyId;
use super::jump::Jumps;
use super::load::Grip;
use super::motor::Motor;
use super::script::Script;
use super::sleep::IslandId;
use super::spin::{Spin, spin_mass};
use super::ticks::TickLevel;
use crate::common::{Groups, Look, Window};
use crate::shape::Graph;
use crate::spacetime::{Drive, FourVelocity, Moment, Worldline};
use crate::{DVec2, Event};
use glam::DMat2;
use std::sync::Arc;

/// Anything with a worldline. The fields that a bounce reads come first, and `repr(C)` keeps them together
/// in the cache.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Body {
    pub worldline: Worldline,
    /// Its rest mass, without the energy of its spin.
    pub mass: f64,
    /// The part of `mass` that sits on its hoop; 0 unless it turns.
    pub hoop: f64,
    /// The radius of its solid disc; 0 if it has none.
    pub radius: f64,
    pub restitution: f64,
    pub friction: f64,
    pub bounces: BounceRecord,
    /// The last batch of the change log that it was in.
    pub changed_in: u64,
    pub extras: Option<Box<BodyExtras>>,
    pub graph: Option<Arc<Graph>>,
    pub role: Role,
    /// Bodies of one family do not collide: the parts of an elastic body, or a pilot with its
    /// hook and load.
    pub family: BodyId,
    /// How many ropes, springs and hinges are tied to it.
    pub link_count: u32,
    /// How many more ticks the body counts as in resting contact, unless a contact presses on it again.
    pub pressed: u8,
    /// Whether its forces are applied as kicks at the world's ticks.
    pub stepped: bool,
    /// Whether the last tick has seen to all its contacts until the next, so that none need be predicted.
    pub is_calm: bool,
    /// Whether it is on the course that its heap has set.
    pub is_in_heap: bool,
    /// For how many more ticks it stays in a heap, however small.
    pub heap_grace: u8,
    /// For how many ticks in a row it has hardly moved.
    pub still_ticks: u8,
    /// It counts only while the body is stepped or its shape lags.
    pub tick_level: TickLevel,
    /// The lowest level that its ropes and springs allow.
    pub link_level: TickLevel,
    /// Whether its last kick has already covered the next tick of its level.
    pub skips_a_tick: bool,
    pub portable: bool,
    pub opaque: bool,
    pub mirror: bool,
    pub has_device: bool,
    /// Whether its device has made it let things through.
    pub passable: bool,
    /// Whether its disc is only drawn, and stops nothing.
    pub has_ghost_disc: bool,
    /// Whether it only notices what overlaps it, and stops nothing.
    pub is_sensor: bool,
    /// Whether its closed outline has an inside, though it is scripted.
    pub is_block: bool,
    pub groups: Groups,
    /// How many bodies have been spawned into its slot, with itself; 0 for one that the world was built with.
    pub generation: u32,
    /// The height that a jump must clear.
    pub height: f64,
    pub drive: Drive,
    /// The acceleration that ropes and springs gave it at the last tick, in m/s².
    pub link_acceleration: DVec2,
}

/// What contacts remember of a body's latest bounces.
#[derive(Clone, Copy, Debug)]
pub struct BounceRecord {
    /// The world time of the last bounce.
    pub time: f64,
    /// The other body in that bounce; the body itself for a wall.
    pub partner: BodyId,
    /// How many bounces have followed each other with hardly any motion between them.
    pub burst: u32,
    /// Whether that burst has been cut short as a jam.
    pub is_jammed: bool,
}

impl BounceRecord {
    pub fn new(time: f64, partner: BodyId) -> Self {
        Self { time, partner, burst: 0, is_jammed: false }
    }
}

/// State that few bodies need. It is boxed so that the bodies of a gas stay small.
#[derive(Clone, Debug, Default)]
pub struct BodyExtras {
    pub script: Option<Script>,
    pub motor: Option<Motor>,
    /// Only a pilot's body has a `grip` or `jumps`.
    pub grip: Option<Grip>,
    pub jumps: Option<Jumps>,
    /// The struts that end at a particle.
    pub struts: Vec<BodyId>,
    /// The last batch of the change log in which a device learned something of it.
    pub observed_in: u64,
    /// Clock readings at which the mass changed, each with the mass before.
    pub earlier_masses: Vec<(f64, f64)>,
    /// `None` while it has never spun.
    pub spin: Option<Spin>,
    /// The map of its rest coordinates that gives it the collision shape that it had before a kick.
    pub lag: Option<DMat2>,
    /// The island in which it sleeps.
    pub island: Option<IslandId>,
    /// The bodies that it is hinged to, and so does not collide with.
    pub hinged_to: Vec<BodyId>,
    /// The closed outlines that it started within, and stays within.
    pub cargo_of: Vec<BodyId>,
    pub has_cargo: bool,
    /// The objects that it passes through.
    pub ignored: Vec<BodyId>,
    /// Whether it has started in an overlap, and is still being eased out.
    pub is_parting: bool,
    /// The torque that it holds, over `R c`.
    pub torque: f64,
    pub user_data: u128,
    /// Whether it is a wall that was spawned.
    pub is_wall: bool,
    /// For the past that a body left behind when it was moved at once, that body.
    pub past_of: Option<BodyId>,
    /// The reading of its clock before which it has no past, since it was spawned or moved then.
    pub born: Option<f64>,
    /// While it is unborn, the body whose decay will make it.
    pub parent: Option<BodyId>,
    pub decays: bool,
    /// Whether all its past is kept, for a named event.
    pub is_recorded: bool,
    /// The reading of its clock when it ended.
    pub ended: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Scripted,
    Free,
    /// The centre of an elastic body. It follows its particles.
    Elastic,
    /// A point of an elastic body. `span` is the length of the body's shortest edge.
    Particle {
        span: f64,
    },
    /// The solid part of an elastic edge, between two particles.
    Strut {
        ends: [BodyId; 2],
    },
    /// Being drawn toward the pilot who is picking it up.
    Lifted,
    /// Held by a pilot, whose frame it shares.
    Carried,
    /// The grapple's hook in flight.
    Hook,
    /// A pulse of light, or a photon.
    Light,
}

impl Body {
    pub fn new(id: BodyId, role: Role, worldline: Worldline, mass: f64) -> Self {
        Self {
            worldline,
            role,
            mass,
            hoop: 0.0,
            radius: 0.0,
            restitution: 1.0,
            friction: 0.0,
            height: f64::INFINITY,
            graph: None,
            drive: Drive { supported: role == Role::Scripted, ..Drive::default() },
            family: id,
            link_count: 0,
            pressed: 0,
            stepped: false,
            is_calm: false,
            is_in_heap: false,
            heap_grace: 0,
            still_ticks: 0,
            tick_level: TickLevel::default(),
            link_level: TickLevel::LOWEST,
            skips_a_tick: false,
            portable: false,
            opaque: false,
            mirror: false,
            has_device: false,
            passable: false,
            has_ghost_disc: false,
            is_sensor: false,
            is_block: false,
            groups: Groups::ALL,
            generation: 0,
            bounces: BounceRecord::new(f64::NEG_INFINITY, id),
            link_acceleration: DVec2::ZERO,
            changed_in: 0,
            extras: None,
        }
    }

    /// Marks it as having no past before its clock read 0.
    pub fn spawned(mut self) -> Self {
        self.extras_mut().born = Some(0.0);
        self
    }

    /// A copy with another id and worldline.
    pub fn copied_as(&self, id: BodyId, worldline: Worldline) -> Self {
        let bounces = BounceRecord::new(f64::NEG_INFINITY, id);
        Self { worldline, family: id, bounces, ..self.clone() }
    }

    #[inline]
    pub fn motor(&self) -> Option<&Motor> {
        self.extras.as_ref()?.motor.as_ref()
    }

    pub fn observed_in(&self) -> u64 {
        self.extras.as_ref().map_or(0, |extras| extras.observed_in)
    }

    pub fn extras_mut(&mut self) -> &mut BodyExtras {
        self.extras.get_or_insert_default()
    }

    /// The reading of the body's clock when it ended, if it has.
    #[inline]
    pub fn ended(&self) -> Option<f64> {
        self.extras.as_ref()?.ended
    }

    #[inline]
    pub fn script(&self) -> Option<&Script> {
        self.extras.as_ref()?.script.as_ref()
    }

    /// The body whose decay will make it, while it is unborn.
    #[inline]
    pub fn parent(&self) -> Option<BodyId> {
        self.extras.as_ref()?.parent
    }

    #[inline]
    pub fn decays(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.decays)
    }

    #[inline]
    pub fn is_recorded(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.is_recorded)
    }

    pub fn is_spawned(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.born.is_some())
    }

    #[inline]
    pub fn past_of(&self) -> Option<BodyId> {
        self.extras.as_ref()?.past_of
    }

    #[inline]
    pub fn born(&self) -> Option<f64> {
        self.extras.as_ref()?.born
    }

    pub fn is_wall(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.is_wall)
    }

    #[inline]
    pub fn is_parting(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.is_parting)
    }

    pub fn user_data(&self) -> u128 {
        self.extras.as_ref().map_or(0, |extras| extras.user_data)
    }

    /// Whether it belongs to an object without being one.
    #[inline]
    pub fn is_part(&self) -> bool {
        matches!(self.role, Role::Particle { .. } | Role::Strut { .. } | Role::Hook)
    }

    /// Whether nothing that happens in the world can change it, so that its worldline holds for the future too.
    #[inline]
    pub fn is_preordained(&self) -> bool {
        matches!(self.role, Role::Scripted | Role::Light)
            && !(self.has_device || self.is_photon() || self.decays())
    }

    /// The world time up to which a scripted body's worldline is final.
    #[inline]
    pub fn final_until(&self) -> f64 {
        self.script()
            .map_or(f64::INFINITY, Script::final_until)
            .min(self.worldline.last().end_time())
    }

    #[inline]
    pub fn exists_at(&self, tau: f64) -> bool {
        (self.extras.as_ref()).is_none_or(|extras| {
            extras.born.is_none_or(|born| tau >= born) && extras.ended.is_none_or(|end| tau < end)
        })
    }

    /// Drops the pieces that end at a stale event, and the masses and spins that it had in them.
    pub(super) fn forget_while(&mut self, is_stale: impl Fn(Event) -> bool) {
        self.worldline.forget_while(is_stale);
        let oldest = self.worldline.piece(0).start_tau();
        if let Some(extras) = &mut self.extras {
            extras.earlier_masses.retain(|change| change.0 >= oldest);
            extras.spin.iter_mut().for_each(|spin| spin.forget_before(oldest));
        }
    }

    /// Its rest mass, with the energy of its spin, when its clock read `tau`.
    pub fn mass_at(&self, tau: f64) -> f64 {
        let earlier = self.extras.as_ref().map_or(&[][..], |extras| &extras.earlier_masses);
        earlier
            .get(earlier.partition_point(|change| change.0 <= tau))
            .map_or(self.mass, |change| change.1)
            + spin_mass(self.hoop, self.spin_momentum(tau))
    }

    #[inline]
    pub fn solid_graph(&self) -> Option<&Graph> {
        self.graph.as_deref().filter(|graph| graph.solid && self.role != Role::Elastic)
    }

    #[inline]
    pub fn has_solid_disc(&self) -> bool {
        self.radius > 0.0 && !self.has_ghost_disc
    }

    #[inline]
    pub fn is_solid(&self) -> bool {
        (self.has_solid_disc() || self.solid_graph().is_some())
            && self.role != Role::Lifted
            && !(self.passable || self.is_sensor)
            && self.ended().is_none()
    }

    /// Whether it only finds what it touches, and never pushes it.
    #[inline]
    pub fn is_probe(&self) -> bool {
        self.role == Role::Hook
    }

    #[inline]
    pub fn is_strut(&self) -> bool {
        matches!(self.role, Role::Strut { .. })
    }

    /// Whether it has a closed solid outline with an inside. That of a scripted body is usually a room.
    pub fn is_filled(&self) -> bool {
        (self.yields() || self.is_block)
            && self.solid_graph().is_some_and(|graph| !graph.outline.ring.is_empty())
    }

    /// Whether its centre stays in one place for ever.
    pub fn is_fixed(&self) -> bool {
        !self.yields()
            && self.script().is_none()
            && self.worldline.last().start().velocity == FourVelocity::REST
    }

    /// Whether contacts change its motion.
    #[inline]
    pub fn yields(&self) -> bool {
        self.role != Role::Scripted
    }

    /// The rest radius of a circle about the centre that holds all that is solid.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.solid_graph().map_or(self.radius, |graph| graph.reach.max(self.radius))
    }

    /// How far from the centre its own worldline places points. Those of an elastic body have their own.
    #[inline]
    pub fn rigid_reach(&self) -> f64 {
        self.graph.as_ref().filter(|_| self.role != Role::Elastic).map_or(0.0, |graph| graph.reach)
    }

    /// The length against which its gaps and overlaps count as small.
    #[inline]
    pub fn size(&self) -> f64 {
        match self.role {
            Role::Particle { span } => span.max(self.radius),
            Role::Strut { .. } | Role::Hook => f64::INFINITY,
            _ if self.radius > 0.0 => self.radius,
            _ => self.reach(),
        }
    }

    #[inline]
    pub fn at(&self, time: f64, c: f64) -> Moment {
        self.worldline.at_time(time, c)
    }

    /// The reading of its clock at a world time, or when it ended.
    pub fn clock(&self, time: f64, c: f64) -> f64 {
        self.ended().unwrap_or_else(|| self.at(time, c).tau)
    }

    /// The world time at which its clock reads `tau`, if it keeps its course.
    #[inline]
    pub fn time_at_clock(&self, tau: f64, c: f64) -> f64 {
        let index = self.worldline.latest_index(|piece| piece.start_tau() <= tau);
        self.worldline.piece(index).time_at(tau, c)
    }

    /// The two conditions that its clock reads within `window`, at a world time.
    pub fn clock_within(&self, window: Window, time: f64, c: f64) -> [Look; 2] {
        let [early, late] = window.gaps(self.at(time, c).tau);
        let opens =
            window.min.filter(|_| early > 0.0).map_or(time, |min| self.time_at_clock(min, c));
        [
            Look { gap: early, safe: opens - time, smooth: 0.0 },
            Look::lasting(late <= 0.0, f64::INFINITY),
        ]
    }

    /// A copy that goes on from the present, with the past only if its points may still need it.
    pub(super) fn fork(&self) -> Self {
        if self.graph.is_some() || self.has_device || self.role == Role::Scripted {
            return self.clone();
        }
        let worldline = Worldline::new(self.worldline.last().clone());
        let mut fork = Self { worldline, graph: None, extras: self.extras.clone(), ..*self };
        fork.forget_while(|_| true);
        fork
    }
}
