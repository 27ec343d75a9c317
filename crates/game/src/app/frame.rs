//! The eframe hooks around every frame: UI zoom, focus, visibility, the gamepad and sound.

use super::{App, Screen, played};
use crate::input::Pad;
use crate::platform::{IS_BROWSER, Store};
use crate::profile::{Profile, Toggle};
use crate::screen::PlayScreen;
use crate::sound::AudioOutput;
use crate::theme;
use eframe::egui::{Context, Event, RawInput, Ui, Vec2, Visuals};
use propertime::Sight;
use std::time::Duration;

/// While a gamepad is plugged in, it is polled this often even if nothing else needs a repaint.
const PAD_INTERVAL: Duration = Duration::from_millis(30);
/// Without a gamepad, a desktop looks for one this often. A browser sends an event instead.
const PAD_SEARCH_INTERVAL: Duration = Duration::from_secs(1);
/// In a window larger than this, as on a projector, the whole interface grows with it.
const LARGEST_UNSCALED: Vec2 = Vec2::new(1440.0, 860.0);
/// The interface never grows so much that it has less room than this.
const SMALLEST_LAYOUT: Vec2 = Vec2::new(320.0, 320.0);
const PROJECTOR_ZOOM: f32 = 1.25;

impl App {
    /// Creates the app with the user's stored settings, and opens the gamepad.
    pub fn start(creation: &eframe::CreationContext) -> Self {
        theme::apply(&creation.egui_ctx);
        creation
            .wgpu_render_state
            .iter()
            .for_each(|state| crate::viewport::use_gpu(&creation.egui_ctx, state.clone()));
        Self { pad: Pad::open(), ..Self::new(Profile::load(Store::for_user())) }
    }

    /// Pauses and releases all keys, because a hidden or unfocused window gets no key-up events.
    fn suspend(&mut self, context: &Context) {
        if let Some(play_screen) = &mut self.play_screen {
            play_screen.session.pause();
            play_screen.suspend();
        }
        if let Screen::Lobby(_, Some(online)) = &mut self.screen {
            online.suspend(context);
        }
    }

    pub(super) fn handle_focus_change(&mut self, context: &Context) {
        if context.input(|input| self.focus.is_lost(&input.events)) {
            self.suspend(context);
        }
        if context.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.profile.merge_stored_changes();
        }
    }

    pub(super) fn play_sound(&mut self) {
        let Some(audio) = &self.audio else { return };
        audio.with_mixer(|mixer| {
            mixer.volume = self.profile.volume();
            mixer.set_sustained([]);
            let (is_in_play, is_on_menu) = (
                matches!(self.screen, Screen::Play | Screen::Lobby(..)),
                matches!(
                    self.screen,
                    Screen::Title | Screen::Map(_) | Screen::PauseMenu | Screen::Settings(_)
                ),
            );
            let play_screen = played(&mut self.screen, &mut self.play_screen);
            let district = play_screen
                .as_ref()
                .map(|screen| screen.session.level.looks().district())
                .unwrap_or_default();
            let is_playing = self.is_heard && (is_on_menu || play_screen.is_some() && is_in_play);
            mixer.music.set((is_playing && !self.profile.has(Toggle::NoMusic)).then_some(district));
            let Some(PlayScreen { session, .. }) = play_screen.filter(|_| is_in_play) else {
                return;
            };
            if let Ok(view) = session.world.scenery_view(session.eye, Sight::Seen) {
                session.sounds.play(&view, session.level.looks(), mixer);
            }
            if !session.is_running() {
                mixer.set_sustained([]);
            }
        });
    }
}

impl eframe::App for App {
    fn logic(&mut self, context: &Context, _frame: &mut eframe::Frame) {
        self.is_heard = context.input(|input| input.viewport().visible() != Some(false));
        if !self.is_heard {
            self.suspend(context);
            self.play_sound();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        // A browser allows sound only once the user has pressed something.
        let is_key = |event: &Event| matches!(event, Event::Key { .. });
        let is_pressed =
            ui.input(|input| input.pointer.any_released() || input.events.iter().any(is_key));
        if (is_pressed || !IS_BROWSER) && !std::mem::replace(&mut self.has_tried_audio, true) {
            self.audio = AudioOutput::open();
        }
        self.audio.iter().filter(|_| is_pressed && IS_BROWSER).for_each(AudioOutput::resume);
        let size = ui.ctx().content_rect().size() * ui.ctx().zoom_factor();
        let projector = if self.profile.has(Toggle::Projector) { PROJECTOR_ZOOM } else { 1.0 };
        let wanted = (size / LARGEST_UNSCALED).min_elem().max(1.0)
            * projector
            * self.profile.text_size() as f32;
        let zoom = wanted.min((size / SMALLEST_LAYOUT).min_elem().max(1.0));
        // Only a new size or setting changes it, so that a zoom by the user's keys stays.
        if (zoom - self.zoom).abs() > 0.02 {
            self.zoom = zoom;
            ui.ctx().set_zoom_factor(zoom);
        }
        // Requested here, not in `raw_input_hook`: egui drops repaint requests made before a frame
        // begins.
        self.next_pad_poll.inspect(|&wait| ui.ctx().request_repaint_after(wait));
        self.show(ui);
    }

    fn raw_input_hook(&mut self, _context: &Context, input: &mut RawInput) {
        #[cfg(target_family = "wasm")]
        crate::platform::add_focus_events(input);
        let report = self.pad.as_mut().and_then(Pad::poll);
        self.next_pad_poll = match report {
            Some(_) => Some(PAD_INTERVAL),
            None => (self.pad.is_some() && !IS_BROWSER).then_some(PAD_SEARCH_INTERVAL),
        };
        self.pad_report = report.unwrap_or_default();
        let is_covered = self.share.is_some() || self.profile.notice.is_some();
        if is_covered || !(matches!(self.screen, Screen::Play) || self.is_in_room()) {
            input.events.extend(self.pad_report.menu_keys());
        }
    }

    #[cfg(target_family = "wasm")]
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }

    #[cfg(target_family = "wasm")]
    fn output_hook(&mut self, context: &Context, output: &mut eframe::egui::FullOutput) {
        crate::platform::record_widgets(context, output);
        crate::platform::announce_focus(context, output);
        crate::platform::record_copied_text(output);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        theme::BACKDROP.get().to_normalized_gamma_f32()
    }
}
