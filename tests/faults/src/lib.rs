//! An OpenXR API layer over a real runtime, which does what other runtimes have done to other programs.
//!
//! A fault is on while a file of its name is in the folder that `ONIGOKKO_FAULTS` names. The layer also
//! prints what it sees the program do, on lines that begin with `faults:`.
//!
//! Every function here is called by the loader as its OpenXR namesake is, so its pointers are valid as
//! the specification says, and it passes them on unchanged or with its own valid data in them.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

mod frames;
mod hiding;
mod life;
mod set_up;

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::path::PathBuf;
use std::sync::Mutex;
use std::{env, fs, mem};

use openxr_sys::{self as xr, pfn};

/// The next layer's function for each that is wrapped.
static NEXT: Mutex<BTreeMap<&CStr, pfn::VoidFunction>> = Mutex::new(BTreeMap::new());
static NEXT_LOOKUP: Mutex<Option<pfn::GetInstanceProcAddr>> = Mutex::new(None);
/// The last report on each subject.
static SAID: Mutex<BTreeMap<&str, String>> = Mutex::new(BTreeMap::new());

fn file(fault: &str) -> PathBuf {
    PathBuf::from(env::var_os("ONIGOKKO_FAULTS").unwrap_or_default()).join(fault)
}

fn is_on(fault: &str) -> bool {
    file(fault).exists()
}

/// The words in a fault's file.
fn words(fault: &str) -> Option<Vec<String>> {
    Some(fs::read_to_string(file(fault)).ok()?.split_whitespace().map(String::from).collect())
}

/// For a fault that happens once.
fn take(fault: &str) -> bool {
    fs::remove_file(file(fault)).is_ok()
}

/// Says nothing if it is as before.
fn report(subject: &'static str, state: String) {
    if SAID.lock().unwrap().insert(subject, state.clone()).as_ref() != Some(&state) {
        println!("faults: {subject} {state}");
    }
}

unsafe fn next<F: Copy>(name: &CStr) -> F {
    mem::transmute_copy(&NEXT.lock().unwrap()[name])
}

/// Answers a call that is made twice: for the count, and then for the items.
unsafe fn list<T: Copy>(items: &[T], capacity: u32, count: *mut u32, out: *mut T) -> xr::Result {
    *count = items.len() as u32;
    match capacity {
        0 => xr::Result::SUCCESS,
        room if room < *count => xr::Result::ERROR_SIZE_INSUFFICIENT,
        _ => {
            out.copy_from(items.as_ptr(), items.len());
            xr::Result::SUCCESS
        }
    }
}

/// Makes such a call, with more room than any runtime needs.
fn listed<T: Clone>(blank: T, call: impl FnOnce(u32, *mut u32, *mut T) -> xr::Result) -> Vec<T> {
    const ROOM: u32 = 256;
    let (mut items, mut count) = (vec![blank; ROOM as usize], 0);
    call(ROOM, &mut count, items.as_mut_ptr());
    items.truncate(count as usize);
    items
}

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

/// As SteamVR has done, it always refuses OpenXR 1.1.
unsafe extern "system" fn create_instance(
    info: *const xr::InstanceCreateInfo,
    layers: *const xr::ApiLayerCreateInfo,
    instance: *mut xr::Instance,
) -> xr::Result {
    if (*info).application_info.api_version.minor() > 0 {
        return xr::Result::ERROR_API_VERSION_UNSUPPORTED;
    }
    let below = *(*layers).next_info;
    *NEXT_LOOKUP.lock().unwrap() = below.next_get_instance_proc_addr;
    SAID.lock().unwrap().clear();
    below.next_create_api_layer_instance.unwrap()(
        info,
        &xr::ApiLayerCreateInfo { next_info: below.next, ..*layers },
        instance,
    )
}

unsafe extern "system" fn look_up(
    instance: xr::Instance,
    name: *const c_char,
    function: *mut Option<pfn::VoidFunction>,
) -> xr::Result {
    let below = NEXT_LOOKUP.lock().unwrap().unwrap();
    let result = below(instance, name, function);
    let mut wrappers = life::WRAPPERS.iter().chain(set_up::WRAPPERS).chain(frames::WRAPPERS);
    if let Some((&(name, wrapper), real)) =
        wrappers.find(|(own, _)| *own == CStr::from_ptr(name)).zip(*function)
    {
        NEXT.lock().unwrap().insert(name, real);
        *function = Some(mem::transmute::<*const (), pfn::VoidFunction>(wrapper));
    }
    result
}

/// Declares wrappers, each with the OpenXR function that it stands in for. In a wrapper's body, the
/// name between the bars is the next layer's function.
macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:literal fn $wrapper:ident($($argument:ident: $type:ty),* $(,)?) |$real:ident| $body:block)*) => {
        pub const WRAPPERS: &[(&std::ffi::CStr, *const ())] = &[$(($name, $wrapper as *const ())),*];

        $($(#[$doc])* unsafe extern "system" fn $wrapper($($argument: $type),*) -> xr::Result {
            let $real: unsafe extern "system" fn($($type),*) -> xr::Result = crate::next($name);
            $body
        })*
    };
}
use wrappers;
