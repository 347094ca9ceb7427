//! Teleporting. The player aims at the ground and releases the control to go there.
//!
//! They normally aim an arc by pushing the walk stick forward. On a device with too few buttons,
//! they point a straight ray and hold the trigger.

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::on_foot::OnFoot;
use crate::control::PUSHED;
use crate::input::{Intent, teleport_player};
use crate::math::lift;
use crate::scene::Mover;
use crate::space::character_controller::{Walker, push_out};
use crate::space::{Body, Hit, MAX_WALKABLE_GRADIENT, Mask};
use crate::{GRAVITY, Id, Movement, Pose, Tick, World};

/// The flight time that one segment of the arc covers.
const SEGMENT_SECONDS: f32 = 0.04;
const MAX_SEGMENTS: usize = 50;
/// The length in metres of the straight ray.
const POINTING_REACH: f32 = 8.0;

/// The event sent when the player teleports.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Teleported {
    /// The player.
    pub id: Id,
}

/// The component that the player has while they aim a teleport.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Teleport {
    /// The points of the arc or ray, in world space.
    pub arc: ArrayVec<Vec3, { MAX_SEGMENTS + 1 }>,
    /// Where the feet would land, or `None` if the player cannot stand there.
    pub landing: Option<Vec3>,
    /// Whether the player aims with the straight ray instead of the arc.
    by_pointing: bool,
}

/// Updates the aim while the control is held, and teleports the player when it is released.
pub(super) fn step(Tick { world, scene, intent, events, .. }: &mut Tick<'_>) {
    let Some(on_foot) = world.get::<OnFoot>(Id::PLAYER) else { return };
    let Some(body) = world.get::<Body>(Id::PLAYER) else { return };
    let previous_aim = world.remove::<Teleport>(Id::PLAYER);

    let aimer = Aimer {
        world,
        walker: on_foot.walker(body),
        blocked_by: body.blocked_by.union(scene.registry.masks.teleport),
        launch_speed: on_foot.teleport_speed,
    };
    if let Some(aim) = aimer.aim(intent, previous_aim.as_ref()) {
        if aim.by_pointing {
            intent.consume_select();
        }
        world.set(Id::PLAYER, aim);
    } else if let Some(landing) = previous_aim.and_then(|aim| aim.landing)
        && !intent.interrupted
    {
        let yaw = world.player().world_from_head().yaw();
        teleport_player(world, Pose::new(landing, yaw, 0.0));
        world.update(Id::PLAYER, OnFoot::stop);
        events.push(Teleported { id: Id::PLAYER });
    }
}

/// Traces the player's aim through the world to find a landing place.
struct Aimer<'a> {
    world: &'a World,
    walker: Walker,
    /// The bodies that stop the arc or ray.
    blocked_by: Mask,
    /// The arc's initial speed, in metres per second.
    launch_speed: f32,
}

impl Aimer<'_> {
    /// Returns this tick's aim, or `None` if the player is not aiming.
    fn aim(&self, intent: &Intent, previous: Option<&Teleport>) -> Option<Teleport> {
        // A trigger press only starts a teleport if it points at a place to stand.
        if intent.pointing && intent.pressed.select {
            return Some(self.trace_ray(intent.aim)).filter(|aim| aim.landing.is_some());
        }
        if previous.is_some_and(|aim| aim.by_pointing) {
            return intent.controls.buttons.select.then(|| self.trace_ray(intent.aim));
        }

        // The hysteresis stops a stick that wobbles at the threshold from teleporting the player.
        let threshold = if previous.is_some() { PUSHED / 2.0 } else { PUSHED };
        let is_aiming = self.world.player().comfort.movement == Movement::Teleport
            && intent.controls.walk.y >= threshold;
        is_aiming.then(|| self.trace_arc(intent.left.unwrap_or(intent.aim)))
    }

    fn trace_ray(&self, from: Pose) -> Teleport {
        let end = from.pos + from.forward() * POINTING_REACH;
        Teleport { by_pointing: true, ..self.trace([from.pos, end]) }
    }

    fn trace_arc(&self, from: Pose) -> Teleport {
        self.trace((0..=MAX_SEGMENTS).map(|segment| {
            let time = segment as f32 * SEGMENT_SECONDS;
            let mean_velocity = from.forward() * self.launch_speed - Vec3::Y * GRAVITY * time / 2.0;
            from.pos + mean_velocity * time
        }))
    }

    /// Follows `path` as far as the first body that it hits.
    fn trace(&self, path: impl IntoIterator<Item = Vec3>) -> Teleport {
        let mut teleport = Teleport { arc: ArrayVec::new(), landing: None, by_pointing: false };
        for to in path {
            let from = teleport.arc.last().copied().unwrap_or(to);
            if let Some(hit) = self.world.cast_ray(from, to, self.blocked_by) {
                let point = from.move_towards(to, hit.distance);
                teleport.arc.push(point);
                if self.is_walkable_ground(&hit) {
                    teleport.landing = self.standing_place(point);
                }
                break;
            }
            teleport.arc.push(to);
        }
        teleport
    }

    /// Whether `hit` is on the outside of scenery that is level enough to stand on.
    fn is_walkable_ground(&self, hit: &Hit) -> bool {
        let is_scenery = |body: Body| Mask::SCENERY.has(body.category);
        let is_level_enough = hit.normal.xz().length() <= hit.normal.y * MAX_WALKABLE_GRADIENT;
        // A ray that starts inside a body hits it at distance zero, without meeting any surface.
        let is_on_surface = hit.distance > 0.0;
        is_level_enough && is_on_surface && self.world.get(hit.id).is_some_and(is_scenery)
    }

    /// Finds a place at or just beside `point` that has ground underfoot and room for the body.
    fn standing_place(&self, point: Vec3) -> Option<Vec3> {
        let walker = self.walker;
        let solids = walker.surroundings(self.world, point, walker.radius);
        let obstacles = walker.obstacles(&solids, point);
        let spot = push_out(point.xz(), walker.radius, &obstacles);
        let feet = lift(spot, point.y);

        let is_free = spot.distance(point.xz()) <= walker.radius
            && solids
                .iter()
                .all(|solid| solid.triangle.is_none() || walker.has_room(&[*solid], feet))
            && obstacles.iter().all(|obstacle| obstacle.distance_to(spot) > walker.radius * 0.9);
        let (_, ground_y) = walker.ground(&solids, feet, walker.radius / 2.0)?;
        is_free.then(|| lift(spot, ground_y))
    }
}
