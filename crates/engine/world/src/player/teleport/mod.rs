//! Teleporting. The player aims at the ground and releases the control to go there.
//!
//! They normally aim an arc by pushing the walk stick forward. On a device with too few buttons,
//! they point a straight ray and hold the trigger.
//!
//! `landing` finds a place to stand near the end of the aim, `passage` checks that the body could get
//! there, and `route` tells the zones which way it went.

mod landing;
mod passage;
mod route;

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) use self::route::Route;
use super::on_foot::OnFoot;
use crate::control::PUSHED;
use crate::input::{Intent, teleport_player};
use crate::scene::Mover;
use crate::space::character_controller::Walker;
use crate::space::{Body, Hit, MAX_WALKABLE_GRADIENT, Mask};
use crate::{GRAVITY, Id, Movement, Pose, Tick, World};

/// The flight time that one segment of the arc covers.
const SEGMENT_SECONDS: f32 = 0.04;
const MAX_SEGMENTS: usize = 50;
/// The length in metres of the straight ray.
const POINTING_REACH: f32 = 8.0;
/// A foot is taken to be a ball with this fraction of the body's radius.
const FOOT_FRACTION: f32 = 0.6;
/// At most this many places near the aim's end are tested for a passage, which is slow to refuse.
const MAX_PASSAGE_TESTS: usize = 2;

/// The corners of an arc or a ray, in world space.
pub type Path = ArrayVec<Vec3, { MAX_SEGMENTS + 1 }>;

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
    pub arc: Path,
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
        blocked_by: body.blocked_by.union(scene.registry.masks.teleport).past_held(),
        launch_speed: on_foot.teleport_speed,
    };
    // While the player aims, store the aim. Once they stop, go to the last aim's landing, unless
    // the input was interrupted and they did not really let go.
    if let Some(aim) = aimer.aim(intent, previous_aim.as_ref()) {
        if aim.by_pointing {
            intent.consume_select();
        }
        world.set(Id::PLAYER, aim);
    } else if let Some(landing) = previous_aim.and_then(|aim| aim.landing)
        && !intent.interrupted
    {
        let yaw = world.player().world_from_head().yaw();
        Route::record(world, on_foot.walker(body), landing);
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
    /// Returns this tick's teleport aim, or `None` if the player is not aiming. `previous` is the
    /// last tick's aim.
    ///
    /// There are two ways to aim. On a device with too few buttons (`intent.pointing`), the player
    /// holds the trigger to aim a straight ray. Otherwise they push the walk stick forward to aim
    /// an arc.
    fn aim(&self, intent: &Intent, previous: Option<&Teleport>) -> Option<Teleport> {
        // A trigger press only starts a teleport if it points at a place to stand.
        if intent.pointing && intent.pressed.select {
            let aim = self.points_at_level_ground(intent.aim).then(|| self.trace_ray(intent.aim));
            return aim.filter(|aim| aim.landing.is_some());
        }

        // An aim with the ray lasts for as long as the trigger is held.
        if previous.is_some_and(|aim| aim.by_pointing) {
            return intent.controls.buttons.select.then(|| self.trace_ray(intent.aim));
        }

        // The hysteresis stops a stick that wobbles at the threshold from teleporting the player.
        let threshold = if previous.is_some() { PUSHED / 2.0 } else { PUSHED };
        let is_aiming = self.world.player().comfort.movement == Movement::Teleport
            && intent.controls.walk.y >= threshold;
        // The arc starts at the off hand, which is called `left` for left-handed players too.
        is_aiming.then(|| self.trace_arc(intent.left.unwrap_or(intent.aim)))
    }

    /// Whether the straight ray from `from` first hits a surface that is level enough to stand on.
    ///
    /// A pointed teleport may start only at such a surface, because its trigger is also the select
    /// button. An aim at a wall finds a landing on the ground nearby. Without this test, selecting
    /// something on or beside a wall would therefore teleport the player.
    fn points_at_level_ground(&self, from: Pose) -> bool {
        let end = from.pos + from.forward() * POINTING_REACH;
        let is_level = |hit: Hit| hit.normal.xz().length() <= hit.normal.y * MAX_WALKABLE_GRADIENT;
        self.world.cast_ray(from.pos, end, self.blocked_by).is_some_and(is_level)
    }

    /// Aims along a straight ray from the pose `from`.
    fn trace_ray(&self, from: Pose) -> Teleport {
        let end = from.pos + from.forward() * POINTING_REACH;
        Teleport { by_pointing: true, ..self.trace([from.pos, end]) }
    }

    /// Aims along the path of a ball that is thrown from the pose `from`.
    fn trace_arc(&self, from: Pose) -> Teleport {
        self.trace((0..=MAX_SEGMENTS).map(|segment| {
            let time = segment as f32 * SEGMENT_SECONDS;
            let mean_velocity = from.forward() * self.launch_speed - Vec3::Y * GRAVITY * time / 2.0;
            from.pos + mean_velocity * time
        }))
    }

    /// Follows `path` as far as the first body that it hits, and finds a landing near there.
    fn trace(&self, path: impl IntoIterator<Item = Vec3>) -> Teleport {
        let path: Path = path.into_iter().collect();
        let thin = self.trace_with_radius(&path, 0.0);
        if thin.landing.is_some() {
            return thin;
        }

        // A thin line can slip between slats or through a grate, where a foot would not.
        let thick = self.trace_with_radius(&path, self.walker.radius * FOOT_FRACTION);
        if thick.landing.is_some() { thick } else { thin }
    }

    /// Like [`Self::trace`], for a ball of `radius` metres that moves along the path.
    fn trace_with_radius(&self, path: &[Vec3], radius: f32) -> Teleport {
        let mut teleport = Teleport { arc: Path::new(), landing: None, by_pointing: false };
        teleport.arc.push(path[0]);
        for (&from, &to) in path.iter().zip(&path[1..]) {
            let Some(hit) = self.cast(from, to, radius) else {
                teleport.arc.push(to);
                continue;
            };
            let end = from.move_towards(to, hit.distance);
            teleport.arc.push(end);
            if self.is_on_scenery(&hit) {
                // `end` is the ball's centre, so this is the point where it touches the surface.
                let touched = end - hit.normal * radius;
                teleport.landing = self.reachable_landing(touched, &teleport.arc);
            }
            break;
        }
        teleport
    }

    /// Sweeps a ball of `radius` metres along one segment, or casts a ray if `radius` is zero.
    fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Hit> {
        if radius == 0.0 {
            self.world.cast_ray(from, to, self.blocked_by)
        } else {
            self.world.cast_ball(from, to, radius, self.blocked_by, false)
        }
    }

    /// Whether `hit` is on the outside of scenery.
    fn is_on_scenery(&self, hit: &Hit) -> bool {
        let is_scenery = |body: Body| Mask::SCENERY.has(body.category);
        // A ray that starts inside a body hits it at distance zero, without meeting any surface.
        let is_on_surface = hit.distance > 0.0;
        is_on_surface && self.world.get(hit.id).is_some_and(is_scenery)
    }

    /// Finds where a teleport that is aimed at `point` lands. That is the nearest place that passes
    /// two tests: the player can stand there, and their body fits through the way to it, either
    /// directly or along `arc`.
    ///
    /// The second test is slow, so only the first few places that pass the first are tried.
    fn reachable_landing(&self, point: Vec3, arc: &[Vec3]) -> Option<Vec3> {
        let start = self.world.pose(Id::PLAYER).pos;
        let arriving_from = (start - point).xz();
        let places = landing::places_near(self.world, self.walker, point, arriving_from);
        let can_get_to = |&end: &Vec3| passage::exists(self.world, self.walker, [start, end], arc);
        places.take(MAX_PASSAGE_TESTS).find(can_get_to)
    }
}
