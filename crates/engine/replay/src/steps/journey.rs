//! Walks to the place that a task has chosen, and has the task choose again when things change.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::player::patrol::Patrol;
use onigokko_world::{Id, Sim, StepStatus, StepTarget, ticks};

use super::actor::Actor;
use super::body::feet;
use super::legs::{Legs, is_a_moving_platform, ridden_platform};
use super::targets::name_of;

/// How often a walker checks that its route is still there.
const SURVEY_TICKS: u64 = ticks(0.25) as u64;
/// How long a task that is blocked waits before it plans again, unless a platform is about to arrive.
const RETRY_TICKS: u64 = ticks(1.0) as u64;
/// The same for a task that waits for a platform to stop. It also plans again as soon as that happens.
const PLATFORM_RETRY_TICKS: u64 = ticks(2.0) as u64;
/// The plan is made again when its target has moved this many metres.
const LONGEST_DRIFT: f32 = 0.15;
/// Within this many metres of its destination, the body looks at its target instead of its route.
const FACING_DISTANCE: f32 = 1.2;

/// Chooses where to stand, together with whatever else the task needs to remember about that choice.
/// The error says why there is no such place.
pub type Planner<'a, P> = &'a dyn Fn(&Legs) -> Result<(Vec3, P), Obstruction>;

/// Why a task has nowhere to stand.
pub struct Obstruction {
    pub cause: String,
    /// Whether the cause is that there is no route, which a closed door may explain.
    pub lacks_a_route: bool,
}

/// A plan, and where the target was when it was made.
#[derive(Clone, Copy)]
pub struct Planned<P> {
    pub stance: Vec3,
    pub details: P,
    pub target_pos: Vec3,
}

pub struct Journey<P> {
    plan: Option<Planned<P>>,
    /// Why the last attempt to plan or to walk came to nothing.
    blockage: Option<String>,
    next_survey_tick: u64,
    /// The moving platform whose stop may clear the blockage.
    awaited_platform: Option<Id>,
    /// What was found to bar the route. It is `None` until that slow search has been made.
    barrier: Option<Option<String>>,
}

impl<P> Default for Journey<P> {
    fn default() -> Self {
        Self {
            plan: None,
            blockage: None,
            next_survey_tick: 0,
            awaited_platform: None,
            barrier: None,
        }
    }
}

impl<P: Copy> Journey<P> {
    /// Plans if that is needed, and walks for one tick. Returns the plan once the body has arrived,
    /// and until then the step's status as an error.
    pub fn advance(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        target: &StepTarget,
        planner: Planner<'_, P>,
    ) -> Result<Planned<P>, StepStatus> {
        self.plan.take_if(|plan| plan.target_pos.distance(target.pose.pos) > LONGEST_DRIFT);
        let must_plan = self.plan.is_none() && self.blockage.is_none();
        let has_stopped = |platform: &mut Id| !is_a_moving_platform(sim.world(), *platform);
        let has_arrived = self.awaited_platform.take_if(has_stopped).is_some();
        if must_plan || has_arrived || sim.tick() >= self.next_survey_tick {
            self.review(actor, sim, target, planner);
        }
        let Some(plan) = self.plan else {
            actor.body.look_at = Some(target.centre());
            return Err(StepStatus::Blocked(self.blockage.clone().unwrap_or_default()));
        };

        let status = actor.legs.walk_to(&mut actor.body, sim, plan.stance);
        if feet(sim.world()).xz().distance(plan.stance.xz()) < FACING_DISTANCE
            && !is_underfoot(target, plan.stance)
        {
            actor.body.look_at = Some(target.centre());
        }
        match status {
            StepStatus::Done => Ok(plan),
            StepStatus::Blocked(cause) => {
                self.plan = None;
                self.blockage = Some(cause.clone());
                Err(StepStatus::Blocked(cause))
            }
            // A walker that has been stuck and tries again is not making headway.
            _ if self.blockage.is_some() => {
                Err(StepStatus::Blocked(self.blockage.clone().unwrap_or_default()))
            }
            status => Err(status),
        }
    }

    /// Forgets the plan, so that the next call to [`Self::advance`] makes a new one.
    pub fn start_again(&mut self) {
        self.plan = None;
        self.blockage = None;
    }

    /// Surveys the routes, and makes a new plan unless the present one can still be walked to.
    fn review(
        &mut self,
        actor: &mut Actor,
        sim: &Sim,
        target: &StepTarget,
        planner: Planner<'_, P>,
    ) {
        let world = sim.world();
        let legs = &mut actor.legs;
        legs.survey(world, target.id);
        self.next_survey_tick = sim.tick() + SURVEY_TICKS;
        if self.plan.is_some_and(|plan| legs.has_route_to(world, plan.stance)) {
            return;
        }

        let mut plan = planner(legs);
        while plan.is_err() && legs.drop_a_precaution() {
            legs.survey(world, target.id);
            plan = planner(legs);
        }
        match plan {
            Ok((stance, details)) => {
                if self.barrier.take().is_some() {
                    self.blockage = None;
                }
                self.plan = Some(Planned { stance, details, target_pos: target.pose.pos });
            }
            Err(Obstruction { mut cause, lacks_a_route }) => {
                let moving_target = target.id.filter(|&id| is_a_moving_platform(world, id));
                let platform = ridden_platform(world).or(moving_target);
                let is_changing = platform.is_some();
                // Each survey rebuilds the mesh round a moving platform, which is slow.
                let will_stop = |id: &Id| {
                    world.read::<Patrol>(*id).is_some_and(|patrol| patrol.waits_at_its_ends())
                };
                self.awaited_platform = platform.filter(will_stop);
                if self.awaited_platform.is_some() {
                    self.next_survey_tick = sim.tick() + PLATFORM_RETRY_TICKS;
                } else if !is_changing {
                    self.next_survey_tick = sim.tick() + RETRY_TICKS;
                }

                let is_worth_a_search = lacks_a_route && !is_changing && legs.explains_itself;
                let find_barrier = || {
                    let barrier = legs.find_barrier(world, |legs| planner(legs).is_ok());
                    barrier.map(|id| name_of(sim, id))
                };
                let barrier = self
                    .barrier
                    .get_or_insert_with(|| is_worth_a_search.then(find_barrier).flatten());
                if let Some(name) = barrier.as_ref().filter(|_| lacks_a_route) {
                    cause = format!("{name} is in the way");
                }
                self.plan = None;
                self.blockage = Some(cause);
            }
        }
    }
}

/// Whether the body will stand on the target or in it, so that there is no point in looking at it.
fn is_underfoot(target: &StepTarget, stance: Vec3) -> bool {
    const MARGIN: f32 = 0.1;
    target.distance_to(stance.with_y(target.centre().y)) < MARGIN
}

/// Puts `prefix` before the cause of a status that has one, as in "cannot reach `key`: …".
pub fn with_prefix(status: StepStatus, prefix: impl FnOnce() -> String) -> StepStatus {
    match status {
        StepStatus::Blocked(cause) => StepStatus::Blocked(format!("{}: {cause}", prefix())),
        other => other,
    }
}

/// Chooses, among `spots`, the first by cost at which the player can stand and that `accepts` allows.
/// Each spot comes with a cost in metres, to which the distance from the player is added.
pub fn cheapest_place(
    sim: &Sim,
    legs: &Legs,
    mut spots: Vec<(Vec3, f32)>,
    heights: [f32; 2],
    accepts: impl Fn(Vec3) -> bool,
) -> Result<(Vec3, ()), Obstruction> {
    /// A spot that is just off the mesh moves onto it by up to this many metres.
    const SNAP_DISTANCE: f32 = 0.15;

    let world = sim.world();
    let here = feet(world).xz();
    let total_cost = |&(spot, cost): &(Vec3, f32)| cost + here.distance(spot.xz());
    spots.sort_by(|a, b| total_cost(a).total_cmp(&total_cost(b)));

    let places = spots
        .iter()
        .filter_map(|(spot, _)| legs.standing_place(world, spot.xz(), SNAP_DISTANCE, heights));
    match places.into_iter().find(|&place| accepts(place)) {
        Some(place) => Ok((place, ())),
        None => Err(no_route(legs)),
    }
}

/// The obstruction of a player who cannot get to any suitable place.
pub fn no_route(legs: &Legs) -> Obstruction {
    let cause = if legs.can_walk() {
        "there is no way to walk there"
    } else {
        "the player cannot walk in this scene"
    };
    Obstruction { cause: cause.into(), lacks_a_route: true }
}
