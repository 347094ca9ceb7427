//! A test harness: a simulation whose input stays the same from tick to tick until a test changes
//! it.

use onigokko_world::activity::State;
use onigokko_world::glam::{Vec3, vec3};
use onigokko_world::*;

pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;
/// A table whose top is 1 m high.
pub const TABLE: &str = "{ kind = 'block', name = 'table', pos = [0, 0, -0.8], size = [2, 1, 1] }";
pub const CUBE: &str =
    "{ kind = 'block', name = 'cube', pos = [0.2, 1, -0.4], size = [0.1, 0.1, 0.1], grab = true }";
pub const IN_THE_CUBE: Vec3 = vec3(0.2, 1.05, -0.4);

pub struct Run {
    pub sim: Sim,
    pub input: Input,
    pub events: Vec<serde_json::Value>,
}

pub fn parse(entities: &[&str]) -> Result<Scene, String> {
    let floor = "{ kind = 'block', pos = [0, -1, 0], size = [60, 1, 60] }";
    let text = format!("entity = [{floor},\n{}]", entities.join(",\n"));
    Scene::parse_with("it", text.as_bytes(), &mut |_| Ok(None), &Registry::of::<Sandbox>())
        .map_err(|error| error.to_string())
}

/// The triangles of a parallelogram with no thickness.
pub fn sheet(corner: Vec3, along: Vec3, across: Vec3) -> [[Vec3; 3]; 2] {
    let far = corner + along + across;
    [[corner, corner + across, corner + along], [corner + along, corner + across, far]]
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(found.distance(expected) <= within, "{found} is not within {within} of {expected}");
}

impl Run {
    pub fn new(entities: &[&str]) -> Self {
        let sim = Sim::new(parse(entities).unwrap().into(), 0);
        Self { sim, input: Input::default(), events: Vec::new() }
    }

    /// Starts in a level that is made of `sheets`, with no other floor.
    pub fn in_level(sheets: &[[[Vec3; 3]; 2]], entities: &[&str]) -> Self {
        Self::in_level_of::<Sandbox>(sheets, entities)
    }

    pub fn in_level_of<G: Game>(sheets: &[[[Vec3; 3]; 2]], entities: &[&str]) -> Self {
        let level = "{ kind = 'level', model = 'it.glb' }, { kind = 'player', pos = [0, 0, 0] }";
        let text = format!("entity = [{}]", [entities, &[level]].concat().join(",\n"));
        let mut measure = |request: scene::ModelRequest<'_>| {
            Ok(request.model.map(|name| scene::Measurements {
                name: name.into(),
                bounds: [Vec3::splat(-20.0), Vec3::splat(20.0)],
                geometry: Some(space::Geometry::new(sheets.as_flattened().to_vec()).into()),
            }))
        };
        let scene = Scene::parse_with("it", text.as_bytes(), &mut measure, &Registry::of::<G>());
        Self {
            sim: Sim::new(scene.unwrap().into(), 0),
            input: Input::default(),
            events: Vec::new(),
        }
    }

    /// Aims a teleport's arc from the off hand, and lets go. Returns whether the player teleported.
    pub fn try_to_teleport(&mut self, hand: Pose) -> bool {
        let before = self.count("teleported");
        self.hand(LEFT).pose = hand;
        let comfort = Comfort { movement: Movement::Teleport, ..Comfort::default() };
        self.input.commands.push(Command::Comfort(comfort));
        self.input.controls.walk = glam::Vec2::Y;
        self.wait(0.05).input.controls.walk = glam::Vec2::ZERO;
        self.tick().count("teleported") > before
    }

    /// Starts with the cube in the right hand, 0.3 m above the table.
    pub fn holding(more: &[&str]) -> Self {
        let mut run = Self::new(&[&[TABLE, CUBE], more].concat());
        run.take(RIGHT, IN_THE_CUBE).slide(RIGHT, Vec3::Y * 0.3, 0.3).wait(0.3);
        assert!(run.is_held("cube"));
        run
    }

    pub fn tick(&mut self) -> &mut Self {
        self.sim.step(&self.input);
        self.input.commands.clear();
        self.input.interrupted = false;
        self.events.extend(self.sim.events().iter().map(|event| serde_json::json!(event)));
        self
    }

    pub fn wait(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..ticks(seconds) {
            self.tick();
        }
        self
    }

    pub fn hand(&mut self, side: usize) -> &mut Hand {
        let hand = if side == LEFT { &mut self.input.left } else { &mut self.input.right };
        hand.get_or_insert_default()
    }

    pub fn grip(&mut self, side: usize, is_closed: bool) -> &mut Self {
        self.input.controls.buttons.grab[side] = is_closed;
        self.tick()
    }

    pub fn take(&mut self, side: usize, at: Vec3) -> &mut Self {
        self.hand(side).pose.pos = at;
        self.wait(0.1).grip(side, true)
    }

    /// Moves a hand at a constant speed, without waiting for anything to settle afterwards.
    pub fn slide(&mut self, side: usize, by: Vec3, seconds: f32) -> &mut Self {
        for _ in 0..ticks(seconds) {
            self.hand(side).pose.pos += by / ticks(seconds) as f32;
            self.tick();
        }
        self
    }

    pub fn id(&self, name: &str) -> Id {
        let (id, _) = self.sim.entities().find(|(_, prefab)| prefab.name == name).unwrap();
        id
    }

    pub fn pose(&self, name: &str) -> Pose {
        self.sim.world().pose(self.id(name))
    }

    pub fn middle(&self, name: &str) -> Vec3 {
        self.pose(name).transform(Vec3::Y * self.sim.height(self.id(name)) / 2.0)
    }

    /// Returns the linear and the angular velocity.
    pub fn velocity(&self, name: &str) -> [Vec3; 2] {
        self.sim.world().space.physics.velocity(self.sim.world().get(self.id(name)).unwrap())
    }

    pub fn is_held(&self, name: &str) -> bool {
        self.sim.world().activity(self.id(name)).state == State::HELD
    }

    pub fn in_world(&mut self, side: usize) -> Pose {
        self.sim.world().player().world_from_play * self.hand(side).pose
    }

    pub fn count(&self, kind: &str) -> usize {
        self.events.iter().filter(|event| event["type"] == kind).count()
    }
}
