//! An OpenXR API layer over a real runtime, which does what other runtimes have done to other programs.
//!
//! A fault is on while a file of its name is in the folder that `ONIGOKKO_FAULTS` names. The layer also
//! prints what it sees the program do, on lines that begin with `faults:`.
//!
//! Without that variable, the layer only gives the controllers a realistic grip pose.
//!
//! Every function here is called by the loader as its OpenXR namesake is, so its pointers are valid as
//! the specification says, and it passes them on unchanged or with its own valid data in them.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

mod additions;
mod chain;
mod control;
mod controllers;
mod frames;
mod hiding;
mod life;
mod set_up;

use std::ffi::{CStr, c_char};
use std::{mem, slice};

use openxr_sys::{self as xr, pfn};

use crate::chain::{NEXT, NEXT_LOOKUP};
use crate::control::{SAID, has_faults};

#[unsafe(no_mangle)]
pub unsafe extern "system" fn xrNegotiateLoaderApiLayerInterface(
    loader: *const xr::NegotiateLoaderInfo,
    _name: *const c_char,
    request: *mut xr::NegotiateApiLayerRequest,
) -> xr::Result {
    (*request).layer_interface_version = (*loader).max_interface_version;
    (*request).layer_api_version = xr::Version::new(1, 0, 0);
    (*request).get_instance_proc_addr = Some(look_up);
    (*request).create_api_layer_instance = Some(create_instance);
    xr::Result::SUCCESS
}

/// As SteamVR has done, it refuses OpenXR 1.1.
unsafe extern "system" fn create_instance(
    info: *const xr::InstanceCreateInfo,
    layers: *const xr::ApiLayerCreateInfo,
    instance: *mut xr::Instance,
) -> xr::Result {
    if has_faults() && (*info).application_info.api_version.minor() > 0 {
        return xr::Result::ERROR_API_VERSION_UNSUPPORTED;
    }
    let below = *(*layers).next_info;
    *NEXT_LOOKUP.lock().unwrap() = below.next_get_instance_proc_addr;
    SAID.lock().unwrap().clear();
    let info = *info;
    let requested =
        slice::from_raw_parts(info.enabled_extension_names, info.enabled_extension_count as usize);
    let passed_on = additions::enable(requested);
    below.next_create_api_layer_instance.unwrap()(
        &xr::InstanceCreateInfo {
            enabled_extension_count: passed_on.len() as u32,
            enabled_extension_names: passed_on.as_ptr(),
            ..info
        },
        &xr::ApiLayerCreateInfo { next_info: below.next, ..*layers },
        instance,
    )
}

unsafe extern "system" fn look_up(
    instance: xr::Instance,
    name: *const c_char,
    function: *mut Option<pfn::VoidFunction>,
) -> xr::Result {
    if let Some(added) = additions::function(CStr::from_ptr(name)) {
        *function = Some(added);
        return xr::Result::SUCCESS;
    }
    let below = NEXT_LOOKUP.lock().unwrap().unwrap();
    let result = below(instance, name, function);
    let faulty = life::WRAPPERS.iter().chain(set_up::WRAPPERS).chain(frames::WRAPPERS);
    let has_faults = has_faults();
    let mut wrappers = controllers::WRAPPERS.iter().chain(faulty.filter(|_| has_faults));
    if let Some((&(name, wrapper), real)) =
        wrappers.find(|(own, _)| *own == CStr::from_ptr(name)).zip(*function)
    {
        NEXT.lock().unwrap().insert(name, real);
        *function = Some(mem::transmute::<*const (), pfn::VoidFunction>(wrapper));
    }
    result
}
