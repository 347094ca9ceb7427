//! The modelling kit: solids to start from, and ways to place, paint and rig them.
//!
//! Lengths are in metres and angles in degrees, except that `sin_turns` takes turns.

mod curve;
mod decal;
mod occlusion;
mod paint;
mod rig;
mod shape;
mod solids;

pub use curve::{
    cos, even_steps, from_bearing, keyframed, random_vec3, sin, sin_turns, smoothstep, spline,
    tangent_at,
};
pub use decal::{brush, decal, disc};
pub use glam::{Quat, Vec3, vec3, vec4};
pub use occlusion::Occluders;
pub use paint::Colour;
pub use rig::{Clip, Joint, Local, Pose, Weights, joint, pitch, roll, root, yaw};
pub use shape::{Shape, Vertex};
pub use solids::{
    ball, blob, block, density, ellipsoid, hoop, lathe, loft, panel, plank, rod, rounded_box,
    sheet, slab, tube,
};
