//! Small, quick signs of an impact, a win and a loss.

use super::Town;
use super::people::star;
use crate::brush::{GOLD, IVORY, MINT, Placement, SCARLET, Tone, rgb};
use glam::{DVec2, Vec3};
use propertime::{Contact, Event, Fate, View};
use std::f64::consts::TAU;

/// Only this many of the latest impacts are shown.
const MOST_IMPACTS: usize = 6;
/// An impact's flash reaches this many metres of the town, and its sparks last until that has gone half way.
const FLASH_REACH: f64 = 7.0;
/// An impact that changes a velocity by this part of c, or by this many metres of the town a second, has its full flash.
const HARD_IMPACT: (f64, f64) = (0.6, 8.0);
/// The real seconds for which a win or a loss is shown.
pub const OUTCOME_TIME: f64 = 1.8;

impl Town<'_> {
    pub fn draw_impacts<'c>(
        &mut self,
        view: &View,
        contacts: impl DoubleEndedIterator<Item = &'c Contact>,
    ) {
        let (world, unit) = (view.world(), self.setting.unit);
        let hard = (HARD_IMPACT.0 * world.c()).min(HARD_IMPACT.1 * unit);
        let hardness = |contact: &Contact| {
            Some(
                (contact.impulse.length() / (world.state(contact.object).ok()?.mass * hard))
                    .min(1.0),
            )
        };
        let felt = contacts.rev().filter_map(|contact| {
            Some((contact, hardness(contact).filter(|&hardness| hardness > 0.1)?))
        });
        for (contact, hardness) in felt.take(MOST_IMPACTS) {
            let Some(place) = view.place(contact.event.position) else { continue };
            let crossing = FLASH_REACH * unit / world.c();
            if place.time < contact.event.time + 3.0 * crossing {
                self.flash(contact.event, FLASH_REACH, Vec3::new(1.0, 0.9, 0.7) * hardness as f32);
            }
            let age = (place.time - contact.event.time) / (0.5 * crossing).max(0.25);
            if (0.0..1.0).contains(&age) {
                let placement = Placement::upright(
                    self.camera.to_screen(place.position),
                    8.0 + 16.0 * hardness,
                );
                let mut brush = self.brush(placement, Tone::UNCHANGED);
                for spark in (0..6).map(|spark| {
                    DVec2::from_angle(TAU * f64::from(spark) / 6.0).rotate(contact.normal)
                }) {
                    brush.line(
                        [0.2 + age, 0.5 + 0.8 * age].map(|radius| spark * radius),
                        0.12,
                        IVORY.with_w(1.0 - age as f32),
                    );
                }
            }
        }
    }

    /// The world stands still once it is won or lost, so this runs by the real `seconds` since then.
    pub fn show_outcome(&mut self, view: &View, seconds: f64) {
        self.since_outcome = seconds;
        let world = view.world();
        let Some(outcome) = world.outcome().filter(|_| seconds < OUTCOME_TIME) else { return };
        let Some(pilot) = world.pilot(outcome.who).and_then(|pilot| view.object(pilot.id())) else {
            return;
        };
        let Some(centre) = pilot.centre() else { return };
        let (is_won, age) = (outcome.fate == Fate::Won, seconds / OUTCOME_TIME);
        let (reach, here) = (26.0, pilot.frame().origin);
        let sent = Event::new(
            here.time - 1.5 * age * reach * self.setting.unit / world.c(),
            here.position,
        );
        self.flash(
            sent,
            reach,
            1.6 * if is_won { GOLD } else { SCARLET }.truncate() * (1.0 - age as f32),
        );
        if self.style.is_calm {
            return;
        }
        let mut brush = self.brush(
            Placement::upright(self.camera.to_screen(centre.position), 1.0),
            Tone::UNCHANGED,
        );
        let (count, spread) = if is_won { (28, 130.0) } else { (5, 34.0) };
        for index in 0..count {
            let (number, opacity) = (f64::from(index), (3.0 - 3.0 * age).min(1.0) as f32);
            // The golden angle scatters them evenly.
            let thrown = DVec2::from_angle(2.4 * number)
                * (spread
                    * (1.0 - (1.0 - age).powi(4))
                    * (0.55 + 0.45 * (7.0 * number).sin().abs()));
            let mut piece = brush.part(
                thrown + DVec2::Y * (18.0 - 50.0 * age * age),
                DVec2::from_angle(number + 7.0 * age),
            );
            match is_won {
                true => piece.fill(
                    [[-5.0, -2.5], [5.0, -2.5], [5.0, 2.5], [-5.0, 2.5]],
                    [GOLD, IVORY, MINT, rgb(0xff8cb0)][index as usize % 4].with_w(opacity),
                ),
                false => piece.fill(star(5, [7.0, 3.0]), GOLD.with_w(opacity)),
            }
        }
    }
}
