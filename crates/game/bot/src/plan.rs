//! What the bot intends to do in one tick, in world coordinates.

use glam::{Vec2, Vec3};
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::control::Controls;

#[derive(Default)]
pub struct Plan {
    /// The point to turn the head towards. With `None`, the head does not turn.
    pub look_at: Option<Vec3>,
    /// The direction to walk in. A length of 1 is full speed.
    pub walk: Vec2,
    pub controls: Controls,
    pub ducks: bool,
    pub hand: HandUse,
}

/// How far ahead the bot looks for obstacles while it walks in a fight, in metres.
pub const FIGHT_LOOK_AHEAD: f32 = 0.9;

/// What the main hand does.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum HandUse {
    /// Points at whatever the head is looking at.
    #[default]
    Points,
    /// Swings at `hand_speed`, in m/s, to throw at that same point. The ball leaves `gain` times as
    /// fast, and falls with the acceleration `gravity`.
    Swings { hand_speed: f32, gain: f32, gravity: f32 },
    /// Is held out in front of the face, in the path of a fireball.
    Catches,
    /// Reaches for a ball of this nature on the belt.
    Takes(Nature),
}
