//! JSON5 and YAML as one kind of tree, in which a long id keeps its digits.

use std::fmt;

use json5::ErrorCode;
use postern_policy::yaml::{self, MAX_DEPTH};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

use super::secrets::without_tokens;
use crate::ImportError;

pub fn json5(text: &str) -> Result<Value, ImportError> {
    json5::from_str(text).map(|Bounded(value)| value).map_err(|error| {
        let start = text.trim_start_matches('\u{feff}').trim_start();
        let hint = match error.code() {
            _ if start.is_empty() => return ImportError::Unreadable("it is empty".to_owned()),
            _ if start.starts_with("```") => "; remove the Markdown code fence",
            Some(ErrorCode::ExpectedValue) => "; text goes between \" or ' quotes, not backticks or curly quotes",
            Some(ErrorCode::ExpectedIdentifier) => "; a key that is an id or `*` needs quotes",
            _ => "",
        };
        ImportError::Unreadable(format!("{error}{hint}"))
    })
}

pub fn yaml(text: &str) -> Result<Value, ImportError> {
    yaml::parse(text).map(|node| tree(&node)).map_err(|problems| {
        ImportError::Unreadable(without_tokens(&problems.first().map(ToString::to_string).unwrap_or_default()))
    })
}

fn tree(node: &yaml::Node) -> Value {
    match &node.value {
        _ if node.is_null() => Value::Null,
        yaml::Value::Scalar { text, .. } => text.as_str().into(),
        yaml::Value::List { items, .. } => items.iter().map(tree).collect(),
        yaml::Value::Map { entries, .. } => {
            entries.iter().map(|(key, value)| (key.text().unwrap_or_default(), tree(value))).collect()
        }
    }
}

/// A value that is read only down to [`MAX_DEPTH`], as the JSON5 parser recurses without a limit of its own.
struct Bounded(Value);

impl<'de> Deserialize<'de> for Bounded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Levels(MAX_DEPTH).deserialize(deserializer).map(Self)
    }
}

/// How many more levels may open.
#[derive(Clone, Copy)]
struct Levels(usize);

impl Levels {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        self.0
            .checked_sub(1)
            .map(Self)
            .ok_or_else(|| E::custom(format!("it is nested more than {MAX_DEPTH} levels deep")))
    }
}

impl<'de> DeserializeSeed<'de> for Levels {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Levels {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    /// JSON has no `NaN` or `Infinity`, and a null would count as an absent setting.
    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(if value.is_finite() { value } else { f64::MAX }.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        std::iter::from_fn(|| items.next_element_seed(inner).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut map = Map::new();
        while let Some(key) = fields.next_key()? {
            map.insert(key, fields.next_value_seed(inner)?);
        }
        Ok(map.into())
    }
}
