//! A small sine-wave synthesiser, with sustained and decaying voices.

use super::music::Music;
use std::f64::consts::TAU;

const MAX_VOICES: usize = 12;
/// The rate, per second, at which a sustained voice approaches its target pitch and loudness.
const GLIDE: f64 = 25.0;
/// The rate, per second, at which a one-shot tone dies away.
const DECAY: f64 = 14.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tone {
    /// In hertz.
    pub pitch: f64,
    pub loudness: f64,
}

impl Tone {
    /// The tone with its pitch multiplied by `doppler`, within hearing, and its loudness by `loudness`.
    pub fn shifted(self, doppler: f64, loudness: f64) -> Self {
        Self {
            pitch: (self.pitch * doppler).clamp(20.0, 8000.0),
            loudness: self.loudness * loudness,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Voice {
    tone: Tone,
    target: Tone,
    phase: f64,
}

#[derive(Debug, Default)]
pub struct Mixer {
    pub volume: f64,
    pub music: Music,
    sustained: [Voice; MAX_VOICES],
    one_shots: Vec<Voice>,
}

impl Mixer {
    /// Sets the sustained tones, one for each voice. The remaining voices fade out.
    pub fn set_sustained(&mut self, tones: impl IntoIterator<Item = Tone>) {
        let mut tones = tones.into_iter();
        for voice in &mut self.sustained {
            voice.target = tones.next().unwrap_or(Tone { loudness: 0.0, ..voice.tone });
        }
    }

    pub fn play_once(&mut self, tone: Tone) {
        self.one_shots.retain(|voice| voice.tone.loudness > 1e-3);
        if self.one_shots.len() < MAX_VOICES {
            self.one_shots.push(Voice { tone, target: Tone { loudness: 0.0, ..tone }, phase: 0.0 });
        }
    }

    /// The next output sample, at a sample rate of `rate` hertz.
    #[cfg_attr(all(target_os = "linux", not(feature = "sound")), allow(dead_code))]
    pub fn sample(&mut self, rate: f64) -> f32 {
        let voices = self
            .sustained
            .iter_mut()
            .map(|voice| (voice, GLIDE))
            .chain(self.one_shots.iter_mut().map(|voice| (voice, DECAY)));
        let sounding = voices.map(|(Voice { tone, target, phase }, speed)| {
            tone.pitch += (target.pitch - tone.pitch) * speed / rate;
            tone.loudness += (target.loudness - tone.loudness) * speed / rate;
            *phase = (*phase + tone.pitch / rate).fract();
            if tone.loudness > 1e-5 { tone.loudness * (TAU * *phase).sin() } else { 0.0 }
        });
        ((sounding.sum::<f64>() + self.music.sample(rate)).tanh() * self.volume) as f32
    }
}
