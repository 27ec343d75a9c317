//! The kicks that ropes and springs give at one tick.

use super::end::{End, offset_from_anchor, rest_distance};
use super::state::Link;
use super::{LinkId, Links};
use crate::DVec2;
use crate::body::{Bodies, Role, SolverBodies, TickLevel};
use crate::common::Happening;
use crate::spacetime::{FourVector, FourVelocity};

/// Fixed-point iterations for the velocity half way through the kick, on which damping and a moving
/// anchor's pull depend. Each improves it by one order in the tick.
const PASSES: u32 = 5;
/// A strain below this is rounding, so an undisturbed body stays exactly as it is.
const NO_STRAIN: f64 = 1e-11;
/// Any spring snaps at this strain. At a horizon, or in a crash near c, it would otherwise gain energy
/// without bound.
const MAX_STRAIN: f64 = 1000.0;
/// For the same reason, a rope between free bodies snaps when it holds this many times their rest
/// energy.
const MAX_ENERGY: f64 = 1e6;

/// A link's geometry at this tick.
struct LinkGeometry {
    link: LinkId,
    /// The ends' indices among the solver bodies. The second is `None` for an anchor.
    slots: (usize, Option<usize>),
    /// The velocity of the frame in which the link is measured.
    frame: FourVelocity,
    /// From the second end to the first, in that frame.
    direction: DVec2,
    extension: f64,
    /// The length of the tick on a clock at rest beside the link.
    tick: f64,
    /// The force of gravity on the energy that it holds.
    weight: DVec2,
}

impl LinkGeometry {
    /// The tension, and the part of it that is damping, as the link lengthens at `rate`.
    fn tension(&self, link: &Link, rate: f64, tick: f64) -> (f64, f64) {
        if link.pushes {
            return (link.stiffness * self.extension + link.damping * rate, link.damping * rate);
        }
        // A rope that goes taut or slack within this step is damped for only part of it.
        let taut = if rate == 0.0 {
            0.0
        } else {
            (0.5 + self.extension / (rate.abs() * tick)).clamp(0.0, 1.0)
        };
        let spring = link.stiffness * self.extension.max(0.0);
        let tension = (spring + taut * link.damping * rate).max(0.0);
        (tension, tension - spring)
    }

    /// The force on the first end, the tension, and the power that is lost.
    fn force(
        &self,
        link: &Link,
        velocities: &[FourVelocity],
        tick: f64,
        c: f64,
    ) -> (DVec2, f64, f64) {
        let ours = velocities[self.slots.0];
        let Some(theirs) = self.slots.1.map(|slot| velocities[slot]) else {
            // In the anchor's frame the force is plain; it reaches the world's as a four-force.
            let own = ours.relative_to(self.frame);
            let tension = self.tension(link, c * self.direction.dot(own.beta()), tick).0;
            let four_force =
                FourVector::new(self.direction.dot(own.proper()), self.direction * own.gamma())
                    * -tension;
            return (self.frame.boost(four_force).space / ours.gamma(), tension, 0.0);
        };
        let (gradient, gamma) = (self.frame.stretch(self.direction), self.frame.gamma());
        let lengthening = c * gradient.dot(ours.beta() - theirs.beta());
        let (tension, damping) = self.tension(link, gamma * lengthening, tick / gamma);
        (gradient * (-tension / gamma), tension, damping * lengthening / gamma)
    }
}

impl Links {
    /// Kicks the linked solver bodies, and says whether any link may be different at the next tick.
    pub fn apply_forces(
        &mut self,
        bodies: &mut Bodies,
        happenings: &mut Vec<Happening>,
        solver_bodies: &mut SolverBodies,
        level: TickLevel,
    ) -> bool {
        let (c, tick) = (bodies.c(), level.step());
        let (pulls, keep_awake) = self.measure(bodies, happenings, solver_bodies, level);
        let list = &mut solver_bodies.list;
        let mut midway: Vec<_> = list.iter().map(|solver_body| solver_body.velocity).collect();
        let (mut momenta, mut heats) = (vec![DVec2::ZERO; list.len()], vec![0.0; list.len()]);
        for _ in 0..if pulls.is_empty() { 0 } else { PASSES } {
            momenta.fill(DVec2::ZERO);
            heats.fill(0.0);
            for pull in &pulls {
                let link = &mut self.all[pull.link];
                let (force, tension, power) = pull.force(link, &midway, pull.tick, c);
                link.tension = tension;
                for (slot, sign) in [(Some(pull.slots.0), 1.0), (pull.slots.1, -1.0)] {
                    if let Some(slot) = slot {
                        momenta[slot] +=
                            force * (sign * pull.tick / c) + pull.weight * (0.5 * tick / c);
                        heats[slot] += 0.5 * power * pull.tick / (c * c);
                    }
                }
            }
            for (slot, solver_body) in list.iter().enumerate() {
                midway[slot] = FourVelocity::from_proper(
                    solver_body.velocity.proper() + momenta[slot] * (0.5 / solver_body.mass),
                );
            }
        }
        for (slot, solver_body) in list.iter_mut().enumerate() {
            bodies.set_link_acceleration(
                solver_body.id,
                momenta[slot].length() * c / (solver_body.mass * tick),
            );
            if momenta[slot] != DVec2::ZERO {
                solver_body.push(momenta[slot]);
                solver_body.forced = true;
                // Heat is mass. Without it a moving body would speed up as its ringing died away.
                let factor = 1.0 + heats[slot].max(0.0) * midway[slot].gamma() / solver_body.mass;
                solver_body.mass *= factor;
                solver_body.velocity =
                    FourVelocity::from_proper(solver_body.velocity.proper() / factor);
            }
        }
        keep_awake
    }

    /// Measures each link, and snaps those that are overstrained. Returns the pulls of the others, and
    /// whether any length may change.
    fn measure(
        &mut self,
        bodies: &mut Bodies,
        happenings: &mut Vec<Happening>,
        solver_bodies: &mut SolverBodies,
        level: TickLevel,
    ) -> (Vec<LinkGeometry>, bool) {
        let (mut pulls, mut keep_awake) = (Vec::new(), false);
        let links = self
            .groups
            .iter()
            .filter(|group| group.tick_level == level)
            .flat_map(|group| group.links.iter().map(|&link| (link, group.frame)));
        for (index, group_frame) in links.collect::<Vec<_>>() {
            let mut ends = self.all[index].ends;
            if ends[0].yielding_body(bodies).is_none() {
                ends.reverse();
            }
            let (movers, [(ours, our_velocity), (theirs, their_velocity)]) =
                (ends.map(|end| end.yielding_body(bodies)), ends.map(|end| end.now(bodies)));
            // A body that a pilot is lifting follows that pilot, so a pull toward it would be a
            // feedback loop.
            let far_end = ends[1].body().map(|id| &bodies[id]);
            if far_end
                .is_some_and(|body| body.role == Role::Lifted && movers[0] == Some(body.family))
            {
                continue;
            }
            let chart = bodies.spacetime().chart(ours.midpoint(theirs));
            let (apart, frame) = match movers {
                [Some(_), Some(_)] => {
                    (group_frame.stretch(chart.to_local(ours - theirs)), group_frame)
                }
                [Some(_), None] => offset_from_anchor(bodies, ends[1], ours),
                _ if self.all[index].breaks_at.is_none() => continue,
                _ => (DVec2::X * rest_distance(bodies, ends), FourVelocity::REST),
            };
            let moves_itself = |end: &End| {
                end.body().map(|id| &bodies[id]).is_some_and(|body| {
                    body.script().is_some()
                        || body.graph.as_ref().is_some_and(|graph| !graph.is_still())
                })
            };
            keep_awake |= our_velocity != their_velocity || ends.iter().any(moves_itself);

            let rest_energy: f64 = movers
                .map(|id| {
                    id.map_or(f64::INFINITY, |id| bodies.mass_with_load(id) * bodies.c().powi(2))
                })
                .iter()
                .sum();
            let (link, length) = (&mut self.all[index], apart.length());
            link.stretched_length = length;
            let extension = Some(length - link.length)
                .filter(|extension| extension.abs() > NO_STRAIN * length)
                .unwrap_or(0.0);
            let is_past = |strain| extension > strain * link.length;
            let is_overloaded = if link.pushes {
                is_past(MAX_STRAIN)
            } else {
                link.energy() > MAX_ENERGY * rest_energy
            };
            if is_overloaded || link.breaks_at.is_some_and(is_past) {
                happenings.push(self.snap(bodies, index));
                keep_awake = true;
            } else if let Some(first) = movers[0].filter(|_| movers[0] != movers[1]) {
                if extension > 0.0 {
                    movers.into_iter().flatten().for_each(|id| bodies.end_manoeuvre(id));
                }
                let slots = (
                    solver_bodies.slot(bodies, first),
                    movers[1].map(|id| solver_bodies.slot(bodies, id)),
                );
                pulls.push(LinkGeometry {
                    link: index,
                    slots,
                    frame,
                    direction: apart.normalize_or_zero(),
                    extension,
                    tick: level.step() * chart.lapse,
                    weight: bodies.spacetime().pull(ours.midpoint(theirs))
                        * (self.all[index].energy() / bodies.c().powi(2)),
                });
            }
        }
        (pulls, keep_awake)
    }
}
