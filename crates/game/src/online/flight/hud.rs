//! The scoreboard, the news and the read-outs of a room of ships.

use super::{Flight, is_tag};
use crate::input::{Action, Device};
use crate::online::connection::Connection;
use crate::online::room_panel::{RoomPanel, middle_panel};
use crate::profile::Profile;
use crate::screen::{
    anchored_panel, hint_row, panel_widths, thrust_hint, touch_buttons, within_height,
};
use crate::theme::{self, CYAN, GOLD, GREEN, MUTED, RED, TEXT};
use crate::words::{quantity, speed_text};
use eframe::egui::{Align2, Button, Color32, Context, Grid, Label, RichText, Ui};
use propertime_level::play::fate_name;
use propertime_net::{Client, Mode};

/// Seconds for which a hit is announced, and the loss of the ship.
const BANNER_TIMES: (f64, f64) = (2.5, 6.0);

/// A player's name, with a mark if it is away.
pub fn name_of(client: &Client, seat: u32, profile: &Profile) -> String {
    let name = client.name(seat);
    if client.is_away(seat) {
        profile.words.with("is-away", &[("name", &name)])
    } else {
        name.into()
    }
}

/// In a race, how the round stands, and then the places of the latest that has any.
fn race_news(client: &Client, time: f64, profile: &Profile) -> Option<Vec<(String, Color32)>> {
    let (words, status, rules) = (&profile.words, client.status()?, client.rules()?);
    let (round, rings) = (rules.round(time)?, rules.rings().len());
    let (key, until) = match status.rings as usize {
        _ if time < round.starts => ("round-starts", round.starts),
        taken if taken >= rings => ("round-finished", round.ends),
        _ => ("round-on", round.ends),
    };
    let state = words.with(
        key,
        &[
            ("round", &round.number),
            ("seconds", &(until - time).ceil()),
            ("next", &(status.rings + 1)),
            ("all", &rings),
        ],
    );
    let shown = round.number - u32::from(time < round.starts);
    let places = status.finishes.iter().filter(|finish| finish.round >= shown).map(|finish| {
        let key = if finish.place == 1 { "race-winner" } else { "race-place" };
        let text = words.with(
            key,
            &[
                ("name", &client.name(finish.seat)),
                ("round", &finish.round),
                ("place", &finish.place),
            ],
        );
        (text, if finish.seat == status.seat { GREEN } else { TEXT }.get())
    });
    Some([(state, GOLD.get())].into_iter().chain(places).collect())
}

impl Flight {
    pub(super) fn hud(
        &mut self,
        context: &Context,
        (connection, panel): (&Connection, &mut RoomPanel),
        profile: &Profile,
    ) {
        let client = &connection.client;
        let top = anchored_panel(context, "room", Align2::LEFT_TOP, 0.0, |ui| {
            let share = if theme::is_narrow(context) { 0.25 } else { 0.6 };
            within_height(ui, "scores", share, |ui| {
                self.scoreboard(ui, (connection, panel), profile)
            })
        });
        anchored_panel(context, "room-read-outs", Align2::RIGHT_TOP, 0.0, |ui| {
            self.read_outs(ui, client, profile)
        });
        anchored_panel(context, "room-text", Align2::CENTER_BOTTOM, 0.0, |ui| {
            self.hints(ui, client, profile)
        });
        let news: Vec<_> =
            panel.news(connection, profile).into_iter().chain(self.news(client, profile)).collect();
        if !news.is_empty() {
            middle_panel(context, "banner", top, |ui| {
                news.into_iter().for_each(|(text, colour)| _ = ui.colored_label(colour, text))
            });
        }
    }

    /// A recent loss or hit, and how a race stands.
    fn news(&self, client: &Client, profile: &Profile) -> Vec<(String, Color32)> {
        let (words, Some((client_world, status))) =
            (&profile.words, self.client_world.as_ref().zip(client.status()))
        else {
            return Vec::new();
        };
        let time = client_world.world().time();
        let hit = status.tagged.filter(|tagged| time < tagged.1 + BANNER_TIMES.0);
        let hit = hit.map(|(seat, _)| words.with("tagged", &[("name", &client.name(seat))]));
        let loss = status.lost.filter(|lost| time < lost.1 + BANNER_TIMES.1);
        let loss =
            loss.map(|(fate, _)| words.with("ship-lost", &[("fate", &words.get(fate_name(fate)))]));
        let trouble = loss.into_iter().chain(hit).map(|text| (text, RED.get()));
        trouble.chain(race_news(client, time, profile).unwrap_or_default()).collect()
    }

    fn scoreboard(
        &mut self,
        ui: &mut Ui,
        (connection, panel): (&Connection, &mut RoomPanel),
        profile: &Profile,
    ) {
        let (client, words) = (&connection.client, &profile.words);
        let Some((rules, status)) = client.rules().zip(client.status()) else { return };
        ui.set_width(panel_widths(ui.ctx())[0]);
        ui.label(
            RichText::new(
                rules.level().title().map_or("Proper Time", |title| title.get(words.language)),
            )
            .size(21.0),
        );
        let room = words
            .with("in-room", &[("room", &connection.address.room()), ("count", &status.players)]);
        ui.label(RichText::new(room).small().color(MUTED));
        RoomPanel::safety(ui, client, profile);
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
                    let (mark, colour) = match score.seat {
                        seat if seat == status.seat => ("▶ ", GOLD),
                        seat => ("", if client.is_away(seat) { MUTED } else { TEXT }),
                    };
                    let age = score.age.map_or("?".into(), |age| format!("{age:.0} s"));
                    row(
                        ui,
                        [
                            format!("{mark}{}", name_of(client, score.seat, profile)),
                            score.points.to_string(),
                            age,
                        ],
                        colour,
                    );
                }
            },
        );
        ui.horizontal_wrapped(|ui| {
            panel.shows_menu |= ui.small_button(words.get("menu")).clicked();
            panel.link_button(ui, true, connection, profile);
            self.shows_areas ^= ui
                .add(Button::new(words.get("areas")).small().selected(self.shows_areas))
                .clicked();
        });
        panel.copied_link(ui, connection, profile);
    }

    fn read_outs(&self, ui: &mut Ui, client: &Client, profile: &Profile) {
        let Some((client_world, status)) = self.client_world.as_ref().zip(client.status()) else {
            return;
        };
        let (own, c) = (client_world.own(), client_world.world().c());
        let age = client.rules().map_or(0.0, |rules| rules.age());
        let mut rows = vec![
            ("speed", speed_text(own.frame.velocity.beta().length() * c, c), CYAN),
            ("gamma", quantity(own.frame.velocity.gamma(), ""), CYAN),
            ("own-time", quantity(own.tau, "s"), GOLD),
            ("world-time", quantity(age + own.frame.origin.time, "s"), TEXT),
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

    fn hints(&mut self, ui: &mut Ui, client: &Client, profile: &Profile) {
        let (words, is_tag, is_side_view) = (&profile.words, is_tag(client), self.is_side_view());
        ui.set_width(panel_widths(ui.ctx())[2]);
        // A puzzle's own text asks for what cannot be won here.
        let level =
            client.rules().map(|rules| rules.level()).filter(|level| level.hints().is_empty());
        if let Some(text) = &level.and_then(|level| level.text()) {
            ui.label(profile.level_text(text, is_side_view));
        }
        self.controls.touches.buttons.clear();
        let has_route = !self.route.is_empty();
        if profile.device == Device::Touch {
            let jump =
                if is_tag { words.get("hint-fire") } else { profile.button_label(Action::Jump) };
            let others = [Action::Use, Action::Grapple, Action::ReelIn, Action::ReelOut]
                .into_iter()
                .filter(|_| !is_tag);
            let route =
                [Action::RunRoute, Action::RemoveWaypoint].into_iter().filter(|_| has_route);
            let labelled = |action| (action, profile.button_label(action));
            let buttons = [labelled(Action::Brake), (Action::Jump, jump)]
                .into_iter()
                .chain(others.chain(route).map(labelled));
            return touch_buttons(ui, &mut self.controls.touches, buttons);
        }
        let single =
            |is_shown, action| (is_shown, profile.control(action), profile.action_label(action));
        let gesture = |is_shown, name| {
            (is_shown, profile.gesture(name, false), words.get(&format!("hint-{name}")))
        };
        let (thrust, is_keyboard) =
            (thrust_hint(profile, is_side_view), profile.device == Device::Keyboard);
        let reel =
            [Action::ReelIn, Action::ReelOut].map(|action| profile.control(action)).join(", ");
        let hints = [
            (true, thrust.0, words.get(thrust.1)),
            single(true, Action::Brake),
            gesture(is_tag, "fire"),
            gesture(!is_tag, "cruise"),
            gesture(true, "waypoint"),
            single(has_route, Action::RunRoute),
            gesture(is_keyboard, "speed"),
            single(!is_tag, Action::Jump),
            single(true, Action::Grapple),
            (true, reel, words.get("hint-reel")),
            single(!is_tag, Action::Use),
            gesture(is_keyboard, "zoom"),
            (is_keyboard, profile.control(Action::Contacts), words.get("hint-areas")),
            gesture(true, "menu"),
        ];
        hint_row(
            ui,
            hints.into_iter().filter(|hint| hint.0).map(|(_, keys, meaning)| (keys, meaning)),
        );
    }
}
