use crate::surface::hyperbola_root;
use crate::{
    Crossing, DVec2, FourVector, FourVelocity, Frame, Sight, Surface, Worldline, find_root,
};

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
    stretches: Vec<Stretch>,
}

/// A piece in the observer's frame, measured from its event that is nearest to the surface.
#[derive(Clone, Debug)]
struct Stretch {
    tau: f64,
    /// Proper lengths from that event to the ends of the piece.
    bounds: (f64, f64),
    origin: FourVector,
    /// The body's velocity for the observer, and its x and y axes.
    velocity: FourVelocity,
    axes: [FourVector; 2],
    /// Proper acceleration over `c^2`.
    curvature: DVec2,
    /// The length of that, one over it, and its direction: along the body's axes, and for the observer.
    k: f64,
    radius: f64,
    direction: DVec2,
    sideways: FourVector,
    sheet: u32,
}

/// A kick can throw a point onto the surface from far along the worldline, so this many pieces on
/// each side are examined even if those between them are out of reach.
const FAR_PIECES: usize = 32;

impl<'s> Locator<'s> {
    /// Prepares for points that lie within `reach` of the centre.
    pub fn new(surface: &'s Surface, worldline: &Worldline, reach: f64) -> Self {
        let c = surface.c;
        let centre = surface.piece_index(worldline);
        let stretch = |index: usize, tau: f64, frame: &Frame| {
            let (from, to) = worldline.span(index);
            let (piece, axes) = (worldline.piece(index), surface.observer.axes_of(frame));
            let curvature = piece.thrust() / (c * c);
            let k = curvature.length_squared().sqrt();
            Stretch {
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
        let within_reach = |index: usize| {
            // The end of a piece that is nearest to the surface is the start of it or of the next.
            let (piece, border) =
                (worldline.piece(index), worldline.piece(index + usize::from(index < centre)));
            let frame = if index > centre || piece.is_coasting() {
                Frame { origin: border.start().origin, ..*piece.start() }
            } else {
                piece.frame_at(border.start_tau(), c)
            };
            let lateness = surface.lateness(surface.observer.coordinates(frame.origin, c)).abs();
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
                .then(|| stretch(index, border.start_tau(), &frame))
        };
        let collect = |indices: &mut dyn Iterator<Item = usize>, into: &mut Vec<Stretch>| {
            for (count, index) in indices.enumerate() {
                match within_reach(index) {
                    Some(stretch) => into.push(stretch),
                    None if count >= FAR_PIECES => break,
                    None => {}
                }
            }
        };
        let mut stretches = Vec::with_capacity(2);
        collect(&mut (centre + 1..worldline.piece_count()), &mut stretches);
        stretches.reverse();
        if let Some((tau, ..)) =
            surface.cross_piece(worldline.piece(centre), worldline.span(centre))
        {
            stretches.push(stretch(centre, tau, &worldline.piece(centre).frame_at(tau, c)));
        }
        collect(&mut (0..centre).rev(), &mut stretches);
        Self { surface, reach, stretches }
    }

    /// The crossing of the point with the constant rest coordinates `at`.
    #[inline]
    pub fn fixed(&self, at: DVec2) -> Option<Crossing> {
        self.search(
            #[inline(always)]
            |stretch, bounds| {
                if stretch.curvature != DVec2::ZERO {
                    return match self.on_hyperbola(stretch, at) {
                        Some((length, crossing)) => (bounds.0 - 1e-12 * self.reach
                            ..=bounds.1 + 1e-12 * self.reach)
                            .contains(&length)
                            .then_some(crossing),
                        None => {
                            self.iterate(stretch, bounds, &|_| RestState { at, rate: DVec2::ZERO })
                        }
                    };
                }
                let velocity = stretch.velocity;
                let base = stretch.origin + stretch.offset(at);
                let length = self.surface.straight_to(base, velocity);
                let slack = 1e-12 * (length.abs() + at.x.abs() + at.y.abs());
                (bounds.0 - slack <= length && length <= bounds.1 + slack).then(|| Crossing {
                    offset: base + velocity.vector() * length,
                    velocity,
                    tau: stretch.tau + length / self.surface.c,
                    sheet: stretch.sheet,
                    arrival: None,
                })
            },
        )
    }

    /// The crossing of the point whose rest coordinates are `rest` of the centre's clock. It must
    /// move slower than light.
    #[inline]
    pub fn moving(&self, rest: impl Fn(f64) -> RestState) -> Option<Crossing> {
        self.search(|stretch, bounds| self.iterate(stretch, bounds, &rest))
    }

    #[inline(always)]
    fn search(&self, solve: impl Fn(&Stretch, (f64, f64)) -> Option<Crossing>) -> Option<Crossing> {
        for stretch in &self.stretches {
            if let Some(crossing) = solve(stretch, stretch.bounds) {
                return Some(crossing);
            }
        }
        // The small kicks of a stepped force leave hairline gaps, which are bridged.
        self.stretches.windows(2).filter(|pair| pair[0].sheet == pair[1].sheet).find_map(|pair| {
            let (later, earlier) = (&pair[0], &pair[1]);
            solve(later, (f64::NEG_INFINITY, later.bounds.0))?;
            solve(earlier, (earlier.bounds.1, f64::INFINITY))
        })
    }

    /// The closed form for a fixed point under thrust, with the centre's proper length to it. `None`
    /// near the body's horizon, or if it has lost digits.
    #[inline]
    fn on_hyperbola(&self, stretch: &Stretch, at: DVec2) -> Option<(f64, Crossing)> {
        let (lever, forward) = (1.0 + stretch.curvature.dot(at), stretch.velocity.vector());
        let (radius, sideways) = (lever * stretch.radius, stretch.sideways);
        let base = stretch.origin + stretch.offset(at);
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
                libm::log1p(m) * stretch.radius,
                FourVelocity::from_proper(
                    forward.space * (1.0 + cosh_less_one) + sideways.space * sinh,
                ),
            );
            (
                length,
                Crossing {
                    offset,
                    velocity,
                    tau: stretch.tau + length / self.surface.c,
                    sheet: stretch.sheet,
                    arrival: None,
                },
            )
        })
    }

    #[inline]
    fn iterate(
        &self,
        stretch: &Stretch,
        bounds: (f64, f64),
        rest: &impl Fn(f64) -> RestState,
    ) -> Option<Crossing> {
        let slowness = self.surface.c.recip();
        let (mut offset, mut tangent, mut step) = (FourVector::ZERO, FourVector::ZERO, 0.0);
        // As if the point went straight on from where it is in the slice at hand.
        let RestState { at, rate } = rest(stretch.tau);
        let (base, drift) = (stretch.origin + stretch.offset(at), rate * slowness);
        let heading = stretch.velocity.vector() + stretch.offset(drift);
        let guess = self.surface.along_to(base, heading, 1.0 - drift.length_squared());
        let lateness = |length: f64| {
            (offset, tangent) =
                stretch.point(length, rest(stretch.tau + length * slowness), slowness);
            let (late, slope) = self.surface.lateness_along(offset, tangent);
            step = -late / slope;
            (late, slope)
        };
        // Newton's last step squares the error, and is taken along the tangent for free. No point's
        // worldline bends more tightly than the body's reach.
        let tolerance = 3e-6 * self.reach;
        let length = find_root(lateness, bounds, guess, tolerance)?;
        let rest_of_way = if step.abs() <= tolerance { step } else { 0.0 };
        Some(Crossing {
            offset: offset + tangent * rest_of_way,
            velocity: FourVelocity::along(tangent),
            tau: stretch.tau + (length + rest_of_way) * slowness,
            sheet: stretch.sheet,
            arrival: None,
        })
    }
}

/// `sinh` and `cosh - 1`. Across one body the rapidity is mostly small, and a short series is exact.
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

impl Stretch {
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
