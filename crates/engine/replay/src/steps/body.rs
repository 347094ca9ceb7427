//! The driver's head and hands, which move with a person's reach and speed.
//!
//! In each tick, a task says what it wants of the body. [`Body::input`] then moves the body one tick
//! towards that, and forgets it. A part that was asked for nothing goes back to rest.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use onigokko_world::control::Controls;
use onigokko_world::joint::is_jointed;
use onigokko_world::math::{approach, lift, rotation_between, turn_between};
use onigokko_world::player::hands::foresight::{first_obstacle, pose_in_hand};
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::player::steering::{turn_head, walk_stick, yaw_and_pitch};
use onigokko_world::{Command, DT, GuestInput, Hand, Id, Input, Pose, World, space};

/// The highest point that a hand can touch, in metres above the feet.
pub const HIGHEST_REACH: f32 = 2.3;
/// The lowest such point, which is a little below the feet.
pub const LOWEST_REACH: f32 = -0.25;
/// An unhurried hand's speed in m/s. It is too slow to count as a throw or a blow.
pub const HAND_SPEED: f32 = 1.3;

/// How far a hand reaches from the body's axis in metres, including a lean, up to head height.
const LONGEST_REACH: f32 = 0.95;
/// The same with the arm stretched up to [`HIGHEST_REACH`].
const OVERHEAD_REACH: f32 = 0.5;
/// A hand may go this many metres beyond its planned reach, to keep up with something that moves.
const REACH_SLACK: f32 = 0.12;
/// The fastest that a hand moves even in a swing, in m/s.
const FASTEST_HAND_SPEED: f32 = 15.0;
/// How fast an unhurried wrist turns, in radians per second.
const WRIST_SPEED: f32 = 7.0;

const STANDING_EYE_HEIGHT: f32 = Input::STANDING_HEAD.pos.y;
const LOWEST_EYE_HEIGHT: f32 = 0.75;
/// The body crouches until its eyes are at most this many metres above what it reaches for.
const EYES_ABOVE_WORK: f32 = 0.8;
/// The head's vertical speed in m/s.
const CROUCH_SPEED: f32 = 1.2;
/// The head has finished turning when it is within this many radians of its aim.
const GAZE_TOLERANCE: f32 = 0.005;

/// Where an idle right hand hangs, relative to the head. It is within the body's width, so that it
/// brushes against nothing.
const AT_THE_SIDE: Vec3 = Vec3::new(0.14, -0.55, -0.05);
/// An idle hand points at the ground, with this pitch in radians.
const IDLE_PITCH: f32 = -1.2;
/// Where the right hand carries the centre of a small object, relative to the feet. It is above
/// most furniture.
const CARRYING: Vec3 = Vec3::new(0.12, 1.1, -0.28);
/// A large object is carried higher, by up to this many metres.
const LARGEST_CARRYING_LIFT: f32 = 0.3;
/// A carried object is drawn in to this fraction of its distance from the body, while something that
/// could catch it is within [`CARRYING_CLEARANCE`] metres.
const TUCKED_FRACTION: f32 = 0.15;
const CARRYING_CLEARANCE: f32 = 0.25;

/// How far a hand can reach from the body's axis, at `height` metres above the feet.
pub fn horizontal_reach(height: f32) -> f32 {
    let overhead = (height - STANDING_EYE_HEIGHT) / (HIGHEST_REACH - STANDING_EYE_HEIGHT);
    LONGEST_REACH + (OVERHEAD_REACH - LONGEST_REACH) * overhead.clamp(0.0, 1.0)
}

/// The position of the player's feet.
pub fn feet(world: &World) -> Vec3 {
    world.pose(Id::PLAYER).pos
}

/// The centre of the bounding box of the entity `id`, in the entity's own frame.
pub fn local_centre(world: &World, id: Id) -> Vec3 {
    world.read::<space::Body>(id).map_or(Vec3::ZERO, |body| Vec3::Y * body.size.y / 2.0)
}

/// Where a task wants a hand to be, in world space.
#[derive(Clone, Copy)]
pub struct HandGoal {
    pos: Vec3,
    /// With `None`, the hand is level and faces the way that the head does.
    rot: Option<Quat>,
    /// Whether the hand goes as fast as an arm can, instead of at [`HAND_SPEED`].
    is_swing: bool,
}

impl HandGoal {
    /// An unhurried move to `pos`.
    pub fn at(pos: Vec3) -> Self {
        Self { pos, rot: None, is_swing: false }
    }

    /// An unhurried move to `pose`.
    pub fn posed(pose: Pose) -> Self {
        Self { pos: pose.pos, rot: Some(pose.rot), is_swing: false }
    }

    /// A move to `pos` that is as fast as an arm can go.
    pub fn thrust(pos: Vec3) -> Self {
        Self { is_swing: true, ..Self::at(pos) }
    }

    /// One tick of a swing, which ends at `pose`.
    pub fn swung(pose: Pose) -> Self {
        Self { is_swing: true, ..Self::posed(pose) }
    }
}

#[derive(Clone, Copy)]
struct Arm {
    /// The fingertip's pose in the play space.
    pose: Pose,
    is_closed: bool,
    goal: Option<HandGoal>,
    /// A pose in the world at which the hand stays between steps, instead of going back to rest.
    parked_at: Option<Pose>,
}

#[derive(Clone)]
pub struct Body {
    /// The head's position in the play space.
    head_pos: Vec3,
    /// The head's yaw and pitch in the play space, in radians.
    head_angles: Vec2,
    /// The left arm and the right.
    arms: [Arm; 2],
    /// The point in the world to look at in this tick.
    pub look_at: Option<Vec3>,
    /// The world direction to walk in. Its length is the fraction of full speed.
    pub walk: Vec2,
    /// The other controls to use in this tick.
    pub controls: Controls,
    /// The guest's controls in this tick. It is `None` until a step has used that seat.
    pub guest_controls: Option<Controls>,
    /// Whether to crouch as low as possible in this tick.
    pub crouches: bool,
    /// The changes of setting to make in this tick.
    pub commands: Vec<Command>,
}

impl Body {
    /// A body that carries on from the poses and the grips of `input`.
    pub fn new(input: &Input) -> Self {
        let head_angles = yaw_and_pitch(input.head.forward());
        let arm = |side, hand: Option<Hand>| Arm {
            pose: hand
                .map_or_else(|| idle_pose(input.head.pos, head_angles.x, side), |hand| hand.pose),
            is_closed: input.controls.buttons.grab[side as usize],
            goal: None,
            parked_at: None,
        };
        Self {
            head_pos: input.head.pos,
            head_angles,
            arms: [arm(Side::Left, input.left), arm(Side::Right, input.right)],
            look_at: None,
            walk: Vec2::ZERO,
            controls: Controls::default(),
            guest_controls: None,
            crouches: false,
            commands: Vec::new(),
        }
    }

    /// The fingertip's pose in the world.
    pub fn hand(&self, world: &World, side: Side) -> Pose {
        world.player().world_from_play * self.arms[side as usize].pose
    }

    /// Moves a hand towards `goal` in this tick.
    pub fn move_hand(&mut self, side: Side, goal: HandGoal) {
        let arm = &mut self.arms[side as usize];
        arm.goal = Some(goal);
        arm.parked_at = None;
    }

    /// Closes or opens a hand. It stays so until this is called again.
    pub fn set_closed(&mut self, side: Side, is_closed: bool) {
        self.arms[side as usize].is_closed = is_closed;
    }

    /// Leaves a hand where it is in the world, until it is moved again.
    pub fn park(&mut self, world: &World, side: Side) {
        self.arms[side as usize].parked_at = Some(self.hand(world, side));
    }

    /// Whether a hand holds something, or is parked.
    pub fn is_busy(&self, world: &World, side: Side) -> bool {
        Hold::of(world, side).is_some() || self.arms[side as usize].parked_at.is_some()
    }

    /// Whether the head has turned to face `point`.
    pub fn is_looking_at(&self, world: &World, point: Vec3) -> bool {
        let wanted = self.angles_towards(world, point);
        let yaw_error = turn_between(self.head_angles.x, wanted.x);
        Vec2::new(yaw_error, wanted.y - self.head_angles.y).length() < GAZE_TOLERANCE
    }

    /// Withdraws this tick's requests to walk and to use the controls.
    pub fn cancel_walk_and_controls(&mut self) {
        self.walk = Vec2::ZERO;
        self.controls = Controls::default();
    }

    /// Moves the body by one tick, and returns the input that describes it.
    pub fn input(&mut self, world: &World) -> Input {
        self.move_head(world);
        let head = Pose::new(self.head_pos, self.head_angles.x, self.head_angles.y);
        let [left, right] = [Side::Left, Side::Right].map(|side| Some(self.move_arm(world, side)));

        let mut controls = std::mem::take(&mut self.controls);
        let direction = std::mem::take(&mut self.walk);
        controls.walk += walk_stick(world.player().world_from_play * head, direction);
        controls.buttons.grab = self.arms.map(|arm| arm.is_closed);
        let commands = std::mem::take(&mut self.commands);
        let guest_controls = self.guest_controls.as_mut().map(std::mem::take);
        let guest = guest_controls.map(|controls| GuestInput { controls, ..GuestInput::default() });
        Input { head, left, right, controls, guest, commands, ..Input::default() }
    }

    /// The yaw and pitch in the play space with which the head would face `point`.
    fn angles_towards(&self, world: &World, point: Vec3) -> Vec2 {
        yaw_and_pitch(world.player().world_from_play.inverse().transform(point) - self.head_pos)
    }

    /// Turns the head towards what it should look at, and crouches for the lower hand's work.
    fn move_head(&mut self, world: &World) {
        if let Some(point) = self.look_at.take() {
            self.head_angles = turn_head(self.head_angles, self.angles_towards(world, point));
        }

        let work_height =
            |arm: &Arm| arm.goal.map(|goal| goal.pos.y).or(arm.parked_at.map(|pose| pose.pos.y));
        let lowest_work = self.arms.iter().filter_map(work_height).fold(f32::MAX, f32::min);
        let eye_height = (lowest_work - feet(world).y + EYES_ABOVE_WORK)
            .clamp(LOWEST_EYE_HEIGHT, STANDING_EYE_HEIGHT);
        let eye_height =
            if std::mem::take(&mut self.crouches) { LOWEST_EYE_HEIGHT } else { eye_height };
        self.head_pos.y = approach(self.head_pos.y, eye_height, CROUCH_SPEED * DT);
    }

    /// Moves a hand by one tick towards its goal, or else towards where it rests.
    fn move_arm(&mut self, world: &World, side: Side) -> Hand {
        let mut arm = self.arms[side as usize];
        let held = Hold::of(world, side);
        // A loose object comes along when the body walks on. A door cannot, so the hand stays on it.
        if self.walk != Vec2::ZERO && held.is_some_and(|hold| !is_jointed(world, hold.id)) {
            arm.parked_at = None;
        }

        let goal = arm.goal.take().or(arm.parked_at.map(HandGoal::posed));
        let level = Quat::from_rotation_y(self.head_angles.x);
        let play_from_world = world.player().world_from_play.inverse();
        let wanted = match (goal, held) {
            (Some(goal), _) => Pose {
                pos: self.within_reach(play_from_world.transform(goal.pos)),
                rot: goal.rot.map_or(level, |rot| play_from_world.rot * rot),
            },
            (None, Some(hold)) => self.carrying_pose(world, side, &hold),
            (None, None) => idle_pose(self.head_pos, self.head_angles.x, side),
        };

        let is_swing = goal.is_some_and(|goal| goal.is_swing);
        let speed = if is_swing { FASTEST_HAND_SPEED } else { HAND_SPEED };
        let pos = arm.pose.pos.move_towards(wanted.pos, speed * DT);
        let mut turn = rotation_between(arm.pose.rot, wanted.rot);
        if !is_swing {
            turn = turn.clamp_length_max(WRIST_SPEED * DT);
        }
        let velocity = (pos - arm.pose.pos) / DT;
        arm.pose = Pose { pos, rot: (Quat::from_scaled_axis(turn) * arm.pose.rot).normalize() };

        self.arms[side as usize] = arm;
        Hand { pose: arm.pose, velocity }
    }

    /// The nearest position to `wanted` that an arm can reach. Both are in the play space.
    fn within_reach(&self, wanted: Vec3) -> Vec3 {
        let height = wanted.y.clamp(LOWEST_REACH, HIGHEST_REACH);
        let axis = self.head_pos.xz();
        let offset = (wanted.xz() - axis).clamp_length_max(horizontal_reach(height) + REACH_SLACK);
        lift(axis + offset, height)
    }

    /// The pose in the play space with which a hand carries its object in front of the body.
    fn carrying_pose(&self, world: &World, side: Side, hold: &Hold) -> Pose {
        let centre = local_centre(world, hold.id);
        let offset = mirrored(CARRYING, side) + Vec3::Y * centre.y.min(LARGEST_CARRYING_LIFT);
        let stance = Pose::new(self.head_pos.with_y(0.0), self.head_angles.x, 0.0);
        // Where the body fits, so does an object that is held against it.
        let world_from_stance = world.player().world_from_play * stance;
        let tucked = offset * Vec3::new(TUCKED_FRACTION, 1.0, TUCKED_FRACTION);
        let line = [tucked, offset].map(|point| world_from_stance.transform(point));
        let is_near_something = self.walk != Vec2::ZERO
            && first_obstacle(world, line, CARRYING_CLEARANCE, &|_| false).is_some();
        let offset = if is_near_something { tucked } else { offset };

        let hand_to_centre = stance.rot * pose_in_hand(hold).transform(centre);
        Pose { pos: self.within_reach(stance.transform(offset) - hand_to_centre), rot: stance.rot }
    }
}

/// The pose of a hand that hangs at the side of a body whose head is at `head_pos`, facing `yaw`.
fn idle_pose(head_pos: Vec3, yaw: f32, side: Side) -> Pose {
    let pos = Pose::new(head_pos, yaw, 0.0).transform(mirrored(AT_THE_SIDE, side));
    Pose::new(pos, yaw, IDLE_PITCH)
}

/// Converts an offset of the right hand to the same offset of the hand on `side`.
fn mirrored(offset: Vec3, side: Side) -> Vec3 {
    if side == Side::Left { offset.with_x(-offset.x) } else { offset }
}
