//! The command `schema`: a JSON Schema of a game's scenes or scripts, from its registry.

use onigokko_world::scene::{ROLES, Unit};
use onigokko_world::{Registry, StatusValues};
use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item};

use crate::app::App;
use crate::failure::{Failure, Result};
use crate::output;

/// The keys that every game has. The file explains its own form.
const KEYS: &str = include_str!("../../assets/keys.toml");

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Scene,
    Script,
}

pub fn print(app: &App, format: Format) -> Result<()> {
    let mut tables = Tables(Map::new());
    tables.add_registry(&app.registry);
    [KEYS, app.keys].into_iter().try_for_each(|keys| tables.add_written(keys))?;
    tables.0["model"] =
        json!({ "type": ["string", "boolean"], "examples": app.looks.models.names() });
    tables.0["sound_name"] = json!({ "type": "string", "examples": app.sounds.names() });
    tables.0["scene_name"] = json!({ "type": "string", "examples": app.scenes.names() });
    for name in ["expect", "when"] {
        let shared = tables.0["condition"]["properties"].as_object().cloned().unwrap_or_default();
        shared.into_iter().for_each(|(key, schema)| *tables.key(name, &key) = schema);
    }
    tables.0.remove("condition");

    let name = format.name();
    let mut root = tables.0[name].take();
    tables.0.retain(|name, _| name != "scene" && name != "script");
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    (root["title"], root["definitions"]) =
        (format!("A {name} of {}", app.menus.title).into(), tables.0.into());
    output::report(&[], &format!("{root:#}\n"))
}

impl Format {
    fn name(self) -> &'static str {
        if matches!(self, Self::Scene) { "scene" } else { "script" }
    }
}

/// The schema's definitions, by name.
struct Tables(Map<String, Value>);

impl Tables {
    fn table(&mut self, name: &str) -> &mut Value {
        self.0.entry(name).or_insert_with(
            || json!({ "type": "object", "properties": {}, "additionalProperties": false }),
        )
    }

    fn key(&mut self, table: &str, key: &str) -> &mut Value {
        let schema = &mut self.table(table)["properties"][key];
        if schema.is_null() {
            *schema = json!({});
        }
        schema
    }

    fn add_registry(&mut self, game: &Registry) {
        let states = Vec::from_iter(game.states().iter().map(|it| it.0.to_string()));
        self.0.extend(["model", "sound_name", "scene_name"].map(|name| (name.into(), Value::Null)));
        self.0.insert("kind".into(), json!({ "enum": Vec::from_iter(game.kinds()) }));
        self.0.insert("category".into(), json!({ "enum": Vec::from_iter(game.category_names()) }));
        self.0.insert("event".into(), json!({ "enum": Vec::from_iter(game.event_names()) }));
        self.0.insert("state".into(), json!({ "enum": states }));
        ROLES.into_iter().for_each(|role| {
            *self.key("clips", role) = described(
                "text|flag",
                &format!("The clip that plays for `{role}`, or false for none"),
            )
        });
        game.section_keys().for_each(|key| _ = self.key("scene", key));
        for (name, keys) in game.component_tables() {
            *self.key("entity", name) = type_named(&format!("flag|{name}"));
            self.table(name)["additionalProperties"] = keys.words.is_none().into();
            keys.words.into_iter().flatten().for_each(|key| _ = self.key(name, key));
            keys.knobs
                .into_iter()
                .for_each(|(key, unit, default)| *self.key(name, key) = knob(unit, default));
        }
        for event in game.event_names() {
            for field in game.event_fields(event) {
                let help = &mut self.key("condition", field)["description"];
                *help = format!(
                    "{} `{event}`",
                    help.as_str()
                        .map_or("What this field must be, in the events".into(), |it| format!(
                            "{it},"
                        ))
                )
                .into();
            }
        }
        for (name, fields) in game.components() {
            let fields = Map::from_iter(
                fields
                    .iter()
                    .map(|&it| (it.into(), json!({ "description": "What this field must be" }))),
            );
            let help = format!("What the entity's `{name}` must be, or whether it has one");
            *self.key("condition", name) = json!({ "description": help, "properties": fields });
        }
        for status in game.statuses() {
            let mut schema = match status.values {
                StatusValues::Count | StatusValues::Number => type_named("number|bounds"),
                StatusValues::Flag => type_named("flag"),
                StatusValues::Text => type_named("text|flag"),
                StatusValues::Words(words) => {
                    json!({ "enum": Vec::from_iter(words.iter().map(|&it| json!(it)).chain([json!(false)])) })
                }
            };
            schema["description"] = format!("The trace's `game.{}`", status.name).into();
            *self.key("game", status.name) = schema;
        }
        game.actions().iter().for_each(|it| {
            *self.key("input", it.name) = described("flag", "Holds this button of the game")
        });
        for (stages, table) in
            game.stages().into_iter().flat_map(|it| [(it, "script"), (it, "begin")])
        {
            *self.key(table, stages.name) =
                described("whole", &format!("The {} to start at, from 1", stages.name));
        }
    }

    fn add_written(&mut self, keys: &str) -> Result<()> {
        let document: DocumentMut = keys
            .parse()
            .map_err(|error| Failure::Input(format!("`App::keys` is not TOML: {error}")))?;
        for (table, keys) in document.iter().filter_map(|(name, it)| Some((name, it.as_table()?))) {
            self.table(table)["additionalProperties"] = false.into();
            for (key, item) in keys {
                let text = |index: usize| item.get(index).and_then(Item::as_str);
                let name = key.trim_end_matches('!');
                let schema = self.key(table, name);
                let unit = schema["description"]
                    .as_str()
                    .filter(|_| schema.get("maximum").is_some())
                    .map(|it| format!(". {it}"));
                let help = item.as_str().or(text(1)).unwrap_or_default().to_owned()
                    + &unit.unwrap_or_default();
                text(0).into_iter().for_each(|name| *schema = type_named(name));
                schema["description"] = help.into();
                if name != key {
                    let required = &mut self.table(table)["required"];
                    *required = required
                        .as_array()
                        .into_iter()
                        .flatten()
                        .cloned()
                        .chain([name.into()])
                        .collect();
                }
            }
        }
        Ok(())
    }
}

fn described(type_name: &str, help: &str) -> Value {
    let mut schema = type_named(type_name);
    schema["description"] = help.into();
    schema
}

fn type_named(name: &str) -> Value {
    let numbers = |count: usize| json!({ "type": "array", "items": { "type": "number" }, "minItems": count, "maxItems": count });
    if name.contains('|') {
        return json!({ "anyOf": Vec::from_iter(name.split('|').map(type_named)) });
    } else if let Some(item) = name.strip_suffix("...") {
        return json!({ "anyOf": [{ "type": "array", "items": type_named(item) }, type_named(item)] });
    } else if name.contains(' ') {
        return json!({ "enum": Vec::from_iter(name.split(' ')) });
    }
    match name {
        "any" => json!({}),
        "flag" => json!({ "type": "boolean" }),
        "text" => json!({ "type": "string" }),
        "number" => json!({ "type": "number" }),
        "whole" => json!({ "type": "integer", "minimum": 0 }),
        "vec2" => numbers(2),
        "vec3" => numbers(3),
        "vec4" => numbers(4),
        // Draft 7 ignores what stands beside a bare reference.
        _ => json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] }),
    }
}

fn knob(unit: Unit, default: f32) -> Value {
    let (help, default) = match unit {
        Unit::Range => ("In metres, times the entity's `scale`", default),
        Unit::Speed => ("In metres a second", default),
        Unit::Seconds => ("In seconds", default),
        Unit::Degrees => ("In degrees, or degrees a second", default.to_degrees()),
        Unit::Factor | Unit::Plain => ("A number", default),
    };
    let default = (f64::from(default) * 1e4).round() / 1e4;
    json!({ "type": "number", "minimum": 0, "maximum": unit.most(), "default": default, "description": help })
}
