//! Reads Gerber and Excellon files into one kind of [`Image`], in millimetres with y up.
//!
//! Gerber follows Ucamco's Gerber Layer Format Specification, its deprecated commands included.
//! Excellon follows Ucamco's XNC specification and Excellon's CNC-7 manual.

mod attributes;
mod error;
mod excellon;
mod extent;
mod image;
pub mod limits;
mod outlines;
mod path;
mod rs274x;
mod svg;
mod text;

pub use error::{Error, Remark};
pub use image::{Aperture, Counts, Figure, Form, Image, Kind, Object, Primitive};
pub use outlines::{Outline, Place};
pub use path::{Bounds, Edge, Linear, Xy};
pub use svg::svg;

/// A file says what it is well within this many lines, even after a long banner.
const LINES_TO_DECIDE: usize = 5000;

/// Binary data shows a control character within this many bytes of a line.
const BYTES_TO_DECIDE: usize = 256;

/// What the content is, whatever the file is called.
pub fn kind(data: &[u8]) -> Option<Kind> {
    let lines = text::lines(text::without_bom(data)).take(LINES_TO_DECIDE);
    let is_text = |line: &[u8]| line.iter().take(BYTES_TO_DECIDE).all(|b| !(1..b'\t').contains(b));
    lines.take_while(|(_, line)| is_text(line)).find_map(|(_, line)| {
        if rs274x::recognises(line) {
            Some(Kind::Gerber)
        } else {
            excellon::recognises(line).then_some(Kind::Excellon)
        }
    })
}

/// Reads a file of either kind.
///
/// `drill_format` supplies what a drill file leaves unsaid about its numbers: a header line such
/// as `INCH,LZ,00.0000`, or the text of Allegro's `nc_param.txt`.
pub fn read(data: &[u8], drill_format: &[u8]) -> Result<Image, Error> {
    let data = text::without_bom(data);
    let mut image = match kind(data) {
        Some(Kind::Gerber) => rs274x::read(data)?,
        Some(Kind::Excellon) => excellon::read(data, drill_format)?,
        None if data.is_empty() => return Err(Error::of_file("the file is empty")),
        None => return Err(Error::of_file("neither a Gerber nor an Excellon file")),
    };
    image.bounds = extent::bounds(&image)?;
    Ok(image)
}
