//! Walks each follower, such as an oni, towards the player's head. One tick has four phases:
//!
//! 1. Each follower plans its move, ignoring the others.
//! 2. The crowd adjusts those moves so that no two followers overlap.
//! 3. Each follower's move is applied.
//! 4. Each follower pushes the loose bodies that are in its way.
//!
//! For speed, followers are visited in hecs's storage order instead of by id. The result is still
//! deterministic, because phases 1 and 3 read no other follower, and phases 2 and 4 have their own order.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::approach::{Approach, ChaseTarget};
use super::component::{Follow, is_attacking, is_busy};
use super::ground_cache::{GroundCache, Surroundings};
use super::moving_bodies::MovingBodies;
use super::planned_move::PlannedMove;
use super::shove;
use crate::activity::Activity;
use crate::math::lift;
use crate::navigation::Routes;
use crate::navigation::crowd::{Crowd, Member};
use crate::scene::Prefab;
use crate::space::character_controller::{Walker, slide};
use crate::space::{Body, FloorCache, SceneryIndex, Solid, Space};
use crate::{DT, Id, Pose, Scene, Scratch, Tick, World, state, ticks};

/// A follower keeps turning to its goal for this long after it starts to wind up a blow.
const AIMING_SECONDS: f32 = 0.25;

/// A follower's components, apart from its pose.
type Follower<'a> = (&'a Id, &'a Body, &'a mut Follow, &'a mut Activity);

/// Caches and buffers that are reused from tick to tick. None of this is simulation state.
///
/// `crowd.members`, `moves` and `floor_caches` each have one entry per follower, in query order.
#[derive(Default)]
struct FollowCaches {
    crowd: Crowd,
    moves: Vec<PlannedMove>,
    floor_caches: Vec<FloorCache>,
    scenery_index: SceneryIndex,
    /// The solids near each follower. Every [`GroundCache`] refers to a range of this list.
    solids: Scratch<Solid>,
    moving_bodies: MovingBodies,
}

/// Moves every follower by one tick.
pub fn step(tick: &mut Tick<'_>) {
    // The caches are taken out of the world during the step, so that both can be borrowed at once.
    let mut caches = tick.world.cache::<Option<FollowCaches>>().take().unwrap_or_default();
    let number = tick.number;
    tick.with_routes(walkers(tick.scene), |world, routes| caches.step(world, routes, number));
    *tick.world.cache() = Some(caches);
}

/// Builds the navmeshes when the scene starts, so that no tick has to.
pub(super) fn build_navmeshes(tick: &mut Tick<'_>) {
    // `with_routes` builds any missing navmesh before it calls the closure.
    tick.with_routes(walkers(tick.scene), |_, _| {});
}

/// The size and step height of each prefab that follows. Navmeshes are built for these.
fn walkers(scene: &Scene) -> impl Iterator<Item = Walker> {
    scene.prefabs.iter().filter_map(|prefab: &Prefab| {
        let follow = prefab.get::<Follow>()?;
        Some(Walker::new(prefab.size, follow.step, prefab.blocked_by))
    })
}

impl FollowCaches {
    /// Moves all followers by one tick: plans each move, separates the crowd, applies the moves,
    /// and then pushes loose bodies.
    fn step(&mut self, world: &mut World, routes: &mut Routes, tick: u64) {
        let target = ChaseTarget::observe(world, tick);
        if world.query::<&Follow>().iter().len() == 0 {
            return;
        }
        self.moving_bodies.refresh(world);
        self.scenery_index.refresh(&world.space);
        self.ride_platforms(world);

        self.plan_moves(world, routes, &target, tick);
        self.resolve_crowd(target.feet.xz());
        self.apply_moves(world);
        self.push_bodies(world);

        // The moves hold references to the navmeshes, which cannot change until those are dropped.
        self.moves.clear();
    }

    /// Carries each follower that stands on a platform along with the platform. Scenery stops a
    /// follower that the platform carries into it.
    fn ride_platforms(&self, world: &mut World) {
        if !self.moving_bodies.has_platforms() {
            return;
        }

        let mut riders = Scratch::default();
        for (&id, pose, body, follow) in world.query::<(&Id, &Pose, &Body, &Follow)>().iter() {
            let walker = Walker::new(body.size, follow.step, body.blocked_by);
            let sole_radius = walker.radius / 2.0;
            let motion = self.moving_bodies.platform_motion(pose.pos, sole_radius, walker.step);
            if let Some(motion) = motion.filter(|&motion| motion != Vec3::ZERO) {
                riders.push((id, self.carry(&world.space, walker, pose.pos, motion)));
            }
        }
        riders.sort_unstable_by_key(|&(id, _)| id);

        world.move_each::<Follower<'_>>(|pose, (id, ..)| {
            if let Ok(index) = riders.binary_search_by_key(id, |&(rider, _)| rider) {
                pose.pos = riders[index].1;
            }
        });
    }

    /// Returns where a follower's feet end up when its platform moves by `motion`.
    fn carry(&self, space: &Space, walker: Walker, feet: Vec3, motion: Vec3) -> Vec3 {
        // A platform reverses before it would press a rider against a ceiling, so only the
        // horizontal part of its motion can be blocked.
        let feet = feet + Vec3::Y * motion.y;
        let mut scenery = Scratch::<Solid>::default();
        let travel = motion.xz().length();
        self.scenery_index.visit(space, walker, feet, travel, |solid| scenery.push(*solid));
        scenery.sort_unstable_by_key(|solid| solid.id);

        let obstacles = walker.obstacles(&scenery, feet);
        lift(slide(feet.xz(), motion.xz(), walker.radius, &obstacles), feet.y)
    }

    /// Plans every follower's move for this tick, replacing the previous tick's plans.
    fn plan_moves(
        &mut self,
        world: &mut World,
        routes: &mut Routes,
        target: &ChaseTarget,
        tick: u64,
    ) {
        self.solids.clear();
        self.crowd.members.clear();

        let (followers, space) = world.query_mut::<(&Pose, Follower<'_>)>();
        let followers = followers.into_iter();
        self.floor_caches.resize(followers.len(), FloorCache::default());
        for (pose, follower) in followers {
            self.plan_move(space, routes, (pose.pos, follower), target, tick);
        }
    }

    /// Plans one follower's move, ignoring the other followers.
    ///
    /// It chooses a waypoint, and then appends two entries. The one in `crowd.members` is used to
    /// keep followers apart. The one in `moves` is used to keep this follower out of the scenery.
    fn plan_move(
        &mut self,
        space: &Space,
        routes: &mut Routes,
        (feet, follower): (Vec3, Follower<'_>),
        target: &ChaseTarget,
        tick: u64,
    ) {
        let (&id, body, follow, &mut activity) = follower;
        let walker = Walker::new(body.size, follow.step, body.blocked_by);
        let is_busy = is_busy(activity);

        let approach = Approach::new(space, id, walker, feet, follow, target);
        approach.update_waypoint(follow, is_busy, target, routes, tick);
        self.crowd.members.push(Member {
            id,
            spot: feet.xz(),
            radius: walker.radius,
            heights: [feet.y, feet.y + walker.height],
            motion: approach.wanted_motion(follow),
            is_blocked_by_others: body.blocked_by.has(body.category),
            has_priority: follow.stuck_detector.is_stuck,
            to_goal: approach.distance,
        });

        let ground = self.find_ground(space, routes, walker, feet, follow);
        self.moves.push(PlannedMove {
            ground,
            knockback: follow.free_velocity.xz(),
            // A route may cut across stairs, where the follower's feet are well above the treads.
            max_drop: if follow.is_on_a_detour { walker.step * 2.0 } else { walker.step },
            rounding: follow.rounding,
            min_head_distance: approach.min_head_distance(follow, target),
            look_at: (target.is_tracked && !has_finished_aiming(activity))
                .then_some(approach.goal.spot),
            is_busy,
        });
    }

    /// Collects the ground and obstacles around the follower whose move is being planned.
    #[inline(always)]
    fn find_ground(
        &mut self,
        space: &Space,
        routes: &mut Routes,
        walker: Walker,
        feet: Vec3,
        follow: &Follow,
    ) -> GroundCache {
        // The extra half radius leaves room for the crowd to push the follower aside.
        let max_travel = (follow.speed + follow.free_velocity.length()) * DT + walker.radius / 2.0;
        // A follower that is falling or being knocked back may leave the navmesh, so it uses real
        // collisions.
        let can_use_navmesh = space.has_meshes() && follow.free_velocity == Vec3::ZERO;
        let foothold = if can_use_navmesh { routes.foothold(walker, feet) } else { None };

        // This follower's move has not been pushed yet, so `moves.len()` is its index.
        let surroundings = Surroundings {
            space,
            scenery_index: &self.scenery_index,
            floor_cache: &mut self.floor_caches[self.moves.len()],
            moving_bodies: &self.moving_bodies,
        };
        GroundCache::new(surroundings, walker, feet, max_travel, foothold, &mut self.solids)
    }

    /// Moves each crowd member as planned, and then pushes apart the members that overlap.
    fn resolve_crowd(&mut self, head: Vec2) {
        let Self { crowd, moves, solids, .. } = self;
        // Steer each member around its neighbours first, so that little overlap is left to resolve.
        crowd.yield_to_neighbours();
        for (planned, member) in moves.iter_mut().zip(&mut crowd.members) {
            let motion = member.motion + planned.knockback * DT;
            member.spot += planned.rounding.horizontal_step(member.spot, motion);
        }
        // The closure keeps each pushed member out of the scenery, and away from the player's head.
        crowd.separate(|index, spot| moves[index].confine(solids, spot, head));
    }

    /// Lets each follower that is walking beside a dynamic body push it.
    fn push_bodies(&self, world: &mut World) {
        shove::forget_moved_bodies(world);
        // On open ground, no follower has any solid near it.
        if self.solids.is_empty() {
            return;
        }

        let followers = self.moves.iter().zip(&self.crowd.members);
        let mut pushers: Scratch<_> = followers
            .filter(|(planned, _)| planned.ground.has_a_dynamic_body(&self.solids))
            .map(|(planned, member)| (member.id, planned.ground.walker, member.motion / DT))
            .collect();
        pushers.sort_unstable_by_key(|&(id, ..)| id);
        for (id, walker, velocity) in pushers {
            shove::push_bodies(world, id, walker, velocity);
        }
    }

    /// Writes each follower's final position and state back to its entity. The query visits
    /// followers in the same order as when their moves were planned.
    fn apply_moves(&self, world: &mut World) {
        let mut results = self.moves.iter().zip(&self.crowd.members);
        world.move_each::<Follower<'_>>(|pose, (_, _, follow, activity)| {
            let (planned, member) = results.next().expect("each follower has planned a move");
            planned.apply(&self.solids, member, follow, pose, activity);
        });
    }
}

/// Whether a follower is so far into an attack that it no longer turns to its goal. It keeps
/// turning only for the first `AIMING_SECONDS` of a club's wind-up.
fn has_finished_aiming(activity: Activity) -> bool {
    is_attacking(activity)
        && (activity.state != state::WIND_UP || activity.age > ticks(AIMING_SECONDS))
}
