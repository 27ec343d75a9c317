//! Measures what the documentation claims. Exits with 1 if a target is missed.

mod asteroids;
mod bandwidth;
mod frame;
mod gas;
mod growth;
mod heaps;
mod hour;
mod lensing;
mod levels;
mod server;
mod solver;
mod timing;
mod views;

use clap::{Parser, ValueEnum};
use std::process::ExitCode;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    /// The benchmarks to run; all by default
    names: Vec<Name>,
    /// Runs one engine on one gas scene and prints its figures, so that its memory is its own
    #[arg(long, hide = true, num_args = 2)]
    gas_run: Vec<String>,
    /// Likewise one scene at one size
    #[arg(long, hide = true, num_args = 2)]
    growth_run: Vec<String>,
    /// Plays the hour and prints its memory
    #[arg(long, hide = true)]
    hour_run: bool,
    /// Plays an hour of Asteroids, saves it to this file, and prints its figures
    #[arg(long, hide = true)]
    asteroids_run: Option<std::path::PathBuf>,
    /// The only level that `levels` plays
    #[arg(long)]
    level: Option<String>,
    /// How long the server is held under load
    #[arg(long, default_value = "600", value_parser = clap::value_parser!(u64).range(20..))]
    seconds: u64,
    /// Runs as the server or as its bots
    #[arg(long, hide = true, num_args = 2..=5)]
    role: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// Either view of 10,000 moving points
    Views,
    /// The seen view of 2,000 points around a black hole
    Lensing,
    /// A whole frame while the player pushes one of 1,000 free bodies at 0.9c
    Frame,
    /// The CPU's share of a frame in every built-in level
    Levels,
    /// How many lessons the solver wins
    Solver,
    /// A gas of discs, against rapier2d
    Gas,
    /// A pile, a pyramid and a turning drum, against Box2D
    Heaps,
    /// What ten times the size costs
    Growth,
    /// Memory over an hour of play
    Hour,
    /// Time and memory over an hour of the example game, and loading its save
    Asteroids,
    /// A thousand bots in one room
    Server,
    /// What each kind of interest sends them
    Bandwidth,
    /// A thousand bots in rooms of two
    Pairs,
    /// What `view` and `radius` send over real sockets, in smaller rooms
    Interests,
}

fn main() -> Outcome<ExitCode> {
    let arguments = Arguments::parse();
    if let [engine, scene] = &arguments.gas_run[..] {
        gas::run_child(engine, scene)?;
        return Ok(ExitCode::SUCCESS);
    }
    if let [scene, size] = &arguments.growth_run[..] {
        return growth::run_child(scene, size.parse()?).map(|()| ExitCode::SUCCESS);
    }
    if arguments.hour_run {
        return hour::run_child().map(|()| ExitCode::SUCCESS);
    }
    if let Some(path) = &arguments.asteroids_run {
        return asteroids::run_child(path).map(|()| ExitCode::SUCCESS);
    }
    if !arguments.role.is_empty() {
        return server::run_child(&arguments.role).map(|()| ExitCode::SUCCESS);
    }
    let mut all_met = true;
    for name in if arguments.names.is_empty() { Name::value_variants() } else { &arguments.names } {
        all_met &= match name {
            Name::Views => views::run()?,
            Name::Lensing => lensing::run()?,
            Name::Frame => frame::run()?,
            Name::Levels => levels::run(arguments.level.as_deref())?,
            Name::Solver => solver::run()?,
            Name::Gas => gas::run()?,
            Name::Heaps => heaps::run()?,
            Name::Growth => growth::run()?,
            Name::Hour => hour::run()?,
            Name::Asteroids => asteroids::run()?,
            Name::Bandwidth => bandwidth::run()?,
            Name::Pairs => server::run_pairs()?,
            Name::Interests => server::run_interests()?,
            Name::Server => server::run(arguments.seconds)?,
        };
    }
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
