//! Calling the layer below.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::mem;
use std::sync::Mutex;

use openxr_sys::{self as xr, pfn};

/// The next layer's function for each that is wrapped.
pub static NEXT: Mutex<BTreeMap<&CStr, pfn::VoidFunction>> = Mutex::new(BTreeMap::new());

pub static NEXT_LOOKUP: Mutex<Option<pfn::GetInstanceProcAddr>> = Mutex::new(None);

pub unsafe fn next<F: Copy>(name: &CStr) -> F {
    mem::transmute_copy(&NEXT.lock().unwrap()[name])
}

/// Answers a call that is made twice: for the count, and then for the items.
pub unsafe fn list<T: Copy>(
    items: &[T],
    capacity: u32,
    count: *mut u32,
    out: *mut T,
) -> xr::Result {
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
pub fn listed<T: Clone>(
    blank: T,
    call: impl FnOnce(u32, *mut u32, *mut T) -> xr::Result,
) -> Vec<T> {
    const ROOM: u32 = 256;
    let (mut items, mut count) = (vec![blank; ROOM as usize], 0);
    call(ROOM, &mut count, items.as_mut_ptr());
    items.truncate(count as usize);
    items
}

/// Declares wrappers, each with the OpenXR function that it stands in for. In a wrapper's body, the
/// name between the bars is the next layer's function.
macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:literal fn $wrapper:ident($($argument:ident: $type:ty),* $(,)?) |$real:ident| $body:block)*) => {
        pub const WRAPPERS: &[(&std::ffi::CStr, *const ())] = &[$(($name, $wrapper as *const ())),*];

        $($(#[$doc])* unsafe extern "system" fn $wrapper($($argument: $type),*) -> xr::Result {
            let $real: unsafe extern "system" fn($($type),*) -> xr::Result = crate::chain::next($name);
            $body
        })*
    };
}
pub(crate) use wrappers;
