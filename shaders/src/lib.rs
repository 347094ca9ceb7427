//! The shaders in `wgsl/`, as validated SPIR-V for Vulkan 1.1.
#![forbid(unsafe_code)]

macro_rules! spirv {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"))
    };
}

/// Works out every instance's joints in the world.
pub const POSE: &[u32] = spirv!("pose");
/// Lit, skinned meshes with a colour map at most.
pub const MESH: &[u32] = spirv!("mesh");
/// The same with every map, and morph targets.
pub const RICH_MESH: &[u32] = spirv!("rich_mesh");
/// Meshes seen from above, for grounding shadows.
pub const CASTER: &[u32] = spirv!("caster");
/// The same with morph targets.
pub const MORPHED_CASTER: &[u32] = spirv!("morphed_caster");
/// Halves and blurs one level of the shadow map into the next.
pub const SOFTEN: &[u32] = spirv!("soften");
/// The sky behind everything, and the veil before it.
pub const BACKDROP: &[u32] = spirv!("backdrop");
/// Unlit triangles: panels, rays and particles.
pub const OVERLAY: &[u32] = spirv!("overlay");
