//! Writes a sheet as SVG.

use super::{BASELINE, Ink, Mark, Sheet, Stroke};
use crate::svg::write_escaped;
use propertime::DVec2;
use std::fmt::{self, Display, Formatter};

/// The attributes that give the `fill` or the `stroke` an ink.
struct Paint(&'static str, Ink);

impl Display for Paint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(name, Ink { rgb: [red, green, blue], opacity }) = *self;
        write!(out, r##"{name}="#{red:02x}{green:02x}{blue:02x}""##)?;
        if opacity < 1.0 { write!(out, r#" {name}-opacity="{opacity:.3}""#) } else { Ok(()) }
    }
}

struct Points<'p>(&'p [DVec2]);

impl Display for Points<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|DVec2 { x, y }| write!(out, "{x:.2},{y:.2} "))
    }
}

struct Document<'s>(&'s Sheet);

impl Display for Document<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let DVec2 { x: width, y: height } = self.0.size;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Pretendard, sans-serif" stroke-linejoin="round" xml:space="preserve">"#
        )?;
        writeln!(
            out,
            r#"<rect width="{width}" height="{height}" {}/>"#,
            Paint("fill", self.0.background)
        )?;
        for mark in &self.0.marks {
            match mark {
                Mark::Line(points, Stroke { ink, width, dashes }) => {
                    write!(
                        out,
                        r#"<polyline fill="none" {} stroke-width="{width:.3}" "#,
                        Paint("stroke", *ink)
                    )?;
                    dashes.iter().try_for_each(|[dash, gap]| {
                        write!(out, r#"stroke-dasharray="{dash:.3} {gap:.3}" "#)
                    })?;
                    writeln!(out, r#"points="{}"/>"#, Points(points))?
                }
                Mark::Area(corners, ink) => writeln!(
                    out,
                    r#"<polygon {} points="{}"/>"#,
                    Paint("fill", *ink),
                    Points(corners)
                )?,
                Mark::Dot(DVec2 { x, y }, radius, ink) => writeln!(
                    out,
                    r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.3}" {}/>"#,
                    Paint("fill", *ink)
                )?,
                Mark::Text(words) => {
                    let (x, y, size) = (words.at.x, words.at.y + BASELINE * words.size, words.size);
                    let anchor = ["start", "middle", "end"][(2.0 * words.anchor) as usize];
                    write!(
                        out,
                        r#"<text x="{x:.2}" y="{y:.2}" font-size="{size:.3}" text-anchor="{anchor}" {}>"#,
                        Paint("fill", words.ink)
                    )?;
                    words.text.chars().try_for_each(|letter| write_escaped(out, letter))?;
                    writeln!(out, "</text>")?
                }
            }
        }
        writeln!(out, "</svg>")
    }
}

impl Sheet {
    /// The sheet as an SVG document, with its text as text.
    pub fn to_svg(&self) -> String {
        Document(self).to_string()
    }
}
