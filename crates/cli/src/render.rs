//! `propertime render`.

use crate::arguments::range_in_metres;
use crate::export::{export, write_file};
use crate::failure::Failure;
use crate::input::Play;
use crate::render_arguments::{PageName, Render, StyleName};
use crate::terminal::print_stderr;
use propertime::{DVec2, History, ObjectId, Sight};
use propertime_level::formula::Formula;
use propertime_level::lesson::{self, DiagramPanel, Panel, PlotPanel, Step};
use propertime_level::play::{Ending, Target};
use propertime_level::record::{Recording, kind_of};
use propertime_level::{Phrase, files};
use propertime_picture::{
    Camera, Canvas, Drawing, Handout, PageSize, Plot, Sheet, Shot, Still, Subject, Theme,
    mark_as_utf8,
};

/// Seconds past its last input at which an export stops, if the play is neither won nor lost.
const SECONDS_AFTER_LAST_INPUT: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Still(Still),
    Gif,
    Csv,
}

/// One call of the command.
struct Job<'a> {
    args: &'a Render,
    play: Play,
    format: Format,
}

pub fn render(args: &Render) -> Result<(), Failure> {
    let wrong = |cause| Err(Failure::Usage(format!("{}: {cause}", args.output.display())));
    let is_figure = args.diagram || args.handout || args.panel.is_some() || !args.plot.is_empty();
    let format = match args.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Format::Still(Still::Png),
        Some("svg") => Format::Still(Still::Svg),
        Some("pdf") => Format::Still(Still::Pdf),
        Some("gif") if is_figure => {
            return wrong("a diagram, a plot or a handout is a .png, a .svg or a .pdf");
        }
        Some("gif") => Format::Gif,
        Some("csv") if args.panel.is_some() || !args.plot.is_empty() => Format::Csv,
        _ => {
            return wrong(
                "the output's name must end in .png, .svg, .pdf or .gif, or for a plot in .csv",
            );
        }
    };
    files::check_export(&args.output)?;
    let job = Job { args, play: args.files.open()?, format };
    let bytes = match format {
        Format::Still(still) if args.handout => job.handout(still)?,
        _ if args.panel.is_some() || !args.plot.is_empty() => job.panel()?,
        Format::Still(still) if args.diagram => job.shoot(Subject::Diagram(still))?,
        Format::Still(still) => job.shoot(Subject::View(still))?,
        _ => job.shoot(Subject::Film(args.fps))?,
    };
    write_file(&args.output, &bytes)
}

impl Job<'_> {
    fn theme(&self) -> Theme {
        match self.args.style {
            Some(StyleName::Light) => Theme::Light,
            Some(StyleName::Paper) => Theme::Paper,
            None if self.args.handout || self.format == Format::Still(Still::Pdf) => Theme::Paper,
            _ => Theme::Dark,
        }
    }

    fn size(&self) -> DVec2 {
        let usual = match self.format {
            Format::Gif => [640, 360],
            Format::Still(Still::Pdf) => [450, 400],
            _ => [1280, 720],
        };
        self.args.size.unwrap_or(usual).map(f64::from).into()
    }

    /// The steps that `--step` leaves.
    fn steps(&self) -> Result<&[Step], Failure> {
        let steps = self.play.level.steps();
        match self.args.step.map(usize::from) {
            _ if steps.is_empty() => Err(self.play.misuse("it has no steps; add a [[step]]")),
            Some(number) => steps
                .get(number - 1..number)
                .ok_or_else(|| self.play.misuse(format!("its last step is {}", steps.len()))),
            None => Ok(steps),
        }
    }

    /// Applies the options that change a panel.
    fn adjusted(&self, mut panel: Panel) -> Result<Panel, Failure> {
        if let Some(name) = &self.args.frame {
            (panel.frame, panel.title) = (self.play.frame(name)?, None);
        }
        match &mut panel.subject {
            lesson::Subject::Diagram(diagram) => {
                diagram.axes = self
                    .args
                    .axes
                    .as_ref()
                    .map_or(Ok(diagram.axes), |name| self.play.frame(name))?;
                diagram.has_grid |= self.args.grid;
            }
            lesson::Subject::Plot(plot) => plot.has_newton |= self.args.newton,
            lesson::Subject::View(_) => {}
        }
        Ok(panel)
    }

    fn shoot(&self, subject: Subject) -> Result<Vec<u8>, Failure> {
        let (args, play) = (self.args, &self.play);
        let (level, link) = (&play.level, play.link.as_ref());
        let range = args.range.as_deref().map(|range| range_in_metres(range, level.c()));
        let camera =
            Camera::new(self.size(), range.unwrap_or(Ok(level.range())).map_err(Failure::Usage)?);
        let mut shot = Shot::new(camera, level.looks().clone());
        shot.sight = args
            .view
            .map(Sight::from)
            .or(link.and_then(|link| link.sight))
            .unwrap_or(level.sight());
        let world = play.world(History::Visible)?;
        let named = args.observer.as_ref().map(|name| play.observer(&world, name)).transpose()?;
        (shot.is_framed, shot.theme, shot.style.language) =
            (args.range.is_none(), self.theme(), args.language.into());
        if args.style == Some(StyleName::Lines) {
            shot.style.drawing = Drawing::Lines;
        }
        (shot.style.shows_numbers, shot.style.shows_logic) = (args.details, args.details);
        (shot.observer, shot.is_upright) =
            (named.or(world.default_observer()), world.is_side_view());
        if args.diagram {
            let mut panels = level.steps().iter().flat_map(|step| &step.panels);
            let own =
                panels.find(|panel| matches!(panel.subject, lesson::Subject::Diagram(_))).cloned();
            let panel = self.adjusted(
                own.unwrap_or(Panel::new(None, lesson::Subject::Diagram(DiagramPanel::default()))),
            )?;
            if let lesson::Subject::Diagram(diagram) = panel.subject {
                (shot.frame, shot.diagram) = (panel.frame, diagram);
            }
        }
        shot.until = match (args.tau, subject, args.until.or(level.duration())) {
            (Some(tau), ..) => tau,
            (None, Subject::View(_), _) => link.map_or(0.0, |link| link.tau),
            (None, Subject::Diagram(_), Some(time)) => {
                shot.observer = None;
                time
            }
            (None, _, Some(time)) => self.clock_at(shot.observer, time)?,
            (None, _, None) => self.end_of_play(shot.observer)?,
        };
        export(play, world, subject, shot)
    }

    /// The reading of a clock at a world time; `None` is the world's.
    fn clock_at(&self, clock: Option<ObjectId>, time: f64) -> Result<f64, Failure> {
        let (Some(id), mut world) = (clock, self.play.world(History::Present)?) else {
            return Ok(time);
        };
        self.play.advance(&mut world, Target::time(time))?;
        world.clock(id).map_err(|error| self.play.failure(error))
    }

    /// The reading of a clock when the level is won or lost, or else [`SECONDS_AFTER_LAST_INPUT`] past the last input.
    fn end_of_play(&self, clock: Option<ObjectId>) -> Result<f64, Failure> {
        let play = &self.play;
        match play.level.ending(play.replay.as_ref()) {
            Ending::Decided(outcome) if clock == play.level.world().player() => Ok(outcome.at.tau),
            Ending::Decided(outcome) => self.clock_at(clock, outcome.at.time),
            _ => {
                let entries = play.replay.iter().flat_map(|replay| replay.entries());
                let until = entries.map(|entry| entry.tau).fold(0.0, f64::max)
                    + SECONDS_AFTER_LAST_INPUT * play.level.time_scale();
                if play.replay.is_some() {
                    print_stderr(format_args!(
                        "note: the replay neither wins nor loses, so this ends at {until} s; --tau or --until sets another end"
                    ));
                }
                Ok(until)
            }
        }
    }

    /// The run, and Newton's if any of the panels asks for it.
    fn record<'p>(
        &self,
        mut panels: impl Iterator<Item = &'p Panel>,
    ) -> Result<(Recording, Option<Recording>), Failure> {
        let duration = self
            .args
            .until
            .or(self.play.level.duration())
            .map_or_else(|| self.end_of_play(None), Ok)?;
        let needs_newton = panels.any(Panel::needs_newton);
        Ok((
            self.play.record(duration, false)?,
            needs_newton.then(|| self.play.record(duration, true)).transpose()?,
        ))
    }

    fn plot_of_arguments(&self) -> Result<Panel, Failure> {
        let (level, world, mut first) = (&self.play.level, self.play.level.world(), None);
        let mut plot = PlotPanel::default();
        for text in &self.args.plot {
            let mut read = || -> Result<Formula, Phrase> {
                let formula = Formula::parse(text, level.parameters())?;
                let kind = kind_of(&formula, &world, level.looks(), level.parameters())?;
                kind.value_like(*first.get_or_insert(kind), level.c()).map(|_| formula)
            };
            plot.curves.push(
                read()
                    .map_err(|cause| self.play.misuse(format!("--plot {text:?}: {cause}")))?
                    .into(),
            );
        }
        Ok(Panel::new(None, lesson::Subject::Plot(plot)))
    }

    fn panel(&self) -> Result<Vec<u8>, Failure> {
        let (panel, step) = match self.args.panel.map(usize::from) {
            None => (self.plot_of_arguments()?, None),
            Some(number) => {
                let step = &self.steps()?[0];
                let missing = || {
                    self.play.misuse(format!(
                        "the number of panels in that step is {}",
                        step.panels.len()
                    ))
                };
                (step.panels.get(number - 1).ok_or_else(missing)?.clone(), Some(step))
            }
        };
        let panel = self.adjusted(panel)?;
        let (recording, newtonian) = self.record([&panel].into_iter())?;
        let Format::Still(still) = self.format else {
            let lesson::Subject::Plot(plot) = &panel.subject else {
                return Err(self.play.misuse("only a plot can be a .csv"));
            };
            let mut csv = Plot::new(&recording, newtonian.as_ref(), panel.frame, plot)
                .to_csv()
                .map_err(Failure::Picture)?;
            mark_as_utf8(&mut csv);
            return Ok(csv);
        };
        let mut canvas = Canvas::new(Sheet::drawing_size(self.size()), self.theme());
        canvas.language = self.args.language.into();
        let time = step.map_or(recording.duration(), |step| recording.moment_of(step));
        let sheet = canvas.draw(&panel, &recording, newtonian.as_ref(), time);
        sheet
            .and_then(|sheet| sheet.resized(self.size()).to_file(still))
            .map_err(|error| self.play.export_failure(error))
    }

    fn handout(&self, still: Still) -> Result<Vec<u8>, Failure> {
        let steps = self.steps()?;
        let (recording, newtonian) = self.record(steps.iter().flat_map(|step| &step.panels))?;
        self.play.note_missing_events(&recording);
        let mut handout = Handout::new(&self.play.level, &recording);
        (handout.steps, handout.newtonian, handout.has_answers) =
            (steps, newtonian.as_ref(), self.args.answers);
        (handout.theme, handout.language) = (self.theme(), self.args.language.into());
        handout.page =
            if self.args.page == PageName::Letter { PageSize::Letter } else { PageSize::A4 };
        if still != Still::Pdf {
            return handout.to_file(still).map_err(|error| self.play.export_failure(error));
        }
        let pages = handout.pages().map_err(|error| self.play.export_failure(error))?;
        crate::terminal::say(format_args!(
            "{} {}",
            pages.len(),
            if pages.len() == 1 { "page" } else { "pages" }
        ))?;
        Sheet::to_pdf(&pages).map_err(Failure::Picture)
    }
}
