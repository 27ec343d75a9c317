//! Saves a lesson's panels and handouts, and makes its link.

use super::experiment::Run;
use crate::input::is_dismissed;
use crate::platform::{FileExchange, OutgoingFile};
use crate::profile::Profile;
use crate::screen::{LinkBox, within_height};
use crate::theme;
use crate::words::{Words, file_stem};
use eframe::egui::{Context, Id, Modal, Ui};
use propertime::DVec2;
use propertime_level::lesson::{Panel, Subject};
use propertime_level::{Language, Link};
use propertime_picture::{
    Canvas, ExportError, Handout, PageSize, Plot, Sheet, Still, Theme, mark_as_utf8,
};

/// The kinds of picture, each with its files' ending.
const STILLS: &[(Still, &str)] = &[
    #[cfg(not(target_family = "wasm"))]
    (Still::Pdf, "pdf"),
    (Still::Svg, "svg"),
    (Still::Png, "png"),
];
/// A saved panel's size in points, and the pixels that a PNG has for each.
const PANEL_SIZE: DVec2 = DVec2::new(600.0, 480.0);
const PIXELS_PER_POINT: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// With the file's ending.
    Picture(Still, &'static str, Theme),
    Csv,
}

/// A button with a list of the files that a panel can be saved as.
pub fn menu(ui: &mut Ui, panel: &Panel, words: &Words) -> Option<Format> {
    let themes = [(Theme::Paper, "lab-for-print"), (Theme::Light, "lab-for-slides")];
    let pictures = themes.into_iter().flat_map(|(theme, key)| {
        STILLS.iter().map(move |&(still, ending)| {
            (
                words.with(key, &[("kind", &ending.to_uppercase())]),
                Format::Picture(still, ending, theme),
            )
        })
    });
    let table = matches!(panel.subject, Subject::Plot(_)).then(|| ("CSV".into(), Format::Csv));
    let list = |ui: &mut Ui| {
        pictures
            .chain(table)
            .filter(|choice| ui.button(&choice.0).clicked())
            .last()
            .map(|choice| choice.1)
            .inspect(|_| ui.close())
    };
    ui.menu_button(words.get("save"), list).inner.flatten()
}

fn file(run: &Run, suffix: &str, bytes: Vec<u8>) -> OutgoingFile {
    OutgoingFile { name: (file_stem(&run.level) + suffix).into(), bytes, is_draft: false }
}

/// A panel as it is at a world time.
pub fn panel_file(
    run: &Run,
    (panel, time): (&Panel, f64),
    format: Format,
    language: Language,
) -> Result<OutgoingFile, ExportError> {
    match (format, &panel.subject) {
        (Format::Csv, Subject::Plot(plot)) => {
            let mut csv =
                Plot::new(&run.recording, run.newtonian.as_ref(), panel.frame, plot).to_csv()?;
            mark_as_utf8(&mut csv);
            Ok(file(run, ".csv", csv))
        }
        (Format::Csv, _) => unreachable!("only a plot's menu offers CSV"),
        (Format::Picture(still, ending, theme), _) => {
            let mut canvas = Canvas::new(Sheet::drawing_size(PANEL_SIZE), theme);
            canvas.language = language;
            let sheet = canvas.draw(panel, &run.recording, run.newtonian.as_ref(), time)?;
            let size = PANEL_SIZE * if still == Still::Png { PIXELS_PER_POINT } else { 1.0 };
            Ok(file(run, &format!("-figure.{ending}"), sheet.resized(size).to_file(still)?))
        }
    }
}

/// The Share dialog of a lesson.
#[derive(Default)]
pub struct Sharing {
    link_box: LinkBox,
    has_answers: bool,
    is_letter: bool,
    error: Option<String>,
}

impl Sharing {
    /// Shows the dialog, and returns whether it stays open. Handouts wait for a `run` that has all that they need.
    pub fn show(
        &mut self,
        context: &Context,
        (link, run): (Link, Option<&Run>),
        profile: &mut Profile,
        files: &mut FileExchange,
    ) -> bool {
        let contents = |ui: &mut Ui| {
            theme::set_dialog_width(ui, 560.0);
            ui.heading(profile.words.get("share"));
            within_height(ui, "share", 0.7, |ui| {
                theme::section(ui, &profile.words.get("lab-link"));
                let address = self.link_box.show(ui, link, profile);
                self.link_box.embedding_button(ui, &profile.words);
                theme::section(ui, &profile.words.get("lab-handout"));
                let Some(run) = run else { return };
                let saved = self.handout_buttons(ui, run, &profile.words);
                let source = ui
                    .button(profile.words.get("export-level"))
                    .clicked()
                    .then(|| file(run, ".toml", run.level.source().into()));
                let link = address.map(|address| file(run, "-link.txt", (address + "\n").into()));
                saved.or(source).or(link).into_iter().for_each(|file| files.save_file(file));
                self.error.iter().for_each(|error| _ = ui.colored_label(theme::RED, error));
            });
            ui.separator();
            ui.button(profile.words.get("close")).clicked()
        };
        let modal = Modal::new(Id::unique("share")).frame(theme::panel()).show(context, contents);
        !modal.inner && !is_dismissed(&modal)
    }

    fn handout_buttons(&mut self, ui: &mut Ui, run: &Run, words: &Words) -> Option<OutgoingFile> {
        let controls = |ui: &mut Ui| {
            ui.checkbox(&mut self.has_answers, words.get("lab-with-answers"));
            ui.selectable_value(&mut self.is_letter, false, "A4");
            ui.selectable_value(&mut self.is_letter, true, "Letter");
            ui.end_row();
            STILLS
                .iter()
                .filter(|still| {
                    ui.button(words.with("lab-handout-as", &[("kind", &still.1.to_uppercase())]))
                        .clicked()
                })
                .last()
        };
        let &(still, ending) = ui.horizontal_wrapped(controls).inner?;
        let mut handout = Handout::new(&run.level, &run.recording);
        (handout.steps, handout.newtonian, handout.language) =
            (&run.steps, run.newtonian.as_ref(), words.language);
        (handout.has_answers, handout.page) =
            (self.has_answers, if self.is_letter { PageSize::Letter } else { PageSize::A4 });
        let made =
            handout.to_file(still).map(|bytes| file(run, &format!("-handout.{ending}"), bytes));
        self.error = made.as_ref().err().map(|error| words.phrase(error));
        made.ok()
    }
}
