//! Draws the world of a [`PlayScreen`], with overlays such as routes, the ruler and the grapple's aim.

use super::PlayScreen;
use crate::input::{Action, Device};
use crate::instruments::Inspection;
use crate::play::Session;
use crate::profile::{Profile, Toggle};
use crate::viewport::Viewport;
use crate::words::speed_text;
use eframe::egui::{CursorIcon, Ui};
use propertime::{Ability, GrappleState, RoutePreview};
use propertime_picture::Picture;

/// Under gravity the player's free fall is drawn this far ahead, in seconds of its own time.
const FALL_PREVIEW_TIME: f64 = 30.0;

impl PlayScreen {
    pub fn paint(&mut self, ui: &Ui, profile: &Profile) {
        let viewport = self.viewport(ui, profile);
        self.picture(&viewport, profile).inspect(|picture| viewport.paint(picture));
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }

    fn picture(&mut self, viewport: &Viewport, profile: &Profile) -> Option<Picture> {
        let flying = self.session.active_route().cloned();
        let (facing, aim, preview, words) = (
            self.facing(viewport, profile),
            self.aim(viewport),
            self.session.route_preview(),
            &profile.words,
        );
        let Session { world, forecast, level, eye, sight, waypoints, contacts, .. } =
            &mut self.session;
        let view = forecast.view(world, *eye, *sight, viewport.camera.range()).ok()?;
        self.tools.inspection = self.tools.inspected.and_then(|id| Inspection::of(&view, id));
        let mut scene = viewport.scene(&view, level.looks());
        let arrival = |route: &RoutePreview| {
            [("own-time", route.tau), ("world-time", route.end.time)]
                .map(|(key, time)| format!("{} {time:.1} s", words.get(key)))
        };
        if let Some(path) = (!world.spacetime().is_flat() && flying.is_none())
            .then(|| world.preview_fall(FALL_PREVIEW_TIME).ok())
            .flatten()
        {
            scene.fall(&path);
        }
        if let Some(route) = &flying {
            scene.route(&[], route, arrival(route));
        }
        if let Some(route) = &preview {
            let captioned: Vec<_> = waypoints
                .iter()
                .map(|&(place, speed)| (place, speed_text(speed, world.c())))
                .collect();
            scene.route(&captioned, route, arrival(route));
        }
        scene.impacts(contacts.iter());
        scene.outcome(self.since_outcome);
        if profile.has(Toggle::Contacts) {
            scene.contacts(contacts.iter());
        }
        if let Some(ruler) = &self.tools.ruler {
            scene.ruler(&ruler.places());
        }
        if let Some(state) = world
            .player()
            .filter(|player| player == eye)
            .and_then(|player| world.state(player).ok())
        {
            scene.heading(
                view.object(*eye).and_then(|player| player.radius()).unwrap_or(0.0),
                facing,
                state.thrust,
            );
            if let Some(aim) = &aim.filter(|_| world.grapple_state() == GrappleState::Idle) {
                scene.aim(aim);
            }
            let portable = || {
                world
                    .within_reach()
                    .filter(|_| world.allows(Ability::Carry))
                    .map(|id| (id, "near-carry"))
            };
            if let Some((near, key)) = world.usable().map(|id| (id, "near-use")).or_else(portable) {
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
