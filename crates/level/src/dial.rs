//! What the dials of locks, scales and judges read.

use crate::{Colour, Condition, Language, Look, Looks, Symbol};
use propertime::{ObjectId, ObjectView, View, Window, World};
use std::ops::Neg;

/// One thing that a device measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dial {
    /// The lock, scale or judge.
    pub device: ObjectId,
    /// For a lock, its key and what that is compared with.
    pub compared: Option<[ObjectId; 2]>,
    /// What it measures.
    pub condition: Condition,
    /// The range that it accepts.
    pub wanted: Window,
    /// Its reading; for a lock, what it would find if its key came as it is.
    pub value: Option<f64>,
}

impl Condition {
    fn written(self, value: f64) -> String {
        let (value, decimals) =
            if self == Self::Angle { (value.to_degrees(), 0) } else { (value, 2) };
        let digits = format!("{value:.decimals$}");
        // Parsing drops the zeros at the end, and the sum a minus before a zero.
        digits.parse().map_or(digits, |rounded: f64| (rounded + 0.0).to_string())
    }

    fn name_and_unit(self) -> (&'static str, &'static str) {
        match self {
            Self::Age => ("dial-age", " s"),
            Self::Lag => ("dial-lag", " s"),
            Self::Angle => ("dial-angle", "°"),
            Self::Band => ("dial-band", "×"),
            Self::Weight => ("dial-weight", " kg"),
            Self::Gap => ("dial-gap", " s"),
        }
    }
}

impl Dial {
    /// Whether the reading is in the range.
    pub fn is_met(&self) -> bool {
        self.value.is_some_and(|value| self.wanted.contains(value))
    }

    /// Such as "milk: age 3.2 s (needs ≥ 12)". `looks` has the names of the things in `world`.
    pub fn describe(&self, (world, looks): (&World, &Looks), language: Language) -> String {
        let (name, unit) = self.condition.name_and_unit();
        // A range below zero is easier to read the other way round, as "older" or "clockwise".
        let is_reversed = matches!(self.condition, Condition::Lag | Condition::Angle)
            && self.wanted.max.is_some_and(|max| max < 0.0);
        let (name, bounds, value) = match is_reversed {
            true => (
                &*format!("{name}-reversed"),
                [self.wanted.max, self.wanted.min].map(|bound| bound.map(Neg::neg)),
                self.value.map(Neg::neg),
            ),
            false => (name, [self.wanted.min, self.wanted.max], self.value),
        };
        let wanted = match bounds.map(|bound| Some(self.condition.written(bound?))) {
            [Some(min), Some(max)] => {
                language.words().with("dial-between", &[("min", &min), ("max", &max)])
            }
            [Some(min), None] => format!("≥ {min}"),
            [None, max] => format!("≤ {}", max.unwrap_or("∞".into())),
        };
        let value = value.map_or("?".into(), |value| self.condition.written(value) + unit);
        let words = language.words();
        let [key, standard] =
            self.compared.unwrap_or([self.device; 2]).map(|id| looks.name(world, id, language));
        let reading =
            words.with(name, &[("key", &key), ("standard", &standard), ("value", &value)]);
        words.with("dial", &[("reading", &reading), ("wanted", &wanted)])
    }
}

impl Looks {
    /// The dials of a device, as `view` has it and its key. A lock for either pilot takes `visitor`, if that is one.
    pub fn dials(&self, view: &View, device: &ObjectView, visitor: Option<ObjectId>) -> Vec<Dial> {
        let (world, look) = (view.world(), self.object(view.world(), device.id()));
        let with = look.with.as_ref().and_then(|with| world.id(with).ok());
        let key = || match &look.key {
            Some(key) => world.id(key).ok(),
            None => {
                let pilots = world.pilots().map(|pilot| pilot.id()).filter(|&id| Some(id) != with);
                pilots.min_by_key(|&id| Some(id) != visitor)
            }
        };
        let compared = (look.symbol == Some(Symbol::Lock))
            .then(key)
            .flatten()
            .map(|key| [key, with.unwrap_or(device.id())]);
        let dial = |&(condition, wanted)| {
            let value = match compared {
                Some(compared) => self.lock_reading(view, device, compared, condition),
                None => device.reading(),
            };
            Dial { device: device.id(), compared, condition, wanted, value }
        };
        look.conditions.iter().map(dial).collect()
    }

    fn lock_reading(
        &self,
        view: &View,
        lock: &ObjectView,
        [key, standard]: [ObjectId; 2],
        condition: Condition,
    ) -> Option<f64> {
        let (world, key, standard) = (view.world(), view.object(key)?, view.object(standard)?);
        Some(match condition {
            Condition::Age => key.centre()?.tau,
            Condition::Lag => standard.centre()?.tau - key.centre()?.tau,
            Condition::Angle => standard.frame().axes_of(&key.frame()).turn.to_angle(),
            _ => {
                let frames = [lock.frame(), key.frame()];
                let way =
                    (frames[0].origin.position - frames[1].origin.position).normalize_or_zero();
                let [received, sent] = frames.map(|frame| {
                    (frame.velocity.gamma() - frame.velocity.proper().dot(way))
                        / world.spacetime().chart(frame.origin.position).lapse
                });
                let own = match self.object(world, key.id()) {
                    Look {
                        symbol: Some(Symbol::Lamp),
                        colour: Some(Colour::Pure(frequency)),
                        ..
                    } => *frequency,
                    _ => 1.0,
                };
                own * received / sent
            }
        })
    }
}
