//! Starts, moves and fades loops as their makers come and go.

use kira::Frame;

use super::{Controls, Source};
use crate::clip::Clip;
use crate::hum::{Hum, Humming, MOST_HUMS};
use crate::voice::Voice;

/// Seconds to come and to go.
const FADE: f32 = 0.15;
/// As many may be fading out as are playing.
const VOICES: usize = 2 * MOST_HUMS;

pub struct Hums {
    motor: Clip,
    wail: Clip,
    loops: Vec<Loop>,
}

struct Loop {
    humming: Humming,
    voice: Voice,
    presence: f32,
}

impl Hums {
    pub fn new() -> Self {
        let loops = Vec::with_capacity(VOICES);
        Self { motor: Clip::looped("motor"), wail: Clip::looped("wail"), loops }
    }
}

impl Source for Hums {
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let wanted = || controls.hums.iter().flatten();
        for &humming in wanted() {
            if self.loops.len() < VOICES && !self.loops.iter().any(|old| old.humming.is(&humming)) {
                let clip = match humming.hum {
                    Hum::Motor => self.motor,
                    Hum::Wail => self.wail,
                };
                // Steps of the golden ratio keep makers with neighbouring ids out of unison.
                let start = (f64::from(humming.id) * 0.618_034).fract();
                let silent = humming.heard_by(&controls.head).scaled(0.0);
                let voice = Voice::new(clip, humming.pitch, silent).skipping(start);
                self.loops.push(Loop { humming, voice, presence: 0.0 });
            }
        }
        let step = out.len() as f32 * dt as f32 / FADE;
        self.loops.retain_mut(|Loop { humming, voice, presence }| {
            let latest = wanted().find(|latest| latest.is(humming));
            *humming = *latest.unwrap_or(humming);
            *presence = (*presence + if latest.is_some() { step } else { -step }).min(1.0);
            voice.set_pitch(humming.pitch);
            voice.add_to(out, dt, humming.heard_by(&controls.head).scaled(presence.max(0.0)));
            // The voice lags behind its aim, so it is kept a little past silence.
            *presence > -0.5
        });
    }
}
