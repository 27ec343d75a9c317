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
    /// The one that should be the greater.
    pub than: f64,
}

impl Proof {
    /// Whether the numbers bear the argument out.
    pub fn holds(&self) -> bool {
        self.less < self.than
    }

    pub(crate) fn read(value: Value, level: Value, c: f64) -> Result<Self> {
        let table = value.fields(&[crate::fields::level::PROOF])?;
        let [(less, ours), (than, theirs)] =
            [formula(table.need("less")?, level, c)?, formula(table.need("than")?, level, c)?];
        table.only_if(
            "less",
            ours + theirs > 0,
            phrase!(
                "a proof must use at least one of the level's numbers, as in {{player.max_speed}}"
            ),
        )?;
        Ok(Self { why: Text::read(table.need("why")?)?, less, than })
    }
}

/// The value, and how many of the level's numbers it uses.
fn formula(value: Value, level: Value, c: f64) -> Result<(f64, usize)> {
    let text = value.text()?;
    if text.len() > 1000 || text.matches('(').count() > 40 {
        return Err(value.error(phrase!("this formula is too long")));
    }
    let unsound = |error: exmex::ExError| {
        value.error(phrase!("this formula has a fault: {detail}", detail = error.msg()))
    };
    let formula = exmex::parse::<f64>(text).map_err(unsound)?;
    let number = |path: &String| {
        look_up(level, path)
            .ok_or_else(|| {
                value.error(phrase!("the level has no {path}", path = format!("{path:?}")))
            })?
            .speed(c)
    };
    let numbers = formula.var_names().iter().map(number).collect::<Result<Vec<_>>>()?;
    Ok((formula.eval(&numbers).map_err(unsound)?, numbers.len()))
}

/// Each step of `path` is a key, a place in a list from 0, or the id of an entry in a list.
fn look_up<'d>(level: Value<'d>, path: &str) -> Option<Value<'d>> {
    path.split('.').try_fold(level, |value, step| match (value.list(), step.parse::<usize>()) {
        (Ok(items), Ok(index)) => items.get(index).copied(),
        (Ok(items), Err(_)) => {
            items.into_iter().find(|item| item.child("id").is_some_and(|id| id.text() == Ok(step)))
        }
        (Err(_), _) => value.child(step),
    })
}
