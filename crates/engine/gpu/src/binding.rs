//! Descriptor sets that keep their resources alive.

use std::any::Any;

use ash::vk::{self, DescriptorType as Type};

use crate::owned::Owned;
use crate::{Buffer, Gpu, Result, Sampler, View};

/// A resource, and how a shader accesses it.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// A uniform buffer.
    Uniform(&'a Buffer),
    /// A storage buffer.
    Storage(&'a Buffer),
    /// A sampled image.
    Texture(&'a View),
    /// A sampler.
    Sampler(&'a Sampler),
}

impl Binding<'_> {
    /// The Vulkan descriptor type for this binding.
    fn kind(self) -> Type {
        match self {
            Self::Uniform(_) => Type::UNIFORM_BUFFER,
            Self::Storage(_) => Type::STORAGE_BUFFER,
            Self::Texture(_) => Type::SAMPLED_IMAGE,
            Self::Sampler(_) => Type::SAMPLER,
        }
    }
}

/// A descriptor set layout. Its bindings are numbered from 0, and are visible to every stage.
pub struct BindLayout {
    pub(crate) raw: Owned<vk::DescriptorSetLayout>,
    kinds: Vec<Type>,
}

/// A descriptor set that keeps its resources alive.
pub struct BindGroup {
    pub(crate) raw: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    _resources: Vec<Box<dyn Any + Send + Sync>>,
}

impl BindLayout {
    /// Creates a layout with one binding for each element of `kinds`, in order.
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

    /// Creates a descriptor set with this layout.
    ///
    /// # Panics
    /// If the types of `bindings` do not match the layout, or a texture is a swapchain image.
    pub fn bind(&self, bindings: &[Binding<'_>]) -> Result<BindGroup> {
        let given_kinds = bindings.iter().map(|binding| binding.kind());
        assert!(given_kinds.eq(self.kinds.iter().copied()), "the bindings must match the layout");

        let gpu = &self.raw.gpu;
        let layouts = [*self.raw];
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

        // Write each descriptor, and keep a handle to its resource so that the resource outlives
        // the set.
        let mut resources: Vec<Box<dyn Any + Send + Sync>> = Vec::new();
        for (number, &binding) in (0..).zip(bindings) {
            let mut buffers = [vk::DescriptorBufferInfo::default()];
            let mut images = [vk::DescriptorImageInfo::default()];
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
                    assert!(view.image.is_owned(), "a swapchain's image cannot be kept in a group");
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
