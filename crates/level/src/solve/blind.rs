//! Plays a level without thought, to see whether luck is enough.

use super::moves::Dice;
use super::plan::{Act, Step, Until};
use super::run::{Run, Status};
use super::survey::Survey;
use crate::{Entry, Level};
use fastrand::Rng;
use propertime::Who;

const MOST_MOVES: u32 = 4;
/// A play that has taken this much [effort](propertime::World::effort) counts as lost.
const MOST_EFFORT: u64 = 20_000_000;

/// Seeded plays of up to four random moves, each aimed at one of the level's own things.
#[derive(Debug)]
pub struct BlindPlay {
    survey: Survey,
    rng: Rng,
    /// The present play, with the number of moves that it has yet to make and the effort that it has taken.
    play: Option<(Run, Option<u32>, u64)>,
    plays: u32,
    wins: u32,
    simplest: Option<Vec<Entry>>,
}

impl BlindPlay {
    /// The number of plays that are made.
    pub const PLAYS: u32 = 2000;

    /// Prepares to play `level`.
    pub fn new(level: &Level) -> Self {
        let survey = Survey::new(level, level.c());
        Self { survey, rng: Rng::with_seed(0), play: None, plays: 0, wins: 0, simplest: None }
    }

    /// Plays on for about this much [effort](propertime::World::effort), or to the end.
    pub fn work(&mut self, effort: u64) {
        let mut spent = 0;
        while spent < effort && !self.is_finished() {
            let (run, moves, taken) = self.play.get_or_insert_with(|| {
                (Run::new(&self.survey), Some(self.rng.u32(1..=MOST_MOVES)), 0)
            });
            let before = *taken;
            let status = run.advance(&self.survey, taken);
            spent += *taken - before;
            match (status, *moves) {
                (Status::Busy, _) if *taken < MOST_EFFORT => {}
                (Status::Ready, Some(left)) => {
                    let dice =
                        Dice::new(&self.survey, &run.world, &mut self.rng).filter(|_| left > 0);
                    let wait = Step {
                        who: Who::Player,
                        act: Act::Wait,
                        until: Until::For(self.survey.horizon),
                    };
                    let step = dice.map_or(wait, |mut dice| dice.blind_move());
                    run.begin(&step);
                    *moves = left.checked_sub(1);
                }
                _ => {
                    let is_won = status == Status::Won;
                    if is_won
                        && self
                            .simplest
                            .as_ref()
                            .is_none_or(|known| run.entries.len() < known.len())
                    {
                        self.simplest = Some(std::mem::take(&mut run.entries));
                    }
                    (self.play, self.plays, self.wins) =
                        (None, self.plays + 1, self.wins + u32::from(is_won));
                }
            }
        }
    }

    /// Makes all the plays, and returns how many have won.
    pub fn finish(mut self) -> u32 {
        self.work(u64::MAX);
        self.wins
    }

    /// Whether all the plays have been made.
    pub fn is_finished(&self) -> bool {
        self.plays == Self::PLAYS
    }

    /// How many plays have been made, and how many of them have won.
    pub fn score(&self) -> (u32, u32) {
        (self.plays, self.wins)
    }

    /// The winning play with the fewest inputs.
    pub fn simplest(&self) -> Option<&[Entry]> {
        self.simplest.as_deref()
    }
}
