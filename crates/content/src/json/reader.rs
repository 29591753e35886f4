//! Turns parsed JSON into the content's types, naming the path of any error and of every unknown key.
//!
//! `serde_path_to_error` and `serde_ignored` do the same by wrapping a deserializer in further generic types, and
//! every content type is then compiled for each wrapper. One concrete deserializer keeps the download small.

use std::cell::RefCell;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde_json::{Map, Value};

use super::member;
use crate::ContentError;

/// Reads `json` as a `T`. Each key that `T` does not have is skipped, and adds a warning.
pub fn read<T: DeserializeOwned>(
    file: &'static str,
    json: &Value,
    warnings: &RefCell<Vec<ContentError>>,
) -> Result<T, ContentError> {
    T::deserialize(&Node { json, path: String::new(), file, warnings }).map_err(|Error(problem)| {
        ContentError::new(file, problem.path.unwrap_or("its top level".into()), problem.cause)
    })
}

/// An error is one pointer wide, because serde's generated code moves it at every field of every type.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.cause)]
struct Error(Box<Problem>);

#[derive(Debug)]
struct Problem {
    /// The path of the innermost value that was being read.
    path: Option<String>,
    cause: String,
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::new(&cause)
    }
}

impl Error {
    #[inline(never)]
    fn new(cause: &dyn fmt::Display) -> Self {
        // serde names the Rust type that it expected.
        let cause = cause.to_string();
        let cause = match cause.rsplit_once(", expected ") {
            Some((found, "f32" | "f64")) => format!("{found}, expected a number"),
            Some((found, "u32" | "u64" | "usize")) => format!("{found}, expected a whole number that is not negative"),
            _ => cause,
        };
        Self(Box::new(Problem { path: None, cause }))
    }

    /// Gives the error this path, unless it has one.
    #[inline(never)]
    fn at(mut self, path: &str) -> Self {
        self.0.path.get_or_insert_with(|| path.into());
        self
    }
}

/// One JSON value, and where it is in its file.
struct Node<'a> {
    json: &'a Value,
    path: String,
    file: &'static str,
    warnings: &'a RefCell<Vec<ContentError>>,
}

impl<'a> Node<'a> {
    /// Reads this value with `seed`, and gives its path to an error that has none yet.
    #[inline(never)]
    fn read_with<S: DeserializeSeed<'a>>(&self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self).map_err(|error| error.at(&self.path))
    }

    fn mismatch(&self, expected: &dyn de::Expected) -> Error {
        let found = match self.json {
            Value::Null => "null".into(),
            Value::Array(_) => "a list".into(),
            Value::Object(_) => "an object".into(),
            Value::String(_) => format!("string {}", self.json),
            Value::Bool(_) | Value::Number(_) => self.json.to_string(),
        };
        de::Error::custom(format_args!("invalid type: {found}, expected {expected}"))
    }

    /// The members of `object`, or only those that are among the `known` keys.
    fn members(&self, object: &'a Map<String, Value>, known: Option<&[&str]>) -> Members<'a> {
        let mut members = Vec::new();
        for (key, json) in object {
            let path = member(&self.path, key);
            if known.is_none_or(|known| known.contains(&key.as_str())) {
                members.push((key.as_str(), Self { json, path, ..*self }));
            } else {
                self.warnings.borrow_mut().push(ContentError::unknown_key(self.file, path, key));
            }
        }
        Members { members, keys_read: 0 }
    }

    fn items(&self, list: &'a [Value]) -> Items<'a> {
        let item = |(index, json): (usize, &'a Value)| Self { json, path: format!("{}[{index}]", self.path), ..*self };
        Items { items: list.iter().enumerate().map(item).collect(), read: 0 }
    }
}

impl<'a> de::Deserializer<'a> for &Node<'a> {
    type Error = Error;

    /// Reads a number, a string or a boolean. Lists and objects have methods of their own.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match (self.json.as_u64(), self.json.as_f64(), self.json) {
            (Some(whole), ..) => visitor.visit_u64(whole),
            // Scripts and spreadsheets often write a whole number as `12.0`.
            (_, Some(number), _) if number as u32 as f64 == number => visitor.visit_u64(number as u64),
            (_, Some(number), _) => visitor.visit_f64(number),
            (.., Value::String(text)) => visitor.visit_str(text),
            (.., &Value::Bool(truth)) => visitor.visit_bool(truth),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.json.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Array(list) = self.json else { return Err(self.mismatch(&visitor)) };
        visitor.visit_seq(self.items(list))
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, len: usize, visitor: V) -> Result<V::Value, Error> {
        match self.json.as_array().filter(|list| list.len() != len) {
            Some(list) => Err(de::Error::invalid_length(list.len(), &visitor)),
            None => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(self, _: &str, len: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Object(object) = self.json else { return Err(self.mismatch(&visitor)) };
        visitor.visit_map(self.members(object, None))
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, keys: &[&str], visitor: V) -> Result<V::Value, Error> {
        let Value::Object(object) = self.json else { return Err(self.mismatch(&"an object")) };
        visitor.visit_map(self.members(object, Some(keys)))
    }

    /// Reads a variant's name, or an object with one member whose key is that name.
    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.json {
            Value::String(name) => visitor.visit_enum(StrDeserializer::new(name)),
            Value::Object(object) if object.keys().filter(|key| names.contains(&key.as_str())).count() == 1 => {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(self.members(object, Some(names))))
            }
            _ => Err(de::Error::custom(format_args!("expected exactly one of: {}", names.join(", ")))),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>> bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct identifier
    }
}

struct Items<'a> {
    items: Vec<Node<'a>>,
    read: usize,
}

impl<'a> de::SeqAccess<'a> for Items<'a> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.read += 1;
        self.items.get(self.read - 1).map(|node| node.read_with(seed)).transpose()
    }
}

struct Members<'a> {
    members: Vec<(&'a str, Node<'a>)>,
    keys_read: usize,
}

impl<'a> Members<'a> {
    #[inline(never)]
    fn advance(&mut self) -> Option<&'a str> {
        self.keys_read += 1;
        Some(self.members.get(self.keys_read - 1)?.0)
    }

    /// The value of the key that was read last. serde always reads a key before its value.
    #[inline(never)]
    fn value(&self) -> &Node<'a> {
        &self.members[self.keys_read - 1].1
    }
}

impl<'a> de::MapAccess<'a> for Members<'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.advance().map(|key| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.value().read_with(seed)
    }
}
