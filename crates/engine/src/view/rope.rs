//! Ropes, hinges, and the strain of any link, in a view.

use super::View;
use crate::DVec2;
use crate::body::BodyId;
use crate::common::ObjectId;
use crate::eye::Sighting;
use crate::link::{End, Link, LinkId};
use crate::pilot::Hook;
use crate::spacetime::FourVelocity;
use crate::world::World;

/// A rope in a [`View`]. Only its ends have worldlines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopeView {
    /// Its two ends.
    pub ends: [Sighting; 2],
    /// The objects that they are on; `None` for an end that is fixed in the level.
    pub objects: [Option<ObjectId>; 2],
    /// Its length over its rest length, less 1; negative while it is slack.
    pub strain: f64,
}

impl View<'_> {
    /// The ropes, with the line to each pilot's hook while that flies.
    pub fn ropes(&self) -> impl Iterator<Item = RopeView> + '_ {
        let owner = |end: End| Some(self.world.bodies().owner(end.body()?));
        let ropes =
            self.world.layers().physics.links.iter().filter(|(_, link)| !link.pushes).filter_map(
                move |(link_id, link)| {
                    let ends = [self.end(link.ends[0])?, self.end(link.ends[1])?];
                    // The player has its rope in hand from the catch until it lets go, whatever it sees
                    // of the far end.
                    let is_own = link.ends[0].body() == self.observer;
                    let time =
                        if is_own { ends[0].time } else { ends[0].time.midpoint(ends[1].time) };
                    let (strain, broken) = self.link_at(link_id, time)?;
                    (time >= link.made && !broken).then_some(RopeView {
                        ends,
                        objects: link.ends.map(owner),
                        strain,
                    })
                },
            );
        let flying = self.world.layers().pilots.iter().filter_map(|pilot| {
            let Hook::Flying { body, .. } = pilot.hook else { return None };
            Some(RopeView {
                ends: [self.centre_of(pilot.body)?, self.centre_of(body)?],
                objects: [Some(self.handle(pilot.body)), None],
                strain: 0.0,
            })
        });
        ropes.chain(flying)
    }

    /// The pin of each hinge whose two bodies are both there.
    pub fn hinges(&self) -> impl Iterator<Item = Sighting> + '_ {
        self.world.layers().physics.contacts.hinge_ends().filter_map(|(_, ends)| {
            let [ours, theirs] = ends.map(|(id, at)| self.end(End::On(id, at)));
            theirs.and(ours)
        })
    }

    pub(super) fn centre_of(&self, id: BodyId) -> Option<Sighting> {
        self.latest_image(id)?.centre()
    }

    fn end(&self, end: End) -> Option<Sighting> {
        match end {
            End::Fixed(position) => self.place(position),
            End::On(id, DVec2::ZERO) => self.centre_of(id),
            End::On(id, at) => {
                self.latest_image(id)?.along(|tau| self.world.bodies()[id].place(at, tau))
            }
        }
    }

    /// A link's strain at a world time, and whether it had broken by then.
    pub(super) fn link_at(&self, link_id: LinkId, time: f64) -> Option<(f64, bool)> {
        fn link_in(world: &World, id: LinkId) -> Option<(&World, &Link)> {
            Some((world, world.layers().physics.links.get(id)?))
        }
        let present = link_in(self.world, link_id)?;
        let is_open =
            present.1.ends.iter().filter_map(|end| end.body()).any(|id| self.is_undecided(id));
        let knows = |future: &&World| !is_open && self.world.time() < time && time <= future.time();
        let ahead = self.futures.iter().filter(knows).find_map(|future| link_in(future, link_id));
        let (world, link) = ahead.unwrap_or(present);
        let [(from, ours), (to, theirs)] = link
            .ends
            .map(|end| end.at(world.bodies(), if link.pushes { time.max(0.0) } else { time }));
        let apart = world.spacetime().chart(from.midpoint(to)).to_local(to - from);
        Some((
            link.strain_at(
                FourVelocity::along(ours.vector() + theirs.vector()).stretch(apart).length(),
            ),
            link.broken <= time,
        ))
    }
}
