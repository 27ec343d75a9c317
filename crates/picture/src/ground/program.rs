//! The shaders in `shaders/`, as the build has translated them to Rust.

#![allow(missing_docs, dead_code, unused, clippy::all, reason = "generated code")]

include!(concat!(env!("OUT_DIR"), "/ground.rs"));

/// The translation's runtime lacks this one function.
trait SquareRoot {
    fn sqrt(self) -> Self;
}

impl SquareRoot for naga_rust_rt::Scalar<f32> {
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
}
