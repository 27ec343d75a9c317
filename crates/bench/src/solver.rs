//! Counts the levels of the campaign that the solver wins on one thread.

use crate::Outcome;
use propertime_level::solve::Solver;
use propertime_level::{Kind, Shipped};
use std::time::Instant;

const TARGET: usize = 36;
const SECONDS: f64 = 60.0;

pub fn run() -> Outcome<bool> {
    let (mut times, mut count) = (Vec::new(), 0);
    for shipped in Shipped::all() {
        let (level, start) = (shipped.level()?, Instant::now());
        if level.kind() != Kind::Lesson {
            continue;
        }
        let mut solver = Solver::new(&level, 0);
        while solver.solution().is_none() && start.elapsed().as_secs_f64() < SECONDS {
            solver.work(1_000_000);
        }
        let (seconds, is_won) = (start.elapsed().as_secs_f64(), solver.solution().is_some());
        println!(
            "{:<28} {} after {seconds:5.2} s and {} plays",
            shipped.id(),
            if is_won { "won" } else { "NOT WON" },
            solver.plays()
        );
        times.extend(is_won.then_some(seconds));
        count += 1;
    }
    times.sort_by(f64::total_cmp);
    let (median, is_met) = (times.get(times.len() / 2).unwrap_or(&f64::NAN), times.len() >= TARGET);
    println!(
        "{} of {count} lessons won, the middle one in {median:.2} s  {}",
        times.len(),
        crate::timing::verdict(is_met)
    );
    Ok(is_met)
}
