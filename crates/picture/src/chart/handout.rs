//! Lays a lesson out on pages.

use super::Canvas;
use crate::captions::text_width;
use crate::sheet::{Ink, Sheet, Stroke, Theme};
use crate::{ExportError, Still};
use propertime::DVec2;
use propertime_level::lesson::{Figure, Panel, Prose, Step, Subject};
use propertime_level::record::Recording;
use propertime_level::{Language, Level};

const MARGIN: f64 = 48.0;
const BODY: f64 = 10.5;
const LEADING: f64 = 1.42;
/// A step is kept on one page, if it fits there under a head of this height.
const HEAD_ROOM: f64 = 110.0;
const GUTTER: f64 = 12.0;
/// Panels are drawn larger and shrunk by this, so that their type is a little smaller than the text's.
const PANEL_SCALE: f64 = 0.68;
/// The heights that panels may have, each with a number of lines for an answer. The first is taken that needs no more pages than the last.
const ROOMS: [(f64, u32); 8] = [
    (380.0, 6),
    (340.0, 4),
    (300.0, 3),
    (270.0, 2),
    (245.0, 2),
    (220.0, 2),
    (200.0, 2),
    (180.0, 2),
];

/// The size of a handout's paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PageSize {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

/// A lesson to print.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Handout<'a> {
    level: &'a Level,
    recording: &'a Recording,
    /// For the plots that ask for Newton's curves.
    pub newtonian: Option<&'a Recording>,
    /// The steps that are printed.
    pub steps: &'a [Step],
    /// Whether the answers are printed, or else lines to write them on.
    pub has_answers: bool,
    /// The paper.
    pub page: PageSize,
    /// The colours.
    pub theme: Theme,
    /// The language of its texts.
    pub language: Language,
}

/// A strip as wide as the text, which no page break divides.
struct Block {
    sheet: Sheet,
    /// Whether it must be on one page with the next.
    is_tied: bool,
}

/// The lines of a text that is broken at spaces, and within any word that is too long for a line.
fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_ascii_whitespace() {
            if !line.is_empty() && text_width(&format!("{line} {word}"), size) > width {
                lines.push(std::mem::take(&mut line));
            }
            line.extend((!line.is_empty()).then_some(' '));
            for letter in word.chars() {
                if text_width(&line, size) > width - size && !line.contains(' ') {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(letter);
            }
        }
        lines.push(line);
    }
    lines
}

impl<'a> Handout<'a> {
    /// All the steps of `level` without their answers, in black and white on A4.
    pub fn new(level: &'a Level, recording: &'a Recording) -> Self {
        Self {
            level,
            recording,
            newtonian: None,
            steps: level.steps(),
            has_answers: false,
            page: PageSize::A4,
            theme: Theme::Paper,
            language: Language::default(),
        }
    }

    fn page_size(&self) -> DVec2 {
        if self.page == PageSize::A4 {
            DVec2::new(595.28, 841.89)
        } else {
            DVec2::new(612.0, 792.0)
        }
    }

    fn width(&self) -> f64 {
        self.page_size().x - 2.0 * MARGIN
    }

    fn block(&self, height: f64, is_tied: bool) -> Block {
        Block { sheet: Sheet::new(DVec2::new(self.width(), height), self.theme), is_tied }
    }

    /// A block for each line, and a gap after the last.
    fn paragraph(&self, text: &str, (size, ink): (f64, Ink), is_tied: bool) -> Vec<Block> {
        let line = |line: String| {
            let mut block = self.block(LEADING * size, is_tied);
            block.sheet.text(&line, (DVec2::new(0.0, 0.5 * LEADING * size), 0.0), size, ink);
            block
        };
        wrapped(text, size, self.width())
            .into_iter()
            .map(line)
            .chain([self.block(4.0, is_tied)])
            .collect()
    }

    fn head(&self) -> Vec<Block> {
        let (level, language, theme) = (self.level, self.language, self.theme);
        let mut blocks = level
            .title()
            .map(|title| self.paragraph(title.get(language), (20.0, theme.text()), true))
            .unwrap_or_default();
        blocks.extend(
            level
                .text()
                .into_iter()
                .flat_map(|text| self.paragraph(text.get(language), (BODY, theme.text()), false)),
        );
        let settings = level.parameters().iter().filter(|parameter| parameter.range.is_some()).map(
            |parameter| {
                let name = parameter
                    .label
                    .as_ref()
                    .map_or(parameter.id.as_str(), |label| label.get(language));
                format!("{name}: {}", parameter.written(parameter.number))
            },
        );
        let settings = settings.reduce(|first, second| format!("{first}  ·  {second}"));
        blocks.extend(
            settings
                .into_iter()
                .flat_map(|settings| self.paragraph(&settings, (BODY - 1.0, theme.muted()), false)),
        );
        let mut rule = self.block(6.0, false);
        rule.sheet.line([DVec2::ZERO, DVec2::X * self.width()], Stroke::solid(theme.text(), 0.7));
        blocks.push(rule);
        blocks
    }

    fn panels(&self, step: &Step, height: f64) -> Result<Vec<Block>, ExportError> {
        let row = |panels: &[Panel]| {
            // Only a diagram gains by height.
            let is_tall = panels.iter().any(|panel| matches!(panel.subject, Subject::Diagram(_)));
            let height = if is_tall { height } else { (0.8 * height).min(210.0) };
            let (mut block, count) = (self.block(height + 4.0, false), panels.len() as f64);
            let size = DVec2::new((self.width() - GUTTER * (count - 1.0)) / count, height);
            for (index, panel) in panels.iter().enumerate() {
                let canvas =
                    Canvas { size: size / PANEL_SCALE, theme: self.theme, language: self.language };
                let sheet = canvas.draw(
                    panel,
                    self.recording,
                    self.newtonian,
                    self.recording.moment_of(step),
                )?;
                block.sheet.paste(sheet, DVec2::X * index as f64 * (size.x + GUTTER), PANEL_SCALE);
            }
            Ok(block)
        };
        step.panels.chunks(2).map(row).collect()
    }

    /// One row of the table of figures. A hidden figure gets a line to write it on.
    fn figures(&self, figures: &[Figure], time: f64) -> Block {
        let (column, ink, line) =
            (0.5 * (self.width() - 2.0 * GUTTER), self.theme.text(), LEADING * BODY);
        let cell = |figure: &Figure| {
            let value = (self.has_answers || !figure.is_hidden)
                .then(|| self.recording.figure_text(figure, time).replace('-', "−"));
            let room =
                column - value.as_ref().map_or(70.0, |value| text_width(value, BODY)) - GUTTER;
            (wrapped(figure.label.get(self.language), BODY - 0.5, room.max(60.0)), value)
        };
        let cells: Vec<_> = figures.iter().map(cell).collect();
        let height = line * cells.iter().map(|cell| cell.0.len()).max().unwrap_or(1) as f64 + 4.0;
        let mut block = self.block(height, false);
        for (index, (label, value)) in cells.into_iter().enumerate() {
            let (left, bottom) = (index as f64 * (column + 2.0 * GUTTER), height - 0.5);
            for (row, text) in label.iter().enumerate() {
                block.sheet.text(
                    text,
                    (DVec2::new(left, 2.0 + (row as f64 + 0.5) * line), 0.0),
                    BODY - 0.5,
                    self.theme.muted(),
                );
            }
            block.sheet.line(
                [DVec2::new(left, bottom), DVec2::new(left + column, bottom)],
                Stroke::solid(ink.faded(0.25), 0.5),
            );
            match value {
                Some(value) => {
                    _ = block.sheet.text(
                        &value,
                        (DVec2::new(left + column, 0.5 * height), 1.0),
                        BODY,
                        ink,
                    )
                }
                None => block.sheet.line(
                    [DVec2::new(left + column - 70.0, bottom), DVec2::new(left + column, bottom)],
                    Stroke::solid(ink, 0.8),
                ),
            }
        }
        block
    }

    fn step(
        &self,
        step: &Step,
        number: usize,
        (panel_height, answer_lines): (f64, u32),
    ) -> Result<Vec<Block>, ExportError> {
        let (time, words, ink) =
            (self.recording.moment_of(step), self.language.words(), self.theme.text());
        // No line may end between a number and its unit.
        let value = |formula: &_| {
            self.recording.in_prose(formula, time).replace(' ', "\u{a0}").replace('-', "−")
        };
        let prose = |prose: &Prose| prose.filled(self.language, value);
        let number = (self.steps.len() > 1).then(|| format!("{number}. ")).unwrap_or_default();
        let heading = number + step.title.as_ref().map_or("", |title| title.get(self.language));
        let mut blocks = vec![self.block(6.0, true)];
        blocks.extend(self.paragraph(&heading, (13.0, ink), true));
        blocks.extend(
            step.text.iter().flat_map(|text| {
                self.paragraph(&prose(text), (BODY, ink), !step.panels.is_empty())
            }),
        );
        blocks.extend(self.panels(step, panel_height)?);
        blocks.extend(step.figures.chunks(2).map(|figures| self.figures(figures, time)));
        blocks.push(self.block(8.0, false));
        if let Some(question) = &step.question {
            blocks.extend(self.paragraph(
                &words.with("picture-question", &[("text", &prose(question))]),
                (BODY, ink),
                true,
            ));
        }
        match step.answer.as_ref().filter(|_| self.has_answers) {
            Some(answer) => blocks.extend(self.paragraph(
                &words.with("picture-answer", &[("text", &prose(answer))]),
                (BODY, self.theme.muted()),
                false,
            )),
            None if step.question.is_some() => {
                let mut lines = self.block(2.0 + 20.0 * f64::from(answer_lines), false);
                (0..answer_lines).map(|line| 17.0 + 20.0 * f64::from(line)).for_each(|y| {
                    lines.sheet.line(
                        [DVec2::new(0.0, y), DVec2::new(self.width(), y)],
                        Stroke::solid(ink.faded(0.35), 0.5),
                    )
                });
                blocks.push(lines);
            }
            None => {}
        }
        if blocks.iter().map(|block| block.sheet.size().y).sum::<f64>()
            <= self.page_size().y - 2.0 * MARGIN - HEAD_ROOM
        {
            blocks.iter_mut().for_each(|block| block.is_tied = true);
        }
        blocks.push(self.block(0.0, false));
        Ok(blocks)
    }

    /// Lays all out on pages of this height. One of infinite height is cut to what is on it.
    fn lay_out(&self, page_height: f64, room: (f64, u32)) -> Result<Vec<Sheet>, ExportError> {
        let mut blocks = self.head();
        for (index, step) in self.steps.iter().enumerate() {
            blocks.extend(self.step(step, index + 1, room)?);
        }
        let height =
            |blocks: &[Block]| blocks.iter().map(|block| block.sheet.size().y).sum::<f64>();
        let size = DVec2::new(
            self.page_size().x,
            if page_height.is_finite() {
                page_height
            } else {
                height(&blocks) + 2.0 * MARGIN + 1.0
            },
        );
        let (mut pages, mut y) = (vec![Sheet::new(size, self.theme)], MARGIN);
        for run in blocks.chunk_by(|first, _| first.is_tied) {
            let room = size.y - 2.0 * MARGIN;
            for (index, block) in run.iter().enumerate() {
                let needed = if index == 0 && height(run) <= room {
                    height(run)
                } else {
                    block.sheet.size().y
                };
                if y + needed > size.y - MARGIN
                    && run.iter().any(|block| !block.sheet.marks().is_empty())
                {
                    pages.push(Sheet::new(size, self.theme));
                    y = MARGIN;
                }
                pages
                    .last_mut()
                    .into_iter()
                    .for_each(|page| page.paste(block.sheet.clone(), DVec2::new(MARGIN, y), 1.0));
                y += block.sheet.size().y;
            }
        }
        Ok(pages)
    }

    /// Its pages, which are numbered if there are several.
    pub fn pages(&self) -> Result<Vec<Sheet>, ExportError> {
        let size = self.page_size();
        let mut pages = self.lay_out(size.y, ROOMS[ROOMS.len() - 1])?;
        for room in ROOMS {
            let larger = self.lay_out(size.y, room)?;
            if larger.len() <= pages.len() {
                pages = larger;
                break;
            }
        }
        let count = pages.len();
        for (index, page) in pages.iter_mut().enumerate().filter(|_| count > 1) {
            page.text(
                &format!("{} / {count}", index + 1),
                (DVec2::new(0.5 * size.x, size.y - 0.6 * MARGIN), 0.5),
                9.0,
                self.theme.muted(),
            );
        }
        Ok(pages)
    }

    /// The handout as a file. An SVG or a PNG is one long page, the PNG at 144 pixels to the inch.
    pub fn to_file(&self, kind: Still) -> Result<Vec<u8>, ExportError> {
        #[cfg(not(target_family = "wasm"))]
        if kind == Still::Pdf {
            return Sheet::to_pdf(&self.pages()?);
        }
        let page = self.lay_out(f64::INFINITY, ROOMS[2])?.remove(0);
        let size = page.size() * if kind == Still::Png { 2.0 } else { 1.0 };
        page.resized(size).to_file(kind)
    }
}
