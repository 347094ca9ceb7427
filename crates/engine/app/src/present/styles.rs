//! Per-frame overrides of how individual entities look.

use glam::Vec2;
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
    /// How far a vehicle's body leans over its wheels, to the right (x) and forward (y), in radians.
    pub lean: Vec2,
    /// How closely a character that has a neck watches the player's head, from 0 to 1.
    pub attention: f32,
    /// How far a character's eyes are shut besides its blinking, from 0 to 1.
    pub eyes_shut: f32,
    /// How far a character ducks its head and screws up its face, from 0 to 1.
    pub wince: f32,
    /// How much a character wags its head at the player, from 0 to 1.
    pub taunt: f32,
    /// Leaves out the entity, with its shadow, its light and its text.
    pub is_hidden: bool,
    /// Switches off the small differences between the copies of a character.
    pub is_uniform: bool,
}

const UNSTYLED: Style = Style {
    color: None,
    emission: 1.0,
    glow: 0.0,
    squash: 0.0,
    steering: 0.0,
    lean: Vec2::ZERO,
    attention: 1.0,
    eyes_shut: 0.0,
    wince: 0.0,
    taunt: 0.0,
    is_hidden: false,
    is_uniform: false,
};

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
