//! The one object that a pilot can hold. It is held by its centre, at the carrier's own, so it
//! shares the carrier's worldline and its centre never jumps.

use super::Pilot;
use crate::body::{BodyId, Role};
use crate::contact::{Collider, Ignore};
use crate::shape::undoing;
use crate::spacetime::{Drive, FourVelocity, Frame, Moment};
use crate::world::Join;
use crate::{DVec2, ObjectId, Who, World};

/// How far from the carrier's rim an object can be picked up, in the carrier's radii.
const ARM: f64 = 3.0;
/// A load that overlaps solid things on both sides by this part of its size is dropped.
const WEDGED: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Load {
    body: BodyId,
    /// `None` while it is still on its way.
    grip: Option<Grip>,
}

#[derive(Clone, Copy, Debug)]
struct Grip {
    /// Of its axes against the carrier's.
    turn: DVec2,
    /// Of its clock against the carrier's.
    lead: f64,
    /// The world time at which it was last checked for overlaps.
    checked: f64,
}

impl Load {
    pub fn checked(self) -> Option<f64> {
        self.grip.map(|grip| grip.checked)
    }
}

impl Pilot {
    pub fn held(&self) -> Option<BodyId> {
        self.load.map(|load| load.body)
    }
}

impl World {
    /// The object that the player holds or is picking up.
    pub fn load(&self) -> Option<ObjectId> {
        self.pilot(Who::Player)?.load()
    }

    /// The object that [`Input::Use`](crate::Input::Use) would pick up now.
    pub fn within_reach(&self) -> Option<ObjectId> {
        let pilot = self.pilots.get(Who::Player).ok().filter(|pilot| pilot.load.is_none())?;
        self.nearest_portable(pilot.body, self.time).map(ObjectId)
    }

    /// The body that shares the frame of `id`.
    #[inline]
    pub(crate) fn load_of(&self, id: BodyId) -> Option<BodyId> {
        let load = self.pilots.of(id)?.load?;
        load.grip.map(|_| load.body)
    }

    /// The body whose motion `id` shares: the carrier for its load, and else itself.
    #[inline]
    pub(crate) fn root(&self, id: BodyId) -> BodyId {
        let body = self.body(id);
        if body.role == Role::Carried { body.family } else { id }
    }

    /// A body's mass with that of its load.
    #[inline]
    pub(crate) fn mass_with_load(&self, id: BodyId) -> f64 {
        self.body(id).mass + self.load_of(id).map_or(0.0, |load| self.body(load).mass)
    }

    /// Multiplies the mass of a body and of its load.
    #[inline]
    pub(crate) fn heat(&mut self, id: BodyId, factor: f64) {
        for id in [Some(id), self.load_of(id)].into_iter().flatten().filter(|_| factor != 1.0) {
            self.set_mass(id, self.body(id).mass * factor);
        }
    }

    fn nearest_portable(&self, carrier: BodyId, time: f64) -> Option<BodyId> {
        let c = self.c();
        let is_held = |id| self.pilots.iter().any(|pilot| pilot.held() == Some(id));
        let (hands, size) =
            (self.body(carrier).at(time, c).frame.origin.position, self.body(carrier).size());
        let portable = (0..)
            .zip(&self.bodies)
            .filter(|(id, body)| body.portable && !is_held(*id) && body.ended().is_none());
        let within_reach = portable.filter_map(|(id, body)| {
            let Moment { frame, tau } = body.at(time, c);
            let (centre, mut distance) = (frame.origin.position, f64::INFINITY);
            let offset = frame.velocity.stretch(hands - centre);
            if let Some(graph) = &body.graph {
                let turn = frame.turn.rotate(graph.turn(tau));
                let drawn = undoing(turn).rotate(offset);
                distance = (0..graph.edges.len())
                    .map(|edge| graph.curve(edge, tau).distance(drawn))
                    .fold(distance, f64::min);
            }
            distance = distance.min(offset.length() - body.radius);
            let is_barrier =
                |collider| !matches!(collider, Collider::Body(other) if self.body(other).yields());
            (distance <= (1.0 + ARM) * size
                && self.cast((hands, centre), time, is_barrier).is_none())
            .then_some((distance, id))
        });
        within_reach.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
    }

    pub(super) fn use_nearest(&mut self, who: Who) {
        if self.pilots[who].load.is_some() {
            return self.drop_load(who);
        }
        let Some(id) = self.nearest_portable(self.pilots[who].body, self.now) else { return };
        let pilot = &mut self.pilots[who];
        pilot.load = Some(Load { body: id, grip: None });
        let body = &mut self.bodies[id as usize];
        (body.role, body.family, body.pressed) = (Role::Lifted, pilot.body, 0);
        self.change_hands(id);
    }

    pub(super) fn drop_load(&mut self, who: Who) {
        let carrier = self.pilots[who].body;
        let Some(load) = self.pilots[who].load.take() else { return };
        let body = self.body_mut(load.body);
        (body.role, body.family, body.drive) = (Role::Free, load.body, Drive::default());
        self.ignore_pair(
            load.body,
            Collider::Body(carrier),
            Ignore::All(self.body(load.body).reach() + self.body(carrier).reach()),
        );
        self.change_hands(load.body);
    }

    fn change_hands(&mut self, id: BodyId) {
        self.disturbances += 1;
        self.forces.regroup_soon();
        self.forces.forget_bias(id);
        self.relaunch(id);
    }

    /// Gives the load the piece of worldline that the carrier has just begun.
    pub(crate) fn lead_load(&mut self, who: Who, join: Join) {
        let Pilot { body: carrier, load: Some(Load { body: id, grip: Some(grip) }), .. } =
            self.pilots[who]
        else {
            return;
        };
        let (leader, stepped) = (self.body(carrier).worldline.last(), self.body(carrier).stepped);
        let frame = Frame { turn: leader.start().turn.rotate(grip.turn), ..*leader.start() };
        let (tau, mut drive) = (leader.start_tau() + grip.lead, self.body(carrier).drive);
        drive.thrust = undoing(grip.turn).rotate(drive.thrust);
        let piece =
            if stepped { self.glide(frame, tau) } else { self.spacetime.launch(frame, tau, drive) };
        self.add_piece(id, piece, join);
    }

    /// Draws a lifted object toward the carrier, and grips it when it gets there.
    pub(super) fn tend_load(&mut self, who: Who, tick: f64) -> bool {
        let Pilot { body: carrier, load: Some(load), .. } = self.pilots[who] else { return false };
        if load.grip.is_some() {
            self.check_load(who);
            return false;
        }
        let (hands, lifted, c) = (self.moment(carrier), self.moment(load.body), self.c());
        let chart = self.spacetime.chart(hands.frame.origin.position);
        let apart = chart.to_local(hands.frame.origin.position - lifted.frame.origin.position);
        let pace = (0.5 * c).min(30.0 * self.body(carrier).size());
        let remaining = hands.frame.velocity.stretch(apart);
        let step = pace * tick * chart.lapse / hands.frame.velocity.gamma();
        if remaining.length() > step {
            let toward = FourVelocity::from_beta(remaining.normalize() * (pace / c))
                .unwrap_or(FourVelocity::REST);
            let frame = lifted.frame.boosted_to(hands.frame.velocity.compose(toward));
            // It comes straight in, so that how it was fetched does not turn it.
            self.set_course(
                load.body,
                Moment { frame: Frame { turn: lifted.frame.turn, ..frame }, ..lifted },
                Join::Smooth,
            );
            return true;
        }
        let back = undoing(hands.frame.turn);
        let grip = Grip {
            turn: back.rotate(lifted.frame.turn),
            lead: lifted.tau - hands.tau,
            checked: f64::NEG_INFINITY,
        };
        self.pilots[who].load = Some(Load { grip: Some(grip), ..load });
        let body = self.body_mut(load.body);
        (body.role, body.stepped) = (Role::Carried, false);
        self.forces.regroup_soon();
        self.relaunch(carrier);
        true
    }

    /// A load that has grown into something solid pushes the carrier clear, or is dropped if there is
    /// no room for it.
    pub(super) fn check_load(&mut self, who: Who) {
        let pilot = &mut self.pilots[who];
        let Some(Load { body: id, grip: Some(grip) }) = &mut pilot.load else { return };
        grip.checked = self.now;
        let (id, carrier, mut normals) = (*id, pilot.body, Vec::new());
        let depth = WEDGED * self.body(id).size();
        self.visit_contacts(id, 0.0, |_, touch| {
            normals.extend((touch.gap < -depth).then_some(touch.normal))
        });
        if normals.iter().any(|a| normals.iter().any(|b| a.dot(*b) < -0.5)) {
            self.drop_load(who);
        } else if !normals.is_empty() && self.body(carrier).pressed == 0 {
            self.stop_autopilot(carrier);
            self.press(carrier);
            self.relaunch(carrier);
        }
    }
}
