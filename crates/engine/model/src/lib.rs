//! glTF as plain meshes, materials, a skeleton and clips, and how to pose them.
//!
//! Every vertex is skinned: a rigid mesh hangs from one joint of its own. So one vertex format
//! draws anything, and all that shares a material is one draw.
#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod chunks;
mod clip;
mod levels;
mod light;
mod load;
mod marks;
mod material;
mod mesh;
mod model;
mod rig;
mod skeleton;
mod words;

pub use chunks::Chunk;
pub use clip::Clip;
pub use levels::{Level, Lods, MOST_LEVELS};
pub use light::{Beam, Light};
pub use load::{Error, Resources, load};
pub use material::{Alpha, Image, Map, Material, Sampling, Wrap};
pub use mesh::{Mesh, Morph, Part, Vertex};
pub use model::{Model, bounds};
pub use rig::{Act, Choices, Facing, Purpose, Rig, Role, Stance, Wheel, Wheels};
pub use skeleton::Skeleton;
