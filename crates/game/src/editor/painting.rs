//! Draws the canvas: the level as the game would, then worldlines, outlines, handles and any error.

use super::Editor;
use super::canvas::Drag;
use super::entities::Entity;
use super::gizmo::{Gizmo, HandleKind};
use crate::profile::Profile;
use crate::theme::{BACKDROP, CYAN, GOLD, MUTED, PANEL, RED, TEXT};
use crate::viewport::Viewport;
use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use propertime::DVec2;

use std::collections::{BTreeMap, BTreeSet};

/// Drawing helpers for the editor's overlays.
impl Viewport {
    fn line(&self, places: impl IntoIterator<Item = DVec2>, width: f32, colour: Color32) {
        self.painter.line(
            places.into_iter().map(|place| self.point_of(place)).collect(),
            Stroke::new(width, colour),
        );
    }

    fn label(&self, at: Pos2, text: String, colour: Color32) {
        let galley = self.painter.layout(text, FontId::proportional(13.0), colour, 280.0);
        let plate = Align2::CENTER_BOTTOM.anchor_size(at, galley.size());
        let plate = Rect::from_min_size(
            plate
                .min
                .min(self.painter.clip_rect().max - plate.size())
                .max(self.painter.clip_rect().min),
            plate.size(),
        );
        self.painter.rect_filled(plate.expand(3.0), 4.0, PANEL);
        self.painter.galley(plate.min, galley, colour);
    }

    fn outline(&self, gizmo: &Gizmo, width: f32, colour: Color32) {
        gizmo.lines.iter().for_each(|line| self.line(line.iter().copied(), width, colour));
        if let Some(centre) = gizmo.centre.filter(|_| gizmo.entity.kind != "swarm") {
            let radius = (gizmo.radius * self.camera.scale).clamp(5.0, 1e5) as f32;
            self.painter.circle_stroke(self.point_of(centre), radius, Stroke::new(width, colour));
        }
    }
}

impl Editor {
    pub(super) fn paint(&mut self, viewport: &Viewport, pointer: Option<DVec2>, profile: &Profile) {
        let (painter, gizmos) = (&viewport.painter, Gizmo::all(&self.draft, self.scale));
        let by_id = Gizmo::by_id(&gizmos, &self.draft);
        let selected: BTreeSet<_> = self.selection.iter().copied().collect();
        if let Ok(preview) = &mut self.preview {
            preview.show_at(self.time);
            let (world, snapshot) = (preview.world(), preview.world().snapshot());
            viewport.paint(&viewport.scene(&snapshot, preview.level.looks()).into_picture());
            for id in world.objects().filter(|&id| world.swarm_of(id).is_none()) {
                let is_selected = by_id
                    .get(&*world.name(id))
                    .is_some_and(|gizmo| selected.contains(&gizmo.entity));
                let colour = GOLD.get().gamma_multiply(if is_selected { 0.9 } else { 0.35 });
                let start = preview.trails.path(id).next().map(|event| event.position);
                if preview.trails.path(id).any(|event| Some(event.position) != start) {
                    viewport.line(preview.trails.path(id).map(|event| event.position), 1.2, colour);
                    preview.trails.ticks(id, 1.0).for_each(|tick| {
                        _ = painter.circle_filled(viewport.point_of(tick.position), 2.5, colour)
                    });
                }
            }
        }
        let error = self.preview.as_ref().err();
        for gizmo in &gizmos {
            match (
                error.filter(|error| error.entity == Some(gizmo.entity)),
                selected.contains(&gizmo.entity),
            ) {
                (Some(error), _) => {
                    viewport.outline(gizmo, 2.5, RED.get());
                    let top = gizmo.bounding_points().reduce(DVec2::max).unwrap_or(self.focus);
                    viewport.label(
                        viewport.point_of(top.with_x(gizmo.centre.unwrap_or(top).x))
                            - vec2(0.0, 16.0),
                        profile.words.phrase(error.file_error.cause.clone()),
                        RED.get(),
                    );
                }
                (_, true) => viewport.outline(gizmo, 2.0, TEXT.get()),
                _ => viewport.outline(
                    gizmo,
                    1.0,
                    MUTED.get().gamma_multiply(if error.is_some() { 1.0 } else { 0.3 }),
                ),
            }
            self.paint_wires(viewport, gizmo, &by_id, &selected);
        }
        gizmos
            .iter()
            .filter(|gizmo| self.selection == [gizmo.entity])
            .for_each(|gizmo| self.paint_handles(viewport, gizmo));
        if let Some(pointer) = pointer {
            self.paint_gesture(viewport, pointer);
        }
    }

    fn paint_wires(
        &self,
        viewport: &Viewport,
        to: &Gizmo,
        by_id: &BTreeMap<&str, &Gizmo>,
        selected: &BTreeSet<Entity>,
    ) {
        let is_wanted = |from: &Gizmo| {
            self.preview.is_err()
                || to.entity.kind == "goal"
                || [from.entity, to.entity].iter().any(|end| selected.contains(end))
        };
        for (_, name) in to.entity.references(&self.draft) {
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

    fn paint_handles(&self, viewport: &Viewport, gizmo: &Gizmo) {
        for handle in &gizmo.handles {
            let at = viewport.point_of(handle.at);
            match handle.kind {
                HandleKind::Velocity(centre) => {
                    viewport.line([centre, handle.at], 1.5, GOLD.get());
                    let ahead = (at - viewport.point_of(centre)).normalized() * 7.0;
                    viewport.painter.add(Shape::convex_polygon(
                        vec![at + ahead, at - ahead + ahead.rot90(), at - ahead - ahead.rot90()],
                        GOLD,
                        Stroke::NONE,
                    ));
                    if let Some(beta) = self
                        .draft
                        .beta(self.draft.get(&handle.key_path))
                        .filter(|beta| *beta != DVec2::ZERO)
                    {
                        viewport.label(
                            at - vec2(0.0, 13.0),
                            format!("{:.2}c", beta.length()),
                            GOLD.get(),
                        );
                    }
                }
                HandleKind::Bend(..) | HandleKind::Split(_) => {
                    _ = viewport.painter.circle(at, 4.0, BACKDROP, Stroke::new(1.5, CYAN))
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
    fn paint_gesture(&self, viewport: &Viewport, pointer: DVec2) {
        if let Some(Drag::Area(start)) = self.drag {
            let area = Rect::from_two_pos(viewport.point_of(start), viewport.point_of(pointer));
            viewport.painter.rect(
                area,
                0.0,
                CYAN.get().gamma_multiply(0.08),
                Stroke::new(1.0, CYAN),
                StrokeKind::Middle,
            );
        } else if !matches!(self.tool, super::Tool::Select | super::Tool::Area) {
            let next = pointer.map(|length| self.snap(length));
            viewport.line(self.corners.iter().copied().chain([next]), 2.0, CYAN.get());
            self.corners.iter().chain([&next]).for_each(|&corner| {
                _ = viewport.painter.circle_filled(viewport.point_of(corner), 4.0, CYAN)
            });
            viewport.label(
                viewport.point_of(next) - vec2(0.0, 14.0),
                super::values::vector(next).to_string(),
                MUTED.get(),
            );
        }
    }
}
