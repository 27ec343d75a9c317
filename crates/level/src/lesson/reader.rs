//! Reads `[[step]]`, and checks every name and formula in it against the level.

use super::*;
use crate::fields::lesson::{
    CURVE, DIAGRAM, FIGURE, HYPERBOLA, PANEL, PLOT, SIGNALS, SIMULTANEITY, STEP, VIEW,
};
use crate::parameter::Parameters;
use crate::record::{find_event, find_frame, find_object, kind_of};
use crate::units::Quantity;
use crate::value::{Result, Table, Value};
use crate::{Looks, phrase};
use propertime::{Sight, World};

/// The most steps, and the most of anything that a step or a panel lists.
const MOST: usize = 64;
const MOST_PANELS: usize = 6;

/// The level that the steps are about.
pub struct Reader<'a> {
    pub world: &'a World,
    pub looks: &'a Looks,
    pub parameters: &'a Parameters,
    /// The level's own range.
    pub range: f64,
}

fn list<'d, T>(
    table: Table<'d>,
    key: &str,
    read: impl FnMut(Value<'d>) -> Result<T>,
) -> Result<Vec<T>> {
    let items = table.items(key)?;
    table.allow_only_if(key, items.len() <= MOST, phrase!("the limit is {most}", most = MOST))?;
    items.into_iter().map(read).collect()
}

fn positive(value: Value) -> Result<f64> {
    Some(value.number()?)
        .filter(|number| (1e-40..=1e40).contains(number))
        .ok_or_else(|| value.error(phrase!("must be above 0")))
}

fn flag(table: Table, key: &str) -> Result<bool> {
    Ok(table.optional(key, Value::boolean)?.unwrap_or(false))
}

impl Reader<'_> {
    pub fn steps(&self, level: Table) -> Result<Vec<Step>> {
        list(level, "step", |step| self.step(step.fields(&[STEP])?))
    }

    fn object(&self, value: Value) -> Result<ObjectId> {
        find_object(self.world, value.text()?).map_err(|cause| value.error(cause))
    }

    fn frame(&self, value: Value) -> Result<ObjectId> {
        find_frame(self.world, self.looks, value.text()?).map_err(|cause| value.error(cause))
    }

    fn event(&self, value: Value) -> Result<usize> {
        find_event(self.looks, value.text()?).map_err(|cause| value.error(cause))
    }

    fn checked(&self, text: &str) -> std::result::Result<(Formula, Quantity), crate::Phrase> {
        let formula = Formula::parse(text, self.parameters)?;
        kind_of(&formula, self.world, self.looks, self.parameters).map(|kind| (formula, kind))
    }

    /// A formula, and the kind of quantity that it gives.
    fn formula(&self, value: Value) -> Result<(Formula, Quantity)> {
        self.checked(value.text()?).map_err(|cause| value.error(cause))
    }

    /// The table's `unit`, which must suit `kind`.
    fn unit(&self, table: Table, kind: Quantity) -> Result<Option<String>> {
        table.optional("unit", |value| {
            let name = value.text()?.trim();
            self.looks
                .units()
                .named(name, kind)
                .map(|_| name.into())
                .map_err(|cause| value.error(cause))
        })
    }

    fn step(&self, table: Table) -> Result<Step> {
        let prose = |value: Value| {
            Prose::new(Text::read(value)?, |text| Ok(self.checked(text)?.0))
                .map_err(|cause| value.error(cause))
        };
        let mut panels = Vec::new();
        for key in ["view", "diagram", "plot"] {
            panels
                .extend(list(table, key, |item| Ok((item.span().start, self.panel(key, item)?)))?);
            table.allow_only_if(
                key,
                panels.len() <= MOST_PANELS,
                phrase!("a step has at most {most} panels", most = MOST_PANELS),
            )?;
        }
        panels.sort_by_key(|panel| panel.0);
        Ok(Step {
            title: table.optional("title", Text::read)?,
            text: table.optional("text", prose)?,
            at: table.optional("at", |event| self.event(event))?,
            print_at: table.optional("print_at", |event| self.event(event))?,
            panels: panels.into_iter().map(|panel| panel.1).collect(),
            figures: list(table, "figure", |figure| self.figure(figure.fields(&[FIGURE])?))?,
            question: table.optional("question", prose)?,
            answer: table.optional("answer", prose)?,
        })
    }

    fn figure(&self, table: Table) -> Result<Figure> {
        let (value, kind) = self.formula(table.required("value")?)?;
        let digits = table.optional("digits", Value::integer)?.unwrap_or(Figure::USUAL_DIGITS);
        table.allow_only_if(
            "digits",
            (1..=15).contains(&digits),
            phrase!("must be from 1 to 15"),
        )?;
        Ok(Figure {
            label: Text::read(table.required("label")?)?,
            value,
            frame: table.optional("frame", |frame| self.frame(frame))?,
            unit: self.unit(table, kind)?,
            digits,
            is_hidden: flag(table, "hidden")?,
        })
    }

    pub fn panel(&self, kind: &str, item: Value) -> Result<Panel> {
        let table = item.fields(&[
            PANEL,
            match kind {
                "view" => VIEW,
                "diagram" => DIAGRAM,
                _ => PLOT,
            },
        ])?;
        let frame = table.optional("frame", |frame| match kind {
            "view" => crate::record::find_observer(self.world, self.looks, frame.text()?)
                .map_err(|cause| frame.error(cause)),
            _ => self.frame(frame),
        })?;
        let subject = match kind {
            "view" => Subject::View(self.view(table)?),
            "diagram" => Subject::Diagram(self.diagram(table)?),
            _ => Subject::Plot(self.plot(table)?),
        };
        Ok(Panel { title: table.optional("title", Text::read)?, frame, subject })
    }

    fn view(&self, table: Table) -> Result<ViewPanel> {
        let sight = table
            .optional("view", |view| view.keyword(&[("now", Sight::Now), ("seen", Sight::Seen)]))?;
        let has_eye = sight != Some(Sight::Seen) || table.get("frame").is_some();
        table.allow_only_if(
            "view",
            has_eye,
            phrase!("only an object sees; name one with `frame`"),
        )?;
        let range = table.optional("range", Value::number)?.unwrap_or(self.range);
        table.allow_only_if(
            "range",
            (1e-6..=1e20).contains(&range),
            phrase!("must be from 1e-6 to 1e20"),
        )?;
        Ok(ViewPanel {
            objects: table.optional("objects", |ids| ids.map_list(|id| self.object(id)))?,
            sight: sight.unwrap_or(Sight::Now),
            range,
            centre: table.optional("centre", Value::vector)?.unwrap_or_default(),
            has_trails: flag(table, "trails")?,
        })
    }

    fn diagram(&self, table: Table) -> Result<DiagramPanel> {
        let event = |value| self.event(value);
        let signals = |item: Value| {
            let table = item.fields(&[SIGNALS])?;
            let [from, to] =
                [self.frame(table.required("from")?)?, self.object(table.required("to")?)?];
            Ok(Signals { from, to, every: table.optional("every", positive)? })
        };
        let simultaneity = |item: Value| {
            let table = item.fields(&[SIMULTANEITY])?;
            let through = table.optional("through", |event| self.event(event))?;
            table.allow_only_if(
                "every",
                through.is_none(),
                phrase!("cannot share an entry with `{key}`", key = "through"),
            )?;
            Ok(Simultaneity {
                frame: self.frame(table.required("frame")?)?,
                through,
                every: table.optional("every", positive)?,
            })
        };
        let hyperbola = |item: Value| {
            let table = item.fields(&[HYPERBOLA])?;
            Ok(Hyperbola {
                through: self.event(table.required("through")?)?,
                centre: table.optional("centre", |event| self.event(event))?,
            })
        };
        table.allow_only_if(
            "hyperbolas",
            self.world.spacetime().is_flat(),
            crate::record::no_frames_under_gravity(),
        )?;
        let window = |key| {
            Ok(table
                .optional(key, |range| crate::scenery::window(range, Value::number))?
                .unwrap_or_default())
        };
        let ticks = table.optional("ticks", |ticks| {
            if ticks.number()? == 0.0 { Ok(0.0) } else { positive(ticks) }
        })?;
        Ok(DiagramPanel {
            axes: table.optional("axes", |frame| self.frame(frame))?,
            has_grid: flag(table, "grid")?,
            along: table
                .optional("along", |axis| axis.keyword(&[("x", Axis::X), ("y", Axis::Y)]))?
                .unwrap_or_default(),
            rapidity: 0.0,
            objects: table.optional("objects", |ids| ids.map_list(|id| self.object(id)))?,
            events: table.optional("events", |ids| ids.map_list(event))?,
            ticks,
            cones: list(table, "cones", event)?,
            signals: list(table, "signals", signals)?,
            simultaneity: list(table, "simultaneity", simultaneity)?,
            hyperbolas: list(table, "hyperbolas", hyperbola)?,
            space: window("space")?,
            times: window("times")?,
        })
    }

    fn plot(&self, table: Table) -> Result<PlotPanel> {
        let mut kind = None;
        let curves = list(table, "curves", |item| {
            let table = item.is_table().then(|| item.fields(&[CURVE])).transpose()?;
            let written = table.map_or(Ok(item), |table| table.required("value"))?;
            let (value, own) = self.formula(written)?;
            own.value_like(*kind.get_or_insert(own), self.world.c()).map_err(|cause| {
                written
                    .error(phrase!("the curves of a plot are of one kind: {cause}", cause = cause))
            })?;
            Ok(Curve {
                value,
                label: table.and_then(|table| table.get("label")).map(Text::read).transpose()?,
            })
        })?;
        let kind =
            kind.ok_or_else(|| table.0.error(phrase!("`{key}` is missing", key = "curves")))?;
        Ok(PlotPanel {
            curves,
            unit: self.unit(table, kind)?,
            against: table.optional("against", |against| Ok(self.formula(against)?.0))?,
            has_newton: flag(table, "newton")?,
        })
    }
}
