//! Free bodies that are linked to each other, and the frame in which their links are measured.
//!
//! With V a group's velocity and Gamma its Lorentz factor, the group follows the Lagrangian
//!
//!   L = - sum m c^2 / gamma  -  sum U(|stretch_V(x_b - x_a)|) / Gamma.
//!
//! V is constant while the group is left alone, so L conserves energy and momentum, and leapfrog
//! keeps both. The shape at rest is contracted and the ringing is dilated, exactly; what is left
//! out is the tilt of simultaneity across the group, of order V w / c^2 for inner speeds w.

use super::{Partition, SHORTEST_TICK, TICK};
use crate::body::BodyId;
use crate::contact::SolverBodies;
use crate::spacetime::{FourVector, FourVelocity};
use crate::{DVec2, World};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Group {
    pub links: Vec<usize>,
    /// In order.
    members: Vec<BodyId>,
    pub frame: FourVelocity,
    /// The momentum from which the frame was last worked out.
    momentum: DVec2,
    /// Whether that is still its momentum, with no impact on its way across.
    is_left_alone: bool,
}

impl World {
    pub(super) fn regroup(&mut self) {
        let links = &self.forces.links;
        let whole: Vec<usize> = (0..links.len()).filter(|&index| links[index].is_whole()).collect();
        let mut sets = Partition::new(whole.len());
        let mut first_links = BTreeMap::new();
        for (place, &index) in whole.iter().enumerate() {
            for id in links[index].ends.into_iter().filter_map(|end| self.yielding_body(end)) {
                sets.join(place, *first_links.entry(id).or_insert(place));
            }
        }
        let group = |places: Vec<usize>| {
            let indices: Vec<_> = places.into_iter().map(|place| whole[place]).collect();
            let mut members: Vec<_> = indices
                .iter()
                .flat_map(|&index| links[index].ends)
                .filter_map(|end| self.yielding_body(end))
                .collect();
            members.sort_unstable();
            members.dedup();
            Group {
                links: indices,
                members,
                frame: FourVelocity::REST,
                momentum: DVec2::NAN,
                is_left_alone: false,
            }
        };
        self.forces.groups = sets.into_sets().into_iter().map(group).collect();
        self.forces.groups_are_stale = false;
    }

    /// Makes up for the tilt that the Lagrangian leaves out, as far as it would carry an elastic body
    /// off its course. By itself the centre of energy moves at
    ///
    ///   (P c^2 + sum over springs of (F_a.V)(x_a - x_b) + V U / Gamma) / E,
    ///
    /// and it should move at V. A shift of the whole group changes neither energy nor momentum.
    pub(super) fn keep_course(&self, solver_bodies: &mut SolverBodies, tick: f64) {
        let c = self.c();
        for group in self
            .forces
            .groups
            .iter()
            .filter(|group| group.is_left_alone && group.frame != FourVelocity::REST)
        {
            let links = || group.links.iter().map(|&index| &self.forces.links[index]);
            let slots: Option<Vec<_>> =
                group.members.iter().map(|&id| solver_bodies.find(id)).collect();
            let Some(slots) = slots.filter(|_| links().all(|link| link.pushes)) else { continue };
            let (beta, mut energy, mut flow) = (group.frame.beta(), 0.0, DVec2::ZERO);
            for solver_body in slots.iter().map(|&slot| &solver_bodies.list[slot]) {
                energy += solver_body.mass * solver_body.velocity.gamma();
                flow += (solver_body.velocity.proper() - beta * solver_body.velocity.gamma())
                    * solver_body.mass;
            }
            for link in links() {
                let apart = self.present(link.ends[0]).0 - self.present(link.ends[1]).0;
                let force = group.frame.stretch(group.frame.stretch(apart).normalize_or_zero())
                    * (-link.tension / group.frame.gamma());
                flow += apart * (force.dot(beta) / (c * c));
                energy += link.energy() / (group.frame.gamma() * c * c);
            }
            if flow.length() > 1e-10 * energy {
                slots.into_iter().for_each(|slot| {
                    solver_bodies.list[slot].start.frame.origin.position -=
                        flow * (c * tick / energy)
                });
            }
        }
    }

    /// Halves the tick twice for accuracy, and further as far as stability needs. It never grows
    /// again, since a changing step would spoil leapfrog's hold on the energy.
    pub(super) fn choose_tick(&mut self) {
        let Some(newest) = self.forces.links.last() else { return };
        for id in
            newest.ends.into_iter().filter_map(|end| self.yielding_body(end)).collect::<Vec<_>>()
        {
            // As if all its links were like the newest, and pulled on bodies as light as itself.
            let newest = &self.forces.links[self.forces.links.len() - 1];
            let share = 2.0 * f64::from(self.body(id).ties) / self.body(id).mass;
            let (ringing, slowing) = ((newest.stiffness * share).sqrt(), newest.damping * share);
            let tick = &mut self.forces.tick;
            while *tick > SHORTEST_TICK
                && (ringing.max(slowing) * *tick > 0.5
                    || (ringing * *tick > 0.04 && *tick > 0.3 * TICK))
            {
                *tick /= 2.0;
            }
        }
        self.forces.next_tick = self.forces.next_tick.min(self.forces.tick_after(self.now));
    }

    /// Moves each group's frame to its centre of momentum, or to its anchor if it is a chain of ropes.
    /// An impact counts only once sound, or along ropes light, could have crossed the group: the far
    /// end must not feel it sooner through a change of contraction.
    pub(super) fn reframe(&mut self, solver_bodies: &SolverBodies) {
        let (mut groups, impacts) =
            (std::mem::take(&mut self.forces.groups), std::mem::take(&mut self.forces.impacts));
        for group in groups.iter_mut().filter(|group| group.members.len() > 1) {
            let links = || group.links.iter().map(|&index| &self.forces.links[index]);
            let anchor =
                links().flat_map(|link| link.ends).find(|&end| self.yielding_body(end).is_none());
            if let Some(anchor) = anchor.filter(|_| links().all(|link| !link.pushes)) {
                group.frame = self.present(anchor).1;
                continue;
            }
            let (mut total, mut scale) = (FourVector::ZERO, 0.0);
            let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
            for &id in &group.members {
                let (frame, mass) = solver_bodies.find(id).map_or_else(
                    || (self.moment(id).frame, self.mass_with_load(id)),
                    |slot| (solver_bodies.list[slot].start.frame, solver_bodies.list[slot].mass),
                );
                total = total + frame.velocity.vector() * mass;
                scale += mass * frame.velocity.proper().length();
                (low, high) = (low.min(frame.origin.position), high.max(frame.origin.position));
            }
            let centre = FourVelocity::along(total);
            group.is_left_alone = total.space.distance(group.momentum) <= 1e-10 * scale;
            let news_speed = self.c() * if links().any(|link| link.pushes) { 0.25 } else { 1.0 };
            let heard_before = self.now - low.distance(high) / news_speed;
            for &impact in impacts.iter().filter(|impact| {
                impact.1 > heard_before && group.members.binary_search(&impact.0).is_ok()
            }) {
                total = total - impact.2;
                self.forces.impacts.push(impact);
            }
            let is_same = total.space.distance(group.momentum) <= 1e-10 * scale;
            if is_same || total.interval() >= 0.0 {
                continue;
            }
            // Energy that an impact brought may have gone into the springs since, and what is left
            // without it can be all but light. So the frame strays no farther than it has, or a member.
            let off_centre = |velocity: FourVelocity| velocity.relative_to(centre).gamma();
            let (frame, members) = (FourVelocity::along(total), group.members.iter());
            let mut known = members.map(|&id| self.moment(id).frame.velocity).chain([group.frame]);
            if known.any(|velocity| off_centre(frame) <= off_centre(velocity) * (1.0 + 1e-9)) {
                (group.frame, group.momentum) = (frame, total.space);
            }
        }
        self.forces.groups = groups;
    }
}
