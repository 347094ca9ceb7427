//! Moving platforms.

use glam::{Vec3, Vec3Swizzles};
use onigokko_document::{Fault, Table, Value};
use serde::{Deserialize, Serialize};

use super::on_foot::OnFoot;
use crate::activity::{Activity, State};
use crate::limits::FARTHEST;
use crate::math::lift;
use crate::play_space::Player;
use crate::prefab::Mover;
use crate::space::{Body, Category, DefaultMasks, Mask, Motion, Solid};
use crate::tune::{Knob, Tune, Unit};
use crate::{DT, Id, Pose, Start, Tick, World, ticks};

/// Metres that it leaves between what it pushes and what that would be pressed on.
const ROOM: f32 = 0.02;
/// How many things it looks through, for what is behind them.
const DEEPEST_STACK: u32 = 8;

/// The mover of a platform that goes to a place and back, for ever.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Patrol {
    /// While it is false, it stands still.
    pub running: bool,
    /// It stops running at each end.
    #[serde(default)]
    once: bool,
    to: Vec3,
    speed: f32,
    pause: f32,
    /// Metres from its start.
    along: f64,
    is_returning: bool,
    waiting: u32,
}

impl Default for Patrol {
    fn default() -> Self {
        Self {
            running: true,
            once: false,
            to: Vec3::ZERO,
            speed: 1.0,
            pause: 0.0,
            along: 0.0,
            is_returning: false,
            waiting: 0,
        }
    }
}

impl Tune for Patrol {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("speed", Unit::Speed, &mut self.speed), ("pause", Unit::Seconds, &mut self.pause)]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        self.to = table.require("to")?.vec3(-FARTHEST..=FARTHEST)?;
        table.update("once", &mut self.once, Value::flag)?;
        table.update("running", &mut self.running, Value::flag)
    }

    fn move_into(&mut self, frame: Pose) {
        self.to = frame.transform(self.to);
    }

    fn from_value(preset: Option<Self>, value: Value<'_>) -> Result<Option<Self>, Fault> {
        let mut patrol = preset.unwrap_or_default();
        match value.as_flag() {
            Some(false) => Ok(None),
            _ => value.table(|table| patrol.read(table)).map(|()| Some(patrol)),
        }
    }
}

impl Mover for Patrol {
    const TAKES_ANY_SHAPE: bool = true;

    fn blocked_by(_: Category, _: DefaultMasks) -> Mask {
        Mask::NONE
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    fn stop(&mut self) {
        (self.along, self.is_returning) = (0.0, false);
    }
}

/// It comes before all that walks, so that they find it where it now is.
pub(super) fn step(Tick { world, .. }: &mut Tick<'_>) {
    for (id, mut patrol) in world.all::<Patrol>() {
        let (Some(Start(start)), pose) = (world.get(id), world.pose(id)) else { continue };
        let (way, length) = (patrol.to - start.pos).as_dvec3().normalize_and_length();
        let step = f64::from(patrol.speed * DT) * if patrol.is_returning { -1.0 } else { 1.0 };
        let along = (patrol.along + step).clamp(0.0, length);
        let pos = (start.pos.as_dvec3() + way * along).as_vec3();
        let moves = patrol.running && patrol.waiting == 0;
        patrol.waiting = patrol.waiting.saturating_sub(1);
        if moves {
            let is_blocked = would_press(world, id, pos - pose.pos);
            let has_arrived = !is_blocked && (along == 0.0 || along == length);
            // One that is to arrive and stay waits for its way to clear.
            if has_arrived || is_blocked && !patrol.once {
                (patrol.is_returning, patrol.waiting) = (!patrol.is_returning, ticks(patrol.pause));
                patrol.running = !patrol.once;
            }
            if !is_blocked {
                patrol.along = along;
                world.set(id, Pose { pos, ..pose });
                lift_riders(world, id, pos.y - pose.pos.y);
            }
        }
        world.set(id, patrol);
        world.update(id, |it: &mut Activity| {
            it.enter(if moves { State::WALK } else { State::IDLE })
        });
    }
}

fn lift_riders(world: &mut World, platform: Id, rise: f32) {
    for id in world.those::<&OnFoot>(|it| it.ground == Some(platform)) {
        world.update(id, |pose: &mut Pose| pose.pos.y += rise);
        world.update(id, |player: &mut Player| player.world_from_play.pos.y += rise);
    }
}

/// Whether going on by `motion` would press anything against scenery.
fn would_press(world: &World, id: Id, motion: Vec3) -> bool {
    let (Some(own), Some(way)) = (world.solid(id), motion.try_normalize()) else { return false };
    let margin = motion.length() + ROOM;
    let near = world.solids_near(
        own.outline.centre,
        own.outline.reach() + margin,
        [own.bottom - margin, own.top + margin],
        Mask::ALL,
    );
    let is_loose =
        |it: &&Solid| it.body.motion != Motion::Fixed && it.body.blocked_by.has(own.body.category);
    near.iter().filter(is_loose).any(|other| {
        let gap = own.outline.gap_to(&other.outline);
        let (is_over, is_under) = (
            other.bottom > own.top_near(other.outline.centre) - margin - ROOM,
            other.top < own.bottom + margin + ROOM,
        );
        let pushed = match () {
            _ if gap.distance > margin
                || other.top < own.bottom - margin
                || other.bottom > own.top + margin =>
            {
                return false;
            }
            _ if is_over || is_under => {
                Vec3::Y * way.y * f32::from(is_over == (way.y > 0.0) && gap.distance < 0.0)
            }
            _ => lift(gap.normal, 0.0) * way.xz().dot(gap.normal).max(0.0),
        };
        pushed.try_normalize().is_some_and(|way| is_backed(world, id, *other, way, margin))
    })
}

/// Whether there is scenery just beyond `solid`, or beyond what is there.
fn is_backed(world: &World, platform: Id, mut solid: Solid, way: Vec3, margin: f32) -> bool {
    for _ in 0..DEEPEST_STACK {
        let middle = lift(solid.outline.centre, solid.bottom.midpoint(solid.top));
        let depth =
            if way.y == 0.0 { solid.outline.reach() } else { (solid.top - solid.bottom) / 2.0 };
        let to = middle + way * (depth + margin);
        let hit = world
            .space
            .physics
            .first_on_ray(middle, to, solid.body.blocked_by, |id| id == platform || id == solid.id);
        match hit.and_then(|id| Some((id, world.get::<Body>(id)?))) {
            Some((_, body)) if body.motion == Motion::Fixed => return true,
            Some((next, _)) => solid = world.solid(next).unwrap_or(solid),
            None => return false,
        }
    }
    true
}
