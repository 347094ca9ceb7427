//! What the bot wants in one tick, in the world's terms.

use glam::{Vec2, Vec3};
use onigokko_sim::control::Controls;

#[derive(Default)]
pub struct Plan {
    pub look_at: Option<Vec3>,
    /// Along the floor, at most 1 long.
    pub go: Vec2,
    pub controls: Controls,
}
