//! What the solver knows of a level before it plays: its scales, and the things to aim at.

use super::paths::Paths;
use crate::{Condition, Level, Symbol};
use propertime::{BodyKind, DVec2, Happening, History, ObjectId, Window, World};
use std::collections::BTreeSet;

/// A play is looked at this many times while a pilot at full speed crosses the level's range.
const BEATS_PER_CROSSING: f64 = 25.0;
/// The most things of each kind that are aimed at. The nearest are kept.
const MOST_THINGS: usize = 64;
/// The most events that are run to learn what happens without any input.
const IDLE_EVENTS: u64 = 20_000;

#[derive(Clone, Debug)]
pub struct Thing {
    pub id: ObjectId,
    /// How near to its centre a pilot's rim can come.
    pub solid_reach: f64,
}

/// A lock, or a plate with one body that might be meant for it.
#[derive(Clone, Debug)]
pub struct Socket {
    pub device: ObjectId,
    pub key: ObjectId,
    /// What must be there with the key.
    pub with: Option<ObjectId>,
    pub zone: f64,
    pub conditions: Vec<(Condition, Window)>,
}

#[derive(Clone, Debug)]
pub struct Survey {
    pub start: World,
    /// The speed of light that the level was written for, which bounds the speeds that are tried.
    pub light: f64,
    /// The corners of a box round the level, and its diagonal.
    pub bounds: [DVec2; 2],
    pub size: f64,
    /// The time between two looks at a play, and the longest wait that is tried.
    pub beat: f64,
    pub horizon: f64,
    /// The decimals of a replay's times and places.
    pub decimals: [i32; 2],
    /// What can be used, what can be moved, what senses a visitor, and all else that is solid or moves.
    pub usable: Vec<Thing>,
    pub free: Vec<Thing>,
    pub zones: Vec<Thing>,
    pub others: Vec<Thing>,
    pub sockets: Vec<Socket>,
    /// The changes of devices that come about without any input, and so are no sign of progress.
    pub idle_changes: BTreeSet<(ObjectId, bool)>,
    pub paths: Paths,
}

impl Survey {
    pub fn new(level: &Level, light: f64) -> Self {
        let lean = level.clone().into_builder().history(History::Present).build();
        let start = lean.unwrap_or_else(|_| level.world());
        let (mut usable, mut free, mut zones, mut others, mut sockets) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        let (world, pilots): (_, Vec<_>) =
            (level.world(), start.pilots().map(|pilot| pilot.id()).collect());
        let place = |id| world.state(id).map_or(DVec2::ZERO, |state| state.position);
        let home = pilots.first().map_or(DVec2::ZERO, |&player| place(player));
        let mut ids: Vec<_> = world
            .objects()
            .filter(|id| world.swarm_of(*id).is_none() && !pilots.contains(id))
            .collect();
        ids.sort_by(|&a, &b| place(a).distance(home).total_cmp(&place(b).distance(home)));
        let view = world.snapshot();
        for object in ids.iter().filter_map(|&id| view.object(id)) {
            let (id, look) = (object.id(), level.looks().object(&world, object.id()));
            let thing = Thing { id, solid_reach: object.radius().unwrap_or(0.0) };
            let is_in_play = object.is_solid() || object.radius().is_some() || !object.is_fixture();
            let list = match look.symbol {
                _ if object.kind() == BodyKind::Free => &mut free,
                Some(Symbol::Switch | Symbol::Lamp | Symbol::Character) => &mut usable,
                Some(
                    Symbol::Lock
                    | Symbol::Scale
                    | Symbol::Plate
                    | Symbol::Trigger
                    | Symbol::Sensor
                    | Symbol::Fuse,
                ) => &mut zones,
                _ if is_in_play && object.kind() != BodyKind::Light => &mut others,
                _ => continue,
            };
            list.extend((list.len() < MOST_THINGS).then_some(thing));
        }
        for &Thing { id: device, .. } in zones.iter().chain(&free) {
            let look = level.looks().object(&world, device);
            let keys: Vec<_> = match (look.symbol, &look.key) {
                (Some(Symbol::Lock), Some(key)) => world.id(key).into_iter().collect(),
                (Some(Symbol::Lock), None) => pilots.clone(),
                (Some(Symbol::Plate | Symbol::Scale), _) => {
                    free.iter().map(|thing| thing.id).take(4).collect()
                }
                _ => continue,
            };
            let zone = view.object(device).and_then(|object| object.zone()).unwrap_or(0.0);
            sockets.extend(keys.into_iter().map(|key| Socket {
                device,
                key,
                with: look.with.as_ref().and_then(|with| world.id(with).ok()),
                zone,
                conditions: look.conditions.clone(),
            }));
        }

        let corners = world.walls().iter().flat_map(|wall| wall.path.iter().copied());
        let things = [&usable, &free, &zones].into_iter().flatten().map(|thing| place(thing.id));
        let places = corners.chain(things).chain(world.goals().iter().map(|goal| goal.position));
        let open = if world.walls().is_empty() { level.range() } else { 0.0 };
        let bounds =
            places.fold([home - open, home + open], |[low, high], at| [low.min(at), high.max(at)]);
        let size = bounds[0].distance(bounds[1]).max(level.range());
        let paces = world.pilots().map(|pilot| pilot.max_speed().min(3.0 * pilot.cruise_speed()));
        let pace = paces.fold(0.0, f64::max).clamp(1e-12 * light, light);
        let beat = level.range() / pace / BEATS_PER_CROSSING;
        let times = world.goals().iter().flat_map(|goal| [goal.own_time, goal.world_time]);
        let times = times.chain(
            sockets.iter().flat_map(|socket| &socket.conditions).map(|condition| condition.1),
        );
        let latest = times.filter_map(|window| window.min).fold(0.0, f64::max);
        let horizon = (4.0 * size / pace).max(500.0 * beat).max(1.2 * latest);

        let mut idle = start.clone();
        _ = idle.advance_to_within(2.0 * horizon, IDLE_EVENTS);
        let change = |happening| {
            if let Happening::Switched(id, is_on, _) = happening { Some((id, is_on)) } else { None }
        };
        Self {
            light,
            bounds,
            size,
            beat,
            horizon,
            decimals: [beat / 4.0, level.range() / 1000.0]
                .map(|grain| -grain.log10().floor() as i32),
            usable,
            free,
            zones,
            others,
            sockets,
            idle_changes: idle.take_happenings().into_iter().filter_map(change).collect(),
            paths: Paths::new(&view, home),
            start,
        }
    }

    pub fn things(&self) -> impl Iterator<Item = &Thing> {
        [&self.usable, &self.free, &self.zones, &self.others].into_iter().flatten()
    }
}
