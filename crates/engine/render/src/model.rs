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
    /// Morphs and second UVs, where a part is [`Detail::Rich`].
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
                parts.push(GpuPart {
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
            baked: layouts.baked.bind(&[Binding::Storage(&joints)])?,
        })
    }
}

fn extras(gpu: &Gpu, layouts: &Layouts, mesh: &Mesh, joints: usize) -> Result<BindGroup> {
    let last = if mesh.morphs.is_empty() { 0 } else { mesh.vertices.len() as u32 };
    let start = |vertex| mesh.morphs.partition_point(|morph| morph.vertex < vertex) as u32;
    let starts: Vec<_> = (0..=last).map(start).collect();
    let mut morphs: Vec<_> = mesh.morphs.iter().map(|it| layout::Morph::new(it, joints)).collect();
    let mut uvs: Vec<_> = mesh.second_uvs.iter().map(|uv| uv.to_array()).collect();
    // A shader's array cannot be empty.
    morphs.resize(morphs.len().max(1), bytemuck::Zeroable::zeroed());
    uvs.resize(uvs.len().max(1), [0.0; 2]);
    layouts.extras.bind(&[
        Binding::Storage(&Buffer::with_data(gpu, &starts, Usage::STORAGE_BUFFER)?),
        Binding::Storage(&Buffer::with_data(gpu, &morphs, Usage::STORAGE_BUFFER)?),
        Binding::Storage(&Buffer::with_data(gpu, &uvs, Usage::STORAGE_BUFFER)?),
    ])
}
