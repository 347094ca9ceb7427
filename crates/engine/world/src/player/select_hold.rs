//! Times a long press of the select button.

use serde::{Deserialize, Serialize};

use crate::Tick;

/// How long the select button has been held, for a choice that must not be made by accident.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SelectHold {
    ticks: u32,
}

impl SelectHold {
    /// Advances the timer by one tick. `is_offered` says whether the game currently offers the
    /// choice that a long press confirms.
    ///
    /// A hold starts only with a new press of select while the choice is offered, and ends when the
    /// button is released. A press on a panel does not start one.
    pub fn step(&mut self, tick: &Tick<'_>, is_offered: bool) {
        let starts = is_offered && tick.intent.select_pressed;
        let continues = self.ticks > 0 && tick.input.controls.buttons.select;
        self.ticks = if starts || continues { self.ticks.saturating_add(1) } else { 0 };
    }

    /// The length of the current hold, or 0 if there is none.
    pub fn ticks(self) -> u32 {
        self.ticks
    }
}
