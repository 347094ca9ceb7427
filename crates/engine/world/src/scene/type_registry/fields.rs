//! Finds out about a type's fields through serde, without needing a value of the type.
//!
//! This is for conditions, which can test any field of an event or a component as the game runs.
//! Those fields are declared only by the struct itself, and a game need derive nothing but serde's
//! traits for it. The keys that a scene can set are a separate matter: see `scene::keys`.

use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde_json::{Value, json};

/// The names of a struct's fields. Any other type has none.
pub(crate) fn names<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    // This always fails, but only after the names have been recorded.
    T::deserialize(FieldNameProbe(&mut names)).ok();
    names
}

/// The reason that the field `name` of `T` can never hold `value`, or `None` if it can.
pub(crate) fn validate<T: DeserializeOwned>(name: &str, value: Value) -> Option<String> {
    let error = T::deserialize(json!({ name: value })).err()?.to_string();
    // Only one field was given, so it is no error that the others are missing.
    (!error.starts_with("missing field")).then_some(error)
}

/// A deserializer that records the field names which a struct asks for, and then fails.
struct FieldNameProbe<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNameProbe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("there is nothing to read"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
