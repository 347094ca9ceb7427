//! The steps that come before a session: the loader, then the runtime, then its headset. They are
//! separate so that a diagnostic can report which one failed.

use openxr::{self as xr, sys};

use crate::profiles::PROFILES;
use crate::{Error, Result};

pub(crate) const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

/// OpenXR allows 128 bytes for the name, including its terminating zero.
const MAX_APPLICATION_NAME_BYTES: usize = 127;

/// The OpenXR loader.
pub struct Loader(xr::Entry);

/// An instance of the active runtime.
pub struct Runtime {
    instance: xr::Instance,
    enabled: xr::ExtensionSet,
}

/// An OpenXR system: a runtime's headset, before it has a session.
pub struct System {
    pub(crate) instance: xr::Instance,
    pub(crate) enabled: xr::ExtensionSet,
    pub(crate) id: xr::SystemId,
}

impl Loader {
    /// Opens the loader.
    pub fn find() -> Result<Self> {
        #[cfg(feature = "static-loader")]
        let entry = xr::Entry::linked(&());
        #[cfg(not(feature = "static-loader"))]
        // SAFETY: the system's OpenXR loader is trusted, and `entry` keeps it loaded.
        let entry = unsafe { xr::Entry::load(&()) };
        entry.map(Self).map_err(|_| Error::NoLoader)
    }

    /// Starts the active runtime, for an application called `name`.
    pub fn runtime(&self, name: &str) -> Result<Runtime> {
        let offered = self
            .0
            .enumerate_extensions()
            .map_err(|result| unavailable_as(result, Error::NoRuntime))?;

        let mut wanted = xr::ExtensionSet::default();
        // The older Vulkan extension is requested only if the runtime lacks the newer one.
        wanted.khr_vulkan_enable2 = true;
        wanted.khr_vulkan_enable = !offered.khr_vulkan_enable2;
        wanted.ext_local_floor = true;
        wanted.khr_composition_layer_depth = true;
        wanted.khr_visibility_mask = true;
        wanted.fb_display_refresh_rate = true;
        wanted.ext_hand_tracking = true;
        wanted.ext_user_presence = true;
        wanted.oculus_audio_device_guid = true;
        // Some kinds of controller need an extension of their own.
        for extension in PROFILES.iter().filter_map(|profile| profile.extension) {
            extension.add_to(&mut wanted);
        }
        let enabled = wanted.intersection(&offered);
        if !enabled.khr_vulkan_enable2 && !enabled.khr_vulkan_enable {
            return Err(Error::Unsupported("Vulkan"));
        }

        // SteamVR refuses OpenXR 1.1.
        let api_version = xr::Version::new(1, 0, 0);
        let application = xr::ApplicationInfo {
            application_name: &name[..name.floor_char_boundary(MAX_APPLICATION_NAME_BYTES)],
            engine_name: "Onigokko",
            api_version,
            ..Default::default()
        };
        let instance = self.0.create_instance(&application, &enabled, &[], &());
        Ok(Runtime {
            instance: instance.map_err(|result| unavailable_as(result, Error::RuntimeStopped))?,
            enabled,
        })
    }
}

impl Runtime {
    /// The runtime's name and version.
    pub fn name(&self) -> Result<String> {
        let properties = self.instance.properties()?;
        Ok(format!("{} {}", properties.runtime_name, properties.runtime_version))
    }

    /// The enabled extensions: the ones that this crate uses and the runtime offers.
    pub fn extensions(&self) -> Vec<String> {
        let text = |name: &[u8]| String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
        self.enabled.names().into_iter().map(text).collect()
    }

    /// Finds the runtime's headset.
    pub fn headset(self) -> Result<System> {
        let Self { instance, enabled } = self;
        Ok(System { id: instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY)?, instance, enabled })
    }
}

impl System {
    /// The runtime's name for the headset.
    pub fn name(&self) -> Result<String> {
        Ok(self.instance.system_properties(self.id)?.system_name)
    }

    /// The operating system's id for the headset's sound device, if the runtime names one. Meta
    /// Link and Virtual Desktop do.
    pub fn sound_device_id(&self) -> Option<String> {
        let extension = self.instance.exts().oculus_audio_device_guid?;
        let mut wide_text = [0; sys::MAX_AUDIO_DEVICE_STR_SIZE_OCULUS];
        // SAFETY: the instance is alive, and the buffer has the length that the extension requires.
        let result = unsafe {
            (extension.get_audio_output_device_guid)(self.instance.as_raw(), wide_text.as_mut_ptr())
        };
        if result != sys::Result::SUCCESS {
            tracing::debug!("the runtime names no sound device: {result}");
            return None;
        }
        // An id is ASCII, so each wide character is a whole `char`, whatever its size on this system.
        let characters = wide_text.into_iter().take_while(|&wide| wide != 0);
        let id = String::from_iter(characters.filter_map(|wide| char::from_u32(wide as u32)));
        (!id.is_empty()).then_some(id)
    }
}

/// Maps every result that means "the runtime is not there" to `cause`.
fn unavailable_as(result: sys::Result, cause: Error) -> Error {
    match result {
        sys::Result::ERROR_RUNTIME_UNAVAILABLE
        | sys::Result::ERROR_RUNTIME_FAILURE
        | sys::Result::ERROR_INITIALIZATION_FAILED
        | sys::Result::ERROR_INSTANCE_LOST => cause,
        other => other.into(),
    }
}
