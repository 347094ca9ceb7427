//! Creates the Vulkan device through the runtime, with `XR_KHR_vulkan_enable2` if it is offered and
//! `XR_KHR_vulkan_enable` otherwise.

use std::ffi::{CStr, CString, c_char};
use std::mem::transmute;
use std::ptr::from_ref;

use onigokko_gpu::vk::{self, Handle};
use onigokko_gpu::{self as gpu, Gpu, Provider, ash};
use openxr::{self as xr, sys};

use crate::runtime::System;
use crate::{Error, Result};

impl System {
    /// Creates the Vulkan device that the runtime requires.
    pub fn create_gpu(&self) -> Result<Gpu> {
        // Runtimes understate the newest Vulkan version that they support, so only the minimum is
        // checked.
        let minimum =
            self.instance.graphics_requirements::<xr::Vulkan>(self.id)?.min_api_version_supported;
        if (minimum.major(), minimum.minor()) > (1, 1) {
            return Err(Error::Unsupported("Vulkan 1.1"));
        }
        Ok(Gpu::through(self)?)
    }
}

/// Converts the failure of an OpenXR call that sets Vulkan up into the GPU crate's error.
fn setup_error(result: sys::Result) -> gpu::Error {
    gpu::Error::Provider(format!("the OpenXR runtime could not set Vulkan up: {result}"))
}

/// Vulkan's `vkGetInstanceProcAddr`, as the function pointer type that the openxr crate takes.
fn get_instance_proc_addr(entry: &ash::Entry) -> sys::platform::VkGetInstanceProcAddr {
    // SAFETY: the two crates declare the same C function with their own handle types.
    unsafe {
        transmute::<vk::PFN_vkGetInstanceProcAddr, sys::platform::VkGetInstanceProcAddr>(
            entry.static_fn().get_instance_proc_addr,
        )
    }
}

// SAFETY: XR_KHR_vulkan_enable2 defines each call as the Vulkan call of the same name, with the
// runtime's requirements added. Without that extension, the Vulkan call itself is made.
unsafe impl Provider for System {
    /// Creates the Vulkan instance with the extensions that the runtime needs. With
    /// `XR_KHR_vulkan_enable2` the runtime creates it. Otherwise the runtime only lists them.
    fn create_instance(
        &self,
        entry: &ash::Entry,
        info: &vk::InstanceCreateInfo<'_>,
    ) -> gpu::Result<vk::Instance> {
        if self.instance.exts().khr_vulkan_enable2.is_none() {
            let wanted =
                self.instance.vulkan_legacy_instance_extensions(self.id).map_err(setup_error)?;
            // SAFETY: `info` is valid, and stays so with a longer list of extensions.
            let created = unsafe {
                with_merged_extensions(
                    info.pp_enabled_extension_names,
                    info.enabled_extension_count,
                    &wanted,
                    |names| entry.create_instance(&info.enabled_extension_names(names), None),
                )
            };
            return Ok(created?.handle());
        }
        // SAFETY: `info` is a valid VkInstanceCreateInfo for the length of the call.
        let created = unsafe {
            self.instance.create_vulkan_instance(
                self.id,
                get_instance_proc_addr(entry),
                from_ref(info).cast(),
            )
        };
        // The outer result is OpenXR's, and the inner one is Vulkan's.
        let handle = created.map_err(setup_error)?.map_err(vk::Result::from_raw)?;
        Ok(vk::Instance::from_raw(handle as u64))
    }

    /// Lists only the GPU that drives the headset.
    fn physical_devices(&self, instance: &ash::Instance) -> gpu::Result<Vec<vk::PhysicalDevice>> {
        // SAFETY: the instance is alive, and was made through this runtime.
        let found = unsafe {
            self.instance.vulkan_graphics_device(self.id, instance.handle().as_raw() as _)
        };
        Ok(vec![vk::PhysicalDevice::from_raw(found.map_err(setup_error)? as u64)])
    }

    /// Creates the Vulkan device with the extensions that the runtime needs. With
    /// `XR_KHR_vulkan_enable2` the runtime creates it. Otherwise the runtime only lists them.
    fn create_device(
        &self,
        entry: &ash::Entry,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo<'_>,
    ) -> gpu::Result<vk::Device> {
        if self.instance.exts().khr_vulkan_enable2.is_none() {
            let wanted =
                self.instance.vulkan_legacy_device_extensions(self.id).map_err(setup_error)?;
            // Monado lists every extension that it could use, even ones that this device lacks.
            // SAFETY: `physical` belongs to this instance.
            let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
            let is_offered = |name: &&str| {
                let mut offered_names =
                    offered.iter().filter_map(|extension| extension.extension_name_as_c_str().ok());
                offered_names.any(|offered| offered.to_bytes() == name.as_bytes())
            };
            let wanted = wanted.split_whitespace().filter(is_offered).collect::<Vec<_>>().join(" ");
            // SAFETY: `physical` belongs to this instance. `info` is valid, and stays valid with a
            // longer list of extensions.
            let created = unsafe {
                with_merged_extensions(
                    info.pp_enabled_extension_names,
                    info.enabled_extension_count,
                    &wanted,
                    |names| {
                        instance.create_device(physical, &info.enabled_extension_names(names), None)
                    },
                )
            };
            return Ok(created?.handle());
        }
        // SAFETY: `physical` is the one that the runtime named, and `info` is valid for the call.
        let created = unsafe {
            self.instance.create_vulkan_device(
                self.id,
                get_instance_proc_addr(entry),
                physical.as_raw() as _,
                from_ref(info).cast(),
            )
        };
        // The outer result is OpenXR's, and the inner one is Vulkan's.
        let handle = created.map_err(setup_error)?.map_err(vk::Result::from_raw)?;
        Ok(vk::Device::from_raw(handle as u64))
    }
}

/// Merges two lists of extension names, removes the duplicates, and calls `create` with the result.
/// `own` is the program's list, as a C array. `wanted` is the runtime's, separated by spaces.
///
/// # Safety
/// `own` must point to `count` C strings.
unsafe fn with_merged_extensions<T>(
    own: *const *const c_char,
    count: u32,
    wanted: &str,
    create: impl FnOnce(&[*const c_char]) -> T,
) -> T {
    // SAFETY: the caller guarantees that `own` points to `count` C strings.
    let own =
        (0..count as usize).map(|index| unsafe { CStr::from_ptr(*own.add(index)) }.to_owned());
    let wanted = wanted.split_whitespace().filter_map(|name| CString::new(name).ok());
    let mut names: Vec<_> = own.chain(wanted).collect();
    names.sort_unstable();
    names.dedup();
    create(&names.iter().map(|name| name.as_ptr()).collect::<Vec<_>>())
}
