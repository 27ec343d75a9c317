//! What runs between things: wires with their signals, ropes, hinges and beams.

use super::people::star;
use super::{Town, hue};
use crate::brush::{
    BRASS, GOLD, INK, IVORY, Placement, SCARLET, Tone, WOOD, premultiplied, rgb, rounded_box,
    tinted,
};
use crate::mesh::Node;
use crate::picture::clip;
use glam::DVec2;
use propertime::{Event, ObjectId, View};
use propertime_level::Colour;
use std::f64::consts::PI;

/// A wire is sampled about this many points apart, and a signal's front then found by this many halvings.
const WIRE_STEP: f64 = 14.0;
const HALVINGS: u32 = 6;
const MOST_WIRES: usize = 300;
/// In metres of the town.
const POLE_SPACING: f64 = 9.0;

impl Town<'_> {
    /// Draws the parts of a line that lie on every second stretch of `dash` points.
    pub(super) fn stroke_dashed(&mut self, nodes: &[Node], width: f64, dash: f64) {
        let mut start = 0.0;
        for pair in nodes.windows(2) {
            let ([from, to], length) = ([pair[0].0, pair[1].0], pair[0].0.distance(pair[1].0));
            if let Some((enters, leaves)) =
                clip([from, to], [DVec2::ZERO, self.camera.size]).filter(|_| length > 0.0)
            {
                let [first, last] =
                    [enters, leaves].map(|share| ((start + share * length) / (2.0 * dash)).floor());
                for index in (0..=(last - first) as u32).map(|index| first + f64::from(index)) {
                    let shares = [0.0, 1.0]
                        .map(|end| (((2.0 * index + end) * dash - start) / length).clamp(0.0, 1.0));
                    if shares[0] < shares[1] {
                        self.mesh.stroke_square(
                            &shares.map(|share| (from.lerp(to, share), pair[0].1)),
                            width,
                        );
                    }
                }
            }
            start += length;
        }
    }

    /// Draws the wires between devices at rest, and to goals.
    pub(super) fn draw_wires(&mut self, view: &View) {
        let world = view.world();
        let resting_place = |id| {
            world
                .state(id)
                .ok()
                .filter(|state| state.velocity == DVec2::ZERO)
                .map(|state| state.position)
        };
        let devices = world.objects().filter(|&id| {
            world.swarm_of(id).is_none() && self.looks.object(world, id).symbol.is_some()
        });
        let to_devices = devices.filter_map(|id| view.object(id).zip(resting_place(id)));
        let to_devices = to_devices.flat_map(|(device, place)| {
            device.inputs().map(|source| (source, place)).collect::<Vec<_>>()
        });
        let to_goals = world
            .goals()
            .iter()
            .filter_map(|goal| Some((world.id(goal.input.as_ref()?).ok()?, goal.position)));
        let wires = to_devices
            .chain(to_goals)
            .filter_map(|(source, to)| Some((source, [resting_place(source)?, to])));
        let wires: Vec<_> = wires
            .filter(|wire| {
                wire.1[0] != wire.1[1] && self.cells.may_show(&self.setting, wire.1, 0.0)
            })
            .take(MOST_WIRES)
            .collect();
        wires.into_iter().for_each(|(source, ends)| self.draw_wire(view, source, ends));
    }

    /// It hangs from poles, above walls and pits, and is bright as far as the signal that is on has come.
    fn draw_wire(&mut self, view: &View, source: ObjectId, [from, to]: [DVec2; 2]) {
        let sample = |share: f64| {
            let place = from.lerp(to, share);
            view.place(place).map(|seen| {
                (
                    self.camera.to_screen(seen.position),
                    view.is_heard_on(source, Event::new(seen.time, place)),
                )
            })
        };
        let count = (from.distance(to) * self.camera.scale / WIRE_STEP).ceil().clamp(2.0, 120.0);
        let (mut runs, mut fronts) = (Vec::<(bool, Vec<DVec2>)>::new(), Vec::new());
        let mut before: Option<bool> = None;
        for share in (0..=count as u32).map(|step| f64::from(step) / count) {
            let Some((at, is_on)) = sample(share) else {
                before = None;
                continue;
            };
            if before != Some(is_on) {
                let halve = |[near, far]: [f64; 2], _| match sample(near.midpoint(far)) {
                    Some((_, middle)) if middle == is_on => [near, near.midpoint(far)],
                    _ => [near.midpoint(far), far],
                };
                let front = before
                    .and_then(|_| {
                        sample((0..HALVINGS).fold([share - 1.0 / count, share], halve)[1])
                    })
                    .map(|front| front.0);
                runs.last_mut().into_iter().for_each(|run| run.1.extend(front));
                runs.push((is_on, front.into_iter().collect()));
                fronts.extend(front);
            }
            runs.last_mut().into_iter().for_each(|run| run.1.push(at));
            before = Some(is_on);
        }
        let spans =
            (from.distance(to) / (POLE_SPACING * self.setting.unit)).round().clamp(2.0, 60.0);
        for place in (1..spans as u32).map(|pole| from.lerp(to, f64::from(pole) / spans)) {
            if let Some((placement, tone, _)) =
                self.standing_at(view, place, (0.3 * self.setting.unit, 3.5))
            {
                let mut pole =
                    self.brush(placement.part([0.0, 0.0], (to - from).normalize()), tone);
                pole.shadow(1.0);
                pole.solid(rounded_box([0.0, 0.0], [0.36, 1.9], 0.1), tinted(WOOD, -0.25));
                pole.ball([0.0, 0.0], 0.8, tinted(WOOD, -0.1));
            }
        }
        for (is_on, points) in runs {
            let nodes =
                |paint| points.iter().map(|&at| (at, premultiplied(paint))).collect::<Vec<_>>();
            let shadow = points
                .iter()
                .map(|&at| (at + DVec2::new(3.0, 5.0), premultiplied(INK.with_w(0.2))));
            self.mesh.stroke(&shadow.collect::<Vec<_>>(), 2.0);
            self.mesh.stroke(&nodes(INK.with_w(0.8)), if is_on { 3.4 } else { 2.0 });
            // Beads tell a live wire from a beam.
            if is_on {
                self.stroke_dashed(&nodes(rgb(0xffe890)), 3.0, 3.5);
            }
        }
        for front in fronts {
            let mut brush = self.brush(Placement::upright(front, 4.0), Tone::UNCHANGED);
            brush.glow([0.0, 0.0], 4.5, GOLD);
            brush.disc([0.0, 0.0], 0.9, IVORY);
        }
    }

    /// Draws ropes and hinges. A slack rope lies in waves, and a taut one thins and reddens with its strain.
    pub(super) fn draw_ropes(&mut self, view: &View) {
        const SEGMENTS: u32 = 24;
        for rope in view.ropes() {
            let [from, to] = rope.ends.map(|end| self.camera.to_screen(end.position));
            let (sag, stress) =
                (0.07 * (-rope.strain).clamp(0.0, 1.0).sqrt(), (8.0 * rope.strain).clamp(0.0, 1.0));
            let point = |step: u32| {
                let share = f64::from(step) / f64::from(SEGMENTS);
                from.lerp(to, share)
                    + (to - from).perp() * (sag * (4.0 * PI * share).sin() * (PI * share).sin())
            };
            let width = self.width(0.12, [2.2, 4.0]) * (1.0 - 0.45 * stress);
            for (width, paint) in [
                (width + 1.8, INK.with_w(0.8)),
                (width, rgb(0xf0d8a0).lerp(SCARLET, stress as f32)),
            ] {
                let steps = (0..=SEGMENTS).step_by(if sag > 0.0 { 1 } else { SEGMENTS as usize });
                self.mesh.stroke(
                    &steps.map(|step| (point(step), premultiplied(paint))).collect::<Vec<_>>(),
                    width,
                );
            }
            self.brush(Placement::upright(to, width + 1.0), Tone::UNCHANGED).ball(
                [0.0, 0.0],
                1.0,
                BRASS,
            );
        }
        for pin in view.hinges() {
            let placement = Placement::upright(
                self.camera.to_screen(pin.position),
                self.width(0.2, [3.5, 7.0]),
            );
            let mut brush = self.brush(placement, Tone::UNCHANGED);
            brush.ball([0.0, 0.0], 1.0, BRASS);
            brush.disc([0.0, 0.0], 0.35, INK);
        }
    }

    /// Draws the beams, each in the colour that the observer would measure in it.
    pub(super) fn draw_beams(&mut self, view: &View) {
        let (flashes, range) = (view.flashes(), self.resolution.range);
        for beam in flashes.chunk_by(|before, flash| {
            flash.is_joined && before.at.position.distance(flash.at.position) < 0.5 * range
        }) {
            let points = beam.iter().map(|flash| {
                (self.camera.to_screen(flash.at.position), hue(Colour::Pure(flash.frequency), 1.0))
            });
            let (points, scale): (Vec<_>, _) =
                (points.collect(), if beam[0].is_low { 0.55 } else { 0.9 });
            let glare = if self.style.is_calm { 0.4 } else { 1.0 };
            let layers = [
                (16.0, 0.1 * glare, 0.0, 0.0),
                (8.0, 0.25 * glare, 0.0, 0.0),
                (3.6, 1.0, 1.0, 0.0),
                (1.3, 1.0, 1.0, 0.7),
            ];
            for (width, strength, opacity, whiteness) in layers {
                let nodes = points.iter().map(|&(at, paint)| {
                    (at, (tinted(paint, whiteness) * strength).with_w(opacity))
                });
                self.mesh.stroke(&nodes.collect::<Vec<_>>(), width * scale);
            }
            let (front, paint) = points[0];
            let mut brush = self.brush(Placement::upright(front, 4.0 * scale), Tone::UNCHANGED);
            brush.glow([0.0, 0.0], 3.5, paint.with_w(0.6 * glare));
            if beam[0].is_deadly {
                brush.solid(star(9, [2.7, 1.4]), SCARLET);
            }
            brush.disc([0.0, 0.0], 1.0, tinted(paint, 0.6));
        }
    }
}
