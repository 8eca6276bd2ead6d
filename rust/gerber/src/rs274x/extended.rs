//! Extended commands: those between percent signs.

use super::macros::Macro;
use super::{Reader, Scope, ScopeKind, apertures};
use crate::error::{Fault, quoted};
use crate::image::{repeats, too_deep};
use crate::text::{MM_PER_INCH, Point, decimal, digit, is_blank, trimmed};
use crate::{Figure, Form, Linear, Object, Xy, limits};

fn without_blanks(text: &[u8]) -> Vec<u8> {
    let mut kept = text.to_vec();
    kept.retain(|&byte| !is_blank(byte));
    kept
}

/// The text of the number after `letter`.
fn field(text: &[u8], letter: u8) -> Option<&[u8]> {
    let rest = &text[text.iter().position(|&byte| byte == letter)? + 1..];
    rest.split(u8::is_ascii_alphabetic).next()
}

/// The numbers after two letters, as in `A1.5B2`.
fn pair(text: &[u8], letters: &[u8; 2], default: f64) -> Result<Xy, Fault> {
    let [x, y] = letters.map(|letter| field(text, letter).map_or(Ok(default), decimal));
    Ok(Xy::new(x?, y?))
}

/// The number of a leading `D10`, and what follows it.
fn aperture_number(text: &[u8]) -> Result<(u32, &[u8]), Fault> {
    let number = text.strip_prefix(b"D").and_then(|text| {
        let (digits, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_digit()).count());
        Some((str::from_utf8(digits).ok()?.parse().ok()?, rest))
    });
    number.ok_or_else(|| format!("{} does not start with an aperture number", quoted(text)))
}

impl Reader<'_> {
    #[inline(never)]
    pub(super) fn extended(&mut self) -> Result<(), Fault> {
        self.at += 1;
        loop {
            self.at +=
                self.data[self.at..].iter().take_while(|&&b| is_blank(b) || b == b'*').count();
            let rest = &self.data[self.at..];
            // Free text may hold a percent sign; a macro holds many asterisks.
            let end = match rest {
                [b'%', ..] => break,
                [b'A', b'M', ..] => memchr::memchr(b'%', rest),
                [b'T', b'F' | b'A' | b'O', ..] | [b'G', b'0', b'4', ..] => {
                    memchr::memchr(b'*', rest)
                }
                _ => memchr::memchr2(b'*', b'%', rest),
            };
            let end = end.ok_or("the file ends inside an extended command: % is missing")?;
            self.statement = self.at;
            self.at += end;
            self.command(trimmed(&rest[..end]))?;
        }
        self.at += 1;
        Ok(())
    }

    fn command(&mut self, command: &[u8]) -> Result<(), Fault> {
        match command {
            [b'T', b'F' | b'A' | b'O' | b'D', ..] => {
                self.attributes.command(command, &mut self.image)
            }
            // Comments, and the names of the image, layer and film.
            [b'G', b'0', b'4', ..] | [b'I' | b'L', b'N', ..] | [b'P', b'F', ..] => Ok(()),
            [b'A', b'M', text @ ..] => {
                let mut words = text.split(|&byte| byte == b'*');
                let name = without_blanks(words.next().unwrap_or_default());
                self.macros.insert(name, Macro::parse(words.map(without_blanks)));
                Ok(())
            }
            _ => self.setting(&without_blanks(command)),
        }
    }

    fn setting(&mut self, command: &[u8]) -> Result<(), Fault> {
        let (code, rest) = command.split_at(command.len().min(2));
        match (code, rest) {
            (b"FS", _) => self.set_format(rest)?,
            (b"MO", b"MM") => self.mm_per_unit = Some(1.0),
            (b"MO", b"IN") => self.mm_per_unit = Some(MM_PER_INCH),
            (b"AD", _) => self.define(rest)?,
            (b"AB", b"") => self.close_block()?,
            (b"AB", _) => self.open(ScopeKind::Block { number: aperture_number(rest)?.0 })?,
            (b"SR", _) => self.step_and_repeat(rest)?,
            (b"LP", b"D" | b"C") => self.dark = rest == b"D",
            (b"LM", b"N" | b"X" | b"Y" | b"XY") | (b"LR" | b"LS", _) => self.load(code, rest)?,
            (b"IP", b"POS" | b"NEG") => self.image.negative = rest == b"NEG",
            (b"MI", _) => self.placement.mirror = Xy::new(1.0, 1.0) - pair(rest, b"AB", 0.0)? * 2.0,
            (b"SF", _) => self.placement.scale = pair(rest, b"AB", 1.0)?,
            (b"OF" | b"IO", _) => self.placement.offset = pair(rest, b"AB", 0.0)? * self.unit()?,
            (b"IR", _) => self.placement.degrees = decimal(rest)?,
            // The plotter's axes and character code do not change the image.
            (b"AS", b"AXBY" | b"AYBX") | (b"IC", b"AS") => {}
            (b"IF", _) => return Err("%IF includes another file, which is not followed".into()),
            (b"MO" | b"LP" | b"LM" | b"IP", _) => {
                return Err(format!("cannot read the command {}", quoted(command)));
            }
            _ => self.warn(format!("unknown command {} skipped", quoted(command))),
        }
        Ok(())
    }

    fn set_format(&mut self, text: &[u8]) -> Result<(), Fault> {
        let flags = text.split(|&byte| byte == b'X').next().unwrap_or_default();
        let axis = |letter| match field(text, letter) {
            Some(&[whole @ b'0'..=b'9', decimals @ b'0'..=b'9']) => {
                Ok(match flags.contains(&b'T') {
                    true => Point::FromLeft(digit(whole)),
                    false => Point::FromRight(digit(decimals)),
                })
            }
            _ => Err(format!("the format {} needs two digits after X and after Y", quoted(text))),
        };
        self.format = Some([axis(b'X')?, axis(b'Y')?]);
        self.whole_digits = field(text, b'X').map(|digits| digit(digits[0]));
        self.incremental = flags.contains(&b'I');
        Ok(())
    }

    fn define(&mut self, text: &[u8]) -> Result<(), Fault> {
        let ((number, text), unit) = (aperture_number(text)?, self.unit()?);
        let mut halves = text.splitn(2, |&byte| byte == b',');
        let name = halves.next().unwrap_or_default();
        let fields = halves.next().unwrap_or_default().split(|&byte| matches!(byte, b'X' | b'x'));
        let values: Result<Vec<_>, _> = fields.filter(|f| !f.is_empty()).map(decimal).collect();
        let form = values.and_then(|values| match self.macros.get(name) {
            Some(Ok(template)) => template.expand(&values, unit, &mut self.aperture_work),
            Some(Err(fault)) => Err(format!("in the macro {}, {fault}", quoted(name))),
            None => apertures::standard(name, &values, unit),
        });
        self.aperture_work += form.as_ref().ok().and_then(Form::edges).unwrap_or(0);
        if self.aperture_work > limits::APERTURE_WORK {
            return Err(format!("apertures take more than {} steps", limits::APERTURE_WORK));
        }
        if let Err(fault) = &form {
            self.warn(format!("aperture D{number} cannot be used: {fault}"));
        }
        let attributes = self.attributes.aperture.index(&mut self.image);
        let index = form.map(|form| self.image.add_aperture(number, form, attributes));
        self.name_aperture(number, index);
        Ok(())
    }

    fn name_aperture(&mut self, number: u32, index: Result<u32, Fault>) {
        if self.selected == Some(number) {
            self.aperture = index.as_ref().ok().copied();
        }
        self.defined.insert(number, index);
    }

    fn load(&mut self, code: &[u8], value: &[u8]) -> Result<(), Fault> {
        let loaded = &mut self.loaded;
        let sign = |axis| if value.contains(&axis) { -1.0 } else { 1.0 };
        match code {
            b"LM" => loaded.mirror = Xy::new(sign(b'X'), sign(b'Y')),
            b"LR" => loaded.degrees = decimal(value)?,
            _ => loaded.scale = decimal(value)?,
        }
        let (turn, size) = (Linear::turn(loaded.degrees), loaded.mirror * loaded.scale);
        let map = Linear { x: turn.x * size.x, y: turn.y * size.y };
        loaded.map = 0;
        if map != Linear::IDENTITY {
            loaded.map = self.image.maps.len() as u32;
            self.image.maps.push(map);
        }
        Ok(())
    }

    fn open(&mut self, kind: ScopeKind) -> Result<(), Fault> {
        self.scopes.push(Scope { first: self.image.objects.len(), kind });
        if self.scopes.len() > limits::NESTING as usize { Err(too_deep()) } else { Ok(()) }
    }

    fn close_block(&mut self) -> Result<(), Fault> {
        self.close_repeat()?;
        let Some(Scope { first, kind: ScopeKind::Block { number } }) = self.scopes.pop() else {
            return Err("%AB*% closes a block aperture that was never opened".into());
        };
        let index = self.image.fold(first, number)?;
        self.name_aperture(number, Ok(index));
        Ok(())
    }

    fn step_and_repeat(&mut self, text: &[u8]) -> Result<(), Fault> {
        self.close_repeat()?;
        let copies = pair(text, b"XY", 1.0)?;
        let (columns, rows) = (repeats(copies.x)?.max(1), repeats(copies.y)?.max(1));
        if (columns, rows) == (1, 1) {
            return Ok(());
        }
        let step = pair(text, b"IJ", 0.0)? * self.unit()?;
        self.open(ScopeKind::Repeat { columns, rows, step })
    }

    /// Ends the innermost scope if it is a step and repeat.
    pub(super) fn close_repeat(&mut self) -> Result<(), Fault> {
        if let Some(&Scope { first, kind: ScopeKind::Repeat { columns, rows, step } }) =
            self.scopes.last()
        {
            self.scopes.pop();
            let aperture = self.image.fold(first, 0)?;
            self.image.objects.push(Object::plain(Figure::Repeat {
                aperture,
                columns,
                rows,
                step,
            }));
            self.image.tally(&self.image.objects[first..])?;
        }
        Ok(())
    }
}
