//! The pointer on the canvas: looking around, selecting, dragging and drawing.

use super::Editor;
use super::draft::{Change, KeyPath};
use super::entities::Entity;
use super::gizmo::{Gizmo, Handle};
use super::tools::{self, Tool};
use super::values::vector;
use crate::geometry::to_dvec2;
use crate::profile::Profile;
use crate::viewport::Viewport;
use eframe::egui::{PointerButton, Response, Sense, Ui};
use propertime::DVec2;
use propertime_picture::round_step;

/// How near the pointer must be to pick an entity or a handle, in UI points.
const PICK_RADIUS: f64 = 11.0;
/// The snapping grid is at least this coarse, in UI points.
const FINEST_GRID: f64 = 9.0;

pub enum Drag {
    Pan,
    Handle(Handle),
    /// Moving the selection: where the drag began, and the selection's anchors at that time.
    Entities(DVec2, Vec<(KeyPath, DVec2)>),
    /// A selection box from this corner, in level coordinates.
    Area(DVec2),
}

impl Editor {
    /// The grid spacing in metres: 1, 2 or 5 times a power of ten.
    pub(super) fn grid(&self) -> f64 {
        round_step(if self.snaps { FINEST_GRID } else { 0.5 } / self.scale)
    }

    pub(super) fn snap(&self, length: f64) -> f64 {
        (length / self.grid()).round() * self.grid()
    }

    /// Pans and zooms so that the whole level fits a canvas of `size` UI points.
    fn zoom_to_fit(&mut self, size: DVec2) {
        let gizmos = Gizmo::all(&self.draft, 1.0);
        let corners = || gizmos.iter().flat_map(Gizmo::bounding_points);
        let [low, high] =
            [DVec2::min, DVec2::max].map(|pick| corners().reduce(pick).unwrap_or_default());
        let least = self.preview.as_ref().map_or(15.0, |preview| preview.level.range());
        (self.focus, self.scale) = (
            low.midpoint(high),
            (0.85 * size / (high - low).max(DVec2::splat(2.0 * least))).min_element(),
        );
    }

    pub(super) fn canvas(&mut self, ui: &mut Ui, profile: &Profile) {
        let response = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
        let viewport = |editor: &Self| {
            let mut viewport = Viewport::new(ui, response.rect, 1.0, profile);
            (viewport.camera.focus, viewport.camera.scale) = (editor.focus, editor.scale);
            viewport.style.shows_logic = true;
            viewport
        };
        if std::mem::take(&mut self.wants_zoom_to_fit) {
            self.zoom_to_fit(viewport(self).camera.size);
        }
        let place = |editor: &Self, point| viewport(editor).position_at(point);
        if let Some(at) = response.hover_pos() {
            let factor = ui.input(|input| {
                f64::from(input.zoom_delta())
                    * (0.004 * f64::from(input.smooth_scroll_delta.y)).exp2()
            });
            let before = place(self, at);
            self.scale = (self.scale * factor).clamp(1e-18, 1e9);
            self.focus += before - place(self, at);
        }
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).map(|at| place(self, at));
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if let Some(start) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started())
        {
            self.drag = Some(self.start_drag(
                place(self, start),
                response.dragged_by(PointerButton::Primary),
                adds,
            ));
        }
        if ui.input(|input| input.multi_touch().is_some()) {
            self.drag = Some(Drag::Pan);
        }
        if let Some(pointer) = pointer {
            self.handle_pointer(&response, pointer, adds);
        }
        self.drag.take_if(|_| !response.dragged());
        self.refresh();
        self.paint(&viewport(self), pointer, profile);
    }

    /// The gizmo nearest to `at`, in level coordinates, if one is near enough to pick.
    fn pick(&self, at: DVec2) -> Option<Gizmo> {
        let reach = PICK_RADIUS / self.scale;
        let near = Gizmo::all(&self.draft, self.scale)
            .into_iter()
            .rev()
            .map(|gizmo| (gizmo.distance(at, reach), gizmo));
        near.filter(|near| near.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|near| near.1)
    }

    fn start_drag(&mut self, at: DVec2, is_primary: bool, adds: bool) -> Drag {
        if !is_primary || !matches!(self.tool, Tool::Select | Tool::Area) {
            return Drag::Pan;
        }
        let only = Gizmo::all(&self.draft, self.scale)
            .into_iter()
            .find(|gizmo| self.selection == [gizmo.entity]);
        // A handle must be nearer than the entity's centre, so that a small entity can still be moved.
        let reach = only
            .as_ref()
            .and_then(|only| only.centre)
            .map_or(f64::INFINITY, |centre| centre.distance(at) + 1e-9)
            .min(PICK_RADIUS / self.scale);
        let handles = only
            .into_iter()
            .flat_map(|only| only.handles)
            .filter(|handle| handle.at.distance(at) < reach);
        if let Some(handle) = handles.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
        {
            return Drag::Handle(handle);
        }
        match self.pick(at) {
            _ if adds || self.tool == Tool::Area => Drag::Area(at),
            None => Drag::Pan,
            Some(Gizmo { entity, .. }) => {
                if !self.selection.contains(&entity) {
                    self.selection = vec![entity];
                }
                Drag::Entities(
                    at,
                    self.selection.iter().flat_map(|entity| entity.anchors(&self.draft)).collect(),
                )
            }
        }
    }

    fn handle_pointer(&mut self, response: &Response, pointer: DVec2, adds: bool) {
        let mut drag = self.drag.take();
        match &mut drag {
            Some(Drag::Pan) => {
                self.focus -= to_dvec2(response.drag_delta()) * DVec2::new(1.0, -1.0) / self.scale
            }
            Some(Drag::Handle(handle)) => {
                let change = handle.drag(pointer, self.scale, |length| self.snap(length));
                self.draft.apply_drag([change]);
            }
            Some(Drag::Entities(start, anchors)) => {
                let by = (pointer - *start).map(|length| self.snap(length));
                let moved = |(key_path, at): &(KeyPath, DVec2)| {
                    Change::Set(key_path.clone(), vector(*at + by))
                };
                self.draft.apply_drag(anchors.iter().map(moved));
            }
            Some(Drag::Area(start)) if response.drag_stopped() => {
                let is_inside = |at: DVec2| {
                    at.cmpge(start.min(pointer)).all() && at.cmple(start.max(pointer)).all()
                };
                let inside = Gizmo::all(&self.draft, self.scale).into_iter().filter(|gizmo| {
                    gizmo.centre.map_or_else(|| gizmo.bounding_points().all(is_inside), is_inside)
                });
                (self.selection, self.tool) =
                    (inside.map(|gizmo| gizmo.entity).collect(), Tool::Select);
            }
            None if response.clicked() => self.click(pointer, adds),
            None if response.secondary_clicked() => self.finish_path(false),
            _ => {}
        }
        self.drag = drag;
    }

    fn click(&mut self, pointer: DVec2, adds: bool) {
        let (under, snapped) = (self.pick(pointer), pointer.map(|length| self.snap(length)));
        let is_at = |corner: Option<&DVec2>| {
            corner.is_some_and(|&corner| {
                corner == snapped || corner.distance(pointer) < PICK_RADIUS / self.scale
            })
        };
        match (self.tool, under) {
            (Tool::Select | Tool::Area, under) => {
                let entity = under.map(|gizmo| gizmo.entity);
                let was_selected =
                    adds && self.selection.iter().any(|other| Some(*other) == entity);
                self.selection.retain(|other| adds && Some(*other) != entity);
                self.selection.extend(entity.filter(|_| !was_selected));
            }
            (tool, _) if tool.draws_path() && is_at(self.corners.last()) => self.finish_path(false),
            (tool, _) if tool.draws_path() && is_at(self.corners.first()) => {
                self.finish_path(self.corners.len() > 2)
            }
            (tool, _) if tool.draws_path() => self.corners.push(snapped),
            (Tool::Hinge, _) => {
                let gizmos = Gizmo::all(&self.draft, self.scale);
                let made =
                    tools::hinge(&mut self.draft, &gizmos, snapped, PICK_RADIUS / self.scale);
                self.select_new(made);
            }
            (Tool::Wire | Tool::Rope, Some(gizmo)) => self.pick_link_end(&gizmo, pointer),
            (tool, _) => {
                let placed = tool.place(&mut self.draft, snapped);
                self.select_new(placed);
            }
        }
    }

    /// Picks one end of a wire or a rope, and creates it once both ends are known.
    fn pick_link_end(&mut self, gizmo: &Gizmo, pointer: DVec2) {
        let point = gizmo.points.iter().find(|point| {
            self.tool == Tool::Rope && point.1.distance(pointer) < PICK_RADIUS / self.scale
        });
        let id = gizmo
            .entity
            .id(&self.draft)
            .map(|id| point.map_or(id.to_owned(), |point| format!("{id}.{}", point.0)));
        let made = match (self.first_end.take(), id) {
            (Some((from, _)), _) if self.tool == Tool::Wire => {
                tools::wire(&mut self.draft, from, gizmo.entity)
            }
            (Some((from, start)), Some(end)) if from != gizmo.entity => {
                Some(tools::rope(&mut self.draft, start, end))
            }
            (_, Some(id))
                if self.tool == Tool::Rope || gizmo.entity.get(&self.draft, "device").is_some() =>
            {
                (self.first_end, self.corners) = (
                    Some((gizmo.entity, id)),
                    Vec::from_iter(point.map(|point| point.1).or(gizmo.centre)),
                );
                return;
            }
            _ => None,
        };
        self.select_new(made);
    }

    pub(super) fn finish_path(&mut self, is_closed: bool) {
        let drawn = self
            .tool
            .draws_path()
            .then(|| self.tool.draw(&mut self.draft, &self.corners, is_closed));
        self.select_new(drawn.flatten());
    }

    fn select_new(&mut self, entity: Option<Entity>) {
        self.set_tool(if entity.is_some() { Tool::Select } else { self.tool });
        self.selection = Vec::from_iter(entity);
    }

    pub(super) fn set_tool(&mut self, tool: Tool) {
        (self.tool, self.first_end, self.corners) = (tool, None, Vec::new());
    }
}
