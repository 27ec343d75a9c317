//! What a client knows, as a world that can be drawn.

use super::beams::{self, Beam};
use super::prediction::Prediction;
use super::{Client, Stay};
use crate::course::{Line, Units};
use crate::protocol::{Kind, TrackId, seconds};
use crate::{Areas, Mode, Reason};
use propertime::shared::{PartId, Replica};
use propertime::spacetime::{FourVelocity, Moment, Worldline};
use propertime::{DVec2, Event, ObjectId, World};
use std::collections::BTreeMap;

/// A correction fades to a third in this many seconds.
const SMOOTHING: f64 = 0.12;
/// But it moves nothing faster than this part of c.
const CATCHING_UP: f64 = 0.8;
/// One that is longer than this many times the range, as after a sleep, is made at once.
const TOO_FAR: f64 = 1.0;

/// Another player's ship in a [`Mirror`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ship {
    /// Whose it is.
    pub seat: u32,
    /// In the mirror's world.
    pub object: ObjectId,
    /// Why the player was told of it.
    pub reason: Reason,
}

/// How much of a correction one frame makes.
#[derive(Clone, Copy)]
struct Fading {
    share: f64,
    most: f64,
}

impl Fading {
    fn of(self, shift: DVec2) -> DVec2 {
        shift - (shift * self.share).clamp_length_max(self.most)
    }
}

#[derive(Debug)]
struct Shown {
    part: PartId,
    ship: Option<Ship>,
    revision: u32,
    /// From where it is known to be to where it is drawn.
    shift: DVec2,
    line: Line,
}

/// Follows a [`Client`], with the player's own motion foreseen and all corrections smoothed.
#[derive(Debug)]
pub struct Mirror {
    stay: u32,
    replica: Replica,
    shown: BTreeMap<TrackId, Shown>,
    spare_ships: Vec<(PartId, ObjectId)>,
    prediction: Option<Prediction>,
    /// The player's own correction, of place and of `gamma v / c`.
    shift: (DVec2, DVec2),
    own: Moment,
    areas: Areas,
    beams: Vec<Beam>,
}

/// The world time at which the light that reaches `here` left a line, if that is after `since`.
pub fn seen_time(line: &mut Line, since: f64, here: Event, units: &Units) -> f64 {
    let (mut early, mut late) = (since.min(here.time), here.time);
    for _ in 0..16 {
        let middle = early.midpoint(late);
        let delay =
            units.spacetime.light_time(line.at(middle, units).frame.origin.position, here.position);
        *(if middle + delay <= here.time { &mut early } else { &mut late }) = middle;
    }
    early
}

impl Mirror {
    /// Brings `mirror` up to the local time `now`, or makes it. It stays `None` until the client has a ship.
    pub fn update(mirror: &mut Option<Self>, client: &mut Client, now: f64) {
        let Some((own, stay)) =
            client.stay.as_mut().and_then(|stay| Some((stay.own_moment()?, stay)))
        else {
            return;
        };
        if mirror.as_ref().is_none_or(|mirror| mirror.stay != client.stays) {
            let (shown, spare_ships, beams, shift) = Default::default();
            let replica = Replica::new(stay.rules.world().clone()).ok();
            *mirror = replica.map(|replica| Self {
                stay: client.stays,
                replica,
                shown,
                spare_ships,
                prediction: None,
                shift,
                own,
                areas: stay.areas,
                beams,
            });
        }
        let Some(mirror) = mirror else { return };
        let (time, before) = (stay.clock.read(now), mirror.own.frame.origin);
        let (elapsed, c) = ((time - before.time).max(0.0), stay.units.spacetime.c());
        let fading = Fading {
            share: 1.0 - libm::exp(-elapsed / SMOOTHING),
            most: CATCHING_UP * c * elapsed,
        };
        mirror.move_player(stay, time, fading);
        mirror.move_others(stay, before, fading);
        mirror.beams = beams::in_sight(stay, mirror.own.frame.origin, mirror.prediction.as_ref());
        (mirror.areas, mirror.areas.a.centre) = (stay.areas, mirror.own.frame.origin.position);
        let rings =
            if stay.rules.mode() == Mode::Race { stay.standing.rings as usize } else { usize::MAX };
        mirror.replica.set_present(mirror.own.frame.origin.time, rings);
    }

    /// Take [`World::scenery_view`] of it from its player.
    pub fn world(&self) -> &World {
        self.replica.world()
    }

    /// The player's ship, as it is drawn.
    pub fn own(&self) -> Moment {
        self.own
    }

    /// The direction in which the player is thrusting, or zero.
    pub fn thrust(&self) -> DVec2 {
        self.prediction.as_ref().map_or(DVec2::ZERO, Prediction::thrust)
    }

    /// Those that the room has confirmed.
    pub fn areas(&self) -> Areas {
        self.areas
    }

    /// The other players that are known.
    pub fn ships(&self) -> impl Iterator<Item = Ship> {
        self.shown.values().filter_map(|shown| shown.ship)
    }

    /// Shots, and the level's own beams.
    pub fn beams(&self) -> &[Beam] {
        &self.beams
    }

    fn move_player(&mut self, stay: &mut Stay, time: f64, fading: Fading) {
        let then = self.own.frame.origin.time;
        if self
            .prediction
            .as_ref()
            .is_none_or(|prediction| prediction.base != stay.latest.0 || time < then)
        {
            let (old, then) = (self.prediction.take(), then.max(seconds(stay.latest.0)).min(time));
            self.prediction = Prediction::new(stay, &self.replica);
            let old = old.and_then(|mut old| old.at([].into_iter(), then));
            if let Some((old, new)) = old.zip(
                self.prediction.as_mut().and_then(|new| new.at(stay.pending.iter().copied(), then)),
            ) {
                self.shift.0 += old.frame.origin.position - new.frame.origin.position;
                self.shift.1 += old.frame.velocity.proper() - new.frame.velocity.proper();
            }
        }
        let is_near = self.shift.0.length() < TOO_FAR * stay.rules.level().range();
        self.shift = if is_near {
            (fading.of(self.shift.0), self.shift.1 * (1.0 - fading.share))
        } else {
            Default::default()
        };
        let Some(mut own) = self
            .prediction
            .as_mut()
            .and_then(|prediction| prediction.at(stay.pending.iter().copied(), time))
        else {
            return;
        };
        own.frame.origin.position += self.shift.0;
        own.frame.velocity = FourVelocity::from_proper(own.frame.velocity.proper() + self.shift.1);
        self.own = own;
        self.replica.show(
            0,
            Worldline::new(stay.units.spacetime.glide(own.frame, own.tau, 0.0)),
            None,
        );
    }

    /// `before` is the player's event in the last frame, at which nothing may seem to have moved.
    fn move_others(&mut self, stay: &mut Stay, before: Event, fading: Fading) {
        let is_gone = |id: &TrackId, shown: &mut Shown| {
            let kind = shown.ship.map_or(Kind::Part(shown.part), |ship| Kind::Ship(ship.seat));
            stay.tracks.get(id).is_none_or(|known| known.kind != kind)
        };
        for (_, shown) in self.shown.extract_if(.., is_gone) {
            self.replica.hide(shown.part);
            self.spare_ships.extend(shown.ship.map(|ship| (shown.part, ship.object)));
        }
        let (units, now) = (stay.units, self.own.frame.origin.time);
        for (&id, known) in stay.tracks.iter_mut().filter(|(id, known)| {
            Some(**id) != stay.own && !matches!(known.kind, Kind::Flash | Kind::Part(0))
        }) {
            let since = known.since();
            let Some(line) = &mut known.line else { continue };
            line.at(now, &units);
            let shown = self.shown.entry(id).or_insert_with(|| {
                let (part, ship) = match known.kind {
                    Kind::Ship(seat) => {
                        let (part, object) =
                            self.spare_ships.pop().unwrap_or_else(|| self.replica.add_ship());
                        (part, Some(Ship { seat, object, reason: known.reason }))
                    }
                    Kind::Part(part) => (part, None),
                    Kind::Flash => unreachable!("flashes are beams, and were passed over"),
                };
                Shown {
                    part,
                    ship,
                    revision: known.revision,
                    shift: DVec2::ZERO,
                    line: line.clone(),
                }
            });
            if std::mem::replace(&mut shown.revision, known.revision) != known.revision {
                let seen = seen_time(&mut shown.line, since, before, &units);
                shown.shift = shown.line.at(seen, &units).frame.origin.position
                    - line.at(seen, &units).frame.origin.position;
            }
            let is_worth_it = (8.0 * units.quantum..TOO_FAR * stay.rules.level().range())
                .contains(&shown.shift.length());
            shown.shift = if is_worth_it { fading.of(shown.shift) } else { DVec2::ZERO };
            shown.line.clone_from(line);
            if let Some(line) = is_worth_it.then(|| known.shifted(shown.shift, &units)).flatten() {
                shown.line = line;
            }
            shown.line.at(now, &units);
            let ends = known.ended.map(|end| shown.line.at(end, &units).tau);
            self.replica.show(shown.part, shown.line.worldline.clone(), ends);
            self.replica.switch(shown.part, &known.switches);
            known.snapped.iter().for_each(|&(link, time)| self.replica.snap(link, time));
        }
    }
}
