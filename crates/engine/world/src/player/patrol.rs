//! Moving platforms.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::math::lift;
use crate::scene::keys::{Field, Flag, POSITION, Required};
use crate::scene::{Mover, Tune, Unit};
use crate::space::{Body, Category, DefaultMasks, Mask, Motion, Solid};
use crate::{DT, Id, Pose, Scratch, Start, Tick, World, ticks};

/// The gap in metres that a platform leaves between a body that it pushes and the scenery beyond.
const CRUSH_MARGIN: f32 = 0.02;
/// The longest chain of bodies that is searched for scenery at its far end.
const LONGEST_CHAIN: u32 = 8;

/// The component for a platform that travels back and forth between its start and another position.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Patrol {
    /// Whether the platform is switched on. If not, it stands still.
    pub running: bool,
    /// Whether the platform switches itself off each time that it reaches an end.
    #[serde(default)]
    once: bool,
    /// The far end of the path, in world space.
    to: Vec3,
    /// The speed in metres per second.
    speed: f32,
    /// The seconds to wait each time that the platform reverses.
    pause: f32,
    /// The distance from the start, in metres.
    #[serde(rename = "along")]
    distance_from_start: f64,
    is_returning: bool,
    /// The ticks that remain of the current pause.
    #[serde(rename = "waiting")]
    pause_ticks_left: u32,
}

impl Patrol {
    /// Whether the platform stands at each end for long enough that a person can step on or off.
    pub fn waits_at_its_ends(&self) -> bool {
        const SHORTEST_WAIT_SECONDS: f32 = 1.0;
        self.once || self.pause >= SHORTEST_WAIT_SECONDS
    }
}

impl Default for Patrol {
    fn default() -> Self {
        Self {
            running: true,
            once: false,
            to: Vec3::ZERO,
            speed: 1.0,
            pause: 0.0,
            distance_from_start: 0.0,
            is_returning: false,
            pause_ticks_left: 0,
        }
    }
}

impl Tune for Patrol {
    const HELP: &str = "Goes to a place and back, and carries what stands on it";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("to", Required(POSITION), &mut self.to).help("The place that it goes to"),
            Field::new("once", Flag, &mut self.once).help("It stops at each end"),
            Field::new("running", Flag, &mut self.running)
                .help("With false it stands still, until a rule starts it"),
            Field::new("speed", Unit::Speed, &mut self.speed).help("Its speed"),
            Field::new("pause", Unit::Seconds, &mut self.pause).help("The wait at each end"),
        ]
    }

    fn move_into(&mut self, frame: Pose) {
        self.to = frame.transform(self.to);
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
        self.distance_from_start = 0.0;
        self.is_returning = false;
    }
}

/// Moves the platforms. This runs before the walkers, so that they collide with the new positions.
pub(super) fn step(Tick { world, .. }: &mut Tick<'_>) {
    for (id, mut patrol) in world.all::<Patrol>() {
        let Some(Start(start)) = world.get(id) else { continue };

        let is_moving = patrol.running && patrol.pause_ticks_left == 0;
        patrol.pause_ticks_left = patrol.pause_ticks_left.saturating_sub(1);
        if is_moving {
            advance(world, id, &mut patrol, start.pos);
        }

        world.set(id, patrol);
        let state = if is_moving { State::WALK } else { State::IDLE };
        world.update(id, |activity: &mut Activity| activity.enter(state));
    }
}

/// Moves a platform by one tick. It reverses at each end of its path, and when it is blocked.
fn advance(world: &mut World, id: Id, patrol: &mut Patrol, start: Vec3) {
    let pose = world.pose(id);
    let (direction, length) = (patrol.to - start).as_dvec3().normalize_and_length();
    let step = f64::from(patrol.speed * DT) * if patrol.is_returning { -1.0 } else { 1.0 };
    let new_distance = (patrol.distance_from_start + step).clamp(0.0, length);
    let pos = (start.as_dvec3() + direction * new_distance).as_vec3();

    let is_blocked = would_crush(world, id, pos - pose.pos);
    let should_reverse = if is_blocked {
        // A platform that makes a single trip waits for its path to clear instead.
        !patrol.once
    } else {
        new_distance == 0.0 || new_distance == length
    };
    if should_reverse {
        patrol.is_returning = !patrol.is_returning;
        patrol.pause_ticks_left = ticks(patrol.pause);
        // A platform that makes single trips switches itself off at each end.
        patrol.running = !patrol.once;
    }

    if !is_blocked {
        patrol.distance_from_start = new_distance;
        world.set(id, Pose { pos, ..pose });
    }
}

/// Returns whether moving the platform `id` by `motion` would press any body against scenery.
fn would_crush(world: &World, id: Id, motion: Vec3) -> bool {
    let Some(whole) = world.solid(id) else { return false };
    let Some(direction) = motion.try_normalize() else { return false };

    let margin = motion.length() + CRUSH_MARGIN;
    let nearby = world.solids_near(
        whole.outline.centre,
        whole.outline.bounding_radius() + margin,
        [whole.bottom - margin, whole.top + margin],
        Mask::ALL.past_held(),
    );
    let mut parts = Scratch::default();
    world.visit_solids_at(id, world.pose(id), |part| parts.push(part));

    let can_be_pushed = |other: &Solid| {
        other.body.motion != Motion::Fixed && other.body.blocked_by.has(whole.body.category)
    };
    // A body can have several solids. Each body is tested once, as a whole.
    let bodies =
        nearby.chunk_by(|a, b| a.id == b.id).filter_map(|solids| world.solid(solids[0].id));
    // A body is crushed if any part of the platform pushes it toward scenery just beyond it.
    bodies.filter(can_be_pushed).any(|other| {
        let mut pushes =
            parts.iter().filter_map(|part| push_direction(part, &other, direction, margin));
        pushes.any(|push| is_against_scenery(world, id, other, push, margin))
    })
}

/// Returns the unit direction in which a platform pushes the body `other`, as the platform moves
/// along `direction`. Returns `None` if the platform does not move toward `other`, or is more than
/// `margin` metres from it.
fn push_direction(platform: &Solid, other: &Solid, direction: Vec3, margin: f32) -> Option<Vec3> {
    let gap = platform.outline.gap_to(&other.outline);
    if gap.distance > margin
        || other.top < platform.bottom - margin
        || other.bottom > platform.top + margin
    {
        return None;
    }

    let is_above = other.bottom > platform.top_near(other.outline.centre) - margin - CRUSH_MARGIN;
    let is_below = other.top < platform.bottom + margin + CRUSH_MARGIN;
    // A body above or below is pushed vertically, if the platform moves toward it. A body beside
    // the platform is pushed directly away from the platform's outline.
    let push = if is_above || is_below {
        let is_moving_toward = is_above == (direction.y > 0.0);
        let outlines_overlap = gap.distance < 0.0;
        let is_in_path = is_moving_toward && outlines_overlap;
        if is_in_path { Vec3::Y * direction.y } else { Vec3::ZERO }
    } else {
        lift(gap.normal, 0.0) * direction.xz().dot(gap.normal).max(0.0)
    };
    push.try_normalize()
}

/// Returns whether there is scenery just beyond `solid` along `direction`, either directly or at
/// the end of a chain of other bodies. A chain that is too long to search counts as ending at
/// scenery.
fn is_against_scenery(
    world: &World,
    platform: Id,
    mut solid: Solid,
    direction: Vec3,
    margin: f32,
) -> bool {
    for _ in 0..LONGEST_CHAIN {
        // Cast a ray from the body's centre to just beyond its far side. The push is either
        // horizontal or vertical.
        let centre = lift(solid.outline.centre, solid.bottom.midpoint(solid.top));
        let half_extent = if direction.y == 0.0 {
            solid.outline.bounding_radius()
        } else {
            (solid.top - solid.bottom) / 2.0
        };
        let end = centre + direction * (half_extent + margin);

        let is_ignored = |id: Id| id == platform || id == solid.id;
        let hit = world.space.physics.first_on_ray(
            centre,
            end,
            solid.body.blocked_by.past_held(),
            is_ignored,
        );
        let Some(next) = hit else { return false };
        let Some(body) = world.get::<Body>(next) else { return false };
        if body.motion == Motion::Fixed {
            return true;
        }

        // The ray hit a movable body, so continue the chain from that one.
        solid = world.solid(next).unwrap_or(solid);
    }
    true
}
