//! Which screen is up, and what all screens share.

mod address;
mod arrivals;
mod frame;

use crate::editor::Editor;
use crate::input::{self, Pad, PadReport, WindowFocus};
use crate::lab::Lab;
use crate::online::{Lobby, Online};
use crate::platform::FileExchange;
use crate::play::Session;
use crate::profile::Profile;
use crate::screen::{Go, Map, Origin, SettingsPage, Share, Stage, pause_menu, title_screen};
use crate::sound::Speaker;
use crate::theme;
use eframe::egui::{Context, Frame, Id, Modal, Ui, ViewportCommand};
use propertime_level::{Best, Level, Link, Replay};
use propertime_net::{Hello, RoomAddress};

enum Screen {
    Title,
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
    pub file_exchange: FileExchange,
    loose_replay: Option<arrivals::LooseReplay>,
    /// What a browser's address was last known to end in.
    shown_fragment: String,
    focus: WindowFocus,
    speaker: Option<Speaker>,
    pad: Option<Pad>,
    pad_report: PadReport,
    next_pad_poll: Option<std::time::Duration>,
    /// Whether the user has pressed anything yet.
    is_woken: bool,
}

impl App {
    pub fn new(profile: Profile) -> Self {
        Self {
            screen: Screen::Title,
            stage: None,
            editor: None,
            share: None,
            profile,
            file_exchange: FileExchange::default(),
            loose_replay: None,
            shown_fragment: String::new(),
            focus: WindowFocus::default(),
            speaker: None,
            pad: None,
            pad_report: PadReport::default(),
            next_pad_poll: None,
            is_woken: false,
        }
    }

    /// `link` is the one that the level came in, if any.
    fn play(&mut self, level: Level, origin: Origin, link: Option<&Link>) -> Option<&mut Stage> {
        let fragment = address::fragment_of(&level, &origin, link);
        match Session::new(level) {
            Ok(session) => {
                self.remember_play();
                self.file_exchange.watch(None);
                (self.screen, self.share) = (Screen::Stage, None);
                let stage = self.stage.insert(Stage::new(session, origin));
                stage.fragment = fragment;
                return Some(stage);
            }
            Err(error) => self.profile.notice = Some(self.profile.words.phrase(&error)),
        }
        None
    }

    /// A slip of the hand must not cost a player its ship, so nothing is opened then.
    fn is_in_room(&self) -> bool {
        matches!(self.screen, Screen::Lobby(_, Some(_)))
    }

    pub fn open_editor(&mut self) -> &mut Editor {
        self.file_exchange.watch(None);
        (self.screen, self.stage) = (Screen::Editor, None);
        self.editor.get_or_insert_with(|| Editor::resume(&mut self.profile))
    }

    /// Opens the level that was being played in the editor, with the solution that it came with.
    fn edit_played(&mut self, Stage { session, origin, solution, .. }: Stage) {
        let solution = match origin {
            Origin::Shipped(shipped) => {
                solution.or(shipped.solution(session.level.c()).ok().flatten())
            }
            _ => solution,
        };
        // The file as it is on disk, with its own line endings.
        let path = origin.path();
        let text = path.as_ref().and_then(|path| propertime_level::files::read(path).ok());
        let name = path.as_ref().map_or(String::new(), |path| path.display().to_string());
        let solution = solution.as_ref().map(Replay::source).map(String::from);
        self.edit(&name, text.as_deref().unwrap_or(session.level.source()), path, solution);
    }

    pub fn open_lobby(&mut self, address: Option<&RoomAddress>, hello: Hello) {
        self.file_exchange.watch(None);
        (self.screen, self.stage) =
            (Screen::Lobby(Box::new(Lobby::new(address, hello, &self.profile)), None), None);
    }

    fn go(&mut self, context: &Context, go: Go) {
        self.stage.iter_mut().for_each(Stage::suspend);
        self.remember_play();
        if matches!(go, Go::Title | Go::Map) {
            (self.stage, self.share) = (None, None);
            self.file_exchange.watch(None);
        }
        context.request_repaint();
        match go {
            Go::Map => self.screen = Screen::Map(Map::new()),
            Go::Lobby => self.open_lobby(None, Hello::default()),
            Go::Lab => self.screen = Screen::Lab(Box::default()),
            Go::Settings => self.screen = Screen::Settings(SettingsPage::default()),
            Go::Stage if self.stage.is_some() => self.screen = Screen::Stage,
            Go::PauseMenu if self.stage.is_some() => self.screen = Screen::PauseMenu,
            Go::Title | Go::Stage | Go::PauseMenu => self.screen = Screen::Title,
            Go::Level(shipped) => {
                if let Ok(level) = shipped.level() {
                    self.play(level, Origin::Shipped(shipped), None);
                }
            }
            Go::Editor => match self.stage.take().filter(|stage| stage.origin != Origin::Editor) {
                Some(played) => self.edit_played(played),
                None => _ = self.open_editor(),
            },
            Go::Try { watches } => {
                let Some((level, solution)) = self.editor.as_ref().and_then(Editor::level) else {
                    return;
                };
                if let Some((stage, replay)) =
                    self.play(level, Origin::Editor, None).zip(solution.filter(|_| watches))
                {
                    stage.session.watch(&replay, None);
                }
            }
            Go::Share => {
                if let Some(stage) = &mut self.stage {
                    stage.session.pause();
                }
                let draft = || self.editor.as_mut()?.share();
                self.share = self
                    .stage
                    .as_ref()
                    .map(|stage| Share::of_play(stage, &self.profile))
                    .or_else(draft);
            }
            Go::OpenFile => self.file_exchange.ask_for_file(context),
            Go::Quit => context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.profile.device.follow(&context, &self.pad_report);
        self.follow_focus(&context);
        let is_covered = self.share.is_some() || self.profile.notice.is_some();
        let go = self.show_screen(ui, is_covered);
        self.note_win();
        self.share
            .take_if(|share| !share.show(&context, &mut self.profile, &mut self.file_exchange));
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
        self.show_address();
        input::note_typing(&context);
    }

    fn show_screen(&mut self, ui: &mut Ui, is_covered: bool) -> Option<Go> {
        let profile = &mut self.profile;
        let escapes = !is_covered && input::escapes(ui.ctx());
        let page = Frame::new().inner_margin(18);
        match (&mut self.screen, &mut self.stage) {
            (Screen::Title, _) => title_screen(ui, profile),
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
                if room.is_some() {
                    ui.ctx().request_repaint();
                }
                go.or(escapes.then_some(Go::Title))
            }
            (Screen::Lobby(lobby, room), _) => {
                lobby.error = room.as_mut()?.show(ui, profile, &self.pad_report)?;
                *room = None;
                ui.ctx().request_repaint();
                None
            }
            (Screen::Editor, _) => self.editor.as_mut()?.show(ui, profile, &mut self.file_exchange),
            (Screen::Stage, Some(stage)) if !is_covered => {
                stage.show(ui, profile, &self.pad_report)
            }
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
