//! Runs a lesson's level a little in each frame, and keeps the last run on screen meanwhile.

use crate::platform::clock;
use propertime_level::formula::{Formula, written_name};
use propertime_level::lesson::{DiagramPanel, Panel, PlotPanel, Step, Subject, ViewPanel};
use propertime_level::record::{RecordError, Recorder, Recording};
use propertime_level::{Level, Replay};

/// Seconds of each frame that a run may take.
const TIME_PER_FRAME: f64 = 0.03;
/// The most objects that get a curve in a plot that the level does not describe.
const MOST_CURVES: usize = 6;

/// A level that has been run to its end.
pub struct Run {
    pub level: Level,
    /// The level's own, or one that shows it in every way.
    pub steps: Vec<Step>,
    pub recording: Recording,
    pub newtonian: Option<Recording>,
    /// Tells it from the earlier runs of its experiment.
    pub number: u64,
}

pub struct Experiment {
    /// The level at its latest settings.
    level: Level,
    replay: Option<Replay>,
    /// The world time that is covered, if not the level's own duration.
    duration: Option<f64>,
    needs_newton: bool,
    is_stale: bool,
    /// A level with its recorder, and perhaps that of its Newtonian twin.
    under_way: Option<(Level, Vec<Recorder>)>,
    pub run: Option<Run>,
    /// Why the latest run failed.
    pub error: Option<RecordError>,
}

/// A plot of one property of each of these objects.
pub fn plot_of(ids: impl Iterator<Item = String>, property: &str, level: &Level) -> PlotPanel {
    let formula = |id: String| {
        Formula::parse(&format!("{}.{property}", written_name(&id)), level.parameters()).ok()
    };
    let mut plot = PlotPanel::default();
    plot.curves = ids.filter_map(formula).take(MOST_CURVES).map(Into::into).collect();
    plot
}

/// The ids of the objects that move or have a clock face.
pub fn notable_objects<'r>(recording: &'r Recording) -> impl Iterator<Item = String> + 'r {
    let world = recording.world();
    let notable = recording.tracks().iter().filter(|(id, track)| {
        let (look, start) =
            (recording.looks().object(world, *id), track.samples[0].frame.origin.position);
        look.clock.unwrap_or(look.symbol.is_none())
            || track.path().any(|event| event.position != start)
    });
    notable.map(|(id, _)| world.name(id).into_owned())
}

fn overview(level: &Level, recording: &Recording) -> Step {
    let mut step = Step::default();
    step.panels = vec![
        Panel::new(
            recording.world().default_observer(),
            Subject::View(ViewPanel::new(level.range())),
        ),
        Panel::new(None, Subject::Diagram(DiagramPanel::default())),
        Panel::new(None, Subject::Plot(plot_of(notable_objects(recording), "clock", level))),
    ];
    step
}

impl Experiment {
    pub fn new(level: Level, replay: Option<Replay>, duration: Option<f64>) -> Self {
        Self {
            level,
            replay,
            duration,
            needs_newton: false,
            is_stale: true,
            under_way: None,
            run: None,
            error: None,
        }
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_ref()
    }

    pub fn set_level(&mut self, level: Level) {
        (self.level, self.is_stale) = (level, true);
    }

    /// Says whether runs need their Newtonian twin.
    pub fn set_needs_newton(&mut self, needs_newton: bool) {
        let lacks_it = self.run.as_ref().is_none_or(|run| run.newtonian.is_none());
        let has_changed = std::mem::replace(&mut self.needs_newton, needs_newton) != needs_newton;
        self.is_stale |= has_changed && (self.error.is_some() || (needs_newton && lacks_it));
    }

    /// How much of the run that is under way is done; `None` if the run on screen is the latest.
    pub fn progress(&self) -> Option<f32> {
        let under_way = self.under_way.as_ref().map(|(_, recorders)| {
            recorders.iter().map(Recorder::progress).sum::<f64>() / recorders.len() as f64
        });
        under_way.map(|done| done as f32).or(self.is_stale.then_some(0.0))
    }

    /// Does one frame's work. A run is finished before a newer one starts, so that pictures follow a slider that keeps moving.
    pub fn work(&mut self) {
        if let Err(error) = self.try_work() {
            (self.error, self.under_way) = (Some(error), None);
        }
    }

    fn try_work(&mut self) -> Result<(), RecordError> {
        if self.under_way.is_none() && std::mem::take(&mut self.is_stale) {
            let (level, replay) = (&self.level, self.replay.as_ref());
            let duration = self.duration.or(level.duration()).unwrap_or(10.0 * level.time_scale());
            let newtonian = self.needs_newton.then(|| Recorder::newtonian(level, replay, duration));
            let recorders = [Recorder::new(level, replay, duration)].into_iter().chain(newtonian);
            self.under_way = Some((level.clone(), recorders.collect::<Result<_, _>>()?));
        }
        let Some((level, mut recorders)) = self.under_way.take() else { return Ok(()) };
        let end = clock() + TIME_PER_FRAME;
        for index in 0..recorders.len() {
            while !recorders[index].step()? {
                if clock() > end {
                    self.under_way = Some((level, recorders));
                    return Ok(());
                }
            }
        }
        let newtonian = recorders.drain(1..).next().map(Recorder::finish).transpose()?;
        let recording = recorders.remove(0).finish()?;
        let steps = if level.steps().is_empty() {
            vec![overview(&level, &recording)]
        } else {
            level.steps().into()
        };
        let number = self.run.as_ref().map_or(0, |run| run.number + 1);
        (self.run, self.error) = (Some(Run { level, steps, recording, newtonian, number }), None);
        Ok(())
    }
}
