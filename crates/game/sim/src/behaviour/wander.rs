//! A wanderer: a kinematic creature that hops around on its home block, and turns away from
//! whatever it bumps.
//!
//! Each tick has three steps: [`advance`], then the engine's contact detection, then [`correct`].

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::math::{Rounding, heading, lift, turn_between, turn_toward, yaw_of};
use crate::scene::keys::Field;
use crate::scene::{Gait, Mover, Prefab, Tune, Unit};
use crate::space::character_controller::{SEPARATION_SPEED, Walker, slide};
use crate::space::{Body, Category, Contacts, DefaultMasks, Mask, Outline, SOLE_FRACTION, Shape};
use crate::{DT, Id, Pose, Previous, Random, Registry, Scratch, Tick, World, state, ticks};

/// The widest random change of course while hopping, in radians.
const MAX_COURSE_CHANGE: f32 = 1.5;
/// After a bump, the new course is within this many radians of straight away from the obstacle.
const MAX_REBOUND_ANGLE: f32 = 1.1;
/// While hopping, a wanderer turns at this fraction of its `turn_rate`.
const HOPPING_TURN_FRACTION: f32 = 0.3;
/// A hop that covers less than this fraction of its full length counts as a bump.
const BLOCKED_HOP_FRACTION: f32 = 0.1;
/// How far below its start a wanderer looks for its home block, in metres.
const HOME_SEARCH_DEPTH: f32 = 20.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Wander {
    /// The hopping speed, in m/s.
    pub speed: f32,
    /// The turning rate after a bump, in radians per second.
    turn_rate: f32,
    /// Seconds for which the wanderer stands still after a bump.
    pause: f32,
    /// The mean time between random changes of course, in seconds.
    whim_time: f32,
    /// The yaw that the wanderer is turning to, in radians.
    pub course: f32,
    /// Ticks until the next random change of course.
    #[serde(rename = "ticks_to_whim")]
    ticks_to_course_change: u32,
    /// The block that the wanderer started on, and never leaves.
    home: Option<Id>,
    /// The rounding error of the last step, which is carried into the next.
    rounding: Rounding,
}

impl Default for Wander {
    fn default() -> Self {
        Self {
            speed: 0.6,
            turn_rate: 360_f32.to_radians(),
            pause: 0.3,
            whim_time: 2.0,
            course: 0.0,
            ticks_to_course_change: 0,
            home: None,
            rounding: Rounding::default(),
        }
    }
}

impl Tune for Wander {
    const HELP: &str = "Hops about, and turns away from what it bumps";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("speed", Unit::Speed, &mut self.speed).help("Hopping speed"),
            Field::new("turn_rate", Unit::Degrees, &mut self.turn_rate)
                .help("The turning rate after a bump"),
            Field::new("pause", Unit::Seconds, &mut self.pause)
                .help("The time for which it stands still after a bump"),
            Field::new("whim_time", Unit::Seconds, &mut self.whim_time)
                .help("The mean time between changes of course"),
        ]
    }
}

impl Mover for Wander {
    const STATE: State = state::HOP;
    const GAIT: Gait = Gait::Walks;
    const LISTENS: bool = true;

    fn blocked_by(own: Category, defaults: DefaultMasks) -> Mask {
        defaults.dynamic.with(&[Category::WATER, Category::PLAYER, own])
    }

    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Makes the block under `start` the wanderer's home, and stands the wanderer on it.
    fn place(
        &mut self,
        world: &World,
        &Prefab { size, .. }: &Prefab,
        start: Pose,
        random: &mut Random,
    ) -> Pose {
        self.course = start.yaw();
        self.schedule_course_change(random);

        // Look for the top of a block below the start. With none, the wanderer stays put and has no
        // home.
        let walker = Walker::new(size, size.y / 2.0, Mask::NONE.with(&[Category::BLOCK]));
        let solids = walker.scenery(world, start.pos, HOME_SEARCH_DEPTH);
        let Some((home, top)) = walker.ground(&solids, start.pos, 0.0) else { return start };
        self.home = Some(home.id);

        // Move the start inside the block's edges. That is skipped on a mesh, where `home` is only
        // one triangle of the ground.
        let spot = if home.triangle.is_some() {
            start.spot()
        } else {
            home.outline.confine(start.spot(), walker.radius)
        };
        Pose { pos: lift(spot, top), ..start }
    }
}

impl Wander {
    /// Draws the time until the next random change of course, around the mean `whim_time`.
    fn schedule_course_change(&mut self, random: &mut Random) {
        self.ticks_to_course_change = ticks(self.whim_time * random.range(0.5..1.5));
    }
}

pub(crate) fn register(game: &mut Registry) {
    game.mover::<Wander>("wander");
}

/// Moves each wanderer through its cycle of hopping, stopping after a bump, and turning away.
pub fn advance(Tick { world, random, .. }: &mut Tick<'_>) {
    for (id, mut wander) in world.all::<Wander>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let pose = world.pose(id);
        let mut activity = world.activity(id);
        let mut spot = pose.spot();
        let mut yaw = pose.yaw();

        match activity.state {
            state::STOP if activity.age >= ticks(wander.pause) => activity.enter(state::TURN),
            state::STOP => {}
            state::TURN => {
                yaw = turn_toward(yaw, wander.course, wander.turn_rate * DT);
                if turn_between(yaw, wander.course).abs() < 1e-3 {
                    activity.enter(state::HOP);
                    wander.schedule_course_change(random);
                }
            }
            _ => {
                // In any other state the wanderer hops forward, and changes course at random
                // intervals.
                if wander.ticks_to_course_change == 0 {
                    wander.course = yaw + random.within(MAX_COURSE_CHANGE);
                    wander.schedule_course_change(random);
                }
                wander.ticks_to_course_change = wander.ticks_to_course_change.saturating_sub(1);
                yaw =
                    turn_toward(yaw, wander.course, wander.turn_rate * HOPPING_TURN_FRACTION * DT);

                // `body.size.x / 4.0` is half of the real radius.
                // Sliding with that lets the wanderer sink into an obstacle, for
                // contact detection to measure, but never pass through one.
                let motion =
                    wander.rounding.horizontal_step(spot, heading(yaw) * wander.speed * DT);
                let obstacles = obstacles(world, body, pose, motion.length());
                spot = slide(spot, motion, body.size.x / 4.0, &obstacles);
            }
        }

        world.set(id, Pose::new(lift(spot, pose.pos.y), yaw, 0.0));
        world.set(id, wander);
        world.set(id, activity);
    }
}

/// The obstacles and edges that a wanderer has met in this tick.
struct Bumps {
    /// The direction that the wanderer faces.
    facing: Vec2,
    /// The sum of the normals of everything that it has met.
    away: Vec2,
    /// At least one of those normals opposes `facing`.
    is_blocked: bool,
}

impl Bumps {
    /// Records a contact. `normal` points away from the obstacle.
    fn add(&mut self, normal: Vec2) {
        self.away += normal;
        // The margin keeps a wall that the wanderer moves along from blocking it.
        self.is_blocked |= normal.dot(self.facing) < -0.01;
    }
}

/// Pushes each wanderer out of whatever it overlaps, and stops one that has bumped into something.
pub fn correct(Tick { world, random, .. }: &mut Tick<'_>) {
    for (id, mut wander) in world.all::<Wander>() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let Some(Previous(before)) = world.get(id) else { continue };
        let pose = world.pose(id);

        let mut bumps = Bumps { facing: heading(pose.yaw()), away: Vec2::ZERO, is_blocked: false };
        let separated = pose.spot() + push_out_of_contacts(world, id, body, &mut bumps);
        let pos =
            wander.confine_to_home(world, body, before, lift(separated, pose.pos.y), &mut bumps);
        world.set(id, Pose { pos, ..pose });

        // A wanderer that finished turning in this very tick has not tried its new course yet.
        let mut activity = world.activity(id);
        if activity.state == state::HOP && activity.age > 0 {
            activity.travel(pos.xz().distance(before.spot()));

            // Far from the origin, a slow hop can round to nothing. That must not count as a bump.
            let rounding_error = pos.xz().abs().max_element() * f32::EPSILON * 2.0;
            let full_hop = wander.speed * DT - rounding_error;
            // A wanderer that hit something, or barely moved, stops and picks a course away from
            // the obstacle.
            if bumps.is_blocked || activity.last_step < full_hop * BLOCKED_HOP_FRACTION {
                let away = bumps.away.normalize_or(-bumps.facing);
                wander.course = yaw_of(away) + random.within(MAX_REBOUND_ANGLE);
                activity.enter(state::STOP);
            }
        }
        world.set(id, wander);
        world.set(id, activity);
    }
}

/// The motion that separates a wanderer from the bodies that it overlaps. Adds those to `bumps`.
fn push_out_of_contacts(world: &World, id: Id, body: Body, bumps: &mut Bumps) -> Vec2 {
    let mut push = Vec2::ZERO;
    let mut fastest_approach = 0.0_f32;

    let contacts = world.read::<Contacts>(id);
    let touching = contacts.iter().flat_map(|contacts| &contacts.touching);
    for contact in touching.filter(|contact| contact.blocks) {
        // Two wanderers that block each other each move half of the way.
        let other_gives_way = world.get::<Wander>(contact.other).is_some()
            && world
                .get::<Body>(contact.other)
                .is_some_and(|other| other.blocked_by.has(body.category));
        let own_share = if other_gives_way { 0.5 } else { 1.0 };

        push += contact.normal.xz() * contact.depth * own_share;
        fastest_approach = fastest_approach.max(contact.closing_speed);
        bumps.add(contact.normal.xz());
    }

    // Overlap from this tick's motion is undone at once, and any older overlap gradually.
    push.clamp_length_max((fastest_approach + SEPARATION_SPEED) * DT)
}

impl Wander {
    /// Limits a wanderer's move from `before` to `wanted`, and returns where it ends up.
    ///
    /// The wanderer stays on its home, which is the block that it started on, and slides along
    /// obstacles. Meeting the block's edge is recorded in `bumps`. In a mesh level there is no
    /// block, so the wanderer stays on walkable ground instead.
    fn confine_to_home(
        &self,
        world: &World,
        body: Body,
        before: Pose,
        wanted: Vec3,
        bumps: &mut Bumps,
    ) -> Vec3 {
        let radius = body.size.x / 2.0;
        let home = self.home.and_then(|home| world.solid(home));
        let is_in_a_mesh_level = home.is_some_and(|home| home.body.shape == Shape::Mesh);
        let block = home.filter(|_| !is_in_a_mesh_level);
        let confine = |spot| block.map_or(spot, |block| block.outline.confine(spot, radius));

        let confined = confine(wanted.xz());
        if let Some(inward) = (confined - wanted.xz()).try_normalize() {
            bumps.add(inward);
        }

        // Slide from the last good position, so that other wanderers cannot push this one through
        // an obstacle.
        let motion = confined - before.spot();
        let obstacles = obstacles(world, body, before, motion.length());
        let slid = slide(before.spot(), motion, radius, &obstacles);
        // Sliding along an obstacle may lead off the block, in which case the move is cancelled.
        let has_slid_off = confine(slid).distance(slid) > radius * 0.01;
        let spot = if has_slid_off { before.spot() } else { slid };

        if is_in_a_mesh_level {
            snap_to_ground(world, body, lift(spot, wanted.y)).unwrap_or(before.pos)
        } else {
            lift(spot, block.map_or(wanted.y, |block| block.top_near(spot)))
        }
    }
}

/// Moves `pos` onto the ground of a mesh level, if that ground is walkable and within one step.
fn snap_to_ground(world: &World, body: Body, pos: Vec3) -> Option<Vec3> {
    let walker = Walker::new(body.size, body.size.y * SOLE_FRACTION, body.blocked_by);
    let solids = walker.scenery(world, pos, 0.0);
    let (ground, top) = walker.ground(&solids, pos, 0.0)?;
    // Ground that is not a mesh triangle is always walkable.
    let is_walkable = ground.triangle.is_none_or(|triangle| triangle.is_walkable());
    let is_within_one_step = top >= pos.y - walker.step;
    (is_within_one_step && is_walkable).then(|| pos.with_y(top))
}

/// The outlines of the scenery that could block a wanderer within `travel` metres of `pose`.
fn obstacles(world: &World, body: Body, pose: Pose, travel: f32) -> Scratch<Outline> {
    let walker = Walker::new(body.size, body.size.y * SOLE_FRACTION, body.blocked_by);
    walker.obstacles(&walker.scenery(world, pose.pos, travel), pose.pos)
}
