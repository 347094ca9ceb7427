//! How large a scene may be.

/// The newest version of the scene format.
pub const VERSION: u64 = 1;
/// Of a scene file.
pub const MAX_BYTES: usize = 16 << 20;
/// In a scene, counting each `count`.
pub const MAX_ENTITIES: usize = 100_000;
/// The greatest coordinate or size in metres. Beyond it an `f32` is coarser than a millimetre.
pub const FARTHEST: f32 = 10_000.0;
/// The most shapes in one compound body, and so the most work in one of its contacts.
pub const MAX_PARTS: usize = 1000;
/// A size of zero, as for a sheet of water, becomes this.
pub const THINNEST: f32 = 0.001;
/// Different sounds in a scene.
pub const MAX_SOUNDS: usize = 1000;
/// Uses of included files in a scene, and how many can lie one within another.
pub const MAX_INCLUDES: usize = 10_000;
pub const DEEPEST_INCLUDE: usize = 32;
