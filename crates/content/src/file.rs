//! Reading one content file, and saying exactly what is wrong with it.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Content, Fact, Style, Text, Vocabulary};

/// What is wrong with a content file, and where.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("content/{file}, at {place}: {cause}")]
pub struct ContentError {
    /// The file's name.
    pub file: &'static str,
    /// A path such as `devices[2].name`, a line, or both.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

/// A file's `version`, which a later release reads to know how to migrate it.
#[derive(Debug, Deserialize)]
#[serde(try_from = "u32")]
pub struct Version(u32);

impl Version {
    /// The version of the files that this release ships.
    pub const CURRENT: u32 = 4;

    pub fn is_before(&self, version: u32) -> bool {
        self.0 < version
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1..=Self::CURRENT => Ok(Self(version)),
            _ => Err(format!("this release reads versions 1 to {}, not version {version}", Self::CURRENT)),
        }
    }
}

pub fn parse<T: DeserializeOwned>((file, bytes): (&'static str, &[u8])) -> Result<T, ContentError> {
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        ContentError { file, place: format!("line {line}"), cause: "it is not UTF-8 text; save it as UTF-8".into() }
    })?;
    let describe = |path: String, error: serde_json::Error| {
        let line = format!("line {}, column {}", error.line(), error.column());
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = match error.is_data() {
            true => cause.into(),
            false => format!("this is not valid JSON, which allows no comments or stray text ({cause})"),
        };
        let path = path.trim_end_matches(['?', '.']);
        ContentError { file, place: if path.is_empty() { line } else { format!("{path} ({line})") }, cause }
    };
    let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let value = serde_path_to_error::deserialize(&mut json)
        .map_err(|error| describe(error.path().to_string(), error.into_inner()))?;
    json.end().map_err(|error| describe(String::new(), error))?;
    Ok(value)
}

/// Checks what one file says about things outside it.
pub struct Checker<'a> {
    pub file: &'static str,
    pub content: &'a Content,
    pub vocabulary: &'a Vocabulary<'a>,
}

impl Checker<'_> {
    pub fn require(&self, holds: bool, place: &str, cause: &str) -> Result<(), ContentError> {
        if holds { Ok(()) } else { Err(ContentError { file: self.file, place: place.into(), cause: cause.into() }) }
    }

    /// Requires `name` to be one of `known`, which are of the kind `what`.
    pub fn known(&self, place: &str, what: &str, name: &str, known: &[&str]) -> Result<(), ContentError> {
        if known.contains(&name) {
            return Ok(());
        }
        let choices = if known.is_empty() { "none".into() } else { known.join(", ") };
        self.require(false, place, &format!("unknown {what} `{name}` (known here: {choices})"))
    }

    pub fn source(&self, place: &str, id: &str) -> Result<(), ContentError> {
        self.require(self.content.sources.contains_key(id), place, &format!("the source `{id}` is not in sources.json"))
    }

    pub fn fact(&self, place: &str, fact: &Fact) -> Result<(), ContentError> {
        self.require((1e-6..=1e12).contains(&fact.value), place, "the value must be between 0.000001 and 1e12")?;
        fact.source.iter().try_for_each(|id| self.source(place, id))
    }

    /// Requires an id that suits a link and is not in `used`, and adds it there.
    pub fn id<'i>(&self, place: &str, id: &'i str, used: &mut Vec<&'i str>) -> Result<(), ContentError> {
        let plain = |c: u8| c.is_ascii_lowercase() || c.is_ascii_digit() || b"-.".contains(&c);
        let cause = "an id is made of small letters, digits, dots and hyphens";
        self.require(!id.is_empty() && id.bytes().all(plain), place, cause)?;
        self.require(!used.contains(&id), place, &format!("the id `{id}` is used twice"))?;
        used.push(id);
        Ok(())
    }

    /// Requires a device whose design is known.
    pub fn device(&self, place: &str, id: &str) -> Result<(), ContentError> {
        let designed = self.content.hardware.devices.iter().filter(|device| device.design.is_some());
        self.known(place, "device with a design", id, &designed.map(|device| device.id.as_str()).collect::<Vec<_>>())
    }

    pub fn model(&self, place: &str, id: &str) -> Result<(), ContentError> {
        self.known(
            place,
            "model",
            id,
            &self.content.models.models.iter().map(|model| model.id.as_str()).collect::<Vec<_>>(),
        )
    }

    /// Requires a text to use only these placeholders, and to link only to what exists.
    pub fn text(&self, place: &str, text: &Text, placeholders: &[&str]) -> Result<(), ContentError> {
        text.placeholders().try_for_each(|name| self.known(place, "placeholder", name, placeholders))?;
        text.styles().try_for_each(|style| match style {
            Style::Source(id) => self.source(place, id),
            Style::Term(id) => {
                let cause = format!("the term `{id}` is not in glossary.json");
                self.require(self.content.glossary.terms.contains_key(id), place, &cause)
            }
            Style::Link(to) if to.starts_with('#') => {
                let figure = to[1..].trim_start_matches("embed/").split('?').next().unwrap_or_default();
                self.known(place, "figure", figure, &[self.vocabulary.figures, self.vocabulary.pages].concat())
            }
            _ => Ok(()),
        })
    }
}
