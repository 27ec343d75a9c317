//! Free bodies that are linked to each other, and the frame in which their links are measured.
//!
//! With V a group's velocity and Gamma its Lorentz factor, the group follows the Lagrangian
//!
//!   L = - sum m c^2 / gamma  -  sum U(|stretch_V(x_b - x_a)|) / Gamma.
//!
//! V is constant while the group is left alone, so L conserves energy and momentum, and leapfrog
//! keeps both. The shape at rest is contracted and the ringing is dilated, exactly; what is left
//! out is the tilt of simultaneity across the group, of order V w / c^2 for inner speeds w.

use super::{LinkId, Links};
use crate::DVec2;
use crate::body::{Bodies, BodyId, Impulse, SolverBodies, TickLevel};
use crate::common::UnionFind;
use crate::prediction::Predictor;
use crate::spacetime::{FourVector, FourVelocity};
use std::collections::BTreeMap;

/// Radians of ringing in a step. At the first, leapfrog has a frequency right to 1e-4. It is stable up to
/// four times the second.
const ACCURATE_RINGING: f64 = 0.04;
const STABLE_RINGING: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Group {
    pub links: Vec<LinkId>,
    /// The bodies that the links move, in order of id.
    members: Vec<BodyId>,
    /// Whether its members have been given the steps that its links need.
    has_steps: bool,
    /// Whether the tick that is being run kicks it.
    pub is_due: bool,
    /// The group's velocity V: the frame in which its links are measured.
    pub frame: FourVelocity,
    /// The momentum from which the frame was last worked out.
    momentum: DVec2,
    /// Whether the group still has that momentum, with no impact on its way across.
    is_left_alone: bool,
}

impl Links {
    /// Marks the groups that a tick of `level` kicks, and gives the members of each the same level.
    pub fn update_groups(&mut self, bodies: &mut Bodies, level: TickLevel) {
        for group in &mut self.groups {
            let members = group.members.iter().copied();
            let is_due = |id: BodyId| bodies[id].tick_level == level && !bodies[id].skips_a_tick;
            // Members that are all in a manoeuvre are not stepped, but their links must notice them.
            let shares = |bodies: &mut Bodies| {
                [level, TickLevel::LOWEST].contains(&bodies.share_tick_level(members.clone()))
            };
            group.is_due = members.clone().any(is_due) && shares(bodies);
        }
    }

    /// The members of each group that is due.
    pub fn groups_due(&self) -> impl Iterator<Item = &[BodyId]> {
        self.groups.iter().filter(|group| group.is_due).map(|group| &group.members[..])
    }

    /// The longest step for a group of these links.
    fn longest_step(&self, bodies: &Bodies, links: &[LinkId]) -> f64 {
        let mut fastest = [0.0_f64; 2];
        for link in links.iter().map(|&link| &self.all[link]) {
            for id in link.ends.into_iter().filter_map(|end| end.yielding_body(bodies)) {
                // As if all the body's links were like this one, and pulled on bodies as light as itself.
                let share = 2.0 * f64::from(bodies[id].link_count) / bodies[id].mass;
                fastest = [
                    fastest[0].max((link.stiffness * share).sqrt()),
                    fastest[1].max(link.damping * share),
                ];
            }
        }
        // A mesh of n links has modes that are sqrt(n) times slower than its fastest.
        let ringing = (ACCURATE_RINGING * (links.len() as f64).sqrt()).min(STABLE_RINGING);
        (ringing / fastest[0]).min(STABLE_RINGING / fastest[1])
    }

    /// Rebuilds the groups as the islands of the intact links, if those have changed, and shortens their
    /// steps as far as their stiffness and damping need.
    #[inline]
    pub fn regroup(&mut self, bodies: &mut Bodies) {
        if std::mem::take(&mut self.groups_are_stale) {
            self.rebuild_groups(bodies);
            for index in 0..self.groups.len() {
                if std::mem::replace(&mut self.groups[index].has_steps, true) {
                    continue;
                }
                let lowest =
                    TickLevel::within(self.longest_step(bodies, &self.groups[index].links));
                let group = &self.groups[index];
                let stepped = group.members.iter().filter(|&&id| bodies[id].stepped);
                let level = stepped.map(|&id| bodies[id].tick_level).fold(lowest, Ord::max);
                for &id in &group.members {
                    bodies.set_link_level(id, lowest);
                    bodies.set_tick_level(id, level);
                    bodies.wake_ticks_of(id);
                }
            }
        }
    }

    fn rebuild_groups(&mut self, bodies: &Bodies) {
        let links = &self.all;
        let intact: Vec<_> = links.keys().filter(|&id| links[id].is_intact()).collect();
        let mut sets = UnionFind::new(intact.len());
        let mut first_links = BTreeMap::new();
        for (place, &index) in intact.iter().enumerate() {
            for id in links[index].ends.into_iter().filter_map(|end| end.yielding_body(bodies)) {
                sets.join(place, *first_links.entry(id).or_insert(place));
            }
        }
        let mut before: BTreeMap<_, _> =
            self.groups.drain(..).map(|group| (group.links[0], group)).collect();
        let group = |places: Vec<usize>| {
            let indices: Vec<_> = places.into_iter().map(|place| intact[place]).collect();
            let mut members: Vec<_> = indices
                .iter()
                .flat_map(|&index| links[index].ends)
                .filter_map(|end| end.yielding_body(bodies))
                .collect();
            members.sort_unstable();
            members.dedup();
            // A group that is as it was keeps its frame, so that a link elsewhere does not disturb it.
            let unchanged = before
                .remove(&indices[0])
                .filter(|old| old.links == indices && old.members == members);
            unchanged.unwrap_or(Group {
                links: indices,
                members,
                has_steps: false,
                is_due: false,
                frame: FourVelocity::REST,
                momentum: DVec2::NAN,
                is_left_alone: false,
            })
        };
        self.groups = sets.into_sets().into_iter().map(group).collect();
        let anchored = self.groups.extract_if(.., |group| group.members.is_empty());
        self.anchored = anchored
            .flat_map(|group| group.links)
            .filter(|&id| links[id].breaks_at.is_some())
            .collect();
        self.schedule_snap(bodies);
    }

    /// Makes up for the tilt that the Lagrangian leaves out, as far as it would carry an elastic body
    /// off its course. By itself the centre of energy moves at
    ///
    ///   (P c^2 + sum over springs of (F_a.V)(x_a - x_b) + V U / Gamma) / E,
    ///
    /// and it should move at V. A shift of the whole group changes neither energy nor momentum.
    pub fn correct_drift(
        &self,
        bodies: &Bodies,
        predictor: &Predictor,
        solver_bodies: &mut SolverBodies,
        level: TickLevel,
    ) {
        let (c, tick) = (bodies.c(), level.step());
        for group in self.groups.iter().filter(|group| {
            group.is_due && group.is_left_alone && group.frame != FourVelocity::REST
        }) {
            let links = || group.links.iter().map(|&index| &self.all[index]);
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
                let apart = link.ends[0].now(bodies).0 - link.ends[1].now(bodies).0;
                let force = group.frame.stretch(group.frame.stretch(apart).normalize_or_zero())
                    * (-link.tension / group.frame.gamma());
                flow += apart * (force.dot(beta) / (c * c));
                energy += link.energy / (c * c);
                let mean =
                    link.ends[0].now(bodies).1.beta().midpoint(link.ends[1].now(bodies).1.beta());
                flow += (mean - beta) * (link.energy / (c * c));
            }
            // A shift is not searched for impacts, so it is made only in the clear.
            let shift = flow * (c * tick / energy);
            let mut colliders = group.members.iter().flat_map(|&id| bodies.colliders(id));
            if flow.length() > 1e-10 * energy
                && colliders.all(|id| predictor.is_clear(bodies, id, 2.0 * shift.length()))
            {
                slots
                    .into_iter()
                    .for_each(|slot| solver_bodies.list[slot].start.frame.origin.position -= shift);
            }
        }
    }

    /// Moves each group's frame to its centre of momentum, or to its anchor if it is a chain of ropes.
    /// An impact counts only once sound, or along ropes light, could have crossed the group: the far
    /// end must not feel it sooner through a change of contraction.
    pub fn update_frames(&mut self, bodies: &mut Bodies, solver_bodies: &SolverBodies) {
        let mut impulses = std::mem::take(&mut self.impulses);
        impulses.append(&mut bodies.take_impulses());
        let is_for_later = |impulse: &mut Impulse| {
            bodies[impulse.body].link_count > 0 && solver_bodies.find(impulse.body).is_none()
        };
        self.impulses.extend(impulses.extract_if(.., is_for_later));
        for group in self.groups.iter_mut().filter(|group| group.is_due && group.members.len() > 1)
        {
            let links = || group.links.iter().map(|&index| &self.all[index]);
            let anchor =
                links().flat_map(|link| link.ends).find(|&end| end.yielding_body(bodies).is_none());
            if let Some(anchor) = anchor.filter(|_| links().all(|link| !link.pushes)) {
                group.frame = anchor.now(bodies).1;
                continue;
            }
            let (mut total, mut scale) = (FourVector::ZERO, 0.0);
            let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
            for &id in &group.members {
                let (frame, mass) = solver_bodies.find(id).map_or_else(
                    || (bodies.moment(id).frame, bodies.mass_with_load(id)),
                    |slot| (solver_bodies.list[slot].start.frame, solver_bodies.list[slot].mass),
                );
                total = total + frame.velocity.vector() * mass;
                scale += mass * frame.velocity.proper().length();
                (low, high) = (low.min(frame.origin.position), high.max(frame.origin.position));
            }
            total.ct += links().map(|link| link.energy).sum::<f64>() / bodies.c().powi(2);
            let centre = FourVelocity::along(total);
            group.is_left_alone = total.space.distance(group.momentum) <= 1e-10 * scale;
            // The stiffness of springs is capped so that sound is no faster than c/4.
            let signal_speed =
                bodies.c() * if links().any(|link| link.pushes) { 0.25 } else { 1.0 };
            let heard_before = bodies.now() - low.distance(high) / signal_speed;
            for &impulse in impulses.iter().filter(|impulse| {
                impulse.time > heard_before && group.members.binary_search(&impulse.body).is_ok()
            }) {
                total = total - impulse.change;
                self.impulses.push(impulse);
            }
            let is_same = total.space.distance(group.momentum) <= 1e-10 * scale;
            if is_same || total.interval() >= 0.0 {
                continue;
            }
            // An impact's energy may since have gone into the springs, and the four-momentum without it
            // can then be nearly lightlike. So the new frame may be no faster, against the centre of
            // momentum, than the old frame or the fastest member.
            let off_centre = |velocity: FourVelocity| velocity.relative_to(centre).gamma();
            let (frame, members) = (FourVelocity::along(total), group.members.iter());
            let mut known =
                members.map(|&id| bodies.moment(id).frame.velocity).chain([group.frame]);
            if known.any(|velocity| off_centre(frame) <= off_centre(velocity) * (1.0 + 1e-9)) {
                (group.frame, group.momentum) = (frame, total.space);
            }
        }
    }
}
