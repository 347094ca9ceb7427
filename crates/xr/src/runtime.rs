//! Finds the runtime and its headset, and makes the Vulkan device through them.

use std::mem::transmute;
use std::ptr::from_ref;

use onigokko_gpu::vk::{self, Handle};
use onigokko_gpu::{self as gpu, Gpu, Provider, ash};
use openxr::{self as xr, sys};

use crate::{Error, Result};

pub(crate) const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

pub(crate) struct Runtime {
    pub instance: xr::Instance,
    pub system: xr::SystemId,
}

impl Runtime {
    pub fn find() -> Result<Self> {
        // SAFETY: the system's OpenXR loader is trusted, and `entry` keeps it loaded.
        let entry = unsafe { xr::Entry::load(&()) }.map_err(|_| Error::NoLoader)?;
        let offered = entry.enumerate_extensions().map_err(absent)?;
        if !offered.khr_vulkan_enable2 {
            return Err(Error::Unsupported("XR_KHR_vulkan_enable2"));
        }
        let mut extensions = xr::ExtensionSet::default();
        extensions.khr_vulkan_enable2 = true;
        extensions.ext_local_floor = offered.ext_local_floor;

        // SteamVR refuses 1.1.
        let api_version = xr::Version::new(1, 0, 0);
        let application = xr::ApplicationInfo {
            application_name: "Onigokko",
            engine_name: "Onigokko",
            api_version,
            ..Default::default()
        };
        let instance =
            entry.create_instance(&application, &extensions, &[], &()).map_err(absent)?;
        Ok(Self { system: instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY)?, instance })
    }

    pub fn create_gpu(&self) -> Result<Gpu> {
        // Runtimes understate the newest Vulkan that they work with, so only the oldest is checked.
        let oldest = self
            .instance
            .graphics_requirements::<xr::Vulkan>(self.system)?
            .min_api_version_supported;
        if (oldest.major(), oldest.minor()) > (1, 1) {
            return Err(Error::Unsupported("Vulkan 1.1"));
        }
        Ok(Gpu::through(self)?)
    }
}

fn absent(result: sys::Result) -> Error {
    match result {
        sys::Result::ERROR_RUNTIME_UNAVAILABLE
        | sys::Result::ERROR_RUNTIME_FAILURE
        | sys::Result::ERROR_INITIALIZATION_FAILED
        | sys::Result::ERROR_INSTANCE_LOST => Error::NoRuntime,
        other => other.into(),
    }
}

fn refused(result: sys::Result) -> gpu::Error {
    gpu::Error::Provider(format!("the OpenXR runtime could not set Vulkan up: {result}"))
}

fn get_instance_proc_addr(entry: &ash::Entry) -> sys::platform::VkGetInstanceProcAddr {
    // SAFETY: the two crates declare the same C function with their own handle types.
    unsafe {
        transmute::<vk::PFN_vkGetInstanceProcAddr, sys::platform::VkGetInstanceProcAddr>(
            entry.static_fn().get_instance_proc_addr,
        )
    }
}

// SAFETY: XR_KHR_vulkan_enable2 defines each call as its Vulkan namesake with the runtime's needs added.
unsafe impl Provider for Runtime {
    fn create_instance(
        &self,
        entry: &ash::Entry,
        info: &vk::InstanceCreateInfo<'_>,
    ) -> gpu::Result<vk::Instance> {
        // SAFETY: `info` is a valid VkInstanceCreateInfo for the length of the call.
        let made = unsafe {
            self.instance.create_vulkan_instance(
                self.system,
                get_instance_proc_addr(entry),
                from_ref(info).cast(),
            )
        };
        Ok(vk::Instance::from_raw(made.map_err(refused)?.map_err(vk::Result::from_raw)? as u64))
    }

    fn physical_device(&self, instance: &ash::Instance) -> gpu::Result<vk::PhysicalDevice> {
        // SAFETY: the instance is alive, and was made through this runtime.
        let found = unsafe {
            self.instance.vulkan_graphics_device(self.system, instance.handle().as_raw() as _)
        };
        Ok(vk::PhysicalDevice::from_raw(found.map_err(refused)? as u64))
    }

    fn create_device(
        &self,
        entry: &ash::Entry,
        _: &ash::Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo<'_>,
    ) -> gpu::Result<vk::Device> {
        // SAFETY: `physical` is the one that the runtime named, and `info` is valid for the call.
        let made = unsafe {
            self.instance.create_vulkan_device(
                self.system,
                get_instance_proc_addr(entry),
                physical.as_raw() as _,
                from_ref(info).cast(),
            )
        };
        Ok(vk::Device::from_raw(made.map_err(refused)?.map_err(vk::Result::from_raw)? as u64))
    }
}
