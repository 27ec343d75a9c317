//! Draws the world of a [`PlayScreen`], with overlays such as routes, the ruler and the grapple's aim.

use super::{PlayScreen, plan_marks};
use crate::input::{Action, Device};
use crate::instruments::Inspection;
use crate::platform::clock;
use crate::play::Session;
use crate::profile::{Profile, Toggle};
use crate::theme::GOLD;
use crate::viewport::Viewport;

use eframe::egui::{CursorIcon, Stroke, Ui};
use propertime::{Ability, GrappleState};
use propertime_picture::{Picture, Pin, Way};

/// Under gravity the player's free fall is drawn this far ahead, in seconds of its own time.
const FALL_PREVIEW_TIME: f64 = 30.0;

impl PlayScreen {
    pub fn paint(&mut self, ui: &Ui, profile: &Profile) {
        let viewport = self.viewport(ui, profile);
        self.picture(&viewport, profile).inspect(|picture| viewport.paint(picture));
        self.paint_ripples(&viewport);
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }

    /// Rings spread from each place that one of a pair points at, or from the edge of the window toward it.
    fn paint_ripples(&self, viewport: &Viewport) {
        let Some((company, view)) =
            self.session.company.as_ref().zip(self.session.scenery(self.session.sight))
        else {
            return;
        };
        for pointer in &company.pointers {
            let Some(seen) = view.place(pointer.place) else { continue };
            for ring in [0.0, 0.5] {
                let spread = (clock() - pointer.since + ring).fract() as f32;
                let stroke = Stroke::new(3.0, GOLD.get().gamma_multiply(1.0 - spread));
                viewport.painter.circle_stroke(
                    viewport.rect.clamp(viewport.point_of(seen.position)),
                    10.0 + 34.0 * spread,
                    stroke,
                );
            }
        }
    }

    fn picture(&mut self, viewport: &Viewport, profile: &Profile) -> Option<Picture> {
        let flying = self.session.active_route().cloned();
        let (facing, aim, words) =
            (self.facing(viewport, profile), self.aim(viewport), &profile.words);
        let (steps, current) =
            (self.session.plan().steps().to_vec(), self.session.plan().current());
        let handle = |(index, place)| {
            Some((
                index,
                viewport.point_of(self.session.scenery(self.session.sight)?.place(place)?.position),
            ))
        };
        self.controls.touches.handles =
            self.session.plan().waypoints().filter_map(handle).collect();
        let Session {
            world, forecast, level, eye, sight, who, rehearsal, contacts, company, ..
        } = &mut self.session;
        let pilot = world.pilot(*who);
        let view = forecast.view(world, *eye, *sight, viewport.camera.range()).ok()?;
        self.tools.inspection = self.tools.inspected.and_then(|id| Inspection::of(&view, id));
        let mut scene = viewport.scene(&view, level.looks());
        let falls = !world.spacetime().is_flat() && flying.is_none() && rehearsal.is_none();
        if let Some(path) =
            pilot.filter(|_| falls).and_then(|pilot| pilot.preview_fall(FALL_PREVIEW_TIME).ok())
        {
            scene.fall(&path);
        }
        match (&*rehearsal, &flying) {
            (Some(rehearsal), _) => {
                plan_marks::draw_rehearsal(&mut scene, rehearsal, (world, *who), &profile.words)
            }
            (None, Some(route)) => scene
                .way(&route.path.iter().map(|event| event.position).collect::<Vec<_>>(), Way::Own),
            _ => {}
        }
        plan_marks::draw_waypoints(
            &mut scene,
            (&steps, current),
            (rehearsal.as_ref(), *who),
            (world.c(), words),
        );
        for pointer in company.iter().flat_map(|company| &company.pointers) {
            scene.pin(pointer.place, Pin::Chosen, std::slice::from_ref(&pointer.name));
        }
        scene.impacts(contacts.iter());
        scene.outcome(self.since_outcome);
        if profile.has(Toggle::Contacts) {
            scene.contacts(contacts.iter());
        }
        if let Some(ruler) = &self.tools.ruler {
            scene.ruler(&ruler.places());
        }
        if let Some((pilot, state)) =
            pilot.filter(|pilot| pilot.id() == *eye).zip(world.state(*eye).ok())
        {
            scene.heading(
                view.object(*eye).and_then(|player| player.radius()).unwrap_or(0.0),
                facing,
                state.thrust,
            );
            if let Some(aim) = &aim.filter(|_| pilot.grapple_state() == GrappleState::Idle) {
                scene.aim(aim);
            }
            let portable = || {
                pilot
                    .within_reach()
                    .filter(|_| pilot.allows(Ability::Carry))
                    .map(|id| (id, "near-carry"))
            };
            if let Some((near, key)) = pilot.usable().map(|id| (id, "near-use")).or_else(portable) {
                let label = profile.words.get(key);
                scene.hint(
                    near,
                    &match profile.device {
                        Device::Touch => label,
                        _ => format!("{}: {label}", profile.control(Action::Use)),
                    },
                );
            }
        }
        Some(scene.into_picture())
    }
}
