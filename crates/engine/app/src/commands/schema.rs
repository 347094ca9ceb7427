//! The command `schema`: a JSON Schema of a game's scenes or scripts, from its registry.

use onigokko_world::scene::{ROLES, Unit};
use onigokko_world::{Registry, StatusValues};
use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item};

use crate::app::App;
use crate::failure::{Failure, Result};
use crate::output;
use crate::words::label_text;

/// The types and help of the keys that every game has. The file's header explains its format.
const KEYS: &str = include_str!("../../assets/keys.toml");

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Scene,
    Script,
}

pub fn print(app: &App, format: Format) -> Result<()> {
    let mut definitions = Definitions(Map::new());
    definitions.add_registry(&app.registry);
    definitions.add_key_file(KEYS)?;
    definitions.add_key_file(app.keys)?;
    definitions.add_built_in_names(app);
    definitions.inline_conditions();

    // The requested format becomes the root, and the other format is dropped.
    let Definitions(mut definitions) = definitions;
    let name = format.name();
    let mut root = definitions[name].take();
    definitions.retain(|name, _| name != "scene" && name != "script");
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = format!("A {name} of {}", app.menus.title).into();
    root["definitions"] = definitions.into();
    output::report(&[], &format!("{root:#}\n"))
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Script => "script",
        }
    }
}

/// The schema's definitions, by name.
struct Definitions(Map<String, Value>);

impl Definitions {
    /// The schema of the table `name`, which is created if it is new.
    fn table(&mut self, name: &str) -> &mut Value {
        self.0.entry(name).or_insert_with(
            || json!({ "type": "object", "properties": {}, "additionalProperties": false }),
        )
    }

    /// The schema of `key` in `table`, which is created if it is new.
    fn key(&mut self, table: &str, key: &str) -> &mut Value {
        let schema = &mut self.table(table)["properties"][key];
        if schema.is_null() {
            *schema = json!({});
        }
        schema
    }

    /// Adds everything that the game's registry knows.
    fn add_registry(&mut self, game: &Registry) {
        // `add_built_in_names` fills these in.
        self.0.extend(["model", "sound_name", "scene_name"].map(|name| (name.into(), Value::Null)));
        self.add_name_lists(game);

        for role in ROLES {
            let help = format!("The clip that plays for `{role}`, or false for none");
            *self.key("clips", role) = described("text|flag", &help);
        }
        for key in game.section_keys() {
            self.key("scene", key);
        }
        self.add_component_tables(game);
        self.add_conditions(game);
        self.add_statuses(game);

        let controls = game.controls();
        *self.key("input", controls.select_key) = described("flag", "The main hand's trigger");
        for options in controls.all_actions() {
            let help = format!("Holds the button labelled {}", label_text(options.label));
            *self.key("input", options.action.name) = described("flag", &help);
        }
        if let Some(stick) = controls.stick {
            let help = "The game's stick: right and forward, each from -1 to 1";
            *self.key("input", stick.name) = described("vec2", help);
        }
        if let Some(stages) = game.stages() {
            let help = format!("The {} to start at, from 1", stages.name);
            for table in ["script", "begin"] {
                *self.key(table, stages.name) = described("whole", &help);
            }
        }
    }

    /// Adds the enumerations of kinds, categories, events and states.
    fn add_name_lists(&mut self, game: &Registry) {
        let states = Vec::from_iter(game.states().iter().map(|(state, _)| state.to_string()));
        self.0.insert("kind".into(), json!({ "enum": Vec::from_iter(game.kinds()) }));
        self.0.insert("category".into(), json!({ "enum": Vec::from_iter(game.category_names()) }));
        self.0.insert("event".into(), json!({ "enum": Vec::from_iter(game.event_names()) }));
        self.0.insert("state".into(), json!({ "enum": states }));
    }

    /// Adds each component that an entity can have in a scene, as a flag or as a table of its keys.
    fn add_component_tables(&mut self, game: &Registry) {
        for (name, keys) in game.component_tables() {
            *self.key("entity", name) = type_named(&format!("flag|{name}"));
            self.table(name)["additionalProperties"] = keys.words.is_none().into();
            for key in keys.words.into_iter().flatten() {
                self.key(name, key);
            }
            for (key, unit, default) in keys.knobs {
                *self.key(name, key) = tunable_number(unit, default);
            }
        }
    }

    /// Adds the fields of events and components that a condition can test.
    fn add_conditions(&mut self, game: &Registry) {
        for event in game.event_names() {
            for field in game.event_fields(event) {
                // Several events can share a field, and its description lists them all.
                let description = &mut self.key("condition", field)["description"];
                let text = match description.as_str() {
                    Some(earlier) => format!("{earlier}, `{event}`"),
                    None => format!("What this field must be, in the events `{event}`"),
                };
                *description = text.into();
            }
        }

        let field_schema = json!({ "description": "What this field must be" });
        for (name, fields) in game.components() {
            let fields =
                Map::from_iter(fields.iter().map(|&field| (field.into(), field_schema.clone())));
            let help = format!("What the entity's `{name}` must be, or whether it has one");
            *self.key("condition", name) = json!({ "description": help, "properties": fields });
        }
    }

    /// Adds the game's status fields, which a condition tests under `game`.
    fn add_statuses(&mut self, game: &Registry) {
        for status in game.statuses() {
            let mut schema = match status.values {
                StatusValues::Count | StatusValues::Number => type_named("number|bounds"),
                StatusValues::Flag => type_named("flag"),
                StatusValues::Text => type_named("text|flag"),
                StatusValues::Words(words) => {
                    let mut values = Vec::from_iter(words.iter().map(|&word| json!(word)));
                    values.push(json!(false));
                    json!({ "enum": values })
                }
            };
            schema["description"] = format!("The trace's `game.{}`", status.name).into();
            *self.key("game", status.name) = schema;
        }
    }

    /// Adds the types and help from a file in the format of [`KEYS`].
    fn add_key_file(&mut self, text: &str) -> Result<()> {
        let document: DocumentMut = text
            .parse()
            .map_err(|error| Failure::Input(format!("`App::keys` is not TOML: {error}")))?;
        for (table, item) in document.iter() {
            let Some(keys) = item.as_table() else { continue };
            self.table(table)["additionalProperties"] = false.into();
            for (key, entry) in keys {
                self.add_key_entry(table, key, entry);
            }
        }
        Ok(())
    }

    /// `entry` is either `"help"` or `["type", "help"]`. A `key` that ends in `!` is required.
    fn add_key_entry(&mut self, table: &str, key: &str, entry: &Item) {
        let element = |index: usize| entry.get(index).and_then(Item::as_str);
        let name = key.trim_end_matches('!');
        let schema = self.key(table, name);

        // A tunable number, which has a maximum, is already described by its unit. Keep that.
        let mut help = entry.as_str().or(element(1)).unwrap_or_default().to_owned();
        if schema.get("maximum").is_some()
            && let Some(unit) = schema["description"].as_str()
        {
            help += &format!(". {unit}");
        }
        if let Some(type_name) = element(0) {
            *schema = type_named(type_name);
        }
        schema["description"] = help.into();

        if key.ends_with('!') {
            let required = &mut self.table(table)["required"];
            let mut names = required.as_array().cloned().unwrap_or_default();
            names.push(name.into());
            *required = names.into();
        }
    }

    /// Offers the names of the built-in models, sounds and scenes as examples.
    fn add_built_in_names(&mut self, app: &App) {
        self.0["model"] =
            json!({ "type": ["string", "boolean"], "examples": app.looks.models.names() });
        self.0["sound_name"] = json!({ "type": "string", "examples": app.sounds.names() });
        self.0["scene_name"] = json!({ "type": "string", "examples": app.scenes.names() });
    }

    /// Moves the keys of `condition` into the two tables that share them: a script's `expect` and a
    /// rule's `when`.
    fn inline_conditions(&mut self) {
        let shared = self.0["condition"]["properties"].as_object().cloned().unwrap_or_default();
        for table in ["expect", "when"] {
            for (key, schema) in &shared {
                *self.key(table, key) = schema.clone();
            }
        }
        self.0.remove("condition");
    }
}

/// The schema of the type `type_name`, with `help` as its description.
fn described(type_name: &str, help: &str) -> Value {
    let mut schema = type_named(type_name);
    schema["description"] = help.into();
    schema
}

/// The schema of a type that is written in the notation of [`KEYS`].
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
        // Draft 7 ignores the siblings of a `$ref`, such as a description, so it is wrapped.
        _ => json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] }),
    }
}

/// The schema of a component's numeric key. Its default is rounded to four decimal places.
fn tunable_number(unit: Unit, default: f32) -> Value {
    let (help, default) = match unit {
        Unit::Range => ("In metres, times the entity's `scale`", default),
        Unit::Speed => ("In metres a second", default),
        Unit::Seconds => ("In seconds", default),
        Unit::Degrees => ("In degrees, or degrees a second", default.to_degrees()),
        Unit::Factor | Unit::Plain => ("A number", default),
    };
    let default = (f64::from(default) * 1e4).round() / 1e4;
    json!({ "type": "number", "minimum": 0, "maximum": unit.max_value(), "default": default, "description": help })
}
