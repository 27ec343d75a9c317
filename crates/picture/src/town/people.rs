//! A person, who grows older by their own clock. The figure fills a circle of radius 1.

use crate::brush::{Brush, GOLD, INK, IVORY, Paint, SCARLET, rgb, rounded_box, tinted};
use glam::DVec2;
use std::f64::consts::TAU;

/// Seconds on a person's clock at which the hair starts and ends turning white, spectacles come, and a beard
/// starts and ends growing.
const GREYING: [f64; 2] = [6.0, 34.0];
const SPECTACLES: f64 = 20.0;
const BEARD: [f64; 2] = [24.0, 60.0];

const SKINS: [Paint; 4] = [rgb(0xffd8b4), rgb(0xe8b488), rgb(0xc08858), rgb(0xf4c8a0)];
const HAIRS: [Paint; 3] = [rgb(0x5c3824), rgb(0x2c2430), rgb(0xb8642c)];
const COATS: [Paint; 5] =
    [rgb(0x6c9460), rgb(0x8c6ca8), rgb(0xb88c48), rgb(0x508c98), rgb(0xa86878)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Content,
    /// Thrusting or jumping.
    Eager,
    Delighted,
    Undone,
}

#[derive(Clone, Copy, Debug)]
pub struct Person {
    pub skin: Paint,
    pub hair: Paint,
    pub coat: Paint,
    /// The colour of the cap and the scarf, which only couriers wear.
    pub livery: Option<Paint>,
    /// The reading of their clock.
    pub age: f64,
    /// Where they look, up to 1 long.
    pub gaze: DVec2,
    /// Which way they lean, up to 1 long.
    pub lean: DVec2,
    /// Their velocity over the ground, over c.
    pub beta: DVec2,
    pub mood: Mood,
}

fn share(value: f64, [from, to]: [f64; 2]) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

impl Person {
    /// `seed` picks their colours.
    pub fn townsfolk(seed: u64, age: f64, gaze: DVec2) -> Self {
        let pick = |paints: &[Paint]| paints[(seed % paints.len() as u64) as usize];
        Self {
            skin: pick(&SKINS),
            hair: pick(&HAIRS),
            coat: pick(&COATS),
            livery: None,
            age,
            gaze: 0.8 * gaze.normalize_or_zero(),
            lean: DVec2::ZERO,
            beta: DVec2::ZERO,
            mood: Mood::Content,
        }
    }

    pub fn courier(livery: Option<Paint>, age: f64) -> Self {
        Self {
            coat: rgb(0x3c6cd0),
            livery: Some(livery.unwrap_or(SCARLET)),
            ..Self::townsfolk(0, age, DVec2::ZERO)
        }
    }

    pub fn draw(&self, brush: &mut Brush) {
        brush.shadow(0.85);
        self.livery.inspect(|&livery| self.draw_scarf(brush, livery));
        let mut body = brush.part([0.0, 0.0], DVec2::from_angle(-0.3 * self.lean.x));
        let stride = (14.0 * self.age).sin() * (4.0 * self.beta.length()).min(1.0);
        for side in [-1.0, 1.0] {
            body.fill(body.oval([0.32 * side, -0.86 + 0.09 * stride * side], [0.25, 0.16]), INK);
        }
        body.solid(body.oval([0.0, -0.42], [0.72, 0.47]), self.coat);
        if self.livery.is_some() {
            body.solid(rounded_box([-0.52, -0.58], [0.3, 0.24], 0.08), rgb(0xc8884c));
            body.line([[-0.74, -0.48], [-0.52, -0.62], [-0.3, -0.48]], 0.07, IVORY);
        }
        self.draw_head(&mut body.part(DVec2::new(0.0, 0.22) + 0.1 * self.lean, DVec2::X));
    }

    /// It streams behind them, and flutters by their clock.
    fn draw_scarf(&self, brush: &mut Brush, livery: Paint) {
        let wind = (-3.0 * self.beta).clamp_length_max(1.0);
        let trail = wind * (1.2 + 1.3 * self.beta.length())
            + DVec2::new(0.95, -0.35) * (1.0 - wind.length());
        let point = |step: u32| {
            let along = f64::from(step) / 6.0;
            let flutter =
                (9.0 * self.age - 5.0 * along).sin() * along * (0.03 + 0.1 * wind.length());
            DVec2::new(0.0, -0.35) + trail * along + trail.perp() * flutter
        };
        brush.line((0..=6).map(point), 0.48, INK);
        brush.line((0..=6).map(point), 0.33, livery);
    }

    fn draw_head(&self, head: &mut Brush) {
        let hair = self.hair.lerp(rgb(0xf4f4fc), share(self.age, GREYING) as f32);
        head.solid(head.oval([0.0, 0.08], [0.84, 0.72]), hair);
        head.fill(head.oval(DVec2::new(0.0, -0.06) + 0.06 * self.gaze, [0.68, 0.57]), self.skin);
        let face = DVec2::new(0.0, -0.1) + self.gaze * DVec2::new(0.22, 0.13);
        let beard = share(self.age, BEARD);
        if beard > 0.0 {
            let mut chin =
                head.arc(face + DVec2::new(0.0, -0.2), [0.52, 0.3 + 0.6 * beard], [0.5, 1.0]);
            chin.push(face + DVec2::new(0.0, -0.1));
            head.solid(chin, hair.with_w((8.0 * beard).min(1.0) as f32));
        }
        self.draw_face(&mut head.part(face, DVec2::X));
        match self.livery {
            Some(livery) => {
                head.solid(head.arc([0.0, 0.33], [0.76, 0.58], [0.0, 0.5]), livery);
                head.solid(
                    head.oval([0.3 * self.gaze.x, 0.33], [0.72, 0.13]),
                    tinted(livery, -0.3),
                );
                head.disc([0.16 * self.gaze.x, 0.64], 0.13, GOLD);
            }
            None => head.fill(head.arc([0.0, 0.27], [0.66, 0.42], [-0.03, 0.53]), hair),
        }
    }

    fn draw_face(&self, face: &mut Brush) {
        let is_blinking = self.age.rem_euclid(3.7) > 3.56;
        for side in [-1.0, 1.0] {
            let mut eye = face.part([0.27 * side, 0.06], DVec2::X);
            eye.fill(eye.oval([0.2 * side, -0.2], [0.13, 0.08]), SCARLET.with_w(0.35));
            match self.mood {
                Mood::Undone => [-0.12, 0.12]
                    .into_iter()
                    .for_each(|tilt| eye.line([[-0.12, tilt], [0.12, -tilt]], 0.08, INK)),
                Mood::Delighted => eye.ring(0.12, [0.0, 0.5], 0.09, INK),
                _ => eye.fill(
                    eye.oval([0.0, 0.0], [0.095, if is_blinking { 0.03 } else { 0.14 }]),
                    INK,
                ),
            }
            if self.age > SPECTACLES {
                eye.ring(0.23, [0.0, 1.0], 0.065, rgb(0x584838));
            }
        }
        let mut mouth = face.part([0.0, -0.16], DVec2::X);
        match self.mood {
            Mood::Content => mouth.ring(0.14, [0.58, 0.92], 0.07, INK),
            Mood::Eager | Mood::Undone => {
                mouth.fill(mouth.oval([0.0, -0.1], [0.09, 0.11]), rgb(0x802830))
            }
            Mood::Delighted => {
                mouth.fill(mouth.arc([0.0, 0.0], [0.2, 0.23], [0.5, 1.0]), rgb(0x802830))
            }
        }
    }
}

/// The corners of a star with this many points.
pub fn star(points: u32, [outer, inner]: [f64; 2]) -> impl Iterator<Item = DVec2> {
    let radius = move |corner: u32| if corner.is_multiple_of(2) { outer } else { inner };
    (0..2 * points).map(move |corner| {
        DVec2::from_angle(TAU * (0.25 + f64::from(corner) / f64::from(2 * points))) * radius(corner)
    })
}
