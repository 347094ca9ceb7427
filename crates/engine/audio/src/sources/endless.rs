//! A source of sound as one that kira plays for ever, and how the game steers it.

use std::convert::Infallible;

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use crate::clip::Clip;
use crate::head::Head;
use crate::looping::{LoopSound, MOST_LOOPS};

/// Seconds over which a pause fades out and back in.
const PAUSE_FADE: f32 = 0.04;
/// Far below hearing. It keeps the reverb's tail out of subnormal numbers, which are slow.
const FLOOR: f32 = 1e-18;

/// All that the game says of the present moment. Only the latest matters.
#[derive(Clone, Default)]
pub struct Controls {
    pub head: Head,
    pub loops: [Option<(LoopSound, Clip)>; MOST_LOOPS],
    /// None until the game asks for music.
    pub intensity: Option<f32>,
    /// Which of the game's pieces of music plays.
    pub piece: usize,
    pub paused: bool,
}

pub trait Source: Send + 'static {
    /// Adds itself to `out`, whose frames are `dt` seconds apart. It must not allocate.
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls);
}

#[derive(Clone, Copy, PartialEq)]
pub enum InPause {
    Waits,
    Plays,
}

/// A source as a kira sound that never ends. It pauses itself, because a kira track that is told
/// to resume and then to pause within one buffer ends up playing.
pub struct Endless<S>(pub S, pub InPause);

struct Playing<S> {
    source: S,
    in_pause: InPause,
    controls: triple_buffer::Output<Controls>,
    gain: f32,
}

impl<S: Source> SoundData for Endless<S> {
    type Error = Infallible;
    type Handle = triple_buffer::Input<Controls>;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Self::Handle), Infallible> {
        let (Self(source, in_pause), (writer, controls)) =
            (self, triple_buffer::triple_buffer(&Controls::default()));
        let playing = Playing { source, in_pause, controls, gain: 1.0 };
        Ok((Box::new(playing), writer))
    }
}

impl<S: Source> Sound for Playing<S> {
    fn on_start_processing(&mut self) {
        self.controls.update();
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        let controls = self.controls.output_buffer();
        let waiting = controls.paused && self.in_pause == InPause::Waits;
        if !waiting || self.gain > 0.0 {
            self.source.add_to(out, dt, controls);
        }
        let step = dt as f32 / if waiting { -PAUSE_FADE } else { PAUSE_FADE };
        for frame in out {
            self.gain = (self.gain + step).clamp(0.0, 1.0);
            *frame = *frame * self.gain + Frame::from_mono(FLOOR);
        }
    }

    fn finished(&self) -> bool {
        false
    }
}
