//! A lock, with a dial for each thing that it asks of its key: the range that it wants, and a needle.

use super::devices::draw_tick;
use super::{Town, hue};
use crate::brush::{
    BRASS, Brush, GOLD, INK, IVORY, MINT, Placement, SCARLET, Tone, rgb, rounded_box,
};
use glam::DVec2;
use propertime::{ObjectView, Sighting, View, Window};
use propertime_level::{Colour, Condition, Look, Looks, Symbol};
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
fn draw_dial(brush: &mut Brush, (condition, wanted): (Condition, Window), value: Option<f64>) {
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
        let mut needle = brush
            .part([0.0, 0.0], DVec2::from_angle(TAU * angle_at(share(condition, wanted, value))));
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

impl Town<'_> {
    /// The dials stand above the padlock, where no key hides them. Returns the box round it all.
    pub(super) fn draw_lock(
        &mut self,
        view: &View,
        (lock, centre): (&ObjectView, &Sighting),
        look: &Look,
        (placement, tone): (Placement, Tone),
    ) -> Placement {
        let (world, is_open) = (view.world(), lock.is_on());
        let key = look
            .key
            .as_ref()
            .map_or(world.player(), |key| world.id(key).ok())
            .and_then(|key| view.object(key));
        let value = |condition| {
            key.as_ref().and_then(|key| reading(view, self.looks, condition, (lock, key)))
        };
        let dials: Vec<_> = look.conditions.iter().map(|&dial| (dial, value(dial.0))).collect();
        let mut brush = self.brush(placement, tone);
        if dials.is_empty() || is_open {
            draw_padlock(&mut brush, is_open);
            if is_open {
                draw_tick(&mut brush, [-0.7, 0.5]);
            }
            return placement;
        }
        for (index, &(dial, value)) in dials.iter().enumerate() {
            let x = 2.9 * (index as f64 - 0.5 * (dials.len() - 1) as f64);
            let mut brush = brush.part([x, 2.15], 1.45 * DVec2::X);
            brush.shadow(0.9);
            draw_dial(&mut brush, dial, value);
        }
        draw_padlock(&mut brush, false);
        let below = placement.origin + DVec2::Y * (1.1 * placement.size());
        for ((condition, _), value) in dials {
            let written = |value: f64| match condition {
                Condition::Age | Condition::Lag => format!("{value:.2} s"),
                Condition::Angle => format!("{:.0}°", value.to_degrees()),
                Condition::Band => format!("×{value:.2}"),
            };
            self.caption(below, 1.0, value.map_or("?".into(), written), IVORY);
        }
        if self.style.shows_numbers && look.clock.is_none() {
            self.caption(below, 1.0, format!("{:.1}", centre.tau), GOLD);
        }
        self.draw_notes(lock, (Symbol::Lock, look), below);
        placement.part([0.0, 1.6], DVec2::X).stretched(DVec2::new(1.45, 2.0))
    }
}

/// What a lock would find if its key came as the view has them both.
fn reading(
    view: &View,
    looks: &Looks,
    condition: Condition,
    (lock, key): (&ObjectView, &ObjectView),
) -> Option<f64> {
    let (ours, theirs) = (lock.frame(), key.frame());
    Some(match condition {
        Condition::Age => key.centre()?.tau,
        Condition::Lag => lock.centre()?.tau - key.centre()?.tau,
        Condition::Angle => ours.axes_of(&theirs).turn.to_angle(),
        Condition::Band => {
            let way = (ours.origin.position - theirs.origin.position).normalize_or_zero();
            let [received, sent] = [ours, theirs].map(|frame| {
                (frame.velocity.gamma() - frame.velocity.proper().dot(way))
                    / view.world().spacetime().chart(frame.origin.position).lapse
            });
            let look = looks.object(view.world(), key.id());
            let own = if let (Some(Symbol::Lamp), Some(Colour::Pure(frequency))) =
                (look.symbol, look.colour)
            {
                frequency
            } else {
                1.0
            };
            own * received / sent
        }
    })
}
