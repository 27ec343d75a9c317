//! Which screen is up, and which level.

use crate::campaign::{self, Entry};
use crate::play::Session;
use crate::screen::{Menu, MenuChoice, Stage, StageRequest};
use crate::settings::Settings;
use crate::theme;
use eframe::egui::{Ui, ViewportCommand, Visuals};
use propertime_level::{FileError, Level};

pub struct App {
    levels: Vec<Entry>,
    /// Which of them is being played; `None` for a file of the user's.
    current: Option<usize>,
    stage: Option<Stage>,
    menu: Option<Menu>,
    settings: Settings,
}

impl App {
    pub fn new(level: Option<Level>) -> Result<Self, FileError> {
        let mut app = Self {
            levels: campaign::load()?,
            current: None,
            stage: None,
            menu: None,
            settings: Settings::default(),
        };
        match level {
            Some(level) => app.play(level),
            None => app.play_built_in(0),
        }
        Ok(app)
    }

    /// A level with nobody to observe it leaves the menu up.
    fn play(&mut self, level: Level) {
        self.stage = Session::new(level).ok().map(Stage::new);
        self.menu = self.stage.is_none().then(Menu::default);
    }

    fn play_built_in(&mut self, index: usize) {
        if let Some(entry) = self.levels.get(index) {
            self.current = Some(index);
            self.play(entry.level.clone());
        }
    }

    fn show(&mut self, ui: &Ui) {
        let next = self.current.map(|index| index + 1).filter(|&next| next < self.levels.len());
        match (&mut self.menu, &mut self.stage) {
            (None, Some(stage)) => match stage.show(ui, &mut self.settings, next.is_some()) {
                Some(StageRequest::Menu) => self.menu = Some(Menu::default()),
                Some(StageRequest::NextLevel) => {
                    next.into_iter().for_each(|next| self.play_built_in(next))
                }
                None => return,
            },
            (menu, stage) => {
                stage.iter_mut().for_each(|stage| stage.show_frozen(ui, &self.settings));
                match menu.get_or_insert_default().show(
                    ui.ctx(),
                    &self.levels,
                    self.current,
                    &mut self.settings,
                ) {
                    Some(MenuChoice::Resume) => self.menu = None,
                    Some(MenuChoice::Level(index)) => self.play_built_in(index),
                    Some(MenuChoice::Quit) => ui.ctx().send_viewport_cmd(ViewportCommand::Close),
                    None => return,
                }
            }
        }
        ui.ctx().request_repaint();
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        theme::NIGHT.to_normalized_gamma_f32()
    }
}
