//! Quiet music and ambience, made up as they play: a music box over slow chords, wind, and crickets after dark.

use propertime_level::place::District;
use std::f64::consts::TAU;

/// Seconds for a beat, and beats for a chord.
const BEAT: f64 = 0.62;
const BAR: u32 = 12;
/// The pentatonic scale, and the lowest notes of the chords in turn, in semitones above the key.
const SCALE: [i32; 5] = [0, 2, 4, 7, 9];
const CHORDS: [i32; 4] = [0, -3, -7, -5];
/// The key of the first district, in hertz. Each later one is a semitone lower.
const KEY: f64 = 329.63;
/// The rate, per second, at which it all fades in or out.
const FADE: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
struct Note {
    pitch: f64,
    loudness: f64,
    /// Seconds since it was struck.
    age: f64,
    /// The seconds in which it swells, and in which it dies to 1/e.
    envelope: (f64, f64),
}

#[derive(Debug)]
pub struct Music {
    /// `None` while it is silent or fading out.
    district: Option<District>,
    loudness: f64,
    random: fastrand::Rng,
    seconds: f64,
    beats: u32,
    /// The step of the scale that the tune has reached.
    step: i32,
    notes: Vec<Note>,
    wind: f64,
}

impl Default for Music {
    fn default() -> Self {
        let random = fastrand::Rng::with_seed(1905);
        Self {
            district: None,
            loudness: 0.0,
            random,
            seconds: 0.0,
            beats: 0,
            step: 5,
            notes: Vec::new(),
            wind: 0.0,
        }
    }
}

impl Music {
    pub fn set(&mut self, district: Option<District>) {
        self.district = district;
    }

    fn strike(&mut self, semitones: i32, loudness: f64, envelope: (f64, f64)) {
        let key = self.district.map_or(0, |district| district as i32);
        let pitch = KEY * (f64::from(semitones - key) / 12.0).exp2();
        self.notes.push(Note { pitch, loudness, age: 0.0, envelope });
    }

    fn play_beat(&mut self) {
        self.notes.retain(|note| note.age < 7.0 * note.envelope.1);
        if self.beats.is_multiple_of(BAR) {
            let root = CHORDS[(self.beats / BAR) as usize % CHORDS.len()];
            [-12, -5].into_iter().for_each(|above| self.strike(root + above, 0.03, (2.0, 3.0)));
        }
        // The tune wanders by small steps, and rests at the end of each bar.
        if self.beats % BAR < 8 && self.random.f64() < 0.55 {
            self.step = (self.step + self.random.i32(-2..=2)).clamp(1, 9);
            self.strike(12 * (self.step / 5) + SCALE[self.step as usize % 5], 0.032, (0.008, 0.7));
        }
        self.beats += 1;
    }

    /// The next sample, at a sample rate of `rate` hertz.
    pub fn sample(&mut self, rate: f64) -> f64 {
        self.loudness +=
            (f64::from(u8::from(self.district.is_some())) - self.loudness) * FADE / rate;
        if self.district.is_none() && self.loudness < 1e-3 {
            return 0.0;
        }
        self.seconds += rate.recip();
        if self.seconds > f64::from(self.beats) * BEAT {
            self.play_beat();
        }
        let sound = |note: &mut Note| {
            note.age += rate.recip();
            let (swell, decay) = note.envelope;
            note.loudness
                * (note.age / swell).min(1.0)
                * (-note.age / decay).exp()
                * (TAU * note.pitch * note.age).sin()
        };
        let notes: f64 = self.notes.iter_mut().map(sound).sum();
        self.wind += (self.random.f64() - 0.5 - self.wind) * 900.0 / rate;
        let wind = 0.07 * self.wind * (1.2 + (0.4 * self.seconds).sin());
        let darkness = self.district.map_or(0.0, |district| f64::from(district as u8) / 9.0);
        let chirp = if self.seconds % 2.3 < 0.25 {
            (TAU * 16.0 * (self.seconds % 2.3)).sin().max(0.0)
        } else {
            0.0
        };
        self.loudness
            * (notes + wind + 0.003 * darkness * chirp * (TAU * 4200.0 * self.seconds).sin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_is_quieter_than_the_effects_has_no_clicks_and_fades_to_silence() {
        let mut music = Music::default();
        music.set(Some(District::Harbour));
        let samples: Vec<_> = (0..30 * 44_100).map(|_| music.sample(44_100.0)).collect();
        let peak = samples.iter().map(|sample| sample.abs()).fold(0.0, f64::max);
        assert!((0.03..0.2).contains(&peak), "{peak}");
        assert!(samples.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02));
        music.set(None);
        assert_eq!((0..6 * 44_100).fold(1.0, |_, _| music.sample(44_100.0)), 0.0);
    }
}
