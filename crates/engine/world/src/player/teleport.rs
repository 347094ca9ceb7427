//! Teleporting: aim an arc at the ground, and let go.

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::on_foot::OnFoot;
use crate::control::PUSHED;
use crate::math::lift;
use crate::play_space::carry_to;
use crate::scene::Mover;
use crate::space::character_controller::push_out;
use crate::space::{Body, Mask, STEEPEST};
use crate::{GRAVITY, Id, Movement, Pose, Tick, World};

const SEGMENT_SECONDS: f32 = 0.04;
const MOST_SEGMENTS: usize = 50;
/// How far off a pointing ray may meet the ground and still mean "go there".
const POINTING_REACH: f32 = 8.0;

/// The event of a teleport.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Teleported {
    /// The player.
    pub id: Id,
}

/// On the player while they aim a teleport.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Teleport {
    /// Its points, in the world.
    pub arc: ArrayVec<Vec3, { MOST_SEGMENTS + 1 }>,
    /// Where the feet would land, if the player can stand there.
    pub landing: Option<Vec3>,
    by_pointing: bool,
}

pub(super) fn step(Tick { world, scene, intent, events, .. }: &mut Tick<'_>) {
    let (Some(on_foot), Some(body)) =
        (world.get::<OnFoot>(Id::PLAYER), world.get::<Body>(Id::PLAYER))
    else {
        return;
    };
    let (player, in_the_way) =
        (world.player(), body.blocked_by.union(scene.registry.masks.teleport));
    let aiming = world.remove::<Teleport>(Id::PLAYER);
    let was_pointing = aiming.as_ref().is_some_and(|aiming| aiming.by_pointing);
    let far = intent.aim.pos + intent.aim.forward() * POINTING_REACH;
    let pointed = || trace(world, on_foot, body, in_the_way, [intent.aim.pos, far], true);

    let next = if intent.pointing && intent.pressed.throw {
        Some(pointed()).filter(|aim| aim.landing.is_some())
    } else if was_pointing {
        intent.controls.buttons.throw.then(pointed)
    } else {
        let threshold = if aiming.is_some() { PUSHED / 2.0 } else { PUSHED };
        (player.comfort.movement == Movement::Teleport && intent.controls.walk.y >= threshold).then(
            || {
                let from = intent.left.unwrap_or(intent.aim);
                let arc = (0..=MOST_SEGMENTS).map(|segment| {
                    let time = segment as f32 * SEGMENT_SECONDS;
                    from.pos
                        + (from.forward() * on_foot.teleport_speed - Vec3::Y * GRAVITY * time / 2.0)
                            * time
                });
                trace(world, on_foot, body, in_the_way, arc, false)
            },
        )
    };

    if let Some(next) = next {
        if next.by_pointing {
            intent.swallow(|buttons| &mut buttons.throw);
        }
        world.set(Id::PLAYER, next);
    } else if let Some(landing) =
        aiming.and_then(|aiming| aiming.landing).filter(|_| !intent.interrupted)
    {
        carry_to(world, Pose::new(landing, player.world_from_head().yaw(), 0.0));
        world.update(Id::PLAYER, OnFoot::stop);
        events.push(Teleported { id: Id::PLAYER });
    }
}

/// Follows `path` to the first thing that it meets.
fn trace(
    world: &World,
    on_foot: OnFoot,
    body: Body,
    in_the_way: Mask,
    path: impl IntoIterator<Item = Vec3>,
    by_pointing: bool,
) -> Teleport {
    let mut arc = ArrayVec::new();
    for to in path {
        let from = arc.last().copied().unwrap_or(to);
        if let Some(hit) = world.cast_ray(from, to, in_the_way) {
            let point = from.move_towards(to, hit.distance);
            let is_ground = hit.normal.xz().length() <= hit.normal.y * STEEPEST
                && hit.distance > 0.0
                && world
                    .get::<Body>(hit.id)
                    .is_some_and(|ground| Mask::SCENERY.has(ground.category));
            arc.push(point);
            let landing = is_ground.then(|| standing_place(world, on_foot, body, point)).flatten();
            return Teleport { arc, landing, by_pointing };
        }
        arc.push(to);
    }
    Teleport { arc, landing: None, by_pointing }
}

/// A place at or just beside `point` with ground underfoot and room for the body.
fn standing_place(world: &World, on_foot: OnFoot, body: Body, point: Vec3) -> Option<Vec3> {
    let walker = on_foot.walker(body);
    let solids = walker.surroundings(world, point, walker.radius);
    let obstacles = walker.obstacles(&solids, point);
    let spot = push_out(point.xz(), walker.radius, &obstacles);
    let is_free = spot.distance(point.xz()) <= walker.radius
        && solids
            .iter()
            .all(|it| it.triangle.is_none() || walker.has_room(&[*it], lift(spot, point.y)))
        && obstacles.iter().all(|obstacle| obstacle.distance_to(spot) > walker.radius * 0.9);
    let (_, top) = walker.ground(&solids, lift(spot, point.y), walker.radius / 2.0)?;
    is_free.then(|| lift(spot, top))
}
