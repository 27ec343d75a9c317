//! Worldlines, light and views under gravity.

mod chebyshev;
mod curve;
mod light;
mod past;
mod star_light;
mod star_rays;
mod star_table;
mod surface;

pub(crate) use curve::{Curve, TIP_RADIUS};
pub(crate) use light::{Eye, Winding};
pub(crate) use past::Past;
pub use surface::CurvedSurface;
