//! Decides who has each seat, and which devices they play with.

use crate::settings::Store;

/// The owners of the two seats in one frame. A bot may take a seat that no person has.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Seating {
    /// One person, who is the player and has every device.
    #[default]
    PlayerOnly,
    /// One person, who has a window and no headset, and has chosen to be the guest.
    GuestOnly,
    /// A player in the headset, and a guest who has these devices.
    Both { gamepad: bool, keyboard: bool },
}

impl Seating {
    /// `immersed` is true in a headset. With `menu_needs_gamepad`, the player keeps the gamepad.
    pub fn new(store: &Store, immersed: bool, menu_needs_gamepad: bool) -> Self {
        match (store.has_guest, immersed) {
            (false, _) => Self::PlayerOnly,
            (true, false) => Self::GuestOnly,
            (true, true) => Self::Both {
                gamepad: store.settings.guest_gamepad && !menu_needs_gamepad,
                keyboard: store.settings.guest_keyboard,
            },
        }
    }

    pub fn guest_has_gamepad(self) -> bool {
        matches!(self, Self::GuestOnly | Self::Both { gamepad: true, .. })
    }

    pub fn guest_has_keyboard(self) -> bool {
        matches!(self, Self::GuestOnly | Self::Both { keyboard: true, .. })
    }

    pub fn has_two_players(self) -> bool {
        matches!(self, Self::Both { .. })
    }
}
