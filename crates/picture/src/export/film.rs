use crate::{ExportError, Picture};
use propertime::DVec2;
use propertime_level::phrase;
#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;

/// In all frames together. A GIF holds about a byte for each ten.
const MOST_PIXELS: f64 = 2e9;
/// Of the palette's search, from 1 (best) to 30.
const HASTE: i32 = 20;
/// Pictures that are rasterised at once hold no more pixels than this, unless one does alone.
const PIXELS_AT_ONCE: f64 = 3e7;

/// An animated GIF that loops.
pub struct Film {
    encoder: Option<gif::Encoder<Vec<u8>>>,
    rate: u32,
    frames: u32,
    /// Pictures are turned into frames several at once, one on each core.
    waiting: Vec<Picture>,
    at_once: usize,
}

impl Film {
    pub fn new(size: DVec2, rate: u32, frames: f64) -> Result<Self, ExportError> {
        if !(1..=50).contains(&rate) {
            return Err(ExportError::Limit(phrase!("a GIF has from 1 to 50 frames a second")));
        }
        if frames * size.element_product().max(1e5) > MOST_PIXELS {
            let most = (MOST_PIXELS / size.element_product().max(1e5)).floor();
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
        let at_once = cores.min((PIXELS_AT_ONCE / size.element_product()) as usize);
        Ok(Self { encoder: Some(encoder), rate, frames: 0, waiting: Vec::new(), at_once })
    }

    pub fn add(&mut self, picture: Picture) -> Result<(), ExportError> {
        self.waiting.push(picture);
        if self.waiting.len() < self.at_once { Ok(()) } else { self.write_waiting() }
    }

    fn write_waiting(&mut self) -> Result<(), ExportError> {
        #[cfg(not(target_family = "wasm"))]
        let pictures = self.waiting.par_drain(..);
        #[cfg(target_family = "wasm")]
        let pictures = self.waiting.drain(..);
        for mut frame in pictures.map(packed_frame).collect::<Result<Vec<_>, _>>()? {
            // Delays are whole hundredths of a second, so they vary to keep the rate true.
            frame.delay =
                (100 * (self.frames + 1) / self.rate - 100 * self.frames / self.rate) as u16;
            self.frames += 1;
            if let Some(encoder) = &mut self.encoder {
                encoder.write_lzw_pre_encoded_frame(&frame).map_err(ExportError::encoding)?;
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<Vec<u8>, ExportError> {
        self.write_waiting()?;
        self.encoder
            .take()
            .map_or(Ok(Vec::new()), gif::Encoder::into_inner)
            .map_err(ExportError::encoding)
    }
}

fn packed_frame(picture: Picture) -> Result<gif::Frame<'static>, ExportError> {
    let mut pixels = picture.to_pixels()?;
    let (width, height) = (pixels.width() as u16, pixels.height() as u16);
    let mut frame = gif::Frame::from_rgba_speed(width, height, pixels.data_mut(), HASTE);
    frame.make_lzw_pre_encoded();
    Ok(frame)
}
