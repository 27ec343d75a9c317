//! Draws the canvas: the level as the game would, then worldlines, outlines, handles and the fault.

use super::Editor;
use super::canvas::Drag;
use super::sketch::{Grip, Sketch};
use super::things::Thing;
use super::values::{read_number, read_velocity};
use crate::profile::Profile;
use crate::theme::{CYAN, GLASS, GOLD, NIGHT, QUIET, RED, TEXT};
use crate::viewport::Viewport;
use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use propertime::DVec2;

use std::collections::{BTreeMap, BTreeSet};

/// The editor's own marks.
impl Viewport {
    fn line(&self, places: impl IntoIterator<Item = DVec2>, width: f32, colour: Color32) {
        self.painter.line(
            places.into_iter().map(|place| self.point_of(place)).collect(),
            Stroke::new(width, colour),
        );
    }

    fn note(&self, at: Pos2, text: String, colour: Color32) {
        let galley = self.painter.layout(text, FontId::proportional(13.0), colour, 280.0);
        let plate = Align2::CENTER_BOTTOM.anchor_size(at, galley.size());
        let plate = Rect::from_min_size(
            plate
                .min
                .min(self.painter.clip_rect().max - plate.size())
                .max(self.painter.clip_rect().min),
            plate.size(),
        );
        self.painter.rect_filled(plate.expand(3.0), 4.0, GLASS);
        self.painter.galley(plate.min, galley, colour);
    }

    fn outline(&self, sketch: &Sketch, width: f32, colour: Color32) {
        sketch.lines.iter().for_each(|line| self.line(line.iter().copied(), width, colour));
        if let Some(centre) = sketch.centre.filter(|_| sketch.thing.kind != "swarm") {
            let radius = (sketch.radius * self.camera.scale).clamp(5.0, 1e5) as f32;
            self.painter.circle_stroke(self.point_of(centre), radius, Stroke::new(width, colour));
        }
    }
}

impl Editor {
    pub(super) fn paint(&mut self, viewport: &Viewport, pointer: Option<DVec2>, profile: &Profile) {
        let (painter, sketches) = (&viewport.painter, Sketch::all(&self.draft, self.scale));
        let by_id = Sketch::by_id(&sketches, &self.draft);
        let selected: BTreeSet<_> = self.selection.iter().copied().collect();
        if let Ok(preview) = &mut self.preview {
            preview.show_at(self.time);
            let (world, snapshot) = (preview.world(), preview.world().snapshot());
            viewport.paint(&viewport.scene(&snapshot, preview.level.looks()).into_picture());
            for id in world.objects().filter(|&id| world.swarm_of(id).is_none()) {
                let is_selected = by_id
                    .get(&*world.name(id))
                    .is_some_and(|sketch| selected.contains(&sketch.thing));
                let colour = GOLD.gamma_multiply(if is_selected { 0.9 } else { 0.35 });
                let start = preview.trails.path(id).next().map(|event| event.position);
                if preview.trails.path(id).any(|event| Some(event.position) != start) {
                    viewport.line(preview.trails.path(id).map(|event| event.position), 1.2, colour);
                    preview.trails.ticks(id, 1.0).for_each(|tick| {
                        _ = painter.circle_filled(viewport.point_of(tick.position), 2.5, colour)
                    });
                }
            }
        }
        let fault = self.preview.as_ref().err();
        for sketch in &sketches {
            match (
                fault.filter(|fault| fault.thing == Some(sketch.thing)),
                selected.contains(&sketch.thing),
            ) {
                (Some(fault), _) => {
                    viewport.outline(sketch, 2.5, RED);
                    let top = sketch.extremes().reduce(DVec2::max).unwrap_or(self.focus);
                    viewport.note(
                        viewport.point_of(top.with_x(sketch.centre.unwrap_or(top).x))
                            - vec2(0.0, 16.0),
                        profile.words.phrase(fault.error.cause.clone()),
                        RED,
                    );
                }
                (_, true) => viewport.outline(sketch, 2.0, TEXT),
                _ => viewport.outline(
                    sketch,
                    1.0,
                    QUIET.gamma_multiply(if fault.is_some() { 1.0 } else { 0.3 }),
                ),
            }
            self.wires(viewport, sketch, &by_id, &selected);
        }
        sketches
            .iter()
            .filter(|sketch| self.selection == [sketch.thing])
            .for_each(|sketch| self.handles(viewport, sketch));
        if let Some(pointer) = pointer {
            self.gesture(viewport, pointer);
        }
    }

    fn wires(
        &self,
        viewport: &Viewport,
        to: &Sketch,
        by_id: &BTreeMap<&str, &Sketch>,
        selected: &BTreeSet<Thing>,
    ) {
        let is_wanted = |from: &Sketch| {
            self.preview.is_err()
                || to.thing.kind == "goal"
                || [from.thing, to.thing].iter().any(|end| selected.contains(end))
        };
        for (_, name) in to.thing.references(&self.draft) {
            let from = by_id.get(name);
            if let Some((from, to)) =
                from.filter(|from| is_wanted(from)).and_then(|from| from.centre.zip(to.centre))
            {
                let (from, to, stroke) =
                    (viewport.point_of(from), viewport.point_of(to), Stroke::new(1.2, CYAN));
                viewport.painter.extend(Shape::dashed_line(&[from, to], stroke, 5.0, 6.0));
                viewport.painter.arrow(from.lerp(to, 0.5), (to - from).normalized() * 24.0, stroke);
            }
        }
    }

    fn handles(&self, viewport: &Viewport, sketch: &Sketch) {
        for handle in &sketch.handles {
            let at = viewport.point_of(handle.at);
            match handle.grip {
                Grip::Velocity(centre) => {
                    viewport.line([centre, handle.at], 1.5, GOLD);
                    let ahead = (at - viewport.point_of(centre)).normalized() * 7.0;
                    viewport.painter.add(Shape::convex_polygon(
                        vec![at + ahead, at - ahead + ahead.rot90(), at - ahead - ahead.rot90()],
                        GOLD,
                        Stroke::NONE,
                    ));
                    let c = read_number(self.draft.root().get("c")).unwrap_or(10.0);
                    if let Some(beta) = read_velocity(self.draft.get(&handle.place), c)
                        .filter(|beta| *beta != DVec2::ZERO)
                    {
                        viewport.note(at - vec2(0.0, 13.0), format!("{:.2}c", beta.length()), GOLD);
                    }
                }
                Grip::Bend(..) | Grip::Split(_) => {
                    _ = viewport.painter.circle(at, 4.0, NIGHT, Stroke::new(1.5, CYAN))
                }
                _ => {
                    _ = viewport.painter.rect_filled(
                        Rect::from_center_size(at, vec2(9.0, 9.0)),
                        2.0,
                        CYAN,
                    )
                }
            }
        }
    }

    /// The line or the box that is being drawn.
    fn gesture(&self, viewport: &Viewport, pointer: DVec2) {
        if let Some(Drag::Area(start)) = self.drag {
            let area = Rect::from_two_pos(viewport.point_of(start), viewport.point_of(pointer));
            viewport.painter.rect(
                area,
                0.0,
                CYAN.gamma_multiply(0.08),
                Stroke::new(1.0, CYAN),
                StrokeKind::Middle,
            );
        } else if !matches!(self.tool, super::Tool::Select | super::Tool::Area) {
            let next = pointer.map(|length| self.snap(length));
            viewport.line(self.corners.iter().copied().chain([next]), 2.0, CYAN);
            self.corners.iter().chain([&next]).for_each(|&corner| {
                _ = viewport.painter.circle_filled(viewport.point_of(corner), 4.0, CYAN)
            });
            viewport.note(
                viewport.point_of(next) - vec2(0.0, 14.0),
                super::values::vector(next).to_string(),
                QUIET,
            );
        }
    }
}
