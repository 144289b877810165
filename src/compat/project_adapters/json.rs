//! Parses JSON within limits on its shape, and reads values that may have the wrong type.
//!
//! The size limit alone is not enough: a small file can hold thousands of list items that are
//! costly to compare. Building the value here also bypasses `serde_json`'s reserved key for raw
//! values, whose content it would parse again with a fresh allowance of depth.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// The most levels of nesting in a file. A valid manifest has six.
pub const MAX_DEPTH: usize = 32;

/// The most values in a file. A usual manifest has under a hundred.
pub const MAX_VALUES: usize = 10_000;

pub enum Failure {
    Malformed { line: usize, column: usize },
    TooComplex,
}

pub fn parse(text: &str) -> Result<Value, Failure> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let parsed = Bounded { depth: 1, values: &Cell::new(0) }.deserialize(&mut parser);
    parsed.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
        if error.is_data() {
            Failure::TooComplex
        } else {
            Failure::Malformed { line: error.line(), column: error.column() }
        }
    })
}

/// A list's items; none for any other value.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string's text; empty for any other value.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Builds the value at one `depth`. `values` counts those of the whole file.
#[derive(Clone, Copy)]
struct Bounded<'a> {
    depth: usize,
    values: &'a Cell<usize>,
}

impl Bounded<'_> {
    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Bounded<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        self.values.set(self.values.get() + 1);
        if self.depth > MAX_DEPTH || self.values.get() > MAX_VALUES {
            return Err(de::Error::custom("too complex"));
        }
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Bounded<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    // Every number becomes a double, as in JavaScript. The check for repeated entries hashes them
    // so, and thousands of large integers would otherwise differ while sharing one hash.
    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok((number as f64).into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok((number as f64).into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(self.inner()).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some(key) = object.next_key()? {
            members.insert(key, object.next_value_seed(self.inner())?);
        }
        Ok(members.into())
    }
}
