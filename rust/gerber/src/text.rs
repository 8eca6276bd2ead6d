//! Lines and numbers.

use crate::error::{Fault, quoted};
use crate::limits;

pub const MM_PER_INCH: f64 = 25.4;

/// As many digits as an `i64` always holds.
const MAX_DIGITS: usize = 18;

const POWERS_OF_TEN: [f64; MAX_DIGITS + 1] = {
    let mut powers = [1.0; MAX_DIGITS + 1];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = powers[i - 1] * 10.0;
        i += 1;
    }
    powers
};

pub fn without_bom(data: &[u8]) -> &[u8] {
    data.strip_prefix(b"\xef\xbb\xbf").unwrap_or(data)
}

/// Spaces, line ends, and the NUL and end-of-file bytes that pad old files.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

#[inline]
pub fn trimmed(text: &[u8]) -> &[u8] {
    let start = text.iter().position(|&b| !is_blank(b)).unwrap_or(text.len());
    let end = text.iter().rposition(|&b| !is_blank(b)).map_or(start, |last| last + 1);
    &text[start..end]
}

/// The lines that are not blank, trimmed, each with its offset.
pub fn lines(data: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', data).chain([data.len()]).filter_map(move |end| {
        let line = (start, trimmed(&data[start..end]));
        start = end + 1;
        (!line.1.is_empty()).then_some(line)
    })
}

pub fn digit(byte: u8) -> usize {
    usize::from(byte - b'0')
}

/// A plain decimal number of a sane size.
pub fn decimal(text: &[u8]) -> Result<f64, Fault> {
    let value = str::from_utf8(text).ok().and_then(|text| text.parse::<f64>().ok());
    value
        .filter(|value| value.abs() <= limits::MAGNITUDE)
        .ok_or_else(|| format!("{} is not a usable number", quoted(text)))
}

/// A number as written after a letter, whose meaning may depend on the file's format.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digits {
    /// With the sign, and without the decimal point.
    pub value: i64,
    pub count: usize,
    /// How many of the digits follow a decimal point, if there is one.
    pub decimals: Option<usize>,
}

impl Digits {
    /// Reads the number at `at`, and moves `at` past it and any blanks. No digits read as zero.
    #[inline(always)]
    pub fn scan(data: &[u8], at: &mut usize) -> Result<Self, Fault> {
        let mut end = *at;
        match (Self::plain(data, &mut end), data.get(end)) {
            (Some(digits), Some(b':'.. | b'*')) => {
                *at = end;
                Ok(digits)
            }
            _ => Self::scan_any(data, at),
        }
    }

    /// The start of a number in its usual form: up to eight digits on each side of any point.
    /// The caller checks what comes next.
    #[inline(always)]
    pub fn plain(data: &[u8], at: &mut usize) -> Option<Self> {
        let sign = *data.get(*at)?;
        *at += usize::from((sign == b'-') | (sign == b'+'));
        let (mut value, mut count) = eight_digits(data, at)?;
        let mut decimals = None;
        if data.get(*at) == Some(&b'.') {
            *at += 1;
            let (fraction, places) = eight_digits(data, at)?;
            value = value * POWERS_OF_TEN[places] as i64 + fraction;
            (count, decimals) = (count + places, Some(places));
        }
        Some(Self { value: if sign == b'-' { -value } else { value }, count, decimals })
    }

    #[cold]
    fn scan_any(data: &[u8], at: &mut usize) -> Result<Self, Fault> {
        let (mut value, mut count, mut point, mut negative) = (0i64, 0usize, None, false);
        let mut i = *at;
        loop {
            while let Some(digit) = data.get(i).map(|b| b.wrapping_sub(b'0')).filter(|&d| d < 10) {
                value = value.wrapping_mul(10).wrapping_add(i64::from(digit));
                count += 1;
                i += 1;
            }
            match data.get(i) {
                Some(b'0'..) | Some(b'*') | None => break,
                Some(b'-') if count == 0 && !negative => negative = true,
                Some(b'+') if count == 0 => {}
                Some(b'.') if point.is_none() => point = Some(count),
                Some(&byte) if is_blank(byte) => {}
                Some(_) => break,
            }
            i += 1;
        }
        *at = i;
        if count > MAX_DIGITS {
            return Err(format!("a number has more than {MAX_DIGITS} digits"));
        }
        Ok(Self {
            value: if negative { -value } else { value },
            count,
            decimals: point.map(|before| count - before),
        })
    }

    /// The value as written: a whole number unless it has a point.
    pub fn literal(self) -> f64 {
        self.value as f64 / POWERS_OF_TEN[self.decimals.unwrap_or(0)]
    }

    pub fn starts_with_zero(self) -> bool {
        self.value != 0 && (self.value.abs() as f64) < POWERS_OF_TEN[self.count - 1]
    }
}

/// The value and count of one to eight digits, read as one word with no branch on their count.
/// The arithmetic is from Daniel Lemire's "Quickly parsing eight digits".
#[inline(always)]
fn eight_digits(data: &[u8], at: &mut usize) -> Option<(i64, usize)> {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    let word = u64::from_le_bytes(*data.get(*at..)?.first_chunk()?) ^ (BYTES * 0x30);
    let count = ((word.wrapping_add(BYTES * 0x76) | word) & (BYTES * 0x80)).trailing_zeros() / 8;
    let word = word.checked_shl(64 - 8 * count)?;
    let pairs = word.wrapping_mul(10).wrapping_add(word >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    *at += count as usize;
    Some((i64::from(fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32), count as usize))
}

/// Where the decimal point belongs in a number written without one. Neither count is above 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// After this many digits: trailing zeros may be left out.
    FromLeft(usize),
    /// Before this many digits: leading zeros may be left out.
    FromRight(usize),
}

impl Point {
    #[inline(always)]
    pub fn apply(self, digits: Digits) -> f64 {
        let value = digits.value as f64;
        match (digits.decimals, self) {
            (Some(decimals), _) | (None, Self::FromRight(decimals)) => {
                value / POWERS_OF_TEN[decimals]
            }
            (None, Self::FromLeft(whole)) => {
                value * POWERS_OF_TEN[whole] / POWERS_OF_TEN[digits.count]
            }
        }
    }
}
