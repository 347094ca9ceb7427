//! Writes a run as a script that gives the same run, and that expects what came of it.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::*;
use onigokko_document::quoted;
use onigokko_world::condition::Selector;
use onigokko_world::scene::{FARTHEST, Measured, Measurements, Origin};
use onigokko_world::{Input, LONGEST_RUN_SECONDS, Pose, Registry, Sim, seconds_at};

use super::setting::{Changes, Setting};
use crate::{Line, json, recording};

/// Where the scenes and the snapshot that a script needs are put.
#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// In files beside it, each named after this stem.
    Beside(&'a str),
    /// Its scenes are in its text, and a snapshot is the beginning of this recording.
    OneFile(&'a str),
}

/// Each one's name and bytes.
type Files = Vec<(String, Vec<u8>)>;

/// The name by which a script finds a model again.
type ModelName<'a> = &'a dyn Fn(&Measurements) -> String;

/// Turns a run into a script as it goes.
pub struct ScriptWriter<'a> {
    layout: Layout<'a>,
    model_name: ModelName<'a>,
    /// All that follows `seconds`, so far.
    text: String,
    files: Files,
    first_tick: u64,
    changes: Changes,
    events: BTreeMap<&'static str, u64>,
    /// An expectation for each game that has ended.
    endings: String,
}

impl<'a> ScriptWriter<'a> {
    /// For a run that goes on from `start`. `model_name` gives the name by which the script will find
    /// a model again.
    pub fn new(start: &Sim, layout: Layout<'a>, model_name: ModelName<'a>) -> Self {
        let mut writer = Self {
            layout,
            model_name,
            text: String::new(),
            files: Vec::new(),
            first_tick: start.tick(),
            changes: Changes::new(&start.scene().registry),
            events: start.scene().registry.event_names().map(|kind| (kind, 0)).collect(),
            endings: String::new(),
        };
        writer.text = match (start.tick(), layout) {
            (0, _) => format!(
                "seed = {}\n{}\n",
                start.seed(),
                writer.scene(&start.scene().origin).join("\n")
            ),
            (_, Layout::OneFile(recording)) => format!("start = {}\n", quoted(recording)),
            (_, Layout::Beside(stem)) => {
                writer.files.push((format!("{stem}.start.onirec"), recording::beginning(start)));
                format!("start = {}\n", quoted(&writer.files[0].0))
            }
        };
        writer
    }

    /// Call it after each step, with that step's input.
    pub fn tick(&mut self, input: &Input, sim: &Sim) {
        let mut held = Vec::new();
        let mut entries = Vec::new();
        for setting in self.changes.next(input) {
            let pairs = setting.pairs(&sim.scene().registry, &mut |it| self.scene(it));
            if matches!(setting, Setting::Command(_)) {
                entries.push(pairs)
            } else {
                held.extend(pairs)
            }
        }
        for entry in entries.iter().chain([&held]).filter(|entry| !entry.is_empty()) {
            self.text += &format!(
                "\n[[input]]\nat = {:.4}\n{}\n",
                seconds_at(sim.tick() - 1),
                entry.join("\n")
            );
        }

        sim.events().iter().for_each(|event| *self.events.entry(event.name).or_default() += 1);
        if let Some(game) = sim.has_just_ended().then(|| game(sim)).flatten() {
            self.endings += &format!("\n[[expect]]\nat = {:.4}\n{game}", seconds_at(sim.tick()));
        }
    }

    /// Gives the script, and the files to put beside it. An error says why no test could hold the run.
    pub fn finish(mut self, end: &Sim) -> Result<(String, Files), String> {
        let seconds = seconds_at(end.tick());
        if end.tick() == self.first_tick {
            return Err("the run has no ticks".into());
        }
        if seconds > LONGEST_RUN_SECONDS {
            return Err(format!(
                "a script ends by {LONGEST_RUN_SECONDS} s; choose an earlier `--at`"
            ));
        }
        self.text.insert_str(0, &format!("version = 1\nseconds = {seconds:?}\n"));
        self.text +=
            "\n# What came of the recorded run. Change these to what should have happened.\n";
        self.text += &self.endings;
        self.text.extend(game(end).map(|game| format!("\n[[expect]]\n{game}")));
        self.text += &entities(end);
        let (prefabs, registry) = (&end.scene().prefabs, &end.scene().registry);
        let can_happen = |kind| {
            !registry.event_fields(kind).contains(&"id")
                || prefabs.iter().any(|it| registry.can_be_in_event(kind, it))
        };
        for (kind, count) in
            self.events.into_iter().filter(|&(kind, count)| count > 0 || can_happen(kind))
        {
            self.text += &format!("\n[[expect]]\nevent = \"{kind}\"\ncount = {count}\n");
        }
        if self.text.len() > onigokko_document::MAX_BYTES {
            let limit = onigokko_document::MAX_BYTES >> 20;
            return Err(format!(
                "a script holds at most {limit} MiB; take a part, with `--from` and `--at`"
            ));
        }
        Ok((self.text, self.files))
    }

    fn scene(&mut self, origin: &Origin) -> Vec<String> {
        let file = match self.layout {
            Layout::OneFile(_) => None,
            Layout::Beside(stem) => {
                let name = format!("{stem}.scene{}.toml", self.files.len() + 1);
                Some(&*self.files.push_mut((name, origin.text.clone().into_bytes())).0)
            }
        };
        scene_keys(file, origin, self.model_name)
    }
}

/// The pairs that give a script a scene which needs no model: from `file`, or else as its text.
pub fn scene_keys(
    file: Option<&str>,
    Origin { text, models, .. }: &Origin,
    model_name: ModelName<'_>,
) -> Vec<String> {
    let scene = file.map_or_else(
        || format!("scene_text = {}", quoted(text)),
        |it| format!("scene = {}", quoted(it)),
    );
    let models: String = models.iter().map(|it| measurement(it, model_name)).collect();
    vec![scene, format!("measurements = [\n{models}]")]
}

/// The keys in which two inputs differ, as each would be written.
pub fn changed_keys(inputs: [&Input; 2], registry: &Registry) -> [String; 2] {
    [[0, 1], [1, 0]].map(|[own, other]| {
        let mut changes = Changes::new(registry);
        changes.next(inputs[other]);
        let pairs = changes.next(inputs[own]).into_iter();
        let pairs = pairs.flat_map(|it| {
            it.pairs(registry, &mut |it| vec![format!("scene = {}", quoted(&it.name))])
        });
        Vec::from_iter(pairs).join(", ")
    })
}

/// The `game` key that holds the run to how it stands, if this scene has any of it.
fn game(sim: &Sim) -> Option<String> {
    let field = |(name, value): (&str, serde_json::Value)| match value.is_null() {
        true => format!("{name} = false"),
        false => format!("{name} = {}", json(&value)),
    };
    let fields = Vec::from_iter(sim.status().map(field));
    (!fields.is_empty()).then(|| format!("game = {{ {} }}\n", fields.join(", ")))
}

/// How many have each name, and where each is that is alone with its name.
fn entities(end: &Sim) -> String {
    let traced = Line::new(end).entities;
    let names: BTreeSet<_> = traced.iter().map(|entity| entity.name).collect();
    let expectation = |name: &str| {
        let found = Vec::from_iter(Selector::new(name, &end.scene().prefabs, "").find(end.world()));
        let check = match found[..] {
            [(id, Pose { pos, .. })] if pos.abs().max_element() < FARTHEST => {
                let pos = format!("{pos:.3}").replace("-0.000", "0.000");
                format!("pos = {pos}\nstate = \"{}\"", end.world().activity(id).state.name())
            }
            _ => format!("count = {}", found.len()),
        };
        format!("\n[[expect]]\nentity = {}\n{check}\n", quoted(name))
    };
    names.into_iter().map(expectation).collect()
}

fn measurement(Measured { kind, model, measurements }: &Measured, name: ModelName<'_>) -> String {
    let model =
        model.as_deref().map_or(String::new(), |model| format!("model = {}, ", quoted(model)));
    let triangles = measurements.geometry.as_ref().map_or(String::new(), |it| {
        format!(", triangles = \"{}\"", BASE64_STANDARD.encode(it.compressed()))
    });
    let [min, max] = measurements.bounds.map(|corner| corner.to_array());
    format!(
        "    {{ kind = {}, {model}name = {}, min = {min:?}, max = {max:?}{triangles} }},\n",
        quoted(kind),
        quoted(&name(measurements))
    )
}
