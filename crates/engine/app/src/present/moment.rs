//! The world between two ticks.

use onigokko_world::{DT, Id, Pose, Previous, Sim};

/// The world at the moment that a frame shows.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// As the last tick left it.
    pub sim: &'a Sim,
    /// How far it is from the tick before the last to the last.
    pub blend: f32,
    /// Where the viewer's play space lies.
    pub world_from_play: Pose,
    /// The viewer's head, in the world.
    pub head: Pose,
    /// The picture fills their view, as in a headset.
    pub immersed: bool,
}

impl Moment<'_> {
    /// Where an entity is drawn.
    pub fn pose(&self, id: Id) -> Pose {
        self.between(self.sim.world().get(id).as_ref(), self.sim.world().pose(id))
    }

    /// A tick's turn is too small to need a true arc.
    pub(super) fn between(&self, previous: Option<&Previous>, now: Pose) -> Pose {
        previous.map_or(now, |Previous(before)| Pose {
            pos: before.pos.lerp(now.pos, self.blend),
            rot: before.rot.lerp(now.rot, self.blend),
        })
    }

    /// Unlike `head`, it is not the watcher's when the camera is free.
    pub fn player_head(&self) -> Pose {
        world_from_play(self.sim, self.blend) * self.sim.world().player().play_from_head
    }

    /// Seconds since the run began.
    pub fn clock(&self) -> f32 {
        self.seconds(self.sim.tick() as u32)
    }

    /// The seconds since something that is `ticks` old at the last tick.
    pub fn seconds(&self, ticks: u32) -> f32 {
        (ticks as f32 - 1.0 + self.blend).max(0.0) * DT
    }
}

/// The play space's place in the world, between the last two ticks.
pub fn world_from_play(sim: &Sim, blend: f32) -> Pose {
    let player = sim.world().player();
    player.previous_world_from_play.lerp(player.world_from_play, blend)
}
