//! What goes on around every frame: the window's size and visibility, the gamepad and the sound.

use super::{App, Screen};
use crate::platform::{IS_BROWSER, Store};
use crate::play::Pad;
use crate::profile::Profile;
use crate::screen::Stage;
use crate::sound::Speaker;
use crate::theme;
use eframe::egui::{Context, RawInput, Ui, Vec2, Visuals};
use propertime::Sight;
use std::time::Duration;

/// While a gamepad is plugged in, it is looked at this often even if nothing moves.
const PAD_INTERVAL: Duration = Duration::from_millis(30);
/// On a screen with less room than this, in points, everything is drawn smaller.
const ROOM_WANTED: Vec2 = Vec2::new(900.0, 620.0);
const LEAST_ZOOM: f32 = 0.55;

impl App {
    /// With the user's own settings and devices.
    pub fn start(context: &Context) -> Self {
        theme::apply(context);
        Self { pad: Pad::open(), ..Self::new(Profile::load(Store::usual())) }
    }

    pub(super) fn play_sound(&mut self) {
        let Some(speaker) = &self.speaker else { return };
        speaker.with_mixer(|mixer| {
            mixer.volume = self.profile.volume();
            mixer.hum([]);
            let Some(Stage { session, .. }) =
                self.stage.as_mut().filter(|_| matches!(self.screen, Screen::Stage))
            else {
                return;
            };
            if let Ok(view) = session.world.scenery_view(session.eye, Sight::Seen) {
                session.listener.play(&view, session.level.looks(), mixer);
            }
            if !session.is_running() {
                mixer.hum([]);
            }
        });
    }
}

impl eframe::App for App {
    fn logic(&mut self, context: &Context, _frame: &mut eframe::Frame) {
        if context.input(|input| input.viewport().visible() == Some(false)) {
            if let Some(stage) = &mut self.stage {
                stage.session.pause();
                stage.suspend();
            }
            if let Screen::Lobby(_, Some(online)) = &mut self.screen {
                online.tend(context, true);
            }
            self.play_sound();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        // A browser allows sound only once the user has pressed something.
        let is_pressed =
            ui.input(|input| input.pointer.any_released() || !input.keys_down.is_empty());
        if (is_pressed || !IS_BROWSER) && !std::mem::replace(&mut self.is_woken, true) {
            self.speaker = Speaker::open();
        }
        if IS_BROWSER {
            let room = ui.ctx().content_rect().size() * ui.ctx().zoom_factor();
            let zoom = (room / ROOM_WANTED).min_elem().clamp(LEAST_ZOOM, 1.0);
            // An on-screen keyboard takes room too, and the field must stay under the finger.
            if (zoom - ui.ctx().zoom_factor()).abs() > 0.02 && !ui.ctx().text_edit_focused() {
                ui.ctx().set_zoom_factor(zoom);
            }
        }
        self.show(ui);
    }

    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        let report = self.pad.as_mut().and_then(Pad::poll);
        self.stick = report.as_ref().and_then(|report| report.thrust());
        if let Some(report) = report {
            let bindings = matches!(self.screen, Screen::Stage | Screen::Lobby(_, Some(_)))
                .then_some(&self.profile.bindings);
            input.events.extend(report.events(bindings, context.content_rect().center()));
            context.request_repaint_after(PAD_INTERVAL);
        }
    }

    #[cfg(target_family = "wasm")]
    fn output_hook(&mut self, context: &Context, output: &mut eframe::egui::FullOutput) {
        crate::platform::note_widgets(context, output);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        theme::NIGHT.to_normalized_gamma_f32()
    }
}
