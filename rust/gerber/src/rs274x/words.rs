//! Word commands: coordinates and the D, G and M codes. Nearly all of a file's bytes pass here.

use super::arcs::{self, Quadrants};
use super::{Interpolation, Operation, Reader};
use crate::attributes::in_comment;
use crate::error::{Fault, quoted};
use crate::text::{Digits, MM_PER_INCH, Point, is_blank};
use crate::{Edge, Figure, Object, Xy, limits};

/// D codes below this are operations.
const FIRST_APERTURE: i64 = 10;

impl Reader<'_> {
    #[inline]
    pub(super) fn word(&mut self) -> Result<(), Fault> {
        let (mut to, mut offset, mut acts, mut ends) = (self.point, Xy::ZERO, false, false);
        loop {
            let Some(&letter) = self.data.get(self.at) else {
                if ends {
                    break;
                }
                return Err("the file ends in the middle of a statement".into());
            };
            let letter_at = self.at;
            self.at += 1;
            match letter {
                b'*' => break,
                b'X' => (to.x, acts) = (self.length(0)? + self.base().x, true),
                b'Y' => (to.y, acts) = (self.length(1)? + self.base().y, true),
                b'I' => (offset.x, acts) = (self.length(0)?, true),
                b'J' => (offset.y, acts) = (self.length(1)?, true),
                b'D' if self.closing_operation() => {
                    acts = true;
                    break;
                }
                b'G' if self.comment()? => return Ok(()),
                b'D' | b'G' | b'M' | b'N' => {
                    let code = Digits::scan(self.data, &mut self.at)?;
                    match letter {
                        _ if code.count == 0 || code.decimals.is_some() => {
                            return self.stray(letter_at, acts);
                        }
                        b'D' => acts |= self.d_code(code.value),
                        b'G' => self.g_code(code.value),
                        b'M' => ends |= self.m_code(code.value),
                        _ => {}
                    }
                }
                _ if is_blank(letter) => {}
                _ if ends => break,
                _ => return self.stray(letter_at, acts),
            }
        }
        self.ended = ends;
        if acts { self.operate(to, offset) } else { Ok(()) }
    }

    /// Takes the `01*`, `02*` or `03*` after a `D`, which is how most statements end.
    #[inline(always)]
    fn closing_operation(&mut self) -> bool {
        let Some(&[b'0', code @ b'1'..=b'3', b'*']) = self.data[self.at..].first_chunk() else {
            return false;
        };
        self.operation =
            [Operation::Plot, Operation::Move, Operation::Flash][usize::from(code - b'1')];
        self.at += 3;
        true
    }

    /// What a coordinate counts from.
    #[inline(always)]
    fn base(&self) -> Xy {
        if self.incremental { self.point } else { Xy::ZERO }
    }

    #[inline(always)]
    fn length(&mut self, axis: usize) -> Result<f64, Fault> {
        let digits = Digits::scan(self.data, &mut self.at)?;
        let point = match self.format {
            Some(format) => format[axis],
            None if digits.decimals.is_some() || digits.value == 0 => Point::FromRight(0),
            None => {
                return Err("ambiguous number format: a coordinate comes before any %FS...*% \
                            says where its decimal point is"
                    .into());
            }
        };
        let (mirror, scale) = (self.placement.mirror, self.placement.scale);
        let factor = if axis == 0 { mirror.x * scale.x } else { mirror.y * scale.y };
        Ok(point.apply(digits) * (self.unit()? * factor))
    }

    /// Passes over a comment, if that is what follows a `G`.
    #[inline]
    fn comment(&mut self) -> Result<bool, Fault> {
        let text = match &self.data[self.at..] {
            [b'0', b'4', text @ ..] => text,
            [b'4', text @ ..] if !text.first().is_some_and(u8::is_ascii_digit) => text,
            _ => return Ok(false),
        };
        let end = memchr::memchr(b'*', text).unwrap_or(text.len());
        self.at = self.data.len() - text.len() + end;
        if let Some(command) = in_comment(&text[..end]) {
            self.attributes.command(command, &mut self.image)?;
        }
        Ok(true)
    }

    /// Text that is no command is skipped, unless it spoils an operation.
    #[cold]
    fn stray(&mut self, letter_at: usize, in_operation: bool) -> Result<(), Fault> {
        let (read, rest) = (&self.data[self.statement..letter_at], &self.data[letter_at..]);
        self.at = letter_at + memchr::memchr3(b'*', b'\n', b'\r', rest).unwrap_or(rest.len());
        let text = &self.data[self.statement..self.at];
        let is_prose = read.iter().all(u8::is_ascii_alphabetic);
        if in_operation && !is_prose {
            return Err(format!("cannot read the operation {}", quoted(text)));
        }
        self.warn(format!("unknown statement {} skipped", quoted(text)));
        Ok(())
    }

    /// Returns whether the code is an operation.
    #[inline]
    fn d_code(&mut self, code: i64) -> bool {
        match code {
            1 => self.operation = Operation::Plot,
            2 => self.operation = Operation::Move,
            3 => self.operation = Operation::Flash,
            FIRST_APERTURE.. => {
                self.selected = u32::try_from(code).ok();
                let defined = self.selected.and_then(|number| self.defined.get(&number));
                self.aperture = defined.and_then(|found| found.as_ref().ok().copied());
            }
            _ => self.warn(format!("unknown code D{code:02} skipped")),
        }
        (1..=3).contains(&code)
    }

    fn g_code(&mut self, code: i64) {
        match code {
            1 => self.interpolation = Interpolation::Linear,
            2 | 3 => self.interpolation = Interpolation::Circular { clockwise: code == 2 },
            36 | 37 => {
                self.close_contour();
                self.contour = (code == 36).then_some(self.image.edges.len());
            }
            // They announce an aperture selection and a flash.
            54 | 55 => {}
            70 => self.mm_per_unit = Some(MM_PER_INCH),
            71 => self.mm_per_unit = Some(1.0),
            74 => self.quadrants = Quadrants::Single,
            75 => self.quadrants = Quadrants::Multiple,
            90 | 91 => self.incremental = code == 91,
            _ => self.warn(format!("unknown code G{code:02} skipped")),
        }
    }

    /// Returns whether the code ends the file.
    fn m_code(&mut self, code: i64) -> bool {
        let more_follows = self.at <= self.last_code;
        match code {
            0 => return !more_follows,
            1 => {}
            2 | 30 if more_follows => self.warn("what follows the end of the file is skipped"),
            2 | 30 => {}
            _ => self.warn(format!("unknown code M{code:02} skipped")),
        }
        matches!(code, 2 | 30)
    }

    #[inline]
    fn operate(&mut self, to: Xy, offset: Xy) -> Result<(), Fault> {
        let from = std::mem::replace(&mut self.point, to);
        match (self.operation, self.contour) {
            (Operation::Move, None) => {}
            (Operation::Move, Some(_)) => self.close_contour(),
            (Operation::Plot, Some(start)) => {
                if self.image.edges.len() == start {
                    self.image.edges.push(Edge::Line(from));
                }
                if self.interpolation == Interpolation::Linear {
                    // The bulk of a pour, so it is built in place.
                    self.image.edges.push(Edge::Line(to));
                    return Ok(());
                }
                let edge = self.edge(from, to, offset);
                self.image.edges.push(edge);
            }
            (Operation::Plot, None) => {
                let (aperture, edge) = (self.current_aperture()?, self.edge(from, to, offset));
                let pen = self.image.aperture(aperture);
                if pen.diameter().is_none()
                    && pen.form.edges().is_none_or(|n| n > limits::PEN_EDGES)
                {
                    return Err(format!("aperture D{} is too intricate to draw with", pen.number));
                }
                let curved = self.interpolation != Interpolation::Linear;
                let edge = if curved { arcs::as_arc(from, edge) } else { edge };
                self.add(Figure::Stroke { aperture, from, edge });
            }
            (Operation::Flash, contour) => {
                if contour.is_some() {
                    self.warn("a flash inside a region");
                }
                self.add(Figure::Flash { aperture: self.current_aperture()?, at: to });
            }
        }
        Ok(())
    }

    #[inline]
    fn edge(&mut self, from: Xy, to: Xy, offset: Xy) -> Edge {
        let Interpolation::Circular { clockwise } = self.interpolation else {
            return Edge::Line(to);
        };
        if self.quadrants == Quadrants::Unstated && from == to {
            self.warn("no G74 or G75 says whether this arc is a point or a circle: circle assumed");
        }
        let mirrored = self.placement.mirror.x != self.placement.mirror.y;
        arcs::edge(from, to, offset, clockwise != mirrored, self.quadrants)
    }

    #[inline]
    fn current_aperture(&self) -> Result<u32, Fault> {
        self.aperture.ok_or_else(|| match self.selected {
            None => "something is drawn before any aperture is selected".into(),
            Some(number) => match self.defined.get(&number) {
                Some(Err(fault)) => format!("aperture D{number} cannot be used: {fault}"),
                _ => format!("aperture D{number} is not defined"),
            },
        })
    }

    #[inline]
    fn add(&mut self, figure: Figure) {
        let attributes = self.attributes.object.index(&mut self.image);
        self.image.objects.push(Object {
            figure,
            dark: self.dark,
            map: self.loaded.map,
            attributes,
        });
    }

    fn close_contour(&mut self) {
        let end = self.image.edges.len();
        if let Some(start) = self.contour.filter(|&start| start < end) {
            let attributes = self.attributes.for_region(&mut self.image);
            let figure = Figure::Region(start..end);
            self.image.objects.push(Object { figure, dark: self.dark, map: 0, attributes });
            self.contour = Some(end);
        }
    }
}
