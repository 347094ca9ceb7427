//! Descriptor sets, which keep alive what they point to.

use std::any::Any;

use ash::vk::{self, DescriptorType as Type};

use crate::owned::Owned;
use crate::{Buffer, Gpu, Result, Sampler, View};

/// A resource, as a shader is given it.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// As a uniform buffer.
    Uniform(&'a Buffer),
    /// As a storage buffer.
    Storage(&'a Buffer),
    /// As a sampled image.
    Texture(&'a View),
    /// As itself.
    Sampler(&'a Sampler),
}

impl Binding<'_> {
    fn kind(self) -> Type {
        match self {
            Self::Uniform(_) => Type::UNIFORM_BUFFER,
            Self::Storage(_) => Type::STORAGE_BUFFER,
            Self::Texture(_) => Type::SAMPLED_IMAGE,
            Self::Sampler(_) => Type::SAMPLER,
        }
    }
}

/// The kinds of a group's bindings, numbered from 0 and seen by every stage.
pub struct BindLayout {
    pub(crate) raw: Owned<vk::DescriptorSetLayout>,
    kinds: Vec<Type>,
}

/// A descriptor set, which keeps all that it refers to alive.
pub struct BindGroup {
    pub(crate) raw: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    _resources: Vec<Box<dyn Any + Send + Sync>>,
}

impl BindLayout {
    /// The bindings are numbered in the order of `kinds`.
    pub fn new(gpu: &Gpu, kinds: &[Type]) -> Result<Self> {
        let binding = |(number, &kind)| {
            let binding =
                vk::DescriptorSetLayoutBinding::default().binding(number).descriptor_type(kind);
            binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL)
        };
        let bindings: Vec<_> = (0..).zip(kinds).map(binding).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: a plain creation call on a live device.
        let raw =
            Owned::new(gpu, unsafe { gpu.device().create_descriptor_set_layout(&info, None) }?);
        Ok(Self { raw, kinds: kinds.to_vec() })
    }

    /// # Panics
    /// If `bindings` are not of this layout's kinds.
    pub fn bind(&self, bindings: &[Binding<'_>]) -> Result<BindGroup> {
        assert!(bindings.iter().map(|binding| binding.kind()).eq(self.kinds.iter().copied()));
        let (gpu, layouts) = (&self.raw.gpu, [*self.raw]);
        let sizes: Vec<_> = self
            .kinds
            .iter()
            .map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 })
            .collect();
        // SAFETY: the pool is made to hold exactly this one set.
        let (pool, raw) = unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = Owned::new(gpu, gpu.device().create_descriptor_pool(&info, None)?);
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(*pool)
                .set_layouts(&layouts);
            (pool, gpu.device().allocate_descriptor_sets(&info)?[0])
        };

        let mut resources: Vec<Box<dyn Any + Send + Sync>> = Vec::new();
        for (number, &binding) in (0..).zip(bindings) {
            let (mut buffers, mut images) =
                ([vk::DescriptorBufferInfo::default()], [vk::DescriptorImageInfo::default()]);
            let write = vk::WriteDescriptorSet::default()
                .dst_set(raw)
                .dst_binding(number)
                .descriptor_type(binding.kind());
            let write = match binding {
                Binding::Uniform(buffer) | Binding::Storage(buffer) => {
                    resources.push(Box::new(buffer.raw.clone()));
                    buffers[0] = buffers[0].buffer(**buffer.raw).range(vk::WHOLE_SIZE);
                    write.buffer_info(&buffers)
                }
                Binding::Texture(view) => {
                    assert!(view.image.is_ours(), "a swapchain's image cannot be kept in a group");
                    resources.push(Box::new(view.clone()));
                    images[0] = images[0]
                        .image_view(**view.raw)
                        .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
                    write.image_info(&images)
                }
                Binding::Sampler(sampler) => {
                    resources.push(Box::new(sampler.clone()));
                    images[0] = images[0].sampler(**sampler.0);
                    write.image_info(&images)
                }
            };
            // SAFETY: the set is new, so not in use, and the kinds were checked above.
            unsafe { gpu.device().update_descriptor_sets(&[write], &[]) };
        }
        Ok(BindGroup { raw, _pool: pool, _resources: resources })
    }
}
