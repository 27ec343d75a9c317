//! The dialog that makes links and exports files.

use super::PlayScreen;
use super::link_box::LinkBox;
use crate::input::is_dismissed;
use crate::platform::{FileExchange, OutgoingFile, clock};
use crate::profile::{Profile, Toggle};
use crate::theme::{self, RED};
use crate::words::quantity;
use eframe::egui::{Context, Id, Modal, ProgressBar, Ui};
use propertime::{DVec2, ObjectId, Sight, World};
use propertime_level::{Level, Link, Replay};
use propertime_picture::{Camera, Export, ExportError, Shot, Still, Subject, mark_as_utf8};

/// Seconds of each frame that an export may take.
const EXPORT_TIME_PER_FRAME: f64 = 0.05;

/// With nothing played, diagrams and films run for this many seconds.
const DEFAULT_DURATION: f64 = 10.0;

/// Each export's message id, file name suffix and subject.
const EXPORTS: &[(&str, &str, Subject)] = &[
    ("export-view", ".png", Subject::View(Still::Png)),
    ("export-view", ".svg", Subject::View(Still::Svg)),
    ("export-diagram", "-diagram.png", Subject::Diagram(Still::Png)),
    ("export-diagram", "-diagram.svg", Subject::Diagram(Still::Svg)),
    #[cfg(not(target_family = "wasm"))]
    ("export-diagram", "-diagram.pdf", Subject::Diagram(Still::Pdf)),
    ("export-film", ".gif", Subject::Film(20)),
    ("export-worldlines", ".csv", Subject::Worldlines(0.1)),
];

/// A world time and the observer's proper time at it, in seconds.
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

/// The Share dialog.
pub struct Share {
    level: Level,
    replay: Option<Replay>,
    /// The object whose view is exported.
    eye: Option<ObjectId>,
    /// The moment of an exported view.
    shown: Moment,
    /// The moment at which an exported diagram, film or table ends.
    end: Moment,
    /// The player's proper time at the moment `shown`.
    player_tau: f64,
    sight: Sight,
    range: f64,
    is_upright: bool,
    /// The proper time at which a link to the play opens. `None` if nothing has been played, or if
    /// the slider for c has made the level differ from its source text.
    link_tau: Option<f64>,
    /// Whether the link includes the play, and not only the level.
    includes_play: bool,
    link_box: LinkBox,
    /// The export in progress, and its file name suffix.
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
            includes_play: false,
            link_box: LinkBox::default(),
            job: None,
            error: None,
            level,
            replay,
        }
    }

    pub fn of_play(play_screen: &PlayScreen, profile: &Profile) -> Self {
        let (session, world) = (&play_screen.session, &play_screen.session.world);
        let replay = Replay::parse("replay", &session.replay(), world.c()).ok();
        let shown = Moment { time: world.time(), tau: world.clock(session.eye).unwrap_or(0.0) };
        let has_begun = session.player_tau() > 0.0;
        let end = if has_begun {
            shown
        } else {
            Moment { time: DEFAULT_DURATION, tau: DEFAULT_DURATION }
        };
        let has_play = session.timeline_end() > 0.0 || session.is_watching();
        Self {
            eye: Some(session.eye),
            player_tau: session.player_tau(),
            sight: session.sight,
            range: play_screen.range,
            is_upright: profile.has(Toggle::Upright) || world.is_side_view(),
            link_tau: (has_play && !play_screen.tools.has_changed_c())
                .then(|| session.player_tau()),
            ..Self::of_level(session.level.clone(), replay, shown, end)
        }
    }

    /// Shows the dialog, and returns whether it stays open.
    pub fn show(
        &mut self,
        context: &Context,
        profile: &mut Profile,
        file_exchange: &mut FileExchange,
    ) -> bool {
        let contents = |ui: &mut Ui| {
            theme::set_dialog_width(ui, 560.0);
            ui.heading(profile.words.get("share"));
            super::within_height(ui, "share", 0.7, |ui| {
                self.link_section(ui, profile, file_exchange);
                theme::section(ui, &profile.words.get("export"));
                match self.job {
                    Some(_) => self.continue_export(ui, profile, file_exchange),
                    None => self.export_buttons(ui, profile, file_exchange),
                }
                if let Some(error) = &self.error {
                    ui.colored_label(RED, error);
                }
            });
            ui.separator();
            ui.button(profile.words.get("close")).clicked()
        };
        let modal = Modal::new(Id::unique("share")).frame(theme::panel()).show(context, contents);
        !modal.inner && !is_dismissed(&modal)
    }

    fn link_section(
        &mut self,
        ui: &mut Ui,
        profile: &mut Profile,
        file_exchange: &mut FileExchange,
    ) {
        let words = &profile.words;
        theme::section(ui, &words.get("link"));
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.includes_play, false, words.get("link-level"));
            ui.add_enabled_ui(self.link_tau.is_some(), |ui| {
                ui.selectable_value(&mut self.includes_play, true, words.get("link-play"))
            });
        });
        let mut link = Link::new(self.level.source());
        if let Some(tau) = self.link_tau.filter(|_| self.includes_play) {
            link.replay = self.replay.as_ref().map(|replay| replay.source().into());
            (link.tau, link.sight) = (tau, Some(self.sight));
        }
        if let Some(address) = self.link_box.show(ui, link, profile) {
            file_exchange.save_file(self.outgoing_file("-link.txt", (address + "\n").into()));
        }
    }

    fn outgoing_file(&self, suffix: &str, mut bytes: Vec<u8>) -> OutgoingFile {
        if suffix == ".csv" {
            mark_as_utf8(&mut bytes);
        }
        OutgoingFile {
            name: (crate::words::file_stem(&self.level) + suffix).into(),
            bytes,
            is_draft: false,
        }
    }

    fn export_buttons(&mut self, ui: &mut Ui, profile: &Profile, file_exchange: &mut FileExchange) {
        ui.horizontal_wrapped(|ui| {
            for &(key, suffix, subject) in EXPORTS {
                let kind = suffix[suffix.len() - 3..].to_uppercase();
                if ui.button(format!("{} {kind}", profile.words.get(key))).clicked() {
                    let started = self.start_export(subject, profile);
                    self.error = started.as_ref().err().map(|error| profile.words.phrase(error));
                    self.job = started.ok().map(|export| (export, suffix));
                }
            }
            let texts = [
                ("export-level", ".toml", Some(self.level.source())),
                ("export-replay", ".replay.toml", self.replay.as_ref().map(Replay::source)),
            ];
            for (key, suffix, text) in texts {
                if let Some(text) = text.filter(|_| ui.button(profile.words.get(key)).clicked()) {
                    file_exchange.save_file(self.outgoing_file(suffix, text.into()));
                }
            }
        });
        let [own, world] = [self.end.tau, self.end.time].map(|time| quantity(time, ""));
        ui.small(profile.words.with("export-length", &[("own", &own), ("world", &world)]));
    }

    fn start_export(&self, subject: Subject, profile: &Profile) -> Result<Export, ExportError> {
        let (mut world, is_view) = (self.level.world(), matches!(subject, Subject::View(_)));
        // An exported view must match the screen, where an input at that very moment has not yet acted.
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
        #[cfg(not(target_family = "wasm"))]
        if subject == Subject::Diagram(Still::Pdf) {
            shot.theme = propertime_picture::Theme::Paper;
        }
        shot.is_framed = !profile.has(Toggle::SteadyCamera);
        shot.until = match subject {
            Subject::View(_) => self.shown.tau,
            Subject::Worldlines(_) => self.end.time,
            _ => self.end.tau,
        };
        Export::new(world, subject, shot)
    }

    fn continue_export(
        &mut self,
        ui: &mut Ui,
        profile: &Profile,
        file_exchange: &mut FileExchange,
    ) {
        let Some((mut export, suffix)) = self.job.take() else { return };
        ui.add(ProgressBar::new(export.progress() as f32).show_percentage());
        ui.ctx().request_repaint();
        if ui.button(profile.words.get("cancel")).clicked() {
            return;
        }
        let end = clock() + EXPORT_TIME_PER_FRAME;
        loop {
            match export.step() {
                Ok(Some(bytes)) => {
                    return file_exchange.save_file(self.outgoing_file(suffix, bytes));
                }
                Ok(None) if clock() < end => {}
                Ok(None) => return self.job = Some((export, suffix)),
                Err(error) => return self.error = Some(profile.words.phrase(&error)),
            }
        }
    }
}
