//! The hall's measures, in metres.

pub const FLOOR_Y: f32 = 0.72;
pub const CEILING_Y: f32 = 3.2;
/// The front wall stands here, and the back wall as far behind the centre.
pub const WALL_Z: f32 = 1.1;
pub const WALL_X: f32 = 2.25;
