//! Redraws a line drawing's glowing lines in ink.

use super::{Mark, Sheet, Stroke, Theme};
use crate::clipping::{clip_line, clip_polygon};
use crate::{Picture, Shape, Vertex};
use propertime::DVec2;

fn point(at: [f32; 2]) -> DVec2 {
    at.map(f64::from).into()
}

impl Sheet {
    /// The lines and labels of a picture. A town's ground and figures are left out.
    pub fn of_picture(picture: &Picture, theme: Theme) -> Self {
        let (mut sheet, bounds) = (Self::new(picture.size(), theme), [DVec2::ZERO, picture.size()]);
        let ink = |vertex: &Vertex| theme.ink_for(vertex.light);
        for (shape, vertices) in picture.shapes() {
            let Shape::Line(pen) = shape else {
                // Black covers what is behind it, as the background does.
                let light = vertices[0].light;
                let fill = if light.hue == [0.0; 3] {
                    theme.background().faded(light.strength.min(1.0))
                } else {
                    ink(&vertices[0])
                };
                let triangles = vertices.chunks(3).map(|corners| {
                    clip_polygon(corners.iter().map(|corner| point(corner.at)).collect(), bounds)
                });
                triangles
                    .filter(|corners| corners.len() > 2)
                    .for_each(|corners| sheet.add(Mark::Area(corners, fill)));
                continue;
            };
            let mut start = 0;
            for run in vertices[..vertices.len() - 1].chunk_by(|a, b| ink(a) == ink(b)) {
                let points =
                    vertices[start..=start + run.len()].iter().map(|vertex| point(vertex.at));
                let stroke = Stroke::solid(ink(&run[0]), pen.width.into());
                for part in
                    clip_line(points, bounds).into_iter().filter(|_| stroke.ink.opacity > 0.0)
                {
                    let is_dot = part.iter().all(|point| *point == part[0]);
                    sheet.add(if is_dot {
                        Mark::Dot(part[0], 0.5 * stroke.width, stroke.ink)
                    } else {
                        Mark::Line(part, stroke)
                    });
                }
                start += run.len();
            }
        }
        for label in picture
            .labels()
            .iter()
            .filter(|label| point(label.at).clamp(bounds[0], bounds[1]) == point(label.at))
        {
            let half = 0.5
                * DVec2::new(
                    crate::captions::text_width(&label.text, label.size.into()) + 4.0,
                    label.size.into(),
                );
            sheet.plate(
                [point(label.at) - half, point(label.at) + half],
                theme.background().faded(0.75),
            );
            sheet.text(
                &label.text,
                (point(label.at), 0.5),
                label.size.into(),
                theme.ink_for(label.light),
            );
        }
        sheet
    }
}
