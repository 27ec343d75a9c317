//! The dialog that makes links and exports files.

use super::Stage;
use super::link_box::LinkBox;
use crate::input::is_dismissed;
use crate::platform::{FileExchange, Parcel, clock};
use crate::profile::{Choice, Profile};
use crate::theme::{self, RED};
use crate::words::quantity;
use eframe::egui::{Context, Id, Modal, ProgressBar, Ui};
use propertime::{DVec2, ObjectId, Sight, World};
use propertime_level::{Level, Link, Replay};
use propertime_picture::{Camera, Export, ExportError, Shot, Still, Subject, mark_as_utf8};

/// Seconds of each frame that an export may take.
const SLICE: f64 = 0.05;

/// With nothing played, diagrams and films run for this many seconds.
const USUAL_LENGTH: f64 = 10.0;

/// Each with its name in the messages and the ending of its file.
const EXPORTS: [(&str, &str, Subject); 6] = [
    ("export-view", ".png", Subject::View(Still::Png)),
    ("export-view", ".svg", Subject::View(Still::Svg)),
    ("export-diagram", "-diagram.png", Subject::Diagram(Still::Png)),
    ("export-diagram", "-diagram.svg", Subject::Diagram(Still::Svg)),
    ("export-film", ".gif", Subject::Film(20)),
    ("export-worldlines", ".csv", Subject::Worldlines(0.1)),
];

/// A world time, and the reading then of the clock of whoever looks.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub time: f64,
    pub tau: f64,
}

impl Moment {
    /// The present of `world`, for its default observer.
    pub fn of(world: &World) -> Self {
        let tau = world.default_observer().and_then(|id| world.clock(id).ok());
        Self { time: world.time(), tau: tau.unwrap_or(world.time()) }
    }
}

pub struct Share {
    level: Level,
    replay: Option<Replay>,
    /// Whose view is shown.
    eye: Option<ObjectId>,
    /// Of the view that is exported, and of the end of a diagram, a film or a table.
    shown: Moment,
    end: Moment,
    /// The player's clock at the moment that is shown.
    player_tau: f64,
    sight: Sight,
    range: f64,
    is_upright: bool,
    /// The reading at which a link to the play opens. There is no such link without a play, or once the
    /// slider for c has made the level other than its text says.
    link_tau: Option<f64>,
    links_play: bool,
    link_box: LinkBox,
    job: Option<(Export, &'static str)>,
    error: Option<String>,
}

impl Share {
    pub fn of_level(level: Level, replay: Option<Replay>, shown: Moment, end: Moment) -> Self {
        Self {
            eye: level.world().default_observer(),
            shown,
            end,
            player_tau: shown.tau,
            sight: level.sight(),
            range: level.range(),
            is_upright: level.world().is_side_view(),
            link_tau: replay.as_ref().map(|_| 0.0),
            links_play: false,
            link_box: LinkBox::default(),
            job: None,
            error: None,
            level,
            replay,
        }
    }

    pub fn of_play(stage: &Stage, profile: &Profile) -> Self {
        let (session, world) = (&stage.session, &stage.session.world);
        let replay = Replay::parse("replay", &session.replay(), world.c()).ok();
        let shown = Moment { time: world.time(), tau: world.clock(session.eye).unwrap_or(0.0) };
        let has_begun = session.tau() > 0.0;
        let end = if has_begun { shown } else { Moment { time: USUAL_LENGTH, tau: USUAL_LENGTH } };
        let has_play = session.timeline_end() > 0.0 || session.is_watching();
        Self {
            eye: Some(session.eye),
            player_tau: session.tau(),
            sight: session.sight,
            range: stage.range,
            is_upright: profile.has(Choice::Upright) || world.is_side_view(),
            link_tau: (has_play && !stage.tools.has_changed_c()).then(|| session.tau()),
            ..Self::of_level(session.level.clone(), replay, shown, end)
        }
    }

    /// Returns whether it stays open.
    pub fn show(
        &mut self,
        context: &Context,
        profile: &mut Profile,
        file_exchange: &mut FileExchange,
    ) -> bool {
        let contents = |ui: &mut Ui| {
            ui.set_width(560.0);
            ui.heading(profile.words.get("share"));
            self.link(ui, profile, file_exchange);
            theme::section(ui, &profile.words.get("export"));
            match self.job {
                Some(_) => self.work(ui, profile, file_exchange),
                None => self.exports(ui, profile, file_exchange),
            }
            if let Some(error) = &self.error {
                ui.colored_label(RED, error);
            }
            ui.separator();
            ui.button(profile.words.get("close")).clicked()
        };
        let modal = Modal::new(Id::unique("share")).frame(theme::panel()).show(context, contents);
        !modal.inner && !is_dismissed(&modal)
    }

    fn link(&mut self, ui: &mut Ui, profile: &mut Profile, file_exchange: &mut FileExchange) {
        let words = &profile.words;
        theme::section(ui, &words.get("link"));
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.links_play, false, words.get("link-level"));
            ui.add_enabled_ui(self.link_tau.is_some(), |ui| {
                ui.selectable_value(&mut self.links_play, true, words.get("link-play"))
            });
        });
        let mut link = Link::new(self.level.source());
        if let Some(tau) = self.link_tau.filter(|_| self.links_play) {
            link.replay = self.replay.as_ref().map(|replay| replay.source().into());
            (link.tau, link.sight) = (tau, Some(self.sight));
        }
        if let Some(address) = self.link_box.show(ui, link, profile) {
            file_exchange.hand_over(self.parcel("-link.txt", (address + "\n").into()));
        }
    }

    fn parcel(&self, ending: &str, mut bytes: Vec<u8>) -> Parcel {
        if ending == ".csv" {
            mark_as_utf8(&mut bytes);
        }
        Parcel {
            name: (crate::words::file_stem(&self.level) + ending).into(),
            bytes,
            is_draft: false,
        }
    }

    fn exports(&mut self, ui: &mut Ui, profile: &Profile, file_exchange: &mut FileExchange) {
        ui.horizontal_wrapped(|ui| {
            for (key, ending, subject) in EXPORTS {
                let kind = ending[ending.len() - 3..].to_uppercase();
                if ui.button(format!("{} {kind}", profile.words.get(key))).clicked() {
                    let started = self.start(subject, profile);
                    self.error = started.as_ref().err().map(|error| profile.words.phrase(error));
                    self.job = started.ok().map(|export| (export, ending));
                }
            }
            let texts = [
                ("export-level", ".toml", Some(self.level.source())),
                ("export-replay", ".replay.toml", self.replay.as_ref().map(Replay::source)),
            ];
            for (key, ending, text) in texts {
                if let Some(text) = text.filter(|_| ui.button(profile.words.get(key)).clicked()) {
                    file_exchange.hand_over(self.parcel(ending, text.into()));
                }
            }
        });
        let [own, world] = [self.end.tau, self.end.time].map(|time| quantity(time, ""));
        ui.small(profile.words.with("export-length", &[("own", &own), ("world", &world)]));
    }

    fn start(&self, subject: Subject, profile: &Profile) -> Result<Export, ExportError> {
        let (mut world, is_view) = (self.level.world(), matches!(subject, Subject::View(_)));
        // A view is of what is on the screen, where an input of that very moment has not yet acted.
        for entry in self.replay.iter().flat_map(Replay::entries) {
            if !is_view || entry.who != propertime::Who::Player || entry.tau < self.player_tau {
                entry.feed(&mut world)?;
            }
        }
        let size =
            DVec2::new(640.0, 360.0) * if matches!(subject, Subject::Film(_)) { 1.0 } else { 2.0 };
        let mut shot = Shot::new(Camera::new(size, self.range), self.level.looks().clone());
        (shot.observer, shot.sight, shot.is_upright, shot.style) =
            (self.eye, self.sight, self.is_upright, profile.style());
        shot.until = match subject {
            Subject::View(_) => self.shown.tau,
            Subject::Worldlines(_) => self.end.time,
            _ => self.end.tau,
        };
        Export::new(world, subject, shot)
    }

    fn work(&mut self, ui: &mut Ui, profile: &Profile, file_exchange: &mut FileExchange) {
        let Some((mut export, ending)) = self.job.take() else { return };
        ui.add(ProgressBar::new(export.progress() as f32).show_percentage());
        ui.ctx().request_repaint();
        if ui.button(profile.words.get("cancel")).clicked() {
            return;
        }
        let end = clock() + SLICE;
        loop {
            match export.step() {
                Ok(Some(bytes)) => return file_exchange.hand_over(self.parcel(ending, bytes)),
                Ok(None) if clock() < end => {}
                Ok(None) => return self.job = Some((export, ending)),
                Err(error) => return self.error = Some(profile.words.phrase(&error)),
            }
        }
    }
}
