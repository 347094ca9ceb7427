//! The input for one tick. Nothing else from outside the simulation can change the world.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::control::Controls;
use crate::{Pose, Scene};

/// One tick's input. Poses and velocities are in the play space, which is the tracking system's
/// frame of reference.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// The head's pose, midway between the eyes.
    pub head: Pose,
    /// Whether the head is tracked. If not, `head` is ignored and the last tracked pose is kept.
    pub tracked: bool,
    /// The off hand. For a left-handed player, this is their right hand.
    pub left: Option<Hand>,
    /// The main hand, which aims. For a left-handed player, this is their left hand.
    pub right: Option<Hand>,
    /// The sticks and buttons of all devices, merged.
    pub controls: Controls,
    /// Aim with the head even though a hand is tracked. This is set while `throw` is held on a
    /// gamepad or a mouse.
    pub aim_with_head: bool,
    /// Whether the device has too few buttons for every action. The player then chooses an action
    /// by pointing, at the ground or at the wrist panel.
    pub pointing: bool,
    /// Whether an input source was lost. The player did not mean to release its buttons, so a
    /// release in this tick neither throws nor teleports.
    pub interrupted: bool,
    /// One-off commands to apply in this tick.
    pub commands: Vec<Command>,
}

impl Input {
    /// The head pose that is used when there is no headset.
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

/// A tracked hand or controller.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Hand {
    /// The fingertip's pose, facing along the aiming ray.
    pub pose: Pose,
    /// The linear velocity in metres per second, or zero if the runtime does not report one.
    pub velocity: Vec3,
}

/// A one-off change, applied before the tick's systems run.
#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    /// Changes the comfort settings.
    Comfort(Comfort),
    /// Replaces the scene. The player stays where they are, unless the new scene has a different
    /// start.
    Load(Arc<Scene>),
    /// Moves the play space so that the head is over the player's start position and faces the
    /// start direction.
    Recentre,
    /// Restarts the scene, with the player at the start position.
    Begin(NewGame),
    /// Switches aim assist on or off.
    AimHelp(bool),
    /// Reports that the XR runtime has recentred, so poses are in a new space from this tick on.
    /// The player keeps their position in the world, and is turned to face the start direction.
    RuntimeRecentre,
    /// Restarts exactly like a new run with this seed, except that the tick count continues. Unlike
    /// `Begin`, it also resets the player's play space and settings.
    Reset(u64),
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
