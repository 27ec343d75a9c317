//! The page of one lesson.

use super::dragging::Touch;
use super::experiment::Experiment;
use super::exporting::{Sharing, panel_file};
use super::panel::{Moment, PanelWidget, Request};
use super::sidebar::{Page, step_buttons};
use super::sliders;
use super::transport::Transport;
use crate::input::{self, scroll_to_focus};
use crate::instruments::Ruler;
use crate::platform::{self, FileExchange};
use crate::profile::{Profile, Toggle};
use crate::screen::{Navigate, Origin};
use crate::screen_reader::Announcer;
use crate::theme::{self, MUTED, RED};
use crate::words::Words;
use eframe::egui::{
    self, Align, CentralPanel, Frame, Layout, ProgressBar, RichText, ScrollArea, Ui, Vec2, vec2,
};
use propertime_level::lesson::Panel;
use propertime_level::{FileError, Level, Link, Replay};

/// In points: the sidebar's width, and the least that panels need beside it and each for itself.
const SIDEBAR: f32 = 330.0;
const LEAST_BESIDE_SIDEBAR: f32 = 400.0;
const LEAST_PANEL: Vec2 = vec2(300.0, 380.0);

pub struct Lesson {
    pub origin: Origin,
    /// The level as it was opened.
    original: Level,
    experiment: Experiment,
    step: usize,
    /// The step that the panels and the clock are set for.
    opened: Option<usize>,
    panels: Vec<PanelWidget>,
    transport: Transport,
    shows_answer: bool,
    /// Why the last setting or export was refused.
    refusal: Option<String>,
    ruler: Ruler,
    sharing: Option<Sharing>,
    /// It speaks when the run's number, the step or the showing of the answer changes.
    announcer: Announcer<(u64, usize, bool)>,
}

pub(super) fn projector_switch(ui: &mut Ui, profile: &mut Profile) {
    if ui
        .add(
            egui::Button::new(profile.words.get("projector"))
                .selected(profile.has(Toggle::Projector)),
        )
        .clicked()
    {
        profile.toggle(Toggle::Projector);
    }
}

impl Lesson {
    /// `duration` is the world time that is covered, if not the level's own.
    pub fn new(
        level: Level,
        origin: Origin,
        replay: Option<Replay>,
        duration: Option<f64>,
    ) -> Self {
        Self {
            origin,
            original: level.clone(),
            experiment: Experiment::new(level, replay, duration),
            step: 0,
            opened: None,
            panels: Vec::new(),
            transport: Transport::default(),
            shows_answer: false,
            refusal: None,
            ruler: Ruler::default(),
            sharing: None,
            announcer: Announcer::default(),
        }
    }

    /// The level at its present settings.
    pub fn level(&self) -> &Level {
        self.experiment.level()
    }

    pub fn step(&self) -> usize {
        self.step
    }

    pub fn set_step(&mut self, step: usize) {
        self.step = step.min(self.level().steps().len().saturating_sub(1));
    }

    /// The link to its present settings and step.
    pub fn link(&self) -> Link {
        let mut link = Link::new(self.level().source());
        (link.step, link.replay) =
            (self.step, self.experiment.replay().map(|replay| replay.source().into()));
        link
    }

    fn change(&mut self, changed: Result<Level, FileError>, words: &Words) {
        self.refusal = changed
            .map(|level| self.experiment.set_level(level))
            .err()
            .map(|error| words.phrase(error.cause));
        self.ruler = Ruler::default();
    }

    /// Readies the run and the panels for this frame.
    fn prepare(&mut self, ui: &Ui, profile: &Profile) {
        let mut all_panels = self.level().steps().iter().flat_map(|step| &step.panels);
        let is_chosen = self.panels.iter().any(|panel| panel.choices.wants_newton());
        let needs_newton = is_chosen || all_panels.any(Panel::needs_newton);
        self.experiment.set_needs_newton(needs_newton);
        self.experiment.work();
        if self.experiment.progress().is_some() {
            ui.ctx().request_repaint();
        }
        let Some(step) = self.experiment.run.as_ref().map(|run| &run.steps[self.step]) else {
            return;
        };
        if self.opened.replace(self.step) != Some(self.step) {
            self.panels = step.panels.iter().map(|_| PanelWidget::default()).collect();
            self.transport.open(step, profile.has(Toggle::Calm));
            (self.shows_answer, self.ruler) = (false, Ruler::default());
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        profile: &mut Profile,
        files: &mut FileExchange,
    ) -> Option<Navigate> {
        self.prepare(ui, profile);
        let frame = Frame::new().inner_margin(if theme::is_small(ui.ctx()) { 6 } else { 10 });
        let go = egui::Panel::top("lesson-bar")
            .frame(frame)
            .show(ui, |ui| ui.horizontal_wrapped(|ui| self.bar(ui, profile)).inner)
            .inner;
        let (mut chosen, mut request) = (None, None);
        if ui.available_width() >= SIDEBAR + LEAST_BESIDE_SIDEBAR {
            let sidebar = egui::Panel::left("lesson-sidebar")
                .frame(frame)
                .resizable(false)
                .exact_size(SIDEBAR);
            sidebar.show(ui, |ui| {
                scrolling(ui, "sidebar", |ui| {
                    chosen = self.opening(ui, &profile.words);
                    self.numbers(ui, &profile.words);
                })
            });
            egui::Panel::bottom("lesson-time")
                .frame(frame)
                .show(ui, |ui| self.time_bar(ui, &profile.words));
            CentralPanel::no_frame().frame(frame).show(ui, |ui| {
                let height = ui.available_height();
                scrolling(ui, "panels", |ui| {
                    request = self.panels(ui, vec2(ui.available_width(), height), profile)
                });
            });
        } else {
            CentralPanel::no_frame().frame(frame).show(ui, |ui| {
                scrolling(ui, "page", |ui| {
                    chosen = self.opening(ui, &profile.words);
                    request = self.panels(ui, vec2(ui.available_width(), 0.0), profile);
                    self.time_bar(ui, &profile.words);
                    self.numbers(ui, &profile.words);
                })
            });
        }
        request.into_iter().for_each(|request| self.handle(request, &profile.words, files));
        self.announce(ui, &profile.words);
        if let Some(step) = chosen.or_else(|| self.step_by_key(ui)) {
            self.set_step(step);
            ui.ctx().request_repaint();
        }
        if let Some(mut sharing) = self.sharing.take() {
            let run = self.experiment.run.as_ref().filter(|_| self.experiment.progress().is_none());
            self.sharing =
                sharing.show(ui.ctx(), (self.link(), run), profile, files).then_some(sharing);
            return go;
        }
        let leaves = input::is_escape_pressed(ui.ctx())
            && profile.notice.is_none()
            && !platform::is_embedded();
        go.or(leaves.then_some(Navigate::LeaveLesson))
    }

    /// A presenter's remote control sends these two keys.
    fn step_by_key(&self, ui: &Ui) -> Option<usize> {
        let keys = [
            (egui::Key::PageUp, self.step.saturating_sub(1)),
            (egui::Key::PageDown, self.step + 1),
        ];
        keys.into_iter().find(|key| ui.input(|input| input.key_pressed(key.0))).map(|key| key.1)
    }

    fn bar(&mut self, ui: &mut Ui, profile: &mut Profile) -> Option<Navigate> {
        let (words, is_alone) = (profile.words.clone(), !platform::is_embedded());
        let button = |ui: &mut Ui, key| ui.button(words.get(key)).clicked();
        let go = (is_alone && button(ui, "back")).then_some(Navigate::LeaveLesson);
        self.original
            .title()
            .iter()
            .for_each(|title| _ = ui.label(RichText::new(title.get(words.language)).size(22.0)));
        projector_switch(ui, profile);
        if button(ui, "share") {
            self.sharing = Some(Sharing::default());
        }
        let go = (is_alone && button(ui, "edit-level")).then_some(Navigate::Editor).or(go);
        if self.level().source() != self.original.source() && button(ui, "lab-reset") {
            self.change(Ok(self.original.clone()), &words);
        }
        // A short run would only make the bar flicker.
        if let Some(done) = self.experiment.progress().filter(|&done| done > 0.0) {
            ui.add(ProgressBar::new(done).desired_width(90.0).desired_height(6.0));
        }
        go
    }

    fn page<'a>(&'a self, words: &'a Words) -> Option<Page<'a>> {
        let run = self.experiment.run.as_ref()?;
        let step = &run.steps[self.step];
        Some(Page { run, step, time: self.transport.time(run, step), words })
    }

    /// The level's text, the buttons of its steps and this step's text. Returns the step that has been chosen.
    fn opening(&self, ui: &mut Ui, words: &Words) -> Option<usize> {
        let introduction =
            self.original.text().filter(|_| self.step == 0 && !self.original.steps().is_empty());
        let chosen = step_buttons(ui, self.level().steps(), self.step, words);
        introduction
            .iter()
            .for_each(|text| _ = ui.label(RichText::new(text.get(words.language)).color(MUTED)));
        self.original.steps().is_empty().then(|| ui.label(words.get("lab-overview")));
        self.page(words).iter().for_each(|page| page.show_text(ui));
        chosen
    }

    /// The sliders, the figures, the question and the ruler.
    fn numbers(&mut self, ui: &mut Ui, words: &Words) {
        ui.separator();
        // The ids must not depend on the text above, or a slider would lose its grip as that changes.
        let sliders = egui::UiBuilder::new().scope_id(egui::Id::unique("sliders"));
        if let Some(setting) = ui
            .scope_builder(sliders, |ui| sliders::show(ui, self.level().parameters(), words))
            .inner
        {
            self.change(self.level().with_settings("", &[setting]), words);
            ui.ctx().request_repaint();
        }
        let failure = self.experiment.error.as_ref().map(|error| words.phrase(error.0.clone()));
        self.refusal.iter().chain(&failure).for_each(|cause| _ = ui.colored_label(RED, cause));
        let mut shows_answer = self.shows_answer;
        let Some(page) = self.page(words) else { return };
        ui.add_space(4.0);
        page.show_figures(ui, shows_answer);
        page.show_question(ui, &mut shows_answer);
        if let Some(frames) = self.compared_frames(&page) {
            ui.separator();
            self.ruler.show(
                ui,
                frames,
                (page.run.level.c(), page.run.level.looks().units()),
                "lab-pick",
                words,
            );
        }
        self.shows_answer = shows_answer;
    }

    /// The first two frames that differ among the panels', their tilted axes' and the world's, with their names.
    fn compared_frames(&self, page: &Page) -> Option<[(String, propertime::spacetime::Frame); 2]> {
        let (recording, mut frames) = (&page.run.recording, Vec::new());
        let name = |object: Option<_>| {
            object.map_or(page.words.get("lab-world"), |id| {
                recording.looks().name(recording.world(), id, page.words.language)
            })
        };
        let mut others = Vec::new();
        for (widget, panel) in self.panels.iter().zip(&page.step.panels) {
            let panel = widget.choices.applied(panel, page.run);
            let diagram =
                if let propertime_level::lesson::Subject::Diagram(diagram) = &panel.subject {
                    Some(diagram)
                } else {
                    None
                };
            let is_boosted = diagram.is_some_and(|diagram| diagram.rapidity != 0.0);
            frames.extend(widget.frame.map(|frame| {
                (if is_boosted { page.words.get("lab-boosted") } else { name(panel.frame) }, frame)
            }));
            others.extend(diagram.map(|diagram| diagram.axes));
        }
        frames.extend(
            others
                .into_iter()
                .chain([None])
                .filter_map(|object| Some((name(object), recording.frame(object)?))),
        );
        let first = frames
            .first()
            .filter(|_| recording.world().spacetime().is_flat() && !self.panels.is_empty())?;
        Some([
            first.clone(),
            frames.iter().find(|other| other.0 != first.0).unwrap_or(first).clone(),
        ])
    }

    fn time_bar(&mut self, ui: &mut Ui, words: &Words) {
        if let Some(run) = &self.experiment.run {
            self.transport.show(ui, run, &run.steps[self.step], words);
        }
    }

    /// Lays the panels out in rows that fill `room`, or as little more as they need.
    fn panels(&mut self, ui: &mut Ui, room: Vec2, profile: &Profile) -> Option<Request> {
        let run = self.experiment.run.as_ref()?;
        let (step, gap, mut request) = (&run.steps[self.step], ui.spacing().item_spacing, None);
        let moment =
            Moment { run, time: self.transport.time(run, step), ruler: &self.ruler, profile };
        let mut panels: Vec<_> = self.panels.iter_mut().zip(&step.panels).enumerate().collect();
        let (count, most_columns) =
            (panels.len().max(1), ((room.x / LEAST_PANEL.x) as usize).clamp(1, 3));
        let rows = count.div_ceil(most_columns);
        let height = ((room.y + gap.y) / rows as f32 - gap.y).max(LEAST_PANEL.y);
        for row in panels.chunks_mut(count.div_ceil(rows)) {
            let size = vec2((room.x + gap.x) / row.len() as f32 - gap.x, height);
            ui.horizontal_top(|ui| {
                for (index, (widget, panel)) in row {
                    let column = egui::UiBuilder::new()
                        .scope_id(egui::Id::unique(("panel", *index)))
                        .layout(Layout::top_down(Align::LEFT));
                    let show = |ui: &mut Ui| {
                        ui.set_width(size.x);
                        widget.show(ui, size, panel, &moment)
                    };
                    request = ui.scope_builder(column, show).inner.or(request.take());
                }
            });
        }
        request.inspect(|_| ui.ctx().request_repaint())
    }

    fn handle(&mut self, request: Request, words: &Words, files: &mut FileExchange) {
        match request {
            Request::Touch(Touch::Picked(event)) => self.ruler.pick(event),
            Request::Touch(Touch::Moved(id, placement)) => {
                self.change(self.level().with_event_moved("", &id, placement), words)
            }
            Request::Export(panel, format) => {
                let file = self
                    .page(words)
                    .map(|page| panel_file(page.run, (&panel, page.time), format, words.language));
                self.refusal = file
                    .and_then(|file| file.map(|file| files.save_file(file)).err())
                    .map(|error| words.phrase(&error));
            }
        }
    }

    fn announce(&mut self, ui: &mut Ui, words: &Words) {
        let mut announcer = std::mem::take(&mut self.announcer);
        if let Some(page) = self.page(words) {
            let is_new = announcer.last().is_none_or(|last| last.1 != self.step);
            announcer.update(ui, (page.run.number, self.step, self.shows_answer), || {
                page.announcement(is_new, self.shows_answer)
            });
        }
        self.announcer = announcer;
    }
}

fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().scroll.floating_allocated_width = 10.0;
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| {
        contents(ui);
        scroll_to_focus(ui);
    });
}
