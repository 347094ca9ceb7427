//! What the bot wants in one tick, in the world's terms.

use glam::{Vec2, Vec3};
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::control::Controls;

#[derive(Default)]
pub struct Plan {
    pub look_at: Option<Vec3>,
    /// Along the floor, at most 1 long.
    pub go: Vec2,
    pub controls: Controls,
    pub ducks: bool,
    pub hand: HandUse,
}

/// What the main hand does.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum HandUse {
    /// At what the head looks at.
    #[default]
    Points,
    /// That way too.
    Swings,
    /// It is held out in the way of what the head looks at.
    Catches,
    Takes(Nature),
}
