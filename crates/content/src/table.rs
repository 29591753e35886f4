//! The `text` object of each content file, as a type with one method for each text. See `build.rs`.

#![allow(clippy::too_many_arguments, reason = "a method has one argument for each placeholder")]

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{Rich, Text, Value};

/// Texts by key.
pub(crate) type Table = BTreeMap<String, Text>;

include!(concat!(env!("OUT_DIR"), "/texts.rs"));

/// The text at `key` with its placeholders filled. A missing text shows as its key, and stops nothing.
fn fill(table: &Table, key: &str, values: &[(&str, Value)]) -> Rich {
    let value = |name: &str| {
        values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone()).unwrap_or_default()
    };
    table.get(key).map_or_else(|| Value::from(key).into(), |text| text.fill(&value))
}

impl FlopsText {
    /// The label of the field of a [`Shape`](crate::Shape) with this name.
    pub fn named(&self, field: &str) -> Rich {
        fill(&self.0, field, &[])
    }
}
