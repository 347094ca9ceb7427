//! The most that a model may hold. Each is far above real use; docs/models.md lists them.

pub const JSON_VALUES: usize = 1 << 22;
pub const NODES: usize = 1 << 18;
/// Of vertices and of triangles, counting each instance; and of one accessor.
pub const ELEMENTS: usize = 1 << 24;
/// Joints of skins, and rigid meshes.
pub const JOINTS: usize = u16::MAX as usize;
/// Pairs of a vertex and an animated morph target that moves it.
pub const MORPHS: usize = 1 << 22;
pub const MATERIALS: usize = 1 << 12;
/// In pixels, each way.
pub const IMAGE_SIDE: u32 = 8192;
/// Of all images together: six of the largest.
pub const IMAGE_PIXELS: u64 = 6 << 26;
/// Of all buffers together, as stored.
pub const BUFFER_BYTES: usize = 2 << 30;

/// The bytes that may be unpacked from so many stored ones. Accessors can overlap, so without this a
/// small file could ask for any amount of work.
pub fn unpacked_bytes(stored: usize) -> usize {
    stored.saturating_mul(64).saturating_add(256 << 20).min(4 << 30)
}
