//! Measures the links at a tick: their lengths and directions, and how their ends lengthen them.

use super::end::{End, as_its_light_shows, offset_from_anchor};
use super::{LinkId, Links};
use crate::DVec2;
use crate::body::{Bodies, Role, SolverBodies, TickLevel, absorb};
use crate::common::Happening;
use crate::spacetime::{FourVector, FourVelocity};
use glam::DVec3;

/// A strain below this is rounding, so an undisturbed body stays exactly as it is.
const NO_STRAIN: f64 = 1e-11;

/// A link as one tick finds it.
pub struct Span {
    pub link: LinkId,
    /// Each end that yields.
    pub ends: [Option<SpanEnd>; 2],
    /// The velocity of the frame in which the link is measured.
    pub frame: FourVelocity,
    /// From the second end to the first, in that frame.
    direction: DVec2,
    /// How much longer than its rest length it is at the tick.
    pub excess: f64,
    /// The length of the tick on a clock at rest beside the link.
    pub tick: f64,
    pub lapse: f64,
    /// The acceleration of gravity, which acts on the energy that it holds.
    pub gravity: DVec2,
    /// The impulse that the weight of that energy gives each end.
    pub weight: DVec2,
    /// Whether a script or a thrust moves its group. Those may give it energy that its ends have not.
    pub is_driven: bool,
}

#[derive(Clone, Copy)]
pub struct SpanEnd {
    /// Its body's index among the solver bodies.
    pub slot: usize,
    /// How far it moves for each unit that its body's rim does; zero unless that turns.
    pub arm: DVec2,
    /// The length of the tick on a clock at rest beside its body's centre, which paces the whole body.
    tick: f64,
}

impl SpanEnd {
    fn beta(&self, rates: &[DVec3]) -> DVec2 {
        rates[self.slot].truncate() + self.arm * rates[self.slot].z
    }
}

/// What a link does in one tick, if its ends keep given rates.
pub struct Stroke {
    /// How much it lengthens.
    pub change: f64,
    /// The length of the tick in the link's frame.
    pub duration: f64,
    /// The force on the first end for each newton of tension, in the world's frame.
    pub pull: DVec2,
}

impl Span {
    /// The work that its weight does on its ends in one tick, over `c^2`. `rates` are those of each solver body.
    pub fn work_of_weight(&self, rates: &[DVec3]) -> f64 {
        let work = |end: &SpanEnd| self.weight.dot(end.beta(rates)) * end.tick / self.tick;
        self.ends.iter().flatten().map(work).sum()
    }

    /// `rates` are those of each solver body.
    pub fn stroke(&self, rates: &[DVec3], c: f64) -> Stroke {
        let beta = |end: SpanEnd| end.beta(rates);
        if let [Some(end), None] = self.ends
            && self.frame != FourVelocity::REST
        {
            // In a moving anchor's frame the force is plain; it reaches the world's as a four-force.
            let velocity = FourVelocity::along(FourVector::new(1.0, beta(end)));
            let own = velocity.relative_to(self.frame);
            let (lengthening, pace) =
                (self.direction.dot(own.beta()), own.gamma() / velocity.gamma());
            let pull = self.frame.boost(FourVector::new(lengthening, self.direction)).space * -pace;
            return Stroke {
                change: c * lengthening * pace * end.tick,
                duration: pace * self.tick,
                pull,
            };
        }
        let [ours, theirs] =
            self.ends.map(|end| end.map_or(DVec2::ZERO, |end| beta(end) * end.tick));
        let (gradient, gamma) = (self.frame.stretch(self.direction), self.frame.gamma());
        Stroke {
            change: c * gradient.dot(ours - theirs),
            duration: self.tick / gamma,
            pull: gradient / -gamma,
        }
    }
}

/// Whether an end moves in a way that its link cannot change.
fn is_driven(bodies: &Bodies, end: End) -> bool {
    let Some(id) = end.body() else { return false };
    let body = &bodies[bodies.root(id)];
    body.script().is_some()
        || bodies[id].has_scripted_parts()
        || match end.yielding_body(bodies) {
            Some(id) => body.drive.thrust != DVec2::ZERO || bodies.is_manoeuvring(id),
            None => body.role == Role::Lifted || end.now(bodies).1 != FourVelocity::REST,
        }
}

impl Links {
    /// Measures each link of one level, and snaps those that are overstrained. Returns the others that can
    /// pull, and whether any length may change.
    pub(super) fn measure(
        &mut self,
        bodies: &mut Bodies,
        happenings: &mut Vec<Happening>,
        solver: &mut SolverBodies,
        level: TickLevel,
    ) -> (Vec<Span>, bool) {
        let (mut spans, mut keep_awake, mut links) = (Vec::new(), false, Vec::new());
        for group in self.groups.iter().filter(|group| group.is_due) {
            let is_driven = group
                .links
                .iter()
                .flat_map(|&link| self.all[link].ends)
                .any(|end| is_driven(bodies, end));
            links.extend(group.links.iter().map(|&link| (link, group.frame, is_driven)));
        }
        for (id, group_frame, is_driven) in links {
            let link = &mut self.all[id];
            let mut ends = link.ends;
            if ends[0].yielding_body(bodies).is_none() {
                ends.reverse();
            }
            let (movers, places) =
                (ends.map(|end| end.yielding_body(bodies)), ends.map(|end| end.now(bodies)));
            let [(ours, our_velocity), (theirs, their_velocity)] = places;
            // A body that a pilot is lifting follows that pilot, so a pull toward it would be a
            // feedback loop.
            let far_end = ends[1].body().map(|id| &bodies[id]);
            let is_lifted = far_end
                .is_some_and(|body| body.role == Role::Lifted && movers[0] == Some(body.family));
            if is_lifted || movers[0] == movers[1] {
                (link.extension, link.energy, link.unspent) = (None, 0.0, f64::NAN);
            }
            let is_anchored = movers[1].is_none() && !bodies.spacetime().is_flat();
            let theirs =
                if is_anchored { as_its_light_shows(bodies, ends[1], ours).0 } else { theirs };
            let chart = bodies.spacetime().chart(ours.midpoint(theirs));
            let (apart, frame) = match movers {
                _ if is_lifted => continue,
                [Some(_), Some(_)] => {
                    (group_frame.stretch(chart.to_local(ours - theirs)), group_frame)
                }
                [Some(_), None] => offset_from_anchor(bodies, ends[1], ours),
                _ => continue,
            };
            let moves_itself = |end: &End| {
                end.body().map(|id| &bodies[id]).is_some_and(|body| {
                    body.script().is_some()
                        || body.has_scripted_parts()
                        || body.spin_at(f64::MAX).1 != 0.0
                })
            };
            keep_awake |= our_velocity != their_velocity || ends.iter().any(moves_itself);

            link.pay_for_its_weight(chart.lapse);
            link.stretched_length = apart.length();
            let excess = Some(link.stretched_length - link.length)
                .filter(|excess| excess.abs() > NO_STRAIN * link.stretched_length)
                .unwrap_or(0.0);
            if link.breaks_at.is_some_and(|strain| excess > strain * link.length) {
                if let [Some(a), Some(b)] = movers {
                    let slots = [a, b].map(|id| solver.slot(bodies, id));
                    absorb(&mut solver.list, &slots, link.energy / bodies.c().powi(2));
                }
                happenings.push(self.snap(bodies, id));
                keep_awake = true;
            } else if movers[0] != movers[1] {
                if excess > 0.0 {
                    movers.into_iter().flatten().for_each(|id| bodies.end_manoeuvre(id));
                }
                let end = |index: usize| {
                    let slot = solver.slot(bodies, movers[index]?);
                    let centre = solver.list[slot].start.frame.origin.position;
                    let tick = level.step() * bodies.spacetime().chart(centre).lapse;
                    Some(SpanEnd { slot, arm: ends[index].arm(bodies), tick })
                };
                spans.push(Span {
                    link: id,
                    ends: [0, 1].map(end),
                    frame,
                    direction: apart.normalize_or_zero(),
                    excess,
                    tick: level.step() * chart.lapse,
                    gravity: bodies.spacetime().pull(ours.midpoint(theirs)),
                    weight: DVec2::ZERO,
                    lapse: chart.lapse,
                    is_driven,
                });
            }
        }
        (spans, keep_awake)
    }
}
