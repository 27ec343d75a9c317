//! A browser's address and history. Each screen has an address, and a tab remembers the play at each, so
//! that a reload, Back and Forward lose nothing.

use super::{App, Screen};
use crate::online::page_address;
use crate::platform::{self, IS_BROWSER};
use crate::screen::{Navigate, Origin};
use eframe::egui::Context;
use propertime::Sight;
use propertime_level::{Level, Link, Replay, Shipped};
use propertime_net::RoomAddress;
use serde::{Deserialize, Serialize};
use std::hash::{DefaultHasher, Hash, Hasher};

const PLAY: &str = "#play=";
const TRY: &str = "#try";
const PAGES: [(&str, Navigate); 6] = [
    ("", Navigate::Title),
    ("#levels", Navigate::Map),
    ("#lab", Navigate::Lab),
    ("#settings", Navigate::Settings),
    ("#editor", Navigate::Editor),
    ("#together", Navigate::Lobby),
];

/// A play in progress, as kept in the tab's session storage.
#[derive(Serialize, Deserialize)]
struct Bookmark {
    replay: String,
    tau: f64,
    is_seen: bool,
    is_watching: bool,
}

/// The URL fragment for playing `level`; empty on a desktop. A level that is neither built in nor
/// the editor's is encoded in the fragment itself, unless it is too large for a link.
pub fn fragment_of(level: &Level, origin: &Origin, link: Option<&Link>) -> String {
    match origin {
        _ if !IS_BROWSER => String::new(),
        Origin::Shipped(shipped) => format!("{PLAY}{}", shipped.id()),
        Origin::Editor => TRY.into(),
        _ => link.unwrap_or(&Link::new(level.source())).to_address("").unwrap_or_default(),
    }
}

/// The storage key of a play. It hashes the level as well as the fragment, because every level that
/// is tried from the editor has the same fragment.
fn bookmark_key(fragment: &str, level: &Level) -> String {
    let mut hasher = DefaultHasher::new();
    (fragment, propertime_level::without_comments(level.source())).hash(&mut hasher);
    format!("play {:x}", hasher.finish())
}

impl App {
    fn fragment(&self) -> String {
        let page = match (&self.screen, &self.play_screen) {
            (_, Some(play_screen)) => return play_screen.fragment.clone(),
            (Screen::Lobby(lobby, room), _) => {
                let address = room.as_ref().map(|room| room.address()).or(lobby.linked().cloned());
                // A fragment can name a room only on the page's own server.
                let is_own = |address: &RoomAddress| {
                    page_address()
                        .is_some_and(|page| page.beside(address.room()).as_ref() == Ok(address))
                };
                match address.filter(is_own) {
                    Some(address) => return format!("#room={}", address.room()),
                    None => Navigate::Lobby,
                }
            }
            (Screen::Lesson(lesson), _) if lesson.origin == Origin::Editor => return TRY.into(),
            (Screen::Lesson(_), _) => {
                return self
                    .lesson_address
                    .as_ref()
                    .map(|address| address.1.clone())
                    .unwrap_or_default();
            }
            (Screen::Map(_), _) => Navigate::Map,
            (Screen::Lab(_), _) => Navigate::Lab,
            (Screen::Settings(_), _) => Navigate::Settings,
            (Screen::Editor, _) => Navigate::Editor,
            _ => Navigate::Title,
        };
        PAGES.iter().find(|known| known.1 == page).map_or("", |known| known.0).into()
    }

    /// Adds an entry to the browser's history if the current screen's fragment has changed. A lesson's settings only replace its entry.
    pub(super) fn push_history_entry(&mut self, context: &Context) {
        let is_same_lesson =
            self.lesson_address.is_some() && matches!(self.screen, Screen::Lesson(_));
        // Browsers limit how often the address may change, so a drag does so only at its end.
        if !is_same_lesson || !context.input(|input| input.pointer.any_down()) {
            self.update_lesson_address();
        }
        let fragment = self.fragment();
        if fragment != self.shown_fragment {
            platform::show_fragment(&fragment, !is_same_lesson);
            self.shown_fragment = fragment;
        }
    }

    fn update_lesson_address(&mut self) {
        let (Screen::Lesson(lesson), true) = (&self.screen, IS_BROWSER) else {
            return self.lesson_address = None;
        };
        let link = lesson.link();
        if self.lesson_address.as_ref().is_none_or(|address| address.0 != link) {
            self.lesson_address = Some((link.clone(), link.to_address("").unwrap_or_default()));
        }
    }

    /// Opens the screen at the address that the page now has.
    pub(super) fn navigate(&mut self, context: &Context, address: &str) {
        let fragment = address.find('#').map_or("", |start| &address[start..]);
        if !self.is_in_room() {
            self.go(context, Navigate::Title);
            if let Some(shipped) = fragment.strip_prefix(PLAY).and_then(Shipped::named) {
                self.go(context, Navigate::Level(shipped));
            } else if fragment == TRY {
                self.open_editor();
                self.go(context, Navigate::Try { watches: false });
            } else if let Some(&(_, page)) = PAGES.iter().find(|page| page.0 == fragment) {
                self.go(context, page);
            } else {
                self.open_link(address);
            }
            self.restore_bookmark();
        }
        self.update_lesson_address();
        self.shown_fragment = self.fragment();
        platform::show_fragment(&self.shown_fragment, false);
    }

    /// Bookmarks the play in progress, so that a reload or Back returns to it. Browser only.
    pub fn save_bookmark(&self) {
        let Some(play_screen) = self.play_screen.as_ref().filter(|_| IS_BROWSER) else { return };
        let session = &play_screen.session;
        let bookmark = Bookmark {
            replay: session.replay(),
            // A finished play resumes just past its end, so that rounding cannot lose the outcome.
            tau: session.player_tau() + if session.is_over() { 1e-9 } else { 0.0 },
            is_seen: session.sight == Sight::Seen,
            is_watching: session.is_watching(),
        };
        // If c was changed, store nothing: the level reloads with its own c, and the inputs would
        // not fit.
        let text = toml::to_string(&bookmark).ok().filter(|_| !play_screen.tools.has_changed_c());
        platform::set_session_item(
            &bookmark_key(&play_screen.fragment, &session.level),
            &text.unwrap_or_default(),
        );
    }

    fn restore_bookmark(&mut self) -> Option<()> {
        let play_screen = self.play_screen.as_mut()?;
        let text = platform::session_item(&bookmark_key(
            &play_screen.fragment,
            &play_screen.session.level,
        ))?;
        let (bookmark, session) =
            (toml::from_str::<Bookmark>(&text).ok()?, &mut play_screen.session);
        let replay = Replay::for_level("replay", &bookmark.replay, &session.level).ok()?;
        session.sight = if bookmark.is_seen { Sight::Seen } else { Sight::Now };
        match bookmark.tau {
            tau if bookmark.is_watching => session.watch(&replay, Some(tau)),
            0.0 => session.restart(),
            tau => session.resume(&replay, tau),
        }
        Some(())
    }
}
