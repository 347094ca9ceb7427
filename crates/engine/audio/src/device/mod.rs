//! Keeps the mix playing on a sound device, whenever there is one.
//!
//! kira's own backend cannot start without a device. It also gives up permanently if no other
//! device is available at the moment that one is unplugged.

mod choice;
mod stream;
mod supervisor;
mod system;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use self::choice::Preference;
pub use self::choice::{DeviceSetting, HeadsetDevice};
use self::stream::Health;
use self::supervisor::{Supervisor, open_or_fall_back};
use self::system::{CpalSystem, SoundSystem};
use crate::output::Output;

/// A handle to the thread that owns the stream. Opening or closing a stream can block for seconds,
/// so the game thread does neither.
pub struct Device {
    health: Arc<Health>,
    /// The preference that the thread was last given.
    preference: Preference,
    /// Dropping this sender stops the thread.
    preferences: Sender<Preference>,
    device_names: Receiver<Vec<String>>,
}

impl Device {
    /// Starts a thread that plays `output` until the returned handle is dropped. It begins on the
    /// default device.
    pub fn play(output: Output) -> Self {
        let (preferences, preference_receiver) = mpsc::channel();
        let (name_sender, device_names) = mpsc::channel();
        let health = Arc::<Health>::default();
        let thread_health = health.clone();
        let run = move || {
            let system = CpalSystem::new(output, thread_health.clone());
            Supervisor::new(system, thread_health, name_sender).run(&preference_receiver);
        };
        if let Err(error) = thread::Builder::new().name("sound device".into()).spawn(run) {
            tracing::info!("playing with no sound: {error}");
        }
        Self { health, preference: Preference::default(), preferences, device_names }
    }

    /// Whether a stream is open on a device.
    pub fn is_playing(&self) -> bool {
        self.health.playing.load(Relaxed)
    }

    /// Tells the thread the player's choice of device, if that has changed.
    pub fn set_setting(&mut self, setting: &DeviceSetting) {
        if self.preference.setting != *setting {
            self.preference.setting = setting.clone();
            self.preferences.send(self.preference.clone()).ok();
        }
    }

    /// Tells the thread which device is the headset's, if that has changed.
    pub fn set_headset(&mut self, headset: &HeadsetDevice) {
        if self.preference.headset != *headset {
            self.preference.headset = headset.clone();
            self.preferences.send(self.preference.clone()).ok();
        }
    }

    /// The names of the devices, if they have changed since the last call.
    pub fn changed_names(&self) -> Option<Vec<String>> {
        self.device_names.try_iter().last()
    }
}

/// The result of [`check_device`].
pub struct DeviceReport {
    /// The name of the device that plays. It is `None` for a default device that has no name.
    pub name: Option<String>,
    /// Whether the device that plays is the system's default, rather than a chosen one.
    pub is_default: bool,
    /// Whether the setting names a device that does not exist.
    pub is_named_device_missing: bool,
    /// The names of all the devices that can be chosen.
    pub choices: Vec<String>,
}

/// Opens the device that a game would play on, and closes it again. The error says why no device
/// could be opened.
pub fn check_device(
    setting: DeviceSetting,
    headset: HeadsetDevice,
) -> Result<DeviceReport, String> {
    let mut system = CpalSystem::new(Output::default(), Arc::default());
    let devices = system.list();
    let is_named_device_missing = match &setting {
        DeviceSetting::Named(name) => !devices.iter().any(|device| device.is_called(name)),
        _ => false,
    };

    let chosen = Preference { setting, headset }.choose(&devices);
    let (_stream, opened) =
        open_or_fall_back(&mut system, chosen).map_err(|error| error.to_string())?;
    Ok(DeviceReport {
        name: opened.map(|device| device.name.clone()).or_else(|| system.default_device_name()),
        is_default: opened.is_none(),
        is_named_device_missing,
        choices: devices.iter().map(|device| device.name.clone()).collect(),
    })
}
