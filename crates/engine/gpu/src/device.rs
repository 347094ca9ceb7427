//! The Vulkan device, which every object created from it shares.

use std::ffi::{CStr, c_char};
use std::sync::{Arc, Mutex, OnceLock};

use ash::{khr, vk};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};

use crate::choice::{Candidate, first_that_opens};
use crate::deletion_queue::DeletionQueue;
use crate::heap::HeapTrimmer;
use crate::memory::{Memory, lock};
use crate::queue::Queue;
use crate::setup::{DeviceInfo, DirectProvider, Instance, Provider};
use crate::{GpuChoice, Result};

/// The size of the blocks of GPU memory that the allocator divides up.
const DEVICE_BLOCK_BYTES: u64 = 32 << 20;
/// The size of the blocks of host-visible memory that the allocator divides up.
const HOST_BLOCK_BYTES: u64 = 16 << 20;

/// A cheap handle to a Vulkan device.
#[derive(Clone)]
pub struct Gpu(pub(crate) Arc<Shared>);

/// Fields drop in order: memory before the device, the device before the instance, and the trimmer last.
pub(crate) struct Shared {
    pub queue: Mutex<Queue>,
    pub deletion_queue: Mutex<DeletionQueue>,
    pub memory: Memory,
    /// Set by [`Gpu::start_pipeline_cache`].
    pub pipeline_cache: OnceLock<vk::PipelineCache>,
    pub device: Device,
    pub instance: Arc<Instance>,
    /// Set when the drop begins.
    trimmer: Option<HeapTrimmer>,
}

/// Destroys the device when it is dropped.
pub(crate) struct Device(pub DeviceInfo);

impl Gpu {
    /// Creates a device for off-screen rendering, on the most capable GPU that works.
    pub fn headless() -> Result<Self> {
        Self::headless_on(&GpuChoice::Best)
    }

    /// Creates a device for off-screen rendering, on a GPU that `choice` allows.
    pub fn headless_on(choice: &GpuChoice) -> Result<Self> {
        Self::open_first(&DirectProvider, choice, &[], &[], Ok)
    }

    /// Creates a device through `provider`, which also chooses the GPU.
    pub fn through(provider: &dyn Provider) -> Result<Self> {
        Self::open_first(provider, &GpuChoice::Best, &[], &[], Ok)
    }

    /// Tries each GPU that `choice` allows, from the most capable, and returns the first success.
    ///
    /// To try a GPU, it creates a device with the given extra extensions, and passes that to
    /// `set_up`. If `set_up` fails, the device is dropped and the next GPU is tried.
    pub(crate) fn open_first<T>(
        provider: &dyn Provider,
        choice: &GpuChoice,
        instance_extensions: &[*const c_char],
        device_extensions: &[&CStr],
        set_up: impl Fn(Self) -> Result<T>,
    ) -> Result<T> {
        let instance = Arc::new(Instance::new(provider, instance_extensions)?);
        let candidates = choice.select(instance.candidates(provider)?)?;
        first_that_opens(&candidates, |candidate| {
            set_up(Self::open(provider, Arc::clone(&instance), candidate, device_extensions)?)
        })
    }

    /// Creates a device on `candidate` with these extra extensions, and the device's allocator and
    /// queue.
    fn open(
        provider: &dyn Provider,
        instance: Arc<Instance>,
        candidate: &Candidate,
        extensions: &[&CStr],
    ) -> Result<Self> {
        let device = Device(instance.create_device(provider, candidate, extensions)?);
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.0.raw.clone(),
            physical_device: device.0.physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: gpu_allocator::AllocationSizes::new(
                DEVICE_BLOCK_BYTES,
                HOST_BLOCK_BYTES,
            ),
        })?;
        Ok(Self(Arc::new(Shared {
            queue: Mutex::new(Queue::new(&device.0)),
            deletion_queue: Mutex::default(),
            memory: Memory::new(allocator),
            pipeline_cache: OnceLock::new(),
            device,
            instance,
            trimmer: None,
        })))
    }

    /// The driver's name for the device.
    pub fn name(&self) -> String {
        let name = self.0.device.0.properties.device_name_as_c_str();
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The driver's name and version. A driver that does not name itself gives only its version, as
    /// a number whose meaning depends on the vendor.
    pub fn driver(&self) -> String {
        let instance = &self.0.instance.raw;
        let DeviceInfo { physical, properties, .. } = self.0.device.0;
        // SAFETY: the physical device is of this instance.
        let extensions = unsafe { instance.enumerate_device_extension_properties(physical) };
        let has_name = extensions.unwrap_or_default().iter().any(|extension| {
            extension.extension_name_as_c_str() == Ok(khr::driver_properties::NAME)
        });
        if !has_name {
            return format!("version {:#x}", properties.driver_version);
        }

        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
        // SAFETY: as above, and the device has the extension that defines the chained structure.
        unsafe { instance.get_physical_device_properties2(physical, &mut all) };
        let name = driver.driver_name_as_c_str().unwrap_or_default().to_string_lossy();
        let version = driver.driver_info_as_c_str().unwrap_or_default().to_string_lossy();
        format!("{name} {version}")
    }

    /// The greatest width or height, in pixels, of an image that can be drawn to.
    pub fn largest_image(&self) -> u32 {
        let limits = self.0.device.0.properties.limits;
        limits
            .max_image_dimension2_d
            .min(limits.max_framebuffer_width)
            .min(limits.max_framebuffer_height)
    }

    /// Whether the device can resolve multisampled depth, which
    /// [`PassSpec::keeps_depth`](crate::PassSpec::keeps_depth) requires.
    pub fn resolves_depth(&self) -> bool {
        self.0.device.0.resolves_depth
    }

    /// Whether this is a software driver that runs on the CPU.
    pub fn is_software(&self) -> bool {
        self.0.device.0.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// Whether an optimally tiled image of `format` has all of `features`.
    pub fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: the physical device is of this instance.
        let properties = unsafe {
            self.0
                .instance
                .raw
                .get_physical_device_format_properties(self.0.device.0.physical, format)
        };
        properties.optimal_tiling_features.contains(features)
    }

    /// The raw handles and the queue family index, for an OpenXR session. The session must not
    /// outlive this `Gpu`, and may use queue 0 only inside [`Gpu::with_queue`].
    pub fn raw_handles(&self) -> (vk::Instance, vk::PhysicalDevice, vk::Device, u32) {
        let device = &self.0.device.0;
        (self.0.instance.raw.handle(), device.physical, device.raw.handle(), device.queue_family)
    }

    pub(crate) fn device(&self) -> &ash::Device {
        &self.0.device.0.raw
    }

    /// Allocates memory that meets `requirements`. `linear` is true for a buffer, and false for an
    /// optimally tiled image.
    pub(crate) fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        self.0.memory.allocate(&AllocationCreateDesc {
            name: "",
            requirements,
            location,
            linear,
            allocation_scheme,
        })
    }
}

impl Drop for Shared {
    /// Waits for the GPU, and then destroys every dropped handle and the queue's resources.
    fn drop(&mut self) {
        // While the trimmer lives, freed heap memory goes back to the operating system. It is the
        // last field to drop, so it covers all that the driver frees with the device.
        self.trimmer = Some(HeapTrimmer::start());
        let device = &self.device.0.raw;
        // SAFETY: this is the last handle, so nothing else uses the queue. Once the device is idle
        // or lost, nothing that it ran is in use.
        unsafe {
            if let Err(error) = device.device_wait_idle() {
                tracing::warn!("the GPU did not finish its work: {error}");
            }
            let every_submission = u64::MAX;
            lock(&self.deletion_queue).free(every_submission, usize::MAX, device, &self.memory);
            if let Some(cache) = self.pipeline_cache.take() {
                device.destroy_pipeline_cache(cache, None);
            }
            lock(&self.queue).destroy(device);
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every child holds the `Gpu`, so all have been dropped, and `Shared` has freed them.
        unsafe { self.0.raw.destroy_device(None) };
    }
}
