//! A test harness that loads a scene from in-memory files, runs it and collects its events.

use onigokko_world::glam::Vec2;
use onigokko_world::scene::{LoadFailure, Loaders};
use onigokko_world::*;
use serde_json::{Value, json};

pub const FLOOR: &str = "{ kind = 'block', name = 'floor', pos = [0, -1, 0], size = [80, 1, 80] }";

pub fn load(text: &str, files: &[(&str, &str)]) -> Result<Scene, String> {
    let missing = || LoadFailure { cause: "no such file".into(), help: String::new() };
    let include = &mut |path: &str| {
        let file = files.iter().find(|(name, _)| *name == path);
        file.map(|&(_, text)| text.into()).ok_or_else(missing)
    };
    let loaders = Loaders { measure: &mut |_| Ok(None), include, sound: &mut |_| Ok(()) };
    Scene::load("top.toml", text.as_bytes(), loaders, &Registry::of::<Sandbox>())
        .map_err(|error| error.to_string())
}

/// Builds a scene file with a floor. The entities are on line 1, and the rules are one per line
/// from line 3.
pub fn scene(entities: &[&str], rules: &[&str]) -> String {
    format!(
        "entity = [{}]\nrule = [\n{}]",
        [&[FLOOR], entities].concat().join(", "),
        rules.join(",\n")
    )
}

pub struct Run {
    pub sim: Sim,
    pub input: Input,
    /// Every event so far, each with an added `tick` field.
    pub events: Vec<Value>,
}

impl Run {
    pub fn new(entities: &[&str], rules: &[&str]) -> Self {
        Self::of(load(&scene(entities, rules), &[]).unwrap())
    }

    pub fn of(scene: Scene) -> Self {
        Self { sim: Sim::new(scene.into(), 0), input: Input::default(), events: Vec::new() }
    }

    pub fn wait(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..ticks(seconds) {
            self.sim.step(&self.input);
            self.input.commands.clear();
            for event in self.sim.events().iter() {
                self.events.push_mut(json!(event))["tick"] = self.sim.tick().into();
            }
        }
        self
    }

    /// Walks forward at 2 m/s, or backward if `metres` is negative, and then comes to a stop.
    pub fn walk(&mut self, metres: f32) -> &mut Self {
        self.input.controls.walk = Vec2::Y * metres.signum();
        self.wait(metres.abs() / 2.0).input.controls.walk = Vec2::ZERO;
        self.wait(0.5)
    }

    pub fn jump(&mut self) -> &mut Self {
        self.input.controls.buttons.jump = true;
        self.wait(0.1).input.controls.buttons.jump = false;
        self.wait(0.9)
    }

    pub fn ticks_of(&self, kind: &str) -> Vec<u64> {
        self.events
            .iter()
            .filter(|event| event["type"] == kind)
            .filter_map(|event| event["tick"].as_u64())
            .collect()
    }

    pub fn firings(&self, rule: &str) -> Vec<u64> {
        self.events
            .iter()
            .filter(|event| event["rule"] == rule)
            .filter_map(|event| event["tick"].as_u64())
            .collect()
    }

    pub fn poses(&self, name: &str) -> Vec<Pose> {
        self.sim
            .entities()
            .filter(|(_, prefab)| prefab.name == name)
            .map(|(id, _)| self.sim.world().pose(id))
            .collect()
    }

    pub fn game(&self, field: &str) -> Value {
        let (_, value) = self.sim.status().find(|(name, _)| *name == field).unwrap();
        value
    }
}
