//! The gong that says "ready".

use serde::{Deserialize, Serialize};

use super::progress::Night;
use crate::behaviour::ball::Ball;
use crate::kinds::Gong;
use crate::{Id, Pose, Tick, ticks};

/// Metres. A ball that has just bounced off it is still this near.
const NEAR: f32 = 0.25;
const TOUCHING: f32 = 0.08;
/// A ball that is still in the air from the watch does not count.
const DELAY: u32 = ticks(3.0);
/// What is then left of the gathering.
const LAST_TICKS: u32 = ticks(3.0);

/// The player struck the gong `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Readied {
    pub id: Id,
}

impl Night {
    pub(super) fn end_gathering_on_gong(
        &mut self,
        Tick { world, intent, events, .. }: &mut Tick<'_>,
    ) {
        if self.age < DELAY || self.age + LAST_TICKS >= self.gather_ticks {
            return;
        }
        let balls = world.all::<Ball>().into_iter().map(|(id, _)| (world.pose(id), NEAR));
        let mut strikers =
            balls.chain([intent.left, intent.right].into_iter().flatten().map(|it| (it, TOUCHING)));
        let gongs = world.those::<&Gong>(|_| true);
        let struck = strikers.find_map(|(it, reach): (Pose, f32)| {
            let mut solids = gongs.iter().filter_map(|&id| world.solid(id));
            solids.find(|gong| {
                gong.distance_to(it.spot()) <= reach && (gong.bottom..gong.top).contains(&it.pos.y)
            })
        });
        if let Some(gong) = struck {
            self.gather_ticks = self.age + LAST_TICKS;
            events.push(Readied { id: gong.id });
        }
    }
}
