//! The night around the shrine: wind in the pines, an owl, and a bamboo pipe by the pond.

use std::f64::consts::TAU;

use glam::Vec3;
use kira::{Decibels, Frame};

use super::{Controls, Source};
use crate::clip::Clip;
use crate::head::Hearing;
use crate::voice::Voice;

const WIND: Decibels = Decibels(-29.0);
/// Seconds over which the night comes in.
const FADE_IN: f64 = 1.5;
/// Above this intensity only the wind goes on, so that nothing is mistaken for an enemy.
const CALM: f32 = 0.3;

/// The night is far off, so its parts have a bearing in the world and no position.
struct Breeze {
    voice: Voice,
    bearing: Vec3,
    /// The seconds between gusts of two kinds. They share no rhythm, which hides the loop.
    gusts: [f64; 2],
}

struct Call {
    clip: Clip,
    level: Decibels,
    bearing: Vec3,
    /// The time of the next one and the seconds between them.
    due: f64,
    every: f64,
    voice: Option<Voice>,
}

pub struct Night {
    breezes: [Breeze; 2],
    calls: [Call; 2],
    time: f64,
}

impl Night {
    pub fn new() -> Self {
        let wind = Clip::looped("wind");
        let breeze = |pitch, start, bearing, gusts| Breeze {
            voice: Voice::new(wind, pitch, Hearing::CENTRED.scaled(0.0)).skipping(start),
            bearing,
            gusts,
        };
        let call = |name, level, bearing, due, every| Call {
            clip: Clip::once(name),
            level: Decibels(level),
            bearing,
            due,
            every,
            voice: None,
        };
        Self {
            breezes: [
                breeze(0.87, 0.0, Vec3::new(-0.8, 0.6, 0.0), [7.3, 17.9]),
                breeze(1.07, 0.5, Vec3::new(0.8, 0.6, 0.0), [9.7, 23.3]),
            ],
            calls: [
                call("owl", -31.0, Vec3::new(-0.64, 0.48, -0.6), 6.0, 31.0),
                call("deer-scarer", -28.0, Vec3::new(0.8, 0.0, -0.6), 13.0, 19.0),
            ],
            time: 0.0,
        }
    }
}

impl Source for Night {
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let Some(intensity) = controls.intensity else { return };
        self.time += out.len() as f64 * dt;
        let from = |bearing, level: Decibels| {
            Hearing::along(controls.head.rotation.inverse() * bearing).scaled(level.as_amplitude())
        };
        for Breeze { voice, bearing, gusts } in &mut self.breezes {
            let gust: f64 = gusts.iter().map(|every| (TAU * self.time / every).sin()).sum();
            let gain = (0.65 + 0.2 * gust) * (self.time / FADE_IN).min(1.0);
            voice.add_to(out, dt, from(*bearing, WIND).scaled(gain as f32));
        }
        for call in &mut self.calls {
            let hearing = from(call.bearing, call.level);
            if self.time >= call.due {
                call.due += call.every;
                call.voice = (intensity < CALM).then(|| Voice::new(call.clip, 1.0, hearing));
            }
            if let Some(voice) = call.voice.as_mut().filter(|voice| voice.left() > 0.0) {
                voice.add_to(out, dt, hearing);
            }
        }
    }
}
