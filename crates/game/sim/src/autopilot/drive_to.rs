//! The `drive_to` step of test scripts, which steers the car to an entity or a position.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::recovery::Recovery;
use super::wheel;
use crate::activity::State;
use crate::behaviour::car::Car;
use crate::navigation::Wayfinder;
use crate::rules::zone::Entered;
use crate::space::Body;
use crate::space::character_controller::Walker;
use crate::{
    Events, Id, Place, Registry, ScriptStep, StepKind, StepPlan, StepStatus, StepTarget, World,
    race, state, ticks,
};

/// The car has reached a position or a solid entity when it is within this fraction of its length.
const ARRIVAL_LENGTHS: f32 = 0.75;
/// The highest ledge that routes lead the car over, as a fraction of its height.
const STEP_FRACTION: f32 = 0.15;
/// How often the routes are brought up to date with doors and platforms.
const MAP_UPDATE_TICKS: u32 = ticks(0.5);
/// A route may end this many metres above or below its target, which allows for a rough position.
const HEIGHT_TOLERANCE: f32 = 0.08;

pub(crate) fn register(game: &mut Registry) {
    game.script_step(StepKind {
        name: "drive_to",
        help: "Steers the car to this entity or position",
        start: || Box::<DriveTo>::default(),
        recognise,
    });
}

/// Recognises the end of a drive in a recording: the car has entered a zone, or come to rest.
fn recognise(world: &World, events: &Events) -> Option<Place> {
    let car = race::racer(world)?;
    let activity = world.activity(car);
    if activity.state == State::HELD {
        return None;
    }
    if let Some(Entered { id, .. }) = events.of::<Entered>().find(|entered| entered.other == car) {
        let has_been_driven = activity.travelled != 0.0;
        return has_been_driven.then_some(Place::Entity(id));
    }
    let (previous_state, _) = activity.before;
    let has_just_stopped =
        activity.state == State::IDLE && activity.age == 0 && previous_state == state::DRIVE;
    has_just_stopped.then(|| Place::Point(world.pose(car).pos))
}

#[derive(Default)]
struct DriveTo {
    wayfinder: Option<Wayfinder>,
    recovery: Recovery,
    ticks_driven: u32,
    /// The point of the ground at which the route ends, or `None` if there is no route.
    goal: Option<Vec3>,
}

impl ScriptStep for DriveTo {
    fn act(&mut self, world: &World, target: StepTarget, plan: &mut StepPlan) -> StepStatus {
        let found = race::racer(world)
            .and_then(|id| Some((id, world.get::<Car>(id)?, world.get::<Body>(id)?)));
        let Some((id, car, body)) = found else {
            return StepStatus::Blocked("there is no car".into());
        };
        let position = world.pose(id).pos;
        plan.look_at = Some(position);

        // A target with no body, such as a gate, is driven into.
        let can_be_entered = target.id.is_some_and(|id| world.read::<Body>(id).is_none())
            && target.size.min_element() > 0.0;
        let arrival_distance = if can_be_entered { 0.0 } else { body.size.z * ARRIVAL_LENGTHS };
        if target.distance_to(position) <= arrival_distance {
            return StepStatus::Done;
        }

        let Some(direction) = self.direction(world, id, body, target) else {
            return StepStatus::Blocked("there is no way for the car to get there".into());
        };
        let stick = wheel::towards(world, id, car, direction);
        // A car that is turning on the spot makes no progress, but is not stuck.
        let is_turning_on_the_spot = stick.y == 0.0;
        plan.controls.game_stick = if is_turning_on_the_spot {
            stick
        } else {
            self.recovery.correct(stick, position.xz())
        };

        if self.recovery.has_failed() {
            StepStatus::Blocked(format!("the car is stuck at {position:.2}"))
        } else {
            StepStatus::Travelling
        }
    }
}

impl DriveTo {
    /// The direction in which the car `id` should go next, or `None` if there is no route.
    fn direction(&mut self, world: &World, id: Id, body: Body, target: StepTarget) -> Option<Vec2> {
        let position = world.pose(id).pos;
        let wayfinder = self.wayfinder.get_or_insert_with(|| {
            // The car needs room to turn, so routes treat it as a circle as wide as it is long.
            let size = body.size.with_x(body.size.z);
            Wayfinder::new(Walker::new(size, size.y * STEP_FRACTION, body.blocked_by))
        });

        if self.ticks_driven.is_multiple_of(MAP_UPDATE_TICKS) {
            wayfinder.update(world, position, &[], |_| true);
            let base = target.pose.pos;
            let radius = target.size.xz().max_element() / 2.0 + body.size.z;
            let heights = [base.y - HEIGHT_TOLERANCE, base.y + HEIGHT_TOLERANCE.max(target.size.y)];
            let goal = wayfinder.ground_near(position, base.xz(), radius, heights);
            // A car in mid-jump is over no part of the mesh, so it keeps the goal that it had.
            self.goal = goal.or(self.goal.filter(|_| world.activity(id).state == state::FALLING));
        }
        self.ticks_driven += 1;

        let goal = self.goal?;
        let waypoint = wayfinder.next_waypoint(position, goal).unwrap_or(target.pose.spot());
        Some(waypoint - position.xz())
    }
}
