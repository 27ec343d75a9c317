//! Finds where a body crosses a view, and whether that much of its future is decided yet.

use super::View;
use crate::Sight;
use crate::body::{Body, BodyId, Role};
use crate::spacetime::{Crossing, CurvedSurface, Worldline};
use crate::world::World;
use std::cell::Cell;

impl View<'_> {
    /// Where a body's centre crosses, in the newest world that has got far enough to say.
    #[inline(always)]
    pub(super) fn find(&self, id: BodyId) -> Option<(&World, Crossing)> {
        match self.cross(self.world, id) {
            Some(crossing) if self.shortfall(self.world, id, &crossing).1 <= 0.0 => {
                Some((self.world, crossing))
            }
            present => self.find_ahead(id, present),
        }
    }

    /// The slow path of `find`, which also tries the copies that have run ahead. If none has got far
    /// enough for all the body's points, it settles for one that has the centre, and a forecast for the one that has got
    /// furthest.
    #[inline(never)]
    fn find_ahead(&self, id: BodyId, present: Option<Crossing>) -> Option<(&World, Crossing)> {
        let mut centre_only = None;
        let ahead = self.futures_of(id).filter_map(|world| Some((world, self.cross(world, id)?)));
        for (world, crossing) in
            present.map(|crossing| (self.world, crossing)).into_iter().chain(ahead)
        {
            let (centre, points) = self.shortfall(world, id, &crossing);
            if self.depends_on_future_input(world, id, &crossing) {
                return None;
            } else if points <= 0.0 {
                return Some((world, crossing));
            } else if (centre <= 0.0 || (self.extrapolates && !self.is_undecided(id)))
                && centre_only.is_none_or(|(best, _): (&World, _)| best.time() < world.time())
            {
                centre_only = Some((world, crossing));
            }
        }
        centre_only
    }

    #[inline]
    fn futures_of(&self, id: BodyId) -> impl Iterator<Item = &World> {
        // An older copy may have another body in that slot, or this one from before it was moved.
        let identity = |body: &Body| (body.generation, body.born());
        let exists = move |future: &&World| {
            future.bodies().get(id).map(identity) == Some(identity(&self.world.bodies()[id]))
                && !self.is_undecided(id)
        };
        self.futures.iter().filter(exists)
    }

    /// Whether a crossing could still be changed by a pilot's inputs. Another object's slice can reach
    /// into a pilot's future light cone, where bodies that yield or switch have yet to be decided.
    fn depends_on_future_input(&self, world: &World, id: BodyId, crossing: &Crossing) -> bool {
        let undecided = self
            .world
            .layers()
            .pilots
            .main_pilots()
            .filter(|pilot| !pilot.inputs_are_closed && self.observer != Some(pilot.body));
        let (body, time) = (&world.bodies()[id], self.eye.time_of(crossing));
        undecided
            .filter_map(|pilot| self.world.state(self.world.bodies().handle(pilot.body)).ok())
            .any(|pilot| {
                let delay = world
                    .spacetime()
                    .light_time(pilot.position, body.at(time, world.c()).frame.origin.position);
                (body.role != Role::Scripted || body.has_device)
                    && time > (self.world.time() + delay) * (1.0 + 1e-12)
            })
    }

    /// Whether a body's future hangs on inputs that have yet to come.
    #[inline]
    pub(super) fn is_undecided(&self, id: BodyId) -> bool {
        self.world.is_undecided(id)
    }

    /// Whether a body is the observer or its load, which are so fast that world coordinates cannot tell their
    /// places apart.
    #[inline(always)]
    pub(super) fn is_held_at_speed(&self, world: &World, id: BodyId) -> bool {
        let is_load = || {
            self.observer == Some(world.bodies().root(id))
                && self.eye.frame.origin.time >= world.bodies()[id].worldline.last().start_time()
        };
        !self.eye.surface.is_plain()
            && self.eye.curved.is_none()
            && (self.observer == Some(id) || is_load())
    }

    #[inline(always)]
    pub(super) fn cross(&self, world: &World, id: BodyId) -> Option<Crossing> {
        if self.observer == Some(id) && !self.is_second_image {
            return Some(self.eye.own_crossing(self.tau));
        } else if self.is_held_at_speed(world, id) {
            return Some(
                self.eye
                    .own_crossing(world.bodies()[id].at(self.eye.frame.origin.time, world.c()).tau),
            );
        }
        let worldline = &world.bodies()[id].worldline;
        match &self.eye.curved {
            None => self.eye.surface.cross(worldline),
            Some(curved) => self.cross_curved(curved, id, worldline),
        }
    }

    #[inline(never)]
    pub(super) fn cross_curved(
        &self,
        curved: &CurvedSurface,
        id: BodyId,
        worldline: &Worldline,
    ) -> Option<Crossing> {
        let (now, last_lead) = (
            self.eye.frame.origin.time,
            self.time_offsets
                .get(id as usize)
                .map(|time_offsets| &time_offsets[usize::from(self.is_second_image)]),
        );
        let crossing = curved.cross(worldline, now + last_lead.map_or(0.0, Cell::get))?;
        if let Some(lead) = &last_lead {
            lead.set(self.eye.time_of(&crossing) - now);
        }
        Some(crossing)
    }

    /// The `shortfall` of a body that is not there. If it is unborn, its forebear's crossing decides whether it is in view.
    #[inline(never)]
    fn shortfall_of_birth(&self, world: &World, id: BodyId) -> (f64, f64) {
        let bodies = world.bodies();
        let of_forebear = |id| Some(self.shortfall(world, id, &self.cross(world, id)?));
        bodies
            .living_forebear(id)
            .and_then(of_forebear)
            .unwrap_or((f64::NEG_INFINITY, f64::NEG_INFINITY))
    }

    /// How many more seconds `world` must run before a body's centre, and all its points, are decided
    /// at this crossing. Zero or less means that they are.
    #[inline(always)]
    pub(super) fn shortfall(&self, world: &World, id: BodyId, crossing: &Crossing) -> (f64, f64) {
        let body = &world.bodies()[id];
        let decided = match body {
            _ if body.ended().is_some() => return self.shortfall_of_birth(world, id),
            _ if body.is_preordained() => body.final_until(),
            // The player is shown its own hook and load as they would go on.
            _ if self.is_undecided(id) && self.observer == Some(body.family) => f64::INFINITY,
            _ => world.time(),
        };
        if decided == f64::INFINITY {
            return (f64::NEG_INFINITY, f64::NEG_INFINITY);
        }
        let time = self.eye.time_of(crossing);
        let centre = time
            - decided
            - 1e-12
                * (time.abs()
                    + (body.reach() + crossing.offset.space.abs().element_sum()) / world.c());
        // A point's event lies off the centre's by its reach, times the tilt between the two frames.
        let reach = body.rigid_reach();
        let tilt = match self.sight {
            Sight::Now => crossing.velocity.beta().length(),
            Sight::Seen => 1.0,
        };
        (centre, centre + reach * tilt * body.worldline.last().start().velocity.gamma() / world.c())
    }
}
