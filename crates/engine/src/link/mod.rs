//! Links: ropes, the springs of elastic bodies, and the kicks that they give at each tick.

mod elastic;
mod end;
mod group;
mod span;
mod state;
mod tension;

pub(crate) use elastic::Elastic;
pub(crate) use end::{End, rest_distance};
pub(crate) use state::Link;

use crate::Event;
use crate::body::{Bodies, BodyId, EndCause, Impulse, TICK, TickLevel};
use crate::common::Happening;
use group::Group;
use slotmap::SlotMap;

slotmap::new_key_type! {
    /// Names a link until it is forgotten, long after it has broken.
    pub struct LinkId;
}

#[derive(Clone, Debug, Default)]
pub struct Links {
    /// Every rope and spring, whole or broken.
    all: SlotMap<LinkId, Link>,
    elastics: Vec<Elastic>,
    groups: Vec<Group>,
    groups_are_stale: bool,
    /// Recent impacts whose effect may not yet have crossed their group.
    impulses: Vec<Impulse>,
}

impl Links {
    pub fn get(&self, id: LinkId) -> Option<&Link> {
        self.all.get(id)
    }

    /// All links. Those that the world was built with come first, in the order in which they were made.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (LinkId, &Link)> {
        self.all.iter()
    }

    /// Adds a link, and shortens the ticks as far as its stiffness and damping need.
    pub fn tie(&mut self, bodies: &mut Bodies, link: Link) -> LinkId {
        link.ends.into_iter().filter_map(End::body).for_each(|id| bodies.count_link(id));
        for id in link.ends.map(|end| end.yielding_body(bodies)).into_iter().flatten() {
            // As if all the body's links were like this one, and pulled on bodies as light as itself.
            let share = 2.0 * f64::from(bodies[id].link_count) / bodies[id].mass;
            let (ringing, slowing) = ((link.stiffness * share).sqrt(), link.damping * share);
            // Leapfrog is stable below 2 radians of ringing a step, so 0.5 leaves a margin. At 0.04 its
            // frequency is right to 1e-4; that accuracy is worth two halvings, and no more.
            let level = TickLevel::fitting(|tick| {
                ringing.max(slowing) * tick > 0.5 || (ringing * tick > 0.04 && tick > 0.3 * TICK)
            });
            // What one pilot's grapple does must not change the steps of another that it never meets.
            match link.is_made_in_play() {
                true => bodies.raise_tick_level(id, level),
                false => bodies.raise_all_tick_levels(level),
            }
        }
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

    pub fn set_length(&mut self, id: LinkId, length: f64) {
        let link = &mut self.all[id];
        if std::mem::replace(&mut link.length, length) != length {
            link.extension = None;
        }
    }

    /// Frees the ropes that were made in play and broke before a world time.
    pub fn forget_broken_before(&mut self, time: f64) {
        self.all.retain(|_, link| !(link.is_made_in_play() && link.broken < time));
    }

    /// Marks the groups as stale. Call it when a linked body changes between being moved by its ropes
    /// and anchoring them.
    pub fn regroup_soon(&mut self) {
        self.groups_are_stale = true;
    }

    /// Whether the effect of an impact is still crossing a group, so that the ticks must go on.
    pub fn has_pending_impulses(&self) -> bool {
        !self.impulses.is_empty()
    }

    /// Shows the link at this place in `iter` as broken at a world time, for a replica.
    pub fn show_broken(&mut self, place: usize, time: f64) {
        if let Some(link) = self.all.values_mut().nth(place) {
            link.broken = time;
        }
    }
}
