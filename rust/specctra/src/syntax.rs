//! Specctra's bracketed lists.
//!
//! They only look like KiCad's: a file chooses its own quote mark, by writing it unpaired; there
//! are no escapes; one word may hold two quoted parts (`"J1"-"D+"`); and keywords have any case.

use std::borrow::Cow;

/// Designs of the largest boards are a few tens of megabytes.
pub const MAX_BYTES: usize = 128 << 20;
/// The format's own lists nest under ten deep.
const MAX_DEPTH: usize = 100;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    pub line: usize,
    pub cause: String,
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Default)]
pub struct List<'a> {
    /// In lower case.
    pub head: String,
    pub words: Vec<Cow<'a, str>>,
    pub lists: Vec<List<'a>>,
    line: usize,
}

impl<'a> List<'a> {
    /// The one list in `text`, which must start with `head`; `kind` names such a file.
    pub fn parse(text: &'a str, head: &str, kind: &str) -> Result<Self> {
        let rest = text.trim_start_matches('\u{feff}');
        let mut reader = Reader { rest, line: 1, quotes: vec!['"', '\''] };
        if text.len() > MAX_BYTES {
            return Err(reader.error(format!("larger than the limit of {} MB", MAX_BYTES >> 20)));
        }
        let wrong = format!("not a Specctra {kind}: it does not start with \"({head}\"");
        if reader.peek() != Some('(') {
            return Err(reader.error(wrong));
        }
        let list = reader.list(0)?;
        match reader.peek() {
            _ if list.head != head => Err(list.error(wrong)),
            Some(_) => Err(reader.error("text follows the last closing bracket")),
            None => Ok(list),
        }
    }

    pub fn all(&self, head: &str) -> impl Iterator<Item = &Self> {
        self.lists.iter().filter(move |list| list.head == head)
    }

    pub fn get(&self, head: &str) -> Option<&Self> {
        self.all(head).next()
    }

    pub fn need(&self, head: &str) -> Result<&Self> {
        self.get(head).ok_or_else(|| self.error(format!("({}) has no ({head})", self.head)))
    }

    pub fn word(&self, index: usize) -> Result<&str> {
        let word = self.words.get(index).map(|word| &**word);
        word.ok_or_else(|| self.error(format!("({}) has too few values", self.head)))
    }

    pub fn number(&self, index: usize) -> Result<f64> {
        let word = self.word(index)?;
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.error(format!("({}) needs a number, not {word:.40}", self.head)))
    }

    /// The first word of the first list that starts with `head`.
    pub fn word_of(&self, head: &str) -> Option<&str> {
        self.get(head)?.words.first().map(|word| &**word)
    }

    /// Whether it holds `(head keyword)`.
    pub fn says(&self, head: &str, keyword: &str) -> bool {
        self.word_of(head).is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error { line: self.line, cause: cause.into() }
    }
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    /// Files that name no quote mark use either.
    quotes: Vec<char>,
}

fn ends_word(letter: char) -> bool {
    letter <= ' ' || letter == '(' || letter == ')'
}

impl<'a> Reader<'a> {
    fn error(&self, cause: impl Into<String>) -> Error {
        Error { line: self.line, cause: cause.into() }
    }

    /// The next letter after blanks, and after comments: lines that start with `#` and a blank.
    fn peek(&mut self) -> Option<char> {
        let mut line_start = self.line == 1;
        loop {
            match self.rest.as_bytes() {
                [b'\n', ..] => (self.line, line_start) = (self.line + 1, true),
                [0..=b' ', ..] => {}
                [b'#', 0..=b' ' | b'#', ..] if line_start => {
                    self.rest = self.rest.trim_start_matches(|letter| letter != '\n');
                    continue;
                }
                _ => return self.rest.chars().next(),
            }
            self.rest = &self.rest[1..];
        }
    }

    fn list(&mut self, depth: usize) -> Result<List<'a>> {
        if depth == MAX_DEPTH {
            return Err(self.error(format!("brackets nest more than {MAX_DEPTH} deep")));
        }
        let mut list = List { line: self.line, ..List::default() };
        self.rest = &self.rest[1..];
        loop {
            match self.peek() {
                None => {
                    return Err(list.error("a bracket is never closed; the file may be cut short"));
                }
                Some(')') => break,
                Some('(') => list.lists.push(self.list(depth + 1)?),
                Some(_) if list.head.is_empty() => list.head = self.word()?.to_ascii_lowercase(),
                Some(mark) if list.head == "string_quote" => {
                    self.quotes = vec![mark];
                    self.rest = &self.rest[mark.len_utf8()..];
                }
                Some(_) => list.words.push(self.word()?),
            }
        }
        self.rest = &self.rest[1..];
        Ok(list)
    }

    fn word(&mut self) -> Result<Cow<'a, str>> {
        let mut word = Cow::Borrowed(self.part()?);
        while self.rest.starts_with(|letter| !ends_word(letter)) {
            word += self.part()?;
        }
        Ok(word)
    }

    /// A quoted text, or bare letters up to the end of the word or a quote after a hyphen.
    fn part(&mut self) -> Result<&'a str> {
        let (part, rest) = match self.rest.chars().next().filter(|mark| self.quotes.contains(mark))
        {
            Some(mark) => {
                let inner = &self.rest[mark.len_utf8()..];
                // KiCad leaves a quote mark within a part's value as it is.
                let marks =
                    inner.match_indices([mark, '\n']).take_while(|(_, found)| *found != "\n");
                let mut splits = marks.map(|(at, mark)| (&inner[..at], &inner[at + mark.len()..]));
                let closing =
                    splits.find(|(_, rest)| rest.starts_with(|l| ends_word(l) || l == '-'));
                closing.ok_or_else(|| self.error("a quoted text is never closed"))?
            }
            None => {
                let mut letters = self.rest.char_indices();
                let end = letters.find(|&(at, letter)| {
                    ends_word(letter)
                        || (letter == self.quotes[0] && self.rest[..at].ends_with('-'))
                });
                self.rest.split_at(end.map_or(self.rest.len(), |(at, _)| at))
            }
        };
        self.rest = rest;
        Ok(part)
    }
}
