//! What the player supplies: the state of their devices, their comfort settings, and the options
//! for a new game.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::Pose;
use crate::control::Controls;

/// The head pose that is used when there is no headset.
pub(crate) const STANDING_HEAD: Pose = Pose { pos: Vec3::new(0.0, 1.6, 0.0), ..Pose::IDENTITY };

/// The poses and controls of one tick's [`Input`](crate::Input), as systems see them. Poses and
/// velocities are in the play space.
#[derive(Debug, Clone, Copy)]
pub struct DeviceInput {
    /// The head's pose, midway between the eyes.
    pub head: Pose,
    /// Whether the head is tracked. If not, `head` must be ignored.
    pub tracked: bool,
    /// The off hand.
    pub left: Option<Hand>,
    /// The main hand, which aims.
    pub right: Option<Hand>,
    /// The sticks and buttons of all devices, before a panel or a teleport consumes any.
    pub controls: Controls,
    /// False if an input source was lost or a command was applied in this tick. The poses may then
    /// have jumped, which must not count as movement.
    pub is_continuous: bool,
}

/// A tracked hand or controller.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Hand {
    /// The fingertip's pose, facing along the aiming ray.
    pub pose: Pose,
    /// The linear velocity in metres per second, or zero if the runtime does not report one.
    pub velocity: Vec3,
}

/// The options that a game starts with. Each game decides what the difficulty and the endless mode
/// mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct NewGame {
    /// The seed of the simulation's random number generator.
    pub seed: u64,
    /// The difficulty that the player chose.
    pub difficulty: Difficulty,
    /// Whether the player chose the endless mode.
    pub endless: bool,
    /// Which of the game's [`Stages`](crate::Stages) to start at, counting from 1.
    pub stage: Option<u32>,
}

/// How hard the player wants the game to be.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Difficulty {
    /// Returns the name that files use for this difficulty.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The comfort settings, which control how the player moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comfort {
    /// What the turn stick does.
    pub turning: Turning,
    /// What the walk stick does.
    pub movement: Movement,
    /// Whether a vignette narrows the view while the player moves.
    pub vignette: bool,
}

impl Default for Comfort {
    fn default() -> Self {
        Self { turning: Turning::Snap, movement: Movement::Walk, vignette: true }
    }
}

/// How the stick turns the player.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Turning {
    /// By a fixed angle for each push of the stick.
    Snap,
    /// Continuously, while the stick is pushed.
    Smooth,
}

/// How the stick moves the player.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Movement {
    /// Continuously, while the stick is pushed.
    Walk,
    /// By aiming an arc and jumping to where it lands.
    Teleport,
}
