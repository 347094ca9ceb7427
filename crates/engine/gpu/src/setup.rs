//! Creates the Vulkan instance and device, either directly or through an OpenXR runtime.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use ash::{Entry, khr, vk};

use crate::choice::Candidate;
use crate::{Error, Result};

const API_VERSION: u32 = vk::API_VERSION_1_1;
/// The size of uniform buffer that the shaders need.
const MIN_UNIFORM_BUFFER_BYTES: u32 = 64 << 10;

/// Creates the Vulkan instance and device, and says which GPUs can be used.
///
/// # Safety
/// Each method must return a valid handle, created or enumerated from the arguments as the
/// corresponding Vulkan function would do it.
pub unsafe trait Provider {
    /// Stands in for `vkCreateInstance`.
    fn create_instance(
        &self,
        entry: &Entry,
        info: &vk::InstanceCreateInfo<'_>,
    ) -> Result<vk::Instance>;
    /// Stands in for `vkEnumeratePhysicalDevices`. An OpenXR runtime lists only the headset's GPU.
    fn physical_devices(&self, instance: &ash::Instance) -> Result<Vec<vk::PhysicalDevice>>;
    /// Stands in for `vkCreateDevice`.
    fn create_device(
        &self,
        entry: &Entry,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo<'_>,
    ) -> Result<vk::Device>;
}

/// Calls Vulkan directly.
pub(crate) struct DirectProvider;

// SAFETY: each method is the Vulkan call itself.
unsafe impl Provider for DirectProvider {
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

    fn physical_devices(&self, instance: &ash::Instance) -> Result<Vec<vk::PhysicalDevice>> {
        // The loader reports an error if no driver finds a GPU, which is the same as an empty list.
        // SAFETY: the instance is alive.
        Ok(unsafe { instance.enumerate_physical_devices() }.unwrap_or_default())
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

/// A device and its capabilities. The owner must destroy the device.
pub(crate) struct DeviceInfo {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub queue_family: u32,
    /// The number of valid bits in a timestamp, or 0 if the queue does not support timestamps.
    pub timestamp_bits: u32,
    pub anisotropy: bool,
    /// Whether the BC family of compressed texture formats is enabled.
    pub block_compression: bool,
    /// Whether precise occlusion queries are enabled.
    pub counts_samples: bool,
    pub resolves_depth: bool,
    pub has_statistics: bool,
}

impl Instance {
    /// Loads the Vulkan library, and creates an instance with `extensions` through `provider`.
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

    /// The GPUs that `provider` lists, in its order.
    pub fn candidates(&self, provider: &dyn Provider) -> Result<Vec<Candidate>> {
        // SAFETY: `Provider` promises physical devices of this instance.
        let describe = |physical| unsafe { Candidate::new(&self.raw, physical) };
        Ok(provider.physical_devices(&self.raw)?.into_iter().map(describe).collect())
    }

    /// Creates a device with one graphics queue, on one of this instance's [`Self::candidates`]. It
    /// enables the `required` extensions, and whichever optional features the GPU has.
    pub fn create_device(
        &self,
        provider: &dyn Provider,
        &Candidate { physical, .. }: &Candidate,
        required: &[&CStr],
    ) -> Result<DeviceInfo> {
        // SAFETY: the candidate is a physical device of this instance.
        let (properties, supported, families, extensions) = unsafe {
            (
                self.raw.get_physical_device_properties(physical),
                self.raw.get_physical_device_features(physical),
                self.raw.get_physical_device_queue_family_properties(physical),
                self.raw.enumerate_device_extension_properties(physical)?,
            )
        };
        check_limits(&properties)?;
        let queue_family = graphics_queue_family(&families)?;
        let extensions = DeviceExtensions::select(&extensions, required)?;

        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let anisotropy = supported.sampler_anisotropy == vk::TRUE;
        // With robust buffer access, a bad index in a shader only gives a wrong picture.
        let features = vk::PhysicalDeviceFeatures::default()
            .robust_buffer_access(true)
            .occlusion_query_precise(supported.occlusion_query_precise == vk::TRUE)
            .texture_compression_bc(supported.texture_compression_bc == vk::TRUE)
            .sampler_anisotropy(anisotropy);
        let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
        let mut timeline =
            vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
        let mut statistics = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);

        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .enabled_extension_names(&extensions.names)
            .push_next(&mut multiview);
        if extensions.has_timeline_semaphores {
            info = info.push_next(&mut timeline);
        }
        if extensions.has_statistics {
            info = info.push_next(&mut statistics);
        }

        let handle = provider.create_device(&self.entry, &self.raw, physical, &info)?;
        // SAFETY: `Provider` promises a valid device of this instance.
        let raw = unsafe { ash::Device::load(self.raw.fp_v1_0(), handle) };
        let timestamp_bits = families[queue_family as usize].timestamp_valid_bits;
        Ok(DeviceInfo {
            raw,
            physical,
            properties,
            queue_family,
            timestamp_bits,
            anisotropy,
            block_compression: supported.texture_compression_bc == vk::TRUE,
            counts_samples: supported.occlusion_query_precise == vk::TRUE,
            resolves_depth: extensions.resolves_depth,
            has_statistics: extensions.has_statistics,
        })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device, which owns this, has destroyed itself and all its children.
        unsafe { self.raw.destroy_instance(None) };
    }
}

/// Fails if the GPU's Vulkan version is too old, or its uniform buffers are too small.
fn check_limits(properties: &vk::PhysicalDeviceProperties) -> Result<()> {
    if properties.api_version < API_VERSION {
        return Err(Error::Unsupported("Vulkan 1.1"));
    }
    // Vulkan 1.1 guarantees only a quarter of this, but every GPU that can drive a headset has it.
    if properties.limits.max_uniform_buffer_range < MIN_UNIFORM_BUFFER_BYTES {
        return Err(Error::Unsupported("uniform buffers of 64 KiB"));
    }
    Ok(())
}

/// Returns the index of the first queue family that supports both graphics and compute.
fn graphics_queue_family(families: &[vk::QueueFamilyProperties]) -> Result<u32> {
    let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    let index = families.iter().position(|family| family.queue_flags.contains(needed));
    Ok(index.ok_or(Error::Unsupported("a graphics queue"))? as u32)
}

/// The extensions to enable on a device.
struct DeviceExtensions<'a> {
    /// Pointers to static names, and to the required names that `_required` borrows.
    names: Vec<*const c_char>,
    resolves_depth: bool,
    has_timeline_semaphores: bool,
    has_statistics: bool,
    _required: PhantomData<&'a CStr>,
}

impl<'a> DeviceExtensions<'a> {
    /// Lists the extensions to enable: the caller's `required` ones, `VK_KHR_create_renderpass2`,
    /// and each optional one that this crate uses and that is `available`.
    fn select(available: &[vk::ExtensionProperties], required: &[&'a CStr]) -> Result<Self> {
        let is_available = |name| {
            available.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
        };
        let mut names: Vec<_> = required.iter().map(|name| name.as_ptr()).collect();

        if required.contains(&khr::swapchain::NAME) && !is_available(khr::swapchain::NAME) {
            return Err(Error::Unsupported("VK_KHR_swapchain"));
        }
        if !is_available(khr::create_renderpass2::NAME) {
            return Err(Error::Unsupported("VK_KHR_create_renderpass2"));
        }
        names.push(khr::create_renderpass2::NAME.as_ptr());

        let resolves_depth = is_available(khr::depth_stencil_resolve::NAME);
        if resolves_depth {
            names.push(khr::depth_stencil_resolve::NAME.as_ptr());
        }

        // Some OpenXR runtimes use timeline semaphores on our device without asking for them.
        let has_timeline_semaphores = is_available(khr::timeline_semaphore::NAME);
        if has_timeline_semaphores {
            names.push(khr::timeline_semaphore::NAME.as_ptr());
        }

        // A caller that wants statistics lists this extension, so it is already in `names`.
        let has_statistics = required.contains(&khr::pipeline_executable_properties::NAME);
        if has_statistics && !is_available(khr::pipeline_executable_properties::NAME) {
            return Err(Error::Unsupported("VK_KHR_pipeline_executable_properties"));
        }
        Ok(Self {
            names,
            resolves_depth,
            has_timeline_semaphores,
            has_statistics,
            _required: PhantomData,
        })
    }
}
