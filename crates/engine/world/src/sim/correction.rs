//! Keeps the replay of an old recording on the course that its samples show.

use glam::Vec3;
use serde::Deserialize;

use super::step::Sim;
use crate::activity::State;
use crate::player::teleport_player;
use crate::space::{Body, Motion};
use crate::{Id, Pose, joint};

/// An entity is put back once it is more than this many metres from its recorded position.
const TOLERANCE: f32 = 0.03;
/// A body that is slower than this, in m/s, is at rest.
const RESTING_SPEED: f32 = 0.05;

#[derive(Deserialize)]
struct SampledEntity {
    id: Id,
    pose: Pose,
}

impl Sim {
    /// Moves the player, and the scene's own loose bodies that are at rest, to where a recording's
    /// `sample` of this tick has them.
    ///
    /// A recording that was made under other rules drifts from its course, until its inputs miss what
    /// they were aimed at. This keeps it near enough for its deeds to be recognised. The run then no
    /// longer follows from its inputs, so it must not be recorded.
    #[doc(hidden)]
    pub fn steer_towards_sample(&mut self, sample: &[u8]) {
        let Some(sample) = self.read_sample(sample) else { return };
        let entities = sample["entities"].as_array().into_iter().flatten();
        // Entities that were spawned later may have had other ids in the recorded run.
        let last_listed = self.scene.listed().last().map_or(Id::PLAYER, |(id, _)| id);

        for SampledEntity { id, pose } in
            entities.filter_map(|entity| SampledEntity::deserialize(entity).ok())
        {
            let Some(now) = self.world.get::<Pose>(id).filter(|_| id <= last_listed) else {
                continue;
            };
            if !is_plausible(pose) || now.pos.distance(pose.pos) <= TOLERANCE {
                continue;
            }
            if id == Id::PLAYER {
                teleport_player(&mut self.world, Pose { pos: pose.pos, ..now });
            } else if self.is_loose_and_at_rest(id) {
                self.world.place(id, pose);
            }
        }
    }

    fn is_loose_and_at_rest(&self, id: Id) -> bool {
        let world = &self.world;
        world.get::<Body>(id).is_some_and(|body| body.motion == Motion::Dynamic)
            && !joint::is_jointed(world, id)
            && world.activity(id).state != State::HELD
            && world.velocity(id).length() < RESTING_SPEED
    }
}

/// Whether a pose from a file is one that a scene could have.
fn is_plausible(pose: Pose) -> bool {
    pose.rot.is_normalized() && pose.pos.abs().cmplt(Vec3::splat(crate::scene::FARTHEST)).all()
}
