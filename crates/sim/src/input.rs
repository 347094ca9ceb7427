//! Everything that can change the world in one tick.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::control::Controls;
use crate::night::Difficulty;
use crate::{Pose, Scene};

/// One tick's input. Poses and velocities are in the play space.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub head: Pose,
    /// False when `head` is stale; the last tracked pose then stands.
    pub tracked: bool,
    pub left: Option<Hand>,
    /// The hand that throws.
    pub right: Option<Hand>,
    pub controls: Controls,
    /// A gamepad or mouse holds `throw`, so the head aims even though a hand is tracked.
    pub aim_with_head: bool,
    /// The device has too few buttons, so what it points at picks the action.
    pub pointing: bool,
    /// A source went away: what it lets go of in this tick neither throws nor teleports.
    pub interrupted: bool,
    pub commands: Vec<Command>,
}

impl Input {
    pub const STANDING_HEAD: Pose = Pose { pos: Vec3::new(0.0, 1.6, 0.0), ..Pose::IDENTITY };
}

impl Default for Input {
    fn default() -> Self {
        Self {
            head: Self::STANDING_HEAD,
            tracked: true,
            left: None,
            right: None,
            controls: Controls::default(),
            aim_with_head: false,
            pointing: false,
            interrupted: false,
            commands: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Hand {
    /// At the fingertip, facing along the ray.
    pub pose: Pose,
    pub velocity: Vec3,
}

/// A change that happens once, before the tick's systems run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Comfort(Comfort),
    /// Replaces the scene. The player stays where they are.
    Load(Arc<Scene>),
    /// Moves the play space so that the head is over the start, facing as the player started.
    Recentre,
    /// Starts the scene afresh, with the player at its start.
    Begin(Fresh),
    AimHelp(bool),
    /// The runtime has recentred, so poses are in a new space from this tick on. The player stays
    /// where they stand, and faces as they started.
    RuntimeRecentre,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Fresh {
    pub seed: u64,
    pub difficulty: Difficulty,
    pub endless: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comfort {
    pub turning: Turning,
    pub movement: Movement,
    pub vignette: bool,
}

impl Default for Comfort {
    fn default() -> Self {
        Self { turning: Turning::Snap, movement: Movement::Walk, vignette: true }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Turning {
    Snap,
    Smooth,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Movement {
    Walk,
    Teleport,
}
