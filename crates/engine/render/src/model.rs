//! A model on the GPU.

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{BindGroup, Binding, Buffer, Gpu, Result};
use onigokko_model::{Alpha, Mesh, Model};

use crate::layout;
use crate::material::{Maps, detail, layers};
use crate::model_data::Baked;
use crate::pipelines::{Coverage, Detail, Layouts, MeshStyle};

pub(crate) struct GpuModel {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub parts: Vec<GpuPart>,
    /// Morphs, second UVs and tangents, where a part is [`Detail::Rich`].
    pub extras: Option<BindGroup>,
    pub has_morphs: bool,
    pub baked: BindGroup,
}

pub(crate) struct GpuPart {
    /// Into the parts of each level.
    pub index: usize,
    pub style: MeshStyle,
    pub material: layout::Material,
    pub maps: BindGroup,
    /// The holes in its shadow, and its colour map alone.
    pub cutout: Option<(layout::Cutout, BindGroup)>,
    /// Glass and a painted sky let the sun in.
    pub stops_the_sun: bool,
}

impl GpuModel {
    pub fn new(gpu: &Gpu, layouts: &Layouts, model: &Model, baked: &Baked) -> Result<Self> {
        let (mesh, first_weights) = (&*model.mesh, model.skeleton.joint_count());
        let (mut maps, mut parts) = (Maps::new(gpu, layouts, model)?, Vec::new());
        let has_morphs = !mesh.morphs.is_empty();
        for (index, part) in mesh.parts.iter().enumerate() {
            let detail = if has_morphs { Detail::Rich } else { detail(&part.material) };
            for material in layers(&part.material) {
                let cover = match material.alpha {
                    Alpha::Opaque => Coverage::Opaque,
                    Alpha::Mask(_) => Coverage::Masked,
                    Alpha::Blend => Coverage::Blended,
                };
                let cutout = match (material.alpha, material.color_map) {
                    (Alpha::Mask(cutoff), Some(map)) if !map.reads_second_uvs && !has_morphs => {
                        Some((
                            layout::Cutout::new(map, cutoff / material.color.w),
                            maps.bind(&material, Detail::Plain)?,
                        ))
                    }
                    _ => None,
                };
                parts.push(GpuPart {
                    cutout,
                    stops_the_sun: cover != Coverage::Blended && !material.unlit,
                    index,
                    style: MeshStyle { detail, cover, double_sided: material.double_sided },
                    material: (&material).into(),
                    maps: maps.bind(&material, detail)?,
                });
            }
        }
        let is_rich = parts.iter().any(|part| part.style.detail == Detail::Rich);
        let vertices: Vec<_> = mesh.vertices.iter().map(layout::Vertex::from).collect();
        let joints = Buffer::with_data(gpu, &baked.joints, Usage::STORAGE_BUFFER)?;
        Ok(Self {
            vertices: Buffer::with_data(gpu, &vertices, Usage::VERTEX_BUFFER)?,
            indices: Buffer::with_data(gpu, &baked.indices, Usage::INDEX_BUFFER)?,
            extras: is_rich.then(|| extras(gpu, layouts, mesh, first_weights)).transpose()?,
            has_morphs,
            parts,
            baked: layouts.stored_joints.bind(&[Binding::Storage(&joints)])?,
        })
    }
}

fn extras(gpu: &Gpu, layouts: &Layouts, mesh: &Mesh, joints: usize) -> Result<BindGroup> {
    let last = if mesh.morphs.is_empty() { 0 } else { mesh.vertices.len() as u32 };
    let start = |vertex| mesh.morphs.partition_point(|morph| morph.vertex < vertex) as u32;
    let starts: Vec<_> = (0..=last).map(start).collect();
    let mut morphs: Vec<_> = mesh.morphs.iter().map(|it| layout::Morph::new(it, joints)).collect();
    let extra = |at| {
        layout::Extra::new(
            mesh.second_uvs.get(at).copied().unwrap_or_default(),
            mesh.tangents.get(at).copied().unwrap_or_default(),
        )
    };
    // A shader's array cannot be empty.
    morphs.resize(morphs.len().max(1), bytemuck::Zeroable::zeroed());
    let extras =
        Vec::from_iter((0..mesh.second_uvs.len().max(mesh.tangents.len()).max(1)).map(extra));
    layouts.extras.bind(&[
        Binding::Storage(&Buffer::with_data(gpu, &starts, Usage::STORAGE_BUFFER)?),
        Binding::Storage(&Buffer::with_data(gpu, &morphs, Usage::STORAGE_BUFFER)?),
        Binding::Storage(&Buffer::with_data(gpu, &extras, Usage::STORAGE_BUFFER)?),
    ])
}
