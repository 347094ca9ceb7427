//! Distant ambience: winds that never stop, and periodic calls.

use std::f64::consts::TAU;

use kira::{Decibels, Frame};

use super::endless::{Controls, Source};
use crate::bank::Bank;
use crate::clip::Clip;
use crate::head::Hearing;
use crate::music::{Call, Music, Wind};
use crate::voice::Voice;

const FADE_IN_SECONDS: f64 = 1.5;
/// A wind's average gain, around which its gusts swing.
const MEAN_WIND_GAIN: f64 = 0.65;
/// How far each cycle of gusts raises and lowers a wind's gain.
const GUST_GAIN: f64 = 0.2;

/// Plays the winds (endless loops) and the calls (periodic distant sounds) of one piece of music.
pub struct Ambience {
    winds: Vec<(Wind, Voice)>,
    calls: Vec<RepeatingCall>,
    /// Calls only start below this intensity.
    calls_below: f32,
    /// Seconds that the ambience has played for.
    elapsed_seconds: f64,
}

struct RepeatingCall {
    call: Call,
    clip: Clip,
    /// When the next call is due, in seconds.
    next_time: f64,
    voice: Option<Voice>,
}

impl Ambience {
    /// Prepares a piece's ambience. Each wind (an endless loop) starts as a silent voice, and each
    /// call (a periodic distant sound) is scheduled. A sound that the bank lacks is left out.
    pub fn new(&Music { winds, calls, calls_below, .. }: &Music, bank: &mut Bank) -> Self {
        let start_wind = |(index, &wind): (usize, &Wind)| {
            let clip = bank.next_take(wind.sound)?.looped();
            let voice = Voice::new(clip, wind.pitch, Hearing::CENTRED.scaled(0.0));
            // Stagger the winds, so that two which share a clip do not play in unison.
            Some((wind, voice.starting_at(index as f64 / winds.len() as f64)))
        };
        let winds = winds.iter().enumerate().filter_map(start_wind).collect();

        let schedule_call = |&call: &Call| {
            let clip = bank.next_take(call.sound)?;
            Some(RepeatingCall { call, clip, next_time: call.first, voice: None })
        };
        let calls = calls.iter().filter_map(schedule_call).collect();

        Self { winds, calls, calls_below, elapsed_seconds: 0.0 }
    }
}

impl Source for Ambience {
    /// Mixes the ambience into `out`: the winds, which are endless loops, and the calls, which are
    /// distant sounds that repeat at an interval. Nothing plays until the game sets the music's
    /// intensity.
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let Some(intensity) = controls.intensity else { return };
        self.elapsed_seconds += out.len() as f64 * dt;

        // How the ears hear a sound from the world direction `bearing`, at `level` decibels.
        let hearing_from = |bearing, level| {
            Hearing::from_direction(controls.head.rotation.inverse() * bearing)
                .scaled(Decibels(level).as_amplitude())
        };

        for (Wind { level, bearing, gusts, .. }, voice) in &mut self.winds {
            // Each period gives one sine wave, and their sum makes the wind swell irregularly.
            let gust: f64 =
                gusts.iter().map(|period| (TAU * self.elapsed_seconds / period).sin()).sum();
            let fade_in = (self.elapsed_seconds / FADE_IN_SECONDS).min(1.0);
            let gain = (MEAN_WIND_GAIN + GUST_GAIN * gust) * fade_in;
            voice.add_to(out, dt, hearing_from(*bearing, *level).scaled(gain as f32));
        }

        for RepeatingCall { call, clip, next_time, voice } in &mut self.calls {
            let hearing = hearing_from(call.bearing, call.level);
            if self.elapsed_seconds >= *next_time {
                *next_time += call.every;
                // A call that falls due while the music is intense is skipped.
                let is_calm = intensity < self.calls_below;
                *voice = is_calm.then(|| Voice::new(clip.clone(), 1.0, hearing));
            }
            if let Some(voice) = voice
                && voice.fraction_remaining() > 0.0
            {
                voice.add_to(out, dt, hearing);
            }
        }
    }
}
