//! The pieces of worldline that a spacetime gives to a body.

use crate::curved::{Curve, Past};
use crate::piece::Motion;
use crate::{DVec2, FourVelocity, Frame, Moment, Piece, Spacetime, Worldline};
use std::sync::Arc;

/// What moves a body along a piece of its worldline, apart from gravity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    /// Proper acceleration along its own axes, in metres per second squared.
    pub thrust: DVec2,
    /// Whether something holds the body up against gravity. It then goes straight, at a speed that
    /// observers at rest find constant apart from its thrust.
    pub supported: bool,
}

/// Why an integrated worldline goes no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It has reached a horizon or the cone's tip.
    Swallowed,
    /// No step is short enough to meet the error bound.
    Inaccurate,
}

impl Spacetime {
    fn holds_still(&self, start: &Frame, drive: Drive) -> bool {
        let is_free_of_pull = drive.supported || self.pull(start.origin.position) == DVec2::ZERO;
        is_free_of_pull && start.velocity == FourVelocity::REST && drive.thrust == DVec2::ZERO
    }

    /// The motion of a body that leaves `start` with its clock at `tau`. Under gravity the piece has
    /// an [end](Piece::end_time), from which [`carry_on`](Self::carry_on) continues it.
    #[inline]
    pub fn launch(&self, start: Frame, tau: f64, drive: Drive) -> Piece {
        if self.is_flat() {
            Piece::thrusting(start, tau, drive.thrust)
        } else if self.holds_still(&start, drive) {
            self.glide(start, tau, 0.0)
        } else {
            Piece::new(
                start,
                tau,
                Motion::Curve(Arc::new(Curve::first(
                    self,
                    Moment { frame: start, tau },
                    drive,
                    1.0,
                ))),
            )
        }
    }

    /// The piece that follows an integrated one, or the reason why none does. A piece with a closed
    /// form has no end, and is returned as it is.
    pub fn carry_on(&self, piece: &Piece) -> Result<Piece, Ending> {
        let Motion::Curve(curve) = &piece.motion else { return Ok(piece.clone()) };
        let next = curve.next(self)?;
        Ok(Piece::new(next.start.frame, next.start.tau, Motion::Curve(Arc::new(next))))
    }

    /// The whole worldline of a body that passes through `start` with its clock at 0 and never thrusts.
    /// For `supported`, see [`Drive::supported`].
    pub fn worldline(&self, start: Frame, supported: bool) -> Worldline {
        let drive = Drive { thrust: DVec2::ZERO, supported };
        let piece = self.launch(start, 0.0, drive);
        if piece.end_time() == f64::INFINITY {
            return Worldline::new(piece);
        }
        let mut worldline = Worldline::new(Piece::new(
            start,
            0.0,
            Motion::Past(Arc::new(Past::new(*self, start, drive))),
        ));
        worldline.extend(piece);
        worldline
    }

    /// Extends `worldline` from `start` under `drive` until its clock reads `tau`, and returns the
    /// frame there.
    pub fn fly(
        &self,
        worldline: &mut Worldline,
        start: Moment,
        drive: Drive,
        tau: f64,
    ) -> Result<Frame, Ending> {
        const MAX_PIECES: u32 = 100_000;
        worldline.extend(self.launch(start.frame, start.tau, drive));
        for _ in 0..MAX_PIECES {
            if worldline.last().end_tau() >= tau {
                return Ok(worldline.last().frame_at(tau, self.c()));
            }
            worldline.extend(self.carry_on(worldline.last())?);
        }
        Err(Ending::Inaccurate)
    }

    /// A straight step, of about `duration`, of a body whose forces are applied as kicks.
    #[inline]
    pub fn glide(&self, start: Frame, tau: f64, duration: f64) -> Piece {
        if self.is_flat() {
            return Piece::coasting(start, tau);
        }
        let (mut velocity, mut lapse) = (DVec2::ZERO, 1.0);
        for _ in 0..3 {
            let chart = self.chart(start.origin.position + velocity * (0.5 * duration));
            (velocity, lapse) =
                (chart.to_map(start.velocity.beta()) * (self.c() * chart.lapse), chart.lapse);
        }
        Piece::new(
            start,
            tau,
            Motion::Glide { velocity, clock_rate: lapse / start.velocity.gamma() },
        )
    }
}
