//! The arithmetic of aperture macros, compiled to postfix steps.

use crate::error::{Fault, quoted};
use crate::image::too_deep;
use crate::limits;
use crate::text::decimal;

/// The highest `$n`.
const MAX_VARIABLE: f64 = 20_000.0;

#[derive(Clone, Copy)]
enum Step {
    Number(f64),
    Variable(usize),
    Negate,
    Operator(u8),
}

/// Expressions in a row, which leave one value each.
pub struct Expressions(Vec<Step>);

impl Expressions {
    /// From comma-separated text with no blanks.
    pub fn parse(text: &[u8]) -> Result<Self, Fault> {
        let mut parser = Parser { rest: text, steps: Vec::new() };
        while !parser.rest.is_empty() {
            parser.sum(0)?;
            if parser.take(b",").is_none() && !parser.rest.is_empty() {
                return Err(format!("cannot read the expression {}", quoted(text)));
            }
        }
        Ok(Self(parser.steps))
    }

    pub fn steps(&self) -> usize {
        self.0.len()
    }

    /// `variables[0]` is `$1`; one that was never set is zero.
    pub fn evaluate(&self, variables: &[f64]) -> Result<Vec<f64>, Fault> {
        let mut stack: Vec<f64> = Vec::with_capacity(self.0.len());
        for &step in &self.0 {
            let mut pop = || stack.pop().unwrap_or_default();
            let value = match step {
                Step::Number(value) => value,
                Step::Variable(index) => variables.get(index).copied().unwrap_or_default(),
                Step::Negate => -pop(),
                Step::Operator(operator) => match (pop(), pop(), operator) {
                    (b, a, b'+') => a + b,
                    (b, a, b'-') => a - b,
                    (b, a, b'/') => a / b,
                    (b, a, _) => a * b,
                },
            };
            stack.push(value);
        }
        match stack.iter().all(|value| value.abs() <= limits::MAGNITUDE) {
            true => Ok(stack),
            false => Err("an expression divides by zero or is too large".into()),
        }
    }
}

/// The index of the variable whose number is `text`.
pub fn variable(text: &[u8]) -> Result<usize, Fault> {
    match decimal(text)? {
        number if (1.0..=MAX_VARIABLE).contains(&number) => Ok(number as usize - 1),
        number => Err(format!("${number} is outside $1 to ${MAX_VARIABLE}")),
    }
}

struct Parser<'a> {
    rest: &'a [u8],
    steps: Vec<Step>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, any_of: &[u8]) -> Option<u8> {
        let (&first, rest) = self.rest.split_first().filter(|(first, _)| any_of.contains(first))?;
        self.rest = rest;
        Some(first)
    }

    fn number(&mut self) -> &'a [u8] {
        let mut end = self.rest.iter().take_while(|b| b.is_ascii_digit() || **b == b'.').count();
        // Not in the specification, but what C's `%g` prints for a value next to zero.
        if let [b'e' | b'E', b'-' | b'+', exponent @ ..] = &self.rest[end..] {
            end += 2 + exponent.iter().take_while(|b| b.is_ascii_digit()).count();
        }
        let (number, rest) = self.rest.split_at(end);
        self.rest = rest;
        number
    }

    fn sum(&mut self, depth: u32) -> Result<(), Fault> {
        self.product(depth)?;
        while let Some(operator) = self.take(b"+-") {
            self.product(depth)?;
            self.steps.push(Step::Operator(operator));
        }
        Ok(())
    }

    fn product(&mut self, depth: u32) -> Result<(), Fault> {
        self.factor(depth)?;
        while let Some(operator) = self.take(b"xX/") {
            self.factor(depth)?;
            self.steps.push(Step::Operator(operator));
        }
        Ok(())
    }

    fn factor(&mut self, depth: u32) -> Result<(), Fault> {
        if depth > limits::NESTING {
            return Err(too_deep());
        }
        let step = match self.take(b"+-($") {
            Some(b'+') => return self.factor(depth + 1),
            Some(b'-') => self.factor(depth + 1).map(|()| Step::Negate)?,
            Some(b'(') => {
                self.sum(depth + 1)?;
                return self.take(b")").map(drop).ok_or_else(|| "a bracket is not closed".into());
            }
            Some(_) => Step::Variable(variable(self.number())?),
            None => Step::Number(decimal(self.number())?),
        };
        self.steps.push(step);
        Ok(())
    }
}
