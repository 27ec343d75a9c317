//! Lays a lesson out on pages.

use super::Canvas;
use super::pagination::{Block, height_of, paginate, wrapped};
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
/// The heights that panels may have, each with a number of lines for an answer.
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
        let value = |formula: &_| self.recording.in_prose(formula, time).replace('-', "−");
        let prose = |prose: &Prose| prose.filled(self.language, value);
        let number = if self.steps.len() > 1 { format!("{number}. ") } else { String::new() };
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
        if height_of(&blocks) <= self.page_size().y - 2.0 * MARGIN - HEAD_ROOM {
            blocks.iter_mut().for_each(|block| block.is_tied = true);
        }
        blocks.push(self.block(0.0, false));
        Ok(blocks)
    }

    /// Pastes the blocks on pages of this size.
    fn lay_out(&self, blocks: &[&Block], size: DVec2) -> Vec<Sheet> {
        let mut pages = Vec::new();
        for (block, (page, y)) in blocks.iter().zip(paginate(blocks, size.y - 2.0 * MARGIN)) {
            pages.resize_with(page + 1, || Sheet::new(size, self.theme));
            pages[page].paste(block.sheet.clone(), DVec2::new(MARGIN, MARGIN + y), 1.0);
        }
        pages
    }

    /// Its pages, which are numbered if there are several.
    pub fn pages(&self) -> Result<Vec<Sheet>, ExportError> {
        let (size, head) = (self.page_size(), self.head());
        let sizes_of =
            |(index, step)| ROOMS.iter().map(|&room| self.step(step, index + 1, room)).collect();
        let steps: Vec<Vec<_>> =
            self.steps.iter().enumerate().map(sizes_of).collect::<Result<_, _>>()?;
        let column = |rooms: &[usize]| -> Vec<&Block> {
            head.iter()
                .chain(steps.iter().zip(rooms).flat_map(|(sizes, &room)| &sizes[room]))
                .collect()
        };
        // The page on which each step ends.
        let breaks = |rooms: &[usize]| -> Vec<usize> {
            let last_page =
                |count| Some(paginate(&column(&rooms[..count]), size.y - 2.0 * MARGIN).last()?.0);
            (1..=rooms.len()).filter_map(last_page).collect()
        };
        // All steps get the most room that costs no page. Then each takes what is left on its own page.
        let alike = |room| vec![room; steps.len()];
        let fewest = breaks(&alike(ROOMS.len() - 1)).pop();
        let shared =
            (0..ROOMS.len()).find(|&room| breaks(&alike(room)).pop() <= fewest).unwrap_or(0);
        let (mut rooms, settled) = (alike(shared), breaks(&alike(shared)));
        for (room, step) in
            (0..shared).rev().flat_map(|room| (0..steps.len()).map(move |step| (room, step)))
        {
            let before = std::mem::replace(&mut rooms[step], room);
            if breaks(&rooms) != settled {
                rooms[step] = before;
            }
        }
        let mut pages = self.lay_out(&column(&rooms), size);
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
        let mut blocks = self.head();
        for (index, step) in self.steps.iter().enumerate() {
            blocks.extend(self.step(step, index + 1, ROOMS[2])?);
        }
        let size = DVec2::new(self.page_size().x, height_of(&blocks) + 2.0 * MARGIN + 1.0);
        let page = self.lay_out(&Vec::from_iter(&blocks), size).remove(0);
        let size = page.size() * if kind == Still::Png { 2.0 } else { 1.0 };
        page.resized(size).to_file(kind)
    }
}
