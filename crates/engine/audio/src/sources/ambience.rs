//! Far-off sounds: winds that never stop, and calls now and then.

use std::f64::consts::TAU;

use kira::{Decibels, Frame};

use super::endless::{Controls, Source};
use crate::bank::Bank;
use crate::clip::Clip;
use crate::head::Hearing;
use crate::music::{Call, Music, Wind};
use crate::voice::Voice;

/// Seconds over which it comes in.
const FADE_IN: f64 = 1.5;
/// Above this intensity only the wind goes on, so that nothing is mistaken for an enemy.
const CALM: f32 = 0.3;

pub struct Ambience {
    winds: Vec<(Wind, Voice)>,
    /// Each one's `first` is the time of its next.
    calls: Vec<(Call, Clip, Option<Voice>)>,
    time: f64,
}

impl Ambience {
    pub fn new(&Music { winds, calls, .. }: &Music, bank: &mut Bank) -> Self {
        let start = |(index, &wind): (usize, &Wind)| {
            let voice = Voice::new(
                bank.next(wind.sound)?.looped(),
                wind.pitch,
                Hearing::CENTRED.scaled(0.0),
            );
            Some((wind, voice.skipping(index as f64 / winds.len() as f64)))
        };
        Self {
            winds: winds.iter().enumerate().filter_map(start).collect(),
            calls: calls.iter().filter_map(|&it| Some((it, bank.next(it.sound)?, None))).collect(),
            time: 0.0,
        }
    }
}

impl Source for Ambience {
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let Some(intensity) = controls.intensity else { return };
        self.time += out.len() as f64 * dt;
        let from = |bearing, level| {
            Hearing::along(controls.head.rotation.inverse() * bearing)
                .scaled(Decibels(level).as_amplitude())
        };
        for (Wind { level, bearing, gusts, .. }, voice) in &mut self.winds {
            let gust: f64 = gusts.iter().map(|every| (TAU * self.time / every).sin()).sum();
            let gain = (0.65 + 0.2 * gust) * (self.time / FADE_IN).min(1.0);
            voice.add_to(out, dt, from(*bearing, *level).scaled(gain as f32));
        }
        for (call, clip, voice) in &mut self.calls {
            let hearing = from(call.bearing, call.level);
            if self.time >= call.first {
                call.first += call.every;
                *voice = (intensity < CALM).then(|| Voice::new(clip.clone(), 1.0, hearing));
            }
            if let Some(voice) = voice.as_mut().filter(|voice| voice.left() > 0.0) {
                voice.add_to(out, dt, hearing);
            }
        }
    }
}
