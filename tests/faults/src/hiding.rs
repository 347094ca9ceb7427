//! Hiding and adding extensions. The loader asks the runtime for them directly, past every layer, so
//! for this the library is also named as the runtime, and hands every other call to the real one.

use std::env;
use std::ffi::{CStr, c_char};
use std::mem;
use std::sync::{Mutex, OnceLock};

use libloading::Library;
use openxr_sys::{self as xr, pfn};

use crate::additions;
use crate::chain::{list, listed};
use crate::control::words;

const ENUMERATE: &CStr = c"xrEnumerateInstanceExtensionProperties";

static RUNTIME: OnceLock<Library> = OnceLock::new();
static LOOK_UP: Mutex<Option<pfn::GetInstanceProcAddr>> = Mutex::new(None);

#[unsafe(no_mangle)]
pub unsafe extern "system" fn xrNegotiateLoaderRuntimeInterface(
    loader: *const xr::NegotiateLoaderInfo,
    request: *mut xr::NegotiateRuntimeRequest,
) -> xr::Result {
    let runtime = RUNTIME
        .get_or_init(|| Library::new(env::var_os("ONIGOKKO_REAL_RUNTIME").unwrap()).unwrap());
    let negotiate = runtime
        .get::<pfn::NegotiateLoaderRuntimeInterface>(b"xrNegotiateLoaderRuntimeInterface")
        .unwrap();
    let result = negotiate(loader, request);
    *LOOK_UP.lock().unwrap() = (*request).get_instance_proc_addr.replace(look_up);
    result
}

unsafe extern "system" fn look_up(
    instance: xr::Instance,
    name: *const c_char,
    function: *mut Option<pfn::VoidFunction>,
) -> xr::Result {
    if CStr::from_ptr(name) == ENUMERATE {
        *function = Some(mem::transmute::<
            pfn::EnumerateInstanceExtensionProperties,
            pfn::VoidFunction,
        >(enumerate));
        return xr::Result::SUCCESS;
    }
    let real = LOOK_UP.lock().unwrap().unwrap();
    real(instance, name, function)
}

unsafe extern "system" fn enumerate(
    layer: *const c_char,
    capacity: u32,
    count: *mut u32,
    out: *mut xr::ExtensionProperties,
) -> xr::Result {
    let mut real = None;
    LOOK_UP.lock().unwrap().unwrap()(mem::zeroed(), ENUMERATE.as_ptr(), &mut real);
    let real = mem::transmute::<pfn::VoidFunction, pfn::EnumerateInstanceExtensionProperties>(
        real.unwrap(),
    );
    let blank = xr::ExtensionProperties { ty: xr::ExtensionProperties::TYPE, ..mem::zeroed() };
    let (mut all, hidden) = (
        listed(blank, |room, count, out| real(layer, room, count, out)),
        words("hide-extensions").unwrap_or_default(),
    );
    for name in additions::EXTENSIONS {
        let mut added = xr::ExtensionProperties { extension_version: 1, ..blank };
        added.extension_name.as_mut_ptr().copy_from(name.as_ptr(), name.count_bytes());
        all.push(added);
    }
    all.retain(|it| {
        !hidden
            .iter()
            .any(|name| name.as_bytes() == CStr::from_ptr(it.extension_name.as_ptr()).to_bytes())
    });
    list(&all, capacity, count, out)
}
