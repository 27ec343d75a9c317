//! Plays plans in a copy of the world, and notes what comes of them.

use super::Part;
use super::follower::{Deed, Follower};
use crate::{Dial, Entry, Level, Looks, Symbol};
use propertime::{
    BodyKind, Contact, DVec2, Event, Happening, ObjectId, Obstacle, Outcome, Who, World,
};
use std::collections::{BTreeMap, BTreeSet};

/// Paths are sampled each time that light crosses this part of the level's range.
const BEAT: f64 = 0.025;
/// After the last step it looks on for this many beats, to show where thrown things and signals go.
const AFTERMATH: u32 = 400;
/// The [effort](World::effort) that a beat counts as, and the most that a whole rehearsal takes.
const BEAT_EFFORT: u64 = 500;
const MOST_EFFORT: u64 = 300_000_000;
const EVENTS_PER_BEAT: u64 = 5000;
/// No more than this many objects are followed, and notes taken.
const MOST_PATHS: usize = 40;
const MOST_NOTES: usize = 400;

/// How things stand when a step is done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stop {
    /// Whose step it is.
    pub who: Who,
    /// Where the pilot is, and when.
    pub event: Event,
    /// The pilot's clock.
    pub tau: f64,
    /// The pilot's rest mass, with any heat.
    pub mass: f64,
    /// What the pilot holds.
    pub load: Option<ObjectId>,
    /// The clocks of the other pilot, and of the loose things whose clocks the level shows or burns down, at that world time.
    pub clocks: Vec<(ObjectId, f64)>,
    /// The dials of every scale and judge, and of each lock that is still shut, at that world time.
    pub dials: Vec<Dial>,
}

/// Something that happens on the way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// Two things collide, and the faster of them leaves at this many m/s.
    Impact(ObjectId, Obstacle, f64),
    /// A pilot runs into something fixed, which ends its plan.
    Blocked(Who),
    /// A door, a lock, a scale, a judge or a sensor turns on, or off.
    Switched(ObjectId, bool),
    /// The goal with this index is reached.
    Goal(usize),
    /// The level is won or lost.
    Decided(Outcome),
}

/// Plans that are being tried out. It does as much work as it is given, and always comes to the same inputs.
#[derive(Debug)]
pub struct Rehearsal {
    world: World,
    looks: Looks,
    followers: Vec<Follower>,
    /// Seconds of world time.
    beat: f64,
    beats_left: u32,
    effort: u64,
    entries: Vec<Entry>,
    stops: Vec<Stop>,
    notes: Vec<(Event, Note)>,
    paths: BTreeMap<ObjectId, Vec<DVec2>>,
    /// The objects whose paths have ended: at a wall that ends a plan, or at an impact after the last step.
    ended: BTreeSet<ObjectId>,
    /// The loose things that have had the one such impact that they are followed through.
    bounced: BTreeSet<ObjectId>,
}

impl Rehearsal {
    /// Tries `parts` in `world`, which is one of `level`. Only a world that reports its contacts shows what is in the way.
    pub fn new(level: &Level, world: World, parts: impl IntoIterator<Item = Part>) -> Self {
        let view = world.snapshot();
        let is_loose = |&id: &ObjectId| {
            world.swarm_of(id).is_none()
                && view.object(id).is_some_and(|object| {
                    matches!(object.kind(), BodyKind::Free | BodyKind::Elastic)
                })
        };
        let pilots = world.pilots().map(|pilot| pilot.id());
        let paths = pilots
            .chain(world.objects().filter(is_loose).take(MOST_PATHS))
            .map(|id| (id, Vec::new()))
            .collect();
        let mut rehearsal = Self {
            looks: level.looks().clone(),
            followers: parts.into_iter().map(Follower::new).collect(),
            beat: BEAT * level.range() / level.c(),
            beats_left: AFTERMATH,
            effort: 0,
            entries: Vec::new(),
            stops: Vec::new(),
            notes: Vec::new(),
            paths,
            ended: BTreeSet::new(),
            bounced: BTreeSet::new(),
            world,
        };
        rehearsal.take_notes();
        rehearsal
    }

    /// Goes on for about this much [effort](World::effort), or to the end.
    pub fn work(&mut self, effort: u64) {
        let limit = self.effort.saturating_add(effort);
        while self.effort < limit && !self.is_finished() {
            let before = self.world.effort();
            if self.go_on().is_none() {
                self.beats_left = 0;
            }
            self.take_notes();
            self.effort += BEAT_EFFORT + self.world.effort() - before;
        }
    }

    /// Goes on to the end.
    pub fn finish(&mut self) {
        self.work(u64::MAX);
    }

    /// Whether there is no more to find out.
    pub fn is_finished(&self) -> bool {
        self.beats_left == 0 || self.effort >= MOST_EFFORT
    }

    /// The inputs that carry the plans out.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// One for each of a pilot's steps, as far as they are done.
    pub fn stops(&self, who: Who) -> impl Iterator<Item = &Stop> {
        self.stops.iter().filter(move |stop| stop.who == who)
    }

    /// What has happened, each with its event.
    pub fn notes(&self) -> &[(Event, Note)] {
        &self.notes
    }

    /// The ways that the pilots and loose things go.
    pub fn paths(&self) -> impl Iterator<Item = (ObjectId, &[DVec2])> {
        self.paths.iter().map(|(&id, path)| (id, &path[..]))
    }

    /// The world as far as it has got.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Runs for a beat, or up to the next task and does that.
    fn go_on(&mut self) -> Option<()> {
        let world = &mut self.world;
        let due = |(index, follower): (usize, &Follower)| {
            let id = world.pilot(follower.who()).filter(|_| !follower.is_done())?.id();
            let state = world.state(id).ok()?;
            let rate = world.spacetime().chart(state.position).lapse / state.gamma;
            Some(((follower.wakes - state.tau) / rate, index, id))
        };
        let next =
            self.followers.iter().enumerate().filter_map(due).min_by(|a, b| a.0.total_cmp(&b.0));
        // The estimate holds only while the pilot keeps its speed, so the last stretch goes by its clock.
        let Some((_, index, id)) = next.filter(|next| next.0 < 1.5 * self.beat) else {
            self.beats_left -= u32::from(next.is_none());
            return world
                .advance_to_within(world.time() + self.beat, EVENTS_PER_BEAT)
                .ok()
                .map(drop);
        };
        let follower = &mut self.followers[index];
        let clock = world.clock(id).ok()?;
        if clock < follower.wakes * (1.0 - 1e-12) {
            return world
                .advance_to_clock_within(id, follower.wakes, EVENTS_PER_BEAT)
                .ok()
                .map(drop);
        } else if clock > follower.wakes * (1.0 + 1e-12) {
            follower.wakes = clock;
        }
        let (who, tau) = (follower.who(), follower.wakes);
        match follower.act(world, world.pilot(who)?, &world.state(id).ok()?) {
            Deed::Give(input) => {
                let entry = Entry { who, tau, input };
                entry.feed(world).ok()?;
                self.entries.push(entry);
                world.advance_to_clock(id, tau).ok()?;
            }
            Deed::Finish => self.stops.push(self.stop(who)?),
            Deed::Nothing => {}
        }
        Some(())
    }

    fn stop(&self, who: Who) -> Option<Stop> {
        let (world, view) = (&self.world, self.world.snapshot());
        let pilot = world.pilot(who)?;
        let state = world.state(pilot.id()).ok()?;
        let others = self.paths.keys().filter(|&&id| {
            let look = self.looks.object(world, id);
            let matters = look.clock == Some(true)
                || look.symbol == Some(Symbol::Fuse)
                || world.pilots().any(|pilot| pilot.id() == id);
            matters && id != pilot.id()
        });
        let devices = world
            .objects()
            .filter(|&id| world.swarm_of(id).is_none())
            .filter_map(|id| view.object(id));
        let devices = devices.filter(|device| {
            !device.is_on() || self.looks.object(world, device.id()).symbol != Some(Symbol::Lock)
        });
        Some(Stop {
            who,
            event: state.frame.origin,
            tau: state.tau,
            mass: state.mass,
            load: pilot.load(),
            clocks: others.filter_map(|&id| Some((id, world.state(id).ok()?.tau))).collect(),
            dials: devices
                .flat_map(|device| self.looks.dials(&view, &device, Some(pilot.id())))
                .collect(),
        })
    }

    /// Where an object is, or was when it ended.
    fn place_at(&self, id: ObjectId, time: f64) -> Option<DVec2> {
        let (worldline, c) = (self.world.worldline(id).ok()?, self.world.c());
        let last = worldline.at_tau(self.world.clock(id).ok()?, c).origin;
        Some(if time < last.time {
            worldline.at_time(time, c).frame.origin.position
        } else {
            last.position
        })
    }

    fn extend_path(&mut self, id: ObjectId, time: f64) {
        let Some((place, path)) = self
            .place_at(id, time)
            .zip(self.paths.get_mut(&id))
            .filter(|_| !self.ended.contains(&id))
        else {
            return;
        };
        let is_straight_on = |[from, via]: &[DVec2; 2]| {
            let (before, after) = (via - from, place - via);
            before.perp_dot(after).abs() <= 1e-6 * before.dot(after)
        };
        if path.last_chunk().is_some_and(is_straight_on) {
            path.pop();
        }
        path.extend(Some(place).filter(|place| path.last() != Some(place)));
    }

    fn take_notes(&mut self) {
        let mut knocked = BTreeSet::new();
        for happening in self.world.take_happenings() {
            let note = match happening {
                Happening::Contact(contact) => self.note_impact(contact, &mut knocked),
                Happening::Switched(id, is_on, event) => {
                    let look = self.looks.object(&self.world, id);
                    let matters = matches!(
                        look.symbol,
                        Some(
                            Symbol::Door
                                | Symbol::Lock
                                | Symbol::Scale
                                | Symbol::Judge
                                | Symbol::Sensor
                        )
                    );
                    matters.then_some((event, Note::Switched(id, is_on)))
                }
                Happening::GoalReached(index) => Some((
                    Event::new(self.world.time(), self.world.goals()[index].position),
                    Note::Goal(index),
                )),
                Happening::Decided(outcome) => {
                    let place = self
                        .world
                        .pilot(outcome.who)
                        .and_then(|pilot| self.place_at(pilot.id(), outcome.at.time));
                    // Steps that are left after a win are still wanted, since a slip could put the win off.
                    self.beats_left = if outcome.fate == propertime::Fate::Won { 1 } else { 0 };
                    place.map(|place| (Event::new(outcome.at.time, place), Note::Decided(outcome)))
                }
                _ => None,
            };
            self.notes.extend(note.filter(|note| {
                self.notes.len() < MOST_NOTES
                    || !matches!(note.1, Note::Impact(..) | Note::Switched(..))
            }));
        }
        for follower in &mut self.followers {
            let pilot = self.world.pilot(follower.who()).filter(|pilot| !pilot.is_manoeuvring());
            let tau = pilot.and_then(|pilot| self.world.clock(pilot.id()).ok());
            if let Some(tau) = tau.filter(|&tau| follower.is_under_way(tau)) {
                follower.skip_leg(tau);
            }
        }
        for id in self.paths.keys().copied().collect::<Vec<_>>() {
            self.extend_path(id, self.world.time());
        }
    }

    /// `knocked` collects what has hit something loose in this beat. That, and no wall after it, has cut a route short.
    fn note_impact(
        &mut self,
        Contact { event, object, obstacle, .. }: Contact,
        knocked: &mut BTreeSet<ObjectId>,
    ) -> Option<(Event, Note)> {
        let other = if let Obstacle::Object(other) = obstacle { Some(other) } else { None };
        let parties: Vec<_> =
            [object].into_iter().chain(other).filter(|id| self.paths.contains_key(id)).collect();
        if parties.iter().all(|id| self.ended.contains(id)) {
            return None;
        }
        parties.iter().for_each(|&id| self.extend_path(id, event.time));
        knocked.extend(parties.iter().filter(|_| parties.len() > 1));
        if let [party] = parties[..]
            && !knocked.contains(&party)
            && let Some(who) = self.stop_at_wall(party, event.time)
        {
            return Some((event, Note::Blocked(who)));
        }
        let speed = |&id: &ObjectId| {
            let frame = self.world.worldline(id).ok()?.at_time(event.time, self.world.c()).frame;
            Some(self.world.c() * frame.velocity.beta().length())
        };
        let speed = parties.iter().filter_map(speed).fold(0.0, f64::max);
        for id in parties.into_iter().filter(|_| self.followers.iter().all(Follower::is_done)) {
            if self.world.pilots().any(|pilot| pilot.id() == id) || !self.bounced.insert(id) {
                self.ended.insert(id);
            }
        }
        Some((event, Note::Impact(object, obstacle, speed)))
    }

    /// Ends the plan of the pilot who is or carries `id`, if hitting something fixed at `time` has cut its route short.
    fn stop_at_wall(&mut self, id: ObjectId, time: f64) -> Option<Who> {
        let pilot =
            self.world.pilots().find(|pilot| pilot.id() == id || pilot.load() == Some(id))?;
        let (who, bodies) = (pilot.who(), [pilot.id(), id].into_iter().chain(pilot.load()));
        let tau = self.world.worldline(pilot.id()).ok()?.at_time(time, self.world.c()).tau;
        let follower = self.followers.iter_mut().find(|follower| follower.who() == who)?;
        if pilot.is_manoeuvring() || !follower.is_under_way(tau) {
            return None;
        }
        follower.give_up();
        for id in bodies {
            self.extend_path(id, time);
            self.ended.insert(id);
        }
        Some(who)
    }
}
