//! The game's collision categories.

use crate::Registry;
use crate::space::{Category, Mask};

pub const CAR: Category = Category::custom(0);
pub const ONI: Category = Category::custom(1);
pub const SPIRIT: Category = Category::custom(2);
pub const WANDERER: Category = Category::custom(3);
/// An invisible boundary. It stops the player and followers, but not balls or lines of sight.
pub const EDGE: Category = Category::custom(4);

/// The categories that a ball strikes. It bounces off other bodies, unless they have `health`.
pub const STRUCK_BY_BALLS: Mask = Mask::NONE.with(&[ONI, SPIRIT, Category::TARGET]);

/// Names the game's collision categories for scene files, and adds them to the engine's default
/// masks for walking, dynamic bodies and teleporting.
pub(crate) fn register(game: &mut Registry) {
    game.category("car", CAR).category("oni", ONI);
    game.category("spirit", SPIRIT).category("wanderer", WANDERER).category("edge", EDGE);
    let masks = &mut game.masks;
    masks.on_foot = masks.on_foot.with(&[ONI, EDGE]);
    masks.dynamic = masks.dynamic.with(&[CAR, ONI, WANDERER]);
    masks.teleport = masks.teleport.with(&[ONI, SPIRIT]);
}
