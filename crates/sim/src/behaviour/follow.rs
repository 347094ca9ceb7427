//! Turns to the player's head and walks at it: round obstacles, and never into another follower.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::math::{lift, turn_toward, yaw_of};
use crate::scene::{Knob, Tune, Unit};
use crate::space::crowd::{Crowd, Member};
use crate::space::route::Routes;
use crate::space::walk::{Walker, slide};
use crate::space::{Body, Solid};
use crate::{DT, GRAVITY, Id, Pose, World, ticks};

/// A follower at rest lets the head drift this much farther before it sets off, or it would shuffle.
const SLACK: f32 = 0.05;
/// A head that comes nearer than this to a follower's side makes it back away.
const ELBOW_ROOM: f32 = 0.2;
const STAGGER_SECONDS: f32 = 0.4;
/// It goes on turning for this long into a wind-up.
const AIMING_SECONDS: f32 = 0.25;
/// How fast a knock dies away, per second.
const KNOCK_DAMPING: f32 = 5.0;
/// Below this share of its pace it is standing in a queue, not walking.
const SHUFFLING: f32 = 0.2;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Follow {
    pub speed: f32,
    turn_rate: f32,
    gap: f32,
    step: f32,
    knock_speed: f32,
    /// Velocity that is not its own doing: a knock, and falling.
    pub(super) thrown: Vec3,
    /// Where it is heading, if anywhere.
    pub waypoint: Option<Vec2>,
    pub(super) errand: Option<Errand>,
    headway: Headway,
}

/// Notices when a follower gets nowhere.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Headway {
    from: Vec2,
    ticks: u32,
    is_stuck: bool,
}

impl Headway {
    const SECONDS: f32 = 1.5;

    fn note(&mut self, spot: Vec2, speed: f32) {
        if self.ticks.is_multiple_of(ticks(Self::SECONDS)) {
            let is_stuck =
                self.ticks > 0 && spot.distance(self.from) < speed * Self::SECONDS * SHUFFLING;
            (self.from, self.is_stuck) = (spot, is_stuck);
        }
        self.ticks = self.ticks.wrapping_add(1);
    }
}

/// Something that a follower walks at in place of the head.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Errand {
    spot: Vec2,
    radius: f32,
}

impl Errand {
    pub fn to(world: &World, id: Id) -> Self {
        let radius = world.solid(id).map_or(0.0, |solid| solid.outline.reach());
        Self { spot: world.pose(id).spot(), radius }
    }
}

impl Follow {
    /// What a follower of this radius walks at, and how far from it it stops.
    pub(super) fn goal(&self, radius: f32, head: Vec2) -> (Vec2, f32) {
        match self.errand {
            Some(errand) => (errand.spot, radius + errand.radius + ELBOW_ROOM),
            None => (head, radius + self.gap),
        }
    }
}

impl Default for Follow {
    fn default() -> Self {
        Self {
            speed: 0.5,
            turn_rate: 360_f32.to_radians(),
            gap: 0.5,
            step: 0.25,
            knock_speed: 3.0,
            thrown: Vec3::ZERO,
            waypoint: None,
            errand: None,
            headway: Headway::default(),
        }
    }
}

impl Tune for Follow {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("speed", Unit::Speed, &mut self.speed),
            ("turn_rate", Unit::Degrees, &mut self.turn_rate),
            ("gap", Unit::Plain, &mut self.gap),
            ("step", Unit::Range, &mut self.step),
            ("knock_speed", Unit::Speed, &mut self.knock_speed),
        ]
    }
}

/// Knocks a follower back along `direction`. One that cannot be knocked does not stagger either.
pub(super) fn repel(world: &mut World, id: Id, direction: Vec2) {
    let Some(mut follow) = world.get::<Follow>(id).filter(|it| it.knock_speed > 0.0) else {
        return;
    };
    follow.thrown = lift(direction.normalize_or_zero() * follow.knock_speed, follow.thrown.y);
    world.set(id, follow);
    world.update(id, |activity: &mut Activity| activity.restart(State::Stagger));
}

/// One follower's tick in progress.
struct Mover {
    id: Id,
    follow: Follow,
    pose: Pose,
    walker: Walker,
    activity: Activity,
    /// The farthest that it can go in this tick, and the fixed solids within that.
    travel: f32,
    scenery: Vec<Solid>,
    /// The nearest to the head that it may end up.
    nearest: f32,
    /// What it turns to when it is not walking.
    faces: Option<Vec2>,
}

pub(crate) fn step(world: &mut World, routes: &mut Routes) {
    let player = world.player();
    let head = player.world_from_head().spot();

    let (mut movers, members): (Vec<_>, Vec<_>) = (world.all::<Follow>().into_iter())
        .filter_map(|(id, follow)| {
            Some(plan(world, routes, id, follow, world.get(id)?, head, player.tracked))
        })
        .unzip();

    let mut crowd = Crowd::new(members);
    crowd.yield_to_neighbours();
    for (mover, member) in movers.iter().zip(&mut crowd.members) {
        member.spot += member.motion + mover.follow.thrown.xz() * DT;
    }
    crowd.separate(|index, spot| movers[index].confine(spot, head));

    for (mover, member) in movers.iter_mut().zip(&crowd.members) {
        mover.arrive(member);
        world.set(mover.id, mover.follow);
        world.set(mover.id, mover.pose);
        world.set(mover.id, mover.activity);
    }
}

fn plan(
    world: &World,
    routes: &mut Routes,
    id: Id,
    mut follow: Follow,
    body: Body,
    head: Vec2,
    tracked: bool,
) -> (Mover, Member) {
    let (pose, activity) = (world.pose(id), world.activity(id));
    let walker = Walker::new(body.size, follow.step, body.blocked_by);
    let (goal, stop) = follow.goal(walker.radius, head);
    let distance = pose.spot().distance(goal);
    let sets_off = distance > stop + if follow.waypoint.is_some() { 1e-4 } else { SLACK };

    follow.waypoint = (tracked && sets_off && !is_busy(activity)).then(|| {
        let end = match follow.errand {
            // No route ends inside an obstacle.
            Some(_) => lift(goal.move_towards(pose.spot(), stop - SLACK), pose.pos.y),
            None => lift(head, world.pose(Id::PLAYER).pos.y),
        };
        routes.waypoint(world, walker, pose.pos, end)
    });
    // With a clear line to its goal it is only waiting its turn.
    match follow.waypoint.is_some_and(|waypoint| waypoint != goal) {
        true => follow.headway.note(pose.spot(), follow.speed),
        false => follow.headway = Headway::default(),
    }
    let pace = (follow.speed * DT).min(distance - stop);
    let motion = follow
        .waypoint
        .map_or(Vec2::ZERO, |waypoint| (waypoint - pose.spot()).clamp_length_max(pace));

    let travel = (follow.speed + follow.thrown.length()) * DT + walker.radius / 2.0;
    let scenery = walker.scenery(world, pose.pos, travel);
    let nearest = (pose.spot().distance(head))
        .clamp(walker.radius + follow.gap.min(ELBOW_ROOM), walker.radius + follow.gap);
    let has_taken_aim = is_attacking(activity)
        && (activity.state != State::WindUp || activity.age > ticks(AIMING_SECONDS));
    let faces = (tracked && !has_taken_aim).then_some(goal);
    let member = Member {
        spot: pose.spot(),
        radius: walker.radius,
        heights: [pose.pos.y, pose.pos.y + walker.height],
        motion,
        gives_way: body.blocked_by.has(body.category),
        insists: follow.headway.is_stuck,
        to_goal: distance,
    };
    (Mover { id, follow, pose, walker, activity, travel, scenery, nearest, faces }, member)
}

fn is_attacking(activity: Activity) -> bool {
    matches!(activity.state, State::WindUp | State::Strike | State::Raise | State::Stomp)
}

/// Whether it is in the middle of something, and can neither walk nor begin an attack.
pub(super) fn is_busy(activity: Activity) -> bool {
    is_attacking(activity)
        || activity.state == State::Stagger && activity.age < ticks(STAGGER_SECONDS)
}

impl Mover {
    /// The place nearest to `spot` that it can get to: outside the head, the scenery and thin air.
    fn confine(&self, spot: Vec2, head: Vec2) -> Vec2 {
        let (from, feet) = (self.pose.spot(), self.pose.pos);
        let outward = (spot - head).normalize_or(-self.pose.forward().xz());
        let spot =
            if spot.distance(head) < self.nearest { head + outward * self.nearest } else { spot };
        if spot == from {
            return from;
        }
        let motion = (spot - from).clamp_length_max(self.travel);
        let spot =
            slide(from, motion, self.walker.radius, &self.walker.obstacles(&self.scenery, feet));
        let stands_at =
            |spot| self.ground(spot).is_some_and(|top| top >= feet.y - self.walker.step);
        let is_knocked = self.follow.thrown.xz() != Vec2::ZERO;
        if is_knocked || stands_at(spot) || !stands_at(from) { spot } else { from }
    }

    fn ground(&self, spot: Vec2) -> Option<f32> {
        let feet = lift(spot, self.pose.pos.y);
        self.walker.ground(&self.scenery, feet, self.walker.radius / 2.0).map(|(_, top)| top)
    }

    fn arrive(&mut self, member: &Member) {
        let moved = member.spot - self.pose.spot();
        let walks = self.follow.waypoint.is_some()
            && moved.dot(member.motion.normalize_or_zero()) > self.follow.speed * DT * SHUFFLING;

        let looks_at = self.follow.waypoint.filter(|_| walks).or(self.faces);
        let facing =
            looks_at.map(|spot| spot - self.pose.spot()).filter(|toward| toward.length() > 0.01);
        let yaw = self.pose.yaw();
        let turned =
            facing.map(|toward| turn_toward(yaw, yaw_of(toward), self.follow.turn_rate * DT));

        let knock = self.follow.thrown.xz() * libm::expf(-KNOCK_DAMPING * DT);
        let knock = if knock.length() < 0.05 { Vec2::ZERO } else { knock };
        let fall = self.follow.thrown.y - GRAVITY * DT;
        let dropped = self.pose.pos.y + fall * DT;
        let ground = self.ground(member.spot).filter(|&top| top >= dropped - moved.length());
        self.follow.thrown = lift(knock, if ground.is_some() { 0.0 } else { fall });

        self.pose.pos = lift(member.spot, ground.unwrap_or(dropped));
        if let Some(turned) = turned.filter(|turned| (turned - yaw).abs() > 1e-5) {
            self.pose = Pose::new(self.pose.pos, turned, 0.0);
        }
        // A queue that stops and starts must not make the walk flicker.
        let has_settled = self.activity.age >= ticks(0.15) || self.follow.waypoint.is_none();
        if walks {
            self.activity.enter(State::Walk);
            self.activity.travel(moved.length());
        } else if !is_busy(self.activity) && has_settled {
            self.activity.enter(State::Idle);
        }
    }
}
