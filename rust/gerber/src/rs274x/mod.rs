//! The Gerber reader: its state, and the loop over a file's statements.

mod apertures;
mod arcs;
mod expression;
mod extended;
mod macros;
mod words;

use rustc_hash::FxHashMap;

use crate::attributes::Dictionary;
use crate::error::{Fault, warn};
use crate::image::too_many;
use crate::text::{MM_PER_INCH, Point, is_blank};
use crate::{Error, Figure, Image, Kind, Linear, Object, Remark, Xy};
use arcs::Quadrants;
use macros::Macro;

/// A format with so few digits before the point would end at 99 mm, so it is meant for inches.
const INCH_WHOLE_DIGITS: usize = 2;

/// Whether a line can only be Gerber.
pub fn recognises(line: &[u8]) -> bool {
    const OPENINGS: [&[u8]; 9] =
        [b"%FS", b"%MO", b"%AD", b"%AM", b"%TF", b"%IN", b"%IP", b"%LP", b"G04"];
    let line = line.strip_prefix(b"*").unwrap_or(line);
    let is_code = |byte: &u8| b"0123456789+-DGIJMNXY".contains(byte);
    let word = &line[..line.iter().take_while(|byte| is_code(byte)).count()];
    match line[word.len()..] {
        [b'*', ..] if word.len() > 2 && word[0].is_ascii_uppercase() => true,
        [b'%', b'F', b'S', b'L' | b'T', b'A' | b'I', ..] => true,
        [.., b'*' | b'%'] => OPENINGS.iter().any(|opening| line.starts_with(opening)),
        _ => false,
    }
}

pub fn read(data: &[u8]) -> Result<Image, Error> {
    let mut reader = Reader::new(data);
    match reader.statements().and_then(|()| reader.finish()) {
        Ok(()) => Ok(reader.image),
        Err(fault) => Err(Error::at(data, reader.statement, fault)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Plot,
    Move,
    Flash,
}

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Linear,
    Circular { clockwise: bool },
}

/// An open block aperture or step and repeat, which owns the objects from `first` on.
struct Scope {
    first: usize,
    kind: ScopeKind,
}

enum ScopeKind {
    Block { number: u32 },
    Repeat { columns: u32, rows: u32, step: Xy },
}

/// The `LM`, `LR` and `LS` in force.
struct Loaded {
    mirror: Xy,
    degrees: f64,
    scale: f64,
    /// Their product, as an index into the image's maps.
    map: u32,
}

/// The deprecated commands that move a whole image.
struct Placement {
    /// `MI` and `SF` act on coordinates and leave apertures alone.
    mirror: Xy,
    scale: Xy,
    offset: Xy,
    degrees: f64,
}

struct Reader<'a> {
    data: &'a [u8],
    at: usize,
    /// Where the statement being read starts.
    statement: usize,
    ended: bool,
    /// Where the last `D` is: nothing is drawn after it.
    last_code: usize,
    image: Image,

    mm_per_unit: Option<f64>,
    /// For x and for y.
    format: Option<[Point; 2]>,
    whole_digits: Option<usize>,
    incremental: bool,
    placement: Placement,

    macros: FxHashMap<Vec<u8>, Result<Macro, Fault>>,
    /// A broken definition is a fault only if something is drawn with it.
    defined: FxHashMap<u32, Result<u32, Fault>>,
    aperture_work: usize,
    attributes: Dictionary,
    scopes: Vec<Scope>,

    point: Xy,
    selected: Option<u32>,
    aperture: Option<u32>,
    operation: Operation,
    interpolation: Interpolation,
    quadrants: Quadrants,
    dark: bool,
    loaded: Loaded,
    /// Inside a region, where the current contour starts in the image's edges.
    contour: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(data: &'a [u8]) -> Self {
        let ones = Xy::new(1.0, 1.0);
        Self {
            data,
            at: 0,
            statement: 0,
            ended: false,
            last_code: memchr::memrchr(b'D', data).unwrap_or(0),
            image: Image::new(Kind::Gerber),
            mm_per_unit: None,
            format: None,
            whole_digits: None,
            incremental: false,
            placement: Placement { mirror: ones, scale: ones, offset: Xy::ZERO, degrees: 0.0 },
            macros: FxHashMap::default(),
            defined: FxHashMap::default(),
            aperture_work: 0,
            attributes: Dictionary::default(),
            scopes: Vec::new(),
            point: Xy::ZERO,
            selected: None,
            aperture: None,
            operation: Operation::Move,
            interpolation: Interpolation::Linear,
            quadrants: Quadrants::Unstated,
            dark: true,
            loaded: Loaded { mirror: ones, degrees: 0.0, scale: 1.0, map: 0 },
            contour: None,
        }
    }

    fn statements(&mut self) -> Result<(), Fault> {
        while let Some(&byte) = self.data.get(self.at).filter(|_| !self.ended) {
            if is_blank(byte) || byte == b'*' {
                self.at += 1;
                continue;
            }
            self.statement = self.at;
            if self.image.is_full() {
                return Err(too_many());
            }
            if byte == b'%' { self.extended()? } else { self.word()? }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Fault> {
        if self.contour.is_some() {
            return Err("the file ends inside a region: G37 is missing".into());
        }
        self.close_repeat()?;
        if !self.scopes.is_empty() {
            return Err("the file ends inside a block aperture: %AB*% is missing".into());
        }
        if !self.ended {
            self.warn("no M02 ends the file, so it may be cut short");
        }
        let Placement { offset, degrees, .. } = self.placement;
        if offset != Xy::ZERO || degrees != 0.0 {
            let (aperture, turn) = (self.image.fold(0, 0)?, Linear::turn(degrees));
            let whole = Object::plain(Figure::Flash { aperture, at: turn.apply(offset) });
            self.image.objects.push(Object { map: self.image.maps.len() as u32, ..whole });
            self.image.maps.push(turn);
        }
        self.image.counts = self.image.tally(&self.image.objects)?.0;
        Ok(())
    }

    fn warn(&mut self, message: impl Into<String>) {
        warn(&mut self.image.warnings, || Remark::at(self.data, self.statement, message.into()));
    }

    /// Millimetres a unit. Old files define apertures before they name the unit.
    #[inline]
    fn unit(&mut self) -> Result<f64, Fault> {
        self.mm_per_unit.map_or_else(|| self.unit_ahead(), Ok)
    }

    #[cold]
    fn unit_ahead(&mut self) -> Result<f64, Fault> {
        let ways = [("MOIN*", MM_PER_INCH), ("MOMM*", 1.0), ("G70*", MM_PER_INCH), ("G71*", 1.0)];
        let found = ways.into_iter().filter_map(|(command, unit)| {
            Some((memchr::memmem::find(&self.data[self.at..], command.as_bytes())?, unit))
        });
        self.mm_per_unit = found.min_by_key(|&(offset, _)| offset).map(|(_, unit)| unit);
        if self.mm_per_unit.is_none() && self.whole_digits.is_some_and(|n| n <= INCH_WHOLE_DIGITS) {
            self.warn("no unit is stated: inches assumed, the original default");
            self.mm_per_unit = Some(MM_PER_INCH);
        }
        self.mm_per_unit.ok_or_else(|| {
            "ambiguous number format: no %MOMM*% or %MOIN*% says whether it is mm or inches".into()
        })
    }
}
