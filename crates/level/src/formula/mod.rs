//! Formulas such as `"= 2 * distance / speed"`. They carry units, so a result of the wrong kind is refused.

mod functions;
mod parser;
mod tokens;

pub use tokens::{renamed, written_name};

use crate::Phrase;
use crate::parameter::Parameters;
use crate::units::Quantity;
use functions::Function;

/// A formula that has been read, with the level's parameters already put in.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    text: String,
    root: Node,
    unit: Option<String>,
}

/// Something that only a run of the level can tell, such as `ship.clock at arrival`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub id: String,
    pub property: Option<String>,
    pub at: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Constant(Quantity),
    Name(Name),
    Call(Function, Vec<Node>),
}

/// What follows the `=` of a value that is a formula.
pub fn body_of(text: &str) -> Option<&str> {
    text.trim_start().strip_prefix('=').map(str::trim)
}

impl Formula {
    /// Reads a formula, with or without its `=`.
    pub fn parse(text: &str, parameters: &Parameters) -> Result<Self, Phrase> {
        let text = body_of(text).unwrap_or(text.trim());
        let unit = parameters.get(text).and_then(|parameter| parameter.unit.clone());
        Ok(Self { text: text.into(), root: parser::parse(text, parameters)?, unit })
    }

    /// As it was written, without its `=`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The unit in which a parameter is written, if it is only that parameter.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// Its id and its property, if it is only one name such as `ship.clock`.
    pub fn as_property(&self) -> Option<(&str, &str)> {
        match &self.root {
            Node::Name(Name { id, property: Some(property), at: None }) => Some((id, property)),
            _ => None,
        }
    }

    pub(crate) fn evaluate(
        &self,
        look_up: &dyn Fn(&Name) -> Result<Quantity, Phrase>,
    ) -> Result<Quantity, Phrase> {
        self.root.evaluate(look_up)
    }
}

impl Node {
    fn evaluate(
        &self,
        look_up: &dyn Fn(&Name) -> Result<Quantity, Phrase>,
    ) -> Result<Quantity, Phrase> {
        match self {
            Self::Constant(quantity) => Ok(*quantity),
            Self::Name(name) => look_up(name),
            Self::Call(function, arguments) => {
                let values = arguments.iter().map(|node| node.evaluate(look_up));
                function.apply(&values.collect::<Result<Vec<_>, _>>()?)
            }
        }
    }
}
