//! The WGSL shaders in this folder, compiled to validated SPIR-V for Vulkan 1.1.
#![warn(missing_docs)]
#![forbid(unsafe_code)]

/// A shader's entry points. Each has its name, and a SPIR-V module that contains only that entry
/// point.
pub type EntryPoints = &'static [(&'static std::ffi::CStr, &'static [u32])];

macro_rules! spirv {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"))
    };
}

/// Computes every instance's joints in world space.
pub const POSE: EntryPoints = spirv!("pose");
/// Draws lit, skinned meshes that have at most a colour map.
pub const MESH: EntryPoints = spirv!("mesh");
/// Like [`MESH`], with all material maps and morph targets.
pub const RICH_MESH: EntryPoints = spirv!("rich_mesh");
/// [`MESH`] for a scene with a level, which adds shadows and ambient occlusion.
pub const LEVEL_MESH: EntryPoints = spirv!("level_mesh");
/// [`RICH_MESH`] for a scene with a level.
pub const RICH_LEVEL_MESH: EntryPoints = spirv!("rich_level_mesh");
/// Draws shadow casters, either from above for grounding shadows or from the sun.
pub const CASTER: EntryPoints = spirv!("caster");
/// Draws grounding shadow casters that have morph targets.
pub const MORPHED_CASTER: EntryPoints = spirv!("morphed_caster");
/// Downsamples and blurs one mip level of the grounding shadow map into the next.
pub const SHADOW_BLUR: EntryPoints = spirv!("shadow_blur");
/// Draws the sky behind the scene, and the screen fade in front of it.
pub const BACKDROP: EntryPoints = spirv!("backdrop");
/// Draws unlit triangles: panels, rays and particles.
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
            let mut entry_points = 0;
            let mut offset = HEADER_WORDS;
            while offset < words.len() {
                let opcode = words[offset] & 0xffff;
                let word_count = words[offset] >> 16;
                if opcode == OP_ENTRY_POINT {
                    entry_points += 1;
                }
                offset += word_count as usize;
            }
            assert_eq!(entry_points, 1, "{name:?}");
        }
    }
}
