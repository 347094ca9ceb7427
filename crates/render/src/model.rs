//! A model on the GPU, with its clips baked to joint matrices.

use std::ops::Range;

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{BindGroup, Binding, Buffer, Gpu, Result};
use onigokko_model::{Alpha, Material, Mesh, Model};

use crate::ClipTime;
use crate::layout::{self, Rows, WEIGHTS_A_JOINT, rows, weight_rows};
use crate::material::{Maps, detail};
use crate::pipelines::{Cover, Detail, Layouts, MeshStyle};

const BAKED_FRAMES_A_SECOND: f32 = 60.0;
/// A long clip of a large skeleton is baked more coarsely, to stay within 12 MiB.
const MOST_BAKED_JOINTS_A_CLIP: usize = 1 << 18;
/// Where a blended map has this much alpha, it hides what is behind it.
const SOLID_ALPHA: f32 = 0.98;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelId(pub(crate) usize);

pub(crate) struct GpuModel {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: u32,
    pub parts: Vec<GpuPart>,
    /// Of an instance, with the rows from `first_weights` on that hold its morph weights.
    pub joint_count: u32,
    pub first_weights: u32,
    /// Morphs and second UVs, where a part is [`Detail::Rich`].
    pub extras: Option<BindGroup>,
    pub has_morphs: bool,
    pub has_blending: bool,
    /// The rest pose, then each frame of each baked clip.
    pub baked: BindGroup,
    /// The frames of each clip. One that was not baked has the rest pose alone.
    clips: Vec<Range<u32>>,
}

pub(crate) struct GpuPart {
    pub indices: Range<u32>,
    pub style: MeshStyle,
    pub material: layout::Material,
    pub maps: BindGroup,
}

impl GpuModel {
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        model: &Model,
        clips_to_bake: &[usize],
    ) -> Result<Self> {
        let (mesh, first_weights) = (&*model.mesh, model.skeleton.joint_count());
        let mut baked = bake(model, None);
        let joint_count = baked.len();
        let mut clips = vec![0..1; model.clips.len()];
        for &clip in clips_to_bake {
            let (first, seconds) = ((baked.len() / joint_count) as u32, model.clips[clip].seconds);
            let steps = ((seconds * BAKED_FRAMES_A_SECOND).ceil() as usize)
                .min(MOST_BAKED_JOINTS_A_CLIP / model.cost_of_posing(clip))
                .max(1);
            let frame = |step| bake(model, Some((clip, seconds * step as f32 / steps as f32)));
            baked.extend((0..=steps).flat_map(frame));
            clips[clip] = first..first + steps as u32 + 1;
        }

        let (mut maps, mut parts) = (Maps::new(gpu, layouts, model)?, Vec::new());
        let has_morphs = !mesh.morphs.is_empty();
        for part in &mesh.parts {
            let detail = if has_morphs { Detail::Rich } else { detail(&part.material) };
            for material in layers(&part.material) {
                let cover = match material.alpha {
                    Alpha::Opaque => Cover::Opaque,
                    Alpha::Mask(_) => Cover::Masked,
                    Alpha::Blend => Cover::Blended,
                };
                parts.push(GpuPart {
                    indices: part.indices.clone(),
                    style: MeshStyle { detail, cover, double_sided: material.double_sided },
                    material: (&material).into(),
                    maps: maps.bind(&material, detail)?,
                });
            }
        }
        let is_rich = parts.iter().any(|part| part.style.detail == Detail::Rich);
        let vertices: Vec<_> = mesh.vertices.iter().map(layout::Vertex::from).collect();
        let baked = Buffer::with_data(gpu, &baked, Usage::STORAGE_BUFFER)?;
        Ok(Self {
            vertices: Buffer::with_data(gpu, &vertices, Usage::VERTEX_BUFFER)?,
            indices: Buffer::with_data(gpu, &mesh.indices, Usage::INDEX_BUFFER)?,
            index_count: mesh.indices.len() as u32,
            joint_count: joint_count as u32,
            first_weights: first_weights as u32,
            extras: is_rich.then(|| extras(gpu, layouts, mesh, first_weights)).transpose()?,
            has_morphs,
            has_blending: parts.iter().any(|part| part.style.cover == Cover::Blended),
            parts,
            baked: layouts.baked.bind(&[Binding::Storage(&baked)])?,
            clips,
        })
    }

    /// The first joint of the two baked frames around a time, and how far it is between them.
    pub fn frames(&self, time: Option<ClipTime>) -> ([u32; 2], f32) {
        let Some((frames, phase)) =
            time.and_then(|time| Some((self.clips.get(time.clip)?, time.phase)))
        else {
            return ([0, 0], 0.0);
        };
        let place = phase.clamp(0.0, 1.0) * (frames.len() - 1) as f32;
        let before = frames.start + place as u32;
        (
            [before, (before + 1).min(frames.end - 1)].map(|frame| frame * self.joint_count),
            place.fract(),
        )
    }
}

/// One frame: the joints, then the morph weights.
fn bake(model: &Model, time: Option<(usize, f32)>) -> Vec<Rows> {
    let joints = model.skeleton.pose(time.map(|(clip, seconds)| (&model.clips[clip], seconds)));
    let weights = model.morph_weights(time);
    joints.into_iter().map(rows).chain(weights.chunks(WEIGHTS_A_JOINT).map(weight_rows)).collect()
}

/// What a material is drawn as. Blended triangles are not sorted, and exporters blend a whole body
/// for the sake of its eyelashes; so what is solid in a blended map is drawn first, with depth.
fn layers(material: &Material) -> impl Iterator<Item = Material> {
    let is_partly_solid = material.alpha == Alpha::Blend
        && material.color_map.is_some()
        && material.color.w >= SOLID_ALPHA;
    let solid =
        is_partly_solid.then_some(Material { alpha: Alpha::Mask(SOLID_ALPHA), ..*material });
    solid.into_iter().chain([material.clone()])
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
