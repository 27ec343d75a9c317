//! The inspector: picks an object in a view, and shows its speed, clock, length, mass, energy, momentum and spin.

use crate::theme::{self, TEXT};
use crate::words::{Words, in_units, quantity, speed_text};
use eframe::egui::Ui;
use propertime::{DVec2, ObjectId, Resolution, Sight, Sighting, View};
use propertime_level::place::distance_to_segment;
use propertime_level::units::{Dimension, Units};

/// The object whose outline or centre is nearest to `position`, if that is within `reach`.
pub fn object_at(
    view: &View,
    position: DVec2,
    reach: f64,
    resolution: Resolution,
) -> Option<ObjectId> {
    let distances = view.objects().map(|object| {
        let to_centre =
            object.centre().map_or(f64::INFINITY, |centre| centre.position.distance(position));
        let mut nearest = to_centre - object.radius().unwrap_or(0.4);
        object.trace_edges(resolution, |_, run| {
            for ends in run.windows(2) {
                nearest =
                    nearest.min(distance_to_segment(position, ends[0].position, ends[1].position));
            }
        });
        (nearest, object.id())
    });
    distances
        .filter(|near| near.0 <= reach)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|nearest| nearest.1)
}

/// The measurements of one object in the view on screen.
#[derive(Clone, Copy, Debug)]
pub struct Inspection {
    centre: Sighting,
    mass: f64,
    energy: f64,
    momentum: f64,
    /// `None` for an object that has never spun.
    spin: Option<f64>,
    /// The object's length along its motion, in metres: as the view has it, and at rest.
    lengths: [f64; 2],
    is_seen: bool,
}

impl Inspection {
    pub fn of(view: &View, id: ObjectId) -> Option<Self> {
        let object = view.object(id)?;
        let centre = object.centre()?;
        let along = centre.velocity.normalize_or(DVec2::X);
        let extent = |view: &View, along: DVec2| {
            let (object, mut span) = (view.object(id)?, (f64::INFINITY, f64::NEG_INFINITY));
            let mut take = |run: &[Sighting]| {
                run.iter()
                    .map(|point| point.position.dot(along))
                    .for_each(|at| span = (span.0.min(at), span.1.max(at)))
            };
            let resolution = Resolution::new(1e-3 * object.reach(), f64::INFINITY);
            object.trace_rim(resolution, &mut take);
            object.trace_edges(resolution, |_, run| take(run));
            Some((span.1 - span.0).max(0.0))
        };
        let own = view.world().scenery_view(id, Sight::Now).ok();
        // In the object's rest frame the observer moves the opposite way, along the same line.
        let at_rest = own.and_then(|own| {
            let backward = own.frame().own_velocity(view.frame().velocity).beta();
            extent(&own, backward.normalize_or(DVec2::X))
        });
        Some(Self {
            centre,
            mass: object.mass(),
            energy: object.energy(),
            momentum: object.momentum().length(),
            spin: object.has_spun().then(|| object.spin()),
            lengths: [extent(view, along)?, at_rest.unwrap_or(0.0)],
            is_seen: view.sight() == Sight::Seen,
        })
    }

    pub fn show(&self, ui: &mut Ui, (c, units): (f64, &Units), words: &Words) {
        let figure = |(key, value, dimension)| (key, in_units(value, dimension, units));
        let mut rows = vec![("speed", speed_text(self.centre.velocity.length(), c))];
        let of_matter = [
            ("its-clock", self.centre.tau, Dimension::Time),
            ("its-length", self.lengths[0], Dimension::Length),
            ("rest-length", self.lengths[1], Dimension::Length),
            ("mass", self.mass, Dimension::Mass),
        ];
        rows.extend(of_matter.into_iter().filter(|_| self.mass > 0.0).map(figure));
        rows.extend(
            [
                ("energy", self.energy, Dimension::Energy),
                ("momentum", self.momentum, Dimension::Momentum),
            ]
            .map(figure),
        );
        rows.extend(self.spin.map(|spin| ("spin", quantity(spin, "rad/s"))));
        rows.extend(self.is_seen.then(|| ("doppler", format!("×{:.2}", self.centre.doppler))));
        theme::read_outs(
            ui,
            "inspection",
            rows.into_iter().map(|(key, value)| (words.get(key), value, TEXT.get())),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propertime::{Object, World};

    #[test]
    fn a_click_on_a_moving_rod_gives_both_its_lengths() {
        let world = World::builder(10.0)
            .object(Object::new("eye"))
            .object(Object::new("rod").position([0.0, 5.0]).velocity([8.0, 0.0]).rod(10.0))
            .build()
            .unwrap();
        let view = world.view(world.id("eye").unwrap(), Sight::Now).unwrap();
        let clicked =
            object_at(&view, DVec2::new(2.5, 5.1), 0.3, Resolution::new(0.01, 50.0)).unwrap();
        assert!(
            DVec2::from(Inspection::of(&view, clicked).unwrap().lengths)
                .distance(DVec2::new(6.0, 10.0))
                < 1e-9
        );
    }
}
