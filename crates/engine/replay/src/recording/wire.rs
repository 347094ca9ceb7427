//! A recording's bytes. These types are the format, so they only ever gain variants at their ends: they
//! copy the simulation's types and do not use them. docs/testing.md describes the layout.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{Quat, Vec2, Vec3};
use onigokko_world::control::{Buttons, Controls};
use onigokko_world::scene::{Measured, Measurements, Origin};
use onigokko_world::{
    self as sim, Actions, Comfort, Difficulty, Hand, Input, Movement, NewGame, Pose, Registry,
    Turning, space,
};
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xxhash_rust::xxh3::xxh3_64;

pub const MAGIC: &[u8; 6] = b"ONIREC";
pub const VERSION: u16 = 2;
/// The largest that is read: three days of a head and two hands that never rest.
pub const MAX_BYTES: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
pub enum Chunk {
    /// The beginning of version 1.
    Start {
        rules: u32,
        seed: u64,
        scene: Scene,
        tick: u64,
        snapshot: Option<Vec<u8>>,
    },
    Ticks(Vec<Tick>),
    Header(Header),
    /// Part of the state after a tick, from [`Sim::write_sample`](sim::Sim::write_sample).
    Sample(u64, Vec<u8>),
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub game: String,
    pub rules: u32,
    pub engine_rules: u32,
    pub seed: u64,
    pub scene: Scene,
    pub geometry: Vec<Geometry>,
    pub tick: u64,
    /// Past tick 0. The snapshot is exact under its own rules, and the description opens under any.
    pub description: Option<String>,
    pub snapshot: Option<Vec<u8>>,
}

pub const CHUNK_HEADER: usize = size_of::<u32>() + size_of::<u64>();

/// What comes before each chunk's body.
pub struct ChunkHeader {
    pub length: u32,
    pub checksum: u64,
}

impl ChunkHeader {
    pub fn decode([a, b, c, d, checksum @ ..]: [u8; CHUNK_HEADER]) -> Self {
        Self { length: u32::from_le_bytes([a, b, c, d]), checksum: u64::from_le_bytes(checksum) }
    }
}

/// What the first bytes of a [`Chunk`] say of it. The variants are in the same order.
#[derive(Clone, Copy, Deserialize)]
pub enum Outline {
    Start,
    /// How many.
    Ticks(u64),
    Header,
    /// Its tick.
    Sample(u64),
}

impl Outline {
    /// A variant and a number, each as a varint.
    pub const MOST_BYTES: u64 = 16;

    pub fn decode(start: &[u8]) -> Option<Self> {
        postcard::from_bytes(start).ok()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Scene {
    name: String,
    text: String,
    models: Vec<Model>,
}

#[derive(Serialize, Deserialize)]
struct Model {
    kind: String,
    model: Option<String>,
    name: String,
    bounds: [[f32; 3]; 2],
}

/// The compressed triangles of the model of this name, for every later scene that has it.
#[derive(Serialize, Deserialize)]
pub struct Geometry {
    kind: String,
    model: Option<String>,
    bytes: Vec<u8>,
}

/// The triangles that a recording has given so far, the newest last.
#[derive(Default)]
pub struct KnownGeometry(Vec<Measured>);

/// A group of numbers is left out while it stays as in the tick before.
#[derive(Serialize, Deserialize)]
pub struct Tick {
    /// The head, the left hand, the right hand and the axes. A hand that is not there is empty.
    groups: [Option<Numbers>; 4],
    flags: u8,
    commands: Vec<Command>,
    /// Neither is there for a tick that never finished.
    pub quick_hash: Option<u32>,
    /// Once a second, of what the quick hashes leave out.
    pub hash: Option<u64>,
}

#[derive(Serialize, Deserialize)]
enum Command {
    Comfort {
        smooth: bool,
        teleport: bool,
        vignette: bool,
    },
    Load(Scene),
    Recentre,
    Begin {
        seed: u64,
        difficulty: u8,
        endless: bool,
    },
    AimHelp(bool),
    RuntimeRecentre,
    /// The game's own actions that are held from this tick on, by the hashes of their names.
    Actions([u32; 8]),
    /// The grips that are closed from this tick on.
    Grips([bool; 2]),
    /// It comes before a `Load` whose triangles are new.
    Geometry(Geometry),
    /// It follows a `Begin`, and says where that starts.
    Stage(u32),
    Reset(u64),
}

/// Written as a `Vec` is.
type Numbers = ArrayVec<f32, 10>;

/// What the tick before held.
#[derive(Default)]
pub struct PreviousInput {
    groups: [Numbers; 4],
    actions: Actions,
    grips: [bool; 2],
}

impl Chunk {
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend([0; CHUNK_HEADER]);
        postcard::to_io(self, &mut *bytes).expect("a chunk is plain data");
        let (header, body) = bytes[start..].split_at_mut(CHUNK_HEADER);
        header[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
        header[4..].copy_from_slice(&xxh3_64(body).to_le_bytes());
    }

    /// Whether `body` is what a kill leaves of a chunk: right so far, and too short. A damaged length
    /// may reach past the end of the file too, but the body behind it is whole.
    pub fn is_unfinished(body: &[u8]) -> bool {
        matches!(postcard::from_bytes::<Self>(body), Err(postcard::Error::DeserializeUnexpectedEnd))
    }
}

impl KnownGeometry {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// As it was when it had only `count`.
    pub fn first(&self, count: usize) -> Self {
        Self(self.0[..count].to_vec())
    }

    fn latest(&self, to: &Measured) -> Option<&Arc<space::Geometry>> {
        let same = self.0.iter().rfind(|it| (&it.kind, &it.model) == (&to.kind, &to.model));
        same?.measurements.geometry.as_ref()
    }

    /// A model without its triangles, and with them if they are known.
    fn both_ways(&self, plain: Measured) -> impl Iterator<Item = Measured> + use<> {
        let with = |geometry| Measured {
            measurements: Measurements { geometry: Some(geometry), ..plain.measurements.clone() },
            ..plain.clone()
        };
        self.latest(&plain).cloned().map(with).into_iter().chain([plain])
    }

    /// Notes the triangles of a scene, and gives those that are new.
    pub fn note<'a>(&'a mut self, origin: &'a Origin) -> impl Iterator<Item = &'a Measured> {
        origin.models.iter().filter(|it| {
            let is_new =
                it.measurements.geometry.as_ref().is_some_and(|own| self.latest(it) != Some(own));
            self.0.extend(is_new.then(|| (*it).clone()));
            is_new
        })
    }

    pub fn read(&mut self, Geometry { kind, model, bytes }: Geometry) -> Result<(), String> {
        let geometry = Some(
            space::Geometry::decompress(&bytes).ok_or("a level's triangles are damaged")?.into(),
        );
        self.0.push(Measured {
            kind,
            model,
            measurements: Measurements { name: String::new(), bounds: [Vec3::ZERO; 2], geometry },
        });
        Ok(())
    }
}

impl Geometry {
    pub fn new(Measured { kind, model, measurements }: &Measured) -> Self {
        let bytes =
            measurements.geometry.as_ref().map_or(Vec::new(), |it| it.compressed().to_vec());
        Self { kind: kind.clone(), model: model.clone(), bytes }
    }
}

impl Scene {
    pub fn new(Origin { name, text, models }: &Origin) -> Self {
        let model = |Measured { kind, model, measurements }: &Measured| Model {
            kind: kind.clone(),
            model: model.clone(),
            name: measurements.name.clone(),
            bounds: measurements.bounds.map(Into::into),
        };
        Self { name: name.clone(), text: text.clone(), models: models.iter().map(model).collect() }
    }

    pub fn build(
        self,
        registry: &Registry,
        known: &KnownGeometry,
    ) -> Result<Arc<sim::Scene>, String> {
        if !self
            .models
            .iter()
            .all(|model| model.bounds.as_flattened().iter().all(|number| number.is_finite()))
        {
            return Err("a model's size is not a number".into());
        }
        let measured = |Model { kind, model, name, bounds }| Measured {
            kind,
            model,
            measurements: Measurements { name, bounds: bounds.map(Vec3::from), geometry: None },
        };
        let origin = Origin {
            name: self.name,
            text: self.text,
            models: self
                .models
                .into_iter()
                .map(measured)
                .flat_map(|it| known.both_ways(it))
                .collect(),
        };
        origin.build(registry).map(Arc::new).map_err(|error| error.to_string())
    }
}

impl Tick {
    pub fn new(input: &Input, before: &mut PreviousInput, known: &mut KnownGeometry) -> Self {
        let pose = |Pose { pos, rot }: Pose| pos.to_array().into_iter().chain(rot.to_array());
        let hand = |hand: Option<Hand>| {
            hand.into_iter().flat_map(|it| pose(it.pose).chain(it.velocity.to_array())).collect()
        };
        let Controls {
            drive,
            walk,
            turn,
            buttons: Buttons { jump, attack, throw, recall, grab, actions },
        } = input.controls;
        let now: [Numbers; 4] = [
            pose(input.head).collect(),
            hand(input.left),
            hand(input.right),
            Numbers::from_iter([drive.x, drive.y, walk.x, walk.y, turn]),
        ];
        let groups = std::array::from_fn(|group| {
            let [new, old] =
                [&now[group], &before.groups[group]].map(|it| it.iter().map(|x| x.to_bits()));
            new.ne(old).then(|| now[group].clone())
        });
        before.groups = now;
        let held = (std::mem::replace(&mut before.actions, actions) != actions)
            .then_some(Command::Actions(actions.0));
        let grips =
            (std::mem::replace(&mut before.grips, grab) != grab).then_some(Command::Grips(grab));

        let flags = [
            jump,
            attack,
            throw,
            recall,
            input.tracked,
            input.aim_with_head,
            input.pointing,
            input.interrupted,
        ];
        let command = |command: &sim::Command| match command {
            &sim::Command::Comfort(Comfort { turning, movement, vignette }) => Command::Comfort {
                smooth: turning == Turning::Smooth,
                teleport: movement == Movement::Teleport,
                vignette,
            },
            sim::Command::Load(scene) => Command::Load(Scene::new(&scene.origin)),
            sim::Command::Recentre => Command::Recentre,
            &sim::Command::Reset(seed) => Command::Reset(seed),
            &sim::Command::Begin(NewGame { seed, difficulty, endless, stage: _ }) => {
                Command::Begin { seed, difficulty: difficulty as u8, endless }
            }
            &sim::Command::AimHelp(on) => Command::AimHelp(on),
            sim::Command::RuntimeRecentre => Command::RuntimeRecentre,
        };
        let mut commands = Vec::new();
        for it in &input.commands {
            if let sim::Command::Load(scene) = it {
                commands
                    .extend(known.note(&scene.origin).map(Geometry::new).map(Command::Geometry));
            }
            commands.push(command(it));
            if let &sim::Command::Begin(NewGame { stage: Some(stage), .. }) = it {
                commands.push(Command::Stage(stage));
            }
        }
        commands.extend(held.into_iter().chain(grips));
        let flags = (0..).zip(flags).map(|(bit, on)| u8::from(on) << bit).sum();
        Self { groups, flags, commands, quick_hash: None, hash: None }
    }

    pub fn input(
        self,
        before: &mut PreviousInput,
        known: &mut KnownGeometry,
        registry: &Registry,
    ) -> Result<Input, String> {
        for (group, last) in self.groups.into_iter().zip(&mut before.groups) {
            group.into_iter().for_each(|numbers| *last = numbers);
        }
        let [head, left, right, axes] = &before.groups;
        let is_hand = |hand: &Numbers| matches!(hand.len(), 0 | 10);
        let is_sane =
            before.groups.iter().flatten().all(|number| number.abs() <= sim::scene::FARTHEST);
        if !(is_sane && head.len() == 7 && is_hand(left) && is_hand(right) && axes.len() == 5) {
            return Err("an input is impossible".into());
        }
        let pose = |numbers: &[f32]| Pose {
            pos: Vec3::from_slice(numbers),
            rot: Quat::from_slice(&numbers[3..]),
        };
        let hand = |numbers: &[f32]| {
            (!numbers.is_empty())
                .then(|| Hand { pose: pose(numbers), velocity: Vec3::from_slice(&numbers[7..]) })
        };
        let [jump, attack, throw, recall, tracked, aim_with_head, pointing, interrupted] =
            std::array::from_fn(|bit| self.flags >> bit & 1 == 1);
        let mut commands = Vec::new();
        for command in self.commands {
            let command = match command {
                Command::Comfort { smooth, teleport, vignette } => sim::Command::Comfort(Comfort {
                    turning: if smooth { Turning::Smooth } else { Turning::Snap },
                    movement: if teleport { Movement::Teleport } else { Movement::Walk },
                    vignette,
                }),
                Command::Load(scene) => sim::Command::Load(scene.build(registry, known)?),
                Command::Recentre => sim::Command::Recentre,
                Command::Begin { seed, difficulty, endless } => {
                    let known = Difficulty::VARIANTS.get(usize::from(difficulty));
                    let &difficulty = known.ok_or("a difficulty is unknown")?;
                    sim::Command::Begin(NewGame { seed, difficulty, endless, stage: None })
                }
                Command::Stage(stage) => match commands.pop() {
                    Some(sim::Command::Begin(it)) => {
                        sim::Command::Begin(NewGame { stage: Some(stage), ..it })
                    }
                    _ => return Err("a stage has no game".into()),
                },
                Command::Reset(seed) => sim::Command::Reset(seed),
                Command::AimHelp(on) => sim::Command::AimHelp(on),
                Command::RuntimeRecentre => sim::Command::RuntimeRecentre,
                Command::Geometry(geometry) => {
                    known.read(geometry)?;
                    continue;
                }
                Command::Grips(grips) => {
                    before.grips = grips;
                    continue;
                }
                Command::Actions(codes) => {
                    before.actions = Actions(codes);
                    continue;
                }
            };
            commands.push(command);
        }
        let buttons =
            Buttons { jump, attack, throw, recall, grab: before.grips, actions: before.actions };
        Ok(Input {
            head: pose(head),
            tracked,
            left: hand(left),
            right: hand(right),
            controls: Controls {
                drive: Vec2::from_slice(axes),
                walk: Vec2::from_slice(&axes[2..]),
                turn: axes[4],
                buttons,
            },
            aim_with_head,
            pointing,
            interrupted,
            commands,
        })
    }
}
