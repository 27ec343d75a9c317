//! Plots of quantities against time.

use super::Canvas;
use super::graph::{Graph, Scale};
use super::legend::Sample;
use crate::ExportError;
use crate::export::escape_cell;
use crate::sheet::{Sheet, Stroke, Theme};
use propertime::{DVec2, ObjectId};
use propertime_level::formula::Formula;
use propertime_level::lesson::PlotPanel;
use propertime_level::record::{Observable, Recording, Series};
use propertime_level::units::Quantity;

/// The dashes that tell curves apart on paper.
const DASHES: [Option<[f64; 2]>; 5] =
    [None, Some([8.0, 3.5]), Some([2.0, 2.5]), Some([16.0, 4.0]), Some([4.0, 7.0])];

/// The curves of a plot, sampled once so that they can be drawn in every frame.
#[derive(Clone, Debug)]
pub struct Plot {
    panel: PlotPanel,
    frame: Option<ObjectId>,
    series: Series,
    newtons: Option<Series>,
}

/// The ends of an axis for these values, with a `margin` as a part of its length. It starts at zero, unless that would flatten them.
fn span<'v>(values: impl Iterator<Item = &'v f64>, margin: f64) -> [f64; 2] {
    let (low, high) = values
        .filter(|value| value.is_finite())
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
            (low.min(value), high.max(value))
        });
    let size = low.abs().max(high.abs());
    if !(1e-300..1e300).contains(&size) {
        return [-1.0, 1.0];
    }
    // Values that differ only by rounding error are a flat line.
    let (low, high) = if (1e-11..0.25).contains(&((high - low) / size)) {
        (low, high)
    } else {
        (low.min(0.0), high.max(0.0))
    };
    let margin = margin * (high - low);
    [if low == 0.0 { 0.0 } else { low - margin }, high + margin]
}

impl Plot {
    /// Samples the curves in the [frame](Recording::frame) of an object, or of the world. `newtonian` is used if the panel asks for
    /// Newton's curves.
    pub fn new(
        recording: &Recording,
        newtonian: Option<&Recording>,
        frame: Option<ObjectId>,
        panel: &PlotPanel,
    ) -> Self {
        let end = recording.frame_time(frame, recording.duration());
        let newtons = newtonian
            .filter(|_| panel.has_newton)
            .map(|newtonian| newtonian.series(panel, frame, end.min(newtonian.duration())));
        Self { panel: panel.clone(), frame, series: recording.series(panel, frame, end), newtons }
    }

    /// The object's name and the property of a formula that is only that.
    fn property(
        formula: &Formula,
        recording: &Recording,
        canvas: Canvas,
    ) -> Option<(String, Observable)> {
        let (id, property) = formula.as_property()?;
        let total = (id == "total").then(|| canvas.language.words().get("picture-total"));
        Some((
            recording.world().id(id).ok().map(|id| canvas.name(recording, id)).or(total)?,
            Observable::named(property).ok()?,
        ))
    }

    /// The names of the two axes, and of each curve.
    pub fn names(&self, recording: &Recording, canvas: Canvas) -> ([String; 2], Vec<String>) {
        let words = canvas.language.words();
        let word = |observable: Observable| words.get(&format!("observable-{}", observable.name()));
        let property = |formula| Self::property(formula, recording, canvas);
        let full_name = |formula| {
            property(formula).map_or(formula.text().into(), |(name, observable)| {
                format!("{name}: {}", word(observable))
            })
        };
        let kinds: Vec<_> = self
            .panel
            .curves
            .iter()
            .map(|curve| property(&curve.value).map(|property| property.1))
            .collect();
        let named: Vec<_> = kinds.iter().flatten().collect();
        let shared = named
            .first()
            .filter(|first| named.iter().all(|kind| kind == *first))
            .map(|&&kind| word(kind));
        let curves = self.panel.curves.iter().map(|curve| {
            match (&curve.label, property(&curve.value).filter(|_| shared.is_some())) {
                (Some(label), _) => label.get(canvas.language).into(),
                (_, Some((name, _))) => name,
                _ => full_name(&curve.value),
            }
        });
        let curves: Vec<String> = curves.collect();
        let shared = shared
            .or(curves.first().filter(|_| curves.len() == 1 && self.newtons.is_none()).cloned());
        (
            [self.panel.against.as_ref().map_or("t".into(), full_name), shared.unwrap_or_default()],
            curves,
        )
    }

    /// Draws the plot. With a world time, the curves are faint beyond it.
    pub fn draw(
        &self,
        recording: &Recording,
        canvas: Canvas,
        heading: &str,
        now: Option<f64>,
    ) -> Sheet {
        let (theme, (axes, names)) = (canvas.theme, self.names(recording, canvas));
        let all = || [&self.series].into_iter().chain(&self.newtons);
        let spans = [
            span(self.series.abscissas.iter(), 0.0),
            span(all().flat_map(|series| series.curves.iter().flatten()), 0.06),
        ];
        let formulas =
            [self.panel.against.as_ref(), self.panel.curves.first().map(|curve| &curve.value)];
        let scale = |axis: usize| {
            let is_angle = formulas[axis]
                .and_then(|formula| Self::property(formula, recording, canvas))
                .is_some_and(|property| property.1.is_angle());
            let name = self.panel.unit.as_deref().filter(|_| axis == 1).or(is_angle.then_some("°"));
            let largest =
                self.series.kinds[axis].with_value(spans[axis][0].abs().max(spans[axis][1].abs()));
            Scale {
                name: axes[axis].clone(),
                unit: recording.looks().units().unit_for(largest, name),
                span: spans[axis],
            }
        };
        let owners: Vec<_> = self
            .panel
            .curves
            .iter()
            .filter_map(|curve| recording.world().id(curve.value.as_property()?.0).ok())
            .collect();
        let own_inks: Vec<_> = owners
            .into_iter()
            .enumerate()
            .map(|(index, id)| canvas.ink(recording, id, index))
            .collect();
        let are_distinct = own_inks.len() == names.len()
            && (1..own_inks.len()).all(|index| !own_inks[..index].contains(&own_inks[index]));
        let ink = |index: usize| if are_distinct { own_inks[index] } else { theme.series(index) };
        let stroke = |index: usize| Stroke {
            ink: ink(index),
            width: 2.0,
            dashes: DASHES[index % DASHES.len()].filter(|_| theme == Theme::Paper),
        };
        let newtons_stroke = |index| match theme {
            Theme::Paper => Stroke { ink: theme.text().faded(0.45), width: 1.3, ..stroke(index) },
            _ => Stroke::solid(ink(index).faded(0.8), 1.3).dashed(5.0, 4.0),
        };
        let mut legend: Vec<_> = names
            .into_iter()
            .enumerate()
            .map(|(index, name)| (Sample::Line(stroke(index)), name))
            .collect();
        legend.extend(self.newtons.as_ref().map(|_| {
            (Sample::Line(newtons_stroke(0)), canvas.language.words().get("picture-newton"))
        }));
        let mut graph = Graph::new(canvas, heading, legend, |_| [scale(0), scale(1)]);
        graph.line(
            graph.ends(graph.point(DVec2::new(spans[0][0], 0.0)), DVec2::X),
            Stroke::solid(theme.muted(), 0.8),
        );
        let points = |series: &Series, curve: &[f64], graph: &Graph| -> Vec<_> {
            series
                .abscissas
                .iter()
                .zip(curve)
                .map(|(&x, &y)| graph.point(DVec2::new(x, y)))
                .collect()
        };
        for (series, (index, curve)) in self
            .newtons
            .iter()
            .flat_map(|series| series.curves.iter().enumerate().map(move |curve| (series, curve)))
        {
            graph.line(points(series, curve, &graph), newtons_stroke(index));
        }
        let present = now.map(|time| self.sample_at(recording, time));
        for (index, curve) in self.series.curves.iter().enumerate() {
            let (points, stroke) = (points(&self.series, curve, &graph), stroke(index));
            let split = present.unwrap_or(points.len() - 1);
            graph.line(
                points[split..].iter().copied(),
                Stroke { ink: stroke.ink.faded(0.35), ..stroke },
            );
            graph.line(points[..=split].iter().copied(), stroke);
            present.iter().for_each(|&sample| graph.dot(points[sample], 4.0, stroke.ink));
        }
        graph.finish().0
    }

    fn sample_at(&self, recording: &Recording, world_time: f64) -> usize {
        let time = recording.frame_time(self.frame, world_time);
        self.series.times.partition_point(|&sample| sample <= time).saturating_sub(1)
    }

    /// Each curve's value at a world time.
    pub fn values_at(
        &self,
        recording: &Recording,
        world_time: f64,
    ) -> impl Iterator<Item = Quantity> {
        let sample = self.sample_at(recording, world_time);
        self.series.curves.iter().map(move |curve| self.series.kinds[1].with_value(curve[sample]))
    }

    /// The samples as CSV in SI, with a column for the frame's time and one for each formula. A cell with no value is empty.
    pub fn to_csv(&self) -> Result<Vec<u8>, ExportError> {
        let mut columns = Vec::new();
        for (prefix, series) in [("", &self.series)]
            .into_iter()
            .chain(self.newtons.iter().map(|series| ("newton: ", series)))
        {
            columns.push((format!("{prefix}time"), &series.times));
            columns.extend(
                self.panel
                    .against
                    .iter()
                    .map(|against| (format!("{prefix}{}", against.text()), &series.abscissas)),
            );
            columns.extend(
                self.panel
                    .curves
                    .iter()
                    .zip(&series.curves)
                    .map(|(curve, values)| (format!("{prefix}{}", curve.value.text()), values)),
            );
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer
            .write_record(columns.iter().map(|column| escape_cell(&column.0)))
            .map_err(ExportError::encoding)?;
        for row in 0..self.series.times.len() {
            let cells: Vec<_> = columns
                .iter()
                .map(|column| Some(column.1[row]).filter(|value| value.is_finite()))
                .collect();
            writer.serialize(cells).map_err(ExportError::encoding)?;
        }
        writer.into_inner().map_err(ExportError::encoding)
    }
}
