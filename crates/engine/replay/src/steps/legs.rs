//! Walks the driver's body along the navigation mesh, and finds places to stand.

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_world::joint::is_jointed;
use onigokko_world::math::lift;
use onigokko_world::navigation::{RouteBlocker, Wayfinder};
use onigokko_world::player::hands::foresight::pose_in_hand;
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::player::on_foot::OnFoot;
use onigokko_world::player::patrol::Patrol;
use onigokko_world::player::steering::avoid;
use onigokko_world::space::character_controller::Walker;
use onigokko_world::space::{Motion, Solid};
use onigokko_world::{Id, Pose, Sim, StepStatus, World, ticks};

use super::body::{Body, feet};
use super::targets::name_of;

/// The body has arrived when it is within this many metres of its goal.
const ARRIVAL_DISTANCE: f32 = 0.07;
/// Near its goal, the body slows to this many m/s for each metre that remains.
const SPEED_PER_METRE: f32 = 4.0;
/// How far ahead the body looks for things that are not on the mesh, in metres.
const LOOK_AHEAD: f32 = 0.6;
/// The body is stuck if it stays within this many metres of one spot for [`STUCK_TICKS`].
const STUCK_DISTANCE: f32 = 0.04;
const STUCK_TICKS: u32 = ticks(1.0);
/// The body stops for a carried object that is this many metres behind its hand.
const LONGEST_CARRYING_LAG: f32 = 0.3;
/// The body keeps this many metres between itself and a loose or moving thing when it stands.
const ELBOW_ROOM: f32 = 0.03;
/// How many of the nearest doors are tried, to find the one that bars a route.
const MOST_DOORS_TRIED: usize = 8;
/// The body notices loose things within this many metres. It walks half as far between surveys.
const CLUTTER_RANGE: f32 = 1.2;
/// The feet would kick a loose thing whose top is this many metres above them.
const KICKED_HEIGHT: f32 = 0.01;

#[derive(Clone)]
pub struct Legs {
    /// Whether to look for the cause when there is no route. That search is slow.
    pub explains_itself: bool,
    /// `None` until a route is needed, and for a player who cannot walk.
    wayfinder: Option<Wayfinder>,
    /// Where this step will leave a door or a lever. The routes keep clear of it.
    foreseen: Vec<Solid>,
    /// The loose bodies that have stood in the way in this step. The routes go round them too.
    clutter: Vec<Solid>,
    /// Whether the body has given up on going round loose things in this step, and pushes through.
    wades: bool,
    /// The same for things that are low enough to step on.
    kicks: bool,
    last_progress: Vec2,
    ticks_without_progress: u32,
}

/// The platform that the player is standing on, if it is moving.
pub fn ridden_platform(world: &World) -> Option<Id> {
    ground(world).filter(|&id| is_a_moving_platform(world, id))
}

/// Whether the entity `id` is a platform that moved in the last tick.
pub fn is_a_moving_platform(world: &World, id: Id) -> bool {
    world.read::<Patrol>(id).is_some() && world.velocity(id) != Vec3::ZERO
}

fn ground(world: &World) -> Option<Id> {
    world.read::<OnFoot>(Id::PLAYER)?.ground()
}

impl Legs {
    pub fn new() -> Self {
        Self {
            explains_itself: true,
            wayfinder: None,
            foreseen: Vec::new(),
            clutter: Vec::new(),
            wades: false,
            kicks: false,
            last_progress: Vec2::ZERO,
            ticks_without_progress: 0,
        }
    }

    /// Brings the routes up to date. A moving platform counts only if the player is on it, or if it
    /// is the `destination`.
    pub fn survey(&mut self, world: &World, destination: Option<Id>) {
        self.survey_without(world, destination, None);
    }

    /// Like [`Self::survey`], but as if the door or the platform `removed` were not there.
    fn survey_without(&mut self, world: &World, destination: Option<Id>, removed: Option<Id>) {
        // A new scene may have a player of another size, or one who cannot walk.
        let wanted = Wayfinder::for_player(world);
        if wanted.as_ref().map(Wayfinder::walker) != self.wayfinder.as_ref().map(Wayfinder::walker)
        {
            self.wayfinder = wanted;
        }

        let Some(wayfinder) = &mut self.wayfinder else { return };
        let needed = [ground(world), destination];
        let extra = [&self.foreseen[..], &self.clutter[..]].concat();
        wayfinder.update(world, feet(world), &extra, |id| {
            Some(id) != removed && (!is_a_moving_platform(world, id) || needed.contains(&Some(id)))
        });
    }

    /// Makes the routes keep clear of `solids`, which are where this step will leave a door or a
    /// lever. The body then never stands where it would shut itself in.
    pub fn foresee(&mut self, solids: Vec<Solid>) {
        self.foreseen = solids;
    }

    /// Drops one of the precautions that the routes take, for want of any route with it. Returns
    /// `false` if there is none left.
    pub fn drop_a_precaution(&mut self) -> bool {
        if !self.foreseen.is_empty() {
            self.foreseen.clear();
            return true;
        }
        let had_clutter = !std::mem::take(&mut self.clutter).is_empty();
        self.wades |= had_clutter;
        had_clutter
    }

    /// Forgets what applied only to the step that has just finished.
    pub fn finish_step(&mut self) {
        self.foreseen.clear();
        self.clutter.clear();
        self.wades = false;
        self.kicks = false;
        // Cloning drops the cached route searches. The explorer resumes from a clone of the driver, and
        // the original must choose the same routes as that clone.
        self.wayfinder = self.wayfinder.clone();
    }

    /// Finds a place to stand that the player can walk to, within `radius` metres of `spot` and
    /// between the two `heights`. Call [`Self::survey`] first.
    pub fn standing_place(
        &self,
        world: &World,
        spot: Vec2,
        radius: f32,
        heights: [f32; 2],
    ) -> Option<Vec3> {
        let wayfinder = self.wayfinder.as_ref()?;
        let place = wayfinder.ground_near(feet(world), spot, radius, heights)?;

        let walker = wayfinder.walker();
        let is_in_the_way = |solid: &Solid| {
            solid.id != Id::PLAYER
                && solid.body.motion != Motion::Fixed
                && solid.top > place.y + walker.step
                && solid.bottom < place.y + walker.height
                && solid.distance_to(place.xz()) < walker.radius + ELBOW_ROOM
        };
        let has_room = !walker.surroundings(world, place, ELBOW_ROOM).iter().any(is_in_the_way);
        has_room.then_some(place)
    }

    /// Whether the player can walk at all.
    pub fn can_walk(&self) -> bool {
        self.wayfinder.is_some()
    }

    /// Whether there is still a route to `goal`, as of the last survey.
    pub fn has_route_to(&self, world: &World, goal: Vec3) -> bool {
        self.wayfinder.as_ref().is_some_and(|wayfinder| {
            let step = wayfinder.walker().step;
            let heights = [goal.y - step, goal.y + step];
            wayfinder.ground_near(feet(world), goal.xz(), ARRIVAL_DISTANCE, heights).is_some()
        })
    }

    /// Walks for one tick towards `goal`, looking where it is going.
    pub fn walk_to(&mut self, body: &mut Body, sim: &Sim, goal: Vec3) -> StepStatus {
        let world = sim.world();
        let here = feet(world);
        let remaining = here.xz().distance(goal.xz());
        let Some(wayfinder) = &mut self.wayfinder else { return StepStatus::Done };
        // The edge of the mesh can be a little nearer to a wall than the body can get.
        let is_held_up = self.ticks_without_progress > STUCK_TICKS / 4;
        let near_enough = if is_held_up { 2.0 * ARRIVAL_DISTANCE } else { ARRIVAL_DISTANCE };
        if remaining < near_enough && (here.y - goal.y).abs() < wayfinder.walker().height / 2.0 {
            self.ticks_without_progress = 0;
            return StepStatus::Done;
        }

        let waypoint = wayfinder.next_waypoint(here, goal);
        let to_waypoint = waypoint.unwrap_or(goal.xz()) - here.xz();
        let walker = wayfinder.walker();
        if !self.wades {
            self.note_clutter(world, walker);
        }

        // The mesh has the scenery, the doors, the still platforms and the clutter. Everything else
        // is avoided as it comes. That includes low things, which the feet would kick out of their
        // places, until they hold the body up or the goal may be among them.
        self.kicks |= is_held_up;
        let minds_its_feet = remaining > LOOK_AHEAD && !self.kicks;
        let is_off_the_mesh = |solid: &Solid| {
            let is_tall = solid.top > here.y + walker.step;
            match solid.body.motion {
                Motion::Fixed => false,
                Motion::Dynamic => {
                    minds_its_feet
                        && !is_tall
                        && solid.top > here.y + KICKED_HEIGHT
                        && is_loose(world, solid)
                }
                Motion::Kinematic => {
                    let is_a_still_platform = world.read::<Patrol>(solid.id).is_some()
                        && !is_a_moving_platform(world, solid.id);
                    is_tall && !is_a_still_platform
                }
            }
        };
        let look_ahead = to_waypoint.length().min(LOOK_AHEAD);
        let direction =
            avoid(world, Id::PLAYER, to_waypoint.normalize_or_zero(), look_ahead, is_off_the_mesh);

        let top_speed = world.read::<OnFoot>(Id::PLAYER).map_or(1.0, |on_foot| on_foot.speed);
        let braking =
            if waypoint.is_some() { 1.0 } else { remaining * SPEED_PER_METRE / top_speed };
        body.walk = direction * braking.min(1.0) * carrying_pace(body, world);
        let gaze = world.player().world_from_head().pos + lift(direction * 3.0, -0.6);
        body.look_at = Some(gaze);
        self.judge_progress(sim)
    }

    /// Adds the nearby loose bodies to those that the next survey puts on the mesh. Steering alone
    /// would not do, because it gets caught between such a body and a wall.
    fn note_clutter(&mut self, world: &World, walker: Walker) {
        let here = feet(world);
        let is_new = |solid: &&Solid| {
            is_loose(world, solid)
                && solid.top > here.y + walker.step
                && solid.bottom < here.y + walker.step
                && self.clutter.iter().all(|known| known.id != solid.id)
        };
        let nearby = walker.surroundings(world, here, CLUTTER_RANGE);
        let new = Vec::from_iter(nearby.iter().filter(is_new).copied());
        self.clutter.extend(new);
    }

    /// Returns `Travelling`, unless the body has stayed in one place for too long.
    fn judge_progress(&mut self, sim: &Sim) -> StepStatus {
        let here = feet(sim.world());
        self.ticks_without_progress += 1;
        if here.xz().distance(self.last_progress) > STUCK_DISTANCE {
            self.last_progress = here.xz();
            self.ticks_without_progress = 0;
        }
        if self.ticks_without_progress < STUCK_TICKS {
            return StepStatus::Travelling;
        }

        self.ticks_without_progress = 0;
        StepStatus::Blocked(match self.nearest_obstacle(sim.world()) {
            Some(id) => format!("{} is in the way", name_of(sim, id)),
            None => format!("the player is stuck at {here:.2}"),
        })
    }

    /// The nearest thing that the body is pressed against.
    fn nearest_obstacle(&self, world: &World) -> Option<Id> {
        let walker = self.wayfinder.as_ref()?.walker();
        let here = feet(world);
        let solids = walker.surroundings(world, here, ELBOW_ROOM);
        let gap = |solid: &Solid| solid.distance_to(here.xz());
        let touching = solids.iter().filter(|solid| {
            solid.id != Id::PLAYER
                && solid.top > here.y + walker.step
                && gap(solid) < walker.radius + ELBOW_ROOM
        });
        touching.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|solid| solid.id)
    }

    /// Finds a door or a platform without which `can_get_there` would be true. It rebuilds the mesh
    /// for each that it tries, so it is only for explaining a failure.
    pub fn find_barrier(
        &mut self,
        world: &World,
        can_get_there: impl Fn(&Self) -> bool,
    ) -> Option<Id> {
        let mut suspects = Vec::from_iter(world.ids_where::<&RouteBlocker>(|_| true));
        suspects.extend(world.ids_where::<&Patrol>(|_| true));
        let distance =
            |id: &Id| world.get(*id).map_or(0.0, |pose: Pose| pose.pos.distance(feet(world)));
        suspects.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

        let barrier = suspects.into_iter().take(MOST_DOORS_TRIED).find(|&suspect| {
            self.survey_without(world, None, Some(suspect));
            can_get_there(self)
        });
        self.survey(world, None);
        barrier
    }
}

/// Whether `solid` belongs to a dynamic body that is neither on a joint nor in a hand.
fn is_loose(world: &World, solid: &Solid) -> bool {
    solid.body.motion == Motion::Dynamic
        && !is_jointed(world, solid.id)
        && !is_held(world, solid.id)
}

fn is_held(world: &World, id: Id) -> bool {
    [Side::Left, Side::Right]
        .into_iter()
        .any(|side| Hold::of(world, side).is_some_and(|hold| hold.id == id))
}

/// How far the object in a hand is from where that hand wants it, in metres.
pub fn carrying_lag(body: &Body, world: &World, side: Side) -> f32 {
    let Some(hold) = Hold::of(world, side) else { return 0.0 };
    let wanted = body.hand(world, side) * pose_in_hand(&hold);
    wanted.pos.distance(world.pose(hold.id).pos)
}

/// The fraction of its speed at which the body walks, so as not to tear a snagged object out of its
/// hand.
fn carrying_pace(body: &Body, world: &World) -> f32 {
    const SLOWEST_PACE: f32 = 0.1;
    let lag = carrying_lag(body, world, Side::Left).max(carrying_lag(body, world, Side::Right));
    (2.0 - 2.0 * lag / LONGEST_CARRYING_LAG).clamp(SLOWEST_PACE, 1.0)
}
