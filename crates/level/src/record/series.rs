//! The numbers of a plot.

use super::Recording;
use crate::lesson::PlotPanel;
use crate::units::{Dimension, Quantity};
use propertime::ObjectId;
use std::cell::OnceCell;

/// Into how many parts a plot's time is divided.
const INTERVALS: u32 = 400;

/// A plot's curves at steady times of its frame. Values are in SI, and NaN where there is none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Series {
    /// The frame's times.
    pub times: Vec<f64>,
    /// What the curves are drawn against: those times, or the values of a formula.
    pub abscissas: Vec<f64>,
    /// The values of each curve.
    pub curves: Vec<Vec<f64>>,
    /// A quantity of the kind of the abscissas, and one of the kind of the curves.
    pub kinds: [Quantity; 2],
}

impl Recording {
    /// Samples a plot in an object's [frame](Self::frame), from that frame's time 0 to `end`.
    pub fn series(&self, plot: &PlotPanel, frame: Option<ObjectId>, end: f64) -> Series {
        let times: Vec<_> =
            (0..=INTERVALS).map(|step| end * (f64::from(step) / f64::from(INTERVALS))).collect();
        let (mut abscissas, mut curves) = (Vec::new(), vec![Vec::new(); plot.curves.len()]);
        let mut kinds = [Quantity::new(0.0, Dimension::Time), Quantity::plain(0.0)];
        for &time in &times {
            let instant = OnceCell::new();
            let evaluate = |formula| self.evaluate_with(formula, frame, time, &instant);
            kinds[0] = plot.against.as_ref().map_or(kinds[0].with_value(time), evaluate);
            abscissas.push(kinds[0].value);
            for (index, curve) in plot.curves.iter().enumerate() {
                let value = evaluate(&curve.value);
                kinds[1] = if index == 0 { value } else { kinds[1] };
                curves[index].push(value.value_like(kinds[1], self.c).unwrap_or(f64::NAN));
            }
        }
        Series { times, abscissas, curves, kinds }
    }
}
