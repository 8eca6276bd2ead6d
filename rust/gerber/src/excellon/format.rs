//! What a drill file's numbers mean, which many files say only in a comment, or not at all.
//!
//! The header comes first, then comments, then the caller's hint. What is still unsaid is taken
//! from Excellon's defaults only where the numbers themselves agree; otherwise the file is refused.

use crate::error::Fault;
use crate::text::{Digits, MM_PER_INCH, Point, digit, lines, trimmed};

/// Excellon's own formats are 00.0000 in inches and 000.000 in millimetres.
const DEFAULT_DIGITS: usize = 6;
/// No board drill is finer than 0.1 mm, nor is a board's finest as wide as 0.3 inch.
const SMALLEST_TOOL_MM: f64 = 0.1;
const WIDEST_SMALLEST_TOOL_INCH: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Kept {
    Leading,
    Trailing,
}

/// What one source says.
#[derive(Clone, Copy, Default)]
pub struct Stated {
    pub mm_per_unit: Option<f64>,
    kept: Option<Kept>,
    whole: Option<usize>,
    decimals: Option<usize>,
}

impl Stated {
    fn or(self, other: Self) -> Self {
        Self {
            mm_per_unit: self.mm_per_unit.or(other.mm_per_unit),
            kept: self.kept.or(other.kept),
            whole: self.whole.or(other.whole),
            decimals: self.decimals.or(other.decimals),
        }
    }

    /// From a line such as `METRIC,LZ,000.000` or `M72`, in capitals.
    pub fn in_header(line: &[u8]) -> Option<Self> {
        let mut stated = Self::default();
        for field in line.split(|&byte| byte == b',').map(<[u8]>::trim_ascii) {
            let point = field.iter().position(|&byte| byte == b'.');
            match (field, point) {
                (b"METRIC" | b"M71", _) => stated.mm_per_unit = Some(1.0),
                (b"INCH" | b"M72", _) => stated.mm_per_unit = Some(MM_PER_INCH),
                (b"LZ", _) => stated.kept = Some(Kept::Leading),
                (b"TZ", _) => stated.kept = Some(Kept::Trailing),
                (b"", _) => {}
                (_, Some(point @ ..=9))
                    if field.len() - point <= 10 && field.iter().all(|b| b"0.".contains(b)) =>
                {
                    stated.whole = Some(point);
                    stated.decimals = Some(field.len() - point - 1);
                }
                _ => return None,
            }
        }
        Some(stated)
    }

    /// From Altium's `FILE_FORMAT=4:4`, KiCad's `FORMAT={3:3/ absolute / metric / keep zeros}` or
    /// Xpedition's `Format : 3.3 / Absolute / MM / Leading`, which names the zeros left out.
    fn in_comment(comment: &[u8]) -> Self {
        let Some(at) = memchr::memmem::find(comment, b"FORMAT") else { return Self::default() };
        let rest = &comment[at + "FORMAT".len()..];
        let rest = &rest[rest.iter().take_while(|byte| b" \t=:{".contains(byte)).count()..];
        let &[whole @ b'0'..=b'9', b':' | b'.', decimals @ b'0'..=b'9', ..] = rest else {
            return Self::default();
        };
        let mut stated =
            Self { whole: Some(digit(whole)), decimals: Some(digit(decimals)), ..Self::default() };
        for word in rest.split(|byte| !byte.is_ascii_alphabetic()) {
            match word {
                b"MM" | b"METRIC" => stated.mm_per_unit = Some(1.0),
                b"INCH" => stated.mm_per_unit = Some(MM_PER_INCH),
                b"LEADING" => stated.kept = Some(Kept::Trailing),
                b"TRAILING" => stated.kept = Some(Kept::Leading),
                _ => {}
            }
        }
        stated
    }

    /// From a header line, or from Allegro's `nc_param.txt`.
    fn in_hint(hint: &[u8]) -> Self {
        let mut stated = Self::default();
        for (_, line) in lines(&hint.to_ascii_uppercase()) {
            let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            match (words.next().unwrap_or_default(), words.next().unwrap_or_default()) {
                (b"INTEGER-PLACES", &[n @ b'0'..=b'9']) => stated.whole = Some(digit(n)),
                (b"DECIMAL-PLACES", &[n @ b'0'..=b'9']) => stated.decimals = Some(digit(n)),
                (b"OUTPUT-UNITS", b"ENGLISH") => stated.mm_per_unit = Some(MM_PER_INCH),
                (b"OUTPUT-UNITS", b"METRIC") => stated.mm_per_unit = Some(1.0),
                (b"SUPPRESS-LEAD-ZEROES", b"YES") => stated.kept = Some(Kept::Trailing),
                (b"SUPPRESS-TRAIL-ZEROES", b"YES") => stated.kept = Some(Kept::Leading),
                _ => stated = stated.or(Self::in_header(line).unwrap_or_default()),
            }
        }
        stated
    }
}

/// All that a file says about its format outside its coordinates.
pub struct Declared {
    stated: Stated,
    smallest_tool: Option<f64>,
}

impl Declared {
    /// `data` is in capitals.
    pub fn new(data: &[u8], hint: &[u8]) -> Self {
        let (mut header, mut comments) = (Stated::default(), Stated::default());
        let mut smallest_tool: Option<f64> = None;
        for line in declaring_lines(data) {
            match line[0] {
                b';' => comments = comments.or(Stated::in_comment(line)),
                b'I' | b'M' => {
                    let code = super::without_comment(line);
                    header = header.or(Stated::in_header(code).unwrap_or_default());
                }
                b'T' => {
                    let Some(mut at) = memchr::memchr(b'C', line).map(|c| c + 1) else { continue };
                    let size = Digits::scan(line, &mut at).ok().filter(|size| size.value > 0);
                    let sizes = size.map(Digits::literal).into_iter().chain(smallest_tool);
                    smallest_tool = sizes.reduce(f64::min);
                }
                _ => {}
            }
        }
        Self { stated: header.or(comments).or(Stated::in_hint(hint)), smallest_tool }
    }

    /// Millimetres a unit, and what was assumed to find it.
    pub fn unit(&self) -> Result<(f64, Option<String>), Fault> {
        let assumed = |unit, name| {
            Ok((unit, Some(format!("no unit is stated: {name} assumed, from the tool sizes"))))
        };
        match (self.stated.mm_per_unit, self.smallest_tool) {
            (Some(unit), _) => Ok((unit, None)),
            (_, Some(..SMALLEST_TOOL_MM)) => assumed(MM_PER_INCH, "inches"),
            (_, Some(WIDEST_SMALLEST_TOOL_INCH..)) => assumed(1.0, "millimetres"),
            _ => Err(ambiguous("neither INCH nor METRIC is stated")),
        }
    }

    /// Where the decimal point belongs, and what was assumed to find it.
    pub fn point(&self, data: &[u8], mm_per_unit: f64) -> Result<(Point, Option<String>), Fault> {
        let Stated { kept, whole, decimals, .. } = self.stated;
        match (kept, whole, decimals) {
            (Some(Kept::Leading), Some(whole), _) => return Ok((Point::FromLeft(whole), None)),
            (Some(Kept::Trailing), _, Some(n)) => return Ok((Point::FromRight(n), None)),
            _ => {}
        }
        let seen = Seen::new(data);
        let standard = if mm_per_unit == 1.0 { (3, 3) } else { (2, 4) };
        let stated = whole.zip(decimals);
        if stated.is_none() && seen.longest > DEFAULT_DIGITS {
            let digits = seen.longest;
            return Err(ambiguous(&format!("nothing places the point in {digits}-digit numbers")));
        }
        let (whole, decimals) = stated.unwrap_or(standard);
        let full_length = seen.shortest >= whole + decimals && seen.shortest == seen.longest;
        let point = match (kept, seen.leading_zero, seen.trailing_zero) {
            (Some(Kept::Leading), ..) => Point::FromLeft(whole),
            (Some(Kept::Trailing), ..) => Point::FromRight(decimals),
            _ if full_length || seen.longest == 0 => Point::FromRight(decimals),
            (_, true, false) => Point::FromLeft(whole),
            (_, false, true) => Point::FromRight(decimals),
            // Five metric digits are Excellon's 000.00.
            (_, true, true)
                if stated.is_none() && (whole, seen.shortest, seen.longest) == (3, 5, 5) =>
            {
                Point::FromLeft(whole)
            }
            _ => return Err(ambiguous("nothing says whether leading or trailing zeros are kept")),
        };
        let assumed = format!("no digit count is stated: Excellon's {whole}.{decimals} assumed");
        Ok((point, (stated.is_none() && seen.longest > 0).then_some(assumed)))
    }
}

/// The lines that might declare something, found without visiting each line of coordinates.
fn declaring_lines(data: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = data;
    std::iter::from_fn(move || {
        // Any such line has one of these: a comment, M71 or METRIC, and INCH or a tool's size.
        let found = memchr::memchr3(b';', b'M', b'C', rest)?;
        let start = memchr::memrchr2(b'\n', b'\r', &rest[..found]).map_or(0, |end| end + 1);
        let end = memchr::memchr2(b'\n', b'\r', &rest[found..]).map_or(rest.len(), |n| found + n);
        let line = trimmed(&rest[start..end]);
        rest = &rest[end..];
        Some(line)
    })
}

fn ambiguous(cause: &str) -> Fault {
    format!(
        "ambiguous number format: {cause}. Give a drill format such as INCH,LZ,00.0000, \
         or keep Allegro's nc_param.txt beside the file"
    )
}

/// The look of the coordinates that are not zero and have no decimal point.
struct Seen {
    shortest: usize,
    longest: usize,
    leading_zero: bool,
    trailing_zero: bool,
}

impl Seen {
    fn new(data: &[u8]) -> Self {
        let mut seen =
            Self { shortest: usize::MAX, longest: 0, leading_zero: false, trailing_zero: false };
        for (_, line) in lines(data).filter(|(_, line)| b"XYGRN".contains(&line[0])) {
            let line = super::without_comment(line);
            for mut at in memchr::memchr2_iter(b'X', b'Y', line).map(|letter| letter + 1) {
                let digits = Digits::scan(line, &mut at).unwrap_or_default();
                if digits.decimals.is_none() && digits.value != 0 {
                    seen.shortest = seen.shortest.min(digits.count);
                    seen.longest = seen.longest.max(digits.count);
                    seen.leading_zero |= digits.starts_with_zero();
                    seen.trailing_zero |= digits.value % 10 == 0;
                }
            }
        }
        seen
    }
}
