//! The parsed form of a step.

use std::fmt;

use glam::Vec3;
use onigokko_world::control::Controls;
use onigokko_world::player::guest::Seat;
use onigokko_world::player::hands::Side;
use onigokko_world::{Pose, StepKind};

use crate::expectation::Expectation;

/// One entry of a script's `step` list.
#[derive(Clone)]
pub struct Step {
    /// The line of the script on which the step starts.
    pub line: usize,
    /// The step as a TOML table on one line.
    pub text: String,
    pub(crate) action: Action,
    /// The hand to use, if the step names one.
    pub(crate) hand: Option<Side>,
    /// The step's `timeout`, in ticks.
    pub(crate) timeout: Option<u64>,
    /// The step's `patience`, in ticks.
    pub(crate) patience: Option<u64>,
}

/// What a step does. docs/steps.md describes each.
#[derive(Clone)]
pub(crate) enum Action {
    WalkTo(Target),
    Climb(Target),
    LookAt(Target),
    Grab(Target),
    Pull(Target),
    Release,
    Place(Target),
    Bring(Target),
    Operate { target: Target, to: f32, keeps_hold: bool },
    Press { target: Target, keeps_hold: bool },
    ThrowAt(Target),
    UseOn { target: Target, ticks: u64 },
    Trigger { ticks: u64 },
    Move { target: Target, poses: Vec<TimedPose>, meeting: Option<Meeting> },
    RunAt { target: Target, ticks: u64, jumps: bool, crouches: bool },
    TeleportAt(Target),
    ReachAt(Target),
    Shake { ticks: u64 },
    Hold { controls: Controls, seat: Seat, ticks: u64 },
    WaitFor { ticks: u64 },
    WaitUntil(Box<Expectation>),
    Expect(Box<Expectation>),
    Custom(StepKind, Target),
}

/// What a step acts on.
#[derive(Clone)]
pub(crate) enum Target {
    /// The entities with this name or kind. `nth` picks one of them, counting from 1.
    Named {
        name: String,
        nth: Option<usize>,
    },
    Point(Vec3),
}

/// One of the `poses` of a `move` step.
#[derive(Clone, Copy)]
pub(crate) struct TimedPose {
    /// The time since the motion began.
    pub tick: u64,
    pub pose: Pose,
}

/// The `meet` of a `move` step, which times the motion for an entity that is moving.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    /// The entity is met where it passes nearest to this point.
    pub near: Vec3,
    /// The moment of the motion at which it is met, on the clock of the poses.
    pub tick: u64,
}

impl Step {
    /// Whether the step does something, instead of waiting or checking.
    pub fn acts(&self) -> bool {
        !matches!(self.action, Action::WaitFor { .. } | Action::WaitUntil(_) | Action::Expect(_))
    }
}

impl Action {
    /// The entity or position that the action is aimed at, if it has one.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::WalkTo(target)
            | Self::Climb(target)
            | Self::UseOn { target, .. }
            | Self::LookAt(target)
            | Self::Grab(target)
            | Self::Pull(target)
            | Self::Place(target)
            | Self::Bring(target)
            | Self::Operate { target, .. }
            | Self::Press { target, .. }
            | Self::ThrowAt(target)
            | Self::Move { target, .. }
            | Self::RunAt { target, .. }
            | Self::TeleportAt(target)
            | Self::ReachAt(target)
            | Self::Custom(_, target) => Some(target),
            _ => None,
        }
    }

    /// The condition that the action waits for or checks, if it has one.
    pub fn expectation(&self) -> Option<&Expectation> {
        match self {
            Self::WaitUntil(expectation) | Self::Expect(expectation) => Some(expectation),
            _ => None,
        }
    }

    /// The number of ticks for which the script tells the action to go on.
    pub fn stated_ticks(&self) -> u64 {
        match self {
            Self::Trigger { ticks }
            | Self::WaitFor { ticks }
            | Self::Shake { ticks }
            | Self::RunAt { ticks, .. }
            | Self::Hold { ticks, .. } => *ticks,
            Self::Move { poses, .. } => poses.last().map_or(0, |last| last.tick),
            _ => 0,
        }
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named { name, .. } => write!(out, "`{name}`"),
            Self::Point(point) => write!(out, "{point}"),
        }
    }
}
