//! Lines of codes and coordinates: hits, slots, routing and repeats.

use super::Reader;
use crate::error::{Fault, quoted};
use crate::image::repeats;
use crate::text::{Digits, MM_PER_INCH, Point};
use crate::{Edge, Figure, Object, Xy, limits};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Drill,
    Rapid,
    Linear,
    Circular { clockwise: bool },
}

/// The holes between `M25` and `M01`, which each `M02` copies.
#[derive(Clone, Copy)]
pub enum Pattern {
    None,
    Open { first: usize },
    Closed { aperture: u32, offset: Xy },
}

/// What one line asks for.
#[derive(Default)]
struct Block {
    x: Option<f64>,
    y: Option<f64>,
    centre: Xy,
    radius: Option<f64>,
    repeats: Option<u32>,
    is_slot: bool,
    sets_origin: bool,
    copies_pattern: bool,
}

impl Block {
    fn vector(&self) -> Xy {
        Xy::new(self.x.unwrap_or(0.0), self.y.unwrap_or(0.0))
    }
}

impl Reader<'_> {
    /// Drills the run of bare `X..Y..` lines from `at`, which is most of a file, and returns where
    /// it ends. Any other line, or one that needs the format settled, is left to `codes`.
    pub(super) fn plain_hits(&mut self, mut at: usize) -> usize {
        let (Some(aperture), Some(unit), Mode::Drill, false) =
            (self.tool, self.mm_per_unit, self.mode, self.incremental)
        else {
            return at;
        };
        let (data, format, origin) = (self.data, self.decimal_point, self.origin);
        let attributes = self.attributes.object.index(&mut self.image);
        let mut point = self.point;
        while !self.image.is_full() {
            let (mut end, mut next) = (at, point);
            for (letter, base, value) in
                [(b'X', origin.x, &mut next.x), (b'Y', origin.y, &mut next.y)]
            {
                let mut after = end + 1;
                if data.get(end) == Some(&letter)
                    && let Some(digits) = Digits::plain(data, &mut after)
                    && let Some(format) = format.or(digits.decimals.map(Point::FromRight))
                {
                    (*value, end) = (base + format.apply(digits) * unit, after);
                }
            }
            match data.get(end..).filter(|_| end > at) {
                Some([b'\r', b'\n', ..]) => at = end + 2,
                Some([b'\r' | b'\n', ..]) => at = end + 1,
                _ => break,
            }
            point = next;
            let figure = Figure::Flash { aperture, at: point };
            self.image.objects.push(Object { attributes, ..Object::plain(figure) });
        }
        self.point = point;
        at
    }

    pub(super) fn codes(&mut self, line: &[u8]) -> Result<(), Fault> {
        let (mut block, mut at) = (Block::default(), 0);
        while let Some(&letter) = line.get(at).filter(|&&letter| letter != b';') {
            at += 1;
            let digits = Digits::scan(line, &mut at)?;
            match letter {
                b'X' if block.x.is_none() => block.x = Some(self.length(digits)?),
                b'Y' if block.y.is_none() => block.y = Some(self.length(digits)?),
                b'I' => block.centre.x = self.length(digits)?,
                b'J' => block.centre.y = self.length(digits)?,
                b'A' => block.radius = Some(self.length(digits)?),
                b'R' => block.repeats = Some(repeats(digits.literal())?),
                b'G' => self.g_code(digits.value, &mut block)?,
                b'M' => self.m_code(digits.value, &mut block)?,
                b'T' => self.select(digits.value),
                // Feed, speed, sequence number and depth.
                b'F' | b'S' | b'N' | b'Z' => {}
                _ => return Err(format!("cannot read {}", quoted(line))),
            }
        }
        self.carry_out(&block)
    }

    fn g_code(&mut self, code: i64, block: &mut Block) -> Result<(), Fault> {
        match code {
            0 => self.mode = Mode::Rapid,
            1 => self.mode = Mode::Linear,
            2 | 3 => self.mode = Mode::Circular { clockwise: code == 2 },
            5 | 81 => (self.mode, self.tool_down) = (Mode::Drill, false),
            // The end of cutter compensation.
            40 => {}
            41 | 42 => self.warn("cutter compensation is not applied"),
            85 => {
                self.point = self.target(block);
                *block = Block { is_slot: true, ..Block::default() };
            }
            90 | 91 => self.incremental = code == 91,
            93 => block.sets_origin = true,
            32 | 33 | 82..=84 | 87 => {
                return Err(format!("the canned cycle G{code} is not supported"));
            }
            _ => self.warn(format!("unknown code G{code:02} skipped")),
        }
        Ok(())
    }

    fn m_code(&mut self, code: i64, block: &mut Block) -> Result<(), Fault> {
        match (code, self.pattern) {
            (0, _) if self.tools_in_order => self.select(self.tool_number.unwrap_or(0) + 1),
            (0, _) => self.ended = self.statement > self.last_coordinate,
            (1 | 24, Pattern::Open { first }) => {
                let aperture = self.image.fold(first, 0)?;
                self.add(Figure::Flash { aperture, at: Xy::ZERO });
                self.pattern = Pattern::Closed { aperture, offset: Xy::ZERO };
            }
            (2 | 26, Pattern::Closed { .. }) => block.copies_pattern = true,
            (2 | 30, _) => self.ended = true,
            (8 | 27, _) => self.pattern = Pattern::None,
            (25, _) => self.pattern = Pattern::Open { first: self.image.objects.len() },
            (14 | 15, _) => self.tool_down = true,
            (16 | 17, _) => self.tool_down = false,
            (71, _) => self.mm_per_unit = Some(1.0),
            (72, _) => self.mm_per_unit = Some(MM_PER_INCH),
            // Optional stops, and the two ends of the header.
            (1 | 6 | 9 | 48 | 95, _) => {}
            (70 | 80 | 90, _) => {
                return Err(format!("swapping or mirroring by M{code} is not supported"));
            }
            _ => self.warn(format!("unknown code M{code:02} skipped")),
        }
        Ok(())
    }

    #[inline]
    fn target(&self, block: &Block) -> Xy {
        let base = if self.incremental { self.point } else { self.origin };
        Xy::new(
            block.x.map_or(self.point.x, |x| base.x + x),
            block.y.map_or(self.point.y, |y| base.y + y),
        )
    }

    #[inline]
    fn carry_out(&mut self, block: &Block) -> Result<(), Fault> {
        if block.x.is_none() && block.y.is_none() && block.centre == Xy::ZERO {
            return Ok(());
        }
        if block.sets_origin {
            self.origin = block.vector();
            return Ok(());
        }
        if block.copies_pattern || block.repeats.is_some() {
            return self.repeat(block);
        }
        let (from, to) = (self.point, self.target(block));
        self.point = to;
        let edge = match self.mode {
            _ if block.is_slot => Edge::Line(to),
            Mode::Drill => {
                let aperture = self.current_tool()?;
                self.add(Figure::Flash { aperture, at: to });
                return Ok(());
            }
            Mode::Rapid => return Ok(()),
            _ if self.lowers_tool && !self.tool_down => return Ok(()),
            Mode::Linear => Edge::Line(to),
            Mode::Circular { clockwise } => arc(from, to, block, clockwise)?,
        };
        if !block.is_slot && !self.lowers_tool {
            self.warn("no M15 lowers the tool: this routing move is taken to cut");
        }
        let aperture = self.current_tool()?;
        self.add(Figure::Stroke { aperture, from, edge });
        Ok(())
    }

    /// Steps the last hole, or the pattern, along the block's vector.
    fn repeat(&mut self, block: &Block) -> Result<(), Fault> {
        let copies = block.repeats.unwrap_or(1);
        if self.image.objects.len() + self.image.folded + copies as usize > limits::REPEATED_HOLES {
            return Err(format!("repeats make more than {} holes", limits::REPEATED_HOLES));
        }
        for _ in 0..copies {
            let (aperture, at) = match &mut self.pattern {
                Pattern::Closed { aperture, offset } if block.copies_pattern => (*aperture, offset),
                _ => (self.current_tool()?, &mut self.point),
            };
            *at = *at + block.vector();
            let at = *at;
            self.add(Figure::Flash { aperture, at });
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, figure: Figure) {
        let attributes = self.attributes.object.index(&mut self.image);
        self.image.objects.push(Object { attributes, ..Object::plain(figure) });
    }
}

/// By its radius, an arc turns a half at most; else its centre is given from its start.
fn arc(from: Xy, to: Xy, block: &Block, clockwise: bool) -> Result<Edge, Fault> {
    let centre = match block.radius {
        Some(radius) if from != to => {
            let half = (to - from) * 0.5;
            let rise = ((radius / half.length()).powi(2) - 1.0).max(0.0).sqrt();
            from + half + half.left() * if clockwise { -rise } else { rise }
        }
        _ if block.centre != Xy::ZERO => from + block.centre,
        _ => return Err("an arc has neither a radius (A) nor a centre (I, J)".into()),
    };
    Ok(Edge::Arc { to, centre, clockwise })
}
