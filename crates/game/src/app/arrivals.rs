//! Files and links that come in while the game runs.

use super::{App, Screen};
use crate::platform::Arrival;
use crate::screen::Origin;
use eframe::egui::{Context, Event};
use propertime_level::{FileError, Level, Link, Replay};
use std::path::{Path, PathBuf};

/// The last replay file that was opened. Its level may be opened after it.
pub struct LooseReplay {
    name: String,
    text: String,
    /// Whether the level that was open then could take it.
    is_taken: bool,
}

fn is_replay(name: &str, text: &str) -> bool {
    let file = text.trim_start_matches('\u{feff}').parse::<toml::Table>();
    name.ends_with(".replay.toml")
        || file.is_ok_and(|file| file.contains_key("input") || file.keys().eq(["format"]))
}

impl App {
    pub(super) fn take_arrivals(&mut self, context: &Context) {
        let mut arrivals = self.file_exchange.attend(context, &self.profile.words);
        if !context.text_edit_focused() {
            let pasted = |event: &Event| match event {
                Event::Paste(text) => Some(Arrival::Pasted(text.trim().into())),
                _ => None,
            };
            context.input(|input| arrivals.extend(input.events.iter().filter_map(pasted)));
        }
        // A level that is dropped with its replay comes first.
        arrivals.sort_by_cached_key(
            |arrival| matches!(arrival, Arrival::File { name, text: Ok(text), .. } if is_replay(name, text)),
        );
        for arrival in arrivals {
            context.request_repaint();
            match arrival {
                Arrival::Navigated(address) => self.navigate(context, &address),
                _ if self.is_in_room() => {}
                Arrival::File { name, path, text } => {
                    let opened = text.and_then(|text| self.open_file(&name, path, &text));
                    opened.unwrap_or_else(|error| self.profile.report(&error));
                }
                Arrival::Pasted(text) => self.open_link(&text),
                Arrival::Saved(path) => {
                    if let Some(editor) = &mut self.editor {
                        editor.note_saved(path, &mut self.profile);
                    }
                }
            }
        }
    }

    /// Follows a link to a level or to a room, and passes over any other text.
    pub(super) fn open_link(&mut self, address: &str) {
        let is_room = address.contains("#room=") || address.contains("/room/");
        if Link::is_in(address) {
            match Link::parse(address) {
                Ok(link) => self.follow(&link),
                Err(error) => self.profile.notice = Some(self.profile.words.fixed(error)),
            }
        } else if let Some(room) = address.parse().ok().filter(|_| is_room) {
            self.open_lobby(Some(&room), propertime_net::Hello::default());
        }
    }

    pub fn follow(&mut self, link: &Link) {
        let name = self.profile.words.get("link");
        let opened = Level::parse(&name, &link.level).and_then(|level| {
            let replay =
                Replay::for_level(&name, link.replay.as_deref().unwrap_or("format = 1"), &level)?;
            if let Some(stage) = self.play(level, Origin::Elsewhere, Some(link)) {
                if link.replay.is_some() || link.tau > 0.0 {
                    stage.session.watch(&replay, Some(link.tau));
                }
                stage.session.sight = link.sight.unwrap_or(stage.session.sight);
                stage.solution = link.replay.is_some().then_some(replay);
            }
            Ok(())
        });
        opened.unwrap_or_else(|error| self.profile.report(&error));
    }

    /// Opens a level in the editor. Without a `solution`, the one beside its file is taken.
    pub fn edit(
        &mut self,
        name: &str,
        text: &str,
        path: Option<PathBuf>,
        solution: Option<String>,
    ) {
        self.open_editor().open(name, text, path, solution);
    }

    fn open_file(
        &mut self,
        name: &str,
        path: Option<PathBuf>,
        text: &str,
    ) -> Result<(), FileError> {
        if is_replay(name, text) {
            return self.open_replay(name, text);
        }
        let origin = path.clone().map_or(Origin::Elsewhere, Origin::File);
        let is_reload =
            path.is_some() && self.stage.as_ref().is_some_and(|stage| stage.origin == origin);
        if matches!(self.screen, Screen::Editor) {
            self.edit(name, text, path, None);
        } else {
            let level = Level::parse(name, text)?;
            if level.world().default_observer().is_none() {
                return Err(FileError::new(name, self.profile.words.get("nothing-to-play")));
            }
            let before = self.stage.take_if(|_| is_reload);
            if let Some((stage, before)) = self.play(level, origin, None).zip(before) {
                stage.look_as(&before);
            }
            self.file_exchange.watch(path);
        }
        let own_replay = Path::new(name).with_extension("replay.toml");
        let belongs = |replay: &LooseReplay| {
            !replay.is_taken || Path::new(&replay.name).file_name() == own_replay.file_name()
        };
        let replay = self.loose_replay.take().filter(|replay| !is_reload && belongs(replay));
        if is_reload || replay.is_some() {
            // It was about the file as it was, or about the replay that had no level.
            self.profile.notice = None;
        }
        replay.map_or(Ok(()), |replay| self.open_replay(&replay.name, &replay.text))
    }

    fn open_replay(&mut self, name: &str, text: &str) -> Result<(), FileError> {
        // Whether it is a replay at all does not depend on the speed of light.
        Replay::parse(name, text, 1.0)?;
        let words = &self.profile.words;
        let taken = match (&mut self.editor, &self.screen, &mut self.stage) {
            (Some(editor), Screen::Editor, _) => editor.offer_solution(name, text, words),
            (_, _, Some(stage)) => Replay::for_level(name, text, &stage.session.level)
                .map(|replay| {
                    stage.session.watch(&replay, None);
                    (stage.solution, self.screen) = (Some(replay), Screen::Stage);
                })
                .map_err(|error| words.phrase(&error)),
            _ => Err(words.with("replay-alone", &[("name", &name)])),
        };
        self.loose_replay =
            Some(LooseReplay { name: name.into(), text: text.into(), is_taken: taken.is_ok() });
        if let Err(cause) = taken {
            self.profile.notice = Some(format!("{cause}\n{}", words.get("replay-kept")));
        }
        Ok(())
    }
}
