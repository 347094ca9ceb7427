//! The part of the ground that a navigation mesh covers.
//!
//! A sky dome or a backdrop can make a level kilometres wide, although the play takes place in a
//! small part of it. In such a level, the meshes cover only a cube around the player.

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::quadtree::Square;
use crate::space::Solid;

/// The cube around the player reaches this many metres each way from its centre.
const REACH: i32 = 384;
/// The centre of that cube is a multiple of this many metres. Its sides then lie between large
/// squares of the quadtree, and cause no small ones.
const ALIGNMENT: i32 = 128;
/// The cube moves when the player is this many metres from its centre. That is more than half of
/// [`ALIGNMENT`], so that a player who paces to and fro does not cause a rebuild each time.
const LEASH: f32 = 96.0;

/// An axis-aligned box. Its corners are in metres, and its sides lie between tiles.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Region {
    min: IVec3,
    max: IVec3,
}

/// How much of a square of the quadtree is in a [`Region`].
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    Nothing,
    /// Only the cells from the first corner up to, but not including, the second.
    Part([IVec2; 2]),
    Whole,
}

impl Default for Region {
    fn default() -> Self {
        Self::EVERYWHERE
    }
}

impl Region {
    /// A region that contains the whole quadtree.
    pub const EVERYWHERE: Self = Self { min: IVec3::splat(-100_000), max: IVec3::splat(100_000) };
    /// The greatest width of a level that is always covered whole, in metres.
    pub const WIDEST_WHOLE_LEVEL: f32 = 2.0 * REACH as f32;

    /// A cube around `point` that reaches `reach` metres each way. Its centre is `point` rounded to
    /// a multiple of `alignment` metres. `reach` and `alignment` must both be multiples of a tile's
    /// width.
    pub fn around(point: Vec3, reach: i32, alignment: i32) -> Self {
        let point = point.clamp(Self::EVERYWHERE.min.as_vec3(), Self::EVERYWHERE.max.as_vec3());
        let centre = (point / alignment as f32).round().as_ivec3() * alignment;
        Self { min: centre - reach, max: centre + reach }
    }

    /// The region to cover for a player at `point`. The current cube is kept until the player
    /// strays far from its centre. After that, or if `self` is [`Self::EVERYWHERE`], the result is
    /// a new cube around the player.
    pub fn following(self, point: Vec3) -> Self {
        let centre = self.min.as_vec3().midpoint(self.max.as_vec3());
        let has_strayed = (point - centre).abs().max_element() > LEASH;
        if has_strayed || self == Self::EVERYWHERE {
            Self::around(point, REACH, ALIGNMENT)
        } else {
            self
        }
    }

    /// Whether any of `solid` is within the region's range of heights.
    pub fn overlaps_heights_of(self, solid: &Solid) -> bool {
        solid.top >= self.min.y as f32 && solid.bottom <= self.max.y as f32
    }

    /// Whether two regions cover the same range of heights.
    pub fn has_same_heights_as(self, other: Self) -> bool {
        self.min.y == other.min.y && self.max.y == other.max.y
    }

    /// How much of `square` the region covers, on a grid whose cells are `cell_size` metres wide.
    pub fn coverage(self, square: Square, cell_size: f32) -> Coverage {
        let to_cell = |corner: IVec3| (corner.xz().as_vec2() / cell_size).as_ivec2();
        let whole = [square.origin, square.origin + square.side];
        let min = to_cell(self.min).max(whole[0]);
        let max = to_cell(self.max).min(whole[1]);
        if min.cmpge(max).any() {
            Coverage::Nothing
        } else if [min, max] == whole {
            Coverage::Whole
        } else {
            Coverage::Part([min, max])
        }
    }
}
