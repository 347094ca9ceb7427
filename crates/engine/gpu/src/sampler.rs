//! Samplers.

use std::sync::Arc;

use ash::vk;

use crate::owned::Owned;
use crate::{Gpu, Result};

/// How a texture is filtered and wrapped.
#[derive(Clone)]
pub struct Sampler(pub(crate) Arc<Owned<vk::Sampler>>);

impl Sampler {
    /// A repeating sampler with trilinear and anisotropic filtering. A negative `lod_bias` selects
    /// sharper mip levels.
    pub fn for_textures(gpu: &Gpu, lod_bias: f32) -> Result<Self> {
        // Vulkan guarantees support only for a bias of up to 2 either way.
        let lod_bias = lod_bias.clamp(-2.0, 2.0);
        let magnifies_nearest = false;
        Self::new(gpu, trilinear(gpu, magnifies_nearest).mip_lod_bias(lod_bias))
    }

    /// A trilinear sampler with the given address modes along U and V.
    ///
    /// If `magnifies_nearest` is set, magnified texels stay sharp squares. Otherwise they are
    /// smoothed, and filtering is anisotropic where that is available.
    pub fn wrapping(
        gpu: &Gpu,
        [u, v]: [vk::SamplerAddressMode; 2],
        magnifies_nearest: bool,
    ) -> Result<Self> {
        Self::new(gpu, trilinear(gpu, magnifies_nearest).address_mode_u(u).address_mode_v(v))
    }

    /// A sampler that filters bilinearly within one mip level, and clamps at the edges.
    pub fn clamped(gpu: &Gpu) -> Result<Self> {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR);
        Self::new(gpu, info.address_mode_u(clamp).address_mode_v(clamp))
    }

    /// Creates a sampler from `info`, adding linear minification and access to every mip level.
    fn new(gpu: &Gpu, info: vk::SamplerCreateInfo<'_>) -> Result<Self> {
        // No image has a third axis, but Mali is slower if the address modes differ.
        let info = info
            .address_mode_w(info.address_mode_u)
            .min_filter(vk::Filter::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: anisotropy is asked for only where it was enabled, and it and the bias are
        // within the limits that every device supports.
        Ok(Self(Arc::new(Owned::new(gpu, unsafe { gpu.device().create_sampler(&info, None) }?))))
    }
}

/// Describes a sampler that blends between mip levels, with 8x anisotropic filtering where that is
/// available. `magnifies_nearest` keeps magnified texels as sharp squares, and turns anisotropy
/// off.
fn trilinear(gpu: &Gpu, magnifies_nearest: bool) -> vk::SamplerCreateInfo<'static> {
    // Anisotropic filtering is expensive on a software driver, for little gain.
    let anisotropic = gpu.0.device.0.anisotropy && !gpu.is_software();
    vk::SamplerCreateInfo::default()
        .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
        .mag_filter(if magnifies_nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR })
        .anisotropy_enable(anisotropic && !magnifies_nearest)
        .max_anisotropy(8.0)
}
