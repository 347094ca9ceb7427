//! The state in which a recorded run starts, and whether this build can replay the run exactly.

use std::sync::Arc;

use onigokko_world::{ENGINE_RULES, Registry, Scene, Sim};

use super::geometry::KnownGeometry;
use super::wire::{Chunk, Header};

const BAD_SNAPSHOT: &str = "its snapshot is damaged";

/// The versions of the game's and the engine's simulation rules. Hashes can be compared only between
/// runs that have the same versions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RulesVersion {
    game: u32,
    engine: u32,
}

/// The state in which a recorded run starts.
#[derive(Clone)]
pub struct Start {
    /// The simulation's random seed.
    pub seed: u64,
    /// The starting scene.
    pub scene: Arc<Scene>,
    /// The number of ticks that had run before recording began.
    pub tick: u64,
    /// The rules version of the build that made the recording.
    pub rules: RulesVersion,
    /// The reason why this build may not reproduce the recorded hashes, or `None` if it should.
    pub why_inexact: Option<String>,
    state: State,
}

#[derive(Clone)]
enum State {
    /// The scene's initial state, at tick 0.
    Fresh,
    /// A later state, restored bit for bit.
    Snapshot(Vec<u8>),
    /// A later state, restored with every entity in the right place but not bit for bit.
    Description(String),
}

impl Start {
    /// Builds the starting state from a recording's first chunk, and adds that chunk's collision
    /// triangles to `known_geometry`. Fails if the chunk is damaged, or is from another game.
    pub(super) fn read(
        chunk: Chunk,
        known_geometry: &mut KnownGeometry,
        registry: &Registry,
    ) -> Result<Self, String> {
        let header = header_of(chunk, registry)?;
        if header.game != registry.game {
            // The name comes from the file, so it is cut to 100 characters and escaped.
            let game = onigokko_document::printable(format_args!("{:.100}", header.game));
            let own = registry.game;
            return Err(format!("it is a recording of the game `{game}`, and this is `{own}`"));
        }

        for geometry in header.geometry {
            known_geometry.add_stored(geometry)?;
        }
        let scene = header.scene.build(registry, known_geometry)?;
        let rules = RulesVersion { game: header.rules, engine: header.engine_rules };
        // The reason why this build may not reproduce the recorded hashes, if there is one.
        let mut why_inexact = rules.difference_from(registry);

        // A run that starts after tick 0 stores its state in two forms. The snapshot is exact, but
        // is valid only under the same rules version. The description is approximate, and is the
        // fallback.
        let snapshot = header.snapshot.filter(|_| why_inexact.is_none());
        let restored = snapshot.and_then(|bytes| {
            let sim = Sim::restore(Arc::clone(&scene), &bytes).ok()?;
            Some((State::Snapshot(bytes), sim.tick()))
        });
        let (state, tick) = match (restored, header.description) {
            (Some(restored), _) => restored,
            (None, Some(text)) => {
                why_inexact.get_or_insert("its snapshot is from another build".into());
                let sim = Sim::resume(Arc::clone(&scene), &text).map_err(|_| BAD_SNAPSHOT)?;
                (State::Description(text), sim.tick())
            }
            (None, None) => (State::Fresh, 0),
        };
        // No real run lasts 2³² ticks, so such a tick can only come from damage.
        if tick != header.tick || tick > u64::from(u32::MAX) {
            return Err(BAD_SNAPSHOT.into());
        }
        Ok(Self { seed: header.seed, scene, tick, rules, why_inexact, state })
    }

    /// Creates the simulation in its starting state.
    pub fn sim(&self) -> Sim {
        self.sim_in(Arc::clone(&self.scene)).expect("reading has tried the start")
    }

    /// Creates the simulation in its starting state, with `scene` in place of the recorded scene.
    ///
    /// A run that starts at tick 0 accepts any scene. A run that starts from a saved state needs a
    /// scene that simulates identically to the recorded one, and gives `None` for any other.
    pub fn sim_in(&self, scene: Arc<Scene>) -> Option<Sim> {
        match &self.state {
            State::Fresh => Some(Sim::new(scene, self.seed)),
            _ if scene != self.scene => None,
            State::Snapshot(bytes) => Sim::restore(scene, bytes).ok(),
            State::Description(text) => Sim::resume(scene, text).ok(),
        }
    }
}

impl RulesVersion {
    /// Compares the recorded version numbers of the game's and the engine's simulation with this
    /// build's. Returns a message about the first that differs, or `None` if both match.
    fn difference_from(self, registry: &Registry) -> Option<String> {
        let pairs = [("game", self.game, registry.rules), ("engine", self.engine, ENGINE_RULES)];
        let (owner, recorded, current) =
            pairs.into_iter().find(|(_, recorded, current)| recorded != current)?;
        Some(format!("it was made under {owner} rules {recorded} and these are rules {current}"))
    }
}

/// Extracts the header from a file's first chunk, converting it if the file is of version 1.
///
/// A version 1 file names no game, so it is assumed to be of this one. Its binary snapshot of the
/// state is converted to a description, which is the approximate form that any rules version can
/// read.
fn header_of(chunk: Chunk, registry: &Registry) -> Result<Header, String> {
    match chunk {
        Chunk::Header(header) => Ok(header),
        Chunk::Start { rules, seed, scene, tick, snapshot } => {
            let upgrade =
                |bytes: Vec<u8>| registry.upgrade_snapshot(rules, &bytes).ok_or(BAD_SNAPSHOT);
            Ok(Header {
                game: registry.game.into(),
                rules,
                engine_rules: 0,
                seed,
                scene,
                geometry: Vec::new(),
                tick,
                description: snapshot.map(upgrade).transpose()?,
                snapshot: None,
            })
        }
        Chunk::Ticks(_) | Chunk::TicksWithoutGrips(_) | Chunk::Sample(..) => {
            Err("its beginning is missing".into())
        }
    }
}
