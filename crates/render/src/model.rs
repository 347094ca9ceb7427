//! A model on the GPU, with its clips baked to joint matrices.

use onigokko_gpu::vk::BufferUsageFlags as Usage;
use onigokko_gpu::{BindGroup, Binding, Buffer, Gpu, Image, Result};
use onigokko_model::Model;
use std::ops::Range;

use crate::ClipTime;
use crate::layout::{self, rows};
use crate::pipelines::{Layouts, MeshStyle};

const BAKED_FRAMES_A_SECOND: f32 = 60.0;
/// A long clip of a large skeleton is baked more coarsely, to stay within 12 MiB.
const MOST_BAKED_JOINTS_A_CLIP: usize = 1 << 18;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelId(pub(crate) usize);

pub(crate) struct GpuModel {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: u32,
    pub parts: Vec<GpuPart>,
    pub joint_count: u32,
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
        let joint_count = model.skeleton.joint_count();
        let mut baked: Vec<_> = model.skeleton.pose(None).into_iter().map(rows).collect();
        let mut clips = vec![0..1; model.clips.len()];
        for &clip in clips_to_bake {
            let (first, seconds) = ((baked.len() / joint_count) as u32, model.clips[clip].seconds);
            let steps = ((seconds * BAKED_FRAMES_A_SECOND).ceil() as usize)
                .clamp(1, MOST_BAKED_JOINTS_A_CLIP / joint_count);
            baked.extend(
                (0..=steps)
                    .flat_map(|step| model.pose(clip, seconds * step as f32 / steps as f32))
                    .map(rows),
            );
            clips[clip] = first..first + steps as u32 + 1;
        }

        let textures = model
            .images
            .iter()
            .map(|image| Image::texture(gpu, image.size, image.srgb, &image.pixels)?.view());
        let textures = textures.collect::<Result<Vec<_>>>()?;
        let part = |part: &onigokko_model::Part| {
            let (material, sampler) = (&part.material, Binding::Sampler(&layouts.texture_sampler));
            let map = |map: Option<usize>| {
                Binding::Texture(map.map_or(&layouts.white, |index| &textures[index]))
            };
            let maps = layouts.maps.bind(&[
                map(material.color_map),
                map(material.metal_rough_map),
                map(material.emissive_map),
                sampler,
            ])?;
            Ok(GpuPart {
                indices: part.indices.clone(),
                style: MeshStyle::of(material),
                material: material.into(),
                maps,
            })
        };
        let vertices: Vec<_> = model.mesh.vertices.iter().map(layout::Vertex::from).collect();
        Ok(Self {
            vertices: Buffer::with_data(gpu, &vertices, Usage::VERTEX_BUFFER)?,
            indices: Buffer::with_data(gpu, &model.mesh.indices, Usage::INDEX_BUFFER)?,
            index_count: model.mesh.indices.len() as u32,
            parts: model.mesh.parts.iter().map(part).collect::<Result<_>>()?,
            joint_count: joint_count as u32,
            baked: layouts.baked.bind(&[Binding::Storage(&Buffer::with_data(
                gpu,
                &baked,
                Usage::STORAGE_BUFFER,
            )?)])?,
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
