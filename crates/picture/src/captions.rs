//! Labels, placed so that none covers another.

use crate::{FONT, Light, Picture};
use propertime::DVec2;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

/// A picture has no more labels than this.
const MOST: usize = 1200;
/// Points between a text and the edge of its plate.
const PADDING: DVec2 = DVec2::new(5.0, 2.5);

/// A label that has yet to be placed.
#[derive(Clone, Debug)]
pub struct Caption {
    pub text: String,
    pub size: f32,
    pub light: Light,
    /// The middle of the text, if there is room there.
    pub at: DVec2,
    /// The way on the screen in which it first makes room: 1 for down, and -1 for up.
    pub away: f64,
}

/// The width of a line of text of this height.
pub fn text_width(text: &str, size: f64) -> f64 {
    FontRef::new(FONT).map_or(0.0, |font| {
        let (glyphs, metrics) =
            (font.charmap(), font.glyph_metrics(Size::new(size as f32), LocationRef::default()));
        let advance = |letter| glyphs.map(letter).and_then(|glyph| metrics.advance_width(glyph));
        text.chars().map(|letter| advance(letter).map_or(size, f64::from)).sum()
    })
}

/// The width and the height of the plate behind a text, in points.
pub fn plate_size(text: &str, size: f32) -> DVec2 {
    DVec2::new(text_width(text, size.into()), size.into()) + 2.0 * PADDING
}

/// The boxes that labels must keep out of, each as its middle and its half size.
#[derive(Debug, Default)]
pub struct Plates(pub Vec<[DVec2; 2]>);

impl Plates {
    /// Writes a caption as near to its place as there is room, inside the box with the corners `room`. Returns
    /// its plate, or `None` if it is left out.
    pub fn place(
        &mut self,
        picture: &mut Picture,
        caption: Caption,
        [low, high]: [DVec2; 2],
    ) -> Option<[DVec2; 2]> {
        let Caption { text, size, light, at, away } = caption;
        let is_near = at.cmpgt(low - 30.0).all() && at.cmplt(high + 30.0).all();
        if !is_near || light.strength <= 0.2 || self.0.len() >= MOST {
            return None;
        }
        let half = 0.5 * plate_size(&text, size);
        let is_clear = |at: &DVec2| {
            self.0.iter().all(|&[middle, other]| (middle - *at).abs().cmpge(half + other).any())
        };
        let step = DVec2::new(half.x + 24.0, away * (2.0 * half.y + 1.0));
        let moved = |(row, column): (f64, f64)| {
            (at + DVec2::new(column, row) * step).min(high - half).max(low + half)
        };
        let own_column = [0.0, 1.0, 2.0, 3.0].map(|row| (row, 0.0));
        let around = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, -4.0, 4.0]
            .into_iter()
            .flat_map(|row| [1.0, -1.0, 0.0].map(|column| (row, column)));
        let at = own_column.into_iter().chain(around).map(moved).find(is_clear)?;
        picture.label(at, text, size, light);
        self.0.push([at, half]);
        Some([at, half])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propertime_level::Colour;

    #[test]
    fn names_in_one_place_stand_in_rows_and_a_distant_one_stays_put() {
        let (size, light) = (DVec2::splat(400.0), Light::received(Colour::White, 1.0));
        let (mut picture, mut plates) = (Picture::new(size), Plates::default());
        for x in [100.0, 104.0, 96.0, 200.0] {
            let caption = Caption {
                text: "bot 17".into(),
                size: 14.0,
                light,
                at: DVec2::new(x, 100.0),
                away: -1.0,
            };
            plates.place(&mut picture, caption, [DVec2::ZERO, size]);
        }
        let rows: Vec<_> = picture.labels().iter().map(|label| label.at[1]).collect();
        assert_eq!(rows, [100.0, 80.0, 60.0, 100.0]);
    }
}
