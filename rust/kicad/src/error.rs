//! Why a file was refused.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// In the board or footprint.
    #[error("line {line}: {cause}")]
    Text { line: usize, cause: String },
    /// In the `.kicad_pro`.
    #[error("in its project file: {0}")]
    Project(String),
    /// In the `.kicad_dru`.
    #[error("in its custom rules file, line {line}: {cause}")]
    CustomRules { line: usize, cause: String },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count();
        Self::Text { line, cause: cause.into() }
    }
}
