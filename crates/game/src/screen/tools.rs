//! The state and panels of the play screen's tools: instruments, hints, slow motion and the c slider.

use crate::input::Action;
use crate::instruments::{Diagram, Inspection, Ruler, Stopwatch, object_at};
use crate::play::{Ask, Session};
use crate::profile::{Profile, Toggle};
use crate::theme::{self, MUTED, RED};
use crate::viewport::Viewport;
use eframe::egui::{Button, Pos2, RichText, Slider, Ui};
use propertime::spacetime::Frame;
use propertime::{ObjectId, Sight};
use propertime_level::Level;
use propertime_net::Wish;

const RATES: [(f64, &str); 3] = [(1.0, ""), (0.5, " ×½"), (0.25, " ×¼")];

fn small_button(ui: &mut Ui, text: String, is_active: bool) -> bool {
    ui.add(Button::new(RichText::new(text).size(13.0)).selected(is_active)).clicked()
}

/// A pair share their clocks, and the diagram would show each where the other is now.
fn is_offered(action: Action, session: &Session) -> bool {
    session.company.is_none() || !matches!(action, Action::SlowMotion | Action::Diagram)
}

pub struct Tools {
    pub diagram: Option<Diagram>,
    pub ruler: Option<Ruler>,

    pub inspected: Option<ObjectId>,
    /// The measurements of the `inspected` object in the view on screen.
    pub inspection: Option<Inspection>,
    pub hints_shown: usize,
    /// An index into `RATES`.
    rate_index: usize,
    /// The level with the speed of light that its file gives.
    original: Level,
    /// The speed of light on the slider, in m/s.
    c: f64,
    /// Why the level cannot be built with that speed of light.
    c_error: Option<String>,
}

impl Tools {
    pub fn new(level: &Level) -> Self {
        Self {
            diagram: None,
            ruler: None,

            inspected: None,
            inspection: None,
            hints_shown: 0,
            rate_index: 0,
            original: level.clone(),
            c: level.c(),
            c_error: None,
        }
    }

    pub fn has_changed_c(&self) -> bool {
        self.c != self.original.c()
    }

    /// Seconds of play for each real one.
    pub fn rate(&self) -> f64 {
        RATES[self.rate_index].0
    }

    pub fn press(&mut self, action: Action, session: &mut Session) {
        match action {
            _ if !is_offered(action, session) => {}
            Action::Hint if session.asks(Ask::Wish(Wish::Hint)) => {}
            Action::SlowMotion => self.rate_index = (self.rate_index + 1) % RATES.len(),
            Action::Hint => {
                self.hints_shown = (self.hints_shown + 1) % (session.level.hints().len() + 1)
            }
            Action::Diagram => self.diagram = self.diagram.is_none().then(Diagram::default),
            Action::Measure => self.ruler = self.ruler.is_none().then(Ruler::default),
            Action::Stopwatch => {
                let now = session.stamp();
                session.stopwatch.press(now)
            }
            _ => {}
        }
    }

    /// Picks an event for the ruler, or else an object to inspect.
    pub fn click(&mut self, session: &mut Session, viewport: &Viewport, point: Pos2) {
        let camera = &viewport.camera;
        let Ok(view) =
            session.forecast.view(&session.world, session.eye, session.sight, camera.range())
        else {
            return;
        };

        match &mut self.ruler {
            Some(ruler) => {
                if let Some(event) = viewport.event_at(&view, point) {
                    ruler.pick(event);
                }
            }
            None => {
                self.inspected = object_at(
                    &view,
                    viewport.position_at(point),
                    10.0 / camera.scale,
                    camera.resolution(),
                )
            }
        }
    }

    /// The timeline, and a button for each instrument.
    pub fn bar(&mut self, ui: &mut Ui, session: &mut Session, profile: &mut Profile) {
        let is_narrow = ui.available_width() < 760.0;
        ui.horizontal(|ui| {
            let hints = session.level.hints().len();
            if hints > 0 {
                self.button(
                    ui,
                    (Action::Hint, self.hints_shown > 0, &format!(" {}/{hints}", self.hints_shown)),
                    session,
                    profile,
                );
            }
            if is_narrow {
                ui.menu_button(RichText::new(profile.words.get("instruments")).size(13.0), |ui| {
                    self.instruments(ui, session, profile)
                });
            } else {
                self.instruments(ui, session, profile);
            }
            let (mut tau, end) = (session.tau(), session.timeline_end());
            ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(40.0);
            if ui
                .add_enabled(
                    end > 0.0,
                    Slider::new(&mut tau, 0.0..=end.max(1e-9 * session.level.time_scale()))
                        .smart_aim(false)
                        .show_value(false),
                )
                .is_pointer_button_down_on()
            {
                session.seek(tau);
            }
        });
    }

    fn button(
        &mut self,
        ui: &mut Ui,
        (action, is_active, suffix): (Action, bool, &str),
        session: &mut Session,
        profile: &Profile,
    ) {
        if is_offered(action, session)
            && small_button(
                ui,
                profile.with_control(&(profile.action_label(action) + suffix), action),
                is_active,
            )
        {
            self.press(action, session);
        }
    }

    fn instruments(&mut self, ui: &mut Ui, session: &mut Session, profile: &mut Profile) {
        for button in [
            (Action::SlowMotion, self.rate_index > 0, RATES[self.rate_index].1),
            (Action::Diagram, self.diagram.is_some(), ""),
            (Action::Measure, self.ruler.is_some(), ""),
            (Action::Stopwatch, session.stopwatch != Stopwatch::Off, ""),
        ] {
            self.button(ui, button, session, profile);
        }
        for (choice, key) in [(Toggle::Numbers, "numbers"), (Toggle::Logic, "logic")] {
            if small_button(ui, profile.words.get(key), profile.has(choice)) {
                profile.toggle(choice);
            }
        }
    }

    /// Shows the panels of the stopwatch, the ruler and the inspector, if they are in use.
    pub fn panels(&mut self, ui: &mut Ui, session: &mut Session, profile: &Profile) {
        let (words, c) = (&profile.words, session.world.c());
        session.stopwatch.show(ui, (session.stamp(), session.level.looks().units()), words);
        if let (Some(ruler), Some(view)) = (&self.ruler, session.scenery(Sight::Now)) {
            theme::section(ui, &words.get("action-measure"));
            let frames = [
                (words.get("your-frame"), *view.frame()),
                (words.get("world-frame"), Frame::at_rest(view.frame().origin)),
            ];
            ruler.show(ui, frames, (c, session.level.looks().units()), "measure-advice", words);
        }
        if let Some(id) = self.inspected {
            theme::section(ui, &session.name(id, words.language));
            ui.horizontal_wrapped(|ui| {
                if id != session.eye
                    && session.company.is_none()
                    && ui.small_button(words.get("ride")).clicked()
                {
                    session.view_from(id);
                }
                self.inspected.take_if(|_| ui.small_button(words.get("close")).clicked());
            });
            match &self.inspection {
                Some(inspection) => inspection.show(ui, (c, session.level.looks().units()), words),
                None => {
                    drop(ui.label(RichText::new(words.get("out-of-view")).small().color(MUTED)))
                }
            }
        }
    }

    /// A slider that restarts the level with another speed of light. Other speeds keep their value
    /// in m/s.
    pub fn light_speed_slider(&mut self, ui: &mut Ui, session: &mut Session, profile: &Profile) {
        theme::section(ui, &format!("{}: {:.0} m/s", profile.words.get("light-speed"), self.c));
        let original_c = self.original.c();
        if ui
            .add(
                Slider::new(&mut self.c, original_c..=(100.0 * original_c).min(1e9))
                    .logarithmic(true)
                    .show_value(false),
            )
            .changed()
        {
            self.c_error = self
                .original
                .with_c(self.c)
                .map(|level| session.level = level)
                .err()
                .map(|error| profile.words.phrase(&error));
            session.restart();
        }
        if let Some(c_error) = &self.c_error {
            ui.label(RichText::new(c_error).small().color(RED));
        }
    }
}
