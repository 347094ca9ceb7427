//! The stored types of a recording. docs/testing.md describes the layout.
//!
//! These types define the file format, so the only change allowed is a new variant at the end of an
//! enum. They duplicate the simulation's types so that those can change without changing the format.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::Vec3;
use onigokko_world::scene::{Measured, Measurements, Origin};
use onigokko_world::{self as sim, Registry};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::geometry::{Geometry, KnownGeometry};

pub const MAGIC: &[u8; 6] = b"ONIREC";
pub const VERSION: u16 = 3;
/// The size limit for reading a recording. It fits three days of a constantly moving head and hands.
pub const MAX_BYTES: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
pub enum Chunk {
    /// The first chunk of a version 1 file. Later versions use `Header`.
    Start {
        rules: u32,
        seed: u64,
        scene: Scene,
        tick: u64,
        snapshot: Option<Vec<u8>>,
    },
    /// A batch of ticks in a file of version 1 or 2. Later versions use `Ticks`.
    TicksWithoutGrips(Vec<TickWithoutGrips>),
    Header(Header),
    /// A tick, and part of the state at that tick, from [`Sim::write_sample`](sim::Sim::write_sample).
    Sample(u64, Vec<u8>),
    Ticks(Vec<Tick>),
}

/// The first chunk of a file, which holds everything needed to start the run.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub game: String,
    pub rules: u32,
    pub engine_rules: u32,
    pub seed: u64,
    pub scene: Scene,
    pub geometry: Vec<Geometry>,
    pub tick: u64,
    /// The starting state, if it is after tick 0, in an approximate form that any rules version reads.
    pub description: Option<String>,
    /// The same state in an exact form, which is valid only under the same rules version.
    pub snapshot: Option<Vec<u8>>,
}

pub const CHUNK_HEADER_BYTES: usize = size_of::<u32>() + size_of::<u64>();

/// Precedes each chunk's body, and holds the body's length in bytes and its XXH3 hash.
pub struct ChunkHeader {
    pub length: u32,
    pub checksum: u64,
}

impl ChunkHeader {
    /// Reads a little-endian `u32` length, followed by a little-endian `u64` checksum.
    pub fn decode([a, b, c, d, checksum @ ..]: [u8; CHUNK_HEADER_BYTES]) -> Self {
        Self { length: u32::from_le_bytes([a, b, c, d]), checksum: u64::from_le_bytes(checksum) }
    }
}

/// The part of a [`Chunk`] that can be decoded from its first few bytes. The variants must be in the
/// same order as `Chunk`'s.
#[derive(Clone, Copy, Deserialize)]
pub enum ChunkSummary {
    Start,
    /// The number of ticks in the chunk.
    TicksWithoutGrips(u64),
    Header,
    /// The tick at which the sample was taken.
    Sample(u64),
    /// The number of ticks in the chunk.
    Ticks(u64),
}

impl ChunkSummary {
    /// Enough bytes for a variant index and a number, both encoded as varints.
    pub const MAX_BYTES: u64 = 16;

    /// Decodes the summary from the first bytes of a chunk's body, or returns `None` if they are
    /// invalid.
    pub fn decode(start: &[u8]) -> Option<Self> {
        postcard::from_bytes(start).ok()
    }
}

/// A scene's source text and the sizes of its models, from which it can be rebuilt without any file.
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

/// How many groups of numbers a [`Tick`] has.
pub const GROUPS: usize = 6;

/// The input of one step, and the hashes of the state after it.
#[derive(Serialize, Deserialize)]
pub struct Tick {
    /// The numbers of the head, the left hand, the right hand, the axes, the left grip and the right
    /// grip. A group is `None` if it is unchanged since the previous tick. An absent hand or grip is
    /// an empty group.
    pub groups: [Option<Numbers>; GROUPS],
    /// The buttons and the input's other booleans, one per bit.
    pub flags: u8,
    pub commands: Vec<Command>,
    /// A cheap hash of the state. Both hashes are `None` if the step never finished.
    pub quick_hash: Option<u32>,
    /// A hash of the physics state, which the quick hash omits. It is stored once a second.
    #[serde(rename = "hash")]
    pub physics_hash: Option<u64>,
}

/// A [`Tick`] of version 1 or 2, which lacks the last two groups.
#[derive(Serialize, Deserialize)]
pub struct TickWithoutGrips {
    groups: [Option<Numbers>; 4],
    flags: u8,
    commands: Vec<Command>,
    quick_hash: Option<u32>,
    physics_hash: Option<u64>,
}

impl From<TickWithoutGrips> for Tick {
    fn from(tick: TickWithoutGrips) -> Self {
        let TickWithoutGrips { groups, flags, commands, quick_hash, physics_hash } = tick;
        let [head, left, right, axes] = groups;
        // Each chunk starts with no grips, so leaving them unchanged leaves them absent.
        let groups = [head, left, right, axes, None, None];
        Self { groups, flags, commands, quick_hash, physics_hash }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Command {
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
    /// The name hashes of the game-defined actions that are held from this tick on.
    Actions([u32; 8]),
    /// The grip buttons that are down from this tick on.
    Grips([bool; 2]),
    /// Precedes a `Load` whose triangles the recording does not yet hold.
    Geometry(Geometry),
    /// Follows a `Begin`, and gives the stage at which that game starts.
    Stage(u32),
    Reset(u64),
    SnapAngle(f32),
    ShowLessons(bool),
    KnownLessons(u64),
    /// The guest's input from this tick on, or `None` if they leave.
    Guest(Option<Guest>),
}

/// The input of the second seat.
#[derive(Serialize, Deserialize)]
pub struct Guest {
    /// The head's pose, and then the axes. Each is laid out as in a [`Tick`]'s groups.
    pub head: Numbers,
    pub axes: Numbers,
    /// Jump, select, and the two grips.
    pub buttons: [bool; 4],
    /// The name hashes of the game-defined actions that are held.
    pub actions: [u32; 8],
}

/// A group of an input's numbers. It is serialized in the same way as a `Vec`.
pub type Numbers = ArrayVec<f32, 10>;

impl Chunk {
    /// Returns the ticks of a batch of any version, or `None` for another kind of chunk.
    pub fn into_ticks(self) -> Option<Vec<Tick>> {
        match self {
            Self::Ticks(ticks) => Some(ticks),
            Self::TicksWithoutGrips(ticks) => Some(ticks.into_iter().map(Tick::from).collect()),
            _ => None,
        }
    }

    /// Appends the chunk's header and body to `bytes`.
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        // The header depends on the body, so leave room for it and fill it in afterwards.
        bytes.extend([0; CHUNK_HEADER_BYTES]);
        postcard::to_io(self, &mut *bytes).expect("a chunk is plain data");

        let (header, body) = bytes[start..].split_at_mut(CHUNK_HEADER_BYTES);
        // The header is the body's length as a `u32`, and then its checksum as a `u64`.
        header[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
        header[4..].copy_from_slice(&xxh3_64(body).to_le_bytes());
    }

    /// Whether `body` is the valid start of a chunk whose end is missing, as left by a process that
    /// was killed.
    ///
    /// The caller uses this when a chunk's stated length reaches past the end of the file. If the
    /// body is unfinished, the file was truncated. Otherwise the chunk is corrupt.
    pub fn is_unfinished(body: &[u8]) -> bool {
        matches!(postcard::from_bytes::<Self>(body), Err(postcard::Error::DeserializeUnexpectedEnd))
    }
}

impl Model {
    fn new(Measured { kind, model, measurements }: &Measured) -> Self {
        Self {
            kind: kind.clone(),
            model: model.clone(),
            name: measurements.name.clone(),
            bounds: measurements.bounds.map(Into::into),
        }
    }

    fn has_finite_bounds(&self) -> bool {
        self.bounds.as_flattened().iter().all(|number| number.is_finite())
    }

    /// Converts the stored model to the simulation's type. Its triangles are stored separately, so
    /// it has none yet.
    fn into_measured(self) -> Measured {
        let Self { kind, model, name, bounds } = self;
        let measurements = Measurements { name, bounds: bounds.map(Vec3::from), geometry: None };
        Measured { kind, model, measurements }
    }
}

impl Scene {
    /// The stored form of a scene: its name, its text and the bounds of its models.
    pub fn new(Origin { name, text, models }: &Origin) -> Self {
        let models = models.iter().map(Model::new).collect();
        Self { name: name.clone(), text: text.clone(), models }
    }

    /// Rebuilds the simulation's scene, taking its models' triangles from `known_geometry`.
    pub fn build(
        self,
        registry: &Registry,
        known_geometry: &KnownGeometry,
    ) -> Result<Arc<sim::Scene>, String> {
        if !self.models.iter().all(Model::has_finite_bounds) {
            return Err("a model's size is not a number".into());
        }

        let models = self
            .models
            .into_iter()
            .flat_map(|model| known_geometry.with_and_without_triangles(model.into_measured()))
            .collect();
        let origin = Origin { name: self.name, text: self.text, models };
        origin.build(registry).map(Arc::new).map_err(|error| error.to_string())
    }
}
