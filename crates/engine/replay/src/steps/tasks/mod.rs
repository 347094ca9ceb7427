//! One [`Task`] for each kind of step.

mod check;
mod climb;
mod custom;
mod grab;
mod hand_holds;
mod landing;
pub mod motion;
mod operate;
mod place;
mod reckless;
mod release;
mod task;
mod throw;
mod timed;
mod use_on;
mod walk;

use onigokko_world::player::hands::Side;
pub use task::Task;
use task::targeted;

use super::step::{Action, Step};

/// Creates the task that performs `step`.
pub fn start(step: &Step) -> Box<dyn Task> {
    let hand = step.hand;
    match step.action.clone() {
        Action::WalkTo(target) => targeted(target, walk::WalkTo::default),
        Action::Climb(target) => targeted(target, climb::Climb::default),
        Action::LookAt(target) => targeted(target, || walk::LookAt),
        Action::Grab(target) => targeted(target, move || grab::Grab::new(hand)),
        Action::Pull(target) => targeted(target, move || grab::Pull::new(hand)),
        Action::Release => Box::new(release::Release::new(hand)),
        Action::Place(target) => targeted(target, move || place::Place::letting_go(hand)),
        Action::Bring(target) => targeted(target, move || place::Place::keeping_hold(hand)),
        Action::Operate { target, to, keeps_hold } => {
            targeted(target, move || operate::Operate::new(hand, Some(to), keeps_hold))
        }
        Action::Press { target, keeps_hold } => {
            targeted(target, move || operate::Operate::new(hand, None, keeps_hold))
        }
        Action::ThrowAt(target) => targeted(target, move || throw::Throw::new(hand)),
        Action::UseOn { target, ticks } => {
            targeted(target, move || use_on::UseOn::new(hand, ticks))
        }
        Action::Trigger { ticks } => {
            Box::new(timed::Trigger { side: hand.unwrap_or(Side::Right), ticks_left: Some(ticks) })
        }
        Action::Move { target, poses, meeting } => {
            targeted(target, move || motion::Motion::new(hand, poses.clone(), meeting))
        }
        Action::RunAt { target, ticks, jumps, crouches } => targeted(target, move || {
            reckless::RunAt { ticks, jumps, crouches, clock: Default::default() }
        }),
        Action::TeleportAt(target) => targeted(target, reckless::TeleportAt::default),
        Action::ReachAt(target) => targeted(target, move || reckless::ReachAt {
            wanted_hand: hand,
            clock: Default::default(),
        }),
        Action::Shake { ticks } => {
            Box::new(reckless::Shake { wanted_hand: hand, ticks, clock: Default::default() })
        }
        Action::Hold { controls, seat, ticks } => {
            Box::new(reckless::HoldControls { controls, seat, ticks, clock: Default::default() })
        }
        Action::WaitFor { ticks } => Box::new(timed::Wait { ticks_left: ticks }),
        Action::WaitUntil(expectation) => Box::new(check::Check::waiting(expectation.condition)),
        Action::Expect(expectation) => Box::new(check::Check::at_once(expectation.condition)),
        Action::Custom(kind, target) => targeted(target, move || custom::Custom((kind.start)())),
    }
}
