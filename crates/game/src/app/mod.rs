//! Which screen is up, and what all screens share.

mod arrivals;
mod frame;

use crate::editor::Editor;
use crate::lab::Lab;
use crate::online::{Lobby, Online};
use crate::platform::{self, Courier};
use crate::play::{Pad, Session};
use crate::profile::Profile;
use crate::screen::{Go, Map, Origin, SettingsPage, Share, Stage, Title, pause_menu};
use crate::sound::Speaker;
use crate::theme;
use eframe::egui::{Context, Frame, Id, Key, Modal, Ui, Vec2, ViewportCommand};
use propertime_level::{Best, Level};
use propertime_net::{Hello, RoomAddress};

enum Screen {
    Title(Title),
    Map(Map),
    Lab(Box<Lab>),
    Settings(SettingsPage),
    Editor,
    /// The form, and the room once it has been joined.
    Lobby(Box<Lobby>, Option<Box<Online>>),
    Stage,
    PauseMenu,
}

pub struct App {
    screen: Screen,
    /// The level that is being played, also while a menu is over it.
    stage: Option<Stage>,
    /// From its first use on.
    editor: Option<Editor>,
    share: Option<Share>,
    profile: Profile,
    pub courier: Courier,
    speaker: Option<Speaker>,
    pad: Option<Pad>,
    stick: Option<Vec2>,
    /// Whether the user has pressed anything yet.
    is_woken: bool,
}

impl App {
    pub fn new(profile: Profile) -> Self {
        Self {
            screen: Screen::Title(Title::default()),
            stage: None,
            editor: None,
            share: None,
            profile,
            courier: Courier::default(),
            speaker: None,
            pad: None,
            stick: None,
            is_woken: false,
        }
    }

    fn play(&mut self, level: Level, origin: Origin) -> Option<&mut Stage> {
        match Session::new(level) {
            Ok(session) => {
                self.courier.watch(None);
                (self.screen, self.share) = (Screen::Stage, None);
                return Some(self.stage.insert(Stage::new(session, origin)));
            }
            Err(error) => self.profile.notice = Some(error.to_string()),
        }
        None
    }

    pub fn open_editor(&mut self) -> &mut Editor {
        self.courier.watch(None);
        platform::show_fragment(arrivals::EDITOR_FRAGMENT);
        (self.screen, self.stage) = (Screen::Editor, None);
        self.editor.get_or_insert_with(|| Editor::resume(&mut self.profile))
    }

    pub fn open_lobby(&mut self, address: Option<&RoomAddress>, hello: Hello) {
        self.courier.watch(None);
        (self.screen, self.stage) =
            (Screen::Lobby(Box::new(Lobby::new(address, hello, &self.profile)), None), None);
    }

    fn go(&mut self, context: &Context, go: Go) {
        self.stage.iter_mut().for_each(Stage::suspend);
        if matches!(go, Go::Title | Go::Map) {
            self.stage = None;
            self.courier.watch(None);
            platform::show_fragment("");
        }
        context.request_repaint();
        match go {
            Go::Map => self.screen = Screen::Map(Map::new()),
            Go::Lobby => self.open_lobby(None, Hello::default()),
            Go::Lab => self.screen = Screen::Lab(Box::default()),
            Go::Settings => self.screen = Screen::Settings(SettingsPage::default()),
            Go::Stage if self.stage.is_some() => self.screen = Screen::Stage,
            Go::PauseMenu if self.stage.is_some() => self.screen = Screen::PauseMenu,
            Go::Title | Go::Stage | Go::PauseMenu => self.screen = Screen::Title(Title::default()),
            Go::Level(shipped) => {
                if let Ok(level) = shipped.level() {
                    self.play(level, Origin::Shipped(shipped));
                }
            }
            Go::Editor => {
                let played = self.stage.take().filter(|stage| stage.origin != Origin::Editor);
                let editor = self.open_editor();
                if let Some(Stage { session, origin, .. }) = played {
                    // The file as it is on disk, with its own line endings.
                    let text =
                        origin.path().and_then(|path| propertime_level::files::read(&path).ok());
                    editor.open(text.as_deref().unwrap_or(session.level.source()), origin.path());
                }
            }
            Go::Try { watches } => {
                let Some((level, solution)) = self.editor.as_ref().and_then(Editor::level) else {
                    return;
                };
                if let Some((stage, replay)) =
                    self.play(level, Origin::Editor).zip(solution.filter(|_| watches))
                {
                    stage.session.watch(&replay, None);
                }
            }
            Go::Share => {
                if let Some(stage) = &mut self.stage {
                    stage.session.pause();
                }
                let draft = || Some(Share::of_level(self.editor.as_ref()?.level()?));
                self.share = self
                    .stage
                    .as_ref()
                    .map(|stage| Share::of_play(stage, &self.profile))
                    .or_else(draft);
            }
            Go::OpenFile => self.courier.ask_for_file(context),
            Go::Quit => context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let is_covered = self.share.is_some() || self.profile.notice.is_some();
        let go = self.show_screen(ui, is_covered);
        self.note_win();
        self.share.take_if(|share| !share.show(&context, &mut self.profile, &mut self.courier));
        self.take_arrivals(&context);
        // Not in the middle of dragging a slider.
        if !ui.input(|input| input.pointer.any_down()) {
            self.profile.store();
            if let Some(editor) = &mut self.editor {
                editor.keep(&mut self.profile);
            }
        }
        self.show_notice(&context);
        self.play_sound();
        if let Some(go) = go {
            self.go(&context, go);
        }
    }

    fn show_screen(&mut self, ui: &mut Ui, is_covered: bool) -> Option<Go> {
        let profile = &mut self.profile;
        let escapes = !is_covered && ui.input(|input| input.key_pressed(Key::Escape));
        let page = Frame::new().inner_margin(18);
        match (&mut self.screen, &mut self.stage) {
            (Screen::Title(title), _) => title.show(ui, profile),
            (Screen::Map(map), _) => {
                page.show(ui, |ui| map.show(ui, profile)).inner.or(escapes.then_some(Go::Title))
            }
            (Screen::Lab(lab), _) => {
                (page.show(ui, |ui| lab.show(ui, profile)).inner || escapes).then_some(Go::Title)
            }
            (Screen::Settings(settings), _) => page
                .show(ui, |ui| settings.show(ui, profile, self.speaker.is_some()))
                .inner
                .then_some(Go::PauseMenu),
            (Screen::Lobby(lobby, room @ None), _) => {
                let joined = page.show(ui, |ui| lobby.show(ui, profile)).inner;
                let go = joined.map(|online| *room = online.map(Box::new)).err();
                if let Some(online) = room {
                    platform::show_fragment(&online.fragment());
                    ui.ctx().request_repaint();
                }
                go.or(escapes.then_some(Go::Title))
            }
            (Screen::Lobby(lobby, room), _) => {
                lobby.error = room.as_mut()?.show(ui, profile, self.stick)?;
                *room = None;
                platform::show_fragment("");
                ui.ctx().request_repaint();
                None
            }
            (Screen::Editor, _) => self.editor.as_mut()?.show(ui, profile, &mut self.courier),
            (Screen::Stage, Some(stage)) if !is_covered => stage.show(ui, profile, self.stick),
            (_, stage) => {
                let stage = stage.as_mut()?;
                stage.suspend();
                stage.paint(ui, profile);
                (!is_covered)
                    .then(|| pause_menu(ui.ctx(), profile).or(escapes.then_some(Go::Stage)))?
            }
        }
    }

    fn note_win(&mut self) {
        let Some(Stage { session, origin, .. }) = &self.stage else { return };
        match (session.win().filter(|_| !session.is_watching()), origin) {
            (Some(win), Origin::Shipped(level)) => self
                .profile
                .save
                .record(level.id(), Best { own_time: win.tau, world_time: win.time }),
            (Some(_), Origin::Editor) => {
                if let Some(editor) = &mut self.editor {
                    editor.record(session.replay());
                }
            }
            _ => {}
        }
    }

    fn show_notice(&mut self, context: &Context) {
        let Profile { notice, words, .. } = &mut self.profile;
        notice.take_if(|notice| {
            let contents = |ui: &mut Ui| {
                ui.set_width(480.0);
                ui.label(notice.as_str());
                ui.button(words.get("dismiss")).clicked()
            };
            let modal =
                Modal::new(Id::unique("notice")).frame(theme::panel()).show(context, contents);
            modal.inner || modal.should_close()
        });
    }
}
