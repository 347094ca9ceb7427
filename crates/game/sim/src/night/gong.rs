//! The gong, which the player strikes to end a gathering early.

use serde::{Deserialize, Serialize};

use super::progress::Night;
use crate::behaviour::ball::Ball;
use crate::kinds::Gong;
use crate::{Id, Pose, Tick, World, ticks};

/// A ball within this many metres strikes the gong. One that has just bounced off is still this
/// near.
const BALL_REACH: f32 = 0.25;
/// A hand within this many metres strikes the gong.
const HAND_REACH: f32 = 0.08;
/// The gong is ignored for this long after a gathering begins, so that a ball that is still in the
/// air from the watch does not count.
const IGNORED_TICKS: u32 = ticks(3.0);
/// The time from striking the gong until the watch begins.
const COUNTDOWN_TICKS: u32 = ticks(3.0);

/// Event: the player struck the gong `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Readied {
    pub id: Id,
}

impl Night {
    /// Cuts the gathering down to a short countdown if a ball or a hand strikes a gong.
    pub(super) fn end_gathering_on_gong(
        &mut self,
        Tick { world, intent, events, .. }: &mut Tick<'_>,
    ) {
        if self.ticks_in_stage < IGNORED_TICKS {
            return;
        }
        let is_counting_down = self.ticks_in_stage + COUNTDOWN_TICKS >= self.gather_ticks;
        if is_counting_down {
            return;
        }

        let balls = world.all::<Ball>().into_iter().map(|(id, _)| (world.pose(id), BALL_REACH));
        let hands =
            [intent.left, intent.right].into_iter().flatten().map(|hand| (hand, HAND_REACH));
        let gongs = world.ids_where::<&Gong>(|_| true);
        let struck = balls
            .chain(hands)
            .find_map(|(striker, reach)| gong_within_reach(world, &gongs, striker, reach));

        if let Some(id) = struck {
            self.gather_ticks = self.ticks_in_stage + COUNTDOWN_TICKS;
            events.push(Readied { id });
        }
    }
}

/// The first of `gongs` that is level with `striker` and within `reach` metres of it.
fn gong_within_reach(world: &World, gongs: &[Id], striker: Pose, reach: f32) -> Option<Id> {
    let gong = gongs.iter().filter_map(|&id| world.solid(id)).find(|gong| {
        gong.distance_to(striker.spot()) <= reach
            && (gong.bottom..gong.top).contains(&striker.pos.y)
    })?;
    Some(gong.id)
}
