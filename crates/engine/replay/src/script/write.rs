//! Writes a run as a test script that repeats the run's inputs and expects the same outcome.

use std::sync::Arc;

use onigokko_document::quoted;
use onigokko_world::{Command, Input, LONGEST_RUN_SECONDS, Registry, Scene, Sim, seconds_at};

use super::outcome::Outcome;
use super::scene::SceneChoice;
use super::setting::{ChangeTracker, Setting};

/// Builds a script from a run, one tick at a time.
pub struct ScriptWriter {
    first_tick: u64,
    seed: u64,
    scenes: Vec<Arc<Scene>>,
    /// The `[[input]]` tables so far, without the keys that name scenes.
    inputs: String,
    loads: Vec<SceneLoad>,
    changes: ChangeTracker,
    outcome: Outcome,
}

/// A place in the script's text where the keys that name a scene must be inserted.
struct SceneLoad {
    /// A byte offset into [`ScriptWriter::inputs`].
    offset: usize,
    /// An index into [`ScriptWriter::scenes`].
    scene: usize,
}

impl ScriptWriter {
    /// Creates a writer for a run that continues from `start`.
    pub fn new(start: &Sim) -> Self {
        Self {
            first_tick: start.tick(),
            seed: start.seed(),
            scenes: vec![Arc::clone(start.scene())],
            inputs: String::new(),
            loads: Vec::new(),
            changes: ChangeTracker::new(&start.scene().registry),
            outcome: Outcome::default(),
        }
    }

    /// Appends `[[input]]` tables for whatever `input` changes, and counts the step's events for
    /// the script's expectations. Call this after each step, with that step's input.
    pub fn tick(&mut self, input: &Input, sim: &Sim) {
        // The step has already run, so its input belongs to the previous tick.
        let heading = || format!("\n[[input]]\nat = {:.4}\n", seconds_at(sim.tick() - 1));
        // The changes to values that hold from tick to tick, such as poses and buttons. They share
        // one table, after the commands.
        let mut held_entries = Vec::new();
        for setting in self.changes.advance(input) {
            // The callback formats the keys that name a loaded scene. It returns none here, because
            // `finish` inserts them later.
            let entries = setting.toml_entries(&sim.scene().registry, &mut |_| Vec::new());
            // Each command has a table of its own, which keeps them in order.
            match &setting {
                Setting::Command(Command::Load(scene)) => {
                    self.inputs += &heading();
                    self.note_scene_load(scene);
                }
                Setting::Command(_) => self.inputs += &(heading() + &one_per_line(&entries)),
                _ => held_entries.extend(entries),
            }
        }
        if !held_entries.is_empty() {
            self.inputs += &(heading() + &one_per_line(&held_entries));
        }
        self.outcome.observe(sim);
    }

    /// The scene that the run started in, and then each other one that it has loaded.
    pub fn scenes(&self) -> &[Arc<Scene>] {
        &self.scenes
    }

    /// The tick that the run started at.
    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// Returns the text of a script that repeats the run and expects its final state, `end`. An
    /// error says why the run cannot be written as a script.
    ///
    /// `choices` has one entry for each of [`Self::scenes`], which says how the script refers to
    /// that scene. If the run starts after tick 0, `lead_in` must name a recording that plays up to
    /// the run's first tick.
    pub fn finish(
        &self,
        end: &Sim,
        choices: &[SceneChoice],
        lead_in: Option<&str>,
    ) -> Result<String, String> {
        let seconds = seconds_at(end.tick());
        if end.tick() == self.first_tick {
            return Err("the run has no ticks".into());
        }
        if seconds > LONGEST_RUN_SECONDS {
            return Err(format!(
                "a script ends by {LONGEST_RUN_SECONDS} s; choose an earlier `--at`"
            ));
        }

        let mut text = format!("version = 1\nseconds = {seconds:?}\n");
        text += &match lead_in {
            Some(file) => {
                format!("start = {}\nstart_at = {:.4}\n", quoted(file), seconds_at(self.first_tick))
            }
            None => format!("seed = {}\n", self.seed),
        };
        text += &one_per_line(&choices[0].toml_entries());
        text += &self.input_tables(choices);
        text += "\n# What came of the recorded run. Change these to what should have happened.\n";
        text += &self.outcome.expectations(end);

        if text.len() > onigokko_document::MAX_BYTES {
            let limit = onigokko_document::MAX_BYTES >> 20;
            return Err(format!(
                "a script holds at most {limit} MiB; take a part, with `--from` and `--at`"
            ));
        }
        Ok(text)
    }

    /// Returns the text of all the `[[input]]` tables. Each table that loads a scene was written
    /// without the keys that name the scene, so those are inserted here from `choices`.
    fn input_tables(&self, choices: &[SceneChoice]) -> String {
        let mut text = String::new();
        let mut copied = 0;
        for load in &self.loads {
            text += &self.inputs[copied..load.offset];
            text += &one_per_line(&choices[load.scene].toml_entries());
            copied = load.offset;
        }
        text + &self.inputs[copied..]
    }

    /// Marks the end of the text so far as the place where [`Self::finish`] must name `scene`.
    fn note_scene_load(&mut self, scene: &Arc<Scene>) {
        let known = self.scenes.iter().position(|known| known.origin == scene.origin);
        let index = known.unwrap_or_else(|| {
            self.scenes.push(Arc::clone(scene));
            self.scenes.len() - 1
        });
        self.loads.push(SceneLoad { offset: self.inputs.len(), scene: index });
    }
}

fn one_per_line(entries: &[String]) -> String {
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

/// Describes how two inputs differ, as script keys. Each string has one input's values for the keys
/// that differ, such as `jump = true` for one and `jump = false` for the other.
pub fn changed_keys(inputs: [&Input; 2], registry: &Registry) -> [String; 2] {
    let [first, second] = inputs;
    [describe_change(second, first, registry), describe_change(first, second, registry)]
}

/// Formats the keys and values that a script would need to go from one input to another.
fn describe_change(from: &Input, to: &Input, registry: &Registry) -> String {
    let mut tracker = ChangeTracker::new(registry);
    // This call only sets the tracker's state, so that the next one returns the changes from it.
    tracker.advance(from);
    let entries = tracker.advance(to).into_iter().flat_map(|setting| {
        setting
            .toml_entries(registry, &mut |origin| vec![format!("scene = {}", quoted(&origin.name))])
    });
    Vec::from_iter(entries).join(", ")
}
