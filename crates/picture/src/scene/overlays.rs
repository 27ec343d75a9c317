//! Marks that help the player, and are no part of the world.

use super::{FINE, HAIR, ORANGE, Scene, YELLOW};
use crate::{Light, Pen};
use propertime::{Aim, Contact, DVec2, Event, ObjectId};
use propertime_level::Colour;

/// Seconds of world time for which a contact stays in the picture.
const CONTACT_FADE: f64 = 1.2;

impl Scene<'_> {
    /// Draws a circle whose centre and radius are in screen points.
    pub(super) fn draw_marker(&mut self, at: DVec2, radius: f64, light: Light) {
        let around = (0..=24).map(|step| {
            (at + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 24.0) * radius, light)
        });
        self.picture.line(Pen { glow: 5.0, ..FINE }, around);
    }

    fn draw_arrow(&mut self, from: DVec2, to: DVec2, light: Light) {
        let back = (from - to).clamp_length_max(7.0);
        self.picture.line(FINE, [(from, light), (to, light)]);
        self.draw_arrowhead(FINE, to, back, light);
    }

    /// Draws the path on which the player would fall, fading toward its end.
    pub fn fall(&mut self, path: &[Event]) {
        for (step, pair) in path.windows(2).enumerate() {
            let strength = 0.75 - 0.55 * step as f32 / path.len() as f32;
            self.draw_static_curve(
                |fraction| pair[0].position.lerp(pair[1].position, fraction),
                1,
                (Pen { width: 1.3, glow: 0.0 }, Colour::White, strength),
            );
        }
    }

    /// Shows the way the player faces, and its thrust. Both directions are along the player's axes, and
    /// `radius` is the player's, in metres.
    pub fn heading(&mut self, radius: f64, facing: DVec2, thrust: DVec2) {
        if let Some(town) = &mut self.town {
            return town.set_heading(facing, thrust);
        }
        let (middle, radius) =
            (self.camera.to_screen(DVec2::ZERO), (radius * self.camera.scale).max(4.0));
        let on_screen = |direction: DVec2| {
            (self.camera.to_screen(direction * self.points_to_metres(1.0)) - middle)
                .normalize_or_zero()
        };
        let (facing, thrust) = (on_screen(facing), on_screen(thrust.normalize_or_zero()));
        let (tip, light) =
            (middle + facing * (radius + 12.0), Light::received(Colour::White, 1.0).dimmed(0.8));
        self.draw_arrowhead(FINE, tip, -6.0 * facing, light);
        for side in [-1.0, 0.0, 1.0].into_iter().filter(|_| thrust != DVec2::ZERO) {
            let (root, flame) = (
                middle - thrust * (radius + 3.0) + thrust.perp() * (4.5 * side),
                Light::received(ORANGE, 1.0),
            );
            let tail = root - thrust * (26.0 - 11.0 * f64::abs(side));
            self.picture.line(
                Pen { width: 2.0, glow: 9.0 },
                [(root, flame.dimmed(1.5)), (tail, flame.dimmed(0.0))],
            );
        }
    }

    /// In the town, shows how the level has ended, this many `seconds` of real time ago.
    pub fn outcome(&mut self, seconds: f64) {
        self.town.iter_mut().for_each(|town| town.show_outcome(self.view, seconds));
    }

    /// In the town, makes each recent impact flash.
    pub fn impacts<'c>(&mut self, contacts: impl DoubleEndedIterator<Item = &'c Contact>) {
        if let Some(town) = &mut self.town {
            town.draw_impacts(self.view, contacts);
        }
    }

    /// Marks places in the level, numbered from 1, and joins them.
    pub fn ruler(&mut self, places: &[DVec2]) {
        let light = Light::received(Colour::White, 1.0);
        let marks: Vec<_> = places.iter().filter_map(|&place| self.on_screen(place)).collect();
        self.picture.line(FINE, marks.iter().map(|&at| (at, light.dimmed(0.6))));
        for (number, at) in (1..).zip(marks) {
            self.draw_marker(at, 5.0, light);
            self.notice(at - DVec2::Y * 18.0, format!("{number}"), 13.0, light);
        }
    }

    /// Marks where the hook would catch.
    pub fn aim(&mut self, aim: &Aim) {
        if let Some(at) = aim.catch.and_then(|catch| self.on_screen(catch)) {
            let light = Light::received(YELLOW, 1.0);
            self.picture.line(
                HAIR,
                [(self.camera.to_screen(DVec2::ZERO), light.dimmed(0.0)), (at, light.dimmed(0.35))],
            );
            self.draw_marker(at, 7.0, light.dimmed(0.8));
        }
    }

    /// Writes a hint beside an object.
    pub fn hint(&mut self, id: ObjectId, text: &str) {
        if let Some(centre) = self.view.object(id).and_then(|object| object.centre()) {
            self.notice(
                self.camera.to_screen(centre.position) - DVec2::Y * 44.0,
                text,
                14.0,
                Light::received(Colour::White, 1.0),
            );
        }
    }

    /// Draws each recent contact, once the view has reached it: its point, and its impulse as an
    /// arrow along the normal.
    pub fn contacts<'c>(&mut self, contacts: impl IntoIterator<Item = &'c Contact>) {
        for contact in contacts {
            let Some(place) = self.view.place(contact.event.position) else { continue };
            let age = (place.time - contact.event.time) / CONTACT_FADE;
            let ahead = self
                .on_screen(contact.event.position + contact.normal * self.points_to_metres(1.0));
            if let Some(ahead) = ahead.filter(|_| (0.0..1.0).contains(&age)) {
                let (at, light) = (
                    self.camera.to_screen(place.position),
                    Light::received(Colour::White, 1.0).dimmed(1.3 * (1.0 - age) as f32),
                );
                self.picture.dot(Pen { width: 5.0, glow: 12.0 }, at, light);
                let length = (12.0 * contact.impulse.length().sqrt()).clamp(10.0, 110.0);
                self.draw_arrow(at, at + (ahead - at).normalize_or_zero() * length, light);
            }
        }
    }
}
