//! Buttons of a game's own.

use serde::{Deserialize, Serialize};

/// A button of a game's own, with its default bindings by their names in the settings file.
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
    /// Its key in scripts and in the settings file.
    pub name: &'static str,
    /// `main_` or `other_`, and then `trigger`, `grip`, `a` or `b`.
    pub controllers: &'static str,
    /// `A`, `B`, `X`, `Y`, `LB`, `RB`, `LT`, `RT`, `LS`, `RS` or `Back`.
    pub gamepad: &'static str,
    /// A letter, a digit, `Space`, `Tab`, `Shift`, `Ctrl`, `Alt` or a mouse button such as `Left_click`.
    pub keyboard: &'static str,
}

impl Action {
    /// A hash of its name, so that adding an action changes no other's place in a recording.
    pub(crate) fn code(self) -> u32 {
        (xxhash_rust::xxh3::xxh3_64(self.name.as_bytes()) as u32).max(1)
    }
}

/// A set of actions. It holds up to eight at once, and ignores any more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Actions(
    /// Their codes, the greatest first, and then zeros.
    pub [u32; 8],
);

impl Actions {
    /// Whether `action` is in the set.
    pub fn has(self, action: Action) -> bool {
        self.0[0] != 0 && self.0.contains(&action.code())
    }

    /// Adds or removes `action`.
    pub fn set(&mut self, action: Action, is_down: bool) {
        let own = Self::from_codes([action.code()].into_iter());
        *self = self.combine(own, if is_down { |a, b| a || b } else { |a, b| a && !b });
    }

    pub(crate) fn combine(self, other: Self, keep: fn(bool, bool) -> bool) -> Self {
        let others = other.0.into_iter().filter(|code| !self.0.contains(code));
        let all = self.0.into_iter().chain(others).filter(|&code| code != 0);
        Self::from_codes(all.filter(|code| keep(self.0.contains(code), other.0.contains(code))))
    }

    fn from_codes(codes: impl Iterator<Item = u32>) -> Self {
        let mut set = Self::default();
        set.0.iter_mut().zip(codes).for_each(|(slot, code)| *slot = code);
        set.0.sort_unstable_by(|a, b| b.cmp(a));
        set
    }
}
