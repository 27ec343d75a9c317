//! What every room shows: its name, lock and link, news of the connection, and its menu.

use super::connection::Connection;
use crate::input::is_escape_pressed;
use crate::platform::{self, clock};
use crate::profile::Profile;
use crate::screen::{anchored_panel, panel_widths, within_height};
use crate::theme::{self, GOLD, MUTED, RED};
use eframe::egui::{Align2, Button, Color32, Context, Id, Modal, RichText, Ui};
use propertime_level::{Site, Text};
use propertime_net::{Arrival, Client, Wish, twin_levels};

/// Seconds for which a notice stays.
const NOTICE_TIME: f64 = 8.0;
/// The share of the window's height that lies above the menu.
const MENU_TOP: f32 = 0.2;

#[derive(Default)]
pub struct RoomPanel {
    pub shows_menu: bool,
    /// Whether the last try to copy the room's link succeeded.
    was_copied: Option<bool>,
    /// The latest notice, and when it came.
    notice: Option<(String, f64)>,
    /// The ids and titles of the puzzles that a pair can choose.
    puzzles: Vec<(&'static str, Text)>,
}

pub fn twin_titles() -> Vec<(&'static str, Text)> {
    twin_levels()
        .iter()
        .filter_map(|shipped| Some((shipped.id(), shipped.level().ok()?.title()?.clone())))
        .collect()
}

/// Shows a panel between the two at the top, or on a narrow screen under them, which reach down to `top`.
pub fn middle_panel(context: &Context, name: &str, top: f32, contents: impl FnOnce(&mut Ui)) {
    let [left, _, whole] = panel_widths(context);
    let between = context.content_rect().width() - 2.0 * left - 100.0;
    let (inset, width) =
        if theme::is_narrow(context) { (top, whole) } else { (0.0, between.max(160.0)) };
    anchored_panel(context, name, Align2::CENTER_TOP, inset, |ui| {
        ui.set_max_width(width);
        contents(ui);
    });
}

impl RoomPanel {
    pub fn tell(&mut self, text: String) {
        self.notice = Some((text, clock()));
    }

    /// Says so if the player's seat is not as it was left.
    pub fn note_arrival(&mut self, client: &mut Client, profile: &Profile) {
        let key = match (client.take_arrival(), client.pair().is_some()) {
            (Some(Arrival::Restored), false) => "ship-restored",
            (Some(Arrival::Restored), true) => "play-restored",
            (Some(Arrival::Forgotten), false) => "ship-forgotten",
            (Some(Arrival::Forgotten), true) => "play-forgotten",
            _ => return,
        };
        self.tell(profile.words.get(key));
    }

    /// The state of the connection if it is down, or else a recent notice.
    pub fn news(&self, connection: &Connection, profile: &Profile) -> Option<(String, Color32)> {
        let (client, words) = (&connection.client, &profile.words);
        let trouble = match &connection.reason {
            _ if client.is_live(clock()) => None,
            Some(reason) => {
                Some(words.with("reconnecting-after", &[("cause", &words.fixed(reason))]))
            }
            None => Some(words.get(if client.token().is_some() {
                "reconnecting"
            } else {
                "connecting"
            })),
        };
        let notice = self.notice.as_ref().filter(|notice| clock() < notice.1 + NOTICE_TIME);
        trouble
            .map(|text| (text, RED.get()))
            .or(notice.map(|notice| (notice.0.clone(), GOLD.get())))
    }

    /// Says whether the room is locked, and warns if it is not stored.
    pub fn safety(ui: &mut Ui, client: &Client, profile: &Profile) {
        let lock = if client.is_locked() { ("room-locked", MUTED) } else { ("room-open", GOLD) };
        for (key, colour) in
            [lock].into_iter().chain((!client.is_stored()).then_some(("room-not-stored", GOLD)))
        {
            ui.label(RichText::new(profile.words.get(key)).small().color(colour));
        }
    }

    pub fn link_button(
        &mut self,
        ui: &mut Ui,
        is_small: bool,
        connection: &Connection,
        profile: &Profile,
    ) {
        let button = Button::new(profile.words.get("copy-link"));
        if ui.add(if is_small { button.small() } else { button }).clicked() {
            self.was_copied = Some(platform::copy(ui.ctx(), &connection.address.link()));
        }
    }

    /// What has come of that button.
    pub fn copied_link(&self, ui: &mut Ui, connection: &Connection, profile: &Profile) {
        let (link, words, Some(was_copied)) =
            (connection.address.link(), &profile.words, self.was_copied)
        else {
            return;
        };
        ui.small(format!("{} {link}", words.get(if was_copied { "copied" } else { "not-copied" })));
        if link.parse().as_ref().is_ok_and(Site::is_local) {
            ui.label(RichText::new(words.get("local-link")).small().color(GOLD));
        }
    }

    /// Returns whether the player chose to leave.
    pub fn menu(
        &mut self,
        context: &Context,
        connection: &mut Connection,
        profile: &Profile,
    ) -> bool {
        let words = &profile.words;
        let contents = |ui: &mut Ui| {
            theme::set_dialog_width(ui, 560.0);
            ui.heading(words.with("room-named", &[("room", &connection.address.room())]));
            let buttons = |ui: &mut Ui| {
                self.shows_menu &= !ui.button(words.get("resume")).clicked();
                let has_left = ui
                    .button(words.get("leave"))
                    .on_hover_text(words.get("leave-meaning"))
                    .clicked();
                self.link_button(ui, false, connection, profile);
                has_left
            };
            let has_left = ui.horizontal_wrapped(buttons).inner;
            self.copied_link(ui, connection, profile);
            match self.news(connection, profile) {
                Some((text, colour)) => _ = ui.colored_label(colour, text),
                None => Self::safety(ui, &connection.client, profile),
            }
            ui.small(words.get(if connection.client.pair().is_some() {
                "pause-by-agreement"
            } else {
                "no-pause"
            }));
            self.puzzle_list(ui, &mut connection.client, profile);
            has_left
        };
        // News can come at any time. The menu grows downwards, so that its buttons stay under the pointer.
        let (id, top) = (Id::unique("room-menu"), MENU_TOP * context.content_rect().height());
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, top]);
        let has_left =
            Modal::new(id).area(area).frame(theme::panel()).show(context, contents).inner;
        self.shows_menu &= !is_escape_pressed(context);
        has_left
    }

    fn puzzle_list(&mut self, ui: &mut Ui, client: &mut Client, profile: &Profile) {
        let Some(pair) = client.pair_mut().filter(|pair| pair.who().is_some()) else { return };
        if self.puzzles.is_empty() {
            self.puzzles = twin_titles();
        }
        theme::section(ui, &profile.words.get("propose-puzzle"));
        within_height(ui, "puzzles", 0.45, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (id, title) in &self.puzzles {
                    let tick = if twin_levels()
                        .iter()
                        .any(|&level| level.id() == *id && profile.has_won(level))
                    {
                        "✓ "
                    } else {
                        ""
                    };
                    if ui
                        .selectable_label(
                            pair.id() == Some(id),
                            format!("{tick}{}", title.get(profile.words.language)),
                        )
                        .clicked()
                    {
                        pair.wish(Wish::Level((*id).into()));
                        self.shows_menu = false;
                    }
                }
            });
        });
    }
}
