//! The ways into a lesson, and out of it.

use super::{App, Screen};
use crate::lab::Lesson;
use crate::screen::{Navigate, Origin};
use eframe::egui::Context;
use propertime_level::{Level, Link, Replay, files};

impl App {
    /// A file that is loaded again keeps its step.
    pub(super) fn open_lesson(&mut self, level: Level, origin: Origin, link: Option<&Link>) {
        let step = match &self.screen {
            Screen::Lesson(open) if open.origin.path().is_some() && open.origin == origin => {
                open.step()
            }
            _ => link.map_or(0, |link| link.step),
        };
        let replay =
            link.and_then(|link| Replay::for_level("replay", link.replay.as_deref()?, &level).ok());
        let mut lesson = Lesson::new(level, origin, replay, None);
        lesson.set_step(step);
        self.save_bookmark();
        self.file_exchange.watch(None);
        (self.screen, self.play_screen, self.share, self.lesson_address) =
            (Screen::Lesson(Box::new(lesson)), None, None, None);
    }

    /// Opens the play so far in the lab. One that has not begun runs by itself.
    pub(super) fn study_play(&mut self) {
        let Some(session) = self.play_screen.as_ref().map(|play_screen| &play_screen.session)
        else {
            return;
        };
        let replay = Replay::parse("replay", &session.replay(), session.world.c()).ok();
        let duration = Some(session.world.time()).filter(|&time| time > 0.0);
        self.screen = Screen::Lesson(Box::new(Lesson::new(
            session.level.clone(),
            Origin::Elsewhere,
            replay,
            duration,
        )));
    }

    pub(super) fn leave_lesson(&mut self, context: &Context) {
        let go = match &self.screen {
            _ if self.play_screen.is_some() => Navigate::PauseMenu,
            Screen::Lesson(lesson) if lesson.origin == Origin::Editor => Navigate::Editor,
            _ => Navigate::Lab,
        };
        self.go(context, go);
    }

    /// Opens a lesson's file in the editor, or if it has none the lesson at its present settings.
    pub(super) fn edit_lesson(&mut self) {
        let Screen::Lesson(lesson) = &self.screen else { return };
        if lesson.origin == Origin::Editor {
            self.open_editor();
            return;
        }
        let path = lesson.origin.path();
        let text = path
            .as_ref()
            .and_then(|path| files::read(path).ok())
            .unwrap_or(lesson.level().source().into());
        self.edit(
            &path.as_ref().map_or(String::new(), |path| path.display().to_string()),
            &text,
            path,
            None,
        );
    }
}
