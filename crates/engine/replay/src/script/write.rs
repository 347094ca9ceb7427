//! Writes a run as a script that gives the same run, and that expects what came of it.

use std::sync::Arc;

use onigokko_document::quoted;
use onigokko_world::{Command, Input, LONGEST_RUN_SECONDS, Registry, Scene, Sim, seconds_at};

use super::outcome::Outcome;
use super::scene::SceneChoice;
use super::setting::{Changes, Setting};

/// Turns a run into a script as it goes.
pub struct ScriptWriter {
    first_tick: u64,
    seed: u64,
    scenes: Vec<Arc<Scene>>,
    /// The `[[input]]` tables so far, without the keys that name scenes.
    inputs: String,
    /// Where in `inputs` each scene is loaded, and its number in `scenes`.
    loads: Vec<(usize, usize)>,
    changes: Changes,
    outcome: Outcome,
}

impl ScriptWriter {
    /// For a run that goes on from `start`.
    pub fn new(start: &Sim) -> Self {
        Self {
            first_tick: start.tick(),
            seed: start.seed(),
            scenes: vec![Arc::clone(start.scene())],
            inputs: String::new(),
            loads: Vec::new(),
            changes: Changes::new(&start.scene().registry),
            outcome: Outcome::default(),
        }
    }

    /// Call it after each step, with that step's input.
    pub fn tick(&mut self, input: &Input, sim: &Sim) {
        let heading = || format!("\n[[input]]\nat = {:.4}\n", seconds_at(sim.tick() - 1));
        let mut held = Vec::new();
        for setting in self.changes.next(input) {
            let pairs = setting.pairs(&sim.scene().registry, &mut |_| Vec::new());
            // Each command has a table of its own, which keeps them in order.
            match &setting {
                Setting::Command(Command::Load(scene)) => {
                    self.inputs += &heading();
                    self.note_load(scene);
                }
                Setting::Command(_) => self.inputs += &(heading() + &lines(&pairs)),
                _ => held.extend(pairs),
            }
        }
        if !held.is_empty() {
            self.inputs += &(heading() + &lines(&held));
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

    /// Gives the script. An error says why no test could hold the run.
    ///
    /// `choices` say how the script names each of [`Self::scenes`]. A run that starts past tick 0 needs
    /// a `lead_in`: the name of a recording that reaches its first tick.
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
        text += &lines(&choices[0].pairs());
        let mut copied = 0;
        for &(place, scene) in &self.loads {
            text += &self.inputs[copied..place];
            text += &lines(&choices[scene].pairs());
            copied = place;
        }
        text += &self.inputs[copied..];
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

    fn note_load(&mut self, scene: &Arc<Scene>) {
        let known = self.scenes.iter().position(|known| known.origin == scene.origin);
        let number = known.unwrap_or_else(|| {
            self.scenes.push(Arc::clone(scene));
            self.scenes.len() - 1
        });
        self.loads.push((self.inputs.len(), number));
    }
}

fn lines(pairs: &[String]) -> String {
    pairs.iter().map(|pair| format!("{pair}\n")).collect()
}

/// The keys in which two inputs differ, as each would be written.
pub fn changed_keys(inputs: [&Input; 2], registry: &Registry) -> [String; 2] {
    [[0, 1], [1, 0]].map(|[own, other]| {
        let mut changes = Changes::new(registry);
        changes.next(inputs[other]);
        let pairs = changes.next(inputs[own]).into_iter().flat_map(|setting| {
            setting.pairs(registry, &mut |origin| vec![format!("scene = {}", quoted(&origin.name))])
        });
        Vec::from_iter(pairs).join(", ")
    })
}
