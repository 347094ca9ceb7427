//! Interpolates the world between its last two ticks, for drawing.

use glam::Vec3;
use onigokko_world::player::guest::{Seat, SeenBy};
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::{DT, Id, Pose, Previous, Scratch, Sim};

use super::viewer::{Viewer, Viewpoint};

/// The world at the moment that a frame shows.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// The simulation after the latest tick.
    pub sim: &'a Sim,
    /// The interpolation factor: 0 at the previous tick, and 1 at the latest.
    pub blend: f32,
    /// The pose of the viewer's play space in the world.
    pub world_from_play: Pose,
    /// The viewer's head, in the world.
    pub head: Pose,
    /// Whether the picture fills the viewer's field of view, as in a headset.
    pub immersed: bool,
    /// Whom the picture is for.
    pub viewpoint: Viewpoint,
    /// Whether live input drives the game, so that the viewer can grab the object they look at.
    pub(super) has_live_input: bool,
    /// The player's multiplier on the size of labels, banners and captions.
    pub text_size: f32,
    /// The objects in the left and the right hand.
    held: [Option<HeldObject>; 2],
}

/// A held object. It is drawn at the latest tracked hand pose, so that it does not lag behind.
#[derive(Clone, Copy)]
struct HeldObject {
    id: Id,
    /// The world pose at which the latest hand poses would put the object.
    in_hand: Pose,
    /// 1 while the object follows the hand freely, down to 0 while something holds it back.
    freedom: f32,
}

impl<'a> Moment<'a> {
    /// Captures the world as `viewer` sees it in this frame.
    ///
    /// The hands are tracked more recently than the last tick was simulated. So for each held
    /// object, this also computes the pose at which the newest hand poses would put it.
    pub(super) fn new(sim: &'a Sim, viewer: &Viewer) -> Self {
        let &Viewer { blend, world_from_play, immersed, viewpoint, .. } = viewer;
        let head = world_from_play * viewer.head;
        let held = [Side::Left, Side::Right].map(|side| {
            // `live_hands` is `None` in a replay or a screenshot, which draws the simulated pose.
            let hands = viewer.live_hands?.map(|hand| hand.map(|pose| world_from_play * pose));
            let hold = Hold::of(sim.world(), side)?;
            let in_hand = hold.unobstructed_pose(sim.world(), head, hands)?;
            Some(HeldObject { id: hold.id, in_hand, freedom: hold.freedom })
        });
        let has_live_input = viewer.live_hands.is_some();
        let text_size = viewer.intensities.text_size;
        Self {
            sim,
            blend,
            world_from_play,
            head,
            immersed,
            viewpoint,
            has_live_input,
            text_size,
            held,
        }
    }

    /// Whether this picture may show the entity `id`. One that is `seen_by` the other seat may not.
    /// A spectator sees what the player does.
    pub fn shows(&self, id: Id) -> bool {
        let own_seat = if self.viewpoint == Viewpoint::Guest { Seat::Guest } else { Seat::Player };
        self.sim.world().get(id).is_none_or(|SeenBy(seat)| seat == own_seat)
    }

    /// A copy of every `C` whose entity this picture [may show](Self::shows), with the entity's id.
    pub fn all_shown<C: Clone + Send + Sync + 'static>(&self) -> Scratch<(Id, C)> {
        let mut all = self.sim.world().all::<C>();
        all.retain(|&(id, _)| self.shows(id));
        all
    }

    /// The world pose at which an entity is drawn.
    pub fn pose(&self, id: Id) -> Pose {
        let world = self.sim.world();
        self.interpolate_pose(id, world.get(id).as_ref(), world.pose(id))
    }

    /// The world pose at which the entity `id` is drawn, between its `previous` pose and its pose
    /// `now`, at the latest tick. This is [`Self::pose`] for a caller that has already fetched
    /// those components.
    #[inline(always)]
    pub(super) fn interpolate_pose(&self, id: Id, previous: Option<&Previous>, now: Pose) -> Pose {
        let simulated = previous.map_or(now, |Previous(before)| Pose {
            pos: before.pos.lerp(now.pos, self.blend),
            // One tick's rotation is too small to need a slerp, and most of a horde does not turn.
            rot: if before.rot == now.rot { now.rot } else { before.rot.lerp(now.rot, self.blend) },
        });
        // A held object is drawn at the newest hand pose. The more an obstacle holds it back, the
        // closer it is drawn to its simulated pose.
        match self.held_object(id) {
            Some(held) => held.in_hand.lerp(simulated, 1.0 - held.freedom),
            None => simulated,
        }
    }

    /// The world position at which the entity `id` is drawn, between its `previous` position and
    /// `now`. It is a cheaper [`Self::interpolate_pose`] that skips the rotation.
    #[inline(always)]
    pub(super) fn interpolate_position(
        &self,
        id: Id,
        previous: Option<&Previous>,
        now: Vec3,
    ) -> Vec3 {
        let simulated = previous.map_or(now, |Previous(before)| before.pos.lerp(now, self.blend));
        match self.held_object(id) {
            // A held object is drawn in the hand while its `freedom` is 1. That falls to 0, which
            // gives the simulated position, while an obstacle holds the object back.
            Some(held) => held.in_hand.pos.lerp(simulated, 1.0 - held.freedom),
            None => simulated,
        }
    }

    #[inline(always)]
    fn held_object(&self, id: Id) -> Option<&HeldObject> {
        self.held.iter().flatten().find(|held| held.id == id)
    }

    /// The world pose of the simulated player's head. This differs from the field `head` when a
    /// spectator watches with a free camera, because that field is then the spectator's head.
    pub fn player_head(&self) -> Pose {
        world_from_play(self.sim, self.blend) * self.sim.world().player().play_from_head
    }

    /// Seconds since the run began.
    pub fn clock(&self) -> f32 {
        self.seconds(self.sim.tick() as u32)
    }

    /// Converts an age in `ticks`, as of the latest tick, into seconds at this moment. The moment
    /// is `1 - blend` of a tick earlier than the latest tick, so that much is subtracted.
    pub fn seconds(&self, ticks: u32) -> f32 {
        (ticks as f32 - 1.0 + self.blend).max(0.0) * DT
    }
}

/// The pose of the play space in the world, interpolated between the last two ticks.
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
            let mut sim = Sim::new(scene.unwrap().into(), 0);
            let mut pacer = Pacer::default();
            let mut input = Input::default();
            input.controls.walk = Vec2::Y;
            input.controls.buttons.grab = [false, true];

            let mut hand_from_thing = None;
            for frame in 0..rate * 2 {
                let swing = 1.0 - ((frame - 5).max(0) as f32 * 8.0 / rate as f32).cos();
                let pose = Pose::new(vec3(swing * 0.3, 1.25, -0.6), swing, 0.0);
                input.right = Some(Hand { pose, ..Hand::default() });
                pacer.frame(Duration::from_secs(1) / rate as u32, input.clone(), |input| {
                    sim.step(&input)
                });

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
