//! Rasterises a picture, and encodes it as PNG.

use crate::{ExportError, Picture};
use resvg::{tiny_skia, usvg};

impl Picture {
    /// The picture as a PNG file with one pixel for each point. It is the SVG drawn on the CPU, with
    /// the game's own font, so it is the same on every machine.
    pub fn to_png(&self) -> Result<Vec<u8>, ExportError> {
        self.to_pixels()?.encode_png().map_err(ExportError::encoding)
    }

    pub(crate) fn to_pixels(&self) -> Result<tiny_skia::Pixmap, ExportError> {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(crate::FONT)));
        let resolvers =
            usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..Default::default() };
        let tree = usvg::Tree::from_str(&self.to_svg(), &usvg::Options::default(), &resolvers)
            .map_err(ExportError::encoding)?;
        let size = tree.size().to_int_size();
        let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height())
            .ok_or_else(|| ExportError::encoding("it is too large"))?;
        resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
        Ok(pixels)
    }
}
