//! The rows of a table of worldlines.

use super::{Instant, Observable};
use propertime::spacetime::{FourVector, Frame};
use propertime::{DVec2, History, ObjectId, World, WorldError};

/// Measures every object's centre in one frame.
#[derive(Clone, Debug)]
pub struct Rows {
    /// `None` for the world's.
    frame: Option<(ObjectId, Frame)>,
    columns: Vec<Observable>,
}

impl Rows {
    /// The names of the numbers that every row has.
    pub const USUAL: [&str; 6] = ["time", "x", "y", "vx", "vy", "tau"];

    /// The history that the world must keep for such rows.
    pub fn history(frame: Option<ObjectId>, columns: &[Observable]) -> History {
        match (frame, columns) {
            (Some(_), _) => History::All,
            (None, []) => History::Present,
            (None, _) => History::Visible,
        }
    }

    /// How many times are sampled from 0 to `until`, at most `step` apart. The last is `until` itself.
    pub fn sample_count(until: f64, step: f64) -> f64 {
        (until / step - 1e-9).ceil().max(0.0) + 1.0
    }

    /// Rows in the inertial frame that the object `frame` has now, with these further columns.
    pub fn new(
        world: &World,
        frame: Option<ObjectId>,
        columns: Vec<Observable>,
    ) -> Result<Self, WorldError> {
        Ok(Self {
            frame: frame.map(|id| world.state(id).map(|state| (id, state.frame))).transpose()?,
            columns,
        })
    }

    /// The names of a row's numbers.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        Self::USUAL.into_iter().chain(self.columns.iter().map(|column| column.name()))
    }

    /// The world time at which the frame's origin has this time.
    pub fn world_time(&self, time: f64, c: f64) -> f64 {
        self.frame
            .map_or(time, |(_, frame)| frame.event(FourVector::new(c * time, DVec2::ZERO), c).time)
    }

    /// Gives `row` the usual numbers and the further ones of each object that is there at one time of the frame. `world`
    /// must be at the [world time](Self::world_time) of that.
    pub fn visit<Error: From<WorldError>>(
        &self,
        world: &World,
        time: f64,
        mut row: impl FnMut(ObjectId, [f64; 6], &[Option<f64>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let needs_view = self.frame.is_some() || !self.columns.is_empty();
        let instant = needs_view.then(|| Instant::new(world, self.frame, time)).transpose()?;
        for id in world.objects() {
            let motion = match instant.as_ref().filter(|_| self.frame.is_some()) {
                Some(instant) => {
                    instant.centre(id).map(|centre| (centre.position, centre.velocity, centre.tau))
                }
                None => {
                    world.state(id).ok().map(|state| (state.position, state.velocity, state.tau))
                }
            };
            let Some((at, velocity, tau)) = motion else { continue };
            let more: Vec<_> = self
                .columns
                .iter()
                .map(|&column| instant.as_ref()?.read(Some(id), column))
                .collect();
            // Adding zero turns -0 into 0.
            row(
                id,
                [time, at.x + 0.0, at.y + 0.0, velocity.x + 0.0, velocity.y + 0.0, tau],
                &more,
            )?;
        }
        Ok(())
    }
}
