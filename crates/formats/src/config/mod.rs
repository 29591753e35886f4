//! Reads the shape of a model from its Hugging Face `config.json`.

mod family;
mod keys;

use content::{Conflict, Shape};
use serde_json::Value;

pub use family::Family;

use keys::Keys;

/// The maximum size of a config file, in bytes. Real configs are about 1 kB.
pub const MOST_BYTES: usize = 1_000_000;

/// A parsed `config.json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// The model family that `model_type` names.
    pub family: Family,
    /// The language model's shape.
    pub shape: Shape,
    /// Whether the language model was found under `text_config`, as part of a larger multimodal model.
    pub nested: bool,
    /// The required keys that a `text_config` omitted, and for which the family's defaults were used.
    pub defaulted: Vec<&'static str>,
}

/// Why a file could not be read as a model config.
#[derive(Clone, Debug, PartialEq)]
pub enum ConfigError {
    /// The file is larger than [`MOST_BYTES`].
    TooLarge,
    /// The file is empty or holds only whitespace.
    Empty,
    /// The file is not UTF-8 text.
    NotText,
    /// The file has a JSON syntax error at this line and column.
    NotJson(usize, usize),
    /// The file is JSON, but has no `model_type`.
    NoFamily,
    /// The file names this `model_type`, which is not supported.
    UnknownFamily(String),
    /// This required key is missing.
    Missing(&'static str),
    /// A size is not a whole number within its limits. The fields are the key, its value, the minimum and the maximum.
    NotASize(&'static str, String, u64, u64),
    /// A boolean is neither true nor false. The fields are the key and its value.
    NotASwitch(&'static str, String),
    /// A list that describes the layers is malformed. The fields are the key and its value.
    NotLayers(&'static str, String),
    /// This boolean key turns on a feature whose parameters and FLOP cannot be counted.
    Unsupported(&'static str),
    /// The sizes are inconsistent with each other.
    Conflict(Conflict),
}

/// Parses the contents of a `config.json` file.
pub fn read(bytes: &[u8]) -> Result<Config, ConfigError> {
    if bytes.len() > MOST_BYTES {
        return Err(ConfigError::TooLarge);
    }
    let text = std::str::from_utf8(bytes).map_err(|_| ConfigError::NotText)?.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(ConfigError::Empty);
    }
    let whole: Value =
        serde_json::from_str(text).map_err(|error| ConfigError::NotJson(error.line(), error.column()))?;
    let inner = whole.get("text_config").filter(|inner| inner.as_object().is_some_and(|keys| !keys.is_empty()));
    let kind = inner.into_iter().chain([&whole]).find_map(|part| part.get("model_type")?.as_str());
    let kind = kind.ok_or(ConfigError::NoFamily)?;
    let family = Family::named(kind).ok_or_else(|| ConfigError::UnknownFamily(kind.into()))?;

    let mut keys = Keys::new(inner.unwrap_or(&whole), inner.map(|_| &whole));
    let shape = family.shape(&mut keys)?;
    match shape.conflict() {
        Some(conflict) => Err(ConfigError::Conflict(conflict)),
        None => Ok(Config { family, shape, nested: inner.is_some(), defaulted: keys.defaulted }),
    }
}
