//! The input for one tick. Nothing else from outside the simulation can change the world.

use std::sync::Arc;

use super::definition::Scene;
use crate::control::Controls;
use crate::input::STANDING_HEAD;
use crate::{Comfort, DeviceInput, GuestInput, Hand, NewGame, Pose};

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
    /// Each hand's grip pose, relative to that hand's [`pose`](Hand::pose). The off hand is first.
    ///
    /// The grip is the centre of the fist, with the axes of OpenXR's grip pose. A hand that has one
    /// reaches, holds and throws from there. A hand that has none does so from its fingertip.
    pub grips: [Option<Pose>; 2],
    /// The sticks and buttons of all devices, merged.
    pub controls: Controls,
    /// Aim with the head even though a hand is tracked. This is set while `select` is held on a
    /// gamepad or a mouse.
    pub aim_with_head: bool,
    /// Whether the device has too few buttons for every action. The player then chooses an action
    /// by pointing, at the ground or at the wrist panel.
    pub pointing: bool,
    /// Whether an input source was lost. The player did not mean to release its buttons, so a
    /// release in this tick neither throws nor teleports.
    pub interrupted: bool,
    /// The second player's controls, or `None` if nobody has that seat.
    pub guest: Option<GuestInput>,
    /// One-off commands to apply in this tick.
    pub commands: Vec<Command>,
}

impl Input {
    /// The head pose that is used when there is no headset.
    pub const STANDING_HEAD: Pose = STANDING_HEAD;

    /// Returns the part of this input that systems can read.
    pub(crate) fn devices(&self) -> DeviceInput {
        DeviceInput {
            head: self.head,
            tracked: self.tracked,
            left: self.left,
            right: self.right,
            grips: self.grips,
            controls: self.controls,
            is_continuous: !self.interrupted && self.commands.is_empty(),
        }
    }
}

impl Default for Input {
    fn default() -> Self {
        Self {
            head: Self::STANDING_HEAD,
            tracked: true,
            left: None,
            right: None,
            grips: [None; 2],
            controls: Controls::default(),
            aim_with_head: false,
            pointing: false,
            interrupted: false,
            guest: None,
            commands: Vec::new(),
        }
    }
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
    /// Sets the angle of a snap turn, in degrees. At 0, the scene's own angle applies.
    SnapAngle(f32),
    /// Switches the game's [lessons](crate::Registry::has_lessons) on or off.
    ShowLessons(bool),
    /// Replaces [`Player::known_lessons`](crate::player::Player::known_lessons).
    KnownLessons(u64),
    /// Reports that the XR runtime has recentred, so poses are in a new space from this tick on.
    /// The player keeps their position in the world, and is turned to face the start direction.
    RuntimeRecentre,
    /// Restarts exactly like a new run with this seed, except that the tick count continues. Unlike
    /// `Begin`, it also resets the player's play space and settings.
    Reset(u64),
}
