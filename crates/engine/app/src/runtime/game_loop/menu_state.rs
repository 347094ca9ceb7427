//! The open menu, and what goes on behind it.

use crate::runtime::title::Title;
use crate::ui::{Menu, Page};

/// Menus are outside the simulation: the game runs no ticks while one is open.
#[derive(Default)]
pub struct MenuState {
    /// The menu that is showing, if any.
    pub open: Option<Menu>,
    /// The demo behind the title menu, which is shown instead of the game.
    pub title: Option<Title>,
}

impl MenuState {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether the guest's menu button counts. A guest cannot see the headset's menus, so they may only
    /// pause the game, and resume it from the first page.
    pub fn may_guest_toggle(&self) -> bool {
        self.open.as_ref().is_none_or(|menu| menu.page_and_focus().0 == Page::Pause)
    }

    /// Returns to the game.
    pub fn close(&mut self) {
        self.open = None;
        self.title = None;
    }
}
