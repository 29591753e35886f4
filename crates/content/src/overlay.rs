//! Lays an edited file over the shipped one: objects key by key, and lists of records by id.

use serde_json::{Map, Value};

use crate::check::unknown;
use crate::json::member;
use crate::shipped::rules::placeholders;
use crate::{ContentError, Text};

/// The key that marks a record as removed.
pub const REMOVED: &str = "removed";
/// The part of a shipped file that declares its texts' placeholders. Edits to it have no effect.
pub const PLACEHOLDERS: &str = "placeholders";

/// Merges one file, and collects a warning for each thing in it that has no effect.
pub struct Overlay<'a> {
    pub file: &'static str,
    pub warnings: &'a mut Vec<ContentError>,
}

impl Overlay<'_> {
    /// Changes the `shipped` file into the merged one.
    pub fn apply(&mut self, shipped: &mut Value, mut edited: Value) -> Result<(), ContentError> {
        let edits = edited.as_object_mut().expect("a parsed file is an object");
        edits.retain(|key, _| key != PLACEHOLDERS && key != "version");
        if let (Some(Value::Object(texts)), true) = (edits.get_mut("text"), shipped.get("text").is_some()) {
            self.check_texts(shipped, texts)?;
        }
        self.merge(shipped, edited, "");
        Ok(())
    }

    /// Drops the edited texts that the page has no use for, and checks the placeholders of the others.
    fn check_texts(&mut self, shipped: &Value, texts: &mut Map<String, Value>) -> Result<(), ContentError> {
        for (key, edited) in std::mem::take(texts) {
            let place = member("text", &key);
            let Some(original) = shipped["text"].get(&key) else {
                self.warnings.push(ContentError::unknown_key(self.file, place, &key));
                continue;
            };
            let error = |cause: String| ContentError::new(self.file, &*place, cause);
            let words = edited.as_str().ok_or_else(|| error("a text must be a string, in double quotes".into()))?;
            let known = placeholders(original, shipped[PLACEHOLDERS].get(&key));
            if let Some(name) =
                Text::try_from(words.to_string()).map_err(error)?.placeholders().find(|name| !known.contains(name))
            {
                return Err(error(unknown("placeholder", name, &known)));
            }
            texts.insert(key, edited);
        }
        Ok(())
    }

    fn merge(&mut self, shipped: &mut Value, edited: Value, path: &str) {
        match (shipped, edited) {
            (Value::Object(shipped), Value::Object(edited)) => self.merge_object(shipped, edited, path),
            (Value::Array(shipped), Value::Array(edited)) if shipped.iter().any(|item| id(item).is_some()) => {
                self.merge_records(shipped, edited, path)
            }
            (shipped, edited) => *shipped = edited,
        }
    }

    fn merge_object(&mut self, shipped: &mut Map<String, Value>, edited: Map<String, Value>, path: &str) {
        // The shipped source did not publish an edited number, so the number becomes an assumption unless the edit
        // names a source. A milestone's numbers cannot be assumptions, and keep theirs.
        let number = |object: &Map<String, Value>| object.get("value").and_then(Value::as_f64);
        if number(&edited).is_some_and(|value| Some(value) != number(shipped)) && self.file != "milestones.json" {
            shipped.retain(|key, _| key != "source" && key != "note");
        }
        for (key, value) in edited {
            match shipped.get_mut(&key) {
                _ if key == REMOVED && value == false => (),
                _ if value.is_null() || is_removed(&value) => _ = shipped.remove(&key),
                Some(original) => self.merge(original, value, &member(path, &key)),
                None => _ = shipped.insert(key, value),
            }
        }
    }

    /// The edited records keep their own order, in the places that their shipped versions had. A new record goes
    /// before the next shipped record that the file names, or else at the end.
    fn merge_records(&mut self, shipped: &mut Vec<Value>, edited: Vec<Value>, path: &str) {
        let mut unedited: Vec<Option<Value>> = std::mem::take(shipped).into_iter().map(Some).collect();
        let (mut places, mut groups, mut group) = (Vec::new(), Vec::new(), Vec::new());
        for record in edited {
            let has_same_id =
                |other: &Option<Value>| id(&record).is_some() && other.as_ref().and_then(id) == id(&record);
            let place = unedited.iter().position(has_same_id);
            match place.and_then(|place| unedited[place].take()) {
                Some(_) if is_removed(&record) => (),
                Some(mut original) => {
                    self.merge(&mut original, record, path);
                    group.push(original);
                    groups.push(std::mem::take(&mut group));
                    places.extend(place);
                }
                None if is_removed(&record) => {
                    let cause = format!("there is no shipped record `{}` to remove", id(&record).unwrap_or_default());
                    self.warnings.push(ContentError::new(self.file, path, cause));
                }
                None => group.push(record),
            }
        }
        let mut groups = groups.into_iter();
        for (place, record) in unedited.into_iter().enumerate() {
            shipped.extend(record);
            if places.contains(&place) {
                shipped.extend(groups.next().unwrap_or_default());
            }
        }
        shipped.append(&mut group);
    }
}

/// The id of a record.
pub fn id(record: &Value) -> Option<&str> {
    record.get("id")?.as_str()
}

fn is_removed(record: &Value) -> bool {
    record[REMOVED] == true
}
