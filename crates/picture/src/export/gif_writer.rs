//! Encodes pictures as the frames of an animated GIF.

use crate::{ExportError, Picture};
use propertime::DVec2;
use propertime_level::phrase;
#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;

/// The most pixels in all frames together. A GIF takes about one byte for ten pixels.
const MAX_PIXELS: f64 = 2e9;
/// The speed setting of the colour quantiser, from 1 (best) to 30 (fastest).
const QUANTISER_SPEED: i32 = 20;
/// The most pixels in one batch of pictures, unless a single picture has more.
const MAX_BATCH_PIXELS: f64 = 3e7;

/// An animated GIF that loops.
pub struct GifWriter {
    encoder: Option<gif::Encoder<Vec<u8>>>,
    /// Frames a second.
    rate: u32,
    frames_written: u32,
    /// Pictures that wait for a full batch, which is then rasterised in parallel.
    batch: Vec<Picture>,
    batch_size: usize,
}

impl GifWriter {
    pub fn new(size: DVec2, rate: u32, frames: f64) -> Result<Self, ExportError> {
        if !(1..=50).contains(&rate) {
            return Err(ExportError::Limit(phrase!("a GIF has from 1 to 50 frames a second")));
        }
        if frames * size.element_product().max(1e5) > MAX_PIXELS {
            let most = (MAX_PIXELS / size.element_product().max(1e5)).floor();
            return Err(ExportError::Limit(phrase!(
                "this would be {frames} frames, and the limit at this size is {most}; make it shorter or smaller",
                frames = format!("{frames:.3e}"),
                most = most
            )));
        }
        let mut encoder =
            gif::Encoder::new(Vec::new(), size.x.round() as u16, size.y.round() as u16, &[])
                .map_err(ExportError::encoding)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(ExportError::encoding)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let batch_size = cores.min((MAX_BATCH_PIXELS / size.element_product()) as usize);
        Ok(Self { encoder: Some(encoder), rate, frames_written: 0, batch: Vec::new(), batch_size })
    }

    pub fn add(&mut self, picture: Picture) -> Result<(), ExportError> {
        self.batch.push(picture);
        if self.batch.len() < self.batch_size { Ok(()) } else { self.write_batch() }
    }

    fn write_batch(&mut self) -> Result<(), ExportError> {
        #[cfg(not(target_family = "wasm"))]
        let pictures = self.batch.par_drain(..);
        #[cfg(target_family = "wasm")]
        let pictures = self.batch.drain(..);
        for mut frame in pictures.map(encode_frame).collect::<Result<Vec<_>, _>>()? {
            // Delays are whole hundredths of a second, so they vary to keep the rate true.
            frame.delay = (100 * (self.frames_written + 1) / self.rate
                - 100 * self.frames_written / self.rate) as u16;
            self.frames_written += 1;
            if let Some(encoder) = &mut self.encoder {
                encoder.write_lzw_pre_encoded_frame(&frame).map_err(ExportError::encoding)?;
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<Vec<u8>, ExportError> {
        self.write_batch()?;
        self.encoder
            .take()
            .map_or(Ok(Vec::new()), gif::Encoder::into_inner)
            .map_err(ExportError::encoding)
    }
}

/// Rasterises, quantises and compresses one picture.
fn encode_frame(picture: Picture) -> Result<gif::Frame<'static>, ExportError> {
    let mut pixels = picture.to_pixmap()?;
    let (width, height) = (pixels.width() as u16, pixels.height() as u16);
    let mut frame = gif::Frame::from_rgba_speed(width, height, pixels.data_mut(), QUANTISER_SPEED);
    frame.make_lzw_pre_encoded();
    Ok(frame)
}
