//! The form with which a room is joined or opened.

use super::Online;
use super::room_panel::twin_titles;
use crate::profile::{Profile, site_of};
use crate::screen::Navigate;
use crate::theme::{self, CYAN, MUTED, RED};
use eframe::egui::{Button, ComboBox, Grid, Key, RichText, TextEdit, Ui};
use propertime_level::Text;
use propertime_net::{AddressError, Hello, Mode, Refusal, RoomAddress, limits};

const MODES: [(Option<Mode>, &str); 5] = [
    (None, "mode-any"),
    (Some(Mode::Together), "mode-together"),
    (Some(Mode::Free), "mode-free"),
    (Some(Mode::Race), "mode-race"),
    (Some(Mode::Tag), "mode-tag"),
];

pub struct Lobby {
    address: String,
    /// The room that the form began with or was last in, beside which a bare name is read.
    known: RoomAddress,
    /// Whether that is the room that the browser's address names.
    is_linked: bool,
    hello: Hello,
    /// The ids and the titles of the levels that the chosen mode offers.
    levels: Vec<(&'static str, Text)>,
    /// Why the player is not in the room, and whether that is an error.
    message: Option<(String, bool)>,
    /// Whether to join in this frame without a click on the button, as after a link.
    should_join: bool,
}

/// Where `propertime serve` has its rooms unless it is told otherwise.
const LOCAL_ROOM: &str = "http://localhost:8080/room/lobby";

impl Lobby {
    /// Given an address, as from a link, the lobby joins at once if the player has a name. That opens no room unless `hello` says so.
    pub fn new(address: Option<&RoomAddress>, mut hello: Hello, profile: &Profile) -> Self {
        let site = site_of(&profile.save).ok().flatten().or_else(crate::platform::default_site);
        let usual = [
            profile.save.room.clone(),
            site.map(|site| site.to_string()).unwrap_or_default(),
            LOCAL_ROOM.into(),
        ];
        let known = address
            .cloned()
            .or(usual.iter().find_map(|text| text.parse().ok()))
            .expect("the last is an address");
        if hello.name.is_empty() {
            hello.name.clone_from(&profile.save.name);
        }
        Self {
            address: known.link(),
            known,
            is_linked: address.is_some(),
            should_join: address.is_some() && !hello.name.is_empty(),
            hello,
            levels: Vec::new(),
            message: None,
        }
    }

    /// The room of the link that opened the form, until the player has typed or joined another.
    pub fn linked(&self) -> Option<&RoomAddress> {
        Some(&self.known).filter(|known| self.is_linked && known.link() == self.address)
    }

    /// Says why the room could not be joined.
    pub fn fail(&mut self, reason: Option<&str>, profile: &Profile) {
        let words = &profile.words;
        let cause = reason.map_or_else(|| words.get("no-answer"), |reason| words.fixed(reason));
        self.message = Some(match reason.and_then(Refusal::of_reason) {
            Some(Refusal::Unopened) => (words.get("room-unopened"), false),
            _ => (words.with("not-joined", &[("cause", &cause)]), true),
        });
    }

    /// Draws the form. Returns the session once the player joins, or `Err` to go to another screen.
    pub fn show(&mut self, ui: &mut Ui, profile: &mut Profile) -> Result<Option<Online>, Navigate> {
        let (words, mut is_entered) = (&profile.words, false);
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
                is_entered |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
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
                | is_entered;
        if let Some((text, is_error)) = &self.message {
            ui.colored_label(if *is_error { RED } else { CYAN }, text);
        }
        // The player has now seen the choices for a new room.
        self.hello.opens |= is_asked;
        if !(std::mem::take(&mut self.should_join) | is_asked) {
            return Ok(None);
        }
        let online = self.join(profile);
        self.message = online.as_ref().err().map(|error| (error.clone(), true));
        Ok(online.ok())
    }

    fn room_options(&mut self, ui: &mut Ui, profile: &Profile) {
        let (words, options) = (&profile.words, &mut self.hello.options);
        theme::section(ui, &words.get("if-new"));
        ui.horizontal_wrapped(|ui| {
            let before = options.mode;
            MODES.into_iter().for_each(|(mode, key)| {
                _ = ui.selectable_value(&mut options.mode, mode, words.get(key))
            });
            if options.mode != before {
                (options.level, self.levels) = (None, Vec::new());
            }
            let is_for_two = options.mode == Some(Mode::Together);
            if options.mode != Some(Mode::Free) && !is_for_two && options.level.is_none() {
                return;
            } else if self.levels.is_empty() {
                let all = || {
                    crate::screen::titled_levels()
                        .into_iter()
                        .map(|(shipped, title)| (shipped.id(), title))
                        .collect()
                };
                self.levels = if is_for_two { twin_titles() } else { all() };
            }
            let usual = words.get(if is_for_two { "first-puzzle" } else { "open-space" });
            let chosen = self.levels.iter().find(|level| Some(level.0) == options.level.as_deref());
            ComboBox::from_id_salt("level")
                .height(320.0)
                .selected_text(chosen.map_or(usual.as_str(), |level| level.1.get(words.language)))
                .show_ui(ui, |ui| {
                    ui.selectable_value(&mut options.level, None, &usual);
                    for (id, title) in &self.levels {
                        ui.selectable_value(
                            &mut options.level,
                            Some((*id).into()),
                            title.get(words.language),
                        );
                    }
                });
        });
    }

    fn join(&mut self, profile: &mut Profile) -> Result<Online, String> {
        let page = page_address();
        let address = self.known.beside(&self.address).and_then(|address| match page {
            Some(page) if page.is_secure() && !address.is_secure() => Err(AddressError::Insecure),
            _ => Ok(address),
        });
        let address = address.map_err(|error| profile.words.fixed(error))?;
        if !limits::is_player_name(&self.hello.name) {
            return Err(profile.words.get("name-needed"));
        }
        (profile.save.name, profile.save.room) = (self.hello.name.clone(), address.link());
        self.is_linked &= self.known == address;
        (self.address, self.known) = (address.link(), address.clone());
        Ok(Online::new(address, self.hello.clone(), profile.store.clone()))
    }
}

/// In a browser, a room on the page's own server.
pub fn page_address() -> Option<RoomAddress> {
    crate::platform::default_site()
        .filter(|_| crate::platform::IS_BROWSER)?
        .to_string()
        .parse()
        .ok()
}
