//! Keeps the mix playing on the default sound device, whenever there is one.
//!
//! kira's own backend cannot start without a device. It also gives up permanently if no other
//! device is available at the moment that one is unplugged.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind, FromSample, SampleFormat, SizedSample};

use crate::output::Output;

/// How often the stream is checked, and a missing device is searched for.
const CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// A search for a device costs as much time as several frames. While none is found, the wait
/// between searches grows to this many check intervals.
const MAX_BACKOFF: u32 = 5;
/// The most frames that are mixed at a time.
const MIX_BUFFER_FRAMES: usize = 512;

/// A handle to the thread that owns the stream. Opening or closing a stream can block for seconds,
/// so the game thread does neither.
pub struct Device {
    health: Arc<Health>,
    /// Dropping this sender stops the thread.
    _running: Sender<()>,
}

/// The state of the stream. The audio callbacks, the device thread and the game thread all share
/// it.
#[derive(Default)]
struct Health {
    /// Whether a stream is open.
    playing: AtomicBool,
    /// Set whenever the device takes frames. Some devices report no error when they are unplugged,
    /// and just stop asking for frames.
    took_frames: AtomicBool,
    /// Set when the stream reports that its device is gone.
    is_device_lost: AtomicBool,
}

impl Device {
    /// Starts a thread that plays `output` on the default device, until the returned handle is
    /// dropped.
    pub fn play(output: Output) -> Self {
        let (running, stop) = mpsc::channel();
        let health = Arc::<Health>::default();
        let thread_health = health.clone();
        let run = move || {
            keep_stream_open(&thread_health, &stop, CHECK_INTERVAL, || {
                open(&output, &thread_health)
            })
        };
        if let Err(error) = thread::Builder::new().name("sound device".into()).spawn(run) {
            tracing::info!("playing with no sound: {error}");
        }
        Self { health, _running: running }
    }

    /// Whether a stream is open on a device.
    pub fn is_playing(&self) -> bool {
        self.health.playing.load(Relaxed)
    }
}

/// Checks that the default device can be opened, and closes it again.
pub fn check_device() -> Result<(), String> {
    open(&Output::default(), &Arc::default()).map(drop).map_err(|error| error.to_string())
}

/// Opens a stream, and reopens it whenever it stalls or loses its device. Returns when `stop`
/// receives a message or is disconnected.
fn keep_stream_open<Stream>(
    health: &Health,
    stop: &Receiver<()>,
    check_interval: Duration,
    mut open: impl FnMut() -> Result<Stream, cpal::Error>,
) {
    let mut stream = None;
    let mut last_open_failed = false;
    let mut backoff = 1;

    loop {
        // A working stream takes frames between any two checks. A missing stream takes none, so
        // this also triggers the first attempt to open one.
        let has_stalled = !health.took_frames.swap(false, Relaxed);
        if has_stalled || health.is_device_lost.load(Relaxed) {
            // Close the old stream first, because it may have exclusive access to the device.
            drop(stream.take());
            health.playing.store(false, Relaxed);
            health.is_device_lost.store(false, Relaxed);

            match open() {
                Ok(opened) => stream = Some(opened),
                // Only the first failure in a row is logged.
                Err(_) if last_open_failed => {}
                Err(error) => tracing::info!("no sound until there is a device: {error}"),
            }
            last_open_failed = stream.is_none();
            health.playing.store(stream.is_some(), Relaxed);
        }

        // Searching for a device is slow, so wait longer after each failed search.
        backoff = if last_open_failed { (backoff + 1).min(MAX_BACKOFF) } else { 1 };
        if stop.recv_timeout(check_interval * backoff) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

/// Opens the default device in its preferred format, and starts playing `output` on it.
fn open(output: &Output, health: &Arc<Health>) -> Result<cpal::Stream, cpal::Error> {
    // ALSA prints a page of errors for a missing device. This redirects this thread's to a buffer.
    #[cfg(target_os = "linux")]
    let _alsa_errors = alsa::Output::local_error_handler();

    let device = cpal::default_host().default_output_device();
    let device = device.ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?;
    let build = match config.sample_format() {
        SampleFormat::I16 => build_stream::<i16>,
        SampleFormat::I24 => build_stream::<cpal::I24>,
        SampleFormat::I32 => build_stream::<i32>,
        _ => build_stream::<f32>,
    };
    output.set_rate(config.sample_rate());
    let stream = build(&device, config.config(), output.clone(), health)?;
    stream.play()?;
    Ok(stream)
}

/// Creates a stream that pulls the mix from `output` and converts it to the device's `Sample` type.
/// Its callbacks record in `health` that frames were taken, or that the device was lost.
fn build_stream<Sample: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    output: Output,
    health: &Arc<Health>,
) -> Result<cpal::Stream, cpal::Error> {
    let data_health = health.clone();
    let mut mixed = vec![0.0; MIX_BUFFER_FRAMES * usize::from(config.channels)];
    let on_data = move |samples: &mut [Sample], _: &_| {
        data_health.took_frames.store(true, Relaxed);
        for samples in samples.chunks_mut(mixed.len()) {
            output.fill(&mut mixed[..samples.len()], config.channels);
            for (sample, &level) in samples.iter_mut().zip(&mixed) {
                *sample = Sample::from_sample(level);
            }
        }
    };

    let error_health = health.clone();
    let on_error = move |error: cpal::Error| {
        if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
            error_health.is_device_lost.store(true, Relaxed);
        }
    };

    device.build_output_stream(config, on_data, on_error, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_comes_back_after_a_device_is_missing_lost_or_stalled() {
        let health = Health::default();
        let (running, stop) = mpsc::channel();
        let stream = Arc::new(());
        let mut tries = 0;

        keep_stream_open(&health, &stop, Duration::ZERO, || {
            assert_eq!(Arc::strong_count(&stream), 1, "the old stream is still open");
            assert!(!health.playing.load(Relaxed));
            tries += 1;
            match tries {
                1 | 3 | 4 => return Err(ErrorKind::DeviceNotAvailable.into()),
                2 => {
                    health.took_frames.store(true, Relaxed);
                    health.is_device_lost.store(true, Relaxed);
                }
                5 => health.took_frames.store(true, Relaxed),
                _ => running.send(()).unwrap(),
            }
            Ok(stream.clone())
        });
        assert_eq!(tries, 6);
        assert!(health.playing.load(Relaxed));
    }
}
