//! The gong, which the player strikes to end a gathering early.

use serde::{Deserialize, Serialize};

use crate::behaviour::ball::Ball;
use crate::kinds::Gong;
use crate::player::Intent;
use crate::{Id, Pose, World};

/// A ball within this many metres strikes the gong. One that has just bounced off is still this
/// near.
const BALL_REACH: f32 = 0.25;
/// A hand within this many metres strikes the gong.
const HAND_REACH: f32 = 0.08;

/// Event: the player struck the gong `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Readied {
    pub id: Id,
}

/// The gong that a ball or one of the player's hands is striking, if any.
pub(super) fn struck_gong(world: &World, intent: &Intent) -> Option<Id> {
    // Pair the pose of each ball and each hand with the distance from which it strikes a gong.
    let balls = world.all::<Ball>().into_iter().map(|(id, _)| (world.pose(id), BALL_REACH));
    let hands = [intent.left, intent.right].into_iter().flatten().map(|hand| (hand, HAND_REACH));
    let gongs = world.ids_where::<&Gong>(|_| true);
    balls.chain(hands).find_map(|(striker, reach)| gong_within_reach(world, &gongs, striker, reach))
}

/// The first of `gongs` that is level with `striker` and within `reach` metres of it.
fn gong_within_reach(world: &World, gongs: &[Id], striker: Pose, reach: f32) -> Option<Id> {
    let gong = gongs.iter().filter_map(|&id| world.solid(id)).find(|gong| {
        gong.distance_to(striker.spot()) <= reach
            && (gong.bottom..gong.top).contains(&striker.pos.y)
    })?;
    Some(gong.id)
}
