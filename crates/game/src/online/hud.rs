//! The scoreboard, the read-outs and the menu of a room.

use super::Online;
use crate::input::{Action, Device};
use crate::platform::{self, clock};
use crate::profile::Profile;
use crate::screen::{
    anchored_panel, hint_row, panel_widths, thrust_hint, touch_buttons, within_height,
};
use crate::theme::{self, CYAN, GOLD, MUTED, RED, TEXT};
use crate::words::{quantity, speed_text};
use eframe::egui::{Align2, Color32, Context, Grid, Id, Label, Modal, RichText, Ui};
use propertime_level::Site;
use propertime_net::Mode;

/// Seconds for which a hit is announced.
const HIT_BANNER_TIME: f64 = 2.5;

impl Online {
    /// Draws the HUD and any menu. Returns whether the player chose to leave.
    pub(super) fn hud(&mut self, context: &Context, profile: &Profile) -> bool {
        let words = &profile.words;
        let mut top = 0.0;
        if self.client_world.is_some() {
            top = anchored_panel(context, "room", Align2::LEFT_TOP, 0.0, |ui| {
                within_height(
                    ui,
                    "scores",
                    if theme::is_narrow(context) { 0.25 } else { 0.6 },
                    |ui| self.scoreboard(ui, profile),
                )
            });
            anchored_panel(context, "room-read-outs", Align2::RIGHT_TOP, 0.0, |ui| {
                self.read_outs(ui, profile)
            });
            anchored_panel(context, "room-text", Align2::CENTER_BOTTOM, 0.0, |ui| {
                self.hints(ui, profile)
            });
        }
        if let Some((text, colour)) = self.banner(profile) {
            // It stands between the two panels at the top, or under them.
            let [left, _, whole] = panel_widths(context);
            let between = context.content_rect().width() - 2.0 * left - 100.0;
            let (inset, width) =
                if theme::is_narrow(context) { (top, whole) } else { (0.0, between.max(120.0)) };
            anchored_panel(context, "banner", Align2::CENTER_TOP, inset, |ui| {
                ui.set_max_width(width);
                ui.colored_label(colour, text);
            });
        }
        if !self.shows_menu && self.client_world.is_some() {
            // The keys belong to the game, never to a button that was once clicked.
            context.memory_mut(|memory| memory.focused().inspect(|&id| memory.surrender_focus(id)));
            return false;
        }
        let menu = |ui: &mut Ui| {
            ui.small(words.get("no-pause"));
            ui.horizontal(|ui| {
                self.shows_menu &= !ui.button(words.get("resume")).clicked();
                ui.button(words.get("leave")).clicked()
            })
        };
        Modal::new(Id::unique("room-menu")).frame(theme::panel()).show(context, menu).inner.inner
    }

    /// The status line at the top: the connection's state, a recent hit, or the round of the race.
    fn banner(&self, profile: &Profile) -> Option<(String, Color32)> {
        let (client, words) = (&self.connection.client, &profile.words);
        let Some(client_world) = self.client_world.as_ref().filter(|_| client.is_live(clock()))
        else {
            return Some((
                words.get(if self.client_world.is_some() { "reconnecting" } else { "connecting" }),
                RED.get(),
            ));
        };
        let (time, status, rings) =
            (client_world.world().time(), client.status()?, client_world.world().goals().len());
        if let Some((seat, _)) = status.tagged.filter(|tagged| time < tagged.1 + HIT_BANNER_TIME) {
            return Some((words.with("tagged", &[("name", &client.name(seat))]), RED.get()));
        }
        let round = client.rules()?.round(time)?;
        let (key, until) = match status.rings as usize {
            _ if time < round.starts => ("round-starts", round.starts),
            taken if taken >= rings => ("round-finished", round.ends),
            _ => ("round-on", round.ends),
        };
        Some((
            words.with(
                key,
                &[
                    ("round", &round.number),
                    ("seconds", &(until - time).ceil()),
                    ("next", &(status.rings + 1)),
                    ("all", &rings),
                ],
            ),
            GOLD.get(),
        ))
    }

    fn scoreboard(&mut self, ui: &mut Ui, profile: &Profile) {
        let (client, words) = (&self.connection.client, &profile.words);
        let Some((rules, status)) = client.rules().zip(client.status()) else { return };
        ui.set_width(panel_widths(ui.ctx())[0]);
        ui.label(
            RichText::new(
                rules.level().title().map_or("Proper Time", |title| title.get(words.language)),
            )
            .size(21.0),
        );
        ui.label(
            RichText::new(words.with(
                "in-room",
                &[("room", &self.connection.address.room()), ("count", &status.players)],
            ))
            .small()
            .color(MUTED),
        );
        let (key, colour) =
            if client.is_locked() { ("room-locked", MUTED) } else { ("room-open", GOLD) };
        ui.label(RichText::new(words.get(key)).small().color(colour));
        Grid::new("scores").spacing([12.0, 1.0]).min_col_width(48.0).max_col_width(130.0).show(
            ui,
            |ui| {
                let has_points = rules.mode() != Mode::Free;
                let row = |ui: &mut Ui, [name, points, age]: [String; 3], colour| {
                    for cell in
                        [Some(name), has_points.then_some(points), Some(age)].into_iter().flatten()
                    {
                        ui.add(Label::new(RichText::new(cell).size(14.0).color(colour)).truncate());
                    }
                    ui.end_row();
                };
                row(ui, ["kind-player", "points", "age-seen"].map(|key| words.get(key)), MUTED);
                for score in &status.scores {
                    let (mark, colour) =
                        if score.seat == status.seat { ("▶ ", GOLD) } else { ("", TEXT) };
                    let age = score.age.map_or("?".into(), |age| format!("{age:.0} s"));
                    row(
                        ui,
                        [
                            format!("{mark}{}", client.name(score.seat)),
                            score.points.to_string(),
                            age,
                        ],
                        colour,
                    );
                }
            },
        );
        ui.horizontal_wrapped(|ui| {
            self.shows_menu |= ui.small_button(words.get("menu")).clicked();
            if ui.small_button(words.get("copy-link")).clicked() {
                self.was_copied = Some(platform::copy(ui.ctx(), &self.connection.address.link()));
            }
            self.shows_areas ^= ui
                .add(
                    eframe::egui::Button::new(words.get("areas"))
                        .small()
                        .selected(self.shows_areas),
                )
                .clicked();
        });
        if let Some(was_copied) = self.was_copied {
            let link = self.connection.address.link();
            ui.small(format!(
                "{} {link}",
                words.get(if was_copied { "copied" } else { "not-copied" })
            ));
            if link.parse().as_ref().is_ok_and(Site::is_local) {
                ui.label(RichText::new(words.get("local-link")).small().color(GOLD));
            }
        }
    }

    fn read_outs(&self, ui: &mut Ui, profile: &Profile) {
        let Some((client_world, status)) =
            self.client_world.as_ref().zip(self.connection.client.status())
        else {
            return;
        };
        let (own, c) = (client_world.own(), client_world.world().c());
        let mut rows = vec![
            ("speed", speed_text(own.frame.velocity.beta().length() * c, c), CYAN),
            ("gamma", quantity(own.frame.velocity.gamma(), ""), CYAN),
            ("own-time", quantity(own.tau, "s"), GOLD),
            ("world-time", quantity(own.frame.origin.time, "s"), TEXT),
            ("round-trip", format!("{:.0} ms", 1000.0 * status.round_trip), MUTED),
        ];
        rows.extend(self.shows_areas.then(|| ("withheld", status.withheld.to_string(), TEXT)));
        ui.set_width(panel_widths(ui.ctx())[1]);
        theme::read_outs(
            ui,
            "room-read-outs",
            rows.into_iter().map(|(key, value, colour)| (profile.words.get(key), value, colour)),
        );
    }

    fn hints(&mut self, ui: &mut Ui, profile: &Profile) {
        let (words, is_tag) = (&profile.words, self.mode() == Some(Mode::Tag));
        ui.set_width(panel_widths(ui.ctx())[2]);
        let is_side_view = self
            .client_world
            .as_ref()
            .is_some_and(|client_world| client_world.world().is_side_view());
        // A puzzle's own text asks for what cannot be done here.
        let level = self
            .connection
            .client
            .rules()
            .map(|rules| rules.level())
            .filter(|level| level.hints().is_empty());
        if let Some(text) = &level.and_then(|level| level.text()) {
            ui.label(profile.level_text(text, is_side_view));
        }
        self.controls.touches.buttons.clear();
        if profile.device == Device::Touch {
            let buttons = [
                (Action::Brake, "action-brake"),
                if is_tag { (Action::Jump, "hint-fire") } else { (Action::Use, "hint-use") },
            ];
            return touch_buttons(
                ui,
                &mut self.controls.touches,
                buttons.into_iter().map(|(action, key)| (action, words.get(key))),
            );
        }
        let (key, gesture) =
            (|action| profile.control(action), |name| profile.gesture(name, false));
        let mut hints =
            vec![thrust_hint(profile, is_side_view), (key(Action::Brake), "action-brake")];
        match is_tag {
            true => hints.push((gesture("fire"), "hint-fire")),
            false => {
                hints.extend([(gesture("cruise"), "hint-cruise"), (key(Action::Use), "hint-use")])
            }
        }
        if profile.device == Device::Keyboard {
            hints.extend((!is_tag).then(|| (gesture("speed"), "hint-speed")));
            hints.extend([(gesture("zoom"), "hint-zoom"), (key(Action::Contacts), "hint-areas")]);
        }
        hints.push((gesture("menu"), "hint-menu"));
        hint_row(ui, hints.into_iter().map(|(keys, meaning)| (keys, words.get(meaning))));
    }
}
