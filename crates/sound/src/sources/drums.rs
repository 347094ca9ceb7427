//! A taiko ensemble that gains players and pace with the intensity.
//!
//! Strokes are played from one count on the audio thread, so the players cannot drift apart,
//! whatever the frame rate, and the tempo can change without changing their pitch.

use glam::Vec3;
use kira::{Decibels, Frame};

use super::{Controls, Source};
use crate::clip::Clip;
use crate::head::Hearing;
use crate::voice::Voice;

/// Beats a minute at no intensity and at full. A beat has four steps.
const TEMPO: [f32; 2] = [92.0, 126.0];
/// The most that the intensity rises or falls in a second.
const SWELL: f32 = 0.8;
/// The rise in intensity over which a player comes in.
const ENTRANCE: f32 = 0.15;
const VOICES: usize = 24;

struct Player {
    drum: &'static str,
    /// The intensity at which it starts.
    joins: f32,
    level: Decibels,
    pitch: f32,
    /// From −1 on the left to 1 on the right.
    side: f32,
    /// A step a letter: `X` is a full stroke, `x` a lighter one, `-` a touch and `.` a rest.
    pattern: &'static str,
}

/// Even all together they stay below a growl from behind, which the player must not miss.
const PLAYERS: [Player; 6] = [
    Player {
        drum: "odaiko",
        joins: 0.0,
        level: Decibels(-12.0),
        pitch: 1.0,
        side: 0.0,
        pattern: "X.......x.......X.......x.....-.X.......x.......X.....x.X...x...",
    },
    Player {
        drum: "nagado",
        joins: 0.2,
        level: Decibels(-12.0),
        pitch: 1.0,
        side: -0.25,
        pattern: "X...x.-.X...x...X...x.-.X.x.X...X...x.-.X...x...X.-.x.-.X.x.X...",
    },
    Player {
        drum: "rim",
        joins: 0.38,
        level: Decibels(-20.0),
        pitch: 1.0,
        side: 0.35,
        pattern: "..x...........X...x...........Xx",
    },
    Player {
        drum: "shime",
        joins: 0.52,
        level: Decibels(-18.0),
        pitch: 1.0,
        side: 0.2,
        pattern: "X.--x.--x.--x.--",
    },
    Player {
        drum: "kane",
        joins: 0.7,
        level: Decibels(-24.0),
        pitch: 1.0,
        side: -0.4,
        pattern: "X.-xX.-xX...X.-x",
    },
    Player {
        drum: "nagado",
        joins: 0.85,
        level: Decibels(-13.0),
        pitch: 1.26,
        side: 0.3,
        pattern: "...x..X....x..X....x..X..x.x..X....x..X....x..X.--xx--xxXxXxXXXX",
    },
];

pub struct Drums {
    clips: [Clip; PLAYERS.len()],
    strokes: Vec<Voice>,
    intensity: f32,
    step: usize,
    /// Seconds until that step.
    wait: f64,
}

impl Drums {
    pub fn new() -> Self {
        let clips = PLAYERS.map(|player| Clip::once(player.drum));
        Self { clips, strokes: Vec::with_capacity(VOICES), intensity: 0.0, step: 0, wait: 0.0 }
    }

    fn strike(&mut self) {
        for (player, &clip) in PLAYERS.iter().zip(&self.clips) {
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
                    .scaled(gain * player.level.as_amplitude());
                // A lighter stroke stretches the skin less, so no two kinds sound quite alike.
                let pitch = player.pitch * (0.97 + 0.03 * force);
                self.strokes.push(Voice::new(clip, pitch, hearing).delayed(self.wait));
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
        if self.intensity > 0.0 {
            while self.wait < seconds {
                self.strike();
                self.step += 1;
                self.wait += f64::from(15.0 / (TEMPO[0] + (TEMPO[1] - TEMPO[0]) * self.intensity));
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
