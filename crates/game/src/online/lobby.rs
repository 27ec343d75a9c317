//! The form with which a room is joined or opened.

use super::{Online, connection};
use crate::profile::{Profile, site_of};
use crate::screen::Navigate;
use crate::theme::{self, MUTED, RED};
use eframe::egui::{Button, ComboBox, Grid, Key, RichText, TextEdit, Ui};
use propertime::Who;
use propertime_level::{Level, Shipped, Text};
use propertime_net::{Hello, Mode, RoomAddress, limits};

const MODES: [(Option<Mode>, &str); 4] = [
    (None, "mode-any"),
    (Some(Mode::Free), "mode-free"),
    (Some(Mode::Race), "mode-race"),
    (Some(Mode::Tag), "mode-tag"),
];

pub struct Lobby {
    address: String,
    hello: Hello,
    levels: Vec<(Shipped, Text)>,
    pub error: Option<String>,
    /// Whether to join in this frame without a click on the button, as after a link or Enter.
    should_join: bool,
    /// Whether the player has been told that the room had a password.
    is_warned: bool,
}

/// Where `propertime serve` has its rooms unless it is told otherwise.
const LOCAL_ROOM: &str = "http://localhost:8080/room/lobby";

impl Lobby {
    /// Given an address, as from a link, the lobby joins at once if the player has a name.
    pub fn new(address: Option<&RoomAddress>, mut hello: Hello, profile: &Profile) -> Self {
        let usual = || {
            let site = site_of(&profile.save).ok().flatten().or_else(crate::platform::default_site);
            let room = site.and_then(|site| site.to_string().parse::<RoomAddress>().ok());
            room.map_or(LOCAL_ROOM.into(), |room| room.link())
        };
        if hello.name.is_empty() {
            hello.name.clone_from(&profile.save.name);
        }
        Self {
            address: address
                .map(RoomAddress::link)
                .or(Some(profile.save.room.clone()).filter(|room| !room.is_empty()))
                .unwrap_or_else(usual),
            should_join: address.is_some() && !hello.name.is_empty(),
            hello,
            levels: Vec::new(),
            error: None,
            is_warned: false,
        }
    }

    /// Draws the form. Returns the session once the player joins, or `Err` to go to another screen.
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile) -> Result<Option<Online>, Navigate> {
        let words = &profile.words;
        let heading = |ui: &mut Ui| {
            (ui.button(words.get("back")).clicked(), ui.heading(words.get("together"))).0
        };
        if ui.horizontal(heading).inner {
            return Err(Navigate::Title);
        }
        ui.set_max_width(ui.available_width().min(640.0));
        let width = (ui.available_width() - 110.0).min(440.0);
        ui.label(RichText::new(words.get("together-text")).color(MUTED));
        Grid::new("lobby").spacing([14.0, 10.0]).show(ui, |ui| {
            for (key, text) in [
                ("your-name", &mut self.hello.name),
                ("room", &mut self.address),
                ("password", &mut self.hello.password),
            ] {
                let name = ui.label(words.get(key));
                let most = if key == "your-name" { limits::NAME_LENGTH } else { 200 };
                let field = ui
                    .add_sized(
                        [width, 26.0],
                        TextEdit::singleline(text).char_limit(most).password(key == "password"),
                    )
                    .labelled_by(name.id);
                self.should_join |=
                    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if key == "your-name"
                    && text.is_empty()
                    && ui.memory(|memory| memory.focused().is_none())
                {
                    field.request_focus();
                }
                ui.end_row();
            }
        });
        self.room_options(ui, profile);
        ui.add_space(8.0);
        let is_asked =
            ui.add_sized([200.0, 36.0], Button::new(profile.words.get("join"))).clicked()
                | std::mem::take(&mut self.should_join);
        if let Some(error) = &self.error {
            ui.colored_label(RED, error);
        }
        Ok(is_asked
            .then(|| self.join(profile).map_err(|error| self.error = Some(error)).ok())
            .flatten())
    }

    fn room_options(&mut self, ui: &mut Ui, profile: &Profile) {
        let (words, options) = (&profile.words, &mut self.hello.options);
        theme::section(ui, &words.get("if-new"));
        ui.horizontal_wrapped(|ui| {
            let before = options.mode;
            MODES.into_iter().for_each(|(mode, key)| {
                _ = ui.selectable_value(&mut options.mode, mode, words.get(key))
            });
            options.level.take_if(|_| options.mode != before);
            if options.mode != Some(Mode::Free) && options.level.is_none() {
                return;
            }
            if self.levels.is_empty() {
                self.levels = crate::screen::titled_levels();
                let is_for_one = |level: Level| level.world().pilot(Who::Twin).is_none();
                self.levels.retain(|(shipped, _)| shipped.level().is_ok_and(is_for_one));
            }
            let chosen =
                self.levels.iter().find(|level| Some(level.0.id()) == options.level.as_deref());
            ComboBox::from_id_salt("level")
                .height(320.0)
                .selected_text(
                    chosen.map_or(words.get("open-space"), |level| {
                        level.1.get(words.language).into()
                    }),
                )
                .show_ui(ui, |ui| {
                    ui.selectable_value(&mut options.level, None, words.get("open-space"));
                    self.levels.iter().for_each(|(level, title)| {
                        _ = ui.selectable_value(
                            &mut options.level,
                            Some(level.id().into()),
                            title.get(words.language),
                        )
                    });
                });
        });
    }

    fn join(&mut self, profile: &mut Profile) -> Result<Online, String> {
        let address: RoomAddress = self
            .address
            .parse()
            .map_err(|error: propertime_net::AddressError| profile.words.fixed(error))?;
        if !limits::is_player_name(&self.hello.name) {
            return Err(profile.words.get("name-needed"));
        }
        if self.hello.password.is_empty() && connection::was_locked(&address) && !self.is_warned {
            self.is_warned = true;
            return Err(profile.words.get("password-needed"));
        }
        (profile.save.name, profile.save.room) = (self.hello.name.clone(), address.link());
        Ok(Online::new(address, self.hello.clone()))
    }
}
