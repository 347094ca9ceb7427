//! Plays the mix on one device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample};

use crate::output::Output;

/// The most frames that are mixed at a time.
const MIX_BUFFER_FRAMES: usize = 512;

/// The state of the stream. The audio callbacks, the device thread and the game thread all share
/// it.
#[derive(Default)]
pub struct Health {
    /// Whether a stream is open.
    pub playing: AtomicBool,
    /// Set whenever the device takes frames. Some devices report no error when they are unplugged,
    /// and just stop asking for frames.
    pub took_frames: AtomicBool,
    /// Set when the stream reports that its device is gone.
    pub is_device_lost: AtomicBool,
}

/// Opens `device` in its preferred format, and starts playing `output` on it.
pub fn start(
    device: &cpal::Device,
    buffer_size: BufferSize,
    output: &Output,
    health: &Arc<Health>,
) -> Result<cpal::Stream, cpal::Error> {
    let preferred = device.default_output_config()?;
    let build = match preferred.sample_format() {
        SampleFormat::I16 => build_stream::<i16>,
        SampleFormat::I24 => build_stream::<cpal::I24>,
        SampleFormat::I32 => build_stream::<i32>,
        _ => build_stream::<f32>,
    };
    output.set_rate(preferred.sample_rate());
    let config = cpal::StreamConfig { buffer_size, ..preferred.config() };
    let stream = build(device, config, output.clone(), health)?;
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
