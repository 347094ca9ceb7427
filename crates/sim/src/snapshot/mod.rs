//! Saving, restoring and hashing the whole simulation.

mod description;
mod rules_3;

use std::sync::Arc;

use hecs::Component;
pub use rules_3::describe_rules_3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::activity::Activity;
use crate::behaviour::{
    ball, blows, car, cargo, fall, flame, follow, health, shield, spirit, stomp, wander,
};
use crate::extension::Packed;
use crate::night::Sent;
use crate::player::{Player, bell, on_foot, panel, quiver, teleport, thrower};
use crate::sim::Ledger;
use crate::space::{Body, Contacts, Physics};
use crate::spawn::Source;
use crate::{Behaviours, Id, Pose, Previous, Scene, Scratch, Sim, World};

/// A world keeps a slot for each id. A run gives out a few a second, so this is weeks of play.
const LARGEST_ID: u32 = 1 << 24;

#[derive(Debug, thiserror::Error)]
#[error("the saved simulation is damaged, or from another version")]
pub struct SnapshotError;

/// Declares `Components`: a column for each type, with its rows in id order.
macro_rules! components {
    ($($column:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        struct Components { $($column: Vec<(Id, $type)>,)* extensions: Vec<Vec<(Id, Packed)>> }

        impl Components {
            fn of(world: &World, behaviours: &Behaviours) -> Self {
                let extensions = behaviours.0.iter().map(|it| (it.pack)(world)).collect();
                let all = Self { $($column: world.all().to_vec(),)* extensions };
                let listed = all.extensions.iter().map(Vec::len).sum::<usize>() $(+ all.$column.len())*;
                debug_assert_eq!(listed, world.component_count(), "a component is neither listed here nor a `Behaviour`");
                all
            }

            fn hash(world: &World) -> impl Iterator<Item = u64> {
                [$(hash_column::<$type>(world),)*].into_iter()
            }

            /// Lays each of a description's columns over the entities, which are already there.
            fn overlay(world: &mut World, columns: &serde_json::Value) -> Option<()> {
                $(description::overlay_column::<$type>(world, &columns[stringify!($column)])?;)*
                Some(())
            }

            fn into_world(self, physics: Physics, behaviours: &Behaviours) -> Option<World> {
                let mut world = World::new(physics);
                self.sources.iter().try_for_each(|&(id, _)| (id.0 <= LARGEST_ID).then(|| world.spawn(id, ())))?;
                $(self.$column.into_iter().for_each(|(id, component)| world.set(id, component));)*
                for (behaviour, column) in behaviours.0.iter().zip(&self.extensions) {
                    column.iter().try_for_each(|(id, bytes)| (behaviour.attach)(&mut world, *id, bytes))?;
                }
                world.index_bodies();
                (behaviours.0.len() == self.extensions.len()).then_some(world)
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
    /// The whole state, scene included. Only the same version of this crate can restore it; a
    /// [description](Self::describe) is for all later ones.
    pub fn save(&self) -> Vec<u8> {
        let state = (
            &self.scene,
            &self.ledger,
            Components::of(&self.world, &self.scene.behaviours),
            &self.world.space.physics,
        );
        let mut bytes = encode(&state);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn restore(bytes: &[u8]) -> Result<Self, SnapshotError> {
        Self::restore_with(bytes, &Behaviours::default())
    }

    /// `behaviours` must be those that its scene was parsed with.
    pub fn restore_with(bytes: &[u8], behaviours: &Behaviours) -> Result<Self, SnapshotError> {
        let (state, _) = (bytes.split_last_chunk())
            .filter(|&(state, &checksum)| xxh3_64(state) == u64::from_le_bytes(checksum))
            .ok_or(SnapshotError)?;
        let (scene, ledger, components, physics): (Scene, Ledger, Components, Physics) =
            postcard::from_bytes(state).map_err(|_| SnapshotError)?;
        Ok(Self {
            scene: Arc::new(Scene { behaviours: behaviours.clone(), ..scene }),
            ledger,
            world: components.into_world(physics, behaviours).ok_or(SnapshotError)?,
            events: Vec::new(),
            march: follow::March::default(),
        })
    }

    /// A hash of only the player and what moves: cheap enough to take every tick.
    pub fn glance(&self) -> u32 {
        let row = |(id, activity, pose): (&Id, &Activity, &Pose)| {
            let ([x, y, z], [i, j, k, w]) = (pose.pos.to_array(), pose.rot.to_array());
            let numbers = [x, y, z, i, j, k, w, activity.last_step].map(|it| (it + 0.0).to_bits());
            let words = [numbers, [id.0, activity.state as u32, activity.age, 0, 0, 0, 0, 0]];
            xxh3_64(words.map(|it| it.map(u32::to_le_bytes)).as_flattened().as_flattened())
        };
        let moving = unordered(self.world.query::<(&Id, &Activity, &Pose)>().iter().map(row));
        hash(&(&self.ledger, self.world.player(), moving)) as u32
    }

    /// A hash of all that [`Sim::save`] keeps, bar how things look.
    pub fn hash(&self) -> u64 {
        let extensions = self.scene.behaviours.0.iter().map(|it| (it.hash)(&self.world));
        let columns: Scratch<_> = Components::hash(&self.world).chain(extensions).collect();
        hash(&(self.scene.digest, &self.ledger, &columns[..], &self.world.space.physics))
    }
}

pub(crate) fn hash_column<C: Component + Serialize>(world: &World) -> u64 {
    let mut bytes = Scratch::default();
    unordered(world.query::<(&Id, &C)>().iter().map(|row| hash_in(&mut bytes, &row)))
}

/// Joins the hashes of rows that each hold their id, so that they need no sorting.
fn unordered(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

pub(crate) fn hash(value: &impl Serialize) -> u64 {
    hash_in(&mut Scratch::default(), value)
}

fn hash_in(bytes: &mut Scratch<u8>, value: &impl Serialize) -> u64 {
    bytes.clear();
    postcard::serialize_with_flavor(value, OneZero(bytes)).expect("the state is plain data");
    xxh3_64(bytes)
}

/// Writes −0 as 0, since `min` and `max` give either, by processor. No varint or text has its bytes.
struct OneZero<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for OneZero<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            [0, 0, 0, 0x80] | [0, 0, 0, 0, 0, 0, 0, 0x80] => {
                self.0.resize(self.0.len() + bytes.len(), 0)
            }
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the state is plain data")
}

#[cfg(test)]
mod tests {
    use super::hash;

    #[test]
    fn a_zeros_sign_is_not_hashed_and_any_other_numbers_is() {
        assert_eq!(hash(&(-0.0_f32, -0.0_f64)), hash(&(0.0_f32, 0.0_f64)));
        assert_ne!(hash(&-1e-45_f32), hash(&1e-45_f32));
    }
}
