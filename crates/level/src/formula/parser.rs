//! Reads a formula by recursive descent, with the precedence of mathematics: `-x^2` is `-(x^2)`.

use super::functions::Function;
use super::tokens::{Token, tokens};
use super::{Name, Node};
use crate::parameter::Parameters;
use crate::units::{Dimension, GRAVITATION, Quantity};
use crate::{Phrase, phrase};
use std::ops::Range;

type Result<T> = std::result::Result<T, Phrase>;

const MOST_BYTES: usize = 1000;
const MOST_NESTING: usize = 40;

struct Parser<'t> {
    text: &'t str,
    rest: &'t [(Token<'t>, Range<usize>)],
    parameters: &'t Parameters,
    nesting: usize,
}

pub fn parse(text: &str, parameters: &Parameters) -> Result<Node> {
    if text.len() > MOST_BYTES {
        return Err(phrase!("this formula is too long"));
    }
    let mut parser = Parser { text, rest: &tokens(text), parameters, nesting: 0 };
    let root = parser.sum()?;
    if parser.rest.is_empty() { Ok(root) } else { Err(parser.unexpected()) }
}

impl<'t> Parser<'t> {
    fn peek(&self, ahead: usize) -> Option<Token<'t>> {
        self.rest.get(ahead).map(|token| token.0)
    }

    fn skip(&mut self, count: usize) {
        self.rest = &self.rest[count..];
    }

    fn takes(&mut self, token: Token) -> bool {
        let is_next = self.peek(0) == Some(token);
        self.skip(is_next.into());
        is_next
    }

    fn unexpected(&self) -> Phrase {
        match self.rest.first() {
            Some((_, place)) => phrase!(
                "this formula has a fault at {rest}",
                rest = format!("{:?}", &self.text[place.start..])
            ),
            None => phrase!("this formula ends too soon"),
        }
    }

    fn name(&mut self) -> Result<&'t str> {
        let Some(Token::Name(name)) = self.peek(0) else { return Err(self.unexpected()) };
        self.skip(1);
        Ok(name)
    }

    /// Operands that are joined from left to right by any of `operators`.
    fn chain(&mut self, operators: &str, operand: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        let mut left = operand(self)?;
        while let Some(sign) = operators.chars().find(|&sign| self.takes(Token::Sign(sign))) {
            left = Node::Call(
                Function::named(&sign.to_string(), self.parameters.c())?,
                vec![left, operand(self)?],
            );
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Node> {
        self.chain("+-", |parser| parser.chain("*/", Self::signed))
    }

    fn signed(&mut self) -> Result<Node> {
        self.nesting += 1;
        let node = if self.nesting > MOST_NESTING {
            return Err(phrase!("this formula is too long"));
        } else if self.takes(Token::Sign('-')) {
            Node::Call(Function::Negative, vec![self.signed()?])
        } else {
            match (self.atom()?, self.takes(Token::Sign('^'))) {
                (base, true) => Node::Call(Function::Power, vec![base, self.signed()?]),
                (base, false) => base,
            }
        };
        self.nesting -= 1;
        Ok(node)
    }

    fn close(&mut self) -> Result<()> {
        if self.takes(Token::Sign(')')) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn atom(&mut self) -> Result<Node> {
        if self.takes(Token::Sign('(')) {
            let inner = self.sum()?;
            return self.close().map(|()| inner);
        } else if let Some(Token::Number(digits)) = self.peek(0) {
            let number = digits.parse().map_err(|_| self.unexpected())?;
            self.skip(1);
            return Ok(Node::Constant(Quantity::plain(number).times(self.unit()?)));
        }
        let id = self.name()?;
        if self.takes(Token::Sign('(')) {
            return self.call(id);
        }
        let property = self.takes(Token::Sign('.')).then(|| self.name()).transpose()?;
        if let Some(constant) = self.constant(id).filter(|_| property.is_none()) {
            return Ok(Node::Constant(constant));
        }
        let at = self.takes(Token::Name("at")).then(|| self.name()).transpose()?;
        Ok(Node::Name(Name {
            id: id.into(),
            property: property.map(Into::into),
            at: at.map(Into::into),
        }))
    }

    fn constant(&self, name: &str) -> Option<Quantity> {
        Some(match name {
            "c" => Quantity::new(self.parameters.c(), Dimension::Speed),
            "pi" | "π" => Quantity::plain(std::f64::consts::PI),
            "G" => Quantity::new(GRAVITATION, Dimension::Pull)
                .over(Quantity::new(1.0, Dimension::Mass)),
            _ => self.parameters.get(name)?.value,
        })
    }

    fn call(&mut self, name: &str) -> Result<Node> {
        let (function, mut arguments) =
            (Function::named(name, self.parameters.c())?, vec![self.sum()?]);
        while self.takes(Token::Sign(',')) {
            arguments.push(self.sum()?);
        }
        self.close()?;
        match function.argument_count() {
            count if count == arguments.len() => Ok(Node::Call(function, arguments)),
            count => {
                Err(phrase!("`{name}` takes {count} in its brackets", name = name, count = count))
            }
        }
    }

    /// The unit after a number, if any, such as `m/s^2`. It ends at a space.
    fn unit(&mut self) -> Result<Quantity> {
        let Some((Token::Name(first), place)) = self.rest.first().cloned() else {
            return Ok(Quantity::plain(1.0));
        };
        if self.parameters.get(first).is_some() {
            return Err(phrase!(
                "after a number comes a unit; to multiply by the parameter `{name}`, write `*`",
                name = first
            ));
        }
        self.skip(1);
        let (mut end, c) = (place.end, self.parameters.c());
        while let [(sign, _), (next, place), ..] = self.rest
            && place.start == end + 1
            && match (sign, next) {
                (Token::Sign('^'), Token::Number(_)) => true,
                (Token::Sign('/'), Token::Name(name)) => {
                    self.parameters.get(name).is_none() && Quantity::unit(name, c).is_ok()
                }
                _ => false,
            }
        {
            end = place.end;
            self.skip(2);
        }
        Quantity::unit(&self.text[place.start..end], c)
    }
}
