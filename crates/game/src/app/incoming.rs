//! Handles the files, pasted links and address changes that come in while the game runs.

use super::{App, Screen};
use crate::platform::Incoming;
use crate::screen::Origin;
use eframe::egui::{Context, Event};
use propertime_level::{FileError, Level, Link, Replay};
use std::path::{Path, PathBuf};

/// The last replay file that was opened, kept in case its level is opened after it.
pub struct RecentReplay {
    name: String,
    text: String,
    /// Whether the level that was open at the time accepted the replay.
    was_accepted: bool,
}

fn is_replay(name: &str, text: &str) -> bool {
    let file = text.trim_start_matches('\u{feff}').parse::<toml::Table>();
    name.ends_with(".replay.toml")
        || file.is_ok_and(|file| file.contains_key("input") || file.keys().eq(["format"]))
}

impl App {
    pub(super) fn handle_incoming(&mut self, context: &Context) {
        let mut incoming = self.file_exchange.poll(context, &self.profile.words);
        if !context.text_edit_focused() {
            let pasted = |event: &Event| match event {
                Event::Paste(text) => Some(Incoming::Pasted(text.trim().into())),
                _ => None,
            };
            context.input(|input| incoming.extend(input.events.iter().filter_map(pasted)));
        }
        // Sort replays last, so that a level that is dropped together with its replay opens first.
        incoming.sort_by_cached_key(
            |item| matches!(item, Incoming::File { name, text: Ok(text), .. } if is_replay(name, text)),
        );
        for item in incoming {
            context.request_repaint();
            match item {
                Incoming::Navigated(address) => self.navigate(context, &address),
                _ if self.is_in_room() => {}
                Incoming::File { name, path, text } => {
                    let opened = text.and_then(|text| self.open_file(&name, path, &text));
                    opened.unwrap_or_else(|error| self.profile.report(&error));
                }
                Incoming::Pasted(text) => self.open_link(&text),
                Incoming::Saved(path) => {
                    if let Some(editor) = &mut self.editor {
                        editor.mark_saved(path, &mut self.profile);
                    }
                }
            }
        }
    }

    /// Opens a link to a level or to a room, and ignores any other text.
    pub(super) fn open_link(&mut self, address: &str) {
        let is_room = address.contains("#room=") || address.contains("/room/");
        if Link::looks_like_link(address) {
            match Link::parse(address) {
                Ok(link) => self.open_level_link(&link),
                Err(error) => self.profile.notice = Some(self.profile.words.fixed(error)),
            }
        } else if let Some(room) = address.parse().ok().filter(|_| is_room) {
            self.open_lobby(Some(&room), propertime_net::Hello::default());
        }
    }

    pub fn open_level_link(&mut self, link: &Link) {
        let name = self.profile.words.get("link");
        let opened = Level::parse(&name, &link.level).and_then(|level| {
            let replay =
                Replay::for_level(&name, link.replay.as_deref().unwrap_or("format = 1"), &level)?;
            if let Some(play_screen) = self.play(level, Origin::Elsewhere, Some(link)) {
                if link.replay.is_some() || link.tau > 0.0 {
                    play_screen.session.watch(&replay, Some(link.tau));
                }
                play_screen.session.sight = link.sight.unwrap_or(play_screen.session.sight);
                play_screen.solution = link.replay.is_some().then_some(replay);
            }
            Ok(())
        });
        opened.unwrap_or_else(|error| self.profile.report(&error));
    }

    /// Opens a level in the editor. Without a `solution`, the replay file beside `path` is used.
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
        let open = match &self.screen {
            Screen::Lesson(lesson) => Some(&lesson.origin),
            _ => None,
        };
        let is_reload = path.is_some()
            && self.play_screen.as_ref().map(|play_screen| &play_screen.origin).or(open)
                == Some(&origin);
        if matches!(self.screen, Screen::Editor) {
            self.edit(name, text, path, None);
        } else {
            let level = Level::parse(name, text)?;
            if level.world().default_observer().is_none() && level.steps().is_empty() {
                return Err(FileError::new(name, self.profile.words.get("nothing-to-play")));
            }
            let before = self.play_screen.take_if(|_| is_reload);
            if let Some((play_screen, before)) = self.play(level, origin, None).zip(before) {
                play_screen.keep_view_of(&before);
            }
            self.file_exchange.watch(path);
        }
        let own_replay = Path::new(name).with_extension("replay.toml");
        let belongs = |replay: &RecentReplay| {
            !replay.was_accepted || Path::new(&replay.name).file_name() == own_replay.file_name()
        };
        let replay = self.recent_replay.take().filter(|replay| !is_reload && belongs(replay));
        if is_reload || replay.is_some() {
            // Any notice is stale: it was about the file's old text, or the replay's lack of a level.
            self.profile.notice = None;
        }
        replay.map_or(Ok(()), |replay| self.open_replay(&replay.name, &replay.text))
    }

    fn open_replay(&mut self, name: &str, text: &str) -> Result<(), FileError> {
        // Whether it is a replay at all does not depend on the speed of light.
        Replay::parse(name, text, 1.0)?;
        let words = &self.profile.words;
        let accepted = match (&mut self.editor, &self.screen, &mut self.play_screen) {
            (Some(editor), Screen::Editor, _) => editor.offer_solution(name, text, words),
            (_, _, Some(play_screen)) => Replay::for_level(name, text, &play_screen.session.level)
                .map(|replay| {
                    play_screen.session.watch(&replay, None);
                    (play_screen.solution, self.screen) = (Some(replay), Screen::Play);
                })
                .map_err(|error| words.phrase(&error)),
            _ => Err(words.with("replay-alone", &[("name", &name)])),
        };
        self.recent_replay = Some(RecentReplay {
            name: name.into(),
            text: text.into(),
            was_accepted: accepted.is_ok(),
        });
        if let Err(cause) = accepted {
            self.profile.notice = Some(format!("{cause}\n{}", words.get("replay-kept")));
        }
        Ok(())
    }
}
