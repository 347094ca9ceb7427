//! The two actions that a tick stores among its flags. A change to any other action takes a command.

use onigokko_world::{Action, Actions, Registry};

/// The off hand's select button, and the action that the game [chose](Registry::record_as_flag).
#[derive(Clone, Copy, Default)]
pub struct FlaggedActions([Option<Action>; 2]);

impl FlaggedActions {
    /// Returns the two buttons (actions) that a recording of `game` stores as flag bits in each
    /// tick. They are the off hand's select button, and one action that the game may choose. A
    /// change to any other action is stored as a command.
    pub fn of(game: &Registry) -> Self {
        Self([Some(game.controls().off_hand_select.action), game.flagged_action()])
    }

    /// Separates the two actions that a recording stores as flag bits from the other held
    /// `actions`. Returns whether each of the two is held, and the remaining actions.
    pub fn split(self, actions: Actions) -> ([bool; 2], Actions) {
        let flags = self.0.map(|action| action.is_some_and(|action| actions.has(action)));
        (flags, self.set_where(flags, actions, false))
    }

    /// Rebuilds the full set of held actions from a tick's two flag bits and its `remaining`
    /// actions. This is the inverse of [`Self::split`].
    pub fn join(self, flags: [bool; 2], remaining: Actions) -> Actions {
        self.set_where(flags, remaining, true)
    }

    /// Presses or releases some of the two actions that a recording stores as flag bits, and
    /// returns the updated set of held `actions`.
    ///
    /// `selected` says which of the two to change. They are pressed if `is_down` is set, and
    /// released otherwise.
    fn set_where(self, selected: [bool; 2], mut actions: Actions, is_down: bool) -> Actions {
        for (action, is_selected) in self.0.into_iter().zip(selected) {
            if let Some(action) = action.filter(|_| is_selected) {
                actions.set(action, is_down);
            }
        }
        actions
    }
}
