//! The world between two ticks.

use glam::Vec3;
use onigokko_world::player::hands::Side;
use onigokko_world::{DT, Id, Pose, Previous, Sim};

use super::viewer::Viewer;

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
    /// Someone is playing it now, and so can take what the head looks at.
    pub(super) is_live: bool,
    /// What is held, where the newest hands want it, and how free it is to be there.
    pub(super) held: [Option<(Id, Pose, f32)>; 2],
}

impl<'a> Moment<'a> {
    pub(super) fn new(sim: &'a Sim, viewer: &Viewer) -> Self {
        let &Viewer { blend, world_from_play, immersed, .. } = viewer;
        let head = world_from_play * viewer.head;
        let held = [Side::Left, Side::Right].map(|side| {
            let hands = viewer.live_hands?.map(|hand| hand.map(|it| world_from_play * it));
            let hold = sim.world().hold(side)?;
            Some((hold.id, sim.world().held_pose(hold.id, head, hands)?, hold.freedom))
        });
        Self {
            sim,
            blend,
            world_from_play,
            head,
            immersed,
            is_live: viewer.live_hands.is_some(),
            held,
        }
    }

    /// Where an entity is drawn.
    pub fn pose(&self, id: Id) -> Pose {
        self.between(id, self.sim.world().get(id).as_ref(), self.sim.world().pose(id))
    }

    /// A tick's turn is too small to need a true arc.
    #[inline(always)]
    pub(super) fn between(&self, id: Id, previous: Option<&Previous>, now: Pose) -> Pose {
        let pose = previous.map_or(now, |Previous(before)| Pose {
            pos: before.pos.lerp(now.pos, self.blend),
            // Most of a horde does not turn in a tick.
            rot: if before.rot == now.rot { now.rot } else { before.rot.lerp(now.rot, self.blend) },
        });
        match self.held.iter().flatten().find(|it| it.0 == id) {
            Some(&(_, in_hand, freedom)) => in_hand.lerp(pose, 1.0 - freedom),
            None => pose,
        }
    }

    /// That of [`Self::between`], for less.
    #[inline(always)]
    pub(super) fn position(&self, id: Id, previous: Option<&Previous>, now: Vec3) -> Vec3 {
        let own = previous.map_or(now, |Previous(before)| before.pos.lerp(now, self.blend));
        let held = self.held.iter().flatten().find(|it| it.0 == id);
        held.map_or(own, |&(_, in_hand, freedom)| in_hand.pos.lerp(own, 1.0 - freedom))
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use glam::{Vec2, vec3};
    use onigokko_world::{Hand, Input, Pacer, Registry, Sandbox, Scene};

    use super::*;
    use crate::input::prompts::{Device, Prompts};

    #[test]
    fn a_free_held_thing_is_drawn_at_the_newest_hand_at_any_rate_even_on_a_walk() {
        let text = b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [40, 1, 40] },
            { kind = 'block', pos = [0, 1.2, -0.6], size = [0.1, 0.1, 0.1], grab = true }]";
        for rate in [72, 90, 120] {
            let scene =
                Scene::parse_with("it", text, &mut |_| Ok(None), &Registry::of::<Sandbox>());
            let (mut sim, mut pacer, mut input) =
                (Sim::new(scene.unwrap().into(), 0), Pacer::default(), Input::default());
            (input.controls.walk, input.controls.buttons.grab) = (Vec2::Y, [false, true]);
            let mut hand_from_thing = None;
            for frame in 0..rate * 2 {
                let swing = 1.0 - ((frame - 5).max(0) as f32 * 8.0 / rate as f32).cos();
                let pose = Pose::new(vec3(swing * 0.3, 1.25, -0.6), swing, 0.0);
                input.right = Some(Hand { pose, ..Hand::default() });
                pacer
                    .frame(Duration::from_secs(1) / rate as u32, input.clone(), |it| sim.step(&it));

                let viewer = Viewer {
                    blend: pacer.blend(),
                    world_from_play: world_from_play(&sim, pacer.blend()),
                    live_hands: Some([None, Some(pose)]),
                    ..Viewer::player(
                        &sim,
                        Prompts::new(
                            Device::Gamepad,
                            &Default::default(),
                            crate::app::for_tests().catalogue.messages(Default::default()),
                        )
                        .into(),
                    )
                };
                let drawn = (viewer.world_from_play * pose).inverse()
                    * Moment::new(&sim, &viewer).pose(Id(3));
                if frame > rate / 4 {
                    let first = *hand_from_thing.get_or_insert(drawn);
                    assert!(
                        drawn.pos.distance(first.pos) < 1e-5
                            && drawn.rot.abs_diff_eq(first.rot, 1e-5),
                        "{rate} Hz"
                    );
                }
            }
        }
    }
}
