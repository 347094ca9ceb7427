//! Extensions that the layer implements, because the real runtime lacks them.

use std::ffi::{CStr, c_char};
use std::ptr::null;
use std::sync::Mutex;

use openxr_sys::{self as xr, pfn};

use crate::control::{is_on, words};

const USER_PRESENCE: &CStr = c"XR_EXT_user_presence";
const AUDIO_DEVICE: &CStr = c"XR_OCULUS_audio_device_guid";
pub const EXTENSIONS: [&CStr; 2] = [USER_PRESENCE, AUDIO_DEVICE];

/// The presence that the program was last told of. It is `None` unless the program has enabled the
/// extension.
static REPORTED_PRESENCE: Mutex<Option<bool>> = Mutex::new(None);

/// Notes which of the layer's extensions a new instance asks for. Returns the other requested
/// names, which are for the real runtime.
pub unsafe fn enable(requested: &[*const c_char]) -> Vec<*const c_char> {
    let wants_presence = requested.iter().any(|&name| CStr::from_ptr(name) == USER_PRESENCE);
    *REPORTED_PRESENCE.lock().unwrap() = wants_presence.then_some(true);
    requested.iter().copied().filter(|&name| !EXTENSIONS.contains(&CStr::from_ptr(name))).collect()
}

/// The event to send if the user has come or gone since the last one.
pub fn presence_change(session: xr::Session) -> Option<xr::EventDataUserPresenceChangedEXT> {
    let is_present = !is_on("user-absent");
    let mut reported = REPORTED_PRESENCE.lock().unwrap();
    if (*reported)? == is_present {
        return None;
    }
    *reported = Some(is_present);
    Some(xr::EventDataUserPresenceChangedEXT {
        ty: xr::EventDataUserPresenceChangedEXT::TYPE,
        next: null(),
        session,
        is_user_present: is_present.into(),
    })
}

/// The function called `name`, if it belongs to one of the layer's extensions.
pub unsafe fn function(name: &CStr) -> Option<pfn::VoidFunction> {
    let names = [c"xrGetAudioOutputDeviceGuidOculus", c"xrGetAudioInputDeviceGuidOculus"];
    let function = std::mem::transmute::<*const (), pfn::VoidFunction>(audio_device as *const ());
    names.contains(&name).then_some(function)
}

/// Writes the id that the fault gives, in Linux's 32-bit wide characters. It fails without the fault.
unsafe extern "system" fn audio_device(_instance: xr::Instance, buffer: *mut u32) -> xr::Result {
    let Some(id) = words("sound-device") else { return xr::Result::ERROR_FEATURE_UNSUPPORTED };
    let wide_text = Vec::from_iter(id.join(" ").chars().map(u32::from).chain([0]));
    assert!(wide_text.len() <= xr::MAX_AUDIO_DEVICE_STR_SIZE_OCULUS);
    buffer.copy_from(wide_text.as_ptr(), wide_text.len());
    xr::Result::SUCCESS
}
