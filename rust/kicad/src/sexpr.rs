//! S-expressions, as spans of the text that they were read from.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use crate::error::{Error, Result};

/// The largest open boards are under 100 MB.
pub const MAX_BYTES: usize = 512 << 20;
/// KiCad's own files nest under a dozen deep.
pub const MAX_DEPTH: usize = 100;

/// Early releases of KiCad 9 wrote this teardrop setting without its opening bracket.
const LOST_BRACKET: &[u8] = b")filter_ratio";

/// A list or an atom. Spans are kept in reading order, so a list's items follow it.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
    /// The index of the first span that is not part of this one.
    next: u32,
}

/// A text that holds exactly one list.
pub struct Tree<'a> {
    text: &'a str,
    spans: Vec<Span>,
    /// How many chords the curves that were read from it will come to.
    pub(crate) chords: Cell<f64>,
}

impl<'a> Tree<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let fail = |offset, cause: &str| Err(Error::at(text, offset, cause));
        if text.len() > MAX_BYTES {
            return fail(0, &format!("larger than the limit of {} MB", MAX_BYTES >> 20));
        }
        let bytes = text.as_bytes();
        let mut at = skip_blanks(bytes, if text.starts_with('\u{feff}') { 3 } else { 0 });
        if bytes.get(at) != Some(&b'(') {
            return fail(at, "not a KiCad file: it does not start with an opening bracket");
        }
        let mut spans: Vec<Span> = Vec::with_capacity(text.len() / 8);
        let mut open: Vec<usize> = Vec::new();
        while let Some(&byte) = bytes.get(at) {
            if open.is_empty() && !spans.is_empty() {
                return fail(at, "text follows the last closing bracket");
            }
            let end = match byte {
                b'(' if open.len() == MAX_DEPTH => {
                    return fail(at, &format!("brackets nest more than {MAX_DEPTH} deep"));
                }
                b'(' | b')' => at + 1,
                b'"' => match string_end(bytes, at + 1) {
                    Some(end) => end,
                    None => return fail(at, "a quoted text is never closed"),
                },
                _ => word_end(bytes, at),
            };
            let is_keyword = open.last().is_some_and(|list| list + 1 == spans.len());
            if is_keyword && byte != b'"' && !bytes[at..end].is_ascii() {
                return fail(at, "a keyword holds a no-break space or another non-ASCII character");
            }
            let next = spans.len() as u32;
            if let Some(list) = open.pop_if(|_| byte == b')') {
                spans[list] = Span { end: end as u32, next, ..spans[list] };
            } else {
                let lost_bracket = &bytes[at - usize::from(at > 0)..end] == LOST_BRACKET;
                if byte == b'(' || (lost_bracket && open.len() < MAX_DEPTH) {
                    open.push(spans.len());
                }
                for _ in 0..=usize::from(lost_bracket) {
                    spans.push(Span {
                        start: at as u32,
                        end: end as u32,
                        next: spans.len() as u32 + 1,
                    });
                }
            }
            at = skip_blanks(bytes, end);
        }
        match open.last() {
            Some(&list) => fail(
                spans[list].start as usize,
                "a bracket is never closed; the file may be cut short",
            ),
            None => Ok(Self { text, spans, chords: Cell::default() }),
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

/// Skips white space, and comments: lines that start with `#`.
fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    let mut line_start = at == 0;
    loop {
        match bytes.get(at) {
            Some(b'\n' | b'\r') => line_start = true,
            Some(0..=b' ') => {}
            Some(b'#') if line_start => {
                at += memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(bytes.len() - at) - 1;
            }
            _ => return at,
        }
        at += 1;
    }
}

fn word_end(bytes: &[u8], start: usize) -> usize {
    let length = bytes[start..].iter().position(|byte| matches!(byte, 0..=b' ' | b'(' | b')'));
    length.map_or(bytes.len(), |length| start + length)
}

fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// A list or an atom of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Node<'a> {
    fn span(self) -> Span {
        self.tree.spans[self.index as usize]
    }

    /// Where it lies in the text.
    pub fn range(self) -> Range<usize> {
        self.span().start as usize..self.span().end as usize
    }

    /// As written, with its brackets or quotes.
    pub fn source(self) -> &'a str {
        &self.tree.text[self.range()]
    }

    pub fn is_list(self) -> bool {
        self.span().next > self.index + 1 || self.source().starts_with('(')
    }

    pub fn is_quoted(self) -> bool {
        self.source().starts_with('"')
    }

    /// A list's items, its head included.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let (tree, end) = (self.tree, self.span().next);
        let within = move |index| (index < end).then_some(Self { tree, index });
        std::iter::successors(within(self.index + 1), move |item| within(item.span().next))
    }

    /// The word that a list starts with; empty for an atom.
    pub fn head(self) -> &'a str {
        self.items().next().map_or("", Self::source)
    }

    /// The atoms after the head.
    pub fn atoms(self) -> impl Iterator<Item = Self> + Clone {
        self.items().skip(1).filter(|item| !item.is_list())
    }

    /// The lists in this one that start with `head`.
    pub fn all(self, head: &str) -> impl Iterator<Item = Self> + Clone {
        self.items().filter(move |item| item.head() == head)
    }

    /// The first list in this one that starts with `head`.
    pub fn get(self, head: &str) -> Option<Self> {
        self.all(head).next()
    }

    /// An atom's text, with its quotes and escapes undone.
    pub fn text(self) -> Cow<'a, str> {
        let source = self.source();
        if !self.is_quoted() {
            return source.into();
        }
        let inner = &source[1..source.len() - 1];
        if inner.contains('\\') { unescape(inner).into() } else { inner.into() }
    }

    pub(crate) fn error(self, cause: impl Into<String>) -> Error {
        Error::at(self.tree.text, self.range().start, cause)
    }
}

fn unescape(escaped: &str) -> String {
    let mut text = String::with_capacity(escaped.len());
    let mut letters = escaped.chars();
    while let Some(letter) = letters.next() {
        match if letter == '\\' { letters.next() } else { None } {
            None => text.push(letter),
            Some('n') => text.push('\n'),
            Some('r') => text.push('\r'),
            Some('t') => text.push('\t'),
            Some(plain @ ('"' | '\\')) => text.push(plain),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}
