//! Links: ropes, the springs of elastic bodies, and the kicks that they give at each tick.

mod elastic;
mod end;
mod group;
mod overstrain;
mod span;
mod state;
mod tension;

pub(crate) use elastic::Elastic;
pub(crate) use end::{End, rest_distance};
pub(crate) use state::Link;

use crate::Event;
use crate::body::{Bodies, BodyId, EndCause, Impulse, TickLevel};
use crate::common::Happening;
use group::Group;
use slotmap::SlotMap;
use std::collections::{BTreeMap, BTreeSet};

slotmap::new_key_type! {
    /// Names a link until it is forgotten, long after it has broken.
    pub struct LinkId;
}

#[derive(Clone, Debug)]
pub struct Links {
    /// Every rope and spring, whole or broken.
    all: SlotMap<LinkId, Link>,
    /// By the id of the centre.
    elastics: BTreeMap<BodyId, Elastic>,
    groups: Vec<Group>,
    groups_are_stale: bool,
    /// Recent impacts whose effect may not yet have crossed their group.
    impulses: Vec<Impulse>,
    /// The ropes that can snap and have no end that yields, and when they are next looked at.
    anchored: Vec<LinkId>,
    next_snap: f64,
}

impl Default for Links {
    fn default() -> Self {
        let (all, elastics, groups, impulses, anchored) = Default::default();
        Self {
            all,
            elastics,
            groups,
            groups_are_stale: false,
            impulses,
            anchored,
            next_snap: f64::INFINITY,
        }
    }
}

impl Links {
    pub fn get(&self, id: LinkId) -> Option<&Link> {
        self.all.get(id)
    }

    /// All links. Those that the world was built with come first, in the order in which they were made.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (LinkId, &Link)> {
        self.all.iter()
    }

    pub fn tie(&mut self, bodies: &mut Bodies, link: Link) -> LinkId {
        link.ends.into_iter().filter_map(End::body).for_each(|id| bodies.count_link(id));
        self.groups_are_stale = true;
        self.all.insert(link)
    }

    /// Breaks a link, if it is whole. Its ends go back to closed-form motion at the next tick.
    pub fn untie(&mut self, bodies: &mut Bodies, id: LinkId) {
        let Some(link) = self.all.get_mut(id).filter(|link| link.is_intact()) else { return };
        (link.broken, link.tension, link.energy) = (bodies.now(), 0.0, 0.0);
        link.ends.into_iter().filter_map(End::body).for_each(|id| bodies.uncount_link(id));
        if let Some(strut) = link.strut.filter(|&strut| bodies[strut].ended().is_none()) {
            bodies.end(strut, EndCause::Removed);
        }
        self.groups_are_stale = true;
        bodies.wake();
    }

    /// Unties a link, and returns the report of that.
    #[must_use]
    pub fn snap(&mut self, bodies: &mut Bodies, id: LinkId) -> Happening {
        let [from, to] = self.all[id].ends.map(|end| end.now(bodies).0);
        self.untie(bodies, id);
        Happening::Snapped(Event::new(bodies.now(), from.midpoint(to)))
    }

    /// Unties everything from a body.
    pub fn untie_body(&mut self, bodies: &mut Bodies, body: BodyId) {
        let is_tied =
            |link: &Link| link.is_intact() && link.ends.iter().any(|end| end.body() == Some(body));
        let tied =
            self.iter().filter(|(_, link)| is_tied(link)).take(bodies[body].link_count as usize);
        for id in tied.map(|(id, _)| id).collect::<Vec<_>>() {
            self.untie(bodies, id);
        }
    }

    /// Returns whether that has changed it.
    pub fn set_length(&mut self, id: LinkId, length: f64) -> bool {
        let link = &mut self.all[id];
        let has_changed = std::mem::replace(&mut link.length, length) != length;
        link.extension.take_if(|_| has_changed);
        has_changed
    }

    /// Frees the ropes that were made in play and broke before a world time.
    pub fn forget_broken_before(&mut self, time: f64) {
        self.all.retain(|_, link| !(link.is_made_in_play() && link.broken < time));
    }

    /// Drops the links and the elastic bodies of bodies that have been freed.
    pub fn forget(&mut self, freed: &BTreeSet<BodyId>) {
        self.all.retain(|_, link| {
            !link.ends.iter().filter_map(|end| end.body()).any(|id| freed.contains(&id))
        });
        self.impulses.retain(|impulse| !freed.contains(&impulse.body));
        self.elastics.retain(|centre, _| !freed.contains(centre));
    }

    /// Marks the groups as stale. Call it when a linked body changes between being moved by its ropes
    /// and anchoring them.
    pub fn regroup_soon(&mut self) {
        self.groups_are_stale = true;
    }

    /// Whether the effect of an impact is still crossing a group, so that the ticks must go on.
    pub fn has_pending_impulses(&self, bodies: &Bodies, level: TickLevel) -> bool {
        self.impulses.iter().any(|impulse| bodies.tick_level(impulse.body) == level)
    }

    /// Shows the link at this place in `iter` as broken at a world time, for a replica.
    pub fn show_broken(&mut self, place: usize, time: f64) {
        if let Some(link) = self.all.values_mut().nth(place) {
            link.broken = time;
        }
    }
}
