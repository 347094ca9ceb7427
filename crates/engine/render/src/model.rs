//! A model's buffers and bind groups on the GPU.

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{BindGroup, Binding, Buffer, Gpu, Result, Uploads};
use onigokko_model::{Alpha, Material, Mesh};

use crate::layout;
use crate::material::{MaterialBinder, layers, shader_variant};
use crate::model_data::Prepared;
use crate::pipelines::{AlphaMode, Layouts, MeshStyle, ShaderVariant};

pub(crate) struct GpuModel {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub parts: Vec<GpuPart>,
    /// Binds the morph targets, second UVs and tangents, if any part is [`ShaderVariant::Rich`].
    pub extras: Option<BindGroup>,
    pub has_morphs: bool,
    /// Binds the baked clips as the source of the pose pass.
    pub baked: BindGroup,
}

/// One material layer of one part of a mesh.
pub(crate) struct GpuPart {
    /// The index of the part in each level of detail.
    pub mesh_part: usize,
    pub style: MeshStyle,
    pub material: layout::Material,
    pub maps: BindGroup,
    /// Set if the part's shadow has holes.
    pub cutout: Option<Cutout>,
    /// False for blended and unlit materials, so that glass and a painted sky let the sun in.
    pub blocks_sun: bool,
}

/// The data for casting the shadow of an alpha-masked material.
pub(crate) struct Cutout {
    pub alpha_mask: layout::AlphaMask,
    pub color_map: BindGroup,
}

impl GpuModel {
    /// Creates the resources for a model's mesh, textures and baked clips, which `uploads` will
    /// fill.
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        prepared: &Prepared,
        uploads: &mut Uploads,
    ) -> Result<Self> {
        let Prepared { model, baked, .. } = prepared;
        let mesh = &*model.mesh;
        let joint_count = model.skeleton.joint_count();
        let has_morphs = !mesh.morphs.is_empty();

        let mut binder = MaterialBinder::new(gpu, layouts, model, uploads)?;
        let mut parts = Vec::new();
        for (mesh_part, part) in mesh.parts.iter().enumerate() {
            // Only the rich shader applies morph targets.
            let variant =
                if has_morphs { ShaderVariant::Rich } else { shader_variant(&part.material) };
            // A material is usually drawn in one layer. A blended one may get an extra layer for
            // its opaque texels, and each layer becomes a `GpuPart`.
            for material in layers(&part.material) {
                parts.push(GpuPart::new(&mut binder, mesh_part, &material, variant, has_morphs)?);
            }
        }

        let is_rich = parts.iter().any(|part| part.style.variant == ShaderVariant::Rich);
        let vertices: Vec<_> = mesh.vertices.iter().map(layout::Vertex::from).collect();
        let joints = uploads.buffer(&baked.joints, Usage::STORAGE_BUFFER)?;
        Ok(Self {
            vertices: uploads.buffer(&vertices, Usage::VERTEX_BUFFER)?,
            indices: uploads.buffer(&baked.indices, Usage::INDEX_BUFFER)?,
            extras: is_rich
                .then(|| upload_extras(uploads, layouts, mesh, joint_count))
                .transpose()?,
            has_morphs,
            parts,
            baked: layouts.stored_joints.bind(&[Binding::Storage(&joints)])?,
        })
    }
}

impl GpuPart {
    /// Prepares one material layer of the part at index `mesh_part`: its pipeline style, its bind
    /// group, and the mask for its shadow if it needs one.
    fn new(
        binder: &mut MaterialBinder<'_>,
        mesh_part: usize,
        material: &Material,
        variant: ShaderVariant,
        has_morphs: bool,
    ) -> Result<Self> {
        let alpha_mode = match material.alpha {
            Alpha::Opaque => AlphaMode::Opaque,
            Alpha::Mask(_) => AlphaMode::Masked,
            Alpha::Blend => AlphaMode::Blended,
        };
        // An alpha-masked material, such as foliage, casts a shadow with holes: a cutout. The
        // shader for that supports neither a second UV set nor morph targets, so a part with either
        // casts a solid shadow.
        let cutout = match (material.alpha, material.color_map) {
            (Alpha::Mask(cutoff), Some(map)) if !map.reads_second_uvs && !has_morphs => {
                Some(Cutout {
                    // A texel's alpha is the map's alpha times the material's (`color.w`). The
                    // shader reads only the map, so the cutoff is divided by the material's.
                    alpha_mask: layout::AlphaMask::new(map, cutoff / material.color.w),
                    color_map: binder.bind(material, ShaderVariant::Plain)?,
                })
            }
            _ => None,
        };
        Ok(Self {
            cutout,
            blocks_sun: alpha_mode != AlphaMode::Blended && !material.unlit,
            mesh_part,
            style: MeshStyle { variant, alpha_mode, double_sided: material.double_sided },
            material: material.into(),
            maps: binder.bind(material, variant)?,
        })
    }
}

/// Uploads the vertex data that only the full-featured (rich) mesh shader reads: morph targets,
/// second UVs and tangents. Returns their bind group. A shader's array cannot be empty, so each
/// buffer gets at least one element.
fn upload_extras(
    uploads: &mut Uploads,
    layouts: &Layouts,
    mesh: &Mesh,
    joint_count: usize,
) -> Result<BindGroup> {
    // Each morph is one vertex's offset for one target, and the morphs are sorted by vertex. Those
    // of vertex `n` run from `starts[n]` up to `starts[n + 1]`. A mesh with no morphs gets a single
    // start.
    let morphed_vertices = if mesh.morphs.is_empty() { 0 } else { mesh.vertices.len() as u32 };
    let first_morph = |vertex| mesh.morphs.partition_point(|morph| morph.vertex < vertex) as u32;
    let starts: Vec<_> = (0..=morphed_vertices).map(first_morph).collect();

    let mut morphs: Vec<_> =
        mesh.morphs.iter().map(|morph| layout::Morph::new(morph, joint_count)).collect();
    morphs.resize(morphs.len().max(1), bytemuck::Zeroable::zeroed());

    let extra_attributes = |vertex| {
        layout::ExtraAttributes::new(
            mesh.second_uvs.get(vertex).copied().unwrap_or_default(),
            mesh.tangents.get(vertex).copied().unwrap_or_default(),
        )
    };
    let extra_count = mesh.second_uvs.len().max(mesh.tangents.len()).max(1);
    let extras: Vec<_> = (0..extra_count).map(extra_attributes).collect();

    layouts.extras.bind(&[
        Binding::Storage(&uploads.buffer(&starts, Usage::STORAGE_BUFFER)?),
        Binding::Storage(&uploads.buffer(&morphs, Usage::STORAGE_BUFFER)?),
        Binding::Storage(&uploads.buffer(&extras, Usage::STORAGE_BUFFER)?),
    ])
}
