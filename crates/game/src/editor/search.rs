//! Looks for a solution or a shortcut, a little in each frame, so that the editor never freezes.

use super::Editor;
use crate::theme::{GOLD, GREEN, MUTED};
use crate::words::Words;
use eframe::egui::{ProgressBar, Ui};
use propertime::World;
use propertime_level::solve::{BlindPlay, Solver};
use propertime_level::{Entry, Level, Replay};

/// The effort that is spent in one frame, and the most frames of a search.
const EFFORT_PER_FRAME: u64 = 5_000_000;
const MOST_FRAMES: u32 = 1500;

enum Aim {
    Solution(Box<Solver>),
    /// Blind play, the search without relativity, and the search for fewer inputs than the solution's.
    Shortcut(Box<BlindPlay>, Option<Box<Solver>>, Box<Solver>, usize),
}

/// The catalogue's key for what a search has found, with the inputs if they can be watched.
struct Finding(&'static str, Option<Vec<Entry>>);

pub struct Search {
    aim: Aim,
    frames: u32,
    finding: Option<Finding>,
}

impl Search {
    fn for_solution(level: &Level) -> Self {
        Self { aim: Aim::Solution(Solver::new(level, 0).into()), frames: 0, finding: None }
    }

    fn for_shortcut(level: &Level, solution: Option<&Replay>) -> Self {
        let inputs = solution.map_or(0, |replay| replay.entries().count());
        let (newtonian, solver) =
            (Solver::newtonian(level, 0).map(Box::new), Solver::new(level, 0).into());
        Self {
            aim: Aim::Shortcut(BlindPlay::new(level).into(), newtonian, solver, inputs),
            frames: 0,
            finding: None,
        }
    }

    fn work(&mut self) -> Option<Finding> {
        self.frames += 1;
        let is_late = self.frames >= MOST_FRAMES;
        let found = |key, entries: &[Entry]| Finding(key, Some(entries.to_vec()));
        match &mut self.aim {
            Aim::Solution(solver) => {
                solver.work(EFFORT_PER_FRAME);
                let finding = || {
                    solver.solution().map_or(Finding("search-no-solution", None), |entries| {
                        found("search-solution", entries)
                    })
                };
                (is_late || solver.is_finished()).then(finding)
            }
            Aim::Shortcut(blind, newtonian, solver, inputs) => {
                blind.work(EFFORT_PER_FRAME / 3);
                newtonian
                    .iter_mut()
                    .chain([&mut *solver])
                    .for_each(|solver| solver.work(EFFORT_PER_FRAME / 3));
                let shorter = solver.solution().filter(|entries| entries.len() < *inputs);
                (blind.simplest().map(|entries| found("search-blind", entries)))
                    .or(shorter.map(|entries| found("search-shorter", entries)))
                    .or(newtonian
                        .as_ref()
                        .and_then(|solver| solver.solution())
                        .map(|_| Finding("search-newtonian", None)))
                    .or(is_late.then_some(Finding("search-no-shortcut", None)))
            }
        }
    }
}

impl Editor {
    /// The buttons that start a search, or how it is going. Any change to the level ends it.
    pub(super) fn search(&mut self, ui: &mut Ui, words: &Words) {
        let can_be_won = |world: &World| world.player().is_some() && !world.goals().is_empty();
        let Some(preview) =
            self.preview.as_mut().ok().filter(|preview| can_be_won(preview.world()))
        else {
            return;
        };
        if let Some(search) = preview.search.as_mut().filter(|search| search.finding.is_none()) {
            search.finding = search.work();
            ui.ctx().request_repaint();
            ui.add(
                ProgressBar::new(search.frames as f32 / MOST_FRAMES as f32)
                    .text(words.get("searching")),
            );
            preview.search.take_if(|_| ui.button(words.get("search-stop")).clicked());
            return;
        }
        ui.horizontal_wrapped(|ui| {
            if ui.button(words.get("find-solution")).clicked() {
                preview.search = Some(Search::for_solution(&preview.level));
            }
            if ui.button(words.get("find-shortcut")).clicked() {
                preview.search =
                    Some(Search::for_shortcut(&preview.level, preview.solution.as_ref()));
            }
        });
        let Some(Finding(key, entries)) =
            preview.search.as_ref().and_then(|search| search.finding.as_ref())
        else {
            return;
        };
        let colour = match *key {
            "search-solution" => GREEN,
            "search-no-solution" | "search-no-shortcut" => MUTED,
            _ => GOLD,
        };
        ui.colored_label(
            colour,
            words.with(key, &[("inputs", &entries.as_ref().map_or(0, Vec::len))]),
        );
        if let Some(entries) =
            entries.as_ref().filter(|_| ui.button(words.get("search-keep")).clicked())
        {
            self.draft.set_solution(Some(Replay::write(entries, preview.world())));
        }
    }
}
