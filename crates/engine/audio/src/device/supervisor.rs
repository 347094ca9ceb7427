//! Keeps a stream open on the best device, while devices come and go.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::choice::{ListedDevice, Preference};
use super::stream::Health;
use super::system::SoundSystem;

/// How often the stream is checked, and the devices are listed.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// Trying to open a missing device costs as much time as several frames. While none opens, the wait
/// between tries grows to this many check intervals.
const MAX_BACKOFF: u32 = 5;
/// A device that has just appeared may not be ready, so it is tried this many times before the sound
/// stays on the default device. Each try interrupts the sound for a moment.
const MAX_TRIES_OF_CHOSEN: u32 = 3;

/// The state of the device thread.
pub struct Supervisor<System: SoundSystem> {
    /// Declared before `system`, so that it is closed first.
    stream: Option<System::Stream>,
    system: System,
    health: Arc<Health>,
    preference: Preference,
    /// The devices at the last check.
    devices: Vec<ListedDevice>,
    /// Tells the game thread the names of the devices, whenever they change.
    device_names: Sender<Vec<String>>,
    /// The device that was chosen when the stream was opened, or `None` for the default device.
    chosen: Option<ListedDevice>,
    /// How many tries in a row have opened no device.
    failed_opens: u32,
    /// How many tries in a row have failed to open `chosen`, and opened the default device instead.
    failed_tries_of_chosen: u32,
}

impl<System: SoundSystem> Supervisor<System> {
    pub fn new(system: System, health: Arc<Health>, device_names: Sender<Vec<String>>) -> Self {
        Self {
            stream: None,
            system,
            health,
            preference: Preference::default(),
            devices: Vec::new(),
            device_names,
            chosen: None,
            failed_opens: 0,
            failed_tries_of_chosen: 0,
        }
    }

    /// Checks the stream at intervals, and whenever a new preference arrives. Returns when the
    /// sender of `preferences` is dropped.
    pub fn run(mut self, preferences: &Receiver<Preference>) {
        self.check();
        loop {
            let backoff = self.failed_opens.saturating_add(1).min(MAX_BACKOFF);
            match preferences.recv_timeout(CHECK_INTERVAL * backoff) {
                Ok(preference) => {
                    // Skip to the newest, so that no device is opened only to be closed again.
                    self.set_preference(preferences.try_iter().last().unwrap_or(preference));
                }
                Err(RecvTimeoutError::Timeout) => self.check(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Reopens the stream if it has failed, or if another device is now the best. It also tries the
    /// chosen device again, a few times, if that did not open.
    fn check(&mut self) {
        // A working stream takes frames between any two checks. A missing stream takes none, so
        // this also triggers the first attempt to open one.
        let has_stalled = !self.health.took_frames.swap(false, Relaxed);
        let is_lost = self.health.is_device_lost.load(Relaxed);
        let best = self.best_device();
        let should_retry = (1..MAX_TRIES_OF_CHOSEN).contains(&self.failed_tries_of_chosen);
        if has_stalled || is_lost || should_retry || best != self.chosen {
            self.reopen(best);
        }
    }

    /// Applies a new preference, and moves the sound if another device is now the best.
    fn set_preference(&mut self, preference: Preference) {
        self.preference = preference;
        let best = self.best_device();
        if best != self.chosen {
            self.reopen(best);
        }
    }

    /// Lists the devices again, and returns the one to play on, or `None` for the default device.
    fn best_device(&mut self) -> Option<ListedDevice> {
        let devices = self.system.list();
        if devices != self.devices {
            let names = devices.iter().map(|device| device.name.clone()).collect();
            self.device_names.send(names).ok();
            self.devices = devices;
        }
        self.preference.choose(&self.devices).cloned()
    }

    /// Replaces the stream with one on `device`, or on the default device if that does not open.
    fn reopen(&mut self, device: Option<ListedDevice>) {
        // Close the old stream first, because it may have exclusive access to the device.
        self.stream = None;
        self.health.playing.store(false, Relaxed);
        self.health.is_device_lost.store(false, Relaxed);

        if device != self.chosen {
            self.failed_tries_of_chosen = 0;
        }
        match open_or_fall_back(&mut self.system, device.as_ref()) {
            Ok((stream, opened)) => {
                let name = opened.map_or("the default device", |device| &device.name);
                tracing::debug!("sound plays on {name}");
                self.stream = Some(stream);
                self.failed_opens = 0;
                let fell_back = opened != device.as_ref();
                self.failed_tries_of_chosen =
                    if fell_back { self.failed_tries_of_chosen.saturating_add(1) } else { 0 };
            }
            Err(error) => {
                // Only the first failure in a row is logged.
                if self.failed_opens == 0 {
                    tracing::info!("no sound until there is a device: {error}");
                }
                self.failed_opens = self.failed_opens.saturating_add(1);
            }
        }
        self.chosen = device;
        self.health.playing.store(self.stream.is_some(), Relaxed);
    }
}

/// Opens `device`, or the default device if `device` is `None` or does not open. Returns the stream
/// and the device that it plays on, where `None` is the default device.
pub fn open_or_fall_back<'a, System: SoundSystem>(
    system: &mut System,
    device: Option<&'a ListedDevice>,
) -> Result<(System::Stream, Option<&'a ListedDevice>), cpal::Error> {
    if let Some(ListedDevice { name, .. }) = device {
        match system.open(device) {
            Ok(stream) => return Ok((stream, device)),
            Err(error) => tracing::info!("cannot play sound on {name}: {error}"),
        }
    }
    Ok((system.open(None)?, None))
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::device::choice::{DeviceSetting, HeadsetDevice};

    const DEFAULT: &str = "default";
    const HEADSET: &str = "wivrn.sink";

    #[derive(Default)]
    struct FakeSystem {
        listed: Vec<&'static str>,
        working: Vec<&'static str>,
        /// Each open stream holds a clone.
        streams: Arc<()>,
        opened_count: u32,
    }

    impl SoundSystem for FakeSystem {
        type Stream = (String, Arc<()>);

        fn list(&mut self) -> Vec<ListedDevice> {
            self.listed.iter().map(|&id| ListedDevice { id: id.into(), name: id.into() }).collect()
        }

        fn open(&mut self, device: Option<&ListedDevice>) -> Result<Self::Stream, cpal::Error> {
            assert_eq!(Arc::strong_count(&self.streams), 1, "the old stream is still open");
            let id = device.map_or(DEFAULT, |device| &device.id);
            if !self.working.contains(&id) {
                return Err(cpal::ErrorKind::DeviceNotAvailable.into());
            }
            self.opened_count += 1;
            Ok((id.into(), self.streams.clone()))
        }
    }

    /// Runs a check, before which any open stream has taken frames. Returns the device in use.
    fn device_after_check(supervisor: &mut Supervisor<FakeSystem>) -> Option<&str> {
        supervisor.health.took_frames.store(supervisor.stream.is_some(), Relaxed);
        supervisor.check();
        assert_eq!(supervisor.health.playing.load(Relaxed), supervisor.stream.is_some());
        supervisor.stream.as_ref().map(|(id, _)| id.as_str())
    }

    #[test]
    fn sound_comes_back_after_a_device_is_missing_lost_or_stalled() {
        let (sender, _) = mpsc::channel();
        let mut supervisor = Supervisor::new(FakeSystem::default(), Arc::default(), sender);
        assert_eq!(device_after_check(&mut supervisor), None);
        supervisor.system.working = vec![DEFAULT];
        assert_eq!(device_after_check(&mut supervisor), Some(DEFAULT));
        device_after_check(&mut supervisor);
        assert_eq!(supervisor.system.opened_count, 1, "a working stream is left alone");

        supervisor.health.is_device_lost.store(true, Relaxed);
        device_after_check(&mut supervisor);
        assert_eq!(supervisor.system.opened_count, 2);
        // This time the stream has taken no frames.
        supervisor.check();
        assert_eq!(supervisor.system.opened_count, 3);
    }

    #[test]
    fn sound_follows_the_headsets_device_as_it_comes_goes_and_breaks() {
        let (sender, device_names) = mpsc::channel();
        let system = FakeSystem { working: vec![DEFAULT, HEADSET], ..FakeSystem::default() };
        let mut supervisor = Supervisor::new(system, Arc::default(), sender);
        let headset = HeadsetDevice::Unknown;
        supervisor.set_preference(Preference { setting: DeviceSetting::Automatic, headset });

        for (listed, expected) in [(vec![HEADSET], HEADSET), (vec![], DEFAULT)] {
            supervisor.system.listed = listed.clone();
            assert_eq!(device_after_check(&mut supervisor), Some(expected));
            assert_eq!(device_names.try_recv().unwrap(), listed);
        }

        supervisor.system.listed = vec![HEADSET];
        supervisor.system.working = vec![DEFAULT];
        assert_eq!(device_after_check(&mut supervisor), Some(DEFAULT));
        supervisor.system.working = vec![DEFAULT, HEADSET];
        assert_eq!(device_after_check(&mut supervisor), Some(HEADSET), "it was slow to start");

        supervisor.system.working = vec![DEFAULT];
        supervisor.health.is_device_lost.store(true, Relaxed);
        for _ in 0..MAX_TRIES_OF_CHOSEN {
            assert_eq!(device_after_check(&mut supervisor), Some(DEFAULT));
        }
        let opened_count = supervisor.system.opened_count;
        device_after_check(&mut supervisor);
        assert_eq!(supervisor.system.opened_count, opened_count, "the fallback is left alone");
    }
}
