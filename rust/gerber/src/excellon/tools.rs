//! Tools: their sizes and plating, from commands and from comments.

use super::{Reader, without_comment};
use crate::attributes::in_comment;
use crate::error::{Fault, quoted};
use crate::text::{Digits, MM_PER_INCH, decimal, trimmed};
use crate::{Form, Primitive, Xy};

impl Reader<'_> {
    /// `T1` selects a tool; `T1C0.8F200` defines it as well.
    pub(super) fn tool_line(&mut self, line: &[u8]) -> Result<(), Fault> {
        let (line, mut at) = (without_comment(line), 1);
        let mut number = Digits::scan(line, &mut at)?;
        // In `T0102`, the last two digits choose a cutter compensation.
        if number.count == 4 && at == line.len() && !self.tools.contains_key(&number.value) {
            number.value /= 100;
        }
        while let Some(&letter) = line.get(at).filter(|letter| !b"XYG".contains(letter)) {
            at += 1;
            let value = Digits::scan(line, &mut at)?;
            match letter {
                b'C' => {
                    let diameter = match value.decimals {
                        None if value.count > 2 => self.length(value)?,
                        _ => value.literal() * self.unit()?,
                    };
                    self.define(number.value, diameter.abs());
                }
                // Feed, speed, retract rate, hit count and depth.
                b'F' | b'S' | b'B' | b'H' | b'Z' => {}
                _ => return Err(format!("cannot read the tool {}", quoted(line))),
            }
        }
        self.select(number.value);
        self.codes(&line[at..])
    }

    pub(super) fn select(&mut self, number: i64) {
        self.tool_number = Some(number);
        self.tool = self.tools.get(&number).copied();
    }

    fn define(&mut self, number: i64, diameter: f64) -> u32 {
        let primitives = vec![Primitive::circle(Xy::ZERO, diameter)];
        let attributes = self.attributes.aperture.index(&mut self.image);
        let form = Form::Shape { primitives, diameter: Some(diameter) };
        let index = self.image.add_aperture(number as u32, form, attributes);
        self.tools.insert(number, index);
        index
    }

    /// The tool in the spindle. Routing files often leave sizes to a separate table.
    #[inline]
    pub(super) fn current_tool(&mut self) -> Result<u32, Fault> {
        if let Some(tool) = self.tool {
            return Ok(tool);
        }
        let number = self.tool_number.ok_or("a hole comes before any tool is selected")?;
        self.warn(format!("tool T{number} has no size in this file: zero assumed"));
        let tool = self.define(number, 0.0);
        Ok(*self.tool.insert(tool))
    }

    /// A comment as written, without its semicolon.
    pub(super) fn comment(&mut self, comment: &[u8]) -> Result<(), Fault> {
        match (in_comment(comment), trimmed(comment)) {
            (Some(command), _) => self.attributes.command(command, &mut self.image),
            (_, b"TYPE=PLATED") => self.set_plated(true),
            (_, b"TYPE=NON_PLATED") => self.set_plated(false),
            (_, text) => self.allegro_tool(text),
        }
    }

    fn set_plated(&mut self, plated: bool) -> Result<(), Fault> {
        let function = if plated { "Plated,PTH" } else { "NonPlated,NPTH" };
        self.attributes.aperture.set(&format!(".AperFunction,{function}"))
    }

    /// `T01 Holesize 1. = 8.000000 Tolerance = +3.0/-3.0 PLATED MILS Quantity = 1873`.
    fn allegro_tool(&mut self, text: &[u8]) -> Result<(), Fault> {
        let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let words: Vec<&[u8]> = words.collect();
        let (number, size, rest) = match words[..] {
            [[b'T', number @ ..], b"Holesize", _, b"=", size, ref rest @ ..] => {
                (number, size, rest)
            }
            [b"Holesize", number, b"=", size, ref rest @ ..] => (number, size, rest),
            _ => return Ok(()),
        };
        let has = |word: &[u8]| rest.contains(&word);
        let unit = match () {
            () if has(b"MILS") => MM_PER_INCH / 1000.0,
            () if has(b"MM") => 1.0,
            () => return Ok(()),
        };
        self.set_plated(!has(b"NON_PLATED"))?;
        let number = decimal(number)? as i64;
        self.define(number, decimal(size)?.abs() * unit);
        self.tools_in_order = text[0] != b'T';
        if self.tool_number.is_none() {
            self.select(number);
        }
        Ok(())
    }
}
