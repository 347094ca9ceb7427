//! Keeps the mix playing on the default sound device, whenever there is one.
//!
//! kira's own backend gives up for good if no other device is there at the moment that one leaves,
//! and cannot start without one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, ErrorKind, FromSample, SampleFormat, SizedSample};

use crate::output::Output;

/// How often a stream is checked, and a missing device looked for.
const PATIENCE: Duration = Duration::from_secs(2);
/// A search for a device costs as much as several frames, so one that never comes is sought less often.
const LONGEST_WAIT_IN_PATIENCES: u32 = 5;

/// A thread that owns the stream, since opening or closing one can block for seconds.
pub struct Device {
    health: Arc<Health>,
    /// Dropping it ends the thread.
    _running: Sender<()>,
}

#[derive(Default)]
struct Health {
    playing: AtomicBool,
    /// Set whenever the device takes frames. Some that are unplugged just stop asking.
    fed: AtomicBool,
    lost: AtomicBool,
}

impl Device {
    pub fn play(output: Output) -> Self {
        let (running, stop) = mpsc::channel();
        let health = Arc::<Health>::default();
        let watched = health.clone();
        let keeper = move || keep(&watched, &stop, PATIENCE, || open(&output, &watched));
        if let Err(error) = thread::Builder::new().name("sound device".into()).spawn(keeper) {
            tracing::info!("playing with no sound: {error}");
        }
        Self { health, _running: running }
    }

    pub fn is_playing(&self) -> bool {
        self.health.playing.load(Relaxed)
    }
}

/// Opens the default device, and closes it again.
pub fn check_device() -> Result<(), String> {
    open(&Output::default(), &Arc::default()).map(drop).map_err(|error| error.to_string())
}

fn keep<Stream>(
    health: &Health,
    stop: &Receiver<()>,
    patience: Duration,
    mut open: impl FnMut() -> Result<Stream, cpal::Error>,
) {
    let (mut stream, mut told, mut waits) = (None, false, 1);
    loop {
        if !health.fed.swap(false, Relaxed) || health.lost.load(Relaxed) {
            // The old stream goes first, as it may hold the only way into the device.
            drop(stream.take());
            health.playing.store(false, Relaxed);
            health.lost.store(false, Relaxed);
            match open() {
                Ok(opened) => stream = Some(opened),
                Err(error) if !told => tracing::info!("no sound until there is a device: {error}"),
                Err(_) => {}
            }
            told = stream.is_none();
            health.playing.store(stream.is_some(), Relaxed);
        }
        waits = if told { (waits + 1).min(LONGEST_WAIT_IN_PATIENCES) } else { 1 };
        if stop.recv_timeout(patience * waits) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

fn open(output: &Output, health: &Arc<Health>) -> Result<cpal::Stream, cpal::Error> {
    // ALSA prints a page of complaints for a missing device. This sends the thread's to a buffer.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();

    let device = cpal::default_host().default_output_device();
    let device = device.ok_or(ErrorKind::DeviceNotAvailable)?;
    let config = device.default_output_config()?;
    let build = match config.sample_format() {
        SampleFormat::I16 => stream::<i16>,
        SampleFormat::I24 => stream::<cpal::I24>,
        SampleFormat::I32 => stream::<i32>,
        _ => stream::<f32>,
    };
    output.set_rate(config.sample_rate());
    let stream = build(&device, config.config(), output.clone(), health)?;
    stream.play()?;
    Ok(stream)
}

fn stream<Sample: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    output: Output,
    health: &Arc<Health>,
) -> Result<cpal::Stream, cpal::Error> {
    let (feeding, failing) = (health.clone(), health.clone());
    let mut mixed = vec![0.0; 512 * usize::from(config.channels)];
    let feed = move |samples: &mut [Sample], _: &_| {
        feeding.fed.store(true, Relaxed);
        for samples in samples.chunks_mut(mixed.len()) {
            output.fill(&mut mixed[..samples.len()], config.channels);
            for (sample, &level) in samples.iter_mut().zip(&mixed) {
                *sample = Sample::from_sample(level);
            }
        }
    };
    let fail = move |error: cpal::Error| {
        if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
            failing.lost.store(true, Relaxed);
        }
    };
    device.build_output_stream(config, feed, fail, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_comes_back_after_a_device_is_missing_lost_or_stalled() {
        let (health, (running, stop)) = (Health::default(), mpsc::channel());
        let (stream, mut tries) = (Arc::new(()), 0);
        keep(&health, &stop, Duration::ZERO, || {
            assert_eq!(Arc::strong_count(&stream), 1, "the old stream is still open");
            assert!(!health.playing.load(Relaxed));
            tries += 1;
            match tries {
                1 | 3 | 4 => return Err(ErrorKind::DeviceNotAvailable.into()),
                2 => [&health.fed, &health.lost].iter().for_each(|flag| flag.store(true, Relaxed)),
                5 => health.fed.store(true, Relaxed),
                _ => running.send(()).unwrap(),
            }
            Ok(stream.clone())
        });
        assert_eq!(tries, 6);
        assert!(health.playing.load(Relaxed));
    }
}
