//! The command `schema`: a JSON Schema of a game's scenes or scripts, from the declarations of their
//! keys.

mod definitions;
mod extra_help;

use definitions::Definitions;
use onigokko_replay::Script;
use onigokko_world::scene::keys::{KeySchema, Schema, TableSchema};
use onigokko_world::{Registry, rules, scene};
use serde_json::{Map, json};

use crate::app::App;
use crate::failure::Result;
use crate::output;
use crate::words::label_text;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Scene,
    Script,
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Script => "script",
        }
    }
}

/// Runs `schema`: prints the JSON Schema of the game's scene files or script files.
pub fn print(app: &App, format: Format) -> Result<()> {
    let game = &app.registry;
    let mut definitions = Definitions::default();
    add_names(&mut definitions, app);
    // The keys that are generated from the game's controls, events and components are added first.
    // A key that is declared by hand, below, then replaces a generated one of the same name.
    for table in ["input", "guest_input"] {
        definitions.add_table(&control_keys(table, game));
    }
    for table in ["when", "expect"] {
        add_event_fields(&mut definitions, table, game);
        add_component_fields(&mut definitions, table, game);
    }
    for table in scene::tables(game).iter().chain(&rules::tables(game)).chain(&Script::tables(game))
    {
        definitions.add_table(table);
    }
    // Unknown top-level keys are allowed only if the game reads keys that it has not declared.
    definitions.table("scene")["additionalProperties"] = game.has_undeclared_sections().into();
    extra_help::add(&mut definitions, app.keys)?;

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

/// Adds a definition for each set of names that a key can choose from, such as the game's entity
/// kinds and events.
///
/// Most sets are closed, and become an `enum`. Built-in models, sounds and scenes are listed only
/// as `examples`, because a file's path is valid there too.
fn add_names(Definitions(definitions): &mut Definitions, app: &App) {
    let game = &app.registry;
    let states = Vec::from_iter(game.states().iter().map(|(state, _)| state.to_string()));
    let sets = [
        ("kind", json!({ "enum": Vec::from_iter(game.kinds()) })),
        ("category", json!({ "enum": Vec::from_iter(game.category_names()) })),
        ("event", json!({ "enum": Vec::from_iter(game.event_names()) })),
        ("state", json!({ "enum": states })),
        ("model", json!({ "type": ["string", "boolean"], "examples": app.looks.models.names() })),
        ("sound_name", json!({ "type": "string", "examples": app.sounds.names() })),
        ("scene_name", json!({ "type": "string", "examples": app.scenes.names() })),
    ];
    definitions.extend(sets.map(|(name, schema)| (name.into(), schema)));
}

/// The keys of an `[[input]]`, or of its `guest`, that hold the game's own controls.
fn control_keys(name: &'static str, game: &Registry) -> TableSchema {
    let controls = game.controls();
    let mut keys =
        vec![KeySchema::new(controls.select_key, Schema::Flag, "The main hand's trigger")];
    for options in controls.all_actions() {
        let help = format!("Holds the button labelled {}", label_text(options.label));
        keys.push(KeySchema::new(options.action.name, Schema::Flag, help));
    }
    if let Some(stick) = controls.stick {
        let help = "The game's stick: right and forward, each from -1 to 1";
        keys.push(KeySchema::new(stick.name, Schema::Numbers(2, -1.0..=1.0), help));
    }
    TableSchema { name, keys }
}

/// Allows every field of every event as a key of the schema table `table`. That table is a rule's
/// `when` or a script's `expect`, both of which can match an event by its fields.
fn add_event_fields(definitions: &mut Definitions, table: &str, game: &Registry) {
    for event in game.event_names() {
        for field in game.event_fields(event) {
            // Several events can share a field, and its description lists them all.
            let description = &mut definitions.key(table, field)["description"];
            let text = match description.as_str() {
                Some(earlier) => format!("{earlier}, `{event}`"),
                None => format!("What this field must be, in the events `{event}`"),
            };
            *description = text.into();
        }
    }
}

/// Allows every component, with its fields, as a key of the schema table `table`. That table is a
/// rule's `when` or a script's `expect`, both of which can test an entity's components.
fn add_component_fields(definitions: &mut Definitions, table: &str, game: &Registry) {
    let field_schema = json!({ "description": "What this field must be" });
    for (name, fields) in game.components() {
        let fields =
            Map::from_iter(fields.iter().map(|&field| (field.into(), field_schema.clone())));
        let help = format!("What the entity's `{name}` must be, or whether it has one");
        *definitions.key(table, name) = json!({ "description": help, "properties": fields });
    }
}
