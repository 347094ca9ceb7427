//! Applies [`App::keys`](crate::App::keys), which documents keys that a game declared without help.

use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item};

use super::definitions::{Definitions, array_of, list_of, reference};
use crate::failure::{Failure, Result};

/// Parses `text`, which is the TOML of `App::keys`, and adds the help and the type of each of its
/// entries to `definitions`.
pub(super) fn add(definitions: &mut Definitions, text: &str) -> Result<()> {
    let document: DocumentMut = text
        .parse()
        .map_err(|error| Failure::Input(format!("`App::keys` is not TOML: {error}")))?;
    for (table, item) in document.iter() {
        let Some(keys) = item.as_table() else { continue };
        for (key, entry) in keys {
            add_entry(definitions, table, key, entry);
        }
    }
    Ok(())
}

/// Adds one entry of `App::keys` to the schema of `key` in `table`. `entry` is either `"help"` or
/// `["type", "help"]`. A `key` that ends in `!` is required.
fn add_entry(definitions: &mut Definitions, table: &str, key: &str, entry: &Item) {
    let element = |index: usize| entry.get(index).and_then(Item::as_str);
    let name = key.trim_end_matches('!');
    let schema = definitions.key(table, name);

    // A key with a default is a component's tunable number, and its description so far is just its
    // unit. Keep that unit after the new help.
    let mut help = entry.as_str().or(element(1)).unwrap_or_default().to_owned();
    if schema.get("default").is_some()
        && let Some(unit) = schema["description"].as_str()
    {
        help += &format!(". {unit}");
    }
    if let Some(type_name) = element(0) {
        *schema = type_named(type_name);
    }
    schema["description"] = help.into();

    if key.ends_with('!') {
        definitions.require(table, name);
    }
}

/// The schema of a type that is written in the notation of `App::keys`.
///
/// In that notation, `a|b` is either type, `a...` is a list of `a`, and `a b c` is one of those
/// words. Any other name is a basic type, or else the name of a table.
fn type_named(name: &str) -> Value {
    if name.contains('|') {
        return json!({ "anyOf": Vec::from_iter(name.split('|').map(type_named)) });
    } else if let Some(item) = name.strip_suffix("...") {
        return list_of(type_named(item));
    } else if name.contains(' ') {
        return json!({ "enum": Vec::from_iter(name.split(' ')) });
    }
    match name {
        "any" => json!({}),
        "flag" => json!({ "type": "boolean" }),
        "text" => json!({ "type": "string" }),
        "number" => json!({ "type": "number" }),
        "whole" => json!({ "type": "integer", "minimum": 0 }),
        "vec2" => array_of(2, type_named("number")),
        "vec3" => array_of(3, type_named("number")),
        "vec4" => array_of(4, type_named("number")),
        _ => reference(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_is_added_to_a_knob_and_an_undeclared_key_gets_a_type() {
        let mut definitions = Definitions::default();
        *definitions.key("coin", "life") = json!({ "default": 2, "description": "In seconds" });
        let text = "[coin]\nlife = 'Until it fades'\n[scene]\n'laps!' = ['whole', 'Times round']";
        add(&mut definitions, text).unwrap();

        assert_eq!(definitions.key("coin", "life")["description"], "Until it fades. In seconds");
        assert_eq!(definitions.key("scene", "laps")["type"], "integer");
        assert_eq!(definitions.table("scene")["required"], json!(["laps"]));
    }
}
