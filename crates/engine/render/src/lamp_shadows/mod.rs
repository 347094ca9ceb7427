//! The shadows that a level casts from lamps, which are point and spot lights.
//!
//! Each lamp has a small cube map, which the CPU draws from the level's triangles. The maps of
//! lamps that stand still are baked when the level loads. Any other lamp gets a coarser map in the
//! frame that needs it. `lamp_shadows.wgsl` reads both kinds.

mod baked;
mod bvh;
mod cube_map;
mod per_frame;
mod shade;

pub(crate) use baked::BakedLampMaps;
pub(crate) use per_frame::{LampMaps, MAX_FRAME_MAP_BYTES, MapLocation};
