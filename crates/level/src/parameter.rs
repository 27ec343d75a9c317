//! `[[parameter]]`: named values that formulas use, and that a slider or `--set` changes.

use crate::fields::lesson::PARAMETER;
use crate::formula::{Formula, Name, written_name};
use crate::source::Source;
use crate::units::{Dimension, LIGHT_SPEED, Quantity, join_unit};
use crate::value::{Result, Table, Value};
use crate::{Level, Phrase, Text, phrase};

const MOST: usize = 200;
const RESERVED: [&str; 6] = ["c", "pi", "π", "G", "time", "at"];

/// A named value of a level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in formulas.
    pub id: String,
    /// What its slider is called, if not its id.
    pub label: Option<Text>,
    /// Its value now.
    pub value: Quantity,
    /// That value as a number of its `unit`.
    pub number: f64,
    /// The name of the unit in which it is written; empty for a plain number. `None` if it is a formula, and so cannot be set.
    pub unit: Option<String>,
    /// The least and the most `number`. Only a parameter that has them gets a slider.
    pub range: Option<[f64; 2]>,
    /// The slider's step, as a number of its unit.
    pub step: Option<f64>,
    /// Whether the slider has a logarithmic scale.
    pub is_logarithmic: bool,
}

/// A level's parameters in the order of its file, and the speed of light by which units are read.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    c: f64,
    list: Vec<Parameter>,
}

impl Parameter {
    /// A number with its unit, as a setting has it.
    pub fn written(&self, number: f64) -> String {
        let digits = if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
            number.to_string()
        } else {
            format!("{number:e}")
        };
        join_unit(&digits, self.unit.as_deref().unwrap_or_default())
    }

    /// Reads a setting as a number of its unit. A bare number is one already.
    pub fn number_of(&self, setting: &str, c: f64) -> std::result::Result<f64, Phrase> {
        let own = self
            .unit
            .as_deref()
            .ok_or_else(|| phrase!("it is worked out by a formula, and cannot be set"))?;
        match Quantity::split(setting, c)? {
            (number, name, _) if name.is_empty() || name == own => Ok(number),
            (number, _, unit) => self.number_like(unit.with_value(number * unit.value), c),
        }
    }

    /// A quantity as a number of its unit.
    pub(crate) fn number_like(
        &self,
        quantity: Quantity,
        c: f64,
    ) -> std::result::Result<f64, Phrase> {
        let unit = Quantity::unit(self.unit.as_deref().unwrap_or_default(), c)?;
        Ok(crate::units::without_noise(quantity.value_like(unit, c)? / unit.value))
    }

    fn read(table: Table, earlier: &Parameters) -> Result<Self> {
        let (id, written, c) = (table.required("id")?, table.required("value")?, earlier.c);
        let name = id.text()?;
        if written_name(name) != name || RESERVED.contains(&name) || earlier.get(name).is_some() {
            return Err(id.error(phrase!("a parameter's name is one word of letters, digits and `_`, and not another's, `c`, `G`, `pi`, `time` or `at`")));
        }
        let (number, unit, value) = match written.text() {
            Ok(text) if written.is_formula() => {
                let value = earlier.evaluate(text).map_err(|cause| written.error(cause))?;
                (value.value, None, value)
            }
            Ok(text) => {
                let (number, name, unit) =
                    Quantity::split(text, c).map_err(|cause| written.error(cause))?;
                (number, Some(name.to_owned()), unit.with_value(number * unit.value))
            }
            Err(_) => (written.number()?, Some(String::new()), Quantity::plain(written.number()?)),
        };
        let mut parameter = Self {
            id: name.into(),
            label: table.optional("label", Text::read)?,
            value,
            number,
            unit,
            range: None,
            step: None,
            is_logarithmic: table.optional("logarithmic", Value::boolean)?.unwrap_or(false),
        };
        let bound = |value: Value| match value.text() {
            Ok(text) if value.is_formula() => earlier
                .evaluate(text)
                .and_then(|bound| parameter.number_like(bound, c))
                .map_err(|cause| value.error(cause)),
            Ok(text) => parameter.number_of(text, c).map_err(|cause| value.error(cause)),
            Err(_) => value.number(),
        };
        let step = table.optional("step", bound)?;
        table.allow_only_if(
            "step",
            step.is_some_and(|step| step > 0.0),
            phrase!("must be above 0"),
        )?;
        if table.get("min").or(table.get("max")).is_none() {
            return Ok(parameter);
        }
        table.allow_only_if(
            "min",
            parameter.unit.is_some(),
            phrase!("it is worked out by a formula, and cannot be set"),
        )?;
        let [least, most] = [bound(table.required("min")?)?, bound(table.required("max")?)?];
        table.allow_only_if("max", least < most, phrase!("must be above `min`"))?;
        table.allow_only_if(
            "min",
            least > 0.0 || !parameter.is_logarithmic,
            phrase!("must be above 0"),
        )?;
        if !(least..=most).contains(&number) {
            let [least, most] = [least, most].map(|bound| parameter.written(bound));
            return Err(written.error(phrase!(
                "{name} can be from {least} to {most}",
                name = name,
                least = least,
                most = most
            )));
        }
        (parameter.range, parameter.step) = (Some([least, most]), step);
        Ok(parameter)
    }
}

impl Parameters {
    pub(crate) const NONE: &Self = &Self::none(LIGHT_SPEED);

    /// No parameters, where light has the speed `c`.
    pub const fn none(c: f64) -> Self {
        Self { c, list: Vec::new() }
    }

    /// Reads the level's speed of light and its parameters.
    pub(crate) fn read(level: Table) -> Result<Self> {
        let read = |c| {
            let mut parameters = Self::none(c);
            for item in level.items("parameter")? {
                if parameters.list.len() == MOST {
                    return Err(item.error(phrase!("the limit is {most}", most = MOST)));
                }
                parameters.list.push(Parameter::read(item.fields(&[PARAMETER])?, &parameters)?);
            }
            Ok(parameters)
        };
        // Units go by the level's speed of light, but for that speed itself, where `c` is the real one.
        read(match level.get("c") {
            Some(c) if c.is_formula() => c.with_parameters(&read(LIGHT_SPEED)?).number()?,
            Some(c) => c.number()?,
            None => 10.0,
        })
    }

    /// Those of a level's text, even if the rest of it has faults.
    pub fn of_text(name: &str, text: &str) -> Result<Self> {
        let source = Source::new(name, text);
        Self::read(
            Value::root(&source, &source.document(Level::FORMAT)?)
                .fields(&[crate::fields::LEVEL])?,
        )
    }

    /// The level's speed of light.
    pub fn c(&self) -> f64 {
        self.c
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Parameter> {
        self.list.iter()
    }

    /// The one with this id.
    pub fn get(&self, id: &str) -> Option<&Parameter> {
        self.list.iter().find(|parameter| parameter.id == id)
    }

    pub(crate) fn unknown(&self, name: &str) -> Phrase {
        let known: Vec<_> = self.iter().map(|parameter| parameter.id.as_str()).collect();
        let name = name.escape_debug().to_string();
        match known.first() {
            Some(_) => phrase!(
                "there is no parameter `{name}`; there are `{known}`",
                name = name,
                known = known.join("`, `")
            ),
            None => phrase!("there is no parameter `{name}`", name = name),
        }
    }

    /// The value in SI of a formula, for a key that takes this kind of quantity or a plain number. Any key takes a plain number.
    pub fn value_of(
        &self,
        formula: &str,
        dimension: Option<Dimension>,
    ) -> std::result::Result<f64, Phrase> {
        match (self.evaluate(formula)?, dimension) {
            (result, Some(wanted)) if !result.is_plain() => {
                result.value_like(Quantity::new(1.0, wanted), self.c)
            }
            (result, _) => result.value_like(Quantity::plain(1.0), self.c),
        }
    }

    pub(crate) fn evaluate(&self, formula: &str) -> std::result::Result<Quantity, Phrase> {
        let unknown = |name: &Name| match name.property {
            Some(_) => {
                Err(phrase!("only a step's figures, plots and texts can read objects and events"))
            }
            None => Err(self.unknown(&name.id)),
        };
        let result = Formula::parse(formula, self)?.evaluate(&unknown)?;
        if result.value.is_finite() {
            Ok(result)
        } else {
            Err(phrase!("this formula gives no finite number"))
        }
    }
}
