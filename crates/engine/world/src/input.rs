//! Everything that can change the world in one tick.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::control::Controls;
use crate::{Pose, Scene};

/// One tick's input. Poses and velocities are in the play space.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// Midway between the eyes.
    pub head: Pose,
    /// False when `head` is stale; the last tracked pose then stands.
    pub tracked: bool,
    /// The other hand, which is the right one of a left-handed player.
    pub left: Option<Hand>,
    /// The main hand, which points.
    pub right: Option<Hand>,
    /// Sticks and buttons, from every device.
    pub controls: Controls,
    /// A gamepad or mouse holds `throw`, so the head aims even though a hand is tracked.
    pub aim_with_head: bool,
    /// The device has too few buttons, so what it points at picks the action.
    pub pointing: bool,
    /// A source went away: what it lets go of in this tick neither throws nor teleports.
    pub interrupted: bool,
    /// What happens once, in this tick.
    pub commands: Vec<Command>,
}

impl Input {
    /// The head of a player with no headset.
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
    /// At the fingertip, facing along the ray.
    pub pose: Pose,
    /// In metres a second; zero where the runtime gives none.
    pub velocity: Vec3,
}

/// A change that happens once, before the tick's systems run.
#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    /// Changes the comfort settings.
    Comfort(Comfort),
    /// Replaces the scene. The player stays where they are.
    Load(Arc<Scene>),
    /// Moves the play space so that the head is over the start, facing as the player started.
    Recentre,
    /// Starts the scene afresh, with the player at its start.
    Begin(NewGame),
    /// Switches the player's aim help on or off.
    AimHelp(bool),
    /// The runtime has recentred, so poses are in a new space from this tick on. The player stays
    /// where they stand, and faces as they started.
    RuntimeRecentre,
    /// Goes on as a new run with this seed would, but for the count of ticks. Unlike `Begin`, it keeps
    /// nothing of the player.
    Reset(u64),
}

/// How a game is started. What the difficulty and endless mode mean is up to the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct NewGame {
    /// Of all chance in the world.
    pub seed: u64,
    /// What the player chose.
    pub difficulty: Difficulty,
    /// The player chose the endless mode.
    pub endless: bool,
    /// Which of the game's [`Stages`](crate::Stages) to start at, from 1.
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
    /// As files write it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The settings that change how the player moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comfort {
    /// What the turn stick does.
    pub turning: Turning,
    /// What the walk stick does.
    pub movement: Movement,
    /// The view narrows while the player moves.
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
    /// In steps.
    Snap,
    /// Steadily.
    Smooth,
}

/// How the stick moves the player.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Movement {
    /// Steadily.
    Walk,
    /// To the end of an arc.
    Teleport,
}
