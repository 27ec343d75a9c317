//! The audio device, through cpal. A Linux build without the `sound` feature is silent.

use super::Mixer;
use std::sync::{Arc, Mutex, PoisonError};

type Play = Box<dyn Fn()>;

/// The sound device, which plays a mixer for as long as this lives.
pub struct AudioOutput {
    mixer: Arc<Mutex<Mixer>>,
    /// Owns the stream, and starts it when called.
    play: Play,
}

impl AudioOutput {
    pub fn open() -> Option<Self> {
        let mixer = Arc::<Mutex<Mixer>>::default();
        Some(Self { play: stream(mixer.clone())?, mixer })
    }

    /// Starts the stream again. A browser allows that only after a user gesture, and not every key
    /// is one.
    pub fn resume(&self) {
        (self.play)();
    }

    pub fn with_mixer(&self, change: impl FnOnce(&mut Mixer)) {
        change(&mut self.mixer.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

#[cfg(any(feature = "sound", not(target_os = "linux")))]
fn stream(mixer: Arc<Mutex<Mixer>>) -> Option<Play> {
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?;
    let (channels, rate) = (usize::from(config.channels()), f64::from(config.sample_rate()));
    let fill = move |samples: &mut [f32], _: &_| {
        let mut mixer = mixer.lock().unwrap_or_else(PoisonError::into_inner);
        samples.chunks_mut(channels).for_each(|frame| frame.fill(mixer.sample(rate)));
    };
    // Stream errors are ignored: if the device is unplugged, the game is merely silent.
    let stream = device.build_output_stream(config.config(), fill, drop, None).ok()?;
    stream.play().ok().map(|()| Box::new(move || drop(stream.play())) as _)
}

#[cfg(all(target_os = "linux", not(feature = "sound")))]
fn stream(_: Arc<Mutex<Mixer>>) -> Option<Play> {
    None
}
