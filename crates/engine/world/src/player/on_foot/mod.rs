//! The player's character controller: walking, jumping, turning, and following real steps.
//!
//! This module has the system that moves each [`OnFoot`]. `movement` resolves one tick of motion
//! against the world, and `room_scale` keeps the body with the tracked head.

mod component;
mod movement;
mod room_scale;

pub(super) use component::CLEARANCE;
pub(super) use component::Climbing;
pub use component::OnFoot;
use glam::{Vec2, Vec3, Vec3Swizzles};
pub(super) use movement::SOLE_FRACTION;
use serde::{Deserialize, Serialize};

use super::guest;
use super::push::Push;
use crate::activity::{Activity, State};
use crate::control::PUSHED;
use crate::game::fall;
use crate::input::{Intent, Player};
use crate::math::{approach, heading, lift, smoothstep};
use crate::scene::Prefab;
use crate::space::Body;
use crate::space::character_controller::Walker;
use crate::{DT, Id, Movement, Pose, Scene, Tick, Turning, World};

/// The view fades to black over this many metres above the kill plane.
const FALL_FADE_DISTANCE: f32 = 5.0;
/// The time that the vignette takes to close or open fully.
const VIGNETTE_SECONDS: f32 = 0.2;
/// With the stick centred, a walker stops dead below this speed, in metres per second.
const STOPPING_SPEED: f32 = 1e-3;
/// The push speed, in metres per second, for each metre that the head leans past the body.
const LEAN_GAIN: f32 = 4.0;
/// The hardest that the player pushes, in newtons. It is far more than a person could, so that a
/// large crate of the default density moves. On ordinary ground, it shifts about two tonnes.
const PUSH_FORCE: f32 = 14_000.0;

/// The event sent when an entity jumps.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Jumped {
    /// The entity that jumped.
    pub id: Id,
}

impl Scene {
    /// Returns whether any prefab is on foot. If none is, the walk stick drives instead.
    #[doc(hidden)]
    pub fn has_walking(&self) -> bool {
        self.prefabs.iter().any(Prefab::has::<OnFoot>)
    }
}

/// Moves every entity that is on foot. The guest's avatar follows the guest's stick and
/// heading, and all the others follow the player's.
pub(super) fn step(tick: &mut Tick<'_>) {
    for (id, on_foot) in tick.world.all::<OnFoot>() {
        if let Some(body) = tick.world.get::<Body>(id) {
            step_entity(tick, id, on_foot, body);
        }
    }
}

/// What the person who controls an entity asks of it in one tick.
struct Orders {
    stick: Vec2,
    /// The world direction that is forward on the stick, in radians.
    yaw: f32,
    jumps: bool,
}

impl Orders {
    fn for_entity(world: &World, id: Id, player: &Player, intent: &Intent) -> Self {
        if id != Id::PLAYER && guest::avatar(world) == Some(id) {
            return match world.guest() {
                Some(guest) => {
                    Self { stick: guest.controls.walk, yaw: guest.yaw, jumps: guest.pressed.jump }
                }
                None => Self { stick: Vec2::ZERO, yaw: world.pose(id).yaw(), jumps: false },
            };
        }
        let stick = match player.comfort.movement {
            Movement::Walk => intent.controls.walk,
            Movement::Teleport => Vec2::ZERO,
        };
        Self { stick, yaw: player.world_from_head().yaw(), jumps: intent.pressed.jump }
    }
}

/// Turns, accelerates and moves one entity by one tick. For the player, it also moves the play
/// space and updates the vignette and the fade.
fn step_entity(tick: &mut Tick<'_>, id: Id, mut on_foot: OnFoot, mut body: Body) {
    let Tick { world, scene, intent, events, .. } = tick;
    let is_player = id == Id::PLAYER;
    let mut player = world.player();
    let mut feet = world.pose(id).pos;

    // Only the player turns the play space and follows the tracked head. A turn would tear a climber
    // from their hold.
    let mut is_turning_smoothly = false;
    if is_player && on_foot.climbing.is_none() {
        body.size.y = room_scale::body_height(world, &on_foot, body, feet);
        world.set(id, body);
        is_turning_smoothly = turn(&mut on_foot, &mut player, intent.controls.turn);
        let head = player.world_from_head().pos;
        feet = room_scale::follow_head(world, on_foot.walker(body), feet, head);
    }

    let Orders { stick, yaw, jumps } = Orders::for_entity(world, id, &player, intent);
    accelerate(&mut on_foot, stick, yaw);
    if jumps && on_foot.coyote_ticks > 0 && on_foot.climbing.is_none() {
        on_foot.jump();
        events.push(Jumped { id });
    }

    let walker = on_foot.walker(body);
    let new_feet = match on_foot.climbing {
        Some(climbing) => movement::climb(world, &mut on_foot, walker, feet, climbing),
        None => movement::advance(world, id, &mut on_foot, walker, feet),
    };
    let distance_walked = feet.xz().distance(new_feet.xz());
    let lean = if is_player { player.world_from_head().spot() - feet.xz() } else { Vec2::ZERO };
    push_bodies(world, id, &on_foot, walker, new_feet, lean);

    if is_player {
        player.world_from_play.pos += new_feet - feet;
        // A step down leaves the ground for less than the coyote time, and must not count.
        let is_airborne =
            on_foot.ground.is_none() && on_foot.coyote_ticks == 0 && on_foot.climbing.is_none();
        update_vignette(&mut player, is_turning_smoothly || is_airborne, feet.distance(new_feet));
        update_fade(&mut player, world, scene, walker, new_feet);
        world.set(id, player);
    }

    world.set(id, Pose::new(new_feet, yaw, 0.0));
    world.set(id, on_foot);
    world.update(id, |activity: &mut Activity| {
        activity.enter(if on_foot.ground.is_some() { State::GROUNDED } else { State::AIRBORNE });
        activity.travel(distance_walked);
    });
}

/// Pushes the dynamic bodies that a walker at `feet` is walking or leaning into. `lean` is the head's
/// horizontal offset from the feet.
fn push_bodies(
    world: &mut World,
    id: Id,
    on_foot: &OnFoot,
    walker: Walker,
    feet: Vec3,
    lean: Vec2,
) {
    let velocity = on_foot.velocity.xz() + lean.clamp_length_max(walker.radius) * LEAN_GAIN;
    for push in Push::find(world, id, walker, feet, velocity) {
        // A walker that stands in a cart cannot drive it by pushing its side.
        if Some(push.id) != on_foot.ground {
            push.apply(world, PUSH_FORCE);
        }
    }
}

/// Applies the turn stick to the play space. Returns whether a smooth turn is in progress.
fn turn(on_foot: &mut OnFoot, player: &mut Player, axis: f32) -> bool {
    // The hysteresis stops a stick that wobbles at the threshold from repeating a snap turn.
    let was_pushed = on_foot.is_turn_stick_pushed;
    let threshold = if was_pushed { PUSHED / 2.0 } else { PUSHED };
    on_foot.is_turn_stick_pushed = axis.abs() >= threshold;

    match player.comfort.turning {
        Turning::Smooth if axis != 0.0 => {
            player.turn_about_head(-axis * on_foot.turn_rate * DT);
            true
        }
        Turning::Snap if on_foot.is_turn_stick_pushed && !was_pushed => {
            let angle = player.snap_turn.unwrap_or(on_foot.snap_turn);
            player.turn_about_head(-axis.signum() * angle);
            player.reset_interpolation();
            false
        }
        _ => false,
    }
}

/// Eases the horizontal velocity toward the stick's target. Forward on the stick is along `yaw`.
fn accelerate(on_foot: &mut OnFoot, stick: Vec2, yaw: f32) {
    let forward = heading(yaw);
    let stick = stick.clamp_length_max(1.0);
    let target = (forward.perp() * stick.x + forward * stick.y) * on_foot.speed;

    // The difference from the target decays exponentially, at the rate `damping`.
    let mut velocity = target.lerp(on_foot.velocity.xz(), libm::expf(-on_foot.damping * DT));
    if target == Vec2::ZERO && velocity.length() < STOPPING_SPEED {
        velocity = Vec2::ZERO;
    }
    on_foot.velocity = lift(velocity, on_foot.velocity.y);
}

/// Closes the vignette while the view moves without the player's real body moving. It is fully
/// closed at 1 m/s in any direction, and throughout a smooth turn, a jump or a fall.
fn update_vignette(player: &mut Player, is_turning_or_airborne: bool, distance_moved: f32) {
    let target = if !player.comfort.vignette {
        0.0
    } else if is_turning_or_airborne {
        1.0
    } else {
        (distance_moved / DT).min(1.0)
    };
    player.vignette = approach(player.vignette, target, DT / VIGNETTE_SECONDS);
}

/// Fades the view to black as the player falls out of the world, or puts their head into a wall.
fn update_fade(player: &mut Player, world: &World, scene: &Scene, walker: Walker, feet: Vec3) {
    let above_kill_plane = feet.y - fall::kill_height(world, scene, Id::PLAYER);
    let fall_fade = smoothstep(FALL_FADE_DISTANCE, 0.0, above_kill_plane);
    let wall_fade = room_scale::wall_fade(world, walker, feet, player.world_from_head().pos);
    player.fade = player.fade.max(fall_fade).max(wall_fade);
}
