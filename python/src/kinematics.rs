//! The formulas of a problem sheet, on rows of numbers. Python has already broadcast them.

use crate::error::{Outcome, bad_value};
use crate::work::detached;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use propertime::spacetime::{FourVector, FourVelocity};
use propertime::{Cause, DVec2, Event};
use propertime_level::units::Quantity;
use pyo3::prelude::*;

type Flat<'py> = Bound<'py, PyArray1<f64>>;

/// Maps each row of `IN` numbers to one of `OUT`.
fn each_row<'py, const IN: usize, const OUT: usize>(
    rows: &PyReadonlyArray1<'py, f64>,
    c: f64,
    map: impl Fn([f64; IN]) -> Outcome<[f64; OUT]> + Sync,
) -> Outcome<Flat<'py>> {
    if !(c > 0.0 && c.is_finite()) {
        return Err(bad_value(format!("`c` must be above 0, but is {c}")));
    }
    let numbers = rows.as_array().to_vec();
    let mapped = detached(rows.py(), || {
        numbers.as_chunks().0.iter().map(|&row| map(row)).collect::<Outcome<Vec<_>>>()
    })?;
    Ok(mapped.into_flattened().into_pyarray(rows.py()))
}

fn four_velocity(x: f64, y: f64, c: f64) -> Outcome<FourVelocity> {
    let (velocity, speed) = (DVec2::new(x, y), x.hypot(y));
    let cause = if speed.is_finite() {
        Cause::FasterThanLight { what: "the speed is", speed, c }
    } else {
        Cause::NotFinite(speed)
    };
    FourVelocity::from_beta(velocity / c).ok_or_else(|| bad_value(cause.to_string()))
}

/// From a speed and the direction of a ray to gamma, the rapidity, and the ray's Doppler factor and direction in that frame.
#[pyfunction]
pub fn speeds<'py>(rows: PyReadonlyArray1<'py, f64>, c: f64) -> Outcome<Flat<'py>> {
    each_row(&rows, c, |[speed, angle]| {
        let frame = four_velocity(speed, 0.0, c)?;
        let ray = frame.unboost(FourVector::new(1.0, DVec2::from_angle(angle)));
        Ok([frame.gamma(), frame.rapidity().copysign(speed), ray.ct, ray.space.to_angle()])
    })
}

/// From an event and a frame's velocity to that event in the frame.
#[pyfunction]
pub fn boost<'py>(rows: PyReadonlyArray1<'py, f64>, c: f64) -> Outcome<Flat<'py>> {
    each_row(&rows, c, |[time, x, y, vx, vy]| {
        let boosted =
            four_velocity(vx, vy, c)?.unboost(FourVector::new(c * time, DVec2::new(x, y)));
        Ok([boosted.ct / c, boosted.space.x, boosted.space.y])
    })
}

/// From a frame's velocity and one in that frame, which may be light's, to their sum.
#[pyfunction]
pub fn add_velocities<'py>(rows: PyReadonlyArray1<'py, f64>, c: f64) -> Outcome<Flat<'py>> {
    each_row(&rows, c, |[ux, uy, vx, vy]| {
        if (vx.hypot(vy) / c - 1.0).abs() > 4.0 * f64::EPSILON {
            four_velocity(vx, vy, c)?;
        }
        let sum = four_velocity(ux, uy, c)?.boost(FourVector::new(c, DVec2::new(vx, vy)));
        Ok((sum.space * (c / sum.ct)).to_array())
    })
}

/// From two events to the square of their interval.
#[pyfunction]
pub fn interval<'py>(rows: PyReadonlyArray1<'py, f64>, c: f64) -> Outcome<Flat<'py>> {
    let event = |time, x, y| Event::new(time, DVec2::new(x, y));
    each_row(&rows, c, |[t0, x0, y0, t1, x1, y1]| {
        Ok([event(t1, x1, y1).since(event(t0, x0, y0), c).interval()])
    })
}

/// A quantity in SI, or in `unit`.
#[pyfunction]
pub fn quantity(text: &str, unit: Option<&str>, c: f64) -> Outcome<f64> {
    let (number, _, own) = Quantity::split(text, c)?;
    let Some(unit) = unit.map(|unit| Quantity::unit(unit, c)).transpose()? else {
        return Ok(number * own.value);
    };
    Ok(own.with_value(number * own.value).value_like(unit, c)? / unit.value)
}
