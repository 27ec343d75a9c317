//! `[proof]`: an inequality between two formulas over a level's own numbers.

use crate::units::{self, Dimension};
use crate::value::{Result, Value};
use crate::{Text, phrase};
use exmex::Express;

/// Why no Newtonian play can win a level: one quantity is less than another, both worked out from
/// the level's own numbers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proof {
    /// The argument, in words.
    pub why: Text,
    /// The quantity that should be the smaller.
    pub less: f64,
    /// The quantity that should be the greater.
    pub than: f64,
}

impl Proof {
    /// Whether the numbers bear the argument out.
    pub fn holds(&self) -> bool {
        self.less < self.than
    }

    /// Reads the `[proof]` table `value`. Its formulas refer to numbers in `level`, the file's root
    /// table.
    pub(crate) fn read(value: Value, level: Value, c: f64) -> Result<Self> {
        let table = value.fields(&[crate::fields::level::PROOF])?;
        let [(less, used_by_less), (than, used_by_than)] = [
            evaluate(table.required("less")?, level, c)?,
            evaluate(table.required("than")?, level, c)?,
        ];
        table.allow_only_if(
            "less",
            used_by_less + used_by_than > 0,
            phrase!(
                "a proof must use at least one of the level's numbers, as in {{player.max_speed}}"
            ),
        )?;
        Ok(Self { why: Text::read(table.required("why")?)?, less, than })
    }
}

/// Evaluates a formula. Returns its value, and how many of the level's numbers it uses.
fn evaluate(value: Value, level: Value, c: f64) -> Result<(f64, usize)> {
    let text = value.text()?;
    if text.len() > 1000 || text.matches('(').count() > 40 {
        return Err(value.error(phrase!("this formula is too long")));
    }
    let invalid = |error: exmex::ExError| {
        value.error(phrase!("this formula has a fault: {detail}", detail = error.msg()))
    };
    let formula = exmex::parse::<f64>(text).map_err(invalid)?;
    let number = |path: &String| {
        let found = look_up(level, path).ok_or_else(|| {
            value.error(phrase!("the level has no {path}", path = format!("{path:?}")))
        })?;
        match path.as_str() {
            "c" => Ok(c),
            _ if found.is_formula() && !path.ends_with(".mass") => found.formula_value(),
            // Only in a mass is an energy or a `g` not what it seems.
            _ if path.ends_with(".mass") || path.contains(".weight.") => {
                found.of(Dimension::Mass).number()
            }
            _ => found
                .text()
                .ok()
                .and_then(|text| units::parse_any(text, c))
                .map_or_else(|| found.number(), Ok),
        }
    };
    let numbers = formula.var_names().iter().map(number).collect::<Result<Vec<_>>>()?;
    Ok((formula.eval(&numbers).map_err(invalid)?, numbers.len()))
}

/// The value at a dotted `path`, in which each step is a key, an index from 0, or the id of an entry in
/// a list.
fn look_up<'d>(level: Value<'d>, path: &str) -> Option<Value<'d>> {
    path.split('.').try_fold(level, |value, step| match (value.list(), step.parse::<usize>()) {
        (Ok(items), Ok(index)) => items.get(index).copied(),
        (Ok(items), Err(_)) => {
            items.into_iter().find(|item| item.child("id").is_some_and(|id| id.text() == Ok(step)))
        }
        (Err(_), _) => value.child(step),
    })
}
