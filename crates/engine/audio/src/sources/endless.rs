//! Adapts a [`Source`] to a kira sound that never finishes, and passes it the game's [`Controls`].

use std::convert::Infallible;

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use crate::clip::Clip;
use crate::head::Head;
use crate::looping::{LoopSound, MAX_LOOPS};

/// The time over which sound fades out at a pause, and back in afterwards.
const PAUSE_FADE_SECONDS: f32 = 0.04;
/// An inaudible DC offset. It keeps the reverb's tail from decaying into subnormal numbers, which
/// are slow to process.
const DENORMAL_OFFSET: f32 = 1e-18;

/// The state that the game thread sends to the sources. Only the latest value matters.
#[derive(Clone, Default)]
pub struct Controls {
    pub head: Head,
    pub loops: [Option<(LoopSound, Clip)>; MAX_LOOPS],
    /// The music's intensity, or `None` until the game asks for music.
    pub intensity: Option<f32>,
    /// The index of the piece of music to play.
    pub piece: usize,
    pub paused: bool,
}

/// A generator of sound that runs on the audio thread.
pub trait Source: Send + 'static {
    /// Mixes the source into `out`, whose frames are `dt` seconds apart. It must not allocate.
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls);
}

/// What a source does while the game is paused.
#[derive(Clone, Copy, PartialEq)]
pub enum WhilePaused {
    Waits,
    Plays,
}

/// Wraps a source as a kira sound that never finishes.
///
/// It implements pausing itself, because a kira track that is told to resume and then to pause
/// within one buffer ends up playing.
pub struct Endless<S> {
    pub source: S,
    pub while_paused: WhilePaused,
}

/// The audio thread's side of an [`Endless`] source.
struct Playing<S> {
    source: S,
    while_paused: WhilePaused,
    controls: triple_buffer::Output<Controls>,
    /// Fades from 1 to 0 when the game pauses, and back when it resumes.
    pause_gain: f32,
}

impl<S: Source> SoundData for Endless<S> {
    type Error = Infallible;
    type Handle = triple_buffer::Input<Controls>;

    /// Returns the sound for the audio thread, and the channel through which the game thread sends
    /// it controls.
    fn into_sound(self) -> Result<(Box<dyn Sound>, Self::Handle), Infallible> {
        let Self { source, while_paused } = self;
        let (writer, controls) = triple_buffer::triple_buffer(&Controls::default());
        let playing = Playing { source, while_paused, controls, pause_gain: 1.0 };
        Ok((Box::new(playing), writer))
    }
}

impl<S: Source> Sound for Playing<S> {
    /// Fetches the latest controls from the game thread.
    fn on_start_processing(&mut self) {
        self.controls.update();
    }

    /// Fills `out` from the source, fading it out during a pause and back in afterwards.
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        let controls = self.controls.output_buffer();
        let is_paused = controls.paused && self.while_paused == WhilePaused::Waits;
        // A paused source keeps playing until it has faded out.
        if !is_paused || self.pause_gain > 0.0 {
            self.source.add_to(out, dt, controls);
        }

        let fade_step = dt as f32 / PAUSE_FADE_SECONDS;
        let step = if is_paused { -fade_step } else { fade_step };
        for frame in out {
            self.pause_gain = (self.pause_gain + step).clamp(0.0, 1.0);
            *frame = *frame * self.pause_gain + Frame::from_mono(DENORMAL_OFFSET);
        }
    }

    fn finished(&self) -> bool {
        false
    }
}
