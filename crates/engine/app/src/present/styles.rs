//! Per-frame overrides of how individual entities look.

use onigokko_world::scene::Color;
use onigokko_world::{Id, IdMap};

/// How one entity is drawn in this frame.
#[derive(Clone, Copy)]
pub struct Style {
    /// Replaces the colour of the entity and of its light.
    pub color: Option<Color>,
    /// Multiplies the strength of the entity's light and of its emissive materials.
    pub emission: f32,
    /// The strength of a white highlight, from 0 to 1.
    pub glow: f32,
    /// The fraction of its height that the entity loses. It widens by half as much.
    pub squash: f32,
    /// The angle of a vehicle's front wheels, from −1 (full left) to 1 (full right).
    pub steering: f32,
}

const UNSTYLED: Style = Style { color: None, emission: 1.0, glow: 0.0, squash: 0.0, steering: 0.0 };

/// The styles of one frame.
#[derive(Default)]
pub struct Styles {
    /// Overrides how far the other hand and the main hand are closed, from 0 (open) to 1 (a fist).
    pub hands_closed: [Option<f32>; 2],
    by_id: IdMap<Style>,
    /// The entries of `by_id` that need resetting before the next frame.
    changed: Vec<Id>,
}

impl Styles {
    /// Returns an entity's style for editing.
    pub fn of(&mut self, id: Id) -> &mut Style {
        self.changed.push(id);
        self.by_id.get_or_insert(id, UNSTYLED)
    }

    pub(super) fn get(&self, id: Id) -> &Style {
        self.by_id.get(id).unwrap_or(&UNSTYLED)
    }

    /// Removes every override, ready for the next frame.
    pub(super) fn clear(&mut self) {
        for id in self.changed.drain(..) {
            self.by_id.remove(id);
        }
        self.hands_closed = [None; 2];
    }
}
