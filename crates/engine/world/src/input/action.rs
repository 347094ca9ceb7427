//! Custom buttons that a game defines, in addition to the engine's jump, select and grab.

use serde::{Deserialize, Serialize};

/// A custom button and its default bindings. The bindings use the same names as the settings file.
/// `""` leaves the button unbound on that device. A control that is already taken is an error at
/// start-up. [`ActionOptions`](crate::ActionOptions) gives an action a label.
///
/// ```
/// # use onigokko_world::{Action, Tick};
/// const RESET: Action = Action { name: "reset", controllers: "other_a", gamepad: "B", keyboard: "Q" };
///
/// fn reset(tick: &mut Tick<'_>) {
///     if tick.intent.pressed.actions.has(RESET) {
///         // …
///     }
/// }
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Action {
    /// The action's key in scripts and in the settings file.
    pub name: &'static str,
    /// The XR controller binding: `main_` or `other_`, followed by `trigger`, `grip`, `a` or `b`.
    pub controllers: &'static str,
    /// The gamepad binding: `A`, `B`, `X`, `Y`, `LB`, `RB`, `LT`, `RT`, `LS`, `RS` or `Back`.
    pub gamepad: &'static str,
    /// The keyboard or mouse binding: a letter, a digit, `Space`, `Tab`, `Shift`, `Ctrl`, `Alt` or
    /// a mouse button such as `Left_click`.
    pub keyboard: &'static str,
}

impl Action {
    /// Returns a non-zero hash of the name. Recordings store this instead of an index, so adding an
    /// action does not change how the others are recorded.
    pub(crate) fn code(self) -> u32 {
        // Zero is avoided, because it marks an empty slot in `Actions`.
        (xxhash_rust::xxh3::xxh3_64(self.name.as_bytes()) as u32).max(1)
    }
}

/// A set of up to eight actions. Any more are ignored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Actions(
    /// Action hashes, sorted in descending order and padded with zeros.
    pub [u32; 8],
);

impl Actions {
    /// Returns whether `action` is in the set.
    pub fn has(self, action: Action) -> bool {
        // The set is usually empty, and checking that first avoids hashing the name.
        let is_empty = self.0[0] == 0;
        !is_empty && self.0.contains(&action.code())
    }

    /// Adds `action` if `is_down`, and removes it otherwise.
    pub fn set(&mut self, action: Action, is_down: bool) {
        let single = Self::from_codes([action.code()].into_iter());
        *self = if is_down {
            // The union of the set and the action.
            self.combine(single, |in_set, is_action| in_set || is_action)
        } else {
            // The set minus the action.
            self.combine(single, |in_set, is_action| in_set && !is_action)
        };
    }

    /// Applies a set operation. Each action of either set is kept if `keep(is_in_self,
    /// is_in_other)` is true. For example, `|a, b| a || b` gives the union.
    pub(crate) fn combine(self, other: Self, keep: fn(bool, bool) -> bool) -> Self {
        let only_in_other = other.0.into_iter().filter(|code| !self.0.contains(code));
        // Zeros are empty slots, and not actions.
        let union = self.0.into_iter().chain(only_in_other).filter(|&code| code != 0);
        Self::from_codes(union.filter(|code| keep(self.0.contains(code), other.0.contains(code))))
    }

    /// Builds a set from the first eight action hashes. They are sorted so that equal sets compare
    /// as equal.
    fn from_codes(codes: impl Iterator<Item = u32>) -> Self {
        let mut set = Self::default();
        for (slot, code) in set.0.iter_mut().zip(codes) {
            *slot = code;
        }
        set.0.sort_unstable_by(|a, b| b.cmp(a));
        set
    }
}
