//! Every layout and pipeline, made at the start or with a model, so that no frame compiles anything.

use std::collections::hash_map::{Entry, HashMap};
use std::ffi::CStr;

use onigokko_gpu::vk::DescriptorType as Type;
use onigokko_gpu::{
    BindLayout, Blend, Depth, DrawSpec, Gpu, Image, Pass, Pipeline, PipelineLayout, Result,
    Sampler, Shader, View,
};
use onigokko_shaders as spirv;

use crate::OverlayVertex;
use crate::layout::{Cutout, Instance, Vertex};

pub(crate) struct Layouts {
    /// Frame, how each instance is posed, joints, picks, shadow map and its sampler, lights and their picks,
    /// the sun's map and the occlusion volume.
    pub frame: BindLayout,
    /// The first four of those, for the passes that run before the shadow map is ready.
    pub early_frame: BindLayout,
    /// A model's baked joints, or a frame's live ones.
    pub stored_joints: BindLayout,
    /// Where each vertex's morphs start, the morphs, and the second UVs with the tangents.
    pub extras: BindLayout,
    /// How a rich material's maps lie, then each map and its sampler.
    pub maps: BindLayout,
    pub one_texture: BindLayout,
    pub texture_sampler: Sampler,
    /// Stands in for a map that a material lacks.
    pub white: View,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (storage, image) = (Type::STORAGE_BUFFER, Type::SAMPLED_IMAGE);
        let frame = [
            Type::UNIFORM_BUFFER,
            storage,
            storage,
            storage,
            image,
            Type::SAMPLER,
            Type::UNIFORM_BUFFER,
            storage,
            image,
            image,
        ];
        let maps = [[image, Type::SAMPLER]; 5];
        Ok(Self {
            frame: BindLayout::new(gpu, &frame)?,
            early_frame: BindLayout::new(gpu, &frame[..4])?,
            stored_joints: BindLayout::new(gpu, &[storage])?,
            extras: BindLayout::new(gpu, &[storage; 3])?,
            maps: BindLayout::new(gpu, &[&[Type::UNIFORM_BUFFER], maps.as_flattened()].concat())?,
            one_texture: BindLayout::new(gpu, &[image, Type::SAMPLER])?,
            texture_sampler: Sampler::for_textures(gpu, 0.0)?,
            // In sRGB and with mipmaps, like a colour map: a software driver compiles for each kind.
            white: Image::texture(gpu, [2, 2], true, &[u8::MAX; 16])?.view()?,
        })
    }
}

/// Which of the two mesh shaders draws a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Detail {
    Plain,
    Rich,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Coverage {
    Opaque,
    Masked,
    Blended,
}

/// What about a material needs a pipeline of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MeshStyle {
    pub detail: Detail,
    pub cover: Coverage,
    pub double_sided: bool,
}

impl MeshStyle {
    fn spec(self, shader: &Shader) -> DrawSpec<'_> {
        let opaque = DrawSpec {
            attributes: Vertex::ATTRIBUTES,
            instance_attributes: Instance::ATTRIBUTES,
            depth: Depth::TestAndWrite,
            cull_back: !self.double_sided,
            ..plain(shader, c"fragment")
        };
        match self.cover {
            Coverage::Opaque => opaque,
            Coverage::Masked => DrawSpec { fragment: c"masked", ..opaque },
            Coverage::Blended => DrawSpec { depth: Depth::Test, blend: Blend::Over, ..opaque },
        }
    }
}

pub(crate) struct Pipelines {
    pub pose: Pipeline,
    /// Whole, and with holes; so are the next.
    pub casters: [Pipeline; 2],
    pub sun_casters: [Pipeline; 2],
    pub morphed_caster: Pipeline,
    pub shadow_blur: Pipeline,
    /// For each [`Detail`]: its shader outside a level and in one, and its layout.
    mesh_shaders: [([Shader; 2], PipelineLayout); 2],
    /// With whether each is for a scene with a level.
    meshes: HashMap<(MeshStyle, bool), Pipeline>,
    pub sky: Pipeline,
    pub screen_fade: Pipeline,
    pub overlay: Pipeline,
    pub on_top: Pipeline,
    pub hidden: Pipeline,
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
        let layout = |groups: &[&BindLayout]| PipelineLayout::new::<()>(gpu, groups);
        let mesh_layout =
            |groups: &[&BindLayout]| PipelineLayout::new::<crate::layout::Material>(gpu, groups);
        let (backdrop, backdrop_layout) = (load(spirv::BACKDROP)?, layout(&[&layouts.frame])?);
        let (overlay, overlay_layout) =
            (load(spirv::OVERLAY)?, layout(&[&layouts.frame, &layouts.one_texture])?);
        let shadow_blur = load(spirv::SHADOW_BLUR)?;
        let (caster, morphed) = (load(spirv::CASTER)?, load(spirv::MORPHED_CASTER)?);
        let casting = |shader| DrawSpec {
            attributes: Vertex::ATTRIBUTES,
            instance_attributes: Instance::ATTRIBUTES,
            blend: Blend::Max,
            ..plain(shader, c"fragment")
        };
        let casters = |pass: &Pass, vertex| -> Result<_> {
            let whole = DrawSpec { vertex, ..casting(&caster) };
            let with_holes =
                PipelineLayout::new::<Cutout>(gpu, &[&layouts.early_frame, &layouts.one_texture])?;
            Ok([
                layout(&[&layouts.early_frame])?.draw(pass, whole)?,
                with_holes.draw(pass, DrawSpec { fragment: c"cutout", ..whole })?,
            ])
        };
        let overlay = DrawSpec {
            attributes: OverlayVertex::ATTRIBUTES,
            blend: Blend::Over,
            ..plain(&overlay, c"fragment")
        };
        Ok(Self {
            pose: PipelineLayout::new::<[u32; 5]>(
                gpu,
                &[&layouts.early_frame, &layouts.stored_joints],
            )?
            .compute(&load(spirv::POSE)?, c"main")?,
            casters: casters(shadow_pass, c"vertex")?,
            sun_casters: casters(&crate::sun::pass(gpu)?, c"from_the_sun")?,
            morphed_caster: layout(&[&layouts.early_frame, &layouts.extras])?
                .draw(shadow_pass, casting(&morphed))?,
            shadow_blur: PipelineLayout::new::<[[f32; 4]; 2]>(gpu, &[&layouts.one_texture])?
                .draw(shadow_pass, plain(&shadow_blur, c"fragment"))?,
            mesh_shaders: [
                (
                    [load(spirv::MESH)?, load(spirv::LEVEL_MESH)?],
                    mesh_layout(&[&layouts.frame, &layouts.one_texture])?,
                ),
                (
                    [load(spirv::RICH_MESH)?, load(spirv::RICH_LEVEL_MESH)?],
                    mesh_layout(&[&layouts.frame, &layouts.extras, &layouts.maps])?,
                ),
            ],
            meshes: HashMap::new(),
            sky: backdrop_layout
                .draw(color_pass, DrawSpec { depth: Depth::Test, ..plain(&backdrop, c"sky") })?,
            screen_fade: backdrop_layout.draw(
                color_pass,
                DrawSpec { blend: Blend::Over, ..plain(&backdrop, c"screen_fade") },
            )?,
            overlay: overlay_layout.draw(color_pass, DrawSpec { depth: Depth::Test, ..overlay })?,
            hidden: overlay_layout.draw(
                color_pass,
                DrawSpec {
                    vertex: c"hidden",
                    depth: Depth::TestAndWrite,
                    blend: Blend::Replace,
                    ..overlay
                },
            )?,
            on_top: overlay_layout.draw(color_pass, overlay)?,
        })
    }

    pub fn prepare(&mut self, style: MeshStyle, in_a_level: bool, color_pass: &Pass) -> Result<()> {
        if let Entry::Vacant(slot) = self.meshes.entry((style, in_a_level)) {
            let (shaders, layout) = &self.mesh_shaders[style.detail as usize];
            slot.insert(layout.draw(color_pass, style.spec(&shaders[usize::from(in_a_level)]))?);
        }
        Ok(())
    }

    /// Prepares every style, and gives every pipeline with its name.
    pub fn all(&mut self, color_pass: &Pass) -> Result<Vec<(String, &Pipeline)>> {
        let mut styles = Vec::new();
        for detail in [Detail::Plain, Detail::Rich] {
            for cover in [Coverage::Opaque, Coverage::Masked, Coverage::Blended] {
                styles.extend([false, true].map(|double_sided| MeshStyle {
                    detail,
                    cover,
                    double_sided,
                }));
            }
        }
        let styles = Vec::from_iter(styles.into_iter().flat_map(|it| [(it, false), (it, true)]));
        styles
            .iter()
            .try_for_each(|&(style, in_a_level)| self.prepare(style, in_a_level, color_pass))?;
        let Self {
            pose,
            casters: [caster, cutout_caster],
            sun_casters: [sun_caster, cutout_sun_caster],
            morphed_caster,
            shadow_blur,
            mesh_shaders: _,
            meshes,
            sky,
            screen_fade,
            overlay,
            on_top,
            hidden,
        } = &*self;
        macro_rules! named {
            ($($it:ident)*) => { [$((stringify!($it).to_owned(), $it)),*] };
        }
        let meshes = styles.into_iter().map(
            |key @ (MeshStyle { detail, cover, double_sided }, in_a_level)| {
                let sides = if double_sided { " double-sided" } else { "" };
                let place = if in_a_level { " in a level" } else { "" };
                (format!("{detail:?} {cover:?}{sides} mesh{place}").to_lowercase(), &meshes[&key])
            },
        );
        let others = named!(pose caster cutout_caster sun_caster cutout_sun_caster morphed_caster shadow_blur sky screen_fade overlay on_top hidden);
        Ok(others.into_iter().chain(meshes).collect())
    }

    /// # Panics
    /// If the style was not prepared.
    pub fn mesh(&self, style: MeshStyle, in_a_level: bool) -> &Pipeline {
        &self.meshes[&(style, in_a_level)]
    }
}

fn plain<'a>(shader: &'a Shader, fragment: &'a CStr) -> DrawSpec<'a> {
    DrawSpec {
        shader,
        vertex: c"vertex",
        fragment,
        attributes: &[],
        instance_attributes: &[],
        cull_back: false,
        depth: Depth::Ignore,
        blend: Blend::Replace,
    }
}
