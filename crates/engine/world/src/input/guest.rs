//! The second seat. The *guest* is a player with no headset, who has a window of their own.

use serde::{Deserialize, Serialize};

use super::control::{Buttons, Controls};
use super::devices::STANDING_HEAD;
use crate::{Id, Pose, World};

/// The guest's part of one tick's [`Input`](crate::Input).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GuestInput {
    /// Where the guest looks. Only the yaw and the pitch count.
    pub head: Pose,
    /// The sticks and buttons of the guest's devices, merged.
    pub controls: Controls,
}

impl Default for GuestInput {
    fn default() -> Self {
        Self { head: STANDING_HEAD, controls: Controls::default() }
    }
}

/// The guest's seat, as systems read it from [`World::guest`].
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Guest {
    /// The sticks, and the buttons that are held down.
    pub controls: Controls,
    /// The buttons that were pressed in this tick.
    pub pressed: Buttons,
    /// The world direction in which the guest looks, in radians. Forward on the walk stick goes that way.
    pub yaw: f32,
    /// How far the guest looks up, in radians.
    pub pitch: f32,
    /// The difference between `yaw` and the yaw of the input's head. The turn stick changes it.
    pub(crate) yaw_offset: f32,
    /// False once the guest has left.
    pub(crate) is_present: bool,
}

impl World {
    /// The guest, if there is one at present.
    pub fn guest(&self) -> Option<Guest> {
        self.get::<Guest>(Id::PLAYER).filter(|guest| guest.is_present)
    }

    /// Whether a guest has taken part in the current game at any time.
    pub fn has_had_a_guest(&self) -> bool {
        self.read::<Guest>(Id::PLAYER).is_some()
    }
}
