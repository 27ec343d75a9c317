//! Locks, scales and judges, with a dial for each thing that they measure: the range that it wants, and a needle.

use super::devices::draw_tick;
use super::people::{Mood, Person};
use super::{Town, hue};
use crate::brush::{
    BRASS, Brush, GOLD, INK, IRON, IVORY, MINT, Placement, SCARLET, Tone, rgb, rounded_box, tinted,
};
use glam::DVec2;
use propertime::{ObjectView, Sighting, View, Window};
use propertime_level::{Colour, Condition, Dial, Figure, Look, Symbol};
use std::f64::consts::{PI, TAU};

/// A dial runs clockwise between these angles, in turns.
const SWEEP: [f64; 2] = [0.6, -0.1];
/// The frequencies at the ends of a dial of colours, in octaves above green.
const OCTAVES: [f64; 2] = [-1.6, 1.6];

/// The colour in the middle of the band that a device accepts.
pub fn band_colour(look: &Look) -> Option<Colour> {
    let Window { min, max } = look.band?;
    Some(Colour::Pure((min.or(max)? * max.or(min)?).sqrt()))
}

/// How far round its dial a value lies, from 0 to 1.
fn share(condition: Condition, wanted: Window, value: f64) -> f64 {
    let bounds = || wanted.min.into_iter().chain(wanted.max);
    let largest = bounds().map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
    let (value, [low, high]) = match condition {
        Condition::Band => (value.log2(), OCTAVES),
        Condition::Angle => (-value, [-1.0, 1.0].map(|side| side * (2.0 * largest).min(PI))),
        _ => (
            value,
            [if bounds().any(|bound| bound <= 0.0) { -1.5 * largest } else { 0.0 }, 1.5 * largest],
        ),
    };
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

fn angle_at(share: f64) -> f64 {
    SWEEP[0] + (SWEEP[1] - SWEEP[0]) * share
}

/// A dial of radius 1.
fn draw_dial(brush: &mut Brush, dial @ &Dial { condition, wanted, value, .. }: &Dial) {
    brush.ball([0.0, 0.0], 1.0, BRASS);
    brush.disc([0.0, 0.0], 0.87, IVORY);
    let least = if condition == Condition::Band { 0.0 } else { f64::NEG_INFINITY };
    let [from, to] = [wanted.min.unwrap_or(least), wanted.max.unwrap_or(f64::INFINITY)]
        .map(|bound| angle_at(share(condition, wanted, bound)));
    // However narrow the range, its wedge can be seen.
    let mut wedge =
        brush.arc([0.0, 0.0], [0.84, 0.84], [from.min(to) - 0.006, from.max(to) + 0.006]);
    wedge.push(DVec2::ZERO);
    brush.shining().solid(wedge, rgb(0x38c880));
    brush.ring(0.8, SWEEP, 0.06, INK.with_w(0.6));
    for step in (0..12).filter(|_| condition == Condition::Band).map(f64::from) {
        let colour =
            Colour::Pure((OCTAVES[0] + (OCTAVES[1] - OCTAVES[0]) * (step + 0.5) / 12.0).exp2());
        brush.shining().ring(
            0.92,
            [step, step + 1.0].map(|step| angle_at(step / 12.0)),
            0.18,
            hue(colour, 1.0),
        );
    }
    if let Some(value) = value {
        let mut needle = brush.part([0.0, 0.0], needle_axis(dial, value));
        needle.shining().solid([[0.92, 0.0], [-0.15, 0.13], [-0.15, -0.13]], SCARLET);
    }
    brush.disc([0.0, 0.0], 0.12, INK);
}

fn draw_padlock(brush: &mut Brush, is_open: bool) {
    brush.shadow(0.75);
    let hinge = if is_open { [0.72, 0.42] } else { [0.0, 0.28] };
    let mut shackle = vec![DVec2::new(hinge[0] + 0.4, hinge[1] - 0.15)];
    shackle.extend(brush.arc(hinge, [0.4, 0.5], [0.0, 0.5]));
    shackle.push(DVec2::new(hinge[0] - 0.4, 0.0));
    brush.line(shackle.clone(), 0.32, INK);
    brush.line(shackle, 0.18, rgb(0xd8dce8));
    brush.solid(rounded_box([0.0, -0.3], [0.68, 0.52], 0.16), if is_open { MINT } else { BRASS });
    brush.disc([0.0, -0.2], 0.15, INK);
    brush.line([[0.0, -0.2], [0.0, -0.56]], 0.13, INK);
}

/// A shut padlock, for what waits on a device.
pub fn draw_shut_sign(brush: &mut Brush) {
    draw_padlock(brush, false);
}

/// A brass pan on an iron foot.
fn draw_scale(brush: &mut Brush) {
    brush.shadow(0.9);
    brush.solid([[-0.7, -0.75], [0.7, -0.75], [0.3, 0.0], [-0.3, 0.0]], IRON);
    brush.solid(brush.arc([0.0, 0.4], [1.05, 0.55], [0.5, 1.0]), BRASS);
    brush.solid(brush.oval([0.0, 0.4], [1.05, 0.24]), tinted(BRASS, 0.35));
}

/// A person in a wig and a gown.
fn draw_judge(brush: &mut Brush, age: f64, is_pleased: bool) {
    let mood = if is_pleased { Mood::Delighted } else { Mood::Content };
    Person { hair: IVORY, coat: rgb(0x982838), mood, ..Person::townsfolk(1, age, DVec2::ZERO) }
        .draw(brush);
    for (side, height) in
        [-1.0, 1.0].into_iter().flat_map(|side| [-0.25, 0.05, 0.35].map(|up| (side, up)))
    {
        brush.ball([0.78 * side, height], 0.19, IVORY);
    }
}

/// The needle's angle for a value, as the x axis of its brush.
fn needle_axis(dial: &Dial, value: f64) -> DVec2 {
    DVec2::from_angle(TAU * angle_at(share(dial.condition, dial.wanted, value)))
}

impl Town<'_> {
    /// Draws a lock, a scale or a judge. The dials stand above it, where no key hides them. Returns the box round it all.
    pub(super) fn draw_gauge(
        &mut self,
        view: &View,
        (device, centre): (&ObjectView, &Sighting),
        (symbol, look): (Symbol, &Look),
        (placement, tone): (Placement, Tone),
    ) -> Placement {
        let is_on = device.is_on();
        let mut dials = self.looks.dials(view, device, view.observer());
        dials.retain(|_| !is_on || symbol != Symbol::Lock);
        for (index, dial) in dials.iter().enumerate() {
            let x = 2.9 * (index as f64 - 0.5 * (dials.len() - 1) as f64);
            let face = placement.part([x, 2.15], 1.45 * DVec2::X);
            let mut brush = self.brush(face, tone);
            brush.shadow(0.9);
            draw_dial(&mut brush, dial);
            self.dial_faces.push((*dial, face));
        }
        let person = (look.figure == Some(Figure::Person))
            .then(|| self.townsperson(view, (device, centre), look));
        let mut brush = self.brush(placement, tone);
        match symbol {
            Symbol::Scale => draw_scale(&mut brush),
            Symbol::Judge => draw_judge(&mut brush, centre.tau, is_on),
            _ if let Some(person) = person => person.draw(&mut brush),
            _ if let Some(draw) = super::wares::ware(look.figure) => draw(&mut brush),
            _ => draw_padlock(&mut brush, is_on),
        }
        if is_on {
            draw_tick(&mut brush, [-0.9, 0.5]);
        }
        if dials.is_empty() {
            return placement;
        }
        let below = placement.origin + DVec2::Y * (1.1 * placement.size());
        for dial in &dials {
            self.caption(
                below,
                1.0,
                dial.describe((view.world(), self.looks), self.style.language),
                if dial.is_met() { MINT } else { IVORY },
            );
        }
        if self.style.shows_numbers && look.clock.is_none() {
            self.caption(below, 1.0, self.looks.units().reading(centre.tau), GOLD);
        }
        self.draw_notes(device, (symbol, look), below);
        placement.part([0.0, 1.6], DVec2::X).stretched(DVec2::new(1.45 * dials.len() as f64, 2.0))
    }

    /// Adds a second, longer needle to each dial that is on the screen, for what it is going to read.
    pub fn draw_predicted_needles(&mut self, predicted: &[Dial]) {
        for (dial, face) in std::mem::take(&mut self.dial_faces) {
            let is_same =
                |other: &&Dial| (other.device, other.condition) == (dial.device, dial.condition);
            let Some(value) = predicted.iter().find(is_same).and_then(|dial| dial.value) else {
                continue;
            };
            let mut brush = self.brush(face, Tone::UNCHANGED);
            let mut needle = brush.part([0.0, 0.0], needle_axis(&dial, value));
            needle.line([[0.0, 0.0], [0.9, 0.0]], 0.1, rgb(0x2060d0));
            needle.solid([[0.82, 0.0], [1.3, 0.26], [1.3, -0.26]], super::plans::PLANNED);
        }
    }
}
