//! An empty hand pushes loose things. It has no body: what it is inside, it passes through.

use glam::Vec3;

use super::reach::is_on_this_side;
use crate::activity::State;
use crate::player::on_foot::OnFoot;
use crate::space::{Body, Category, Mask, Motion};
use crate::{DT, Id, World};

/// Of the fingertip, in metres.
const RADIUS: f32 = 0.025;
/// In newtons.
const STRENGTH: f32 = 120.0;
/// Metres a second. A slower hand is reaching for a thing, and a faster one is striking it.
const STRIKING: f32 = 2.0;
/// Metres from the hand within which a thing that it has reached into does not run on ahead of it.
const CLING: f32 = 0.08;

/// `touched` is what the hand last pushed gently, and which way. Gives that as it now is.
pub(super) fn nudge(
    world: &mut World,
    head: Vec3,
    [from, to]: [Vec3; 2],
    touched: Option<(Id, Vec3)>,
) -> Option<(Id, Vec3)> {
    let pushed = (from != to).then(|| push(world, head, [from, to])).flatten();
    let (id, way) = pushed.or(touched).filter(|_| from.distance(to) < STRIKING * DT)?;
    let is_loose = world.activity(id).state != State::HELD && !world.is_jointed(id);
    let (body, pose, physics) =
        (world.get::<Body>(id).filter(|_| is_loose)?, world.pose(id), &mut world.space.physics);
    if pushed.is_none() {
        let centre = pose.transform(physics.centre_of_mass(body));
        physics.nudge(body, centre, -way, -(to - from).dot(way).max(0.0) / DT, STRENGTH);
    }
    let goes_on = pushed.is_some() || physics.velocity(body)[0].dot(way) > 0.01;
    // Only what slides is held back; nothing is kept from falling.
    let way = way.with_y(0.0).try_normalize()?;
    (goes_on && physics.nearest_point(body, pose, to).distance(to) < CLING).then_some((id, way))
}

fn push(world: &mut World, head: Vec3, [from, to]: [Vec3; 2]) -> Option<(Id, Vec3)> {
    let loose = world.cast_ball(from, to, RADIUS, Mask::ALL.without(&[Category::PLAYER]), false);
    let (hit, body) = loose.and_then(|hit| Some((hit, world.get::<Body>(hit.id)?)))?;
    // Pushing what one stands on would move the hand, and so push it again.
    let is_underfoot = world.get::<OnFoot>(Id::PLAYER).is_some_and(|it| it.ground == Some(hit.id));
    if body.motion != Motion::Dynamic || is_underfoot {
        return None;
    }
    let touching = from.move_towards(to, hit.distance);
    let point = world.space.physics.nearest_point(body, world.pose(hit.id), touching);
    let (way, gap) = (point - touching).normalize_and_length();
    (gap > 1e-4 && is_on_this_side(world, head, touching, Some(hit.id))).then(|| {
        // It also makes up what it has sunk in, or a thing that drags would soon be passed through.
        let speed = ((to - from).dot(way) + (RADIUS - gap).max(0.0) / 4.0) / DT;
        world.space.physics.nudge(body, point, way, speed, STRENGTH);
        (hit.id, way)
    })
}
