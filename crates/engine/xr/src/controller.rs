//! The state of one controller or bare hand.

use glam::{Vec2, Vec3};

use crate::Pose;

/// One of the player's hands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The left hand.
    Left,
    /// The right hand.
    Right,
}

/// The current state of one controller, with no dead zone or threshold applied.
#[derive(Debug, Clone, Copy, Default)]
pub struct Controller {
    /// The pose of the pointing ray, or `None` while the controller is not tracked.
    pub aim: Option<Pose>,
    /// OpenXR's grip pose, at the centre of the fist, or `None` while the controller is not tracked.
    pub grip: Option<Pose>,
    /// The grip's velocity in metres per second, or zero if the runtime does not report it.
    pub velocity: Vec3,
    /// The stick's deflection to the right and forward, each from -1 to 1.
    pub stick: Vec2,
    /// How far the trigger is pulled, from 0 to 1.
    pub trigger: f32,
    /// How hard the grip is squeezed, from 0 to 1.
    pub squeeze: f32,
    /// Whether `squeeze` comes from a force sensor, on which even a firm grip reads under 0.5.
    pub squeezes_by_force: bool,
    /// How far the fingers are closed round the handle, from 0 to 1. It is 1 when they rest on the
    /// handle, even without squeezing. It is always 0 unless `squeezes_by_force` is set.
    pub fingers_closed: f32,
    /// The A or X button, or its equivalent.
    pub primary: bool,
    /// The B or Y button, or its equivalent.
    pub secondary: bool,
    /// The menu button.
    pub menu: bool,
    /// Whether the pair has only one menu button, which the runtime may reserve for its dashboard.
    pub menu_may_be_reserved: bool,
    /// Whether the pair has a stick and both face buttons.
    pub has_enough_buttons: bool,
    /// The names of its buttons, for prompts.
    pub labels: Labels,
    /// Whether this is a bare hand rather than a controller. A pinch is then its trigger.
    pub is_bare: bool,
    /// The joints of a bare hand, while they are tracked.
    pub skeleton: Option<Skeleton>,
}

/// The names by which a player knows a controller's buttons. A missing button has an empty name.
#[derive(Debug, Clone, Copy, Default)]
pub struct Labels {
    /// The name of the trigger.
    pub select: &'static str,
    /// The name of [`Controller::primary`].
    pub primary: &'static str,
    /// The name of [`Controller::secondary`].
    pub secondary: &'static str,
}

/// One joint of a tracked hand.
#[derive(Debug, Clone, Copy, Default)]
pub struct Joint {
    /// The joint's centre in the play space, in metres.
    pub position: Vec3,
    /// The distance from the centre to the skin, in metres.
    pub radius: f32,
}

/// A hand's joints in OpenXR's order: the palm, the wrist, and then each finger from base to tip.
#[derive(Debug, Clone, Copy)]
pub struct Skeleton(pub [Joint; openxr::HAND_JOINT_COUNT]);
