//! An empty hand pushes loose things. It has no body: what it is inside, it passes through.

use glam::Vec3;

use super::reach::is_on_this_side;
use crate::player::on_foot::OnFoot;
use crate::space::{Body, Category, Mask, Motion};
use crate::{DT, Id, World};

/// Of the fingertip, in metres.
const RADIUS: f32 = 0.025;
/// In newtons.
const STRENGTH: f32 = 120.0;

pub(super) fn nudge(world: &mut World, head: Vec3, [from, to]: [Vec3; 2]) {
    let loose = world.cast_ball(from, to, RADIUS, Mask::ALL.without(&[Category::PLAYER]), false);
    let Some((hit, body)) = loose.and_then(|hit| Some((hit, world.get::<Body>(hit.id)?))) else {
        return;
    };
    // Pushing what one stands on would move the hand, and so push it again.
    let is_underfoot = world.get::<OnFoot>(Id::PLAYER).is_some_and(|it| it.ground == Some(hit.id));
    if body.motion != Motion::Dynamic || is_underfoot {
        return;
    }
    let touching = from.move_towards(to, hit.distance);
    let point = world.space.physics.nearest_point(body, world.pose(hit.id), touching);
    let (way, gap) = (point - touching).normalize_and_length();
    if gap > 1e-4 && is_on_this_side(world, head, touching, Some(hit.id)) {
        // It also makes up what it has sunk in, or a thing that drags would soon be passed through.
        let speed = ((to - from).dot(way) + (RADIUS - gap).max(0.0) / 4.0) / DT;
        world.space.physics.nudge(body, point, way, speed, STRENGTH);
    }
}
