//! Clock faces, which show an object's proper time.

use super::Town;
use crate::brush::{BRASS, Brush, INK, IVORY, MINT, Placement, SCARLET, Tone};
use glam::DVec2;
use propertime::{BodyKind, ObjectView, Sighting, View};
use propertime_level::{Figure, Look, Symbol};
use std::f64::consts::TAU;

/// Seconds for one turn of the long hand, and its turns for one of the short.
const PERIOD: f64 = 4.0;
const TURNS: f64 = 12.0;

/// A face of radius 1.
fn draw_face(brush: &mut Brush, tau: f64) {
    let hand = |turns: f64| DVec2::from_angle(TAU * (0.25 - turns));
    brush.disc([0.0, 0.0], 1.0, INK);
    brush.disc([0.0, 0.0], 0.9, IVORY);
    for mark in (0..4).map(|quarter| hand(f64::from(quarter) / 4.0)) {
        brush.line([0.68 * mark, 0.88 * mark], 0.09, INK.with_w(0.6));
    }
    brush.line([DVec2::ZERO, 0.45 * hand(tau / (PERIOD * TURNS))], 0.17, INK);
    brush.line([-0.15 * hand(tau / PERIOD), 0.76 * hand(tau / PERIOD)], 0.13, SCARLET);
}

fn shows_clock(view: &View, object: &ObjectView, look: &Look) -> bool {
    let is_usual =
        look.symbol.is_none_or(|symbol| matches!(symbol, Symbol::Clock | Symbol::Platform));
    look.clock.unwrap_or(
        is_usual
            && object.kind() != BodyKind::Light
            && view.world().swarm_of(object.id()).is_none(),
    )
}

impl Town<'_> {
    /// Whether an object is nothing but its clock.
    pub(super) fn is_town_clock(&self, view: &View, object: &ObjectView, look: &Look) -> bool {
        shows_clock(view, object, look)
            && (object.radius().is_none() || (object.is_fixture() && !object.is_low()))
            && object.edges().next().is_none()
            && look.figure.is_none()
            && !self.is_hidden_logic(object, look)
    }

    /// Whether the reading of an object's clock is written under it.
    pub(super) fn has_reading(&self, view: &View, object: &ObjectView, look: &Look) -> bool {
        let is_wanted = self.style.shows_numbers
            || look.clock == Some(true)
            || look.figure == Some(Figure::Person);
        (shows_clock(view, object, look) && is_wanted && !self.is_hidden_logic(object, look))
            || self.is_town_clock(view, object, look)
    }

    /// A timer, which has bells, says whether it `is_ringing`.
    pub(super) fn draw_town_clock(
        &mut self,
        object: &ObjectView,
        centre: &Sighting,
        tone: Tone,
        is_ringing: Option<bool>,
    ) -> Option<Placement> {
        let placement =
            self.placement_on(object, (object.radius().unwrap_or(0.7 * self.setting.unit), 13.0))?;
        let tau = centre.tau / self.looks.time_scale();
        let mut brush = self.brush(placement, tone);
        brush.shadow(0.9);
        if object.is_fixture() {
            super::wares::draw_plinth(&mut brush);
        }
        for side in [-1.0, 1.0].into_iter().filter(|_| is_ringing.is_some()) {
            let mut bell = brush.part([0.62 * side, 0.74], DVec2::from_angle(-0.7 * side));
            bell.solid(bell.arc([0.0, 0.0], [0.42, 0.42], [0.0, 0.5]), BRASS);
            if is_ringing == Some(true) {
                [0.64, 0.88]
                    .into_iter()
                    .for_each(|radius| bell.shining().ring(radius, [0.12, 0.38], 0.11, MINT));
            }
        }
        brush.ball([0.0, 0.0], 1.0, BRASS);
        draw_face(&mut brush.part([0.0, 0.0], 0.82 * DVec2::X), tau);
        Some(placement)
    }

    /// The small face on a body that has a clock, if there is room to read it.
    pub(super) fn draw_body_clock(
        &mut self,
        view: &View,
        (object, centre): (&ObjectView, &Sighting),
        look: &Look,
        tone: Tone,
    ) {
        let radius = (0.5 * object.reach()).min(0.55 * self.setting.unit);
        let is_wanted = look.clock == Some(true)
            || (look.figure.is_none() && radius * self.camera.scale >= 5.0);
        let is_wanted = is_wanted && super::wares::ware(look.figure).is_none();
        if let Some(placement) = (is_wanted && shows_clock(view, object, look))
            .then(|| self.placement_on(object, (radius, 6.0)))
            .flatten()
        {
            let tau = centre.tau / self.looks.time_scale();
            draw_face(&mut self.brush(placement, tone), tau);
        }
    }
}
