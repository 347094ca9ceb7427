//! What a runtime offers and refuses while a program sets itself up.

use std::ffi::CStr;
use std::{mem, slice};

use openxr_sys::{self as xr, pfn};

use crate::chain::{NEXT_LOOKUP, list, listed, wrappers};
use crate::control::{is_on, report, words};

/// The start of `VkDeviceCreateInfo`, as far as its extensions.
#[repr(C)]
struct DeviceInfo {
    _before: [usize; 6],
    extension_count: u32,
    extensions: *const *const std::ffi::c_char,
}

/// Keeps only the items whose numbers are in the fault's file, if there is one.
fn keep<T>(items: &mut Vec<T>, fault: &str, number: impl Fn(&T) -> i64) {
    if let Some(kept) = words(fault) {
        items.retain(|item| kept.contains(&number(item).to_string()));
    }
}

unsafe fn path_text(instance: xr::Instance, path: xr::Path) -> String {
    let mut to_string = None;
    NEXT_LOOKUP.lock().unwrap().unwrap()(instance, c"xrPathToString".as_ptr(), &mut to_string);
    let to_string = mem::transmute::<pfn::VoidFunction, pfn::PathToString>(to_string.unwrap());
    let text = listed(0, |room, count, out| to_string(instance, path, room, count, out));
    CStr::from_ptr(text.as_ptr()).to_string_lossy().into_owned()
}

wrappers! {
    c"xrGetSystem" fn get_system(instance: xr::Instance, info: *const xr::SystemGetInfo, system: *mut xr::SystemId) |real| {
        while is_on("system-hangs") {
            std::thread::park();
        }
        if is_on("no-headset") { xr::Result::ERROR_FORM_FACTOR_UNAVAILABLE } else { real(instance, info, system) }
    }

    c"xrGetInstanceProperties" fn properties(instance: xr::Instance, out: *mut xr::InstanceProperties) |real| {
        let result = real(instance, out);
        if let Some(name) = words("runtime-name") {
            (*out).runtime_name.fill(0);
            (*out).runtime_name.iter_mut().zip(name.join(" ").bytes()).for_each(|(to, byte)| *to = byte as _);
        }
        result
    }

    /// It always understates the newest Vulkan that it works with.
    c"xrGetVulkanGraphicsRequirements2KHR" fn requirements(
        instance: xr::Instance,
        system: xr::SystemId,
        out: *mut xr::GraphicsRequirementsVulkanKHR,
    ) |real| {
        let result = real(instance, system, out);
        (*out).max_api_version_supported = xr::Version::new(1, 0, 0);
        result
    }

    c"xrCreateVulkanDeviceKHR" fn create_device(
        instance: xr::Instance,
        info: *const xr::VulkanDeviceCreateInfoKHR,
        device: *mut xr::platform::VkDevice,
        outcome: *mut xr::platform::VkResult,
    ) |real| {
        let vulkan = &*(*info).vulkan_create_info.cast::<DeviceInfo>();
        let names = slice::from_raw_parts(vulkan.extensions, vulkan.extension_count as usize);
        let has_them = names.iter().any(|&name| CStr::from_ptr(name) == c"VK_KHR_timeline_semaphore");
        report("timeline semaphores", has_them.to_string());
        real(instance, info, device, outcome)
    }

    c"xrSuggestInteractionProfileBindings" fn suggest(
        instance: xr::Instance,
        bindings: *const xr::InteractionProfileSuggestedBinding,
    ) |real| {
        let profile = path_text(instance, (*bindings).interaction_profile);
        let is_supported = words("only-profiles")
            .is_none_or(|kept| kept.iter().any(|name| profile.ends_with(name)));
        if is_supported { real(instance, bindings) } else { xr::Result::ERROR_PATH_UNSUPPORTED }
    }

    c"xrEnumerateReferenceSpaces" fn spaces(
        session: xr::Session,
        capacity: u32,
        count: *mut u32,
        out: *mut xr::ReferenceSpaceType,
    ) |real| {
        let mut all = listed(xr::ReferenceSpaceType::VIEW, |room, count, out| real(session, room, count, out));
        keep(&mut all, "only-spaces", |space| space.into_raw().into());
        list(&all, capacity, count, out)
    }

    c"xrCreateReferenceSpace" fn create_space(
        session: xr::Session,
        info: *const xr::ReferenceSpaceCreateInfo,
        space: *mut xr::Space,
    ) |real| {
        report("space", format!("{:?}", (*info).reference_space_type));
        real(session, info, space)
    }

    c"xrEnumerateSwapchainFormats" fn formats(session: xr::Session, capacity: u32, count: *mut u32, out: *mut i64) |real| {
        let mut all = listed(0, |room, count, out| real(session, room, count, out));
        keep(&mut all, "only-formats", |&format| format);
        list(&all, capacity, count, out)
    }

    c"xrCreateSwapchain" fn create_swapchain(
        session: xr::Session,
        info: *const xr::SwapchainCreateInfo,
        swapchain: *mut xr::Swapchain,
    ) |real| {
        if (*info).array_size > 1 && is_on("no-arrays") {
            return xr::Result::ERROR_FEATURE_UNSUPPORTED;
        }
        if (*info).usage_flags.contains(xr::SwapchainUsageFlags::COLOR_ATTACHMENT) {
            report("format", (*info).format.to_string());
            report("width", (*info).width.to_string());
        }
        real(session, info, swapchain)
    }

    c"xrEnumerateEnvironmentBlendModes" fn blend_modes(
        instance: xr::Instance,
        system: xr::SystemId,
        views: xr::ViewConfigurationType,
        capacity: u32,
        count: *mut u32,
        out: *mut xr::EnvironmentBlendMode,
    ) |real| {
        if is_on("alpha-blending") {
            let modes = [xr::EnvironmentBlendMode::OPAQUE, xr::EnvironmentBlendMode::ALPHA_BLEND];
            list(&modes, capacity, count, out)
        } else {
            real(instance, system, views, capacity, count, out)
        }
    }

    c"xrEnumerateDisplayRefreshRatesFB" fn rates(_session: xr::Session, capacity: u32, count: *mut u32, out: *mut f32) |_real| {
        list(&[72.0, 120.0, 90.0], capacity, count, out)
    }

    c"xrRequestDisplayRefreshRateFB" fn request_rate(_session: xr::Session, rate: f32) |_real| {
        report("refresh rate", rate.to_string());
        xr::Result::SUCCESS
    }

    /// A mask that is plain to see: over the left eye, from the height of its middle down.
    c"xrGetVisibilityMaskKHR" fn mask(
        session: xr::Session,
        views: xr::ViewConfigurationType,
        eye: u32,
        kind: xr::VisibilityMaskTypeKHR,
        out: *mut xr::VisibilityMaskKHR,
    ) |real| {
        if eye != 0 || !is_on("wide-mask") {
            return real(session, views, eye, kind, out);
        }
        let (out, corners) = (&mut *out, [(-9.0, 0.0), (9.0, 0.0), (0.0, -9.0)].map(|(x, y)| xr::Vector2f { x, y }));
        list(&corners, out.vertex_capacity_input, &mut out.vertex_count_output, out.vertices);
        list(&[0, 1, 2], out.index_capacity_input, &mut out.index_count_output, out.indices)
    }
}
