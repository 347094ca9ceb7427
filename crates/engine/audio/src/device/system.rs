//! Lists and opens the operating system's sound devices.
//!
//! On Linux, the default device is ALSA's, which works with or without a sound server. The other
//! devices are the server's sinks. They are reached through PulseAudio's protocol, which PipeWire
//! also speaks. On Windows, every device is WASAPI's.

use std::sync::Arc;

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{BufferSize, ErrorKind};

use super::choice::ListedDevice;
use super::stream::{self, Health};
use crate::output::Output;

/// The buffer of a listed device. A Linux sound server's own choice would delay the sound by two
/// seconds. It holds two buffers of this size, which is 32 ms at 48 kHz.
const LISTED_DEVICE_BUFFER: BufferSize =
    if cfg!(target_os = "linux") { BufferSize::Fixed(768) } else { BufferSize::Default };

/// A source of sound devices. Tests replace the real one.
pub trait SoundSystem {
    /// An open device, which plays until this is dropped.
    type Stream;

    /// The output devices that can be chosen by name.
    fn list(&mut self) -> Vec<ListedDevice>;

    /// Starts playing on `device`, or on the default device if that is `None`.
    fn open(&mut self, device: Option<&ListedDevice>) -> Result<Self::Stream, cpal::Error>;
}

/// The real devices, through cpal.
pub struct CpalSystem {
    output: Output,
    health: Arc<Health>,
    /// The host whose devices are listed. It is kept while it works, because each connection to a
    /// Linux sound server starts a thread that ends only when the server does.
    listing_host: Option<cpal::Host>,
}

impl CpalSystem {
    /// Its streams will play `output`, and report their state in `health`.
    pub fn new(output: Output, health: Arc<Health>) -> Self {
        Self { output, health, listing_host: None }
    }

    /// The output devices of the listing host. There are none if the host cannot be reached.
    fn output_devices(&mut self) -> Vec<cpal::Device> {
        let Some(host) = self.listing_host.take().or_else(connect_to_listing_host) else {
            return Vec::new();
        };
        // A host that fails is dropped, so that the next call connects again.
        let Ok(devices) = host.output_devices() else { return Vec::new() };
        self.listing_host = Some(host);
        devices.collect()
    }

    fn open_listed(&mut self, wanted: &ListedDevice) -> Result<cpal::Stream, cpal::Error> {
        let is_wanted = |device: &cpal::Device| device.id().is_ok_and(|id| id.id() == wanted.id);
        let device = self.output_devices().into_iter().find(is_wanted);
        let device = device.ok_or(ErrorKind::DeviceNotAvailable)?;
        stream::start(&device, LISTED_DEVICE_BUFFER, &self.output, &self.health)
    }

    fn open_default(&self) -> Result<cpal::Stream, cpal::Error> {
        // ALSA prints a page of errors for a missing device. This redirects this thread's to a buffer.
        #[cfg(target_os = "linux")]
        let _alsa_errors = alsa::Output::local_error_handler();

        let device = default_device().ok_or(ErrorKind::DeviceNotAvailable)?;
        stream::start(&device, BufferSize::Default, &self.output, &self.health)
    }

    /// The name of the default device, if that is one of the listed devices. ALSA's is not.
    pub fn default_device_name(&mut self) -> Option<String> {
        let default = describe(&default_device()?)?;
        self.list().contains(&default).then_some(default.name)
    }
}

impl SoundSystem for CpalSystem {
    type Stream = cpal::Stream;

    fn list(&mut self) -> Vec<ListedDevice> {
        self.output_devices().iter().filter_map(describe).collect()
    }

    fn open(&mut self, device: Option<&ListedDevice>) -> Result<cpal::Stream, cpal::Error> {
        match device {
            Some(device) => self.open_listed(device),
            None => self.open_default(),
        }
    }
}

/// The device's id and name, or `None` if it has just been unplugged.
fn describe(device: &cpal::Device) -> Option<ListedDevice> {
    let id = device.id().ok()?.id().to_owned();
    let name = device.description().ok()?.name().to_owned();
    Some(ListedDevice { id, name })
}

#[cfg(target_os = "linux")]
fn connect_to_listing_host() -> Option<cpal::Host> {
    cpal::host_from_id(cpal::HostId::PulseAudio).ok()
}

#[cfg(not(target_os = "linux"))]
fn connect_to_listing_host() -> Option<cpal::Host> {
    Some(cpal::default_host())
}

fn default_device() -> Option<cpal::Device> {
    #[cfg(target_os = "linux")]
    let host = cpal::host_from_id(cpal::HostId::Alsa).ok()?;
    #[cfg(not(target_os = "linux"))]
    let host = cpal::default_host();
    host.default_output_device()
}
