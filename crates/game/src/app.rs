//! Which screen is up, and what all screens share.

use crate::lab::Lab;
use crate::play::{Pad, Session};
use crate::profile::Profile;
use crate::screen::{Go, Map, SettingsPage, Stage, Title, pause_menu};
use crate::sound::Speaker;
use crate::theme;
use eframe::egui::{Context, Frame, Id, Key, Modal, RawInput, Ui, Vec2, ViewportCommand, Visuals};
use propertime::Sight;
use propertime_level::{Best, FileError, Level, Shipped};
use std::time::Duration;

/// While a gamepad is plugged in, it is looked at this often even if nothing moves.
const PAD_INTERVAL: Duration = Duration::from_millis(30);

enum Screen {
    Title(Title),
    Map,
    Lab(Box<Lab>),
    Settings(SettingsPage),
    Stage,
    PauseMenu,
}

pub struct App {
    screen: Screen,
    /// The level that is being played, also while a menu is over it.
    stage: Option<Stage>,
    map: Map,
    profile: Profile,
    pub speaker: Option<Speaker>,
    pub pad: Option<Pad>,
    stick: Option<Vec2>,
}

impl App {
    pub fn new(level: Option<Level>, profile: Profile) -> Result<Self, FileError> {
        let mut app = Self {
            screen: Screen::Title(Title::default()),
            stage: None,
            map: Map::new()?,
            profile,
            speaker: None,
            pad: None,
            stick: None,
        };
        level.into_iter().for_each(|level| app.play(level, None));
        Ok(app)
    }

    fn play(&mut self, level: Level, shipped: Option<Shipped>) {
        match Session::new(level) {
            Ok(session) => {
                (self.stage, self.screen) = (Some(Stage::new(session, shipped)), Screen::Stage)
            }
            Err(error) => self.profile.notice = Some(error.to_string()),
        }
    }

    fn go(&mut self, context: &Context, go: Go) {
        self.stage.iter_mut().for_each(Stage::suspend);
        self.stage.take_if(|_| matches!(go, Go::Title | Go::Map));
        context.request_repaint();
        self.screen = match go {
            Go::Map => Screen::Map,
            Go::Lab => Screen::Lab(Box::default()),
            Go::Settings => Screen::Settings(SettingsPage::default()),
            Go::Stage if self.stage.is_some() => Screen::Stage,
            Go::PauseMenu if self.stage.is_some() => Screen::PauseMenu,
            Go::Level(shipped) => {
                return shipped
                    .level()
                    .into_iter()
                    .for_each(|level| self.play(level, Some(shipped)));
            }
            Go::Quit => return context.send_viewport_cmd(ViewportCommand::Close),
            _ => Screen::Title(Title::default()),
        };
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (context, profile) = (ui.ctx().clone(), &mut self.profile);
        let escapes = ui.input(|input| input.key_pressed(Key::Escape));
        let page = Frame::new().inner_margin(18);
        let go = match (&mut self.screen, &mut self.stage) {
            (Screen::Title(title), _) => title.show(ui, profile),
            (Screen::Map, _) => page
                .show(ui, |ui| self.map.show(ui, profile))
                .inner
                .or(escapes.then_some(Go::Title)),
            (Screen::Lab(lab), _) => {
                (page.show(ui, |ui| lab.show(ui, profile)).inner || escapes).then_some(Go::Title)
            }
            (Screen::Settings(settings), _) => page
                .show(ui, |ui| settings.show(ui, profile, self.speaker.is_some()))
                .inner
                .then_some(Go::PauseMenu),
            (Screen::Stage, Some(stage)) => stage.show(ui, profile, self.stick),
            (_, stage) => {
                stage.iter_mut().for_each(|stage| stage.paint(ui, profile));
                pause_menu(&context, profile).or(escapes.then_some(Go::Stage))
            }
        };
        if let Some((level, win)) =
            self.stage.as_ref().and_then(|stage| stage.shipped.zip(stage.session.win()))
        {
            profile.save.record(level.id(), Best { own_time: win.tau, world_time: win.time });
        }
        // Not in the middle of dragging a slider.
        if !ui.input(|input| input.pointer.any_down()) {
            profile.store();
        }
        self.show_notice(&context);
        self.play_sound();
        go.into_iter().for_each(|go| self.go(&context, go));
    }

    fn show_notice(&mut self, context: &Context) {
        let Profile { notice, words, .. } = &mut self.profile;
        notice.take_if(|notice| {
            let contents = |ui: &mut Ui| {
                ui.set_width(480.0);
                ui.label(notice.as_str());
                ui.button(words.get("dismiss")).clicked()
            };
            Modal::new(Id::unique("notice")).frame(theme::panel()).show(context, contents).inner
        });
    }

    fn play_sound(&mut self) {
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
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.show(ui);
    }

    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        let report = self.pad.as_mut().and_then(Pad::poll);
        self.stick = report.as_ref().and_then(|report| report.thrust());
        if let Some(report) = report {
            let bindings = matches!(self.screen, Screen::Stage).then_some(&self.profile.bindings);
            input.events.extend(report.events(bindings, context.content_rect().center()));
            context.request_repaint_after(PAD_INTERVAL);
        }
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        theme::NIGHT.to_normalized_gamma_f32()
    }
}
