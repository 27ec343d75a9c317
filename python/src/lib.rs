//! The native half of the Python package. It converts values, and leaves every rule to the other crates.
//! `propertime/_native.pyi` has its types, and the modules beside that are what users call.

mod arrays;
mod error;
mod figures;
mod kinematics;
mod play;
mod tables;
mod work;
mod world;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        error::{Error, LevelError, WorldError},
        figures::{Chart, Recording},
        kinematics::{add_velocities, boost, interval, quantity, speeds},
        play::{Play, shipped},
        tables::table_of,
        world::World,
    };

    #[pymodule_export]
    const FORMAT: u32 = propertime_level::Level::FORMAT;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
