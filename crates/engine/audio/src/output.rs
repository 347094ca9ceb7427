//! A kira backend that exposes the renderer, so that a device or a test can pull frames from it.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, OnceLock};

use kira::backend::{Backend, Renderer};

/// The sample rate in hertz, for offline rendering and until a device asks for another.
pub const RATE: u32 = 48_000;

/// A shared handle to kira's renderer. It is empty until kira starts the backend.
#[derive(Clone, Default)]
pub struct Output(Arc<OnceLock<Mutex<Renderer>>>);

impl Backend for Output {
    type Settings = Self;
    type Error = Infallible;

    fn setup(output: Self, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((output, RATE))
    }

    /// Stores the renderer, so that every clone of this handle can pull frames from it.
    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0.get_or_init(|| Mutex::new(renderer));
        Ok(())
    }
}

impl Output {
    /// Sets the sample rate of the mix, in hertz.
    pub fn set_rate(&self, rate: u32) {
        self.with_renderer(|renderer| renderer.on_change_sample_rate(rate));
    }

    /// Mixes the next frames into `samples`, with the channels interleaved.
    pub fn fill(&self, samples: &mut [f32], channels: u16) {
        self.with_renderer(|renderer| {
            renderer.on_start_processing();
            renderer.process(samples, channels);
        });
    }

    /// Calls `act` with the renderer, or does nothing if kira has not started yet. Only one stream
    /// exists at a time, so the lock is never contended.
    fn with_renderer(&self, act: impl FnOnce(&mut Renderer)) {
        if let Some(Ok(mut renderer)) = self.0.get().map(Mutex::lock) {
            act(&mut renderer);
        }
    }
}
