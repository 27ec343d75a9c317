//! The plan that is being laid for one pilot.

use propertime::DVec2;
use propertime_level::plan::Step;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    steps: Vec<Step>,
    /// The step that has been picked out. New steps go after it, or else at the end.
    chosen: Option<usize>,
    /// The plans that have been run, each with the reading of the pilot's clock at its start.
    flown: Vec<(f64, Vec<Step>)>,
    /// Whether the player has touched `steps` since they were last run or brought back.
    is_edited: bool,
}

impl Plan {
    pub fn of(steps: Vec<Step>) -> Self {
        Self { steps, is_edited: true, ..Self::default() }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The step that changes apply to: the chosen one, or else the last.
    pub fn current(&self) -> Option<usize> {
        self.chosen.or(self.steps.len().checked_sub(1))
    }

    pub fn chosen(&self) -> Option<usize> {
        self.chosen
    }

    pub fn choose(&mut self, index: Option<usize>) {
        self.chosen = index.filter(|&index| index < self.steps.len());
    }

    /// The waypoints, each with the index of its step.
    pub fn waypoints(&self) -> impl DoubleEndedIterator<Item = (usize, DVec2)> {
        let place = |(index, step): (usize, &Step)| match *step {
            Step::Go { place, .. } => Some((index, place)),
            _ => None,
        };
        self.steps.iter().enumerate().filter_map(place)
    }

    pub fn add(&mut self, step: Step) {
        let index = self.current().map_or(0, |current| current + 1);
        self.steps.insert(index, step);
        (self.chosen, self.is_edited) =
            (Some(index).filter(|index| index + 1 < self.steps.len()), true);
    }

    pub fn step_mut(&mut self, index: usize) -> Option<&mut Step> {
        self.is_edited = true;
        self.steps.get_mut(index)
    }

    pub fn remove_current(&mut self) {
        if let Some(index) = self.current() {
            self.steps.remove(index);
            self.is_edited = true;
            self.choose(self.chosen.map(|chosen| chosen.saturating_sub(1)));
        }
    }

    pub fn clear(&mut self) {
        (self.steps, self.chosen, self.is_edited) = (Vec::new(), None, true);
    }

    /// Puts the steps away as having been run from the clock reading `tau`.
    pub fn fly(&mut self, tau: f64) {
        self.forget_flights_from(tau);
        self.flown.push((tau, std::mem::take(&mut self.steps)));
        (self.chosen, self.is_edited) = (None, false);
    }

    /// Notes that the pilot has done something else from `tau` on.
    pub fn forget_flights_from(&mut self, tau: f64) {
        self.flown.retain(|flight| flight.0 < tau);
    }

    /// Brings back the plans that were run from `tau` on, so that they can be changed, unless a new one is being laid.
    pub fn rewind_to(&mut self, tau: f64) {
        if !self.is_edited {
            let later = self.flown.iter().filter(|flight| flight.0 >= tau);
            (self.steps, self.chosen) =
                (later.flat_map(|flight| flight.1.iter().copied()).collect(), None);
        }
    }

    /// All that has been run or laid, as one plan from the start.
    pub fn restarted(&self) -> Self {
        let flown = self.flown.iter().flat_map(|flight| &flight.1);
        Self::of(flown.chain(self.steps.iter().filter(|_| self.is_edited)).copied().collect())
    }
}
