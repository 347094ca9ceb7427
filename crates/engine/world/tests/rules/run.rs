//! A scene of several files on a floor, and what has happened in it.

use onigokko_world::glam::Vec2;
use onigokko_world::scene::{Loaders, ModelFailure};
use onigokko_world::*;
use serde_json::{Value, json};

pub const FLOOR: &str = "{ kind = 'block', name = 'floor', pos = [0, -1, 0], size = [80, 1, 80] }";

pub fn load(text: &str, files: &[(&str, &str)]) -> Result<Scene, String> {
    let missing = || ModelFailure { cause: "no such file".into(), help: String::new() };
    let include = &mut |path: &str| {
        files.iter().find(|it| it.0 == path).map(|it| it.1.into()).ok_or_else(missing)
    };
    let loaders = Loaders { measure: &mut |_| Ok(None), include, sound: &mut |_| Ok(()) };
    Scene::load("top.toml", text.as_bytes(), loaders, &Registry::of::<Sandbox>())
        .map_err(|it| it.to_string())
}

/// The entities are on line 1, and the rules follow it, one a line from line 3.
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
    /// Each with its `tick`.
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

    /// Forward at 2 m/s, or back, and then to a stop.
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
            .filter(|it| it["type"] == kind)
            .filter_map(|it| it["tick"].as_u64())
            .collect()
    }

    pub fn firings(&self, rule: &str) -> Vec<u64> {
        self.events
            .iter()
            .filter(|it| it["rule"] == rule)
            .filter_map(|it| it["tick"].as_u64())
            .collect()
    }

    pub fn poses(&self, name: &str) -> Vec<Pose> {
        self.sim
            .entities()
            .filter(|it| it.1.name == name)
            .map(|it| self.sim.world().pose(it.0))
            .collect()
    }

    pub fn game(&self, field: &str) -> Value {
        self.sim.status().find(|it| it.0 == field).unwrap().1
    }
}
