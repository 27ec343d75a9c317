//! Rasterises a picture, and encodes it as PNG.

use crate::svg::Svg;
use crate::{ExportError, Picture, raster};
use resvg::{tiny_skia, usvg};

impl Picture {
    /// The picture as a PNG file with one pixel for each point. It is drawn on the CPU, with the game's own
    /// font, so it needs no display.
    pub fn to_png(&self) -> Result<Vec<u8>, ExportError> {
        self.to_pixmap()?.encode_png().map_err(ExportError::encoding)
    }

    /// The same pixels, row by row, with four bytes for each: red, green, blue and 255.
    pub fn to_pixels(&self) -> Result<Vec<u8>, ExportError> {
        Ok(self.to_pixmap()?.take())
    }

    /// The ground and the mesh, without the lines and the text.
    pub(crate) fn backdrop(&self) -> Result<tiny_skia::Pixmap, ExportError> {
        let size @ [width, height] = self.size().round().as_uvec2().to_array();
        let mut pixels = tiny_skia::Pixmap::new(width, height)
            .ok_or_else(|| ExportError::encoding("it is too large"))?;
        raster::draw(self, size, pixels.data_mut().as_chunks_mut().0);
        Ok(pixels)
    }

    pub(crate) fn to_pixmap(&self) -> Result<tiny_skia::Pixmap, ExportError> {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(crate::FONT)));
        let resolvers =
            usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..Default::default() };
        let svg = Svg { picture: self, backdrop: None }.to_string();
        let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers)
            .map_err(ExportError::encoding)?;
        let mut pixels = self.backdrop()?;
        resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
        Ok(pixels)
    }
}
