//! Making the instance and the device, by ourselves or through an OpenXR runtime.

use std::ffi::{CStr, c_char};

use ash::{Entry, vk};

use crate::{Error, Result};

const API_VERSION: u32 = vk::API_VERSION_1_1;

/// Whoever creates the Vulkan instance and device, and picks the GPU.
///
/// # Safety
/// Each method must return a new or enumerated valid handle, made as its Vulkan namesake would
/// make it from the arguments.
pub unsafe trait Provider {
    /// Stands in for `vkCreateInstance`.
    fn create_instance(
        &self,
        entry: &Entry,
        info: &vk::InstanceCreateInfo<'_>,
    ) -> Result<vk::Instance>;
    /// Chooses the GPU.
    fn physical_device(&self, instance: &ash::Instance) -> Result<vk::PhysicalDevice>;
    /// Stands in for `vkCreateDevice`.
    fn create_device(
        &self,
        entry: &Entry,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo<'_>,
    ) -> Result<vk::Device>;
}

/// Plain Vulkan, on the strongest GPU.
pub(crate) struct Direct;

// SAFETY: each method is the Vulkan call itself.
unsafe impl Provider for Direct {
    fn create_instance(
        &self,
        entry: &Entry,
        info: &vk::InstanceCreateInfo<'_>,
    ) -> Result<vk::Instance> {
        // SAFETY: `info` is built by `Instance::new`, and borrows all that it points to.
        match unsafe { entry.create_instance(info, None) } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => Err(Error::Unsupported("Vulkan 1.1")),
            instance => Ok(instance?.handle()),
        }
    }

    fn physical_device(&self, instance: &ash::Instance) -> Result<vk::PhysicalDevice> {
        use vk::PhysicalDeviceType as Type;
        let rank = |&physical: &vk::PhysicalDevice| {
            // SAFETY: the handle was just enumerated from this instance.
            let properties = unsafe { instance.get_physical_device_properties(physical) };
            let kinds = [Type::DISCRETE_GPU, Type::INTEGRATED_GPU, Type::VIRTUAL_GPU];
            let kind = kinds.iter().position(|&kind| kind == properties.device_type);
            (properties.api_version < API_VERSION, kind.unwrap_or(kinds.len()))
        };
        // SAFETY: the instance is alive.
        let all = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
        all.into_iter().min_by_key(rank).ok_or(Error::Unsupported("a device"))
    }

    fn create_device(
        &self,
        _: &Entry,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo<'_>,
    ) -> Result<vk::Device> {
        // SAFETY: `physical` is of this instance, and `info` asks only for what it offers.
        Ok(unsafe { instance.create_device(physical, info, None) }?.handle())
    }
}

pub(crate) struct Instance {
    pub raw: ash::Instance,
    pub entry: Entry,
}

/// A device that the caller must destroy, and what is known of it.
pub(crate) struct NewDevice {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub queue_family: u32,
    /// None where the queue cannot tell the time.
    pub timestamp_bits: u32,
    pub anisotropy: bool,
    pub counts_samples: bool,
    pub resolves_depth: bool,
    pub has_statistics: bool,
}

impl Instance {
    pub fn new(provider: &dyn Provider, extensions: &[*const c_char]) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted, and `entry` keeps it loaded.
        let entry = unsafe { Entry::load() }?;
        let application =
            vk::ApplicationInfo::default().engine_name(c"Onigokko").api_version(API_VERSION);
        let info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(extensions);
        let handle = provider.create_instance(&entry, &info)?;
        // SAFETY: `Provider` promises a valid instance of this loader.
        Ok(Self { raw: unsafe { ash::Instance::load(entry.static_fn(), handle) }, entry })
    }

    pub fn create_device(&self, provider: &dyn Provider, required: &[&CStr]) -> Result<NewDevice> {
        let physical = provider.physical_device(&self.raw)?;
        // SAFETY: `Provider` promises a physical device of this instance.
        let (properties, offered, families, extensions) = unsafe {
            (
                self.raw.get_physical_device_properties(physical),
                self.raw.get_physical_device_features(physical),
                self.raw.get_physical_device_queue_family_properties(physical),
                self.raw.enumerate_device_extension_properties(physical)?,
            )
        };
        if properties.api_version < API_VERSION {
            return Err(Error::Unsupported("Vulkan 1.1"));
        }
        // Vulkan 1.1 promises a quarter of this, but every device that drives a headset has it.
        if properties.limits.max_uniform_buffer_range < 64 << 10 {
            return Err(Error::Unsupported("uniform buffers of 64 KiB"));
        }
        let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue_family = families.iter().position(|family| family.queue_flags.contains(needed));
        let queue_family = queue_family.ok_or(Error::Unsupported("a graphics queue"))? as u32;

        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let anisotropy = offered.sampler_anisotropy == vk::TRUE;
        // Robust access is what makes a wrong index in a shader a wrong picture and nothing worse.
        let features = vk::PhysicalDeviceFeatures::default()
            .robust_buffer_access(true)
            .occlusion_query_precise(offered.occlusion_query_precise == vk::TRUE)
            .sampler_anisotropy(anisotropy);
        let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
        let mut timeline =
            vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let mut names: Vec<_> = required.iter().map(|name| name.as_ptr()).collect();
        let offers = |name| {
            extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
        };
        if !offers(ash::khr::create_renderpass2::NAME) {
            return Err(Error::Unsupported("VK_KHR_create_renderpass2"));
        }
        let resolves_depth = offers(ash::khr::depth_stencil_resolve::NAME);
        names.push(ash::khr::create_renderpass2::NAME.as_ptr());
        names.extend(resolves_depth.then_some(ash::khr::depth_stencil_resolve::NAME.as_ptr()));
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .push_next(&mut multiview);
        // Some OpenXR runtimes use timeline semaphores on our device without asking for them.
        let timeline_name = ash::khr::timeline_semaphore::NAME;
        if offers(timeline_name) {
            names.push(timeline_name.as_ptr());
            info = info.push_next(&mut timeline);
        }
        let statistics_name = ash::khr::pipeline_executable_properties::NAME;
        let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let has_statistics = required.contains(&statistics_name);
        if has_statistics && !offers(statistics_name) {
            return Err(Error::Unsupported("VK_KHR_pipeline_executable_properties"));
        } else if has_statistics {
            info = info.push_next(&mut statistics);
        }

        let handle = provider.create_device(
            &self.entry,
            &self.raw,
            physical,
            &info.enabled_extension_names(&names),
        )?;
        // SAFETY: `Provider` promises a valid device of this instance.
        let raw = unsafe { ash::Device::load(self.raw.fp_v1_0(), handle) };
        let timestamp_bits = families[queue_family as usize].timestamp_valid_bits;
        Ok(NewDevice {
            raw,
            physical,
            properties,
            queue_family,
            timestamp_bits,
            anisotropy,
            counts_samples: offered.occlusion_query_precise == vk::TRUE,
            resolves_depth,
            has_statistics,
        })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device, which owns this, has destroyed itself and all its children.
        unsafe { self.raw.destroy_instance(None) };
    }
}
