//! Every bind group layout and pipeline. They are created at start-up or when a model is added, so
//! that no frame has to compile a shader.

use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::OnceLock;

use onigokko_gpu::vk::DescriptorType as Type;
use onigokko_gpu::{
    BindLayout, Blend, Depth, DrawSpec, Gpu, Pass, Pipeline, PipelineLayout, Result, Sampler,
    Shader, Texture, View,
};
use onigokko_shaders as spirv;

use crate::OverlayVertex;
use crate::cascades::ShadowBounds;
use crate::layout::{AlphaMask, Instance, Material, PoseBatch, Vertex};
use crate::sun::{self, Casters};

/// How many of the frame's bindings the pose and shadow passes use.
pub(crate) const PREPASS_BINDINGS: usize = 4;

/// The bind group layouts, and the defaults for missing textures.
pub(crate) struct Layouts {
    /// The per-frame bindings, which `Layouts::new` lists.
    pub frame: BindLayout,
    /// The first bindings of `frame`, for the passes that run before the shadow maps are ready.
    pub prepass_frame: BindLayout,
    /// A model's baked joints, or a frame's live ones.
    pub stored_joints: BindLayout,
    /// The offset of each vertex's morphs, the morphs, and the second UVs and tangents.
    pub extras: BindLayout,
    /// A rich material's UV transforms, and then each map and its sampler.
    pub maps: BindLayout,
    pub one_texture: BindLayout,
    pub texture_sampler: Sampler,
    /// A placeholder for the maps that a material lacks.
    pub white: View,
}

impl Layouts {
    /// Creates every bind group layout, the default sampler and the white placeholder texture.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let storage = Type::STORAGE_BUFFER;
        let image = Type::SAMPLED_IMAGE;
        let frame = [
            Type::UNIFORM_BUFFER, // Frame uniforms
            storage,              // Instance poses
            storage,              // Posed joints
            storage,              // Indices of the instances to pose
            image,                // Grounding shadow map
            Type::SAMPLER,        // Shadow sampler
            Type::UNIFORM_BUFFER, // Lights
            storage,              // Light grid
            image,                // Sun shadow map
            image,                // Occlusion volume
            storage,              // Baked shadow maps of lamps
            storage,              // This frame's shadow maps of lamps
            image,                // Sun shadow map of moving objects
        ];
        let maps = [[image, Type::SAMPLER]; 5];
        // This is sRGB and has mipmaps, like a colour map, because software drivers compile a
        // shader again for each kind of texture.
        let white = Texture::with_generated_mips([2, 2], true, &[u8::MAX; 16]);
        Ok(Self {
            frame: BindLayout::new(gpu, &frame)?,
            prepass_frame: BindLayout::new(gpu, &frame[..PREPASS_BINDINGS])?,
            stored_joints: BindLayout::new(gpu, &[storage])?,
            extras: BindLayout::new(gpu, &[storage; 3])?,
            maps: BindLayout::new(gpu, &[&[Type::UNIFORM_BUFFER], maps.as_flattened()].concat())?,
            one_texture: BindLayout::new(gpu, &[image, Type::SAMPLER])?,
            texture_sampler: Sampler::for_textures(gpu, 0.0)?,
            white: gpu.upload_now(|uploads| uploads.texture(&white))?.view()?,
        })
    }
}

/// Which of the two mesh shaders draws a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ShaderVariant {
    /// At most a colour map, with untransformed UVs.
    Plain,
    /// Any maps, and morph targets.
    Rich,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AlphaMode {
    Opaque,
    Masked,
    Blended,
}

/// The properties of a material that need a separate pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MeshStyle {
    pub variant: ShaderVariant,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
}

impl MeshStyle {
    /// The pipeline parameters for drawing meshes of this style with `shader`.
    fn spec(self, shader: &Shader) -> DrawSpec<'_> {
        let opaque = DrawSpec {
            attributes: Vertex::ATTRIBUTES,
            instance_attributes: Instance::ATTRIBUTES,
            depth: Depth::TestAndWrite,
            cull_back: !self.double_sided,
            ..default_spec(shader, c"fragment")
        };
        match self.alpha_mode {
            AlphaMode::Opaque => opaque,
            AlphaMode::Masked => DrawSpec { fragment: c"masked", ..opaque },
            AlphaMode::Blended => {
                DrawSpec { fragment: c"blended", depth: Depth::Test, blend: Blend::Over, ..opaque }
            }
        }
    }
}

/// The pipelines that draw into one shadow map.
pub(crate) struct CasterPipelines {
    pub solid: Pipeline,
    /// For alpha-masked materials.
    pub cutout: Pipeline,
}

impl CasterPipelines {
    /// Compiles the two pipelines that draw shadow casters into one map. `solid` uses `spec` as it
    /// is. `cutout` uses a fragment shader that applies an alpha mask, which makes holes in the
    /// shadow.
    fn new(gpu: &Gpu, layouts: &Layouts, pass: &Pass, spec: DrawSpec<'_>) -> Result<Self> {
        let cutout_layout =
            PipelineLayout::new::<AlphaMask>(gpu, &[&layouts.prepass_frame, &layouts.one_texture])?;
        let solid_layout = PipelineLayout::new::<()>(gpu, &[&layouts.prepass_frame])?;
        Ok(Self {
            solid: solid_layout.draw(pass, spec)?,
            cutout: cutout_layout.draw(pass, DrawSpec { fragment: c"cutout", ..spec })?,
        })
    }
}

/// The shaders and the pipeline layout of one [`ShaderVariant`].
struct MeshShaders {
    without_level: Shader,
    with_level: Shader,
    layout: PipelineLayout,
}

pub(crate) struct Pipelines {
    pub pose: Pipeline,
    pub casters: CasterPipelines,
    pub sun_casters: CasterPipelines,
    pub moving_sun_casters: CasterPipelines,
    pub morphed_caster: Pipeline,
    pub shadow_blur: Pipeline,
    plain_shaders: MeshShaders,
    rich_shaders: MeshShaders,
    /// Keyed by the style, and by whether the scene has a level. Every key is present, so a loading
    /// thread can compile a pipeline without a lock that frames would wait for.
    meshes: HashMap<(MeshStyle, bool), OnceLock<Pipeline>>,
    pub sky: Pipeline,
    pub screen_fade: Pipeline,
    pub overlay: Pipeline,
    pub on_top: Pipeline,
    pub hidden: Pipeline,
}

impl Pipelines {
    /// Compiles every pipeline except those for meshes, which [`Self::prepare`] compiles as models
    /// need them.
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
        let mesh_layout = |groups: &[&BindLayout]| PipelineLayout::new::<Material>(gpu, groups);

        let backdrop = load(spirv::BACKDROP)?;
        let backdrop_layout = layout(&[&layouts.frame])?;
        let overlay_shader = load(spirv::OVERLAY)?;
        let overlay_layout = layout(&[&layouts.frame, &layouts.one_texture])?;
        let shadow_blur = load(spirv::SHADOW_BLUR)?;
        let caster = load(spirv::CASTER)?;
        let morphed_caster = load(spirv::MORPHED_CASTER)?;
        let pose_groups = [&layouts.prepass_frame, &layouts.stored_joints];

        let sun_caster = DrawSpec { vertex: c"from_the_sun", ..caster_spec(&caster) };
        let sun_casters =
            |casters| CasterPipelines::new(gpu, layouts, &sun::pass(gpu, casters)?, sun_caster);
        let sky = DrawSpec { depth: Depth::Test, ..default_spec(&backdrop, c"sky") };
        let screen_fade =
            DrawSpec { blend: Blend::Over, ..default_spec(&backdrop, c"screen_fade") };
        let overlay = overlay_spec(&overlay_shader);
        let hidden = hidden_area_spec(&overlay_shader);

        Ok(Self {
            pose: PipelineLayout::new::<PoseBatch>(gpu, &pose_groups)?
                .compute(&load(spirv::POSE)?, c"main")?,
            casters: CasterPipelines::new(gpu, layouts, shadow_pass, caster_spec(&caster))?,
            sun_casters: sun_casters(Casters::Static)?,
            moving_sun_casters: sun_casters(Casters::Moving)?,
            morphed_caster: layout(&[&layouts.prepass_frame, &layouts.extras])?
                .draw(shadow_pass, caster_spec(&morphed_caster))?,
            shadow_blur: PipelineLayout::new::<ShadowBounds>(gpu, &[&layouts.one_texture])?
                .draw(shadow_pass, default_spec(&shadow_blur, c"fragment"))?,
            plain_shaders: MeshShaders {
                without_level: load(spirv::MESH)?,
                with_level: load(spirv::LEVEL_MESH)?,
                layout: mesh_layout(&[&layouts.frame, &layouts.one_texture])?,
            },
            rich_shaders: MeshShaders {
                without_level: load(spirv::RICH_MESH)?,
                with_level: load(spirv::RICH_LEVEL_MESH)?,
                layout: mesh_layout(&[&layouts.frame, &layouts.extras, &layouts.maps])?,
            },
            meshes: mesh_keys().into_iter().map(|key| (key, OnceLock::new())).collect(),
            sky: backdrop_layout.draw(color_pass, sky)?,
            screen_fade: backdrop_layout.draw(color_pass, screen_fade)?,
            overlay: overlay_layout.draw(color_pass, DrawSpec { depth: Depth::Test, ..overlay })?,
            hidden: overlay_layout.draw(color_pass, hidden)?,
            on_top: overlay_layout.draw(color_pass, overlay)?,
        })
    }

    /// Compiles the mesh pipeline for a material's `style`, unless it already exists. `in_level`
    /// means that the scene has a level, and selects the shader that adds sun shadows and ambient
    /// occlusion.
    pub fn prepare(&self, style: MeshStyle, in_level: bool, color_pass: &Pass) -> Result<()> {
        let slot = &self.meshes[&(style, in_level)];
        if slot.get().is_none() {
            let shaders = match style.variant {
                ShaderVariant::Plain => &self.plain_shaders,
                ShaderVariant::Rich => &self.rich_shaders,
            };
            let shader = if in_level { &shaders.with_level } else { &shaders.without_level };
            let pipeline = shaders.layout.draw(color_pass, style.spec(shader))?;
            slot.get_or_init(|| pipeline);
        }
        Ok(())
    }

    /// Compiles the pipelines for every mesh style, and returns every pipeline with its name.
    pub fn all(&self, color_pass: &Pass) -> Result<Vec<(String, &Pipeline)>> {
        for (style, in_level) in mesh_keys() {
            self.prepare(style, in_level, color_pass)?;
        }

        // The pattern is exhaustive, so that a new pipeline cannot be left out.
        let Self {
            pose,
            casters: CasterPipelines { solid: caster, cutout: cutout_caster },
            sun_casters: CasterPipelines { solid: sun_caster, cutout: cutout_sun_caster },
            // These have the same shaders as `sun_casters`.
            moving_sun_casters: _,
            morphed_caster,
            shadow_blur,
            plain_shaders: _,
            rich_shaders: _,
            meshes: _,
            sky,
            screen_fade,
            overlay,
            on_top,
            hidden,
        } = self;
        let fixed = [
            ("pose", pose),
            ("caster", caster),
            ("cutout_caster", cutout_caster),
            ("sun_caster", sun_caster),
            ("cutout_sun_caster", cutout_sun_caster),
            ("morphed_caster", morphed_caster),
            ("shadow_blur", shadow_blur),
            ("sky", sky),
            ("screen_fade", screen_fade),
            ("overlay", overlay),
            ("on_top", on_top),
            ("hidden", hidden),
        ];

        let mut named = Vec::from(fixed.map(|(name, pipeline)| (name.to_owned(), pipeline)));
        for (style, in_level) in mesh_keys() {
            let MeshStyle { variant, alpha_mode, double_sided } = style;
            let sides = if double_sided { " double-sided" } else { "" };
            let place = if in_level { " in a level" } else { "" };
            let name = format!("{variant:?} {alpha_mode:?}{sides} mesh{place}").to_lowercase();
            named.push((name, self.mesh(style, in_level)));
        }
        Ok(named)
    }

    /// Returns the mesh pipeline for a style.
    ///
    /// # Panics
    /// If the style was not prepared.
    pub fn mesh(&self, style: MeshStyle, in_level: bool) -> &Pipeline {
        self.meshes[&(style, in_level)].get().expect("the style was prepared")
    }
}

/// The keys of all the mesh pipelines that could be needed: every mesh style, once for a scene without
/// a level and once for a scene with one. A pipeline is compiled only when a model first needs it.
fn mesh_keys() -> Vec<(MeshStyle, bool)> {
    let mut keys = Vec::new();
    for variant in [ShaderVariant::Plain, ShaderVariant::Rich] {
        for alpha_mode in [AlphaMode::Opaque, AlphaMode::Masked, AlphaMode::Blended] {
            for double_sided in [false, true] {
                let style = MeshStyle { variant, alpha_mode, double_sided };
                keys.extend([(style, false), (style, true)]);
            }
        }
    }
    keys
}

/// The pipeline parameters for drawing meshes into a shadow map. Where casters overlap, each
/// channel keeps its greatest value.
fn caster_spec(shader: &Shader) -> DrawSpec<'_> {
    DrawSpec {
        attributes: Vertex::ATTRIBUTES,
        instance_attributes: Instance::ATTRIBUTES,
        blend: Blend::Max,
        ..default_spec(shader, c"fragment")
    }
}

/// The pipeline parameters for unlit, alpha-blended triangles.
fn overlay_spec(shader: &Shader) -> DrawSpec<'_> {
    DrawSpec {
        attributes: OverlayVertex::ATTRIBUTES,
        blend: Blend::Over,
        ..default_spec(shader, c"fragment")
    }
}

/// The pipeline parameters for the hidden-area mesh. It writes depth, so that nothing is shaded
/// where the lenses cannot show it.
fn hidden_area_spec(overlay_shader: &Shader) -> DrawSpec<'_> {
    DrawSpec {
        vertex: c"hidden",
        depth: Depth::TestAndWrite,
        blend: Blend::Replace,
        ..overlay_spec(overlay_shader)
    }
}

/// A pipeline with no vertex attributes, culling, depth test or blending.
fn default_spec<'a>(shader: &'a Shader, fragment: &'a CStr) -> DrawSpec<'a> {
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
