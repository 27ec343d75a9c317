use crate::Picture;
use resvg::{tiny_skia, usvg};

/// A picture that could not be made into a PNG.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the picture cannot be drawn: {0}")]
pub struct PngError(String);

impl Picture {
    /// As a PNG file with one pixel for each point. It is the SVG drawn on the CPU, with the game's
    /// own font, so it is the same on every machine.
    pub fn to_png(&self) -> Result<Vec<u8>, PngError> {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(crate::FONT.to_vec());
        let resolvers =
            usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..Default::default() };
        let tree = usvg::Tree::from_str(&self.to_svg(), &usvg::Options::default(), &resolvers)
            .map_err(|error| PngError(error.to_string()))?;
        let size = tree.size().to_int_size();
        let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height())
            .ok_or_else(|| PngError("it is too large".into()))?;
        resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
        pixels.encode_png().map_err(|error| PngError(error.to_string()))
    }
}
