//! The application: the current screen, navigation between screens, and the state that they share.

mod address;
mod frame;
mod incoming;
mod lessons;

use crate::editor::Editor;
use crate::input::{self, Pad, PadReport, WindowFocus};
use crate::lab::{Catalogue, Lesson};
use crate::online::{Lobby, Online, Request};
use crate::platform::FileExchange;
use crate::play::Session;
use crate::profile::{Profile, Toggle};
use crate::screen::{Map, Navigate, Origin, PlayScreen, SettingsPage, Share, Title, pause_menu};
use crate::sound::AudioOutput;
use crate::theme;
use eframe::egui::{Context, Frame, Id, Modal, ScrollArea, Ui, ViewportCommand};
use propertime_level::{Best, Level, Link, Replay};
use propertime_net::{Hello, RoomAddress};

enum Screen {
    Title,
    Map(Map),
    Lab(Catalogue),
    Lesson(Box<Lesson>),
    Settings(SettingsPage),
    Editor,
    /// The form, and the room once it has been joined.
    Lobby(Box<Lobby>, Option<Box<Online>>),
    Play,
    PauseMenu,
}

/// The level that is being played, alone or in a room for a pair.
fn played<'a>(
    screen: &'a mut Screen,
    alone: &'a mut Option<PlayScreen>,
) -> Option<&'a mut PlayScreen> {
    match screen {
        Screen::Lobby(_, Some(room)) => room.play_screen(),
        _ => alone.as_mut(),
    }
}

pub struct App {
    screen: Screen,
    /// The level that is being played, also while a menu is over it.
    play_screen: Option<PlayScreen>,
    /// Created on first use, and then kept so that its undo history survives other screens.
    editor: Option<Editor>,
    share: Option<Share>,
    profile: Profile,
    pub file_exchange: FileExchange,
    recent_replay: Option<incoming::RecentReplay>,
    /// The URL fragment that the browser's address bar was last known to have.
    shown_fragment: String,
    /// The link of the lesson that the address bar last had, with its fragment.
    lesson_address: Option<(Link, String)>,
    focus: WindowFocus,
    audio: Option<AudioOutput>,
    pad: Option<Pad>,
    pad_report: PadReport,
    next_pad_poll: Option<std::time::Duration>,
    /// Whether opening the audio output has been tried. A browser needs a key press or click first.
    has_tried_audio: bool,
    /// Whether the window is in sight, and so may have music.
    is_heard: bool,
    /// The factor by which the size of the window has scaled the interface.
    zoom: f32,
    title: Title,
}

impl App {
    pub fn new(profile: Profile) -> Self {
        Self {
            screen: Screen::Title,
            play_screen: None,
            editor: None,
            share: None,
            profile,
            file_exchange: FileExchange::default(),
            recent_replay: None,
            shown_fragment: String::new(),
            lesson_address: None,
            focus: WindowFocus::default(),
            audio: None,
            pad: None,
            pad_report: PadReport::default(),
            next_pad_poll: None,
            has_tried_audio: false,
            is_heard: true,
            zoom: 1.0,
            title: Title::new(),
        }
    }

    /// Starts playing `level`, or shows a notice if it cannot be played. One with steps opens in the lab instead. `link` is the link that
    /// the level came from, if any.
    fn play(
        &mut self,
        level: Level,
        origin: Origin,
        link: Option<&Link>,
    ) -> Option<&mut PlayScreen> {
        if !level.steps().is_empty() {
            self.open_lesson(level, origin, link);
            return None;
        }
        let fragment = address::fragment_of(&level, &origin, link);
        match Session::new(level) {
            Ok(session) => {
                self.save_bookmark();
                self.file_exchange.watch(None);
                (self.screen, self.share) = (Screen::Play, None);
                let play_screen = self.play_screen.insert(PlayScreen::new(session, origin));
                play_screen.fragment = fragment;
                return Some(play_screen);
            }
            Err(error) => self.profile.notice = Some(self.profile.words.phrase(&error)),
        }
        None
    }

    /// While in a room, dropped files and links are ignored, so that a slip cannot cost a player
    /// its ship.
    fn is_in_room(&self) -> bool {
        matches!(self.screen, Screen::Lobby(_, Some(_)))
    }

    /// Goes on alone from where a pair have got to.
    fn take_both_twins(&mut self) {
        let Some(PlayScreen { session, origin, .. }) =
            played(&mut self.screen, &mut self.play_screen)
        else {
            return;
        };
        let (level, origin, tau) = (session.level.clone(), origin.clone(), session.player_tau());
        let replay = Replay::for_level("replay", &session.replay(), &level);
        if let Some((play_screen, replay)) = self
            .play(level, origin, None)
            .zip(replay.ok().filter(|replay| tau > 0.0 || replay.entries().next().is_some()))
        {
            play_screen.session.resume(&replay, tau);
        }
    }

    pub fn open_editor(&mut self) -> &mut Editor {
        self.file_exchange.watch(None);
        (self.screen, self.play_screen) = (Screen::Editor, None);
        self.editor.get_or_insert_with(|| Editor::resume(&mut self.profile))
    }

    /// Opens the level that was being played in the editor, with the solution that it came with.
    fn edit_played(&mut self, PlayScreen { session, origin, solution, .. }: PlayScreen) {
        let solution = match origin {
            Origin::Shipped(shipped) => {
                solution.or(shipped.solution(session.level.c()).ok().flatten())
            }
            _ => solution,
        };
        // Read the file again, so that the editor keeps its line endings.
        let path = origin.path();
        let text = path.as_ref().and_then(|path| propertime_level::files::read(path).ok());
        let name = path.as_ref().map_or(String::new(), |path| path.display().to_string());
        let solution = solution.as_ref().map(Replay::source).map(String::from);
        self.edit(&name, text.as_deref().unwrap_or(session.level.source()), path, solution);
    }

    pub fn open_lobby(&mut self, address: Option<&RoomAddress>, hello: Hello) {
        self.file_exchange.watch(None);
        (self.screen, self.play_screen) =
            (Screen::Lobby(Box::new(Lobby::new(address, hello, &self.profile)), None), None);
    }

    fn go(&mut self, context: &Context, go: Navigate) {
        self.play_screen.iter_mut().for_each(PlayScreen::suspend);
        self.save_bookmark();
        if matches!(go, Navigate::Title | Navigate::Map | Navigate::Lab) {
            (self.play_screen, self.share) = (None, None);
            self.file_exchange.watch(None);
        }
        context.request_repaint();
        match go {
            Navigate::Map => self.screen = Screen::Map(Map::default()),
            Navigate::Lobby => self.open_lobby(None, Hello::default()),
            Navigate::Lab => self.screen = Screen::Lab(Catalogue::default()),
            Navigate::Study => self.study_play(),
            Navigate::LeaveLesson => self.leave_lesson(context),
            Navigate::Editor
                if self.play_screen.is_none() && matches!(self.screen, Screen::Lesson(_)) =>
            {
                self.edit_lesson()
            }
            Navigate::Settings => self.screen = Screen::Settings(SettingsPage::default()),
            Navigate::Resume if self.play_screen.is_some() => self.screen = Screen::Play,
            Navigate::PauseMenu if self.play_screen.is_some() => self.screen = Screen::PauseMenu,
            Navigate::Title | Navigate::Resume | Navigate::PauseMenu => self.screen = Screen::Title,
            Navigate::Level(shipped) => {
                if let Ok(level) = shipped.level() {
                    self.play(level, Origin::Shipped(shipped), None);
                }
            }
            Navigate::Editor => match self
                .play_screen
                .take()
                .filter(|play_screen| play_screen.origin != Origin::Editor)
            {
                Some(played) => self.edit_played(played),
                None => _ = self.open_editor(),
            },
            Navigate::Try { watches } => {
                let Some((level, solution)) = self.editor.as_ref().and_then(Editor::level) else {
                    return;
                };
                if let Some((play_screen, replay)) =
                    self.play(level, Origin::Editor, None).zip(solution.filter(|_| watches))
                {
                    play_screen.session.watch(&replay, None);
                }
            }
            Navigate::Share => {
                if let Some(play_screen) = &mut self.play_screen {
                    play_screen.session.pause();
                }
                let draft = || self.editor.as_mut()?.share();
                self.share = played(&mut self.screen, &mut self.play_screen)
                    .map(|play_screen| Share::of_play(play_screen, &self.profile))
                    .or_else(draft);
            }
            Navigate::OpenFile => self.file_exchange.ask_for_file(context),
            Navigate::Quit => context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if theme::set_light(&context, self.profile.has(Toggle::Projector)) {
            ui.set_style(context.global_style());
        }
        self.profile.device.update(&context, &self.pad_report);
        self.handle_focus_change(&context);
        let is_covered = self.share.is_some() || self.profile.notice.is_some();
        let go = self.show_screen(ui, is_covered);
        self.record_win();
        self.share
            .take_if(|share| !share.show(&context, &mut self.profile, &mut self.file_exchange));
        self.handle_incoming(&context);
        // Save only with the pointer up, so that dragging a slider does not write in every frame.
        if !ui.input(|input| input.pointer.any_down()) {
            self.profile.save_if_changed();
            if let Some(editor) = &mut self.editor {
                editor.autosave(&mut self.profile);
            }
        }
        self.show_notice(&context);
        self.play_sound();
        if let Some(go) = go {
            self.go(&context, go);
        }
        self.push_history_entry(&context);
        input::record_typing(&context);
    }

    fn show_screen(&mut self, ui: &mut Ui, is_covered: bool) -> Option<Navigate> {
        let profile = &mut self.profile;
        let escapes = !is_covered && input::is_escape_pressed(ui.ctx());
        let page = Frame::new().inner_margin(if theme::is_small(ui.ctx()) { 8 } else { 18 });
        match (&mut self.screen, &mut self.play_screen) {
            (Screen::Title, _) => self.title.show(ui, profile),
            (Screen::Map(map), _) => map.show(ui, profile).or(escapes.then_some(Navigate::Title)),
            (Screen::Lab(lab), _) => page
                .show(ui, |ui| lab.show(ui, profile))
                .inner
                .or(escapes.then_some(Navigate::Title)),
            (Screen::Lesson(lesson), _) => lesson.show(ui, profile, &mut self.file_exchange),
            (Screen::Settings(settings), _) => page
                .show(ui, |ui| settings.show(ui, profile, self.audio.is_some()))
                .inner
                .then_some(Navigate::PauseMenu),
            (Screen::Lobby(lobby, room @ None), _) => {
                let form = |ui: &mut Ui| {
                    ScrollArea::vertical().show(ui, |ui| lobby.show(ui, profile)).inner
                };
                let joined = page.show(ui, form).inner;
                let go = joined.map(|online| *room = online.map(Box::new)).err();
                if room.is_some() {
                    ui.ctx().request_repaint();
                }
                go.or(escapes.then_some(Navigate::Title))
            }
            (Screen::Lobby(lobby, room), _) => {
                match room.as_mut()?.show(ui, profile, &self.pad_report, is_covered)? {
                    Request::Share => return Some(Navigate::Share),
                    Request::Leave => *room = None,
                    Request::Fail(reason) => {
                        lobby.fail(reason.as_deref(), profile);
                        *room = None;
                    }
                    Request::TakeBoth => self.take_both_twins(),
                }
                ui.ctx().request_repaint();
                None
            }
            (Screen::Editor, _) => self.editor.as_mut()?.show(ui, profile, &mut self.file_exchange),
            (Screen::Play, Some(play_screen)) if !is_covered => {
                play_screen.show(ui, profile, &self.pad_report)
            }
            (_, play_screen) => {
                let play_screen = play_screen.as_mut()?;
                play_screen.suspend();
                play_screen.paint(ui, profile);
                (!is_covered).then(|| {
                    pause_menu(ui.ctx(), profile).or(escapes.then_some(Navigate::Resume))
                })?
            }
        }
    }

    /// Records a win by the player (not by a replay) as a best time, or as the editor's solution.
    fn record_win(&mut self) {
        let Some(PlayScreen { session, origin, .. }) =
            played(&mut self.screen, &mut self.play_screen)
        else {
            return;
        };
        match (session.win().filter(|_| !session.is_watching()), origin) {
            (Some(win), Origin::Shipped(level)) => self
                .profile
                .save
                .record(level.id(), Best { own_time: win.tau, world_time: win.time }),
            (Some(_), Origin::Editor) => {
                if let Some(editor) = &mut self.editor {
                    editor.record_solution(session.replay());
                }
            }
            _ => {}
        }
    }

    fn show_notice(&mut self, context: &Context) {
        let Profile { notice, words, .. } = &mut self.profile;
        notice.take_if(|notice| {
            let contents = |ui: &mut Ui| {
                theme::set_dialog_width(ui, 480.0);
                ui.label(notice.as_str());
                ui.button(words.get("dismiss")).clicked()
            };
            let modal =
                Modal::new(Id::unique("notice")).frame(theme::panel()).show(context, contents);
            modal.inner || modal.should_close()
        });
    }
}
