//! Where a recorded run starts, and whether this build can be expected to repeat it exactly.

use std::sync::Arc;

use onigokko_world::{ENGINE_RULES, Registry, Scene, Sim};

use super::wire::{Chunk, Header, KnownGeometry};

const BAD_SNAPSHOT: &str = "its snapshot is damaged";

/// The numbers of the rules that a recording was made under. Hashes can be compared only between runs
/// of the same rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RulesVersion {
    game: u32,
    engine: u32,
}

/// The first moment of a recording.
#[derive(Clone)]
pub struct Start {
    /// Of the game that it starts in.
    pub seed: u64,
    /// What it starts in.
    pub scene: Arc<Scene>,
    /// The number of ticks that had run before.
    pub tick: u64,
    /// What it was made under.
    pub rules: RulesVersion,
    /// Why this build cannot be expected to give its hashes, if it cannot.
    pub why_inexact: Option<String>,
    state: State,
}

#[derive(Clone)]
enum State {
    /// As the scene has it.
    Fresh,
    /// Bit for bit.
    Snapshot(Vec<u8>),
    /// With everything in its place, but not bit for bit.
    Description(String),
}

impl Start {
    /// `chunk` is a recording's first. `known` gains its triangles.
    pub(super) fn read(
        chunk: Chunk,
        known: &mut KnownGeometry,
        registry: &Registry,
    ) -> Result<Self, String> {
        let header = header_of(chunk, registry)?;
        if header.game != registry.game {
            let game = onigokko_document::plain(format_args!("{:.100}", header.game));
            let own = registry.game;
            return Err(format!("it is a recording of the game `{game}`, and this is `{own}`"));
        }
        for geometry in header.geometry {
            known.read(geometry)?;
        }
        let scene = header.scene.build(registry, known)?;
        let rules = RulesVersion { game: header.rules, engine: header.engine_rules };
        let mut why_inexact = rules.difference_from(registry);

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
        if tick != header.tick || tick > u64::from(u32::MAX) {
            return Err(BAD_SNAPSHOT.into());
        }
        Ok(Self { seed: header.seed, scene, tick, rules, why_inexact, state })
    }

    /// The simulation at that moment.
    pub fn sim(&self) -> Sim {
        self.sim_in(Arc::clone(&self.scene)).expect("reading has tried the start")
    }

    /// The same in another scene. `None` if the moment is a snapshot, and `scene` does not play just
    /// as the recorded one does.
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
    fn difference_from(self, registry: &Registry) -> Option<String> {
        let pairs = [("game", self.game, registry.rules), ("engine", self.engine, ENGINE_RULES)];
        let (owner, then, now) = pairs.into_iter().find(|(_, then, now)| then != now)?;
        Some(format!("it was made under {owner} rules {then} and these are rules {now}"))
    }
}

/// Version 1 names no game, and its snapshots have no description.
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
        Chunk::Ticks(_) | Chunk::Sample(..) => Err("its beginning is missing".into()),
    }
}
