//! The pair's own panel: who is there, what is waited for, and the buttons with which they agree.

use super::{Together, name_of, question};
use crate::input::Action;
use crate::online::connection::Connection;
use crate::online::room_panel::{RoomPanel, middle_panel};
use crate::profile::Profile;
use crate::theme::{CYAN, GOLD, GREEN, MUTED, TEXT};
use crate::words::quantity;
use eframe::egui::{Context, RichText, Ui, vec2};
use propertime::Who;
use propertime_level::Shipped;
use propertime_net::{Pair, Wish};

fn small(text: impl Into<String>) -> RichText {
    RichText::new(text).size(14.0)
}

fn players(ui: &mut Ui, pair: &Pair, profile: &Profile) {
    let (words, seating) = (&profile.words, pair.seating());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        for (who, role) in Who::ALL.into_iter().zip(["as-courier", "as-twin"]) {
            let (name, colour) = match &seating.players[who as usize] {
                Some((name, _)) if pair.who() == Some(who) => (format!("▶ {name}"), GOLD),
                Some((name, true)) => (name.clone(), TEXT),
                Some((name, false)) => (words.with("is-away", &[("name", name)]), MUTED),
                None => continue,
            };
            ui.label(small(words.with(role, &[("name", &name)])).color(colour));
        }
        if seating.watchers > 0 {
            ui.label(small(words.with("watching", &[("count", &seating.watchers)])).color(MUTED));
        }
    });
}

/// Says that a player has asked for something.
fn wish_text(name: &str, wish: &Wish, profile: &Profile) -> String {
    let words = &profile.words;
    let (key, what) = match wish {
        Wish::Go => ("wish-go", String::new()),
        Wish::Pause => ("wish-pause", String::new()),
        Wish::Hint => ("wish-hint", String::new()),
        Wish::Rewind(0.0) => ("wish-restart", String::new()),
        Wish::Rewind(time) => ("wish-rewind", quantity(*time, "s")),
        Wish::Level(id) => {
            let level = Shipped::named(id).and_then(|shipped| shipped.level().ok());
            (
                "wish-level",
                level
                    .as_ref()
                    .and_then(|level| level.title())
                    .map_or(id.as_str(), |title| title.get(words.language))
                    .into(),
            )
        }
    };
    words.with(key, &[("name", &name), ("what", &what)])
}

impl Together {
    /// Returns whether the player chose to go on alone with both twins.
    pub(super) fn panel(
        &self,
        context: &Context,
        (connection, panel): (&mut Connection, &mut RoomPanel),
        profile: &Profile,
    ) -> bool {
        let (words, mut takes_both) = (&profile.words, false);
        middle_panel(context, "pair", self.play_screen.top_inset(), |ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) =
                (vec2(6.0, 4.0), vec2(8.0, 4.0));
            let Some(pair) = connection.client.pair() else { return };
            players(ui, pair, profile);
            let absent = Who::ALL.into_iter().find(|&who| {
                pair.seating().players[who as usize].as_ref().is_none_or(|player| !player.1)
            });
            if let Some((text, colour)) = panel.news(connection, profile) {
                ui.label(small(text).color(colour));
            }
            if let Some(who) = absent.filter(|_| pair.who().is_some()) {
                let key = if name_of(pair, who).is_empty() { "invite" } else { "partner-away" };
                ui.label(small(words.with(key, &[("name", &name_of(pair, who))])).color(CYAN));
                ui.horizontal_wrapped(|ui| {
                    panel.link_button(ui, true, connection, profile);
                    takes_both = ui.small_button(words.get("take-both")).clicked();
                });
                panel.copied_link(ui, connection, profile);
                RoomPanel::safety(ui, &connection.client, profile);
            } else if let Some(pair) = connection.client.pair_mut() {
                self.agreement(ui, pair, profile);
            }
        });
        takes_both
    }

    fn agreement(&self, ui: &mut Ui, pair: &mut Pair, profile: &Profile) {
        let (words, seating, is_player) =
            (&profile.words, pair.seating().clone(), pair.who().is_some());
        let enter = |key| small(profile.with_control(&words.get(key), Action::RunRoute));
        if let Some(who) = seating.held_for {
            ui.label(small(words.with("held-for", &[("name", &name_of(pair, who))])).color(GOLD));
        }
        if is_player
            && seating.proposal.is_none()
            && (seating.is_running || self.play_screen.session.is_over())
        {
            return;
        }
        ui.horizontal_wrapped(|ui| match (&seating.proposal, question(pair)) {
            (Some((who, wish)), question) => {
                ui.label(small(wish_text(name_of(pair, *who), wish, profile)).color(GREEN));
                let refusal = if question.is_some() { "decline" } else { "withdraw" };
                if let Some(wish) =
                    question.filter(|_| is_player && ui.button(enter("agree")).clicked())
                {
                    pair.wish(wish);
                } else if is_player && ui.button(small(words.get(refusal))).clicked() {
                    pair.decline();
                }
            }
            _ if !is_player => _ = ui.label(small(words.get("you-watch")).color(MUTED)),
            _ => {
                if ui.button(enter("ready")).clicked() {
                    pair.wish(Wish::Go);
                }
                ui.label(small(words.get("point-advice")).color(MUTED));
            }
        });
    }
}
