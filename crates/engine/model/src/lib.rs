//! Loads glTF into plain meshes, materials, a skeleton and animation clips, and poses them.
//!
//! Every vertex is skinned: a rigid mesh is bound to a single joint of its own. One vertex format
//! therefore serves every model, and all the triangles that share a material take one draw call.
#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod basis;
mod chunks;
mod clip;
mod light;
mod load;
mod lod;
mod marks;
mod material;
mod mesh;
mod model;
mod rig;
mod skeleton;
mod words;

pub use basis::BasisTexture;
pub use chunks::Chunk;
pub use clip::Clip;
pub use light::{Beam, Light};
pub use load::{Error, Resources, load};
pub use lod::{Lod, Lods, MAX_LODS};
pub use material::{Alpha, Image, Map, Material, Pixels, Sampling, Wrap};
pub use mesh::{Mesh, Morph, Part, Vertex};
pub use model::{Model, bounds};
pub use rig::{
    Attack, Expression, Face, Facing, Lean, Purpose, Rig, RigClip, RigOptions, Role, Roles, Stance,
    Wheel, Wheels, signed_hash,
};
pub use skeleton::Skeleton;
