//! Test helpers. A [`Run`] is a simulation whose input stays the same until the test changes it.

use std::sync::Arc;

use glam::{Vec3, vec3};
use onigokko_sim::activity::State;
use onigokko_sim::controls::ATTACK;
use onigokko_sim::math::{turn_between, yaw_of};
use onigokko_sim::scene::{LoadFailure, Measurements, ModelRequest};
use onigokko_sim::{Hand, Id, Input, Onigokko, Pose, Registry, Scene, Sim, ticks};

pub const FLOOR: &str =
    "{ kind = 'block', name = 'floor', pos = [0, -0.1, 0], size = [100, 0.1, 100] }";

pub struct Run {
    pub sim: Sim,
    pub input: Input,
    /// Every event so far, in the form that a trace writes.
    pub events: Vec<serde_json::Value>,
}

/// Parses a scene. Most models measure as a van modelled in centimetres, so that a model has the
/// right size only if the scene fits it.
pub fn parse(bytes: &[u8]) -> Result<Scene, String> {
    let mut measure = |request: ModelRequest<'_>| match request.model {
        Some("missing.glb") => {
            Err(LoadFailure { cause: "no such model".into(), help: "find it".into() })
        }
        Some(name) if request.wants_geometry => {
            let file = onigokko_assets::MODELS.get(name);
            Ok(file.map(|file| {
                let model = onigokko_model::load(file, &mut |_| Err(String::new())).unwrap();
                let geometry =
                    Some(onigokko_sim::space::Geometry::new(model.solid_triangles()).into());
                Measurements { geometry, name: name.into(), bounds: model.bounds() }
            }))
        }
        Some("cedar") => Ok(Some(Measurements {
            geometry: None,
            name: "cedar".into(),
            bounds: [vec3(-2.0, 0.0, -2.0), vec3(2.0, 12.0, 2.0)],
        })),
        model => Ok(model.map(|name| Measurements {
            geometry: None,
            name: name.into(),
            bounds: [vec3(-90.0, 5.0, -150.0), vec3(90.0, 135.0, 150.0)],
        })),
    };
    Scene::parse_with("test.toml", bytes, &mut measure, &Registry::of::<Onigokko>())
        .map_err(|error| error.to_string())
}

pub fn scene_of(entities: &[&str]) -> Arc<Scene> {
    Arc::new(parse(format!("entity = [{}]", entities.join(",\n")).as_bytes()).unwrap())
}

impl Run {
    pub fn new(scene: Arc<Scene>, seed: u64) -> Self {
        Self { sim: Sim::new(scene, seed), input: Input::default(), events: Vec::new() }
    }

    pub fn built_in(name: &str) -> Self {
        Self::new(Arc::new(parse(onigokko_assets::SCENES.get(name).unwrap()).unwrap()), 1)
    }

    pub fn on_floor(entities: &[&str]) -> Self {
        Self::new(scene_of(&[&[FLOOR], entities].concat()), 1)
    }

    pub fn tick(&mut self) -> &mut Self {
        self.sim.step(&self.input);
        self.input.commands.clear();
        self.events.extend(self.sim.events().iter().map(|event| serde_json::json!(event)));
        self
    }

    pub fn wait(&mut self, seconds: f32) -> &mut Self {
        self.watch(seconds, |_| {})
    }

    /// Calls `check` after every tick.
    pub fn watch(&mut self, seconds: f32, mut check: impl FnMut(&Self)) -> &mut Self {
        for _ in 0..ticks(seconds) {
            check(self.tick());
        }
        self
    }

    /// Runs until `happened` is true, and returns the seconds that took. Panics after `limit`
    /// seconds.
    #[track_caller]
    pub fn until(&mut self, limit: f32, mut happened: impl FnMut(&Self) -> bool) -> f32 {
        let tick = (1..=ticks(limit)).find(|_| happened(self.tick()));
        tick.expect("it did not happen in time") as f32 / 90.0
    }

    /// Presses a button for one tick, and releases it for one tick.
    pub fn tap(&mut self, button: fn(&mut Input) -> &mut bool) -> &mut Self {
        *button(&mut self.input) = true;
        *button(&mut self.tick().input) = false;
        self.tick()
    }

    pub fn throw(&mut self) -> &mut Self {
        self.tap(|input| &mut input.controls.buttons.select)
    }

    /// Like [`Self::tap`], for the button that rings the bell.
    pub fn ring(&mut self) -> &mut Self {
        self.input.controls.buttons.actions.set(ATTACK, true);
        self.tick().input.controls.buttons.actions.set(ATTACK, false);
        self.tick()
    }

    pub fn is_put_away(&self) -> bool {
        onigokko_sim::put_away::is_put_away(self.sim.world())
    }

    pub fn all(&self, name: &str) -> Vec<Id> {
        self.sim.entities().filter(|(_, prefab)| prefab.name == name).map(|(id, _)| id).collect()
    }

    #[track_caller]
    pub fn id(&self, name: &str) -> Id {
        *self.all(name).first().expect("no entity has that name")
    }

    pub fn pose(&self, name: &str) -> Pose {
        self.sim.world().pose(self.id(name))
    }

    pub fn pos(&self, name: &str) -> Vec3 {
        self.pose(name).pos
    }

    /// In degrees.
    pub fn yaw(&self, name: &str) -> f32 {
        self.pose(name).yaw().to_degrees()
    }

    pub fn state(&self, name: &str) -> State {
        self.sim.world().activity(self.id(name)).state
    }

    pub fn head(&self) -> Pose {
        self.sim.world().player().world_from_head()
    }

    /// The horizontal distance from the head to the entity, in metres.
    pub fn distance(&self, name: &str) -> f32 {
        self.pose(name).spot().distance(self.head().spot())
    }

    /// The number of events of this type so far.
    pub fn count(&self, name: &str) -> usize {
        assert!(self.sim.scene().registry.event_names().any(|known| known == name));
        self.events.iter().filter(|event| event["type"] == name).count()
    }
}

pub fn looking(from: Vec3, at: Vec3) -> Pose {
    let toward = (at - from).normalize();
    Pose::new(from, yaw_of(glam::vec2(toward.x, toward.z)), toward.y.asin())
}

pub fn hand(pose: Pose) -> Option<Hand> {
    Some(Hand { pose, velocity: Vec3::ZERO })
}

#[track_caller]
pub fn near(actual: f32, expected: f32, within: f32) {
    assert!((actual - expected).abs() <= within, "{actual} is not {expected} ± {within}");
}

/// Asserts that a position is within `within` metres of `expected`.
#[track_caller]
pub fn at(actual: Vec3, expected: [f32; 3], within: f32) {
    assert!(
        actual.distance(expected.into()) <= within,
        "{actual} is not within {within} of {expected:?}"
    );
}

/// Asserts that two yaws, in degrees, differ by at most `within`.
#[track_caller]
pub fn facing(actual: f32, expected: f32, within: f32) {
    near(
        turn_between(expected.to_radians(), actual.to_radians()).to_degrees() + expected,
        expected,
        within,
    );
}
