//! Looks into a value as its JSON, without allocating, so that a rule can do so in every tick.

use std::fmt;

use serde::Serialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::Scratch;

/// What JSON cannot hold is null.
pub fn with_json<T>(value: &(impl Serialize + ?Sized), read: impl FnOnce(&str) -> T) -> T {
    let mut bytes = Scratch::<u8>::default();
    let written = serde_json::to_writer(&mut *bytes, value).ok();
    read(written.and_then(|()| str::from_utf8(&bytes).ok()).unwrap_or("null"))
}

/// Hands `visit` each key and value of an object, or each item of an array with an empty key.
/// False for anything else.
pub fn for_each<'a>(json: &'a str, visit: impl FnMut(&str, &'a str)) -> bool {
    json.starts_with(['{', '['])
        && serde_json::Deserializer::from_str(json).deserialize_any(Parts(visit)).is_ok()
}

pub fn field<'a>(json: &'a str, name: &str) -> Option<&'a str> {
    let mut found = None;
    for_each(json, |key, value| found = found.or((key == name).then_some(value)));
    found
}

struct Parts<F>(F);

impl<'a, F: FnMut(&str, &'a str)> Visitor<'a> for Parts<F> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry::<&str, &RawValue>()? {
            self.0(key, value.get());
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0("", item.get());
        }
        Ok(())
    }
}
