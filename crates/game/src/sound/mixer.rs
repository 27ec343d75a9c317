use std::f64::consts::TAU;

const MOST_VOICES: usize = 12;
/// Per second: how fast a hum follows its target, and how fast a struck tone dies away.
const GLIDE: f64 = 25.0;
const DECAY: f64 = 14.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tone {
    /// In hertz.
    pub pitch: f64,
    pub loudness: f64,
}

impl Tone {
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
    hums: [Voice; MOST_VOICES],
    struck: Vec<Voice>,
}

impl Mixer {
    /// Sets the tones that last. Those left out fall silent.
    pub fn hum(&mut self, tones: impl IntoIterator<Item = Tone>) {
        let mut tones = tones.into_iter();
        for voice in &mut self.hums {
            voice.target = tones.next().unwrap_or(Tone { loudness: 0.0, ..voice.tone });
        }
    }

    pub fn strike(&mut self, tone: Tone) {
        self.struck.retain(|voice| voice.tone.loudness > 1e-3);
        if self.struck.len() < MOST_VOICES {
            self.struck.push(Voice { tone, target: Tone { loudness: 0.0, ..tone }, phase: 0.0 });
        }
    }

    #[cfg_attr(all(target_os = "linux", not(feature = "sound")), allow(dead_code))]
    pub fn sample(&mut self, rate: f64) -> f32 {
        let voices = self
            .hums
            .iter_mut()
            .map(|voice| (voice, GLIDE))
            .chain(self.struck.iter_mut().map(|voice| (voice, DECAY)));
        let sounding = voices.map(|(Voice { tone, target, phase }, pace)| {
            tone.pitch += (target.pitch - tone.pitch) * pace / rate;
            tone.loudness += (target.loudness - tone.loudness) * pace / rate;
            *phase = (*phase + tone.pitch / rate).fract();
            if tone.loudness > 1e-5 { tone.loudness * (TAU * *phase).sin() } else { 0.0 }
        });
        (sounding.sum::<f64>().tanh() * self.volume) as f32
    }
}
