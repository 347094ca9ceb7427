//! A drum ensemble that gains players and tempo as the intensity rises.
//!
//! One step sequencer on the audio thread triggers every stroke. The players therefore cannot drift
//! apart, whatever the frame rate, and the tempo can change without changing their pitch.

use glam::Vec3;
use kira::{Decibels, Frame};

use super::endless::{Controls, Source};
use crate::bank::Bank;
use crate::clip::Clip;
use crate::head::Hearing;
use crate::music::{Drummer, Music};
use crate::voice::Voice;

/// The most that the intensity rises or falls in one second.
const INTENSITY_RATE: f32 = 0.8;
/// A player fades in over this much of a rise in intensity.
const FADE_IN_RANGE: f32 = 0.15;
const MAX_VOICES: usize = 24;
const STEPS_PER_BEAT: f32 = 4.0;

pub struct Drums {
    players: Vec<(Drummer, Clip)>,
    tempo: [f32; 2],
    strokes: Vec<Voice>,
    /// The intensity, which follows the game's at a limited rate.
    intensity: f32,
    next_step: usize,
    /// The time from the start of the current buffer to `next_step`.
    seconds_to_next_step: f64,
}

impl Drums {
    pub fn new(&Music { drummers, tempo, .. }: &Music, bank: &mut Bank) -> Self {
        let with_clip = |&drummer: &Drummer| Some((drummer, bank.next(drummer.sound)?));
        Self {
            players: drummers.iter().filter_map(with_clip).collect(),
            tempo,
            strokes: Vec::with_capacity(MAX_VOICES),
            intensity: 0.0,
            next_step: 0,
            seconds_to_next_step: 0.0,
        }
    }

    /// Schedules each player's stroke for the next step.
    fn play_step(&mut self) {
        for &(player, ref clip) in &self.players {
            let force = match player.pattern.as_bytes()[self.next_step % player.pattern.len()] {
                b'X' => 1.0,
                b'x' => 0.62,
                b'-' => 0.36,
                _ => continue,
            };

            let fade_in = ((self.intensity - player.joins) / FADE_IN_RANGE).min(1.0);
            if fade_in > 0.0 && self.strokes.len() < MAX_VOICES {
                let gain = force * fade_in * (0.6 + 0.4 * self.intensity);
                let hearing = Hearing::from_direction(Vec3::X * player.side)
                    .scaled(gain * Decibels(player.level).as_amplitude());
                // A lighter stroke stretches the drumhead less, so its pitch is slightly lower.
                let pitch = player.pitch * (0.97 + 0.03 * force);
                let stroke = Voice::new(clip.clone(), pitch, hearing);
                self.strokes.push(stroke.delayed(self.seconds_to_next_step));
            }
        }
    }

    fn seconds_per_step(&self) -> f32 {
        let [slowest, fastest] = self.tempo;
        let beats_per_minute = slowest + (fastest - slowest) * self.intensity;
        (60.0 / STEPS_PER_BEAT) / beats_per_minute
    }
}

impl Source for Drums {
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let buffer_seconds = out.len() as f64 * dt;
        let max_change = INTENSITY_RATE * buffer_seconds as f32;
        let target = controls.intensity.unwrap_or(0.0);
        self.intensity = target.clamp(self.intensity - max_change, self.intensity + max_change);

        if self.intensity > 0.0 && !self.players.is_empty() {
            while self.seconds_to_next_step < buffer_seconds {
                self.play_step();
                self.next_step += 1;
                self.seconds_to_next_step += f64::from(self.seconds_per_step());
            }
            self.seconds_to_next_step -= buffer_seconds;
        } else {
            // Next time, start from the first beat, once the first player has faded in.
            self.next_step = 0;
            self.seconds_to_next_step = f64::from(FADE_IN_RANGE / INTENSITY_RATE);
        }

        self.strokes.retain_mut(|stroke| {
            stroke.add_to(out, dt, stroke.hearing());
            stroke.remaining() > 0.0
        });
    }
}
