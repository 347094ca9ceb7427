//! What is known of one hand, and of what it holds.

use glam::{Vec2, Vec3};

use crate::Pose;

/// One of the player's hands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The left one.
    Left,
    /// The right one.
    Right,
}

/// One controller as it is now, with no dead zone or threshold applied.
#[derive(Debug, Clone, Copy, Default)]
pub struct Controller {
    /// Along its pointing ray; `None`, like `grip`, while it is not tracked.
    pub aim: Option<Pose>,
    /// Where it is held, while that is known.
    pub grip: Option<Pose>,
    /// As the runtime measures it, in metres a second.
    pub velocity: Vec3,
    /// Right and forward, each from -1 to 1.
    pub stick: Vec2,
    /// From 0 to 1.
    pub trigger: f32,
    /// The grip, from 0 to 1.
    pub squeeze: f32,
    /// `squeeze` is a force, of which a firm grip gives under a half.
    pub squeezes_by_force: bool,
    /// A or X, or what stands for it.
    pub primary: bool,
    /// B or Y, or what stands for it.
    pub secondary: bool,
    /// The menu button.
    pub menu: bool,
    /// The runtime may keep the pair's one menu button for itself.
    pub may_lose_its_menu: bool,
    /// It has a stick and both face buttons.
    pub has_enough_buttons: bool,
    /// What its buttons are called.
    pub labels: Labels,
    /// It is a hand with nothing in it, whose trigger is a pinch.
    pub is_bare: bool,
    /// Its joints, while a bare hand is tracked.
    pub skeleton: Option<Skeleton>,
}

/// What a player would call its controls; empty for one that it lacks.
#[derive(Debug, Clone, Copy, Default)]
pub struct Labels {
    /// For the trigger.
    pub select: &'static str,
    /// For [`Controller::primary`].
    pub primary: &'static str,
    /// For [`Controller::secondary`].
    pub secondary: &'static str,
}

/// One joint of a tracked hand.
#[derive(Debug, Clone, Copy, Default)]
pub struct Joint {
    /// In the play space.
    pub position: Vec3,
    /// From its centre to the skin, in metres.
    pub radius: f32,
}

/// In OpenXR's order: the palm, the wrist, and then each finger from its base to its tip.
#[derive(Debug, Clone, Copy)]
pub struct Skeleton(pub [Joint; openxr::HAND_JOINT_COUNT]);
