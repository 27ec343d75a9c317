//! Single rays of the beams, as bodies that a client can be told of.

use super::PartId;
use crate::body::Bodies;
use crate::device::{Beams, RAY_GAMMA, Ribbon, Strip};
use crate::spacetime::Worldline;
use std::sync::Arc;

/// A beam is shown by this many rays in its range.
const RAYS_PER_RANGE: f64 = 240.0;
/// The ids of tracers start here, above those of all bodies.
const FIRST_ID: PartId = 1 << 30;

#[derive(Clone, Debug)]
pub struct Tracer {
    ribbon: Arc<Ribbon>,
    share: f64,
    pub worldline: Worldline,
    /// The world time at which it was sent, and its frequency for each unit of its gamma.
    pub sent: f64,
    pub frequency: f64,
    /// The world time at which it ended.
    pub ended: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Tracers {
    list: Vec<Tracer>,
    /// The world time up to which they have been followed.
    time: f64,
}

impl Tracers {
    pub fn get(&self, id: PartId) -> Option<&Tracer> {
        self.list.get(id.checked_sub(FIRST_ID)? as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = (PartId, &Tracer)> {
        (FIRST_ID..).zip(&self.list)
    }

    /// Starts and ends tracers, up to a world time that has been reached.
    pub fn follow(&mut self, bodies: &Bodies, beams: &Beams, time: f64) {
        let since = std::mem::replace(&mut self.time, time);
        // The id of a tracer is used again once its end has been reported.
        let mut free: Vec<_> =
            (0..self.list.len()).filter(|&place| self.list[place].ended.is_some()).collect();
        let is_recent = |strip: &&Strip| strip.ribbon.expiry(1.0) >= since;
        let strips: Vec<_> =
            beams.live().chain(beams.past().iter().rev().take_while(is_recent)).collect();
        for Strip { ribbon, ends } in &strips {
            let interval = (ribbon.light.range / (RAYS_PER_RANGE * bodies.c())).max(time - since);
            let (from, until) =
                (ribbon.birth(ends[0].share).max(since), ribbon.birth(ends[1].share).min(time));
            // A flash is shorter than the interval, and is shown by its front.
            let is_flash = ribbon.birth(1.0) - ribbon.birth(0.0)
                <= 4.0 * ribbon.light.tolerance() / bodies.c();
            let sent =
                if is_flash { ribbon.birth(0.0) } else { (from / interval).ceil() * interval };
            if (from..until).contains(&sent) {
                let share = ribbon.share_born_at(sent);
                let ray = ribbon.ray_at(share, sent, bodies.spacetime());
                let worldline = bodies.spacetime().worldline(ray.frame(), false);
                let tracer = Tracer {
                    ribbon: ribbon.clone(),
                    share,
                    worldline,
                    sent,
                    frequency: ray.frequency / RAY_GAMMA,
                    ended: None,
                };
                match free.pop() {
                    Some(place) => self.list[place] = tracer,
                    None => self.list.push(tracer),
                }
            }
        }
        for tracer in self.list.iter_mut().filter(|tracer| tracer.ended.is_none()) {
            let holds = |strip: &&&Strip| {
                Arc::ptr_eq(&strip.ribbon, &tracer.ribbon)
                    && (strip.ends[0].share..=strip.ends[1].share).contains(&tracer.share)
            };
            tracer.ended = strips
                .iter()
                .find(holds)
                .map_or(Some(time), |strip| strip.end_of_ray(bodies, tracer.share, time));
            while tracer.worldline.last().end_time() < tracer.ended.unwrap_or(time) {
                match bodies.spacetime().carry_on(tracer.worldline.last()) {
                    Ok(piece) => tracer.worldline.extend(piece),
                    Err(_) => tracer.ended = Some(tracer.worldline.last().end_time()),
                }
            }
        }
    }
}
