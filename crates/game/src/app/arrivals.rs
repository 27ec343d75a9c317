//! Files and links that come in while the game runs.

use super::{App, Screen};
use crate::platform::Arrival;
use crate::screen::Origin;
use eframe::egui::{Context, Event};
use propertime_level::{FileError, Level, Link, Replay};
use std::path::PathBuf;

pub const EDITOR_FRAGMENT: &str = "#editor";

fn is_replay(name: &str, text: &str) -> bool {
    let file = text.trim_start_matches('\u{feff}').parse::<toml::Table>();
    name.ends_with(".replay.toml")
        || file.is_ok_and(|file| file.contains_key("input") || file.keys().eq(["format"]))
}

impl App {
    pub(super) fn take_arrivals(&mut self, context: &Context) {
        let mut arrivals = self.courier.attend(context, &self.profile.words);
        if !context.text_edit_focused() {
            let pasted = |event: &Event| {
                if let Event::Paste(text) = event {
                    Some(Arrival::Address(text.trim().into()))
                } else {
                    None
                }
            };
            context.input(|input| arrivals.extend(input.events.iter().filter_map(pasted)));
        }
        // A slip of the hand must not cost a player its ship.
        if matches!(self.screen, Screen::Lobby(_, Some(_))) {
            return;
        }
        // A level that is dropped with its replay comes first.
        arrivals.sort_by_cached_key(
            |arrival| matches!(arrival, Arrival::File { name, text: Ok(text), .. } if is_replay(name, text)),
        );
        for arrival in arrivals {
            context.request_repaint();
            match arrival {
                Arrival::File { name, path, text } => {
                    let opened = text.and_then(|text| self.open_file(&name, path, &text));
                    self.complain(opened);
                }
                Arrival::Address(address) => self.open_address(&address),
                Arrival::Saved(path) => {
                    if let Some(editor) = &mut self.editor {
                        editor.note_saved(path.clone(), &mut self.profile);
                    }
                }
            }
        }
    }

    fn complain(&mut self, outcome: Result<(), FileError>) {
        outcome.unwrap_or_else(|error| self.profile.notice = Some(error.to_string()));
    }

    fn open_address(&mut self, address: &str) {
        if address.ends_with(EDITOR_FRAGMENT) {
            self.open_editor();
        } else if let Some(room) = address
            .parse()
            .ok()
            .filter(|_| address.contains("#room=") || address.contains("/room/"))
        {
            self.open_lobby(Some(&room), propertime_net::Hello::default());
        } else if Link::is_in(address) {
            match Link::parse(address) {
                Ok(link) => self.follow(&link),
                Err(error) => self.profile.notice = Some(self.profile.words.link_error(error)),
            }
        }
    }

    pub fn follow(&mut self, link: &Link) {
        let opened = Level::parse("link", &link.level).and_then(|level| {
            let replay = link.replay.as_deref().unwrap_or("format = 1");
            let replay = fitting(&level, "link", replay)?;
            if let Some(stage) = self.play(level, Origin::Elsewhere) {
                if link.replay.is_some() || link.tau > 0.0 {
                    stage.session.watch(&replay, Some(link.tau));
                }
                stage.session.sight = link.sight.unwrap_or(stage.session.sight);
            }
            Ok(())
        });
        self.complain(opened);
    }

    fn open_file(
        &mut self,
        name: &str,
        path: Option<PathBuf>,
        text: &str,
    ) -> Result<(), FileError> {
        match (&mut self.editor, &self.screen, &mut self.stage) {
            (Some(editor), Screen::Editor, _) if is_replay(name, text) => {
                editor.record(text.into())
            }
            (Some(editor), Screen::Editor, _) => editor.open(text, path),
            (_, _, Some(stage)) if is_replay(name, text) => {
                let replay = fitting(&stage.session.level, name, text)?;
                stage.session.watch(&replay, None);
                self.screen = Screen::Stage;
            }
            _ => {
                let (level, origin) = (
                    Level::parse(name, text)?,
                    path.clone().map_or(Origin::Elsewhere, Origin::File),
                );
                if level.world().default_observer().is_none() {
                    return Err(FileError::new(name, self.profile.words.get("nothing-to-play")));
                }
                let before = self.stage.take_if(|stage| stage.origin == origin && path.is_some());
                if let Some((stage, before)) = self.play(level, origin).zip(before) {
                    stage.look_as(&before);
                    // It was about the file as it was.
                    self.profile.notice = None;
                }
                self.courier.watch(path);
            }
        }
        Ok(())
    }
}

/// The replay, if the level's player can take all its inputs.
fn fitting(level: &Level, name: &str, text: &str) -> Result<Replay, FileError> {
    let replay = Replay::parse(name, text, level.c())?;
    replay.feed(&mut level.world()).map(|()| replay)
}
