//! The JSON form of a report. The CSV and link forms are converted to JSON and then parsed here.

use serde_json::Value;

use super::{FORMAT, MOST_BYTES, Refusal, Report, VERSION};

impl Report {
    /// Serialises the report as the contents of an exported JSON file.
    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is plain data") + "\n"
    }
}

pub fn read(text: &str) -> Result<Report, Refusal> {
    if text.len() > MOST_BYTES {
        return Err(Refusal::TooLarge(MOST_BYTES));
    }
    match serde_json::from_str(text) {
        Ok(value) => from_value(value),
        Err(error) if text.contains(FORMAT) => Err(Refusal::Damaged(error.to_string())),
        Err(_) => Err(Refusal::Foreign),
    }
}

/// Deserialises and validates a report. The version is checked first, because a newer version may have other fields.
pub fn from_value(value: Value) -> Result<Report, Refusal> {
    if value["format"] != FORMAT {
        return Err(Refusal::Foreign);
    }
    match value["version"].as_u64() {
        Some(1..=VERSION) => match serde_json::from_value::<Report>(value) {
            Ok(report) => report.checked(),
            Err(error) => Err(Refusal::Damaged(error.to_string())),
        },
        None | Some(0) => Err(Refusal::Damaged("`version` is not a whole number from 1".into())),
        Some(newer) => Err(Refusal::Newer(newer)),
    }
}
