//! Reads the parts of a tick that only earlier releases wrote.

use onigokko_world::{Actions, Registry};

/// Two buttons that every game had up to release 2822715, which stored them among a tick's flags.
/// They are now actions.
pub struct ButtonFlags {
    /// The off hand's trigger.
    pub off_hand_select: bool,
    /// A button whose meaning was up to the game. See [`Registry::reads_spare_flag_as`].
    pub spare: bool,
}

impl ButtonFlags {
    /// Returns `actions`, plus the actions of `game` that the flags stand for.
    pub fn added_to(self, mut actions: Actions, game: &Registry) -> Actions {
        if self.off_hand_select {
            actions.set(game.controls().off_hand_select.action, true);
        }
        if self.spare
            && let Some(action) = game.spare_flag_action()
        {
            actions.set(action, true);
        }
        actions
    }
}
