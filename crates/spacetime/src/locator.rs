//! Finds where each point of a rigid body crosses an observer's slice or light cone.

use crate::surface::hyperbola_root;
use crate::{
    Crossing, DVec2, FourVector, FourVelocity, Frame, Sight, Surface, Worldline, find_root,
};
use std::cell::Cell;

/// The rest coordinates of a point at one reading of its body's clock, and how fast they change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RestState {
    /// From the centre, along the body's own axes.
    pub at: DVec2,
    /// In metres per second of the centre's clock.
    pub rate: DVec2,
}

/// Finds where the points of one Born-rigid body cross a [`Surface`].
///
/// A point's worldline is `z(tau) + X e1(tau) + Y e2(tau)`. After a kick, or behind the body's own
/// horizon, it may cross twice or never; the crossing with the latest `tau` is the one reported.
#[derive(Clone, Debug)]
pub struct Locator<'s> {
    surface: &'s Surface,
    reach: f64,
    /// The pieces in which some point may cross, latest first.
    segments: Vec<Segment>,
}

/// A piece in the observer's frame, measured from its event that is nearest to the surface.
#[derive(Clone, Debug)]
struct Segment {
    /// The body's clock at that event.
    tau: f64,
    /// Proper lengths from that event to the ends of the piece.
    bounds: (f64, f64),
    origin: FourVector,
    /// The body's velocity and its x and y axes, in the observer's frame.
    velocity: FourVelocity,
    axes: [FourVector; 2],
    /// Proper acceleration over `c^2`.
    curvature: DVec2,
    /// The length of `curvature`.
    k: f64,
    /// `1 / k`.
    radius: f64,
    /// The direction of `curvature` along the body's own axes.
    direction: DVec2,
    /// The same direction in the observer's frame.
    sideways: FourVector,
    /// See [`Crossing::sheet`].
    sheet: u32,
}

/// A kick can throw a point onto the surface from far along the worldline, so this many pieces on
/// each side are examined even if those between them are out of reach.
const FAR_PIECES: usize = 32;
/// The most by which a body's rapidity may change between the crossings of its centre and of a point.
const MOST_RAPIDITY: f64 = 25.0;

impl<'s> Locator<'s> {
    /// Prepares for points that lie within `reach` of the centre.
    pub fn new(surface: &'s Surface, worldline: &Worldline, reach: f64) -> Self {
        let c = surface.c;
        let centre = surface.piece_index(worldline);
        let segment = |index: usize, tau: f64, frame: &Frame| {
            let (from, to) = worldline.span(index);
            let (piece, axes) = (worldline.piece(index), surface.observer.axes_of(frame));
            let curvature = piece.thrust() / (c * c);
            let k = curvature.length_squared().sqrt();
            Segment {
                tau,
                bounds: ((from - tau) * c, (to - tau) * c),
                origin: surface.observer.coordinates(frame.origin, c),
                velocity: axes.velocity,
                axes: [DVec2::X, DVec2::Y].map(|axis| axes.to_world(FourVector::spatial(axis))),
                curvature,
                k,
                radius: k.recip(),
                direction: curvature / k,
                sideways: axes.to_world(FourVector::spatial(curvature / k)),
                sheet: piece.kicks,
            }
        };
        // A body that has only coasted is never spread over more than this, so the search can stop there.
        let widest = 4.0 * reach * worldline.top_gamma() * surface.observer.velocity.gamma();
        let lateness_of = |index: usize| {
            let border = worldline.piece(index + usize::from(index < centre));
            surface.lateness(surface.observer.coordinates(border.start().origin, c)).abs()
        };
        let within_reach = |index: usize, lateness: f64| {
            // Use the end of the piece that is nearer to the surface: its own start, or the next
            // piece's.
            let (piece, border) =
                (worldline.piece(index), worldline.piece(index + usize::from(index < centre)));
            let frame = if index > centre || piece.is_coasting() {
                Frame { origin: border.start().origin, ..*piece.start() }
            } else {
                piece.frame_at(border.start_tau(), c)
            };

            let past_horizon = piece.thrust().length_squared() * reach * reach >= c * c * c * c;
            if lateness > 4.0 * reach * frame.velocity.gamma() * surface.observer.velocity.gamma()
                && !past_horizon
            {
                return None;
            }
            let relative = frame.velocity.relative_to(surface.observer.velocity);
            let spread = relative.proper().length()
                + if surface.sight == Sight::Seen { relative.gamma() } else { 0.0 };
            (lateness <= spread * reach || past_horizon)
                .then(|| segment(index, border.start_tau(), &frame))
        };
        let collect = |indices: &mut dyn Iterator<Item = usize>, into: &mut Vec<Segment>| {
            for (count, index) in indices.enumerate() {
                let lateness = lateness_of(index);
                if lateness > widest {
                    break;
                }
                match within_reach(index, lateness) {
                    Some(segment) => into.push(segment),
                    None if count >= FAR_PIECES => break,
                    None => {}
                }
            }
        };
        let mut segments = Vec::with_capacity(2);
        collect(&mut (centre + 1..worldline.piece_count()), &mut segments);
        segments.reverse();
        if let Some((tau, ..)) =
            surface.cross_piece(worldline.piece(centre), worldline.span(centre))
        {
            let frame = worldline.piece(centre).frame_at(tau, c);
            segments.push(Segment {
                origin: surface.offset_of(frame.origin, frame.velocity),
                ..segment(centre, tau, &frame)
            });
        }
        collect(&mut (0..centre).rev(), &mut segments);
        Self { surface, reach, segments }
    }

    /// Whether every crossing is an affine function of the rest coordinates, since the surface is a plane
    /// and the body coasts right through it.
    #[inline]
    pub fn is_affine(&self) -> bool {
        let is_within = |segment: &Segment| {
            let spread = segment.velocity.beta().length() * self.reach;
            segment.curvature == DVec2::ZERO
                && segment.bounds.0 < -spread
                && spread < segment.bounds.1
        };
        self.surface.sight == Sight::Now && matches!(&self.segments[..], [only] if is_within(only))
    }

    /// The crossing of the point with the constant rest coordinates `at`.
    #[inline]
    pub fn fixed(&self, at: DVec2) -> Option<Crossing> {
        self.search(
            #[inline(always)]
            |segment, bounds| {
                if segment.curvature != DVec2::ZERO {
                    return match self.on_hyperbola(segment, at) {
                        Some((length, crossing)) => (bounds.0 - 1e-12 * self.reach
                            ..=bounds.1 + 1e-12 * self.reach)
                            .contains(&length)
                            .then_some(crossing),
                        None => {
                            self.iterate(segment, bounds, &|_| RestState { at, rate: DVec2::ZERO })
                        }
                    };
                }
                let velocity = segment.velocity;
                let base = segment.origin + segment.offset(at);
                let length = self.surface.proper_length_to(base, velocity);
                let slack = 1e-12 * (length.abs() + at.x.abs() + at.y.abs());
                (bounds.0 - slack <= length && length <= bounds.1 + slack).then(|| Crossing {
                    offset: base + velocity.vector() * length,
                    velocity,
                    tau: segment.tau + length / self.surface.c,
                    sheet: segment.sheet,
                    arrival: None,
                })
            },
        )
    }

    /// The crossing of the point whose rest coordinates are `rest` of the centre's clock. It must
    /// move slower than light.
    #[inline]
    pub fn moving(&self, rest: impl Fn(f64) -> RestState) -> Option<Crossing> {
        // A hinged body has hundreds of short pieces in reach. The point's last known place rules most out.
        let known = Cell::new(None);
        let rest = |tau| {
            let state = rest(tau);
            known.set(Some((tau, state.at)));
            state
        };
        self.search(|segment, bounds| match known.get() {
            Some((tau, at)) if self.cannot_cross(segment, bounds, tau, at) => None,
            _ => self.iterate(segment, bounds, &rest),
        })
    }

    /// Whether a point that is `at` when the clock reads `tau` is too slow to reach the surface within `bounds`.
    #[inline(always)]
    fn cannot_cross(&self, segment: &Segment, bounds: (f64, f64), tau: f64, at: DVec2) -> bool {
        let length = bounds.0.abs().max(bounds.1.abs());
        let strayed = (segment.tau - tau).abs() * self.surface.c + length;
        // Below a rapidity of 1, a hyperbola's time and space together come to under twice its length.
        let carried = 2.0 * length * (1.0 + segment.k * self.reach);
        // A boost stretches time and space together by at most this.
        let stretch = segment.velocity.gamma() + segment.velocity.proper().length();
        let lateness = self.surface.lateness(segment.origin + segment.offset(at));
        segment.k * length < 1.0 && lateness.abs() > stretch * (strayed + carried)
    }

    /// The first crossing that `solve` finds, trying the latest piece first.
    #[inline(always)]
    fn search(&self, solve: impl Fn(&Segment, (f64, f64)) -> Option<Crossing>) -> Option<Crossing> {
        for segment in &self.segments {
            if let Some(crossing) = solve(segment, segment.bounds) {
                return Some(crossing);
            }
        }
        // The small kicks of a stepped force leave hairline gaps, which are bridged.
        self.segments.windows(2).filter(|pair| pair[0].sheet == pair[1].sheet).find_map(|pair| {
            let (later, earlier) = (&pair[0], &pair[1]);
            solve(later, (f64::NEG_INFINITY, later.bounds.0))?;
            solve(earlier, (earlier.bounds.1, f64::INFINITY))
        })
    }

    /// The closed form for a fixed point under thrust, with the centre's proper length to it. `None`
    /// near the body's horizon, or if it has lost digits.
    #[inline]
    fn on_hyperbola(&self, segment: &Segment, at: DVec2) -> Option<(f64, Crossing)> {
        let (lever, forward) = (1.0 + segment.curvature.dot(at), segment.velocity.vector());
        let (radius, sideways) = (lever * segment.radius, segment.sideways);
        let base = segment.origin + segment.offset(at);
        let m = match self.surface.sight {
            Sight::Now => hyperbola_root(forward.ct * radius, sideways.ct * radius, base.ct),
            Sight::Seen => hyperbola_root(
                base.dot(forward) * radius,
                (base.dot(sideways) - radius) * radius,
                0.5 * base.interval(),
            ),
        };
        let cosh_less_one = 0.5 * m * m / (1.0 + m);
        let sinh = m - cosh_less_one;
        let offset = base + (forward * sinh + sideways * cosh_less_one) * radius;
        let is_sound = lever > 0.1
            && m > -0.9
            && self.surface.lateness(offset).abs() <= 1e-13 * (self.reach + offset.ct.abs());
        is_sound.then(|| {
            let (length, velocity) = (
                libm::log1p(m) * segment.radius,
                FourVelocity::from_proper(
                    forward.space * (1.0 + cosh_less_one) + sideways.space * sinh,
                ),
            );
            (
                length,
                Crossing {
                    offset,
                    velocity,
                    tau: segment.tau + length / self.surface.c,
                    sheet: segment.sheet,
                    arrival: None,
                },
            )
        })
    }

    #[inline]
    fn iterate(
        &self,
        segment: &Segment,
        bounds: (f64, f64),
        rest: &impl Fn(f64) -> RestState,
    ) -> Option<Crossing> {
        let slowness = self.surface.c.recip();
        let (mut offset, mut tangent, mut step) = (FourVector::ZERO, FourVector::ZERO, 0.0);
        // First guess: the point moves in a straight line from where it is in this slice.
        let RestState { at, rate } = rest(segment.tau);
        let (base, drift) = (segment.origin + segment.offset(at), rate * slowness);
        let heading = segment.velocity.vector() + segment.offset(drift);
        let guess = self.surface.estimate_crossing(base, heading, 1.0 - drift.length_squared());
        let lateness = |length: f64| {
            (offset, tangent) =
                segment.point(length, rest(segment.tau + length * slowness), slowness);
            let (late, slope) = self.surface.lateness_along(offset, tangent);
            step = -late / slope;
            (late, slope)
        };
        // Newton's last step squares the error, and is taken along the tangent for free. No point's
        // worldline bends more tightly than the body's reach.
        let tolerance = 3e-6 * self.reach;
        // A point behind the body's horizon may only approach the surface, until rounding takes that for a crossing.
        let far = MOST_RAPIDITY * segment.radius;
        let length =
            find_root(lateness, (bounds.0.max(-far), bounds.1.min(far)), guess, tolerance)?;
        let rest_of_way = if step.abs() <= tolerance { step } else { 0.0 };
        Some(Crossing {
            offset: offset + tangent * rest_of_way,
            velocity: FourVelocity::along(tangent),
            tau: segment.tau + (length + rest_of_way) * slowness,
            sheet: segment.sheet,
            arrival: None,
        })
    }
}

/// `sinh(eta)` and `cosh(eta) - 1`. Across one body the rapidity is mostly small, and a short series is
/// then exact to rounding.
#[inline(always)]
fn hyperbolic(eta: f64) -> (f64, f64) {
    if eta.abs() < 0.03 {
        let x = eta * eta;
        let sinh = 1.0 + x * (1.0 / 6.0) + x * x * (1.0 / 120.0 + x * (1.0 / 5040.0));
        let cosh = 0.5 + x * (1.0 / 24.0) + x * x * (1.0 / 720.0 + x * (1.0 / 40320.0));
        return (eta * sinh, x * cosh);
    }
    let m = libm::expm1(eta.abs());
    let cosh_less_one = 0.5 * m * m / (1.0 + m);
    ((m - cosh_less_one).copysign(eta), cosh_less_one)
}

impl Segment {
    /// Rest coordinates as a displacement for the observer.
    #[inline(always)]
    fn offset(&self, at: DVec2) -> FourVector {
        self.axes[0] * at.x + self.axes[1] * at.y
    }

    /// A point's event and tangent in the observer's frame, after the centre's proper `length`.
    /// `slowness` is `1 / c`.
    #[inline(always)]
    fn point(&self, length: f64, rest: RestState, slowness: f64) -> (FourVector, FourVector) {
        let drift = rest.rate * slowness;
        let (event, tangent) = if self.curvature == DVec2::ZERO {
            (FourVector::new(length, rest.at), FourVector::new(1.0, drift))
        } else {
            // Each point has a hyperbola of its own, with the radius (1 + k.X) / |k|.
            let Self { k, radius, direction, .. } = *self;
            let lever = 1.0 + self.curvature.dot(rest.at);
            let (sinh, cosh_less_one) = hyperbolic(k * length);
            let along = direction.dot(drift);
            (
                FourVector::new(
                    lever * sinh * radius,
                    rest.at + direction * (lever * cosh_less_one * radius),
                ),
                FourVector::new(
                    lever * (1.0 + cosh_less_one) + along * sinh,
                    drift + direction * (lever * sinh + along * cosh_less_one),
                ),
            )
        };
        let for_observer =
            |own: FourVector| self.velocity.vector() * own.ct + self.offset(own.space);
        (self.origin + for_observer(event), for_observer(tangent))
    }
}
