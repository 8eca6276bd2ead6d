//! Errors and warnings, each with its line.

use crate::limits;

/// Something to say about a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Remark {
    pub line: Option<usize>,
    pub message: String,
}

/// Why a file was refused.
pub type Error = Remark;

/// What went wrong in a statement, before the line is known.
pub(crate) type Fault = String;

impl Remark {
    pub(crate) fn of_file(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    /// About the line that holds byte `offset`. Lines are counted only here, off the hot path.
    pub(crate) fn at(data: &[u8], offset: usize, message: String) -> Self {
        let before = &data[..offset.min(data.len())];
        let ends = |end| memchr::memchr_iter(end, before).count();
        Self { line: Some(ends(b'\n').max(ends(b'\r')) + 1), message }
    }
}

pub(crate) fn warn(warnings: &mut Vec<Remark>, remark: impl FnOnce() -> Remark) {
    if warnings.len() < limits::WARNINGS {
        warnings.push(remark());
    }
}

/// The start of a statement, quoted and safe to print.
pub(crate) fn quoted(statement: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if statement.len() > SHOWN { "..." } else { "" };
    format!("'{}{more}'", statement[..statement.len().min(SHOWN)].escape_ascii())
}
