//! The geometry of a disc against a wall, a strut or a scripted edge, in the rest frame of the touched place.

use super::disc_disc::{ContractedDisc, rim_direction};
use super::manifold::ManifoldBuilder;
use super::pair_frame::PairFrame;
use super::point::{ContactPoint, LocalContact};
use crate::body::Body;
use crate::shape::{Curve, Graph, inverse_rotation, nearest_share};
use crate::spacetime::{FourVector, FourVelocity, Frame};
use crate::{DVec2, Event};

/// A corner is touched only if no edge leaves it toward the disc by more than this.
const CORNER_TOLERANCE: f64 = 1e-9;

/// The touch of `disc` with the place at `share` of a curve, in a frame where the curve is as given.
pub fn find(
    disc: &ContractedDisc,
    curve: &Curve,
    share: f64,
    place_velocity: FourVelocity,
) -> (LocalContact, DVec2) {
    let (place, slope) = curve.at(share);
    let (apart, heading) = (disc.position - place, disc.velocity.proper().try_normalize());
    let direction =
        disc.velocity.stretch(apart).try_normalize().filter(|_| share <= 0.0 || share >= 1.0);
    let (normal, angle, bend) = if let Some(direction) = direction {
        // A corner is a disc of no size.
        let heading = heading.filter(|_| place_velocity == FourVelocity::REST);
        let angle =
            heading.map(|heading| DVec2::new(heading.dot(direction), heading.perp_dot(direction)));
        (
            disc.velocity.stretch(direction).normalize(),
            angle,
            apart.length().max(disc.radius).recip(),
        )
    } else {
        let left = slope.perp().normalize_or(DVec2::X);
        let normal = if left.dot(apart) < 0.0 { -left } else { left };
        let bend = curve.arc_centre().map_or(0.0, |hub| {
            normal.dot(place - hub).signum() / disc.position.distance(hub).max(0.01 * disc.radius)
        });
        (normal, None, bend)
    };
    let thickness = disc.radius * disc.velocity.contract(normal).length();
    (
        LocalContact {
            gap: normal.dot(apart) - thickness,
            thickness,
            normal,
            place_velocity,
            angle,
            bend,
        },
        place,
    )
}

/// Whether a corner is the nearest place of all the edges that leave it. If not, one of those takes
/// the contact, which is why a seam gives no bump.
pub fn is_exposed(normal: DVec2, mut departures: impl Iterator<Item = DVec2>) -> bool {
    departures.all(|departure| normal.dot(departure) <= CORNER_TOLERANCE)
}

/// A thin disc can lie across a hidden corner while its centre is over the face beside it. That face
/// must still hold it, so this gives the place below the centre, if there is one.
pub fn place_below(centre: DVec2, curve: &Curve) -> Option<f64> {
    let mut below = None;
    curve.nearest_places(centre, FourVelocity::REST, |share| {
        below = below.or(Some(share).filter(|&share| is_inner(share)))
    });
    below
}

pub fn is_inner(share: f64) -> bool {
    0.0 < share && share < 1.0
}

impl PairFrame<'_> {
    pub fn resting_frame(&self) -> Frame {
        Frame::at_rest(Event::new(self.time, DVec2::ZERO))
    }

    pub fn disc_and_wall(&self, disc: &ContractedDisc, edge: u32, out: &mut ManifoldBuilder) {
        let walls = self.bodies.walls();
        let edge = walls.edge(edge);
        let ends = edge.ends.map(|end| self.local(end));
        let curve = Curve::straight(ends[0], ends[1]);
        if !out.is_near(curve.distance(disc.position) - disc.radius) {
            return;
        }
        let in_world = |(found, place): (LocalContact, DVec2)| {
            found.in_world(
                &self.resting_frame(),
                place,
                [disc.velocity, FourVelocity::REST],
                self.c,
            )
        };
        curve.nearest_places(disc.position, disc.velocity, |share| {
            let (nearest, end) =
                (find(disc, &curve, share, FourVelocity::REST), usize::from(share > 0.5));
            let departures = walls
                .neighbours(edge, end)
                .iter()
                .map(|&far| (self.local(far) - ends[end]).normalize());
            if is_inner(share) || is_exposed(nearest.0.normal, departures) {
                out.add(in_world(nearest));
            } else if let Some(below) = place_below(disc.position, &curve) {
                let face = in_world(find(disc, &curve, below, FourVelocity::REST));
                out.add(ContactPoint { gap: face.gap.max(nearest.0.gap), ..face });
            }
        });
    }

    /// The ends of a strut are particles, which collide as discs of their own.
    pub fn disc_and_strut(
        &self,
        disc: &ContractedDisc,
        [a, b]: [ContractedDisc; 2],
        skin: f64,
        out: &mut ManifoldBuilder,
    ) {
        let (disc, curve) = (
            ContractedDisc { radius: disc.radius + skin, ..*disc },
            Curve::straight(a.position, b.position),
        );
        if !out.is_near(curve.distance(disc.position) - disc.radius) {
            return;
        }
        let stretched = |end: DVec2| disc.velocity.stretch(end - disc.position);
        let share = nearest_share(DVec2::ZERO, stretched(a.position), stretched(b.position));
        if is_inner(share) {
            let velocity = FourVelocity::along(FourVector::new(
                1.0,
                a.velocity.beta().lerp(b.velocity.beta(), share),
            ));
            let (found, place) = find(&disc, &curve, share, velocity);
            out.add(ContactPoint {
                share,
                ..found.in_world(&self.resting_frame(), place, [disc.velocity, velocity], self.c)
            });
        }
    }

    /// The edges of a scripted body, which are taken on their true worldlines.
    pub fn disc_and_script(
        &self,
        disc: &ContractedDisc,
        body: &Body,
        graph: &Graph,
        out: &mut ManifoldBuilder,
    ) {
        let through_centre = Slice::new(self, body, graph, disc, 0.0);
        let gamma = through_centre.frame.velocity.gamma();
        for edge in 0..graph.edges.len() {
            let curve = graph.curve(edge, through_centre.tau);
            if !out.is_near(curve.distance(through_centre.disc.position) / gamma - disc.radius) {
                continue;
            }
            let feature = edge as u64;
            curve.nearest_places(
                through_centre.disc.position,
                through_centre.disc.velocity,
                |share| {
                    let meeting = self.timed_by_rim(
                        disc,
                        body,
                        &through_centre,
                        through_centre.resolve_hit(edge, share),
                    );
                    if meeting.is_exposed {
                        out.add(ContactPoint { feature, ..meeting.touch });
                    } else if let Some(below) = place_below(through_centre.disc.position, &curve) {
                        let face = through_centre.resolve_hit(edge, below).touch;
                        out.add(ContactPoint {
                            feature,
                            gap: face.gap.max(meeting.touch.gap),
                            ..face
                        });
                    }
                },
            );
        }
        for point in (0..graph.points.len()).filter(|&point| graph.incident[point].is_empty()) {
            let place = graph.points[point].at(through_centre.tau).0;
            if out.is_near(place.distance(through_centre.disc.position) / gamma - disc.radius) {
                let (touch, ..) = through_centre.touch(
                    &Curve::straight(place, place),
                    0.0,
                    graph.points[point].at(through_centre.tau).1,
                );
                out.add(ContactPoint { feature: (graph.edges.len() + point) as u64, ..touch });
            }
        }
    }

    /// The bounce comes at the world time of the event where the rim first touches, in the edge's own
    /// frame. The slice that holds that event meets the disc's centre a little earlier or later than
    /// now, so this follows the disc's line through the slices until it touches.
    fn timed_by_rim(
        &self,
        disc: &ContractedDisc,
        body: &Body,
        present: &Slice,
        by_centre: Meeting,
    ) -> Meeting {
        // Under gravity a body has only its present frame, so the slice through the centre must do.
        let is_flat = f64::from(self.anchor.is_none());
        let most = 1.01 * is_flat * disc.radius * present.frame.velocity.proper().length() / self.c;
        let (mut lead, mut share) = (-most, by_centre.share);
        for step in 0..if most > 0.0 { 40 } else { 0 } {
            let slice = Slice::new(self, body, present.graph, disc, lead);
            let mut nearest = f64::INFINITY;
            present.graph.curve(by_centre.edge, slice.tau).nearest_places(
                slice.disc.position,
                slice.disc.velocity,
                |found| {
                    nearest = if (found - share).abs() < (nearest - share).abs() {
                        found
                    } else {
                        nearest
                    };
                },
            );
            share = nearest.min(1.0);
            let meeting = slice.resolve_hit(by_centre.edge, share);
            let ContactPoint { gap, closing, .. } = meeting.touch;
            if closing <= 0.0 || lead + gap / closing > 2.0 * most || (step == 0 && gap < 0.0) {
                break;
            }
            if gap.abs() <= 1e-12 * disc.radius
                || step == 39
                || (self.time + lead) + gap / closing == self.time + lead
            {
                // However the events are ordered, the centre must turn before it gets to the edge.
                let latest_gap = by_centre.touch.gap + 1.8 * by_centre.touch.give;
                let gap = (gap + closing * (meeting.rim.time - self.time)).min(latest_gap);
                return Meeting { touch: ContactPoint { gap, ..meeting.touch }, ..meeting };
            }
            lead += gap / closing;
        }
        by_centre
    }
}

/// The object slice through a disc's centre, with axes that spin with the graph, and the disc as it
/// lies in that slice.
struct Slice<'g> {
    graph: &'g Graph,
    frame: Frame,
    tau: f64,
    spin: f64,
    /// Proper acceleration over `c^2`, along those axes.
    curvature: DVec2,
    disc: ContractedDisc,
    world_velocity: FourVelocity,
    c: f64,
}

#[derive(Clone, Copy)]
struct Meeting {
    touch: ContactPoint,
    edge: usize,
    share: f64,
    /// The event on the disc's rim that is nearest to the edge.
    rim: Event,
    is_exposed: bool,
}

impl<'g> Slice<'g> {
    /// Through where the disc's centre would be after `lead` of world time.
    fn new(
        pair_frame: &PairFrame,
        body: &Body,
        graph: &'g Graph,
        disc: &ContractedDisc,
        lead: f64,
    ) -> Self {
        let c = pair_frame.c;
        let event =
            Event::new(pair_frame.time + lead, disc.position + disc.velocity.beta() * (c * lead));
        let (moment, thrust) = pair_frame.slice_through(body, event);
        let spun = body.turn(moment.tau);
        let frame = Frame { turn: spun.rotate(moment.frame.turn), ..moment.frame };
        let (centre, velocity) = (frame.coordinates(event, c), frame.own_velocity(disc.velocity));
        Self {
            graph,
            frame,
            tau: moment.tau,
            spin: body.spin_at(moment.tau).1,
            curvature: inverse_rotation(spun).rotate(thrust) / (c * c),
            disc: ContractedDisc {
                position: centre.space - velocity.beta() * centre.ct,
                velocity,
                radius: disc.radius,
            },
            world_velocity: disc.velocity,
            c,
        }
    }

    /// The touch with a place that moves at `rate` as drawn, its normal here, and the rim's event.
    fn touch(&self, curve: &Curve, share: f64, rate: DVec2) -> (ContactPoint, DVec2, Event) {
        let place = curve.at(share).0;
        let drift = (rate + place.perp() * self.spin) / self.c;
        let velocity = FourVelocity::along(FourVector::new(
            (1.0 + self.curvature.dot(place)).max(1e-3),
            drift,
        ));
        let found = find(&self.disc, curve, share, velocity).0;
        let event = |position| self.frame.event(FourVector::spatial(position), self.c);
        let rim = self.disc.velocity.contract(rim_direction(self.disc.velocity, -found.normal))
            * self.disc.radius;
        let velocities = [self.world_velocity, self.frame.world_velocity(velocity)];
        (
            found.in_world(&self.frame, event(place).position, velocities, self.c),
            found.normal,
            event(self.disc.position + rim),
        )
    }

    fn resolve_hit(&self, edge: usize, share: f64) -> Meeting {
        let rate = self.graph.drawn_place(edge, share, self.tau).rate;
        let (touch, normal, rim) = self.touch(&self.graph.curve(edge, self.tau), share, rate);
        let corner =
            if share > 0.5 { self.graph.edges[edge].to } else { self.graph.edges[edge].from };
        let is_exposed =
            is_inner(share) || is_exposed(normal, self.graph.departures(corner, self.tau));
        Meeting { touch, edge, share, rim, is_exposed }
    }
}
