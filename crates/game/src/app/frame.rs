//! What goes on around every frame: the window's size and visibility, the gamepad and the sound.

use super::{App, Screen};
use crate::input::Pad;
use crate::platform::{IS_BROWSER, Store};
use crate::profile::Profile;
use crate::screen::Stage;
use crate::sound::Speaker;
use crate::theme;
use eframe::egui::{Context, Event, RawInput, Ui, Vec2, Visuals};
use propertime::Sight;
use std::time::Duration;

/// While a gamepad is plugged in, it is looked at this often even if nothing moves.
const PAD_INTERVAL: Duration = Duration::from_millis(30);
/// Until then a desktop looks for one this often. A browser says when one comes.
const PAD_SEARCH_INTERVAL: Duration = Duration::from_secs(1);
/// On a screen with less room than this, in points, everything is drawn smaller.
const ROOM_WANTED: Vec2 = Vec2::new(900.0, 620.0);
const LEAST_ZOOM: f32 = 0.55;

impl App {
    /// With the user's own settings and devices.
    pub fn start(context: &Context) -> Self {
        theme::apply(context);
        Self { pad: Pad::open(), ..Self::new(Profile::load(Store::usual())) }
    }

    /// For when the player is elsewhere, and will let go of the keys there.
    fn stand_by(&mut self, context: &Context) {
        if let Some(stage) = &mut self.stage {
            stage.session.pause();
            stage.suspend();
        }
        if let Screen::Lobby(_, Some(online)) = &mut self.screen {
            online.tend(context, true);
        }
    }

    pub(super) fn follow_focus(&mut self, context: &Context) {
        if context.input(|input| self.focus.is_lost(&input.events)) {
            self.stand_by(context);
        }
        if context.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.profile.catch_up();
        }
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
            self.stand_by(context);
            self.play_sound();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        // A browser allows sound only once the user has pressed something.
        let is_key = |event: &Event| matches!(event, Event::Key { .. });
        let is_pressed =
            ui.input(|input| input.pointer.any_released() || input.events.iter().any(is_key));
        if (is_pressed || !IS_BROWSER) && !std::mem::replace(&mut self.is_woken, true) {
            self.speaker = Speaker::open();
        }
        self.speaker.iter().filter(|_| is_pressed && IS_BROWSER).for_each(Speaker::wake);
        if IS_BROWSER {
            let room = ui.ctx().content_rect().size() * ui.ctx().zoom_factor();
            let zoom = (room / ROOM_WANTED).min_elem().clamp(LEAST_ZOOM, 1.0);
            // An on-screen keyboard takes room too, and the field must stay under the finger.
            if (zoom - ui.ctx().zoom_factor()).abs() > 0.02 && !ui.ctx().text_edit_focused() {
                ui.ctx().set_zoom_factor(zoom);
            }
        }
        // Asked for here, since a frame forgets the requests that were made before it began.
        self.next_pad_poll.inspect(|&wait| ui.ctx().request_repaint_after(wait));
        self.show(ui);
    }

    fn raw_input_hook(&mut self, _context: &Context, input: &mut RawInput) {
        #[cfg(target_family = "wasm")]
        crate::platform::note_focus(input);
        let report = self.pad.as_mut().and_then(Pad::poll);
        self.next_pad_poll = match report {
            Some(_) => Some(PAD_INTERVAL),
            None => (self.pad.is_some() && !IS_BROWSER).then_some(PAD_SEARCH_INTERVAL),
        };
        self.pad_report = report.unwrap_or_default();
        let is_covered = self.share.is_some() || self.profile.notice.is_some();
        if is_covered || !(matches!(self.screen, Screen::Stage) || self.is_in_room()) {
            input.events.extend(self.pad_report.menu_keys());
        }
    }

    #[cfg(target_family = "wasm")]
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }

    #[cfg(target_family = "wasm")]
    fn output_hook(&mut self, context: &Context, output: &mut eframe::egui::FullOutput) {
        crate::platform::note_widgets(context, output);
        crate::platform::note_copies(output);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        theme::NIGHT.to_normalized_gamma_f32()
    }
}
