//! Inspects a value through its JSON text without allocating, so that rules can do so in every
//! tick.

use std::fmt;

use serde::Serialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::Scratch;

/// Serialises `value` into a scratch buffer, and calls `read` with the text. A value that JSON
/// cannot represent is given as `null`.
pub(crate) fn with_json<T>(value: &(impl Serialize + ?Sized), read: impl FnOnce(&str) -> T) -> T {
    let mut bytes = Scratch::<u8>::default();
    let written = serde_json::to_writer(&mut *bytes, value).ok();
    read(written.and_then(|()| str::from_utf8(&bytes).ok()).unwrap_or("null"))
}

/// Calls `visit` with each key and value of an object, or with an empty key and each item of an
/// array. Returns false if `json` is neither.
pub(crate) fn for_each<'a>(json: &'a str, visit: impl FnMut(&str, &'a str)) -> bool {
    json.starts_with(['{', '['])
        && serde_json::Deserializer::from_str(json).deserialize_any(EntryVisitor(visit)).is_ok()
}

/// The JSON text of the object's first field called `name`.
pub(crate) fn field<'a>(json: &'a str, name: &str) -> Option<&'a str> {
    let mut found = None;
    for_each(json, |key, value| {
        if found.is_none() && key == name {
            found = Some(value);
        }
    });
    found
}

/// Passes each entry of an object or an array to a closure, as raw JSON.
struct EntryVisitor<F>(F);

impl<'a, F: FnMut(&str, &'a str)> Visitor<'a> for EntryVisitor<F> {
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
