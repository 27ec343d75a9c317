//! Which instruments are out on a [`Stage`](super::Stage), and their panels.

use crate::input::Action;
use crate::instruments::{Diagram, Inspection, Picks, Stopwatch, object_at};
use crate::play::Session;
use crate::profile::Profile;
use crate::theme::{self, QUIET, RED};
use crate::viewport::Viewport;
use eframe::egui::{Button, Pos2, RichText, Slider, Ui};
use propertime::spacetime::Frame;
use propertime::{ObjectId, Sight};
use propertime_level::Level;

const RATES: [(f64, &str); 3] = [(1.0, ""), (0.5, " ×½"), (0.25, " ×¼")];

pub struct Tools {
    pub diagram: Option<Diagram>,
    pub ruler: Option<Picks>,

    pub inspected: Option<ObjectId>,
    /// Of that object, in the view on screen.
    pub inspection: Option<Inspection>,
    pub hints_shown: usize,
    slowness: usize,
    /// The level as it was written, the speed of light that is asked for, and why that is refused.
    original: Level,
    c: f64,
    refusal: Option<String>,
}

impl Tools {
    pub fn new(level: &Level) -> Self {
        Self {
            diagram: None,
            ruler: None,

            inspected: None,
            inspection: None,
            hints_shown: 0,
            slowness: 0,
            original: level.clone(),
            c: level.c(),
            refusal: None,
        }
    }

    pub fn has_changed_c(&self) -> bool {
        self.c != self.original.c()
    }

    /// Seconds of play for each real one.
    pub fn rate(&self) -> f64 {
        RATES[self.slowness].0
    }

    pub fn press(&mut self, action: Action, session: &mut Session) {
        match action {
            Action::SlowMotion => self.slowness = (self.slowness + 1) % RATES.len(),
            Action::Hint => {
                self.hints_shown = (self.hints_shown + 1) % (session.level.hints().len() + 1)
            }
            Action::Diagram => self.diagram = self.diagram.is_none().then(Diagram::default),
            Action::Measure => self.ruler = self.ruler.is_none().then(Picks::default),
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
            Some(picks) => {
                if let Some(event) = viewport.event_at(&view, point) {
                    picks.pick(event);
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
    pub fn bar(&mut self, ui: &mut Ui, session: &mut Session, profile: &Profile) {
        ui.horizontal(|ui| {
            let hints = session.level.hints().len();
            for (action, is_out, suffix) in [
                (Action::Hint, self.hints_shown > 0, format!(" {}/{hints}", self.hints_shown)),
                (Action::SlowMotion, self.slowness > 0, RATES[self.slowness].1.to_owned()),
                (Action::Diagram, self.diagram.is_some(), String::new()),
                (Action::Measure, self.ruler.is_some(), String::new()),
                (Action::Stopwatch, session.stopwatch != Stopwatch::Away, String::new()),
            ] {
                let text = profile.with_control(&(profile.action_label(action) + &suffix), action);
                if (action != Action::Hint || hints > 0)
                    && ui
                        .add(Button::new(RichText::new(text).size(13.0)).small().selected(is_out))
                        .clicked()
                {
                    self.press(action, session);
                }
            }
            let (mut tau, end) = (session.tau(), session.timeline_end());
            ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(40.0);
            if ui
                .add_enabled(
                    end > 0.0,
                    Slider::new(&mut tau, 0.0..=end.max(1e-9)).smart_aim(false).show_value(false),
                )
                .is_pointer_button_down_on()
            {
                session.seek(tau);
            }
        });
    }

    /// The stopwatch, the ruler and the inspector, whichever are out.
    pub fn panels(&mut self, ui: &mut Ui, session: &mut Session, profile: &Profile) {
        let (words, c) = (&profile.words, session.world.c());
        session.stopwatch.show(ui, session.stamp(), words);
        if let (Some(picks), Some(view)) = (&self.ruler, session.scenery(Sight::Now)) {
            theme::section(ui, &words.get("action-measure"));
            let frames = [
                (words.get("your-frame"), *view.frame()),
                (words.get("world-frame"), Frame::at_rest(view.frame().origin)),
            ];
            picks.show(ui, frames, c, "measure-advice", words);
        }
        if let Some(id) = self.inspected {
            theme::section(ui, &session.name(id, words.language));
            match &self.inspection {
                Some(inspection) => inspection.show(ui, c, words),
                None => {
                    drop(ui.label(RichText::new(words.get("out-of-view")).small().color(QUIET)))
                }
            }
            ui.horizontal(|ui| {
                if id != session.eye && ui.small_button(words.get("ride")).clicked() {
                    session.ride(id);
                }
                self.inspected.take_if(|_| ui.small_button(words.get("close")).clicked());
            });
        }
    }

    /// Starts the level again with another speed of light, and every other speed as it is.
    pub fn light_slider(&mut self, ui: &mut Ui, session: &mut Session, profile: &Profile) {
        theme::section(ui, &format!("{}: {:.0} m/s", profile.words.get("light-speed"), self.c));
        let usual = self.original.c();
        if ui
            .add(
                Slider::new(&mut self.c, usual..=(100.0 * usual).min(1e9))
                    .logarithmic(true)
                    .show_value(false),
            )
            .changed()
        {
            self.refusal = self
                .original
                .with_c(self.c)
                .map(|level| session.level = level)
                .err()
                .map(|error| profile.words.phrase(&error));
            session.restart();
        }
        if let Some(refusal) = &self.refusal {
            ui.label(RichText::new(refusal).small().color(RED));
        }
    }
}
