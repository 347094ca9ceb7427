//! Turns the mix down just before it would clip. kira's compressor reacts only afterwards.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// Leaves room for the overshoot of a sound server's resampling.
const CEILING: f32 = 0.89;
/// How far it looks ahead, in frames: about a millisecond.
const AHEAD: usize = 48;
/// Seconds in which the gain recovers.
const RELEASE: f32 = 0.15;

/// The gain is the mean of a window of values, each no more than any frame of a window needs.
/// The frame going out was in all of those windows, so it cannot pass the ceiling.
pub struct Limiter {
    frames: [Frame; AHEAD],
    needs: [f32; AHEAD],
    gains: [f32; AHEAD],
    next: usize,
    gain: f32,
}

impl Limiter {
    pub fn new() -> Self {
        let (needs, gains) = ([1.0; AHEAD], [1.0; AHEAD]);
        Self { frames: [Frame::ZERO; AHEAD], needs, gains, next: 0, gain: 1.0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let recovery = dt as f32 / RELEASE;
        for frame in frames {
            self.frames[self.next] = *frame;
            self.needs[self.next] = CEILING / frame.left.abs().max(frame.right.abs()).max(CEILING);
            let recovered = self.gain + (1.0 - self.gain) * recovery;
            self.gain = self.needs.iter().fold(recovered, |least, &need| least.min(need));
            self.gains[self.next] = self.gain;
            self.next = (self.next + 1) % AHEAD;
            *frame = self.frames[self.next] * (self.gains.iter().sum::<f32>() / AHEAD as f32);
        }
    }
}
