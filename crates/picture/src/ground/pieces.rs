//! A level's scenery as the pieces that the ground's program draws.

use super::cells::Extent;
use super::program as kinds;
use super::setting::Setting;
use super::{Texel, texel_of};
use crate::Light;
use crate::picture::clip;
use glam::{DVec2, Vec3};
use propertime::World;
use propertime_level::Looks;
use propertime_level::place::{Area, Feature, Layout, Masonry, Material};

/// The patterns along a wall or a track repeat in this length.
const PATTERN_LENGTH: f64 = 390.0;
/// How far from its edge an area is shaded.
const BORDER_WIDTH: f64 = 2.3;
/// A house or a tree that is smaller than this many points is left out.
const SMALLEST: f64 = 0.7;

enum Shape {
    /// Its corners, and the outward normal of the side that starts at each.
    Triangle([DVec2; 3], [DVec2; 3]),
    /// The ends of a segment, and how far from it the piece reaches.
    Line([DVec2; 2], f64),
    /// The same for a piece that does not matter to play, with its own radius first.
    Ornament(DVec2, f64, f64),
}

/// How much a piece would be missed. A crowded cell leaves out the least worth first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    Shading,
    Ornament,
    Ground,
    /// A wall or a pit.
    Play,
}

pub struct Piece {
    pub texels: [Texel; 3],
    pub worth: Worth,
    shape: Shape,
}

impl Piece {
    pub fn may_show(&self, extent: &Extent) -> bool {
        let is_too_small =
            matches!(self.shape, Shape::Ornament(_, radius, _) if radius <= SMALLEST * extent.blur);
        !is_too_small && self.is_near(extent)
    }

    pub fn is_near(&self, extent: &Extent) -> bool {
        match self.shape {
            Shape::Triangle([a, b, c], normals) => {
                a.min(b).min(c).cmple(extent.high.truncate()).all()
                    && a.max(b).max(c).cmpge(extent.low.truncate()).all()
                    && [a, b, c]
                        .into_iter()
                        .zip(normals)
                        .all(|(corner, normal)| extent.along(normal, corner)[0] <= 0.0)
            }
            Shape::Line(ends, reach) => extent.is_near(ends, reach + 8.0 * extent.blur),
            Shape::Ornament(centre, _, reach) => extent.is_near([centre; 2], reach),
        }
    }

    /// Whether it covers the whole of a cell, so that no earlier piece shows.
    pub fn hides_the_rest(&self, extent: &Extent) -> bool {
        let Shape::Triangle(corners, normals) = self.shape else { return false };
        corners
            .into_iter()
            .zip(normals)
            .all(|(corner, normal)| extent.along(normal, corner)[1] < 0.0)
    }
}

/// The pieces that may be on the screen, from the bottom up.
pub fn in_view(
    setting: &Setting,
    (layout, world, looks): (&Layout, &World, &Looks),
    screen: &Extent,
) -> Vec<Piece> {
    let mut pieces = Pieces { setting, screen, list: Vec::new() };
    layout.areas.iter().for_each(|area| pieces.add_area(area));
    layout.features.iter().for_each(|feature| pieces.add_feature(feature));
    layout.masonry.iter().for_each(|side| pieces.add_wall(side, world, looks));
    pieces.list
}

struct Pieces<'a> {
    setting: &'a Setting,
    screen: &'a Extent,
    list: Vec<Piece>,
}

impl Pieces<'_> {
    fn add(&mut self, piece: Piece) {
        // How small a thing looks is left to each cell.
        if piece.is_near(self.screen) {
            self.list.push(piece);
        }
    }

    /// Adds the part of a segment that is near the screen, so that `f32` can hold it. `head` is given the
    /// distance along the segment at which that starts.
    fn add_line(
        &mut self,
        (ends, reach): ([DVec2; 2], f64),
        worth: Worth,
        head: impl Fn(f32) -> Texel,
        tail: Texel,
    ) {
        let [from, to] = ends.map(|end| self.setting.place(end));
        let margin = reach + 16.0 * self.screen.blur;
        let window = [self.screen.low.truncate() - margin, self.screen.high.truncate() + margin];
        let Some((enters, leaves)) = clip([from, to], window) else { return };
        let ends = [enters, leaves].map(|share| from.lerp(to, share));
        if ends[0].as_vec2().distance_squared(ends[1].as_vec2()) > 1e-12 {
            let head = head((enters * from.distance(to) % PATTERN_LENGTH) as f32);
            self.add(Piece {
                texels: [head, texel_of(ends), tail],
                worth,
                shape: Shape::Line(ends, reach),
            });
        }
    }

    fn add_area(&mut self, area: &Area) {
        let material = match area.material {
            Material::Paving => kinds::PAVING,
            Material::Planks => kinds::PLANKS,
            Material::Sand => kinds::SAND,
            Material::Lawn => kinds::LAWN,
            Material::Water => kinds::WATER,
            Material::Pit => kinds::PIT,
            Material::Earth => kinds::EARTH,
            Material::Brick => kinds::BRICK,
        }
        .0;
        let [inside, border] = match area.material {
            Material::Pit => [Worth::Play; 2],
            _ => [Worth::Ground, Worth::Shading],
        };
        for indices in area.triangles.as_chunks::<3>().0 {
            let mut corners = indices.map(|index| self.setting.place(area.outline[index as usize]));
            if (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]) < 0.0 {
                corners.reverse();
            }
            let normals = [0, 1, 2].map(|side| {
                (corners[side] - corners[(side + 1) % 3]).perp().normalize_or(DVec2::X)
            });
            let side = |side: usize, last| {
                // Neighbours overlap a little, so that rounding leaves no crack between them.
                let offset = normals[side].dot(corners[side]);
                let offset = offset + 1e-6 * (offset.abs() + self.screen.half().length());
                [normals[side].x as f32, normals[side].y as f32, offset as f32, last]
            };
            let texels = [side(0, kinds::TRIANGLE.0), side(1, material), side(2, 0.0)];
            self.add(Piece { texels, worth: inside, shape: Shape::Triangle(corners, normals) });
        }
        for (&from, &to) in area.outline.iter().zip(area.outline.iter().cycle().skip(1)) {
            self.add_line(
                ([from, to], BORDER_WIDTH),
                border,
                |_| [material, 0.0, 0.0, kinds::BORDER.0],
                [0.0; 4],
            );
        }
    }

    fn add_feature(&mut self, feature: &Feature) {
        let unit = self.setting.unit;
        let seed = |position: DVec2| {
            (position / unit).dot(DVec2::new(37.0, 101.0)).round().rem_euclid(997.0) as f32
        };
        match *feature {
            Feature::Track { ref path, width } => {
                let half = 0.5 * width / unit;
                for ends in path.windows(2) {
                    self.add_line(
                        ([ends[0], ends[1]], 1.3 * half + 0.2),
                        Worth::Ground,
                        |start| [half as f32, start, 0.0, kinds::TRACK.0],
                        [0.0; 4],
                    );
                }
            }
            Feature::House { position, size, axis } => {
                let (centre, half) = (self.setting.place(position), 0.5 * size / unit);
                let texels = [
                    [seed(position), 0.0, 0.0, kinds::HOUSE.0],
                    texel_of([centre, axis]),
                    texel_of([half; 2]),
                ];
                let gable = f64::from(self.setting.stage.is_side_view) * half.x;
                self.add(Piece {
                    texels,
                    worth: Worth::Ornament,
                    shape: Shape::Ornament(centre, half.length(), half.length() + gable + 1.8),
                });
            }
            Feature::Tree { position, radius } => {
                let (centre, radius) = (self.setting.place(position), radius / unit);
                let texels = [
                    [seed(position), radius as f32, 0.0, kinds::TREE.0],
                    texel_of([centre; 2]),
                    [0.0; 4],
                ];
                self.add(Piece {
                    texels,
                    worth: Worth::Ornament,
                    shape: Shape::Ornament(centre, radius, 1.8 * radius),
                });
            }
            Feature::Area(..) | Feature::Lamp(_) | Feature::Person(_) => {}
        }
    }

    fn add_wall(&mut self, side: &Masonry, world: &World, looks: &Looks) {
        let Some(wall) = world.walls().get(side.wall) else { return };
        let (build, usual) = match (wall.height, wall.mirror) {
            (Some(_), _) => (kinds::FENCE, Vec3::new(0.85, 0.6, 0.32)),
            (None, true) => (kinds::MIRROR, Vec3::new(0.7, 0.86, 0.95)),
            (None, false) => {
                (kinds::MASONRY, self.setting.stage.palette.stone.xyz().to_array().into())
            }
        };
        let painted =
            looks.wall(side.wall).colour.map(|colour| Vec3::from(Light::received(colour, 1.0).hue));
        let paint = painted.map_or(usual, |hue| usual.lerp(hue, 0.55)).extend(0.0).to_array();
        let half = side.half_width / self.setting.unit;
        self.add_line(
            (side.ends, half + 0.8),
            Worth::Play,
            |start| [half as f32, start, build.0, kinds::WALL.0],
            paint,
        );
    }
}
