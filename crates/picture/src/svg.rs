//! Writes a picture as SVG.

use crate::{BACKGROUND, Light, Pen, Picture, Shape, Vertex};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::fmt::{self, Write};

impl Picture {
    /// The picture as an SVG document. Labels are written as text, not as outlines. The town has no lines to
    /// write, and is an image in it.
    pub fn to_svg(&self) -> String {
        let backdrop = self.ground().and_then(|_| self.backdrop().ok()?.encode_png().ok());
        Svg { picture: self, backdrop }.to_string()
    }
}

pub(crate) struct Svg<'p> {
    pub picture: &'p Picture,
    /// A PNG file to put under the lines.
    pub backdrop: Option<Vec<u8>>,
}

impl fmt::Display for Svg<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (picture, [red, green, blue]) = (self.picture, BACKGROUND);
        let [width, height] = picture.size().to_array();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(
            out,
            r#"<filter id="glow" filterUnits="userSpaceOnUse" x="0" y="0" width="{width}" height="{height}" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="4.5"/></filter>"#
        )?;
        if let Some(png) = &self.backdrop {
            let png = BASE64_STANDARD.encode(png);
            writeln!(
                out,
                r#"<image width="{width}" height="{height}" href="data:image/png;base64,{png}"/>"#
            )?;
        } else if picture.ground().is_none() {
            writeln!(
                out,
                r##"<rect width="{width}" height="{height}" fill="#{red:02x}{green:02x}{blue:02x}"/>"##
            )?;
        }
        writeln!(out, r#"<g fill="none" stroke-linecap="round" stroke-linejoin="round">"#)?;
        for (shape, vertices) in picture.shapes() {
            match shape {
                Shape::Line(pen) => write_line(out, vertices, pen.width, Light::core)?,
                Shape::Area => write_area(out, vertices)?,
            }
        }
        let glows =
            picture.shapes().any(|shape| matches!(shape.0, Shape::Line(Pen { glow: 0.1.., .. })));
        out.write_str(if glows {
            r#"<g filter="url(#glow)" style="mix-blend-mode:screen">"#
        } else {
            "<g>"
        })?;
        for (shape, vertices) in picture.shapes() {
            if let Shape::Line(Pen { width, glow: glow @ 0.1.. }) = shape {
                write_line(out, vertices, width + 0.3 * glow, |light| {
                    (light.hue, (0.75 * light.strength).min(1.0))
                })?;
            }
        }
        writeln!(out, r#"</g></g><g font-family="Pretendard, sans-serif" text-anchor="middle">"#)?;
        for label in picture.labels() {
            let ((hue, opacity), [x, y]) = (label.light.core(), label.at);
            let (y, size) = (y + 0.35 * label.size, label.size);
            write!(
                out,
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{}" opacity="{opacity:.2}">"#,
                Hex(hue)
            )?;
            label.text.chars().try_for_each(|character| write_escaped(out, character))?;
            writeln!(out, "</text>")?;
        }
        writeln!(out, "</g></svg>")
    }
}

struct Hex([f32; 3]);

impl fmt::Display for Hex {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('#')?;
        self.0.iter().try_for_each(|channel| write!(out, "{:02x}", (channel * 255.0).round() as u8))
    }
}

pub(crate) fn write_escaped(out: &mut fmt::Formatter<'_>, character: char) -> fmt::Result {
    match character {
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '\n' | '\t' => out.write_char(' '),
        // XML cannot hold these, or a terminal would obey them.
        '\0'..'\u{20}' | '\u{7f}'..'\u{a0}' | '\u{fffe}' | '\u{ffff}' => {
            out.write_char(char::REPLACEMENT_CHARACTER)
        }
        _ => out.write_char(character),
    }
}

/// Writes a polyline, with the colour and opacity that `paint` gives each vertex. An SVG path has one
/// colour, so each stretch of about the same colour becomes its own path.
fn write_line(
    out: &mut fmt::Formatter<'_>,
    vertices: &[Vertex],
    width: f32,
    paint: impl Fn(Light) -> ([f32; 3], f32),
) -> fmt::Result {
    let look = |index: usize| {
        let (hue, opacity) = paint(vertices[index].light);
        (hue.map(|channel| (channel * 24.0).round() / 24.0), (opacity * 64.0).round() / 64.0)
    };
    let mut start = 0;
    for end in 1..vertices.len() {
        if end + 1 < vertices.len() && look(end) == look(start) {
            continue;
        }
        let (hue, opacity) = look(start);
        if opacity > 0.0 {
            write!(
                out,
                r#"<path stroke="{}" stroke-opacity="{opacity:.3}" stroke-width="{width:.2}" d="M"#,
                Hex(hue)
            )?;
            vertices[start..=end]
                .iter()
                .try_for_each(|Vertex { at: [x, y], .. }| write!(out, " {x:.2},{y:.2}"))?;
            writeln!(out, r#""/>"#)?;
        }
        start = end;
    }
    Ok(())
}

fn write_area(out: &mut fmt::Formatter<'_>, vertices: &[Vertex]) -> fmt::Result {
    let Light { hue, strength } = vertices[0].light;
    write!(out, r#"<path fill="{}" fill-opacity="{:.3}" d=""#, Hex(hue), strength.min(1.0))?;
    for [[ax, ay], [bx, by], [cx, cy]] in
        vertices.as_chunks().0.iter().map(|corners| corners.map(|corner| corner.at))
    {
        write!(out, "M{ax:.2},{ay:.2} {bx:.2},{by:.2} {cx:.2},{cy:.2}z")?;
    }
    writeln!(out, r#""/>"#)
}
