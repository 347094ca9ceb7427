//! Scenes: from the text of a scene file to checked blueprints.

mod blueprint;
mod entity;
mod fit;
mod heaps;
mod kinds;
mod look;
mod models;
mod tune;
mod unused_keys;

pub use blueprint::{Blueprint, Mover};
pub use fit::FittedModel;
use heaps::Heaps;
pub use look::{Color, Light, Look, Sky, Surface};
use models::Models;
pub use models::{
    BUILT_IN, Measure, Measured, Measurements, ModelFailure, ModelPart, ModelRequest, ROLES,
    Rigging,
};
use onigokko_document::{Error, Fault, Table};
use serde::{Deserialize, Serialize};
pub use tune::{Knob, Tune, Unit};
pub(crate) use tune::{read_component, tuned};

use crate::night::Rules;
use crate::snapshot::hash;
use crate::{Behaviours, Pose, Source};

/// The newest version of the scene format.
pub const VERSION: u64 = 1;
pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_ENTITIES: usize = 100_000;
/// The greatest coordinate or size in metres. Beyond it an `f32` is coarser than a millimetre.
pub const FARTHEST: f32 = 10_000.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scene {
    pub origin: Origin,
    pub sky: Sky,
    /// The player first, then the file's entities in order, and the ball last.
    pub blueprints: Vec<Blueprint>,
    pub models: Vec<Measurements>,
    pub rules: Option<Rules>,
    #[serde(skip)]
    pub(crate) behaviours: Behaviours,
    /// A hash of all in it that can affect the simulation.
    pub(crate) digest: u64,
}

/// All that a scene was made from. Recordings keep this, since it outlasts changes to the game.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub name: String,
    pub text: String,
    pub models: Vec<Measured>,
}

/// Where a scene's text is. Keys that do nothing are refused only where they can be mended.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    InAFile,
    InARecording,
}

impl Origin {
    /// Makes the scene again, with no file.
    pub fn build(&self, behaviours: &Behaviours) -> Result<Scene, Error> {
        let measure = &mut |request: ModelRequest<'_>| Ok(request.answer_in(&self.models));
        Scene::parse_from(
            Written::InARecording,
            &self.name,
            self.text.as_bytes(),
            measure,
            behaviours,
        )
    }
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

/// Every kind that a scene can list.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    kinds::KINDS.iter().map(|&(name, _)| name)
}

impl Scene {
    /// Reads a scene file's bytes. `name` is what errors call it.
    pub fn parse(name: &str, bytes: &[u8], measure: Measure<'_>) -> Result<Self, Error> {
        Self::parse_with(name, bytes, measure, &Behaviours::default())
    }

    /// As [`Self::parse`], for a scene whose entities may carry behaviours of your own.
    pub fn parse_with(
        name: &str,
        bytes: &[u8],
        measure: Measure<'_>,
        behaviours: &Behaviours,
    ) -> Result<Self, Error> {
        Self::parse_from(Written::InAFile, name, bytes, measure, behaviours)
    }

    fn parse_from(
        source: Written,
        name: &str,
        bytes: &[u8],
        measure: Measure<'_>,
        behaviours: &Behaviours,
    ) -> Result<Self, Error> {
        onigokko_document::limit(name, bytes, MAX_BYTES)?;
        let mut origin = Origin {
            name: name.to_owned(),
            text: onigokko_document::text(name, bytes)?.into_owned(),
            models: Vec::new(),
        };
        let mut remembered = |request: ModelRequest<'_>| {
            let answer = measure(request)?;
            if let Some(measurements) =
                answer.clone().filter(|_| request.answer_in(&origin.models).is_none())
            {
                origin.models.push(Measured {
                    kind: request.kind.to_owned(),
                    model: request.model.map(str::to_owned),
                    measurements,
                });
            }
            Ok(answer)
        };
        let scene = onigokko_document::read(name, bytes, |table| {
            if source == Written::InAFile {
                table.refuse_empty()?;
            }
            let models = Models { measure: &mut remembered, measured: Vec::new() };
            Self::read(table, models, behaviours, source)
        })?;
        Ok(Self { origin, ..scene })
    }

    /// Where the player starts.
    pub fn start(&self) -> Pose {
        self.blueprints[0].pose
    }

    pub(crate) fn ball(&self) -> Source {
        Source(self.blueprints.len() - 1)
    }

    /// Whether the walk stick has anyone to move. If not, it drives.
    pub fn has_walking(&self) -> bool {
        self.blueprints.iter().any(|blueprint| matches!(blueprint.mover, Some(Mover::OnFoot(_))))
    }

    /// The blueprint of an entity that the scene lists, whether or not it is in the world now.
    pub fn listed(&self, id: crate::Id) -> Option<&Blueprint> {
        crate::spawn::roster(self)
            .find(|&(listed, _)| listed == id)
            .map(|(_, source)| &self.blueprints[source.0])
    }

    fn read(
        table: &mut Table<'_>,
        mut models: Models<'_>,
        behaviours: &Behaviours,
        source: Written,
    ) -> Result<Self, Fault> {
        table.version(VERSION)?;
        let sky = table.optional("sky", |value| value.choice(&Sky::NAMED))?.unwrap_or(Sky::Dusk);
        let entities: Vec<_> =
            table.get("entity").into_iter().flat_map(|list| list.items()).collect();
        let too_many = |fault: Fault| fault.help(format!("a scene holds at most {MAX_ENTITIES}"));
        if let Some(extra) = entities.get(MAX_ENTITIES) {
            return Err(too_many(extra.fault("too many entities")));
        }

        let (mut player, mut blueprints, mut total) = (None, Vec::new(), 0);
        let mut heaps = Heaps::default();
        for value in entities {
            let blueprint =
                value.table(|table| entity::read(table, &mut models, behaviours, source))?;
            total += blueprint.count as usize;
            if total > MAX_ENTITIES {
                return Err(too_many(value.fault("too many entities")));
            }
            heaps.add(&blueprint, value)?;
            if blueprint.kind != "player" {
                blueprints.push(blueprint);
            } else if player.replace(blueprint).is_some() {
                return Err(value.fault("a second player").help("keep one of them"));
            }
        }
        let mut unlisted = |kind, preset| {
            Table::empty(|table| entity::read_over(kind, preset, table, &mut models, behaviours))
        };
        blueprints.insert(0, player.map_or_else(|| unlisted("player", kinds::player()), Ok)?);
        blueprints.push(unlisted("ball", kinds::ball())?);

        let rules = Rules::read(table, &blueprints)?;
        let digest = blueprints.iter().fold(hash(&rules), |before, blueprint| {
            hash(&(before, Blueprint { look: Look::default(), ..blueprint.clone() }))
        });
        Ok(Self {
            origin: Origin::default(),
            sky,
            blueprints,
            models: models.measured,
            rules,
            behaviours: behaviours.clone(),
            digest,
        })
    }
}
