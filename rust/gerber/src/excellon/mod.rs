//! The Excellon reader: its state, and the loop over a file's lines.

mod format;
mod motion;
mod tools;

use rustc_hash::FxHashMap;

use crate::attributes::Dictionary;
use crate::error::{Fault, quoted, warn};
use crate::image::too_many;
use crate::text::{Digits, Point, trimmed};
use crate::{Error, Image, Kind, Remark, Xy};
use format::{Declared, Stated};
use motion::{Mode, Pattern};

/// Header commands that set up the machine and leave the holes where they are.
const MACHINE_SETTINGS: [&str; 20] = [
    "AFS", "ATC", "BLKD", "CCW", "CP,", "DETECT", "DN,", "DTMD", "EXDA", "FMAT", "FSB", "HPCK",
    "NCSL", "OSTOP", "OTCLMP", "R,", "SBK", "TCST", "UP,", "VER",
];

/// Whether a line can only be Excellon.
pub fn recognises(line: &[u8]) -> bool {
    let is_code = |byte: &u8| b"0123456789.+- TXYCFSBHZG".contains(&byte.to_ascii_uppercase());
    let has = |letter: u8| line.iter().any(|byte| byte.eq_ignore_ascii_case(&letter));
    match (line[0].to_ascii_uppercase(), line.get(1)) {
        (b'M', _) => without_comment(line).eq_ignore_ascii_case(b"M48"),
        (b'T', Some(b'0'..=b'9')) => has(b'C') && line.iter().all(is_code),
        (b'X' | b'G', Some(b'0'..=b'9' | b'+' | b'-' | b'.')) => {
            has(b'Y') && line.iter().all(is_code)
        }
        _ => false,
    }
}

fn without_comment(line: &[u8]) -> &[u8] {
    line.iter().position(|&byte| byte == b';').map_or(line, |end| trimmed(&line[..end]))
}

pub fn read(data: &[u8], hint: &[u8]) -> Result<Image, Error> {
    let capitals = data.to_ascii_uppercase();
    let mut reader = Reader::new(&capitals, hint);
    let mut at = 0;
    while at < data.len() && !reader.ended {
        let rest = &capitals[at..];
        let end = at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        reader.statement = at;
        let outcome = match trimmed(&data[at..end]) {
            _ if reader.image.is_full() => Err(too_many()),
            [] => Ok(()),
            [b';', comment @ ..] => reader.comment(comment),
            _ => reader.line(trimmed(&capitals[at..end])),
        };
        outcome.map_err(|fault| Error::at(data, at, fault))?;
        at = reader.plain_hits(end + 1);
    }
    if !reader.ended {
        reader.warn("no M30 ends the file, so it may be cut short");
    }
    let counts = reader.image.tally(&reader.image.objects).map_err(Error::of_file)?.0;
    Ok(Image { counts, ..reader.image })
}

struct Reader<'a> {
    /// In capitals.
    data: &'a [u8],
    /// Where the line being read starts.
    statement: usize,
    ended: bool,
    /// Where the last coordinate is.
    last_coordinate: usize,
    image: Image,

    declared: Declared,
    /// Both are settled when first needed, so a file with no holes is never ambiguous.
    mm_per_unit: Option<f64>,
    decimal_point: Option<Point>,
    incremental: bool,
    origin: Xy,

    attributes: Dictionary,
    tools: FxHashMap<i64, u32>,
    tool_number: Option<i64>,
    tool: Option<u32>,
    /// Allegro lists the tools in comments, and may change to the next with `M00`.
    tools_in_order: bool,

    point: Xy,
    mode: Mode,
    tool_down: bool,
    /// Whether the file ever lowers the tool; if not, every routing move is taken to cut.
    lowers_tool: bool,
    pattern: Pattern,
}

impl<'a> Reader<'a> {
    fn new(data: &'a [u8], hint: &[u8]) -> Self {
        Self {
            data,
            statement: 0,
            ended: false,
            last_coordinate: memchr::memrchr2(b'X', b'Y', data).unwrap_or(0),
            image: Image::new(Kind::Excellon),
            declared: Declared::new(data, hint),
            mm_per_unit: None,
            decimal_point: None,
            incremental: false,
            origin: Xy::ZERO,
            attributes: Dictionary::default(),
            tools: FxHashMap::default(),
            tool_number: None,
            tool: None,
            tools_in_order: false,
            point: Xy::ZERO,
            mode: Mode::Drill,
            tool_down: false,
            lowers_tool: memchr::memmem::find(data, b"M15").is_some(),
            pattern: Pattern::None,
        }
    }

    fn line(&mut self, line: &[u8]) -> Result<(), Fault> {
        match without_comment(line) {
            // A rewind stop, a skipped block, and messages for the operator.
            b"%" | [b'/' | b'(', ..] | [b'M', b'4', b'7' | b'5', ..] => {}
            // A dwell, whose X is a time.
            [b'G', b'0', b'4', ..] => {}
            [b'X' | b'Y', ..] => self.codes(line)?,
            b"ICI" | b"ICI,ON" => self.incremental = true,
            b"ICI,OFF" => self.incremental = false,
            [b'T', b'0'..=b'9', ..] => self.tool_line(line)?,
            code @ [
                b'G' | b'M' | b'R' | b'F' | b'S' | b'N' | b'Z',
                b'0'..=b'9' | b'-' | b'.',
                ..,
            ] if !code.contains(&b',') => self.codes(code)?,
            code => match Stated::in_header(code) {
                Some(stated) => self.mm_per_unit = stated.mm_per_unit.or(self.mm_per_unit),
                None if MACHINE_SETTINGS.iter().any(|name| code.starts_with(name.as_bytes())) => {}
                None if code.starts_with(b"M9") => {
                    return Err(format!("the canned text {} is not supported", quoted(code)));
                }
                None => self.warn(format!("unknown statement {} skipped", quoted(code))),
            },
        }
        Ok(())
    }

    fn warn(&mut self, message: impl Into<String>) {
        warn(&mut self.image.warnings, || Remark::at(self.data, self.statement, message.into()));
    }

    fn noting<T>(&mut self, (value, assumption): (T, Option<String>)) -> T {
        assumption.into_iter().for_each(|assumption| self.warn(assumption));
        value
    }

    #[inline]
    fn unit(&mut self) -> Result<f64, Fault> {
        self.mm_per_unit.map_or_else(|| self.settle_unit(), Ok)
    }

    #[cold]
    fn settle_unit(&mut self) -> Result<f64, Fault> {
        let unit = self.noting(self.declared.unit()?);
        Ok(*self.mm_per_unit.insert(unit))
    }

    /// A coordinate in millimetres.
    #[inline(always)]
    fn length(&mut self, digits: Digits) -> Result<f64, Fault> {
        let unit = self.unit()?;
        if self.decimal_point.is_none() && digits.decimals.is_none() && digits.value != 0 {
            self.settle_point(unit)?;
        }
        Ok(self.decimal_point.unwrap_or(Point::FromRight(0)).apply(digits) * unit)
    }

    #[cold]
    fn settle_point(&mut self, unit: f64) -> Result<(), Fault> {
        self.decimal_point = Some(self.noting(self.declared.point(self.data, unit)?));
        Ok(())
    }
}
