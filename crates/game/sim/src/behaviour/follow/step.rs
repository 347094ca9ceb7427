//! A tick of every follower: each plans alone, the crowd settles, and each arrives.
//!
//! Followers are visited in hecs's own order, for speed. That is sound because a plan and an arrival
//! read only their own entity, and the crowd works in an order of its own.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::component::{ELBOW_ROOM, Follow, SHUFFLING, StuckDetector, is_attacking, is_busy};
use super::footing::{AllMoving, GroundCache, Moving};
use super::trail::Trail;
use crate::activity::{Activity, State};
use crate::math::{Rounding, face_toward, lift};
use crate::player::patrol::Patrol;
use crate::scene::Prefab;
use crate::space::character_controller::{SEPARATION_SPEED, Walker};
use crate::space::crowd::{Crowd, Member};
use crate::space::navigation::Routes;
use crate::space::{Body, Category, FloorCache, Mask, Motion, Reach, SceneryIndex, Solid, Space};
use crate::{DT, GRAVITY, Id, Pose, Scene, Scratch, Tick, World, state, ticks};

/// A follower at rest lets the head drift this much farther before it sets off, or it would shuffle.
const SLACK: f32 = 0.05;
/// It goes on turning for this long into a wind-up.
const AIMING_SECONDS: f32 = 0.25;
/// It keeps to ground that falls by this much in each metre.
const STEEPEST_DESCENT: f32 = 1.2;
/// How fast a knock dies away, per second.
const KNOCK_DAMPING: f32 = 5.0;
/// Followers take turns to look for their way, each ten times a second.
const TICKS_A_ROUTE: u64 = 9;

type Follower<'a> = (&'a Id, &'a Body, &'a mut Follow, &'a mut Pose, &'a mut Activity);

/// The system's caches and spare memory. None of it is state.
#[derive(Default)]
struct FollowCaches {
    crowd: Crowd,
    movers: Vec<Mover>,
    index: SceneryIndex,
    /// One for each mover.
    clearings: Vec<FloorCache>,
    scenery: Scratch<Solid>,
    moving: AllMoving,
}

/// What every follower is after.
#[derive(Clone, Copy)]
struct ChaseTarget {
    /// The floor under the head.
    feet: Vec3,
    trail: Trail,
    is_tracked: bool,
    body: Solid,
    /// The head's speed along the floor.
    speed: f32,
}

/// One follower's tick in progress.
struct Mover {
    footing: GroundCache,
    knock: Vec2,
    /// The longest drop that it takes. A route may cut across stairs, where its feet ride high.
    drop: f32,
    rounding: Rounding,
    /// The nearest to the head that it may end up.
    nearest: f32,
    /// What it turns to when it is not walking.
    faces: Option<Vec2>,
    is_busy: bool,
}

fn walkers(scene: &Scene) -> impl Iterator<Item = Walker> {
    let walker = |it: &Prefab| Some(Walker::new(it.size, it.get::<Follow>()?.step, it.blocked_by));
    scene.prefabs.iter().filter_map(walker)
}

pub(super) fn prepare(tick: &mut Tick<'_>) {
    tick.with_routes(walkers(tick.scene), |_, _| {});
}

pub fn step(tick: &mut Tick<'_>) {
    let mut march = tick.world.cache::<Option<FollowCaches>>().take().unwrap_or_default();
    let number = tick.number;
    tick.with_routes(walkers(tick.scene), |world, routes| march.step(world, routes, number));
    *tick.world.cache() = Some(march);
}

impl FollowCaches {
    fn step(&mut self, world: &mut World, routes: &mut Routes, tick: u64) {
        let player = world.player();
        let head = player.world_from_head().spot();
        let feet = lift(head, world.pose(Id::PLAYER).pos.y);
        let chased = ChaseTarget {
            feet,
            trail: Trail::follow(world, tick, feet),
            is_tracked: player.tracked,
            body: world.player_body(),
            speed: player.head_speed + world.velocity(Id::PLAYER).xz().length(),
        };
        self.list_what_moves(world);
        self.index.refresh(&world.space);
        self.scenery.clear();
        self.crowd.members.clear();
        if self.moving.list.iter().any(|it| it.platform.is_some()) {
            for (_, body, follow, pose, _) in world.query_mut::<Follower<'_>>().0 {
                pose.pos += self
                    .moving
                    .carries(pose.pos, body.size.x / 4.0, follow.step)
                    .unwrap_or_default();
            }
        }
        let (followers, space) = world.query_mut::<Follower<'_>>();
        let followers = followers.into_iter();
        self.clearings.resize(followers.len(), FloorCache::default());
        for follower in followers {
            self.plan(space, routes, follower, chased, tick);
        }

        let Self { crowd, movers, scenery, .. } = self;
        crowd.yield_to_neighbours();
        for (mover, member) in movers.iter_mut().zip(&mut crowd.members) {
            member.spot += mover.rounding.level_step(member.spot, member.motion + mover.knock * DT);
        }
        crowd.separate(|index, spot| movers[index].confine(scenery, spot, head));

        let followers = world.query_mut::<Follower<'_>>().0.into_iter();
        for (follower, (mover, member)) in followers.zip(movers.iter().zip(&crowd.members)) {
            mover.arrive(scenery, follower, member);
        }
        // They share the meshes, which must be free to change.
        movers.clear();
        world.reindex_crowd();
    }

    /// Loose scenery is left out, since a follower shoves it aside.
    fn list_what_moves(&mut self, world: &World) {
        let can_block = |id: Id, body: &Body| {
            let is_loose = body.motion == Motion::Dynamic
                && Mask::SCENERY.has(body.category)
                && !world.is_jointed(id);
            body.motion != Motion::Fixed && body.category != Category::PLAYER && !is_loose
        };
        let mut bodies = world.query::<hecs::Without<(&Id, &Body, &Pose), &Follow>>();
        let bodies = bodies.iter().filter(|&(&id, body, _)| can_block(id, body));
        self.moving.refill(bodies.map(|(&id, &body, &pose)| Moving {
            solid: Solid::new(id, body, pose),
            platform: world.read::<Patrol>(id).map(|_| (pose, world.velocity(id) * DT)),
        }));
    }

    fn plan(
        &mut self,
        space: &Space,
        routes: &mut Routes,
        follower: Follower<'_>,
        chased: ChaseTarget,
        tick: u64,
    ) {
        let (&id, body, follow, &mut Pose { pos: feet, .. }, &mut activity) = follower;
        let (spot, head) = (feet.xz(), chased.feet.xz());
        let walker = Walker::new(body.size, follow.step, body.blocked_by);
        let (goal, stop) = follow.goal(walker.radius, head);
        let distance = spot.distance(goal);
        let is_on_its_level =
            feet.y < chased.body.top && chased.body.bottom <= feet.y + walker.height;
        let is_walled_off = follow.errand.is_none()
            && distance <= stop + SLACK
            && is_on_its_level
            && !space.reaches(Reach::of_arm(id, feet, walker.height), &chased.body);
        let is_on_another_storey =
            follow.errand.map_or(!is_on_its_level, |it| (it.height - feet.y).abs() > walker.height);
        let sets_off = is_walled_off
            || is_on_another_storey
            || distance > stop + if follow.waypoint.is_some() { 1e-4 } else { SLACK };

        let is_busy = is_busy(activity);
        follow.waypoint = (chased.is_tracked && sets_off && !is_busy).then(|| {
            let end = match follow.errand {
                // No route ends inside an obstacle.
                Some(_) => lift(goal.move_towards(spot, stop - SLACK), feet.y),
                None => chased.feet,
            };
            let is_its_turn = (tick + u64::from(id.0)).is_multiple_of(TICKS_A_ROUTE);
            let detour = match follow.waypoint.filter(|_| !is_its_turn) {
                Some(_) if !follow.is_on_a_detour => None,
                Some(corner) if corner.distance(spot) > follow.speed * DT => Some(corner),
                _ => routes.next_waypoint(
                    walker,
                    feet,
                    follow.errand.map_or(end, |it| lift(goal, it.height)),
                    follow.errand.is_none().then_some(chased.trail.0),
                ),
            };
            follow.is_on_a_detour = detour.is_some();
            detour.unwrap_or(end.xz())
        });
        // Right under a goal that it has no way to, it stands.
        follow
            .waypoint
            .take_if(|_| !follow.is_on_a_detour && !is_walled_off && distance <= stop + 1e-4);
        // With a clear line to its goal it is only waiting its turn.
        match follow.waypoint.is_some_and(|waypoint| waypoint != goal) {
            true => follow.headway.note(spot, follow.speed),
            false => follow.headway = StuckDetector::default(),
        }

        let goes_round = follow.is_on_a_detour && (is_walled_off || is_on_another_storey);
        let to_go = if goes_round { f32::INFINITY } else { (distance - stop).max(0.0) };
        let pace = (follow.speed * DT).min(to_go);
        self.crowd.members.push(Member {
            id,
            spot,
            radius: walker.radius,
            heights: [feet.y, feet.y + walker.height],
            motion: follow.waypoint.map_or(Vec2::ZERO, |it| (it - spot).clamp_length_max(pace)),
            gives_way: body.blocked_by.has(body.category),
            insists: follow.headway.is_stuck,
            to_goal: distance,
        });
        let travel = (follow.speed + follow.thrown.length()) * DT + walker.radius / 2.0;
        let has_taken_aim = is_busy
            && is_attacking(activity)
            && (activity.state != state::WIND_UP || activity.age > ticks(AIMING_SECONDS));
        let elbow_room = walker.radius + follow.gap.min(ELBOW_ROOM);
        // It backs away as fast as the head comes, and no faster than it must.
        let backed_off = spot.distance(head) + (chased.speed + SEPARATION_SPEED) * DT;
        let nearest = spot.distance(head).clamp(elbow_room, walker.radius + follow.gap);
        let foothold = (space.has_meshes() && follow.thrown == Vec3::ZERO)
            .then(|| routes.foothold(walker, feet))
            .flatten();
        let clearing = &mut self.clearings[self.movers.len()];
        self.movers.push(Mover {
            footing: GroundCache::new(
                (space, &self.index, clearing),
                &self.moving,
                walker,
                feet,
                travel,
                foothold,
                &mut self.scenery,
            ),
            knock: follow.thrown.xz(),
            drop: walker.step * if follow.is_on_a_detour { 2.0 } else { 1.0 },
            rounding: follow.rounding,
            nearest: if is_on_its_level && !is_walled_off { nearest.min(backed_off) } else { 0.0 },
            faces: (chased.is_tracked && !has_taken_aim).then_some(goal),
            is_busy,
        });
    }
}

impl Mover {
    /// The place nearest to `spot` that it can get to: outside the head, the scenery and thin air.
    fn confine(&self, scenery: &[Solid], mut spot: Vec2, head: Vec2) -> Vec2 {
        if spot.distance_squared(head) < self.nearest * self.nearest {
            spot = head + (spot - head).normalize_or(Vec2::NEG_Y) * self.nearest;
        }
        self.confine_to_scenery(scenery, spot)
    }

    fn confine_to_scenery(&self, scenery: &[Solid], spot: Vec2) -> Vec2 {
        let feet = self.footing.feet;
        if spot == feet.xz() {
            return spot;
        }
        if self.footing.is_in_the_open() {
            return self.footing.toward(spot);
        }
        self.confine_to_obstacles(scenery, spot)
    }

    /// Apart, so that the loops over a horde in the open stay small.
    #[inline(never)]
    fn confine_to_obstacles(&self, scenery: &[Solid], spot: Vec2) -> Vec2 {
        let feet = self.footing.feet;
        let spot = self.footing.slide(scenery, spot);
        if self.footing.foothold.is_some() {
            return spot;
        }
        let stands_at =
            |spot| self.footing.ground(scenery, spot).is_some_and(|top| top >= feet.y - self.drop);
        let is_knocked = self.knock != Vec2::ZERO;
        if is_knocked || stands_at(spot) || !stands_at(feet.xz()) { spot } else { feet.xz() }
    }

    fn arrive(&self, scenery: &[Solid], follower: Follower<'_>, member: &Member) {
        let (_, _, follow, pose, activity) = follower;
        let moved = member.spot - pose.spot();
        let stride = moved.length();
        let walks = follow.waypoint.is_some()
            && member.motion != Vec2::ZERO
            && moved.dot(member.motion.normalize_or_zero()) > follow.speed * DT * SHUFFLING;
        follow.is_barred = follow
            .waypoint
            .filter(|_| !walks && !self.footing.is_in_the_open())
            .is_some_and(|waypoint| {
                let step = (waypoint - pose.spot()).clamp_length_max(follow.speed * DT);
                let got = self.confine_to_scenery(scenery, pose.spot() + step) - pose.spot();
                got.dot(step) < step.length_squared() * SHUFFLING
            });
        follow.rounding = self.rounding;

        let looks_at = follow.waypoint.filter(|_| walks).or(self.faces);
        let facing = looks_at.map(|spot| spot - pose.spot());
        if let Some(toward) = facing.filter(|toward| toward.length_squared() > 1e-4) {
            pose.rot = face_toward(pose.rot, toward, follow.turn_rate * DT);
        }

        let knock = match self.knock.length_squared() < 0.05 * 0.05 {
            true => Vec2::ZERO,
            false => self.knock * libm::expf(-KNOCK_DAMPING * DT),
        };
        let fall = follow.thrown.y - GRAVITY * DT;
        let dropped = pose.pos.y + fall * DT;
        let ground = self.footing.ground(scenery, member.spot).filter(|&top| {
            self.footing.foothold.is_some() || top >= dropped - stride * STEEPEST_DESCENT
        });
        follow.thrown = lift(knock, if ground.is_some() { 0.0 } else { fall });
        pose.pos = lift(member.spot, ground.unwrap_or(dropped));

        if walks {
            activity.enter(State::WALK);
            activity.travel(stride);
        // A queue that stops and starts must not make the walk flicker.
        } else if !self.is_busy && (activity.age >= ticks(0.15) || follow.waypoint.is_none()) {
            activity.enter(State::IDLE);
        }
    }
}
