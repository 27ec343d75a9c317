//! Builds a drawable world from a client's replicated bodies, with prediction and error smoothing.

use super::beams::{self, Beam};
use super::poses;
use super::prediction::Prediction;
use super::{Client, Session};
use crate::keyframe::{Trajectory, Units};
use crate::protocol::{TrackId, TrackKind, seconds};
use crate::{Areas, Mode, SendReason};
use propertime::multiplayer::{PartId, Replica};
use propertime::spacetime::{FourVelocity, Moment, Worldline};
use propertime::{Aim, DVec2, Event, ObjectId, World};
use std::collections::BTreeMap;

/// The time constant with which a prediction error decays, in seconds.
const SMOOTHING_TIME: f64 = 0.12;
/// Smoothing moves a body no faster than this fraction of c.
const MAX_SMOOTHING_SPEED: f64 = 0.8;
/// An error longer than this many times the level's range, as after a sleep, is corrected at once.
const SNAP_DISTANCE: f64 = 1.0;

/// Another player's ship in a [`ClientWorld`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ship {
    /// The seat of the ship's player.
    pub seat: u32,
    /// The ship's id in [`ClientWorld::world`].
    pub object: ObjectId,
    /// Why the room sent this ship.
    pub reason: SendReason,
}

/// How much of an error is removed in one rendered frame: a fraction, up to a distance in metres.
#[derive(Clone, Copy)]
struct Smoothing {
    fraction: f64,
    max_distance: f64,
}

impl Smoothing {
    /// The error that is left after this frame.
    fn decay(self, offset: DVec2) -> DVec2 {
        offset - (offset * self.fraction).clamp_length_max(self.max_distance)
    }
}

/// A replicated body as it is drawn.
#[derive(Debug)]
struct DisplayedBody {
    part: PartId,
    ship: Option<Ship>,
    revision: u32,
    /// The error still to be smoothed away: the drawn position minus the replicated one.
    offset: DVec2,
    trajectory: Trajectory,
}

/// A [`Client`]'s world for drawing, with the player's own motion predicted and all errors smoothed.
#[derive(Debug)]
pub struct ClientWorld {
    session_number: u32,
    replica: Replica,
    displayed: BTreeMap<TrackId, DisplayedBody>,
    spare_ships: Vec<(PartId, ObjectId)>,
    prediction: Option<Prediction>,
    /// The player's own error still to be smoothed away, in position and in `gamma v / c`.
    offset: (DVec2, DVec2),
    own: Moment,
    areas: Areas,
    beams: Vec<Beam>,
}

/// The retarded time: the world time at which the light that reaches `here` left `trajectory`. It is
/// found by bisection between `since` and `here.time`.
pub fn retarded_time(trajectory: &mut Trajectory, since: f64, here: Event, units: &Units) -> f64 {
    let (mut early, mut late) = (since.min(here.time), here.time);
    for _ in 0..16 {
        let middle = early.midpoint(late);
        let delay = units
            .spacetime
            .light_time(trajectory.at(middle, units).frame.origin.position, here.position);
        *(if middle + delay <= here.time { &mut early } else { &mut late }) = middle;
    }
    early
}

impl ClientWorld {
    /// Brings `client_world` up to the local time `now`, creating it if necessary. It stays `None` until
    /// the client has a ship.
    pub fn update(client_world: &mut Option<Self>, client: &mut Client, now: f64) {
        let Some((own, session)) =
            client.session.as_mut().and_then(|session| Some((session.own_moment()?, session)))
        else {
            return;
        };
        if client_world
            .as_ref()
            .is_none_or(|client_world| client_world.session_number != client.session_count)
        {
            let (displayed, spare_ships, beams, offset) = Default::default();
            let replica = Replica::new(session.rules.world().clone()).ok();
            *client_world = replica.map(|replica| Self {
                session_number: client.session_count,
                replica,
                displayed,
                spare_ships,
                prediction: None,
                offset,
                own,
                areas: session.areas,
                beams,
            });
        }
        let Some(client_world) = client_world else { return };
        let (time, before) = (session.clock.read(now), client_world.own.frame.origin);
        let (elapsed, c) = ((time - before.time).max(0.0), session.units.spacetime.c());
        let smoothing = Smoothing {
            fraction: 1.0 - libm::exp(-elapsed / SMOOTHING_TIME),
            max_distance: MAX_SMOOTHING_SPEED * c * elapsed,
        };
        client_world.move_player(session, time, smoothing);
        client_world.move_others(session, before, smoothing);
        let ships = client_world.displayed.iter().filter(|displayed| displayed.1.ship.is_some());
        let ships = ships.map(|(&track, displayed)| (track, displayed.part));
        poses::show(
            &mut client_world.replica,
            session,
            ships,
            (client_world.own, client_world.prediction.as_ref()),
        );
        client_world.beams = beams::visible(
            session,
            client_world.own.frame.origin,
            client_world.prediction.as_ref(),
        );
        (client_world.areas, client_world.areas.a.centre) =
            (session.areas, client_world.own.frame.origin.position);
        let rings = if session.rules.mode() == Mode::Race {
            session.status.rings as usize
        } else {
            usize::MAX
        };
        client_world.replica.set_present(client_world.own.frame.origin.time, rings);
    }

    /// The world to draw, through [`World::scenery_view`] from its player.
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

    /// How to throw the hook at a place in the level, or at a scripted disc near the line to it.
    pub fn aim(&self, place: DVec2) -> Option<Aim> {
        self.prediction.as_ref()?.aim(place)
    }

    /// The areas of interest that the room has confirmed.
    pub fn areas(&self) -> Areas {
        self.areas
    }

    /// The other players that are known.
    pub fn ships(&self) -> impl Iterator<Item = Ship> {
        self.displayed.values().filter_map(|displayed| displayed.ship)
    }

    /// Shots, and the level's own beams.
    pub fn beams(&self) -> &[Beam] {
        &self.beams
    }

    /// Predicts the player's ship up to `time`. A new frame from the room usually restarts the prediction,
    /// and the difference from the old one is added to the error that is being smoothed.
    fn move_player(&mut self, session: &mut Session, time: f64, smoothing: Smoothing) {
        let then = self.own.frame.origin.time;
        let holds = |prediction: &mut Prediction| {
            time >= then && (prediction.base == session.latest.0 || prediction.carry_on(session))
        };
        if !self.prediction.as_mut().is_some_and(holds) {
            let (old, then) =
                (self.prediction.take(), then.max(seconds(session.latest.0)).min(time));
            self.prediction = Prediction::new(session, &self.replica);
            let old = old.and_then(|old| old.past(then));
            if let Some((old, new)) =
                old.zip(self.prediction.as_mut().and_then(|new| new.at(session, then)))
            {
                self.offset.0 += old.frame.origin.position - new.frame.origin.position;
                self.offset.1 += old.frame.velocity.proper() - new.frame.velocity.proper();
            }
        }
        let is_near = self.offset.0.length() < SNAP_DISTANCE * session.rules.level().range();
        self.offset = if is_near {
            (smoothing.decay(self.offset.0), self.offset.1 * (1.0 - smoothing.fraction))
        } else {
            Default::default()
        };
        let Some(mut own) =
            self.prediction.as_mut().and_then(|prediction| prediction.at(session, time))
        else {
            return;
        };
        own.frame.origin.position += self.offset.0;
        own.frame.velocity = FourVelocity::from_proper(own.frame.velocity.proper() + self.offset.1);
        self.own = own;
        self.replica.show(
            0,
            Worldline::new(session.units.spacetime.glide(own.frame, own.tau, 0.0)),
            None,
        );
    }

    /// Updates the other bodies. `before` is the player's event in the previous rendered frame: a body
    /// with a new keyframe is offset so that, seen from there, it has not jumped.
    fn move_others(&mut self, session: &mut Session, before: Event, smoothing: Smoothing) {
        let is_gone = |id: &TrackId, displayed: &mut DisplayedBody| {
            let kind = displayed
                .ship
                .map_or(TrackKind::Part(displayed.part), |ship| TrackKind::Ship(ship.seat));
            session.tracks.get(id).is_none_or(|body| body.kind != kind)
        };
        for (_, displayed) in self.displayed.extract_if(.., is_gone) {
            self.replica.hide(displayed.part);
            self.spare_ships.extend(displayed.ship.map(|ship| (displayed.part, ship.object)));
        }
        let (units, now) = (session.units, self.own.frame.origin.time);
        for (&id, body) in session.tracks.iter_mut().filter(|(id, body)| {
            Some(**id) != session.own
                && !matches!(body.kind, TrackKind::Flash | TrackKind::Hook(_) | TrackKind::Part(0))
        }) {
            let since = body.since();
            let Some(trajectory) = &mut body.trajectory else { continue };
            trajectory.at(now, &units);
            let displayed = self.displayed.entry(id).or_insert_with(|| {
                let (part, ship) = match body.kind {
                    TrackKind::Ship(seat) => {
                        let (part, object) =
                            self.spare_ships.pop().unwrap_or_else(|| self.replica.add_ship());
                        (part, Some(Ship { seat, object, reason: body.reason }))
                    }
                    TrackKind::Part(part) => (part, None),
                    TrackKind::Flash | TrackKind::Hook(_) => unreachable!("they were passed over"),
                };
                DisplayedBody {
                    part,
                    ship,
                    revision: body.revision,
                    offset: DVec2::ZERO,
                    trajectory: trajectory.clone(),
                }
            });
            if std::mem::replace(&mut displayed.revision, body.revision) != body.revision {
                let seen = retarded_time(&mut displayed.trajectory, since, before, &units);
                displayed.offset = displayed.trajectory.at(seen, &units).frame.origin.position
                    - trajectory.at(seen, &units).frame.origin.position;
            }
            let should_smooth = (8.0 * units.quantum
                ..SNAP_DISTANCE * session.rules.level().range())
                .contains(&displayed.offset.length());
            displayed.offset =
                if should_smooth { smoothing.decay(displayed.offset) } else { DVec2::ZERO };
            displayed.trajectory.clone_from(trajectory);
            if let Some(trajectory) =
                should_smooth.then(|| body.displaced(displayed.offset, &units)).flatten()
            {
                displayed.trajectory = trajectory;
            }
            displayed.trajectory.at(now, &units);
            let ends = body.ended.map(|end| displayed.trajectory.at(end, &units).tau);
            self.replica.show(displayed.part, displayed.trajectory.worldline.clone(), ends);
            self.replica.spin(displayed.part, &displayed.trajectory.spins);
            self.replica.switch(displayed.part, &body.switches);
            body.snapped.iter().for_each(|&(link, time)| self.replica.snap(link, time));
        }
    }
}
