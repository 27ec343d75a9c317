use super::{Sighting, View};
use crate::body::BodyId;
use crate::force::End;
use crate::pilot::Hook;
use crate::spacetime::FourVelocity;
use crate::{DVec2, ObjectId};

/// A rope in a [`View`]. Only its ends have worldlines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopeView {
    /// Its two ends.
    pub ends: [Sighting; 2],
    /// Its length over its rest length, less 1; negative while it is slack.
    pub strain: f64,
}

impl View<'_> {
    /// The ropes, with the line to the player's hook while that flies.
    pub fn ropes(&self) -> impl Iterator<Item = RopeView> + '_ {
        let ropes =
            self.world.forces.links.iter().enumerate().filter(|(_, link)| !link.pushes).filter_map(
                |(index, link)| {
                    let ends = [self.end(link.ends[0])?, self.end(link.ends[1])?];
                    // The player has its rope in hand from the catch until it lets go, whatever it sees of
                    // the far end.
                    let is_own = link.ends[0].body() == self.observer;
                    let time =
                        if is_own { ends[0].time } else { ends[0].time.midpoint(ends[1].time) };
                    let (strain, broken) = self.link_at(index, time);
                    (time >= link.made && !broken).then_some(RopeView { ends, strain })
                },
            );
        let flying = self.world.pilots.iter().filter_map(|pilot| {
            let Hook::Flying { body, .. } = pilot.hook else { return None };
            Some(RopeView {
                ends: [self.centre_of(pilot.body)?, self.centre_of(body)?],
                strain: 0.0,
            })
        });
        ropes.chain(flying)
    }

    pub(super) fn centre_of(&self, id: BodyId) -> Option<Sighting> {
        self.object(ObjectId(id))?.centre()
    }

    fn end(&self, end: End) -> Option<Sighting> {
        match end {
            End::Fixed(position) => self.place(position),
            End::On(id, DVec2::ZERO) => self.centre_of(id),
            End::On(id, at) => {
                self.object(ObjectId(id))?.along(|tau| self.world.rest_state(id, at, tau))
            }
        }
    }

    /// A link's strain at a world time, and whether it had broken by then.
    pub(super) fn link_at(&self, index: usize, time: f64) -> (f64, bool) {
        let is_open = self.world.forces.links[index]
            .ends
            .iter()
            .filter_map(|end| end.body())
            .any(|id| self.is_undecided(id));
        let knows = |world: &&crate::World| {
            time > self.world.time
                && !is_open
                && world.time >= time
                && index < world.forces.links.len()
        };
        let world = self.futures.iter().find(knows).unwrap_or(self.world);
        let link = &world.forces.links[index];
        let [(from, ours), (to, theirs)] =
            link.ends.map(|end| world.end_at(end, if link.pushes { time.max(0.0) } else { time }));
        let apart = world.spacetime.chart(from.midpoint(to)).to_local(to - from);
        (
            link.strain_at(
                FourVelocity::along(ours.vector() + theirs.vector()).stretch(apart).length(),
            ),
            link.broken <= time,
        )
    }
}
