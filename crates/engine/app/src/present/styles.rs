//! How single entities differ from their prefab's look in one frame.

use onigokko_world::Id;
use onigokko_world::scene::Color;

/// How one entity is drawn in this frame.
#[derive(Clone, Copy)]
pub struct Style {
    /// In place of its own, for its light too.
    pub color: Option<Color>,
    /// Multiplies its light, and what its materials emit.
    pub emission: f32,
    /// From 0 to 1: how far it is lit up in white.
    pub glow: f32,
    /// The share by which it is made lower and wider.
    pub squash: f32,
    /// The angle of its front wheels, from −1 to 1, right positive.
    pub steering: f32,
}

const PLAIN: Style = Style { color: None, emission: 1.0, glow: 0.0, squash: 0.0, steering: 0.0 };

/// The styles of one frame.
#[derive(Default)]
pub struct Styles {
    /// How far the other hand and the main hand are closed, from 0 to 1, in place of the player's own grip.
    pub hands_closed: [Option<f32>; 2],
    by_id: Vec<Style>,
    changed: Vec<Id>,
}

impl Styles {
    /// An entity's style, to change.
    pub fn of(&mut self, id: Id) -> &mut Style {
        let slot = id.0 as usize;
        self.by_id.resize(self.by_id.len().max(slot + 1), PLAIN);
        self.changed.push(id);
        &mut self.by_id[slot]
    }

    pub(super) fn get(&self, id: Id) -> &Style {
        self.by_id.get(id.0 as usize).unwrap_or(&PLAIN)
    }

    pub(super) fn clear(&mut self) {
        self.changed.drain(..).for_each(|id| self.by_id[id.0 as usize] = PLAIN);
        self.hands_closed = [None; 2];
    }
}
