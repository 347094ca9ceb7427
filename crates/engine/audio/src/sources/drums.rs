//! An ensemble of drums that gains players and pace with the intensity.
//!
//! Strokes are played from one count on the audio thread, so the players cannot drift apart,
//! whatever the frame rate, and the tempo can change without changing their pitch.

use glam::Vec3;
use kira::{Decibels, Frame};

use super::endless::{Controls, Source};
use crate::bank::Bank;
use crate::clip::Clip;
use crate::head::Hearing;
use crate::music::{Drummer, Music};
use crate::voice::Voice;

/// The most that the intensity rises or falls in a second.
const SWELL: f32 = 0.8;
/// The rise in intensity over which a player comes in.
const ENTRANCE: f32 = 0.15;
const VOICES: usize = 24;

pub struct Drums {
    players: Vec<(Drummer, Clip)>,
    tempo: [f32; 2],
    strokes: Vec<Voice>,
    intensity: f32,
    step: usize,
    /// Seconds until that step.
    wait: f64,
}

impl Drums {
    pub fn new(&Music { drummers, tempo, .. }: &Music, bank: &mut Bank) -> Self {
        let players = drummers.iter().filter_map(|&it| Some((it, bank.next(it.sound)?))).collect();
        Self {
            players,
            tempo,
            strokes: Vec::with_capacity(VOICES),
            intensity: 0.0,
            step: 0,
            wait: 0.0,
        }
    }

    fn strike(&mut self) {
        for &(player, ref clip) in &self.players {
            let force = match player.pattern.as_bytes()[self.step % player.pattern.len()] {
                b'X' => 1.0,
                b'x' => 0.62,
                b'-' => 0.36,
                _ => continue,
            };
            let entered = ((self.intensity - player.joins) / ENTRANCE).min(1.0);
            if entered > 0.0 && self.strokes.len() < VOICES {
                let gain = force * entered * (0.6 + 0.4 * self.intensity);
                let hearing = Hearing::along(Vec3::X * player.side)
                    .scaled(gain * Decibels(player.level).as_amplitude());
                // A lighter stroke stretches the skin less, so no two kinds sound quite alike.
                let pitch = player.pitch * (0.97 + 0.03 * force);
                self.strokes.push(Voice::new(clip.clone(), pitch, hearing).delayed(self.wait));
            }
        }
    }
}

impl Source for Drums {
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let seconds = out.len() as f64 * dt;
        let most = SWELL * seconds as f32;
        self.intensity =
            controls.intensity.unwrap_or(0.0).clamp(self.intensity - most, self.intensity + most);
        if self.intensity > 0.0 && !self.players.is_empty() {
            while self.wait < seconds {
                self.strike();
                self.step += 1;
                self.wait += f64::from(
                    15.0 / (self.tempo[0] + (self.tempo[1] - self.tempo[0]) * self.intensity),
                );
            }
            self.wait -= seconds;
        } else {
            // The next piece opens on its first beat, once the first player has come in.
            (self.step, self.wait) = (0, f64::from(ENTRANCE / SWELL));
        }
        self.strokes.retain_mut(|stroke| {
            stroke.add_to(out, dt, stroke.hearing());
            stroke.left() > 0.0
        });
    }
}
