//! Upper limits on the contents of a model. Each is far above what real models need, and
//! `docs/models.md` lists them.

/// The number of bytes in a mebibyte.
pub const MIB: usize = 1 << 20;

pub const JSON_VALUES: usize = 1 << 22;
pub const NODES: usize = 1 << 18;
/// The limit on vertices, on triangles, and on the elements of one accessor. Every instance counts.
pub const ELEMENTS: usize = 1 << 24;
/// The limit on skin joints and rigid meshes together.
pub const JOINTS: usize = u16::MAX as usize;
/// The limit on pairs of a vertex and an animated morph target that moves it.
pub const MORPHS: usize = 1 << 22;
pub const MATERIALS: usize = 1 << 12;
/// The limit on an image's width and height, in pixels.
pub const IMAGE_SIDE: u32 = 8192;
/// The limit on the pixels of all images together: six images of the largest size.
pub const IMAGE_PIXELS: u64 = 6 << 26;
/// The limit on the stored size of all buffers together.
pub const BUFFER_BYTES: usize = 2 << 30;

/// The budget in bytes for the data decoded from `stored` bytes of buffers. Accessors can overlap,
/// so without a budget a small file could demand any amount of work.
pub fn unpacked_bytes(stored: usize) -> usize {
    const BASE_BYTES: usize = 256 * MIB;
    const BYTES_PER_STORED_BYTE: usize = 64;
    const MAX_BYTES: usize = 4096 * MIB;
    stored.saturating_mul(BYTES_PER_STORED_BYTE).saturating_add(BASE_BYTES).min(MAX_BYTES)
}
