//! Rasterises a picture, and encodes it as PNG.

use crate::svg::Svg;
use crate::{ExportError, Picture, raster};
use propertime::DVec2;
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
        let mut pixels = blank(self.size())?;
        raster::draw(self, [pixels.width(), pixels.height()], pixels.data_mut().as_chunks_mut().0);
        Ok(pixels)
    }

    pub(crate) fn to_pixmap(&self) -> Result<tiny_skia::Pixmap, ExportError> {
        with_svg(self.backdrop()?, &Svg { picture: self, backdrop: None }.to_string())
    }
}

pub(crate) fn blank(size: DVec2) -> Result<tiny_skia::Pixmap, ExportError> {
    /// A gigabyte of them.
    const MOST_PIXELS: f64 = 2.5e8;
    let [width, height] = size.round().as_uvec2().to_array();
    let pixels =
        (size.element_product() <= MOST_PIXELS).then(|| tiny_skia::Pixmap::new(width, height));
    pixels.flatten().ok_or_else(|| ExportError::encoding("it is too large"))
}

/// Draws an SVG document over `pixels`, in the game's own font.
pub(crate) fn with_svg(
    mut pixels: tiny_skia::Pixmap,
    svg: &str,
) -> Result<tiny_skia::Pixmap, ExportError> {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(crate::FONT)));
    let resolvers =
        usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(ExportError::encoding)?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    Ok(pixels)
}
