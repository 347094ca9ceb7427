//! Every layout and pipeline, made once so that no frame compiles anything.

use std::ffi::CStr;

use onigokko_gpu::vk::DescriptorType as Type;
use onigokko_gpu::{
    BindLayout, Blend, Depth, DrawSpec, Gpu, Image, Pass, Pipeline, PipelineLayout, Result,
    Sampler, Shader, View,
};
use onigokko_model::{Alpha, Material};
use onigokko_shaders as spirv;

use crate::OverlayVertex;
use crate::layout::Vertex;

pub(crate) struct Layouts {
    /// Frame, instances, joints, live joints, shadow map and its sampler.
    pub frame: BindLayout,
    /// The first four of those, for the passes that run before the shadow map is ready.
    pub early_frame: BindLayout,
    pub baked: BindLayout,
    pub maps: BindLayout,
    pub one_texture: BindLayout,
    pub texture_sampler: Sampler,
    /// Stands in for a map that a material lacks.
    pub white: View,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (storage, image) = (Type::STORAGE_BUFFER, Type::SAMPLED_IMAGE);
        let frame = [Type::UNIFORM_BUFFER, storage, storage, storage, image, Type::SAMPLER];
        Ok(Self {
            frame: BindLayout::new(gpu, &frame)?,
            early_frame: BindLayout::new(gpu, &frame[..4])?,
            baked: BindLayout::new(gpu, &[storage])?,
            maps: BindLayout::new(gpu, &[image, image, image, Type::SAMPLER])?,
            one_texture: BindLayout::new(gpu, &[image, Type::SAMPLER])?,
            texture_sampler: Sampler::for_textures(gpu)?,
            white: Image::texture(gpu, [1, 1], false, &[u8::MAX; 4])?.view()?,
        })
    }
}

/// What about a material needs a pipeline of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MeshStyle {
    Opaque,
    DoubleSided,
    Masked { double_sided: bool },
    Blended { double_sided: bool },
}

impl MeshStyle {
    const ALL: [Self; 6] = [
        Self::Opaque,
        Self::DoubleSided,
        Self::Masked { double_sided: false },
        Self::Masked { double_sided: true },
        Self::Blended { double_sided: false },
        Self::Blended { double_sided: true },
    ];

    pub fn of(&Material { alpha, double_sided, .. }: &Material) -> Self {
        match alpha {
            Alpha::Opaque if double_sided => Self::DoubleSided,
            Alpha::Opaque => Self::Opaque,
            Alpha::Mask(_) => Self::Masked { double_sided },
            Alpha::Blend => Self::Blended { double_sided },
        }
    }

    pub fn is_blended(self) -> bool {
        matches!(self, Self::Blended { .. })
    }

    fn spec(self, shader: &Shader) -> DrawSpec<'_> {
        let opaque = DrawSpec {
            attributes: Vertex::ATTRIBUTES,
            depth: Depth::TestAndWrite,
            ..plain(shader, c"fragment")
        };
        match self {
            Self::Opaque => DrawSpec { cull_back: true, ..opaque },
            Self::DoubleSided => opaque,
            Self::Masked { double_sided } => {
                DrawSpec { fragment: c"masked", cull_back: !double_sided, ..opaque }
            }
            Self::Blended { double_sided } => DrawSpec {
                depth: Depth::Test,
                blend: Blend::Over,
                cull_back: !double_sided,
                ..opaque
            },
        }
    }
}

pub(crate) struct Pipelines {
    pub pose: Pipeline,
    pub caster: Pipeline,
    pub soften: Pipeline,
    meshes: Vec<Pipeline>,
    pub sky: Pipeline,
    pub veil: Pipeline,
    pub overlay: Pipeline,
    pub on_top: Pipeline,
}

impl Pipelines {
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        color_pass: &Pass,
        shadow_pass: &Pass,
    ) -> Result<Self> {
        #[allow(unsafe_code)]
        // SAFETY: naga validated each module at build time, and the layouts and attributes below are
        // the ones that it declares. The picture tests check that under the validation layer.
        let load = |words| unsafe { Shader::new(gpu, words) };
        let layout = |groups: &[&BindLayout]| PipelineLayout::new(gpu, groups);
        let (mesh, mesh_layout) = (load(spirv::MESH)?, layout(&[&layouts.frame, &layouts.maps])?);
        let (backdrop, backdrop_layout) = (load(spirv::BACKDROP)?, layout(&[&layouts.frame])?);
        let (overlay, overlay_layout) =
            (load(spirv::OVERLAY)?, layout(&[&layouts.frame, &layouts.one_texture])?);
        let (caster, soften) = (load(spirv::CASTER)?, load(spirv::SOFTEN)?);
        let caster = DrawSpec {
            attributes: Vertex::ATTRIBUTES,
            blend: Blend::Max,
            ..plain(&caster, c"fragment")
        };
        let overlay = DrawSpec {
            attributes: OverlayVertex::ATTRIBUTES,
            blend: Blend::Over,
            ..plain(&overlay, c"fragment")
        };
        Ok(Self {
            pose: layout(&[&layouts.early_frame, &layouts.baked])?
                .compute(&load(spirv::POSE)?, c"main")?,
            caster: layout(&[&layouts.early_frame])?.draw(shadow_pass, caster)?,
            soften: layout(&[&layouts.one_texture])?
                .draw(shadow_pass, plain(&soften, c"fragment"))?,
            meshes: MeshStyle::ALL
                .iter()
                .map(|style| mesh_layout.draw(color_pass, style.spec(&mesh)))
                .collect::<Result<_>>()?,
            sky: backdrop_layout
                .draw(color_pass, DrawSpec { depth: Depth::Test, ..plain(&backdrop, c"sky") })?,
            veil: backdrop_layout
                .draw(color_pass, DrawSpec { blend: Blend::Over, ..plain(&backdrop, c"veil") })?,
            overlay: overlay_layout.draw(color_pass, DrawSpec { depth: Depth::Test, ..overlay })?,
            on_top: overlay_layout.draw(color_pass, overlay)?,
        })
    }

    pub fn mesh(&self, style: MeshStyle) -> &Pipeline {
        &self.meshes[MeshStyle::ALL
            .iter()
            .position(|&known| known == style)
            .expect("`ALL` lists every style")]
    }
}

fn plain<'a>(shader: &'a Shader, fragment: &'a CStr) -> DrawSpec<'a> {
    DrawSpec {
        shader,
        vertex: c"vertex",
        fragment,
        attributes: &[],
        cull_back: false,
        depth: Depth::Ignore,
        blend: Blend::Replace,
    }
}
