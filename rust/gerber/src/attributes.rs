//! X2 attributes, which both formats carry.

use std::sync::Arc;

use crate::error::Fault;
use crate::text::trimmed;
use crate::{Image, limits};

pub fn split(attribute: &str) -> (&str, &str) {
    attribute.split_once(',').unwrap_or((attribute, ""))
}

/// The attribute command in a comment of the form `#@! TF.Name,value`.
pub fn in_comment(comment: &[u8]) -> Option<&[u8]> {
    trimmed(comment).strip_prefix(b"#@!").map(trimmed)
}

/// The attributes in force for apertures, or for objects.
#[derive(Default)]
pub struct Live {
    attributes: Vec<Arc<str>>,
    /// Where the image already holds this very set.
    stored: Option<u32>,
}

impl Live {
    fn remove(&mut self, name: &str) {
        self.attributes.retain(|old| !name.is_empty() && split(old).0 != name);
        self.stored = None;
    }

    pub fn set(&mut self, attribute: &str) -> Result<(), Fault> {
        self.remove(split(attribute).0);
        self.attributes.push(attribute.into());
        if self.attributes.len() > limits::LIVE_ATTRIBUTES {
            return Err(format!("more than {} attributes in force", limits::LIVE_ATTRIBUTES));
        }
        Ok(())
    }

    /// The index of this set in the image.
    #[inline]
    pub fn index(&mut self, image: &mut Image) -> u32 {
        *self.stored.get_or_insert_with(|| store(self.attributes.clone(), image))
    }
}

fn store(attributes: Vec<Arc<str>>, image: &mut Image) -> u32 {
    if attributes.is_empty() {
        return 0;
    }
    image.attribute_sets.push(attributes);
    image.attribute_sets.len() as u32 - 1
}

#[derive(Default)]
pub struct Dictionary {
    pub aperture: Live,
    pub object: Live,
    /// Where the image already holds the two together.
    both: Option<u32>,
    copies: usize,
}

impl Dictionary {
    /// Carries out a `TF`, `TA`, `TO` or `TD` command; any other text is passed over.
    pub fn command(&mut self, command: &[u8], image: &mut Image) -> Result<(), Fault> {
        let Some((code, rest)) = command.split_at_checked(2) else { return Ok(()) };
        let attribute = String::from_utf8_lossy(rest);
        self.both = None;
        self.copies += self.aperture.attributes.len() + self.object.attributes.len();
        if self.copies > limits::ATTRIBUTE_COPIES {
            return Err("too many attributes are in force while others change".into());
        }
        match code {
            b"TF" => {
                let (name, value) = split(&attribute);
                image.file_attributes.insert(name.to_owned(), value.to_owned());
            }
            b"TA" => self.aperture.set(&attribute)?,
            b"TO" => self.object.set(&attribute)?,
            b"TD" => {
                self.aperture.remove(&attribute);
                self.object.remove(&attribute);
            }
            _ => {}
        }
        Ok(())
    }

    /// A region has no aperture, so it carries the aperture attributes itself.
    pub fn for_region(&mut self, image: &mut Image) -> u32 {
        if self.aperture.attributes.is_empty() {
            return self.object.index(image);
        }
        let (aperture, object) = (&self.aperture.attributes[..], &self.object.attributes[..]);
        *self.both.get_or_insert_with(|| store([aperture, object].concat(), image))
    }
}
