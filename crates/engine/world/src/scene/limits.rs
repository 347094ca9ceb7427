//! The limits on a scene's size.

/// The newest version of the scene format.
pub(crate) const VERSION: u64 = 1;
/// The maximum size of a scene file.
pub const MAX_BYTES: usize = 16 << 20;
/// The maximum number of entities in a scene, including the copies that `count` makes.
pub(crate) const MAX_ENTITIES: usize = 100_000;
/// The maximum coordinate or size, in metres. Beyond this, an `f32` is coarser than a millimetre.
pub const FARTHEST: f32 = 10_000.0;
/// The maximum number of shapes in a compound body. This bounds the cost of one contact.
pub(crate) const MAX_PARTS: usize = 1000;
/// The minimum size in metres. A size of zero, as for a sheet of water, is raised to this.
pub(crate) const THINNEST: f32 = 0.001;
/// The maximum number of distinct sounds in a scene.
pub(crate) const MAX_SOUNDS: usize = 1000;
/// The maximum number of includes in a scene, counting every use of each file.
pub(crate) const MAX_INCLUDES: usize = 10_000;
/// The maximum nesting depth of includes.
pub(crate) const DEEPEST_INCLUDE: usize = 32;
