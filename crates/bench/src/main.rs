//! Measures what the documentation claims. Exits with 1 if a target is missed.

mod frame;
mod gas;
mod lensing;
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
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// Either view of 10,000 moving points
    Views,
    /// The seen view of 2,000 points around a black hole
    Lensing,
    /// A whole frame while the player pushes one of 1,000 free bodies at 0.9c
    Frame,
    /// A gas of discs, against rapier2d
    Gas,
}

fn main() -> Outcome<ExitCode> {
    let arguments = Arguments::parse();
    if let [engine, scene] = &arguments.gas_run[..] {
        gas::run_alone(engine, scene)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut all_met = true;
    for name in if arguments.names.is_empty() { Name::value_variants() } else { &arguments.names } {
        all_met &= match name {
            Name::Views => views::run()?,
            Name::Lensing => lensing::run()?,
            Name::Frame => frame::run()?,
            Name::Gas => gas::run()?,
        };
    }
    Ok(if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
