//! Saving, restoring and hashing the whole simulation.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::activity::Activity;
use crate::behaviour::{
    ball, blows, car, cargo, fall, flame, follow, health, shield, spirit, stomp, wander,
};
use crate::night::Sent;
use crate::player::{Player, bell, on_foot, panel, quiver, teleport, thrower};
use crate::sim::Ledger;
use crate::space::route::Routes;
use crate::space::{Body, Contacts, Physics};
use crate::spawn::Source;
use crate::{Id, Pose, Previous, Scene, Sim, World};

#[derive(Debug, thiserror::Error)]
#[error("the saved simulation is damaged, or from another version")]
pub struct SnapshotError;

/// Declares `Components`: a column for each type, with its rows in id order.
macro_rules! components {
    ($($column:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        struct Components { $($column: Vec<(Id, $type)>,)* }

        impl Components {
            fn of(world: &World) -> Self {
                let components = Self { $($column: world.all(),)* };
                let listed = 0 $(+ components.$column.len())*;
                debug_assert_eq!(listed, world.component_count(), "a component type is not listed here");
                components
            }

            fn into_world(self, physics: Physics) -> World {
                let mut world = World::new(physics);
                self.sources.iter().for_each(|&(id, _)| world.spawn(id, ()));
                $(self.$column.into_iter().for_each(|(id, component)| world.set(id, component));)*
                world
            }
        }
    };
}

components! {
    sources: Source,
    poses: Pose,
    previous: Previous,
    starts: fall::Start,
    activities: Activity,
    bodies: Body,
    contacts: Contacts,
    players: Player,
    on_foot: on_foot::OnFoot,
    teleports: teleport::Teleport,
    throwers: thrower::Thrower,
    bells: bell::Bell,
    panels: panel::Panel,
    wrists: panel::Wrist,
    cars: car::Car,
    followers: follow::Follow,
    spirits: spirit::Spirit,
    wanderers: wander::Wander,
    health: health::Health,
    balls: ball::Ball,
    quivers: quiver::Quiver,
    blows: blows::Blows,
    stomps: stomp::Stomp,
    shields: shield::Shield,
    flames: flame::Flame,
    cargoes: cargo::Cargo,
    lenders: cargo::Lends,
    offerings: cargo::Offering,
    sent: Sent,
}

impl Sim {
    /// The whole state, scene included. Only the same version of this crate can restore it.
    pub fn save(&self) -> Vec<u8> {
        let state = (&self.scene, &self.ledger, Components::of(&self.world), &self.world.physics);
        let mut bytes = encode(&state);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn restore(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (state, _) = (bytes.split_last_chunk())
            .filter(|&(state, &checksum)| xxh3_64(state) == u64::from_le_bytes(checksum))
            .ok_or(SnapshotError)?;
        let (scene, ledger, components, physics): (Arc<Scene>, Ledger, Components, Physics) =
            postcard::from_bytes(state).map_err(|_| SnapshotError)?;
        Ok(Self {
            scene,
            ledger,
            world: components.into_world(physics),
            events: Vec::new(),
            routes: Routes::default(),
        })
    }

    /// A hash of only the player and what moves: cheap enough to take every tick.
    pub fn glance(&self) -> u32 {
        let world = &self.world;
        let moving: Vec<_> = world
            .all::<Activity>()
            .into_iter()
            .map(|(id, activity)| (id, activity, world.pose(id)))
            .collect();
        hash(&(&self.ledger, world.player(), moving)) as u32
    }

    /// A hash of all that [`Sim::save`] keeps, bar how things look.
    pub fn hash(&self) -> u64 {
        hash(&(self.scene.digest, &self.ledger, Components::of(&self.world), &self.world.physics))
    }
}

pub(crate) fn hash(value: &impl Serialize) -> u64 {
    xxh3_64(&encode(value))
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the state is plain data")
}
