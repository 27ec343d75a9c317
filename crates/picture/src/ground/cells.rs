//! Cuts the screen into square cells, and lists for each the pieces and lights that may show in it. Under
//! gravity a cell also has a bend: how its events differ from those of flat spacetime.

use super::lights::Lighting;
use super::pieces::{self, Piece, Worth};
use super::setting::{Setting, run};
use super::{Ground, Texel};
use crate::Camera;
use glam::{DVec2, DVec3, DVec4};
use propertime::{Event, Sight, View, World};
use propertime_level::Looks;
use propertime_level::place::Layout;

/// Sides of cells, in points: the largest, and the smallest for shorter lists, for a finer bend and for a crowded floor.
const LARGEST: f64 = 192.0;
const SMALLEST_LISTED: f64 = 48.0;
const SMALLEST_BENT: f64 = 12.0;
const SMALLEST_CROWDED: f64 = 6.0;
/// A cell with more pieces and lights than this is quartered.
const SHORT_LIST: usize = 4;
/// A cell takes no more pieces than this.
const LONGEST_LIST: usize = 96;
/// Room for this many texels is kept for each of the first cells.
const USUAL_TEXELS: usize = 64;
/// A parabola's error falls eightfold as its span halves, so one that misses by this many points leaves its
/// quarters within half a point.
const BEND_TOLERANCE: f64 = 4.0;
/// Light that has circled a star shows ever finer images, which are followed for this many quarterings.
const MOST_QUARTERINGS: usize = 150;

#[derive(Clone, Copy, Debug)]
struct Square {
    corner: DVec2,
    side: f64,
    /// The index of its bend, or 0.
    bend: u32,
    /// Whether it lies wholly in the shadow of a horizon.
    is_dark: bool,
}

impl Square {
    /// The column and the row of the largest square that it is part of.
    fn block(self) -> [u32; 2] {
        (self.corner / LARGEST).as_uvec2().to_array()
    }

    /// A grid of `count` by `count` points over it, row by row.
    fn grid(self, count: u32) -> impl Iterator<Item = DVec2> {
        let step = self.side / f64::from(count - 1);
        (0..count * count).map(move |index| {
            self.corner + DVec2::new((index % count).into(), (index / count).into()) * step
        })
    }

    /// Those of its quarters that are on a screen of this size, each with its column and row.
    fn quarters(self, size: DVec2) -> impl Iterator<Item = (Self, [usize; 2])> {
        let side = 0.5 * self.side;
        [[0, 0], [1, 0], [0, 1], [1, 1]]
            .into_iter()
            .map(move |at| {
                (
                    Self {
                        corner: self.corner + DVec2::new(at[0] as f64, at[1] as f64) * side,
                        side,
                        ..self
                    },
                    at,
                )
            })
            .filter(move |quarter| quarter.0.corner.cmplt(size).all())
    }
}

/// A box that holds the events of a cell, as the program has them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub low: DVec3,
    pub high: DVec3,
    /// The most metres in a point of the screen.
    pub blur: f64,
}

impl Extent {
    fn round(squares: &[(Square, Self)]) -> Self {
        let none = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY, blur: 0.0 };
        squares.iter().fold(none, |all, (_, one)| Self {
            low: all.low.min(one.low),
            high: all.high.max(one.high),
            blur: all.blur.max(one.blur),
        })
    }

    pub fn middle(&self) -> DVec2 {
        self.low.midpoint(self.high).truncate()
    }

    pub fn half(&self) -> DVec2 {
        0.5 * (self.high - self.low).truncate()
    }

    /// The least and the greatest distance of its places from a line, along the line's normal and times its length.
    pub fn along(&self, normal: DVec2, on_line: DVec2) -> [f64; 2] {
        let (middle, spread) = (normal.dot(self.middle() - on_line), normal.abs().dot(self.half()));
        [middle - spread, middle + spread]
    }

    /// Whether it may have a place within `radius` of a segment.
    pub fn is_near(&self, [from, to]: [DVec2; 2], radius: f64) -> bool {
        let overlaps = (from.min(to) - radius).cmple(self.high.truncate()).all()
            && (from.max(to) + radius).cmpge(self.low.truncate()).all();
        overlaps && {
            let across = (to - from).perp();
            let [least, most] = self.along(across, from);
            least.max(-most).max(0.0).powi(2) <= radius * radius * across.length_squared()
        }
    }
}

/// The cells of one picture, before anything is listed in them.
#[derive(Debug)]
pub struct Cells {
    squares: Vec<(Square, Extent)>,
    /// One that is unused, and then the bends.
    texels: Vec<Texel>,
    size: DVec2,
    pub(super) all: Extent,
}

impl Cells {
    pub fn new(view: &View, camera: &Camera, setting: &Setting) -> Self {
        let counts = (camera.size / LARGEST).ceil().as_uvec2();
        let square = |index: u32| {
            let corner = DVec2::new((index % counts.x).into(), (index / counts.x).into()) * LARGEST;
            Square { corner, side: LARGEST, bend: 0, is_dark: false }
        };
        let (mut squares, mut texels): (Vec<_>, _) =
            ((0..counts.element_product()).map(square).collect(), vec![[0.0; 4]]);
        if !view.world().spacetime().is_flat() {
            squares = bend(squares, (view, camera, setting), &mut texels);
        }
        squares.sort_by_key(|square| square.block());
        let squares: Vec<_> =
            squares.into_iter().map(|square| (square, extent(square, setting, &texels))).collect();
        let all = Extent::round(&squares);
        Self { squares, texels, size: camera.size, all }
    }

    /// Whether a place within `radius` of a segment in the level may be on the screen.
    pub fn may_show(&self, setting: &Setting, ends: [DVec2; 2], radius: f64) -> bool {
        self.all.is_near(ends.map(|end| setting.place(end)), radius / setting.unit)
    }

    /// Lists the scenery and the lights. Also returns whether there was room for all the walls and pits.
    pub fn fill(
        self,
        setting: &Setting,
        scenery: (&Layout, &World, &Looks),
        lighting: &Lighting,
    ) -> (Ground, bool) {
        let pieces = pieces::in_view(setting, scenery, &self.all);
        let mut lists = Lists {
            setting,
            lighting,
            size: self.size,
            texels: self.texels,
            cells: Vec::new(),
            is_whole: true,
        };
        lists.texels.reserve(USUAL_TEXELS * self.squares.len());
        let delays = lighting.add_delays(setting, scenery.1.spacetime(), &mut lists.texels);
        let lights: Vec<_> = delays.into_iter().enumerate().collect();
        for block in self.squares.chunk_by(|a, b| a.0.block() == b.0.block()) {
            let whole = Extent::round(block);
            let pieces: Vec<_> = pieces.iter().filter(|piece| piece.is_near(&whole)).collect();
            for &(square, extent) in block {
                match square.is_dark {
                    true => lists.add(square, extent, &[], &[]),
                    false => lists.add(square, extent, &pieces, &lights),
                }
            }
        }

        let Lists { mut texels, cells, is_whole, .. } = lists;
        let (first_cell, cell_count) = (texels.len() as u32, cells.len() as u32);
        texels.extend(cells.into_iter().flatten());
        texels.resize(texels.len().next_multiple_of(Ground::LIST_WIDTH as usize), [0.0; 4]);
        (
            Ground { stage: super::Stage { first_cell, cell_count, ..setting.stage }, texels },
            is_whole,
        )
    }
}

fn extent(square: Square, setting: &Setting, bends: &[Texel]) -> Extent {
    let is_linear = setting.stage.is_seen == 0 && square.bend == 0;
    let (low, high) = run(&setting.stage, bends, |program| {
        let event = |point: DVec2| {
            program.event_at(square.bend, point.as_vec2().to_array()).xyz().to_array()
        };
        let events = square
            .grid(if is_linear { 2 } else { 3 })
            .map(|point| DVec3::from(event(point).map(f64::from)));
        events.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), event| {
            (low.min(event), high.max(event))
        })
    });
    // Between the samples a curved map may bulge.
    let margin = (high - low) * if is_linear { 0.0 } else { 0.15 };
    Extent {
        low: low - margin,
        high: high + margin,
        blur: (high - low).truncate().max_element() / square.side,
    }
}

/// Quarters the squares until parabolas follow the view's events in each, and adds their bends to `texels`.
fn bend(
    squares: Vec<Square>,
    (view, camera, setting): (&View, &Camera, &Setting),
    texels: &mut Vec<Texel>,
) -> Vec<Square> {
    let spacetime = view.world().spacetime();
    let flat = |point: DVec2| {
        let event =
            run(&setting.stage, &[], |program| program.flat_event(point.as_vec2().to_array()));
        DVec3::from(event.xyz().to_array().map(f64::from))
    };
    let node = |(&point, event): (&DVec2, Event)| {
        let mut added = setting.event(event) - flat(point);
        // The time runs away toward a horizon, where it is too dark to matter.
        added.z =
            added.z.max(-4.0 * camera.range() / setting.unit * f64::from(setting.stage.stretch));
        let is_dark = !event.time.is_finite() || spacetime.is_beyond_reach(event.position);
        added.extend(if is_dark { -0.01 } else { spacetime.chart(event.position).lapse.powi(2) })
    };
    let sample = |points: Vec<DVec2>| -> Vec<DVec4> {
        let positions: Vec<_> = points.iter().map(|&point| camera.to_view(point)).collect();
        points.iter().zip(view.rough_events_at(&positions)).map(node).collect()
    };
    let first_nodes = sample(squares.iter().flat_map(|square| square.grid(3)).collect());
    let with_nodes = |(square, nodes): (Square, &[DVec4])| (square, nodes.to_vec(), f64::INFINITY);
    let (mut open, mut done): (Vec<_>, _) =
        (squares.into_iter().zip(first_nodes.chunks(9)).map(with_nodes).collect(), Vec::new());
    let mut quarterings = MOST_QUARTERINGS + open.len();
    // `open` is in order of miss, so that the worst go first in case there are too many.

    while let Some((square, nodes, miss)) = open.pop() {
        if miss < BEND_TOLERANCE || square.side <= SMALLEST_BENT || quarterings == 0 {
            done.push(Square { bend: texels.len() as u32, ..square });
            texels.push(
                [square.corner.x, square.corner.y, square.side, 0.0].map(|value| value as f32),
            );
            texels.extend(nodes.iter().map(|node| node.as_vec4().to_array()));
            continue;
        }
        quarterings -= 1;
        let known = |index: usize| {
            (index % 5 % 2 + index / 5 % 2 == 0).then(|| nodes[index / 10 * 3 + index % 5 / 2])
        };
        let unknown = square.grid(5).enumerate().filter(|point| known(point.0).is_none());
        let mut sampled = sample(unknown.map(|point| point.1).collect()).into_iter();
        let finer: Vec<_> =
            (0..25).filter_map(|index| known(index).or_else(|| sampled.next())).collect();
        for (quarter, [left, top]) in square.quarters(camera.size) {
            let own = (0..9).map(|index| [2 * left + index % 3, 2 * top + index / 3]);
            let miss = |[column, row]: [usize; 2]| {
                (predicted(&nodes, [column, row]) - finer[5 * row + column])
                    .truncate()
                    .truncate()
                    .length()
            };
            let is_dark = own.clone().all(|[column, row]| finer[5 * row + column].w < 0.0);
            let miss = if is_dark {
                0.0
            } else {
                own.clone().map(miss).fold(0.0, f64::max) * setting.unit * camera.scale
            };
            let quarter = Square { is_dark: is_dark && view.sight() == Sight::Seen, ..quarter };
            let nodes = own.map(|[column, row]| finer[5 * row + column]).collect();
            open.insert(open.partition_point(|other| other.2 < miss), (quarter, nodes, miss));
        }
    }
    done
}

/// What the parabolas through three rows of three `nodes` give at a column and a row of a grid of five by five.
fn predicted(nodes: &[DVec4], at: [usize; 2]) -> DVec4 {
    const WEIGHTS: [[f64; 3]; 5] = [
        [1.0, 0.0, 0.0],
        [0.375, 0.75, -0.125],
        [0.0, 1.0, 0.0],
        [-0.125, 0.75, 0.375],
        [0.0, 0.0, 1.0],
    ];
    let [across, down] = at.map(|index| WEIGHTS[index]);
    nodes.iter().enumerate().map(|(index, node)| node * across[index % 3] * down[index / 3]).sum()
}

struct Lists<'a> {
    setting: &'a Setting,
    lighting: &'a Lighting,
    size: DVec2,
    texels: Vec<Texel>,
    cells: Vec<[Texel; 2]>,
    is_whole: bool,
}

impl Lists<'_> {
    /// `lights` has the index of each light, and that of its delays.
    fn add(&mut self, square: Square, extent: Extent, pieces: &[&Piece], lights: &[(usize, u32)]) {
        let mut pieces: Vec<_> =
            pieces.iter().copied().filter(|piece| piece.may_show(&extent)).collect();
        pieces.drain(..pieces.iter().rposition(|piece| piece.hides_the_rest(&extent)).unwrap_or(0));
        let lights: Vec<_> = lights
            .iter()
            .copied()
            .filter(|light| self.lighting.may_reach(light.0, &extent))
            .collect();
        // The triangles of a finely rounded floor crowd at one corner, where leaving them out would show as a hole.
        let floor_count = pieces.iter().filter(|piece| piece.worth == Worth::Ground).count();
        let smallest =
            if 2 * floor_count > LONGEST_LIST { SMALLEST_CROWDED } else { SMALLEST_LISTED };
        if pieces.len() + lights.len() > SHORT_LIST && square.side > smallest {
            for (quarter, _) in square.quarters(self.size) {
                self.add(
                    quarter,
                    self::extent(quarter, self.setting, &self.texels),
                    &pieces,
                    &lights,
                );
            }
            return;
        }
        for least in [Worth::Ornament, Worth::Ground, Worth::Play] {
            if pieces.len() > LONGEST_LIST {
                pieces.retain(|piece| piece.worth >= least);
            }
        }
        self.is_whole &= pieces.len() <= LONGEST_LIST;
        pieces.truncate(LONGEST_LIST);
        let first_piece = self.texels.len();
        self.texels.extend(pieces.iter().flat_map(|piece| piece.texels));
        let first_light = self.texels.len();
        let light_count = self.lighting.list(&lights, &extent, &mut self.texels);
        self.cells.push([
            [
                square.corner.x as f32,
                square.corner.y as f32,
                square.side as f32,
                square.bend as f32,
            ],
            [first_piece, pieces.len(), first_light, light_count].map(|number| number as f32),
        ]);
    }
}
