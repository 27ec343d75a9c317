//! The dialog that makes links and exports files.

use super::Stage;
use crate::platform::{Courier, Parcel, clock};
use crate::profile::{Choice, Profile};
use crate::theme::{self, GREEN, QUIET, RED};
use eframe::egui::{Context, Id, Label, Modal, ProgressBar, RichText, TextEdit, Ui};
use propertime::{DVec2, ObjectId, Sight, Stamp};
use propertime_level::{Level, Link, LinkError, Replay};
use propertime_picture::{Camera, Export, Shot, Still, Subject};

/// Seconds of each frame that an export may take.
const SLICE: f64 = 0.05;
/// Some chat programs cut a link that is longer than this.
const LONG_LINK: usize = 4000;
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

pub struct Share {
    level: Level,
    replay: Option<Replay>,
    /// Whose view is shown, and the reading of its clock.
    eye: Option<ObjectId>,
    eye_tau: f64,
    /// On the observer's clock and the world's.
    moment: Stamp,
    sight: Sight,
    range: f64,
    is_upright: bool,
    /// Whether the level is as its text says; the slider for c can change it.
    can_link_play: bool,
    links_play: bool,
    link: Option<Result<String, LinkError>>,
    is_copied: bool,
    job: Option<(Export, &'static str)>,
    error: Option<String>,
}

impl Share {
    pub fn of_level((level, replay): (Level, Option<Replay>)) -> Self {
        Self {
            eye: level.world().default_observer(),
            eye_tau: 0.0,
            moment: Stamp { time: 0.0, tau: 0.0 },
            sight: level.sight(),
            range: level.range(),
            is_upright: level.world().is_side_view(),
            can_link_play: replay.is_some(),
            links_play: false,
            link: None,
            is_copied: false,
            job: None,
            error: None,
            level,
            replay,
        }
    }

    pub fn of_play(stage: &Stage, profile: &Profile) -> Self {
        let (session, world) = (&stage.session, &stage.session.world);
        let replay = Replay::parse("replay", &session.replay(), world.c()).ok();
        Self {
            eye: Some(session.eye),
            eye_tau: world.clock(session.eye).unwrap_or(0.0),
            moment: Stamp { time: world.time(), tau: session.tau() },
            sight: session.sight,
            range: stage.range,
            is_upright: profile.has(Choice::Upright) || world.is_side_view(),
            can_link_play: !stage.tools.has_changed_c() && session.timeline_end() > 0.0,
            ..Self::of_level((session.level.clone(), replay))
        }
    }

    /// Returns whether it stays open.
    pub fn show(
        &mut self,
        context: &Context,
        profile: &mut Profile,
        courier: &mut Courier,
    ) -> bool {
        let contents = |ui: &mut Ui| {
            ui.set_width(560.0);
            ui.heading(profile.words.get("share"));
            self.link(ui, profile);
            theme::section(ui, &profile.words.get("export"));
            match self.job {
                Some(_) => self.work(ui, profile, courier),
                None => self.exports(ui, profile, courier),
            }
            if let Some(error) = &self.error {
                ui.colored_label(RED, error);
            }
            ui.separator();
            ui.button(profile.words.get("close")).clicked()
        };
        let modal = Modal::new(Id::unique("share")).frame(theme::panel()).show(context, contents);
        !modal.inner && !modal.should_close()
    }

    fn link(&mut self, ui: &mut Ui, profile: &mut Profile) {
        let (words, before) = (&profile.words, (self.links_play, profile.save.site.clone()));
        theme::section(ui, &words.get("link"));
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.links_play, false, words.get("link-level"));
            ui.add_enabled_ui(self.can_link_play, |ui| {
                ui.selectable_value(&mut self.links_play, true, words.get("link-play"))
            });
        });
        ui.horizontal(|ui| {
            ui.label(RichText::new(words.get("site")).color(QUIET));
            ui.add(
                TextEdit::singleline(&mut profile.save.site)
                    .hint_text(crate::platform::usual_site())
                    .desired_width(f32::INFINITY),
            );
        });
        if before != (self.links_play, profile.save.site.clone()) {
            (self.link, self.is_copied) = (None, false);
        }
        let address = self.link.get_or_insert_with(|| {
            let mut link = Link::new(self.level.source());
            if self.links_play {
                (link.replay, link.tau, link.sight) = (
                    self.replay.as_ref().map(|replay| replay.source().into()),
                    self.moment.tau,
                    Some(self.sight),
                );
            }
            link.to_address(&profile.site())
        });
        let address = match address {
            Ok(address) => address,
            Err(error) => return drop(ui.colored_label(RED, words.link_error(*error))),
        };
        ui.horizontal(|ui| {
            if ui.button(words.get("copy-link")).clicked() {
                ui.ctx().copy_text(address.clone());
                self.is_copied = true;
            }
            if self.is_copied {
                ui.colored_label(GREEN, words.get("copied"));
            }
            ui.add(
                Label::new(
                    RichText::new(&address[..address.floor_char_boundary(120)])
                        .small()
                        .color(QUIET),
                )
                .truncate(),
            );
        });
        if address.len() > LONG_LINK {
            ui.small(words.with("long-link", &[("length", &address.len())]));
        }
    }

    fn parcel(&self, ending: &str, bytes: Vec<u8>) -> Parcel {
        Parcel {
            name: (crate::words::file_stem(&self.level) + ending).into(),
            bytes,
            is_draft: false,
        }
    }

    fn exports(&mut self, ui: &mut Ui, profile: &Profile, courier: &mut Courier) {
        ui.horizontal_wrapped(|ui| {
            for (key, ending, subject) in EXPORTS {
                let kind = ending[ending.len() - 3..].to_uppercase();
                if ui.button(format!("{} {kind}", profile.words.get(key))).clicked() {
                    let started = self.start(subject, profile);
                    self.error = started.as_ref().err().cloned();
                    self.job = started.ok().map(|export| (export, ending));
                }
            }
            let texts = [
                ("export-level", ".toml", Some(self.level.source())),
                ("export-replay", ".replay.toml", self.replay.as_ref().map(Replay::source)),
            ];
            for (key, ending, text) in texts {
                if let Some(text) = text.filter(|_| ui.button(profile.words.get(key)).clicked()) {
                    courier.hand_over(self.parcel(ending, text.into()));
                }
            }
        });
    }

    fn start(&self, subject: Subject, profile: &Profile) -> Result<Export, String> {
        let mut world = self.level.world();
        self.replay
            .iter()
            .try_for_each(|replay| replay.feed(&mut world))
            .map_err(|error| error.to_string())?;
        let size =
            DVec2::new(640.0, 360.0) * if matches!(subject, Subject::Film(_)) { 1.0 } else { 2.0 };
        let mut shot = Shot::new(Camera::new(size, self.range), self.level.looks().clone());
        (shot.observer, shot.sight, shot.is_upright, shot.style) =
            (self.eye, self.sight, self.is_upright, profile.style());
        shot.until = match subject {
            Subject::View(_) => self.eye_tau,
            _ if self.moment.tau == 0.0 => USUAL_LENGTH,
            Subject::Worldlines(_) => self.moment.time,
            _ => self.eye_tau,
        };
        Export::new(world, subject, shot).map_err(|error| error.to_string())
    }

    fn work(&mut self, ui: &mut Ui, profile: &Profile, courier: &mut Courier) {
        let Some((mut export, ending)) = self.job.take() else { return };
        ui.add(ProgressBar::new(export.progress() as f32).show_percentage());
        ui.ctx().request_repaint();
        if ui.button(profile.words.get("cancel")).clicked() {
            return;
        }
        let end = clock() + SLICE;
        loop {
            match export.step() {
                Ok(Some(bytes)) => return courier.hand_over(self.parcel(ending, bytes)),
                Ok(None) if clock() < end => {}
                Ok(None) => return self.job = Some((export, ending)),
                Err(error) => return self.error = Some(error.to_string()),
            }
        }
    }
}
