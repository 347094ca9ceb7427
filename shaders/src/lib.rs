//! The shaders of this folder, as validated SPIR-V for Vulkan 1.1.
#![warn(missing_docs)]
#![forbid(unsafe_code)]

/// The name of each, and a module that holds it alone.
pub type EntryPoints = &'static [(&'static std::ffi::CStr, &'static [u32])];

macro_rules! spirv {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"))
    };
}

/// Works out every instance's joints in the world.
pub const POSE: EntryPoints = spirv!("pose");
/// Lit, skinned meshes with a colour map at most.
pub const MESH: EntryPoints = spirv!("mesh");
/// The same with every map, and morph targets.
pub const RICH_MESH: EntryPoints = spirv!("rich_mesh");
/// [`MESH`] in a scene with a level, which adds the sun's shadows and ambient occlusion.
pub const LEVEL_MESH: EntryPoints = spirv!("level_mesh");
/// [`RICH_MESH`] in such a scene.
pub const RICH_LEVEL_MESH: EntryPoints = spirv!("rich_level_mesh");
/// Meshes seen from above, for grounding shadows, or from the sun.
pub const CASTER: EntryPoints = spirv!("caster");
/// The same with morph targets.
pub const MORPHED_CASTER: EntryPoints = spirv!("morphed_caster");
/// Halves and blurs one level of the shadow map into the next.
pub const SHADOW_BLUR: EntryPoints = spirv!("shadow_blur");
/// The sky behind everything, and the screen fade before it.
pub const BACKDROP: EntryPoints = spirv!("backdrop");
/// Unlit triangles: panels, rays and particles.
pub const OVERLAY: EntryPoints = spirv!("overlay");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_module_has_one_entry_point() {
        const HEADER_WORDS: usize = 5;
        const OP_ENTRY_POINT: u32 = 15;
        let all = [
            POSE,
            MESH,
            RICH_MESH,
            LEVEL_MESH,
            RICH_LEVEL_MESH,
            CASTER,
            MORPHED_CASTER,
            SHADOW_BLUR,
            BACKDROP,
            OVERLAY,
        ];
        for (name, words) in all.concat() {
            let next =
                |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&it| it < words.len());
            let instructions = std::iter::successors(Some(HEADER_WORDS), next);
            assert_eq!(
                instructions.filter(|&at| words[at] & 0xffff == OP_ENTRY_POINT).count(),
                1,
                "{name:?}"
            );
        }
    }
}
