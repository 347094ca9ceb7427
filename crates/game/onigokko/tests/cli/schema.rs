//! Checks that the JSON Schema matches the parsers of scenes and scripts.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::program::Folder;

/// For each table of the schema, a file with `?` in a place where that table accepts another key.
const SCENES: &[(&str, &str)] = &[
    ("", "?"),
    ("entity", "entity = { kind = 'block', ? }"),
    ("include", "include = { file = 'oni', ? }"),
    ("part", "entity = { kind = 'block', parts = { size = [1, 1, 1], ? } }"),
    ("sound", "entity = { kind = 'block', sound = { file = 'gong', ? } }"),
    ("light", "entity = { kind = 'block', light = { ? } }"),
    ("clips", "entity = { kind = 'oni', clips = { ? } }"),
    ("patrol", "entity = { kind = 'block', patrol = { to = [1, 1, 1], ? } }"),
    ("socket", "entity = { kind = 'block', socket = { takes = 'a', ? } }"),
    ("handle", "entity = { kind = 'block', grab = { handle = { ? } } }"),
    ("hinge", "entity = { kind = 'block', hinge = { ? } }"),
    ("slider", "entity = { kind = 'block', slider = { ? } }"),
    ("spirit", "entity = { kind = 'block', spirit = { ? } }"),
    ("quiver", "entity = { kind = 'player', quiver = { ? } }"),
    ("rule", "rule = { name = 'a', when = { after = 1 }, ? }"),
    ("action", "rule = { when = { after = 1 }, then = { ? } }"),
    ("night", "entity = { kind = 'lantern' }\nwatch = { waves = [] }\nnight = { ? }"),
    (
        "captions",
        "entity = { kind = 'lantern' }\nwatch = { waves = [] }\nnight = { captions = { ? } }",
    ),
    (
        "bonuses",
        "entity = { kind = 'lantern' }\nwatch = { waves = [] }\nnight = { bonuses = { ? } }",
    ),
    (
        "phase",
        "entity = { kind = 'lantern' }\nwatch = { waves = { send = 'lantern', phases = { below = 1, ? } } }",
    ),
    ("watch", "entity = { kind = 'lantern' }\nwatch = { waves = [], ? }"),
    ("wave", "entity = { kind = 'lantern' }\nwatch = { waves = { send = 'lantern', ? } }"),
];
const SCRIPTS: &[(&str, &str)] = &[
    ("", "?"),
    ("input", "input = { ? }"),
    ("begin", "input = { begin = { ? } }"),
    ("pose", "input = { head = { ? } }"),
    ("hand", "input = { left = { ? } }"),
    ("grip", "input = { grip_left = { ? } }"),
    ("game", "expect = { game = { ? } }"),
    ("expect", "expect = { ? }"),
];

#[test]
fn each_table_has_just_the_keys_that_are_read_and_each_has_help() {
    for (format, tables, command) in [
        ("scene", SCENES, &["sim", "it.toml"][..]),
        ("script", SCRIPTS, &["sim", "--script", "it.toml"]),
    ] {
        let text = Folder::with(&[]).prints(0, &["schema", format]);
        let schema: Value = serde_json::from_str(&text).unwrap();
        for name in text.split("\"#/definitions/").skip(1).filter_map(|rest| rest.split('"').next())
        {
            assert!(schema["definitions"][name].is_object(), "{name} is not defined");
        }
        for (name, table) in
            schema["definitions"].as_object().unwrap().iter().chain([(&String::new(), &schema)])
        {
            for (key, property) in table["properties"].as_object().into_iter().flatten() {
                assert!(
                    property["description"].as_str().is_some_and(|text| !text.is_empty()),
                    "{name}.{key} has no help"
                );
            }
        }
        for (name, file) in tables {
            let said = Folder::with(&[("it.toml", file.replace('?', "qqqqqqqq = 1").as_bytes())])
                .ends_with(2, command);
            let read = BTreeSet::from_iter(
                said.split_once("use one of: ").expect(&said).1.trim().split(", "),
            );
            let table = if name.is_empty() { &schema } else { &schema["definitions"][name] };
            let keys = table["properties"].as_object().unwrap().iter();
            // An event's fields are read only beside that event.
            let keys = keys.filter(|(_, property)| {
                !property["description"].as_str().unwrap().contains("in the events")
            });
            assert_eq!(BTreeSet::from_iter(keys.map(|(key, _)| key.as_str())), read, "{name}");
        }
    }
}
