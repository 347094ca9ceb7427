//! A look-ahead limiter, which lowers the gain just before the mix would clip. kira's compressor
//! only reacts afterwards.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// The peak output level. It leaves headroom for overshoot when a sound server resamples.
const CEILING: f32 = 0.89;
/// The look-ahead in frames, which is about a millisecond.
const LOOK_AHEAD: usize = 48;
/// The time constant with which the gain recovers.
const RELEASE_SECONDS: f32 = 0.15;

/// Delays the signal by one window, and scales it by the mean of the last window of gains.
///
/// Each of those gains is low enough for every frame that was in the delay line when it was
/// computed. The outgoing frame was there for all of them, so it cannot exceed the ceiling.
pub struct Limiter {
    delay_line: [Frame; LOOK_AHEAD],
    /// For each frame in the delay line, the highest gain that keeps it under the ceiling.
    max_gains: [f32; LOOK_AHEAD],
    /// The most recent values of `gain`.
    recent_gains: [f32; LOOK_AHEAD],
    /// The write position in all three ring buffers.
    cursor: usize,
    gain: f32,
}

impl Limiter {
    pub fn new() -> Self {
        Self {
            delay_line: [Frame::ZERO; LOOK_AHEAD],
            max_gains: [1.0; LOOK_AHEAD],
            recent_gains: [1.0; LOOK_AHEAD],
            cursor: 0,
            gain: 1.0,
        }
    }
}

impl Effect for Limiter {
    /// Replaces each frame with a delayed one, scaled so that its peak stays under [`CEILING`].
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let recovery = dt as f32 / RELEASE_SECONDS;
        for frame in frames {
            let peak = frame.left.abs().max(frame.right.abs());
            self.delay_line[self.cursor] = *frame;
            // This is 1 for a frame that is already under the ceiling.
            self.max_gains[self.cursor] = CEILING / peak.max(CEILING);

            // The gain eases back towards 1, but never above what any delayed frame allows.
            let recovered = self.gain + (1.0 - self.gain) * recovery;
            self.gain = self.max_gains.iter().fold(recovered, |gain, &max_gain| gain.min(max_gain));
            self.recent_gains[self.cursor] = self.gain;

            // After this step the cursor points at the oldest frame, which is the one to output.
            // Averaging the recent gains turns a sudden drop into a ramp, which does not click.
            self.cursor = (self.cursor + 1) % LOOK_AHEAD;
            let mean_gain = self.recent_gains.iter().sum::<f32>() / LOOK_AHEAD as f32;
            *frame = self.delay_line[self.cursor] * mean_gain;
        }
    }
}
